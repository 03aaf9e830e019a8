"""The boxes and joints of one record that another record lacks, or has elsewhere."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.pose.objects import Object
from ...core.sample import Array, Box, Pose, Sample

_MOST_COMPARED = 50


class Mark(NamedTuple):
    """A joint, or a corner of a box."""

    owner: Box | Pose
    point: Sequence[float]
    other: Sequence[float] | None = None
    """Where the other record has it."""


def marks_of(sample: Sample, other: Sample) -> list[Mark]:
    return [*_boxes(sample, other), *_joints(sample, other)]


def _corners(owner: Box | Pose) -> list[tuple[float, float]]:
    box, pose = (owner, None) if isinstance(owner, Box) else (None, owner)
    area = Object(box, pose, "", "", None).extent()
    return list(product(area[::2], area[1::2])) if area else []


def _whole(owner: Box | Pose) -> list[Mark]:
    return [Mark(owner, corner) for corner in _corners(owner)]


def _own_boxes(sample: Sample, other: Sample) -> list[Box]:
    left, found = Counter((box.xyxy, box.label, box.class_id, box.frame) for box in other.boxes), []
    for box in sample.boxes:
        left[key := (box.xyxy, box.label, box.class_id, box.frame)] -= 1
        if left[key] < 0:
            found.append(box)
    return found


def _boxes(sample: Sample, other: Sample) -> Iterator[Mark]:
    """Where boxes came or went too, it cannot be told which has become which."""
    own, others = _own_boxes(sample, other), _own_boxes(other, sample)
    for place, box in enumerate(own):
        corners = zip(_corners(box), _corners(others[place]) if len(own) == len(others) else (), strict=False)
        yield from [Mark(box, here, there) for here, there in corners if here != there] or _whole(box)


def _differing(pose: Pose, other: Pose) -> Array:
    moved = (pose.points != other.points).any(axis=1) & (pose.visibility > 0)
    return np.flatnonzero(moved | (pose.visibility != other.visibility))


def _unmatched(sample: Sample, other: Sample) -> dict[tuple[int | None, int], list[Pose]]:
    """By frame and number of joints."""
    same = {(each.frame, each.points.tobytes(), each.visibility.tobytes()) for each in other.poses}
    found: dict[tuple[int | None, int], list[Pose]] = {}
    for pose in sample.poses:
        if (pose.frame, pose.points.tobytes(), pose.visibility.tobytes()) not in same:
            found.setdefault((pose.frame, len(pose.points)), []).append(pose)
    return found


def _joints(sample: Sample, other: Sample) -> Iterator[Mark]:
    theirs = _unmatched(other, sample)
    for key, poses in _unmatched(sample, other).items():
        others, partners = theirs.get(key, []), dict[int, int]()
        costs = sorted(
            (len(_differing(pose, each)), abs(own - place), own, place)
            for own, pose in enumerate(poses[:_MOST_COMPARED])
            for place, each in enumerate(others[:_MOST_COMPARED])
        )
        for *_, own, place in costs:
            if own not in partners and place not in partners.values():
                partners[own] = place
        for own, pose in enumerate(poses):
            yield from _moved(pose, others[partners[own]]) if own in partners else _whole(pose)


def _moved(pose: Pose, other: Pose) -> Iterator[Mark]:
    for slot in _differing(pose, other).tolist():
        point = (pose if pose.visibility[slot] else other).points[slot].tolist()
        yield Mark(pose, point, other.points[slot].tolist() if other.visibility[slot] else None)
