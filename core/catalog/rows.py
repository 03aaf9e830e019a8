"""A worker's share of the scan: one chunk into rows of the table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..records.record_set import FILE, NUMBER, RecordSet
from ..schema.schema import Schema
from ..schema.spec import FeatureSpec, Role
from .columns import read_columns
from .features import Stored, feature_arrays, spread
from .meanings import meaning_arrays
from .parts import TablePart, confirmed_part, write_part

MAX_FEATURES = 2000
HOLDERS = 24
"""For each key, so many of the first records that have a value under it are noted."""
# A block costs some milliseconds however few records it has.
_BLOCK_BYTES = 32 << 20
# Parsing takes about 2 kB a record, however small the records are.
_BLOCK_RECORDS = 1 << 14
_OPAQUE = (Role.IMAGE, Role.MASK, Role.AUDIO, Role.ARRAY)


def scanned_specs(schema: Schema) -> list[FeatureSpec]:
    """Those that have a say in the table."""
    return [spec for spec in schema.specs if spec.role in (*_OPAQUE, Role.LABEL, Role.BOXES, Role.JOINTS)]


def scan_chunk(chunk: RecordSet, specs: Sequence[FeatureSpec], path: Path, check: Callable[[], None]) -> TablePart:
    if cached := confirmed_part(path, chunk, check):
        return cached
    features: dict[str, Stored] = {}
    joints: dict[str, None] = {}
    damaged: list[int] = []
    tables, crowded, seal = [], False, 0
    holders: dict[str, list[int]] = {}
    opaque = {spec.key for spec in specs if spec.role in _OPAQUE}
    block_bytes = min(_BLOCK_BYTES, int(chunk.sizes.sum()) * _BLOCK_RECORDS // len(chunk) + 1)
    for block in chunk.blocks(damaged, check, block_bytes):
        check()
        parsed, seal = read_columns(block, MAX_FEATURES), block.seal(seal)
        check()
        crowded |= parsed.crowded
        arrays = {
            "record": np.ascontiguousarray(block.rows[:, NUMBER]),
            "file": np.ascontiguousarray(block.rows[:, FILE]),
            "bytes": block.ends - block.starts,
            "is_foreign": parsed.foreign,
            "has_values": (has_values := np.zeros(len(block), bool)),
            **meaning_arrays(block, parsed, specs, joints, check),
        }
        if parsed.refusals:
            rows = np.array(list(parsed.refusals))
            for name, texts in zip(
                ("refusal", "refused_key"), zip(*parsed.refusals.values(), strict=True), strict=True
            ):
                arrays[name] = spread(pa.array(texts, pa.string()), rows, len(block))
        for column in parsed.columns:
            check()
            stored, columns = feature_arrays(column, parsed.data, len(block), column.key in opaque)
            features[stored.id] = features[stored.id].merged(stored) if stored.id in features else stored
            arrays |= columns
            has_values[filled := column.rows[column.lengths > 0]] = True
            found = block.rows[filled[:HOLDERS], NUMBER].tolist()
            holders[column.key] = sorted(holders.get(column.key, []) + found)[:HOLDERS]
        tables.append(pa.table(arrays))
    table = pa.concat_tables(tables, promote_options="default") if tables else pa.table({"record": np.empty(0, int)})
    facts = {
        "records": len(table),
        "file": min(chunk.files),
        "features": [astuple(stored) for stored in features.values()],
        "joints": list(joints),
        "holders": holders,
        "seal": seal,
        "damaged": damaged,
        "crowded": crowded,
    }
    return write_part(path, table, facts)
