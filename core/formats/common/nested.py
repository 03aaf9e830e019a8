"""Find data that lies a little below the folder that was chosen: in a wrapping folder, or in one for each split."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...records.split_names import split_in
from ...storage.walk import subfolders

_DEPTH = 3
_WIDEST = 8


@dataclass(frozen=True)
class Nested:
    splits: dict[Path, str] = field(default_factory=dict)
    """The folders that hold the data. One that stands alone has no split."""
    passed: list[Path] = field(default_factory=list)
    """The folders beside them."""

    def warnings(self, root: Path, what: str) -> list[str]:
        names = ", ".join(folder.relative_to(root).as_posix() for folder in self.passed)
        return [f"No {what} were found in these folders, which are passed over: {names}."] if names else []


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
