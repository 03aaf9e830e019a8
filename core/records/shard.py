"""One file of records with its index."""

from __future__ import annotations

import io
import math
import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from fastcrc.crc32 import iscsi as crc32c

from ..errors import DamagedRecordError, FileChangedError, NotRecordsError, StudioError
from ..run.jobs import Job
from ..storage.source import ByteSource
from .compressed.inflate import Inflater
from .compressed.streams import Streams
from .framing import FOOTER, HEADER, MAX_RECORD_BYTES, OVERHEAD, checked_payload, header_for, mask, records_within
from .identify import identify
from .index import Damage, Fault, Index, forget_index, load_index, save_index
from .index_files import distrust_index_file, index_file_of, read_index_file
from .record_file import Compression, RecordFile
from .scanner import BLOCK_BYTES, FarDamage, Scanner, payload_damage

_LARGE_BYTES = 16 << 20


class Shard:
    """Records that are indexed can be read, from any thread, while indexing goes on."""

    def __init__(self, file: RecordFile, streams: Streams | None = None, index: Index | None = None) -> None:
        self.file = file
        self.index = Index() if index is None else index
        self._streams = streams or Streams()
        self._scanning = threading.Lock()
        self._looked_in_cache = self._tried_index_file = index is not None
        self.bytes_indexed = 0
        """Of the file as it is stored, until the index is complete."""
        self.wrong_index_file: Path | None = None
        self._stuck_at: int | None = None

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

    def scan(self, job: Job, until: int | None = None, patient: bool = True) -> None:
        """Index all the file, advancing `job` by its size, or just its first `until` records.

        Unless it is `patient`, it stops in a remote file at damage whose end is not near.
        """
        if self.is_stuck and not patient:
            return
        try:
            self._scan(job, until, patient or not self.file.is_remote)
        except FarDamage:
            self._stuck_at = len(self)

    @property
    def is_stuck(self) -> bool:
        return self._stuck_at == len(self) and not self.index.complete

    def _scan(self, job: Job, until: int | None, patient: bool) -> None:
        reported = 0
        if self.file.presumed:
            with suppress(NotRecordsError):  # Then it shows as damage.
                self.file = replace(self.file, compression=identify(self.file.source, True).compression, presumed=False)
        if not self._load_cached():
            index, plain = self.index, self.file.compression is Compression.NONE
            stream = self.file.source if plain else self._streams.inflater(self.file)
            scanner = Scanner(stream, index, job.check, thrifty=self.file.is_remote)
            scanner.patient = patient
            while not (index.complete or (until is not None and len(index) >= until)):
                if len(index) and self.take_index_file(until):
                    break
                with self._scanning:
                    if not index.complete:
                        scanner.step(hurried=until is None and len(index) > 0)
                        if index.complete:
                            save_index(self.file, index)
                reached = stream.consumed if isinstance(stream, Inflater) else index.bounds[-1]
                self.bytes_indexed = max(self.bytes_indexed, self._share_indexed(stream))
                job.advance(max(reached - reported, 0) if until is None else 0)
                reported = max(reached, reported)
        job.advance(self.file.size - reported if until is None else 0)

    def _share_indexed(self, stream: ByteSource | Inflater) -> int:
        end = self.index.bounds[-1]
        return end * stream.consumed // max(stream.produced, 1) if isinstance(stream, Inflater) else end

    def take_index_file(self, until: int | None) -> bool:
        """It is looked for, and fetched, only once that costs less than reading on to `until`."""
        index = self.index
        reading_on = math.inf if until is None else index.bounds[-1] * (until - len(index)) / len(index)
        if self._tried_index_file or reading_on < BLOCK_BYTES:
            return False
        if (path := index_file_of(self.file)) and path.stat().st_size > reading_on:
            return False
        found = path and read_index_file(path, self.file, index)
        with self._scanning:
            self.index, self._tried_index_file = found or self.index, True
        self.wrong_index_file = None if found else path
        return bool(found)

    def _load_cached(self) -> bool:
        with self._scanning:
            if not self._looked_in_cache:
                self._looked_in_cache = True
                self.index = load_index(self.file) or self.index
            return self.index.complete

    def cut(self, records: int) -> Shard:
        """As if the file ended after so many of its indexed records."""
        damage = {number: each for number, each in self.index.damage.copy().items() if number < records}
        index = Index(self.index.bounds[: records + 1], damage, complete=True, cached=self.index.cached)
        return Shard(self.file, self._streams, index)

    def size_of(self, number: int) -> int:
        return self.index.bounds[number + 1] - self.index.bounds[number]

    def read(self, number: int) -> bytes:
        """One payload, with both of its checksums verified."""
        begin, size = self.index.bounds[number], self.size_of(number)
        if number not in self.index.damage:
            large = size > _LARGE_BYTES
            payload = (
                self._large_payload(number) if large else checked_payload(self._streams.read(self.file, begin, size))
            )
            if payload is not None:
                return payload
        raise DamagedRecordError(self.note_damage(number).cause, self.file.path, number)

    def note_damage(self, number: int) -> Damage:
        """The record has failed a checksum. An index from the cache may be what is wrong, and is then given up."""
        if self.index.cached and self.file.compression is Compression.NONE:
            header = self.file.source.read(self.index.bounds[number], HEADER.size)
            if header != header_for(self.size_of(number) - OVERHEAD):
                forget_index(self.file)
                distrust_index_file(self.file)
                cause = "its records do not lie where they did when it was last read"
                raise FileChangedError(cause, self.file.path, advice="Open it again, and it is read afresh.")
        return self.index.damage.setdefault(number, payload_damage(number, self.index.bounds[number]))

    def swallowed(self, damage: Damage, limit: int = MAX_RECORD_BYTES) -> list[tuple[int, int]]:
        """The start and end of each sound record within a damaged one of up to `limit` bytes."""
        size = self.size_of(damage.record)
        if damage.fault is not Fault.BAD_CHECKSUM or size > limit:
            return []
        found = records_within(self._streams.read(self.file, damage.offset, size))
        return [(damage.offset + start, damage.offset + end) for start, end in found]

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
