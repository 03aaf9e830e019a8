"""A table of text cells. They wait in a temporary file, and are read a column or a batch at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...output.causes import Cause
from ...output.plan import Reject
from ...sample import Array
from ...storage.arrow import arrow_of, blobs_at, numpy_of
from ...storage.spool import Spool


class Row(NamedTuple):
    file: str
    line: int
    cells: Sequence[str]
    """One for each column, without the spaces round it."""

    def reject(self, reason: str, kept: bool = False, cause: Cause = Cause.BAD_ANNOTATION, frames: int = 1) -> Reject:
        return Reject(self.file, f"line {self.line}", reason, kept, cause=cause, frames=frames)


@dataclass(frozen=True)
class Part:
    """Some neighbouring rows of one file."""

    file: str
    spool: Spool
    stored_lines: int
    stored_columns: Sequence[int | None]
    """Their numbers in the spool. None for a column that this file lacks."""
    span: range

    @property
    def lines(self) -> Array:
        return numpy_of(self._stored(self.stored_lines), np.int64)

    def cells(self, place: int) -> pa.Array:
        if (number := self.stored_columns[place]) is None:
            return blobs_at(np.zeros(len(self.span) + 1), b"", pa.string())
        return self._stored(number)

    def _stored(self, number: int) -> pa.Array:
        return self.spool[number][0][self.span.start : self.span.stop]


class Table:
    """It is also its own Batches, one for each part."""

    def __init__(self, names: Sequence[str], separator: str, spool: Spool | None = None) -> None:
        self.names, self.separator, self._spool = list(names), separator, Spool() if spool is None else spool
        self.parts: list[Part] = []
        self.rejects: list[Reject] = []
        self.warnings: list[str] = []

    def add(self, file: str, lines: Array, columns: Sequence[pa.Array]) -> None:
        if len(lines):
            stored = [self._store(each) for each in (arrow_of(lines), *columns)]
            self.parts.append(Part(file, self._spool, stored[0], stored[1:], range(len(lines))))

    def _store(self, array: pa.Array) -> int:
        return self._spool.add(pa.record_batch([array], [""]))

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, number: int) -> pa.RecordBatch:
        return pa.record_batch(list(map(self.parts[number].cells, range(len(self.names)))), self.names)

    @property
    def count(self) -> int:
        """Of rows."""
        return sum(len(part.span) for part in self.parts)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(part.file for part in self.parts))

    def arrays(self, place: int) -> Iterator[pa.Array]:
        return (part.cells(place) for part in self.parts)

    def column(self, place: int) -> list[str]:
        return [cell for cells in self.arrays(place) for cell in cells.to_pylist()]

    def rows_at(self, numbers: range) -> list[Row]:
        """Those of the rising numbers that it has."""
        rows, wanted, start = list[Row](), np.arange(numbers.start, numbers.stop, numbers.step), 0
        for part in self.parts:
            first, last = wanted.searchsorted([start, start + len(part.span)])
            if len(places := wanted[first:last] - start):
                columns = (part.cells(place).take(arrow_of(places)).to_pylist() for place in range(len(self.names)))
                rows += map(Row, repeat(part.file), part.lines[places].tolist(), zip(*columns, strict=True))
            start += len(part.span)
        return rows

    def row(self, number: int) -> Row:
        return self.rows_at(range(number, number + 1))[0]

    @cached_property
    def rows(self) -> list[Row]:
        """All of them in memory, once the table is as it will stay."""
        return self.rows_at(range(self.count))

    def drop_row(self, first: bool) -> None:
        """The first or the last."""
        place = 0 if first else -1
        part = self.parts[place]
        self.parts[place] = replace(part, span=part.span[1:] if first else part.span[:-1])
        self.parts = [part for part in self.parts if part.span]

    def arrange(self, places: Sequence[int | None], names: Sequence[str]) -> None:
        """Keeps these columns under these names. None gives an empty one."""
        self.names = list(names)
        self.parts = [
            replace(part, stored_columns=[None if place is None else part.stored_columns[place] for place in places])
            for part in self.parts
        ]

    def change(self, place: int, changed: Callable[[pa.Array], pa.Array]) -> None:
        for number, part in enumerate(self.parts):
            if (stored := (columns := list(part.stored_columns))[place]) is not None:
                columns[place] = self._store(changed(part.spool[stored][0]))
                self.parts[number] = replace(part, stored_columns=columns)
