"""A few hundred bytes of a picture that stay nearly the same when it is resized or compressed again."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from ..sample import Array
from .resize import resize

SIDE = 16
KEYS = 4
_CELLS = SIDE * SIDE
# In grey levels. With less, nothing is left to tell one picture from another.
_LEAST_CONTRAST = 4
# In pixels. The sums of a larger picture would overflow.
_FEWEST_SUMMED, _MOST_SUMMED = 64 * 64, 2**31 // 256


class Fingerprint(NamedTuple):
    cells: bytes
    """The grey levels of SIDE x SIDE cells, and then the mean of each colour."""
    keys: list[int]
    """Of 64 bits each. The more alike two pictures are, the fewer of their bits differ."""


@cache
def _planes() -> Array:
    """From a digest, since a NumPy release may change its random numbers and the cache would not know."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"planes").digest(KEYS * 8 * _CELLS), np.uint8))
    planes = bits.reshape(-1, _CELLS).astype(np.float32)
    centred: Array = planes - planes.mean(axis=1, keepdims=True)
    return centred


def fingerprints_of(pictures: Iterable[Array]) -> list[Fingerprint | None]:
    """None for a picture that is tiny, or nearly of one colour."""
    cells = list(map(_cells_of, pictures))
    table = np.frombuffer(b"".join([each or bytes(_CELLS + 3) for each in cells]), np.uint8).reshape(-1, _CELLS + 3)
    greys = table[:, :_CELLS].astype(np.float32)
    # These sums are exact in any order, so a key does not depend on the other pictures.
    keys = np.packbits(greys @ _planes().T > 0, axis=1).view(">u8").tolist()
    telling = (greys.std(axis=1, dtype=np.float64) >= _LEAST_CONTRAST).tolist()
    return [Fingerprint(own, key) if tells else None for own, key, tells in zip(cells, keys, telling, strict=True)]


def _cells_of(pixels: Array) -> bytes:
    """Empty where they would tell nothing."""
    height, width, channels = pixels.shape
    if min(height, width) < SIDE or channels > 4 or pixels.dtype.kind not in "uif":
        return b""
    if pixels.dtype != np.uint8:
        with np.errstate(all="ignore"):
            small = resize(pixels.astype(np.float32), (SIDE, SIDE))
        if not np.isfinite(small).all():
            return b""
        pixels = np.atleast_3d(cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX).round().astype(np.uint8))
    means = cv2.mean(pixels)
    colour = means[:3] if channels >= 3 else means[:1] * 3
    grey = _shrunk(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if channels >= 3 else np.ascontiguousarray(pixels[..., 0]))
    return grey.tobytes() + bytes(map(round, colour))


def _shrunk(grey: Array) -> Array:
    """The mean of each cell. Running sums give it several times as fast as OpenCV's resize does."""
    if not _FEWEST_SUMMED <= grey.size <= _MOST_SUMMED:
        return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    (rows, down), (columns, across) = map(_cell_edges, grey.shape)
    means: Array = down @ cv2.integral(grey).take(rows, axis=0).take(columns, axis=1) @ across.T + 0.5
    return means.astype(np.uint8)


@lru_cache(2048)
def _cell_edges(length: int) -> tuple[Array, Array]:
    """The whole places on either side of each edge, and the weights that make means of the running sums there."""
    edges = np.linspace(0, length, SIDE + 1)
    before = np.minimum(edges.astype(np.intp), length - 1)
    weights = np.hstack([np.diag(1 - (edges - before)), np.diag(edges - before)])
    return np.concatenate([before, before + 1]), np.diff(weights, axis=0) * SIDE / length


def are_copies(first: Array, second: Array, sizes: Array, stored_alike: Array) -> Array:
    """For each row of two tables of `cells`, whether they differ by no more than resizing and compression explain.

    `sizes` is rows x 2 pictures x 2 sides. `stored_alike` is true where nothing else hints at a copy, since both
    have about one size and one quality.
    """
    ours, theirs = first.astype(np.float32), second.astype(np.float32)
    greys, offsets = ours[:, :_CELLS], np.abs(ours - theirs)
    # Errors average out over a cell's pixels. What has moved shows in a few cells, so the worst one counts too.
    grain = SIDE / np.sqrt(sizes.min(axis=1).prod(axis=1, dtype=np.float64))
    edges = np.abs(np.diff(greys.reshape(-1, SIDE, SIDE), axis=1)).mean(axis=(1, 2))
    edges += np.abs(np.diff(greys.reshape(-1, SIDE, SIDE), axis=2)).mean(axis=(1, 2))
    # Resizers disagree by up to a pixel on where the edges go.
    is_resized = (sizes[:, 0] != sizes[:, 1]).any(axis=1) & ~stored_alike
    usual = 1.0 + grain * (5 + np.where(is_resized, 0.7, 0.15) * edges)
    # Digits, and other marks on a plain ground, come very close to one another by chance.
    is_plain = (np.abs(greys - np.median(greys, axis=1, keepdims=True)) <= 2).mean(axis=1) > 0.5
    usual = np.where(is_plain, np.minimum(usual, np.where(stored_alike, 0.3, 3.0)), usual)
    spread = np.sqrt((offsets[:, :_CELLS] ** 2).mean(axis=1))
    copies: Array = (
        (spread <= np.minimum(usual, np.where(is_resized, 0.2, 0.12) * greys.std(axis=1)))
        & (offsets[:, :_CELLS].max(axis=1) <= np.minimum(4 * usual, 2 + 6 * spread))
        & (offsets[:, _CELLS:].max(axis=1) <= 4)
    )
    return copies
