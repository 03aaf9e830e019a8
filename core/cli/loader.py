"""loader: print a Python module that reads the dataset with TensorFlow or PyTorch."""

from __future__ import annotations

import argparse
import io
import re
import sys
from pathlib import Path

from ..loaders.blueprint import Blueprint
from ..loaders.dialects import Framework
from ..loaders.files import write_indexes
from ..loaders.for_torch import description
from ..loaders.generate import write_module
from ..loaders.options import Normalization, Options
from ..loaders.survey import MAX_RECORDS, take_survey
from ..records.dataset import Dataset
from .console import add_overrides, add_paths, console_job, schema_for, warn


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([1-9][0-9]*)\s*[xX×]\s*([1-9][0-9]*)\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a width and a height, such as 224x224")
    return int(match[1]), int(match[2])


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    add = parser.add_argument
    add("--for", dest="framework", required=True, type=str.lower, choices=[each.value for each in Framework])
    add("--split", metavar="NAME", help="read only this split")
    add("--size", type=_size, metavar="WxH", help="resize every picture; boxes and joints follow")
    add(
        "--normalize",
        choices=[each.value for each in Normalization],
        default="none",
        help="unit is x / 255, signed is (x - 127.5) / 128, imagenet uses ImageNet's mean and deviation",
    )
    add("--bgr", action="store_true", help="give images with blue first")
    add("--flip", action="store_true", help="mirror half of the records at random, with their annotations")
    add("--shuffle", action="store_true", help="a new order in each epoch")
    add("--batch", type=_count, metavar="N", help="records in a batch")
    add("--read-all", action="store_true", help=f"take the features from every record, not from up to {MAX_RECORDS:,}")
    add("--index", type=Path, metavar="DIR", help="also write an index file for each plain file into this folder")
    add("--description", action="store_true", help="print the `tfrecord` package's description in place of a module")
    add_overrides(parser)


def run(arguments: argparse.Namespace) -> int:
    options = Options(
        arguments.split,
        arguments.size,
        Normalization(arguments.normalize),
        arguments.bgr,
        arguments.flip,
        arguments.shuffle,
        arguments.batch,
    )
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        dataset.index(job)
        survey = take_survey(dataset, schema_for(arguments, dataset, job), job, arguments.read_all)
        plan = Blueprint(dataset, survey, Framework(arguments.framework), options)
        text = description(plan) if arguments.description else write_module(plan)
        indexes = write_indexes(dataset, arguments.index, job) if arguments.index else []
    for note in (*(f"Left out {error}" for error in dataset.skipped), *plan.notes):
        warn(note)
    if indexes:
        print(f"Index files written to {arguments.index}: {len(indexes):,}", file=sys.stderr)
    # Python reads a module as UTF-8, whatever the console's encoding is.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)
    return 0
