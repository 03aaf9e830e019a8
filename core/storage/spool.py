"""Arrow batches that wait in a temporary file, so that a table of any length needs little memory."""

from __future__ import annotations

import threading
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
        self._blobs, self._lock = BlobFile(), threading.Lock()
        self._schemas: list[pa.Schema] = []
        self._known: dict[pa.Schema, pa.Schema] = {}

    def add(self, batch: pa.RecordBatch) -> int:
        """Gives its number."""
        data = memoryview(batch.serialize())
        with self._lock:
            number = self._blobs.add(data)
            self._schemas.append(self._known.setdefault(batch.schema, batch.schema))
        return number

    def __len__(self) -> int:
        return len(self._schemas)

    def __getitem__(self, number: int) -> pa.RecordBatch:
        return pa.ipc.read_record_batch(pa.py_buffer(self._blobs[number]), self._schemas[number])
