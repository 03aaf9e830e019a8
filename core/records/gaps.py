"""What a dataset lacks, going by its manifests and its files' names. Its records alone would look sound."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..storage.address import RemotePath, is_remote
from ..storage.files import counted
from .index import Fault
from .manifest import MANIFEST_NAME, Manifest
from .shard import Shard

_SHARD_NAME = re.compile(r"(.*?)(\d+)([-_]of[-_](\d+)(?!.*[-_]of[-_]\d).*)", re.DOTALL)
_NAMES_SHOWN = 5


class Gap(NamedTuple):
    fault: Fault
    path: Path
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def gaps_in(shards: Sequence[Shard], manifests: Mapping[Path, Manifest]) -> Iterator[Gap]:
    """A file counts as there when it is on the disk, since users open a part of a set on purpose.

    Counts are compared for the shards that are indexed.
    """
    told: set[Path] = set()
    for path, manifest in manifests.items():
        own = {shard.file.path: shard for shard in shards if shard.file.manifest == path}
        if not manifest.finished:
            cause = "this dataset is unfinished: its build is still running, or was stopped and can be resumed"
            yield Gap(Fault.BAD_MANIFEST, path, cause)
        for gap in _missing(path.parent, manifest, own):
            told.update(own)
            yield gap
        yield from _miscounted(path.parent, manifest, own)
    yield from _missing_numbers([shard.file.path for shard in shards if shard.file.path not in told])


def _missing(folder: Path, manifest: Manifest, opened: Mapping[Path, Shard]) -> Iterator[Gap]:
    """Of the splits that are open. With all that is left of the dataset open, of any split."""
    unopened = [each for _, each in manifest.shards() if folder / each.file not in opened]
    absent = {each.file for each in unopened if _is_absent(folder / each.file)}
    wanted = manifest.splits if len(absent) == len(unopened) else {shard.file.split for shard in opened.values()}
    for split, shards in manifest.splits.items():
        lost = [each for each in shards if each.file in absent and split in wanted]
        whole = f", and with it the whole split {split}" if len(lost) == len(shards) else ""
        for each in lost:
            held = "" if each.records is None else f" with {counted(each.records, 'record')}"
            cause = f"{MANIFEST_NAME} lists this shard{held}, but it is missing{whole}"
            yield Gap(Fault.MISSING_SHARD, folder / each.file, cause)


def _miscounted(folder: Path, manifest: Manifest, opened: Mapping[Path, Shard]) -> Iterator[Gap]:
    for _, listed in manifest.shards():
        shard, written = opened.get(folder / listed.file), listed.records
        if shard is not None and written is not None and shard.index.complete and len(shard) != written:
            cause = f"the file holds {len(shard):,} records, and {MANIFEST_NAME} says that {written:,} were written"
            if not shard.index.damage:
                yield Gap(Fault.TRUNCATED if len(shard) < written else Fault.BAD_MANIFEST, shard.file.path, cause)


def _missing_numbers(files: Sequence[Path]) -> Iterator[Gap]:
    sets: dict[tuple[str, str], list[Path]] = {}
    for path in files:
        if match := _SHARD_NAME.fullmatch(path.name):
            sets.setdefault((match[1], match[3]), []).append(path)
    for (before, after), paths in sets.items():
        if not all(map(_can_be_listed, {path.parent for path in paths})):
            continue
        names = {path.name for path in paths}.union(*map(_names_in, {path.parent for path in paths}))
        matches = [
            match for match in map(_SHARD_NAME.fullmatch, names) if match and match.group(1, 3) == (before, after)
        ]
        present, total, digits = {int(match[2]) for match in matches}, int(matches[0][4]), len(matches[0][2])
        if len(present) < total:
            first = int(total in present or (0 not in present and digits < 5))
            lost = (number for number in range(first, first + total) if number not in present)
            shown = [f"{number:0{digits}}" for number, _ in zip(lost, range(_NAMES_SHOWN), strict=False)]
            rest = ", …" if total - len(present) > len(shown) else ""
            cause = f"only {len(present):,} of {total:,} shards are there; missing: {', '.join(shown)}{rest}"
            yield Gap(Fault.MISSING_SHARD, paths[0], cause)


def _can_be_listed(folder: Path) -> bool:
    if not isinstance(folder, RemotePath):
        return True
    from ..storage.remote.folders import is_listed

    return is_listed(folder)


def _is_absent(path: Path) -> bool:
    return _can_be_listed(path.parent) and not path.exists() if is_remote(path) else not os.path.lexists(path)


def _names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:
        return []
