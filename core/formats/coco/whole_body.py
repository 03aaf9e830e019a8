"""COCO-WholeBody keeps a person's 133 joints in five fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...pose.skeletons import known_skeleton, mirrored_order

_BODY = 17
_FIELDS = {"foot_kpts": 6, "face_kpts": 68, "lefthand_kpts": 21, "righthand_kpts": 21}
_SAID_BY_FLAGS = ("foot_valid", "face_valid", "lefthand_valid", "righthand_valid")
_SIDES = "left", "right"
# A face's points run from its right to its left, but for those of the lower lips.
_FROM_THE_LEFT = (55, 56, 65)


def _face() -> list[str]:
    names = []
    for slot, twin in enumerate(mirrored_order(known_skeleton("face-68"))):
        side = "" if slot == twin else _SIDES[(slot < twin) != (min(slot, twin) in _FROM_THE_LEFT)]
        names.append(f"{side} face {min(slot, twin)}".strip())
    return names


def _further_joints() -> tuple[list[str], list[tuple[int, int]]]:
    """The names after the body's, and the bones, whose ends count from 0 among all."""
    body, hand = known_skeleton("coco-17"), known_skeleton("hand-21")
    feet = [(side, part) for side in _SIDES for part in ("big toe", "small toe", "heel")]
    names = [f"{side} {part}" for side, part in feet]
    bones = [*body.bones, *((body.joints.index(f"{side} ankle"), _BODY + n) for n, (side, _) in enumerate(feet))]
    parts = [(_face(), known_skeleton("face-68").bones)]
    for joints, own in parts + [([f"{side} hand {each}" for each in hand.joints], hand.bones) for side in _SIDES]:
        first = _BODY + len(names)
        bones += [(first + a, first + b) for a, b in own]
        names += joints
    return names, bones


def join_whole_bodies(annotations: Sequence[dict[str, Any]], categories: Mapping[str, dict[str, Any]]) -> None:
    """Rewrite such annotations, and their categories, as if they had one list of keypoints."""
    if not any(each.keys() >= _FIELDS.keys() and len(each.get("keypoints") or ()) == 3 * _BODY for each in annotations):
        return
    for each in (each for each in annotations if len(each.get("keypoints") or ()) == 3 * _BODY):
        for name, count in _FIELDS.items():
            values = list(each.pop(name, None) or [0] * (3 * count))
            # Here any flag above 0 says that the joint is reliable.
            values[2::3] = [2 if flag > 0 else 0 for flag in values[2::3]]
            each["keypoints"] += values
        for name in _SAID_BY_FLAGS:
            each.pop(name, None)
    names, bones = _further_joints()
    for category in (each for each in categories.values() if len(each.get("keypoints") or ()) == _BODY):
        category.update(keypoints=[*category["keypoints"], *names], skeleton=[[a + 1, b + 1] for a, b in bones])
