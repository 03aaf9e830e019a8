"""Pair records by their pictures and ids."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from ...errors import MediaError
from ...media.images import pixels_of
from ...records.record_set import RecordSet
from ...sample import Array, Picture
from .closest import Closest
from .digests import joined
from .keys import Clue, Keys
from .pairs import AFTER, BEFORE, BOTH, Groups, Pairs, Signature

_MOST_DECODED = 64


def of_several(pairs: Pairs, groups: Groups, signature: Signature, side: int, values: Array) -> Array:
    """For each group, whether the side's records with its signature, paired ones too, differ in `values`."""
    firsts, several = groups.firsts(side), np.zeros(len(groups), bool)
    if len(groups):
        everyone = np.flatnonzero(pairs.sides[side].present)
        wanted, own = signature(side, firsts), signature(side, everyone)
        places = np.minimum(wanted.searchsorted(own), len(wanted) - 1)
        several[places[(wanted[places] == own) & (values[everyone] != values[firsts][places])]] = True
    return several


def _all_of(*clues: Sequence[Array]) -> Signature:
    def signature(side: int, numbers: Array) -> Array:
        values = [each[side][numbers] for each in clues]
        return np.where(np.all(values, axis=0), joined(*values), 0)

    return signature


def _is_blank(picture: Picture) -> bool:
    try:
        pixels = pixels_of(picture)
    except MediaError:
        return False
    return picture.width * picture.height > 1 and bool((pixels == pixels[0, 0]).all())


class Identity:
    def __init__(self, pairs: Pairs, keys: Keys, closest: Closest) -> None:
        self._pairs, self._keys, self._closest = pairs, keys, closest
        self._pictures, self._ids = (
            [[keys.values_of(clue, side) for side in pairs.sides] for clue in clues]
            for clues in (keys.pictures, keys.ids)
        )

    def pair(self) -> None:
        pairs = self._pairs
        for picture in self._pictures[:1]:
            for name in self._ids:
                self._closest.pair(pairs.groups(both := _all_of(picture, name)), both)
        for clue, picture in zip(self._keys.pictures, self._pictures, strict=True):
            groups = pairs.groups(signature := _all_of(picture))
            blanks = self._blanks(groups, clue, picture[BEFORE])
            groups = groups.where(~np.isin(picture[BEFORE][groups.firsts(BEFORE)], blanks))
            self._keys.void = np.append(self._keys.void, blanks)
            for values in picture:
                values[np.isin(values, blanks)] = 0
            self._closest.pair(groups, signature)
        # Pictures in two splits may share a name, and be different.
        splits = [each.astype(np.uint64) + np.uint64(1) for each in pairs.splits]
        for signature in (each for name in self._ids for each in (_all_of(name, splits), _all_of(name))):
            groups = pairs.groups(signature)
            for picture in self._pictures[:1]:
                # Such as "0" in every record, which names none of them.
                vague = [of_several(pairs, groups, signature, side, picture[side]) for side in BOTH]
                groups = groups.where(~(vague[BEFORE] & vague[AFTER]))
            self._closest.pair(groups, signature)

    def _blanks(self, groups: Groups, clue: Clue, values: Array) -> Array:
        """Decoding all would take longer than the rest. Blank pictures repeat, and their files are small."""
        side, firsts = self._pairs.sides[BEFORE], groups.firsts(BEFORE)
        records = RecordSet.of(side.dataset, numbers := np.sort(firsts))
        commonest = np.argsort(-groups.longest, kind="stable")[:_MOST_DECODED]
        smallest = numbers[np.argsort(records.sizes, kind="stable")[:_MOST_DECODED]]
        suspects = np.union1d(firsts[commonest[groups.longest[commonest] > 1]], smallest)
        if len(blanks := self._blank_among(suspects, clue, values)):
            # Where most pictures are of one colour, as in made data, the colour tells them apart.
            some = np.flatnonzero(values)[:_MOST_DECODED]
            some = np.sort(some[np.unique(values[some], return_index=True)[1]])
            if len(self._blank_among(some, clue, values)) > max(len(some) // 2, 1):
                return blanks[:0]
        return blanks

    def _blank_among(self, numbers: Array, clue: Clue, values: Array) -> Array:
        side, names, blanks = self._pairs.sides[BEFORE], self._keys.names_of(clue), []
        for record in RecordSet.of(side.dataset, numbers).records([]):
            self._pairs.job.check()
            if _are_blank(side.schema.content_of(record).sample.images, names):
                blanks.append(record.number)
        found: Array = values[np.array(blanks, np.int64)]
        return found

    def disagreements(self, before: Array, after: Array) -> tuple[Array, Array]:
        """For each pair, whether they have other pictures, and whether other ids, with no picture or id in common."""
        agree, differ = np.zeros(len(before), bool), np.zeros((2, len(before)), bool)
        for found, clues in zip(differ, (self._pictures, self._ids), strict=True):
            for clue in clues:
                first, second = clue[BEFORE][before], clue[AFTER][after]
                known = (first != 0) & (second != 0)
                agree |= known & (first == second)
                found |= known & (first != second)
        return differ[0] & ~agree, differ[1] & ~agree


def _are_blank(pictures: Sequence[Picture], keys: Collection[str]) -> bool:
    own = [each for each in pictures if each.key in keys]
    return bool(own) and all(map(_is_blank, own))
