"""From a feature and its Reading to pictures."""

from __future__ import annotations

import math

import numpy as np

from ..errors import MediaError
from ..media.images import image_format, picture_from_array, picture_from_bytes
from ..records.example import Example
from ..sample import Array, Picture
from .reading import Part, Reading, Storage

_DTYPE_OF_SIZE = {1: "uint8", 2: "uint16", 4: "float32", 8: "float64"}


def stated(example: Example, reading: Reading, part: Part) -> int | None:
    """A size that the record gives for the reading's picture."""
    steps = example.steps(reading.parts.get(part, ""))
    return int(steps[0].numbers[0]) if steps and len(steps[0].numbers) and np.isfinite(steps[0].numbers[0]) else None


def pictures_of(example: Example, reading: Reading) -> list[Picture]:
    blobs = [blob for step in example.steps(reading.key) for blob in step.blobs]
    numbered = len(blobs) > 1 or reading.key in example.lists
    return [_picture(example, reading, blob, frame if numbered else None) for frame, blob in enumerate(blobs)]


def _picture(example: Example, reading: Reading, blob: bytes, frame: int | None) -> Picture:
    if reading.storage is Storage.ENCODED:
        return picture_from_bytes(reading.key, blob, frame)
    try:
        return picture_from_array(reading.key, _raw_array(example, reading, blob), reading.bgr, frame)
    except MediaError:
        if image_format(blob):
            return picture_from_bytes(reading.key, blob, frame)
        raise


def _raw_array(example: Example, reading: Reading, blob: bytes) -> Array:
    shape = reading.shape or _stated_shape(example, reading, blob)
    count = math.prod(shape)
    dtype = reading.dtype or (_DTYPE_OF_SIZE.get(len(blob) // count) if count else None)
    if min(shape) <= 0 or not dtype or count * np.dtype(dtype).itemsize != len(blob):
        size = " x ".join(map(str, shape))
        raise MediaError(f"{len(blob):,} bytes are not {size} values of {reading.dtype or 'any usual type'}")
    return np.frombuffer(blob, dtype).reshape(shape)


def _stated_shape(example: Example, reading: Reading, blob: bytes) -> tuple[int, ...]:
    height, width, channels = (stated(example, reading, part) for part in (Part.HEIGHT, Part.WIDTH, Part.CHANNELS))
    if not height or not width:
        raise MediaError("the record does not give the height and width of these raw pixels")
    if channels is None:
        per_pixel = len(blob) // (height * width)
        if reading.dtype:
            channels = per_pixel // np.dtype(reading.dtype).itemsize
        else:
            channels = 3 if per_pixel % 3 == 0 else 4 if per_pixel == 4 and not _look_like_floats(blob) else 1
    return height, width, channels


def _look_like_floats(blob: bytes) -> bool:
    with np.errstate(invalid="ignore"):
        sizes = np.abs(np.frombuffer(blob, np.float32, len(blob) // 4))
        return bool(np.mean((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e12))) > 0.99)
