from tfrecord_studio.core.build import walk
from tfrecord_studio.core.jobs import Job


def test_a_folder_that_is_sorted_in_runs_comes_in_natural_order(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "_RUN", 4)
    names = [f"{number}.jpg" for number in range(23)]
    for name in names:
        (tmp_path / name).touch()
    assert [name for name, _ in walk.walk(tmp_path, Job(), print)] == names
