"""Seek points of a gzip file that outlast the process. Python's own decoder cannot save its state."""

from __future__ import annotations

import logging
import threading
from pathlib import Path
from typing import Any

from ...run.jobs import Job
from ...storage import cache
from ...storage.source import SourceStream
from ..record_file import RecordFile

# Below this size, inflating from the start is quick enough.
MIN_FILE_BYTES = 4 << 20
_MAX_POINTS = 512
_STEP = 16 << 20
log = logging.getLogger(__name__)


def _points_path(file: RecordFile) -> Path:
    return cache.cache_path(".gzidx", *file.source.version)


def _open(file: RecordFile, **options: object) -> Any:
    from indexed_gzip import IndexedGzipFile

    # Records carry checksums of their own.
    return IndexedGzipFile(
        SourceStream(file.source), drop_handles=False, skip_crc_check=True, buffer_size=1 << 16, **options
    )


def has_points(file: RecordFile) -> bool:
    return file.size >= MIN_FILE_BYTES and cache.find(_points_path(file))


def save_points(file: RecordFile, content_size: int, job: Job) -> None:
    """Only for a stream that is known to be sound."""
    try:
        with _open(file, spacing=max(1 << 20, content_size // _MAX_POINTS)) as stream:
            for offset in range(0, content_size, _STEP):
                stream.seek(offset)
                job.advance(min(_STEP, content_size - offset))
            stream.seek(content_size - 1)
            cache.store(_points_path(file), lambda part: stream.export_index(str(part)))
    except (OSError, ValueError) as error:
        log.info("No seek points for %s: %s", file.path, error)


class PointedGzip:
    """Raises OSError or ValueError when the saved points cannot be used."""

    def __init__(self, file: RecordFile) -> None:
        self._file = file
        self._stream = _open(file, index_file=str(_points_path(file)))
        self._lock = threading.Lock()

    def read(self, offset: int, size: int) -> bytes:
        self._file.source.check_unchanged()
        with self._lock:
            self._stream.seek(offset)
            data: bytes = self._stream.read(size)
        return data
