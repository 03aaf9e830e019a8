"""Run a function over chunks of records, and hand out partial results at a bearable pace."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from ..records.record_set import RecordSet
from ..run.jobs import Job
from ..run.workers import Executor, run_all

R = TypeVar("R")


def run_chunks(
    executor: Executor, function: Callable[..., R], calls: Iterable[tuple[Any, ...]], job: Job
) -> Iterator[R]:
    """The results as they come. Each call starts with its RecordSet, and is given a function to call often as well."""
    with closing(executor):
        for count, result in run_all(executor, (partial(_perform, function, call) for call in calls), job):
            job.advance(count)
            yield result


def _perform(function: Callable[..., R], call: tuple[Any, ...], job: Job) -> tuple[int, R]:
    return len(call[0]), function(*call, job.check)


def damaged_in(chunk: RecordSet, check: Callable[[], None]) -> list[int]:
    """Verify every checksum, and give the numbers of the records that fail."""
    damaged: list[int] = []
    for _ in chunk.blocks(damaged, check, 16 << 20):
        pass
    return damaged


class Pace:
    """Partial results cost more as they grow, so they are made ever more rarely."""

    def __init__(self) -> None:
        self._started = self._due = time.monotonic()

    def offer(self, make: Callable[[], object]) -> None:
        if (before := time.monotonic()) >= self._due:
            make()
            now = time.monotonic()
            self._due = now + max(1.0, 10 * (now - before), min((now - self._started) / 4, 10))
