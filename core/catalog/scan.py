"""The first pass: features and image headers into the table."""

from __future__ import annotations

import pyarrow as pa

from ..records.dataset import Dataset
from ..run.jobs import Job
from ..schema.schema import Schema
from .catalog import Catalog
from .chunks import note_damage, plan_chunks
from .meanings import has_short_cuts
from .parts import TablePart, find_part, part_path
from .passes import Pace, run_chunks
from .rows import scan_chunk

_CHUNK_BYTES = 64 << 20
_CHUNK_RECORDS = 1 << 16
_SLOW_CHUNK_RECORDS = 2048


def scan(dataset: Dataset, schema: Schema, job: Job) -> Catalog:
    """Reads only what is not in the cache. Now and then it emits a Catalog of the records so far."""
    if not dataset.indexed:
        dataset.index(job)
    job.begin("Scanning", len(dataset), "records")
    slow = not has_short_cuts(schema.specs)
    records = _SLOW_CHUNK_RECORDS if slow else _CHUNK_RECORDS
    chunks, fingerprint = plan_chunks(dataset, _CHUNK_BYTES, records), schema.fingerprint
    paths = {}
    for chunk in chunks:
        job.check()
        paths[chunk] = part_path("rows", chunk, fingerprint)
    parts = {chunk: part for chunk, path in paths.items() if (part := find_part(path))}
    job.advance(sum(map(len, parts)))
    missing = [chunk for chunk in chunks if chunk not in parts]

    def so_far() -> list[TablePart]:
        return [parts[chunk] for chunk in chunks if chunk in parts]

    pace = Pace()
    calls = [(chunk, schema, paths[chunk]) for chunk in missing]
    for chunk, part in run_chunks(scan_chunk, calls, job, slow):
        parts[chunk] = part
        if len(parts) < len(chunks):
            pace.offer(lambda: job.emit(Catalog(dataset, schema, so_far(), complete=False)))
    pa.default_memory_pool().release_unused()
    note_damage(dataset, (number for part in parts.values() for number in part.facts["damaged"]))
    return Catalog(dataset, schema, so_far())
