import pytest

from tfrecord_studio.core.run.workers import InProcess


@pytest.fixture
def in_process(monkeypatch):
    """Builds start no workers, which saves a second."""
    monkeypatch.setattr("tfrecord_studio.gui.wizard.wizard.executor_for", lambda *_: InProcess())
