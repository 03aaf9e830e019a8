"""Carry out FeatureSpecs on one record. A feature that cannot be read is noted, and the rest is still shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...errors import MediaError
from ...media.sound import from_wav
from ...media.text import lenient_text
from ...records.example import Example
from ...sample import Mask, Sample, Sound
from ..spec import FeatureSpec, Part, Role, Storage
from .annotations import Step, boxes_of, frames_of_steps, poses_3d_of, poses_of, steps_of
from .pictures import Size, pictures_by_origin, pictures_of
from .values import blobs_of, stated, whole_array


def to_sample(example: Example, specs: Sequence[FeatureSpec], size: Size | None = None) -> Sample:
    """`size` is what fractions are taken of where there is no picture."""
    problems: dict[str, str] = {}
    sample = Sample(problems=problems, stated_size=size)
    # Annotations need the sizes of the pictures.
    for spec in sorted(specs, key=lambda each: (each.role is not Role.IMAGE, bool(each.image))):
        if spec.role is Role.VALUE or not example.steps(spec.key):
            continue
        try:
            if (spec.role, spec.storage) == (Role.IMAGE, Storage.PATH) and not sample.name:
                sample = replace(sample, name=lenient_text(next(iter(blobs_of(example, spec)), b"")))
            sample = _with(sample, example, spec)
        except MediaError as error:
            problems[spec.key] = error.cause
            width, height = stated(example, spec, Part.WIDTH), stated(example, spec, Part.HEIGHT)
            if width and height and min(width, height) > 0:
                sample = replace(sample, stated_size=(width, height))
    return sample


def steps_in(sample: Sample, example: Example, spec: FeatureSpec) -> list[Step]:
    """`sample` has the record's pictures."""
    return steps_of(example, spec, sum(each.key == spec.image for each in sample.images) if spec.per_frame else 0)


def size_for(sample: Sample, spec: FeatureSpec) -> Size | None:
    """Of the picture that the spec belongs to."""
    return next(((p.width, p.height) for p in sample.images if spec.image in ("", p.key)), sample.stated_size)


def _with(sample: Sample, example: Example, spec: FeatureSpec) -> Sample:
    steps, size = partial(steps_in, sample, example, spec), size_for(sample, spec)
    match spec.role:
        case Role.IMAGE:
            return replace(sample, images=(*sample.images, *pictures_of(example, spec, size if spec.image else None)))
        case Role.MASK:
            return replace(sample, masks=(*sample.masks, *_masks(example, spec, size)))
        case Role.BOXES:
            return replace(sample, boxes=(*sample.boxes, *(box for step in steps() for box in boxes_of(step, size))))
        case Role.JOINTS:
            return replace(sample, poses=(*sample.poses, *(pose for step in steps() for pose in poses_of(step, size))))
        case Role.JOINTS_3D:
            return replace(sample, poses_3d=(*sample.poses_3d, *(p for step in steps() for p in poses_3d_of(step))))
        case Role.LABEL:
            return replace(sample, labels=(*sample.labels, *(label for step in steps() for label in step.own_labels())))
        case Role.NAME:
            return replace(sample, name=next(iter(_texts(example, spec)), ""))
        case Role.TEXT:
            return replace(sample, texts={**sample.texts, spec.key: _texts(example, spec)})
        case Role.AUDIO:
            return replace(sample, sounds=(*sample.sounds, *_sounds(example, spec)))
    array = whole_array(example, spec)
    return sample if array is None else replace(sample, arrays={**sample.arrays, spec.key: array})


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
