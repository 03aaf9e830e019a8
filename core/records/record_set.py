"""Where chosen records lie, in a form that a worker can read them from with no index of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..errors import DamagedRecordError
from ..sample import Array
from .compressed.streams import Streams
from .dataset import Dataset
from .framing import checked_payload
from .record_file import RecordFile

FILE, START, END, NUMBER, NUMBER_IN_FILE = range(5)
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True, eq=False)
class Places:
    files: Sequence[RecordFile]
    rows: Array
    """For each record: its FILE among `files`, its START and END there, its NUMBER and its NUMBER_IN_FILE."""

    @classmethod
    def of(cls, dataset: Dataset, numbers: Array) -> Places:
        """`numbers` must ascend."""
        parts = [np.empty((0, 5), np.int64)]
        for position, (shard, span) in enumerate(dataset.spans()):
            inside = numbers[slice(*numbers.searchsorted([span.start, span.stop]))]
            local, bounds = inside - span.start, np.array(shard.index.bounds, np.int64)
            parts.append(np.stack([np.full(len(local), position), bounds[local], bounds[local + 1], inside, local], 1))
        return cls([shard.file for shard in dataset.shards], np.concatenate(parts))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sizes(self) -> Array:
        sizes: Array = self.rows[:, END] - self.rows[:, START]
        return sizes

    def take(self, which: Array | slice) -> Places:
        """Some of the records, with only the files that they are in."""
        rows = self.rows[which].copy()
        used, rows[:, FILE] = np.unique(rows[:, FILE], return_inverse=True)
        return Places([self.files[position] for position in used.tolist()], rows)

    def frames(self, streams: Streams) -> Iterator[tuple[list[int], bytes]]:
        """Each row with its record as it lies in the file. Neighbours are read together."""
        rows = self.rows
        apart = (rows[1:, FILE] != rows[:-1, FILE]) | (rows[1:, START] != rows[:-1, END])
        apart |= np.diff(rows[:, START] // _BLOCK_BYTES) != 0
        for first, last in pairwise([0, *(np.flatnonzero(apart) + 1), len(rows)] if len(rows) else []):
            run = rows[first:last].tolist()
            base = run[0][START]
            block = streams.read(self.files[run[0][FILE]], base, run[-1][END] - base)
            for row in run:
                yield row, block[row[START] - base : row[END] - base]

    def payloads(self, streams: Streams) -> Iterator[tuple[list[int], bytes]]:
        for row, framed in self.frames(streams):
            if (payload := checked_payload(framed)) is None:
                path = self.files[row[FILE]].path
                raise DamagedRecordError(
                    "was sound a moment ago, and now fails its checksum", path, row[NUMBER_IN_FILE]
                )
            yield row, payload
