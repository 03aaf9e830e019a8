"""List folders, by one rule for whoever asks.

Litter is passed over. Names come in natural order, whatever the file system. Links are followed, but not in circles.
`walk` gives every file, can be cancelled, and reports the folders that it cannot read. `glimpse` and `spot` give some
files in a moment, to recognise a source by.
"""

from __future__ import annotations

import glob
import heapq
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import groupby, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import TypeAlias

from ..run.jobs import Job
from .address import is_remote
from .files import natural_file_keys, natural_key

Wanted: TypeAlias = Callable[[str], object]
"""Says by a file's name whether to list it. Leaving files out here saves sorting them."""
Unreadable: TypeAlias = Callable[[str, OSError], object]
"""Is told of a folder that cannot be read, by its name relative to the root."""

IMAGE_NAME = re.compile(r"\.(jpe?g|jpe|jfif|png|bmp|gif|webp|tiff?|avif|hei[cf]|jp2|p[bgpn]m)$", re.IGNORECASE)
_RUN = 1 << 14
_FILES_A_STEP = 256
_FOLDERS_GLIMPSED = 3000
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "@eadir"}


def is_image_name(name: str) -> bool:
    return name.endswith((".jpg", ".png", ".JPEG")) or IMAGE_NAME.search(name) is not None


def is_litter(name: str) -> bool:
    return name[0] == "." or name.lower() in _LITTER


def _entries(
    folder: str | Path, job: Job, wanted: Wanted | None = None, most: int | None = None
) -> Iterator[os.DirEntry[str]]:
    """The folders and the wanted files in a folder, or among its first `most` entries.

    They are sorted in runs: sorting 100,000 in one call, or freeing them, holds up the window for a fifth of a second.
    """
    runs = []
    with os.scandir(folder) as listing:
        seen = islice(listing, most)
        while some := list(islice(seen, _RUN)):
            entries = [entry for entry in some if wanted(entry.name) or _is_folder(entry)] if wanted else some
            entries = [entry for entry in entries if not is_litter(entry.name)]
            keys = natural_file_keys([entry.name for entry in entries])
            runs.append(sorted(zip(keys, entries, strict=False), key=itemgetter(0), reverse=True))
            job.advance(len(some))
    return map(itemgetter(1), heapq.merge(*(map(list.pop, repeat(run, len(run))) for run in runs)))


def _way_into(folder: str | Path, way: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The real paths from the root down to `folder`, or nothing if it is on the `way` there already."""
    return () if (real := os.path.realpath(folder)) in way else (*way, real)


def walk_in_runs(
    root: Path, job: Job, unreadable: Unreadable, wanted: Wanted | None = None
) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """What `walk` gives, as runs of files in one folder. That is named relative to `root`, with a slash at its end."""

    def below(folder: str, prefix: str, way: tuple[str, ...]) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
        try:
            entries = _entries(folder, job, wanted)
        except OSError as error:
            if not prefix:
                raise
            unreadable(prefix, error)
            return
        for are_folders, alike in groupby(entries, _is_folder):
            while run := list(islice(alike, 1 if are_folders else _FILES_A_STEP)):
                job.check()
                if not are_folders:
                    yield prefix, run
                elif further := _way_into(run[0].path, way):
                    yield from below(run[0].path, f"{prefix}{run[0].name}/", further)

    return below(str(root), "", _way_into(root))


def walk(
    root: Path, job: Job, unreadable: Unreadable, wanted: Wanted | None = None
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file, with its name relative to `root` in forward slashes. Raises OSError if `root` cannot be read."""
    runs = walk_in_runs(root, job, unreadable, wanted)
    return ((prefix + entry.name, entry) for prefix, run in runs for entry in run)


def files_named(root: Path, pattern: re.Pattern[str], job: Job, unreadable: Unreadable) -> list[Path]:
    job.begin("Listing files", unit="files")
    return [Path(entry.path) for _, entry in walk(root, job, unreadable, pattern.search)]


def files_in(folder: Path, wanted: Wanted) -> list[Path]:
    """The regular files that lie directly in `folder`."""
    if is_remote(folder):
        paths = (path for path in folder.iterdir() if wanted(path.name) and not is_litter(path.name))
        return sorted(paths, key=lambda path: natural_key(path.name))
    return [Path(entry.path) for entry in _entries(folder, Job(), wanted) if _is_file(entry)]


def subfolders(folder: Path, most: int | None = 2000) -> list[Path]:
    """Among the first `most` entries, so that a folder of a million pictures takes no time."""
    way, entries = _way_into(folder), _entries(folder, Job(), lambda _: False, most)
    return [Path(entry.path) for entry in entries if not entry.is_symlink() or _way_into(entry.path, way)]


def matching(pattern: str) -> list[str]:
    """What a glob matches. Litter counts only where the pattern names it."""
    litter = _LITTER - set(Path(pattern.lower()).parts)
    found = (each for each in glob.glob(pattern, recursive=True) if litter.isdisjoint(each.lower().split(os.sep)))
    return sorted(found, key=natural_key)


def glimpse(root: Path, depth: int = 5) -> Iterator[Path]:
    """Some of the files under `root`. It goes down before it goes on, so a wide tree of folders shows files too."""
    return _some_files(root, None, depth, each_folder=200, most=5000, nearest_first=False)


def spot(
    root: Path, pattern: re.Pattern[str], depth: int = 4, each_folder: int = 20_000, most: int = 60_000
) -> Iterator[Path]:
    """Files with such a name, the nearest first. It looks further than `glimpse`, for one file among many images."""
    if root.is_file() and pattern.search(root.name):
        return iter([root])
    return _some_files(root, pattern.search, depth, each_folder, most, nearest_first=True)


def _some_files(
    root: Path, wanted: Wanted | None, depth: int, each_folder: int, most: int, nearest_first: bool
) -> Iterator[Path]:
    """Looks at about `most` entries in all."""

    def counted(name: str) -> object:
        nonlocal most
        most -= 1
        return wanted is None or wanted(name)

    pending: deque[tuple[str, tuple[str, ...]]] = deque([(str(root), ())])
    for _ in range(_FOLDERS_GLIMPSED):
        if not pending or most <= 0:
            return
        folder, way = pending.popleft() if nearest_first else pending.pop()
        try:
            entries = _entries(folder, Job(), counted, each_folder) if (way := _way_into(folder, way)) else ()
        except OSError:
            continue
        for entry in entries:
            if _is_file(entry):
                yield Path(entry.path)
            elif len(way) <= depth and _is_folder(entry):
                pending.append((entry.path, way))


def relative_name(path: Path, root: Path) -> str:
    """With forward slashes. A file outside `root` keeps its whole path."""
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:
        return False


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
