"""Boxes, joints and masks that do not fit their picture, or one another."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ...pose.skeletons import SKELETON_NAMES, known_skeleton
from ...sample import Box, Pose, Sample, Visibility, belongs_to
from ...schema.decode.annotations import LARGEST_FRACTION
from ...schema.spec import FeatureSpec, Part, Role, Storage, Units
from ..findings import Code, Finding
from .subject import Subject, as_stored, found, frame_of, slack

_LIKE_PIXELS = "; these look like pixels, not fractions"


def boxes(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.BOXES):
        sample = subject.sample
        for box in (each for each in sample.boxes if each.origin.key == spec.key):
            if fault := _box_fault(box, spec, frame_of(box, sample)):
                _, step, row = box.origin
                name = f"box {row} ({box.label})" if box.label else f"box {row}"
                name = name if step is None else f"step {step}: {name}"
                name = name if box.frame in (None, step) else f"frame {box.frame}, {name}"
                corner, cause = fault
                yield found(Code.BAD_BOX, _key_of(spec, corner), f"{name} {cause}", spec.guessed)


def _key_of(spec: FeatureSpec, corner: str) -> str:
    keys = (spec.key, *(spec.parts.get(part, spec.key) for part in (Part.YMIN, Part.XMAX, Part.YMAX)))
    return dict(zip(spec.columns, keys, strict=False)).get(corner, spec.key)


def _box_fault(box: Box, spec: FeatureSpec, frame: tuple[int, int] | None) -> tuple[str, str] | None:
    """The guilty corner and the cause."""
    x0, y0, x1, y1 = box.xyxy
    is_padding = x0 == x1 <= 0 and y0 == y1 <= 0
    if is_padding or not math.isfinite(x0 + y0 + x1 + y1):
        return None
    if box.wrong_units:
        return "xmax", f"runs from ({x0:.5g}, {y0:.5g}) to ({x1:.5g}, {y1:.5g}){_LIKE_PIXELS}"
    for axis, low, high, size in zip("xy", (x0, y0), (x1, y1), frame or (0, 0), strict=True):
        span = f"{axis} runs from {as_stored(spec, low, size or 1)} to {as_stored(spec, high, size or 1)}"
        if low >= high:
            return f"{axis}min", f"{'is inside out' if low > high else 'has no area'}: {span}"
        if size and (low < -slack(spec, size) or high > size + slack(spec, size)):
            in_pixels = spec.units is Units.FRACTIONS and high > LARGEST_FRACTION * size
            hint = _LIKE_PIXELS if in_pixels else ""
            cause = f"leaves the image: {span}, and the image from 0 to {as_stored(spec, size, size)}{hint}"
            return f"{axis}{'min' if low < 0 else 'max'}", cause
    return None


def joints(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.JOINTS):
        sample = subject.sample
        for pose in (each for each in sample.poses if each.origin.key == spec.key):
            yield from _odd_joints(pose, spec, sample)


def _odd_joints(pose: Pose, spec: FeatureSpec, sample: Sample) -> Iterator[Finding]:
    if (endless := np.flatnonzero(np.isinf(pose.points).any(axis=1))).size:
        yield found(Code.NON_FINITE, spec.key, f"the position of joint {pose.skeleton.joints[endless[0]]} is infinite")
    if pose.wrong_units:
        x, y = pose.points[pose.visibility > 0].max(axis=0, initial=0)
        message = f"the joints reach ({x:.5g}, {y:.5g}), and the image ends at (1, 1){_LIKE_PIXELS}"
        yield found(Code.JOINTS_IN_PIXELS, spec.key, message, spec.guessed)
    # NaN is a usual way to say that a joint was not labelled, and without flags nothing says that one is visible.
    if pose.flags is None or not (Part.VISIBILITY in spec.parts or "visible" in spec.columns):
        yield from _far_fractions(pose, spec)
        return
    for index in np.flatnonzero((pose.flags > 0) & np.isnan(pose.points).any(axis=1)):
        message = f"joint {pose.skeleton.joints[index]} is marked as labelled, but its position is not a number"
        yield found(Code.NON_FINITE, spec.key, message, spec.guessed)
    if not pose.wrong_units and (frame := frame_of(pose, sample)):
        margin = np.array([slack(spec, size) for size in frame])
        outside = ((pose.points < -margin) | (pose.points > margin + frame)).any(axis=1)
        for index in np.flatnonzero(outside & (pose.visibility == Visibility.VISIBLE)):
            place = ", ".join(as_stored(spec, *each) for each in zip(pose.points[index], frame, strict=True))
            corner = ", ".join(as_stored(spec, size, size) for size in frame)
            message = f"joint {pose.skeleton.joints[index]} is visible at ({place}), and the image ends at ({corner})"
            yield found(Code.BAD_KEYPOINT, spec.key, message, spec.guessed)


def _far_fractions(pose: Pose, spec: FeatureSpec) -> Iterator[Finding]:
    """With no picture to look at, these would go unseen. A limb that leaves the picture stays within its size of it."""
    if pose.scaling.on_ground:
        points = pose.points / pose.scaling.size
        far = ((points < -1) | (points > LARGEST_FRACTION)).any(axis=1)
        for index in np.flatnonzero(far & (pose.visibility > 0)):
            x, y = points[index]
            message = f"joint {pose.skeleton.joints[index]} is at ({x:.5g}, {y:.5g}), far outside 0 to 1"
            yield found(Code.BAD_KEYPOINT, spec.key, message, spec.guessed)


def lengths(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.BOXES, Role.JOINTS, Role.JOINTS_3D):
        sample = subject.sample
        if spec.key in sample.problems:
            yield found(Code.LENGTH_MISMATCH, spec.key, sample.problems[spec.key], spec.guessed)
        elif spec.storage is Storage.PLAIN and spec.role is not Role.JOINTS_3D:
            yield from (_box_lists if spec.role is Role.BOXES else _joint_lists)(subject, spec)


def _box_count(subject: Subject, spec: FeatureSpec) -> int:
    """Padding included, as the other lists are padded too."""
    return subject.count(spec.key) // (1 if Part.YMIN in spec.parts else len(spec.columns))


def _box_lists(subject: Subject, spec: FeatureSpec) -> Iterator[Finding]:
    count = _box_count(subject, spec)
    keys = [spec.parts[part] for part in (Part.CLASS_ID, Part.CLASS_NAME, Part.CROWD) if part in spec.parts]
    alike = [key for key in keys if (key in subject.example.lists) == (spec.key in subject.example.lists)]
    # An empty list is one that this writer does not fill.
    if count and (wrong := [key for key in alike if subject.count(key) not in (0, count)]):
        lists = " and ".join(f"{key!r} has {subject.count(key)}" for key in wrong)
        yield found(Code.LENGTH_MISMATCH, wrong[0], f"the number of boxes is {count}, but {lists}", spec.guessed)


def _joint_lists(subject: Subject, spec: FeatureSpec) -> Iterator[Finding]:
    if spec.skeleton in SKELETON_NAMES and not spec.own_skeleton:
        usual = len(known_skeleton(spec.skeleton).joints)
        counts = {len(pose.points) for pose in subject.sample.poses if pose.origin.key == spec.key}
        if odd := counts - {usual}:
            message = f"there are {min(odd)} joints, and the skeleton {spec.skeleton} has {usual}"
            yield found(Code.LENGTH_MISMATCH, spec.key, message, doubtful=True)
            return
    if Part.OBJECTS in spec.parts and Part.Y in spec.parts and not spec.guessed:
        objects, count = subject.count(spec.parts[Part.OBJECTS]), subject.count(spec.key)
        people = sum(pose.origin.key == spec.key for pose in subject.sample.poses)
        if objects and count % objects and people == 1:
            yield found(Code.LENGTH_MISMATCH, spec.key, f"{count} joints cannot be shared by {objects} objects")


def masks(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.MASK):
        own = [mask for mask in subject.sample.masks if mask.origin.key == spec.key]
        for mask in own:
            sizes = [(each.width, each.height) for each in subject.sample.images if belongs_to(mask, each)]
            if sizes and (mask.picture.width, mask.picture.height) not in sizes:
                name = "the mask" if mask.instance is None else f"mask {mask.instance}"
                width, height = sizes[0]
                message = f"{name} is {mask.picture.width} × {mask.picture.height}, and its image {width} × {height}"
                yield found(Code.MASK_MISMATCH, spec.key, message, spec.guessed)
        counts = [_box_count(subject, each) for each in subject.specs(Role.BOXES) if each.image == spec.image]
        if spec.instances and own and counts and len(own) not in counts:
            message = f"the number of instance masks is {len(own)}, and that of boxes is {counts[0]}"
            yield found(Code.MASK_MISMATCH, spec.key, message, spec.guessed)
