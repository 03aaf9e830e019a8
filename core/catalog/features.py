"""How a feature is kept in the table: a few columns for each key and kind."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..media.text import as_text
from ..records.example import Kind
from ..sample import Array
from .columns import Column, gather, joined_bytes, per_run

# Longer lists and texts are summed up and not kept, or the cache would be a second copy of the dataset.
MAX_LIST = 512
MAX_TEXT_BYTES = 1 << 16
FEATURE_COLUMN = re.compile(r"\bf[0-9a-f]{16}_\w+")
"""What `Stored.column` gives."""


@dataclass(frozen=True)
class Stored:
    """A key with one kind. Its columns are NULL in the records that do not have it so."""

    key: str
    kind: Kind
    sequence: bool
    records: int
    longest: int
    has_values: bool
    """Whether the column `values` is there. Byte strings that are no text are NULL in it."""

    @cached_property
    def id(self) -> str:
        """Keys may be any text, and SQL would take two that differ in case for one."""
        return "f" + hashlib.sha256(repr((self.key, str(self.kind), self.sequence)).encode()).hexdigest()[:16]

    def column(self, name: str) -> str:
        """`length`, `bytes`, `values`; `min`, `max` and `sum` of the finite numbers or of the byte strings' sizes;
        for floats `non_finite`; for a feature list `steps`, `step_min` and `step_max`."""
        return f"{self.id}_{name}"

    @property
    def type_name(self) -> str:
        return f"{self.kind} feature list" if self.sequence else str(self.kind)

    def merged(self, other: Stored) -> Stored:
        return replace(
            self,
            records=self.records + other.records,
            longest=max(self.longest, other.longest),
            has_values=self.has_values or other.has_values,
        )


def feature_arrays(column: Column, data: memoryview, count: int, opaque: bool) -> tuple[Stored, dict[str, pa.Array]]:
    """The columns for a block of `count` records. The byte strings of an `opaque` feature are not looked at."""
    lengths = column.lengths
    longest = int(lengths.max())
    arrays = {"length": pa.array(lengths), "bytes": pa.array(column.sizes)}
    if column.sequence:
        arrays |= dict(zip(("steps", "step_min", "step_max"), map(pa.array, column.steps), strict=True))
    if column.kind is not Kind.NONE:
        arrays |= _summaries(column)
    if column.kind is not Kind.NONE and longest <= MAX_LIST:
        if column.kind is not Kind.BYTES:
            arrays["values"] = as_lists(pa.array(column.values), lengths)
        elif not opaque and (strings := texts(data, column.values)).null_count < max(len(strings), 1):
            arrays["values"] = as_lists(strings, lengths)
    stored = Stored(column.key, column.kind, column.sequence, len(lengths), longest, "values" in arrays)
    return stored, {stored.column(name): spread(array, column.rows, count) for name, array in arrays.items()}


def _summaries(column: Column) -> dict[str, pa.Array]:
    values, lengths, arrays = column.values, column.lengths, {}
    if column.kind is Kind.BYTES:
        values = values[:, 1] - values[:, 0]
    elif column.kind is Kind.FLOAT:
        finite = np.isfinite(values)
        kept = lengths if finite.all() else per_run(np.add, finite.astype(np.int64), lengths)
        arrays["non_finite"] = pa.array(lengths - kept)
        values, lengths = values[finite], kept
    empty = None if lengths.all() else lengths == 0
    return arrays | {
        "min": pa.array(per_run(np.minimum, values, lengths), mask=empty),
        "max": pa.array(per_run(np.maximum, values, lengths), mask=empty),
        "sum": pa.array(per_run(np.add, values.astype(np.float64), lengths), mask=empty),
    }


def texts(data: memoryview, spans: Array) -> pa.Array:
    """Each byte string as text, or NULL."""
    starts, ends = spans[:, 0], spans[:, 1]
    too_long = ends - starts > MAX_TEXT_BYTES
    strings = gather(data, starts, np.where(too_long, starts, ends))
    if as_text(joined_bytes(strings)[0].tobytes()) is not None:
        try:
            return pc.if_else(too_long, None, strings.cast(pa.string()))
        except pa.ArrowInvalid:  # A character ran from one string into the next.
            pass
    return pa.array(map(as_text, strings.to_pylist()), pa.string()).take(pa.array(np.arange(len(spans)), mask=too_long))


def as_lists(values: pa.Array, lengths: Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)).astype(np.int32), values)


def spread(array: pa.Array, rows: Array, count: int) -> pa.Array:
    """Put the values in their rows, with NULL in the others."""
    if len(rows) == count:
        return array
    positions = np.full(count, -1)
    positions[rows] = np.arange(len(rows))
    return array.take(pa.array(positions, mask=positions < 0))
