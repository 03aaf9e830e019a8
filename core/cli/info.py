"""info: how many records, in which files, with which features."""

from __future__ import annotations

import argparse

from ..records.dataset import Dataset, short_name
from ..records.summary import Summary, summarise
from ..storage.files import counted, format_bytes
from .console import add_dataset, console_job, print_json, printable, warn

_KIND_NAMES = {"example": "Example", "sequence_example": "SequenceExample", "other": "not Examples"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser, overrides=False)


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        dataset.index(job)
        found = summarise(dataset, job)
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
            "records": shard.sound_count,
            "compression": shard.file.compression,
            "split": shard.file.split or None,
            "damage": [{"record": each.record, "offset": each.offset, "message": each.cause} for each in shard.damage],
        }
        for shard in dataset.shards
    ]
    return {
        "records": dataset.sound_count,
        "kind": found.kind,
        "files": files,
        "features": {key: {"type": kind, "sequence": key in found.lists} for key, kind in found.features.items()},
        "records_read": found.records_read,
    }


def _print(dataset: Dataset, found: Summary) -> None:
    records = counted(dataset.sound_count, "record")
    print(f"{printable(dataset.name)}: {records} ({_KIND_NAMES[found.kind]}), {format_bytes(dataset.size)}")
    print(f"\n{'records':>12}  {'compression':<12}{'split':<12}file")
    for shard in dataset.shards:
        file = shard.file
        name = short_name(file.path, dataset)
        print(f"{shard.sound_count:>12,}  {file.compression:<12}{file.split or '-':<12}{printable(name)}")
    if found.features:
        partial = f" (in the {found.records_read:,} records read)" if found.records_read < dataset.sound_count else ""
        print(f"\n{'type':>12}  feature{partial}")
    for key, kind in found.features.items():
        print(f"{kind:>12}  {printable(key)}{'  (feature list)' * (key in found.lists)}")
