"""Poses that are unlike the others, and that one simple change makes usual: what is kept of each, and its finding."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from ...pose.skeletons import SKELETON_NAMES, known_skeleton, make_skeleton, part_of
from ...pose.usual import Change, UsualPoses
from ...sample import Array, Origin, Scaling, Skeleton
from ...schema.edits.kinds import ExchangeAxes, MoveJoint, PoseEdit, ReorderJoints
from ...schema.spec import Role, Units
from ..findings import Code, Finding
from ..suspicion import Oddity, Suspicion, digest_of
from .subject import Subject, frame_of

POSE = pa.struct(
    {
        "group": pa.string(),
        "step": pa.int32(),
        "row": pa.int32(),
        # Each of these two is given only where a message needs it.
        "frame": pa.int32(),
        "is_one_of_several": pa.bool_(),
        "aspect": pa.float64(),
        # The size of the pose's Scaling.
        "across": pa.int64(),
        "down": pa.int64(),
        # x and y of each joint as float32, and NaN where it is unlabelled.
        "points": pa.binary(),
    }
)
COLUMNS: dict[str, pa.DataType] = {"poses": pa.list_(POSE)}
# By how much a change must lead for its fix to be made unseen. A person who lies down has x and y all but exchanged.
_SURE = {Change.EXCHANGE: 2.0, Change.MOVE: np.inf, Change.TRANSPOSE: 8.0, Change.SHIFT: 8.0}


def columns_of(subject: Subject) -> dict[str, object]:
    rows = []
    for spec in subject.specs(Role.JOINTS):
        sample = subject.sample
        poses = [each for each in sample.poses if each.origin.key == spec.key]
        in_frame = Counter(each.frame for each in poses) if len(poses) > 1 else {}
        for pose in poses:
            labelled = np.count_nonzero(pose.visibility)
            if pose.wrong_units or not labelled:
                continue
            points = pose.points
            if labelled < len(points):
                points = np.where(pose.visibility[:, None], points, np.nan)
            width, height = (spec.units is Units.FRACTIONS and frame_of(pose, sample)) or (1, 1)
            with np.errstate(over="ignore"):
                stored = points.astype("<f4").tobytes()
            rows.append(
                {
                    "group": _group(spec.key, pose.skeleton.name, pose.skeleton.joints),
                    "step": pose.origin.step,
                    "row": pose.origin.row,
                    "frame": pose.frame if len(in_frame) > 1 else None,
                    "is_one_of_several": in_frame.get(pose.frame, 1) > 1,
                    "aspect": width / height if width and height else 1.0,
                    "across": pose.scaling.size[0],
                    "down": pose.scaling.size[1],
                    "points": stored,
                }
            )
    return {"poses": rows}


@lru_cache(256)
def _group(key: str, name: str, joints: tuple[str, ...]) -> str:
    is_known = name in SKELETON_NAMES and known_skeleton(name).joints == joints
    return json.dumps([key, name, None if is_known else joints])


@lru_cache(256)
def key_and_skeleton(group: str) -> tuple[str, Skeleton]:
    """What a POSE's `group` stands for. A pose is compared with the others of its group."""
    key, name, joints = json.loads(group)
    return key, known_skeleton(name) if joints is None else make_skeleton(name, joints)


def finding_of(pose: Mapping[str, Any], verdict: Array, model: UsualPoses) -> Finding:
    """`pose` is a POSE with its `record`."""
    key, skeleton = key_and_skeleton(pose["group"])
    origin, change = Origin(key, pose["step"], pose["row"]), Change(int(verdict["change"]))
    points = np.frombuffer(pose["points"], "<f4").reshape(-1, 2)
    first, second = int(verdict["first"]), int(verdict["second"])
    fix: PoseEdit
    joints: tuple[int, ...] = ()
    part = ""
    if change is Change.EXCHANGE:
        order = list(range(len(points)))
        order[first], order[second] = second, first
        kind, fix, joints = Oddity.SIDES, ReorderJoints(origin, tuple(order), keep_fit=True), (first, second)
        part = _pair_name(pose["group"], first, second)
        message = f"{skeleton.joints[first]} and {skeleton.joints[second]} seem to be exchanged"
    elif change is Change.MOVE:
        place = complex(verdict["place"])
        x, y = Scaling((pose["across"], pose["down"])).stored(place.real, place.imag)
        kind, fix, joints = Oddity.STRAY, MoveJoint(origin, first, x, y), (first,)
        part = part_of(skeleton.joints[first], skeleton.joints)
        message = f"{skeleton.joints[first]} is far from where the other joints put it"
    elif change is Change.TRANSPOSE:
        kind, fix, message = Oddity.AXES, ExchangeAxes(origin), "x and y seem to be exchanged in all the joints"
    else:
        order = model.shifts[first].tolist()
        kind, fix = Oddity.ORDER, ReorderJoints(origin, tuple(order), keep_fit=True)
        meant, held = (skeleton.joints[slot] for slot in (model.slots[1], order[model.slots[1]]))
        message = f"the joints seem to be shifted by one slot, so that {meant} is stored as {held}"
    sure = bool(verdict["lead"] > _SURE[change])
    suspicion = Suspicion(kind, fix, joints, part, sure, digest_of(points, np.isfinite(points).all(axis=1)))
    which = [] if pose["frame"] is None else [f"frame {pose['frame']}"]
    which += [f"pose {pose['row']}"] if pose["is_one_of_several"] else []
    message = f"{', '.join(which)}: {message}" if which else message
    return Finding(Code.ODD_POSE, message, pose["record"], key, suspicion=suspicion)


@lru_cache(1024)
def _pair_name(group: str, first: int, second: int) -> str:
    skeleton = key_and_skeleton(group)[1]
    parts = [part_of(skeleton.joints[slot], skeleton.joints) for slot in (first, second)]
    return parts[0] if parts[0] == parts[1] else " and ".join(parts)
