"""Find the image that an annotation means, though its extension, letter case, slashes or root may be wrong."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...errors import StudioError
from ...options import Form, Option
from ...output.causes import Cause, Unfit
from ...records.split_names import split_in, usual_name
from ...run.jobs import Job
from ...storage.files import counted, folded
from ...storage.image_index import shared_end
from ...storage.walk import IMAGE_NAME, glimpse, is_image_name, walk

IMAGES_FOLDER = Option(
    "images", "Images folder", "Where the images are, if not near the annotations", Form.PATH, unset="Near the source"
)
_MASK_FOLDER = re.compile(r"segmentation(class|object)\w*|masks|panoptic_\w+|\w+_pixelmaps", re.IGNORECASE)
_ANNOTATION_FOLDER = re.compile(r"annotations?|labels?", re.IGNORECASE)


class Found(NamedTuple):
    path: str
    relative: str
    """To the finder's root, with forward slashes."""
    name: str
    """The end of the path: as much of it as the annotation gave, and at least the file's name."""
    embedded: bool = False
    """`path` is the annotation file, which holds the image."""
    tags: tuple[str, ...] = ()
    """What a labelling tool says of the whole image."""


class _Folder(NamedTuple):
    parts: tuple[str, ...]
    split: str
    masks: bool


def images_root(source: Path, chosen: str | None) -> Path:
    """The chosen folder, or else the source's own, or the one above where that holds no images."""
    if chosen:
        if not os.path.isdir(chosen):
            raise StudioError("the images folder is not there", chosen)
        return Path(chosen)
    folder = source if source.is_dir() else source.parent
    if any(IMAGE_NAME.search(file.name) and not _MASK_FOLDER.fullmatch(file.parent.name) for file in glimpse(folder)):
        return folder
    return folder.parent.parent if _ANNOTATION_FOLDER.fullmatch(folder.parent.name) else folder.parent


def stem_of(name: str) -> str:
    return IMAGE_NAME.sub("", name)


def folded_stem(path: str) -> str:
    return folded(stem_of(re.split(r"[\\/]", path)[-1]))


class ImageFinder:
    """Lists the images under `root` once. Ask it with `find`, and pass its `warnings` on to the user."""

    def __init__(self, root: Path, job: Job) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        job.begin("Listing images", unit="files")
        self.files = [name for name, _ in walk(root, job, lambda *_: None, is_image_name)]
        """Relative to the root. A folder that cannot be read shows later, as images that are not found."""
        self._by_stem: dict[str, list[str]] = {}
        self._folders: dict[str, _Folder] = {}
        for file in self.files:
            folder, _, name = file.rpartition("/")
            self._by_stem.setdefault(folded(stem_of(name)), []).append(file)
            self._folder(folder)
        self._filled = {folder.parts for folder in self._folders.values()}
        self._holders = {parts[-1] for parts in self._filled if parts}
        self.splits = {folder.split for folder in self._folders.values()} - {""}
        """Those that have a folder of images, by their usual names."""
        self._slips: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def listed(self, relative: str) -> Found:
        """One of `files`."""
        return Found(self._prefix + relative.replace("/", os.sep), relative, relative.rpartition("/")[2])

    def is_mask(self, relative: str) -> bool:
        return self._folder(relative.rpartition("/")[0]).masks

    def has_stem(self, name: str) -> bool:
        return folded_stem(name) in self._by_stem

    def find(self, stated: str, annotation: Path, split: str = "") -> Found:
        """`stated` may lack an extension. Raises when no file fits, or when two fit equally well."""
        text = stated.strip().replace("\\", "/")
        if not self.has_stem(text) and self.has_stem(plain := unquote(text.partition("?")[0])):
            text = plain
        *folders, name = [part for part in text.split("/") if part not in ("", ".")] or [""]
        home = os.path.dirname(annotation)
        if folders or not self.has_stem(name):
            for start in (home, self._prefix):
                path = os.path.normpath(os.path.join(start, text))
                # A path that starts with two slashes would have Windows call another machine.
                if not text.startswith("//") and os.path.isfile(path):
                    relative = path.removeprefix(self._prefix).replace(os.sep, "/")
                    self._note(stated, relative, ["slashes"] * ("\\" in stated))
                    inside = not os.path.isabs(text) and ".." not in folders
                    return Found(path, relative, "/".join([*folders, name]) if inside else name)
        place = (home + os.sep).removeprefix(self._prefix) if (home + os.sep).startswith(self._prefix) else ""
        near = self._folder(place.replace(os.sep, "/").rstrip("/"))
        wanted = [folded(part) for part in folders]
        file = self._choose(stated, name, wanted, near, usual_name(split) or near.split, annotation)
        *above, actual = file.split("/")
        shared = shared_end(wanted, [folded(part) for part in above])
        ending = above[len(above) - shared :]
        slips = {
            "extension": bool(IMAGE_NAME.search(name)) and folded(actual) != folded(name),
            "letter case": (actual != name if folded(actual) == folded(name) else stem_of(actual) != stem_of(name))
            or ending != folders[len(folders) - shared :],
            "slashes": "\\" in stated,
            "root": shared < len(folders),
        }
        self._note(stated, file, [slip for slip, made in slips.items() if made])
        return self.listed(file)._replace(name="/".join([*ending, actual]) if shared == len(folders) else actual)

    def warnings(self) -> list[str]:
        return [
            f"Found {counted(count, 'image')} in spite of the wrong {slips}, such as {self._examples[slips]}."
            for slips, count in self._slips.items()
        ]

    def _choose(
        self, stated: str, name: str, wanted: Sequence[str], near: _Folder, split: str, annotation: Path
    ) -> str:
        ranks: dict[str, tuple[int, ...]] = {}
        elsewhere = ""
        for file in self._by_stem.get(folded(stem_of(name)), ()):
            above, _, actual = file.rpartition("/")
            folder = self._folders[above]
            shared, same_name = shared_end(wanted, folder.parts), folded(actual) == folded(name)
            if folder.masks and not shared and not same_name:
                continue
            # Numbered names repeat from folder to folder, so a file that is missing from its own is not borrowed.
            other_folder = wanted and not shared and wanted[-1] in self._holders
            named = usual_name(split_in(wanted)) or split
            if (
                other_folder
                or (not shared and self._is_anothers(file, folder, near, annotation))
                or (named in self.splits and folder.split not in ("", named))
            ):
                elsewhere = file
                continue
            kinship = len(set(folder.parts) & set(near.parts))
            exact = (same_name, stem_of(actual) == stem_of(name), actual == name)
            own_split = bool(split) and folder.split == split
            ranks[file] = (shared, own_split, not folder.masks, folder.parts == near.parts, kinship, *exact)
        if not ranks:
            also = f"; {elsewhere} has its name, but lies in another folder" if elsewhere else ""
            raise Unfit(f"the image {stated} was not found{also}", why=Cause.MISSING)
        top = max(ranks.values())
        first, *others = (file for file, rank in ranks.items() if rank == top)
        if others:
            could_be = " or ".join([first, *others[:3]])
            raise Unfit(f"the image {stated} is ambiguous: it could be {could_be}", why=Cause.MISSING)
        return first

    def _is_anothers(self, file: str, folder: _Folder, near: _Folder, annotation: Path) -> bool:
        """labels/a/2.txt is not for images/b/2.jpg if there is an images/a, nor a/2.txt for b/2.jpg beside b/2.txt."""
        if not (near.parts and folder.parts) or near.parts[-1] == folder.parts[-1]:
            return False
        twin = (*folder.parts[:-1], near.parts[-1])
        if twin not in self._filled or folded(stem_of(annotation.stem)) != folded(stem_of(file.rpartition("/")[2])):
            return False
        return twin != near.parts or os.path.exists(self._prefix + stem_of(file) + annotation.suffix)

    def _folder(self, relative: str) -> _Folder:
        if relative not in self._folders:
            parts = relative.split("/") if relative else []
            masks = bool(parts and _MASK_FOLDER.fullmatch(parts[-1]))
            self._folders[relative] = _Folder(tuple(map(folded, parts)), usual_name(split_in(parts)), masks)
        return self._folders[relative]

    def _note(self, stated: str, file: str, slips: Sequence[str]) -> None:
        if slips:
            self._slips[kind := " and ".join(slips)] += 1
            self._examples.setdefault(kind, f"{file} for {stated}")
