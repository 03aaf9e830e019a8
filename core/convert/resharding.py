"""Copy records into new shards, their payloads byte for byte."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..output.names import Names
from ..output.plan import SHARD_BYTES, Item, ShardPlan, safe_name
from ..output.splits import UNSPLIT, share_out
from ..records.record_file import Compression, RecordFile
from ..records.record_set import END, FILE, START, RecordSet
from ..run.jobs import Job
from ..sample import Array
from ..schema.schema import Schema
from ..storage.files import counted
from ..storage.source import LocalFile
from .groups import groups_of, unknown_groups

_RUN_RECORDS = 4096
_RUN_BYTES = 16 << 20
_COMPRESSED_NAME = re.compile(r"\.(gz|gzip|z|zz|zlib)$", re.IGNORECASE)


@dataclass(frozen=True)
class Sharding:
    shards: int | None = None
    """In each split. None means as many as its size asks for."""
    merge: bool = False
    """Join the splits that there are."""
    split: Mapping[str, float] = field(default_factory=dict)
    """New splits, in place of those that there are."""
    shuffle: bool = False
    seed: int = 0
    compression: Compression = Compression.NONE


def by_split(records: RecordSet) -> dict[str, Array]:
    """The positions of each split's records."""
    names = list(dict.fromkeys(file.split for file in records.files.values()))
    codes = np.zeros(max(records.files) + 1, np.int64)
    codes[list(records.files)] = [names.index(file.split) for file in records.files.values()]
    found = {name: np.flatnonzero(codes[records.rows[:, FILE]] == code) for code, name in enumerate(names)}
    return {name: positions for name, positions in found.items() if len(positions)}


def resharded(
    records: RecordSet, schema: Schema, sharding: Sharding, spool: Path, notes: list[str], job: Job
) -> list[ShardPlan]:
    """`spool` is a file that may be written, and that must stay until the shards are. `notes` is added to."""
    splits: dict[str, Array] = {}
    if len(sharding.split) > 1 and (groups := groups_of(records, schema, job)) is not None:
        splits = _shared_out_in_groups(groups, sharding, notes, job)
    elif sharding.split:
        splits = _shared_out(len(records), sharding.split, sharding.seed)
        notes += unknown_groups(schema) if len(splits) > 1 else []
    elif sharding.merge:
        splits = {UNSPLIT: np.arange(len(records))}
    else:
        splits = {name or UNSPLIT: positions for name, positions in by_split(records).items()}
    if sharding.shuffle and any(file.compression is not Compression.NONE for file in records.files.values()):
        records = _spooled(records, spool, job)
    shards, sizes, names = [], records.sizes, Names()
    for split, positions in splits.items():
        seed = f"order {sharding.seed} {split}"
        order = positions[_permutation(len(positions), seed)] if sharding.shuffle else positions
        count = min(sharding.shards or -(-int(sizes[order].sum()) // SHARD_BYTES), len(order))
        stem = names.claim("", safe_name(split))
        for number, part in enumerate(np.array_split(order, count)):
            name = f"{stem}-{number:05d}-of-{count:05d}.tfrecord"
            shards.append(ShardPlan(name, split, items_of(records.take(part), job)))
    return shards


def file_for_file(records: RecordSet, root: Path, job: Job) -> list[ShardPlan]:
    """A shard for each file that has any record left, under that file's name."""
    shards, names = [], Names()
    for position, file in records.files.items():
        first, last = records.rows[:, FILE].searchsorted([position, position + 1]).tolist()
        if first < last:
            parts = file.path.relative_to(root).parts if file.path.is_relative_to(root) else (file.path.name,)
            name = Path(_COMPRESSED_NAME.sub("", "-".join(parts)))
            stem, suffix = (name.stem, name.suffix) if name.suffix[1:].isalpha() else (name.name, "")
            # Indexes are named after the stem, so that is what must differ.
            claimed = names.claim("", stem) + (suffix if "rec" in suffix.lower() or not suffix else ".tfrecord")
            shards.append(ShardPlan(claimed, file.split, items_of(records.take(slice(first, last)), job)))
    return shards


def _permutation(count: int, seed: str) -> Array:
    # Python promises to keep this generator's sequence, which NumPy does not for its own.
    generator = random.Random(seed)
    draws = b"".join(generator.randbytes(8 * min(count - done, 1 << 16)) for done in range(0, count, 1 << 16))
    return np.argsort(np.frombuffer(draws, "<u8"), kind="stable")


def _shared_out(count: int, shares: Mapping[str, float], seed: int) -> dict[str, Array]:
    edges = np.round(np.cumsum([0, *shares.values()]) / sum(shares.values()) * count).astype(np.int64)
    sizes = np.diff(edges)
    for empty in np.flatnonzero(sizes == 0):
        if sizes.max() > 1:
            sizes[sizes.argmax()] -= 1
            sizes[empty] = 1
    parts = np.split(_permutation(count, f"split {seed}"), np.cumsum(sizes)[:-1])
    return {name: np.sort(part) for name, part in zip(shares, parts, strict=True) if len(part)}


def _shared_out_in_groups(groups: Array, sharding: Sharding, notes: list[str], job: Job) -> dict[str, Array]:
    sizes, names = dict(enumerate(np.bincount(groups).tolist())), list(sharding.split)
    drawn = share_out(sizes, sharding.split, sharding.seed, job)
    codes = np.array([names.index(drawn[group]) for group in sizes])[groups]
    splits = {name: part for code, name in enumerate(names) if len(part := np.flatnonzero(codes == code))}
    empty = "".join(f" That leaves none for {name}." for name in names if name not in splits)
    notes.append(f"Records from one original, clip or image stay in one split: {counted(len(sizes), 'group')}.{empty}")
    return splits


def _spooled(records: RecordSet, spool: Path, job: Job) -> RecordSet:
    """A compressed file cannot afford a seek for each record."""
    job.begin("Decompressing", len(records), "records")
    with open(spool, "wb") as file:
        for block in replace(records, patch=None).blocks(check=job.check):
            file.write(block.data)
            job.advance(len(block))
    rows, ends = records.rows.copy(), np.cumsum(records.sizes)
    rows[:, START], rows[:, END] = ends - records.sizes, ends
    return replace(records, files=dict.fromkeys(records.files, RecordFile(LocalFile.at(spool))), rows=rows)


def items_of(records: RecordSet, job: Job, most: int = _RUN_RECORDS) -> list[Item]:
    items: list[Item] = []
    for run in records.cut(_RUN_BYTES, most):
        job.check()
        items.append(Item(str(len(items)), int(run.sizes.sum()), records=len(run), data=run))
    return items


def payloads_of(items: Sequence[Item]) -> Iterator[tuple[Item, bytes]]:
    return ((item, payload) for item in items for payload in item.data.payloads())
