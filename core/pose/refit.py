"""Which simple change would make 3D joints fit their 2D ones."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..sample import Array, Pose, Pose3D
from .projection import camera_of, comparable, gaps
from .skeletons import mirrored_order


class _Change(NamedTuple):
    words: str
    axes: tuple[int, int, int] = (1, 2, 3)
    """Where the new x, y and z come from: 1 is x, and -2 is y negated."""
    sides: bool = False


# The likelier come first, since a flat or a symmetric pose fits under several.
_CHANGES = (
    _Change(""),
    _Change("left and right are exchanged", sides=True),
    _Change("y is negated", (1, -2, 3)),
    _Change("x is negated", (-1, 2, 3)),
    _Change("z is negated", (1, 2, -3)),
    _Change("y and z are negated", (1, -2, -3)),
    _Change("x and y are negated", (-1, -2, 3)),
    _Change("x and z are negated", (-1, 2, -3)),
    _Change("x and y are exchanged", (2, 1, 3)),
    _Change("y and z are exchanged", (1, 3, 2)),
    _Change("x and z are exchanged", (3, 2, 1)),
    _Change("y and z are exchanged, and the new y is negated", (1, -3, 2)),
    _Change("x is negated, and left and right are exchanged", (-1, 2, 3), True),
)
_AXES = np.array([np.eye(3)[np.abs(each.axes) - 1].T * np.sign(each.axes) for each in _CHANGES])
_WITH_SIDES = np.array([each.sides for each in _CHANGES])
_CAMERA = "not through the stored camera, which may be that of another crop or size"
CAUSES = (
    *(f"they fit when {each.words}" if each.words else "" for each in _CHANGES),
    f"their shape fits, but {_CAMERA}",
    *(f"their shape fits when {each.words}, but {_CAMERA}" for each in _CHANGES[1:]),
    "they fit only when turned, so they may be in the world's frame and not in the camera's",
    "no change of axes or sides makes them fit",
)
FITS, SIDES, TURNED, UNKNOWN = 0, 1, len(CAUSES) - 2, len(CAUSES) - 1

# As shares of the pose's diagonal. Labellers and body models put a hip up to 5% apart, and most joints much nearer.
_TOO_FAR = 0.06
_NOTICEABLE = 0.02
# One wrong pair, or one stray joint, is a fault of the 2D pose.
_IGNORED_JOINTS = 2
# Turning has eight numbers to choose.
_FEWEST_TO_TURN = 10


class Fit(NamedTuple):
    gap: float
    """The mean distance of all but the worst joints, as a share of the pose's diagonal."""
    cause: int
    """The likeliest of the CAUSES."""
    possible: int
    """A bit for each of the CAUSES that this pose does not speak against, even if it fits as it is."""


def fit_of(pose: Pose, body: Pose3D) -> Fit | None:
    if (slots := comparable(pose, body)) is None:
        return None
    points, camera = pose.points[slots[0]], camera_of(body)
    own, twins = body.points[slots[1]], body.points[np.array(mirrored_order(body.skeleton))[slots[1]]]
    with np.errstate(all="ignore"):
        bodies = np.where(_WITH_SIDES[:, None, None], twins, own) @ _AXES
    found = _trimmed(gaps(points, bodies, camera, refits=0))
    if camera is None and found[FITS] > _NOTICEABLE:
        found = _trimmed(gaps(points, bodies, None))
    gap = float(found[FITS])
    if gap <= _NOTICEABLE or (gap <= _TOO_FAR and found.min() > gap / 3):
        return Fit(gap, FITS, _bits(found < max(1.5 * gap, _NOTICEABLE)) | 1 << TURNED)
    enough = min(_TOO_FAR, gap / 2)
    if camera is not None and found.min() > enough:
        found = np.concatenate([found, _trimmed(gaps(points, bodies, None))])
    possible = _bits(found <= enough) | 1 << UNKNOWN
    turns = len(points) >= _FEWEST_TO_TURN and _turned_gap(points, own) <= enough / 2
    if found.min() > enough:
        return Fit(gap, TURNED if turns else UNKNOWN, possible | turns << TURNED)
    cause = int(np.argmax(found <= min(enough, 1.2 * found.min() + 0.003)))
    return Fit(gap, cause, possible | turns << TURNED)


def _trimmed(distances: Array) -> Array:
    means: Array = np.sort(distances, axis=-1)[..., :-_IGNORED_JOINTS].mean(axis=-1)
    return means


def _bits(flags: Array) -> int:
    return sum(1 << place for place, flag in enumerate(flags.tolist()) if flag)


def _turned_gap(points: Array, body: Array) -> float:
    """Under a far camera that may stand anywhere."""
    points, body = points - points.mean(axis=0), body - body.mean(axis=0)
    offsets = body @ np.linalg.lstsq(body, points, rcond=None)[0] - points
    return float(_trimmed(np.hypot(*offsets.T)) / np.hypot(*np.ptp(points, axis=0)))
