"""loader: print a Python module that reads the dataset with TensorFlow or PyTorch."""

from __future__ import annotations

import argparse
import io
import sys
from pathlib import Path

from ..loaders.blueprint import Blueprint
from ..loaders.files import write_indexes
from ..loaders.for_torch import description
from ..loaders.generate import write_module
from ..loaders.options import DESCRIPTION, INDEX, LOADER_OPTIONS, READ_ALL, loader_arguments
from ..loaders.survey import take_survey
from ..options import parse_all
from ..records.dataset import Dataset
from .console import add_dataset, console_job, read_in_full, schema_for, warn
from .flags import add_flags, given


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser, as_json=False)
    add_flags(parser, LOADER_OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    values = parse_all(LOADER_OPTIONS, given(arguments, LOADER_OPTIONS))
    index_folder = values[INDEX.name]
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        if index_folder or values[READ_ALL.name] or not dataset.remote_size:
            read_in_full(dataset).index(job)
        survey = take_survey(dataset, schema_for(arguments, dataset, job, merges=True), job, values[READ_ALL.name])
        plan = Blueprint(dataset, survey, *loader_arguments(values))
        text = description(plan) if values[DESCRIPTION.name] else write_module(plan)
        indexes = write_indexes(dataset, Path(index_folder), job) if index_folder else []
    for note in (*(f"Left out {error}" for error in dataset.skipped), *plan.notes):
        warn(note)
    if indexes:
        print(f"Index files written to {index_folder}: {len(indexes):,}", file=sys.stderr)
    # Python reads a module as UTF-8, whatever the console's encoding is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)
    return 0
