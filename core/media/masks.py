"""The classes in a mask, in whichever way its author drew them."""

from __future__ import annotations

from collections.abc import Callable, Set

import numpy as np

from ..errors import MediaError
from ..sample import Array, Picture
from .images import encode_image, mask_values, picture_from_bytes, pixels_of, read_header

IGNORED = 255
"""The id of pixels that trainers pass over."""
_WHITE = 255
_MARGIN = 24
_MOST_SHADES = 32
_VOC_CLASSES = 21
_SPARSE = 5


def mask_classes(picture: Picture) -> Array:
    """Height x width, with one value for each class. A colour is 0xRRGGBB, and `is_colour_coded` says so."""
    if picture.encoded is not None and read_header(picture.encoded).mode in ("P", "1"):
        return mask_values(picture)
    pixels = pixels_of(picture)
    if picture.encoded is not None or (pixels.shape[2] == 4 and pixels.dtype == np.uint8 and pixels.max() > 1):
        pixels = pixels[:, :, : 1 if pixels.shape[2] == 2 else 3]  # Without the alpha channel.
    lossy = picture.format == "jpeg"
    if pixels.shape[2] > 1 and not _is_grey(pixels, _MARGIN * lossy):
        if pixels.min() >= 0 and pixels.max() <= 1 and pixels.sum(axis=2).max() <= 1:
            # One-hot. Where the background has no channel, the first class must not pass for it.
            filled = pixels.any(axis=2)
            return np.asarray(pixels.argmax(axis=2) + (0 if filled.all() else filled))
        if pixels.shape[2] == 3 and pixels.dtype == np.uint8:
            red, green, blue = np.moveaxis(pixels.astype(np.uint32), 2, 0)
            return np.asarray(red << 16 | green << 8 | blue)
    values = pixels[:, :, 0]
    return (values > _WHITE // 2).astype(np.uint8) * _WHITE if _is_blurred(values, lossy) else values


def is_colour_coded(picture: Picture, classes: Array) -> bool:
    return picture.dtype == "uint8" and classes.dtype == np.uint32


def _is_grey(pixels: Array, tolerance: int) -> bool:
    if tolerance:
        return bool(np.ptp(pixels, axis=2).max() <= tolerance)
    return np.array_equal(pixels[:, :, 1:], pixels[:, :, :-1])


def _is_blurred(values: Array, lossy: bool) -> bool:
    """Black and white, but for the shades that JPEG or resizing leaves along the edges."""
    if values.dtype != np.uint8 or values.max() < _WHITE - _MARGIN:
        return False
    counts = np.bincount(values.ravel(), minlength=_WHITE + 1)
    between = counts[_MARGIN:-_MARGIN]
    if not lossy and (np.count_nonzero(between) <= _MOST_SHADES or counts[0] + counts[_WHITE] < 0.9 * values.size):
        return False
    return bool(between.sum() < 0.1 * values.size)


def are_sparse(ids: Set[int]) -> bool:
    """Whether these look like grey levels, painted so as to be seen. Trainers ignore 255, so it does not count."""
    used = ids - {IGNORED}
    return max(used, default=0) > max(_VOC_CLASSES, _SPARSE * len(used))


def about_sparse(ids: Set[int]) -> str:
    """The end of a sentence, which lists them."""
    *some, last = map(str, sorted(ids))
    listed = f"{', '.join(some[:9])}{', …' if some[9:] else ''} and {last}" if some else last
    return f"{listed}, which look like grey levels: a model would need {max(ids - {IGNORED}) + 1:,} classes"


def distinct(values: Array) -> Array:
    """Sorted. Masks are mostly long runs, and a run's first pixel stands for it."""
    flat = values.ravel()
    return np.unique(np.append(flat[1:][flat[1:] != flat[:-1]], flat[:1]))


def mapped(values: Array, new: Callable[[int], int]) -> Array:
    olds = distinct(values)
    try:
        news: Array = np.array([new(old) for old in olds.tolist()], values.dtype)[olds.searchsorted(values)]
    except OverflowError:
        raise MediaError(f"the new class number is too large for {values.dtype}") from None
    return news


def with_new_ids(file: bytes, new: Callable[[int], int]) -> bytes:
    """A mask's file, as a PNG if any id changes."""
    picture = picture_from_bytes("", file)
    if is_colour_coded(picture, mask_classes(picture)):
        raise MediaError("the mask holds colours, and not class numbers")
    old = mask_values(picture)
    return file if np.array_equal(ids := mapped(old, new), old) else encode_image(ids, "png")
