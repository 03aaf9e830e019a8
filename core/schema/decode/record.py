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
from ...sample import Mask, Sample, Scaling, Sound
from ..spec import FeatureSpec, Part, Role, Storage, Units
from .annotations import Step, boxes_of, frames_of_steps, is_present, steps_of
from .ground import UNIT_GROUND, stated_size
from .joints import poses_3d_of, poses_of
from .pictures import Size, pictures_by_origin, pictures_of
from .texts import texts_of
from .values import blobs_of, stated, whole_array


def to_sample(example: Example, specs: Sequence[FeatureSpec]) -> Sample:
    problems: dict[str, str] = {}
    sample = Sample(problems=problems)
    # Annotations need the sizes of the pictures.
    for spec in sorted(specs, key=lambda each: (each.role is not Role.IMAGE, bool(each.image))):
        if (spec.role is Role.VALUE and spec.rank is None) or not is_present(example, spec):
            continue
        try:
            if (spec.role, spec.storage) == (Role.IMAGE, Storage.PATH) and not sample.name:
                sample = replace(sample, name=lenient_text(next(iter(blobs_of(example, spec)), b"")))
            if spec.role in (Role.BOXES, Role.JOINTS):
                sample = _with_objects(sample, example, spec, specs)
            else:
                sample = _with(sample, example, spec)
        except MediaError as error:
            problems[spec.key] = error.cause
            if spec.role in (Role.IMAGE, Role.MASK) and (size := stated_size(example, [spec])):
                sample = replace(sample, stated_size=size)
    return sample


def steps_in(sample: Sample, example: Example, spec: FeatureSpec) -> list[Step]:
    """`sample` has the record's pictures."""
    return steps_of(example, spec, sum(each.key == spec.image for each in sample.images) if spec.per_frame else 0)


def size_for(sample: Sample, spec: FeatureSpec) -> Size | None:
    """Of the picture that the spec belongs to."""
    return next(((p.width, p.height) for p in sample.images if spec.image in ("", p.key)), sample.stated_size)


def held_size(sample: Sample, spec: FeatureSpec, specs: Sequence[FeatureSpec]) -> Size | None:
    """Of the spec's picture, if the record holds that itself, readable or not."""
    for each in _owners(spec, specs):
        if each.key in sample.problems or any(picture.key == each.key for picture in sample.images):
            return None if each.storage is Storage.PATH else size_for(sample, spec)
    return None


def _owners(spec: FeatureSpec, specs: Sequence[FeatureSpec]) -> list[FeatureSpec]:
    return [each for each in specs if each.role is Role.IMAGE and spec.image in ("", each.key)]


def _with_objects(sample: Sample, example: Example, spec: FeatureSpec, specs: Sequence[FeatureSpec]) -> Sample:
    size, scaling = held_size(sample, spec, specs), None
    if size is None:
        on_ground = not any(spec.image in ("", each.key) for each in sample.images)
        if on_ground and not sample.stated_size:
            sample = replace(sample, stated_size=stated_size(example, [spec, *_owners(spec, specs)]))
        size = size_for(sample, spec) or UNIT_GROUND
        scaling = Scaling(size, on_ground) if spec.units is Units.FRACTIONS else None
    steps = steps_in(sample, example, spec)
    if spec.role is Role.BOXES:
        boxes = [box for step in steps for box in boxes_of(step, size)]
        boxes = [box if not scaling or box.wrong_units else replace(box, scaling=scaling) for box in boxes]
        return replace(sample, boxes=(*sample.boxes, *boxes))
    poses = [pose for step in steps for pose in poses_of(step, size)]
    poses = [pose if not scaling or pose.wrong_units else replace(pose, scaling=scaling) for pose in poses]
    return replace(sample, poses=(*sample.poses, *poses))


def _with(sample: Sample, example: Example, spec: FeatureSpec) -> Sample:
    steps, size = partial(steps_in, sample, example, spec), size_for(sample, spec)
    match spec.role:
        case Role.IMAGE:
            return replace(sample, images=(*sample.images, *pictures_of(example, spec, size if spec.image else None)))
        case Role.MASK:
            return replace(sample, masks=(*sample.masks, *_masks(example, spec, size)))
        case Role.JOINTS_3D:
            return replace(sample, poses_3d=(*sample.poses_3d, *(p for step in steps() for p in poses_3d_of(step))))
        case Role.LABEL:
            return replace(sample, labels=(*sample.labels, *(label for step in steps() for label in step.own_labels())))
        case Role.NAME:
            return replace(sample, name=next(iter(texts_of(example, spec)), ""))
        case Role.TEXT:
            return replace(sample, texts={**sample.texts, spec.key: texts_of(example, spec)})
        case Role.AUDIO:
            return replace(sample, sounds=(*sample.sounds, *_sounds(example, spec)))
    array = whole_array(example, spec)
    return sample if array is None else replace(sample, arrays={**sample.arrays, spec.key: array})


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
