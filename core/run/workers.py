"""Run tasks in spawned processes, which end when we do."""

from __future__ import annotations

import importlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

from ..errors import ExplainedError, StudioError
from .jobs import UPDATE_INTERVAL, Job, Update
from .memory import tune_process

R = TypeVar("R")
_EARLY_WORKERS = 2


class Executor(Protocol):
    """Somewhere to run tasks. A task is a picklable callable that takes a Job, such as a partial of a function."""

    repeats: bool
    """Whether a task may be run more than once, even twice at the same time. Its result is given once."""

    @property
    def width(self) -> int:
        """How many tasks run at once."""

    @property
    def has_room(self) -> bool:
        """Whether another task may be submitted now."""

    def submit(self, task: Callable[[Job], object]) -> None: ...

    def next_result(self, job: Job) -> Any:
        """Wait for any task to end, passing what tasks advance and emit on to `job`. Raises what the task raised."""

    def close(self) -> None:
        """Stop all tasks. Once this returns, none of them writes any more."""


def run_all(executor: Executor, tasks: Iterable[Callable[[Job], R]], job: Job) -> Iterator[R]:
    """The results in the order in which they come. Tasks are drawn only as there is room for them."""
    running = 0
    for task in tasks:
        ended = []
        while not executor.has_room:
            ended.append(executor.next_result(job))
        # The worker goes on while the caller deals with what it gave.
        executor.submit(task)
        running += 1 - len(ended)
        yield from ended
    for _ in range(running):
        yield executor.next_result(job)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    # Windows can wait for 63 handles at once.
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, 60)


class InProcess:
    """For work so small that starting a process would take longer."""

    repeats = False
    width = 1

    def __init__(self) -> None:
        self._tasks: deque[Callable[[Job], object]] = deque()

    @property
    def has_room(self) -> bool:
        return not self._tasks

    def submit(self, task: Callable[[Job], object]) -> None:
        self._tasks.append(task)

    def next_result(self, job: Job) -> Any:
        return self._tasks.popleft()(job)

    def close(self) -> None:
        self._tasks.clear()


@dataclass(frozen=True)
class _Advanced:
    amount: int
    results: tuple[object, ...]


@dataclass(frozen=True)
class _Ended:
    result: object = None
    error: Exception | None = None


class Workers:
    """Processes on this machine, started as they are needed. Use it in `contextlib.closing`."""

    repeats = False

    def __init__(self, count: int | None = None) -> None:
        self.width = count or usable_cores()
        self._processes: dict[Any, BaseProcess] = {}
        self._idle: list[Any] = []
        self._early: list[Any] = []
        # Sending to a process that is still starting would block, so its first task waits here until it asks.
        self._first_tasks: dict[Any, Callable[[Job], object]] = {}

    @property
    def has_room(self) -> bool:
        return bool(self._idle) or len(self._processes) - len(self._early) < self.width

    def start_early(self, *modules: str) -> None:
        """Let the first workers import `modules` while the tasks are still being planned."""
        self._early += [self._start(*modules) for _ in range(min(self.width, _EARLY_WORKERS))]

    def submit(self, task: Callable[[Job], object]) -> None:
        if self._idle:
            self._send(self._idle.pop(), task)
        else:
            self._first_tasks[self._early.pop() if self._early else self._start()] = task

    def _start(self, *modules: str) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, modules), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def next_result(self, job: Job) -> Any:
        while True:
            job.advance(0)
            ready: list[Any] = wait(self._processes.keys() - self._early, UPDATE_INTERVAL)
            for pipe in ready:
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    raise self._death(pipe) from None
                if isinstance(message, _Advanced):
                    job.emit(*message.results)
                    job.advance(message.amount)
                elif isinstance(message, _Ended):
                    self._idle.append(pipe)
                    if message.error is not None:
                        raise message.error
                    return message.result
                else:
                    self._send(pipe, self._first_tasks.pop(pipe))

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            process.close()
            pipe.close()
        self._processes, self._idle, self._early, self._first_tasks = {}, [], [], {}

    def _send(self, pipe: Any, task: Callable[[Job], object]) -> None:
        try:
            pipe.send(task)
        except OSError:
            raise self._death(pipe) from None

    def _death(self, pipe: Any) -> StudioError:
        process = self._processes[pipe]
        process.join(1)
        code = process.exitcode
        how = f"signal {-code}" if code is not None and code < 0 else f"exit status {code}"
        return StudioError(
            f"a worker process died ({how})",
            advice="If memory ran out, close other programs, or build with fewer workers.",
        )


def run_apart(task: Callable[[Job], R], job: Job) -> R:
    """In a process of its own, which ends with it."""
    with closing(Workers(1)) as child:
        return next(run_all(child, [task], job))


def _serve(pipe: Any, modules: Iterable[str]) -> None:
    # Ctrl+C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # There is already a worker for each core. These are read when the first task imports its libraries.
    for name in ("OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ[name] = "1"
    # The window, and the planning that everything waits for, come first.
    with suppress(AttributeError, OSError):
        os.nice(5)
    tune_process(has_window=False)
    for module in modules:
        importlib.import_module(module)
    try:
        pipe.send("ready")
        while True:
            pipe.send(_perform(pipe.recv(), pipe))
    except (EOFError, ConnectionError):
        return


def _perform(task: Callable[[Job], object], pipe: Any) -> _Ended:
    reported = 0

    def forward(update: Update) -> None:
        nonlocal reported
        pipe.send(_Advanced(max(update.progress.done - reported, 0), update.results))
        reported = update.progress.done

    job = Job(forward)
    try:
        result = task(job)
    except (ExplainedError, OSError, MemoryError) as error:
        return _Ended(error=error)
    except Exception:
        # Not every exception survives pickling, and no traceback does.
        return _Ended(error=RuntimeError(f"a worker failed:\n{traceback.format_exc()}"))
    job.flush()
    return _Ended(result)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
