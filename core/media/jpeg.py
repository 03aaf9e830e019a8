"""What a JPEG's markers say that its decoders keep quiet about."""

from __future__ import annotations

from ..errors import MediaError

_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_ORDINARY_FRAMES = (0xC0, 0xC1, 0xC2)
_START_OF_SCAN = 0xDA


def jpeg_oddity(data: bytes) -> str:
    """Why a trainer would fail on this JPEG or misread it, if it would. One that is cut short is an error."""
    position, oddity = 2, ""
    while 0 <= (position := data.find(b"\xff", position)) < len(data) - 9:
        marker = data[position + 1]
        if marker in (0x00, 0x01, 0xFF) or 0xD0 <= marker <= 0xD8:
            position += 1
            continue
        if marker == _START_OF_SCAN:
            # The search starts here because a thumbnail in the header has an end marker of its own.
            if data.rfind(b"\xff\xd9", position) < 0:
                break
            return oddity
        if marker in _FRAME_MARKERS:
            if marker not in _ORDINARY_FRAMES or data[position + 4] != 8:
                oddity = "a rare kind of JPEG"
            elif data[position + 9] == 4:
                oddity = "CMYK"
        position += 2 + int.from_bytes(data[position + 2 : position + 4])
    raise MediaError("the JPEG data is cut short")
