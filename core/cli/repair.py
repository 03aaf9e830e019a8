"""repair: a clean copy of every record that can be saved, and a list of those that cannot."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..convert.export import repair
from ..convert.export_options import OUTPUT, REPAIR_OPTIONS, export_arguments
from ..options import parse_all
from ..output.runner import Result
from ..records.dataset import Dataset
from .console import add_dataset, console_job, print_json, read_in_full, schema_for, warn
from .flags import add_flags, given

_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    add_flags(parser, REPAIR_OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    values = parse_all(REPAIR_OPTIONS, given(arguments, REPAIR_OPTIONS))
    _, selection, sharding = export_arguments(values)
    with console_job() as job:
        dataset = read_in_full(Dataset.open(arguments.paths, job))
        schema = schema_for(arguments, dataset, job, merges=True)
        result = repair(dataset, schema, Path(values[OUTPUT.name]), job, selection, sharding.compression)
    report(result, arguments.json)
    return 0


def report(result: Result, as_json: bool, **counts: int) -> None:
    for reject in result.rejects[:_SHOWN]:
        warn(reject)
    for change, count in result.tallies.items():
        warn(f"{count:,} {change}")
    for note in result.notes:
        warn(note)
    if not result.written:
        warn("there was no record to write")
    if as_json:
        rejects = (each for each in result.rejects if not each.kept)
        lost = [{"file": r.source, "record": r.record, "code": r.code, "reason": r.reason} for r in rejects]
        print_json({"written": result.written, **counts, "lost": lost, "files": [str(file) for file in result.files]})
    else:
        print(result)
