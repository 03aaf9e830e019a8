"""A worker's share of the health check's second pass: decode each record, check it, and take its digests."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from fastcrc.crc64 import xz as crc64

from ..catalog.parts import TablePart, confirmed_part, write_part
from ..media.masks import distinct
from ..records.record_set import NUMBER, RecordSet
from ..sample import COLOUR_MODES
from ..schema.schema import Schema
from .checks import bodies, near_duplicates, odd_poses, sides
from .checks.registry import RECORD_CHECKS
from .checks.subject import Subject
from .findings import Finding

# These keep something of each record, to compare with the others.
_WITH_COLUMNS = (odd_poses, near_duplicates, bodies, sides)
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
    rows, seal = [], 0
    for block in chunk.blocks(damaged, check):
        seal = block.seal(seal)
        for number, payload in zip(block.rows[:, NUMBER].tolist(), block.payloads(), strict=True):
            check()
            subject = Subject(schema.content(payload))
            row = {"record": number, "payload": crc64(payload), "findings": _findings(subject)}
            for each in _WITH_COLUMNS:
                row |= each.columns_of(subject)
            rows.append({**row, "mask_ids": _mask_ids(subject), **_pictures(subject)})
    return write_part(path, pa.Table.from_pylist(rows, SCHEMA), {"seal": seal, "damaged": damaged})


def _findings(subject: Subject) -> list[dict[str, object]]:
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
    return rows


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


def _mask_ids(subject: Subject) -> list[dict[str, object]]:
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
    return [{"key": key, "ids": list(ids)} for key, ids in found.items()]
