"""Arrays out of byte strings: serialized tensors, .npy files, and what they may be wrapped in."""

from __future__ import annotations

import binascii
import io
import math
import re
import tokenize
import zlib
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ..errors import MediaError
from ..sample import Array
from .proto_tree import SIZED, read_fields, read_varint

MAX_BYTES = 1 << 31
# Deflate expands by 1,032 at the most.
_SAFE_DEFLATED_BYTES = MAX_BYTES // 1032
_DEFLATED_STEP = 1 << 13
_BASE64 = re.compile(rb"(data:[\w/+.;=-]{0,80},)?[A-Za-z0-9+/_\r\n-]{16,}={0,2}\s*")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_TENSOR_START = re.compile(rb"\x08[\x01-\x17]\x12")
_STRING, _BFLOAT16, _FLOAT16 = 7, 14, 19
_TENSOR_DTYPES = {
    1: "float32",
    2: "float64",
    3: "int32",
    4: "uint8",
    5: "int16",
    6: "int8",
    _STRING: "object",
    8: "complex64",
    9: "int64",
    10: "bool",
    _BFLOAT16: "uint16",
    17: "uint16",
    18: "complex128",
    _FLOAT16: "uint16",
    22: "uint32",
    23: "uint64",
}
_CONTENT_FIELDS = (4, 5, 6, 9, 12)
_VARINT_FIELDS = (7, 10, 11, 13, 16, 17)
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
        return _from_tensor(memoryview(data))
    except (ValueError, KeyError) as error:
        raise MediaError("the value is not a serialized tensor, or is damaged") from error


def _from_tensor(view: memoryview) -> Array:
    code, shape = 0, []
    content: list[memoryview] = []
    strings: list[bytes] = []
    integers: list[int] = []
    for number, wire, field, _ in read_fields(view):
        if number == 1:
            code = read_varint(field, 0)[0]
        elif number == 2 and wire == SIZED:
            shape = [_dimension(dimension) for tag, _, dimension, _ in read_fields(field) if tag == 2]
        elif number in _CONTENT_FIELDS:
            content.append(field)
        elif number == 8:
            strings.append(bytes(field))
        elif number in _VARINT_FIELDS:
            position = 0
            while position < len(field):
                value, position = read_varint(field, position)
                integers.append(value)
        elif number != 3:
            raise ValueError("not a field of a tensor")
    dtype, count = np.dtype(_TENSOR_DTYPES[code]), math.prod(shape)
    if count * dtype.itemsize > MAX_BYTES:
        raise MediaError("the tensor is past the limit of 2 GiB")
    if code == _STRING:
        values = np.array(strings, object)
    elif integers:
        values = np.array(integers, np.uint64).astype(dtype)
    else:
        values = np.frombuffer(content[0] if len(content) == 1 else b"".join(content), dtype)
    if code == _BFLOAT16:
        values = (values.astype(np.uint32) << 16).view(np.float32)
    elif code == _FLOAT16:
        values = values.view(np.float16)
    # A single value fills the shape.
    return np.broadcast_to(values, shape) if len(values) == 1 < count else values.reshape(shape)


def _dimension(view: memoryview) -> int:
    return next((read_varint(field, 0)[0] for number, _, field, _ in read_fields(view) if number == 1), 0)


def is_npy(data: bytes) -> bool:
    return data.startswith(b"\x93NUMPY")


def from_npy(data: bytes) -> Array:
    """Arrays of objects are pickles, and are refused."""
    stream = io.BytesIO(data)
    try:
        old = np.lib.format.read_magic(stream) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
        shape, fortran, dtype = read_header(stream)
        if dtype.kind not in "biufc":
            raise MediaError(f"the .npy file holds {dtype}, not numbers")
        values = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
        array = values.reshape(shape, order="F" if fortran else "C")
    except (ValueError, TypeError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        raise MediaError("the value is not a .npy file, or is cut short") from error
    return array.astype(dtype.newbyteorder("="), copy=False)
