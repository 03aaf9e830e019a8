"""The handle through which long work reports progress and learns that it should stop."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from ..errors import Cancelled

UPDATE_INTERVAL = 1 / 20
_LONGEST_WAIT = 0.25
_BATCH_SECONDS = 0.004
T = TypeVar("T")


def in_batches(values: Iterator[T]) -> Iterator[T]:
    """The same values, made several at a time.

    One step on many small pictures keeps its code in the processor's caches, and takes 40% less time than all steps on
    each in turn. A batch is measured in time, so a large picture makes one by itself.
    """
    batch, due = list[T](), time.perf_counter() + _BATCH_SECONDS
    for value in values:
        batch.append(value)
        if time.perf_counter() >= due:
            yield from batch
            batch, due = [], time.perf_counter() + _BATCH_SECONDS
    yield from batch


@dataclass(frozen=True)
class _Turn:
    thread: int
    deadline: float
    ended: threading.Event


_turn: _Turn | None = None


@contextmanager
def going_first() -> Iterator[None]:
    """Jobs on other threads wait at their next check until the block ends or overruns. For one thread only.

    A window takes the interpreter's lock thousands of times to paint once, and would queue behind them every time.
    """
    global _turn
    if _turn is not None:
        yield
        return
    turn = _turn = _Turn(threading.get_ident(), time.monotonic() + _LONGEST_WAIT, threading.Event())
    try:
        yield
    finally:
        _turn = None
        turn.ended.set()


@dataclass(frozen=True)
class Progress:
    stage: str = ""
    done: int = 0
    total: int | None = None
    unit: str = "items"
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return self.done / self.seconds if self.seconds > 0 else 0.0

    @property
    def seconds_left(self) -> float | None:
        if self.total is None or not self.rate:
            return None
        return max(self.total - self.done, 0) / self.rate


@dataclass(frozen=True)
class Update:
    """The progress so far, and the partial results since the update before."""

    progress: Progress
    results: tuple[object, ...] = ()


class Job:
    """`cancel` may be called from any thread; the rest belongs to the thread that does the work."""

    def __init__(self, listener: Callable[[Update], None] | None = None) -> None:
        self._listener = listener
        self._stop = threading.Event()
        self._stage = Progress()
        self._done = 0
        self._results: list[object] = []
        self._started = time.monotonic()
        self._sent = 0.0

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def check(self) -> None:
        """Raise `Cancelled` when asked to stop."""
        if (turn := _turn) is not None and turn.thread != threading.get_ident() and not self._stop.is_set():
            turn.ended.wait(turn.deadline - time.monotonic())
        if self._stop.is_set():
            raise Cancelled

    def begin(self, stage: str, total: int | None = None, unit: str = "items") -> None:
        """Start a stage, counting from zero."""
        self.check()
        self._stage = Progress(stage, 0, total, unit)
        self._done = 0
        self._started = time.monotonic()
        self.flush()

    def advance(self, amount: int = 1) -> None:
        """Count work done. Also a point at which the job can be cancelled."""
        self._done += amount
        self.check()
        if time.monotonic() - self._sent >= UPDATE_INTERVAL:
            self.flush()

    def emit(self, *results: object) -> None:
        """Hand over partial results. They travel with the next update."""
        if self._listener is not None:
            self._results.extend(results)
        self.advance(0)

    def flush(self) -> None:
        """Send what is held back. Whoever runs the work calls this once more when it ends."""
        self._sent = time.monotonic()
        if self._listener is not None:
            stage, results, self._results = self._stage, tuple(self._results), []
            progress = Progress(stage.stage, self._done, stage.total, stage.unit, self._sent - self._started)
            self._listener(Update(progress, results))


_of_thread: ContextVar[Job] = ContextVar("job")


@contextmanager
def working_for(job: Job) -> Iterator[None]:
    """A read is given no job, and yet one that waits for a server must end when this one is cancelled."""
    token = _of_thread.set(job)
    try:
        yield
    finally:
        _of_thread.reset(token)


def job_of_thread() -> Job:
    return _of_thread.get(None) or Job()
