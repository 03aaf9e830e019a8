import pytest

from support.annotations import Built


@pytest.fixture
def root(tmp_path):
    return tmp_path / "source"


@pytest.fixture
def build(root, tmp_path, no_worker_processes):
    return lambda kind, *options, source=root: Built(kind, source, tmp_path / "out", *options)
