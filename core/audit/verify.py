"""The quick check: the files, their framing and every checksum. It needs none of the heavy libraries."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..catalog.passes import damaged_in, run_chunks
from ..records.dataset import Dataset
from ..records.record_set import RecordSet, chunks_of
from ..run.jobs import Job
from ..run.placement import Work, executor_for
from .checks.files import FILE_CHECKS
from .findings import Finding

_CHUNK_BYTES = 64 << 20
_CHUNK_RECORDS = 1 << 16


def verify(dataset: Dataset, job: Job, some: RecordSet | None = None) -> None:
    """Read every record, or `some`, whatever the cache knows. The dataset then knows of their damage."""
    if not dataset.indexed:
        dataset.index(job)
    chunks: Iterator[RecordSet]
    if some is None:
        count, size = len(dataset), dataset.content_size
        chunks = map(partial(RecordSet.of, dataset), chunks_of(dataset, _CHUNK_BYTES, _CHUNK_RECORDS))
    else:
        count, size, chunks = len(some), int(some.sizes.sum()), some.cut(_CHUNK_BYTES, _CHUNK_RECORDS)
    job.begin("Verifying checksums", count, "records")
    for damaged in run_chunks(executor_for(Work.BLOCKS, count, size), damaged_in, zip(chunks), job):
        dataset.note_damage(damaged)


def file_findings(dataset: Dataset) -> Iterator[Finding]:
    return (finding for check in FILE_CHECKS for finding in check(dataset))
