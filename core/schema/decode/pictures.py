"""From a feature and its FeatureSpec to pictures. No image file is decoded here."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import MediaError
from ...media.images import image_format, picture_from_array, picture_from_bytes
from ...records.example import Example, Kind
from ...sample import Array, Origin, Picture
from ..guess.dtypes import likely_dtypes
from ..picture_files import read_picture
from ..spec import FeatureSpec, Part, Role, Storage
from .values import array_of, blobs_in, reshaped, shape_text, stated, stated_shape, values_of

Size = tuple[int, int]
_DTYPE_OF_SIZE = {1: "uint8", 2: "uint16", 4: "float32", 8: "float64"}


def pictures_of(example: Example, spec: FeatureSpec, owner: Size | None = None) -> list[Picture]:
    return list(pictures_by_origin(example, spec, owner).values())


def pictures_by_origin(example: Example, spec: FeatureSpec, owner: Size | None) -> dict[Origin, Picture]:
    """`owner` is the width and height of the picture that `spec.image` names."""
    found: dict[Origin, bytes | Array] = {}
    is_list = spec.key in example.lists
    for number, step in enumerate(example.steps(spec.key)):
        if step.kind is Kind.BYTES:
            own = [each for blob in blobs_in(step, spec) for each in _from_blob(example, spec, blob, owner)]
        else:
            own = [each for array in values_of(step, spec) for each in _frames(example, spec, array, owner)]
        found |= {Origin(spec.key, number if is_list else None, row): each for row, each in enumerate(own)}
    numbered = len(found) > 1 or is_list
    return {at: _picture(spec, found[at], frame if numbered else None) for frame, at in enumerate(found)}


def _picture(spec: FeatureSpec, content: bytes | Array, frame: int | None) -> Picture:
    if not isinstance(content, bytes):
        return picture_from_array(spec.key, content, spec.bgr, frame)
    picture = picture_from_bytes(spec.key, content, frame)
    if (spec.storage, spec.dtype, picture.format, picture.channels) == (Storage.ENCODED, "float32", "png", 4):
        return replace(picture, channels=1, dtype="float32")
    return replace(picture, bgr=True) if spec.bgr and spec.in_files else picture


def _from_blob(example: Example, spec: FeatureSpec, blob: bytes, owner: Size | None) -> list[bytes] | list[Array]:
    if spec.storage is Storage.ENCODED:
        return [blob]
    if spec.storage is Storage.PATH:
        return [read_picture(blob, spec)] if blob or spec.role is Role.IMAGE else []
    try:
        if spec.storage in (Storage.RAW, Storage.PLAIN):
            spec = replace(spec, dtype=_raw_dtype(example, spec, blob, owner))
        return _frames(example, spec, array_of(blob, spec), owner)
    except MediaError:
        if image_format(blob):
            return [blob]
        raise


def _plane(example: Example, spec: FeatureSpec, owner: Size | None) -> tuple[int, int]:
    """Height and width, where no whole shape is given."""
    height, width = stated(example, spec, Part.HEIGHT), stated(example, spec, Part.WIDTH)
    if height is None and width is None and owner:
        return owner[1], owner[0]
    if height is None or width is None or min(height, width) <= 0:
        raise MediaError("the record does not give the height and width of these raw pixels")
    return height, width


def _frame_count(example: Example, spec: FeatureSpec) -> int:
    """How many pictures each value holds, where the record says."""
    return max(stated(example, spec, Part.FRAMES) or 1, 1)


def _raw_dtype(example: Example, spec: FeatureSpec, blob: bytes, owner: Size | None) -> str:
    """Records that state their size may differ in type, so theirs wins over any but the user's."""
    shape, open_channels = stated_shape(example, spec), False
    if spec.dtype and (spec.overridden or spec.shape or spec.instances):
        return spec.dtype
    if len(shape) == 2 and not spec.shape:
        open_channels = True
    elif not shape:
        channels = stated(example, spec, Part.CHANNELS)
        shape, open_channels = (*_plane(example, spec, owner), channels or 1), channels is None
    count = math.prod(shape) * _frame_count(example, spec)
    if count <= 0:
        return spec.dtype or "uint8"
    each = 0 if len(blob) % count else len(blob) // count
    if spec.dtype and each and each % np.dtype(spec.dtype).itemsize == 0:
        exact = each == np.dtype(spec.dtype).itemsize
        if exact or open_channels or each not in _DTYPE_OF_SIZE:
            return spec.dtype
    if open_channels and each:
        return dtype_of_pixels([blob], each)
    if each not in _DTYPE_OF_SIZE:
        raise MediaError(f"{len(blob):,} bytes are not {shape_text(shape)} values of {spec.dtype or 'any usual type'}")
    return _DTYPE_OF_SIZE[each]


def dtype_of_pixels(blobs: Sequence[bytes | memoryview], pixel_bytes: int) -> str:
    """The likeliest type for pixels of that size with any number of channels."""
    fitting = [name for name in likely_dtypes(blobs) if pixel_bytes % np.dtype(name).itemsize == 0]
    # Where the bytes show no sign of a wider type, the usual numbers of channels still speak for one.
    usual = (name for name in fitting if pixel_bytes // np.dtype(name).itemsize in (1, 3, 4))
    return next(usual, "uint8") if fitting[0] == "uint8" and pixel_bytes in (2, 6) else fitting[0]


def _frames(example: Example, spec: FeatureSpec, array: Array, owner: Size | None) -> list[Array]:
    if array.dtype.kind == "c":
        raise MediaError("complex numbers cannot be shown as a picture")
    shape = stated_shape(example, spec)
    if (not shape and array.ndim < 2) or (len(shape) == 2 and not spec.shape and min(shape) > 0):
        height, width = shape or _plane(example, spec, owner)
        channels, count = stated(example, spec, Part.CHANNELS), _frame_count(example, spec)
        if channels is None or channels <= 0:
            channels = 1 if spec.instances and not spec.objects_last else max(array.size // (height * width * count), 1)
        shape = (channels, height, width) if spec.channels_first else (height, width, channels)
        if array.size > math.prod(shape) and array.size % math.prod(shape) == 0:
            shape = (-1, *shape)
    pixels = reshaped(array, shape)
    if pixels.dtype == bool:
        pixels = pixels.view(np.uint8)
    if spec.objects_last and spec.instances and pixels.ndim == 3:
        pixels = np.ascontiguousarray(np.moveaxis(pixels, -1, 0))[..., None]
    elif spec.slices and pixels.ndim == 3:
        pixels = pixels[..., None]
    elif spec.channels_first and pixels.ndim > 2:
        pixels = np.moveaxis(pixels, -3, -1)
    return list(pixels) if pixels.ndim == 4 else [pixels]
