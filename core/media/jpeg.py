"""A JPEG's markers: its header, and what its decoders keep quiet about."""

from __future__ import annotations

import re
import struct

from ..errors import MediaError
from .header import ImageHeader

END_OF_IMAGE = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_PADDING = 64
_ORDINARY_FRAMES = frozenset((0xC0, 0xC1, 0xC2))
_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_START_OF_SCAN = 0xDA
_EXIF = 0xE1
_SEGMENT = struct.Struct(">BBH")
_FRAME = struct.Struct(">4xBHHB")
_MODES = {1: "L", 3: "RGB", 4: "CMYK"}
_BETWEEN_SCANS = frozenset((0xC4, 0xCC, 0xDA, 0xDB, 0xDC, 0xDD, 0xFE, *range(0xE0, 0xF0)))


def jpeg_header(data: bytes | memoryview) -> ImageHeader:
    """Raises ValueError or struct.error unless one frame of 8 bits comes before the first scan."""
    position, frame, has_exif = 2, 0, False
    while True:
        lead, marker, length = _SEGMENT.unpack_from(data, position)
        if lead == 0xFF and marker in _BETWEEN_SCANS:
            if marker == _START_OF_SCAN:
                break
            has_exif = has_exif or marker == _EXIF
        elif lead == 0xFF and marker in _FRAMES and not frame and length >= 8:
            frame = position
        elif (match := _MARKER.search(data, position)) and match.start() > position:
            position = match.start()  # Decoders skip stray bytes between segments.
            continue
        else:
            raise ValueError("not a segment of a header")
        position += 2 + length
    depth, height, width, components = _FRAME.unpack_from(data, frame)
    if not frame or depth != 8 or components not in _MODES:
        raise ValueError("no frame that can be decoded")
    mode, length, is_rare = _MODES[components], position + _SEGMENT.size, data[frame + 1] not in _ORDINARY_FRAMES
    return ImageHeader("jpeg", width, height, min(components, 3), "uint8", mode, has_exif, length, is_rare)


def has_both_ends(data: bytes) -> bool:
    """Whether it starts and ends as a JPEG does. Some packers leave a few bytes behind it."""
    return data.startswith(b"\xff\xd8\xff") and data.rfind(END_OF_IMAGE, -_PADDING) >= 0


def jpeg_oddity(data: bytes, header: ImageHeader) -> str:
    """Why a trainer would fail on this JPEG or misread it, if it would. One that is cut or broken is an error.

    OpenCV stops reading once it has all the rows. TensorFlow reads on to the end marker, and can fail there.
    """
    position = header.length - _SEGMENT.size
    while match := _MARKER.search(data, position):
        position = match.start()
        if match[0] == END_OF_IMAGE:
            return "a rare kind of JPEG" if header.is_rare else "CMYK" if header.mode == "CMYK" else ""
        if data[position + 1] not in _BETWEEN_SCANS:
            raise MediaError(f"the JPEG data is damaged at byte {position:,}")
        position += 2 + int.from_bytes(data[position + 2 : position + 4])
    raise MediaError("the JPEG data is cut short")
