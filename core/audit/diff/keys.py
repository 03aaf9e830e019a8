"""Which keys of two datasets stand for each other, and which say what a record is of."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

import numpy as np

from ...sample import Array
from ...schema.guess.names import words
from ...schema.spec import Role
from .digests import EMPTY, joined
from .side import Cells, Side, on_disk

GROUPS = 8
_SKETCH = 512
_MOST_RENAMED = 64
_MOST_CLUES = 3
_ID = re.compile(r"((image|img|source|example|record|sample|row) )*(id|uid|uuid|guid|file ?name)")
_PERHAPS_ID = {"id", "uid", "uuid", "guid", "key", "filename", "path", "url", "sha", "hash"}
_NEARLY_ALL = 0.9
Clue = tuple[int, ...]
"""Keys. The first of them under which a record has a value counts."""


class _Survey:
    """What one side has under each key."""

    def __init__(self, side: Side, count: int) -> None:
        self._side = side
        self.records, self.sums = np.zeros(count, np.int64), np.zeros(count, np.uint64)
        self.least, self.most = ~np.zeros(count, np.uint64), np.zeros(count, np.uint64)
        for _, (_, keys, values) in side.pieces():
            self.records += np.bincount(keys, minlength=count)
            for operation, target in ((np.add, self.sums), (np.minimum, self.least), (np.maximum, self.most)):
                operation.at(target, keys, values)

    def sketches(self, wanted: Collection[int]) -> dict[int, Array]:
        """The least of each key's digests with their repeats, which are a fair sample of its values."""
        found = {key: np.empty(0, np.uint64) for key in wanted}
        for _, (_, keys, values) in self._side.pieces() if wanted else ():
            for key, so_far in found.items():
                own, counts = np.unique(np.append(so_far, values[keys == key]), return_counts=True)
                found[key] = np.repeat(own[:_SKETCH], np.minimum(counts[:_SKETCH], _SKETCH))
        return found


def _overlap(first: Array, second: Array) -> float:
    limit = min((each[-1] for each in (first, second) if len(each) >= _SKETCH), default=~np.uint64(0))
    first, second = first[first <= limit], second[second <= limit]
    return len(np.intersect1d(first, second)) / max(min(len(first), len(second)), 1)


class Keys:
    def __init__(self, sides: Sequence[Side], names: dict[str, int]) -> None:
        self._sides, self._names, self._titles = sides, names, list(names)
        before, after = self._surveys = [_Survey(side, len(names)) for side in sides]
        self._shared = (before.records > 0) & (after.records > 0)
        self._old = np.arange(len(names), dtype=np.int32)
        for old, new in self._renamed():
            self._old[new], self._shared[[old, new]] = old, True
        self.both_have_others = all((each.records[~self._shared] > 0).any() for each in self._surveys)
        self.varies = np.full(len(names), all(side.present.sum() == 1 for side in sides))
        for each in self._surveys:
            self.varies[self._old[each.least < each.most]] = True
        # In the order of their names, so that nothing depends on the order of the records.
        kept = np.unique(self._old[self._shared]).tolist()
        kept.sort(key=lambda key: (not self.varies[key], self._titles[key]))
        self._places = np.zeros(len(names), np.int64)
        self._places[kept] = np.arange(len(kept))
        self.count = len(kept)
        """Of the keys that both sides have, under one name or two."""
        self.pictures, self.ids = self._clues(self._with_role(Role.IMAGE, Role.AUDIO)), self._clues(self._id_keys())
        self.void = EMPTY
        """Digests that say nothing about a record."""

    def _renamed(self) -> list[tuple[int, int]]:
        before, after = self._surveys
        gone, new = (
            {key: np.unique(sketch) for key, sketch in each.sketches(self._commonest_own(each)).items()}
            for each in self._surveys
        )
        ranked = [
            (before.sums[a] == after.sums[b], share, SequenceMatcher(None, *self._named(a, b)).ratio(), a, b)
            for a in gone
            for b in new
            if (share := _overlap(gone[a], new[b])) >= 0.5
        ]
        found: dict[int, int] = {}
        for *_, a, b in sorted(ranked, reverse=True):
            if a not in found and b not in found.values():
                found[a] = b
        return list(found.items())

    def _named(self, first: int, second: int) -> tuple[str, str]:
        return self._titles[first][:200], self._titles[second][:200]

    def _commonest_own(self, survey: _Survey) -> list[int]:
        own: list[int] = np.flatnonzero((survey.records > 0) & ~self._shared).tolist()
        return sorted(own, key=lambda key: (-survey.records[key], self._titles[key]))[:_MOST_RENAMED]

    def _with_role(self, *roles: Role) -> list[int]:
        specs = [spec for role in roles for side in self._sides for spec in side.schema.specs if spec.role is role]
        return [self._names[spec.key] for spec in specs if spec.key in self._names]

    def _id_keys(self) -> list[int]:
        """`user_id` or `path` is one only where it hardly repeats."""
        meant = (each for side in self._sides for each in side.schema.specs if each.role not in (Role.TEXT, Role.VALUE))
        taken = {key for spec in meant for key in spec.all_keys}
        free = {key: words(name) for name, key in sorted(self._names.items()) if name not in taken}
        sure = [key for key, said in free.items() if _ID.fullmatch(" ".join(said))]
        perhaps = [key for key, said in free.items() if _PERHAPS_ID.intersection(said[-2:]) and key not in sure]
        sketches = self._surveys[0].sketches(perhaps[:_MOST_RENAMED])
        unique = [key for key, each in sketches.items() if len(np.unique(each)) > _NEARLY_ALL * len(each)]
        return [*self._with_role(Role.NAME), *sure, *unique]

    def _clues(self, keys: Sequence[int]) -> list[Clue]:
        """A key that only one side has stands in for the first, since it has the same role."""
        keys = list(dict.fromkeys(self._old[list(keys)].tolist()))
        shared, own = [key for key in keys if self._shared[key]], [key for key in keys if not self._shared[key]]
        return [(*shared[:1], *own[:_MOST_CLUES]), *((key,) for key in shared[1:_MOST_CLUES])] if keys else []

    def shared(self, cells: Cells) -> Cells:
        """Without the keys that only one side has, and with renamed ones under their old names."""
        kept = self._shared[cells.keys]
        return Cells(cells.owners[kept], self._old[cells.keys[kept]], cells.values[kept])

    def columns(self, cells: Cells, records: int, width: int) -> Array:
        """A row a record and a column a shared key. Where there are more keys than that, several have one column."""
        owners, keys, values = self.shared(cells)
        sums = np.zeros(records * width, np.uint64)
        np.add.at(sums, owners * width + self._places[keys] % width, joined(keys, values))
        return sums.reshape(records, width)

    def grouped(self, side: Side) -> Array:
        """The `columns` of every record, at most GROUPS of them."""
        table = on_disk((len(side.present), min(max(self.count, 1), GROUPS)), np.uint64)
        for numbers, cells in side.pieces():
            table[numbers] = self.columns(cells, len(numbers), table.shape[1])
        return table

    def values_of(self, clue: Clue, side: Side) -> Array:
        """For every record. It is 0 where there is none."""
        found = on_disk((len(side.present),), np.uint64)
        for numbers, (owners, keys, values) in side.pieces():
            for key in reversed(clue):
                own = np.flatnonzero(self._old[keys] == key)
                own = own[~np.isin(values[own], self.void)]
                found[numbers[owners[own]]] = values[own]
        return found

    def names_of(self, clue: Clue) -> set[str]:
        return {self._titles[key] for key in np.flatnonzero(np.isin(self._old, clue)).tolist()}
