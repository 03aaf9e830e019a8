"""COCO's polygons and run lengths as masks. pycocotools draws them, but checks nothing, so that is done first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import MediaError
from ..sample import MAX_PIXELS, Array

_FARTHEST = 200_000
# pycocotools takes 80 bytes for each pixel along the edges, and crashes if it does not get them.
_LONGEST_EDGES = 5_000_000


class Runs(NamedTuple):
    """Lengths of runs of 0 and 1 in turn, down the columns; as text, they are compressed."""

    width: int
    height: int
    counts: str | Sequence[float]


Outline: TypeAlias = Runs | Sequence[Sequence[float]]
"""Or polygons, each x, y, x, y..."""


def polygon_mask(polygons: Sequence[Sequence[float]] | Sequence[Array], size: tuple[int, int]) -> Array:
    """Height x width of 0 and 1."""
    from pycocotools import mask as coco

    width, height = size
    drawn = [values for values in map(_checked, polygons) if len(values) >= 6]
    if not drawn:
        return np.zeros((height, width), np.uint8)
    return np.ascontiguousarray(coco.decode(coco.merge(coco.frPyObjects(drawn, height, width))))


def _checked(polygon: Sequence[float] | Array) -> Array:
    values = np.asarray(polygon, np.float64).ravel()
    farthest = np.abs(values).max(initial=0)
    if len(values) % 2 or not farthest < _FARTHEST:
        raise MediaError("its polygon is not a list of x and y in or near the image")
    if 2 * farthest * len(values) > _LONGEST_EDGES and np.abs(values - np.roll(values, 2)).sum() > _LONGEST_EDGES:
        raise MediaError(f"its polygon's edges are past the limit of {_LONGEST_EDGES:,} pixels in all")
    return values


def runs_mask(runs: Runs) -> Array:
    """Height x width of 0 and 1."""
    from pycocotools import mask as coco

    width, height = runs.width, runs.height
    if min(width, height) < 1 or width * height > MAX_PIXELS:
        raise MediaError(f"its mask cannot be {width} x {height}")
    # Where the runs stop short, pycocotools leaves whatever was in memory. It has no call that gives their sum.
    counts = _unpacked(runs.counts) if isinstance(runs.counts, str) else runs.counts
    if sum(counts) != width * height or min(counts) < 0 or any(count % 1 for count in counts):
        raise MediaError(f"its mask's runs do not add up to {width} x {height} pixels")
    packed = coco.frPyObjects({"size": (height, width), "counts": counts}, height, width)
    return np.ascontiguousarray(coco.decode(packed))


def _unpacked(text: str) -> list[int]:
    """Five bits a letter, low ones first; from the fourth on, a count is its difference from the last but one."""
    counts: list[int] = []
    value = shift = 0
    for letter in text:
        bits = ord(letter) - ord("0")
        if not 0 <= bits < 64 or shift > 60:
            raise MediaError("its mask's compressed runs are damaged")
        value, shift = value | (bits & 0x1F) << shift, shift + 5
        if not bits & 0x20:
            value -= 1 << shift if bits & 0x10 else 0
            counts.append(value + counts[-2] if len(counts) > 2 else value)
            value = shift = 0
    return counts
