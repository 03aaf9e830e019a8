from pathlib import Path

import pytest

from support.data import write_records
from support.window import open_dataset, open_tab


@pytest.mark.parametrize(("name", "stem"), [("train-00000-of-00001.tfrecord", "faces"), ("lfw.tfrecord", "lfw")])
def test_the_suggested_folder_is_named_after_the_dataset(window, qtbot, tmp_path, name, stem):
    open_dataset(qtbot, window, write_records(tmp_path / "faces" / name, [{"n": 1}]))
    assert open_tab(qtbot, window, "Export").folder.text() == str(tmp_path / f"{stem}-tfrecord")


def test_files_with_no_folder_in_common_are_exported_to_the_home_folder(window, qtbot, tmp_path, monkeypatch):
    session = open_dataset(
        qtbot, window, *(write_records(tmp_path / name, [{"n": 1}]) for name in ("a.tfrec", "b.tfrec"))
    )
    session.dataset.root = Path(tmp_path.anchor)
    monkeypatch.setattr("os.access", lambda *_: True)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert open_tab(qtbot, window, "Export").folder.text() == str(tmp_path / "dataset-tfrecord")
