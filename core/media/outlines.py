"""COCO's polygons and run lengths as masks, pixel for pixel as pycocotools draws them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import MediaError
from ..sample import MAX_PIXELS, Array

_FINER = 5
_FARTHEST = 200_000


class Runs(NamedTuple):
    """Lengths of runs of 0 and 1 in turn, down the columns; as text, they are compressed."""

    width: int
    height: int
    counts: str | Sequence[float]


Outline: TypeAlias = Runs | Sequence[Sequence[float]]
"""Or polygons, each x, y, x, y..."""


def polygon_mask(polygons: Sequence[Sequence[float]] | Sequence[Array], size: tuple[int, int]) -> Array:
    """Height x width of 0 and 1."""
    width, height = size
    mask = np.zeros(width * height, np.uint8)
    for polygon in polygons:
        values = np.asarray(polygon, np.float64).ravel()
        if len(values) % 2 or not np.all(np.abs(values) < _FARTHEST):
            raise MediaError("its polygon is not a list of x and y in or near the image")
        if len(values) >= 6:
            flips = np.sort(_crossings(values.reshape(-1, 2), width, height))
            mask |= _from_lengths(np.diff(flips, prepend=0, append=mask.size))
    return np.ascontiguousarray(mask.reshape(width, height).T)


def _crossings(points: Array, width: int, height: int) -> Array:
    """Trace the edges on a finer grid, and give the places down the columns where they cross a column's middle."""
    starts = (_FINER * points + 0.5).astype(np.int64)
    ends = np.roll(starts, -1, axis=0)
    edges, spans = np.arange(len(starts)), np.abs(ends - starts)
    long = (spans[:, 0] < spans[:, 1]).astype(np.intp)
    steps, backward = spans[edges, long], starts[edges, long] > ends[edges, long]
    low, high = np.where(backward[:, None], ends, starts), np.where(backward[:, None], starts, ends)
    slopes = (high - low)[edges, 1 - long] / np.maximum(steps, 1)
    edge = np.repeat(edges, steps + 1)
    step = np.arange(len(edge)) - (np.cumsum(steps + 1) - steps - 1)[edge]
    step = np.where(backward[edge], steps[edge] - step, step)
    along = low[edges, long][edge] + step
    across = (low[edges, 1 - long][edge] + slopes[edge] * step + 0.5).astype(np.int64)
    u, v = np.where(long[edge], across, along), np.where(long[edge], along, across)
    column, rest = np.divmod(np.where(u[1:] < u[:-1], u[1:], u[1:] - 1) - _FINER // 2, _FINER)
    crosses = (u[1:] != u[:-1]) & (rest == 0) & (column >= 0) & (column < width)
    row = np.ceil(np.clip((np.minimum(v[1:], v[:-1])[crosses] + 0.5) / _FINER - 0.5, 0, height))
    places: Array = column[crosses] * height + row.astype(np.int64)
    return places


def runs_mask(runs: Runs) -> Array:
    """Height x width of 0 and 1."""
    area = runs.width * runs.height
    if min(runs.width, runs.height) < 1 or area > MAX_PIXELS:
        raise MediaError(f"its mask cannot be {runs.width} x {runs.height}")
    counts = _unpacked(runs.counts) if isinstance(runs.counts, str) else runs.counts
    if sum(counts) != area or min(counts) < 0 or any(count % 1 for count in counts):
        raise MediaError(f"its mask's runs do not add up to {runs.width} x {runs.height} pixels")
    return np.ascontiguousarray(_from_lengths(np.array(counts, np.int64)).reshape(runs.width, runs.height).T)


def _from_lengths(lengths: Array) -> Array:
    return np.repeat((np.arange(len(lengths)) & 1).astype(np.uint8), lengths)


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
