"""From a feature and its Reading to pictures. No image file is decoded here."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import MediaError
from ..media.dtypes import likely_dtypes
from ..media.images import image_format, picture_from_array, picture_from_bytes
from ..records.example import Example, Kind
from ..sample import Array, Picture
from .decode_values import array_of, blobs_of, reshaped, shape_text, stated, stated_shape, values_of
from .reading import Part, Reading, Storage

Size = tuple[int, int]
_DTYPE_OF_SIZE = {1: "uint8", 2: "uint16", 4: "float32", 8: "float64"}


def pictures_of(example: Example, reading: Reading, owner: Size | None = None) -> list[Picture]:
    """`owner` is the width and height of the picture that `reading.image` names."""
    steps = example.steps(reading.key)
    found: list[bytes | Array] = []
    if any(step.kind is Kind.BYTES for step in steps):
        for blob in blobs_of(example, reading):
            found += _from_blob(example, reading, blob, owner)
    else:
        for array in (array for step in steps for array in values_of(step, reading)):
            found += _frames(example, reading, array, owner)
    numbered = len(found) > 1 or reading.key in example.lists
    return [_picture(reading, each, frame if numbered else None) for frame, each in enumerate(found)]


def _picture(reading: Reading, content: bytes | Array, frame: int | None) -> Picture:
    if not isinstance(content, bytes):
        return picture_from_array(reading.key, content, reading.bgr, frame)
    picture = picture_from_bytes(reading.key, content, frame)
    if (reading.storage, reading.dtype, picture.format, picture.channels) == (Storage.ENCODED, "float32", "png", 4):
        return replace(picture, channels=1, dtype="float32")
    return replace(picture, bgr=True) if reading.bgr and reading.storage is Storage.ENCODED else picture


def _from_blob(example: Example, reading: Reading, blob: bytes, owner: Size | None) -> list[bytes] | list[Array]:
    if reading.storage is Storage.ENCODED:
        return [blob]
    try:
        if reading.storage in (Storage.RAW, Storage.PLAIN):
            reading = replace(reading, dtype=_raw_dtype(example, reading, blob, owner))
        return _frames(example, reading, array_of(blob, reading), owner)
    except MediaError:
        if image_format(blob):
            return [blob]
        raise


def _plane(example: Example, reading: Reading, owner: Size | None) -> tuple[int, int]:
    """Height and width, where no whole shape is given."""
    height, width = stated(example, reading, Part.HEIGHT), stated(example, reading, Part.WIDTH)
    if height is None and width is None and owner:
        return owner[1], owner[0]
    if height is None or width is None or min(height, width) <= 0:
        raise MediaError("the record does not give the height and width of these raw pixels")
    return height, width


def _frame_count(example: Example, reading: Reading) -> int:
    """How many pictures each value holds, where the record says."""
    return max(stated(example, reading, Part.FRAMES) or 1, 1)


def _raw_dtype(example: Example, reading: Reading, blob: bytes, owner: Size | None) -> str:
    """Records that state their size may differ in type, so theirs wins over any but the user's."""
    shape, open_channels = stated_shape(example, reading), False
    if reading.dtype and (reading.overridden or reading.shape or reading.instances):
        return reading.dtype
    if len(shape) == 2 and not reading.shape:
        open_channels = True
    elif not shape:
        channels = stated(example, reading, Part.CHANNELS)
        shape, open_channels = (*_plane(example, reading, owner), channels or 1), channels is None
    count = math.prod(shape) * _frame_count(example, reading)
    if count <= 0:
        return reading.dtype or "uint8"
    each = 0 if len(blob) % count else len(blob) // count
    if reading.dtype and each and each % np.dtype(reading.dtype).itemsize == 0:
        exact = each == np.dtype(reading.dtype).itemsize
        if exact or open_channels or each not in _DTYPE_OF_SIZE:
            return reading.dtype
    if open_channels and each:
        return dtype_of_pixels([blob], each)
    if each not in _DTYPE_OF_SIZE:
        raise MediaError(
            f"{len(blob):,} bytes are not {shape_text(shape)} values of {reading.dtype or 'any usual type'}"
        )
    return _DTYPE_OF_SIZE[each]


def dtype_of_pixels(blobs: Sequence[bytes | memoryview], pixel_bytes: int) -> str:
    """The likeliest type for pixels of that size with any number of channels."""
    fitting = [name for name in likely_dtypes(blobs) if pixel_bytes % np.dtype(name).itemsize == 0]
    # Where the bytes show no sign of a wider type, the usual numbers of channels still speak for one.
    usual = (name for name in fitting if pixel_bytes // np.dtype(name).itemsize in (1, 3, 4))
    return next(usual, "uint8") if fitting[0] == "uint8" and pixel_bytes in (2, 6) else fitting[0]


def _frames(example: Example, reading: Reading, array: Array, owner: Size | None) -> list[Array]:
    if array.dtype.kind == "c":
        raise MediaError("complex numbers cannot be shown as a picture")
    shape = stated_shape(example, reading)
    if (not shape and array.ndim < 2) or (len(shape) == 2 and not reading.shape and min(shape) > 0):
        height, width = shape or _plane(example, reading, owner)
        channels, count = stated(example, reading, Part.CHANNELS), _frame_count(example, reading)
        if channels is None or channels <= 0:
            channels = 1 if reading.instances else max(array.size // (height * width * count), 1)
        shape = (channels, height, width) if reading.channels_first else (height, width, channels)
        if array.size > math.prod(shape) and array.size % math.prod(shape) == 0:
            shape = (-1, *shape)
    pixels = reshaped(array, shape)
    if pixels.dtype == bool:
        pixels = pixels.view(np.uint8)
    if reading.slices and pixels.ndim == 3:
        pixels = pixels[..., None]
    elif reading.channels_first and pixels.ndim > 2:
        pixels = np.moveaxis(pixels, -3, -1)
    return list(pixels) if pixels.ndim == 4 else [pixels]
