"""Damage, and files that are empty, missing or something else."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import StudioError
from ...records.dataset import Dataset
from ...records.index import Damage
from ...records.manifest import MANIFEST_NAME
from ...records.record_file import Compression
from ...records.shard import Shard
from ...storage.files import counted
from ..findings import Code, Finding

_SHARD_NAME = re.compile(r"(.*?)(\d+)([-_]of[-_](\d+)(?!.*[-_]of[-_]\d).*)", re.DOTALL)
_NAMES_SHOWN = 5
_SEARCHED_BYTES = 16 << 20


def not_records(error: StudioError) -> Finding:
    message = f"{error.cause}. {error.advice}" if error.advice else error.cause
    return Finding(Code.NOT_TFRECORD, message, file=error.path or "")


def _skipped(dataset: Dataset) -> Iterator[Finding]:
    return map(not_records, dataset.skipped)


def _damage(dataset: Dataset) -> Iterator[Finding]:
    for shard, numbers in dataset.spans():
        yield from (Finding(Code(each.fault), _cause(shard, each), numbers[each.record]) for each in shard.damage)
        if not numbers:
            yield Finding(Code.EMPTY_FILE, "the file holds no records", file=shard.file.path)


def _cause(shard: Shard, damage: Damage) -> str:
    if shard.file.compression is Compression.NONE and (hidden := shard.swallowed(damage, _SEARCHED_BYTES)):
        return f"{damage.cause}; it has lost bytes, and hides {counted(len(hidden), 'sound record')} that Repair saves"
    return damage.cause


def _numbered_shards(dataset: Dataset) -> Iterator[Finding]:
    """A shard counts as there when it is on the disk: users open a part of a set on purpose."""
    sets: dict[tuple[str, str], list[Path]] = {}
    for shard in dataset.shards:
        if match := _SHARD_NAME.fullmatch(shard.file.path.name):
            sets.setdefault((match[1], match[3]), []).append(shard.file.path)
    for (before, after), paths in sets.items():
        names = {path.name for path in paths}.union(*map(_names_in, {path.parent for path in paths}))
        matches = [
            match for match in map(_SHARD_NAME.fullmatch, names) if match and match.group(1, 3) == (before, after)
        ]
        present, total, digits = {int(match[2]) for match in matches}, int(matches[0][4]), len(matches[0][2])
        if len(present) < total:
            first = int(total in present or (0 not in present and digits < 5))
            lost = (number for number in range(first, first + total) if number not in present)
            shown = [f"{number:0{digits}}" for number, _ in zip(lost, range(_NAMES_SHOWN), strict=False)]
            rest = ", …" * (total - len(present) > len(shown))
            message = f"only {len(present):,} of {total:,} shards are there; missing: {', '.join(shown)}{rest}"
            yield Finding(Code.MISSING_SHARD, message, file=paths[0])


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _counts_in_manifest(dataset: Dataset) -> Iterator[Finding]:
    """A file that is cut between two records looks sound by itself."""
    splits = dataset.manifest.splits.values() if dataset.manifest else ()
    written = {each.file: each.records or 0 for shards in splits for each in shards}
    for shard in dataset.shards:
        path = shard.file.path
        count = written.get(f"{path.parent.name}/{path.name}") or written.get(path.name, 0)
        if len(shard) < count and not shard.index.damage:
            message = f"the file holds {len(shard):,} records, and {MANIFEST_NAME} says that {count:,} were written"
            yield Finding(Code.TRUNCATED, message, file=path)


FILE_CHECKS = (_skipped, _damage, _numbered_shards, _counts_in_manifest)
