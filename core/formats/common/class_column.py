"""The classes of a table without pictures, whose records hold them under their column's name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Sample
from ..source import Inventory, Reader
from .classing import Classing, Moves


@dataclass(frozen=True)
class InColumn(Classing):
    """A column of text gets the new names, and one of numbers the new numbers."""

    key: str = ""
    cure = "Say which column of names or whole numbers holds them, with --columns NAME=label."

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
