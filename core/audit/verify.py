"""The quick check: the files, their framing and every checksum. It needs none of the heavy libraries."""

from __future__ import annotations

from collections.abc import Iterator

from ..catalog.chunks import damaged_in, note_damage, plan_chunks
from ..catalog.passes import run_chunks
from ..records.dataset import Dataset
from ..run.jobs import Job
from .checks.files import FILE_CHECKS
from .findings import Finding

_CHUNK_BYTES = 32 << 20
_CHUNK_RECORDS = 1 << 16


def verify(dataset: Dataset, job: Job) -> None:
    """Read everything, whatever the cache knows. The dataset then knows all of its damage."""
    if not dataset.indexed:
        dataset.index(job)
    job.begin("Verifying checksums", len(dataset), "records")
    calls = [(chunk,) for chunk in plan_chunks(dataset, _CHUNK_BYTES, _CHUNK_RECORDS)]
    for _, damaged in run_chunks(damaged_in, calls, job):
        note_damage(dataset, damaged)


def file_findings(dataset: Dataset) -> Iterator[Finding]:
    return (finding for check in FILE_CHECKS for finding in check(dataset))
