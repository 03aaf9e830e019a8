"""A first pass over the records, for formats in which a key must be written alike in every row."""

from __future__ import annotations

import sys
from collections.abc import Callable, Set
from typing import TYPE_CHECKING, NamedTuple

from ...catalog.passes import run_chunks
from ...media.text import as_text
from ...records.example import Kind
from ...records.record_set import RecordSet
from ...run.jobs import Job
from ...run.placement import Work, executor_for
from ...schema.schema import Schema
from ...schema.spec import Role

if TYPE_CHECKING:
    from ...catalog.columns import Column

_BINARY_ROLES = (Role.IMAGE, Role.MASK, Role.AUDIO, Role.ARRAY)
_LIST_ROLES = (Role.BOXES, Role.JOINTS, Role.JOINTS_3D)


class StoredKey(NamedTuple):
    key: str
    stepped: bool
    """It is a feature list."""
    kind: Kind


class Seen(NamedTuple):
    """What the records hold under one StoredKey."""

    records: int = 0
    filled: int = 0
    """How many of them have a value."""
    several: bool = False
    binary: bool = False
    """Some of its bytes are not text."""
    low: int = 0
    high: int = 0
    """Of its integers and 0."""

    def joined(self, other: Seen) -> Seen:
        flags = self.several or other.several, self.binary or other.binary
        counts = self.records + other.records, self.filled + other.filled
        return Seen(*counts, *flags, min(self.low, other.low), max(self.high, other.high))


def binary_keys(schema: Schema) -> set[str]:
    """Those whose bytes are no text, whatever they look like."""
    return {each.key for each in schema.specs if each.role in _BINARY_ROLES or each.vocabulary_file}


def list_keys(schema: Schema) -> set[str]:
    """Those that are lists, even if no record has more than one value."""
    return {key for each in schema.specs if each.role in _LIST_ROLES for key in each.all_keys}


def stored_keys(records: RecordSet, schema: Schema, job: Job) -> dict[StoredKey, Seen]:
    job.begin("Scanning", len(records), "records")
    executor, binary = executor_for(Work.BLOCKS, len(records), int(records.sizes.sum())), binary_keys(schema)
    keys: dict[StoredKey, Seen] = {}
    for found in run_chunks(executor, _keys_in, ((each, binary) for each in records.cut(32 << 20, 1 << 16)), job):
        for key, seen in found:
            keys[key] = seen.joined(keys.get(key, Seen()))
    return dict(sorted(keys.items()))


def _keys_in(records: RecordSet, binary: Set[str], check: Callable[[], None]) -> list[tuple[StoredKey, Seen]]:
    from ...catalog.columns import read_columns

    blocks = (read_columns(block, sys.maxsize) for block in records.blocks(None, check))
    return [
        (StoredKey(each.key, each.sequence, each.kind), _seen(each, block.data, each.key in binary))
        for block in blocks
        for each in block.columns
    ]


def _seen(column: Column, data: memoryview, binary: bool) -> Seen:
    from ...catalog.columns import gather

    values = column.values
    seen = Seen(len(column.rows), int((column.lengths > 0).sum()), bool(column.lengths.max() > 1))
    if column.kind is Kind.INT64:
        return seen._replace(low=int(values.min(initial=0)), high=int(values.max(initial=0)))
    if column.kind is Kind.BYTES and len(values):
        # With a line between them, two halves of a letter cannot make a whole one.
        binary = binary or as_text(b"\n".join(gather(data, *values.T).unique().to_pylist())) is None
        return seen._replace(binary=binary)
    return seen
