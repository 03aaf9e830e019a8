"""What type of number a run of bytes holds.

The bytes of a wide number differ in kind: its exponent or high byte takes few values, its low byte any. So the
distance at which byte positions start to look alike is the size of the number, or of a pixel.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from ...sample import Array

_USUAL = ("uint8", "float32", "uint16", "float64", "int16", "float16", "int32", "int64")
_WORDS = 8192


def likely_dtypes(blobs: Sequence[bytes | memoryview]) -> list[str]:
    """Every usual type whose size divides all the lengths, the likeliest first."""
    fitting = [name for name in _USUAL if all(len(blob) % np.dtype(name).itemsize == 0 for blob in blobs)]
    words = _words(blobs, max(np.dtype(name).itemsize for name in fitting))
    with np.errstate(all="ignore"):
        likely = [name for name in _suggested(words) if name in fitting] if words.size else []
    return list(dict.fromkeys(likely + fitting))


def _words(blobs: Sequence[bytes | memoryview], size: int) -> Array:
    """Rows of `size` bytes from all over the data. Zeros are the same in every type, so they are left out."""
    pieces = []
    for blob in blobs[:64]:
        words = np.frombuffer(blob, f"<u{size}")
        words = words[:: _stride(len(words) // (4 * _WORDS))]
        words = words[words != 0]
        pieces.append(words[:: _stride(len(words) * min(len(blobs), 64) // _WORDS)])
    return np.concatenate(pieces).view(np.uint8).reshape(-1, size) if pieces else np.empty((0, size), np.uint8)


def _stride(least: int) -> int:
    """One that does not keep landing on the same channel."""
    return next(each for each in itertools.count(least) if math.gcd(each, 2 * 3 * 5 * 7) == 1)


def _suggested(words: Array) -> list[str]:
    size, flat = words.shape[1], words.ravel()
    # With so few numbers, positions cannot be compared, and only their values tell.
    few = len(words) < 48
    period = size if few else _period(words)
    names = []
    if period >= 4:
        halves = flat.view("<u4")
        if _sensible(flat.view("<f4"), 1e-12, 1e12) and (size < 8 or halves[::2].any()):
            names.append("float32")
        if period == 8 and _sensible(flat.view("<f8"), 1e-15, 1e12):
            names.append("float64")
        if period == 8 and np.abs(flat.view("<i8").astype(float)).max() < 2**31:
            names.append("int64")
        signed = flat.view("<i4")
        if signed.min() > -(2**16) and signed.max() < 2**24:
            names.append("int32")
        # Depth maps mark what is missing with NaN, infinity or a huge number.
        if not few and _sensible(flat.view("<f4"), 1e-12, 1e12, 0.3) and _distance(words[:, 2], words[:, 3]) > 0.2:
            floats = flat.view("<f4")
            odd = halves[~((np.abs(floats) > 1e-12) & (np.abs(floats) < 1e12))]
            names += ["float32"] * (len(np.unique(odd)) <= 4)
    if size == 1:
        return names
    low, high = flat[::2], flat[1::2]
    if period == 1:
        # Eight bits are often stretched to sixteen by repeating them.
        if np.array_equal(low, high):
            return ["uint16", "uint8"] if len(np.unique(low)) > 4 else ["uint8", "uint16"]
        return ["uint8", *_sixteen_bits(flat)]
    if not few and (period == 2 or (period == 8 and _distance(low, high) > 0.3)):
        return names + _sixteen_bits(flat)
    return [*names, "uint8", *_sixteen_bits(flat)]


def _period(words: Array) -> int:
    limit = 0.15 + 4 / np.sqrt(len(words))
    for half in (4, 2, 1):
        if half < words.shape[1]:
            lanes = words.reshape(-1, 2 * half)
            if max(_distance(lanes[:, lane], lanes[:, lane + half]) for lane in range(half)) > limit:
                return 2 * half
    return 1


def _distance(first: Array, second: Array) -> float:
    """From 0 for bytes with the same histogram to 1. High and low bits are compared apart, which needs less data."""
    gaps = (
        np.abs(np.bincount(a, minlength=16) - np.bincount(b, minlength=16)).sum()
        for a, b in ((first >> 4, second >> 4), (first & 15, second & 15))
    )
    return float(max(gaps) / (2 * len(first)))


def _sensible(values: Array, least: float, most: float, share: float = 0.97) -> bool:
    sizes = np.abs(values[values != 0].astype(np.float64))
    return bool(len(sizes) and np.mean((sizes > least) & (sizes < most)) > share)


def _sixteen_bits(flat: Array) -> list[str]:
    halves, unsigned, signed = flat.view("<f2"), flat.view("<u2"), flat.view("<i2")
    whole = ["int16", "uint16"] if signed.std() < 0.6 * unsigned.std() else ["uint16", "int16"]
    if np.isfinite(halves).all() and _sensible(halves, 2e-4, 4096) and _sensible(halves, 0.02, 300, 0.5):
        return ["float16", *whole]
    return whole
