"""info: how many records, in which files, with which features."""

from __future__ import annotations

import argparse

from ..records.counts import Count, count_of, counts_of
from ..records.dataset import Dataset, short_name
from ..records.summary import Summary, summarise
from ..storage.files import counted, format_bytes
from .console import add_dataset, console_job, print_json, printable, read_in_full, warn

_KIND_NAMES = {"example": "Example", "sequence_example": "SequenceExample", "other": "not Examples"}
# Of remote files.
_COUNTED_BYTES = 16 << 20
_SAMPLED_BYTES = 2 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser, overrides=False)
    parser.add_argument(
        "--exact", action="store_true", help="count every record of remote files, whatever that fetches"
    )


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        if arguments.exact or not dataset.remote_size or dataset.size <= _COUNTED_BYTES:
            read_in_full(dataset).index(job)
            found = summarise(dataset, job)
        else:
            dataset.index_start(job, _SAMPLED_BYTES)
            found = summarise(dataset.first(_SAMPLED_BYTES), job)
    if count_of(dataset.shards).estimated:
        warn(f"counts are estimated from the first records; --exact fetches {format_bytes(dataset.remote_size)}")
    for note in dataset.warnings():
        warn(note)
    for shard in dataset.shards:
        for damage in shard.damage:
            warn(f"{shard.file.path}, record {damage.record}: {damage.cause}")
    if arguments.json:
        print_json(_document(dataset, found))
    else:
        _print(dataset, found)
    return 0


def _document(dataset: Dataset, found: Summary) -> dict[str, object]:
    files = [
        {
            "path": str(shard.file.path),
            **_counted(count),
            "compression": shard.file.compression,
            "split": shard.file.split or None,
            "damage": [{"record": each.record, "offset": each.offset, "message": each.cause} for each in shard.damage],
        }
        for shard, count in zip(dataset.shards, counts_of(dataset.shards), strict=True)
    ]
    return {
        **_counted(count_of(dataset.shards)),
        "kind": found.kind,
        "files": files,
        "features": {key: {"type": kind, "sequence": key in found.lists} for key, kind in found.features.items()},
        "records_read": found.records_read,
    }


def _counted(count: Count) -> dict[str, object]:
    return {"records": count.records} | ({"estimated": True} if count.estimated else {})


def _print(dataset: Dataset, found: Summary) -> None:
    total = count_of(dataset.shards)
    records = f"{'about ' if total.estimated else ''}{counted(total.records, 'record')}"
    print(f"{printable(dataset.name)}: {records} ({_KIND_NAMES[found.kind]}), {format_bytes(dataset.size)}")
    print(f"\n{'records':>12}  {'compression':<12}{'split':<12}file")
    for shard, count in zip(dataset.shards, counts_of(dataset.shards), strict=True):
        file, records = shard.file, f"{'~' if count.estimated else ''}{count.records:,}"
        name = short_name(file.path, dataset)
        print(f"{records:>12}  {file.compression:<12}{file.split or '-':<12}{printable(name)}")
    if found.features:
        partial = f" (in the {found.records_read:,} records read)" if found.records_read < total.records else ""
        print(f"\n{'type':>12}  feature{partial}")
    for key, kind in found.features.items():
        print(f"{kind:>12}  {printable(key)}{'  (feature list)' * (key in found.lists)}")
