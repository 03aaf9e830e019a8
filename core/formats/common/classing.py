"""Where a source's items hold their classes, so that these can be counted, renamed, dropped and drawn from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Label, Sample
from ...storage.files import counted

if TYPE_CHECKING:
    from ..source import Inventory, Reader


class Moves(NamedTuple):
    """What becomes of a source's classes."""

    numbers: Mapping[int, int | None]
    """From old to new, or to None for a class that is dropped."""
    names: Mapping[int, str]
    """By new number. Empty where the classes are bare numbers."""

    def new(self, old: int) -> int | None:
        return self.numbers.get(old, old)


class Trial(NamedTuple):
    """How many records are wanted in all and of each class. One of the two may be 0, for any number."""

    total: int
    each: int
    seed: int


@dataclass(frozen=True)
class Classing:
    """For records with labels of their own: `Item.label`, or several as `labels` on `Item.data`."""

    settled: Collection[int] = ()
    """The numbers that the source gives. That of a class which is called by its number counts as one too."""
    unnamed: Mapping[int, str] = field(default_factory=dict)
    """What to call classes that the Inventory does not name, where the items do not tell."""
    has_class_file: bool = False
    """The scan has read the user's file of class names itself."""
    first: ClassVar[int] = 0
    reserved: ClassVar[Collection[int]] = ()
    """Numbers that are given to no new class."""
    cure: ClassVar[str] = ""
    """Advice for one who chooses among classes where there are none."""

    def opened(self, inventory: Inventory, job: Job | None = None) -> Inventory:
        """With what the scan left undone, as few builds need it. With a `job`, whole files may be read for it."""
        return inventory

    def classes_of(self, item: Item) -> Sequence[int]:
        if labels := getattr(item.data, "labels", None):
            return [label.id for label in labels]
        return () if item.label is None else (item.label,)

    def counts(self, inventory: Inventory) -> Counter[int]:
        counts = Counter[int]()
        for item in inventory.items:
            for number in self.classes_of(item):
                counts[number] += item.records
        return counts

    def candidates(self, inventory: Inventory, trial: Trial, job: Job) -> list[tuple[Item, Collection[int]]]:
        """The items that a trial set is drawn from, each with the classes of all its records."""
        return [(item, self.classes_of(item)) for item in inventory.items]

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        items, lost, thinned = [], 0, 0
        for item in inventory.items:
            job.check()
            olds = self.classes_of(item)
            news = [number for number in map(moves.new, olds) if number is not None]
            if olds and not news:
                lost += item.records
                continue
            thinned += item.records * (len(news) < len(olds))
            items.append(_with_classes(item, list(dict.fromkeys(news)), moves))
        warnings = [*inventory.warnings, *about_dropped(lost)]
        if thinned:
            warnings.append(f"Written with their other labels, without the dropped ones: {counted(thinned, 'record')}.")
        return replace(inventory, items=items, read=Relabelled(inventory.read, moves.names), warnings=warnings)


def about_dropped(count: int, noun: str = "record") -> list[str]:
    return [f"Not written, for being of a dropped class: {counted(count, noun)}."] if count else []


def _with_classes(item: Item, numbers: Sequence[int], moves: Moves) -> Item:
    label = None if item.label is None else moves.new(item.label)
    if not getattr(data := item.data, "labels", None):
        return item._replace(label=label)
    labels = tuple(Label(number, moves.names.get(number, "")) for number in numbers)
    data = data._replace(labels=labels) if hasattr(data, "_replace") else replace(data, labels=labels)
    return item._replace(label=numbers[0] if label is None and item.label is not None else label, data=data)


@dataclass(frozen=True)
class Relabelled:
    read: Reader
    names: Mapping[int, str]

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        labels = tuple(Label(number, self.names.get(number, "")) for number in Classing().classes_of(item))
        for each in self.read(item):
            yield replace(each, labels=labels) if labels and isinstance(each, Sample) else each
