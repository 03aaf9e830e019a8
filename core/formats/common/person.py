"""The crop round one person as a step of a build: its options, and the pictures that it turns away."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from ...errors import MediaError
from ...media.images import picture_from_array, pixels_of
from ...options import Form, Option, Section
from ...output.trainers import HMR, trainer_of
from ...pose.crop import crop_person, inside, whole_span
from ...sample import Array, Pose, Pose3D, Sample, Visibility
from ...schema.conventions import hmr

PERSON_HEIGHT = Option(
    "person_height", "Person's height", "Scale each picture until the diagonal of the box round its joints is this many"
    " pixels", Form.INTEGER, 150, limits=(8, 4096), section=Section.PICTURES,
)  # fmt: skip
MARGIN = Option(
    "margin", "Crop margin", "Pixels kept on each side of the person's centre",
    Form.INTEGER, 150, limits=(4, 4096), section=Section.PICTURES,
)  # fmt: skip
MIN_VISIBLE = Option(
    "min_visible", "Fewest visible joints", "Leave out a frame with fewer visible joints, before or after the crop",
    Form.INTEGER, 10, limits=(0, 9999),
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


def visible_points(pose: Pose, rules: PersonRules, when: str = "") -> Array:
    """Raises when there are too few."""
    points: Array = pose.points.compress(pose.visibility == Visibility.VISIBLE.value, axis=0)
    if len(points) < rules.min_visible:
        raise MediaError(f"too few visible joints{when}: {len(points)}, where {rules.min_visible} are needed")
    return points


def crop_sample(sample: Sample, rules: PersonRules) -> Sample:
    """Of one upright picture, one pose and any labels. Joints and camera follow, and the crop's notes are added."""
    (picture,), (pose,) = sample.images, sample.poses
    size, seen, span = (picture.width, picture.height), visible_points(pose, rules), None
    if rules.by_parts:
        usable = (hmr.stored_flags(pose) > 0) & inside(pose.points, size)
        seen = pose.points[usable]
        span = whole_span(dict(zip(compress(pose.skeleton.joints, usable), seen, strict=True)))
    crop = crop_person(seen, size, rules.height, rules.margin, span)
    if crop is None:
        raise MediaError("the visible joints lie in one spot, so they give no scale for the crop")
    points = np.where(pose.visibility[:, None] > 0, crop.move(pose.points), pose.points)
    flags = None if pose.flags is None else pose.flags * inside(points, crop.size)
    pose = Pose(
        pose.skeleton, points, hidden_outside(points, pose.visibility, crop.size), flags, pose.image, pose.frame
    )
    visible_points(pose, rules, " after the crop")
    pixels = crop.cut(pixels_of(picture) if picture.array is None else picture.array)
    notes = {hmr.CENTRE: np.array(crop.centre), hmr.CROP: np.array(crop.origin), hmr.FACTORS: crop.factors[::-1]}
    bodies = tuple(Pose3D(p.skeleton, p.points, p.camera and crop.move_camera(p.camera)) for p in sample.poses_3d)
    images, arrays = (picture_from_array(picture.key, pixels, picture.bgr),), {**sample.arrays, **notes}
    return Sample(sample.name, images, poses=(pose,), poses_3d=bodies, labels=sample.labels, arrays=arrays)
