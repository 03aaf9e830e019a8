"""Run tasks on a dask.distributed cluster whose workers share our file system.

Dask runs a task again when its worker dies, so what a task reports is counted by how far any attempt has come.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import queue
import re
import threading
import time
import traceback
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import Cancelled, StudioError, naming
from .jobs import UPDATE_INTERVAL, Job, Update

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 60.0
_STOP_SECONDS = 30.0
_REPORT_SECONDS = 0.25
_ADDRESS = re.compile(r"([a-z]+://)?(\[[0-9a-fA-F:.]+\]|[\w.-]+):[0-9]{1,5}")
# What decides the bytes of a record, or whether a task can be unpickled; and how many parts of its version must agree.
_CORE = __name__.rsplit(".", 2)[0]
_MODULES = {
    _CORE: ("TFRecord Studio", 9),
    "cv2": ("OpenCV", 9),
    "PIL": ("Pillow", 9),
    "av": ("PyAV", 9),
    "numpy": ("NumPy", 2),
}
_SAME_VERSIONS = "Install the same versions on every machine."
_SAME_PATHS = "The source and the output must be on a shared file system, at the same paths on every machine."
_RESUME = "Finished shards are kept: resume the build."


@dataclass(frozen=True)
class _Needs:
    """What a worker must have in common with us."""

    run: str
    versions: Mapping[str, str]
    sizes: Mapping[str, int | None]
    """By path. None for a folder."""
    place: Path
    """The output folder, or the nearest above it that exists."""


@dataclass(frozen=True)
class _Outcome:
    result: object = None
    error: Exception | None = None
    done: int = 0
    emitted: tuple[object, ...] = ()


class Cluster:
    """An Executor. Making one connects, and raises unless every worker is fit to read `inputs` and write `output`."""

    repeats = True

    def __init__(self, address: str, inputs: Iterable[Path], output: Path, job: Job) -> None:
        job.begin("Checking the cluster")
        self._address = address.strip()
        self._client: Any = _connect(self._address)
        self._futures: dict[str, Any] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._reported: dict[str, int] = {}
        self._counted: dict[str, int] = {}
        self._threads, self._asked, self._staffed = 0, 0.0, time.monotonic()
        run = f"tfrecord-studio-{uuid.uuid4().hex}"
        place = next(each for each in (output, *output.parents) if each.is_dir())
        sizes = {str(path): _size(path) for path in inputs if path.exists()}
        self._needs = _Needs(run, _versions(), sizes, place)
        try:
            job.begin("Waiting for workers")
            while not self._count_threads():
                time.sleep(UPDATE_INTERVAL)
                job.advance(0)
            with self._talking():
                self._check_workers()
                self._client.subscribe_topic(run, self._hear)
        except BaseException:
            self.close()
            raise

    @property
    def width(self) -> int:
        return max(self._threads, 1)

    @property
    def has_room(self) -> bool:
        # A second task for each thread hides the time that messages take.
        return len(self._futures) < 2 * self.width

    def submit(self, task: Callable[[Job], object]) -> None:
        key = f"tfrecord-{uuid.uuid4().hex}"
        with self._talking(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As bytes, so that Dask does not search a million items for futures.
            self._futures[key] = self._client.submit(_perform, self._needs, key, pickle.dumps(task), key=key)
        self._counted[key] = 0
        self._futures[key].add_done_callback(self._ended.put)

    def next_result(self, job: Job) -> Any:
        while True:
            job.advance(sum(self._newly_done(key, self._reported.get(key, 0)) for key in self._futures))
            self._count_threads()
            try:
                future = self._ended.get(timeout=UPDATE_INTERVAL)
            except queue.Empty:
                continue
            with self._talking():
                try:
                    outcome: _Outcome = future.result(timeout=10)
                except TimeoutError:
                    # Its worker died with the result, which is being made again.
                    future.add_done_callback(self._ended.put)
                    continue
            self._futures.pop(future.key).release()
            if outcome.error is not None:
                raise outcome.error
            job.emit(*outcome.emitted)
            job.advance(self._newly_done(future.key, outcome.done))
            return outcome.result

    def close(self) -> None:
        """A worker that cannot be reached may write on, but only to files of its own that nothing will read."""
        client, self._client = self._client, None
        if client is None:
            return
        with suppress(Exception):
            if self._counted and client.status == "running":
                client.cancel(list(self._futures.values()))
                client.run(_stop, self._needs.run, on_error="ignore", callback_timeout=_STOP_SECONDS)
        with suppress(Exception):
            client.close(timeout=CONNECT_SECONDS)

    def _check_workers(self) -> None:
        # Dask answers this itself, so it works on machines that could not even load a function of ours.
        found = self._client.get_versions()
        workers = {f"the worker {address}": each for address, each in sorted(found["workers"].items())}
        python = ".".join(found["client"]["host"]["python"].split(".")[:2])
        for who, facts in (workers | {"the scheduler": found["scheduler"]}).items():
            if not (theirs := facts["host"]["python"]).startswith(f"{python}."):
                cause = f"{who} runs Python {'.'.join(theirs.split('.')[:3])}, and this machine {python}"
                raise StudioError(cause, advice=_SAME_VERSIONS)
        answers = self._client.run(_versions, on_error="return")
        versions = {f"the worker {address}": each for address, each in sorted(answers.items())}
        try:
            versions["the scheduler"] = self._client.run_on_scheduler(_versions)
        except (ImportError, AttributeError) as error:
            versions["the scheduler"] = error
        for who, each in versions.items():
            if isinstance(each, Exception):
                raise StudioError(f"{who} cannot load this TFRecord Studio ({each})", advice=_SAME_VERSIONS)
            _check_versions(who, each, self._needs.versions)
        # A folder of the same name on another disk would lack a new file. It is gone before a kill could strand it.
        marker = self._needs.place / f".{self._needs.run}"
        with naming(self._needs.place):
            marker.touch()
        try:
            verdicts = self._client.run(_unfitness, self._needs, marker)
        finally:
            marker.unlink(missing_ok=True)
        for _, unfit in sorted(verdicts.items()):
            if unfit is not None:
                raise unfit

    def _count_threads(self) -> int:
        now = time.monotonic()
        if now - self._asked >= 1:
            with self._talking():
                if self._client.status != "running":
                    raise ConnectionError
                self._threads, self._asked = sum(self._client.nthreads().values()), now
            if self._threads:
                self._staffed = now
            elif now - self._staffed > WORKERLESS_SECONDS:
                advice = f"Start some with: dask worker {self._address}" + f". {_RESUME}" * bool(self._counted)
                raise StudioError(f"the scheduler at {self._address} has no workers", advice=advice)
        return self._threads

    def _hear(self, event: tuple[float, Mapping[str, Any]]) -> None:
        """Runs on Dask's thread."""
        self._reported[event[1]["key"]] = event[1]["done"]

    def _newly_done(self, key: str, done: int) -> int:
        more = max(done - self._counted[key], 0)
        self._counted[key] += more
        return more

    @contextmanager
    def _talking(self) -> Iterator[None]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            advice = f"If memory ran out, give each worker more. {_RESUME}"
            raise StudioError("several workers in turn died on the same task", advice=advice) from None
        except (OSError, CancelledError, ClosedClientError) as error:
            raise StudioError(f"lost touch with the cluster at {self._address}", advice=_RESUME) from error


def _connect(address: str) -> Any:
    if not _ADDRESS.fullmatch(address) or int(address.rpartition(":")[2]) > 65535:
        raise StudioError(f"{address!r} is not a scheduler's address", advice="Write it as tcp://HOST:8786.")
    try:
        distributed = import_module("distributed")
    except ImportError:
        advice = "Install TFRecord Studio with its extra `cluster`, or run: pip install distributed"
        raise StudioError("building on a cluster needs dask.distributed, which is missing", advice=advice) from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="tfrecord-studio")
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        why = "" if isinstance(error, OSError) else f" ({error})"
        advice = "Check the address, and that `dask scheduler` is running there."
        raise StudioError(f"no scheduler answers at {address}{why}", advice=advice) from None


def _versions() -> dict[str, str]:
    return {module: import_module(module).__version__ for module in _MODULES}


def _check_versions(who: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    for module, (name, parts) in _MODULES.items():
        if (version := theirs.get(module, "?")).split(".")[:parts] != ours[module].split(".")[:parts]:
            cause = f"{who} has {name} {version}, and this machine has {ours[module]}"
            raise StudioError(cause, advice=_SAME_VERSIONS)


def _size(path: Path) -> int | None:
    return None if path.is_dir() else path.stat().st_size


# The rest runs on the workers.

_lock = threading.Lock()
_fit: set[str] = set()
_stopped: set[str] = set()
_running: Counter[str] = Counter()


def _unfitness(needs: _Needs, marker: Path, dask_worker: Any) -> StudioError | None:
    who, place = f"the worker {dask_worker.address}", needs.place
    try:
        _check_versions(who, _versions(), needs.versions)
    except StudioError as error:
        return error
    for path, size in needs.sizes.items():
        if not os.access(path, os.R_OK):
            return StudioError(f"{who} cannot see this path", path, advice=_SAME_PATHS)
        if _size(Path(path)) != size:
            return StudioError(f"{who} sees another file at this path", path, advice=_SAME_PATHS)
    if not os.path.exists(marker):
        return _unshared(who, place)
    if not os.access(place, os.W_OK):
        return StudioError(f"{who} may not write to this folder", place, advice="Run the workers as your own user.")
    return None


def _unshared(who: str, place: Path) -> StudioError:
    return StudioError(f"{who} does not share this folder, where the output goes", place, advice=_SAME_PATHS)


class _WorkerJob(Job):
    def __init__(self, worker: Any, run: str, key: str) -> None:
        super().__init__(self._keep)
        self._worker, self._run, self._key = worker, run, key
        self._told = time.monotonic()
        self.done = 0
        self.emitted: list[object] = []

    def check(self) -> None:
        # Dask cannot interrupt a thread. It only marks the task, which it also does when our process is killed.
        task = self._worker.state.tasks.get(self._key)
        if self._run in _stopped or (task is not None and task.state == "cancelled"):
            raise Cancelled

    def _keep(self, update: Update) -> None:
        self.done = update.progress.done
        self.emitted += update.results
        if time.monotonic() - self._told >= _REPORT_SECONDS:
            self._told = time.monotonic()
            self._worker.log_event(self._run, {"key": self._key, "done": self.done})


def _perform(needs: _Needs, key: str, task: bytes) -> _Outcome:
    worker = import_module("distributed").get_worker()
    job = _WorkerJob(worker, needs.run, key)
    with _lock:
        _running[needs.run] += 1
    try:
        job.check()
        # A worker may have joined since the others were checked.
        if needs.run not in _fit and (unfit := _unfitness(needs, needs.place, worker)):
            raise unfit
        _fit.add(needs.run)
        result = pickle.loads(task)(job)
        job.flush()
        return _Outcome(result, None, job.done, tuple(job.emitted))
    except Cancelled:
        return _Outcome(error=StudioError(f"the cluster stopped a task on {worker.address}", advice=_RESUME))
    except (StudioError, OSError) as error:
        # Each run writes in a new folder, which a worker that joined late with a disk of its own does not have.
        lost = isinstance(error, FileNotFoundError) and Path(str(error.filename)).is_relative_to(needs.place)
        return _Outcome(error=_unshared(f"the worker {worker.address}", needs.place) if lost else error)
    except Exception:
        return _Outcome(error=RuntimeError(f"the worker {worker.address} failed:\n{traceback.format_exc()}"))
    finally:
        with _lock:
            _running[needs.run] -= 1


async def _stop(run: str) -> None:
    _stopped.add(run)
    while _running[run]:
        await asyncio.sleep(0.01)
