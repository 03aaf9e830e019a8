"""What was added, removed and changed between two datasets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...catalog.scan import scan
from ...catalog.sql import connection
from ...records.dataset import Dataset
from ...run.jobs import Job
from ...sample import Array
from ...schema.schema import Schema
from .classes import ClassCount, RenamedClass, count_classes, renamed_classes
from .closest import Closest, sum_without
from .digests import mix
from .identity import Identity
from .keys import Keys
from .pairs import AFTER, BEFORE, Pairs
from .side import Side, side_by_side, slices
from .similar import Similar


class Version(NamedTuple):
    """One of the two datasets."""

    dataset: Dataset
    schema: Schema


class Moved(NamedTuple):
    before: str
    after: str
    records: int


@dataclass(frozen=True, eq=False)
class Comparison:
    """All numbers are those in the datasets, and ascend."""

    before: Version
    after: Version
    partners: Array
    """For each record of `before`, its number in `after`, or -1."""
    same: Array
    """In `before`, as are `changed` and `removed`."""
    changed: Array
    removed: Array
    added: Array
    key_sets: Sequence[tuple[str, ...]]
    key_set_of: Array
    """For each of `changed`, the place in `key_sets` of its keys that differ."""
    damaged: tuple[Array, Array]
    """Before and after. They are in none of the other lists."""
    moved: Sequence[Moved]
    """Between splits."""
    classes: Sequence[ClassCount]
    renamed_classes: Sequence[RenamedClass]
    warnings: Sequence[str]
    """About the files of either, such as a missing shard."""

    @property
    def differs(self) -> bool:
        uneven = len(self.damaged[BEFORE]) != len(self.damaged[AFTER])
        return uneven or any(map(len, (self.changed, self.removed, self.added)))

    def keys_at(self, place: int) -> tuple[str, ...]:
        """Of one of `changed`, sorted."""
        return self.key_sets[int(self.key_set_of[place])]

    def key_counts(self) -> list[tuple[str, int]]:
        """In how many records each key differs, the commonest first."""
        counts = Counter[str]()
        for keys, count in zip(self.key_sets, np.bincount(self.key_set_of).tolist(), strict=True):
            counts.update(dict.fromkeys(keys, count))
        return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def compare(before: Version, after: Version, job: Job) -> Comparison:
    catalogs = [scan(*each, job) for each in (before, after)]
    before, after = (Version(each.dataset, each.schema) for each in catalogs)
    classes = count_classes(catalogs[BEFORE], catalogs[AFTER], job)
    names: dict[str, int] = {}
    first, second = sides = [Side(*each, names, job) for each in (before, after)]
    job.begin("Matching the records")
    with connection(job) as database:
        _match(pairs := Pairs(sides, database, job), names)
    paired = np.flatnonzero((partners := pairs.partners[BEFORE]) >= 0)
    equal = first.digests[paired] == second.digests[partners[paired]]
    changed = paired[~equal]
    return Comparison(
        before,
        after,
        partners,
        paired[equal],
        changed,
        pairs.free(BEFORE),
        pairs.free(AFTER),
        *_changed_keys(sides, changed, partners[changed], list(names)),
        (first.damaged, second.damaged),
        _moved(pairs, paired),
        classes,
        renamed_classes(before.schema, after.schema),
        list(dict.fromkeys([*before.dataset.warnings(), *after.dataset.warnings()])),
    )


def _match(pairs: Pairs, names: dict[str, int]) -> None:
    first, second = sides = pairs.sides
    if [each.file.source.version for each in first.dataset.shards] == [
        each.file.source.version for each in second.dataset.shards
    ]:
        both = np.flatnonzero(first.present & second.present)
        pairs.add(both, both)
        return
    # With the lowest bit set, a record that has no features has a signature too.
    pairs.pair_alike(lambda side, numbers: sides[side].digests[numbers] | np.uint64(1))
    if pairs.done:
        return
    keys = Keys(sides, names)
    closest = Closest(pairs, keys)
    identity = Identity(pairs, keys, closest)
    # Two strangers may well have a `label` in common. With features only dropped, added or renamed, they are none.
    if not keys.both_have_others:
        pairs.pair_alike(lambda side, numbers: sum_without(closest.tables[side], numbers, ()))
    identity.pair()
    similar = Similar(pairs, keys, closest, identity)
    similar.pair_anywhere()
    similar.pair_in_place()


def _changed_keys(
    sides: Sequence[Side], before: Array, after: Array, names: Sequence[str]
) -> tuple[list[tuple[str, ...]], Array]:
    """Each set of keys is kept once, since a rule changes the same ones in millions of records."""
    places: dict[tuple[str, ...], int] = {}
    place_of = np.zeros(len(before), np.int32)
    for some in slices(sides[BEFORE].sizes[before] + sides[AFTER].sizes[after]):
        cells, equal = side_by_side(sides[BEFORE].cells(before[some]), sides[AFTER].cells(after[some]))
        keys, bounds = cells.keys[~equal], cells.owners[~equal].searchsorted(np.arange(some.stop - some.start + 1))
        _, firsts, which = np.unique(np.add.reduceat(mix(keys), bounds[:-1]), return_index=True, return_inverse=True)
        sets = (tuple(sorted(names[key] for key in keys[bounds[row] : bounds[row + 1]])) for row in firsts)
        place_of[some] = np.array([places.setdefault(each, len(places)) for each in sets])[which]
    return list(places), place_of


def _moved(pairs: Pairs, paired: Array) -> list[Moved]:
    """Two lone files may be called anything, and a record that had no split has not moved."""
    if all(len(side.dataset.splits) == 1 for side in pairs.sides):
        return []
    names, old, new = (
        pairs.split_names,
        pairs.splits[BEFORE][paired],
        pairs.splits[AFTER][pairs.partners[BEFORE][paired]],
    )
    ways, counts = np.unique((old.astype(np.int64) * len(names) + new)[old != new], return_counts=True)
    found = (
        Moved(names[way // len(names)], names[way % len(names)], count)
        for way, count in zip(ways.tolist(), counts.tolist(), strict=True)
    )
    return [each for each in found if each.before and each.after]
