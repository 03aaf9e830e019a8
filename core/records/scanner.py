"""Walk a file's headers, checking each length's checksum, and find the way on after damage."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ..storage.source import ByteSource
from .compressed.inflate import Ending, Inflater
from .framing import FOOTER, HEADER, MAX_RECORD_BYTES, OVERHEAD, find_header, length_crc, mask
from .index import Damage, Fault, Index

# Small enough that the interpreter's lock is released every millisecond or so.
BLOCK_BYTES = 1 << 19
# Past this size of record, reading only the headers beats reading everything.
_SKIP_BYTES = 1 << 15
_THRIFTY_BYTES = 1 << 16
REMOTE_SEARCH_BYTES = 2 << 20
_MEDIUM_BYTES = 1 << 10
_STRIDE_BYTES = 8 << 20
_STRIDE_RECORDS = 2048
_MAX_KNOWN_LENGTHS = 1 << 16


def payload_damage(record: int, offset: int) -> Damage:
    return Damage(Fault.BAD_CHECKSUM, record, offset, f"the data of the record at byte {offset:,} fails its checksum")


class FarDamage(Exception):
    pass


class Scanner:
    """Extends an index a block at a time. `check` is called in loops that can be long."""

    def __init__(
        self, stream: ByteSource | Inflater, index: Index, check: Callable[[], None], thrifty: bool = False
    ) -> None:
        """A `thrifty` one reads little ahead unless it is hurried."""
        self._stream = stream
        self._thrifty = thrifty
        self.patient = True
        """Otherwise `step` raises FarDamage where no header is near after damage."""
        self._index = index
        self._check = check
        self._length_crcs: dict[int, int] = {}
        self._skipping = False
        self._buffer = memoryview(b"")

    def step(self, hurried: bool = False) -> None:
        """When `hurried`, several blocks at once, which saves opening the file and finding memory for each."""
        if (
            not isinstance(self._stream, Inflater)
            and (hurried or (self._skipping and not self._thrifty))
            and self._stride(self._stream)
        ):
            return
        start = self._index.bounds[-1]
        block = self._stream.read(start, _THRIFTY_BYTES if self._thrifty and not hurried else BLOCK_BYTES)
        if ends := self._ends_in(block, start):
            self._index.bounds.extend(ends)
        elif block:
            self._recover(start, block[: HEADER.size])
        else:
            self._finish()

    def _stride(self, file: ByteSource) -> bool:
        """Pass a run of sound records through one handle, reading only the headers of large ones. False without any."""
        ends, at, read = list[int](), self._index.bounds[-1], 0
        # About as many records in a block, and so as long a hold on the interpreter's lock, whatever their size.
        size = BLOCK_BYTES * (4 if at > len(self._index) * _MEDIUM_BYTES else 1)
        buffer = self._buffer = self._buffer if len(self._buffer) >= size else np.empty(size, np.uint8).data
        with file.reading() as read_into:
            while read < _STRIDE_BYTES and len(ends) < _STRIDE_RECORDS:
                self._check()
                wanted = buffer[: min(HEADER.size if self._skipping else size, file.size - at)]
                block = wanted[: read_into(wanted, at)]
                if not (found := self._ends_in(block, at)):
                    break
                ends += found
                at, read = found[-1], read + max(len(block), _SKIP_BYTES)
        self._index.bounds.fromlist(ends)
        return bool(ends)

    def _ends_in(self, block: bytes | memoryview, start: int) -> list[int]:
        """Where the records end whose headers are in the block, up to the first that is not sound."""
        known, unpack = self._length_crcs, HEADER.unpack_from
        if len(known) > _MAX_KNOWN_LENGTHS:
            known.clear()
        ends, at, last, length = [], 0, len(block) - HEADER.size, 0
        while at <= last:
            length, crc = unpack(block, at)
            if known.get(length) != crc:
                if length > MAX_RECORD_BYTES or length_crc(length) != crc:
                    break
                known[length] = crc
            at += length + OVERHEAD
            ends.append(start + at)
        if at > len(block) and not self._reaches(ends[-1]):
            ends.pop()
        self._skipping = bool(ends) and length > (_SKIP_BYTES // 8 if self._skipping else _SKIP_BYTES)
        return ends

    def _recover(self, start: int, header: bytes) -> None:
        if self._shorten_previous(start):
            return
        fault, cause = Fault.TRUNCATED, f"the file ends inside the header of the record at byte {start:,}"
        if len(header) == HEADER.size:
            length, crc = HEADER.unpack(header)
            if length_crc(length) != crc:
                fault, cause = Fault.BAD_CHECKSUM, f"the length of the record at byte {start:,} fails its checksum"
            elif length > MAX_RECORD_BYTES:
                cause = f"the record at byte {start:,} claims {length:,} bytes, past the limit of 2 GiB"
                if self._reaches(end := start + length + OVERHEAD):
                    self._add_damage(fault, cause, end)
                    return
            else:
                cause = f"the record at byte {start:,} is cut short: the file ends inside its {length:,} bytes"
        end, found = self._next_header(start + 1)
        ending = None if found else self._ending()
        if ending is not None and ending is not Ending.SOUND:
            fault = Fault.BAD_CHECKSUM if ending is Ending.DAMAGED else fault
            cause = f"{cause}; {ending.value}"
        self._add_damage(fault, cause, end)
        if not found:
            self._complete()

    def _shorten_previous(self, start: int) -> bool:
        """When bytes were lost inside the record before, its stated length runs into sound records."""
        index, number = self._index, len(self._index) - 1
        if number < 0 or self._is_sound(index.bounds[number], start):
            return False
        previous = index.bounds[number]
        index.damage.setdefault(number, payload_damage(number, previous))
        end, found = self._next_header(previous + 1, before=start)
        if found:
            index.bounds[-1] = end
        return found

    def _is_sound(self, start: int, end: int) -> bool:
        crc = 0
        for offset in range(start + HEADER.size, end - FOOTER.size, BLOCK_BYTES):
            self._check()
            crc = crc32c(self._stream.read(offset, min(BLOCK_BYTES, end - FOOTER.size - offset)), crc)
        return end - start >= OVERHEAD and self._stream.read(end - FOOTER.size, FOOTER.size) == FOOTER.pack(mask(crc))

    def _next_header(self, offset: int, before: int | None = None) -> tuple[int, bool]:
        """The next valid header's offset, or else the end of the contents."""
        size, start = 1 << 12, offset
        while before is None or offset < before:
            self._check()
            if before is None and not self.patient and offset - start > REMOTE_SEARCH_BYTES:
                raise FarDamage
            block = self._stream.read(offset, size)
            found = find_header(block)
            if found is not None:
                return offset + found, before is None or offset + found < before
            if len(block) < size:
                return offset + len(block), False
            offset += size - HEADER.size + 1
            size = min(size * 4, BLOCK_BYTES)
        return offset, False

    def _reaches(self, offset: int) -> bool:
        return self._stream.reaches(offset) if isinstance(self._stream, Inflater) else offset <= self._stream.size

    def _ending(self) -> Ending | None:
        return self._stream.ending if isinstance(self._stream, Inflater) else None

    def _finish(self) -> None:
        ending, end = self._ending(), self._index.bounds[-1]
        if ending is not None and ending is not Ending.SOUND:
            fault = Fault.TRUNCATED if ending is Ending.CUT else Fault.BAD_CHECKSUM
            self._add_damage(fault, f"after {end:,} bytes of records, {ending.value}", end)
        self._complete()

    def _complete(self) -> None:
        self._index.several_streams = isinstance(self._stream, Inflater) and self._stream.has_further_members
        self._index.complete = True

    def _add_damage(self, fault: Fault, cause: str, end: int) -> None:
        number = len(self._index)
        self._index.damage[number] = Damage(fault, number, self._index.bounds[-1], cause)
        self._index.bounds.append(end)
