"""From a feature and its FeatureSpec to byte strings and arrays."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from ...errors import MediaError
from ...media.arrays import from_base64, from_npy, from_tensor, inflate, is_tensor
from ...records.example import Example, Feature, Kind
from ...sample import Array
from ..spec import FeatureSpec, Part, Storage, Wrapping


def unwrapped(blob: bytes, wrapping: Wrapping) -> bytes:
    if wrapping is Wrapping.NONE:
        return blob
    return from_base64(blob) if wrapping is Wrapping.BASE64 else inflate(blob)


def blobs_of(example: Example, spec: FeatureSpec) -> list[bytes]:
    return [blob for step in example.steps(spec.key) for blob in blobs_in(step, spec)]


def blobs_in(feature: Feature, spec: FeatureSpec) -> Sequence[bytes]:
    """Its byte strings, those inside a tensor of strings included."""
    blobs = _stored_blobs(feature, spec)
    if spec.wrapping is not Wrapping.NONE:
        blobs = [unwrapped(blob, spec.wrapping) for blob in blobs]
    if spec.storage is Storage.TENSOR:
        tensors = [from_tensor(blob) for blob in blobs]
        if all(tensor.dtype == object for tensor in tensors):
            return [blob for tensor in tensors for blob in tensor.ravel().tolist()]
    return blobs


def _stored_blobs(feature: Feature, spec: FeatureSpec) -> Sequence[bytes]:
    blobs = feature.blobs
    if spec.storage is not Storage.BYTE_LIST or len(blobs) < 2:
        return blobs
    if len(whole := joined(blobs)) != len(blobs):
        raise MediaError(f"{len(blobs):,} values hold {len(whole):,} bytes, and not one each")
    return [whole]


def joined(blobs: Sequence[bytes]) -> bytes:
    """In runs: one call would take 80 bytes of memory for each value, and three times as long."""
    return b"".join([b"".join(blobs[at : at + 4096]) for at in range(0, len(blobs), 4096)])


def values_of(feature: Feature, spec: FeatureSpec) -> list[Array]:
    """The feature's numbers as one array, or an array for each of its byte strings."""
    if feature.kind is Kind.BYTES:
        return [array_of(unwrapped(blob, spec.wrapping), spec) for blob in _stored_blobs(feature, spec)]
    if not len(feature):
        return []
    if spec.dtype == "uint64" and feature.kind is Kind.INT64 and spec.rank is not None:
        # TensorFlow Datasets stores its bits.
        return [feature.numbers.view(np.uint64)]
    if spec.dtype and spec.dtype != feature.numbers.dtype:
        with np.errstate(invalid="ignore", over="ignore"):
            narrow = feature.numbers.astype(spec.dtype)
        if np.array_equal(narrow, feature.numbers, equal_nan=True):
            return [narrow]
    return [feature.numbers]


def array_of(blob: bytes, spec: FeatureSpec) -> Array:
    if spec.storage is Storage.NPY:
        return from_npy(blob)
    if spec.storage is Storage.TENSOR:
        tensor = from_tensor(blob)
        if tensor.dtype == object:
            raise MediaError("the tensor holds strings, not numbers")
        return tensor
    dtype = np.dtype(spec.dtype or "uint8")
    if len(blob) % dtype.itemsize:
        raise MediaError(f"{len(blob):,} bytes are not a whole number of {dtype} values")
    return np.frombuffer(blob, dtype)


def stated(example: Example, spec: FeatureSpec, part: Part) -> int | None:
    """A number that the record gives for the spec, such as its picture's width."""
    numbers = _stated_numbers(example, spec, part)
    return numbers[0] if numbers else None


def stated_shape(example: Example, spec: FeatureSpec) -> tuple[int, ...]:
    """The shape that the spec or the record spells out in full, if one does."""
    return spec.shape or _stated_numbers(example, spec, Part.SHAPE)


def _stated_numbers(example: Example, spec: FeatureSpec, part: Part) -> tuple[int, ...]:
    steps = example.steps(spec.parts[part]) if part in spec.parts else ()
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


def whole_array(example: Example, spec: FeatureSpec) -> Array | None:
    """All of a feature as one array. Several values or steps are stacked, or put end to end if their shapes differ."""
    arrays = [each for step in example.steps(spec.key) for each in values_of(step, spec)]
    arrays = list(map(reshaped, arrays, _shapes(example, spec, len(arrays))))
    if len(arrays) < 2:
        return _of_rank(arrays[0], spec.rank) if arrays else None
    if len({each.shape for each in arrays}) > 1:
        return np.concatenate([each.ravel() for each in arrays])
    stack = np.stack(arrays)
    return stack[:, 0] if stack.shape[1:] == (1,) and stack.ndim != spec.rank else stack


def _shapes(example: Example, spec: FeatureSpec, count: int) -> list[tuple[int, ...]]:
    """Of each value. In a sequence of TensorFlow Datasets, one list has the sizes of them all."""
    steps = example.steps(spec.parts[Part.SHAPE]) if spec.rank and Part.SHAPE in spec.parts else ()
    if steps and spec.rank and count > 1 and len(steps[0].numbers) == count * (spec.rank - 1):
        return list(map(tuple, steps[0].numbers.astype(np.int64).reshape(count, -1).tolist()))
    return [stated_shape(example, spec)] * count


def _of_rank(array: Array, rank: int | None) -> Array:
    """A scalar has no size, and a sequence of one value still has its length."""
    if rank == 0 and array.size == 1:
        return array.reshape(())
    return array[np.newaxis] if rank == array.ndim + 1 else array
