"""Indexes and summaries in the user's cache folder. Everything here can be deleted at any time."""

from __future__ import annotations

import contextlib
import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

from .files import replacing
from .home import cache_folder

MAX_CACHE_BYTES = 4 * 10**9
log = logging.getLogger(__name__)


def cache_path(suffix: str, *key: object) -> Path:
    """The key's parts must have a stable `repr`, and should include the version of the entry's format."""
    return cache_folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}{suffix}"


def find(path: Path) -> bool:
    """Whether the entry exists. Marks it as recently used."""
    with contextlib.suppress(OSError):
        os.utime(path)
    return os.path.isfile(path)


def store(path: Path, write: Callable[[Path], object]) -> None:
    """A cache that is full or read-only costs time, and nothing else."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as part:
            write(part)
    except OSError as error:
        log.info("Not cached: %s", error)


def prune(limit: int = MAX_CACHE_BYTES, folder: Path | None = None) -> None:
    """Delete the entries that were used longest ago until the rest fit."""
    with contextlib.suppress(OSError), os.scandir(folder or cache_folder()) as listing:
        entries = []
        for entry in listing:
            with contextlib.suppress(OSError):  # Another process may be pruning too.
                if entry.is_file():
                    entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        kept = 0
        for _, size, path in sorted(entries, reverse=True):
            kept += size
            if kept > limit:
                with contextlib.suppress(OSError):
                    os.unlink(path)
