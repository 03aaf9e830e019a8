"""What tells a body whose sides are exchanged from one that is seen from behind."""

from __future__ import annotations

import math
from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from functools import lru_cache

from ..sample import Array, Pose, Pose3D, Visibility
from .skeletons import mirrored_order, part_of, plain_names

_FACE = ("nose", "left eye", "right eye")
_EARS = ("left ear", "right ear")
_FACE_WORDS = {"eye", "ear", "mouth", "brow", "eyebrow", "cheek", "lip"}
# The sine of a knee's bend. A straight leg may bend back by less.
_BENT = 0.3


class Face(Enum):
    """What a face that is seen says of the sides."""

    UNTOLD = auto()
    SOUND = auto()
    ALL_EXCHANGED = auto()
    BODY_EXCHANGED = auto()
    """The face's own points are right."""


class Handedness(IntEnum):
    UNTOLD = 0
    SOUND = 1
    MIRRORED = 2
    """Its sides are exchanged, or one axis points the other way."""
    MIXED = 3
    """Its limbs disagree, as when depths are noise."""


@lru_cache(64)
def _slots(joints: tuple[str, ...]) -> Mapping[str, int]:
    return {name: slot for slot, name in enumerate(plain_names(joints))}


def hides_some_of_face(pose: Pose) -> bool:
    """Then whoever labelled it left out what could not be seen."""
    slots = _slots(pose.skeleton.joints)
    return any(int(pose.visibility[slots[name]]) != Visibility.VISIBLE for name in (*_FACE, *_EARS) if name in slots)


def shows_far_ear(pose: Pose) -> bool | None:
    """Whether a head in profile has both ears marked as visible, which nobody can have seen. None without a face."""
    slots, states = _slots(pose.skeleton.joints), pose.visibility.tolist()
    seen = [slots[name] for name in (*_FACE, *_EARS) if name in slots and states[slots[name]] == Visibility.VISIBLE]
    if len(seen) < len(_FACE) + len(_EARS):
        return False if len(seen) >= len(_FACE) else None
    _, left_eye, right_eye, left_ear, right_ear = (complex(*each) for each in pose.points[seen].tolist())
    return abs(left_eye + right_eye - left_ear - right_ear) / 2 > abs(left_ear - right_ear)


def order_below_face(pose: Pose) -> list[int]:
    """`mirrored_order`, with the face's points left where they are."""
    joints = pose.skeleton.joints
    in_face = [not _FACE_WORDS.isdisjoint(part_of(joint, joints).split()) for joint in joints]
    return [slot if in_face[slot] else twin for slot, twin in enumerate(mirrored_order(pose.skeleton))]


def read_face(pose: Pose) -> Face:
    """Eyes and a nose are only seen from the front, where the left eye is on the right if the nose is below them."""
    slots = _slots(pose.skeleton.joints)
    if "left eye" not in slots:
        return Face.UNTOLD
    states, points = pose.visibility.tolist(), pose.points.tolist()
    seen = {name for name in (*_FACE, *_EARS) if name in slots and states[slots[name]] == Visibility.VISIBLE}

    def place(name: str) -> complex | None:
        return complex(*points[slots[name]]) if name in slots and states[slots[name]] else None

    nose, left, right = map(place, _FACE)
    if not seen >= set(_FACE) or nose is None or left is None or right is None or left == right:
        return Face.UNTOLD

    def pair(part: str) -> tuple[complex, complex] | None:
        """Its middle, and the way from right to left, with the right eye at -0.5 and the left one at 0.5."""
        first, second = place(f"left {part}"), place(f"right {part}")
        if first is None or second is None:
            return None
        return (first + second - left - right) / 2 / (left - right), (first - second) / (left - right)

    tip, shoulders = (nose - (left + right) / 2) / (left - right), pair("shoulder")
    # In profile the eyes nearly coincide, and in a head that is thrown back the nose rises above them.
    if shoulders is None or abs(tip.real) > 0.9 or not 0.1 < abs(tip.imag) < 2.5 or abs(shoulders[1]) > 15:
        return Face.UNTOLD
    neck, across = shoulders
    if neck.imag * tip.imag <= 0 or abs(neck.imag) < 0.4 * abs(neck) or abs(across.real) < max(1.5, abs(across.imag)):
        return Face.UNTOLD
    hips, ears = pair("hip"), pair("ear") if seen >= set(_EARS) else None
    if (ears and ears[1].real <= 0) or (hips and hips[1].real * across.real < 0):
        return Face.UNTOLD
    if across.real > 0:
        return Face.SOUND if tip.imag > 0 else Face.ALL_EXCHANGED
    # One who looks over a shoulder shows it narrow, or the head from its side.
    is_square = hips and -across.real > 0.55 * abs(hips[0] - neck) and -hips[1].real > -0.35 * across.real
    is_full_face = abs(tip.real) < 0.3 and (ears or _EARS[0] not in slots)
    return Face.BODY_EXCHANGED if tip.imag > 0 and is_square and is_full_face else Face.UNTOLD


def handedness(body: Pose3D) -> Handedness:
    """Knees bend one way, and a nose lies below and before the eyes. A mirror image has both the other way round."""
    slots, signs = _slots(body.skeleton.joints), set()

    def places(*names: str) -> Array | None:
        return body.points[[slots[name] for name in names]] if all(name in slots for name in names) else None

    for side in ("left", "right"):
        if (leg := places("left hip", "right hip", f"{side} hip", f"{side} knee", f"{side} ankle")) is not None:
            turn, bend = _turn(leg[3] - leg[2], leg[4] - leg[3], leg[0] - leg[1])
            # With legs crossed on the floor, the knee's hinge no longer lies along the hips.
            if bend > _BENT and abs(turn) > 0.7 * bend:
                signs.add(turn > 0)
    if (head := places(*_FACE, *_EARS)) is not None:
        eyes = (head[1] + head[2]) / 2
        turn, _ = _turn(head[1] - head[2], head[0] - eyes, (head[3] + head[4]) / 2 - eyes)
        if abs(turn) > 0.4:
            signs.add(turn > 0)
    if len(signs) != 1:
        return Handedness.MIXED if signs else Handedness.UNTOLD
    return Handedness.SOUND if signs.pop() else Handedness.MIRRORED


def _turn(first: Array, second: Array, axis: Array) -> tuple[float, float]:
    """The sine of the angle from the first to the second as seen along the axis, and that sine itself."""
    # NumPy's cross product takes ten times as long.
    (a, b, c), (d, e, f), (x, y, z) = first.tolist(), second.tolist(), axis.tolist()
    normal, lengths = (b * f - c * e, c * d - a * f, a * e - b * d), math.hypot(a, b, c) * math.hypot(d, e, f)
    if not 0 < lengths * math.hypot(x, y, z) < math.inf:
        return 0, 0
    along = (normal[0] * x + normal[1] * y + normal[2] * z) / math.hypot(x, y, z)
    return along / lengths, math.hypot(*normal) / lengths
