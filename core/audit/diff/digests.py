"""A worker's share of a comparison: each feature of each record as 64 bits, however it was serialised."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from fastcrc.crc64 import xz as crc64

from ...catalog.columns import Column, per_run, read_columns
from ...catalog.features import as_lists
from ...catalog.parts import TablePart, confirmed_part, write_part
from ...records.example import Feature, Kind, parse
from ...records.record_set import NUMBER, Block, RecordSet
from ...sample import Array
from ...schema.schema import WHOLE_RECORD

VERSION = "1"
BANDS = 8
"""Lists of at least so many numbers are also cut into so many bands, which tell a list changed in part from another."""
_BLOCK_BYTES = 2 << 20
_SALTS = {kind: np.uint64(crc64(kind.encode())) for kind in Kind}


def mix(values: Array) -> Array:
    """SplitMix64's step. Sums of its results stand for sets."""
    mixed: Array = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def joined(first: Array, *others: Array) -> Array:
    """One digest for each row of these columns."""
    for other in others:
        first = mix(first) + other.astype(np.uint64)
    return mix(first)


def places_in(lengths: Array) -> Array:
    """For runs that follow one another, each value's place in its own."""
    places: Array = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return places


def comparable(numbers: Array) -> Array:
    """Integers that are equal where the numbers are. One NaN is like another, and -0 is 0."""
    if numbers.dtype.kind != "f":
        return numbers
    with np.errstate(invalid="ignore"):
        return np.where(np.isnan(numbers), np.float32("nan"), numbers + np.float32(0)).view(np.uint32)


def _of_blobs(blobs: Iterator[bytes | memoryview]) -> Array:
    return np.fromiter(map(crc64, blobs), np.uint64)


def _of_lists(kind: Kind, items: Array, lengths: Array) -> Array:
    return per_run(np.add, joined(places_in(lengths), items), lengths) + _SALTS[kind]


def _of_features(features: Sequence[Feature]) -> Array:
    digests = np.zeros(len(features), np.uint64)
    for kind in {each.kind for each in features}:
        own = [each for each in features if each.kind is kind]
        if kind is Kind.BYTES:
            items = _of_blobs(blob for each in own for blob in each.blobs)
        else:
            items = comparable(np.concatenate([each.numbers for each in own]))
        digests[[each.kind is kind for each in features]] = _of_lists(kind, items, np.array(list(map(len, own))))
    return digests


EMPTY = _of_features([*map(Feature, Kind), Feature(Kind.BYTES, [b""])])
"""The digests of features that hold nothing."""


def _items(column: Column, data: memoryview) -> Array:
    if column.kind in (Kind.BYTES, Kind.NONE):
        return _of_blobs(map(data.__getitem__, map(slice, *column.values.T.tolist())))
    return comparable(column.values)


def _add_bands(bands: Array, column: Column, items: Array) -> None:
    if column.kind is not Kind.BYTES and (long := column.lengths >= BANDS).any():
        lengths = column.lengths[long]
        sizes = np.diff(lengths[:, None] * np.arange(BANDS + 1) // BANDS).ravel()
        placed = joined(places_in(lengths), items[np.repeat(long, column.lengths)])
        bands[column.rows[long]] += per_run(np.add, placed, sizes).astype(np.uint32).reshape(-1, BANDS)


def _features(block: Block, bands: Array, check: Callable[[], None]) -> Iterator[tuple[str, Array, Array]]:
    """Keys, each with some rows of the block and their digests."""
    parsed, has_lists = read_columns(block, len(block.data)), np.zeros(len(block), bool)
    for column in parsed.columns:
        check()
        if column.sequence:
            has_lists[column.rows] = True
        else:
            _add_bands(bands, column, items := _items(column, parsed.data))
            yield column.key, column.rows, _of_lists(column.kind, items, column.lengths)
    # A Column does not say where each step ends.
    for row in np.flatnonzero(has_lists).tolist():
        check()
        for key, steps in parse(block.payload(row)).lists.items():
            yield key, np.array([row]), np.array([crc64(b"steps" + _of_features(steps).tobytes())], np.uint64)
    if len(rows := np.flatnonzero(parsed.foreign)):
        yield WHOLE_RECORD, rows, _of_blobs(map(block.payload, rows.tolist()))


def _table(block: Block, names: dict[str, int], check: Callable[[], None]) -> pa.Table:
    bands = np.zeros((len(block), BANDS), np.uint32)
    found = [(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0, np.uint64))]
    for key, rows, values in _features(block, bands, check):
        found.append((np.full(len(rows), names.setdefault(key, len(names)), np.int32), rows, values))
    keys, rows, values = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((keys, rows))
    keys, rows, values = keys[order], rows[order], values[order]
    # A SequenceExample may have one key both in its context and among its lists.
    firsts = np.flatnonzero(np.diff(rows, prepend=-1) | np.diff(keys, prepend=-1))
    values, lengths = np.add.reduceat(values, firsts), np.bincount(rows[firsts], minlength=len(block))
    return pa.table(
        {
            "record": np.ascontiguousarray(block.rows[:, NUMBER]),
            "keys": as_lists(pa.array(keys[firsts]), lengths),
            "values": as_lists(pa.array(values), lengths),
            "bands": as_lists(pa.array(bands.ravel()), np.full(len(block), BANDS)),
        }
    )


def digest_chunk(chunk: RecordSet, path: Path, check: Callable[[], None]) -> TablePart:
    """The column `keys` has places in the fact `keys`."""
    if cached := confirmed_part(path, chunk, check):
        cached.remove_if_damaged()
        if path.exists():
            return cached
    names: dict[str, int] = {}
    tables, seal, damaged = [], 0, list[int]()
    for block in chunk.blocks(damaged, check, _BLOCK_BYTES):
        tables.append(_table(block, names, check))
        seal = block.seal(seal)
    table = pa.concat_tables(tables) if tables else pa.table({"record": np.empty(0, np.int64)})
    cells = sum(len(each["keys"].chunk(0).values) for each in tables)
    return write_part(path, table, {"keys": list(names), "cells": cells, "seal": seal, "damaged": damaged})
