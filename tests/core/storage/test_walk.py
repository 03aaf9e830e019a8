from hypothesis import given
from hypothesis import strategies as st

from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.storage import walk
from tfrecord_studio.core.storage.files import natural_file_keys, natural_key


def test_a_folder_that_is_sorted_in_runs_comes_in_natural_order(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "_RUN", 4)
    names = [f"{number}.jpg" for number in range(23)]
    for name in names:
        (tmp_path / name).touch()
    assert [name for name, _ in walk.walk(tmp_path, Job(), print)] == names


@given(st.lists(st.text("0019aAß İ.-é\x01", min_size=1, max_size=6), unique=True))
def test_many_names_at_once_sort_as_they_do_one_by_one(names):
    assert [name for _, name in sorted(zip(natural_file_keys(names), names, strict=True))] == sorted(
        names, key=natural_key
    )
