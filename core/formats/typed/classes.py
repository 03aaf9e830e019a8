"""The classes in a column of labels, of which a row may have several."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.companions import LABEL_MAP_NAME, label_map
from ...output.items import Coded, Item, Rows, picked
from ...run.jobs import Job
from ...sample import Label
from ...storage.files import natural_key
from ..common.classing import Classing, Moves, about_dropped
from ..common.row_classes import RowClassing
from ..csv.labels import class_in
from ..images.read import number_classes
from ..source import Inventory
from .cells import as_list
from .table import TypedTable

NO_CLASS = -1
"""Of a ClassLabel, as in a test set."""


def cell_text(value: Any) -> str:
    """Empty for no class."""
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing else class_in(str(value).strip())


@dataclass(frozen=True)
class Classes:
    labels: Mapping[str, Label]
    """By `cell_text`. A cell that is not here has no class, or one that was dropped."""
    names: Mapping[int, str]
    rows: Coded[tuple[str, ...]]
    """Each row's cells."""
    settled: Collection[int] = ()

    @classmethod
    def of(cls, table: TypedTable, name: str, of_objects: bool, names_from: str | None = None) -> Classes:
        """Objects are numbered from 1. The column `names_from` has the name of each row's number."""
        cells = (cell for piece in table.column(name) for cell in piece.to_pylist())
        rows = Coded.of(tuple(sorted(filter(None, map(cell_text, as_list(cell))))) for cell in cells)
        used, given = {text for row in rows.values for text in row}, dict(enumerate(table.columns[name].class_names))
        if names_from:
            for piece in range(len(table.stretches)):
                for pair in zip(*(a.to_pylist() for a in table.cells(piece, [name, names_from]).values()), strict=True):
                    given |= dict(zip(*map(as_list, pair), strict=False))
        if table.is_export:
            # An export fills the gaps between its classes with their numbers.
            given = {number: text for number, text in given.items() if str(number) in used or text != str(number)}
        if given:
            given = {int(text): text for text in used - {str(NO_CLASS)}} | given
            shift = int(of_objects and min(given) < 1)
            labels = {str(number): Label(number + shift, text) for number, text in sorted(given.items())}
        else:
            numbers = number_classes(used)
            if of_objects and all(str(number) == text and number >= 0 for text, number in numbers.items()):
                numbers = {text: number + ("0" in used) for text, number in numbers.items()}
            elif of_objects:
                numbers = {text: number for number, text in enumerate(sorted(used, key=natural_key), 1)}
            labels = {text: Label(number, text) for text, number in sorted(numbers.items(), key=lambda pair: pair[1])}
        names = {label.id: label.name for label in labels.values() if label.id is not None}
        if of_objects and any(text.isdecimal() and text != str(label.id) for text, label in labels.items()):
            table.warnings.append("The classes are numbered from 1, as detectors keep 0 for the background.")
        return cls(labels, names, rows, list(names) if given else ())

    def numbers(self) -> list[list[int]]:
        """For each of the different rows."""
        ids = {text: label.id for text, label in self.labels.items()}
        return [[id for text in row if (id := ids.get(text)) is not None] for row in self.rows.values]

    def on(self, rows: Rows) -> Rows:
        """A row is shared out with its rarest class, which is the one most easily missed by a split."""
        numbers, rows_with = self.numbers(), Counter[int]()
        for own, count in zip(numbers, np.bincount(self.rows.codes).tolist(), strict=True):
            rows_with.update(dict.fromkeys(own, count))
        rarest = [min(own, key=lambda id: (rows_with[id], id), default=None) for own in numbers]
        coded = Coded.of(rarest)
        return rows.labelled(coded.values, coded.codes[self.rows.codes])


@dataclass(frozen=True)
class CellClassing(Classing):
    """For a reader that has the `labels` of these Classes."""

    classes: Classes | None = None
    numbers: Sequence[Sequence[int]] = ()
    cure = RowClassing.cure

    def classes_of(self, item: Item) -> Sequence[int]:
        return self.numbers[self.classes.rows.codes[item.data]] if self.classes else ()

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        old, rows, read = self.classes, inventory.items, inventory.read
        assert old
        assert isinstance(rows, Rows)
        news = {text: None if label.id is None else moves.new(label.id) for text, label in old.labels.items()}
        labels = {text: Label(n, moves.names.get(n, str(n))) for text, n in news.items() if n is not None}
        classes = replace(old, labels=labels, names=moves.names)
        numbers, codes = classes.numbers(), old.rows.codes[rows.array]
        before, after = (np.array(list(map(len, each)))[codes] for each in (self.numbers, numbers))
        items: Sequence[Item] = classes.on(rows)
        if self.first:
            files, lost = {LABEL_MAP_NAME: label_map(moves.names)}, about_dropped(int((before - after).sum()), "object")
        else:
            items = picked(items, (after > 0) | (before == 0))
            files, lost = {}, about_dropped(len(rows) - len(items))
        return replace(
            inventory,
            items=items,
            read=replace(read, labels=labels),  # type: ignore[type-var]
            warnings=[*inventory.warnings, *lost],
            files={**inventory.files, **files},
            classing=replace(self, classes=classes, numbers=numbers),
        )


@dataclass(frozen=True)
class ObjectClassing(CellClassing):
    first = 1


@dataclass(frozen=True)
class FixedClassing(RowClassing):
    """For records that hold a class twice, by number and by name."""

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        cause = "the classes cannot be changed while each column is written as it is"
        raise StudioError(cause, advice="Give --layout classification, or build first and then use edit.")
