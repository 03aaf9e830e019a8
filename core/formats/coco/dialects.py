"""Keypoints as other sets in COCO's form have them: without flags, with other flags, in 3D, or misnamed."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ...sample import Visibility
from ..annotation.objects import Thing
from ..annotation.packed import PackedList

_FLAGS = ("keypoints_valid", "keypoints_visible", "joint_valid")
_IN_3D = ("keypoints_3d", "keypoints3d", "keypoints_cam", "joints_3d", "joint_3d", "joints_cam", "joint_cam")
_H36M_START = ["root (pelvis)", "left_hip", "left_knee", "left_foot", "right_hip", "right_knee", "right_foot"]
_H36M_SIDES = ((1, 4), (11, 14))
"""The slots of the hips and of the shoulders, with the one that is called left first."""


def flag_pairs(annotations: PackedList) -> None:
    """Rewrite keypoints that are rows of x and y. Their flags may be in a field of their own."""
    for position, each in enumerate(annotations):
        points = each.get("keypoints")
        if isinstance(points, list) and points and isinstance(points[0], list) and len(points[0]) == 2:
            with suppress(TypeError, ValueError):  # It stays as it is, and is reported with its annotation.
                rows = np.array(points, np.float64)
                name = next((name for name in _FLAGS if np.size(each.get(name, ())) == len(rows)), "")
                seen = np.array(each.pop(name), np.float64).ravel() > 0 if name else (rows > 0).any(axis=1)
                each["keypoints"] = np.column_stack([rows, seen * Visibility.VISIBLE]).ravel().tolist()
            annotations[position] = each


def has_only_ones(things: Iterable[Thing]) -> bool:
    """Many sets have only the flags 0 and 1, and mean by 1 what COCO means by 2. Says whether this is one."""
    flags: set[float] = set()
    for each in things:
        flags.update(each.joints[2::3])
        if Visibility.VISIBLE in flags:
            return False
    return any(flags)


def with_ones_visible(thing: Thing) -> Thing:
    rows = np.reshape(thing.joints, (-1, 3)) * (1, 1, Visibility.VISIBLE)
    return thing._replace(joints=array("d", rows.tobytes())) if len(rows) else thing


def take_joints_3d(fields: dict[str, Any], count: int) -> Sequence[float]:
    """As a Thing has them, and out of `fields`. A fourth number is a flag. Raises ValueError if they do not fit."""
    name = next((name for name in _IN_3D if fields.get(name)), None)
    if name is None:
        return ()
    try:
        rows = np.array(fields.pop(name), np.float64).reshape(count, -1)
    except (TypeError, ValueError, OverflowError):
        rows = np.empty((count, 0))
    if rows.shape[1] not in (3, 4):
        raise ValueError(f"its {name} are not an x, a y and a z for each of {count} keypoints")
    known = np.isfinite(rows).all(axis=1) & (rows[:, 3:] > 0).all(axis=1) & rows[:, :3].any()
    return array("d", np.where(np.reshape(known, (-1, 1)), rows[:, :3], np.nan).tobytes()) if known.any() else ()


def rename_crossed_legs(annotations: Sequence[Mapping[str, Any]], categories: Mapping[str, dict[str, Any]]) -> bool:
    """The usual conversion of Human3.6M keeps its order, with the right leg first, and calls that leg the left."""
    renamed = False
    for category in categories.values():
        names = category.get("keypoints")
        if isinstance(names, list) and names[: len(_H36M_START)] == _H36M_START:
            own = (each for each in annotations if str(each.get("category_id")) == str(category["id"]))
            if sum(_agreements(own)) < 0:
                names[1:4], names[4:7] = names[4:7], names[1:4]
                renamed = True
    return renamed


def _agreements(annotations: Iterator[Mapping[str, Any]]) -> Iterator[float]:
    """For each person, 1 if the left hip is on the side of the left shoulder, and -1 if it is on the other."""
    for each in annotations:
        with suppress(TypeError, ValueError, IndexError):
            rows = np.array(each.get("keypoints"), np.float64).reshape(-1, 3)[np.array(_H36M_SIDES)]
            if (rows[..., 2] > 0).all() and np.isfinite(rows).all():
                hips, shoulders = rows[:, 0, :2] - rows[:, 1, :2]
                yield float(np.sign(hips @ shoulders))
