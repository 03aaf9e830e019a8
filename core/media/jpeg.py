"""A JPEG's markers: its header, and what its decoders keep quiet about."""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

from ..errors import MediaError

END_OF_IMAGE = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_PADDING = 64
_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_ORDINARY_FRAMES = (0xC0, 0xC1, 0xC2)
_START_OF_SCAN = 0xDA
_EXIF = 0xE1
_FRAME = struct.Struct(">HHBHHB")
_BETWEEN_SCANS = frozenset((0xC4, 0xCC, 0xDA, 0xDB, 0xDC, 0xDD, 0xFE, *range(0xE0, 0xF0)))


class PlainHeader(NamedTuple):
    width: int
    height: int
    channels: int


def plain_jpeg_header(data: bytes) -> PlainHeader | None:
    """For an ordinary JPEG without EXIF data, in a tenth of the time that Pillow takes."""
    position, frame = 2, None
    last = len(data) - _FRAME.size if data.startswith(b"\xff\xd8") else 0
    while position <= last:
        marker, length, depth, height, width, channels = _FRAME.unpack_from(data, position)
        marker, end = marker - 0xFF00, position + 2 + length
        if marker == _START_OF_SCAN:
            return frame
        if marker in _ORDINARY_FRAMES and depth == 8 and width and height and channels in (1, 3):
            frame = PlainHeader(width, height, channels)
        elif marker not in _BETWEEN_SCANS or marker == _EXIF:
            break
        position = end
    return None


def has_both_ends(data: bytes) -> bool:
    """Whether it starts and ends as a JPEG does. Some packers leave a few bytes behind it."""
    return data.startswith(b"\xff\xd8\xff") and END_OF_IMAGE in data[-_PADDING:]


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
