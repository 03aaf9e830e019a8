"""Named sets of records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from ..errors import StudioError
from ..sample import Array

MARKED = "marked"
"""The tag that the column `marked` stands for."""
LEFT_OUT = "left-out"
"""The tag of the records that the window's export skips."""
MAX_NAME_LENGTH = 60
NO_RECORDS: Array = np.empty(0, np.int64)


def tag_name(text: str) -> str:
    """Without needless spaces. Raises StudioError for text that cannot name a tag."""
    name = " ".join(text.split())
    if not (name and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        advice = f"A name has 1 to {MAX_NAME_LENGTH} printable characters."
        raise StudioError(f"{text[: MAX_NAME_LENGTH + 1]!r} cannot name a tag", advice=advice)
    return name


def revised(numbers: Array, added: Array = NO_RECORDS, removed: Array = NO_RECORDS) -> Array:
    """Ascending, and each once. It needs no sorting, as NumPy's set functions do."""
    held = np.zeros(max(each.max(initial=0) for each in (numbers, added, removed)) + 1, bool)
    held[numbers] = held[added] = True
    held[removed] = False
    return np.flatnonzero(held)


def holds(ascending: Array, number: int) -> bool:
    place = ascending.searchsorted(number)
    return bool(place < len(ascending) and ascending[place] == number)


class Tags:
    """For each name, the ascending numbers of the records that have it. It never changes."""

    def __init__(self, numbers: Mapping[str, Array] | None = None) -> None:
        self._numbers = {name: each for name, each in sorted((numbers or {}).items()) if len(each)}

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, name: str) -> Array:
        return self._numbers.get(name, NO_RECORDS)

    def of(self, number: int) -> list[str]:
        return [name for name, each in self._numbers.items() if holds(each, number)]

    def tagged(self) -> Array:
        """The records that have any tag."""
        return revised(np.concatenate([NO_RECORDS, *self._numbers.values()]))

    def changed(self, added: Tags, removed: Tags) -> Tags:
        new = {name: revised(self[name], added[name], removed[name]) for name in {*added, *removed}}
        return Tags(self._numbers | new)

    def __or__(self, other: Tags) -> Tags:
        return self.changed(other, Tags())

    def __sub__(self, other: Tags) -> Tags:
        return self.changed(Tags(), other)

    def within(self, span: range) -> Tags:
        """Those of these records, numbered from the first of them."""
        ends = span.start, span.stop
        return Tags({name: each[slice(*each.searchsorted(ends))] - span.start for name, each in self._numbers.items()})
