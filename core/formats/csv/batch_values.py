"""A batch of a plain table's cells as values. Workers import this, and nothing else of the format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from ...storage.cell_arrays import values_in


class Value(NamedTuple):
    place: int
    name: str
    kind: str
    mark: str
    """Of its decimals."""

    def fault(self, cell: str, why: object) -> str:
        return f"{cell!r} in {self.name} {why}"


def converted(values: Sequence[Value], batch: pa.RecordBatch) -> tuple[dict[str, pa.Array], dict[int, str]]:
    """A row is turned away for its first cell that does not fit."""
    columns, reasons = {}, dict[int, str]()
    for value in values:
        columns[value.name], faults = values_in(cells := batch[value.place], value.kind, value.mark)
        for place, why in faults.items():
            reasons.setdefault(place, value.fault(cells[place].as_py(), why))
    return columns, reasons
