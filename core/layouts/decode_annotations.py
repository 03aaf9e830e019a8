"""From features and their Reading to labels, boxes and joints. Nothing is clamped: wrong values must be seen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import MediaError
from ..media.text import lenient_text
from ..records.example import MISSING, Example, Feature, Kind
from ..sample import Array, Box, Label, Pose, Pose3D, Skeleton, Visibility
from .reading import Flags, Part, Reading, Units
from .skeletons import SKELETON_NAMES, known_skeleton, skeleton_with_joints, usual_skeleton

Size = tuple[int, int]


@dataclass(frozen=True)
class Step:
    """A reading's features in a plain record, or at one step of a sequence."""

    example: Example
    reading: Reading
    frame: int | None

    def feature(self, part: Part | None = None) -> Feature:
        key = self.reading.key if part is None else self.reading.parts.get(part, "")
        steps = self.example.steps(key) if key else ()
        index = (self.frame or 0) if key in self.example.lists else 0
        return steps[index] if index < len(steps) else MISSING

    def numbers(self, part: Part | None = None) -> Array:
        return self.feature(part).numbers.astype(np.float64)

    def label(self, index: int, part: Part | None = Part.CLASS_ID) -> Label:
        """The class of one object. A name in the record wins over one from elsewhere."""
        ids, names = self.feature(part).numbers, self.feature(Part.CLASS_NAME).blobs
        number = int(ids[index]) if index < len(ids) and np.isfinite(ids[index]) else None
        name = lenient_text(names[index]) if index < len(names) else ""
        if not name and number is not None:
            name = self.reading.class_names.get(number, "")
        return Label(number, name, self.reading.key)


def steps_of(example: Example, reading: Reading) -> Iterator[Step]:
    if reading.key in example.features:
        yield Step(example, reading, None)
    else:
        yield from (Step(example, reading, frame) for frame in range(len(example.steps(reading.key))))


def labels_of(step: Step) -> list[Label]:
    feature = step.feature()
    if feature.kind is Kind.BYTES:
        return [Label(None, lenient_text(blob), step.reading.key) for blob in feature.blobs]
    return [step.label(index, None) for index in range(len(feature))]


def _scale(reading: Reading, size: Size | None) -> Size:
    if reading.units is Units.PIXELS:
        return 1, 1
    if size is None:
        raise MediaError("these coordinates are fractions of a picture whose size is not known")
    return size


def boxes_of(step: Step, size: Size | None) -> list[Box]:
    reading = step.reading
    columns = [step.numbers(part) for part in (None, Part.YMIN, Part.XMAX, Part.YMAX)]
    if len({len(column) for column in columns}) > 1:
        counts = ", ".join(str(len(column)) for column in columns)
        raise MediaError(f"xmin, ymin, xmax and ymax differ in length ({counts})")
    if not len(columns[0]):
        return []
    corners = np.stack(columns, axis=1) * np.tile(_scale(reading, size), 2)
    crowd = step.numbers(Part.CROWD)
    boxes = []
    for index, (x0, y0, x1, y1) in enumerate(corners.tolist()):
        label, is_crowd = step.label(index), index < len(crowd) and bool(crowd[index])
        boxes.append(Box((x0, y0, x1, y1), str(label), label.id, reading.image, step.frame, reading.key, is_crowd))
    return boxes


def poses_of(step: Step, size: Size | None) -> list[Pose]:
    reading = step.reading
    x, y, flags = step.numbers(), step.numbers(Part.Y), step.numbers(Part.VISIBILITY)
    if len(x) != len(y) or len(flags) not in (0, len(x)):
        raise MediaError(f"there are {len(x)} x, {len(y)} y and {len(flags)} visibility values")
    if not len(x):
        return []
    rows = np.stack([x, y, flags if len(flags) else np.full(len(x), 2 if reading.flags is Flags.COCO else 1)], axis=1)
    if not len(flags):
        rows[~np.isfinite(x + y) | ((x == 0) & (y == 0)), 2] = 0
    face = step.numbers(Part.FACE)
    if len(face) % 3:
        raise MediaError(f"{len(face)} values are not an x, a y and a flag for each face point")
    rows = np.concatenate([rows, face.reshape(3, -1).T])
    rows[:, :2] *= _scale(reading, size)
    skeleton = _skeleton(step, len(rows))
    return [
        Pose(skeleton, each[:, :2], _visibility(step, each), each[:, 2], reading.image, step.frame, reading.key)
        for each in rows.reshape(-1, len(skeleton.joints), 3)
    ]


def _skeleton(step: Step, total: int) -> Skeleton:
    if step.reading.skeleton in SKELETON_NAMES:
        named = known_skeleton(step.reading.skeleton)
        if total % len(named.joints) == 0:
            return named
    people = len(step.feature(Part.OBJECTS))
    count = total // people if people and total % people == 0 else total
    names = [lenient_text(blob) for blob in step.feature(Part.JOINT_NAMES).blobs]
    if names and total % len(set(names)) == 0 and len(names) in (total, len(set(names))):
        return skeleton_with_joints(names[: len(set(names))])
    return usual_skeleton(count)


def _visibility(step: Step, rows: Array) -> Array:
    points, flags = rows[:, :2], rows[:, 2]
    if step.reading.flags is Flags.COCO:
        states = np.where(flags >= 2, Visibility.VISIBLE, np.where(flags > 0, Visibility.HIDDEN, Visibility.UNLABELLED))
    else:
        # Writers leave a joint that nobody labelled at one fixed place, which a crop then shifts.
        origin = step.numbers(Part.ORIGIN)
        places = [(0, 0), (-1, -1), *([-origin] if len(origin) == 2 else [])]
        parked = np.any([(points == place).all(axis=1) for place in places], axis=0)
        states = np.where(flags > 0, Visibility.VISIBLE, np.where(parked, Visibility.UNLABELLED, Visibility.HIDDEN))
    return np.where(np.isfinite(points).all(axis=1), states, Visibility.UNLABELLED)


def poses_3d_of(step: Step) -> list[Pose3D]:
    values, camera, reading = step.numbers(), step.numbers(Part.CAMERA), step.reading
    if len(values) % 3:
        raise MediaError(f"{len(values)} values are not an x, a y and a z for each joint")
    if not len(values) or np.all(values == values[0]):  # A constant stands for "unknown".
        return []
    skeleton = _skeleton(step, len(values) // 3)
    lens = (float(camera[0]), float(camera[1]), float(camera[2])) if len(camera) == 3 else None
    people = values.reshape(-1, len(skeleton.joints), 3)
    return [Pose3D(skeleton, points, lens, reading.image, step.frame, reading.key) for points in people]
