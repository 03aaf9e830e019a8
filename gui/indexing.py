"""Index the open dataset: all of a local one, and of a remote one as much as the user has come to need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from ..core.records.counts import counts_of
from ..core.records.dataset import Dataset
from ..core.records.index import Fault
from ..core.records.index_files import index_file_of
from ..core.run.jobs import Job, Progress, Update
from ..core.schema.schema import Schema
from .runtime.task import Failure, Task

_FIRST_SAMPLE_BYTES = 2 * 10**6
_NEAR_END = 100
_FILLING_BYTES = 3 * 10**6
_STEP_BYTES = 2 * 10**6


@dataclass(frozen=True)
class Reach:
    sample: int | None
    """In bytes. None is everything."""
    records: int = 0
    further: bool = False
    """A step beyond what is indexed."""


@dataclass(frozen=True)
class Indexed:
    missing_shards: list[str]
    warnings: list[str]
    schema: Schema
    regrouped: Schema
    """The schema after each file was looked at."""
    sample: int | None
    """None too when the sample holds everything."""
    stuck: bool
    """At damage whose end is not near."""


def bytes_to_reach(dataset: Dataset, number: int) -> int:
    """About how many must be fetched before this record can be read."""
    size = 0
    for shard, (count, _) in zip(dataset.shards, counts_of(dataset.shards), strict=True):
        if not shard.index.complete:
            through = shard.file.size * max(min(number + 1, count) - len(shard), 0) // max(count, 1)
            path = index_file_of(shard.file) if through and not shard.wrong_index_file else None
            size += min(through, path.stat().st_size) if path else through
        if (number := number - count) < 0:
            break
    return size


def _index(dataset: Dataset, schema: Schema, reach: Reach, job: Job) -> Indexed:
    """The warnings are gathered here, since with thousands of files they take a while."""
    if (sample := reach.sample) is not None:
        dataset.index_start(job, max(sample, dataset.content_size + _STEP_BYTES if reach.further else 0))
        if reach.records:
            dataset.index(job, reach.records)
    if sample is None or (dataset.indexed and dataset.content_size <= sample):
        dataset.index(job)
        sample = None
    missing = [str(gap) for gap in dataset.gaps() if gap.fault is Fault.MISSING_SHARD]
    others = [each for each in dataset.warnings() if each not in missing]
    stuck = any(shard.is_stuck for shard in dataset.shards)
    return Indexed(missing, others, schema, schema if sample else schema.regrouped(dataset, job), sample, stuck)


class Indexer(QObject):
    progressed = Signal()
    finished = Signal(object, bool)
    """What was `Indexed`, and whether `sampled` has changed with it."""
    failed = Signal(object)

    def __init__(self, parent: QObject, dataset: Dataset, schema: Callable[[], Schema]) -> None:
        super().__init__(parent)
        self._dataset, self._schema = dataset, schema
        self.progress: Progress | None = Progress()
        """None while it rests."""
        self.sampled = _FIRST_SAMPLE_BYTES if dataset.remote_size else None
        """Until the user asks for all of a remote dataset, only so many bytes of its first records are scanned."""
        self._due: Reach | None = Reach(self.sampled)
        self._halted = False
        """It has failed or was stopped, and does not go on by itself until the user has looked elsewhere."""
        self._task = Task(self)
        self._task.updated.connect(self._on_update)
        self._task.succeeded.connect(self._on_indexed)
        self._task.cancelled.connect(self._halt)
        self._task.failed.connect(self._on_failure)

    @property
    def fetches_all(self) -> bool:
        return self._task.running and self._due is not None and self._due.sample is None

    def start(self) -> None:
        """Also after a failure."""
        if self._due is not None and not self._task.running:
            self._index(self._due)

    def stop(self) -> None:
        self._task.cancel()

    def fetch(self, size: int | None) -> None:
        """A larger sample, or with None all of it."""
        self._index(Reach(size))
        self.progressed.emit()

    def reach(self, records: int) -> None:
        self._index(Reach(self._due.sample if self._due and self._task.running else self.sampled, records))
        self.progressed.emit()

    def note_seen(self, number: int, moved: bool) -> None:
        """More of a remote dataset is indexed as the user nears the end of what there is.

        Until they have `moved`, large records are not fetched just to fill the screen.
        """
        dataset = self._dataset
        is_idle = self.sampled and self.progress is None and not (self._halted or dataset.indexed)
        if number < len(dataset) - 1 - min(len(dataset) // 8, _NEAR_END):
            self._halted = False
        elif is_idle and (moved or dataset.content_size < _FILLING_BYTES):
            self._index(Reach(self.sampled, further=True))

    def _index(self, reach: Reach) -> None:
        if not self.fetches_all:
            self._due, self._halted, self.progress = reach, False, self.progress or Progress()
            # One thread at a time may index.
            self._task.cancel()
            self._task.start_next(partial(_index, self._dataset, self._schema(), reach))

    def _on_update(self, update: Update) -> None:
        self.progress = update.progress
        self.progressed.emit()

    def _on_indexed(self, found: Indexed) -> None:
        if not self._task.running:
            self.progress, self._due, self._halted = None, None, found.stuck
        before, self.sampled = self.sampled, found.sample
        self.finished.emit(found, before != found.sample)

    def _halt(self) -> None:
        """Unless other indexing has taken its place."""
        if not self._task.running:
            self.progress, self._halted = None, True
            self.progressed.emit()

    def _on_failure(self, failure: Failure) -> None:
        self._halt()
        self.failed.emit(failure)
