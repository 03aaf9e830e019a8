"""VOC's ImageSets: text files that say which images are in which split."""

from __future__ import annotations

from collections.abc import Set
from functools import cache, partial
from pathlib import Path

from ...records.split_names import is_training, split_named, usual_name
from ...storage.files import folded
from ...storage.text import read_text
from ...storage.walk import files_in, subfolders
from .finder import stem_of

# An image that two of them list goes to the earlier, so trainval takes only what train and val leave.
_FIRST = ("train", "val", "test", "trainval", "train_aug")
_LEVELS = 3


class ImageSets:
    def __init__(self, *tasks: str) -> None:
        """`tasks` are the folders in ImageSets to try, such as Main."""
        self._tasks = tasks
        self._near: dict[Path, dict[str, str]] = {}
        self._read: dict[Path, dict[str, str]] = {}
        self._twice: list[str] = []
        self._sets_in = cache(partial(_child, name="ImageSets"))
        self.files: list[Path] = []

    def split_of(self, folder: Path, stem: str) -> str:
        """By the ImageSets beside `folder` or a little above it."""
        if folder not in self._near:
            sets = next(filter(None, map(self._sets_in, folder.parents[:_LEVELS])), None)
            if sets and sets not in self._read:
                self._read[sets] = self._splits(sets)
            self._near[folder] = self._read[sets] if sets else {}
        return self._near[folder].get(folded(stem), "")

    def warnings(self, present: Set[str]) -> list[str]:
        """`present` are the folded stems of the images that are accounted for."""
        absent = [stem for splits in self._read.values() for stem in splits if stem not in present]
        texts = (
            ("The image sets name images that are not there", absent),
            ("Images in two image sets were written to the first only", self._twice),
        )
        return [f"{text}: {len(stems):,}, such as {stems[0]}." for text, stems in texts if stems]

    def _splits(self, sets: Path) -> dict[str, str]:
        splits: dict[str, str] = {}
        for folder in filter(None, (*(_child(sets, task) for task in self._tasks), sets)):
            for split, path in _lists_in(folder):
                self.files.append(path)
                for line in filter(None, map(str.strip, read_text(path).split("\n"))):
                    stem = folded(stem_of(line.replace("\\", "/").rpartition("/")[2]))
                    if splits.setdefault(stem, split) != split and not is_training(split):
                        self._twice.append(stem)
            if splits:
                break
        return splits


def _lists_in(folder: Path) -> list[tuple[str, Path]]:
    """Each list of a split's images, with the split. Those for one class, such as cat_train.txt, are not among them."""
    found = []
    for path in files_in(folder, lambda name: name.lower().endswith(".txt")):
        split = "train_aug" if path.stem.lower() == "train_aug" else split_named(path.stem)
        if split:
            found.append((_FIRST.index(usual) if (usual := usual_name(split)) in _FIRST else len(_FIRST), split, path))
    return [(split, path) for _, split, path in sorted(found)]


def _child(folder: Path, name: str) -> Path | None:
    try:
        return next((each for each in subfolders(folder, None) if each.name.lower() == name.lower()), None)
    except OSError:
        return None
