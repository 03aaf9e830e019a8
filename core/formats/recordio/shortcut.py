"""A run of RecordIO's JPEGs straight to framed records. Step by step, copying them about takes most of the time."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ...media.jpeg import END_OF_IMAGE
from ...output.plan import Frames, Item
from ...records.framing import FOOTER, HEADER, header_for, mask
from ...storage.files import read_at
from .framing import IMAGE_HEADER, MAGIC, PART
from .labels import image_head, label_entries

ROW = struct.Struct("=4q")
"""An item's data has one for each record: its file, its number there, its offset and its size."""
_PADDING = 64
_OPENING = struct.Struct("<4sII4s")
_DATA = PART.size + IMAGE_HEADER.size
_LARGEST_ITEM = 8 << 20
_MAX_KEPT = 1 << 15


def is_whole_jpeg(data: bytes, start: int, end: int) -> bool:
    """As far as its two ends tell. Some packers leave a few bytes behind it."""
    near_end = end - _PADDING if end - _PADDING > start else start
    return data.startswith(b"\xff\xd8\xff", start, end) and data.rfind(END_OF_IMAGE, near_end, end) >= 0


def is_finite(labels: bytes) -> bool:
    """Of the first float32. All bits of the exponent are set in NaN and infinity."""
    return labels[3] & 0x7F != 0x7F or labels[2] < 0x80


class RecordioShortcut:
    """Gives what the source's reader would, or None when a record of the item is out of the ordinary."""

    def __init__(self, paths: Sequence[Path], image_key: str, label_key: str) -> None:
        self._paths, self._image_key, self._label_key = paths, image_key, label_key
        self._heads: dict[int, bytes] = {}
        self._tails: tuple[dict[bytes, bytes], dict[bytes, bytes]] = {}, {}

    def __call__(self, item: Item) -> Frames | None:
        if item.size > _LARGEST_ITEM:
            return None
        for kept in (self._heads, *self._tails):
            if len(kept) > _MAX_KEPT:
                kept.clear()
        rows = list(ROW.iter_unpack(item.data))
        try:
            with ExitStack() as stack:
                files = {
                    which: stack.enter_context(open(self._paths[which], "rb", buffering=0)).fileno()
                    for which in {row[0] for row in rows}
                }
                return self._copy(rows, files, item.size)
        except OSError:
            return None

    def _copy(self, rows: Sequence[tuple[int, ...]], files: dict[int, int], size: int) -> Frames | None:
        # A record gains no more than its framing, its keys, their tags and a class number.
        room = size + len(rows) * (128 + len((self._image_key + self._label_key).encode()))
        out, at, lengths, heads, tails = np.empty(room, np.uint8).data, 0, array("I"), self._heads, self._tails
        for which, _, offset, stated in rows:
            framed = read_at(files[which], stated, offset)
            if len(framed) < _DATA:
                return None
            magic, length, count, labels = _OPENING.unpack_from(framed)
            start, end = _DATA + 4 * count, PART.size + length
            if magic != MAGIC or end > len(framed) or not is_whole_jpeg(framed, start, end):
                return None
            labels = framed[_DATA:start] if count else labels
            if not (tail := tails[count > 0].get(labels) or self._tail(labels, count > 0)):
                return None
            head = heads.get((end - start) << 32 | len(tail)) or self._head(end - start, len(tail))
            record = b"".join((head, memoryview(framed)[start:end], tail))
            stop = at + len(record)
            out[at:stop] = record
            FOOTER.pack_into(out, stop, mask(crc32c(out[at + HEADER.size : stop])))
            lengths.append(stop + FOOTER.size - at)
            at = stop + FOOTER.size
        return Frames(out[:at], lengths)

    def _tail(self, labels: bytes, is_array: bool) -> bytes:
        if self._label_key and not is_finite(labels):
            return b""
        tail = label_entries(self._label_key, labels, is_array or not self._label_key)
        return self._tails[is_array].setdefault(labels, tail)

    def _head(self, size: int, tail_size: int) -> bytes:
        head = image_head(self._image_key, size, tail_size)
        length = len(head) + size + tail_size
        return self._heads.setdefault(size << 32 | tail_size, header_for(length) + head)
