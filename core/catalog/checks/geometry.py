"""Boxes, joints and masks that do not fit their picture, or one another."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...layouts.reading import Part, Reading, Role, Storage, Units
from ...layouts.skeletons import SKELETON_NAMES, known_skeleton
from ...sample import Box, Pose, Sample, Visibility, belongs_to
from ..findings import Code
from .flaw import Flaw, Subject, as_stored, frame_of, slack


def boxes(subject: Subject) -> Iterator[Flaw]:
    for reading in subject.readings(Role.BOXES):
        sample = subject.annotations(reading)
        seen = Counter[int | None]()
        for box in (each for each in sample.boxes if each.key == reading.key):
            index = seen[box.frame]
            seen[box.frame] += 1
            if found := _box_fault(box, reading, frame_of(box, sample)):
                name = f"box {index} ({box.label})" if box.label else f"box {index}"
                name = name if box.frame is None else f"frame {box.frame}: {name}"
                corner, cause = found
                yield Flaw(Code.BAD_BOX, _key_of(reading, corner), f"{name} {cause}", reading.guessed)


def _key_of(reading: Reading, corner: str) -> str:
    keys = (reading.key, *(reading.parts.get(part, reading.key) for part in (Part.YMIN, Part.XMAX, Part.YMAX)))
    return dict(zip(reading.columns, keys, strict=False)).get(corner, reading.key)


def _box_fault(box: Box, reading: Reading, frame: tuple[int, int] | None) -> tuple[str, str] | None:
    """The guilty corner and the cause."""
    x0, y0, x1, y1 = box.xyxy
    is_padding = x0 == x1 <= 0 and y0 == y1 <= 0
    if is_padding or not math.isfinite(x0 + y0 + x1 + y1):
        return None
    for axis, low, high, size in zip("xy", (x0, y0), (x1, y1), frame or (0, 0), strict=True):
        span = f"{axis} runs from {as_stored(reading, low, size or 1)} to {as_stored(reading, high, size or 1)}"
        if low >= high:
            return f"{axis}min", f"{'is inside out' if low > high else 'has no area'}: {span}"
        if size and (low < -slack(reading, size) or high > size + slack(reading, size)):
            in_pixels = reading.units is Units.FRACTIONS and high > 2 * size
            hint = "; these look like pixels, not fractions" * in_pixels
            cause = f"leaves the image: {span}, and the image from 0 to {as_stored(reading, size, size)}{hint}"
            return f"{axis}{'min' if low < 0 else 'max'}", cause
    return None


def joints(subject: Subject) -> Iterator[Flaw]:
    for reading in subject.readings(Role.JOINTS):
        sample = subject.annotations(reading)
        for pose in (each for each in sample.poses if each.key == reading.key):
            yield from _joint_flaws(pose, reading, sample)


def _joint_flaws(pose: Pose, reading: Reading, sample: Sample) -> Iterator[Flaw]:
    if (endless := np.flatnonzero(np.isinf(pose.points).any(axis=1))).size:
        yield Flaw(
            Code.NON_FINITE, reading.key, f"the position of joint {pose.skeleton.joints[endless[0]]} is infinite"
        )
    # NaN is a usual way to say that a joint was not labelled, and without flags nothing says that one is visible.
    if pose.flags is None or not (Part.VISIBILITY in reading.parts or "visible" in reading.columns):
        return
    for index in np.flatnonzero((pose.flags > 0) & np.isnan(pose.points).any(axis=1)):
        message = f"joint {pose.skeleton.joints[index]} is marked as labelled, but its position is not a number"
        yield Flaw(Code.NON_FINITE, reading.key, message, reading.guessed)
    if frame := frame_of(pose, sample):
        margin = np.array([slack(reading, size) for size in frame])
        outside = ((pose.points < -margin) | (pose.points > margin + frame)).any(axis=1)
        for index in np.flatnonzero(outside & (pose.visibility == Visibility.VISIBLE)):
            place = ", ".join(as_stored(reading, *each) for each in zip(pose.points[index], frame, strict=True))
            corner = ", ".join(as_stored(reading, size, size) for size in frame)
            message = f"joint {pose.skeleton.joints[index]} is visible at ({place}), and the image ends at ({corner})"
            yield Flaw(Code.BAD_KEYPOINT, reading.key, message, reading.guessed)


def lengths(subject: Subject) -> Iterator[Flaw]:
    for reading in subject.readings(Role.BOXES, Role.JOINTS, Role.JOINTS_3D):
        sample = subject.annotations(reading)
        if problems := [problem for problem in sample.problems if problem.key == reading.key]:
            yield Flaw(Code.LENGTH_MISMATCH, reading.key, problems[0].cause, reading.guessed)
        elif reading.storage is Storage.PLAIN and reading.role is not Role.JOINTS_3D:
            yield from (_box_lists if reading.role is Role.BOXES else _joint_lists)(subject, reading)


def _box_count(subject: Subject, reading: Reading) -> int:
    """Padding included, as the other lists are padded too."""
    return subject.count(reading.key) // (1 if Part.YMIN in reading.parts else len(reading.columns))


def _box_lists(subject: Subject, reading: Reading) -> Iterator[Flaw]:
    count = _box_count(subject, reading)
    keys = [reading.parts[part] for part in (Part.CLASS_ID, Part.CLASS_NAME, Part.CROWD) if part in reading.parts]
    alike = [key for key in keys if (key in subject.example.lists) == (reading.key in subject.example.lists)]
    # An empty list is one that this writer does not fill.
    if count and (wrong := [key for key in alike if subject.count(key) not in (0, count)]):
        lists = " and ".join(f"{key!r} has {subject.count(key)}" for key in wrong)
        yield Flaw(Code.LENGTH_MISMATCH, wrong[0], f"the number of boxes is {count}, but {lists}", reading.guessed)


def _joint_lists(subject: Subject, reading: Reading) -> Iterator[Flaw]:
    if reading.skeleton in SKELETON_NAMES and not reading.own_skeleton:
        usual = len(known_skeleton(reading.skeleton).joints)
        counts = {len(pose.points) for pose in subject.annotations(reading).poses if pose.key == reading.key}
        if odd := counts - {usual}:
            message = f"there are {min(odd)} joints, and the skeleton {reading.skeleton} has {usual}"
            yield Flaw(Code.LENGTH_MISMATCH, reading.key, message, doubtful=True)
            return
    if Part.OBJECTS in reading.parts and Part.Y in reading.parts and not reading.guessed:
        objects, count = subject.count(reading.parts[Part.OBJECTS]), subject.count(reading.key)
        people = sum(pose.key == reading.key for pose in subject.annotations(reading).poses)
        if objects and count % objects and people == 1:
            yield Flaw(Code.LENGTH_MISMATCH, reading.key, f"{count} joints cannot be shared by {objects} objects")


def masks(subject: Subject) -> Iterator[Flaw]:
    for reading in subject.readings(Role.MASK):
        own = [mask for mask in subject.sample.masks if mask.picture.key == reading.key]
        for mask in own:
            sizes = [(each.width, each.height) for each in subject.sample.images if belongs_to(mask, each)]
            if sizes and (mask.picture.width, mask.picture.height) not in sizes:
                name = "the mask" if mask.instance is None else f"mask {mask.instance}"
                width, height = sizes[0]
                message = f"{name} is {mask.picture.width} × {mask.picture.height}, and its image {width} × {height}"
                yield Flaw(Code.MASK_MISMATCH, reading.key, message, reading.guessed)
        counts = [_box_count(subject, each) for each in subject.readings(Role.BOXES) if each.image == reading.image]
        if reading.instances and own and counts and len(own) not in counts:
            message = f"the number of instance masks is {len(own)}, and that of boxes is {counts[0]}"
            yield Flaw(Code.MASK_MISMATCH, reading.key, message, reading.guessed)
