"""The classes of a table's rows, which are counted, drawn from and changed a column at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...output.items import Coded, Rows, picked
from ...run.jobs import Job
from ...sample import Array
from ...schema.edits.meanings import NUMBER
from ...storage.cells import is_blank, is_number
from ..images.read import number_classes
from ..source import Inventory
from .class_column import InColumn
from .classing import Classing, Moves, Relabelled, about_dropped
from .row_batch import ValueRows


class LabelColumn(NamedTuple):
    key: str
    cells: Callable[[], tuple[Sequence[str], Array]]
    """Its different cells as text, and each row's place among them."""


@dataclass(frozen=True)
class RowClassing(Classing):
    column: LabelColumn | None = None
    """Where the scan has not numbered the classes."""
    cure = InColumn.cure

    def opened(self, inventory: Inventory, job: Job | None = None) -> Inventory:
        if self.column is None:
            return inventory
        cells, codes = self.column.cells()
        names = set(cells) - {""}
        if all(is_number(name) or is_blank(name) for name in names):
            names = {name for name in names if not is_blank(name)}
            # Fractions are a quantity to predict, and no class.
            numbers = {name: int(name) for name in names} if all(map(NUMBER.fullmatch, names)) else {}
        else:
            numbers = number_classes(names)
        rows = _rows(inventory)
        labels = Coded(list(map(numbers.get, cells)), codes) if numbers else Coded[int | None].all(None, len(rows))
        unnamed = {number: name for name, number in sorted(numbers.items())}
        return replace(
            inventory, items=replace(rows, all_labels=labels), classing=replace(self, unnamed=unnamed, column=None)
        )

    def counts(self, inventory: Inventory) -> Counter[int]:
        return Counter({label: n for label, n in _rows(inventory).labels.counts().items() if label is not None})

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        rows, read = _rows(inventory), inventory.read
        kept = ~rows.labels.among({old for old, new in moves.numbers.items() if new is None})
        news = [None if old is None else moves.new(old) for old in rows.all_labels.values]
        items = picked(rows.labelled(news, rows.all_labels.codes), kept)
        read = replace(read, classes=moves.names) if isinstance(read, ValueRows) else Relabelled(read, moves.names)
        warnings = [*inventory.warnings, *about_dropped(len(rows) - len(items))]
        return replace(inventory, items=items, read=read, warnings=warnings)


def _rows(inventory: Inventory) -> Rows:
    assert isinstance(inventory.items, Rows)
    return inventory.items
