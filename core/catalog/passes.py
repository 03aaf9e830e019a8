"""Run a function over chunks, in threads or in processes, and hand out partial results at a bearable pace."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from ..run.jobs import UPDATE_INTERVAL, Job
from ..run.workers import Workers, run_all, usable_cores
from .chunks import Chunk

R = TypeVar("R")
_SMALL_BYTES = 24 << 20
_SMALL_RECORDS = 4096
_BLOCK_SPEED_UP = 256
# More would mostly wait for the interpreter's lock, and each holds a block.
_MAX_THREADS = 2


def run_chunks(
    function: Callable[..., R], calls: Sequence[tuple[Any, ...]], job: Job, record_by_record: bool = False
) -> Iterator[tuple[Chunk, R]]:
    """Each call's first argument is its chunk, and a function to call often is added as the last.

    Work on whole blocks is reading and NumPy, which threads can share, and a process takes a second to start. Work
    that goes `record_by_record` holds the interpreter's lock, so all but a little of it is given to processes.
    """
    chunks: list[Chunk] = [call[0] for call in calls]
    size, records = sum(chunk.size for chunk in chunks), sum(map(len, chunks))
    tasks = [partial(_perform, function, place, call) for place, call in enumerate(calls)]
    scale = 1 if record_by_record else _BLOCK_SPEED_UP
    if size > _SMALL_BYTES * scale or records > _SMALL_RECORDS * scale:
        results = _in_processes(tasks, job)
    else:
        results = _in_threads(tasks, job, 1 if record_by_record else min(usable_cores(), _MAX_THREADS))
    with closing(results):
        for place, result in results:
            job.advance(len(chunks[place]))
            yield chunks[place], result


def _perform(function: Callable[..., R], place: int, call: tuple[Any, ...], job: Job) -> tuple[int, R]:
    return place, function(*call, job.check)


def _in_processes(tasks: Sequence[Callable[[Job], R]], job: Job) -> Generator[R]:
    with closing(Workers()) as workers:
        yield from run_all(workers, tasks, job)


def _in_threads(tasks: Sequence[Callable[[Job], R]], job: Job, count: int) -> Generator[R]:
    own = Job()
    with ThreadPoolExecutor(count) as pool:
        futures = [pool.submit(task, own) for task in tasks]
        try:
            for future in futures:
                while not wait([future], UPDATE_INTERVAL).done:
                    job.advance(0)
                yield future.result()
        finally:
            own.cancel()
            pool.shutdown(cancel_futures=True)


class Pace:
    """Partial results cost more as they grow, so they are made ever more rarely."""

    def __init__(self) -> None:
        self._started = self._due = time.monotonic()

    def offer(self, make: Callable[[], object]) -> None:
        if (before := time.monotonic()) >= self._due:
            make()
            now = time.monotonic()
            self._due = now + max(1.0, 10 * (now - before), min((now - self._started) / 4, 10))
