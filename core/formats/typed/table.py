"""The rows of several files as batches of one schema, which are read again when they are needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...output.plan import Reject
from ...sample import Array
from ...storage.arrow import numpy_of
from .flat import LENGTHS, as_type, joined_type, sizes_of, value_type, values_in

Cells: TypeAlias = Mapping[str, pa.Array]
_EXAMPLES = 64
_ENTRY_BYTES = 12


class Stretch(NamedTuple):
    """Some rows of one file."""

    path: Path
    numbers: Array | range
    sizes: Array
    load: Callable[[Collection[str]], Cells]
    """Gives at least those of the named columns that it has."""


@dataclass
class TypedColumn:
    type: pa.DataType = field(default_factory=pa.null)
    filled: int = 0
    """Rows that are not null."""
    examples: list[Any] = field(default_factory=list)
    """The first few such cells."""
    class_names: Sequence[str] = ()
    run: int = 0
    """The one length of its inner lists, where it had those."""
    extremes: set[int] = field(default_factory=set)
    """For LENGTHS."""
    rounded: float | None = None
    """A value that float32 does not hold, or a whole number past those that it all holds."""

    @property
    def is_list(self) -> bool:
        return bool(pa.types.is_list(self.type))

    @property
    def kind(self) -> pa.DataType:
        return value_type(self.type)

    @property
    def values(self) -> list[Any]:
        """Those of its examples."""
        return [v for cell in self.examples for v in (cell[:8] if isinstance(cell, list) else [cell]) if v is not None]


@dataclass
class TypedTable:
    noun: str
    """What its files count, such as "line"."""
    columns: dict[str, TypedColumn] = field(default_factory=dict)
    stretches: list[Stretch] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_export: bool = False
    """It was exported from records, so its columns are their features."""
    specs: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What such a file says that they mean."""
    nested: list[str] = field(default_factory=list)
    """The columns that had lists within lists."""

    @property
    def count(self) -> int:
        return sum(len(each.numbers) for each in self.stretches)

    def add(self, path: Path, numbers: Array | range, cells: Cells, load: Callable[[Collection[str]], Cells]) -> None:
        sizes = np.zeros(len(numbers), np.int64)
        for name, array in cells.items():
            column, values = self.columns.setdefault(name, TypedColumn()), values_in(array)
            column.type = joined_type(column.type, array.type)
            column.filled += len(array) - array.null_count
            if not column.values and len(values) > values.null_count:
                some = array.filter(pc.list_value_length(array).cast(pa.bool_())) if values is not array else array
                column.examples = some.drop_null()[:_EXAMPLES].to_pylist()
            if name.endswith(LENGTHS) and values.type == pa.int64():
                column.extremes |= set(pc.min_max(values).as_py().values()) - {None}
            if values.type in (pa.float64(), pa.int64()) and column.rounded is None:
                column.rounded = _rounded(values.drop_null())
            sizes += sizes_of(array) + len(name) + _ENTRY_BYTES
        self.stretches.append(Stretch(path, numbers, sizes.astype(np.min_scalar_type(int(sizes.max()))), load))

    def settle(self) -> None:
        """Once all rows are there. Inner lists of one length need no column to tell it."""
        self.nested = [name for name in self.columns if name + LENGTHS in self.columns]
        for name in self.nested[::-1]:
            if len(extremes := self.columns[name + LENGTHS].extremes) < 2:
                self.columns[name].run = max(extremes, default=0)
                del self.columns[name + LENGTHS]
        self.nested = [name for name in self.nested if not name.endswith(LENGTHS)]

    def cells(self, number: int, names: Collection[str]) -> dict[str, pa.Array]:
        stretch = self.stretches[number]
        found, nothing = stretch.load(names), pa.nulls(len(stretch.numbers))
        return {name: as_type(found.get(name, nothing), self.columns[name].type) for name in names}

    def column(self, name: str) -> Iterator[pa.Array]:
        return (self.cells(number, [name])[name] for number in range(len(self.stretches)))


@dataclass(frozen=True)
class Chosen:
    """A table's Batches, with the columns that a build needs."""

    table: TypedTable
    names: Sequence[str]
    added: Mapping[str, Sequence[pa.Array]]
    """Further columns, with a piece for each stretch."""

    def __len__(self) -> int:
        return len(self.table.stretches)

    def __getitem__(self, number: int) -> pa.RecordBatch:
        added = {name: pieces[number] for name, pieces in self.added.items()}
        return pa.record_batch(self.table.cells(number, self.names) | added)


def _rounded(values: pa.Array) -> float | None:
    """0.1 counts as held, since it is printed the same."""
    if values.type == pa.int64():
        whole = numpy_of(values, np.int64)
        return next(iter(whole[np.abs(whole) > 2**24][:1].tolist()), None)
    own = numpy_of(values, np.float64)
    printed = numpy_of(values.cast(pa.float32(), safe=False).cast(pa.string()), np.float64)
    with np.errstate(over="ignore"):
        changed = own[(printed != own) & (own.astype(np.float32) != own) & ~np.isnan(own)]
    return float(changed[0]) if len(changed) else None
