"""Arrays out of byte strings: serialized tensors, .npy files, and what they may be wrapped in."""

from __future__ import annotations

import base64
import binascii
import io
import math
import re
import tokenize
import zlib
from collections.abc import Iterator
from itertools import accumulate
from typing import IO, Any

import numpy as np
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from ..errors import MediaError
from ..records.messages import TensorMessage
from ..sample import Array

MAX_BYTES = 1 << 31
# Deflate expands by 1,032 at the most.
_SAFE_DEFLATED_BYTES = MAX_BYTES // 1032
_DEFLATED_STEP = 1 << 13
_BASE64 = re.compile(rb"(data:[\w/+.;=-]{0,80},)?[A-Za-z0-9+/_\r\n-]{16,}={0,2}\s*")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_TENSOR_START = re.compile(rb"\x08[\x01-\x17]\x12")
_BFLOAT16, _FLOAT16 = 14, 19
# By TensorFlow's number: the type, and the field that lists the values of a tensor without `tensor_content`.
_TENSOR_TYPES = {
    1: ("float32", "float_val"),
    2: ("float64", "double_val"),
    3: ("int32", "int_val"),
    4: ("uint8", "int_val"),
    5: ("int16", "int_val"),
    6: ("int8", "int_val"),
    7: ("object", "string_val"),
    8: ("complex64", "scomplex_val"),
    9: ("int64", "int64_val"),
    10: ("bool", "bool_val"),
    _BFLOAT16: ("uint16", "half_val"),
    17: ("uint16", "int_val"),
    18: ("complex128", "dcomplex_val"),
    _FLOAT16: ("uint16", "half_val"),
    22: ("uint32", "uint32_val"),
    23: ("uint64", "uint64_val"),
}
_OTHER_FILES = re.compile(
    rb"(?P<FLAC>fLaC)|(?P<Ogg>OggS\0)|(?P<MP3>ID3[\2-\4]\0)|(?P<MP4>\0\0\0.ftyp)|(?P<AVI>RIFF....AVI )"
    rb"|(?P<Matroska>\x1aE\xdf\xa3)|(?P<ZIP>PK\3\4)|(?P<PDF>%PDF-)|(?P<HDF5>\x89HDF\r\n)|(?P<DICOM>.{128}DICM)"
    rb"|(?P<OpenEXR>v/1\x01\x02)|(?P<MIDI>MThd\0)|(?P<pickle>\x80[\4\5]\x95...\0\0\0\0\0|\x80[\2\3]c(?:numpy|torch))",
    re.DOTALL,
)


def other_file_format(data: bytes) -> str | None:
    """The name of a kind of file that is recognised, but not opened."""
    match = _OTHER_FILES.match(data)
    return match.lastgroup if match else None


def is_base64(data: bytes) -> bool:
    return bool(_BASE64.fullmatch(data[:4096]))


def from_base64(data: bytes) -> bytes:
    text = data[data.find(b",", 0, 90) + 1 :].translate(_URL_SAFE, b"\r\n \t=")
    try:
        return binascii.a2b_base64(text + b"=" * (-len(text) % 4), strict_mode=True)
    except binascii.Error as error:
        raise MediaError("the value is not base64") from error


def to_base64(data: bytes, like: bytes) -> bytes:
    """With the prefix, the alphabet and the padding of `like`. TensorFlow reads only the URL-safe alphabet."""
    prefix = like[: like.find(b",", 0, 90) + 1]
    is_standard = bool(prefix or re.search(rb"[+/]", like))
    text = base64.b64encode(data) if is_standard else base64.urlsafe_b64encode(data)
    return prefix + (text.rstrip(b"=") if len(b"".join(like[len(prefix) :].split())) % 4 else text)


def inflate(data: bytes) -> bytes:
    """Undo zlib or gzip."""
    try:
        # What could be past the limit is first measured, and not kept.
        if len(data) > _SAFE_DEFLATED_BYTES and any(size > MAX_BYTES for size in accumulate(map(len, _inflated(data)))):
            raise MediaError("the compressed value is past the limit of 2 GiB")
        return b"".join(_inflated(data))
    except zlib.error as error:
        raise MediaError("the value is not zlib or gzip data, or is damaged") from error


def _inflated(data: bytes) -> Iterator[bytes]:
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    for start in range(0, len(data), _DEFLATED_STEP):
        yield stream.decompress(data[start : start + _DEFLATED_STEP])
        if stream.eof:
            return
    raise MediaError("the compressed value is cut short")


def is_tensor(data: bytes) -> bool:
    if not _TENSOR_START.match(data):
        return False
    try:
        from_tensor(data)
    except MediaError:
        return False
    return True


def from_tensor(data: bytes) -> Array:
    """A TensorProto. One of strings gives an array of `bytes` objects."""
    try:
        return _from_tensor(TensorMessage.FromString(data))
    except (DecodeError, ValueError, KeyError) as error:
        raise MediaError("the value is not a serialized tensor, or is damaged") from error


def _from_tensor(tensor: Any) -> Array:
    name, field = _TENSOR_TYPES[tensor.dtype]
    dtype, shape = np.dtype(name), [each.size for each in tensor.tensor_shape.dim]
    if len(UnknownFieldSet(tensor)) or min(shape, default=0) < 0:
        raise ValueError("not a tensor")
    count = math.prod(shape)
    if count * dtype.itemsize > MAX_BYTES:
        raise MediaError("the tensor is past the limit of 2 GiB")
    if content := tensor.tensor_content:
        values = np.frombuffer(content, dtype)
    elif dtype.kind in "biu":
        values = np.array(getattr(tensor, field), np.int64).astype(dtype)
    elif dtype.kind == "O":
        values = np.array(tensor.string_val[:], object)
    else:
        # A complex number is listed as its two parts.
        values = np.array(getattr(tensor, field), np.finfo(dtype).dtype).view(dtype)
    if tensor.dtype == _BFLOAT16:
        values = (values.astype(np.uint32) << 16).view(np.float32)
    elif tensor.dtype == _FLOAT16:
        values = values.view(np.float16)
    # A single value fills the shape.
    return np.broadcast_to(values, shape) if len(values) == 1 < count else values.reshape(shape)


def to_tensor(array: Array, like: bytes) -> bytes:
    """A TensorProto of the type of `like`."""
    tensor = TensorMessage(dtype=TensorMessage.FromString(like).dtype)
    tensor.tensor_shape.SetInParent()
    for size in array.shape:
        tensor.tensor_shape.dim.add(size=size)
    if array.dtype == object:
        tensor.string_val.extend(array.ravel().tolist())
    else:
        halves = (array.view(np.uint32) >> 16).astype(np.uint16) if tensor.dtype == _BFLOAT16 else array
        tensor.tensor_content = halves.tobytes()
    data: bytes = tensor.SerializeToString()
    return data


def is_npy(data: bytes) -> bool:
    return data.startswith(b"\x93NUMPY")


def npy_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape, whether it is stored by columns, and the type."""
    old = np.lib.format.read_magic(file) == (1, 0)
    return (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(file)


def from_npy(data: bytes) -> Array:
    """Arrays of objects are pickles, and are refused."""
    stream = io.BytesIO(data)
    try:
        shape, fortran, dtype = npy_header(stream)
        if dtype.kind not in "biufc":
            raise MediaError(f"the .npy file holds {dtype}, not numbers")
        values = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
        array = values.reshape(shape, order="F" if fortran else "C")
    except (ValueError, TypeError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        raise MediaError("it is not a readable .npy file, or is cut short") from error
    return array.astype(dtype.newbyteorder("="), copy=False)


def to_npy(array: Array) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()
