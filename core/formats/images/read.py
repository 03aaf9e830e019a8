"""Folders of images: class/image, split/class/image, or images alone."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...media.images import image_format
from ...output.causes import Cause
from ...output.plan import Item, Reject
from ...records.split_names import split_in, split_named
from ...run.jobs import Job
from ...sample import Label, Sample
from ...storage.stamp import Stamp, facts_of
from ...storage.walk import glimpse, is_image_name, subfolders, walk_in_runs
from ..common.pictures import PICTURE_OPTIONS, read_picture
from ..source import Inventory, Source, layout_option, list_unreadable


@dataclass(frozen=True)
class ImagesInventory(Inventory):
    others: Sequence[str] = ()
    """The files that are not images. `scan_source` says what they are, and need not walk the folders again."""


def _recognise(path: Path) -> bool:
    return any(is_image_name(file.name) for file in glimpse(path))


def _scan(root: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if not root.is_dir():
        raise StudioError("is a file", root, advice="Choose the folder that holds the images.")
    job.begin("Listing images", unit="files")
    rejects: list[Reject] = []
    found: list[tuple[str, list[str], list[int]]] = []
    others: list[str] = []
    stamp = Stamp(root)
    unreadable = list_unreadable(root, rejects)
    for prefix, entries in walk_in_runs(root, job, unreadable):
        names, sizes = [], []
        for entry in entries:
            name = prefix + entry.name
            try:
                status = entry.stat()
                if stat.S_ISREG(status.st_mode) and (is_image_name(name) or _starts_like_an_image(entry.path)):
                    names.append(name)
                    sizes.append(status.st_size)
                    stamp.add(name, facts_of(status))
                else:
                    others.append(name)
            except OSError as error:
                unreadable(name, error)
        if names:
            found.append((prefix[:-1], names, sizes))
    if not found:
        raise StudioError("no image was found here", root, advice=f"It must hold {IMAGES.looks_for}.")

    places, warnings = class_places([names[0] for _, names, _ in found])
    numbers = number_classes({name for _, name in places.values() if name})
    items: list[Item] = []
    for folder, names, sizes in found:
        job.check()
        if place := places.get(folder):
            alike = Item("", split=place[0], label=numbers.get(place[1]), data=place[1])[2:]
            items += map(Item._make, zip(names, sizes, *map(repeat, alike), strict=False))
        else:
            reason = "it lies beside the class folders, so it has no class"
            rejects += [Reject(str(root / name), name, reason, cause=Cause.NO_CLASS) for name in names]
    if empty := _empty_classes(root, places):
        listed = ", ".join(empty[:5]) + "…" * (len(empty) > 5)
        warnings.append(f"A folder without images is not a class, and takes no label number: {listed}.")
    if numbers and (bare := list(dict.fromkeys(split for split, name in places.values() if not name))):
        warnings.append(f"There are no class folders in {', '.join(bare)}, so those records have no label.")
    classes = dict(sorted((number, name) for name, number in numbers.items()))
    return ImagesInventory(items, partial(_read, str(root)), stamp, classes, rejects, warnings, others=others)


def _starts_like_an_image(path: str) -> bool:
    with open(path, "rb") as file:
        return image_format(file.read(32)) is not None


def class_places(files: Sequence[str]) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """The split and the class of each folder that holds one of these files, and warnings about them."""
    inner = _unwrapped(list(dict.fromkeys(name.rpartition("/")[0] for name in files)))
    inner_places, warnings = places_of(list(inner.values())), []
    places = {folder: inner_places[path] for folder, path in inner.items() if path in inner_places}
    if any(folder.count("/") > bool(split) for folder, (split, _) in inner_places.items()):
        warnings.append("Some class folders have folders within them, whose files count as that class.")
    if wrapped := next((folder for folder in places if inner[folder] != folder), None):
        warnings.append(f"Folders that only wrap the others are looked through: {wrapped} is read as {inner[wrapped]}.")
    return places, warnings


def _unwrapped(folders: Sequence[str]) -> dict[str, str]:
    """Each folder's path without those that unpacking leaves round the data: archive/cat, or train/train/cat."""
    doubled = {top for top in {folder.partition("/")[0] for folder in folders} if top}
    doubled -= {parts[0] for parts in (folder.split("/") for folder in folders) if parts[1:2] != parts[:1]}
    best = {folder: folder.partition("/")[2] if folder.partition("/")[0] in doubled else folder for folder in folders}
    paths, places = best, places_of(list(best.values()))
    told_apart = _variety(places)
    # One class is no classification, so the classes are sought further down.
    while len({name for _, name in places.values() if name}) == 1:
        shorter = {}
        for path, (split, name) in places.items():
            parts = path.split("/")
            if name:
                if len(parts) == 1 + bool(split):
                    return best
                del parts[bool(split)]
            shorter[path] = "/".join(parts)
        paths = {folder: shorter.get(path, path) for folder, path in paths.items()}
        places = places_of(list(paths.values()))
        if _variety(places) > told_apart:
            best, told_apart = paths, _variety(places)
    return best


def _variety(places: Mapping[str, tuple[str, str]]) -> int:
    return len({split for split, _ in places.values()}) + len({name for _, name in places.values()})


def _empty_classes(root: Path, places: Mapping[str, tuple[str, str]]) -> list[str]:
    """Folders without an image that stand beside class folders. Other tools would give them a number."""
    used = {part for folder in places for part in folder.split("/")}
    parents = {f"/{folder}/".rpartition(f"/{name}/")[0].lstrip("/") for folder, (_, name) in places.items() if name}
    return sorted({folder.name for parent in parents for folder in subfolders(root / parent, None)} - used)


def places_of(folders: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The split and the class of each folder that holds images, but for one beside class folders."""
    paths = {folder: folder.split("/") for folder in folders if folder}
    tops = {parts[0] for parts in paths.values()}
    nested = {parts[0] for parts in paths.values() if len(parts) > 1}
    # A class can be called train too, but then it holds images and stands among other things.
    # Nor do car/images and train/images make two splits of one class.
    named = {top for top in tops if split_in([top.lower()]) or split_in([top], strict=True)}
    several_classes = len({parts[1] for parts in paths.values() if len(parts) > 1}) > 1
    has_splits = all(split_named(top, after=r"data|images|\d+") for top in tops) or (
        bool(named & nested) and tops - nested <= named and (several_classes or named == tops)
    )
    if not paths:
        return {"": ("", "")}
    if not has_splits:
        return {folder: ("", parts[0]) for folder, parts in paths.items()}
    return {
        folder: (parts[0], parts[1] if len(parts) > 1 else "")
        for folder, parts in paths.items()
        if len(parts) > 1 or parts[0] not in nested
    }


def number_classes(names: Iterable[str]) -> dict[str, int]:
    ordered = sorted(names)
    if all(re.fullmatch(r"-?[0-9]{1,18}", name) for name in ordered) and len(set(map(int, ordered))) == len(ordered):
        return {name: int(name) for name in ordered}
    return {name: number for number, name in enumerate(ordered)}


def _read(root: str, item: Item) -> Iterator[Sample]:
    picture = read_picture(os.path.join(root, item.name))
    yield Sample(item.name, (picture,), labels=() if item.label is None else (Label(item.label, item.data),))


IMAGES = Source(
    "images",
    "Image folders",
    "images as class/image or split/class/image, or images alone",
    _recognise,
    _scan,
    (layout_option("classification", "simple", "minimal", "webface"), *PICTURE_OPTIONS),
)
