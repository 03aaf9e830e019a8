"""Arrays in .npy, .npz and IDX files, read a row at a time so that none has to fit in memory."""

from __future__ import annotations

import gzip
import math
import struct
import tempfile
import threading
import tokenize
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Literal, cast

import numpy as np

from ...errors import StudioError, naming
from ...media.arrays import npy_header
from ...run.jobs import Job
from ...sample import Array
from ...storage.pickles import load_pickle
from ...storage.stamp import note_read

_BLOCK = 1 << 20
_GZIP = b"\x1f\x8b"
_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, struct.error, tokenize.TokenError, SyntaxError)


@dataclass(frozen=True)
class Stored:
    """Where an array lies. Its first axis counts records."""

    path: str
    dtype: str
    shape: tuple[int, ...]
    offset: int = 0
    """Within the member, or within the file once it is unpacked."""
    member: str = ""
    """Of a zip file or, if `pickled`, of a dictionary."""
    packed: bool = False
    """It cannot be read in place."""
    pickled: bool = False
    by_columns: bool = False
    stride: int = 0
    """From one row to the next, where other bytes lie between."""

    @property
    def row_bytes(self) -> int:
        return math.prod(self.shape[1:]) * np.dtype(self.dtype).itemsize

    @property
    def span(self) -> int:
        return self.bytes_of(self.shape[0])

    def bytes_of(self, rows: int) -> int:
        return (rows - 1) * (self.stride or self.row_bytes) + self.row_bytes if rows else 0


@contextmanager
def _opened(path: str | Path, member: str = "") -> Iterator[IO[bytes]]:
    with naming(path), open(path, "rb") as file:
        try:
            if member:
                with zipfile.ZipFile(file) as archive, archive.open(member) as stream:
                    yield stream
            else:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(_GZIP) else file
        except (*_DAMAGE, ValueError, NotImplementedError) as error:
            raise StudioError(f"is damaged, or not what its name says ({error})") from error


def arrays_in(path: Path) -> dict[str, Stored]:
    """By name; a file that is one array has the empty name. The content decides the format, since names vary."""
    note_read(path)
    with _opened(path) as file:
        start, packed = file.read(6), isinstance(file, gzip.GzipFile)
        file.seek(0)
        if start.startswith(b"PK"):
            with zipfile.ZipFile(file) as archive:
                members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
                return {each.filename[:-4]: _member(path, archive, each, file) for each in members}
        if start == b"\x93NUMPY":
            dtype, shape, by_columns = _npy_header(file)
        elif len(start) == 6 and start[:2] == b"\0\0" and start[2] in _IDX_TYPES and start[3]:
            dtype, by_columns = _IDX_TYPES[start[2]], False
            shape = struct.unpack(f">{start[3] + 1}I", file.read(4 * start[3] + 4))[1:]
        else:
            raise StudioError("is not a .npy, .npz or IDX file", path, advice="If it is an archive, unpack it first.")
        stored = Stored(str(path), dtype, shape, file.tell(), packed=packed or by_columns, by_columns=by_columns)
        if not packed and shape and dtype != "O" and path.stat().st_size < stored.offset + stored.span:
            raise _cut_short(stored)
        return {"": stored}


def _member(path: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, file: IO[bytes]) -> Stored:
    if entry.flag_bits & 1:
        raise StudioError("is encrypted", path)
    with archive.open(entry) as stream:
        dtype, shape, by_columns = _npy_header(stream)
        offset = stream.tell()
    stored = Stored(str(path), dtype, shape, offset, entry.filename, packed=True, by_columns=by_columns)
    if shape and dtype != "O" and entry.file_size < offset + stored.span:
        raise _cut_short(stored)
    if entry.compress_type != zipfile.ZIP_STORED or by_columns:
        return stored
    file.seek(entry.header_offset + 26)
    return Stored(str(path), dtype, shape, entry.header_offset + 30 + sum(struct.unpack("<HH", file.read(4))) + offset)


def _npy_header(file: IO[bytes]) -> tuple[str, tuple[int, ...], bool]:
    """The type is O for all but plain numbers and text."""
    shape, by_columns, dtype = npy_header(file)
    return dtype.str if dtype.kind in "biufSU" and dtype.itemsize else "O", shape, by_columns and len(shape) > 1


def _cut_short(stored: Stored) -> StudioError:
    return StudioError(f"is cut short: it should hold {' x '.join(map(str, stored.shape))} values", stored.path)


class RowReader:
    """Reads rows in any order. Packed arrays are first unpacked into one temporary file, deleted with the reader."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._starts: dict[Stored, int] = {}
        self._spool: IO[bytes] | None = None

    def rows(self, stored: Stored, start: int, count: int, job: Job | None = None) -> Array:
        stride, size = stored.stride or stored.row_bytes, stored.bytes_of(count)
        if stored.packed:
            with self._lock:
                spool = self._with(stored, job or Job())
                spool.seek(self._starts[stored] + start * stride)
                data = spool.read(size)
        else:
            with open(stored.path, "rb") as file:
                file.seek(stored.offset + start * stride)
                data = file.read(size)
        if len(data) < size:
            raise _cut_short(stored)
        if stored.stride:
            data = np.ndarray((count, stored.row_bytes), np.uint8, data, strides=(stride, 1)).tobytes()
        array = np.frombuffer(data, stored.dtype).reshape(count, *stored.shape[1:])
        return array.astype(array.dtype.newbyteorder("="), copy=False)

    def _with(self, stored: Stored, job: Job) -> IO[bytes]:
        try:
            if self._spool is None:
                self._spool = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._spool.close)
            if stored not in self._starts:
                start = self._spool.seek(0, 2)
                for block in _unpacked(stored):
                    job.check()
                    self._spool.write(block)
                self._spool.flush()
                self._starts[stored] = start
        except OSError as error:
            # As an OSError it would pass for a bad item, and the build would go on to leave out every other too.
            raise RuntimeError(f"cannot unpack {stored.path} in {tempfile.gettempdir()}: {error.strerror}") from error
        return self._spool


@lru_cache(maxsize=1)
def row_reader_for(stamp: str) -> RowReader:
    """This process's RowReader for the files that `stamp` stands for."""
    return RowReader()


def _unpacked(stored: Stored) -> Iterator[bytes]:
    if stored.pickled:
        yield np.asarray(pickled_dictionary(Path(stored.path))[stored.member], stored.dtype).tobytes()
        return
    with _opened(stored.path, stored.member) as file:
        file.read(stored.offset)
        left = stored.span
        while left:
            size = left if stored.by_columns else min(left, _BLOCK)
            if len(block := file.read(size)) < size:
                raise _cut_short(stored)
            if stored.by_columns:
                block = np.frombuffer(block, stored.dtype).reshape(stored.shape, order="F").tobytes()
            yield block
            left -= size
        # The checksum is compared at the end.
        file.read(1)


def pickled_dictionary(path: Path, encoding: Literal["latin1", "bytes"] = "latin1") -> dict[str, Any]:
    note_read(path)
    found = load_pickle(path, encoding)
    if not isinstance(found, dict):
        raise StudioError("is a pickle, but not of a dictionary", path)
    return {key.decode("latin1") if isinstance(key, bytes) else str(key): value for key, value in found.items()}
