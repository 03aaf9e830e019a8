"""Pair the records of a group, such as those of one picture, so that the fewest keys differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ...sample import Array
from .digests import BANDS, joined, places_in
from .keys import Keys
from .pairs import AFTER, BEFORE, BOTH, Groups, Pairs, Signature
from .side import slices

MOST_AT_ONCE = 128
"""Up to so many records of a side, every one is tried with every other."""
_MOST_COLUMNS = 64


def left_out(width: int) -> Iterator[list[int]]:
    """One column at a time, and then two, as long as any are left."""
    return (list(each) for count in (1, 2) if count < width for each in combinations(range(width), count))


def sum_without(table: Array, numbers: Array, columns: Sequence[int]) -> Array:
    total = np.zeros(len(numbers), np.uint64)
    for column in range(table.shape[1]):
        if column not in columns:
            total += table[numbers, column]
    return total


class Closest:
    def __init__(self, pairs: Pairs, keys: Keys) -> None:
        self._pairs, self._keys = pairs, keys
        self.tables = [keys.grouped(side) for side in pairs.sides]

    def pair(self, groups: Groups, signature: Signature) -> None:
        """Large groups are first taken apart by the keys on which their records agree."""
        pairs, width = self._pairs, self.tables[BEFORE].shape[1]
        pairs.add(*self.best(groups.where(small := groups.longest <= MOST_AT_ONCE)))
        if small.all():
            return
        large = groups.where(~small).numbers
        all_but_one = ([each for each in range(width) if each != kept] for kept in range(width))
        for columns in (*left_out(width), *all_but_one):

            def agreeing(side: int, numbers: Array, columns: list[int] = columns) -> Array:
                return joined(signature(side, numbers), sum_without(self.tables[side], numbers, columns))

            found = pairs.groups(agreeing, large)
            pairs.add(*self.best(found.where(found.longest <= MOST_AT_ONCE)))
        pairs.add(*self.best(_in_stretches(pairs.groups(signature, large))))

    def best(self, groups: Groups) -> list[Array]:
        """The numbers of the pairs on either side."""
        found = [groups.where(single := groups.longest == 1).in_order()]
        groups = groups.where(~single)
        places = [self._pairs.places(side, groups.numbers[side]) for side in BOTH]
        ends = [np.append(0, np.cumsum(groups.sizes[side])) for side in BOTH]
        for some in slices(groups.longest * max(self._keys.count, _MOST_COLUMNS)):
            spans = [slice(ends[side][some.start], ends[side][some.stop]) for side in BOTH]
            part = Groups([groups.numbers[side][spans[side]] for side in BOTH], [each[some] for each in groups.sizes])
            found.append(self._assigned(part, [places[side][spans[side]] for side in BOTH]))
        return [np.concatenate(each) for each in zip(*found, strict=True)]

    def _assigned(self, groups: Groups, places: Sequence[Array]) -> list[Array]:
        """Ties go to the lists that are most alike, then to the same split, and then to the nearest place."""
        from scipy.optimize import linear_sum_assignment

        width, tables = min(max(self._keys.count, 1), _MOST_COLUMNS), []
        for side, numbers, splits in zip(self._pairs.sides, groups.numbers, self._pairs.splits, strict=True):
            columns = self._keys.columns(side.cells(numbers), len(numbers), width)
            tables.append(np.hstack([columns, side.bands[numbers], splits[numbers, None].astype(np.uint64)]))
        step = 1 / (2 * MOST_AT_ONCE)
        weights = np.array([1] * width + [step / BANDS] * BANDS + [step**2 / BANDS])
        chosen: list[list[Array]] = [[], []]
        bounds = groups.starts(BEFORE), groups.sizes[BEFORE], groups.starts(AFTER), groups.sizes[AFTER]
        for a, height, b, length in np.stack(bounds, axis=1).tolist():
            self._pairs.job.check()
            rows, others = slice(a, a + height), slice(b, b + length)
            apart = np.square(places[BEFORE][rows, None] - places[AFTER][others], dtype=float)
            costs = (tables[BEFORE][rows, None] != tables[AFTER][others]) @ weights
            first, second = linear_sum_assignment(costs + apart * (step * weights[-1] / (apart.max() + 1)))
            chosen[BEFORE].append(first + a)
            chosen[AFTER].append(second + b)
        return [groups.numbers[side][np.concatenate(chosen[side])] for side in BOTH]


def _in_stretches(groups: Groups) -> Groups:
    """Cut into groups of at most MOST_AT_ONCE pairs, in the records' order."""
    counts = np.minimum(groups.sizes[BEFORE], groups.sizes[AFTER])
    pieces = -(-counts // MOST_AT_ONCE)
    sizes = np.minimum(np.repeat(counts, pieces) - places_in(pieces) * MOST_AT_ONCE, MOST_AT_ONCE)
    return Groups(groups.in_order(), [sizes, sizes])
