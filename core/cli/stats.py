"""stats: each feature's presence, types, lengths and values, and what the records hold as a whole."""

from __future__ import annotations

import argparse

from ..audit.matching import matching_in
from ..catalog.charts import Chart, Topic, feature_charts, overview_charts
from ..catalog.rows import MAX_FEATURES
from ..catalog.scan import scan
from ..catalog.statistics import FeatureStatistics, Statistics, statistics_of
from ..records.dataset import Dataset
from ..records.example import Kind
from ..storage.files import counted, format_bytes
from .console import add_dataset, console_job, print_json, printable, read_in_full, schema_for, warn

_LISTED = {Topic.CLASSES: "classes", Topic.IMAGE_SIZES: "image sizes", Topic.FORMATS: "formats"}
_SHOWN = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    parser.add_argument("--where", metavar="SQL", help="only the records that match, such as 'label = 3'")


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset = read_in_full(Dataset.open(arguments.paths, job))
        catalog = scan(dataset, schema_for(arguments, dataset, job), job)
        chosen, unseen = matching_in(catalog, arguments.where, job) if arguments.where else (None, ())
        job.begin("Counting")
        with catalog.connect(job, chosen) as database:
            found, overview = statistics_of(catalog, database), overview_charts(catalog, database)
            charted = (each for each in found.features.values() if arguments.json or each.kind is Kind.BYTES)
            charts = feature_charts(catalog, database, charted)
    for note in (*dataset.warnings(), *unseen):
        warn(note)
    if damaged := len(dataset) - catalog.records:
        warn(f"{damaged:,} of the records are damaged and not counted; `check` lists them")
    if catalog.crowded:
        warn(f"only the {MAX_FEATURES:,} commonest features are counted")
    if arguments.json:
        features = {key: _feature(each, found, charts[key]) for key, each in found.features.items()}
        summaries = {chart.topic: _chart(chart) for chart in overview}
        print_json({"records": found.records, "features": features, "splits": found.splits, "charts": summaries})
    else:
        _print(dataset, found, overview, charts)
    return 0


def _feature(each: FeatureStatistics, found: Statistics, chart: Chart) -> dict[str, object]:
    spread = {"min": each.minimum, "max": each.maximum, "mean": each.mean}
    return {
        "type": each.kind,
        "sequence": each.sequence,
        "types": each.types,
        "records": each.records,
        "missing": found.records - each.records,
        "bytes": each.bytes,
        "share": each.share,
        "length": {"min": each.min_length, "max": each.max_length, "total": each.values},
        **({"size": spread} if each.kind is Kind.BYTES else {**spread, "non_finite": each.non_finite}),
        "chart": _chart(chart),
    }


def _chart(chart: Chart) -> dict[str, object]:
    bars = [
        {"label": bar.label, "count": bar.count, "counts": bar.counts, "where": bar.condition} for bar in chart.bars
    ]
    return {"of": chart.topic, "series": chart.series, "bars": bars, "left_out": chart.left_out}


def _print(dataset: Dataset, found: Statistics, overview: list[Chart], charts: dict[str, Chart]) -> None:
    print(f"{dataset.name}: {counted(found.records, 'record')}, {format_bytes(found.bytes)}")
    if any(found.splits):
        print("splits: " + ", ".join(f"{name or '-'} ({count:,})" for name, count in found.splits.items()))
    for chart in overview:
        if chart.topic in _LISTED:
            print(f"{_LISTED[chart.topic]}: {_commonest(chart, _SHOWN)}")
    rows = [("feature", "type", "records", "length", "bytes", "values")]
    for key, each in found.features.items():
        texts = charts.get(key)
        values = _commonest(texts, 3) if texts and texts.topic is Topic.VALUES else each.range_text()
        kinds = ", ".join(each.types)
        rows.append(
            (printable(key) or repr(key), kinds, f"{each.records:,}", each.length_text(), f"{each.share:.1%}", values)
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if found.features:
        print()
        for row in rows:
            print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _commonest(chart: Chart, count: int) -> str:
    more = len(chart.bars[count:]) + chart.left_out
    listed = ", ".join(f"{printable(bar.label[:30]) or repr('')} ({bar.count:,})" for bar in chart.bars[:count])
    return listed + f" and {more:,} more" * bool(more)
