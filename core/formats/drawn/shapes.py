"""The shapes that people draw, and the object that some of them make together."""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from ...errors import StudioError
from ...media.outlines import Outline, Runs, polygon_mask, runs_mask
from ...sample import MAX_PIXELS, Array
from ..annotation.objects import Thing
from ..annotation.tidy import Corners, Size

FLAGS = frozenset(("difficult", "truncated", "crowd", "iscrowd", "is_crowd"))
"""The attributes of an object that the detection layout has a place for."""
_ELLIPSE_POINTS = 128


class Joint(NamedTuple):
    x: float
    y: float
    state: int
    """A Visibility."""


class Shape(NamedTuple):
    """An area has `corners`, a skeleton has only `joints`, and points have those and `is_point`."""

    label: str
    place: str
    group: str = ""
    corners: Corners | None = None
    outline: Outline = ()
    joints: Mapping[str, Joint] = {}
    is_point: bool = False
    """It is a part of an object, where a skeleton is an object."""
    flags: Set[str] = frozenset()

    @property
    def is_area(self) -> bool:
        return self.corners is not None

    def boxed(self, points: Array) -> Shape:
        (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return self._replace(corners=(x0, y0, x1, y1))

    def outlined(self, points: Array) -> Shape:
        if len(points) < 3:
            raise StudioError("a polygon needs three points")
        return self.boxed(points)._replace(outline=(array("d", points.astype(np.float64).tobytes()),))

    def masked(self, patch: Array, left: int, top: int, size: Size | None) -> Shape:
        """`patch` is a part of the image's mask."""
        if size is None:
            raise StudioError("a mask needs the size of its image, which is not stated")
        check_size(size)
        xs, ys = np.flatnonzero(patch.any(axis=0)), np.flatnonzero(patch.any(axis=1))
        if not len(xs):
            raise StudioError("its mask is empty")
        x0, y0, x1, y1 = left + int(xs[0]), top + int(ys[0]), left + int(xs[-1]) + 1, top + int(ys[-1]) + 1
        inside = patch[max(-top, 0) : max(size[1] - top, 0), max(-left, 0) : max(size[0] - left, 0)]
        runs = _runs_of(inside, min(max(left, 0), size[0]), min(max(top, 0), size[1]), size)
        return self._replace(corners=(x0, y0, x1, y1), outline=runs)


def label_from(given: object) -> str:
    """Spelled one way, though macOS types accents apart from their letters."""
    return "" if given is None else unicodedata.normalize("NFC", str(given).strip())


def check_size(size: Size) -> None:
    if min(size) < 1 or size[0] * size[1] > MAX_PIXELS:
        raise StudioError("a mask cannot be {} x {}".format(*size))


def checked_points(values: object) -> Array:
    try:
        points = np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        points = np.zeros(0)
    if points.ndim != 2 or points.shape[1] != 2 or not (np.abs(points) < 1e9).all():
        raise StudioError("its points are not pairs of numbers")
    return points


def ellipse(centre: Array, radii: Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_POINTS, endpoint=False)
    points: Array = centre + radii * np.column_stack([np.cos(angles), np.sin(angles)])
    return points


def turned(points: Array, degrees: float) -> Array:
    """Clockwise on the screen, about their middle."""
    centre, cos, sin = points.mean(axis=0), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    moved: Array = centre + (points - centre) @ np.array([[cos, sin], [-sin, cos]])
    return moved


def _runs_of(patch: Array, left: int, top: int, size: Size) -> Runs:
    columns, rows = np.nonzero(np.diff(np.pad(patch.T != 0, ((0, 0), (1, 1))), axis=1))
    edges = (columns + left) * size[1] + rows + top
    return Runs(*size, np.diff(edges, prepend=0, append=size[0] * size[1]).tolist())


def thing_from(parts: Sequence[Shape], size: Size | None) -> Thing:
    """Without its joints. A box that was drawn for it wins over that round its outlines."""
    first, areas = parts[0], [part for part in parts if part.is_area]
    flags = {flag for part in parts for flag in part.flags}
    if areas:
        boxes = [part.corners for part in areas if not part.outline] or [part.corners for part in areas]
        corners = boxes[0] if len(boxes) == 1 else first.boxed(np.array(boxes).reshape(-1, 2)).corners
    else:
        points = np.array([joint[:2] for part in parts for joint in part.joints.values()])
        low, high = points.min(axis=0), points.max(axis=0)
        corners = first.boxed(np.array([low - (low == high), high + (low == high)])).corners
    assert corners
    return Thing(
        first.label,
        corners,
        first.place,
        crowd=bool(flags - {"difficult", "truncated"}),
        difficult="difficult" in flags,
        truncated="truncated" in flags,
        outline=_joined([part.outline for part in areas if part.outline], size),
        has_own_box=bool(areas),
    )


def _joined(outlines: Sequence[Outline], size: Size | None) -> Outline:
    if len(outlines) == 1:
        return outlines[0]
    polygons = [polygon for each in outlines if not isinstance(each, Runs) for polygon in each]
    if not (masks := [each for each in outlines if isinstance(each, Runs)]):
        return polygons
    assert size
    whole = polygon_mask(polygons, size)
    for runs in masks:
        whole |= runs_mask(runs)
    return _runs_of(whole, 0, 0, size)
