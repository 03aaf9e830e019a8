"""Damage, and files that are empty, missing or something else."""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import StudioError
from ...records.dataset import Dataset
from ...records.index import Damage
from ...records.record_file import Compression
from ...records.shard import Shard
from ...storage.files import counted
from ..findings import Code, Finding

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


def _gaps(dataset: Dataset) -> Iterator[Finding]:
    return (Finding(Code(gap.fault), gap.cause, file=gap.path) for gap in dataset.gaps())


FILE_CHECKS = (_skipped, _damage, _gaps)
