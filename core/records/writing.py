"""Write framed records, compressed or not, and the text index that goes beside a plain file."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, chain, islice
from pathlib import Path

from .record_file import Compression

_WINDOW_BITS = {Compression.GZIP: 31, Compression.ZLIB: 15}


@contextmanager
def appending(path: Path, compression: Compression) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that adds bytes to the file.

    zlib's own gzip header has no name and no time, so equal records give equal files.
    """
    with open(path, "ab") as file:
        if compression is Compression.NONE:
            yield file.write
        else:
            deflate = zlib.compressobj(wbits=_WINDOW_BITS[compression])
            yield lambda data: file.write(deflate.compress(data))
            file.write(deflate.flush())


def write_index(path: Path, lengths: Iterable[int]) -> None:
    """Each record's offset and framed length, as the `tfrecord` package and DALI read them."""
    offset, rest = 0, iter(lengths)
    with open(path, "wb") as file:
        while some := list(islice(rest, 1 << 12)):
            *offsets, offset = accumulate(some, initial=offset)
            file.write(b"%d %d\n" * len(some) % tuple(chain.from_iterable(zip(offsets, some, strict=True))))
