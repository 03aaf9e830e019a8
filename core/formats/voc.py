"""PASCAL VOC: one XML file an image, as in VOCdevkit and from labelImg."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from ..errors import StudioError
from ..output.causes import Cause
from ..output.plan import Reject
from ..records.split_names import split_in
from ..run.jobs import Job
from ..storage.walk import files_named
from .annotation.finder import Found, ImageFinder, folded_stem, images_root, stem_of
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
from .annotation.matching import MATCH_BY, Matcher
from .annotation.objects import Entry, Thing
from .annotation.xml_files import XML_NAME, first_xml_files, is_voc, number_from, read_xml, size_from, text_at
from .common.pictures import PICTURE_OPTIONS
from .drawn.cvat import add_upright_boxes
from .source import Inventory, Source, layout_option, list_unreadable


def _recognise(path: Path) -> bool:
    return any(map(is_voc, first_xml_files(path)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(finder := ImageFinder(images_root(source, options["images"]), job))
    found.files = (
        files_named(source, XML_NAME, job, list_unreadable(source, found.rejects)) if source.is_dir() else [source]
    )
    if not found.files:
        raise StudioError("no XML file was found here", source, advice=f"It must hold {VOC.looks_for}.")
    sets = ImageSets("Main", "Segmentation")
    matcher = Matcher(finder, options[MATCH_BY.name])
    claimed: set[str] = set()
    job.begin("Reading annotations", len(found.files), unit="files")
    for path in found.files:
        job.advance()
        name = path.relative_to(source).as_posix() if source.is_dir() else path.name
        split, stated = sets.split_of(path.parent, path.stem) or split_in(name.split("/")[:-1]), ""
        try:
            root = read_xml(path)
            if root.tag == "annotations":
                claimed |= add_upright_boxes(root, path, split or split_in([path.stem]), found)
            elif root.tag == "annotation":
                stated = text_at(root, "filename") or text_at(root, "path")
                things, size = (
                    list(_objects(root)),
                    size_from(text_at(root, "size/width"), text_at(root, "size/height")),
                )
                image = matcher.image_of(stated, path, split)
                found.entries.append(Entry(image, str(path), things, size, split))
            else:
                found.warnings.append(f"Passed over {name}, which is not an annotation.")
        except StudioError as error:
            found.rejects.append(Reject.of_error(path, name, error, Cause.BAD_ANNOTATION))
            claimed |= {folded_stem(stated), folded_stem(path.stem)}
    found.warnings += matcher.warnings("XML")
    if source.is_dir():

        def split_of(image: Found) -> str:
            listed = sets.split_of(Path(image.path).parent, stem_of(image.name))
            return listed or split_in(image.relative.split("/")[:-1])

        add_unannotated(found, claimed, split_of, options)
    found.warnings += sets.warnings({folded_stem(entry.image.name) for entry in found.entries} | claimed)
    found.files = [*found.files, *sets.files]
    found.numbers = {name: number for number, name in chosen_classes(options, found, 1).items()}
    return inventory_of(found, options, job)


def _objects(root: Element) -> Iterator[Thing]:
    for number, element in enumerate(root.iterfind(".//object"), 1):
        place = f"object {number}"
        if not (name := text_at(element, "name")):
            raise StudioError(f"{place} has no name")
        x0, y0, x1, y1 = (
            number_from(text_at(element, f"bndbox/{tag}"), f"the {tag} of {place}")
            for tag in ("xmin", "ymin", "xmax", "ymax")
        )
        difficult, truncated = (text_at(element, tag).lower() in ("1", "true") for tag in ("difficult", "truncated"))
        yield Thing(name, (x0, y0, x1, y1), place, difficult=difficult, truncated=truncated)


VOC = Source(
    "voc",
    "PASCAL VOC",
    "an XML file of boxes for each image, as in VOCdevkit or from labelImg",
    _recognise,
    _scan,
    (layout_option("detection"), *ANNOTATION_OPTIONS, CLASSES, MATCH_BY, UNANNOTATED, *PICTURE_OPTIONS),
)
