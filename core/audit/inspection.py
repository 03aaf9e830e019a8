"""A worker's share of the health check's second pass: decode each record, check it, and take its digests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from fastcrc.crc64 import xz as crc64

from ..catalog.parts import TablePart, confirmed_part, write_part
from ..media.masks import distinct
from ..records.record_set import NUMBER, RecordSet
from ..sample import COLOUR_MODES
from ..schema.schema import Content, Schema
from .checks import bodies, near_duplicates, odd_poses, sides
from .checks.registry import RECORD_CHECKS
from .checks.subject import Subject
from .findings import Finding

# These keep something of each record, to compare with the others.
_OF_POSES = (odd_poses, bodies, sides)
_WITH_COLUMNS = (near_duplicates, *_OF_POSES)
_BATCH_RECORDS, _BATCH_SIZE = 64, 1 << 21
_FINDING = pa.struct(
    {"code": pa.string(), "key": pa.string(), "message": pa.string(), "doubtful": pa.bool_(), "suspicion": pa.string()}
)
SCHEMA = pa.schema(
    {
        "record": pa.int64(),
        "pixels": pa.uint64(),
        "payload": pa.uint64(),
        "mode": pa.string(),
        "is_blank": pa.bool_(),
        "mask_ids": pa.list_(pa.struct({"key": pa.string(), "ids": pa.list_(pa.int64())})),
        "findings": pa.list_(_FINDING),
        **{name: kind for check in _WITH_COLUMNS for name, kind in check.COLUMNS.items()},
    }
)


def inspect_chunk(chunk: RecordSet, schema: Schema, path: Path, check: Callable[[], None]) -> TablePart:
    """Checksums are verified even when the rest is in the cache."""
    if cached := confirmed_part(path, chunk, check):
        return cached
    damaged: list[int] = []
    numbers, rows, seal = [], [], 0
    for block in chunk.blocks(damaged, check):
        seal = block.seal(seal)
        numbers += block.rows[:, NUMBER].tolist()
        for batch in _batches(block.payloads(), schema, check):
            rows += _rows(batch)
    columns = {name: [row.get(name) for row in rows] for name in SCHEMA.names} | {"record": numbers}
    return write_part(path, pa.table(columns, SCHEMA), {"seal": seal, "damaged": damaged})


def _batches(payloads: Iterable[bytes], schema: Schema, check: Callable[[], None]) -> Iterator[list[Content]]:
    """One step on many small pictures keeps its code in the processor's caches. A large one is a batch by itself."""
    batch, size = list[Content](), 0
    for content in map(schema.content, payloads):
        check()
        batch.append(content)
        pictures = *content.sample.images, *[mask.picture for mask in content.sample.masks]
        size += len(content.payload) + sum([each.width * each.height for each in pictures])
        if size >= _BATCH_SIZE or len(batch) == _BATCH_RECORDS:
            yield batch
            batch, size = [], 0
    yield batch


def _rows(contents: Sequence[Content]) -> list[dict[str, object]]:
    batch = list(map(Subject, contents))
    rows = [{"payload": crc64(each.payload), **_pictures(each)} for each in batch]
    for row, columns in zip(rows, near_duplicates.columns_of(batch), strict=True):
        row |= columns
    for columns_of in (_findings, _mask_ids, *(each.columns_of for each in _OF_POSES)):
        for row, subject in zip(rows, batch, strict=True):
            row |= columns_of(subject)
    return rows


def _findings(subject: Subject) -> dict[str, object]:
    """One for each code and key: a record with fifty bad boxes has one cause. Each odd pose has its own."""
    groups: dict[tuple[str, str, str | None], list[Finding]] = {}
    for check in RECORD_CHECKS:
        for finding in check(subject):
            suspicion = finding.suspicion.to_text() if finding.suspicion else None
            groups.setdefault((str(finding.code), finding.key, suspicion), []).append(finding)
    rows = []
    for (code, key, suspicion), (first, *rest) in groups.items():
        message = f"{first.message} (and {len(rest)} more)" if rest else first.message
        rows.append({"code": code, "key": key, "message": message, "doubtful": first.doubtful, "suspicion": suspicion})
    return {"findings": rows}


def _pictures(subject: Subject) -> dict[str, object]:
    """One digest of all the record's images, so that pairs which share only one are not the same."""
    images, digests = subject.sample.images, []
    for picture in images:
        pixels = subject.pixels[picture]
        if not isinstance(pixels, np.ndarray):
            return {}
        digests.append((pixels.shape, crc64(np.ascontiguousarray(pixels).reshape(-1).view(np.uint8).data)))
    if not images:
        return {}
    colours = COLOUR_MODES.get(images[0].channels, f"{images[0].channels} channels")
    mode, is_blank = f"{colours} ({images[0].dtype})", len(subject.blanks) == len(images)
    return {"pixels": crc64(repr(digests).encode()), "mode": mode, "is_blank": is_blank}


def _mask_ids(subject: Subject) -> dict[str, object]:
    """Of masks of classes that are stored as one byte a pixel, and without loss."""
    masks = (each.picture for each in subject.sample.masks if each.instance is None and each.picture.format != "jpeg")
    found: dict[str, set[int]] = {}
    for picture in masks:
        values = subject.pixels[picture]
        if (
            isinstance(values, np.ndarray)
            and values.dtype == np.uint8
            and values.size == picture.width * picture.height
        ):
            found.setdefault(picture.key, set()).update(distinct(values).tolist())
    return {"mask_ids": [{"key": key, "ids": list(ids)} for key, ids in found.items()]}
