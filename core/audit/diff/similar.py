"""Pair records that no picture and no id has paired, where their other features leave little doubt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...catalog.columns import per_run
from ...sample import Array
from .closest import Closest, left_out, sum_without
from .digests import BANDS, joined, mix
from .identity import Identity, of_several
from .keys import Keys
from .pairs import AFTER, BEFORE, BOTH, Groups, Pairs, Signature
from .side import on_disk, side_by_side, slices

_FEW_KEYS = 2
_SHORT_GAP = 8
_NEARLY_ALL = 0.9
_TIMES_CHANCE = 10
_SAMPLE = 1 << 15


class _Evidence(NamedTuple):
    """For each of some pairs."""

    differing: Array
    agreeing: Array
    """The keys with equal values, leaving out those that are empty, blank or the same in every record."""
    partly: Array
    """Whether their lists of numbers differ, but in half of the bands at most."""
    other_picture: Array
    other_id: Array


class Similar:
    def __init__(self, pairs: Pairs, keys: Keys, closest: Closest, identity: Identity) -> None:
        self._pairs, self._keys, self._closest, self._identity = pairs, keys, closest, identity

    def pair_anywhere(self) -> None:
        """Those that agree in all but one or two keys, or in all but a part of their lists."""
        self._pair_by(self._closest.tables, [[], *left_out(self._closest.tables[BEFORE].shape[1])])
        if not self._pairs.done and all(side.bands.any() for side in self._pairs.sides):
            tables = [on_disk(side.bands.shape, np.uint64) for side in self._pairs.sides]
            for table, side in zip(tables, self._pairs.sides, strict=True):
                for band in range(BANDS):
                    table[:, band] = np.where(side.bands[:, band], mix(side.bands[:, band]), 0)
            self._pair_by(tables, list(left_out(BANDS)))

    def _pair_by(self, tables: Sequence[Array], choices: Sequence[list[int]]) -> None:
        pairs = self._pairs
        for columns in choices:

            def signature(side: int, numbers: Array, columns: list[int] = columns) -> Array:
                return sum_without(tables[side], numbers, columns)

            if not len(groups := pairs.groups(signature)):
                continue
            vague = [of_several(pairs, groups, signature, side, pairs.sides[side].digests) for side in BOTH]
            before, after = groups.where(~(vague[BEFORE] | vague[AFTER])).in_order()
            found = self._evidence(before, after)
            few = found.differing <= _FEW_KEYS
            good = ((few & (found.agreeing >= np.maximum(found.differing, 1))) | found.partly) & ~found.other_picture
            good &= ~found.other_id | ((found.differing == 1) & (found.agreeing > 1))
            if good.any() and good.sum() >= _TIMES_CHANCE * self._by_chance(signature):
                pairs.add(before[good], after[good])

    def _by_chance(self, signature: Signature) -> float:
        """How many pairs it would give among strangers, to judge by how often it fits two records of one side."""
        rates = []
        for side, own in enumerate(self._pairs.sides):
            numbers = np.flatnonzero(own.present)
            numbers = numbers[:: len(numbers) // _SAMPLE + 1]
            numbers = numbers[np.unique(own.digests[numbers], return_index=True)[1]]
            counts = np.unique(signature(side, numbers), return_counts=True)[1]
            rates.append((counts * (counts - 1)).sum() / max(len(numbers) * (len(numbers) - 1), 1))
        return float(np.mean(rates)) * len(self._pairs.free(BEFORE)) * len(self._pairs.free(AFTER))

    def pair_in_place(self) -> None:
        """Those that lie between the same two paired records on both sides, where less must agree."""
        pairs = self._pairs

        def gap(side: int, numbers: Array) -> Array:
            return joined(*(pairs.neighbours(side, numbers, following)[1] for following in (False, True)))

        gaps = pairs.groups(gap)
        self._pair_runs(gaps.where(gaps.even))
        gaps = pairs.groups(gap, gaps.where(gaps.longest <= _SHORT_GAP).numbers)
        before, after = self._closest.best(gaps.where(gaps.longest <= _SHORT_GAP))
        found = self._evidence(before, after)
        good = ((found.agreeing > found.differing) | found.partly) & ~(found.other_picture | found.other_id)
        pairs.add(before[good], after[good])

    def _pair_runs(self, gaps: Groups) -> None:
        before, after = gaps.in_order()
        found, sizes = self._evidence(before, after), gaps.sizes[BEFORE]
        close = (found.agreeing > 0) & (found.differing <= np.maximum(found.agreeing, _FEW_KEYS))
        good = (close | found.partly) & ~(found.other_picture | found.other_id)
        good &= np.repeat(per_run(np.add, good.astype(np.int64), sizes) >= _NEARLY_ALL * sizes, sizes)
        self._pairs.add(before[good], after[good])

    def _evidence(self, before: Array, after: Array) -> _Evidence:
        first, second, keys = *self._pairs.sides, self._keys
        differing, agreeing, bands = np.zeros((3, len(before)), np.int32)
        for some in slices(first.sizes[before] + second.sizes[after]):
            a, b = before[some], after[some]
            cells, equal = side_by_side(keys.shared(first.cells(a)), keys.shared(second.cells(b)))
            telling = equal & keys.varies[cells.keys] & ~np.isin(cells.values, keys.void)
            differing[some], agreeing[some] = (
                np.bincount(cells.owners[x], minlength=len(a)) for x in (~equal, telling)
            )
            bands[some] = (first.bands[a] != second.bands[b]).sum(axis=1)
        partly = (bands > 0) & (bands <= BANDS // 2) & (differing <= np.maximum(agreeing, _FEW_KEYS + 1))
        return _Evidence(differing, agreeing, partly, *self._identity.disagreements(before, after))
