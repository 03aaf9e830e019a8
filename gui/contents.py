"""Records as `Content`, for the threads that show them."""

from __future__ import annotations

import threading

from ..core.records.dataset import Dataset
from ..core.schema.schema import Content, Schema

_LARGE_BYTES = 2 << 20


class Contents:
    """The pane, the grid and the table all ask for the current record at once, and a large one is parsed for one."""

    def __init__(self, dataset: Dataset, schema: Schema) -> None:
        self._dataset, self._schema = dataset, schema
        self._lock = threading.Lock()
        self._last: dict[int, Content] = {}

    def of(self, number: int) -> Content:
        shard, local = self._dataset.locate(number)
        if shard.size_of(local) < _LARGE_BYTES:
            return self._read(number)
        with self._lock:
            if number not in self._last:
                self._last.clear()
                self._last[number] = self._read(number)
            return self._last[number]

    def _read(self, number: int) -> Content:
        return self._schema.content_of(self._dataset.read(number))
