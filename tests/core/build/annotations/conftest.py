import pytest

from support.annotations import Built
from tfrecord_studio.core.workers import InProcess


@pytest.fixture
def root(tmp_path):
    return tmp_path / "source"


@pytest.fixture
def build(root, tmp_path, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.cli.build.executor_for", lambda *_: InProcess())
    monkeypatch.setattr("tfrecord_studio.core.workers.Workers.start_early", lambda *_: None)
    return lambda kind, *options, source=root: Built(kind, source, tmp_path / "out", *options)
