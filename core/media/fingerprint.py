"""A few hundred bytes of a picture that stay nearly the same when it is resized or compressed again."""

from __future__ import annotations

import hashlib
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ..sample import Array

SIDE = 16
KEYS = 4
_CELLS = SIDE * SIDE
# In grey levels. With less, nothing is left to tell one picture from another.
_LEAST_CONTRAST = 4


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


def fingerprint_of(pixels: Array) -> Fingerprint | None:
    """None for a picture that is tiny, or nearly of one colour."""
    height, width, channels = pixels.shape
    if min(height, width) < SIDE or channels > 4 or pixels.dtype.kind not in "uif":
        return None
    is_bytes = pixels.dtype == np.uint8
    with np.errstate(all="ignore"):
        small = _shrunk(pixels if is_bytes else pixels.astype(np.float32))
    if not is_bytes:
        if not np.isfinite(small).all():
            return None
        small = cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX).round().astype(np.uint8)
    if channels >= 3:
        grey, colour = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), cv2.mean(small)[:3]
    else:
        grey = np.ascontiguousarray(small[..., 0]) if channels == 2 else small
        colour = cv2.mean(grey)[:1] * 3
    if cv2.meanStdDev(grey)[1].item() < _LEAST_CONTRAST:
        return None
    keys = np.packbits(_planes() @ grey.ravel().astype(np.float32) > 0).view(">u8").tolist()
    return Fingerprint(grey.tobytes() + bytes(map(round, colour)), keys)


def _shrunk(pixels: Array) -> Array:
    height, width = pixels.shape[:2]
    if min(height, width) >= 8 * SIDE:
        # Averaging is several times as fast by a whole factor, and interpolating to half the size skips no pixel.
        pixels = cv2.resize(pixels, (-(-width // (2 * SIDE)) * SIDE, -(-height // (2 * SIDE)) * SIDE))
    return cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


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
