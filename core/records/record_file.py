"""A file as it was when it was opened."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from io import FileIO
from pathlib import Path

from ..errors import FileChangedError, os_error
from ..storage.files import read_at

_TAIL_BYTES = 64


class Compression(StrEnum):
    NONE = "none"
    GZIP = "gzip"
    ZLIB = "zlib"


@dataclass(frozen=True)
class RecordFile:
    """It keeps no handle, so any number can be open and other programs are free to replace the file.

    It is read in blocks and never mapped: reading a mapped file that was cut kills the process.
    """

    path: Path
    size: int
    modified_ns: int
    compression: Compression = Compression.NONE
    split: str = ""
    tail: bytes = b""
    """Its last bytes. While they stay in place, a larger file has only been added to, and what it held can be read."""

    @classmethod
    def at(cls, path: Path) -> RecordFile:
        with open(path, "rb", buffering=0) as handle:
            status = os.fstat(handle.fileno())
            return cls(path, status.st_size, status.st_mtime_ns, tail=_bytes_before(status.st_size, handle))

    @property
    def identity(self) -> tuple[str, int, int]:
        """What cached facts about the file are keyed by."""
        return os.path.realpath(self.path), self.size, self.modified_ns

    def has_changed(self) -> bool:
        try:
            return self._differs(os.stat(self.path))
        except OSError:
            return True

    def _differs(self, status: os.stat_result) -> bool:
        return (status.st_size, status.st_mtime_ns) != (self.size, self.modified_ns)

    def changed_error(self) -> FileChangedError:
        return FileChangedError("the file was changed or removed after it was opened", self.path, advice="Reload it.")

    def read(self, offset: int, size: int) -> bytes:
        """Bytes as they lie on disk; fewer at the end of the file."""
        data, wanted = b"", min(size, self.size - offset)
        with self.opened() as handle:
            while len(data) < wanted and (more := read_at(handle.fileno(), wanted - len(data), offset + len(data))):
                data += more
        return data

    @contextmanager
    def opened(self) -> Iterator[FileIO]:
        """What was read counts only when the block ends well, since that is when a change is noticed."""
        try:
            with open(self.path, "rb", buffering=0) as handle:
                yield handle
                status = os.fstat(handle.fileno())
                grown = status.st_size > self.size and _bytes_before(self.size, handle) == self.tail
        except FileNotFoundError:
            raise self.changed_error() from None
        except OSError as error:
            raise os_error(error, self.path) from error
        if self._differs(status) and not grown:
            raise self.changed_error()

    def reaches(self, offset: int) -> bool:
        return offset <= self.size


def _bytes_before(end: int, handle: FileIO) -> bytes:
    return handle.read(end - handle.seek(max(end - _TAIL_BYTES, 0)))
