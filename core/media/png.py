"""A PNG's chunks: its header, and what OpenCV keeps quiet about."""

from __future__ import annotations

import struct
import zlib

from ..errors import MediaError
from .header import ImageHeader

_SIGNATURE_BYTES = 8
_END = b"\0\0\0\0IEND\xaeB`\x82"
_ESSENTIAL = (b"IHDR", b"PLTE", b"IDAT")
_HEADER = struct.Struct(">12x4sIIBB3xI")
_CHUNK = struct.Struct(">I4s")
# By colour type and depth: the mode and the channels.
_MODES = {(0, depth): ("L", 1) for depth in (2, 4, 8)} | {(3, depth): ("P", 3) for depth in (1, 2, 4, 8)}
_MODES |= {(0, 1): ("1", 1), (0, 16): ("I;16", 1), (2, 8): ("RGB", 3), (2, 16): ("RGB", 3), (4, 8): ("LA", 2)}
_MODES |= dict.fromkeys([(4, 16), (6, 8), (6, 16)], ("RGBA", 4))


def png_header(data: bytes | memoryview) -> ImageHeader:
    """Raises ValueError or struct.error unless the first chunk is a sound header."""
    name, width, height, depth, colour, checksum = _HEADER.unpack_from(data)
    if name != b"IHDR" or (colour, depth) not in _MODES or zlib.crc32(data[12:29]) != checksum:
        raise ValueError("not a header")
    position, names = _HEADER.size, set()
    while name != b"IDAT" and position + _CHUNK.size <= len(data):
        size, name = _CHUNK.unpack_from(data, position)
        names.add(name)
        position += size + 12
    mode, channels = ("P", 4) if colour == 3 and b"tRNS" in names else _MODES[colour, depth]
    dtype = "uint16" if depth == 16 else "uint8"
    return ImageHeader("png", width, height, channels, dtype, mode, b"eXIf" in names)


def png_oddity(data: bytes) -> str:
    """Why a trainer would fail on this PNG, if it would. Damage to the pixels is an error.

    OpenCV forgives a damaged end, and in an animated file any checksum. TensorFlow forgives neither.
    """
    position, view = _SIGNATURE_BYTES, memoryview(data)
    while (end := position + 8 + int.from_bytes(data[position : position + 4])) + 4 <= len(data):
        if data.startswith(_END, position):
            return ""
        essential = data[position + 4 : position + 8] in _ESSENTIAL
        if essential and zlib.crc32(view[position + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise MediaError(f"the PNG data at byte {position:,} fails its checksum")
        position = end + 4
    return "a PNG with a damaged end"
