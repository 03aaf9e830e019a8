"""Carry out FeatureSpecs on one record. A feature that cannot be read is noted, and the rest is still shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...errors import MediaError
from ...media.sound import from_wav
from ...media.text import lenient_text
from ...records.example import Example
from ...sample import Array, Box, Label, Mask, Picture, Pose, Pose3D, Sample, Sound
from ..spec import FeatureSpec, Part, Role, Storage
from .annotations import Step, boxes_of, frames_of_steps, poses_3d_of, poses_of, steps_of
from .pictures import Size, pictures_by_origin, pictures_of
from .values import blobs_of, stated, whole_array


@dataclass
class _Parts:
    name: str = ""
    images: list[Picture] = field(default_factory=list)
    masks: list[Mask] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    poses_3d: list[Pose3D] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    sounds: list[Sound] = field(default_factory=list)
    arrays: dict[str, Array] = field(default_factory=dict)
    texts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    stated_size: Size | None = None

    def size_of(self, key: str) -> Size | None:
        return next(((each.width, each.height) for each in self.images if key in ("", each.key)), self.stated_size)

    def steps(self, example: Example, spec: FeatureSpec) -> list[Step]:
        frames = sum(each.key == spec.image for each in self.images) if spec.per_frame else 0
        return steps_of(example, spec, frames)


def to_sample(example: Example, specs: Sequence[FeatureSpec]) -> Sample:
    found = _Parts()
    # Annotations need the sizes of the pictures.
    for spec in sorted(specs, key=lambda each: (each.role is not Role.IMAGE, bool(each.image))):
        if spec.role is Role.VALUE or not example.steps(spec.key):
            continue
        try:
            _apply(example, spec, found)
        except MediaError as error:
            found.problems[spec.key] = error.cause
            width, height = stated(example, spec, Part.WIDTH), stated(example, spec, Part.HEIGHT)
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
        sounds=tuple(found.sounds),
        arrays=found.arrays,
        texts=found.texts,
        problems=found.problems,
        stated_size=found.stated_size,
    )


def _apply(example: Example, spec: FeatureSpec, found: _Parts) -> None:
    size = found.size_of(spec.image)
    match spec.role:
        case Role.IMAGE:
            found.images += pictures_of(example, spec, size if spec.image else None)
        case Role.MASK:
            found.masks += _masks(example, spec, size)
        case Role.BOXES:
            found.boxes += [box for step in found.steps(example, spec) for box in boxes_of(step, size)]
        case Role.JOINTS:
            found.poses += [pose for step in found.steps(example, spec) for pose in poses_of(step, size)]
        case Role.JOINTS_3D:
            found.poses_3d += [pose for step in found.steps(example, spec) for pose in poses_3d_of(step)]
        case Role.LABEL:
            found.labels += [label for step in found.steps(example, spec) for label in step.own_labels()]
        case Role.NAME:
            found.name = next(iter(_texts(example, spec)), "")
        case Role.TEXT:
            found.texts[spec.key] = _texts(example, spec)
        case Role.AUDIO:
            found.sounds += _sounds(example, spec)
        case Role.ARRAY:
            if (array := whole_array(example, spec)) is not None:
                found.arrays[spec.key] = array


def _texts(example: Example, spec: FeatureSpec) -> tuple[str, ...]:
    numbers = (str(number) for step in example.steps(spec.key) for number in step.numbers)
    return (*map(lenient_text, blobs_of(example, spec)), *numbers)


def _masks(example: Example, spec: FeatureSpec, size: Size | None) -> list[Mask]:
    stored = pictures_by_origin(example, spec, size)
    origins, pictures = list(stored), list(stored.values())
    if not spec.instances:
        frames = frames_of_steps(example, spec) if Part.TIMES in spec.parts else ()
        numbers = frames if len(frames) == len(pictures) else [each.frame for each in pictures]
        return [
            Mask(picture, spec.image, frame, class_names=spec.class_names, origin=origin)
            for picture, frame, origin in zip(pictures, numbers, origins, strict=True)
        ]
    labels = Step(example, spec, None).labels(len(pictures))
    return [
        Mask(picture, spec.image, instance=index, class_id=label.id, label=str(label), origin=origins[index])
        for index, (picture, label) in enumerate(zip(pictures, labels, strict=True))
    ]


def _sounds(example: Example, spec: FeatureSpec) -> list[Sound]:
    if spec.storage is Storage.ENCODED:
        return [Sound(spec.key, *from_wav(blob)) for blob in blobs_of(example, spec)]
    array = whole_array(example, spec)
    if array is None or not array.size:
        return []
    # Anything but a short axis of channels is time, such as the steps of a sequence.
    array = np.squeeze(array)
    samples = array.reshape(-1, 1)
    if array.ndim == 2 and min(array.shape) <= 8 and spec.key not in example.lists:
        samples = array if array.shape[1] <= 8 else array.T
    return [Sound(spec.key, samples, spec.rate or stated(example, spec, Part.RATE))]
