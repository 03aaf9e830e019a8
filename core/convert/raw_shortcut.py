"""Ordinary JPEG files to raw pixels with no Sample in between, which for a tiny image costs more than its decoding."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from operator import itemgetter

from ..errors import MediaError
from ..formats.common.pictures import Target
from ..media.images import decode_jpeg, swap_red_and_blue
from ..media.jpeg import END_OF_IMAGE, PlainHeader, only_scan, plain_jpeg_header, stacked
from ..media.resize import resize
from ..output.plan import Item, ManyAtOnce, Output
from ..sample import MAX_PIXELS, Array
from .converter import Converter
from .read_ahead import runs_of

_LARGEST_FILE = 1 << 16
_MAX_MOULDS = 1 << 15
# Up to this side, setting up the decoder takes about as long as decoding. A run of them fits in one JPEG's height.
_TINY = 64
_FOR_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_Start = tuple[bytes, PlainHeader]


class RawShortcut(ManyAtOnce):
    """Gives the Converter's results, for records that differ only in their class and their pixels.

    The Converter makes the first record of each class and shape. The others are that one with their own pixels.
    Whatever is out of the ordinary is None here and goes to the Converter, which knows what to say.
    """

    def __init__(self, converter: Converter, target: Target, folder: str) -> None:
        self._converter, self._target, self._folder = converter, target, folder
        self._moulds: dict[object, tuple[bytes, bytes, list[Output]]] = {}
        # The files of a dataset tend to share all of their header.
        self._start: _Start | None = None

    def each(self, items: Sequence[Item]) -> Iterator[Iterable[Output]]:
        for run in runs_of(items, self._folder):
            alike = groupby([self._read(item) for item in run], itemgetter(0))
            pixels = (each for start, files in alike for each in self._pixels(start, [scan for _, scan in files]))
            yield from map(self._outputs, run, pixels)

    def _read(self, item: Item) -> tuple[_Start | None, bytes]:
        if item.size > _LARGEST_FILE:
            return None, b""
        try:
            descriptor = os.open(self._folder + item.name, _FOR_READING)
            try:
                data = os.read(descriptor, item.size + 1)
            finally:
                os.close(descriptor)
        except OSError:
            return None, b""
        if not (self._start and data.startswith(self._start[0])):
            header = plain_jpeg_header(data)
            self._start = (data[: header.length], header) if header and self._suits(header) else None
        scan = self._start and only_scan(data, self._start[1].length)
        return (self._start, scan) if scan else (None, b"")

    def _suits(self, header: PlainHeader) -> bool:
        return header.width * header.height <= MAX_PIXELS and (self._target.channels or 1) <= header.channels

    def _pixels(self, start: _Start | None, scans: Sequence[bytes]) -> Iterable[Array | None]:
        if start is None:
            return repeat(None, len(scans))
        (opening, header), target = start, self._target
        size, gray = (header.width, header.height), 1 in (target.channels, header.channels)
        reduction = target.reduction(size)
        if header.channels == 1 and header.in_one_run and reduction == 1 and max(size) <= _TINY:
            if (tall := _decoded(stacked(opening, header, scans), gray, 1)) is None:
                return repeat(None, len(scans))
            pictures = tall.reshape(len(scans), -1, header.width, 1)[:, : header.height].copy()
            return pictures if target.size in (None, size) else map(self._finished, pictures)
        return (self._finished(_decoded(opening + scan + END_OF_IMAGE, gray, reduction)) for scan in scans)

    def _finished(self, pixels: Array | None) -> Array | None:
        if pixels is None:
            return None
        target = self._target
        pixels = resize(pixels, target.size, target.interpolation) if target.size else pixels
        return swap_red_and_blue(pixels) if target.bgr else pixels

    def _outputs(self, item: Item, pixels: Array | None) -> Iterable[Output]:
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


def _decoded(data: bytes, gray: bool, reduction: int) -> Array | None:
    try:
        return decode_jpeg(data, gray, reduction)
    except MediaError:
        return None
