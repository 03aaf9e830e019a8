"""Index the open dataset: all of a local one, and of a remote one as much as the user has come to need."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.records.counts import counts_of
from ..core.records.dataset import Dataset
from ..core.records.index import Fault
from ..core.records.index_files import index_file_of
from ..core.run.jobs import Job
from ..core.schema.schema import Schema

FIRST_SAMPLE_BYTES = 2 * 10**6
FILLING_BYTES = 3 * 10**6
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


def index(dataset: Dataset, schema: Schema, reach: Reach, job: Job) -> Indexed:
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
