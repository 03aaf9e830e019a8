"""The numbers that describe each feature."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..records.example import Kind
from ..storage.files import format_bytes
from .catalog import Catalog, FeatureColumn, finite_count
from .sql import Connection, one_row

_AT_ONCE = 100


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
    features, found = list(catalog.features.values()), {}
    for start in range(0, len(features), _AT_ONCE):
        batch = features[start : start + _AT_ONCE]
        rows = one_row(database, f"SELECT {', '.join(map(_aggregates, batch))} FROM rows")
        for feature, (counts, taken, *rest) in zip(batch, rows, strict=True):
            types = {each.type_name: count for each, count in zip(feature.variants, counts, strict=True) if count}
            usual = feature.usual
            found[feature.key] = FeatureStatistics(
                feature.key, usual.kind, usual.sequence, types, taken, taken / size if size else 0.0, *rest
            )
    return Statistics(sum(each[1] for each in splits), size, {name: count for name, count, _ in splits}, found)


def _aggregates(feature: FeatureColumn) -> str:
    column, length = feature.usual.column, feature.any_kind("length")
    spread = "NULL, NULL, NULL"
    if feature.usual.kind is not Kind.NONE:
        mean = f"sum({column('sum')}) / nullif(sum({finite_count(feature.usual)}), 0)"
        spread = f"min({column('min')}), max({column('max')}), {mean}"
    counts = ", ".join(f"count({stored.column('length')})" for stored in feature.variants)
    non_finite = f"sum({column('non_finite')})" if feature.usual.kind is Kind.FLOAT else "0"
    return f"""row([{counts}], coalesce(sum({feature.any_kind("bytes")}), 0), min({length}), max({length}),
        coalesce(sum({length}), 0), {spread}, coalesce({non_finite}, 0))"""
