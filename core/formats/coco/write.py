"""COCO: the images of each split with an annotations.json beside them."""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...media.masks import mask_classes
from ...records.example import MISSING, Example
from ...run.jobs import Job
from ...sample import Array, Box, Picture, Pose, Sample, Skeleton, belongs_to
from ...schema.conventions.detection import AREA, SOURCE_ID, XMIN
from ...schema.spec import Role
from ..common.class_numbers import ClassNumbering
from ..common.export import Entry, Exporting, FileSink, picture_stem
from ..common.levels import Levels

_IMAGE_IDS = (SOURCE_ID, "image/id", "image_id")
_WHOLE = re.compile(rb"\s*-?\d{1,40}\s*")
# The classes of joints and masks that have none.
_MADE_UP = {"person", "object"}
_NO_OBJECT = (0, 255)
_DIGITS = 3

Document = dict[str, Any]


class _Object(NamedTuple):
    class_id: int | None
    name: str
    skeleton: Skeleton | None
    annotation: str
    """As JSON, without the ids."""


class _Image(NamedTuple):
    stem: str
    data: bytes
    suffix: str
    width: int
    height: int
    stored_id: int | None
    objects: list[_Object]


class _Split(NamedTuple):
    document: Path
    images: Path
    """A line of JSON for each, without its id."""
    objects: Path
    """A line for each: the position of its image, that of its class, and its annotation."""
    stored_ids: list[int | None]


class CocoSink(FileSink[list[_Image]]):
    """A number is free only if no record has it, so images and annotations wait on disk until all are seen."""

    kind = "coco"
    title = "COCO"
    note = "The images, and an annotations.json with boxes, keypoints and masks."
    pooled = (Role.BOXES, Role.MASK)

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self.encode = partial(_encode, Levels(exporting.records, exporting.schema, job))
        self._numbering = ClassNumbering(exporting.dataset, exporting.schema, job, (Role.BOXES,))
        self._categories: list[Document] = []
        self._positions: dict[int | str, int] = {}
        self._splits: list[_Split] = []
        for spec in exporting.schema.specs:
            for number, name in spec.class_names.items() if spec.key == XMIN else ():
                self._category(number, name or "object", None)

    def write_split(self, split: str, rows: Iterator[list[_Image]]) -> None:
        folder, number = self.split_folder(split), len(self._splits)
        document = self.new_file(folder, "annotations", ".json")
        self._splits.append(own := _Split(document, self.folder / f".{number}i", self.folder / f".{number}o", []))
        # The annotations are listed before the images that they name.
        self.files.insert(number, self.files.pop())
        with open(own.images, "w", encoding="ascii") as images, open(own.objects, "w", encoding="ascii") as objects:
            for position, image in enumerate(itertools.chain.from_iterable(rows)):
                path = self.new_file(folder, image.stem, image.suffix)
                path.write_bytes(image.data)
                own.stored_ids.append(image.stored_id)
                print(json.dumps({"file_name": path.name, "width": image.width, "height": image.height}), file=images)
                for each in image.objects:
                    category = self._category(each.class_id, each.name, each.skeleton)
                    print(position, category, each.annotation, file=objects)

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        self._number_categories()
        for split in self._splits:
            self._write_document(split)
        return super().close()

    def _number_categories(self) -> None:
        given = {each["id"]: each["name"] for each in self._categories if each["id"] is not None}
        names = [each["name"] for each in self._categories if each["id"] is None]
        stored = names and (self._numbering.has_names or set(names) - _MADE_UP)
        numbers, highest = self._numbering.numbers(names, 1, given) if stored else {}, 0
        for each in self._categories:
            if each["id"] is None:
                free = next(number for number in itertools.count(highest + 1) if number not in given)
                each["id"] = numbers.get(each["name"], free)
            highest = max(highest, each["id"])

    def notes(self) -> Sequence[str]:
        return self._numbering.notes

    def _write_document(self, split: _Split) -> None:
        ids, categories = self._image_ids(split.stored_ids), dict[int, Document]()
        for each in self._categories:
            categories[each["id"]] = each | categories.get(each["id"], {})
        listed = json.dumps([each for _, each in sorted(categories.items())])
        with open(split.document, "w", encoding="ascii", newline="\n") as file:
            file.write(f'{{"info": {{}}, "licenses": [],\n"categories": {listed},\n"images": [\n')
            for position, line in enumerate(_used_up(split.images)):
                file.write((",\n" if position else "") + f'{{"id": {ids[position]}, {line[1:]}')
            file.write('\n],\n"annotations": [\n')
            for position, line in enumerate(_used_up(split.objects)):
                image, category, annotation = line.split(" ", 2)
                start = f'"image_id": {ids[int(image)]}, "category_id": {self._categories[int(category)]["id"]}'
                file.write((",\n" if position else "") + f'{{"id": {position + 1}, {start}, {annotation[1:]}')
            file.write("\n]}\n")

    def _image_ids(self, stored: Sequence[int | None]) -> list[int]:
        """Records made from COCO hold its id, which scoring tools match on."""
        taken = set(stored)
        free, unused, ids = (number for number in itertools.count(1) if number not in taken), taken - {None}, []
        for number in stored:
            if number is not None and number not in unused:
                self.tallies["images were given a new id, since an earlier one has the same"] += 1
            ids.append(number if number is not None and number in unused else next(free))
            unused.discard(number)
        return ids

    def _category(self, given: int | None, name: str, skeleton: Skeleton | None) -> int:
        """Its position. A class keeps its number, and one that has none gets one at the end."""
        position = self._positions.setdefault(name if given is None else given, len(self._categories))
        if position == len(self._categories):
            self._categories.append({"id": given, "name": name, "supercategory": ""})
        category = self._categories[position]
        if category["name"] == str(given):
            category["name"] = name
        elif name not in (category["name"], str(given)):
            self.tallies[f"objects called {name!r} were filed under {category['name']!r}, which has their id"] += 1
        if skeleton is not None and "keypoints" not in category:
            category["keypoints"] = list(skeleton.joints)
            category["skeleton"] = [[first + 1, second + 1] for first, second in skeleton.bones]
        return position


def _used_up(path: Path) -> Iterator[str]:
    with open(path, encoding="ascii") as file:
        yield from map(str.rstrip, file)
    path.unlink()


def _stored_id(example: Example) -> int | None:
    for feature in (example.features[key] for key in _IMAGE_IDS if key in example.features):
        for value in (*feature.blobs[:1], *feature.numbers[:1].tolist()):
            if _WHOLE.fullmatch(value) if isinstance(value, bytes) else value % 1 == 0:
                return int(value)
    return None


def _encode(levels: Levels, entry: Entry) -> list[_Image]:
    sample, stored_id = entry.picture_sample(), _stored_id(entry.example)
    entry.tell_units((*sample.boxes, *sample.poses))
    images = [
        _Image(
            picture_stem(entry, sample, each),
            *entry.image_file(each, levels, sample.name),
            each.width,
            each.height,
            stored_id,
            list(_objects(entry, sample, each)),
        )
        for each in sample.images
    ]
    if sample.labels and not any(image.objects for image in images):
        entry.count("classes of whole images were left out, since COCO has only those of objects")
    if sample.poses_3d:
        entry.count("records were written without their 3D joints, for which COCO has no field")
    return images


def _objects(entry: Entry, sample: Sample, picture: Picture) -> Iterator[_Object]:
    boxes = [each for each in sample.boxes if belongs_to(each, picture)]
    poses = [each for each in sample.poses if belongs_to(each, picture)]
    masks = [each for each in sample.masks if belongs_to(each, picture)]
    instances = [each for each in masks if each.instance is not None]
    areas = entry.example.features.get(AREA, MISSING).numbers.tolist()
    # Lists of different lengths do not say what belongs together, so theirs become objects of their own.
    count = len(boxes) or len(instances)
    objects = list(itertools.zip_longest(boxes, _if_count(instances, count), _if_count(poses, count)))
    objects += [(None, each, None) for each in instances if len(instances) != count]
    objects += [(None, None, each) for each in poses if len(poses) != count]
    for position, (box, mask, pose) in enumerate(objects):
        if box and not np.isfinite(box.xyxy).all():
            entry.lose_part(f"box {position} holds NaN or infinity, and was left out")
            continue
        annotation = _annotation(box, mask_classes(mask.picture) != 0 if mask else None, pose)
        if annotation is None:
            continue
        if len(areas) == len(boxes) > position and 1 < areas[position] < np.inf:
            annotation["area"] = round(areas[position], _DIGITS)
        named = box or mask
        name = (named and named.label) or ("person" if pose else "object")
        skeleton = pose.skeleton if pose and pose.visibility.any() else None
        yield _Object(named.class_id if named else None, name, skeleton, json.dumps(annotation, allow_nan=False))
    for semantic in (each for each in masks if each.instance is None):
        values = mask_classes(semantic.picture)
        found = np.unique(values)
        # Beside other ids, 255 marks what is not labelled; alone, it is the white of a black and white mask.
        for value in np.setdiff1d(found, _NO_OBJECT if found[found != 255].any() else [0]).tolist():
            if np.isfinite(value) and (annotation := _annotation(None, values == value, None)):
                name = semantic.class_names.get(value, str(int(value)))
                yield _Object(int(value), name, None, json.dumps(annotation, allow_nan=False))


def _if_count(items: Sequence[Any], count: int) -> Sequence[Any]:
    return items if len(items) == count else ()


def _annotation(box: Box | None, inside: Array | None, pose: Pose | None) -> Document | None:
    if inside is not None and not inside.any():
        inside = None
    if box is not None:
        corners = list(box.xyxy)
    elif inside is not None:
        xs, ys = np.flatnonzero(inside.any(axis=0)), np.flatnonzero(inside.any(axis=1))
        corners = [xs[0], ys[0], xs[-1] + 1, ys[-1] + 1]
    elif pose is not None and pose.visibility.any():
        points = pose.points[pose.visibility > 0]
        corners = [*points.min(axis=0), *points.max(axis=0)]
    else:
        return None
    x0, y0, x1, y1 = map(float, corners)
    annotation: Document = {
        "bbox": [round(value, _DIGITS) for value in (x0, y0, x1 - x0, y1 - y0)],
        "area": round((x1 - x0) * (y1 - y0), _DIGITS) if inside is None else int(inside.sum()),
        "iscrowd": int(box is not None and box.crowd),
        "segmentation": [] if inside is None else _run_lengths(inside),
    }
    if pose is not None:
        annotation["num_keypoints"] = int(np.count_nonzero(pose.visibility))
        annotation["keypoints"] = [
            value
            for (x, y), state in zip(pose.points.tolist(), pose.visibility.tolist(), strict=True)
            for value in ((round(x, _DIGITS), round(y, _DIGITS), int(state)) if state else (0, 0, 0))
        ]
    return annotation


def _run_lengths(inside: Array) -> Document:
    """Exact, as an outline is not. Runs go down each column, and the first is of pixels outside."""
    flat = inside.ravel(order="F")
    changes = np.flatnonzero(np.diff(flat, prepend=False))
    return {"size": list(inside.shape), "counts": np.diff([0, *changes, len(flat)]).tolist()}
