"""The one rule for where work on records runs: in this process, or in workers, which take a second to start."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from enum import IntEnum
from typing import Any

from .jobs import UPDATE_INTERVAL, Job, working_for
from .workers import Executor, InProcess, Workers, usable_cores

_SMALL_BYTES = 24 << 20
_SMALL_RECORDS = 4096
# More would mostly wait for the interpreter's lock, and each holds a block.
_MAX_THREADS = 2


class Work(IntEnum):
    """The value is about how much faster it goes than work on one record at a time."""

    RECORDS = 1
    """It holds the interpreter's lock."""
    BLOCKS = 256
    """Reading and NumPy, which threads can share. Its tasks must leave progress to their caller."""


def executor_for(work: Work, records: int, size: int) -> Executor:
    """A build does not ask: its workers start while its source is listed, and keep a decoder's crash from the app."""
    if size > _SMALL_BYTES * work or records > _SMALL_RECORDS * work:
        return Workers()
    return Threads() if work is Work.BLOCKS else InProcess()


class Threads:
    repeats = False

    def __init__(self) -> None:
        self.width = min(usable_cores(), _MAX_THREADS)
        self._pool, self._job = ThreadPoolExecutor(self.width), Job()
        self._futures: deque[Future[object]] = deque()

    @property
    def has_room(self) -> bool:
        return len(self._futures) < 2 * self.width

    def submit(self, task: Callable[[Job], object]) -> None:
        self._futures.append(self._pool.submit(self._perform, task))

    def _perform(self, task: Callable[[Job], object]) -> object:
        with working_for(self._job):
            return task(self._job)

    def next_result(self, job: Job) -> Any:
        while not wait([self._futures[0]], UPDATE_INTERVAL).done:
            job.advance(0)
        return self._futures.popleft().result()

    def close(self) -> None:
        self._job.cancel()
        self._pool.shutdown(cancel_futures=True)
