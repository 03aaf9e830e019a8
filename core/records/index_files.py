"""The text index of a remote file, which saves fetching the file to learn where its records lie.

A local file is indexed faster than its index could be doubted.
"""

from __future__ import annotations

from array import array
from pathlib import Path

import numpy as np

from ..storage import cache
from ..storage.address import RemotePath
from .framing import OVERHEAD
from .index import Index
from .names import index_names
from .record_file import Compression, RecordFile


def index_file_of(file: RecordFile) -> Path | None:
    """Under our name for it, or under one that users of DALI and of the `tfrecord` package give it."""
    if not isinstance(file.path, RemotePath) or file.compression is not Compression.NONE or cache.find(_doubt(file)):
        return None
    from ..storage.remote.folders import first_there

    own = index_names(file.path.name)
    others = (stem + suffix for suffix in (".idx", ".index") for stem in (file.path.name, own[0].rpartition(".")[0]))
    return first_there([file.path.parent / name for name in dict.fromkeys((own[0], *others, own[1]))])


def read_index_file(path: Path, file: RecordFile, known: Index) -> Index | None:
    """None unless it covers the file exactly, and agrees with what is `known` of it."""
    try:
        offsets, lengths = np.array(path.read_bytes().split(), np.int64).reshape(-1, 2).T
    except (ValueError, OverflowError, PermissionError):
        return None
    bounds = np.append(0, np.cumsum(lengths))
    fits = bounds[-1] == file.size and (lengths >= OVERHEAD).all() and np.array_equal(offsets, bounds[:-1])
    if not fits or known.damage or not np.array_equal(bounds[: len(known.bounds)], known.bounds):
        return None
    return Index(array("q", bounds.tobytes()), complete=True, cached=True)


def distrust_index_file(file: RecordFile) -> None:
    if file.is_remote:
        cache.store(_doubt(file), Path.touch)


def _doubt(file: RecordFile) -> Path:
    return cache.cache_path(".no-index", *file.source.version)
