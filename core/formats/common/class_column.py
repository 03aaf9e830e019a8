"""The classes of a table without pictures, whose records hold them under their column's name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Sample
from ...schema.edits.meanings import NUMBER
from ...storage.cells import is_blank, is_number
from ..images.read import number_classes
from ..source import Inventory, Reader
from .classing import Classing, Moves


@dataclass(frozen=True)
class InColumn(Classing):
    """A column of text gets the new names, and one of numbers the new numbers."""

    key: str = ""
    name_of: Callable[[Item], str] | None = None
    """An item's cell, where the scan has not numbered the classes."""
    cure = "Say which column of names or whole numbers holds them, with --columns NAME=label."

    def opened(self, inventory: Inventory, job: Job | None = None) -> Inventory:
        if self.name_of is None:
            return inventory
        cells = list(map(self.name_of, inventory.items))
        names = set(cells) - {""}
        if all(is_number(name) or is_blank(name) for name in names):
            names = {name for name in names if not is_blank(name)}
            # Fractions are a quantity to predict, and no class.
            numbers = {name: int(name) for name in names} if all(map(NUMBER.fullmatch, names)) else {}
        else:
            numbers = number_classes(names)
        items = [item._replace(label=numbers.get(cell)) for item, cell in zip(inventory.items, cells, strict=True)]
        unnamed = {number: name for name, number in sorted(numbers.items())}
        return replace(inventory, items=items, classing=replace(self, unnamed=unnamed, name_of=None))

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        moved = super().moved(inventory, moves, job)
        return replace(moved, read=_Rewritten(moved.read, self.key))


@dataclass(frozen=True)
class _Rewritten:
    read: Reader
    key: str

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        for each in self.read(item):
            if isinstance(each, Sample) and each.labels and self.key in each.texts:
                each = replace(each, texts={**each.texts, self.key: (str(each.labels[0]),)})
            elif isinstance(each, Sample) and each.labels and (old := each.arrays.get(self.key)) is not None:
                new = np.full(old.shape, each.labels[0].id, old.dtype if old.dtype.kind == "f" else np.int64)
                each = replace(each, arrays={**each.arrays, self.key: new})
            yield each
