"""Some rows with their cells, as a worker gets them. It imports little, since each worker holds what it imports."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...output.causes import Cause
from ...output.items import Coded
from ...output.plan import Item, Output, Payloads, Producer, Reject
from ...records.example import Kind, parse
from ...records.example_batches import examples
from ...sample import Array, Sample
from ...storage.arrow import arrow_of, numpy_of, texts

Convert: TypeAlias = Callable[[pa.RecordBatch], tuple[dict[str, pa.Array], dict[int, str]]]
"""Gives a column for each key, as `examples` takes them, and by their places why some rows cannot be written."""


class Origins(NamedTuple):
    files: Coded[tuple[str, str]]
    """Each row's file, and what its item's name starts with."""
    noun: str
    numbers: Array

    def names(self) -> list[str]:
        starts = texts(f"{prefix}{self.noun}" for _, prefix in self.files.values).take(arrow_of(self.files.codes))
        numbers = arrow_of(self.numbers).cast(pa.string())
        names: list[str] = pc.binary_join_element_wise(starts, numbers, texts([" "])[0]).to_pylist()
        return names

    def at(self, place: int) -> tuple[str, str, str]:
        """A row's file, the start of its name, and the rest."""
        file, prefix = self.files.values[self.files.codes[place]]
        return file, prefix, f"{self.noun} {self.numbers[place]}"


@dataclass(frozen=True, eq=False)
class RowBatch(Sequence[Item]):
    cells: pa.RecordBatch
    origins: Origins
    splits: Coded[str]
    labels: Coded[int | None]
    sizes: Array

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, place: int) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> list[Item]: ...
    def __getitem__(self, place: int | slice) -> Item | list[Item]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        _, *name = self.origins.at(place)
        split, label = self.splits.values[self.splits.codes[place]], self.labels.values[self.labels.codes[place]]
        return Item("".join(name), int(self.sizes[place]), split, label=label, data=RowAt(self, place))


@dataclass(frozen=True)
class RowAt:
    """The `data` of a row's item, for a Reader."""

    batch: RowBatch
    place: int

    def __getitem__(self, column: str) -> Any:
        return self.batch.cells[column][self.place].as_py()

    def reject(self, reason: str, kept: bool = False, cause: Cause = Cause.BAD_ANNOTATION) -> Reject:
        file, _, place = self.batch.origins.at(self.place)
        return Reject(file, place, reason, kept, cause=cause)


@dataclass(frozen=True)
class ValueRows:
    """Makes the records of rows without pictures, a batch at a time. It is also their Reader, for a look at one."""

    convert: Convert
    label: str = ""
    """The key that holds the class."""
    classes: Mapping[int, str] | None = None
    """Set once classes have been chosen: a column of text gets the new names, and one of numbers the new numbers."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        row: RowAt = item.data
        payloads, reasons, keys = self._made(row.batch, row.place, 1, {})
        yield from map(row.reject, reasons.values())
        for stored in (parse(payload).features for payload in payloads):
            features = [(key, stored[key]) for key in keys if key in stored]
            arrays = {key: each.numbers for key, each in features if each.kind is not Kind.BYTES}
            blobs = {key: each.blobs for key, each in features if each.kind is Kind.BYTES}
            words = {key: tuple(blob.decode(errors="surrogateescape") for blob in blobs[key]) for key in blobs}
            yield Sample(item.name, arrays=arrays, texts=words)

    def producer(self, renamed: Mapping[str, str]) -> Producer:
        return partial(self._produce, renamed)

    def _produce(self, renamed: Mapping[str, str], items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        whole = isinstance(items, RowBatch)
        for item in items[:1] if whole else items:
            batch, start = item.data.batch, item.data.place
            payloads, reasons, _ = self._made(batch, start, len(batch) if whole else 1, renamed)
            for bad, reason in ((batch[start + place], reasons[place]) for place in sorted(reasons)):
                yield bad, bad.data.reject(reason)
            yield item, Payloads(payloads)

    def _made(
        self, batch: RowBatch, start: int, count: int, renamed: Mapping[str, str]
    ) -> tuple[list[bytes], dict[int, str], list[str]]:
        """The records, why some rows have none, and the keys in the order of the columns."""
        columns, reasons = self.convert(batch.cells.slice(start, count))
        if self.classes is not None:
            labels = batch.labels.at(np.arange(start, start + count))
            columns[self.label] = _relabelled(columns[self.label], labels, self.classes)
        payloads = examples({renamed.get(key, key): column for key, column in columns.items()}, count)
        sound = [each for place, each in enumerate(payloads) if place not in reasons] if reasons else payloads
        return sound, reasons, list(columns)


def _relabelled(column: pa.Array, labels: Coded[int | None], names: Mapping[int, str]) -> pa.Array:
    numbers = [number or 0 for number in labels.values]
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        new = texts(names.get(number) or str(number) for number in numbers)
    else:
        column = column if pa.types.is_floating(column.type) else column.cast(pa.int64(), safe=False)
        new = arrow_of(np.array(numbers, np.int64))
    changed = numpy_of(column.is_valid(), np.bool_) & ~labels.among({None})
    return pc.if_else(arrow_of(changed), new.cast(column.type, safe=False).take(arrow_of(labels.codes)), column)
