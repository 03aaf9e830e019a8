"""export: all or some of the records, as TFRecord or in another format."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..convert.export import export
from ..convert.export_options import EXPORT_OPTIONS, OUTPUT, RENUMBER, SHARDING_OPTIONS, export_arguments
from ..options import parse_all
from ..records.dataset import Dataset
from .console import add_dataset, console_job, read_in_full, schema_for
from .flags import add_flags, given
from .repair import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    add_flags(parser, (option for option in EXPORT_OPTIONS if option not in SHARDING_OPTIONS))
    add_flags(parser.add_argument_group("options of --to tfrecord"), SHARDING_OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    values = parse_all(EXPORT_OPTIONS, given(arguments, EXPORT_OPTIONS))
    target, selection, sharding = export_arguments(values)
    renumber = values[RENUMBER.name]
    with console_job() as job:
        dataset = read_in_full(Dataset.open(arguments.paths, job))
        schema = schema_for(arguments, dataset, job, merges=True)
        result = export(dataset, schema, Path(values[OUTPUT.name]), target, job, selection, sharding, renumber)
    report(result, arguments.json)
    return 0
