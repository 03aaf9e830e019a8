"""Arrow batches that wait in a temporary file, so that a table of any length needs little memory."""

from __future__ import annotations

from typing import Protocol

import pyarrow as pa

from .blob_file import BlobFile


class Batches(Protocol):
    """Record batches of one schema, by their numbers."""

    def __len__(self) -> int: ...

    def __getitem__(self, number: int, /) -> pa.RecordBatch: ...


class Spool:
    """Threads may share it."""

    def __init__(self) -> None:
        self._blobs = BlobFile()
        self._schemas: dict[int, pa.Schema] = {}
        self._known: dict[pa.Schema, pa.Schema] = {}

    def add(self, batch: pa.RecordBatch) -> int:
        """Gives its number."""
        number = self._blobs.add(memoryview(batch.serialize()))
        self._schemas[number] = self._known.setdefault(batch.schema, batch.schema)
        return number

    def __len__(self) -> int:
        return len(self._schemas)

    def __getitem__(self, number: int) -> pa.RecordBatch:
        return pa.ipc.read_record_batch(pa.py_buffer(self._blobs[number]), self._schemas[number])
