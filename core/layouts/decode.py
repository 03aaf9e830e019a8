"""Carry out Readings on one record. A feature that cannot be read is a Problem, and the rest is still shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import MediaError
from ..media.text import lenient_text
from ..records.example import Example
from ..sample import Box, Label, Mask, Picture, Pose, Pose3D, Problem, Sample
from .decode_annotations import Size, Step, boxes_of, labels_of, poses_3d_of, poses_of, steps_of
from .decode_pixels import pictures_of, stated
from .reading import Part, Reading, Role


@dataclass
class _Parts:
    name: str = ""
    images: list[Picture] = field(default_factory=list)
    masks: list[Mask] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    poses_3d: list[Pose3D] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    texts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    stated_size: Size | None = None

    def size_of(self, key: str) -> Size | None:
        return next(((each.width, each.height) for each in self.images if key in ("", each.key)), self.stated_size)


def to_sample(example: Example, readings: Sequence[Reading]) -> Sample:
    found = _Parts()
    # Annotations need the sizes of the pictures.
    for reading in sorted(readings, key=lambda each: each.role is not Role.IMAGE):
        if reading.role is Role.VALUE or not example.steps(reading.key):
            continue
        try:
            _apply(example, reading, found)
        except MediaError as error:
            found.problems.append(Problem(reading.key, error.cause))
            width, height = stated(example, reading, Part.WIDTH), stated(example, reading, Part.HEIGHT)
            if width and height and min(width, height) > 0:
                found.stated_size = width, height
    return Sample(
        name=found.name,
        images=tuple(found.images),
        masks=tuple(found.masks),
        boxes=tuple(found.boxes),
        poses=tuple(found.poses),
        poses_3d=tuple(found.poses_3d),
        labels=tuple(found.labels),
        texts=found.texts,
        problems=tuple(found.problems),
        stated_size=found.stated_size,
    )


def _apply(example: Example, reading: Reading, found: _Parts) -> None:
    steps, size = steps_of(example, reading), found.size_of(reading.image)
    match reading.role:
        case Role.IMAGE:
            found.images += pictures_of(example, reading)
        case Role.MASK:
            found.masks += _masks(example, reading)
        case Role.BOXES:
            found.boxes += [box for step in steps for box in boxes_of(step, size)]
        case Role.JOINTS:
            found.poses += [pose for step in steps for pose in poses_of(step, size)]
        case Role.JOINTS_3D:
            found.poses_3d += [pose for step in steps for pose in poses_3d_of(step)]
        case Role.LABEL:
            found.labels += [label for step in steps for label in labels_of(step)]
        case Role.NAME:
            found.name = next(iter(_texts(example, reading)), "")
        case Role.TEXT:
            found.texts[reading.key] = _texts(example, reading)


def _texts(example: Example, reading: Reading) -> tuple[str, ...]:
    return tuple(lenient_text(blob) for step in example.steps(reading.key) for blob in step.blobs)


def _masks(example: Example, reading: Reading) -> list[Mask]:
    pictures = pictures_of(example, reading)
    if not reading.instances:
        return [Mask(each, reading.image, each.frame, class_names=reading.class_names) for each in pictures]
    labels = [Step(example, reading, None).label(index) for index in range(len(pictures))]
    return [
        Mask(picture, reading.image, instance=index, class_id=label.id, label=str(label))
        for index, (picture, label) in enumerate(zip(pictures, labels, strict=True))
    ]
