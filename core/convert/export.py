"""Export and repair. The output is made in a hidden folder and moved into place only when it is whole."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..errors import StudioError, os_error
from ..formats.common.output import Output
from ..formats.writers import FORMATS
from ..output.plan import Loss, ShardPlan
from ..output.receipts import write_rejected
from ..output.runner import write_dataset
from ..output.staging import locked
from ..records.dataset import Dataset
from ..records.example import RecordKind
from ..records.manifest import MANIFEST_NAME
from ..records.record_file import Compression
from ..records.record_set import Places
from ..run.jobs import Job
from ..run.workers import Executor, InProcess, Workers
from ..schema.schema import Schema
from .resharding import Sharding, by_split, file_for_file, plan_of, resharded
from .selection import Selection, select

TFRECORD = "tfrecord"
TARGETS = (TFRECORD, *FORMATS)
_STAGE = ".exporting"
# With less than this to do, it is done before a worker has started.
_WORKER_BYTES = 64 << 20
_WORKER_RECORDS = 2000


@dataclass(frozen=True)
class Exported:
    folder: Path
    written: int = 0
    files: Sequence[Path] = ()
    lost: Sequence[Loss] = ()
    changes: Mapping[str, int] = field(default_factory=dict)
    """What had to be done to values so that the format could hold them, with how often."""


def export(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    target: str,
    job: Job,
    selection: Selection | None = None,
    sharding: Sharding | None = None,
) -> Exported:
    if target != TFRECORD and schema.kind is RecordKind.OTHER:
        cause = f"its records are not Examples, so they have no features to write as {target}"
        raise StudioError(cause, dataset.name, advice="They can be exported as tfrecord.")
    how = sharding or Sharding()

    def write(places: Places, stage: Path) -> Exported:
        if target == TFRECORD:
            shards = resharded(places, how, stage / ".spool", job)
            return _write_shards(dataset, schema, places, shards, how.compression, stage, job)
        splits = {name: places.take(positions) for name, positions in by_split(places).items()}
        job.begin("Writing", len(places) * FORMATS[target].passes, "records")
        with closing(_executor(places, 1)) as executor:
            executor.submit(partial(_write_format, target, splits, len(dataset.splits) > 1, schema, stage))
            result: Exported = executor.next_result(job)
        if not result.written:
            cause = f"none of the {len(places):,} records can be written as {target}"
            raise StudioError(cause, dataset.name, advice=f"The first: {result.lost[0].reason}.")
        return result

    return _run(dataset, schema, folder, selection or Selection(), write, job)


def repair(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    job: Job,
    selection: Selection | None = None,
    compression: Compression = Compression.NONE,
) -> Exported:
    """A copy, file for file, of every record that can be saved."""

    def write(places: Places, stage: Path) -> Exported:
        shards = file_for_file(places, dataset.root, job)
        return _write_shards(dataset, schema, places, shards, compression, stage, job)

    return _run(dataset, schema, folder, selection or Selection(), write, job)


def check_folder(folder: Path) -> None:
    """Only a new or empty folder is written to, so no input and no earlier output can come to harm."""
    if folder.exists() and not folder.is_dir():
        raise StudioError("is a file, and the output must be a folder", folder)
    if folder.is_dir() and any(not name.startswith(".") for name in os.listdir(folder)):
        raise StudioError("is not empty", folder, advice="Choose a new or empty folder.")


def _run(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    selection: Selection,
    write: Callable[[Places, Path], Exported],
    job: Job,
) -> Exported:
    try:
        check_folder(folder)
        places, lost = select(dataset, schema, selection, job)
        with _staged(folder) as stage:
            result = write(places, stage) if len(places) else Exported(stage)
            lost += result.lost
            if lost:
                write_rejected(stage, (each.reject for each in lost))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StudioError("the disk is full", folder, advice="Make room, or choose another disk.") from error
        raise os_error(error, folder) from error
    return replace(result, folder=folder, files=[folder / file for file in result.files], lost=lost)


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    stage, is_new = folder / _STAGE, not folder.exists()
    try:
        with locked(folder):
            check_folder(folder)
            shutil.rmtree(stage, ignore_errors=True)
            stage.mkdir()
            try:
                yield stage
                for name in sorted(os.listdir(stage), key=lambda name: name == MANIFEST_NAME):
                    if not name.startswith("."):
                        os.replace(stage / name, folder / name)
            finally:
                shutil.rmtree(stage, ignore_errors=True)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _executor(places: Places, count: int | None = None) -> Executor:
    small = len(places) < _WORKER_RECORDS and places.sizes.sum() < _WORKER_BYTES
    return InProcess() if small else Workers(count)


def _write_shards(
    dataset: Dataset,
    schema: Schema,
    places: Places,
    shards: Sequence[ShardPlan],
    compression: Compression,
    stage: Path,
    job: Job,
) -> Exported:
    result = write_dataset(plan_of(shards, dataset, schema, compression), stage, _executor(places), job)
    return Exported(stage, result.written, [file.relative_to(stage) for file in result.files])


def _write_format(
    target: str, splits: Mapping[str, Places], has_splits: bool, schema: Schema, stage: Path, job: Job
) -> Exported:
    output = Output(stage, splits, has_splits, schema, job)
    FORMATS[target].write(output)
    written = sum(map(len, splits.values())) - sum(not each.kept for each in output.lost)
    return Exported(stage, written, [Path(name) for name in output.files], output.lost, dict(output.changes))
