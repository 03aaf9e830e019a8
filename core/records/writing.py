"""Write framed records, compressed or not, and the text index that goes beside a plain file."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any

from .record_file import Compression

INDEX_SUFFIX = ".tfindex"
_WINDOW_BITS = {Compression.GZIP: 31, Compression.ZLIB: 15}
_HANDED_OVER_BYTES = 8 << 20


class _Outgoing(io.FileIO):
    """A file that goes to the disk as it is written, and leaves the system's cache behind it.

    Syncing it then has little left to wait for, and a large output does not push its own source out of memory.
    """

    _waiting = 0

    def write(self, data: Any, /) -> int:
        count = super().write(data)
        self._waiting += count
        if self._waiting >= _HANDED_OVER_BYTES and (advise := getattr(os, "posix_fadvise", None)):
            self._waiting = 0
            with suppress(OSError):
                advise(self.fileno(), 0, 0, getattr(os, "POSIX_FADV_DONTNEED", 0))
        return count


def open_output(path: Path, read_soon: bool = False) -> io.BufferedWriter:
    """For appending."""
    return io.BufferedWriter((io.FileIO if read_soon else _Outgoing)(path, "a"), 1 << 18)


@contextmanager
def appending(path: Path, compression: Compression) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that adds bytes to the file. They are on the disk when the block ends.

    zlib's own gzip header has no name and no time, so equal records give equal files.
    """
    with open_output(path) as file:
        if compression is Compression.NONE:
            yield file.write
        else:
            deflate = zlib.compressobj(wbits=_WINDOW_BITS[compression])
            yield lambda data: file.write(deflate.compress(data))
            file.write(deflate.flush())
        file.flush()
        os.fsync(file.fileno())


def write_index(path: Path, lengths: Iterable[int]) -> None:
    """Each record's offset and framed length, as the `tfrecord` package and DALI read them."""
    offset, rest = 0, iter(lengths)
    with open(path, "wb") as file:
        while some := list(islice(rest, 1 << 12)):
            *offsets, offset = accumulate(some, initial=offset)
            file.write(b"%d %d\n" * len(some) % tuple(chain.from_iterable(zip(offsets, some, strict=True))))
        file.flush()
        os.fsync(file.fileno())
