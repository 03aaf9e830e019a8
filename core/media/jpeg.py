"""What a JPEG's markers say that its decoders keep quiet about."""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

from ..errors import MediaError

END_OF_IMAGE = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_ORDINARY_FRAMES = (0xC0, 0xC1, 0xC2)
_START_OF_SCAN = 0xDA
_EXIF = 0xFFE1
_FRAME = struct.Struct(">HHBHHB")
_BETWEEN_SCANS = frozenset((0xC4, 0xCC, 0xDA, 0xDB, 0xDC, 0xDD, 0xFE, *range(0xE0, 0xF0)))


class PlainHeader(NamedTuple):
    width: int
    height: int
    channels: int
    length: int
    """Of all that comes before the first scan's data."""


def plain_jpeg_header(data: bytes) -> PlainHeader | None:
    """For an ordinary JPEG without EXIF data, in a tenth of the time that Pillow takes."""
    position, size = 2, None
    last = len(data) - _FRAME.size if data.startswith(b"\xff\xd8") else 0
    while position <= last:
        marker, length, depth, height, width, channels = _FRAME.unpack_from(data, position)
        if marker == 0xFF00 + _START_OF_SCAN:
            return size and PlainHeader(*size, position + 2 + length)
        if marker - 0xFF00 in _ORDINARY_FRAMES and depth == 8 and width and height and channels in (1, 3):
            size = width, height, channels
        elif marker - 0xFF00 not in _BETWEEN_SCANS or marker == _EXIF:
            break
        position += 2 + length
    return None


def is_one_whole_scan(data: bytes, start: int) -> bool:
    """Whether what follows the header runs unbroken to the end marker."""
    end = _MARKER.search(data, start)
    return end is not None and end[0] == END_OF_IMAGE


def jpeg_oddity(data: bytes) -> str:
    """Why a trainer would fail on this JPEG or misread it, if it would. One that is cut or broken is an error.

    OpenCV stops reading once it has all the rows. TensorFlow reads on to the end marker, and can fail there.
    """
    position, oddity, scanning = 2, "", False
    while match := _MARKER.search(data, position):
        position = match.start()
        marker = data[position + 1]
        if scanning and match[0] == END_OF_IMAGE:
            return oddity
        if scanning and marker not in _BETWEEN_SCANS:
            raise MediaError(f"the JPEG data is damaged at byte {position:,}")
        if marker in _FRAME_MARKERS and position + 9 < len(data):
            if marker not in _ORDINARY_FRAMES or data[position + 4] != 8:
                oddity = "a rare kind of JPEG"
            elif data[position + 9] == 4:
                oddity = "CMYK"
        scanning = scanning or marker == _START_OF_SCAN
        position += 2 + int.from_bytes(data[position + 2 : position + 4])
    raise MediaError("the JPEG data is cut short")
