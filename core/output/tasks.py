"""What workers do: write a piece of a shard, and join a shard's pieces.

A cluster may run a task twice, so each attempt writes to names of its own and reports them.
"""

from __future__ import annotations

import os
import random
import uuid
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from time import monotonic
from typing import Any

from ..records.framing import OVERHEAD, frame
from ..records.record_file import Compression
from ..records.writing import appending, write_index
from ..run.jobs import Job
from .plan import Item, Producer, Reject, Tally

_BLOCK = 1 << 20
_BATCH_BYTES = 1 << 19
_PULSE = 0.02


@dataclass(frozen=True)
class Piece:
    """A plain TFRecord file with the records of some of a shard's items."""

    shard: int
    number: int
    path: Path
    copied: bool = True
    """Otherwise the shard grows out of this very file."""
    lengths: array[int] = field(default_factory=lambda: array("I"))
    rejects: list[Reject] = field(default_factory=list)
    tallies: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Joined:
    shard: int
    path: Path
    index: Path | None


def write_piece(piece: Piece, produce: Producer, items: Sequence[tuple[Any, ...]], job: Job) -> Piece:
    """The items come as plain tuples, which pickle five times as fast as named ones."""
    piece = Piece(piece.shard, piece.number, _fresh_name(piece), piece.copied)
    with open(piece.path, "wb") as file:
        for payloads in _in_batches(piece, produce, list(map(Item._make, items)), job):
            file.write(frame(*payloads))
            piece.lengths.extend([len(payload) + OVERHEAD for payload in payloads])
    return piece


def _in_batches(piece: Piece, produce: Producer, items: Sequence[Item], job: Job) -> Iterator[list[bytes]]:
    """Framing, writing and counting small records one by one would take a third of the time."""
    batch: list[bytes] = []
    size = done = 0
    due = monotonic() + _PULSE
    for item in items:
        expected = item.records
        for output in produce(item):
            if isinstance(output, bytes):
                batch.append(output)
                size += len(output)
                if expected:
                    done, expected = done + 1, expected - 1
            elif isinstance(output, Tally):
                piece.tallies[output] += 1
            else:
                piece.rejects.append(replace(output, origin=item.name, sample=None))
                job.emit(piece.rejects[-1])
            if size >= _BATCH_BYTES or monotonic() >= due:
                yield batch
                job.advance(done)
                batch, size, done, due = [], 0, 0, monotonic() + _PULSE
        done += expected
    yield batch
    job.advance(done)


def join_pieces(
    pieces: Sequence[Piece], compression: Compression, mix_seed: str | None, keep: bool, job: Job
) -> Joined:
    """With `keep` the pieces stay for another attempt. Without, they are used up, which needs half the room."""
    path = _fresh_name(pieces[0])
    lengths = array("I", b"".join(piece.lengths for piece in pieces))
    if mix_seed is None:
        grown = not pieces[0].copied
        if grown:
            os.replace(pieces[0].path, path)
        with appending(path, compression) as write:
            _drain(pieces[1:] if grown else pieces, write, keep, job)
    else:
        spool = _fresh_name(pieces[0])
        if not keep:
            os.replace(pieces[0].path, spool)
        with open(spool, "ab") as file:
            _drain(pieces if keep else pieces[1:], file.write, keep, job)
        order = list(range(len(lengths)))
        random.Random(mix_seed).shuffle(order)
        with appending(path, compression) as write:
            for record in _in_order(spool, lengths, order):
                job.check()
                write(record)
        spool.unlink()
        lengths = array("I", (lengths[number] for number in order))
    if compression is not Compression.NONE:
        return Joined(pieces[0].shard, path, None)
    index = _fresh_name(pieces[0])
    write_index(index, lengths)
    return Joined(pieces[0].shard, path, index)


def _fresh_name(piece: Piece) -> Path:
    return piece.path.with_name(f"{piece.shard}-{uuid.uuid4().hex[:16]}.part")


def _drain(pieces: Sequence[Piece], write: Callable[[bytes], object], keep: bool, job: Job) -> None:
    for piece in pieces:
        with open(piece.path, "rb") as file:
            while block := file.read(_BLOCK):
                job.check()
                write(block)
        if not keep:
            piece.path.unlink()


def _in_order(spool: Path, lengths: Sequence[int], order: Sequence[int]) -> Iterator[bytes]:
    offsets = array("Q", accumulate(lengths, initial=0))
    with open(spool, "rb") as file:
        for number in order:
            file.seek(offsets[number])
            yield file.read(lengths[number])
