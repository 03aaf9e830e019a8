"""labelme: a JSON file of shapes for each image."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...media.images import decode_gray
from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ...records.split_names import split_in
from ...run.jobs import Job
from ...sample import Visibility
from ...storage.walk import files_named, relative_name
from ..annotation.finder import Found, ImageFinder, folded_stem, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, CLASSES, MASKS, UNANNOTATED, Annotations, add_unannotated
from ..annotation.json_files import JSON_NAME, ends_of, ends_under, read_json
from ..annotation.matching import MATCH_BY, Matcher
from ..annotation.objects import Entry
from ..annotation.tidy import Size
from ..annotation.xml_files import size_from
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, layout_option, list_unreadable
from .drawings import LOOSE_POINTS, Drawings, add_entries, drawn_inventory
from .embedded import from_base64
from .shapes import FLAGS, Joint, Shape, checked_points, ellipse, label_from

_FILE_FIELDS = {"version", "flags", "shapes", "imagepath", "imagedata", "imagewidth", "imageheight"}
_SHAPE_FIELDS = {"label", "points", "group_id", "shape_type", "flags", "mask", *FLAGS}
_COLOUR = re.compile("(line|fill)_?color")
_NO_OBJECTS = ("__ignore__", "_background_")
_POLYGONS = ("polygon", "rotation", "oriented_rectangle")


def is_labelme(ends: str) -> bool:
    return all(
        re.search(key, ends, re.IGNORECASE) for key in (r'"shapes"\s*:\s*\[', r'"(image(path|data)|shape_type)"')
    )


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(ImageFinder(images_root(source, options["images"]), job))
    paths = files_named(source, JSON_NAME, job, list_unreadable(source, found.rejects)) if source.is_dir() else [source]
    drawings, matcher, claimed = Drawings(found), Matcher(found.finder, options[MATCH_BY.name]), set[str]()
    job.begin("Reading annotations", len(paths), unit="files")
    for path in paths:
        job.advance()
        name = relative_name(path, source) if source.is_dir() else path.name
        try:
            # A file that is cut short is known by the image beside it.
            if source.is_file() or found.finder.has_stem(path.stem) or is_labelme(ends_of(path)):
                found.files.append(path)
                _read(path, name, drawings, matcher, claimed)
        except (StudioError, OSError) as error:
            found.rejects.append(Reject.of_error(path, name, error, Cause.BAD_ANNOTATION))
            claimed.add(folded_stem(path.stem))
    if not found.files:
        raise StudioError("no labelme file was found here", source, advice=f"It must hold {LABELME.looks_for}.")
    found.warnings += matcher.warnings("JSON")
    if inner := [entry.image.name for entry, _ in drawings.images if entry.image.embedded]:
        text = f"Images that were not found were taken from imageData: {len(inner):,}, such as {inner[0]}."
        found.warnings.append(text)
    add_entries(drawings, options, job)
    if source.is_dir():
        add_unannotated(found, claimed, lambda image: split_in(image.relative.split("/")[:-1]), options)
    return drawn_inventory(drawings, options, job)


def _lowered(fields: Any) -> dict[str, Any]:
    return {key.lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _read(path: Path, name: str, drawings: Drawings, matcher: Matcher, claimed: set[str]) -> None:
    document = _lowered(read_json(path, dict))
    if not isinstance(document.get("shapes"), list):
        raise StudioError("it has no list of shapes")
    stated, split = str(document.get("imagepath") or ""), split_in(name.split("/")[:-1])
    try:
        image = matcher.image_of(stated, path, split)
    except Unfit as error:
        if error.why is not Cause.MISSING or not document.get("imagedata"):
            claimed.add(folded_stem(stated))
            raise
        image = Found(str(path), name, re.split(r"[\\/]", stated)[-1] or path.stem, embedded=True)
    size = size_from(str(document.get("imagewidth")), str(document.get("imageheight")))
    shapes, notes = [], []
    for number, given in enumerate(document["shapes"], 1):
        fields = _lowered(given)
        label = label_from(fields.get("label"))
        if label in _NO_OBJECTS:
            drawings.unwritten[f"regions called {label}"] += 1
            continue
        try:
            shapes.append(_shape(fields, label, f"shape {number}", size, drawings))
        except StudioError as error:
            notes.append(f"shape {number}{f' ({label})' if label else ''}: {error.cause}: dropped")
    _note_unwritten(document, _FILE_FIELDS, drawings)
    image = image._replace(tags=tuple(_raised(document.get("flags"))))
    drawings.images.append((Entry(image, str(path), (), size, split, notes=notes), shapes))


def _raised(flags: Any) -> list[str]:
    return [name for name, value in flags.items() if value] if isinstance(flags, dict) else []


def _note_unwritten(fields: Mapping[str, Any], used: set[str], drawings: Drawings) -> None:
    filled = (key for key, value in fields.items() if key not in used and value not in (None, "", [], {}))
    drawings.unwritten.update(f"the field {key}" for key in filled if not _COLOUR.fullmatch(key))


def _shape(fields: Mapping[str, Any], label: str, place: str, size: Size | None, drawings: Drawings) -> Shape:
    if not label:
        raise StudioError("it has no label")
    kind, points = str(fields.get("shape_type") or "polygon").strip().lower(), checked_points(fields.get("points"))
    flags = [*_raised(fields.get("flags")), *(flag for flag in FLAGS if fields.get(flag))]
    known = {flag.lower() for flag in flags} & FLAGS
    group = "" if fields.get("group_id") is None else str(fields["group_id"])
    shape = Shape(label, place, group, flags=known)
    drawings.unwritten.update(f"the flag {flag}" for flag in flags if flag.lower() not in known)
    _note_unwritten(fields, _SHAPE_FIELDS, drawings)
    match kind, len(points):
        case "rectangle", 2 | 4:
            return shape.boxed(points)
        case "circle", 2:
            return shape.outlined(ellipse(points[0], np.array(math.dist(*points))))
        case "point", 1:
            return shape._replace(joints={label: Joint(points[0, 0], points[0, 1], Visibility.VISIBLE)}, is_point=True)
        case "mask", 2:
            left, top = points.min(axis=0).astype(int).tolist()
            return shape.masked(
                np.atleast_3d(decode_gray(from_base64(str(fields.get("mask")))))[..., 0], left, top, size
            )
        case "rectangle" | "circle" | "point" | "mask", count:
            raise StudioError(f"a {kind} cannot have {count} points")
    if kind in _POLYGONS:
        return shape.outlined(points)
    drawings.unwritten[f"shapes of the type {kind}"] += 1
    raise StudioError(f"the records have no place for a {kind}")


LABELME = Source(
    "labelme",
    "labelme",
    "a JSON file of shapes for each image",
    lambda path: any(map(is_labelme, ends_under(path))),
    _scan,
    (
        layout_option("detection"), *ANNOTATION_OPTIONS, MASKS, LOOSE_POINTS, CLASSES, MATCH_BY, UNANNOTATED,
        *PICTURE_OPTIONS,
    ),
)  # fmt: skip
