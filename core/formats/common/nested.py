"""Find data that lies a little below the folder that was chosen: in a wrapping folder, or in one for each split."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...records.split_names import split_in
from ...storage.files import natural_key

_DEPTH = 3
_WIDEST = 8
_ENTRIES_SEEN = 2000


@dataclass(frozen=True)
class Nested:
    splits: dict[Path, str] = field(default_factory=dict)
    """The folders that hold the data. One that stands alone has no split."""
    passed: list[Path] = field(default_factory=list)
    """The folders beside them."""

    def warnings(self, root: Path, what: str) -> list[str]:
        names = ", ".join(folder.relative_to(root).as_posix() for folder in self.passed)
        return [f"No {what} were found in these folders, which are passed over: {names}."] if names else []


def subfolders(folder: Path) -> list[Path]:
    """Among the first entries only, so that a folder of a million pictures takes no time."""
    with os.scandir(folder) as listing:
        names = [entry.name for entry in islice(listing, _ENTRIES_SEEN) if entry.is_dir()]
    return [folder / name for name in sorted(names, key=natural_key) if name[0] != "." and name != "__MACOSX"]


def find_nested(root: Path, holds: Callable[[Path], bool], depth: int = _DEPTH) -> Nested:
    """Finds nothing where there are several datasets that are not named as splits."""
    try:
        if holds(root):
            return Nested({root: ""})
        folders = subfolders(root) if depth else []
    except OSError:
        if depth == _DEPTH:
            raise
        return Nested()
    below = {folder: find_nested(folder, holds, depth - 1) for folder in folders if len(folders) <= _WIDEST}
    filled = {folder: found for folder, found in below.items() if found.splits}
    splits = {
        place: split or (split_in([folder.name]) if len(filled) > 1 else "")
        for folder, found in filled.items()
        for place, split in found.splits.items()
    }
    if not splits or (len(splits) > 1 and not all(splits.values())):
        return Nested()
    return Nested(splits, [each for top in folders for each in (filled[top].passed if top in filled else [top])])
