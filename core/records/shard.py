"""One file of records with its index."""

from __future__ import annotations

import bisect
import io
import threading
from collections.abc import Iterator
from functools import partial

from fastcrc.crc32 import iscsi as crc32c

from ..errors import DamagedRecordError, StudioError
from ..run.jobs import Job
from .compressed.inflate import Inflater
from .compressed.streams import Streams
from .framing import FOOTER, HEADER, OVERHEAD, checked_payload, header_for, mask
from .index import Damage, Index, load_index, save_index
from .record_file import Compression, RecordFile
from .scanner import BLOCK_BYTES, Scanner, payload_damage

_LARGE_BYTES = 16 << 20


class Shard:
    """Records that are indexed can be read, from any thread, while indexing goes on."""

    def __init__(self, file: RecordFile, streams: Streams | None = None, index: Index | None = None) -> None:
        self.file = file
        self.index = Index() if index is None else index
        self._streams = streams or Streams()
        self._scanning = threading.Lock()
        self._looked_in_cache = index is not None

    def __len__(self) -> int:
        """Record numbers so far, damaged ones included."""
        return len(self.index)

    @property
    def damage(self) -> list[Damage]:
        """What indexing found, and what reading has met."""
        return [damage for _, damage in sorted(self.index.damage.copy().items())]

    @property
    def sound_count(self) -> int:
        return len(self.index) - len(self.index.damage)

    def scan(self, job: Job, until: int | None = None) -> None:
        """Index all the file, advancing `job` by its size, or just its first `until` records."""
        reported = 0
        if not self._load_cached():
            index, plain = self.index, self.file.compression is Compression.NONE
            stream = self.file if plain else self._streams.inflater(self.file)
            scanner = Scanner(stream, index, job.check)
            while not (index.complete or (until is not None and len(index) >= until)):
                with self._scanning:
                    if not index.complete:
                        scanner.step(hurried=until is None and len(index) > 0)
                        if index.complete:
                            save_index(self.file, index)
                reached = stream.consumed if isinstance(stream, Inflater) else index.bounds[-1]
                job.advance(max(reached - reported, 0) if until is None else 0)
                reported = max(reached, reported)
        job.advance(self.file.size - reported if until is None else 0)

    def _load_cached(self) -> bool:
        with self._scanning:
            if not self._looked_in_cache:
                self._looked_in_cache = True
                self.index = load_index(self.file) or self.index
            return self.index.complete

    def size_of(self, number: int) -> int:
        return self.index.bounds[number + 1] - self.index.bounds[number]

    def read(self, number: int) -> bytes:
        """One payload, with both of its checksums verified."""
        found = next(self.payloads(number, number + 1))
        if isinstance(found, Damage):
            raise DamagedRecordError(found.cause, self.file.path, number)
        return found

    def payloads(self, start: int = 0, stop: int | None = None) -> Iterator[bytes | Damage]:
        """One verified payload, or what is wrong with it, for each number. Reads in blocks."""
        bounds, damage = self.index.bounds, self.index.damage
        stop = len(self) if stop is None else stop
        block, base = b"", 0
        for number in range(start, stop):
            if number in damage:
                yield damage[number]
                continue
            begin, end = bounds[number], bounds[number + 1]
            if end - begin > _LARGE_BYTES:
                yield self._large_payload(number) or damage.setdefault(number, payload_damage(number, begin))
                continue
            if end > base + len(block):
                last = bounds[bisect.bisect_right(bounds, begin + BLOCK_BYTES, number, stop + 1) - 1]
                block, base = self._streams.read(self.file, begin, max(last, end) - begin), begin
            payload = checked_payload(block[begin - base : end - base])
            yield damage.setdefault(number, payload_damage(number, begin)) if payload is None else payload

    def _large_payload(self, number: int) -> bytes | None:
        """In blocks: copying it whole would take twice the memory, and hold up every other thread meanwhile."""
        read, length = partial(self._streams.read, self.file), self.size_of(number) - OVERHEAD
        start = self.index.bounds[number] + HEADER.size
        if read(start - HEADER.size, HEADER.size) != header_for(length):
            return None
        payload, crc = io.BytesIO(), 0
        try:
            for offset in range(0, length, BLOCK_BYTES):
                block = read(start + offset, min(BLOCK_BYTES, length - offset))
                crc = crc32c(block, crc)
                payload.write(block)
        except MemoryError:
            raise StudioError(f"there is not enough memory for its {length:,} bytes", self.file.path, number) from None
        return payload.getvalue() if read(start + length, FOOTER.size) == FOOTER.pack(mask(crc)) else None
