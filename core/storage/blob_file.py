"""Byte strings that wait in a temporary file, so that any number of them need little memory."""

from __future__ import annotations

import tempfile
import threading
import weakref
from array import array
from contextlib import suppress
from typing import IO

from ..errors import StudioError

_IN_MEMORY = 1 << 20


class BlobFile:
    """The file has no name, and goes with the last reference to this. Threads may share it."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._lock, self._offsets, self._is_at_end = threading.Lock(), array("Q", [0]), True

    def add(self, data: bytes | memoryview) -> int:
        """Gives its number."""
        with self._lock:
            try:
                if not self._is_at_end:
                    self._file.seek(self._offsets[-1])
                self._file.write(data)
            except OSError as error:
                raise _no_room(error) from error
            self._is_at_end = True
            self._offsets.append(self._offsets[-1] + len(data))
            return len(self._offsets) - 2

    def __getitem__(self, number: int) -> bytes:
        with self._lock:
            start, self._is_at_end = self._offsets[number], False
            try:
                self._file.seek(start)  # It writes what is still in the buffer.
                return self._file.read(self._offsets[number + 1] - start)
            except OSError as error:
                raise _no_room(error) from error


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):
        file.close()


def _no_room(error: OSError) -> StudioError:
    cause = f"cannot hold the source's data while it is built ({error.strerror})"
    return StudioError(cause, tempfile.gettempdir(), advice="Make room there, or set TMPDIR to another folder.")
