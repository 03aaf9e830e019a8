"""repair: a clean copy of every record that can be saved, and a list of those that cannot."""

from __future__ import annotations

import argparse
import os
import re
from pathlib import Path

from ..convert.export import repair
from ..convert.selection import Selection
from ..output.receipts import REJECTED_NAME
from ..output.runner import Result
from ..records.dataset import Dataset
from ..records.record_file import Compression
from .console import add_json, add_overrides, add_paths, console_job, print_json, schema_for, warn

_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("-o", "--output", required=True, type=_folder, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--leave-out",
        action="extend",
        default=[],
        type=lambda text: re.findall(r"[^,;\s]+", text.lower()),
        metavar="CODE,...",
        help="also leave out the records with these findings of `check`, such as bad-image,bad-box",
    )
    parser.add_argument(
        "--compression",
        type=str.lower,
        choices=[each.value for each in Compression],
        help="of the TFRecord files that are written (default: none)",
    )
    add_overrides(parser)
    add_json(parser)


def _folder(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        selection, compression = Selection(findings=arguments.leave_out), Compression(arguments.compression or "none")
        result = repair(dataset, schema_for(arguments, dataset, job), arguments.output, job, selection, compression)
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
