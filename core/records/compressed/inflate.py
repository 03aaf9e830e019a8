"""Random access to the contents of a gzip or zlib file, through bounded checkpoints in memory."""

from __future__ import annotations

import bisect
import threading
import zlib
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from ..record_file import Compression, RecordFile

_INPUT_BYTES = 1 << 16
_OUTPUT_BYTES = 1 << 18
_FIRST_SPACING = 1 << 20
# Each holds up to 100 kB. When there are too many, every other one goes.
_MAX_CHECKPOINTS = 192


class Ending(Enum):
    SOUND = "sound"
    CUT = "the compressed stream ends too early"
    DAMAGED = "the compressed stream is damaged, and nothing after this point can be recovered"
    TRAILING = "other data follows the compressed stream"


@dataclass
class _Cursor:
    decoder: Any
    consumed: int = 0
    produced: int = 0

    def copy(self) -> _Cursor:
        return replace(self, decoder=self.decoder.copy())


class Inflater:
    """Safe to share between threads."""

    def __init__(self, file: RecordFile) -> None:
        self._file = file
        self._window_bits = zlib.MAX_WBITS | (16 if file.compression is Compression.GZIP else 0)
        self._cursor = _Cursor(zlib.decompressobj(self._window_bits))
        self._checkpoints = [self._cursor.copy()]
        self._spacing = _FIRST_SPACING
        self._chunk = b""
        # What followed the last member in its block: a file can have a member for each record.
        self._ahead = b""
        self._stopped = False
        self._lock = threading.Lock()
        self.ending: Ending | None = None
        """How the stream ends, once a read has got there."""
        self.has_further_members = False

    @property
    def consumed(self) -> int:
        return self._cursor.consumed

    @property
    def produced(self) -> int:
        return self._cursor.produced

    def reaches(self, offset: int) -> bool:
        return bool(self.read(offset - 1, 1))

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._go_near(offset)
            pieces, end = [], offset + size
            while True:
                start = self._cursor.produced - len(self._chunk)
                if self._cursor.produced > offset:
                    pieces.append(self._chunk[max(offset - start, 0) : end - start])
                if self._cursor.produced >= end or self._stopped:
                    return b"".join(pieces)
                self._step()

    def _go_near(self, offset: int) -> None:
        nearest = self._checkpoints[bisect.bisect_right(self._checkpoints, offset, key=lambda c: c.produced) - 1]
        if offset < self._cursor.produced - len(self._chunk) or nearest.produced > self._cursor.produced:
            self._cursor, self._chunk, self._ahead, self._stopped = nearest.copy(), b"", b"", False

    def _step(self) -> None:
        cursor = self._cursor
        data = self._ahead or self._file.source.read(cursor.consumed, _INPUT_BYTES)
        self._chunk = self._ahead = b""
        if cursor.decoder.eof and not self._begin_member(data):
            return
        before = cursor.decoder.copy()
        try:
            self._chunk = cursor.decoder.decompress(data, _OUTPUT_BYTES)
        except zlib.error:
            self._chunk = _salvage(before, data)
            cursor.produced += len(self._chunk)
            self._stop(Ending.DAMAGED)
            return
        unread = cursor.decoder.unused_data if cursor.decoder.eof else cursor.decoder.unconsumed_tail
        cursor.consumed += len(data) - len(unread)
        cursor.produced += len(self._chunk)
        if cursor.decoder.eof and unread.startswith(b"\x1f\x8b"):
            self._ahead = unread
        if not data and not self._chunk and not cursor.decoder.eof:
            self._stop(Ending.CUT)
        elif cursor.produced >= self._checkpoints[-1].produced + self._spacing:
            self._add_checkpoint()

    def _begin_member(self, data: bytes) -> bool:
        if data.startswith(b"\x1f\x8b" if self._file.compression is Compression.GZIP else b"\x78"):
            self._cursor.decoder = zlib.decompressobj(self._window_bits)
            self.has_further_members = True
            return True
        # Tape and block tools pad with zeros.
        offset = self._cursor.consumed
        while data and data.count(0) == len(data):
            offset += len(data)
            data = self._file.source.read(offset, _OUTPUT_BYTES)
        self._stop(Ending.TRAILING if data else Ending.SOUND)
        return False

    def _stop(self, ending: Ending) -> None:
        self._stopped, self.ending = True, ending

    def _add_checkpoint(self) -> None:
        self._checkpoints.append(self._cursor.copy())
        if len(self._checkpoints) > _MAX_CHECKPOINTS:
            self._checkpoints, self._spacing = self._checkpoints[::2], self._spacing * 2


def _salvage(decoder: Any, data: bytes) -> bytes:
    """zlib drops the output of a call that fails, so feed it a byte at a time up to the fault."""
    pieces = []
    try:
        for index in range(len(data)):
            pieces.append(decoder.decompress(data[index : index + 1]))
    except zlib.error:
        pass
    return b"".join(pieces)
