"""Ordinary JPEG files to raw pixels with no Sample in between, which for a tiny image costs more than its decoding."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ..errors import MediaError
from ..media.images import MAX_PIXELS, decode_jpeg, swap_red_and_blue
from ..media.jpeg import is_one_whole_scan, plain_jpeg_header
from ..media.resize import resize
from ..sample import Array
from ..shards.plan import Item, Output
from .convert import Converter
from .pictures import Target

_LARGEST_FILE = 1 << 16
_MAX_MOULDS = 1 << 15
_FOR_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class RawShortcut:
    """A Producer with the Converter's results, for records that differ only in their class and their pixels.

    The Converter makes the first record of each class and shape. The others are that one with their own pixels.
    """

    def __init__(self, converter: Converter, target: Target, folder: str) -> None:
        self._converter, self._target, self._folder = converter, target, folder
        self._moulds: dict[object, tuple[bytes, bytes, list[Output]]] = {}
        # The files of a dataset tend to share all of their header, so the last one is kept with what follows from it.
        self._header, self._gray, self._reduction = b"", False, 1
        self._new_size: tuple[int, int] | None = None

    def __call__(self, item: Item) -> Iterable[Output]:
        pixels = self._pixels(item) if item.size <= _LARGEST_FILE else None
        if pixels is None:
            return self._converter(item)
        raw, kind = pixels.tobytes(), (item.label, pixels.shape)
        if mould := self._moulds.get(kind):
            return [mould[0] + raw + mould[1], *mould[2]]
        payload, *notes = self._converter(item)
        if isinstance(payload, bytes) and 0 <= payload.find(raw) == payload.rfind(raw):
            before, _, after = payload.partition(raw)
            if len(self._moulds) < _MAX_MOULDS:
                self._moulds[kind] = before, after, notes
        return payload, *notes

    def _pixels(self, item: Item) -> Array | None:
        """None for anything out of the ordinary, about which the Converter knows what to say."""
        try:
            descriptor = os.open(self._folder + item.name, _FOR_READING)
            try:
                data = os.read(descriptor, item.size + 1)
            finally:
                os.close(descriptor)
            known = (self._header and data.startswith(self._header)) or self._take_header(data)
            if not (known and is_one_whole_scan(data, len(self._header))):
                return None
            pixels = decode_jpeg(data, self._gray, self._reduction)
        except (OSError, MediaError):
            return None
        if self._new_size:
            pixels = resize(pixels, self._new_size, self._target.interpolation)
        return swap_red_and_blue(pixels) if self._target.bgr else pixels

    def _take_header(self, data: bytes) -> bool:
        target, (width, height, channels, length) = self._target, plain_jpeg_header(data) or (0, 0, 0, 0)
        if not 0 < width * height <= MAX_PIXELS or (target.channels or 1) > channels or length > len(data):
            return False
        self._header, self._gray = data[:length], 1 in (target.channels, channels)
        self._reduction = target.reduction((width, height))
        self._new_size = None if target.size == (width, height) else target.size
        return True
