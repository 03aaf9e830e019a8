"""Index the second half of a large plain file on another thread. Most of indexing is reading, which threads share."""

from __future__ import annotations

import bisect
import threading
from array import array
from contextlib import suppress

from ..errors import Cancelled, StudioError
from ..run.jobs import UPDATE_INTERVAL, Job
from .framing import find_header
from .index import Index
from .record_file import RecordFile
from .scanner import BLOCK_BYTES, Scanner

MIN_FILE_BYTES = 32 << 20
# With smaller records the time goes to Python, and a second thread would only wait for its lock.
MIN_RECORD_BYTES = 1 << 10


class SecondHalf:
    """It starts at a guess, since a payload can hold what looks like a header. `adopt` proves the guess or drops it."""

    def __init__(self, file: RecordFile) -> None:
        middle = file.size // 2
        self.start = middle + (find_header(file.read(middle, BLOCK_BYTES // 4)) or 0)
        self._index = Index(array("q", [self.start]))
        self._job = Job()
        self._thread = threading.Thread(target=self._scan, args=(file,))
        self._thread.start()

    @property
    def covered(self) -> int:
        return self._index.bounds[-1] - self.start

    def _scan(self, file: RecordFile) -> None:
        scanner = Scanner(file, self._index, self._job.check)
        # The first half's scanner meets the same error, and reports it.
        with suppress(Cancelled, StudioError):
            while not (self._index.complete or self._index.damage):
                self._job.check()
                scanner.step(hurried=True)

    def has_ended(self) -> bool:
        self._thread.join(UPDATE_INTERVAL)
        return not self._thread.is_alive()

    def adopt(self, index: Index) -> None:
        """Extend `index` up to the first damage, if it has come to one of this half's records."""
        bounds = self._index.bounds
        place = bisect.bisect_left(bounds, index.bounds[-1])
        if bounds[place : place + 1] == index.bounds[-1:]:
            index.bounds.extend(bounds[place + 1 : min(self._index.damage, default=len(bounds)) + 1])

    def stop(self) -> None:
        self._job.cancel()
        self._thread.join()
