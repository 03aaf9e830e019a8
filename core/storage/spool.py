"""Arrow batches that wait in a temporary file, so that a table of any length needs little memory."""

from __future__ import annotations

import tempfile
import threading
import weakref
from array import array
from typing import Protocol

import pyarrow as pa

from ..errors import StudioError

_IN_MEMORY = 1 << 20


class Batches(Protocol):
    """Record batches of one schema, by their numbers."""

    def __len__(self) -> int: ...

    def __getitem__(self, number: int, /) -> pa.RecordBatch: ...


class Spool:
    """The file has no name, and goes with the last reference to this. Threads may share it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock, self._offsets = threading.Lock(), array("Q", [0])
        self._schemas: list[pa.Schema] = []
        self._known: dict[pa.Schema, pa.Schema] = {}

    def add(self, batch: pa.RecordBatch) -> int:
        """Gives its number."""
        data = batch.serialize()
        with self._lock:
            try:
                self._file.seek(self._offsets[-1])
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                cause = f"cannot hold a table's rows while they are built ({error.strerror})"
                advice = "Make room there, or set TMPDIR to another folder."
                raise StudioError(cause, tempfile.gettempdir(), advice=advice) from error
            self._schemas.append(self._known.setdefault(batch.schema, batch.schema))
            self._offsets.append(self._offsets[-1] + data.size)
            return len(self) - 1

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> pa.RecordBatch:
        start, end = self._offsets[number], self._offsets[number + 1]
        with self._lock:
            self._file.seek(start)
            data = self._file.read(end - start)
        return pa.ipc.read_record_batch(pa.py_buffer(data), self._schemas[number])
