"""The digests of one dataset by record number. What grows with the features stays on disk."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ...catalog.columns import per_run
from ...catalog.parts import TablePart, plan_parts
from ...catalog.passes import run_chunks
from ...records.dataset import Dataset
from ...records.example import RecordKind
from ...records.record_set import RecordSet
from ...run.jobs import Job
from ...run.placement import Work, executor_for
from ...sample import Array
from ...schema.schema import Schema
from .digests import BANDS, VERSION, digest_chunk, joined, places_in

_CHUNK_BYTES = 64 << 20
_CHUNK_RECORDS = 1 << 16
_MOST_CHUNKS = 1 << 14
_PIECE_CELLS = 1 << 18


def on_disk(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that the system may take out of memory. The file has no name, so nothing else can cut it."""
    if np.prod(shape) < _PIECE_CELLS:
        return np.zeros(shape, dtype)
    with tempfile.TemporaryFile() as file:
        # Written out, since a mapped file that finds the disk full kills the process.
        for _ in range(0, int(np.prod(shape)) * np.dtype(dtype).itemsize, 1 << 20):
            file.write(bytes(1 << 20))
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+", shape=shape))


def slices(sizes: Array) -> Iterator[slice]:
    """Stretches of records with so many features each, few enough to work on at once."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes + 1) // _PIECE_CELLS)) + 1
    return (slice(*each) for each in pairwise([0, *cuts.tolist(), len(sizes)]) if len(sizes))


class Cells(NamedTuple):
    """The features of some records."""

    owners: Array
    """Places among the records that were asked for, ascending."""
    keys: Array
    values: Array


class Side:
    def __init__(self, dataset: Dataset, schema: Schema, names: dict[str, int], job: Job) -> None:
        """`names` numbers the keys of both sides, and gains those of this one."""
        self.dataset, self.schema, self._job = dataset, schema, job
        parts = _parts(dataset, schema, job)
        self.damaged = np.array(sorted(number for part in parts for number in part.facts["damaged"]), np.int64)
        dataset.note_damage(self.damaged.tolist())
        self.present = np.zeros(len(dataset), bool)
        """Neither damaged nor dropped."""
        self.digests = on_disk((len(dataset),), np.uint64)
        self.sizes = np.zeros(len(dataset), np.int32)
        self.bands = on_disk((len(dataset), BANDS), np.uint32)
        total = sum(part.facts["cells"] for part in parts)
        self._keys, self._values = on_disk((total,), np.int32), on_disk((total,), np.uint64)
        self._load(parts, names)
        self._starts = on_disk((len(dataset),), np.int64)
        self._starts[:] = np.cumsum(self.sizes, dtype=np.int64) - self.sizes

    def _load(self, parts: Sequence[TablePart], names: dict[str, int]) -> None:
        filled = 0
        for part in parts:
            self._job.check()
            if not len(table := part.read()):
                continue
            numbers, own = table["record"].to_numpy(), [names.setdefault(key, len(names)) for key in part.facts["keys"]]
            keys, values, bands = (table[name].combine_chunks() for name in ("keys", "values", "bands"))
            span, sizes = slice(filled, filled + part.facts["cells"]), keys.value_lengths().to_numpy()
            self._keys[span] = np.array(own, np.int32)[keys.flatten().to_numpy()]
            self._values[span], filled = values.flatten().to_numpy(), span.stop
            self.present[numbers], self.sizes[numbers] = True, sizes
            self.bands[numbers] = bands.flatten().to_numpy().reshape(-1, BANDS)
            self.digests[numbers] = per_run(np.add, joined(self._keys[span], self._values[span]), sizes)

    def cells(self, numbers: Array) -> Cells:
        self._job.check()
        sizes = self.sizes[numbers]
        places = np.repeat(self._starts[numbers], sizes) + places_in(sizes)
        return Cells(np.repeat(np.arange(len(numbers)), sizes), self._keys[places], self._values[places])

    def pieces(self, numbers: Array | None = None) -> Iterator[tuple[Array, Cells]]:
        """These records, or all, some at a time."""
        numbers = np.flatnonzero(self.present) if numbers is None else numbers
        return ((numbers[each], self.cells(numbers[each])) for each in slices(self.sizes[numbers]))


def _parts(dataset: Dataset, schema: Schema, job: Job) -> list[TablePart]:
    job.begin("Reading the features", len(dataset), "records")
    chunks = plan_parts("digests", dataset, VERSION, _CHUNK_BYTES, _CHUNK_RECORDS, _MOST_CHUNKS)
    slow = schema.kind is RecordKind.SEQUENCE_EXAMPLE and not all(path.exists() for path in chunks)
    executor = executor_for(Work.RECORDS if slow else Work.BLOCKS, len(dataset), dataset.content_size)
    calls = ((RecordSet.of(dataset, chunk), path) for path, chunk in chunks.items())
    parts = {part.path: part for part in run_chunks(executor, digest_chunk, calls, job)}
    return [parts[path] for path in chunks]


def side_by_side(first: Cells, second: Cells) -> tuple[Cells, Array]:
    """Each key that either record of a pair has, once, and whether both have the same value under it."""
    owners, keys, values = map(np.concatenate, zip(first, second, strict=True))
    order = np.argsort(slots := owners << 32 | keys, kind="stable")
    slots, values = slots[order], values[order]
    again = np.diff(slots, prepend=-1) == 0
    equal = np.roll(again & (values == np.roll(values, 1)), -1)
    return Cells(owners[order][~again], keys[order][~again], values[~again]), equal[~again]
