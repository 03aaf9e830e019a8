"""A dataset cut into runs of records that a worker can read, and verify, with no index of its own."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ..records.compressed.streams import Streams
from ..records.dataset import Dataset
from ..records.framing import FOOTER, HEADER, OVERHEAD, length_crcs, mask_all
from ..records.record_file import RecordFile
from ..records.scanner import payload_damage
from ..sample import Array

# Past this many chunks they grow instead: a query opens a file for each.
_USUAL_CHUNKS = 256
_KEPT_BYTES = 48 << 20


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

    @property
    def size(self) -> int:
        return int(self.bounds[-1] - self.bounds[0])


@dataclass(frozen=True, eq=False)
class Chunk:
    pieces: tuple[Piece, ...]

    def __len__(self) -> int:
        return sum(len(piece.bounds) - 1 for piece in self.pieces)

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)

    @property
    def identity(self) -> tuple[object, ...]:
        return tuple(
            (each.file.identity, each.position, each.first, int(each.bounds[0]), len(each.bounds))
            for each in self.pieces
        )


@dataclass(frozen=True, eq=False)
class Block:
    """Sound records, whose payloads lie in `data` in ascending order."""

    data: memoryview
    numbers: Array
    starts: Array
    ends: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def payload(self, row: int) -> bytes:
        return bytes(self.data[self.starts[row] : self.ends[row]])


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
    """A thread's chunks share decoders, so that each takes up a compressed file where the last one left it.

    They share one buffer too: the system takes longer to hand out fresh memory than to fill it.
    """

    def __init__(self) -> None:
        self.streams = Streams()
        self._buffer = np.empty(0, np.uint8).data

    def buffer(self, size: int) -> memoryview:
        if size <= len(self._buffer):
            return self._buffer
        fresh = np.empty(size + size // 8, np.uint8).data
        if size <= _KEPT_BYTES:
            self._buffer = fresh
        return fresh


_own = _PerThread()


def read_blocks(chunk: Chunk, size: int, damaged: list[int], check: Callable[[], None]) -> Iterator[Block]:
    """Blocks of about `size` bytes, each good until this thread reads the next.

    The numbers of the records that cannot be read are added to `damaged`.
    """
    waiting: list[Piece] = []
    held = 0
    for piece in chunk.pieces:
        damaged += [piece.first + number for number in piece.damaged]
        for run in _runs(piece, size):
            if held + run.size > size and waiting:
                yield _verified(waiting, damaged, check)
                waiting, held = [], 0
            waiting.append(run)
            held += run.size
    if waiting:
        yield _verified(waiting, damaged, check)


def _runs(piece: Piece, size: int) -> Iterator[Piece]:
    start = 0
    for end in (*piece.damaged, len(piece.bounds) - 1):
        while start < end:
            stop = min(int(piece.bounds.searchsorted(piece.bounds[start] + size)), end)
            yield Piece(piece.file, piece.position, piece.first + start, piece.bounds[start : stop + 1], ())
            start = stop
        start = end + 1


def _verified(runs: list[Piece], damaged: list[int], check: Callable[[], None]) -> Block:
    lengths = np.concatenate([run.bounds[1:] - run.bounds[:-1] for run in runs]) - OVERHEAD
    numbers = np.concatenate([np.arange(run.first, run.first + len(run.bounds) - 1) for run in runs])
    ends = np.cumsum(lengths + OVERHEAD) - FOOTER.size
    starts, size = ends - lengths, int(ends[-1]) + FOOTER.size
    data, at, crcs = _own.buffer(size)[:size], 0, list[int]()
    firsts, lasts = starts.tolist(), ends.tolist()
    for run in runs:
        for filled in _own.streams.fill(run.file, int(run.bounds[0]), data[at : at + run.size]):
            check()
            whole = slice(len(crcs), bisect_right(lasts, at + filled))
            crcs += [crc32c(data[start:end]) for start, end in zip(firsts[whole], lasts[whole], strict=True)]
        at += run.size
    words, heads = np.ndarray((size - 3,), "<u4", data, strides=(1,)), starts - HEADER.size
    # The index may come from the cache, and a disk can rot without touching a file's date, so headers count too.
    sound = (words[heads] == lengths) & (words[heads + 4] == 0) & (words[heads + 8] == length_crcs(lengths))
    sound &= words[ends] == mask_all(np.array(crcs, np.uint32))
    damaged += numbers[~sound].tolist()
    return Block(data, numbers[sound], starts[sound], ends[sound])


def damaged_in(chunk: Chunk, check: Callable[[], None]) -> list[int]:
    """Verify every checksum."""
    damaged: list[int] = []
    for _ in read_blocks(chunk, 4 << 20, damaged, check):
        pass
    return damaged


def note_damage(dataset: Dataset, numbers: Iterable[int]) -> None:
    """Tell the dataset what a worker has met."""
    for number in numbers:
        shard, local = dataset.locate(number)
        shard.index.damage.setdefault(local, payload_damage(local, shard.index.bounds[local]))
