"""What a build is made of: items, and the millions of them that are a table's rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from operator import attrgetter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, overload

import numpy as np

from ..run.jobs import Job
from ..sample import Array

T = TypeVar("T")
_RUN = 1 << 15


class Item(NamedTuple):
    """A file, a clip or a run of records, which gives any number of records and rejects.

    It is a tuple because there can be millions, and they are all pickled on their way to the workers.
    """

    name: str
    """Unique within the source."""
    size: int = 0
    """About how many bytes it will take up."""
    split: str = ""
    """Set when the source decides."""
    group: str = ""
    """Items of one group stay in one split."""
    label: int | None = None
    records: int = 1
    """About how many records it gives."""
    data: Any = None
    """Whatever else its reader needs."""


@dataclass(frozen=True, eq=False)
class Coded(Generic[T]):
    """A value for each of many places, where few values differ."""

    values: Sequence[T]
    codes: Array
    """For each place, which of `values` it has."""

    @classmethod
    def of(cls, values: Iterable[T]) -> Coded[T]:
        codes: dict[T, int] = {}
        found = np.fromiter((codes.setdefault(value, len(codes)) for value in values), np.uint32)
        return cls(list(codes), found)

    @classmethod
    def all(cls, value: T, count: int) -> Coded[T]:
        return cls([value], np.broadcast_to(np.uint8(0), count))

    def at(self, places: Array) -> Coded[T]:
        if len(self.values) == 1:
            return self.all(self.values[0], len(places))
        return replace(self, codes=self.codes[places])

    def listed(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def counts(self) -> Counter[T]:
        """In the order in which they first come."""
        counts = Counter[T]()
        for start in range(0, len(self.codes), _RUN):
            codes, firsts, times = np.unique(self.codes[start : start + _RUN], return_index=True, return_counts=True)
            for _, code, count in sorted(zip(firsts.tolist(), codes.tolist(), times.tolist(), strict=True)):
                counts[self.values[code]] += count
        return counts

    def among(self, wanted: Collection[T]) -> Array:
        """Whether each place has one of these."""
        found: Array = np.array([value in wanted for value in self.values], bool)[self.codes]
        return found


class Store(Protocol):
    """Where rows are, by their numbers from 0."""

    def sizes(self, numbers: Array) -> Array: ...

    def names(self, numbers: Array) -> list[str]: ...

    def contents(self, rows: Rows) -> Iterator[list[bytes]]:
        """For rows in the order of their numbers, some at a time, bytes that tell them apart."""

    def loaded(self, pieces: Sequence[Rows], job: Job) -> Iterator[Sequence[Item]]:
        """Each piece's items with their cells, fit to be sent to a worker. No row is in two pieces."""


@dataclass(frozen=True, eq=False)
class Rows(Sequence[Item]):
    """Items of one record each, at a few bytes a row. Until it is loaded, an item's `data` is its row's number."""

    store: Store
    numbers: Array | range
    all_splits: Coded[str]
    """Of all the store's rows, as are the labels."""
    all_labels: Coded[int | None]

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, place: int) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> Rows: ...
    def __getitem__(self, place: int | slice) -> Item | Rows:
        if isinstance(place, slice):
            return replace(self, numbers=self.numbers[place])
        return next(iter(replace(self, numbers=np.array([self.numbers[place]]))))

    def __iter__(self) -> Iterator[Item]:
        for run in self.runs():
            numbers, splits, labels = run.array, run.splits.listed(), run.labels.listed()
            names, sizes = self.store.names(numbers), self.store.sizes(numbers).tolist()
            yield from map(Item, names, sizes, splits, repeat(""), labels, repeat(1), numbers.tolist())

    @property
    def array(self) -> Array:
        """The rows' numbers."""
        own = self.numbers
        return np.arange(own.start, own.stop, own.step, dtype=np.uint32) if isinstance(own, range) else own

    @property
    def splits(self) -> Coded[str]:
        return self._own(self.all_splits)

    @property
    def labels(self) -> Coded[int | None]:
        return self._own(self.all_labels)

    def _own(self, coded: Coded[T]) -> Coded[T]:
        if isinstance(own := self.numbers, range):
            return replace(coded, codes=coded.codes[own.start : own.stop : own.step])
        return coded.at(own)

    def labelled(self, labels: Sequence[int | None], codes: Array) -> Rows:
        return replace(self, all_labels=Coded(labels, codes))

    def runs(self) -> Iterator[Rows]:
        """Few enough at a time to make Python objects of."""
        return (self[start : start + _RUN] for start in range(0, len(self), _RUN))

    def among(self, items: Iterable[Item]) -> Rows:
        """These items, which were taken from here."""
        return replace(self, numbers=np.fromiter(map(attrgetter("data"), items), np.uint32))


def picked(items: Sequence[Item], places: Array | Sequence[int]) -> Sequence[Item]:
    """Those at some places, or where an array of booleans is true."""
    places = places if isinstance(places, np.ndarray) else np.array(places, np.intp)
    if places.dtype == bool and places.all():
        return items
    if isinstance(items, Rows):
        return replace(items, numbers=items.array[places])
    return [items[place] for place in (np.flatnonzero(places) if places.dtype == bool else places).tolist()]


def at_hand(items: Sequence[Item], places: Array | Sequence[int], job: Job) -> Sequence[Item]:
    """A few, with all that their reader needs."""
    some = picked(items, places)
    return list(next(some.store.loaded([some], job))) if isinstance(some, Rows) and some else some


def records_in(items: Sequence[Item]) -> int:
    return len(items) if isinstance(items, Rows) else sum(item.records for item in items)


def size_of(items: Sequence[Item]) -> int:
    if isinstance(items, Rows):
        return sum(int(items.store.sizes(run.array).sum()) for run in items.runs())
    return sum(item.size for item in items)


def splits_of(items: Sequence[Item]) -> Coded[str]:
    return items.splits if isinstance(items, Rows) else Coded.of(map(attrgetter("split"), items))


def labels_of(items: Sequence[Item]) -> Coded[int | None]:
    return items.labels if isinstance(items, Rows) else Coded.of(map(attrgetter("label"), items))


def names_of(items: Sequence[Item]) -> Iterator[list[str]]:
    """Some at a time."""
    if isinstance(items, Rows):
        return (items.store.names(run.array) for run in items.runs())
    return ([item.name for item in items[start : start + _RUN]] for start in range(0, len(items), _RUN))


def are_named(items: Sequence[Item], names: Collection[str]) -> Array:
    """Whether each has one of these names."""
    if not names:
        return np.zeros(len(items), bool)
    return np.fromiter((name in names for run in names_of(items) for name in run), bool, len(items))
