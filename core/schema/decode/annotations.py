"""From features and their FeatureSpec to labels and boxes. Nothing is clamped: wrong values must be seen."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import MediaError
from ...media.arrays import is_tensor
from ...media.text import lenient_text
from ...records.example import MISSING, Example, Feature, Kind
from ...sample import Array, Box, Label, Origin
from ..spec import AXES, PER_JOINT, FeatureSpec, Part, Role, Storage, Units, Wrapping
from .axes import arranged
from .pictures import Size
from .values import stated, stated_shape, values_of

_BINARY = (Storage.RAW, Storage.TENSOR, Storage.NPY, Storage.BYTE_LIST)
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
        return self._under(self.key_of(part))

    def key_of(self, part: Part | None) -> str:
        return self.spec.key if part is None else self.spec.parts.get(part, "")

    def _under(self, key: str) -> Feature:
        steps = self.example.steps(key) if key else ()
        index = self.step if key in self.example.lists else 0
        return steps[index] if index < len(steps) else MISSING

    def origin(self, row: int, count: int) -> Origin:
        """Of one of the `count` things that are here."""
        if self.spec.key not in self.example.lists:
            return Origin(self.spec.key, None, self.step * count + row)
        return Origin(self.spec.key, self.step, row)

    def numbers(self, part: Part | None = None) -> Array:
        return self._stored(part).astype(np.float64)

    def _stored(self, part: Part | None) -> Array:
        return self._share(self._whole(part), part)

    def _whole(self, part: Part | None) -> Array:
        """Of all frames. A single array keeps its shape."""
        feature = self.feature(part)
        if part is None and self.spec.scalars:
            return self._scalars()
        if feature.blobs and (form := binary_form(feature, self.spec, self.key_of(part))):
            arrays = [each.real for each in values_of(feature, form)]
            return arrays[0] if len(arrays) == 1 else np.concatenate([each.ravel() for each in arrays])
        return feature.numbers

    def sizes(self) -> dict[str, int]:
        """Of each of the spec's `axes`. Empty where it has none, or there are no numbers."""
        spec = self.spec
        if not (spec.axes and spec.role in (Role.JOINTS, Role.JOINTS_3D) and (whole := self._whole(None)).size):
            return {}
        width = 3 if spec.role is Role.JOINTS_3D else len(spec.columns)
        shape = (-1, len(spec.scalars) // width, width) if spec.scalars else stated_shape(self.example, spec)
        sizes = dict(zip(AXES, arranged(whole, shape or whole.shape, spec.axes).shape, strict=True))
        if sizes["c"] != width:
            raise MediaError(f"each joint has {sizes['c']} numbers, and not {width}")
        return {axis: sizes[axis] for axis in spec.axes}

    def _share(self, numbers: Array, part: Part | None) -> Array:
        """This step's, in the order of people, joints and columns."""
        numbers = numbers.ravel()
        if len(numbers) and part in (None, *PER_JOINT) and (sizes := self.sizes()):
            sizes = {axis: size for axis, size in sizes.items() if part is None or axis != "c"}
            frames = arranged(numbers, list(sizes.values()), "".join(sizes))
            return np.asarray(frames[self.step] if self.shares > 1 else frames).ravel()
        if self.shares == 1:
            return numbers
        if len(numbers) % self.shares:
            raise MediaError(f"{len(numbers)} values cannot be shared among {self.shares} frames")
        return np.asarray(numbers.reshape(self.shares, -1)[self.step])

    def scalar_lists(self) -> list[Array]:
        """Each has a number for each person, or none where the record leaves the joint out."""
        return [self._under(key).numbers for key in self.spec.scalars]

    def _scalars(self) -> Array:
        lists = self.scalar_lists()
        people = max(map(len, lists))
        for key, each in zip(self.spec.scalars, lists, strict=True):
            if self._under(key).blobs:
                raise MediaError(f"{key!r} holds bytes, not numbers")
            if len(each) not in (0, people):
                raise MediaError(f"{key!r} has {len(each)} values, and other features of these joints have {people}")
        return np.stack([each if len(each) else np.full(people, np.nan) for each in lists], axis=1).ravel()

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


def binary_form(feature: Feature, spec: FeatureSpec, key: str) -> FeatureSpec | None:
    """How the byte strings under `key`, which is the spec's own or a part's, hold numbers, if they do."""
    if feature.blobs and spec.flags_dtype and key == spec.parts.get(Part.VISIBILITY):
        return replace(spec, storage=Storage.RAW, dtype=spec.flags_dtype)
    if key != spec.key and feature.blobs and is_tensor(feature.blobs[0]):
        return replace(spec, storage=Storage.TENSOR, wrapping=Wrapping.NONE)
    return spec if feature.blobs and spec.storage in _BINARY else None


def is_present(example: Example, spec: FeatureSpec) -> bool:
    return bool(example.steps(spec.key)) or any(map(example.steps, spec.scalars))


def steps_of(example: Example, spec: FeatureSpec, frames: int = 0) -> list[Step]:
    """`frames` is how many the spec's picture has."""
    if spec.key in example.lists:
        return [Step(example, spec, frame, step) for step, frame in enumerate(frames_of_steps(example, spec))]
    shares = (stated(example, spec, Part.FRAMES) or frames) if spec.per_frame else 0
    shares = Step(example, spec, None).sizes().get("f", 0) if spec.axes else shares
    if shares < 2 or not len(example.features.get(spec.key, MISSING)):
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


def scale_of(spec: FeatureSpec, size: Size | None) -> Size:
    if spec.units is Units.PIXELS:
        return 1, 1
    if size is None:
        raise MediaError("these coordinates are fractions of a picture whose size is not known")
    return size


def corners_of(table: Array, columns: Sequence[str]) -> Array:
    """Rows of xmin, ymin, xmax and ymax, from rows in any order."""
    named = dict(zip(columns, table.T, strict=True))
    if "cx" in named:
        named["xmin"], named["ymin"] = named["cx"] - named["width"] / 2, named["cy"] - named["height"] / 2
    if "width" in named:
        named["xmax"], named["ymax"] = named["xmin"] + named["width"], named["ymin"] + named["height"]
    return np.stack([named[name] for name in ("xmin", "ymin", "xmax", "ymax")], axis=1)


def table_of(step: Step, parts: Sequence[Part]) -> tuple[Array, tuple[str, ...]]:
    """A row for each box or joint, and the names of its columns."""
    spec, columns = step.spec, step.spec.columns
    if parts[0] in spec.parts:
        columns = tuple(name for name in columns if name not in ("class", "depth", "visible"))
        lists = [step.numbers(part) for part in (None, *parts)]
        if len({len(each) for each in lists}) > 1:
            counts = ", ".join(str(len(each)) for each in lists)
            raise MediaError(f"{', '.join(columns[:-1])} and {columns[-1]} differ in length ({counts})")
        return np.stack(lists, axis=1), columns
    values = step.numbers()
    if len(values) % len(columns):
        raise MediaError(f"{len(values)} values are not runs of {', '.join(columns)}")
    is_planar = spec.planar and not spec.axes
    return values.reshape(len(columns), -1).T if is_planar else values.reshape(-1, len(columns)), columns


def box_table(step: Step) -> tuple[Array, tuple[str, ...]]:
    """A row for each box, padding included, and the names of its columns."""
    return table_of(step, (Part.YMIN, Part.XMAX, Part.YMAX))


def _boxes_in_pixels(spec: FeatureSpec, corners: Array) -> Array:
    """Which boxes are pixels, though fractions belong there. Those that could be either go with the others."""
    if spec.units is Units.PIXELS or not (corners >= LARGEST_FRACTION).any():
        return np.zeros(len(corners), bool)
    large = corners.max(axis=1) >= LARGEST_FRACTION
    has_a_pixel = np.abs(corners[:, 2:] - corners[:, :2]).min(axis=1) >= 1
    sure = (corners[:, 2:].min(axis=1) > LARGEST_FRACTION) | (large & has_a_pixel)
    either = ~sure & (large | has_a_pixel)
    fractions = ~sure & ~either & (corners.max(axis=1) > 0)
    return np.asarray(sure | (either & (sure.sum() > fractions.sum())))


def boxes_of(step: Step, size: Size | None) -> list[Box]:
    spec = step.spec
    table, columns = box_table(step)
    if not len(table):
        return []
    with np.errstate(invalid="ignore"):
        corners = corners_of(table, columns)
        wrong = _boxes_in_pixels(spec, corners)
        corners = np.where(wrong[:, None], corners, corners * (scale_of(spec, size) * 2))
    labels = step.labels(len(table), table[:, columns.index("class")] if "class" in columns else None)
    crowd = step.numbers(Part.CROWD)
    # Rows of 0 or -1 pad a list to a fixed length. Where a convention has no padding, they are faults to be seen.
    padding = [not spec.conventional and x1 <= x0 <= 0 and y1 <= y0 <= 0 for x0, y0, x1, y1 in corners.tolist()]
    boxes = []
    for index, (xyxy, label, in_pixels) in enumerate(zip(corners.tolist(), labels, wrong.tolist(), strict=True)):
        is_crowd = index < len(crowd) and bool(crowd[index])
        boxes.append(Box(tuple(xyxy), str(label), label.id, spec.image, step.frame, label.origin, is_crowd, in_pixels))
    return [box for box, pads in zip(boxes, padding, strict=True) if not pads]
