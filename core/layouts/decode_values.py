"""From a feature and its Reading to byte strings and arrays."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from ..errors import MediaError
from ..media.arrays import from_base64, from_npy, from_tensor, inflate, is_tensor
from ..records.example import Example, Feature, Kind
from ..sample import Array
from .reading import Part, Reading, Storage, Wrapping


def unwrapped(blob: bytes, wrapping: Wrapping) -> bytes:
    if wrapping is Wrapping.NONE:
        return blob
    return from_base64(blob) if wrapping is Wrapping.BASE64 else inflate(blob)


def blobs_of(example: Example, reading: Reading) -> list[bytes]:
    """The byte strings of every step, those inside a tensor of strings included."""
    blobs = [blob for step in example.steps(reading.key) for blob in step.blobs]
    if reading.wrapping is not Wrapping.NONE:
        blobs = [unwrapped(blob, reading.wrapping) for blob in blobs]
    if reading.storage is Storage.TENSOR:
        tensors = [from_tensor(blob) for blob in blobs]
        if all(tensor.dtype == object for tensor in tensors):
            return [blob for tensor in tensors for blob in tensor.ravel().tolist()]
    return blobs


def values_of(feature: Feature, reading: Reading) -> list[Array]:
    """The feature's numbers as one array, or an array for each of its byte strings."""
    if feature.kind is Kind.BYTES:
        return [array_of(unwrapped(blob, reading.wrapping), reading) for blob in feature.blobs]
    if not len(feature):
        return []
    if reading.dtype and reading.dtype != feature.numbers.dtype:
        with np.errstate(invalid="ignore", over="ignore"):
            narrow = feature.numbers.astype(reading.dtype)
        if np.array_equal(narrow, feature.numbers):
            return [narrow]
    return [feature.numbers]


def array_of(blob: bytes, reading: Reading) -> Array:
    if reading.storage is Storage.NPY:
        return from_npy(blob)
    if reading.storage is Storage.TENSOR:
        tensor = from_tensor(blob)
        if tensor.dtype == object:
            raise MediaError("the tensor holds strings, not numbers")
        return tensor
    dtype = np.dtype(reading.dtype or "uint8")
    if len(blob) % dtype.itemsize:
        raise MediaError(f"{len(blob):,} bytes are not a whole number of {dtype} values")
    return np.frombuffer(blob, dtype)


def stated(example: Example, reading: Reading, part: Part) -> int | None:
    """A number that the record gives for the reading, such as its picture's width."""
    numbers = _stated_numbers(example, reading, part)
    return numbers[0] if numbers else None


def stated_shape(example: Example, reading: Reading) -> tuple[int, ...]:
    """The shape that the reading or the record spells out in full, if one does."""
    return reading.shape or _stated_numbers(example, reading, Part.SHAPE)


def _stated_numbers(example: Example, reading: Reading, part: Part) -> tuple[int, ...]:
    steps = example.steps(reading.parts[part]) if part in reading.parts else ()
    if steps and steps[0].blobs:
        return _packed_sizes(steps[0].blobs[0])
    numbers = steps[0].numbers[:8].tolist() if steps else []
    return tuple(map(int, numbers)) if all(map(math.isfinite, numbers)) else ()


def _packed_sizes(blob: bytes) -> tuple[int, ...]:
    """Digits, a serialized tensor, or the bytes of 32 or 64-bit integers. No size is 0, so the high halves show."""
    if re.fullmatch(rb"[(\[]?(?:[0-9]{1,9}\b[ ,]*){1,8}[)\]]?", blob):
        return tuple(map(int, re.findall(rb"[0-9]+", blob)))
    if len(blob) > 256:
        return ()
    if is_tensor(blob):
        sizes = from_tensor(blob).ravel()
    else:
        sizes = np.frombuffer(blob if len(blob) % 4 == 0 else b"", "<i4")
        sizes = sizes if sizes[1::2].any() else sizes[::2]
    return tuple(sizes.tolist()) if sizes.dtype.kind in "iu" and len(sizes) <= 8 else ()


def reshaped(array: Array, shape: Sequence[int]) -> Array:
    try:
        return array.reshape(shape) if shape else array
    except ValueError:
        raise MediaError(f"{array.size:,} values of {array.dtype} are not {shape_text(shape)}") from None


def shape_text(shape: Sequence[int]) -> str:
    return " x ".join(map(str, shape))


def whole_array(example: Example, reading: Reading) -> Array | None:
    """All of a feature as one array. Several values or steps are stacked, or put end to end if their shapes differ."""
    shape = stated_shape(example, reading)
    arrays = [reshaped(each, shape) for step in example.steps(reading.key) for each in values_of(step, reading)]
    if len(arrays) < 2:
        return arrays[0] if arrays else None
    if len({each.shape for each in arrays}) > 1:
        return np.concatenate([each.ravel() for each in arrays])
    stack = np.stack(arrays)
    return stack[:, 0] if stack.shape[1:] == (1,) else stack
