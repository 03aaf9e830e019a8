"""Where the joints of a body, a hand and a face lie, and how far they stray, as seen from several sides.

A point is the complex number x + iy. A view is a covariance of such points, which says nothing of the place, the size
or the rotation of the whole. In space, x is the subject's left, y down and z its back.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ..sample import Array
from .skeletons import known_skeleton, part_of

Place: TypeAlias = tuple[float, float, float]


class _Joint(NamedTuple):
    parent: str
    offset: Place
    spread: float
    """How far the offset strays, which moves all that hangs from the joint."""
    together: float = 0.0
    """How the twins' strays agree: 1 when they move as one, and -1 when they turn about their middle."""


# In metres, for someone who stands. Those with an x have a twin.
_BODY = {
    "pelvis": _Joint("", (0, 0, 0), 0),
    "thorax": _Joint("pelvis", (0, -0.5, 0), 0.11),
    "neck": _Joint("thorax", (0, -0.05, 0), 0.045),
    "head": _Joint("neck", (0, -0.15, -0.02), 0.07),
    "crown": _Joint("head", (0, -0.11, 0), 0.05),
    "nose": _Joint("head", (0, 0.02, -0.1), 0.045),
    "eye": _Joint("nose", (0.033, -0.035, 0.02), 0.014, 0.4),
    "eye inner": _Joint("eye", (-0.013, 0, 0), 0.004),
    "eye outer": _Joint("eye", (0.013, 0, 0.005), 0.004),
    "mouth": _Joint("nose", (0.025, 0.035, 0.015), 0.012, 0.4),
    "ear": _Joint("head", (0.078, 0, 0), 0.025, -0.3),
    "shoulder": _Joint("thorax", (0.17, 0, 0), 0.07, -0.8),
    "elbow": _Joint("shoulder", (0.06, 0.2, -0.03), 0.13, 0.2),
    "wrist": _Joint("elbow", (0, 0.08, -0.12), 0.18, 0.3),
    "hand": _Joint("wrist", (0.001, 0.02, -0.04), 0.06),
    "pinky": _Joint("hand", (0.01, 0, 0.01), 0.02),
    "index": _Joint("hand", (-0.01, 0, -0.01), 0.02),
    "thumb": _Joint("hand", (-0.02, -0.01, 0.01), 0.025),
    "hip": _Joint("pelvis", (0.1, 0, 0), 0.045, -0.7),
    "knee": _Joint("hip", (0.03, 0.39, -0.06), 0.12, 0.3),
    "ankle": _Joint("knee", (0.005, 0.37, 0.07), 0.12, 0.3),
    "heel": _Joint("ankle", (-0.005, 0.05, 0.04), 0.035),
    "big toe": _Joint("ankle", (0.01, 0.08, -0.13), 0.07),
    "small toe": _Joint("big toe", (0.05, -0.005, 0.03), 0.025),
}
_POSTURES: Sequence[Mapping[str, tuple[Place, float]]] = (
    {"elbow": ((0.04, 0.26, 0), 0.07), "wrist": ((0, 0.13, -0.1), 0.14), "knee": ((0.01, 0.41, -0.03), 0.07)},
    {"elbow": ((0.1, 0.08, -0.08), 0.2), "wrist": ((0.01, -0.05, -0.1), 0.2)},
    {"knee": ((0.07, 0.1, -0.33), 0.17), "ankle": ((-0.02, 0.3, 0.05), 0.19)},
    {"elbow": ((0.08, 0.1, -0.05), 0.2), "knee": ((0.08, 0.26, -0.12), 0.25), "ankle": ((0.02, 0.24, 0.1), 0.25)},
)
# A joint that lies between two others, or at one under another name: the first, the second, and the share of the way.
_BETWEEN = {
    "mid hip": ("pelvis", "pelvis", 0),
    "spine": ("pelvis", "thorax", 0.5),
    "spine 1": ("pelvis", "thorax", 0.3),
    "spine 2": ("pelvis", "thorax", 0.55),
    "spine 3": ("pelvis", "thorax", 0.7),
    "upper neck": ("neck", "head", 0.15),
    "neck base": ("neck", "nose", 0.7),
    "head top": ("crown", "crown", 0),
    "collar": ("spine 3", "shoulder", 0.6),
    "foot": ("ankle", "big toe", 0.8),
    "foot index": ("big toe", "small toe", 0.3),
}
# The knuckle of each finger, and its first bone, in lengths of the palm.
_FINGERS = {
    "thumb": ((0.25, -0.2, -0.1), (0.22, -0.25, -0.12)),
    "index": ((0.25, -0.95, 0), (0.07, -0.42, 0)),
    "middle": ((0.02, -0.97, 0), (0, -0.46, 0)),
    "ring": ((-0.18, -0.9, 0), (-0.05, -0.43, 0)),
    "little": ((-0.36, -0.8, -0.03), (-0.1, -0.33, 0)),
}
# In radians. From the far side a view is mirrored, so half a turn is enough.
_TURNS = (-0.7, 0, 0.7, 1.45)


@cache
def views_of(name: str) -> Array:
    """Views x joints x joints, for a known skeleton. Of COCO-WholeBody, only the body and the feet."""
    if name.startswith("face"):
        return _face_views(_face(name))
    joints = known_skeleton(name).joints
    if name.startswith("hand"):
        return np.concatenate([_views(_hand(curl), joints, 0.04, 0.4) for curl in (0.1, 0.5, 1.0)])
    joints = tuple(joint for joint in joints if part_of(joint) in {*_BODY, *_BETWEEN})
    return np.concatenate([_views(_body(posture), joints, 0.012, 0.25) for posture in _POSTURES])


def _body(posture: Mapping[str, tuple[Place, float]]) -> dict[str, _Joint]:
    joints = {}
    for part, joint in _BODY.items():
        (x, y, z), spread = posture.get(part, (joint.offset, joint.spread))
        for side, sign in (("left ", 1), ("right ", -1)) if joint.offset[0] or part == "wrist" else (("", 1),):
            parent = side + joint.parent if side + joint.parent in joints else joint.parent
            joints[side + part] = _Joint(parent, (sign * x, y, z), spread, joint.together)
    return joints


def _hand(curl: float) -> dict[str, _Joint]:
    joints = {"wrist": _Joint("", (0, 0, 0), 0)}
    for finger, (knuckle, (x, y, z)) in _FINGERS.items():
        joints[f"{finger} 1"] = _Joint("wrist", knuckle, 0.07)
        for bone, length in enumerate((1, 0.65, 0.55), 1):
            bend = curl * bone * (0.3 if finger == "thumb" else 1)
            offset = length * x * np.cos(bend), length * y * np.cos(bend), length * (z + y * np.sin(bend))
            joints[f"{finger} {bone + 1}"] = _Joint(f"{finger} {bone}", offset, 0.09 + 0.09 * curl)
    return joints


def _views(tree: Mapping[str, _Joint], joints: Sequence[str], noise: float, tilt: float) -> Array:
    slots, own = {name: slot for slot, name in enumerate(tree)}, np.eye(len(tree))
    paths = {"": np.zeros(len(tree))}
    agreement = own.copy()
    for name, joint in tree.items():
        paths[name] = paths[joint.parent] + own[slots[name]]
        if name.startswith("left "):
            agreement[slots[name], slots[name] + 1] = agreement[slots[name] + 1, slots[name]] = joint.together

    def path(side: str, part: str) -> Array:
        if part not in _BETWEEN:
            return paths[f"{side} {part}" if f"{side} {part}" in paths else part]
        first, second, share = _BETWEEN[part]
        return (1 - share) * path(side, first) + share * path(side, second)

    rows = np.array([paths[joint] if joint in paths else path(joint.split()[0], part_of(joint)) for joint in joints])
    strays = rows * [joint.spread for joint in tree.values()]
    loose = np.diag([(noise * (1 if joint in tree else 2.5)) ** 2 for joint in joints])
    places = rows @ np.array([joint.offset for joint in tree.values()])
    return _seen(places, _TURNS, tilt) + strays @ agreement @ strays.T + loose


def _seen(places: Array, turns: Sequence[float], tilt: float) -> Array:
    """A small turn moves each point by its depth, and a change of width by its x."""
    x, y, z = places.T
    cos, sin = np.cos(turns)[:, None], np.sin(turns)[:, None]
    across, depth = cos * x + sin * z, cos * z - sin * x
    modes = np.stack([across + 1j * y, tilt * depth, 0.15 * across], axis=2)
    return np.asarray(modes @ modes.conj().swapaxes(1, 2))


def _face_views(flat: Array) -> Array:
    """Near points stray together, as when a mouth opens."""
    nose = np.exp(-((flat.real / 0.2) ** 2) - ((flat.imag - 0.1) / 0.25) ** 2)
    places = np.stack([flat.real, flat.imag, 0.9 * flat.real**2 - 0.3 * nose], axis=1)
    near = np.exp(-((np.abs(flat[:, None] - flat) / 0.4) ** 2))
    return np.asarray(_seen(places, (-0.6, 0, 0.6), 0.25) + 0.07**2 * near + 0.025**2 * np.eye(len(flat)))


def _face(name: str) -> Array:
    """From the front, in half its width."""

    def arc(centre: complex, width: float, height: float, start: float, stop: float, steps: int) -> Array:
        angles = np.pi * np.linspace(start, stop, steps)
        return np.asarray(centre - width * np.cos(angles) - 1j * height * np.sin(angles))

    def ring(centre: complex, width: float, height: float, steps: int) -> Array:
        """With corners, as an eye and a mouth have."""
        turns = np.arange(steps) * 2 / steps
        return np.asarray(centre + width * (1 - 2 * np.abs(1 - turns)) - 1j * height * np.sin(np.pi * turns))

    eyes, mouth = np.array([-0.44 - 0.3j, 0.44 - 0.3j]), 0.55j
    if name == "face-5":
        return np.array([*eyes, 0.15j, mouth - 0.37, mouth + 0.37])
    dense = name == "face-98"
    brows = []
    for centre in 1.1 * eyes - 0.1j:
        brows.append(arc(centre, 0.37, 0.17, 0.15, 0.85, 5))
        if dense:  # The lower edge runs back, and has no point of its own at the outer end.
            brows.append((brows[-1][:0:-1] if centre.real < 0 else brows[-1][-2::-1]) + 0.07j)
    return np.concatenate(
        [
            arc(-0.25j, 1, -1.35, 0, 1, 33 if dense else 17),
            *brows,
            1j * np.linspace(-0.3, 0.12, 4),
            arc(0.22j, 0.2, -0.08, 0.1, 0.9, 5),
            *(ring(eye, 0.16, 0.06, 8 if dense else 6) for eye in eyes),
            ring(mouth, 0.37, 0.16, 12),
            ring(mouth, 0.31, 0.05, 8),
            eyes if dense else [],
        ]
    )
