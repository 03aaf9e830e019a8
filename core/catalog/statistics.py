"""The numbers that describe each feature."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..records.example import Kind
from ..storage.files import format_bytes
from .catalog import Catalog, FeatureColumn
from .sql import Connection, numbers_in, pieces

_COUNTED = ("length", "bytes", "min", "max", "sum", "non_finite")


@dataclass(frozen=True)
class FeatureStatistics:
    key: str
    kind: Kind
    """The usual one. The range and the mean are those of the records that have it."""
    sequence: bool
    types: Mapping[str, int]
    """How many records have each."""
    bytes: int
    share: float
    """Of the records' bytes."""
    min_length: int | None
    max_length: int | None
    values: int
    minimum: float | None
    """Of the finite numbers, or of the sizes of the byte strings."""
    maximum: float | None
    mean: float | None
    non_finite: int

    @property
    def records(self) -> int:
        return sum(self.types.values())

    def length_text(self) -> str:
        return _span(self.min_length, self.max_length, number_text)

    def range_text(self) -> str:
        if self.kind is Kind.BYTES:
            return _span(self.minimum, self.maximum, format_bytes)
        return _span(self.minimum, self.maximum, number_text)


def number_text(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


def _span(low: float | None, high: float | None, text: Callable[[float], str]) -> str:
    return "" if low is None or high is None else " … ".join(dict.fromkeys((text(low), text(high))))


@dataclass(frozen=True)
class Statistics:
    records: int
    bytes: int
    splits: Mapping[str, int]
    features: Mapping[str, FeatureStatistics]


def statistics_of(catalog: Catalog, database: Connection) -> Statistics:
    """Of the records that the connection was made for."""
    files = "SELECT file, count(*) AS n, sum(bytes) AS size FROM rows GROUP BY file"
    query = f"SELECT {catalog.columns['#split']}, sum(n), sum(size) FROM ({files}) GROUP BY 1 ORDER BY min(file)"
    splits = database.execute(query).fetchall()
    size = sum(each[2] for each in splits)
    totals = _totals(catalog, database)
    found = {key: _of_feature(feature, totals, size) for key, feature in catalog.features.items()}
    return Statistics(sum(each[1] for each in splits), size, {name: count for name, count, _ in splits}, found)


@dataclass
class _Total:
    """Of the values in a stored column that are not NULL."""

    count: int = 0
    sum: Any = 0
    ends: tuple[Any, ...] = ()
    """The least and the greatest."""


def _totals(catalog: Catalog, database: Connection) -> dict[str, _Total]:
    variants = (stored for feature in catalog.features.values() for stored in feature.variants)
    wanted = (stored.column(name) for stored in variants for name in _COUNTED)
    columns, totals = list(filter(catalog.has, wanted)), defaultdict[str, _Total](_Total)
    for place, piece in pieces(database, columns):
        if len(values := numbers_in(piece)):
            total = totals[columns[place]]
            met = values.min().item(), values.max().item(), *total.ends
            total.count, total.ends = total.count + len(values), (min(met), max(met))
            total.sum += values.sum(dtype=np.float64 if values.dtype.kind == "f" else None).item()
    return totals


def _of_feature(feature: FeatureColumn, totals: Mapping[str, _Total], size: int) -> FeatureStatistics:
    usual = {name: totals[feature.usual.column(name)] for name in _COUNTED}
    lengths = {each.type_name: totals[each.column("length")] for each in feature.variants}
    ends = [end for each in lengths.values() for end in each.ends]
    taken = sum(totals[each.column("bytes")].sum for each in feature.variants)
    finite = usual["length"].sum - usual["non_finite"].sum
    return FeatureStatistics(
        feature.key,
        feature.usual.kind,
        feature.usual.sequence,
        types={name: each.count for name, each in lengths.items() if each.count},
        bytes=taken,
        share=taken / size if size else 0.0,
        min_length=min(ends, default=None),
        max_length=max(ends, default=None),
        values=sum(each.sum for each in lengths.values()),
        minimum=min(usual["min"].ends, default=None),
        maximum=max(usual["max"].ends, default=None),
        mean=usual["sum"].sum / finite if finite else None,
        non_finite=usual["non_finite"].sum,
    )
