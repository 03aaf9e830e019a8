"""The contents of record files, whatever their compression."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Iterator

from ..record_file import Compression, RecordFile
from .gzip_points import PointedGzip, has_points
from .inflate import Inflater

_MAX_DECODERS = 6
_STEP = 1 << 20


class Streams:
    """Keeps the decoders of the compressed files that were read last. Safe to share between threads."""

    def __init__(self) -> None:
        self._decoders: OrderedDict[RecordFile, Inflater | PointedGzip] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, file: RecordFile, offset: int, size: int) -> bytes:
        """Bytes of the uncompressed contents; fewer at their end."""
        if file.compression is Compression.NONE:
            return file.source.read(offset, size)
        try:
            return self._decoder(file).read(offset, size)
        except (OSError, ValueError):
            return self.inflater(file).read(offset, size)

    def fill(self, file: RecordFile, offset: int, target: memoryview) -> Iterator[int]:
        """Read into `target`, with zeros past the end. Tells how far it has come after each step.

        A step is small enough that what it read is still in the processor's cache.
        """
        filled = 0
        if file.compression is Compression.NONE:
            with file.source.reading() as read_into:
                while filled < len(target) and (more := read_into(target[filled : filled + _STEP], offset + filled)):
                    yield (filled := filled + more)
        while size := min(len(target) - filled, _STEP):
            target[filled : filled + size] = self.read(file, offset + filled, size).ljust(size, b"\0")
            yield (filled := filled + size)

    def inflater(self, file: RecordFile) -> Inflater:
        """The decoder that also tells how the stream ends."""
        with self._lock:
            decoder = self._decoders.get(file)
            if not isinstance(decoder, Inflater):
                decoder = Inflater(file)
            self._keep(file, decoder)
            return decoder

    def _decoder(self, file: RecordFile) -> Inflater | PointedGzip:
        with self._lock:
            decoder = self._decoders.get(file) or (PointedGzip(file) if has_points(file) else Inflater(file))
            self._keep(file, decoder)
            return decoder

    def _keep(self, file: RecordFile, decoder: Inflater | PointedGzip) -> None:
        self._decoders[file] = decoder
        self._decoders.move_to_end(file)
        if len(self._decoders) > _MAX_DECODERS:
            self._decoders.popitem(last=False)
