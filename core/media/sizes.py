"""The sizes of many image files at once. Pillow takes longer to open one than a scan can spend on a whole record."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import MediaError
from ..sample import Array

_JPEG_START = 0xFFD8FF
_JPEG_FRAMES = (0xFFC0, 0xFFC1, 0xFFC2)
_JPEG_SKIPPED = (0xFFC4, 0xFFDB, 0xFFDD, 0xFFFE, *range(0xFFE0, 0xFFF0))
_MAX_SEGMENTS = 64
_PNG_HEADER_BYTES = 33
# By colour type. A palette's channels depend on a later chunk, so it is left to Pillow.
_PNG_CHANNELS = np.array([1, 0, 3, 0, 2, 0, 4, 0])


@dataclass(frozen=True, eq=False)
class Sizes:
    """One entry a file. One that cannot be read has an empty format."""

    formats: Array
    widths: Array
    heights: Array
    channels: Array


def read_sizes(data: memoryview, starts: Array, ends: Array) -> Sizes:
    """What `read_header` says of each file in `data`. Usual JPEG and PNG headers are read here, and the rest by it."""
    count = len(starts)
    sizes = Sizes(np.full(count, "", object), *np.zeros((3, count), np.int32))
    buffer = np.frombuffer(data, np.uint8)
    _read_jpegs(buffer, starts, ends, sizes)
    _read_pngs(buffer, starts, ends, sizes)
    for index in np.flatnonzero((sizes.widths <= 0) | (sizes.heights <= 0) | (sizes.channels == 0)).tolist():
        from .images import read_header

        try:
            header = read_header(bytes(data[starts[index] : ends[index]]))
            _put(sizes, index, header.format, header.width, header.height, header.channels)
        except MediaError:
            _put(sizes, index, "", 0, 0, 0)
    return sizes


def _put(
    sizes: Sizes, at: Array | int, format: str, width: Array | int, height: Array | int, channels: Array | int
) -> None:
    sizes.formats[at], sizes.widths[at], sizes.heights[at], sizes.channels[at] = format, width, height, channels


def _number(buffer: Array, at: Array, size: int) -> Array:
    number = buffer.take(at, mode="clip").astype(np.int64)
    for place in range(1, size):
        number = number << 8 | buffer.take(at + place, mode="clip")
    return number


def _read_jpegs(buffer: Array, starts: Array, ends: Array, sizes: Sizes) -> None:
    files = np.flatnonzero(_number(buffer, starts, 3) == _JPEG_START)
    at = starts[files] + 2
    for _ in range(_MAX_SEGMENTS):
        if not len(files):
            return
        marker, whole = _number(buffer, at, 2), at + 10 <= ends[files]
        found = whole & np.isin(marker, _JPEG_FRAMES)
        frame = at[found]
        channels = np.minimum(buffer[frame + 9], 3)
        _put(sizes, files[found], "jpeg", _number(buffer, frame + 7, 2), _number(buffer, frame + 5, 2), channels)
        onward = whole & np.isin(marker, _JPEG_SKIPPED)
        files, at = files[onward], at[onward]
        at = at + 2 + _number(buffer, at + 2, 2)


def _read_pngs(buffer: Array, starts: Array, ends: Array, sizes: Sizes) -> None:
    files = np.flatnonzero(
        (_number(buffer, starts, 4) == int.from_bytes(b"\x89PNG")) & (ends - starts >= _PNG_HEADER_BYTES)
    )
    files = files[
        (_number(buffer, starts[files] + 12, 4) == int.from_bytes(b"IHDR")) & (buffer[starts[files] + 24] <= 8)
    ]
    at = starts[files]
    channels = _PNG_CHANNELS.take(buffer[at + 25], mode="clip")
    _put(sizes, files, "png", _number(buffer, at + 16, 4), _number(buffer, at + 20, 4), channels)
