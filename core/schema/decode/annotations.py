"""From features and their FeatureSpec to labels, boxes and joints. Nothing is clamped: wrong values must be seen."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import MediaError
from ...media.arrays import is_tensor
from ...media.text import lenient_text
from ...records.example import MISSING, Example, Feature, Kind
from ...sample import Array, Box, Label, Origin, Pose, Pose3D, Skeleton, Visibility
from ..spec import FeatureSpec, Flags, Part, Storage, Units, Wrapping
from .pictures import Size
from .skeletons import skeleton_of
from .values import stated, values_of

_BINARY = (Storage.RAW, Storage.TENSOR, Storage.NPY)
LARGEST_FRACTION = 2
"""A point whose x and y are both larger is in pixels, and not just outside its picture."""


@dataclass(frozen=True)
class Step:
    """A spec's features in a plain record, at one step of a sequence, or one frame's share of plain features."""

    example: Example
    spec: FeatureSpec
    frame: int | None
    step: int = 0
    shares: int = 1

    def feature(self, part: Part | None = None) -> Feature:
        key = self.spec.key if part is None else self.spec.parts.get(part, "")
        steps = self.example.steps(key) if key else ()
        index = self.step if key in self.example.lists else 0
        return steps[index] if index < len(steps) else MISSING

    def origin(self, row: int, count: int) -> Origin:
        """Of one of the `count` things that are here."""
        if self.spec.key in self.example.features:
            return Origin(self.spec.key, None, self.step * count + row)
        return Origin(self.spec.key, self.step, row)

    def numbers(self, part: Part | None = None) -> Array:
        return self._stored(part).astype(np.float64)

    def _stored(self, part: Part | None) -> Array:
        feature = self.feature(part)
        numbers = feature.numbers
        if feature.blobs and (form := binary_form(feature, self.spec, part is not None)):
            numbers = np.concatenate([each.real.ravel() for each in values_of(feature, form)])
        if self.shares == 1:
            return numbers
        if len(numbers) % self.shares:
            raise MediaError(f"{len(numbers)} values cannot be shared among {self.shares} frames")
        return np.asarray(numbers.reshape(self.shares, -1)[self.step])

    def labels(self, count: int, ids: Array | None = None) -> list[Label]:
        """The classes of that many objects. A name in the record wins over one from elsewhere."""
        numbers = (self._stored(Part.CLASS_ID) if ids is None else ids).tolist()
        names = self.feature(Part.CLASS_NAME).blobs
        names = names[self.step * count :] if self.shares > 1 else names
        labels = []
        for index in range(count):
            number = int(numbers[index]) if index < len(numbers) and math.isfinite(numbers[index]) else None
            name = lenient_text(names[index]) if index < len(names) else ""
            if not name and number is not None:
                name = self.spec.class_names.get(number, "")
            labels.append(Label(number, name, self.origin(index, count)))
        return labels

    def own_labels(self) -> list[Label]:
        feature = self.feature()
        if feature.kind is Kind.BYTES and self.spec.storage not in _BINARY:
            return [
                Label(None, lenient_text(blob), self.origin(row, len(feature)))
                for row, blob in enumerate(feature.blobs)
            ]
        values = self._stored(None)
        if not self.spec.one_hot:
            return self.labels(len(values), values)
        ids = np.flatnonzero(values)
        rows = (self.origin(row, len(values)) for row in ids.tolist())
        return [label._replace(origin=row) for label, row in zip(self.labels(len(ids), ids), rows, strict=True)]


def binary_form(feature: Feature, spec: FeatureSpec, is_part: bool) -> FeatureSpec | None:
    """How the feature's byte strings hold numbers, if they do."""
    if is_part and feature.blobs and is_tensor(feature.blobs[0]):
        return replace(spec, storage=Storage.TENSOR, wrapping=Wrapping.NONE)
    return spec if feature.blobs and spec.storage in _BINARY else None


def steps_of(example: Example, spec: FeatureSpec, frames: int = 0) -> list[Step]:
    """`frames` is how many the spec's picture has."""
    if spec.key not in example.features:
        return [Step(example, spec, frame, step) for step, frame in enumerate(frames_of_steps(example, spec))]
    shares = (stated(example, spec, Part.FRAMES) or frames) if spec.per_frame else 0
    if shares < 2 or not len(example.features[spec.key]):
        return [Step(example, spec, None)]
    Step(example, spec, 0, 0, shares).numbers()  # Refuses a count that the values cannot bear out.
    return [Step(example, spec, frame, frame, shares) for frame in range(shares)]


def frames_of_steps(example: Example, spec: FeatureSpec) -> Sequence[int]:
    """The frame that each step of a feature list goes with: the nearest in time, where times are given."""
    count = len(example.steps(spec.key))
    own, frames = (
        np.array([step.numbers[0] for step in example.steps(spec.parts.get(part, "")) if len(step.numbers)])
        for part in (Part.TIMES, Part.FRAME_TIMES)
    )
    if len(own) != count or not len(frames):
        return range(count)
    nearest: list[int] = np.searchsorted((frames[1:] + frames[:-1]) / 2, own).tolist()
    return nearest


def _scale(spec: FeatureSpec, size: Size | None) -> Size:
    if spec.units is Units.PIXELS:
        return 1, 1
    if size is None:
        raise MediaError("these coordinates are fractions of a picture whose size is not known")
    return size


def _in_pixels(spec: FeatureSpec, points: Array) -> bool:
    """Whether most of these rows of x and y are pixels, though fractions belong there. Padding does not count."""
    if spec.units is Units.PIXELS or not (points > LARGEST_FRACTION).any():
        return False
    least = points.min(axis=1)
    return bool(2 * np.count_nonzero(least > LARGEST_FRACTION) > np.count_nonzero(least > 0))


def corners_of(table: Array, columns: Sequence[str]) -> Array:
    """Rows of xmin, ymin, xmax and ymax, from rows in any order."""
    named = dict(zip(columns, table.T, strict=True))
    if "cx" in named:
        named["xmin"], named["ymin"] = named["cx"] - named["width"] / 2, named["cy"] - named["height"] / 2
    if "width" in named:
        named["xmax"], named["ymax"] = named["xmin"] + named["width"], named["ymin"] + named["height"]
    return np.stack([named[name] for name in ("xmin", "ymin", "xmax", "ymax")], axis=1)


def _table(step: Step, parts: Sequence[Part]) -> tuple[Array, tuple[str, ...]]:
    """A row for each box or joint, and the names of its columns."""
    spec, columns = step.spec, step.spec.columns
    if parts[0] in spec.parts:
        columns = tuple(name for name in columns if name not in ("class", "visible"))
        lists = [step.numbers(part) for part in (None, *parts)]
        if len({len(each) for each in lists}) > 1:
            counts = ", ".join(str(len(each)) for each in lists)
            raise MediaError(f"{', '.join(columns[:-1])} and {columns[-1]} differ in length ({counts})")
        return np.stack(lists, axis=1), columns
    values = step.numbers()
    if len(values) % len(columns):
        raise MediaError(f"{len(values)} values are not runs of {', '.join(columns)}")
    return values.reshape(len(columns), -1).T if spec.planar else values.reshape(-1, len(columns)), columns


def box_table(step: Step) -> tuple[Array, tuple[str, ...]]:
    """A row for each box, padding included, and the names of its columns."""
    return _table(step, (Part.YMIN, Part.XMAX, Part.YMAX))


def boxes_of(step: Step, size: Size | None) -> list[Box]:
    spec = step.spec
    table, columns = box_table(step)
    if not len(table):
        return []
    with np.errstate(invalid="ignore"):
        corners = corners_of(table, columns)
        wrong = np.full(len(table), _in_pixels(spec, corners[:, 2:]))
        if spec.units is Units.FRACTIONS:
            wrong |= corners[:, 2:].min(axis=1) > LARGEST_FRACTION
        corners = np.where(wrong[:, None], corners, corners * (_scale(spec, size) * 2))
    labels = step.labels(len(table), table[:, columns.index("class")] if "class" in columns else None)
    crowd = step.numbers(Part.CROWD)
    # Rows of 0 or -1 pad a list to a fixed length. Where a convention has no padding, they are faults to be seen.
    padding = [not spec.conventional and x1 <= x0 <= 0 and y1 <= y0 <= 0 for x0, y0, x1, y1 in corners.tolist()]
    boxes = []
    for index, (xyxy, label, in_pixels) in enumerate(zip(corners.tolist(), labels, wrong.tolist(), strict=True)):
        is_crowd = index < len(crowd) and bool(crowd[index])
        boxes.append(Box(tuple(xyxy), str(label), label.id, spec.image, step.frame, label.origin, is_crowd, in_pixels))
    return [box for box, pads in zip(boxes, padding, strict=True) if not pads]


def joint_table(step: Step, unflagged: Callable[[Array, Array], Array]) -> Array:
    """The x, y and flag of every joint. `unflagged` makes flags from x and y where none are stored."""
    table, columns = _table(step, (Part.Y,))
    x, y = table[:, columns.index("x")], table[:, columns.index("y")]
    flags = table[:, 2] if "visible" in columns else step.numbers(Part.VISIBILITY)
    if len(flags) not in (0, len(x)):
        raise MediaError(f"there are {len(x)} joints and {len(flags)} visibility values")
    if not len(x):
        return np.empty((0, 3))
    rows = np.stack([x, y, flags if len(flags) else unflagged(x, y)], axis=1)
    for more in (step.numbers(Part.FACE), step.numbers(Part.TOES)):
        if len(more) % 3:
            raise MediaError(f"{len(more)} values are not an x, a y and a flag for each further point")
        rows = np.concatenate([rows, more.reshape(3, -1).T])
    return rows


def poses_of(step: Step, size: Size | None) -> list[Pose]:
    def unflagged(x: Array, y: Array) -> Array:
        parked = ~(np.isfinite(x) & np.isfinite(y)) | ((x == y) & ((x == 0) | (x == -1)))
        return np.where(parked, 0, 2 if spec.flags is Flags.COCO else 1)

    spec = step.spec
    if not len(rows := joint_table(step, unflagged)):
        return []
    scale, skeleton = _scale(spec, size), _skeleton(step, len(rows))
    people = rows.reshape(-1, len(skeleton.joints), 3)
    wrong = [False] * len(people)
    if spec.units is Units.FRACTIONS:
        wrong = [_in_pixels(spec, each[each[:, 2] > 0, :2]) for each in people]
        people[np.logical_not(wrong), :, :2] *= scale
    return [
        Pose(
            skeleton,
            each[:, :2],
            _visibility(step, each),
            each[:, 2],
            spec.image,
            step.frame,
            step.origin(row, len(people)),
            wrong[row],
        )
        for row, each in enumerate(people)
    ]


def _skeleton(step: Step, total: int) -> Skeleton:
    return skeleton_of(step.spec, total, len(step.feature(Part.OBJECTS)), step.feature(Part.JOINT_NAMES).blobs)


def _visibility(step: Step, rows: Array) -> Array:
    points, flags = rows[:, :2], rows[:, 2]
    if step.spec.flags is Flags.COCO:
        states = np.where(flags >= 2, Visibility.VISIBLE, np.where(flags > 0, Visibility.HIDDEN, Visibility.UNLABELLED))
    else:
        # Writers leave a joint that nobody labelled at one fixed place, which a crop then shifts.
        origin = step.numbers(Part.ORIGIN)
        places = [(0, 0), (-1, -1), *([-origin] if len(origin) == 2 else [])]
        parked = np.any([(points == place).all(axis=1) for place in places], axis=0)
        states = np.where(flags > 0, Visibility.VISIBLE, np.where(parked, Visibility.UNLABELLED, Visibility.HIDDEN))
    return np.where(np.isfinite(points).all(axis=1), states, Visibility.UNLABELLED)


def poses_3d_of(step: Step) -> list[Pose3D]:
    values, camera, spec = step.numbers(), step.numbers(Part.CAMERA), step.spec
    if len(values) % 3:
        raise MediaError(f"{len(values)} values are not an x, a y and a z for each joint")
    if not len(values) or np.all(values == values[0]):  # A constant stands for "unknown".
        return []
    skeleton = _skeleton(step, len(values) // 3)
    lens = (float(camera[0]), float(camera[1]), float(camera[2])) if len(camera) == 3 else None
    people = values.reshape(-1, len(skeleton.joints), 3)
    return [
        Pose3D(skeleton, points, lens, spec.image, step.frame, step.origin(row, len(people)))
        for row, points in enumerate(people)
    ]
