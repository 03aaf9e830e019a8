"""PASCAL VOC: one XML file an image, as in VOCdevkit and from labelImg. Also CVAT's one XML file for all images."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ..errors import StudioError
from ..options import Form, Option
from ..output.plan import Reject
from ..records.split_names import split_in
from ..run.jobs import Job
from ..storage.files import folded
from ..storage.text import read_text
from ..storage.walk import files_named, spot
from .annotation.finder import Found, ImageFinder, images_root, stem_of
from .annotation.image_sets import ImageSets
from .annotation.inventory import (
    ANNOTATION_OPTIONS,
    CLASSES,
    UNANNOTATED,
    Annotations,
    add_unannotated,
    chosen_classes,
    inventory_of,
)
from .annotation.objects import Entry, Thing
from .annotation.tidy import Size
from .common.pictures import PICTURE_OPTIONS
from .source import Inventory, Source, layout_option, list_unreadable

_MATCH_BY = Option(
    "match_by", "Match images by", "Which names the image: the filename element, or the XML file's own stem;"
    " auto takes the one that exists, and leaves the file out if they are two images",
    Form.CHOICE, "auto", ("auto", "filename", "stem"),
)  # fmt: skip
_XML = re.compile(r"\.xml$", re.IGNORECASE)
_START = re.compile(rb"<annotation[\s>]|<annotations>\s*<version>", re.IGNORECASE)
_SNIFFED_FILES = 30


def _is_annotation(path: Path) -> bool:
    with open(path, "rb") as file:
        return bool(_START.search(file.read(4096).replace(b"\0", b"")))


def _recognise(path: Path) -> bool:
    return any(map(_is_annotation, islice(spot(path, _XML), _SNIFFED_FILES)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(finder := ImageFinder(images_root(source, options["images"]), job))
    found.files = (
        files_named(source, _XML, job, list_unreadable(source, found.rejects)) if source.is_dir() else [source]
    )
    if not found.files:
        raise StudioError("no XML file was found here", source, advice=f"It must hold {VOC.looks_for}.")
    sets = ImageSets("Main", "Segmentation")
    by_stem: list[str] = []
    claimed: set[str] = set()
    job.begin("Reading annotations", len(found.files), unit="files")
    for path in found.files:
        job.advance()
        name = path.relative_to(source).as_posix() if source.is_dir() else path.name
        split, stated = sets.split_of(path.parent, path.stem) or split_in(name.split("/")[:-1]), ""
        try:
            root = _parse(path)
            if root.tag == "annotations":
                claimed |= _add_cvat(root, path, split or split_in([path.stem]), found)
            elif root.tag == "annotation":
                stated = _text(root, "filename") or _text(root, "path")
                things, size = list(_objects(root)), _size(_text(root, "size/width"), _text(root, "size/height"))
                image = _image_of(stated, path, split, options["match_by"], finder, by_stem)
                found.entries.append(Entry(image, str(path), things, size, split))
            else:
                found.warnings.append(f"Passed over {name}, which is not an annotation.")
        except StudioError as error:
            found.rejects.append(Reject(str(path), name, error.cause))
            claimed |= {_stem(stated), _stem(path.stem)}
    if by_stem:
        found.warnings.append(
            f"Went by the XML file's own name where it names another image: {len(by_stem):,}, such as {by_stem[0]}."
        )
    if source.is_dir():

        def split_of(image: Found) -> str:
            listed = sets.split_of(Path(image.path).parent, stem_of(image.name))
            return listed or split_in(image.relative.split("/")[:-1])

        add_unannotated(found, claimed, split_of, options)
    found.warnings += sets.warnings({_stem(entry.image.name) for entry in found.entries} | claimed)
    found.files = [*found.files, *sets.files]
    found.numbers = {name: number for number, name in chosen_classes(options, found, 1).items()}
    return inventory_of(found, options, job)


def _stem(name: str) -> str:
    return folded(stem_of(re.split(r"[\\/]", name)[-1]))


def _parse(path: Path) -> Element:
    try:
        # The declaration is dropped, as the text is decoded already and expat knows few encodings.
        text = re.sub(r"^\s*<\?xml.*?\?>", "", read_text(path))
        # Scripts that fill in a template leave the & of a path such as R&D as it is.
        root: Element = fromstring(text if "<![CDATA[" in text else re.sub(r"&(?!#?\w+;)", "&amp;", text))
    except ParseError as error:
        raise StudioError(f"it is not valid XML: {error}") from None
    except DefusedXmlException:
        raise StudioError("it declares XML entities, which are never expanded") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _number(text: str, what: str) -> float:
    try:
        return float(re.sub(r",(?!\d{3}$)", ".", text))
    except ValueError:
        raise StudioError(f"{what} is {text!r}, not a number" if text else f"{what} is missing") from None


def _size(width: str, height: str) -> Size | None:
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0*)? (\d{1,9})(?:[.,]0*)?", f"{width} {height}")
    return (int(match[1]), int(match[2])) if match else None


def _objects(root: Element) -> Iterator[Thing]:
    for number, element in enumerate(root.iterfind(".//object"), 1):
        place = f"object {number}"
        if not (name := _text(element, "name")):
            raise StudioError(f"{place} has no name")
        x0, y0, x1, y1 = (
            _number(_text(element, f"bndbox/{tag}"), f"the {tag} of {place}")
            for tag in ("xmin", "ymin", "xmax", "ymax")
        )
        difficult, truncated = (_text(element, tag).lower() in ("1", "true") for tag in ("difficult", "truncated"))
        yield Thing(name, (x0, y0, x1, y1), place, difficult=difficult, truncated=truncated)


def _image_of(stated: str, path: Path, split: str, by: str, finder: ImageFinder, by_stem: list[str]) -> Found:
    """Files get renamed in pairs, and the name inside is left behind."""
    if by == "stem" or not stated:
        return finder.find(path.stem, path, split)
    if by == "filename" or _stem(stated) == _stem(path.stem) or not finder.has_stem(path.stem):
        return finder.find(stated, path, split)
    if finder.has_stem(stated):
        raise StudioError(
            f"the image is ambiguous: it names {stated}, but there is also an image called {path.stem};"
            " choose what images are matched by"
        )
    by_stem.append(f"{path.name}, which names {stated}")
    return finder.find(path.stem, path, split)


def _add_cvat(root: Element, path: Path, split: str, found: Annotations) -> set[str]:
    """Gives the stems of the images that were left out."""
    if root.find("image") is None:
        raise StudioError("it holds no image elements; CVAT's form for video is not read")
    claimed = set()
    for element in root.iterfind("image"):
        name, things, notes = element.get("name", ""), [], []
        own_split = split_in([element.get("subset", "")]) or split
        try:
            for number, shape in enumerate(element, 1):
                place, label = f"{shape.tag} {number}", shape.get("label", "")
                if shape.tag == "box" and not _number(shape.get("rotation", "0"), f"the rotation of {place}"):
                    sides = ("xtl", "ytl", "xbr", "ybr")
                    x0, y0, x1, y1 = (_number(shape.get(key, ""), f"the {key} of {place}") for key in sides)
                    things.append(Thing(label, (x0, y0, x1, y1), place))
                else:
                    notes.append(f"{place} ({label}) is not an upright box: dropped; export as COCO to keep it")
            image = found.finder.find(name, path, own_split)
        except StudioError as error:
            found.rejects.append(Reject(str(path), name, error.cause))
            claimed.add(_stem(name))
            continue
        size = _size(element.get("width", ""), element.get("height", ""))
        found.entries.append(Entry(image, str(path), things, size, own_split, notes=notes))
    return claimed


VOC = Source(
    "voc",
    "PASCAL VOC",
    "an XML file of boxes for each image, as in VOCdevkit or from labelImg",
    _recognise,
    _scan,
    (layout_option("detection"), *ANNOTATION_OPTIONS, CLASSES, _MATCH_BY, UNANNOTATED, *PICTURE_OPTIONS),
)
