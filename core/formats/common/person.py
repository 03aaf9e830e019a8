"""The crop round one person as a step of a build: its options, and the pictures that it turns away."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from ...media.images import picture_from_array, pixels_of
from ...options import Form, Option, Section
from ...output.causes import Cause, Unfit
from ...output.trainers import HMR, trainer_of
from ...pose.crop import PersonCrop, crop_person, inside, whole_span
from ...sample import Array, Pose, Pose3D, Sample, Visibility
from ...schema.conventions import hmr

PERSON_HEIGHT = Option(
    "person_height", "Person's height", "Scale each picture until the diagonal of the box round its joints is this many"
    " pixels", Form.INTEGER, 150, limits=(8, 4096), section=Section.PICTURES, unit="pixels",
)  # fmt: skip
MARGIN = Option(
    "margin", "Crop margin", "Pixels kept on each side of the person's centre",
    Form.INTEGER, 150, limits=(4, 4096), section=Section.PICTURES, unit="pixels",
)  # fmt: skip
MIN_VISIBLE = Option(
    "min_visible", "Keep a person with at least",
    "Leave out a frame with fewer visible joints, before or after the crop", Form.INTEGER, 10, limits=(0, 9999),
    unit="joints",
)  # fmt: skip


@dataclass(frozen=True)
class PersonRules:
    height: int
    margin: int
    min_visible: int
    by_parts: bool = False
    """A person who is seen in part is scaled as HMR does it, by `whole_span`."""

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> PersonRules:
        height, margin, min_visible = (options[option.name] for option in (PERSON_HEIGHT, MARGIN, MIN_VISIBLE))
        return cls(height, margin, min_visible, trainer_of(options) is HMR)


def hidden_outside(points: Array, visibility: Array, size: tuple[int, int]) -> Array:
    return np.where(inside(points, size), visibility, np.minimum(visibility, Visibility.HIDDEN.value))


def require_joints(pose: Pose, rules: PersonRules, size: tuple[int, int]) -> None:
    """For a picture of this size that is not cropped."""
    if (count := len(_visible(pose))) < rules.min_visible:
        raise _too_few(pose, size, rules, count)


def _visible(pose: Pose) -> Array:
    points: Array = pose.points.compress(pose.visibility == Visibility.VISIBLE.value, axis=0)
    return points


def _too_few(pose: Pose, size: tuple[int, int], rules: PersonRules, enough: int, when: str = "") -> Unfit:
    """`enough` is the highest limit with which it would be written."""
    count, why = len(_visible(pose)), Cause.FEW_JOINTS
    if not count and not when:
        labelled = pose.points[pose.visibility > 0]
        why = Cause.NO_PERSON if inside(labelled, size).all() else Cause.OUTSIDE
    reason = f"too few visible joints{when}: {count}, where {rules.min_visible} are needed"
    return Unfit(reason, why=why, remedy={MIN_VISIBLE.name: enough} if enough else None)


def _crop_round(pose: Pose, size: tuple[int, int], rules: PersonRules) -> PersonCrop | None:
    if not rules.by_parts:
        return crop_person(_visible(pose), size, rules.height, rules.margin)
    usable = (hmr.stored_flags(pose) > 0) & inside(pose.points, size)
    span = whole_span(dict(zip(compress(pose.skeleton.joints, usable), pose.points[usable], strict=True)))
    return crop_person(pose.points[usable], size, rules.height, rules.margin, span)


def _in_crop(pose: Pose, crop: PersonCrop) -> Pose:
    points = np.where(pose.visibility[:, None] > 0, crop.move(pose.points), pose.points)
    flags = None if pose.flags is None else pose.flags * inside(points, crop.size)
    visibility = hidden_outside(points, pose.visibility, crop.size)
    return Pose(pose.skeleton, points, visibility, flags, pose.image, pose.frame)


def crop_sample(sample: Sample, rules: PersonRules) -> Sample:
    """Of one upright picture, one pose and any labels. Joints and camera follow, and the crop's notes are added."""
    (picture,), (whole,) = sample.images, sample.poses
    size = picture.width, picture.height
    crop = _crop_round(whole, size, rules)
    pose = _in_crop(whole, crop) if crop else whole
    left = int(np.count_nonzero(pose.visibility == Visibility.VISIBLE.value)) if crop else 0
    if left < rules.min_visible and len(_visible(whole)) < rules.min_visible:
        raise _too_few(whole, size, rules, left)
    if crop is None:
        raise Unfit("the visible joints lie in one spot, so they give no scale for the crop", why=Cause.BAD_JOINTS)
    if left < rules.min_visible:
        raise _too_few(pose, crop.size, rules, left, " after the crop")
    pixels = crop.cut(pixels_of(picture) if picture.array is None else picture.array)
    notes = {hmr.CENTRE: np.array(crop.centre), hmr.CROP: np.array(crop.origin), hmr.FACTORS: crop.factors[::-1]}
    bodies = tuple(Pose3D(p.skeleton, p.points, p.camera and crop.move_camera(p.camera)) for p in sample.poses_3d)
    images, arrays = (picture_from_array(picture.key, pixels, picture.bgr),), {**sample.arrays, **notes}
    return Sample(sample.name, images, poses=(pose,), poses_3d=bodies, labels=sample.labels, arrays=arrays)
