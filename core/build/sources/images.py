"""Folders of images: class/image, split/class/image, or images alone."""

from __future__ import annotations

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import MediaError, StudioError
from ...jobs import Job
from ...media.images import image_format, picture_from_bytes
from ...records.framing import MAX_RECORD_BYTES
from ...sample import Label, Sample
from ...shards.plan import Item, Reject
from ..options import PICTURE_OPTIONS, layout_option
from ..source import Inventory, Source
from ..walk import IMAGE_NAME, glimpse, walk

_SPLIT_WORDS = "trainval|train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?|eval|dev|训练集?|验证集?|测试集?"
_SPLIT_NAME = re.compile(rf"(?:{_SPLIT_WORDS})[_ -]?(?:set|data|images|\d+)?", re.IGNORECASE)
_SPLIT_WITHIN = re.compile(rf"(?<![a-z])(?:{_SPLIT_WORDS})(?![a-z])", re.IGNORECASE)


def _recognise(path: Path) -> bool:
    return any(IMAGE_NAME.search(file.name) for file in glimpse(path))


def _scan(root: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if not root.is_dir():
        raise StudioError("is a file", root, advice="Choose the folder that holds the images.")
    job.begin("Listing images", unit="files")
    rejects: list[Reject] = []
    found: list[tuple[str, int]] = []
    others: list[str] = []
    digest = hashlib.sha256()

    def unreadable(name: str, error: OSError) -> None:
        rejects.append(Reject(str(root / name), name, error.strerror or str(error)))

    for name, entry in walk(root, job, unreadable):
        try:
            status = entry.stat()
            if stat.S_ISREG(status.st_mode) and (IMAGE_NAME.search(name) or _starts_like_an_image(entry.path)):
                found.append((name, status.st_size))
                digest.update(ascii((name, status.st_size, status.st_mtime_ns)).encode())
            else:
                others.append(name)
        except OSError as error:
            unreadable(name, error)
    if not found:
        raise StudioError("no image was found here", root, advice=f"It must hold {IMAGES.looks_for}.")

    folders = list(dict.fromkeys(name.rpartition("/")[0] for name, _ in found))
    places = places_of(folders)
    numbers = number_classes({name for _, name in places.values() if name})
    items = []
    for name, size in found:
        job.check()
        if place := places.get(name.rpartition("/")[0]):
            items.append(Item(name, size, place[0], label=numbers.get(place[1]), data=place[1]))
        else:
            rejects.append(Reject(str(root / name), name, "it lies beside the class folders, so it has no class"))
    warnings = [f"Passed over {len(others):,} that are not images, such as {others[0]}."] if len(others) > 1 else []
    warnings += [f"Passed over {others[0]}, which is not an image."] if len(others) == 1 else []
    if any(folder.count("/") > bool(split) for folder, (split, _) in places.items()):
        warnings.append("Some class folders have folders within them, whose images count as that class.")
    classes = dict(sorted((number, name) for name, number in numbers.items()))
    return Inventory(items, partial(_read, str(root)), digest.hexdigest(), classes, rejects, warnings)


def _starts_like_an_image(path: str) -> bool:
    with open(path, "rb") as file:
        return image_format(file.read(32)) is not None


def places_of(folders: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The split and the class of each folder that holds images, but for one beside class folders."""
    paths = {folder: folder.split("/") for folder in folders if folder}
    tops = {parts[0] for parts in paths.values()}
    nested = {parts[0] for parts in paths.values() if len(parts) > 1}
    # A class can be called train too, but then it holds images and stands among other things.
    has_splits = all(_SPLIT_NAME.fullmatch(top) for top in tops) or (
        any(_SPLIT_WITHIN.search(top) for top in nested) and all(_SPLIT_WITHIN.search(top) for top in tops - nested)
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
    if item.size > MAX_RECORD_BYTES:
        raise MediaError("the file is past the limit of 2 GiB for a record")
    with open(os.path.join(root, item.name), "rb", buffering=0) as file:
        picture = picture_from_bytes("image", file.read())
    yield Sample(item.name, (picture,), labels=() if item.label is None else (Label(item.label, item.data),))


IMAGES = Source(
    "images",
    "Image folders",
    "images as class/image or split/class/image, or images alone",
    _recognise,
    _scan,
    (layout_option("classification", "simple", "minimal", "webface"), *PICTURE_OPTIONS),
)
