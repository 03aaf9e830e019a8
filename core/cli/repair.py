"""repair: a clean copy of every record that can be saved, and a list of those that cannot."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..convert.export import repair
from ..convert.export_options import OUTPUT, REPAIR_OPTIONS, export_arguments
from ..options import parse_all
from ..output.receipts import REJECTED_NAME
from ..output.runner import Result
from ..records.dataset import Dataset
from .console import add_dataset, console_job, print_json, schema_for, warn
from .flags import add_flags, given

_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    add_flags(parser, REPAIR_OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    values = parse_all(REPAIR_OPTIONS, given(arguments, REPAIR_OPTIONS))
    _, selection, sharding = export_arguments(values)
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        schema = schema_for(arguments, dataset, job)
        result = repair(dataset, schema, Path(values[OUTPUT.name]), job, selection, sharding.compression)
    report(result, arguments.json)
    return 0


def report(result: Result, as_json: bool) -> None:
    for reject in result.rejects[:_SHOWN]:
        place = reject.source if reject.record is None else f"{reject.source}, {reject.item}"
        warn(f"{'kept' if reject.kept else 'left out'} {place}: {reject.reason}")
    for change, count in result.tallies.items():
        warn(f"{count:,} {change}")
    if not result.written:
        warn("there was no record to write")
    lost = [each for each in result.rejects if not each.kept]
    if as_json:
        documents = [
            {"file": each.source, "record": each.record, "code": each.code, "reason": each.reason} for each in lost
        ]
        print_json({"written": result.written, "lost": documents, "files": [str(file) for file in result.files]})
        return
    files = "1 file" if len(result.files) == 1 else f"{len(result.files):,} files"
    print(f"Wrote {result.written:,} {'record' if result.written == 1 else 'records'} in {files} to {result.folder}")
    if result.rejects:
        print(f"{len(lost):,} left out: see {result.folder / REJECTED_NAME}")
