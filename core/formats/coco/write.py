"""COCO: the images of each split with an annotations.json beside them."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from typing import IO, Any

import numpy as np

from ...media.masks import mask_classes
from ...records.example import MISSING
from ...sample import Array, Box, Picture, Pose, Sample, belongs_to
from ...schema.conventions.detection import XMIN
from ..common.output import Entry, Output, picture_stem

_SOURCE_ID, _AREA = "image/source_id", "image/object/area"
_NO_OBJECT = (0, 255)
_DIGITS = 3

Document = dict[str, Any]


class _Categories:
    """One list for all splits. A class keeps its number, and one that has none gets a free one."""

    def __init__(self, output: Output) -> None:
        self.by_id: dict[int, Document] = {}
        self._ids: dict[int | str, int] = {}
        self._changes = output.changes
        for spec in output.schema.specs:
            for number, name in spec.class_names.items() if spec.key == XMIN else ():
                self.number(number, name)

    def number(self, given: int | None, name: str, pose: Pose | None = None) -> int:
        name = name or ("person" if pose else "object")
        known = name if given is None else given
        if known not in self._ids:
            free = max(self.by_id, default=0) + 1
            self._ids[known] = number = free if given is None or given in self.by_id else given
            self.by_id[number] = {"id": number, "name": name, "supercategory": ""}
        category = self.by_id[self._ids[known]]
        if category["name"] == str(given):
            category["name"] = name
        elif name not in (category["name"], str(given)):
            self._changes[f"objects called {name!r} were filed under {category['name']!r}, which has their id"] += 1
        if pose is not None and "keypoints" not in category and pose.visibility.any():
            category["keypoints"] = list(pose.skeleton.joints)
            category["skeleton"] = [[first + 1, second + 1] for first, second in pose.skeleton.bones]
        return self._ids[known]


class _List:
    """A JSON list that grows on disk."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.count = file, 0

    def add(self, document: Document) -> None:
        self._file.write(b",\n" * bool(self.count) + json.dumps(document, allow_nan=False).encode())
        self.count += 1

    def copy_to(self, file: IO[bytes]) -> None:
        self._file.seek(0)
        shutil.copyfileobj(self._file, file)


class _Split:
    def __init__(self, output: Output, name: str, categories: _Categories, stack: ExitStack) -> None:
        self._output, self._categories = output, categories
        self._folder = output.split_folder(name)
        self._path = output.new_file(self._folder, "annotations", ".json")
        self._images, self._objects = (
            _List(stack.enter_context(tempfile.TemporaryFile(prefix=".", dir=output.folder)))  # noqa: SIM115
            for _ in range(2)
        )
        self._ids: set[int] = set()
        self._free_id = 1

    def add(self, entry: Entry, sample: Sample) -> None:
        output = self._output
        parts = [
            (each, output.image_file(each, sample.name), list(self._annotations(entry, sample, each)))
            for each in sample.images
        ]
        if sample.labels and not any(objects for _, _, objects in parts):
            output.changes["classes of whole images were left out, since COCO has only those of objects"] += 1
        for picture, (data, suffix), objects in parts:
            path = output.new_file(self._folder, picture_stem(entry, sample, picture), suffix)
            path.write_bytes(data)
            image_id = self._image_id(entry)
            self._images.add({"id": image_id, "file_name": path.name, "width": picture.width, "height": picture.height})
            for annotation in objects:
                self._objects.add({"id": self._objects.count + 1, "image_id": image_id, **annotation})

    def finish(self) -> None:
        categories = json.dumps([each for _, each in sorted(self._categories.by_id.items())])
        with open(self._path, "wb") as file:
            file.write(f'{{"info": {{}}, "licenses": [],\n"categories": {categories},\n"images": [\n'.encode())
            self._images.copy_to(file)
            file.write(b'\n],\n"annotations": [\n')
            self._objects.copy_to(file)
            file.write(b"\n]}\n")

    def _image_id(self, entry: Entry) -> int:
        """Records made from COCO hold its id, which scoring tools match on."""
        stored = next(iter(entry.example.features.get(_SOURCE_ID, MISSING).blobs), b"")
        number = int(stored) if stored.isdigit() and len(stored) < 19 else self._free_id
        while number in self._ids:
            number = self._free_id = self._free_id + 1
        self._ids.add(number)
        return number

    def _annotations(self, entry: Entry, sample: Sample, picture: Picture) -> Iterator[Document]:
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
                self._output.lose(entry, f"box {position} holds NaN or infinity, and was left out", kept=True)
                continue
            annotation = _annotation(box, mask_classes(mask.picture) != 0 if mask else None, pose)
            if annotation is None:
                continue
            if len(areas) == len(boxes) > position and 1 < areas[position] < np.inf:
                annotation["area"] = round(areas[position], _DIGITS)
            named = box or mask
            number = self._categories.number(*((named.class_id, named.label) if named else (None, "")), pose)
            yield {"category_id": number, **annotation}
        for semantic in (each for each in masks if each.instance is None):
            values = mask_classes(semantic.picture)
            found = np.unique(values)
            # Beside other ids, 255 marks what is not labelled; alone, it is the white of a black and white mask.
            for value in np.setdiff1d(found, _NO_OBJECT if found[found != 255].any() else [0]).tolist():
                if np.isfinite(value) and (annotation := _annotation(None, values == value, None)):
                    name = semantic.class_names.get(value, str(int(value)))
                    yield {"category_id": self._categories.number(int(value), name), **annotation}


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


def write_coco(output: Output) -> None:
    categories = _Categories(output)
    with ExitStack() as stack:
        splits = {name: _Split(output, name, categories, stack) for name in output.splits}
        for name, split in splits.items():
            output.each_picture_record(name, split.add)
        for split in splits.values():
            split.finish()
