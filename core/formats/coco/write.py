"""COCO: the images of each split with an annotations.json beside them."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...media.masks import mask_classes
from ...records.example import MISSING
from ...run.jobs import Job
from ...sample import Array, Box, Picture, Pose, Sample, Skeleton, belongs_to
from ...schema.conventions.detection import XMIN
from ..common.export import Entry, Exporting, FileSink, picture_stem

_SOURCE_ID, _AREA = "image/source_id", "image/object/area"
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
    source_id: bytes
    objects: list[_Object]


class CocoSink(FileSink[list[_Image]]):
    """All splits share one list of categories, so their annotations wait on disk until it is whole."""

    kind = "coco"
    title = "COCO"
    note = "The images, and an annotations.json with boxes, keypoints and masks."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self.encode = _encode
        self._categories: dict[int, Document] = {}
        self._category_ids: dict[int | str, int] = {}
        self._waiting: dict[Path, Path] = {}
        for spec in exporting.schema.specs:
            for number, name in spec.class_names.items() if spec.key == XMIN else ():
                self._category(number, name or "object", None)

    def write_split(self, split: str, rows: Iterator[list[_Image]]) -> None:
        folder, ids, count = self.split_folder(split), _ImageIds(), 0
        document, lists = self.new_file(folder, "annotations", ".json"), self.folder / f".{len(self._waiting)}"
        self._waiting[document] = lists
        # The annotations are listed before the images that they name.
        self.files.insert(len(self._waiting) - 1, self.files.pop())
        with open(lists, "wb") as images, tempfile.TemporaryFile(prefix=".", dir=self.folder) as objects:
            for position, image in enumerate(chain.from_iterable(rows)):
                path, image_id = self.new_file(folder, image.stem, image.suffix), ids.claim(image.source_id)
                path.write_bytes(image.data)
                listed = {"id": image_id, "file_name": path.name, "width": image.width, "height": image.height}
                images.write((b",\n" if position else b"") + json.dumps(listed).encode())
                for each in image.objects:
                    category = self._category(each.class_id, each.name, each.skeleton)
                    start = f'{{"id": {count + 1}, "image_id": {image_id}, "category_id": {category}, '
                    objects.write((b",\n" if count else b"") + (start + each.annotation[1:]).encode())
                    count += 1
            images.write(b'\n],\n"annotations": [\n')
            objects.seek(0)
            shutil.copyfileobj(objects, images)

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        categories = json.dumps([each for _, each in sorted(self._categories.items())])
        for document, lists in self._waiting.items():
            with open(document, "wb") as file, open(lists, "rb") as rest:
                file.write(f'{{"info": {{}}, "licenses": [],\n"categories": {categories},\n"images": [\n'.encode())
                shutil.copyfileobj(rest, file)
                file.write(b"\n]}\n")
            lists.unlink()
        return super().close()

    def _category(self, given: int | None, name: str, skeleton: Skeleton | None) -> int:
        """A class keeps its number, and one that has none gets a free one."""
        known = name if given is None else given
        if known not in self._category_ids:
            free = max(self._categories, default=0) + 1
            self._category_ids[known] = number = free if given is None or given in self._categories else given
            self._categories[number] = {"id": number, "name": name, "supercategory": ""}
        category = self._categories[self._category_ids[known]]
        if category["name"] == str(given):
            category["name"] = name
        elif name not in (category["name"], str(given)):
            self.tallies[f"objects called {name!r} were filed under {category['name']!r}, which has their id"] += 1
        if skeleton is not None and "keypoints" not in category:
            category["keypoints"] = list(skeleton.joints)
            category["skeleton"] = [[first + 1, second + 1] for first, second in skeleton.bones]
        return self._category_ids[known]


class _ImageIds:
    def __init__(self) -> None:
        self._taken: set[int] = set()
        self._free = 1

    def claim(self, stored: bytes) -> int:
        """Records made from COCO hold its id, which scoring tools match on."""
        number = int(stored) if stored.isdigit() and len(stored) < 19 else self._free
        while number in self._taken:
            number = self._free = self._free + 1
        self._taken.add(number)
        return number


def _encode(entry: Entry) -> list[_Image]:
    sample = entry.picture_sample()
    source_id = next(iter(entry.example.features.get(_SOURCE_ID, MISSING).blobs), b"")
    images = [
        _Image(
            picture_stem(entry, sample, each),
            *entry.image_file(each, sample.name),
            each.width,
            each.height,
            source_id,
            list(_objects(entry, sample, each)),
        )
        for each in sample.images
    ]
    if sample.labels and not any(image.objects for image in images):
        entry.count("classes of whole images were left out, since COCO has only those of objects")
    return images


def _objects(entry: Entry, sample: Sample, picture: Picture) -> Iterator[_Object]:
    boxes = [each for each in sample.boxes if belongs_to(each, picture)]
    poses = [each for each in sample.poses if belongs_to(each, picture)]
    masks = [each for each in sample.masks if belongs_to(each, picture)]
    instances = [each for each in masks if each.instance is not None]
    areas = entry.example.features.get(_AREA, MISSING).numbers.tolist()
    # Lists of different lengths do not say what belongs together, so theirs become objects of their own.
    count = len(boxes) or len(instances)
    objects = list(zip_longest(boxes, _if_count(instances, count), _if_count(poses, count)))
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
