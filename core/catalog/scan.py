"""The first pass: features and image headers into the table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ..records.dataset import Dataset
from ..records.example import parse
from ..records.record_set import RecordSet
from ..run.jobs import Job
from ..run.placement import Work, executor_for
from ..schema.picture_files import stamp_of_pictures
from ..schema.schema import Schema
from ..schema.spec import FeatureSpec
from .catalog import Catalog
from .meanings import has_short_cuts
from .parts import TablePart, find_part, plan_parts
from .passes import Pace, run_chunks
from .rows import HOLDERS, MAX_FEATURES, scan_chunk, scanned_specs

_CHUNK_BYTES = 64 << 20
_CHUNK_RECORDS = 1 << 16
_SLOW_CHUNK_RECORDS = 2048
# A query opens a file for each.
_MOST_CHUNKS = 256
_SETTLING_BYTES = 32 << 20


def scan(dataset: Dataset, schema: Schema, job: Job, confirm: bool = False) -> Catalog:
    """Now and then it emits a Catalog of the records so far.

    What is in the cache is read again only where it tells of damage, or with `confirm`, which verifies every checksum.

    The result's schema also has the keys that the first records lack. If those turn out to be pictures, classes, boxes
    or joints, the records are read a second time.
    """
    if not dataset.indexed:
        dataset.index(job)
    settled = schema = schema.regrouped(dataset, job)
    parts = _parts(dataset, schema, job, confirm)
    for number, member in enumerate(schema.members):
        own = [part for part in parts if schema.of_file(dataset.shards[part.facts["file"]].file.path) is member]
        if (wider := _settled(dataset, member, own, job)) is not member:
            settled = settled.with_member(number, wider)
    if _scanned(settled) != _scanned(schema):
        parts = _parts(dataset, settled, job, confirm)
    return Catalog(dataset, settled, parts)


def _scanned(schema: Schema) -> list[list[FeatureSpec]]:
    return [scanned_specs(each) for each in schema.members]


def _parts(dataset: Dataset, schema: Schema, job: Job, confirm: bool) -> list[TablePart]:
    job.begin("Scanning", len(dataset), "records")
    specs = _scanned(schema)
    quick = all(map(has_short_cuts, specs))
    work, records = (Work.BLOCKS, _CHUNK_RECORDS) if quick else (Work.RECORDS, _SLOW_CHUNK_RECORDS)
    meanings = repr(specs) + stamp_of_pictures(spec for each in specs for spec in each)
    chunks = plan_parts("rows", dataset, meanings, _CHUNK_BYTES, records, _MOST_CHUNKS, schema.of_file)
    found = {path: part for path in chunks if (part := find_part(path))}
    work = Work.BLOCKS if len(found) == len(chunks) else work
    parts = {path: part for path, part in found.items() if not (confirm or part.facts["damaged"])}
    missing = {path: chunk for path, chunk in chunks.items() if path not in parts}
    left = sum(map(len, missing.values()))
    job.advance(len(dataset) - left)

    def so_far() -> list[TablePart]:
        return [parts[path] for path in chunks if path in parts]

    pace, executor = Pace(), executor_for(work, left, dataset.content_size * left // max(len(dataset), 1))
    sets = ((RecordSet.of(dataset, chunk), path) for path, chunk in missing.items())
    calls = ((each, scanned_specs(schema.of_records(each)), path) for each, path in sets)
    for part in run_chunks(executor, scan_chunk, calls, job):
        parts[part.path] = part
        if len(parts) < len(chunks):
            pace.offer(lambda: job.emit(Catalog(dataset, schema, so_far(), complete=False)))
    pa.default_memory_pool().release_unused()
    dataset.note_damage(number for part in parts.values() for number in part.facts["damaged"])
    return so_far()


def _settled(dataset: Dataset, schema: Schema, parts: Sequence[TablePart], job: Job) -> Schema:
    """Each late key's meaning is worked out from the first records that have it."""
    late: dict[str, list[int]] = {}
    for part in parts:
        for key, numbers in part.facts["holders"].items():
            if numbers and key not in schema.settled_keys:
                late.setdefault(key, []).extend(numbers)
    for key in sorted(late, key=lambda key: (late[key][0], key))[:MAX_FEATURES]:
        job.check()
        if key not in schema.settled_keys:
            holders = next(RecordSet.of(dataset, np.array(late[key][:HOLDERS])).cut(_SETTLING_BYTES, HOLDERS))
            schema = schema.widened([parse(payload) for payload in holders.payloads([])])
    return schema
