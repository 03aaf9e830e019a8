"""What workers do: write a piece of a shard, and hand a shard's pieces to the sink."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

from ..records.framing import OVERHEAD, frame
from ..run.jobs import Job
from .items import records_in
from .plan import Glimpse, Item, Payloads, Producer, ShardPlan, Tally
from .sink import Piece, Sink

_BATCH_BYTES = 1 << 19
_PULSE = 0.02


@dataclass(frozen=True)
class Written:
    shard: int
    files: Mapping[str, Path]


def write_piece(piece: Piece, produce: Producer, sent: Sequence[Any], job: Job) -> Piece:
    """The items come as `to_send` gives them."""
    items = list(map(Item._make, sent)) if isinstance(sent, list) else sent
    left = records_in(items) if isinstance(sent, list) else len(items)
    piece = Piece(piece.shard, piece.number, piece.fresh_path(), piece.keep)
    with open(piece.path, "wb") as file:
        for payloads in _in_batches(piece, produce, items, left, job):
            file.write(frame(*payloads))
            piece.lengths.extend([len(payload) + OVERHEAD for payload in payloads])
    return piece


def _in_batches(piece: Piece, produce: Producer, items: Sequence[Item], left: int, job: Job) -> Iterator[list[bytes]]:
    """Framing, writing and counting small records one by one would take a third of the time."""
    batch: list[bytes] = []
    size = done = expected = 0
    current, due = None, monotonic() + _PULSE
    for item, output in produce(items):
        if item is not current:
            done, current, expected = done + expected, item, item.records
        if isinstance(output, bytes):
            batch.append(output)
            size += len(output)
            if expected:
                done, expected = done + 1, expected - 1
        elif isinstance(output, Payloads):
            batch += output
            done, expected = done + len(output), 0
        elif isinstance(output, Tally):
            piece.tallies[output] += 1
        elif isinstance(output, Glimpse):
            job.emit(output)
        else:
            lost = min(output.left_out, expected)
            done, expected = done + lost, expected - lost
            piece.rejects.append(replace(output, origin=item.name, sample=None))
            job.emit(piece.rejects[-1])
        if size >= _BATCH_BYTES or monotonic() >= due:
            yield batch
            job.advance(done)
            batch, size, left, done, due = [], 0, left - done, 0, monotonic() + _PULSE
    yield batch
    job.advance(left)


def write_shard(sink: Sink, number: int, shard: ShardPlan, pieces: Iterable[Piece], job: Job) -> Written:
    return Written(number, sink.write(shard, pieces, job))
