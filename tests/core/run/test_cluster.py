"""The tests share one cluster and run in order: the last ones kill its processes."""

import socket
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from support.cli import studio, studio_json
from support.cluster import LoopbackCluster
from support.data import image_file, photo
from support.producers import produce, produce_slowly
from support.waiting import PATIENCE_SECONDS, wait_for
from tfrecord_studio import core
from tfrecord_studio.core.errors import Cancelled, StudioError
from tfrecord_studio.core.formats.tfrecord import TFRecordSink
from tfrecord_studio.core.output.plan import Item, Plan, deal
from tfrecord_studio.core.output.runner import Existing, write_dataset
from tfrecord_studio.core.output.sink import Piece
from tfrecord_studio.core.output.tasks import write_piece
from tfrecord_studio.core.records.manifest import Manifest, read_manifest
from tfrecord_studio.core.records.record_file import Compression
from tfrecord_studio.core.run import cluster as cluster_module
from tfrecord_studio.core.run.cluster import Cluster
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    cluster = LoopbackCluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start(workers=2)
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    for limit in ("CONNECT_SECONDS", "WORKERLESS_SECONDS", "_STOP_SECONDS"):
        monkeypatch.setattr(cluster_module, limit, PATIENCE_SECONDS)


@pytest.fixture
def photos(tmp_path):
    for number in range(40):
        path = tmp_path / "photos" / "ab"[number % 2] / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image_file(photo(32, seed=number)) if number else b"not a picture")
    return tmp_path / "photos"


def plan(flag=None, compression="gzip", seed=1):
    items = [Item(str(n), records=200 if n == 37 else 3, data=flag and n == 37 and str(flag)) for n in range(60)]
    shards = deal({"train": items}, seed, 3, mix=True)
    return Plan(
        shards,
        produce_slowly if flag else produce,
        TFRecordSink(Compression(compression)),
        Manifest(False, {}, fingerprint="a"),
    )


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def expected(tmp_path, **options):
    write_dataset(plan(**options), tmp_path / "local", InProcess(), Job())
    return contents(tmp_path / "local")


def when_dawdling(flag, action, updates):
    """A job that calls `action` once, with the process id of the worker that is in the middle of the slow item."""
    calls = []

    def listen(update):
        updates.append(update)
        if not calls and flag.exists() and flag.read_text().endswith("\n"):
            calls.append(action(int(flag.read_text())))

    return Job(listen)


@pytest.mark.parametrize(("compression", "seed"), [("none", None), ("none", 1), ("gzip", None)])
def test_every_task_is_safe_to_run_twice(tmp_path, compression, seed):
    class Twice(InProcess):
        repeats = True

        def submit(self, task):
            super().submit(lambda job: [task(job), task(Job())][0])

    write_dataset(plan(compression=compression, seed=seed), tmp_path / "twice", Twice(), Job())
    assert contents(tmp_path / "twice") == expected(tmp_path, compression=compression, seed=seed)


def test_the_command_gives_the_bytes_of_a_local_build(shared_cluster, photos, tmp_path):
    common = "build", "images", photos, "--size", "16x16", "--shards", 2, "-o"
    studio_json(*common, tmp_path / "here", "--workers", 1)
    result = studio_json(*common, tmp_path / "there", "--scheduler", shared_cluster.address)
    assert (result["written"], result["rejected"]) == (39, 1)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["here", "photos", "there"]


def test_another_version_is_refused_before_any_work(shared_cluster, photos, tmp_path, monkeypatch):
    theirs = core.__version__
    monkeypatch.setattr(core, "__version__", "99.0")
    outcome = studio("build", "images", photos, "-o", tmp_path / "out", "--scheduler", shared_cluster.address)
    assert outcome.status == 2
    assert f"has TFRecord Studio {theirs}, and this machine has 99.0" in " ".join(outcome.err.split())
    assert list(tmp_path.iterdir()) == [photos]


def test_paths_that_workers_cannot_see_are_refused(shared_cluster, photos, tmp_path, monkeypatch):
    # The workers run in another folder, so a relative path is to them what an unshared disk would be.
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StudioError, match=r"photos: the worker tcp://127\.0\.0\.1:\d+ cannot see this path"):
        Cluster(shared_cluster.address, [Path("photos")], tmp_path / "out", Job())
    with pytest.raises(StudioError, match="does not share this folder"):
        Cluster(shared_cluster.address, [photos], Path("out"), Job())
    assert list(tmp_path.iterdir()) == [photos]


def test_the_check_leaves_nothing_for_a_kill_to_strand(shared_cluster, tmp_path):
    with closing(Cluster(shared_cluster.address, [], tmp_path / "out", Job())) as cluster:
        assert not list(tmp_path.iterdir())
        # To a worker with a disk of its own, the run's folder is missing.
        cluster.submit(partial(write_piece, Piece(0, 0, tmp_path / "out/run/0.part"), produce, []))
        with pytest.raises(StudioError, match="does not share this folder"):
            cluster.next_result(Job())


def test_a_cancel_stops_the_workers_and_the_build_resumes(shared_cluster, tmp_path):
    flag, out = tmp_path / "flag", tmp_path / "out"
    job = when_dawdling(flag, lambda _: job.cancel(), [])
    with pytest.raises(Cancelled):
        write_dataset(plan(flag), out, Cluster(shared_cluster.address, [], out, job), job)
    assert not read_manifest(out).finished and not list(out.rglob("*.part"))
    from distributed import Client

    with Client(shared_cluster.address, set_as_default=False, timeout=PATIENCE_SECONDS) as client:
        # A task that was on its way counts for the moment that it takes to see the cancel.
        wait_for(lambda: not any(client.run(lambda: cluster_module._running.total()).values()))
    write_dataset(plan(flag), out, Cluster(shared_cluster.address, [], out, Job()), Job(), Existing.RESUME)
    assert contents(out) == expected(tmp_path)


def test_a_worker_killed_midway_changes_no_byte_and_nothing_counts_twice(shared_cluster, tmp_path):
    flag, out, updates, killed = tmp_path / "flag", tmp_path / "out", [], []

    def kill(pid):
        import psutil

        own = [psutil.Process(process.pid) for process in shared_cluster.processes[1:]]
        # On Windows the process that was started is a launcher, and the worker its child.
        killed.extend(each for top in own for each in (top, *top.children()) if each.pid == pid)
        killed[0].kill()

    job = when_dawdling(flag, kill, updates)
    result = write_dataset(plan(flag), out, Cluster(shared_cluster.address, [], out, job), job)
    job.flush()
    assert len(killed) == 1 and contents(out) == expected(tmp_path)
    assert updates[-1].progress.done == updates[-1].progress.total == result.written == 59 * 3 + 200
    assert sorted(reject.item for each in updates for reject in each.results) == ["17", "27", "37", "47", "57", "7"]


def test_a_scheduler_that_dies_ends_the_build_with_a_message(shared_cluster, tmp_path, monkeypatch):
    flag, out = tmp_path / "flag", tmp_path / "out"
    cluster = Cluster(shared_cluster.address, [], out, Job())

    def stop(_):
        # Only from here on, when nothing is to answer, are the limits short.
        monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 1)
        monkeypatch.setattr(cluster._client, "_timeout", 1)
        monkeypatch.setattr(cluster._client.rpc, "timeout", 1)
        shared_cluster.stop()

    with pytest.raises(StudioError, match=r"lost touch with the cluster.*resume"):
        write_dataset(plan(flag), out, cluster, when_dawdling(flag, stop, []))
    assert all(process.returncode is not None for process in shared_cluster.processes)


def test_a_wrong_address_or_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with pytest.raises(StudioError, match="is not a scheduler's address"):
        Cluster("", [], tmp_path, Job())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(StudioError, match="no scheduler answers"):
            Cluster(address, [], tmp_path, Job())
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(StudioError, match="extra `cluster`"):
            Cluster(address, [], tmp_path, Job())
