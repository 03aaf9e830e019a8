"""The image files below a folder, by name. Unlike `walk`, it is bounded, is kept, and follows no link to a folder."""

from __future__ import annotations

import contextlib
import os
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from .files import folded
from .stamp import facts_at
from .walk import IMAGE_NAME, is_image_name, is_litter

Parts: TypeAlias = tuple[str, ...]
MOST_ENTRIES = 300_000
_MOST_FOLDERS = 10_000
_MOST_INDEXES = 16
_COARSEST_CLOCK_NS = 2 * 10**9
_indexes: dict[str, ImageIndex] = {}


class ImageIndex:
    """Files and folders are given by their parts below `root`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.whole = not is_vast(root)
        """No folder was left out for its size."""
        self._files: dict[str, list[Parts]] = {}
        self._folders: dict[str, list[Parts]] = {}
        self._ends: set[Parts] = set()
        self._times: dict[str, int] = {}
        self._made, began = time.time_ns(), time.monotonic()
        pending: deque[Parts] = deque([()])
        left = MOST_ENTRIES
        while pending and left > 0 and len(self._times) < (_MOST_FOLDERS if self.whole else 1):
            left -= self._list(pending.popleft(), pending, left)
        self.whole = self.whole and not pending and left > 0
        self._trust(began)

    def named(self, name: str) -> list[Parts]:
        """In any letter case. A name without a suffix fits any."""
        name = folded(name)
        files = self._files.get(IMAGE_NAME.sub("", name), [])
        return [each for each in files if folded(each[-1]) == name] if is_image_name(name) else files

    def folders_named(self, name: str) -> list[Parts]:
        return self._folders.get(folded(name), [])

    def longest_folder_end(self, folders: Parts) -> int:
        """How many of the last of these folded names lead to a folder of images."""
        return next((count for count in range(len(folders), 0, -1) if folders[-count:] in self._ends), 0)

    def paths(self) -> Iterator[str]:
        return (os.path.join(self.root, *file) for files in self._files.values() for file in files)

    def is_current(self) -> bool:
        began = time.monotonic()
        if began < self._trusted_until:
            return True
        # A folder that had just changed may have changed again within one tick of the file system's clock.
        settled = self._made - _COARSEST_CLOCK_NS
        if any(facts_at(folder)[1] != then or settled < then <= self._made for folder, then in self._times.items()):
            return False
        self._trust(began)
        return True

    def _trust(self, began: float) -> None:
        """For so long that looking at the folders again takes a twentieth of the time at most."""
        self._trusted_until = began + 20 * (time.monotonic() - began)

    def _list(self, folder: Parts, pending: deque[Parts], most: int) -> int:
        """The number of entries seen. A folder that cannot be read shows later, as images that are not found."""
        path, seen, images = os.path.join(self.root, *folder), 0, 0
        self._times[path] = facts_at(path)[1]
        with contextlib.suppress(OSError), os.scandir(path) as entries:
            for entry in islice(entries, most):
                seen, name = seen + 1, entry.name
                if is_litter(name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append((*folder, name))
                    self._folders.setdefault(folded(name), []).append(pending[-1])
                elif is_image_name(name):
                    images += 1
                    self._files.setdefault(folded(name.rpartition(".")[0]), []).append((*folder, name))
        if images:
            self._ends.update(tuple(map(folded, folder[first:])) for first in range(len(folder)))
        return seen


def index_of(folder: str, fresh: bool = False) -> ImageIndex:
    index = _indexes.get(folder)
    if fresh or index is None or not index.is_current():
        if len(_indexes) >= _MOST_INDEXES:
            _indexes.clear()
        _indexes[folder] = index = ImageIndex(folder)
    return index


def is_vast(folder: str) -> bool:
    """The top of a drive, the home folder, or one above it. Only what lies directly in these is listed."""
    real = Path(os.path.realpath(folder))
    return real == real.parent or Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(real)


def shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return next((count for count, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))
