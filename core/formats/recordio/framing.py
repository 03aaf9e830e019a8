"""MXNet's RecordIO: records made of parts, each a magic number, a length and data. There is no checksum."""

from __future__ import annotations

import os
import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...errors import DamagedRecordError, StudioError
from ...records.index import Damage, Fault
from ...run.jobs import Job
from ...sample import Array, per_record
from ...storage.files import read_at

MAGIC = b"\x0a\x23\xd7\xce"
PART = struct.Struct("<4sI")
IMAGE_HEADER = struct.Struct("<IfQQ")
"""How many labels follow, the label when none does, and two ids."""
LIMIT = 1 << 29
_WHOLE, _FIRST, _MIDDLE, _LAST = range(4)
# The part's header, the image's header, and the first label after it.
_OPENING = np.dtype(
    [("magic", "V4"), ("length", "<u4"), ("count", "<u4"), ("label", "<f4"), ("ids", "V16"), ("first", "<f4")]
)
_BLOCK_BYTES = 1 << 19
_SKIP_BYTES = 1 << 15
_SEARCH_BYTES = 1 << 20
_RECORDS_A_STEP = 2048


@per_record
class Packed:
    """What an image record holds. InsightFace's header and identity records have an array and no data."""

    labels: bytes
    """Little-endian float32."""
    is_array: bool
    data: bytes


@dataclass
class Contents:
    """One value in each array for each record, in the file's order."""

    starts: array[int] = field(default_factory=lambda: array("q"))
    ends: array[int] = field(default_factory=lambda: array("q"))
    data_sizes: array[int] = field(default_factory=lambda: array("q"))
    """The bytes after the labels. Below zero when the record is not packed as an image."""
    label_counts: array[int] = field(default_factory=lambda: array("q"))
    first_labels: array[float] = field(default_factory=lambda: array("f"))
    damage: list[Damage] = field(default_factory=list)
    """Stretches in which no record could be made out. Each ends where the next record starts."""

    def drop_last(self) -> None:
        for values in (self.starts, self.ends, self.data_sizes, self.label_counts, self.first_labels):
            values.pop()


def is_recordio(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def frame(payload: bytes) -> bytes:
    """A payload is cut wherever it holds the magic number at a multiple of four, so that only headers do."""
    if len(payload) >= LIMIT:
        raise StudioError(f"a record of {len(payload):,} bytes is past RecordIO's limit of 512 MiB")
    parts, start, at = [], 0, -1
    while (at := payload.find(MAGIC, at + 1)) >= 0:
        if at % 4 == 0:
            parts.append(payload[start:at])
            start = at + len(MAGIC)
    parts.append(payload[start:])
    places = [_WHOLE] if len(parts) == 1 else [_FIRST, *[_MIDDLE] * (len(parts) - 2), _LAST]
    return b"".join(
        PART.pack(MAGIC, place * LIMIT + len(part)) + part + bytes(-len(part) % 4)
        for place, part in zip(places, parts, strict=True)
    )


def unframe(framed: bytes) -> bytes:
    """The payload of the record that `framed` starts with."""
    magic, length = PART.unpack_from(framed) if len(framed) >= PART.size else (b"", 0)
    if magic == MAGIC and length < LIMIT and length + PART.size <= len(framed):
        return framed[PART.size : PART.size + length]
    parts: list[bytes] = []
    at = 0
    while at + PART.size <= len(framed):
        magic, word = PART.unpack_from(framed, at)
        (place, length), at = divmod(word, LIMIT), at + PART.size
        if magic != MAGIC or at + length > len(framed) or place > _LAST or (place >= _MIDDLE) != bool(parts):
            break
        parts.append(framed[at : at + length])
        if place in (_WHOLE, _LAST):
            return MAGIC.join(parts)
        at += (length + 3) & ~3
    raise DamagedRecordError("the record is damaged or cut short")


def pack(key: int, label: float | Sequence[float], data: bytes) -> bytes:
    if isinstance(label, Sequence):
        return IMAGE_HEADER.pack(len(label), 0, key, 0) + struct.pack(f"<{len(label)}f", *label) + data
    return IMAGE_HEADER.pack(0, label, key, 0) + data


def unpack(payload: bytes) -> Packed:
    count = int.from_bytes(payload[:4], "little")
    end = IMAGE_HEADER.size + 4 * count
    if end > len(payload):
        raise DamagedRecordError("the record does not start with an image's header and labels")
    return Packed(payload[IMAGE_HEADER.size : end] if count else payload[4:8], count > 0, payload[end:])


def scan(path: Path, job: Job) -> Contents:
    """Find every record from the file alone, going on after damage. Advances `job` by the file's size."""
    with open(path, "rb", buffering=0) as file:
        return _Walk(file, job).run()


def _openings(heads: list[bytes]) -> Array:
    """NumPy pads those that the end of the file cut short."""
    return np.array(heads, f"S{_OPENING.itemsize}").view(_OPENING)


class _Walk:
    def __init__(self, file: BinaryIO, job: Job) -> None:
        self._file, self._job = file, job
        self._size = os.fstat(file.fileno()).st_size
        self._found = Contents()
        self._stride = _BLOCK_BYTES
        # Parts that lead to no last part. Without it, a bad run could be followed once for each header before it.
        self._dead_ends: set[int] = set()

    def run(self) -> Contents:
        at = reported = 0
        while at < self._size:
            at = self._step(at)
            reached = max(min(at, self._size), reported)
            self._job.advance(reached - reported)
            reported = reached
        return self._found

    def _step(self, at: int) -> int:
        if (end := self._whole_records(at)) > at:
            return end
        if not (end := self._end_of(at)):
            return self._skip_damage(at)
        payload = unframe(self._read(at, end - at))
        opening = PART.pack(MAGIC, 0) + payload[: _OPENING.itemsize - PART.size]
        self._note([at, end], np.array([len(payload)]), _openings([opening]))
        return end

    def _whole_records(self, start: int) -> int:
        """Note a run of records that are each in one part, and give its end. Of large ones only the start is read."""
        bounds, heads, at, unpack, size = [start], list[bytes](), start, PART.unpack_from, _OPENING.itemsize
        while len(heads) < _RECORDS_A_STEP:
            block, offset = self._read(at, self._stride), 0
            last = len(block) - (size if at + len(block) < self._size else PART.size)
            while offset <= last:
                magic, length = unpack(block, offset)
                if magic != MAGIC or length >= LIMIT:
                    break
                heads.append(block[offset : offset + size])
                offset += (length + 11) & ~3
                bounds.append(at + offset)
            if not offset:
                break
            at, self._stride = at + offset, size if bounds[-1] - bounds[-2] > _SKIP_BYTES else _BLOCK_BYTES
        if heads and bounds[-2] + PART.size + unpack(heads[-1])[1] > self._size:
            del heads[-1], bounds[-1]
        openings = _openings(heads)
        self._note(bounds, openings["length"], openings)
        return bounds[-1]

    def _note(self, bounds: list[int], lengths: Array, openings: Array) -> None:
        found, counts = self._found, openings["count"].astype(np.int64)
        found.starts.fromlist(bounds[:-1])
        found.ends.fromlist(bounds[1:])
        found.data_sizes.frombytes((lengths - 4 * counts - IMAGE_HEADER.size).tobytes())
        found.label_counts.frombytes(counts.tobytes())
        found.first_labels.frombytes(np.where(counts, openings["first"], openings["label"]).tobytes())

    def _read(self, offset: int, size: int) -> bytes:
        return read_at(self._file.fileno(), size, offset)

    def _end_of(self, start: int) -> int:
        """Where the record that starts here ends, or 0 when none does."""
        at, passed = start, list[int]()
        while at not in self._dead_ends and len(header := self._read(at, PART.size)) == PART.size:
            self._job.check()
            magic, word = PART.unpack(header)
            place, length = divmod(int(word), LIMIT)
            end = at + PART.size + length
            if magic != MAGIC or end > self._size or place > _LAST or (place >= _MIDDLE) != (at > start):
                break
            if at > start:
                passed.append(at)
            at = end + -length % 4
            if place in (_WHOLE, _LAST):
                return at
        self._dead_ends.update(passed)
        return 0

    def _skip_damage(self, at: int) -> int:
        found = self._found
        follows_record = bool(found.ends) and found.ends[-1] == at
        # When the length before was the wrong one, sound records start inside the record that it states.
        resume = self._next_start(found.starts[-1] if follows_record else at)
        if resume < at:
            at = found.starts[-1]
            found.drop_last()
        cut = resume >= self._size and MAGIC.startswith(self._read(at, len(MAGIC)))
        cause = "the file ends inside this record" if cut else f"{resume - at:,} bytes are damaged"
        found.damage.append(Damage(Fault.TRUNCATED if cut else Fault.BAD_CHECKSUM, len(found.starts), at, cause))
        return resume

    def _next_start(self, after: int) -> int:
        offset, size = after + 1, 1 << 12
        while offset < self._size:
            self._job.check()
            block, hit = self._read(offset, size + len(MAGIC) - 1), -1
            while (hit := block.find(MAGIC, hit + 1)) >= 0:
                end = self._end_of(offset + hit)
                # Off the grid of four bytes, the magic number can be mere data, so a further header must vouch for it.
                if end and ((offset + hit - after) % 4 == 0 or self._read(end, len(MAGIC)) in (MAGIC, b"")):
                    return offset + hit
            offset, size = offset + size, min(size * 4, _SEARCH_BYTES)
        return self._size
