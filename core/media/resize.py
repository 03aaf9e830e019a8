"""Resize pixels and turn them upright, and move points the same way."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

import cv2
import numpy as np

from ..errors import MediaError
from ..sample import MAX_PIXELS, Array

INTERPOLATIONS = {
    "area": cv2.INTER_AREA,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "nearest": cv2.INTER_NEAREST,
}
# By EXIF orientation: exchange the axes, then mirror x, then mirror y.
_TURNS = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}


class Fit(StrEnum):
    STRETCH = "stretch"
    FILL = "fill"
    PAD = "pad"
    SHORTER = "shorter"


class Placement(NamedTuple):
    """How an upright picture comes to lie in the one that is written. Pairs are (x, y)."""

    scaled: tuple[int, int]
    """The size that all of it is scaled to."""
    size: tuple[int, int]
    """Of the picture that is written, in whose middle it lies."""

    @classmethod
    def of(cls, size: tuple[int, int], wanted: tuple[int, int], fit: Fit) -> Placement:
        if fit is Fit.STRETCH:
            return cls(wanted, wanted)
        scales = wanted[0] / size[0], wanted[1] / size[1]
        scale = {Fit.FILL: max(scales), Fit.PAD: min(scales), Fit.SHORTER: min(wanted) / min(size)}[fit]
        scaled = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
        if scaled[0] * scaled[1] > MAX_PIXELS:
            raise MediaError("it would be scaled to {} x {}, past the limit of 256 megapixels".format(*scaled))
        return cls(scaled, scaled if fit is Fit.SHORTER else wanted)

    @property
    def offset(self) -> tuple[int, int]:
        """Where its top left corner lies, which is negative where it is cut."""
        return int((self.size[0] - self.scaled[0]) / 2), int((self.size[1] - self.scaled[1]) / 2)

    def framed(self, scaled: Array, ground: int | tuple[int, ...] = 0) -> Array:
        """The scaled pixels, cut to the size or padded with `ground`."""
        if self.scaled == self.size:
            return scaled
        (left, top), (width, height) = self.offset, self.size
        part = scaled[max(-top, 0) :, max(-left, 0) :][:height, :width]
        framed: Array = np.full((height, width, *scaled.shape[2:]), ground, scaled.dtype)
        framed[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]] = part
        return framed


def same_proportions(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether the smaller size is the larger one scaled, but for rounding to whole pixels."""
    small, large = sorted((one, other))
    return abs(small[0] * large[1] - small[1] * large[0]) <= max(large)


def resize(pixels: Array, size: tuple[int, int], interpolation: str = "area") -> Array:
    """`size` is width and height."""
    if pixels.shape[1::-1] == size:
        return pixels
    return np.atleast_3d(cv2.resize(pixels, size, interpolation=INTERPOLATIONS[interpolation]))


def resize_ids(ids: Array, size: tuple[int, int]) -> Array:
    """Each new pixel takes the id under its centre, so a mask stays on its picture."""
    rows = ((np.arange(size[1]) + 0.5) * ids.shape[0] / size[1]).astype(np.intp)
    columns = ((np.arange(size[0]) + 0.5) * ids.shape[1] / size[0]).astype(np.intp)
    resized: Array = ids[rows][:, columns]
    return resized


def upright(pixels: Array, orientation: int) -> Array:
    exchange, mirror_x, mirror_y = _TURNS[orientation]
    turned = pixels.swapaxes(0, 1) if exchange else pixels
    return np.ascontiguousarray(turned[:: -1 if mirror_y else 1, :: -1 if mirror_x else 1])


def upright_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if _TURNS[orientation][0] else size


def move_points(points: Array, size: tuple[int, int], orientation: int, new_size: tuple[int, int]) -> Array:
    """Where points (N x 2) of a stored picture of `size` lie once it is upright and of `new_size`."""
    exchange, *mirrors = _TURNS[orientation]
    turned, extent = points[:, ::-1] if exchange else points, np.array(upright_size(size, orientation))
    moved: Array = np.where(mirrors, extent - turned, turned) * (np.array(new_size) / extent)
    return moved


def turn_about_centre(points: Array, orientation: int) -> Array:
    """Points (N x 3) in the frame of the camera that took a stored picture, in that of the upright one."""
    exchange, *mirrors = _TURNS[orientation]
    turned: Array = points[:, [1, 0, 2] if exchange else [0, 1, 2]] * np.where([*mirrors, False], -1, 1)
    return turned


def jpeg_reduction(size: tuple[int, int], new_size: tuple[int, int]) -> int:
    """By how much a JPEG may be shrunk as it is decoded, ahead of an area resize."""
    for factor in (8, 4, 2):
        # A side that the factor does not divide gains part of a pixel, which must not shift the result visibly.
        if all(
            old >= new * factor and (-old % factor) * new <= old / 4 for old, new in zip(size, new_size, strict=True)
        ):
            return factor
    return 1
