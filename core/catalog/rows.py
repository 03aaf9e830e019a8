"""A worker's share of the scan: one chunk into rows of the table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..schema.schema import Schema
from ..schema.spec import Role
from .chunks import Chunk, read_blocks
from .columns import read_columns
from .features import Stored, feature_arrays
from .meanings import block_specs, meaning_arrays
from .parts import TablePart, write_part

MAX_FEATURES = 2000
# A block costs some milliseconds however few records it has.
_BLOCK_BYTES = 32 << 20
# Parsing takes about 2 kB a record, however small the records are.
_BLOCK_RECORDS = 1 << 14
_OPAQUE = (Role.IMAGE, Role.MASK, Role.AUDIO, Role.ARRAY)


def scan_chunk(chunk: Chunk, schema: Schema, path: Path, check: Callable[[], None]) -> TablePart:
    features: dict[str, Stored] = {}
    joints: dict[str, None] = {}
    damaged: list[int] = []
    tables, crowded = [], False
    firsts, positions = np.array([(piece.first, piece.position) for piece in chunk.pieces]).T
    block_bytes = min(_BLOCK_BYTES, chunk.size * _BLOCK_RECORDS // len(chunk) + 1)
    for block in filter(len, read_blocks(chunk, block_bytes, damaged, check)):
        check()
        parsed = read_columns(block, MAX_FEATURES)
        check()
        crowded |= parsed.crowded
        specs = block_specs(block, parsed, schema)
        opaque = {spec.key for spec in specs if spec.role in _OPAQUE}
        arrays = {
            "record": block.numbers,
            "file": positions[firsts.searchsorted(block.numbers, side="right") - 1],
            "bytes": block.ends - block.starts,
            "is_foreign": parsed.foreign,
            **meaning_arrays(block, parsed, specs, joints, check),
        }
        for column in parsed.columns:
            check()
            stored, columns = feature_arrays(column, parsed.data, len(block), column.key in opaque)
            features[stored.id] = features[stored.id].merged(stored) if stored.id in features else stored
            arrays |= columns
        tables.append(pa.table(arrays))
    table = pa.concat_tables(tables, promote_options="default") if tables else pa.table({"record": np.empty(0, int)})
    facts = {
        "records": len(table),
        "features": [astuple(stored) for stored in features.values()],
        "joints": list(joints),
        "damaged": damaged,
        "crowded": crowded,
    }
    return write_part(path, table, facts)
