"""The columns that become features under their own names, and what their cells lose by it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Array, Sample
from ...storage.cells import (
    COMMA,
    FLOAT,
    TEXT,
    codes_in,
    filled,
    is_blank,
    is_number,
    kind_of,
    losses,
    number_in,
    value_in,
)
from ..annotation.described import Described, sample_of
from .delimited import Row, Table
from .roles import VALUES, Roles


class Value(NamedTuple):
    place: int
    name: str
    kind: str
    mark: str
    """Of its decimals."""


@dataclass(frozen=True, slots=True)
class DescribedByRows(Described):
    rows: Sequence[Row] = ()


@dataclass(frozen=True)
class RowReader:
    """Reads items whose `data` is a Row or a DescribedByRows."""

    values: Sequence[Value]
    varying: frozenset[int] = frozenset()
    """The columns that have a value for each of an image's rows. The others have one for the image."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        rows: Sequence[Row] = [item.data] if isinstance(item.data, Row) else item.data.rows
        arrays: dict[str, Array] = {}
        texts: dict[str, tuple[str, ...]] = {}
        for place, name, kind, mark in self.values:
            found = []
            for row in rows if place in self.varying else rows[:1]:
                try:
                    found.append(value_in(row.cells[place], kind, mark))
                except ValueError as error:
                    yield row.reject(f"{row.cells[place]!r} in {name} {error}")
                    return
            if not (present := [value for value in found if value is not None]):
                continue
            if kind == TEXT:
                texts[name] = tuple(map(str, present))
            else:
                arrays[name] = np.array(present if place in self.varying else present[0])
        sample = Sample(item.name) if isinstance(item.data, Row) else sample_of(item.data)
        yield replace(sample, arrays=arrays, texts={**sample.texts, **texts})


def values_of(table: Table, roles: Roles, job: Job, *also: str) -> list[Value]:
    """`also` are further roles whose columns are written as they stand."""
    values = []
    for place, (name, role, mark) in enumerate(zip(table.names, roles.roles, roles.marks, strict=True)):
        if role in (*VALUES, *also):
            job.check()
            cells, mark = table.column(place), mark or COMMA
            kind = role if role in VALUES else kind_of(filled(cells), mark)
            table.warnings += _remarks(name, kind, mark, cells, table.rows, place in roles.guessed)
            values.append(Value(place, name, kind, mark))
    return values


def _remarks(
    name: str, kind: str, mark: str, cells: Sequence[str], rows: Sequence[Row], guessed: bool
) -> Iterator[str]:
    if kind == TEXT:
        odd = [place for place, cell in enumerate(cells) if not is_blank(cell) and not is_number(cell)]
        signed = odd and all(is_number(cells[place].strip("$€£¥%() ")) for place in odd)
        if signed or (odd and len(odd) <= sum(map(is_number, cells))):
            yield (
                f"The column {name} is text because of {cells[odd[0]][:30]!r} on line {rows[odd[0]].line};"
                " make it int64 or float to leave such rows out."
            )
        elif guessed and not odd and (present := filled(cells)) and kind_of(present, mark) == TEXT:
            example = min(codes_in(present), default="") or max(present, key=lambda each: abs(number_in(each, mark)))
            yield (
                f"The column {name} is text, as {example[:30]} would lose something as a number."
                f" To write numbers, give --columns {name}=int64 or {name}=float."
            )
        return
    if marked := [cell for cell in cells if cell and is_blank(cell)]:
        yield f"In {name}, cells such as {marked[0]!r} count as missing: {len(marked):,}."
    if lost := "; ".join(losses(cells, kind, mark)):
        stored = "float32" if kind == FLOAT else kind
        yield f"In {name}, which is written as {stored}, {lost}. To keep the cells, give --columns {name}=text."
