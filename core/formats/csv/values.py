"""The columns that become features under their own names, and what their cells lose by it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from ...output.plan import Item, Reject
from ...sample import Array, Sample
from ...storage.cell_arrays import Shaped
from ...storage.cells import COMMA, FLOAT, TEXT, codes_in, is_blank, is_number, number_in, value_in
from ..annotation.described import Described, sample_of
from .batch_values import Value
from .column import ColumnCells
from .roles import VALUES, Roles
from .table import Row, Table


@dataclass(frozen=True, slots=True)
class DescribedByRows(Described):
    rows: Sequence[Row] = ()


@dataclass(frozen=True)
class RowReader:
    """Reads items whose `data` is a DescribedByRows."""

    values: Sequence[Value]
    varying: frozenset[int] = frozenset()
    """The columns that have a value for each of an image's rows. The others have one for the image."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        rows: Sequence[Row] = item.data.rows
        arrays: dict[str, Array] = {}
        texts: dict[str, tuple[str, ...]] = {}
        for column in self.values:
            (place, name, kind, mark), found = column, []
            for row in rows if place in self.varying else rows[:1]:
                try:
                    found.append(value_in(row.cells[place], kind, mark))
                except ValueError as error:
                    yield row.reject(column.fault(row.cells[place], error))
                    return
            if not (present := [value for value in found if value is not None]):
                continue
            if kind == TEXT:
                texts[name] = tuple(map(str, present))
            else:
                arrays[name] = np.array(present if place in self.varying else present[0])
        sample = sample_of(item.data)
        yield replace(sample, arrays=arrays, texts={**sample.texts, **texts})


def values_of(table: Table, roles: Roles, *also: str) -> list[Value]:
    """`also` are further roles whose columns are written as they stand."""
    values = []
    for place, (name, role, mark) in enumerate(zip(table.names, roles.roles, roles.marks, strict=True)):
        if role in (*VALUES, *also):
            cells, mark = roles.cells[place], mark or COMMA
            values.append(value := Value(place, name, role if role in VALUES else cells.kind(mark), mark))
            if value.kind == TEXT:
                table.warnings += _why_text(value, cells, table, place in roles.guessed)
            else:
                table.warnings += _what_is_lost(value, cells)
    return values


def _why_text(value: Value, cells: ColumnCells, table: Table, guessed: bool) -> Iterator[str]:
    name, mark = value.name, value.mark
    if odd := cells.alike(_is_odd):
        numbers = cells.alike(is_number)
        if (numbers and odd.count <= numbers.count) or all(map(_are_amounts, cells.shaped())):
            yield (
                f"The column {name} is text because of {odd.first[:30]!r} on line {table.row(odd.row).line};"
                " make it int64 or float to leave such rows out."
            )
    elif guessed and cells.filled and cells.kind(mark) == TEXT:
        example = cells.least(codes_in(cells.filled)) or _furthest(cells.filled | cells.extremes(mark), mark)
        yield (
            f"The column {name} is text, as {example[:30]} would lose something as a number."
            f" To write numbers, give --columns {name}=int64 or {name}=float."
        )


def _furthest(cells: set[str], mark: str) -> str:
    """One with the other decimal mark, or else the largest."""
    return max(sorted(cells, reverse=True), key=lambda cell: np.nan_to_num(abs(number_in(cell, mark)), nan=np.inf))


def _is_odd(cell: str) -> bool:
    return not is_blank(cell) and not is_number(cell)


def _are_amounts(shaped: Shaped) -> bool:
    """Whether what is no number would be one without its sign."""
    return bool(Shaped(pc.utf8_trim(shaped.those(_is_odd), "$€£¥%() ")).where(is_number).all())


def _what_is_lost(value: Value, cells: ColumnCells) -> Iterator[str]:
    _, name, kind, mark = value
    if marked := cells.alike(lambda shape: shape and is_blank(shape)):
        yield f"In {name}, cells such as {marked.first!r} count as missing: {marked.count:,}."
    if lost := "; ".join(cells.losses(kind, mark)):
        stored = "float32" if kind == FLOAT else kind
        yield f"In {name}, which is written as {stored}, {lost}. To keep the cells, give --columns {name}=text."
