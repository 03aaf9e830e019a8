"""Ordinary JPEG files to raw pixels with no Sample in between, which for a tiny image costs more than its decoding."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import MediaError
from ..media.images import MAX_PIXELS, decode_jpeg, swap_red_and_blue
from ..media.jpeg import plain_jpeg_size
from ..media.resize import resize
from ..sample import Array
from ..shards.plan import Item, Output
from .convert import Converter
from .pictures import Target

_LARGEST_FILE = 1 << 16
_MAX_MOULDS = 1 << 15


@dataclass(frozen=True)
class RawShortcut:
    """A Producer with the Converter's results, for records that differ only in their class and their pixels.

    The Converter makes the first record of each class and shape. The others are that one with their own pixels.
    """

    converter: Converter
    target: Target
    folder: str
    _moulds: dict[object, tuple[bytes, bytes, list[Output]]] = field(default_factory=dict)

    def __call__(self, item: Item) -> Iterable[Output]:
        pixels = self._pixels(item) if item.size <= _LARGEST_FILE else None
        if pixels is None:
            return self.converter(item)
        raw, kind = pixels.tobytes(), (item.label, pixels.shape)
        if mould := self._moulds.get(kind):
            return b"".join((mould[0], raw, mould[1])), *mould[2]
        payload, *notes = self.converter(item)
        if isinstance(payload, bytes) and 0 <= payload.find(raw) == payload.rfind(raw):
            before, _, after = payload.partition(raw)
            if len(self._moulds) < _MAX_MOULDS:
                self._moulds[kind] = before, after, notes
        return payload, *notes

    def _pixels(self, item: Item) -> Array | None:
        """None for anything out of the ordinary, about which the Converter knows what to say."""
        target = self.target
        try:
            descriptor = os.open(self.folder + item.name, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            try:
                data = os.read(descriptor, item.size + 1)
            finally:
                os.close(descriptor)
            width, height, channels = plain_jpeg_size(data, whole=True) or (0, 0, 0)
            if not 0 < width * height <= MAX_PIXELS or (target.channels or 1) > channels:
                return None
            pixels = decode_jpeg(data, 1 in (target.channels, channels), target.reduction((width, height)))
        except (OSError, MediaError):
            return None
        pixels = resize(pixels, target.size, target.interpolation) if target.size else pixels
        return swap_red_and_blue(pixels) if target.bgr else pixels
