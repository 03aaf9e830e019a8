"""Bar charts of the table. Each bar carries the condition that gives its records."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..records.example import Kind
from ..sample import Array
from ..schema.spec import JOINT_COLUMNS, FeatureSpec, Order, Part, Role
from .catalog import Catalog
from .conditions import JOINT_STATES, any_fits
from .features import MAX_LIST
from .sql import AT_ONCE, Connection, each_row, literal, numbers_in, pieces, typed
from .statistics import FeatureStatistics, number_text

MAX_BARS = 40
_MAX_SERIES = 8
_SHORT_TEXT_BYTES = 200
# Arrow reads ahead of a slow query without bound, so all of a feature's values can come to lie in memory.
_MAX_LISTED_VALUES = 30_000_000
_BATCH_VALUES = 1 << 20
# A list of no more numbers than this in every record is taken for a point, a size or the like.
_MAX_PLACES = 4
_LOCATING = (Role.BOXES, Role.JOINTS, Role.JOINTS_3D)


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
    parts: tuple[str, ...] = ()
    """A condition for each series, where `condition` does not cover them all."""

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
    part: str = ""
    """Which of a feature's numbers it counts, such as x, where it does not count them all."""


@dataclass(frozen=True)
class _Source:
    topic: Topic
    sql: str
    name: str
    is_list: bool
    cut: str = ""
    """In a user's SQL, the part of the list that `sql` stands for."""

    @property
    def column(self) -> str:
        return self.cut or typed(self.name)

    @classmethod
    def of(cls, catalog: Catalog, topic: Topic, name: str, is_list: bool = False) -> _Source:
        return cls(topic, catalog.columns[name], name, is_list)

    def equals(self, value: str | float) -> str:
        name = self.column
        return f"list_contains({name}, {literal(value)})" if self.is_list else f"{name} = {literal(value)}"


def overview_charts(catalog: Catalog, database: Connection) -> list[Chart]:
    def histogram(topic: Topic, name: str, is_list: bool = False) -> Chart:
        return _histograms(database, [_Source.of(catalog, topic, catalog.derived(name), is_list)])[0]

    makers: list[tuple[str, Callable[[], Chart]]] = [
        ("classes", lambda: class_chart(catalog, database)),
        ("classes", lambda: _class_by_position(catalog, database)),
        ("width", lambda: _image_sizes(catalog, database)),
        ("format", lambda: _top_values(database, [_Source.of(catalog, Topic.FORMATS, catalog.derived("format"))])[0]),
        ("boxes", lambda: histogram(Topic.BOXES, "boxes")),
        ("box_sizes", lambda: histogram(Topic.BOX_SIZES, "box_sizes", True)),
        ("visible", lambda: _joints(catalog, database)),
        ("bytes", lambda: histogram(Topic.RECORD_BYTES, "bytes")),
    ]
    charts = [chart for needed, make in makers if catalog.has(needed) and (chart := make()).bars]
    for place, chart in enumerate(charts):
        if chart.topic is Topic.IMAGE_SIZES and chart.left_out:
            charts[place : place + 1] = [histogram(Topic.WIDTHS, "width"), histogram(Topic.HEIGHTS, "height")]
    return charts


def feature_charts(catalog: Catalog, database: Connection, features: Iterable[FeatureStatistics]) -> dict[str, Chart]:
    """For each key, its values where the table has them and they are not too many, and else the next best thing."""
    charts: dict[str, Chart] = {}
    plans = [_plan(catalog, each) for each in features]
    for make, is_text in ((_top_values, True), (_histograms, False)):
        for batch in _batches(each for each in plans if each.is_text is is_text):
            made = make(database, [each.source for each in batch])
            charts |= {each.key: chart for each, chart in zip(batch, made, strict=True)}
    return charts


class _Plan(NamedTuple):
    key: str
    source: _Source
    values: int
    """About how many there are to read."""
    is_text: bool = False


def _plan(catalog: Catalog, found: FeatureStatistics) -> _Plan:
    feature = catalog.features[found.key]
    listed = found.values * feature.records // max(found.records, 1) if feature.is_list else 0
    is_text = found.kind is Kind.BYTES
    if feature.has_values and listed <= _MAX_LISTED_VALUES and not (is_text and (found.mean or 0) > _SHORT_TEXT_BYTES):
        source = _Source.of(catalog, Topic.VALUES, feature.name, feature.is_list)
        return _Plan(found.key, source, max(listed, catalog.records), is_text)
    topic, name = (Topic.MEANS, "mean") if f"{feature.name}#mean" in catalog.columns else (Topic.BYTES, "bytes")
    return _Plan(found.key, _Source.of(catalog, topic, f"{feature.name}#{name}"), catalog.records)


def _batches(plans: Iterable[_Plan]) -> Iterator[list[_Plan]]:
    batch: list[_Plan] = []
    for plan in plans:
        if batch and (len(batch) == AT_ONCE or sum(each.values for each in batch) + plan.values > _BATCH_VALUES):
            yield batch
            batch = []
        batch.append(plan)
    if batch:
        yield batch


def part_charts(catalog: Catalog, database: Connection, found: FeatureStatistics) -> list[Chart]:
    """A chart for each kind of number in a list that mixes several, such as x and y. For other features, none."""
    source = _plan(catalog, found).source
    if source.topic is not Topic.VALUES or found.kind is Kind.BYTES or not source.is_list:
        return []
    cuts = _cuts(catalog.schema.specs, found)
    sources = [
        _Source(Topic.VALUES, cut.format(source.sql), source.name, True, cut.format(typed(source.name)))
        for cut in cuts.values()
    ]
    return [replace(chart, part=part) for part, chart in zip(cuts, _histograms(database, sources), strict=True)]


def _cuts(specs: Sequence[FeatureSpec], found: FeatureStatistics) -> dict[str, str]:
    """For each kind of number, the SQL that takes those from a list `{0}`."""
    spec = next((each for each in specs if found.key in each.all_keys and each.role in _LOCATING), None)
    if spec is None:
        short = found.min_length == found.max_length and (found.max_length or 0) <= _MAX_PLACES
        return {f"[{n}]": f"{{0}}[{n}:{n}]" for n in range(1, (found.max_length or 0) + 1)} if short else {}
    part = next((part for part, key in spec.parts.items() if key == found.key != spec.key), None)
    if part in (Part.FACE, Part.TOES):
        columns, planar = JOINT_COLUMNS[Order.XYV], True
    elif part is Part.CAMERA:
        columns, planar = ("focal length", "x", "y"), False
    elif part is Part.ORIGIN:
        columns, planar = JOINT_COLUMNS[Order.XY], False
    elif part is not None or spec.scalars or spec.axes[-1:] not in ("", "c") or spec.parts.keys() & {Part.Y, Part.YMIN}:
        return {}
    else:
        columns, planar = ("x", "y", "z") if spec.role is Role.JOINTS_3D else spec.columns, spec.planar
    count, frames = len(columns), (found.sequence or spec.per_frame)
    if planar and frames:
        return {}  # Where one frame's numbers end is not in the table.
    place = f"(place - 1) * {count} // len({{0}})" if planar else f"(place - 1) % {count}"
    return {name: f"list_filter({{0}}, lambda x, place: {place} = {n})" for n, name in enumerate(columns)}


def length_chart(catalog: Catalog, database: Connection, key: str) -> Chart:
    return _histograms(database, [_Source.of(catalog, Topic.LENGTHS, f"{catalog.features[key].name}#length")])[0]


def _commonest(database: Connection, lists: Sequence[str]) -> list[tuple[list[tuple[Any, int]], int]]:
    """For each list in SQL, its commonest values with their counts, and how many more there are."""
    each = f"SELECT unnest(range({len(lists)})) AS place, unnest([{', '.join(lists)}]) AS list FROM rows"
    counts = f"SELECT place, x, count(*) AS n FROM (SELECT place, unnest(list) AS x FROM ({each})) WHERE x IS NOT NULL"
    query = f"SELECT place, min((-n, x), {MAX_BARS}), count(*) FROM ({counts} GROUP BY ALL) GROUP BY place"
    found = {place: ([(x, -n) for n, x in top], total - len(top)) for place, top, total in each_row(database, query)}
    return [found.get(place, ([], 0)) for place in range(len(lists))]


def _top_values(database: Connection, sources: Sequence[_Source]) -> list[Chart]:
    found = _commonest(database, [each.sql if each.is_list else f"[{each.sql}]" for each in sources])
    return [
        Chart(source.topic, tuple(Bar(x, (count,), source.equals(x)) for x, count in top), left_out=left_out)
        for source, (top, left_out) in zip(sources, found, strict=True)
    ]


def _finite(database: Connection, sources: Sequence[_Source]) -> Iterator[tuple[int, Array]]:
    """Each source's place with some of its numbers, until all have been given."""
    longest = MAX_LIST if any(each.is_list for each in sources) else 1
    for place, piece in pieces(database, [each.sql for each in sources], longest):
        values = numbers_in(piece.flatten() if sources[place].is_list else piece)
        if len(values := values[np.isfinite(values)]):
            yield place, values.astype(np.float64 if values.dtype.kind == "f" else np.int64, copy=False)


def _histograms(database: Connection, sources: Sequence[_Source]) -> list[Chart]:
    """The values are needed twice, and are read again only when they are too many to keep."""
    ends: dict[int, tuple[Any, Any]] = {}
    kept, total = [], 0
    for place, values in _finite(database, sources):
        if (total := total + len(values)) <= _BATCH_VALUES:
            kept.append((place, values))
        met = values.min().item(), values.max().item(), *ends.get(place, ())
        ends[place] = min(met), max(met)
    edges = {
        place: (range(low, high + 2) if isinstance(low, int) else (low, low))
        if _are_few(low, high)
        else _edges(low, high)
        for place, (low, high) in ends.items()
    }
    counts = {place: np.zeros(len(each) - 1, np.int64) for place, each in edges.items()}
    for place, values in kept if total <= _BATCH_VALUES else _finite(database, sources):
        # The outer edges may lie past the largest integer.
        bins = np.array(edges[place][1:-1], values.dtype).searchsorted(values, side="right")
        counts[place] += np.bincount(bins, minlength=len(counts[place]))
    return [
        Chart(
            each.topic, tuple(_bars(each, edges[place], counts[place], _are_few(*ends[place]))) if place in ends else ()
        )
        for place, each in enumerate(sources)
    ]


def _are_few(low: float, high: float) -> bool:
    """Whether each value can have a bar of its own."""
    return low == high or (isinstance(low, int) and high - low < MAX_BARS)


def _bars(source: _Source, edges: Sequence[float], counts: Array, are_few: bool) -> Iterator[Bar]:
    for (start, end), count in zip(pairwise(edges), counts.tolist(), strict=True):
        if not are_few:
            label = f"{number_text(start)} … {number_text(end - 1 if isinstance(end, int) else end)}"
            condition = any_fits(source.column, source.is_list, f">= {literal(start)}", f"< {literal(end)}")
            yield Bar(label, (count,), condition, (start, end))
        elif count:
            yield Bar(number_text(start), (count,), source.equals(start), (start - 0.5, start + 0.5))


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
    source, splits = _Source.of(catalog, Topic.CLASSES, catalog.derived("classes"), True), catalog.dataset.splits
    shards = catalog.dataset.shards
    files = [[place for place, shard in enumerate(shards) if shard.file.split == split] for split in splits]
    counts = ", ".join(f"count(*) FILTER (file IN ({str(each)[1:-1]}))" for each in files)
    query = f"SELECT x, count(*) OVER (), {counts} FROM (SELECT unnest({source.sql}) AS x, file FROM rows) GROUP BY x"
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
    [(top, left_out)] = _commonest(database, ["[width::BIGINT << 32 | height]"])
    width, height = typed(catalog.derived("width")), typed(catalog.derived("height"))
    sizes = [(*divmod(int(size), 1 << 32), count) for size, count in top]
    bars = tuple(Bar(f"{w} × {h}", (count,), f"{width} = {w} AND {height} = {h}") for w, h, count in sizes)
    return Chart(Topic.IMAGE_SIZES, bars, left_out=left_out)


def _joints(catalog: Catalog, database: Connection) -> Chart:
    query = "SELECT x, count(*) FROM (SELECT unnest({}) AS x FROM rows) GROUP BY x"
    counts = [dict(database.execute(query.format(state)).fetchall()) for state in JOINT_STATES]
    sources = [_Source.of(catalog, Topic.JOINTS, catalog.derived(state), True) for state in JOINT_STATES]

    def bar(joint: str) -> Bar:
        parts = tuple(each.equals(joint) for each in sources)
        return Bar(joint, tuple(each.get(joint, 0) for each in counts), parts[0], parts=parts)

    return Chart(Topic.JOINTS, tuple(map(bar, catalog.joints)) if any(counts) else (), JOINT_STATES)
