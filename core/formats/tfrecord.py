"""TFRecord shards, each with an index unless it is compressed. Reading them is the work of records/."""

from __future__ import annotations

import os
import random
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from ..output.plan import ShardPlan
from ..output.sink import Piece, Sink
from ..records.names import index_names
from ..records.record_file import Compression
from ..records.writing import appending, write_index
from ..run.jobs import Job

TFRECORD = "tfrecord"
_BLOCK = 1 << 20


@dataclass(frozen=True)
class TFRecordSink(Sink):
    compression: Compression = Compression.NONE
    index_folder: bool = False
    """Indexes go in a folder of their own, where no glob for shards finds them."""

    def write(self, shard: ShardPlan, pieces: Iterable[Piece], job: Job) -> dict[str, Path]:
        parts = list(pieces)
        lengths = array("I", b"".join(piece.lengths for piece in parts))
        if shard.mix_seed is None:
            path = _joined(parts, self.compression, job)
        else:
            path, spool = parts[0].fresh_path(), _joined(parts, Compression.NONE, job)
            order = list(range(len(lengths)))
            random.Random(shard.mix_seed).shuffle(order)
            with appending(path, self.compression) as write:
                for record in _in_order(spool, lengths, order):
                    job.check()
                    write(record)
            spool.unlink()
            lengths = array("I", (lengths[number] for number in order))
        if self.compression is not Compression.NONE:
            return {shard.file: path}
        index = parts[0].fresh_path()
        write_index(index, lengths)
        return {index_names(shard.file)[self.index_folder]: index, shard.file: path}


def _joined(pieces: Sequence[Piece], compression: Compression, job: Job) -> Path:
    """Pieces that need not be kept are used up, which needs half the room, and a plain file grows out of the first."""
    path = pieces[0].fresh_path()
    if compression is Compression.NONE and not pieces[0].keep:
        os.replace(pieces[0].path, path)
        pieces = pieces[1:]
    with appending(path, compression) as write:
        for piece in pieces:
            with open(piece.path, "rb") as file:
                while block := file.read(_BLOCK):
                    job.check()
                    write(block)
            if not piece.keep:
                piece.path.unlink()
    return path


def _in_order(spool: Path, lengths: Sequence[int], order: Sequence[int]) -> Iterator[bytes]:
    offsets = array("Q", accumulate(lengths, initial=0))
    with open(spool, "rb") as file:
        for number in order:
            file.seek(offsets[number])
            yield file.read(lengths[number])
