"""export: all or some of the records, as TFRecord or in another format."""

from __future__ import annotations

import argparse

from ..convert.export import TARGETS, export
from ..convert.resharding import Sharding
from ..convert.selection import Selection
from ..errors import StudioError
from ..formats.tfrecord import TFRECORD
from ..output.options import SEED, SHARDS, SPLIT
from ..records.dataset import Dataset
from ..records.record_file import Compression
from . import repair
from .console import console_job, schema_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", type=str.lower, choices=TARGETS, default=TFRECORD, help="(default: tfrecord)")
    parser.add_argument("--where", default="", metavar="SQL", help="only the records that match, such as 'label = 3'")
    repair.add_arguments(parser)
    group = parser.add_argument_group("options of --to tfrecord")
    group.add_argument("--shards", metavar="N", help=SHARDS.help)
    splits = group.add_mutually_exclusive_group()
    splits.add_argument("--merge", action="store_true", help="join all splits into one")
    splits.add_argument("--split", metavar="NAME=SHARE,...", help="new splits, such as train=0.9,test=0.1")
    group.add_argument("--shuffle", action="store_true", help="shuffle the records across each whole split")
    group.add_argument("--seed", metavar="N", help=SEED.help)


def run(arguments: argparse.Namespace) -> int:
    sharding = Sharding(
        SHARDS.parse(arguments.shards),
        arguments.merge,
        SPLIT.parse(arguments.split) or {},
        arguments.shuffle,
        SEED.parse(arguments.seed),
        Compression(arguments.compression or "none"),
    )
    if arguments.to != TFRECORD and sharding != Sharding():
        cause = "--shards, --merge, --split, --shuffle, --seed and --compression are only for --to tfrecord"
        raise StudioError(cause, advice=f"Export as tfrecord first, and that as {arguments.to}.")
    selection = Selection(arguments.where, findings=arguments.leave_out)
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        schema = schema_for(arguments, dataset, job)
        result = export(dataset, schema, arguments.output, arguments.to, job, selection, sharding)
    repair.report(result, arguments.json)
    return 0
