"""The blocks that were fetched, in a cache of their own, and how many bytes they came to."""

from __future__ import annotations

import multiprocessing
import os
import threading
from array import array
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fastcrc.crc32 import iscsi as crc32c

from .. import cache
from ..home import cache_folder

MAX_BYTES = 2 * 10**9
FIRST_BYTES = 1 << 12
_FIRST_STARTS = (FIRST_BYTES, 5 << 14, 1 << 18)
_BLOCK_BYTES = 1 << 19
_IN_MEMORY = 80
_VERSION = 1
_lock = threading.Lock()
_recent: OrderedDict[Path, bytes] = OrderedDict()
_fetched = _pruned_at = _before = 0


def blocks_over(start: int, end: int, size: int) -> Iterator[range]:
    """Of a file of `size` bytes. Its first blocks are small, so that a look at many files costs little."""
    while start < min(end, size):
        first = max(each for each in (*_FIRST_STARTS, start - start % _BLOCK_BYTES) if each <= start)
        start = min(each for each in (*_FIRST_STARTS, first - first % _BLOCK_BYTES + _BLOCK_BYTES) if each > first)
        yield range(first, min(start, size))


def _folder() -> Path:
    # Apart, so that a long download does not push out the indexes and tables that are in use.
    return cache_folder() / "remote"


def _path(version: object, block: range) -> Path:
    return _folder() / cache.cache_path(".block", _VERSION, version, block.start).name


def has(version: object, block: range) -> bool:
    return (path := _path(version, block)) in _recent or os.path.isfile(path)


def load(version: object, block: range) -> bytes | None:
    """A block that the disk has spoilt is fetched again, and so never passes for damage in the file."""
    if (data := _recent.get(path := _path(version, block))) is not None or not cache.find(path):
        return data
    with suppress(OSError):
        stored = path.read_bytes()
        if len(data := stored[4:]) == len(block) and stored[:4] == crc32c(data).to_bytes(4):
            _hold(path, data)
            return data
    return None


def store(version: object, block: range, data: bytes) -> None:
    _hold(path := _path(version, block), data)
    cache.store(path, lambda part: part.write_bytes(crc32c(data).to_bytes(4) + data))


def _hold(path: Path, data: bytes) -> None:
    with _lock:
        _recent[path] = data
        while len(_recent) > _IN_MEMORY:
            _recent.popitem(last=False)


def note_fetched(count: int) -> None:
    global _fetched, _pruned_at
    with _lock:
        is_due = not _fetched or _fetched - _pruned_at > MAX_BYTES // 32
        _pruned_at, _fetched = _fetched if is_due else _pruned_at, _fetched + count
    if parent := multiprocessing.parent_process():
        with suppress(OSError), _tally(parent.pid).open("ab") as file:
            file.write(array("q", [count]).tobytes())
    if is_due:
        cache.prune(MAX_BYTES, _folder())


def note_opening() -> None:
    global _before
    _before = _total()


def fetched_since_opening() -> int:
    """Of the last remote dataset, by this process and its workers."""
    return max(_total() - _before, 0)


def _total() -> int:
    with suppress(OSError, ValueError):
        return _fetched + sum(array("q", _tally(os.getpid()).read_bytes()))
    return _fetched


def _tally(process: int | None) -> Path:
    return _folder() / f"fetched-{process}"
