"""What a PNG's chunks say that OpenCV keeps quiet about."""

from __future__ import annotations

import zlib

from ..errors import MediaError

_SIGNATURE_BYTES = 8
_END = b"\0\0\0\0IEND\xaeB`\x82"
_ESSENTIAL = (b"IHDR", b"PLTE", b"IDAT")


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
