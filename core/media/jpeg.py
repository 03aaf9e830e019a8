"""A JPEG's markers: its header, and what its decoders keep quiet about."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

from ..errors import MediaError

END_OF_IMAGE = b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_ANY_MARKER = re.compile(rb"\xff[^\x00]")
_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_ORDINARY_FRAMES = (0xC0, 0xC1, 0xC2)
_START_OF_SCAN = 0xDA
_PROGRESSIVE, _RESTART_INTERVAL, _EXIF = 0xC2, 0xDD, 0xE1
_RESTARTS = [bytes((0xFF, 0xD0 + number)) for number in range(8)]
_FRAME = struct.Struct(">HHBHHB")
_BETWEEN_SCANS = frozenset((0xC4, 0xCC, 0xDA, 0xDB, 0xDC, 0xDD, 0xFE, *range(0xE0, 0xF0)))


class PlainHeader(NamedTuple):
    width: int
    height: int
    channels: int
    frame_at: int
    scan_at: int
    length: int
    """Of all that comes before the first scan's data."""
    in_one_run: bool
    """It is neither progressive nor cut up by restart markers."""


def plain_jpeg_header(data: bytes) -> PlainHeader | None:
    """For an ordinary JPEG without EXIF data, in a tenth of the time that Pillow takes."""
    position, frame, in_one_run = 2, None, True
    last = len(data) - _FRAME.size if data.startswith(b"\xff\xd8") else 0
    while position <= last:
        marker, length, depth, height, width, channels = _FRAME.unpack_from(data, position)
        marker, end = marker - 0xFF00, position + 2 + length
        if marker == _START_OF_SCAN:
            return frame and PlainHeader(*frame, position, end, in_one_run)
        if marker in _ORDINARY_FRAMES and depth == 8 and width and height and channels in (1, 3):
            frame = width, height, channels, position
        elif marker not in _BETWEEN_SCANS or marker == _EXIF:
            break
        position, in_one_run = end, in_one_run and marker not in (_PROGRESSIVE, _RESTART_INTERVAL)
    return None


def only_scan(data: bytes, start: int) -> bytes | None:
    """What follows the header, if it runs to the end marker with no other on the way."""
    end = _ANY_MARKER.search(data, start)
    return data[start : end.start()] if end and end[0] == END_OF_IMAGE else None


def stacked(start: bytes, header: PlainHeader, scans: Sequence[bytes]) -> bytes:
    """Grey files in one run that share their `start`, as one tall file. Each takes up a multiple of eight rows.

    A restart marker puts the decoder back as it is at the start of a file, so the pixels are the same.
    """
    across, down = -(-header.width // 8), -(-header.height // 8)
    height_at = header.frame_at + 5
    pieces = [b""] * (2 * len(scans))
    pieces[::2], pieces[1::2] = scans, [*islice(cycle(_RESTARTS), len(scans) - 1), END_OF_IMAGE]
    return b"".join(
        (
            start[:height_at],
            (8 * down * len(scans)).to_bytes(2),
            start[height_at + 2 : header.scan_at],
            struct.pack(">BBHH", 0xFF, _RESTART_INTERVAL, 4, across * down),
            start[header.scan_at :],
            *pieces,
        )
    )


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
