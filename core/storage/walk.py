"""List a source's files in an order that does not depend on the file system."""

from __future__ import annotations

import heapq
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import groupby, islice, repeat
from operator import itemgetter
from pathlib import Path

from ..run.jobs import Job
from .files import natural_file_keys

IMAGE_NAME = re.compile(r"\.(jpe?g|jpe|jfif|png|bmp|gif|webp|tiff?|avif|hei[cf]|jp2|p[bgpn]m)$", re.IGNORECASE)
_RUN = 1 << 14
_FILES_A_STEP = 256
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir"}


def is_image_name(name: str) -> bool:
    return name.endswith((".jpg", ".png", ".JPEG")) or IMAGE_NAME.search(name) is not None


def _is_data(name: str) -> bool:
    return name[0] != "." and name.lower() not in _CLUTTER


def _in_order(folder: str, job: Job) -> Iterator[os.DirEntry[str]]:
    """In runs: sorting 100,000 entries in one call, or freeing them, holds up the window for a fifth of a second."""
    runs = []
    with os.scandir(folder) as listing:
        while some := list(islice(listing, _RUN)):
            entries = [entry for entry in some if _is_data(entry.name)]
            keys = natural_file_keys([entry.name for entry in entries])
            runs.append(sorted(zip(keys, entries, strict=True), key=itemgetter(0), reverse=True))
            job.advance(len(entries))
    return map(itemgetter(1), heapq.merge(*(map(list.pop, repeat(run, len(run))) for run in runs)))


def walk_in_runs(
    root: Path, job: Job, unreadable: Callable[[str, OSError], object]
) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """What `walk` gives, as runs of files in one folder. That is named relative to `root`, with a slash at its end."""

    def below(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
        if (real := os.path.realpath(folder)) in above:
            return
        try:
            entries = _in_order(folder, job)
        except OSError as error:
            if not prefix:
                raise
            unreadable(prefix, error)
            return
        for are_folders, alike in groupby(entries, _is_folder):
            while run := list(islice(alike, 1 if are_folders else _FILES_A_STEP)):
                job.check()
                if are_folders:
                    yield from below(run[0].path, f"{prefix}{run[0].name}/", above | {real})
                else:
                    yield prefix, run

    return below(str(root), "", frozenset())


def walk(root: Path, job: Job, unreadable: Callable[[str, OSError], object]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file, with its name relative to `root` in forward slashes. Links are followed, but not in circles."""
    return ((prefix + entry.name, entry) for prefix, run in walk_in_runs(root, job, unreadable) for entry in run)


def glimpse(root: Path, depth: int = 5, each_folder: int = 200, most: int = 5000) -> Iterator[Path]:
    """Some of the files under `root`, found in a moment however many there are. For recognising a source."""
    pending = [(root, 0)]
    while pending and most > 0:
        folder, level = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for _, entry in zip(range(each_folder), listing, strict=False) if _is_data(entry.name)]
        except OSError:
            continue
        most -= len(entries) + 1
        for entry in entries:
            if not _is_folder(entry):
                yield Path(entry.path)
            elif level < depth:
                pending.append((Path(entry.path), level + 1))


def files_named(root: Path, pattern: re.Pattern[str], job: Job) -> list[Path]:
    job.begin("Listing files", unit="files")
    return [Path(entry.path) for _, entry in walk(root, job, lambda *_: None) if pattern.search(entry.name)]


def spot(
    root: Path, pattern: re.Pattern[str], depth: int = 4, each_folder: int = 20_000, most: int = 60_000
) -> Iterator[Path]:
    """Files with such a name, the nearest first. It looks further than `glimpse`, for one file among many images."""
    if root.is_file() and pattern.search(root.name):
        yield root
    pending = deque([(str(root), 0)])
    while pending and most > 0:
        folder, level = pending.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in islice(listing, each_folder) if _is_data(entry.name)]
        except OSError:
            continue
        most -= len(entries) + 20
        for entry in entries:
            if _is_folder(entry):
                pending += [(entry.path, level + 1)] * (level < depth)
            elif pattern.search(entry.name) and entry.is_file():
                yield Path(entry.path)


def relative_name(path: Path, root: Path) -> str:
    """With forward slashes. A file outside `root` keeps its whole path."""
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
