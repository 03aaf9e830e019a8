import pytest
from promises.guard import Guard
from promises.inputs import write_inputs


@pytest.fixture(scope="session")
def inputs(tmp_path_factory, tf):
    """The folder of all inputs, which no test may change, and the name of each byte string in it."""
    folder = tmp_path_factory.mktemp("inputs").resolve()
    return folder, write_inputs(folder, tf)


@pytest.fixture
def guard(inputs, tf, tmp_path, monkeypatch):
    monkeypatch.chdir(inputs[0])
    return Guard(tf, *inputs, tmp_path.resolve())
