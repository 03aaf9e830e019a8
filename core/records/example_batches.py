"""An Example for each row of some Arrow columns, all made at once. They are the bytes that `serialize` gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..sample import Array
from ..storage.arrow import arrow_of, blobs, blobs_at, lengths_of, numpy_of, offsets_of
from . import wire

_NOTHING = blobs([b""])[0]


def examples(columns: Mapping[str, pa.Array], count: int) -> list[bytes]:
    """A column holds integers, booleans, floats, strings or bytes, or lists of one of them. Null gives no feature."""
    parts, sizes = [], np.zeros(count, np.int64)
    for key in sorted(columns):
        heads, runs = _entries(key, columns[key])
        if columns[key].null_count:
            places = arrow_of(np.arange(count), numpy_of(columns[key].is_valid(), np.bool_))
            heads, runs = (pc.coalesce(each.take(places), _NOTHING) for each in (heads, runs))
        parts += [heads, runs]
        sizes += lengths_of(heads) + lengths_of(runs)
    payloads: list[bytes] = pc.binary_join_element_wise(_heads(sizes, _sized_head), *parts, _NOTHING).to_pylist()
    return payloads


def _entries(key: str, column: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Each row's values as they are stored, after all that comes before them."""
    if not hasattr(column, "flatten"):
        kind, runs = _runs(column)
        return _heads(lengths_of(runs), partial(wire.entry_head, key, kind)), runs
    kind, runs = _runs(column.flatten())
    if kind == wire.FIRST:
        runs = pc.binary_join_element_wise(_heads(lengths_of(runs), _sized_head), runs, _NOTHING)
    counts = numpy_of(pc.list_value_length(column), np.int64) * numpy_of(column.is_valid(), np.bool_)
    runs = blobs_at(offsets_of(runs)[np.concatenate([[0], counts.cumsum()])], runs.buffers()[2], pa.binary())
    return _heads(lengths_of(runs), partial(_list_head, key, kind)), runs


def _runs(values: pa.Array) -> tuple[bytes, pa.Array]:
    """The tag of their kind, and each value's bytes."""
    if pa.types.is_floating(values.type):
        numbers = numpy_of(values, np.float32).astype("<f4")
        return wire.SECOND, blobs_at(np.arange(len(values) + 1) * 4, numbers, pa.binary())
    if pa.types.is_integer(values.type) or pa.types.is_boolean(values.type):
        groups, needed = wire.varint_groups(numpy_of(values, np.int64))
        offsets = np.concatenate([[0], needed.sum(axis=1).cumsum()])
        return wire.THIRD, blobs_at(offsets, groups[needed], pa.binary())
    return wire.FIRST, pc.coalesce(values.cast(pa.binary()), _NOTHING)


def _heads(sizes: Array, head_for: Callable[[int], bytes]) -> pa.Array:
    coded = arrow_of(sizes).dictionary_encode()
    return blobs(map(head_for, coded.dictionary.to_pylist())).take(coded.indices)


def _sized_head(size: int) -> bytes:
    return wire.FIRST + wire.varint(size)


def _list_head(key: str, kind: bytes, size: int) -> bytes:
    """Numbers are packed into one run, unless there are none."""
    return wire.entry_head(key, kind, size, is_run=kind != wire.FIRST and size > 0)
