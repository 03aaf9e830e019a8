"""Index the open dataset: all of a local one, and of a remote one as much as the user has come to need."""

from __future__ import annotations

from dataclasses import dataclass

from ..core.records.dataset import Dataset
from ..core.records.index import Fault
from ..core.run.jobs import Job
from ..core.schema.schema import Schema

FIRST_SAMPLE_BYTES = 2 * 10**6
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


def index(dataset: Dataset, schema: Schema, reach: Reach, job: Job) -> Indexed:
    """The warnings are gathered here, since with thousands of files they take a while."""
    if (sample := reach.sample) is not None:
        dataset.index_start(job, max(sample, dataset.content_size + _STEP_BYTES if reach.further else 0))
        dataset.index(job, reach.records)
    if sample is None or (dataset.indexed and dataset.content_size <= sample):
        dataset.index(job)
        sample = None
    missing = [str(gap) for gap in dataset.gaps() if gap.fault is Fault.MISSING_SHARD]
    others = [each for each in dataset.warnings() if each not in missing]
    return Indexed(missing, others, schema, schema if sample else schema.regrouped(dataset, job), sample)
