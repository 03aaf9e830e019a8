import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# There is a test worker for each core, and OpenBLAS's threads spin while they wait for one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest_plugins = ["support.remote"]


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of test ids: gzip and zip put the time in them, and every worker must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keep each test's cache, settings and log away from the user's, in child processes too."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TFRECORD_STUDIO_HOME", str(home))
    return home


@pytest.fixture
def no_worker_processes(monkeypatch):
    """`build` runs in the test's own process, which saves a second."""
    from tfrecord_studio.core.run.workers import InProcess, Workers

    monkeypatch.setattr("tfrecord_studio.core.cli.build.executor_for", lambda *_: InProcess())
    monkeypatch.setattr(Workers, "start_early", lambda *_: None)


@pytest.fixture(scope="session")
def tf():
    import tensorflow

    return tensorflow


@pytest.fixture(scope="session")
def corpus():
    """Real files of other projects, which are not ours to ship."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("the corpus of real files is not beside the checkout")
    return folder
