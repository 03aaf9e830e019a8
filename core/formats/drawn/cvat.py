"""CVAT for images: one XML file with the shapes and tags of all its images."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Reject
from ...records.split_names import split_in
from ...run.jobs import Job
from ...sample import Array, Visibility
from ...storage.walk import files_named, relative_name
from ..annotation.finder import ImageFinder, folded_stem, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, CLASSES, MASKS, Annotations
from ..annotation.objects import Entry, Thing
from ..annotation.tidy import Corners, Size
from ..annotation.xml_files import XML_NAME, first_xml_files, is_cvat, is_voc, number_from, read_xml, size_from, text_at
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, layout_option, list_unreadable
from .drawings import LOOSE_POINTS, Drawings, add_entries, drawn_inventory
from .shapes import FLAGS, Joint, Shape, check_size, checked_points, ellipse, label_from, turned

_YES = ("1", "true", "yes")


def _recognise(path: Path) -> bool:
    files = list(first_xml_files(path))
    return any(map(is_cvat, files)) and not any(map(is_voc, files))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(ImageFinder(images_root(source, options["images"]), job))
    paths = files_named(source, XML_NAME, job, list_unreadable(source, found.rejects)) if source.is_dir() else [source]
    found.files = [path for path in paths if source.is_file() or is_cvat(path)]
    if not found.files:
        raise StudioError("no CVAT file was found here", source, advice=f"It must hold {CVAT.looks_for}.")
    drawings = Drawings(found)
    job.begin("Reading annotations", len(found.files), unit="files")
    for path in found.files:
        job.advance()
        name = relative_name(path, source) if source.is_dir() else path.name
        try:
            _read(read_xml(path), path, split_in(name.split("/")), drawings, job)
        except StudioError as error:
            if len(found.files) == 1:
                raise
            found.rejects.append(Reject.of_error(path, name, error, Cause.BAD_ANNOTATION))
    add_entries(drawings, options, job)
    # A label that was only given to points or tags is no class of objects.
    used = {thing.name for entry in found.entries for thing in entry.things}
    parts = {shape.label for _, shapes in drawings.images for shape in shapes}
    parts |= {tag for entry in found.entries for tag in entry.image.tags}
    drawings.classes = [name for name in dict.fromkeys(drawings.classes) if name in used or name not in parts]
    return drawn_inventory(drawings, options, job)


def _images(
    root: Element, path: Path, split: str, found: Annotations, lost: set[str]
) -> Iterator[tuple[Element, Entry]]:
    """Each that is found, without its objects. The stems of the others are added to `lost`."""
    if root.find("image") is None:
        advice = "Export it as CVAT for images, with its images." if root.find("track") is not None else ""
        raise StudioError("it holds no image elements; CVAT's form for video is not read", path, advice=advice)
    for element in root.iterfind("image"):
        name, own_split = element.get("name", ""), split_in([element.get("subset", "")]) or split
        # A project's export has a folder for each subset, and names repeat between them.
        nested = Path("images", element.get("subset", ""), name)
        try:
            image = found.finder.find(name, path, own_split)
        except StudioError as error:
            if not (path.parent / nested).is_file():
                found.rejects.append(Reject.of_error(path, name, error))
                lost.add(folded_stem(name))
                continue
            image = found.finder.find(nested.as_posix(), path, own_split)
        size = size_from(element.get("width", ""), element.get("height", ""))
        yield element, Entry(image, str(path), (), size, own_split)


def add_upright_boxes(root: Element, path: Path, split: str, found: Annotations) -> set[str]:
    """What the source `voc` takes of such a file. Gives the stems of the images that were left out."""
    lost: set[str] = set()
    for element, entry in _images(root, path, split, found, lost):
        things, notes = [], []
        try:
            for number, shape in enumerate(element, 1):
                place, label = f"{shape.tag} {number}", shape.get("label", "")
                if shape.tag == "box" and not _rotation(shape, place):
                    things.append(Thing(label, _corners(shape, place), place))
                else:
                    notes.append(f"{place} ({label}) is not an upright box: dropped; choose the source cvat to keep it")
        except StudioError as error:
            found.rejects.append(Reject.of_error(path, element.get("name", ""), error, Cause.BAD_ANNOTATION))
            lost.add(folded_stem(entry.image.name))
            continue
        found.entries.append(entry._replace(things=things, notes=notes))
    return lost


def _read(root: Element, path: Path, split: str, drawings: Drawings, job: Job) -> None:
    _read_labels(root, drawings)
    counts: dict[str, set[int]] = {}
    for shape in root.iterfind("image/points"):
        counts.setdefault(label_from(shape.get("label")), set()).add(shape.get("points", "").strip("; ").count(";"))
    ordered = {label for label, each in counts.items() if len(each) == 1 and each != {0}}
    for element, entry in _images(root, path, split, drawings.found, set()):
        job.check()
        shapes, notes, tags = [], [], []
        for number, shape in enumerate(element, 1):
            place, label = f"{shape.tag} {number}", label_from(shape.get("label"))
            try:
                if not label:
                    raise StudioError("it has no label")
                flags = _flags(shape, drawings)
                if shape.tag == "tag":
                    tags.append(label)
                elif not _is_set(shape, "outside"):
                    group = shape.get("group_id", "").strip().lstrip("0")
                    shapes += _shapes(
                        shape, Shape(label, place, group, flags=flags), entry.stated_size, ordered, drawings
                    )
            except StudioError as error:
                notes.append(f"{place}{f' ({label})' if label else ''}: {error.cause}: dropped")
        image = entry.image._replace(tags=tuple(dict.fromkeys(tags)))
        drawings.images.append((entry._replace(image=image, notes=notes), shapes))
    if tracks := root.findall("track"):
        drawings.unwritten["tracks"] += len(tracks)


def _read_labels(root: Element, drawings: Drawings) -> None:
    for label in root.iterfind("meta//labels/label"):
        if not (name := label_from(label.findtext("name"))):
            continue
        if text_at(label, "parent"):
            drawings.joints.append(name)
        elif text_at(label, "type").lower() != "tag":
            drawings.classes.append(name)
        if (svg := label.find("svg")) is not None:
            drawings.bones += _bones("".join([svg.text or "", *(tostring(each, "unicode") for each in svg)]))


def _bones(svg: str) -> list[tuple[str, str]]:
    """A skeleton's label has a drawing of it, in which lines join numbered nodes."""
    elements = [dict(re.findall(r'data-([\w-]+)="([^"]*)"', each)) for each in svg.split("<")]
    names = {each.get("node-id"): each["label-name"] for each in elements if "label-name" in each}
    ends = ((each.get("node-from", ""), each.get("node-to", "")) for each in elements)
    return [(names[a], names[b]) for a, b in ends if a in names and b in names]


def _is_set(element: Element, name: str) -> bool:
    return element.get(name, "").strip().lower() in _YES


def _flags(shape: Element, drawings: Drawings) -> frozenset[str]:
    values = [(each.get("name", ""), (each.text or "").strip().lower()) for each in shape.iter("attribute")]
    drawings.unwritten.update(f"the attribute {name}" for name, value in values if value and name.lower() not in FLAGS)
    if _is_set(shape, "occluded") and shape.tag not in ("points", "skeleton"):
        drawings.unwritten["that a shape is occluded"] += 1
    return frozenset(name.lower() for name, value in values if name.lower() in FLAGS and value in _YES)


def _numbers(element: Element, place: str, *names: str) -> list[float]:
    return [number_from(element.get(name, "").strip(), f"the {name} of {place}") for name in names]


def _rotation(element: Element, place: str) -> float:
    return number_from(element.get("rotation") or "0", f"the rotation of {place}")


def _corners(element: Element, place: str) -> Corners:
    x0, y0, x1, y1 = _numbers(element, place, "xtl", "ytl", "xbr", "ybr")
    return x0, y0, x1, y1


def _points(element: Element) -> Array:
    return checked_points([pair.split(",") for pair in element.get("points", "").split(";") if pair.strip()])


def _joint(element: Element, point: Array) -> Joint:
    return Joint(point[0], point[1], Visibility.HIDDEN if _is_set(element, "occluded") else Visibility.VISIBLE)


def _shapes(element: Element, shape: Shape, size: Size | None, ordered: Set[str], drawings: Drawings) -> list[Shape]:
    """`ordered` are the labels whose shapes all have one number of points, which are then different joints."""
    place, label = shape.place, shape.label
    match element.tag:
        case "box":
            x0, y0, x1, y1 = corners = _corners(element, place)
            if not (degrees := _rotation(element, place) % 360):
                return [shape._replace(corners=corners)]
            return [
                shape.outlined(
                    checked_points(turned(checked_points([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]), degrees))
                )
            ]
        case "ellipse":
            centre, radii = checked_points(np.reshape(_numbers(element, place, "cx", "cy", "rx", "ry"), (2, 2)))
            return [shape.outlined(checked_points(turned(ellipse(centre, radii), _rotation(element, place) % 360)))]
        case "polygon":
            return [shape.outlined(_points(element))]
        case "mask":
            return [_masked(element, shape, size)]
        case "points":
            joints = [_joint(element, point) for point in _points(element)]
            if label in ordered:
                return [
                    shape._replace(joints={f"{label} {n}": each for n, each in enumerate(joints, 1)}, is_point=True)
                ]
            return [shape._replace(joints={label: joint}, is_point=True) for joint in joints]
        case "skeleton":
            there = [each for each in element.iterfind("points") if not _is_set(each, "outside")]
            if not there:
                raise StudioError("no joint is labelled")
            return [shape._replace(joints={label_from(e.get("label")): _joint(e, _points(e)[0]) for e in there})]
    drawings.unwritten[f"shapes of the type {element.tag}"] += 1
    raise StudioError(f"the records have no place for a {element.tag}")


def _masked(element: Element, shape: Shape, size: Size | None) -> Shape:
    """Its runs go along the rows of its own box, and start with the background."""
    box = checked_points(np.reshape(_numbers(element, shape.place, "left", "top", "width", "height"), (2, 2)))
    left, top, width, height = box.astype(int).ravel().tolist()
    words = re.findall(r"[^\s,;]+", element.get("rle", ""))
    if not all(re.fullmatch("[0-9]{1,10}", word) for word in words):
        raise StudioError("its runs are not whole numbers")
    counts = list(map(int, words))
    # The first releases with masks stated a width and a height that were one too small.
    if sum(counts) == (width + 1) * (height + 1):
        width, height = width + 1, height + 1
    check_size((width, height))
    if sum(counts) != width * height:
        raise StudioError(f"its runs do not add up to {width} x {height} pixels")
    return shape.masked(np.repeat(np.arange(len(counts)) % 2 == 1, counts).reshape(height, width), left, top, size)


CVAT = Source(
    "cvat",
    "CVAT",
    "an XML file in the form CVAT for images",
    _recognise,
    _scan,
    (layout_option("detection"), *ANNOTATION_OPTIONS, MASKS, LOOSE_POINTS, CLASSES, *PICTURE_OPTIONS),
)
