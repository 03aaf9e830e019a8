"""Resize pixels and turn them upright, and move points the same way."""

from __future__ import annotations

import cv2
import numpy as np

from ..sample import Array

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


def jpeg_reduction(size: tuple[int, int], new_size: tuple[int, int]) -> int:
    """By how much a JPEG may be shrunk as it is decoded, ahead of an area resize."""
    for factor in (8, 4, 2):
        # A side that the factor does not divide gains part of a pixel, which must not shift the result visibly.
        if all(
            old >= new * factor and (-old % factor) * new <= old / 4 for old, new in zip(size, new_size, strict=True)
        ):
            return factor
    return 1
