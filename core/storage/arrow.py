"""Between Arrow's arrays and NumPy's or Python's, by their buffers: without a copy, and whatever nulls they have."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from ..sample import Array


def arrow_of(values: Array, present: Array | None = None) -> pa.Array:
    """Of numbers or booleans. It is null wherever a value is not `present`."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    nulls = None if present is None or present.all() else _bits(present)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [nulls, data])


def numpy_of(array: pa.Array, dtype: type[np.generic]) -> Array:
    """Cast to this type, and not to be written to. A null gives any value."""
    if dtype is np.bool_:
        return numpy_of(array, np.uint8).view(bool)
    array = array.cast(pa.from_numpy_dtype(dtype), safe=False)
    return np.frombuffer(array.buffers()[1] or b"", dtype, array.offset + len(array))[array.offset :]


def blobs_at(offsets: Array, data: Array | bytes, kind: pa.DataType) -> pa.Array:
    """The strings or byte strings that lie between these offsets."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(offsets, np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(kind, len(offsets) - 1, buffers)


def blobs(values: Iterable[bytes]) -> pa.Array:
    listed = list(values)
    return blobs_at(np.cumsum([0, *map(len, listed)]), b"".join(listed), pa.binary())


def texts(values: Iterable[str]) -> pa.Array:
    return blobs(map(str.encode, values)).view(pa.string())


def offsets_of(array: pa.Array) -> Array:
    """Where each string starts in its buffer, or each list among its values, and where the last one ends."""
    return np.frombuffer(array.buffers()[1], np.int32, array.offset + len(array) + 1)[array.offset :]


def lengths_of(array: pa.Array) -> Array:
    """In bytes, for strings."""
    offsets = offsets_of(array)
    lengths: Array = offsets[1:] - offsets[:-1]
    return lengths


def _bits(values: Array) -> pa.Buffer:
    return pa.py_buffer(np.packbits(values, bitorder="little"))
