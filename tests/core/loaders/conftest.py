import importlib.util

import pytest

from support.loaders import Child


@pytest.fixture(scope="session")
def children():
    made = {name: Child(name) for name in ("tensorflow", "torch")}
    yield made
    for each in made.values():
        each.pool.shutdown()


def _installed(children, name):
    if importlib.util.find_spec(name) is None:
        pytest.skip(f"{name} is not installed")
    return children[name]


@pytest.fixture(params=["tensorflow", "torch"])
def child(children, request):
    return _installed(children, request.param)


@pytest.fixture
def torch_child(children):
    return _installed(children, "torch")
