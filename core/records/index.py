"""Where each record of one file lies."""

from __future__ import annotations

import zipfile
from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import numpy as np

from ..storage import cache
from .record_file import RecordFile

_VERSION = 2
# Smaller files are indexed again faster than an entry is loaded.
_MIN_CACHED_BYTES = 1 << 16


class Fault(StrEnum):
    TRUNCATED = "truncated"
    BAD_CHECKSUM = "bad-checksum"
    MISSING_SHARD = "missing-shard"
    BAD_MANIFEST = "bad-manifest"


@dataclass(frozen=True)
class Damage:
    fault: Fault
    record: int
    """Its number in the file."""
    offset: int
    """In the uncompressed contents."""
    cause: str


@dataclass
class Index:
    """A damaged stretch takes up one record number, so that the records after it keep theirs."""

    bounds: array[int] = field(default_factory=lambda: array("q", [0]))
    """Record n lies from bounds[n] to bounds[n + 1]."""
    damage: dict[int, Damage] = field(default_factory=dict)
    complete: bool = False
    several_streams: bool = False
    cached: bool = False

    def __len__(self) -> int:
        return len(self.bounds) - 1


def _path(file: RecordFile) -> Path:
    return cache.cache_path(".index.npz", _VERSION, *file.source.version)


def save_index(file: RecordFile, index: Index) -> None:
    """Damage may be a disk's or a network's passing fault, so a file with any is read again each time."""
    if file.size < _MIN_CACHED_BYTES or index.damage:
        return

    def write(part: Path) -> None:
        with part.open("wb") as handle:
            np.savez(handle, bounds=np.frombuffer(index.bounds, np.int64), several=index.several_streams)

    cache.store(_path(file), write)


def load_index(file: RecordFile) -> Index | None:
    if file.size < _MIN_CACHED_BYTES or not cache.find(path := _path(file)):
        return None
    try:
        with path.open("rb") as handle, np.load(handle, allow_pickle=False) as saved:
            return Index(array("q", saved["bounds"].tobytes()), {}, True, bool(saved["several"]), cached=True)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def forget_index(file: RecordFile) -> None:
    with suppress(OSError):
        _path(file).unlink()
