"""Copy records into new shards, their payloads byte for byte."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..output.names import Names
from ..output.plan import SHARD_BYTES, Item, Plan, ShardPlan, safe_name
from ..output.splits import UNSPLIT
from ..output.staging import CLASS_NAMES, class_names_text
from ..records.compressed.streams import Streams
from ..records.dataset import Dataset
from ..records.manifest import Manifest
from ..records.record_file import Compression, RecordFile
from ..records.record_set import END, FILE, START, Places
from ..run.jobs import Job
from ..sample import Array
from ..schema.schema import Schema
from ..schema.spec import Role, Storage

_RUN_RECORDS = 4096
_RUN_BYTES = 16 << 20
_TFDS_FILES = ("features.json", "*.labels.txt")
_CARRIED = (
    *("role", "storage", "wrapping", "dtype", "shape", "channels_first", "slices", "bgr", "order", "planar"),
    *("per_frame", "units", "skeleton", "flags", "instances", "one_hot", "image", "rate", "parts"),
)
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


def by_split(places: Places) -> dict[str, Array]:
    """The positions of each split's records."""
    splits = np.array([file.split for file in places.files])
    found = {name: np.flatnonzero((splits == name)[places.rows[:, FILE]]) for name in dict.fromkeys(splits.tolist())}
    return {name: positions for name, positions in found.items() if len(positions)}


def resharded(places: Places, sharding: Sharding, spool: Path, job: Job) -> list[ShardPlan]:
    """`spool` is a file that may be written, and that must stay until the shards are."""
    splits: dict[str, Array] = {}
    if sharding.split:
        splits = _shared_out(len(places), sharding.split, sharding.seed)
    elif sharding.merge:
        splits = {UNSPLIT: np.arange(len(places))}
    else:
        splits = {name or UNSPLIT: positions for name, positions in by_split(places).items()}
    if sharding.shuffle and any(file.compression is not Compression.NONE for file in places.files):
        places = _spooled(places, spool, job)
    shards, sizes, names = [], places.sizes, Names()
    for split, positions in splits.items():
        order = (
            positions[_permutation(len(positions), f"order {sharding.seed} {split}")] if sharding.shuffle else positions
        )
        count = min(sharding.shards or -(-int(sizes[order].sum()) // SHARD_BYTES), len(order))
        stem = names.claim("", safe_name(split))
        for number, part in enumerate(np.array_split(order, count)):
            shards.append(
                ShardPlan(f"{stem}-{number:05d}-of-{count:05d}.tfrecord", split, _runs(places.take(part), job))
            )
    return shards


def file_for_file(places: Places, root: Path, job: Job) -> list[ShardPlan]:
    """A shard for each file that has any record left, under that file's name."""
    shards, names = [], Names()
    bounds = places.rows[:, FILE].searchsorted(np.arange(len(places.files) + 1))
    for file, (first, last) in zip(places.files, pairwise(bounds.tolist()), strict=True):
        if first < last:
            parts = file.path.relative_to(root).parts if file.path.is_relative_to(root) else (file.path.name,)
            name = Path(_COMPRESSED_NAME.sub("", "-".join(parts)))
            stem, suffix = (name.stem, name.suffix) if name.suffix[1:].isalpha() else (name.name, "")
            # Indexes are named after the stem, so that is what must differ.
            claimed = names.claim("", stem) + (suffix if "rec" in suffix.lower() or not suffix else ".tfrecord")
            shards.append(ShardPlan(claimed, file.split, _runs(places.take(slice(first, last)), job)))
    return shards


def plan_of(shards: Sequence[ShardPlan], dataset: Dataset, schema: Schema, compression: Compression) -> Plan:
    """The copy is given what is known of the records' meaning, so that it reads as the original does."""
    manifest = replace(dataset.manifest, fingerprint="") if dataset.manifest else Manifest(False, {})
    named = [spec.class_names for spec in schema.specs if spec.class_names]
    classes = dict(named[0]) if named and all(each == named[0] for each in named) else manifest.classes
    # Under a manifest, raw pixels are taken to be stored as a build stores them, unless it says otherwise.
    specs = {
        each.key: {name: getattr(each, name) for name in _CARRIED}
        for each in schema.specs
        if each.overridden or (each.class_names and classes) or (each.role, each.storage) == (Role.IMAGE, Storage.RAW)
    }
    files = {CLASS_NAMES: class_names_text(classes)} if classes else {}
    for pattern in _TFDS_FILES:
        files |= {path.name: path.read_bytes() for path in sorted(dataset.root.glob(pattern)) if path.is_file()}
    manifest = replace(manifest, specs={**manifest.specs, **specs}, classes=classes)
    return Plan(shards, _copy, manifest, compression, files)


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


def _spooled(places: Places, spool: Path, job: Job) -> Places:
    """A compressed file cannot afford a seek for each record."""
    job.begin("Decompressing", len(places), "records")
    with open(spool, "wb") as file:
        for _, framed in places.frames(Streams()):
            file.write(framed)
            job.advance()
    rows, ends = places.rows.copy(), np.cumsum(places.sizes)
    rows[:, FILE], rows[:, START], rows[:, END] = 0, ends - places.sizes, ends
    return Places([RecordFile.at(spool)], rows)


def _runs(places: Places, job: Job) -> list[Item]:
    sizes = places.sizes
    steps = np.arange(len(places)) // _RUN_RECORDS + np.cumsum(sizes) // _RUN_BYTES
    items = []
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(steps)) + 1).tolist(), len(places)]):
        job.check()
        size = int(sizes[first:last].sum())
        items.append(Item(str(first), size, records=last - first, data=places.take(slice(first, last))))
    return items


@cache
def _streams() -> Streams:
    """Shared by a process's runs, so that each takes up a compressed file where the last one left it."""
    return Streams()


def _copy(item: Item) -> Iterator[bytes]:
    return (payload for _, payload in item.data.payloads(_streams()))
