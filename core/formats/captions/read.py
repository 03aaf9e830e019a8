"""Captions from JSON, from a list, or from a text file for each image."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Reject
from ...records.manifest import MANIFEST_NAME
from ...records.split_names import split_in, split_named, split_of_file
from ...run.jobs import Job
from ...storage.cells import DECIMAL
from ...storage.files import folded
from ...storage.text import read_text
from ...storage.walk import IMAGE_NAME, files_named, relative_name, spot
from ..annotation.described import LAYOUT, Described, described_inventory
from ..annotation.finder import IMAGES_FOLDER, Found, ImageFinder, images_root, stem_of
from ..annotation.inventory import OWN_SPLITS, UNANNOTATED, Annotations
from ..annotation.json_files import ends_of
from ..common.columns import COLUMNS
from ..common.pictures import PICTURE_OPTIONS
from ..csv.delimited import AS_DATA, HEADER_LINE, SEPARATOR, start_of
from ..csv.lists import is_prose
from ..csv.read import scan_tables
from ..csv.tables import caption_lists, names_images_here, tables_in
from ..source import Inventory, Source, list_unreadable
from .json_forms import ANY_JSON_NAME, has_captions, has_objects, read_stated

_UNCAPTIONED = replace(
    UNANNOTATED, label="Images without a caption", help="skip leaves them out, and keep writes them with no text",
    default="skip", titles={"keep": "Write them", "skip": "Leave them out"}, notes={},
)  # fmt: skip
_FOR_LISTS = (COLUMNS, SEPARATOR, DECIMAL, HEADER_LINE, AS_DATA)
_TEXT_NAME = re.compile(r"\.(txt|captions?)$", re.IGNORECASE)
_RELEVANT = re.compile(f"{_TEXT_NAME.pattern}|{ANY_JSON_NAME.pattern}", re.IGNORECASE)
_SNIFFED_FILES = 30


def _recognise(path: Path) -> bool:
    ends = [ends_of(file) for file in islice(spot(path, ANY_JSON_NAME), _SNIFFED_FILES) if file.name != MANIFEST_NAME]
    if any(map(has_objects, ends)):
        return False
    if any(map(has_captions, ends)):
        return True
    if lists := caption_lists(path):
        return path.is_file() or names_images_here(lists, path)
    return path.is_dir() and _has_texts_beside(path)


def _has_texts_beside(folder: Path) -> bool:
    """Most images have one, and most of those are words: not rows of numbers, nor the name of a class."""
    texts = {_stem(file): file for file in spot(folder, _TEXT_NAME)}
    images = list(spot(folder, IMAGE_NAME)) if texts else []
    some = images[:: len(images) // _SNIFFED_FILES + 1]
    # In a huge folder, the texts that were seen are not those of the images that were.
    beside = (texts.get(_stem(image)) or image.with_suffix(".txt") for image in some)
    starts = [start_of(file)[:1000].strip().partition("\n")[0] for file in dict.fromkeys(beside) if file.is_file()]
    return 2 * len(starts) >= len({_stem(image) for image in some}) and is_prose(list(filter(None, starts)), 2)


def _stem(path: Path) -> str:
    """The same for a.jpg, a.txt and a.jpg.txt."""
    return folded(stem_of(_TEXT_NAME.sub("", path.name)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    rejects: list[Reject] = []
    files = files_named(source, _RELEVANT, job, list_unreadable(source, rejects)) if source.is_dir() else [source]
    named = [path for path in files if ANY_JSON_NAME.search(path.name) and path.name != MANIFEST_NAME]
    if documents := [path for path in named if source.is_file() or has_captions(ends_of(path))]:
        inventory = captions_in_json(source, documents, options, job)
    elif source.is_file() or caption_lists(source) or (tables_in(source) and not _has_texts_beside(source)):
        lists = caption_lists(source) or tables_in(source)
        inventory = replace(scan_tables(source, lists, options, job, of_captions=True), variety="CSV")
        inventory = _without_bare(inventory, options)
    else:
        inventory = _beside(source, [path for path in files if _TEXT_NAME.search(path.name)], options, job)
    return replace(inventory, rejects=[*rejects, *inventory.rejects])


def captions_in_json(source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job) -> Inventory:
    """Also for a source that comes upon such files, as `coco` does. `paths` lie in `source`, or are it."""
    found = Annotations(ImageFinder(images_root(source, options[IMAGES_FOLDER.name]), job), files=list(paths))
    captions: dict[tuple[Found, str], list[str]] = {}
    job.begin("Reading annotations", len(paths), unit="files")
    for path in paths:
        job.advance()
        try:
            for image, split, texts in _found_in(path, _split_of(path, source), found, job):
                captions.setdefault((image, split), []).extend(texts)
        except StudioError as error:
            if len(paths) == 1:
                raise
            found.rejects.append(Reject.of_error(path, relative_name(path, source), error, Cause.BAD_ANNOTATION))
    variety = "JSON" if paths[0].suffix.lower() == ".json" else "JSON Lines"
    return replace(_inventory(captions, found, options, job), variety=variety)


def _found_in(path: Path, split: str, found: Annotations, job: Job) -> Iterator[tuple[Found, str, list[str]]]:
    by_name: dict[tuple[str, str], list[str]] = {}
    for each in read_stated(path, found, job):
        by_name.setdefault((each.image, each.split or split), []).extend(each.captions)
    if by_name and not any(by_name.values()):
        raise StudioError("holds no captions", path, advice="They must be under a key such as caption or text.")
    missing = []
    for (name, own), texts in by_name.items():
        job.check()
        try:
            yield found.finder.find(name, path, own), own, texts
        except StudioError as error:
            missing.append(Reject.of_error(path, name, error))
    if missing and len(missing) == len(by_name):
        cause = f"none of its images can be used, {len(missing):,} in all: {missing[0].reason}"
        raise StudioError(cause, path, advice="Give the images folder.")
    found.rejects += missing


def _split_of(path: Path, source: Path) -> str:
    return split_of_file(path, source) or split_named(path.parent.name)


def _beside(source: Path, texts: Sequence[Path], options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(finder := ImageFinder(images_root(source, options[IMAGES_FOLDER.name]), job))
    captions: dict[tuple[Found, str], list[str]] = {}
    folders = {path.parent for path in texts if finder.has_stem(path.stem)}
    if not folders:
        raise StudioError("no captions were found here", source, advice=f"It must hold {CAPTIONS.looks_for}.")
    job.begin("Reading annotations", len(texts), unit="files")
    unread = set()
    for path in texts:
        job.advance()
        name = relative_name(path, source)
        if path.parent not in folders or (not finder.has_stem(path.stem) and _is_note(path)):
            continue
        split = split_in(name.split("/")[:-1])
        try:
            image = finder.find(path.stem, path, split)
            unread.add(image.relative)
            lines = read_text(path).rstrip("\x1a").split("\n")
            if any("\0" in line for line in lines):
                raise StudioError("it is not text")
            captions.setdefault((image, split), []).extend(filter(None, map(str.strip, lines)))
            found.files.append(path)
        except StudioError as error:
            found.rejects.append(Reject.of_error(path, name, error, Cause.BAD_ANNOTATION))
    firsts = [each[0] for each in captions.values() if each]
    if firsts and not is_prose(firsts, 1):
        raise StudioError(f"its text files hold numbers, such as {firsts[0][:40]!r}, and not captions", source)
    for relative in finder.files:
        if relative not in unread and not finder.is_mask(relative):
            captions[finder.listed(relative), split_in(relative.split("/")[:-1])] = []
    return _inventory(captions, found, options, job)


def _is_note(path: Path) -> bool:
    return bool(re.match("readme|licen[cs]e|notes?|classes|labels", path.name, re.IGNORECASE))


def _inventory(
    captions: Mapping[tuple[Found, str], list[str]], found: Annotations, options: Mapping[str, Any], job: Job
) -> Inventory:
    images: dict[tuple[str, str], Described] = {}
    taken = set[str]()
    for (image, split), texts in captions.items():
        if known := images.get((image.path, split)):
            images[image.path, split] = replace(known, captions=[*(known.captions or ()), *texts])
            continue
        name = f"{image.relative} ({split})" if image.relative in taken else image.relative
        images[image.path, split] = Described(name, image, split, captions=texts)
        taken.add(name)
    inventory = described_inventory(list(images.values()), found, options, job)
    return _without_bare(replace(inventory, layout=LAYOUT, idle=[each.name for each in _FOR_LISTS]), options)


def _without_bare(inventory: Inventory, options: Mapping[str, Any]) -> Inventory:
    if not (bare := [item.data.image for item in inventory.items if not item.data.captions]):
        return inventory
    if (chosen := options.get(_UNCAPTIONED.name)) == "keep":
        text = f"Images with no caption were written without one: {len(bare):,}, such as {bare[0].relative}."
        return replace(inventory, warnings=[*inventory.warnings, text])
    remedy = {_UNCAPTIONED.name: "keep"} if chosen else None
    rejects = [Reject(e.path, e.relative, "it has no caption", cause=Cause.UNANNOTATED, remedy=remedy) for e in bare]
    items = [item for item in inventory.items if item.data.captions]
    return replace(inventory, items=items, rejects=[*inventory.rejects, *rejects])


CAPTIONS = Source(
    "captions",
    "Captions",
    "images with their captions in a list, in JSON or in a text file each",
    _recognise,
    _scan,
    (IMAGES_FOLDER, _UNCAPTIONED, OWN_SPLITS, *_FOR_LISTS, *PICTURE_OPTIONS),
)
