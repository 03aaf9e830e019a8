from itertools import chain

from tfrecord_studio.core.convert import read_ahead
from tfrecord_studio.core.output.plan import Item


def test_files_are_asked_for_only_after_a_run_that_came_from_the_disk(tmp_path, monkeypatch):
    items, blocks, asked, ask = [Item(str(n)) for n in range(9)], iter([5, 5, 7, 9, 9, 9]), [], read_ahead._ask_for
    (tmp_path / "2").touch()
    monkeypatch.setattr(read_ahead, "_RUN", 2)
    monkeypatch.setattr(read_ahead, "_blocks_read", lambda: next(blocks))
    monkeypatch.setattr(read_ahead, "_ask_for", lambda path: (asked.append(path[-1]), ask(path)))
    assert list(chain.from_iterable(read_ahead.runs_of(items, f"{tmp_path}/"))) == items
    assert asked == ["2", "3", "4", "5"]
