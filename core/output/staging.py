"""The output folder: what it holds already, its lock, and the hidden stage from which a whole dataset is moved up."""

from __future__ import annotations

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from ..errors import StudioError, os_error
from ..records.manifest import MANIFEST_NAME, REJECTED_NAME, write_manifest
from ..records.names import INDEX_FOLDER
from ..storage.address import require_local
from ..storage.stamp import Stamp
from .companions import RECIPE_NAME
from .ownership import manifest_in, own_names, remove, replaceable_names
from .plan import Plan

WORK = ".unfinished"
STAGE = ".replacement"
ADDING = ".adding"
ADDED = ".added"
"""The stage of an append, once it is whole. From then on the append counts, and only its files have to move up."""
_LOCK = ".lock"


class Holds(Enum):
    NOTHING = auto()
    """Nothing that is in the way."""
    UNFINISHED = auto()
    """This plan, stopped part of the way."""
    FINISHED = auto()
    """This plan's whole dataset."""
    CHANGED = auto()
    """An unfinished dataset of another recipe or source."""
    OTHER = auto()
    """Another dataset, or what is left of one."""


def is_staged(plan: Plan, folder: Path) -> bool:
    staged = manifest_in(folder / STAGE)
    return staged is not None and staged.fingerprint == plan.fingerprint


def appended_fingerprint(plan: Plan) -> str:
    """A dataset that was added to follows from no plan, but it does stand for a recipe and a source."""
    return hashlib.sha256(plan.files.get(RECIPE_NAME, b"") + plan.inputs.digest.encode()).hexdigest()


def holds(plan: Plan, folder: Path) -> Holds:
    if is_staged(plan, folder):
        return Holds.UNFINISHED
    if manifest := manifest_in(folder):
        if manifest.fingerprint != (appended_fingerprint(plan) if manifest.appends else plan.fingerprint):
            return Holds.OTHER if manifest.finished else Holds.CHANGED
        names = [REJECTED_NAME, *(shard.file for _, shard in manifest.shards())]
        whole = manifest.finished and all((folder / name).is_file() for name in names)
        return Holds.FINISHED if whole else Holds.OTHER if manifest.appends else Holds.UNFINISHED
    return Holds.OTHER if os.path.lexists(folder / MANIFEST_NAME) else Holds.NOTHING


def free_space(folder: Path) -> int | None:
    for place in (folder, *folder.parents):
        with suppress(OSError):
            return shutil.disk_usage(place).free
    return None


@contextmanager
def locked(folder: Path, if_full: str) -> Iterator[None]:
    """Hold the folder, and name it in any error of the system's. `if_full` is the advice for a full disk.

    The system lets go of the lock when a process dies, so a killed build leaves none in the way.
    """
    from filelock import FileLock, Timeout

    try:
        _refuse_file(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):
                    (folder / _LOCK).unlink()
    except Timeout:
        advice = "Wait for it, or choose another folder."
        raise StudioError("another build is writing to this folder", folder, advice=advice) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StudioError("the disk is full", folder, advice=if_full) from error
        raise os_error(error, folder) from error


def _refuse_file(folder: Path) -> None:
    require_local(folder, "an output")
    if folder.exists() and not folder.is_dir():
        raise StudioError("is a file, and the output must be a folder", folder)


def check_empty(folder: Path) -> None:
    _refuse_file(folder)
    if folder.is_dir() and any(not name.startswith(".") for name in os.listdir(folder)):
        raise StudioError("is not empty", folder, advice="Choose a new or empty folder.")


@contextmanager
def all_at_once(folder: Path) -> Iterator[Path]:
    """A stage whose files move into the folder only if the block ends well.

    The folder must be new or empty, so no input and no earlier output can come to harm.
    """
    stage, is_new = folder / STAGE, not os.path.exists(folder)
    try:
        with locked(folder, "Make room, or choose another disk."):
            check_empty(folder)
            shutil.rmtree(stage, ignore_errors=True)
            stage.mkdir()
            try:
                yield stage
                _move_up(stage)
            finally:
                shutil.rmtree(stage, ignore_errors=True)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def swap_in(folder: Path, inputs: Stamp) -> None:
    """Move the staged dataset up. Run again after an interruption, it carries on."""
    stage, old = folder / STAGE, manifest_in(folder)
    new = manifest_in(stage)
    if new is None:
        raise StudioError("the new dataset has lost its manifest", stage, advice="Build it again.")
    if old is None or old.finished or old.fingerprint != new.fingerprint:
        if old is not None:
            write_manifest(folder, replace(old, finished=False, fingerprint=""))
            remove(folder, replaceable_names(folder, inputs))
        write_manifest(folder, replace(new, finished=False))
    for leftover in (WORK, ADDING):
        shutil.rmtree(folder / leftover, ignore_errors=True)
    _move_up(stage)


def finish_adding(folder: Path) -> bool:
    """Move up the files of an append that is whole, if there is one. The caller holds the folder."""
    if pending := (folder / ADDED).is_dir():
        _move_up(folder / ADDED)
    return pending


def _move_up(stage: Path) -> None:
    """Shards follow the files that describe them. The manifest goes last, since it says that the rest is there."""
    manifest = manifest_in(stage)
    shards = {shard.file for _, shard in manifest.shards()} if manifest else set()
    if (stage.parent / INDEX_FOLDER).is_dir() and (stage / INDEX_FOLDER).is_dir():
        for path in list((stage / INDEX_FOLDER).iterdir()):
            os.replace(path, stage.parent / INDEX_FOLDER / path.name)
        (stage / INDEX_FOLDER).rmdir()
    for name in sorted(set(os.listdir(stage)) - {WORK}, key=lambda name: (name == MANIFEST_NAME, name in shards, name)):
        os.replace(stage / name, stage.parent / name)
    shutil.rmtree(stage)


def discard(folder: Path) -> None:
    """Remove the dataset that was being written here."""
    remove(folder, [*own_names(folder), MANIFEST_NAME])
    shutil.rmtree(folder / WORK, ignore_errors=True)
    if folder.name in (STAGE, ADDING):
        shutil.rmtree(folder, ignore_errors=True)
