"""The rows of Arrow batches as a build's items, in memory that hardly grows with their number."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from ...output.items import Coded, Rows, size_of
from ...run.jobs import Job
from ...run.memory import release_freed_memory
from ...sample import Array
from ...storage.arrow import arrow_of, numpy_of
from ...storage.spool import Batches, Spool
from ..annotation.inventory import settled_splits
from .row_batch import Origins, RowBatch

_HELD_BYTES = 8 << 20
_LEAST_FRAGMENT = 1 << 16


class RowStore:
    def __init__(self, batches: Batches, noun: str, contents: Callable[[pa.RecordBatch], list[bytes]]) -> None:
        """`noun` is what a file counts, such as "line". `contents` changes for a row when the row does."""
        self._batches, self._noun, self._contents = batches, noun, contents
        self._starts, self._files, self._sizes = [0], dict[tuple[str, str], int](), list[Array]()
        self._stretches: list[Array] = []
        self._least_size = 0

    def note(self, file: str, prefix: str, numbers: Array, sizes: Array) -> None:
        """Of the next batch: its file, what its items' names start with, and its rows' numbers there and sizes."""
        start, code = self._starts[-1], self._files.setdefault((file, prefix), len(self._files))
        self._starts.append(start + len(numbers))
        if len(numbers):
            # Some files have an empty line after each row.
            step = int(np.diff(numbers).min()) if len(numbers) > 1 else 1
            firsts = np.flatnonzero(np.diff(numbers, prepend=numbers[0]) != step)
            fields = np.broadcast_arrays(firsts + start, numbers[firsts], step, code)
            self._stretches.append(np.stack(fields).astype(np.uint32))
            self._sizes.append(_narrow(sizes))

    def rows(self) -> Rows:
        """Once every batch has been noted."""
        count = self._starts[-1]
        # Most tables' rows differ so little that one byte holds what each has over the smallest.
        self._least_size = min((int(each.min()) for each in self._sizes), default=0)
        sizes = [_narrow(each - self._least_size) for each in self._sizes]
        self._sizes = [np.concatenate(sizes or [np.zeros(0, np.uint8)])]
        sizes.clear()
        self._stretches = [np.concatenate(self._stretches or [np.zeros((4, 0), np.uint32)], axis=1)]
        release_freed_memory()
        return Rows(self, range(count), Coded.all("", count), Coded.all(None, count))

    def sizes(self, numbers: Array | slice) -> Array:
        return self._sizes[0][numbers].astype(np.int64) + self._least_size

    def names(self, numbers: Array) -> list[str]:
        return self._origins(numbers).names()

    def _origins(self, numbers: Array) -> Origins:
        """Within a stretch of rows, the numbers in the file rise by one step."""
        stretches = self._stretches[0]
        firsts, starts, steps, files = stretches[:, stretches[0].searchsorted(numbers, "right") - 1]
        return Origins(Coded(list(self._files), files), self._noun, starts + (numbers - firsts) * steps)

    def contents(self, rows: Rows) -> Iterator[list[bytes]]:
        return map(self._contents, self._taken(rows.numbers))

    def _taken(self, rising: Any) -> Iterator[pa.RecordBatch]:
        bounds = [bisect_left(rising, start) for start in self._starts]
        for number, (start, end) in enumerate(pairwise(bounds)):
            if start < end:
                batch, first = self._batches[number], self._starts[number]
                yield batch if end - start == len(batch) else batch.take(arrow_of(np.array(rising[start:end]) - first))

    def loaded(self, pieces: Sequence[Rows], job: Job) -> Iterator[RowBatch]:
        sizes = np.array(list(map(size_of, pieces)))
        # Each handful of rows is cut into a fragment for each group, so both grow for a table of gigabytes.
        held = max(_HELD_BYTES, math.isqrt(int(sizes.sum()) * _LEAST_FRAGMENT))
        cuts = (np.flatnonzero(np.diff(sizes.cumsum() // held)) + 1).tolist()
        groups = [pieces[start:end] for start, end in pairwise([0, *cuts, len(pieces)])]
        for group, fragments in zip(groups, self._parted(groups, held, job), strict=True):
            release_freed_memory()
            batch, numbers = _joined(fragments), _numbers_in(group)
            places = np.empty(len(numbers), np.int32)
            places[numbers.argsort()] = np.arange(len(numbers))
            for piece, own in zip(group, np.split(places, np.cumsum(list(map(len, group)))[:-1]), strict=True):
                job.check()
                cells, origins = batch.take(arrow_of(own)), self._origins(piece.array)
                yield RowBatch(cells, origins, piece.splits, piece.labels, self.sizes(piece.array))
            del batch  # Before the next is joined.

    def _parted(self, groups: Sequence[Sequence[Rows]], held: int, job: Job) -> list[Iterator[pa.RecordBatch]]:
        """Each group's rows in the order of their numbers, from one pass over the batches."""
        if len(groups) == 1:
            return [self._taken(np.sort(_numbers_in(groups[0])))]
        owners = np.full(self._starts[-1], len(groups), np.min_scalar_type(len(groups)))
        for number, group in enumerate(groups):
            owners[_numbers_in(group)] = number
        spool, fragments = Spool(), [array("I") for _ in groups]
        ends = np.cumsum([self.sizes(slice(start, end)).sum() for start, end in pairwise(self._starts)], dtype=np.int64)
        for first, last in pairwise([0, *(np.flatnonzero(np.diff(ends // held)) + 1).tolist(), len(ends)]):
            job.check()
            release_freed_memory()
            batch = _joined(self._batches[number] for number in range(first, last))
            own = owners[self._starts[first] : self._starts[last]]
            order = own.argsort(kind="stable")
            bounds = own[order].searchsorted(np.arange(len(groups) + 1))
            for numbers, (start, end) in zip(fragments, pairwise(bounds.tolist()), strict=True):
                if start < end:
                    numbers.append(spool.add(batch.take(arrow_of(order[start:end]))))
        return [map(spool.__getitem__, numbers) for numbers in fragments]


def _joined(batches: Iterable[pa.RecordBatch]) -> pa.RecordBatch:
    table = pa.Table.from_batches(list(batches))
    return pa.record_batch([column.combine_chunks() for column in table.columns], table.schema)


def _numbers_in(pieces: Sequence[Rows]) -> Array:
    return np.concatenate([piece.array for piece in pieces])


def _narrow(counts: Array) -> Array:
    return counts.astype(np.min_scalar_type(int(counts.max(initial=0))))


def coded(arrays: Iterable[pa.Array]) -> tuple[list[Any], Array]:
    """The different values of a column that comes in pieces, and each row's place among them."""
    places, codes = dict[Any, int](), [np.zeros(0, np.uint8)]
    for piece in arrays:
        own = piece.dictionary_encode(null_encoding="encode")
        known = np.array([places.setdefault(value, len(places)) for value in own.dictionary.to_pylist()], np.int64)
        codes.append(_narrow(known)[numpy_of(own.indices, np.int32)])
    return list(places), np.concatenate(codes)


def with_own_splits(
    rows: Rows, names: Sequence[str], codes: Array, options: Mapping[str, Any], warnings: list[str]
) -> Rows:
    """`codes` says which of the names each row has. An empty one is no split."""
    counts = Coded(names, codes).counts()
    # Those without a split are counted in a warning, where others have one.
    asked = [*filter(None, counts), *[""] * (counts[""] if len(counts) > 1 else min(counts[""], 1))]
    settled = dict(zip(asked, settled_splits(asked, options, warnings), strict=True))
    return replace(rows, all_splits=Coded([settled.get(name, "") for name in names], codes))
