"""What commands share: arguments, the progress bar, and strict JSON."""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..run.jobs import Job, Update
from ..storage.files import format_bytes

if TYPE_CHECKING:
    from ..records.dataset import Dataset
    from ..schema.overrides import Overrides
    from ..schema.schema import Schema


def add_dataset(parser: argparse.ArgumentParser, overrides: bool = True, as_json: bool = True) -> None:
    """The arguments of a command that reads records."""
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file, a folder or a glob, here or in a bucket, or a file's web address",
    )
    if overrides:
        text = "how to read features, as saved from the Meaning panel (default: what the window remembers)"
        parser.add_argument("--overrides", type=Path, metavar="FILE", help=text)
    if as_json:
        add_json(parser)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def read_in_full(dataset: Dataset) -> Dataset:
    """Says what that will fetch."""
    if size := dataset.remote_size:
        from ..storage.remote.blocks import MAX_BYTES

        again = f", several times over, since the cache holds {format_bytes(MAX_BYTES)}" if size > MAX_BYTES else ""
        print(f"note: this fetches all {format_bytes(size)} of {printable(dataset.name)}{again}.", file=sys.stderr)
    return dataset


def schema_for(
    arguments: argparse.Namespace, dataset: Dataset, job: Job, merges: bool = False, otherwise: Overrides | None = None
) -> Schema:
    """A command that `merges` datasets refuses those that disagree, and the others are given a warning.

    Without --overrides, `otherwise` comes before those that the window remembers.
    """
    from ..schema.merging import merging_notes
    from ..schema.overrides import read_overrides
    from ..schema.schema import Schema

    schema = Schema.of(dataset, job, read_overrides(arguments.overrides) if arguments.overrides else otherwise)
    for failure in schema.failures:
        if arguments.overrides:
            raise failure
        warn(f"a remembered override is left out: {failure}")
    for key in sorted(set(schema.overrides) - {spec.key for spec in schema.specs}):
        warn(f"the overrides name the feature {key!r}, which the first records do not have")
    for note in () if merges else merging_notes(schema):
        warn(note)
    return schema


def print_json(document: object) -> None:
    print(json.dumps(_strict(document), allow_nan=False))


def _strict(value: object) -> object:
    """JSON has no NaN or infinity, so they become the strings "NaN", "Infinity" and "-Infinity"."""
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return value


def printable(text: str) -> str:
    """A terminal would obey the control characters in a key, a value or a file's name."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def warn(message: object) -> None:
    print(f"warning: {printable(str(message))}", file=sys.stderr)


@contextmanager
def console_job(on_result: Callable[[object], None] | None = None) -> Iterator[Job]:
    """A Job with a progress bar on standard error, when that is a terminal."""
    with _progress_bar() as draw:

        def listen(update: Update) -> None:
            draw(update)
            if on_result is not None:
                for result in update.results:
                    on_result(result)

        job = Job(listen)
        try:
            yield job
        finally:
            job.flush()


@contextmanager
def _progress_bar() -> Iterator[Callable[[Update], None]]:
    if not sys.stderr.isatty():
        yield lambda update: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda update: bar.update(
            task, description=update.progress.stage, completed=update.progress.done, total=update.progress.total
        )
