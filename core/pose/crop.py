"""HMR's crop round one person: scale until the joints span a set height, then cut a margin round their centre."""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np

from ..sample import Array, per_record

# Past this many times the crop's area, scaling the whole picture first is a waste of time and memory.
_WHOLE_PICTURE_LIMIT = 16
_LARGEST_SCALE = 10_000


@per_record
class PersonCrop:
    """Pairs are (x, y)."""

    scale: float
    factors: Array
    """The scale along each axis once the scaled size is rounded down."""
    scaled_size: tuple[int, int]
    origin: tuple[int, int]
    """Where the crop starts in the scaled picture."""
    size: tuple[int, int]
    centre: tuple[int, int]
    """Of the person, in the crop."""

    def move(self, points: Array) -> Array:
        moved: Array = points * self.factors - self.origin
        return moved

    def move_camera(self, camera: tuple[float, float, float]) -> tuple[float, float, float]:
        (across, down), (left, top) = self.factors.tolist(), self.origin
        return camera[0] * self.scale, camera[1] * across - left, camera[2] * down - top

    def cut(self, pixels: Array) -> Array:
        (left, top), (width, height) = self.origin, self.size
        if self.scaled_size[0] * self.scaled_size[1] <= _WHOLE_PICTURE_LIMIT * width * height:
            return cv2.resize(pixels, self.scaled_size)[top : top + height, left : left + width]
        # The same sampling as resize: pixel centres lie at halves.
        back = np.column_stack([np.diag(1 / self.factors), (np.array(self.origin) + 0.5) / self.factors - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, back, self.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def inside(points: Array, size: tuple[int, int]) -> Array:
    """Which of ... x 2 points lie in a picture of this width and height."""
    each = (points >= 0) & (points < size)
    within: Array = each[..., 0] & each[..., 1]
    return within


def whole_span(joints: Mapping[str, Array]) -> float:
    """As HMR's COCO converter reckons what a whole person would span, from the joints that are there, by name.

    With an ankle it is their diagonal. Without, it is twice the torso, or else three times the diagonal.
    """
    diagonal = float(np.linalg.norm(np.ptp(list(joints.values()), axis=0))) if joints else 0.0
    if joints.keys() & {"left ankle", "right ankle"}:
        return diagonal
    sides = [(joints.get(f"{side} shoulder"), joints.get(f"{side} hip")) for side in ("left", "right")]
    torsos = [np.linalg.norm(top - bottom) for top, bottom in sides if top is not None and bottom is not None]
    return 2 * float(np.mean(torsos)) if torsos else 3 * diagonal


def crop_person(
    points: Array, size: tuple[int, int], height: float, margin: int, span: float | None = None
) -> PersonCrop | None:
    """The crop for these joints, in which `span`, or else their diagonal, becomes `height`.

    None when they span nothing, or nothing of the picture would be left.
    """
    if not len(points):
        return None
    xs, ys = points.T.tolist()
    diagonal = float(np.hypot(max(xs) - min(xs), max(ys) - min(ys))) if span is None else span
    if not diagonal * _LARGEST_SCALE > height:
        return None
    scale = height / diagonal
    scaled = int(size[0] * scale), int(size[1] * scale)
    factors = scaled[0] / size[0], scaled[1] / size[1]
    x, y = round((min(xs) + max(xs)) / 2 * factors[0]), round((min(ys) + max(ys)) / 2 * factors[1])
    left, top = max(x - margin, 0), max(y - margin, 0)
    cut = min(x + margin, scaled[0]) - left, min(y + margin, scaled[1]) - top
    return PersonCrop(scale, np.array(factors), scaled, (left, top), cut, (x - left, y - top)) if min(cut) > 0 else None
