"""Some records of a dataset in some order. Whatever reads many records reads them through a RecordSet."""

from __future__ import annotations

import threading
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from fastcrc.crc32 import iscsi as crc32c

from ..errors import DamagedRecordError
from ..sample import Array
from .compressed.streams import Streams
from .dataset import Dataset
from .framing import FOOTER, HEADER, OVERHEAD, frame, length_crcs, mask_all
from .patch import Patch
from .record_file import Record, RecordFile, RecordId

FILE, START, END, NUMBER, NUMBER_IN_FILE = range(5)
_BLOCK_BYTES = 2 << 20
_KEPT_BYTES = 48 << 20


@dataclass(frozen=True, eq=False)
class Block:
    """Sound records, whose payloads lie in `data` in ascending order."""

    data: memoryview
    rows: Array
    """As in a RecordSet."""
    starts: Array
    ends: Array

    def __len__(self) -> int:
        return len(self.starts)

    def payload(self, row: int) -> bytes:
        return bytes(self.data[self.starts[row] : self.ends[row]])

    def seal(self, before: int) -> int:
        """Stands for the contents of these records and of those `before`, however they were cut into blocks."""
        footers = np.ndarray(len(self.data) - FOOTER.size + 1, "<u4", self.data, strides=(1,))[self.ends]
        return crc32c(footers.tobytes(), before)

    def payloads(self) -> Iterator[bytes]:
        return map(bytes, map(self.data.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist())))


class _PerThread(threading.local):
    """A thread's reads share decoders, so that each takes up a compressed file where the last one left it.

    They hand on a buffer too: the system takes longer to hand out fresh memory than to fill it.
    """

    def __init__(self) -> None:
        self.streams = Streams()
        self.spare: list[memoryview] = []


_own = _PerThread()


@dataclass(frozen=True, eq=False)
class RecordSet:
    """A worker can read it with no index of its own."""

    files: Mapping[int, RecordFile]
    """By their positions in the dataset."""
    rows: Array
    """For each record: its FILE, its START and END there, its NUMBER and its NUMBER_IN_FILE.

    One that is known to be damaged ends where it starts.
    """
    patch: Patch | None = None

    @classmethod
    def of(cls, dataset: Dataset, numbers: Array | range) -> RecordSet:
        """`numbers` must ascend."""
        chosen = np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else numbers
        files, rows = {}, np.empty((len(chosen), 5), np.int64, "F")
        rows[:, NUMBER] = chosen
        for position, first, part in dataset.parts_of(range(chosen[0], chosen[-1] + 1)) if len(chosen) else ():
            shard, own = dataset.shards[position], rows[slice(*chosen.searchsorted([first, first + part.stop]))]
            bounds, local = (
                np.frombuffer(shard.index.bounds[part.start : part.stop + 1], np.int64),
                own[:, NUMBER] - first,
            )
            files[position], own[:, FILE], own[:, NUMBER_IN_FILE] = shard.file, position, local
            own[:, START], own[:, END] = bounds[local - part.start], bounds[local - (part.start - 1)]
            if damaged := list(shard.index.damage):
                np.copyto(own[:, END], own[:, START], where=np.isin(local, damaged))
        return cls(files, rows, _patch_for(dataset.patch, rows))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sizes(self) -> Array:
        sizes: Array = self.rows[:, END] - self.rows[:, START]
        return sizes

    def take(self, which: Array | slice) -> RecordSet:
        rows = self.rows[which]
        files = {position: self.files[position] for position in np.unique(rows[:, FILE]).tolist()}
        return RecordSet(files, rows, _patch_for(self.patch, rows))

    def cut(self, size: int, records: int) -> Iterator[RecordSet]:
        """Into sets of about `size` bytes, and at most so many records."""
        return map(self.take, _slices(np.cumsum(self.sizes), size, records))

    def blocks(
        self, damaged: list[int] | None = None, check: Callable[[], None] = lambda: None, size: int = _BLOCK_BYTES
    ) -> Iterator[Block]:
        """Verified blocks of about `size` bytes, each good until the next is read.

        The numbers of the records that cannot be read are added to `damaged`. Without it, such a record is an error.
        """
        sizes = self.sizes
        self._report(self.rows[sizes == 0], damaged)
        rows = self.rows if sizes.all() else self.rows[sizes > 0]
        buffer = _own.spare.pop() if _own.spare else memoryview(b"")
        for part in _slices(np.cumsum(sizes[sizes > 0]), size, len(rows)):
            needed = int((rows[part, END] - rows[part, START]).sum())
            if needed > len(buffer):
                buffer = np.empty(needed + needed // 8, np.uint8).data
            block = self._verified(rows[part], buffer[:needed], damaged, check)
            if block := _patched(block, self.patch, check) if self.patch else block:
                yield block
        if len(buffer) <= _KEPT_BYTES:
            _own.spare[:] = [buffer]

    def payloads(self, damaged: list[int] | None = None) -> Iterator[bytes]:
        for block in self.blocks(damaged):
            yield from block.payloads()

    def records(self, damaged: list[int] | None = None) -> Iterator[Record]:
        paths = {position: file.path for position, file in self.files.items()}
        for block in self.blocks(damaged):
            for (file, start, _, number, local), payload in zip(block.rows.tolist(), block.payloads(), strict=True):
                yield Record(number, RecordId(paths[file], local, start), payload)

    def _verified(self, rows: Array, data: memoryview, damaged: list[int] | None, check: Callable[[], None]) -> Block:
        lengths = rows[:, END] - rows[:, START] - OVERHEAD
        ends = np.cumsum(lengths + OVERHEAD) - FOOTER.size
        starts, crcs = ends - lengths, array("I")
        firsts, lasts = starts.tolist(), ends.tolist()
        apart = (rows[1:, FILE] != rows[:-1, FILE]) | (rows[1:, START] != rows[:-1, END])
        for first, last in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(rows)]):
            file, offset = rows[first, [FILE, START]].tolist()
            at = firsts[first] - HEADER.size
            for filled in _own.streams.fill(self.files[file], offset, data[at : lasts[last - 1] + FOOTER.size]):
                check()
                whole = slice(len(crcs), bisect_right(lasts, at + filled))
                crcs.fromlist([crc32c(data[a:b]) for a, b in zip(firsts[whole], lasts[whole], strict=True)])
        heads, words = (np.ndarray(len(data) - np.dtype(t).itemsize + 1, t, data, strides=(1,)) for t in ("<i8", "<u4"))
        # The index may come from the cache, and a disk can rot without touching a file's date, so headers count too.
        sound = (heads[starts - HEADER.size] == lengths) & (words[starts - 4] == length_crcs(lengths))
        sound &= words[ends] == mask_all(np.frombuffer(crcs, np.uint32))
        if sound.all():
            return Block(data, rows, starts, ends)
        self._report(rows[~sound], damaged)
        return Block(data, rows[sound], starts[sound], ends[sound])

    def _report(self, rows: Array, damaged: list[int] | None) -> None:
        if damaged is not None:
            damaged += rows[:, NUMBER].tolist()
        elif len(rows):
            file, number = rows[0, [FILE, NUMBER_IN_FILE]].tolist()
            raise DamagedRecordError(
                "was sound a moment ago, and now fails its checksum", self.files[file].path, number
            )


def _patch_for(patch: Patch | None, rows: Array) -> Patch | None:
    return patch.within(range(rows[:, NUMBER].min(), rows[:, NUMBER].max() + 1)) if patch and len(rows) else None


def _patched(block: Block, patch: Patch, check: Callable[[], None]) -> Block:
    numbers = block.rows[:, NUMBER]
    if not (touched := np.flatnonzero(patch.touches(numbers)).tolist()):
        return block
    payloads: list[bytes | None] = list(block.payloads())
    for row in touched:
        check()
        payloads[row] = patch.apply(int(numbers[row]), block.payload(row))
    kept = [each for each in payloads if each is not None]
    lengths = np.array([len(each) for each in kept], np.int64)
    ends = np.cumsum(lengths + OVERHEAD) - FOOTER.size
    return Block(memoryview(frame(*kept)), block.rows[[each is not None for each in payloads]], ends - lengths, ends)


def _slices(ends: Array, size: int, records: int) -> Iterator[slice]:
    """`ends` is the running total of the records' sizes."""
    start = 0
    while start < len(ends):
        stop = min(int(ends.searchsorted(size + (ends[start - 1] if start else 0))) + 1, start + records, len(ends))
        yield slice(start, stop)
        start = stop


def chunks_of(
    dataset: Dataset, size: int, records: int, meaning: Callable[[Path], object] | None = None
) -> list[range]:
    """An indexed dataset's numbers, cut as `RecordSet.cut` would, without the memory for a row of every record.

    A chunk's files share their manifest, or else what `meaning` gives for them.
    """
    cuts, held, shared = [0], 0, None
    for shard, numbers in dataset.spans():
        if (own := meaning(shard.file.path) if meaning else shard.file.manifest) != shared:
            cuts.append(numbers.start)
            held, shared = 0, own
        bounds, start = np.frombuffer(shard.index.bounds, np.int64), 0
        while start < len(numbers):
            room = cuts[-1] + records - numbers.start
            stop = min(int(bounds.searchsorted(bounds[start] + size - held)), room, len(numbers))
            held, start = held + int(bounds[stop] - bounds[start]), stop
            if held >= size or stop == room:
                cuts.append(numbers.start + stop)
                held = 0
    return [range(*each) for each in pairwise([*cuts, len(dataset)]) if each[0] < each[1]]
