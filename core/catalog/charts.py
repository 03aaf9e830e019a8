"""Bar charts of the table. Each bar carries the condition that gives its records."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from ..records.example import Kind
from .catalog import Catalog
from .conditions import any_fits
from .sql import Connection, literal, one_row, typed
from .statistics import FeatureStatistics, number_text

MAX_BARS = 40
_MAX_SERIES = 8
_SHORT_TEXT_BYTES = 200
# Arrow reads ahead of a slow query without bound, so all of a feature's values can come to lie in memory.
_MAX_LISTED_VALUES = 30_000_000


class Topic(StrEnum):
    CLASSES = "classes"
    CLASS_BY_POSITION = "class_by_position"
    IMAGE_SIZES = "image_sizes"
    WIDTHS = "widths"
    HEIGHTS = "heights"
    FORMATS = "formats"
    BOXES = "boxes"
    BOX_SIZES = "box_sizes"
    JOINTS = "joints"
    RECORD_BYTES = "record_bytes"
    # Of one feature.
    VALUES = "values"
    MEANS = "means"
    LENGTHS = "lengths"
    BYTES = "bytes"


@dataclass(frozen=True)
class Bar:
    label: str
    counts: tuple[int, ...]
    """One for each series."""
    condition: str
    span: tuple[float, float] | None = None
    """Where it lies, on an axis of numbers."""

    @property
    def count(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class Chart:
    topic: Topic
    bars: tuple[Bar, ...]
    series: tuple[str, ...] = ("",)
    left_out: int = 0
    """How many rarer values have no bar."""


@dataclass(frozen=True)
class _Source:
    sql: str
    name: str
    is_list: bool

    @classmethod
    def of(cls, catalog: Catalog, name: str, is_list: bool = False) -> _Source:
        return cls(catalog.columns[name], name, is_list)

    def values(self, beside: str = "") -> str:
        return f"(SELECT {f'unnest({self.sql})' if self.is_list else self.sql} AS x{beside} FROM rows)"

    def equals(self, value: str | float) -> str:
        name = typed(self.name)
        return f"list_contains({name}, {literal(value)})" if self.is_list else f"{name} = {literal(value)}"


def overview_charts(catalog: Catalog, database: Connection) -> list[Chart]:
    def derived(name: str, is_list: bool = False) -> _Source:
        return _Source.of(catalog, catalog.derived(name), is_list)

    makers: list[tuple[str, Callable[[], Chart]]] = [
        ("classes", lambda: class_chart(catalog, database)),
        ("classes", lambda: _class_by_position(catalog, database)),
        ("width", lambda: _image_sizes(catalog, database)),
        ("format", lambda: _top_values(database, Topic.FORMATS, derived("format"))),
        ("boxes", lambda: _histogram(database, Topic.BOXES, derived("boxes"))),
        ("box_sizes", lambda: _histogram(database, Topic.BOX_SIZES, derived("box_sizes", True))),
        ("visible", lambda: _joints(catalog, database)),
        ("bytes", lambda: _histogram(database, Topic.RECORD_BYTES, derived("bytes"))),
    ]
    charts = [chart for needed, make in makers if catalog.has(needed) and (chart := make()).bars]
    for place, chart in enumerate(charts):
        if chart.topic is Topic.IMAGE_SIZES and chart.left_out:
            sides = (Topic.WIDTHS, "width"), (Topic.HEIGHTS, "height")
            charts[place : place + 1] = [_histogram(database, topic, derived(name)) for topic, name in sides]
    return charts


def feature_chart(catalog: Catalog, database: Connection, found: FeatureStatistics) -> Chart:
    """Its values where the table has them and they are not too many, and else the next best thing."""
    feature = catalog.features[found.key]
    listed = found.values * feature.records // max(found.records, 1) if feature.is_list else 0
    if feature.has_values and listed <= _MAX_LISTED_VALUES:
        values = _Source.of(catalog, feature.name, feature.is_list)
        if found.kind is not Kind.BYTES:
            return _histogram(database, Topic.VALUES, values)
        if (found.mean or 0) <= _SHORT_TEXT_BYTES:
            return _top_values(database, Topic.VALUES, values)
    if f"{feature.name}#mean" in catalog.columns:
        return _histogram(database, Topic.MEANS, _Source.of(catalog, f"{feature.name}#mean"))
    return _histogram(database, Topic.BYTES, _Source.of(catalog, f"{feature.name}#bytes"))


def length_chart(catalog: Catalog, database: Connection, key: str) -> Chart:
    return _histogram(database, Topic.LENGTHS, _Source.of(catalog, f"{catalog.features[key].name}#length"))


def _commonest(database: Connection, values: str, limit: int) -> tuple[list[tuple[str, int]], int]:
    """Also gives how many more there are."""
    query = f"SELECT x, count(*) AS n, count(*) OVER () FROM {values} WHERE x IS NOT NULL GROUP BY x ORDER BY n DESC, x"
    rows = database.execute(f"{query} LIMIT {limit}").fetchall()
    return [(value, count) for value, count, _ in rows], rows[0][2] - len(rows) if rows else 0


def _top_values(database: Connection, topic: Topic, source: _Source) -> Chart:
    top, left_out = _commonest(database, source.values(), MAX_BARS)
    return Chart(topic, tuple(Bar(value, (count,), source.equals(value)) for value, count in top), left_out=left_out)


def _histogram(database: Connection, topic: Topic, source: _Source) -> Chart:
    values = f"{source.values()} WHERE isfinite(x)"
    low, high = one_row(database, f"SELECT min(x), max(x) FROM {values}")
    if low is None:
        return Chart(topic, ())
    if low == high or (isinstance(low, int) and high - low < MAX_BARS):
        rows = database.execute(f"SELECT x, count(*) FROM {values} GROUP BY x ORDER BY x").fetchall()
        bars = [Bar(number_text(x), (count,), source.equals(x), (x - 0.5, x + 0.5)) for x, count in rows]
        return Chart(topic, tuple(bars))
    edges = _edges(low, high)
    whole = isinstance(low, int)
    # The bins of DuckDB's histogram include their upper bound, and ours their lower, so all is mirrored.
    bounds = ", ".join(literal(-edge) for edge in edges[:-1])
    kind = "HUGEINT" if whole else "DOUBLE"
    (counts,) = one_row(database, f"SELECT histogram(-(x::{kind}), [{bounds}]::{kind}[]) FROM {values}")
    bars = []
    for start, end in pairwise(edges):
        label = f"{number_text(start)} … {number_text(end - 1 if whole else end)}"
        condition = any_fits(source.name, source.is_list, f">= {literal(start)}", f"< {literal(end)}")
        bars.append(Bar(label, (counts.get(-start, 0),), condition, (start, end)))
    return Chart(topic, tuple(bars))


def _edges(low: float, high: float) -> Sequence[float]:
    """Round numbers, from at or below `low` to above `high`."""
    power = math.floor(math.log10((high - low) / (MAX_BARS - 2)))
    factor = next(each for each in (1, 2, 5, 10) if each * 10.0**power * (MAX_BARS - 2) >= high - low)
    if isinstance(low, int) and isinstance(high, int):
        step = max(round(factor * 10**power), 1)
        return range(low // step * step, high + step + 1, step)
    width = factor * 10.0**power
    edges = [float(f"{n * factor}e{power}") for n in range(math.floor(low / width) - 1, math.floor(high / width) + 3)]
    edges = sorted(set(edges) | {min(edges[0], low), max(edges[-1], math.nextafter(high, math.inf))})
    return edges[sum(edge <= low for edge in edges) - 1 : sum(edge <= high for edge in edges) + 1]


def class_chart(catalog: Catalog, database: Connection, limit: int = MAX_BARS) -> Chart:
    source, splits = _Source.of(catalog, catalog.derived("classes"), True), catalog.dataset.splits
    shards = catalog.dataset.shards
    files = [[place for place, shard in enumerate(shards) if shard.file.split == split] for split in splits]
    counts = ", ".join(f"count(*) FILTER (file IN ({str(each)[1:-1]}))" for each in files)
    query = f"SELECT x, count(*) OVER (), {counts} FROM {source.values(', file')} GROUP BY x"
    rows = database.execute(f"{query} ORDER BY count(*) DESC, try_cast(x AS BIGINT), x LIMIT {limit}").fetchall()
    bars = tuple(Bar(name, tuple(counts), source.equals(name)) for name, _, *counts in rows)
    return Chart(Topic.CLASSES, bars, tuple(splits), rows[0][1] - len(rows) if rows else 0)


def _class_by_position(catalog: Catalog, database: Connection) -> Chart:
    """With many classes, a series is a band of them, so that sorted data still shows as stripes."""
    database.execute("""
        CREATE OR REPLACE TEMP VIEW placed AS SELECT record, classes[1] AS x FROM rows WHERE len(classes) > 0""")
    database.execute(f"""
        CREATE OR REPLACE TEMP TABLE bands AS SELECT x, row_number() OVER sorted AS place,
            ntile({_MAX_SERIES}) OVER sorted - 1 AS band
        FROM (SELECT DISTINCT x FROM placed) WINDOW sorted AS (ORDER BY try_cast(x AS BIGINT), x)""")
    ends = database.execute(
        "SELECT arg_min(x, place), arg_max(x, place) FROM bands GROUP BY band ORDER BY band"
    ).fetchall()
    if len(ends) < 2:
        return Chart(Topic.CLASS_BY_POSITION, ())
    total = len(catalog.dataset)
    step, name = -(-total // MAX_BARS), typed(catalog.derived("record"))
    query = f"SELECT (record // {step}) * {step}, band, count(*) FROM placed JOIN bands USING (x) GROUP BY ALL"
    counts = {(start, band): count for start, band, count in database.execute(query).fetchall()}
    bars = []
    for start in range(0, total, step):
        last, row = min(start + step, total) - 1, tuple(counts.get((start, band), 0) for band in range(len(ends)))
        bars.append(Bar(f"{start:,} … {last:,}", row, f"{name} BETWEEN {start} AND {last}", (start, last + 1)))
    series = tuple(first if first == last else f"{first} … {last}" for first, last in ends)
    return Chart(Topic.CLASS_BY_POSITION, tuple(bars), series)


def _image_sizes(catalog: Catalog, database: Connection) -> Chart:
    top, left_out = _commonest(database, "(SELECT width::BIGINT << 32 | height AS x FROM rows)", MAX_BARS)
    width, height = typed(catalog.derived("width")), typed(catalog.derived("height"))
    sizes = [(*divmod(int(size), 1 << 32), count) for size, count in top]
    bars = tuple(Bar(f"{w} × {h}", (count,), f"{width} = {w} AND {height} = {h}") for w, h, count in sizes)
    return Chart(Topic.IMAGE_SIZES, bars, left_out=left_out)


def _joints(catalog: Catalog, database: Connection) -> Chart:
    states = ("visible", "hidden", "unlabelled")
    query = "SELECT x, count(*) FROM (SELECT unnest({}) AS x FROM rows) GROUP BY x"
    counts = [dict(database.execute(query.format(state)).fetchall()) for state in states]
    source = _Source.of(catalog, catalog.derived("visible"), True)
    bars = tuple(Bar(name, tuple(each.get(name, 0) for each in counts), source.equals(name)) for name in catalog.joints)
    return Chart(Topic.JOINTS, bars if any(counts) else (), states)
