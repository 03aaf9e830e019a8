"""The pairs that are made so far, and the join that finds records for more."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...catalog.sql import Connection
from ...run.jobs import Job
from ...sample import Array
from .digests import joined, places_in
from .side import Side, on_disk

BEFORE, AFTER = BOTH = 0, 1
Signature = Callable[[int, Array], Array]
"""From a side and the numbers of some of its records to a digest for each."""
_PIECE_RECORDS = 1 << 16


@dataclass(frozen=True, eq=False)
class Groups:
    """Records of both sides that share a signature. Each field has an array for either side."""

    numbers: Sequence[Array]
    """Group after group, ascending within each."""
    sizes: Sequence[Array]

    def __len__(self) -> int:
        return len(self.sizes[BEFORE])

    def where(self, chosen: Array) -> Groups:
        numbers = [self.numbers[side][np.repeat(chosen, self.sizes[side])] for side in BOTH]
        return Groups(numbers, [each[chosen] for each in self.sizes])

    def starts(self, side: int) -> Array:
        starts: Array = np.cumsum(self.sizes[side]) - self.sizes[side]
        return starts

    def firsts(self, side: int) -> Array:
        firsts: Array = self.numbers[side][self.starts(side)]
        return firsts

    @property
    def even(self) -> Array:
        even: Array = self.sizes[BEFORE] == self.sizes[AFTER]
        return even

    @property
    def longest(self) -> Array:
        longest: Array = np.maximum(self.sizes[BEFORE], self.sizes[AFTER])
        return longest

    def in_order(self) -> list[Array]:
        """Each group's first with its first, and so on until one side runs out."""
        counts = np.minimum(self.sizes[BEFORE], self.sizes[AFTER])
        return [self.numbers[side][np.repeat(self.starts(side), counts) + places_in(counts)] for side in BOTH]


class Pairs:
    def __init__(self, sides: Sequence[Side], database: Connection, job: Job) -> None:
        self.sides, self.job, self._database = sides, job, database
        self.partners = [np.full(len(side.present), -1) for side in sides]
        self.split_names = sorted({name for side in sides for name in side.dataset.splits})
        self.splits = [np.zeros(len(side.present), np.int32) for side in sides]
        for side, splits in zip(sides, self.splits, strict=True):
            for shard, span in side.dataset.spans():
                splits[span.start : span.stop] = self.split_names.index(shard.file.split)

    def add(self, before: Array, after: Array) -> None:
        self.partners[BEFORE][before], self.partners[AFTER][after] = after, before

    def free(self, side: int) -> Array:
        return np.flatnonzero(self.sides[side].present & (self.partners[side] < 0))

    @property
    def done(self) -> bool:
        return not all(len(self.free(side)) for side in BOTH)

    def neighbours(self, side: int, numbers: Array, following: bool = False) -> tuple[Array, Array]:
        """The nearest paired record in front of each, or behind it: its number here, and in the first dataset.

        The ends of a dataset count as paired.
        """
        here = np.concatenate([[-1], np.flatnonzero(self.partners[side] >= 0), [len(self.partners[side])]])
        found = here[here.searchsorted(numbers) - (not following)]
        if side == BEFORE:
            return found, found
        return found, np.append(self.partners[AFTER], [len(self.partners[BEFORE]), -1])[found]

    def places(self, side: int, numbers: Array, following: bool = False) -> Array:
        """Where these records would lie in the first dataset, to judge by their paired neighbours."""
        here, there = self.neighbours(side, numbers, following)
        places: Array = numbers - here + there
        return places

    def groups(self, signature: Signature, among: Sequence[Array] | None = None) -> Groups:
        """Of the records that have no partner yet. One whose signature is 0 is in no group."""
        self.job.check()
        free = [
            self.free(side) if among is None else among[side][self.partners[side][among[side]] < 0] for side in BOTH
        ]
        if not all(map(len, free)):
            return Groups([np.empty(0, np.int64)] * 2, [np.empty(0, np.int64)] * 2)
        for side in BOTH:
            table = pa.table({"record": free[side], "signature": signature(side, free[side])})
            self._database.register(f"side{side}", table)
        numbers, sizes = zip(*(self._shared(side, len(free[side])) for side in BOTH), strict=True)
        return Groups(numbers, sizes)

    def _shared(self, side: int, most: int) -> tuple[Array, Array]:
        query = f"FROM side{side} SEMI JOIN side{1 - side} USING (signature) WHERE signature != 0 ORDER BY 2, 1"
        numbers, signatures, filled = on_disk((most,), np.int64), on_disk((most,), np.uint64), 0
        for piece in self._database.sql(query).to_arrow_reader(_PIECE_RECORDS):
            span = slice(filled, filled := filled + len(piece))
            numbers[span], signatures[span] = (each.to_numpy() for each in piece.columns)
        starts = np.flatnonzero(np.diff(signatures[:filled], prepend=np.uint64(0)))
        return numbers[:filled], np.diff(starts, append=filled)

    def pair_alike(self, signature: Signature) -> None:
        """For records that are as good as one another. Of repeats, those in the same split and place come first."""

        def in_split(side: int, numbers: Array) -> Array:
            own = signature(side, numbers)
            return np.where(own, joined(own, self.splits[side][numbers]), 0)

        groups = self.groups(signature)
        self.add(*groups.where(single := groups.longest == 1).in_order())
        repeats = groups.where(~single).numbers
        groups = self.groups(in_split, repeats)
        self.add(*groups.where(groups.even).in_order())
        for following in (False, True):

            def in_place(side: int, numbers: Array, following: bool = following) -> Array:
                return joined(in_split(side, numbers), self.places(side, numbers, following))

            self.add(*self.groups(in_place, repeats).in_order())
        for each in (in_split, signature):
            self.add(*self.groups(each, repeats).in_order())
