"""Where bytes come from. Records are read through a ByteSource, and never through a path or a handle."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from ..errors import FileChangedError, os_error
from .files import read_at

_TAIL_BYTES = 64
_preadv = getattr(os, "preadv", None)


class ByteSource(Protocol):
    """One file as it was when it was opened. It is hashable, can be sent to a worker, and may be read by any thread.

    Reading raises FileChangedError rather than give the bytes of another version.
    """

    @property
    def path(self) -> Path:
        """What users know it by."""

    @property
    def size(self) -> int: ...

    @property
    def modified_ns(self) -> int: ...

    @property
    def version(self) -> tuple[object, ...]:
        """Differs between files, and after any change. Cached facts about the file are keyed by its `repr`."""

    def check_unchanged(self) -> None: ...

    def read(self, offset: int, size: int) -> bytes:
        """Fewer bytes at the end of the file."""

    def reading(self) -> AbstractContextManager[Callable[[memoryview, int], int]]:
        """For many ranges in a row: a function that reads into a buffer from an offset, and gives the number of bytes.

        What was read counts only when the block ends well, since that is when a change is noticed.
        """


@dataclass(frozen=True)
class LocalFile:
    """It keeps no handle, so any number can be open and other programs are free to replace the file.

    It is never mapped: reading a mapped file that was cut kills the process.
    """

    path: Path
    size: int
    modified_ns: int
    identity: tuple[int, int]
    """Its inode and its time of change, which tell it from another file that was given its size and time."""
    tail: bytes
    """Its last bytes. While they stay in place, a larger file has only been added to, and what it held can be read."""

    @classmethod
    def at(cls, path: Path) -> LocalFile:
        with open(path, "rb", buffering=0) as handle:
            status = os.fstat(handle.fileno())
            return cls(
                path, status.st_size, status.st_mtime_ns, _identity(status), _bytes_before(status.st_size, handle)
            )

    @property
    def version(self) -> tuple[object, ...]:
        return os.path.realpath(self.path), self.size, self.modified_ns, self.identity, self.tail

    def check_unchanged(self) -> None:
        try:
            status = os.stat(self.path)
            if self._differs(status) or (_identity(status) != self.identity and self.at(self.path).tail != self.tail):
                raise self._changed()
        except OSError:
            raise self._changed() from None

    def read(self, offset: int, size: int) -> bytes:
        data, wanted = b"", min(size, self.size - offset)
        with self._opened() as handle:
            while len(data) < wanted and (more := read_at(handle.fileno(), wanted - len(data), offset + len(data))):
                data += more
        return data

    @contextmanager
    def reading(self) -> Iterator[Callable[[memoryview, int], int]]:
        with self._opened() as handle:
            yield partial(_read_into, handle)

    @contextmanager
    def _opened(self) -> Iterator[io.FileIO]:
        try:
            with open(self.path, "rb", buffering=0) as handle:
                yield handle
                status = os.fstat(handle.fileno())
                # New permissions or a backup change the identity too, so then the last checksum decides.
                doubtful = status.st_size > self.size or _identity(status) != self.identity
                same_end = not doubtful or _bytes_before(self.size, handle) == self.tail
        except FileNotFoundError:
            raise self._changed() from None
        except OSError as error:
            raise os_error(error, self.path) from error
        if not same_end or (self._differs(status) and status.st_size <= self.size):
            raise self._changed()

    def _differs(self, status: os.stat_result) -> bool:
        return (status.st_size, status.st_mtime_ns) != (self.size, self.modified_ns)

    def _changed(self) -> FileChangedError:
        return FileChangedError("the file was changed or removed after it was opened", self.path, advice="Reload it.")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_ino, status.st_ctime_ns


def _bytes_before(end: int, handle: io.FileIO) -> bytes:
    return handle.read(end - handle.seek(max(end - _TAIL_BYTES, 0)))


def _read_into(handle: io.FileIO, target: memoryview, offset: int) -> int:
    if _preadv:
        return int(_preadv(handle.fileno(), (target,), offset))
    handle.seek(offset)
    return handle.readinto(target)


class SourceStream(io.RawIOBase):
    """A ByteSource for a library that wants a file object."""

    mode = "rb"

    def __init__(self, source: ByteSource) -> None:
        self._source, self._offset = source, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._offset = offset + (0, self._offset, self._source.size)[whence]
        return self._offset

    def readinto(self, target: Any) -> int:
        data = self._source.read(self._offset, len(target))
        target[: len(data)] = data
        self._offset += len(data)
        return len(data)
