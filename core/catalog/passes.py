"""Run a function over chunks, here or in workers, and hand out partial results at a bearable pace."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from ..jobs import Job
from ..workers import InProcess, Workers, run_all
from .chunks import Chunk

R = TypeVar("R")


def run_chunks(
    function: Callable[..., R], calls: Sequence[tuple[Any, ...]], job: Job, size: int, records: int
) -> Iterator[tuple[Chunk, R]]:
    """Each call's first argument is its chunk, and a function to call often is added as the last.

    Workers are started for more than `size` bytes or so many records; less is done before they would be up.
    """
    chunks: list[Chunk] = [call[0] for call in calls]
    is_large = sum(chunk.size for chunk in chunks) > size or sum(map(len, chunks)) > records
    tasks = (partial(_perform, function, place, call) for place, call in enumerate(calls))
    with closing(Workers() if is_large else InProcess()) as executor:
        for place, result in run_all(executor, tasks, job):
            job.advance(len(chunks[place]))
            yield chunks[place], result


def _perform(function: Callable[..., R], place: int, call: tuple[Any, ...], job: Job) -> tuple[int, R]:
    return place, function(*call, job.check)


class Pace:
    """Partial results cost more as they grow, so they are made ever more rarely."""

    def __init__(self) -> None:
        self._started = self._due = time.monotonic()

    def offer(self, make: Callable[[], object]) -> None:
        if (before := time.monotonic()) >= self._due:
            make()
            now = time.monotonic()
            self._due = now + max(1.0, 10 * (now - before), min((now - self._started) / 4, 10))
