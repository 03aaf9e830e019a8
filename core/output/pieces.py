"""Cut shards into the pieces that workers write."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from ..run.jobs import Job
from .items import Item, Rows
from .plan import ShardPlan

_PIECE_BYTES = 32 << 20
_PIECE_RECORDS = range(16, 4096)
_PIECES_WANTED = 256
_WHOLE_ITEMS = 16384
# Rows travel with their cells, and a worker holds them several times over.
_ROWS, _ROW_BYTES = 4096, 2 << 20


def cut(shards: Sequence[ShardPlan], width: int, all_small: bool) -> Iterator[list[Sequence[Item]]]:
    """Each shard's pieces, for this many workers."""
    total = left = sum(shard.records for shard in shards)
    fewest = min(max(total // _PIECES_WANTED, _PIECE_RECORDS.start), _PIECE_RECORDS.stop)
    for shard in shards:
        items, own = shard.items, shard.records
        left -= own
        # Joining copies every piece but the first, so a shard is cut up only when workers would otherwise idle.
        others_are_busy = left >= own * (width - 1) and not all_small
        if isinstance(items, Rows):
            ends = list(_row_ends(items, min(max(total // (4 * width), _PIECE_RECORDS.start), _ROWS)))
        elif others_are_busy and len(items) <= _WHOLE_ITEMS:
            ends = [len(items)]
        else:
            ends = list(_ends(items, fewest, 0 if all_small else left + own, width))
        yield [items[start:end] for start, end in pairwise([0, *ends])]


def to_send(pieces: Sequence[Sequence[Item]], job: Job) -> Iterator[Sequence[Any]]:
    """Rows with their cells, and other items as plain tuples, which pickle five times as fast as named ones."""
    if rows := [piece for piece in pieces if isinstance(piece, Rows)]:
        return rows[0].store.loaded(rows, job)
    return (list(map(tuple, piece)) for piece in pieces)


def _row_ends(rows: Rows, most: int) -> Iterator[int]:
    end = 0
    while end < len(rows):
        sizes = rows.store.sizes(rows[end : end + most].array).cumsum()
        yield (end := end + max(int(sizes.searchsorted(_ROW_BYTES, "right")), 1))


def _ends(items: Sequence[Item], fewest: int, left: int, width: int) -> Iterator[int]:
    """Where to cut. Pieces shrink to `fewest` records with the work that is `left`, so that workers end together."""
    start = records = size = 0
    # The first piece need not be copied, so it takes nearly a worker's whole share.
    most, most_bytes = max(fewest, left * 4 // (5 * width)), math.inf if left else _PIECE_BYTES
    for position, item in enumerate(items):
        if records >= most or size >= most_bytes or position - start >= _WHOLE_ITEMS:
            yield position
            left -= records
            start, records, size = position, 0, 0
            most, most_bytes = max(fewest, left // (4 * width)), _PIECE_BYTES
        records, size = records + item.records, size + item.size
    yield len(items)
