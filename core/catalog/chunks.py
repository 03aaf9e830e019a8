"""A dataset cut into runs of records that a worker can read, and verify, with no index of its own."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ..records.dataset import Dataset
from ..records.framing import FOOTER, HEADER, OVERHEAD, length_crc, mask
from ..records.record_file import RecordFile
from ..records.scanner import payload_damage
from ..records.streams import Streams
from ..sample import Array

# Past this many chunks they grow instead: a query opens a file for each.
_USUAL_CHUNKS = 256
_length_crc = lru_cache(1 << 16)(length_crc)
_mask: Callable[[Any], Any] = mask


@dataclass(frozen=True, eq=False)
class Piece:
    """Neighbouring records of one file."""

    file: RecordFile
    position: int
    """The file's, in the dataset."""
    first: int
    """The first one's number in the dataset."""
    bounds: Array
    damaged: tuple[int, ...]
    """Those that are known to be damaged, counted from the first."""


@dataclass(frozen=True, eq=False)
class Chunk:
    pieces: tuple[Piece, ...]

    def __len__(self) -> int:
        return sum(len(piece.bounds) - 1 for piece in self.pieces)

    @property
    def size(self) -> int:
        return sum(int(piece.bounds[-1] - piece.bounds[0]) for piece in self.pieces)

    @property
    def identity(self) -> tuple[object, ...]:
        return tuple(
            (each.file.identity, each.position, each.first, int(each.bounds[0]), len(each.bounds))
            for each in self.pieces
        )


@dataclass(frozen=True, eq=False)
class Block:
    """Sound records, whose payloads lie in `data` in ascending order."""

    data: bytes
    numbers: Array
    starts: Array
    ends: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def payload(self, row: int) -> bytes:
        return self.data[self.starts[row] : self.ends[row]]


def plan_chunks(dataset: Dataset, size: int, records: int, usual_chunks: int = _USUAL_CHUNKS) -> list[Chunk]:
    """Chunks of about `size` bytes or so many records. The dataset must be indexed."""
    size = max(size, sum(shard.index.bounds[-1] for shard in dataset.shards) // usual_chunks)
    records = max(records, len(dataset) // usual_chunks)
    chunks, pieces, held, count = [], [], 0, 0
    for position, (shard, numbers) in enumerate(dataset.spans()):
        bounds, damaged = np.frombuffer(shard.index.bounds, np.int64), [each.record for each in shard.damage]
        start = 0
        while start < len(numbers):
            stop = min(int(bounds.searchsorted(bounds[start] + size - held)), start + records - count, len(numbers))
            inside = tuple(number - start for number in damaged if start <= number < stop)
            pieces.append(Piece(shard.file, position, numbers[start], bounds[start : stop + 1], inside))
            held, count, start = held + int(bounds[stop] - bounds[start]), count + stop - start, stop
            if held >= size or count >= records:
                chunks.append(Chunk(tuple(pieces)))
                pieces, held, count = [], 0, 0
    return [*chunks, Chunk(tuple(pieces))] if pieces else chunks


class _PerThread(threading.local):
    """A thread's chunks share decoders, so that each takes up a compressed file where the last one left it."""

    def __init__(self) -> None:
        self.streams = Streams()


_own = _PerThread()


def read_blocks(chunk: Chunk, size: int, damaged: list[int]) -> Iterator[Block]:
    """Blocks of about `size` bytes. The numbers of the records that cannot be read are added to `damaged`."""
    waiting: list[Block] = []
    held = 0
    for piece in chunk.pieces:
        damaged += [piece.first + number for number in piece.damaged]
        for start, stop in _runs(piece, size):
            waiting.append(_verified(piece, start, stop, damaged))
            held += len(waiting[-1].data)
            if held * 2 >= size:
                yield _joined(waiting)
                waiting, held = [], 0
    if waiting:
        yield _joined(waiting)


def _runs(piece: Piece, size: int) -> Iterator[tuple[int, int]]:
    start = 0
    for end in (*piece.damaged, len(piece.bounds) - 1):
        while start < end:
            stop = min(int(piece.bounds.searchsorted(piece.bounds[start] + size)), end)
            yield start, stop
            start = stop
        start = end + 1


def _verified(piece: Piece, start: int, stop: int, damaged: list[int]) -> Block:
    base = int(piece.bounds[start])
    bounds = piece.bounds[start : stop + 1] - base
    data = _own.streams.read(piece.file, base, int(bounds[-1])).ljust(bounds[-1], b"\0")
    heads, starts, ends = bounds[:-1], bounds[:-1] + HEADER.size, bounds[1:] - FOOTER.size
    payloads = map(memoryview(data).__getitem__, map(slice, starts.tolist(), ends.tolist()))
    crcs = np.fromiter(map(crc32c, payloads), np.uint32, len(starts))
    words, lengths = np.ndarray((len(data) - 3,), "<u4", data, strides=(1,)), np.diff(bounds) - OVERHEAD
    # The index may come from the cache, and a disk can rot without touching a file's date, so headers count too.
    sound = (words[heads] == lengths) & (words[heads + 4] == 0)
    sound &= words[heads + 8] == np.fromiter(map(_length_crc, lengths.tolist()), np.uint32, len(starts))
    sound &= words[ends] == _mask(crcs)
    numbers = np.arange(piece.first + start, piece.first + stop)
    damaged += numbers[~sound].tolist()
    return Block(data, numbers[sound], starts[sound], ends[sound])


def _joined(blocks: list[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    shifts = np.repeat(np.cumsum([0, *(len(block.data) for block in blocks[:-1])]), [len(block) for block in blocks])
    return Block(
        b"".join(block.data for block in blocks),
        np.concatenate([block.numbers for block in blocks]),
        np.concatenate([block.starts for block in blocks]) + shifts,
        np.concatenate([block.ends for block in blocks]) + shifts,
    )


def damaged_in(chunk: Chunk, check: Callable[[], None]) -> list[int]:
    """Verify every checksum."""
    damaged: list[int] = []
    # A block of this size is still in the processor's cache when its checksums are taken.
    for _ in read_blocks(chunk, 1 << 20, damaged):
        check()
    return damaged


def note_damage(dataset: Dataset, numbers: Iterable[int]) -> None:
    """Tell the dataset what a worker has met."""
    for number in numbers:
        shard, local = dataset.locate(number)
        shard.index.damage.setdefault(local, payload_damage(local, shard.index.bounds[local]))
