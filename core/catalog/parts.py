"""What a pass found in one chunk, as a Parquet file in the cache that never changes."""

from __future__ import annotations

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache as once
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .. import __version__
from ..errors import StudioError
from ..records.dataset import Dataset
from ..records.record_set import RecordSet, chunks_of
from ..storage import cache
from ..storage.files import replacing

# Raise it when a column or a rule of the health check changes.
_VERSION = 15
_FACTS = b"facts"
_GROUP_BYTES = 1 << 20


@dataclass(frozen=True)
class TablePart:
    path: Path
    schema: pa.Schema
    facts: Mapping[str, Any]
    """Whatever else the pass has to say, as JSON. It includes the chunk's `seal` and its `damaged` records."""

    @property
    def size(self) -> int:
        """In memory."""
        return int(self.facts["size"])

    def read(self) -> pa.Table:
        return pq.ParquetFile(pa.BufferReader(self.path.read_bytes()), pre_buffer=False).read(use_threads=False)

    def remove_if_damaged(self) -> None:
        try:
            self.read()
        except (OSError, pa.ArrowInvalid):
            with suppress(OSError):
                self.path.unlink()


def plan_parts(
    name: str,
    dataset: Dataset,
    fingerprint: str,
    size: int,
    records: int,
    most: int,
    meaning: Callable[[Path], object] | None = None,
) -> dict[Path, range]:
    """Chunks of about `size` bytes or so many records, by the paths of their parts. Past `most` they grow instead."""
    chunks = chunks_of(dataset, max(size, dataset.content_size // most), max(records, len(dataset) // most), meaning)
    return {_path(name, dataset, chunk, fingerprint): chunk for chunk in chunks}


def _path(name: str, dataset: Dataset, chunk: range, fingerprint: str) -> Path:
    files = [(dataset.shards[each[0]].file.source.version, *each) for each in dataset.parts_of(chunk)]
    edits = patch.fingerprint if (patch := dataset.patch and dataset.patch.within(chunk)) else ""
    path = cache.cache_path(f".{name}.parquet", __version__, _VERSION, files, fingerprint + edits)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError:
        return _stand_in() / path.name
    return path if os.access(path.parent, os.W_OK) else _stand_in() / path.name


@once
def _stand_in() -> Path:
    """For a cache folder that cannot be written."""
    folder = tempfile.mkdtemp(prefix="tfrecord-studio-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def write_part(path: Path, table: pa.Table, facts: Mapping[str, Any]) -> TablePart:
    text = json.dumps({**facts, "size": table.nbytes})
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as part, part.open("wb") as handle:
            # Arrow reads dozens of row groups ahead, however large they are.
            widest = max(column.nbytes for column in table.columns)
            rows = min(max(len(table) * _GROUP_BYTES // (widest + 1), 256), 1 << 16)
            described = table.replace_schema_metadata({_FACTS: text})
            pq.write_table(described, handle, row_group_size=rows, use_dictionary=False, write_statistics=False)
    except OSError as error:
        raise StudioError(f"the scan cannot be saved: {error.strerror or error}", path.parent) from error
    return TablePart(path, table.schema, json.loads(text))


def find_part(path: Path) -> TablePart | None:
    if not cache.find(path):
        return None
    try:
        with path.open("rb") as handle:
            schema = pq.read_schema(handle)
        return TablePart(path, schema.remove_metadata(), json.loads(schema.metadata[_FACTS]))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def confirmed_part(path: Path, chunk: RecordSet, check: Callable[[], None]) -> TablePart | None:
    """The part in the cache, if the records are still those that it was made from. It verifies their checksums."""
    if (part := find_part(path)) is None:
        return None
    seal, damaged = 0, list[int]()
    for block in chunk.blocks(damaged, check, 16 << 20):
        seal = block.seal(seal)
    return part if (seal, sorted(damaged)) == (part.facts["seal"], sorted(part.facts["damaged"])) else None
