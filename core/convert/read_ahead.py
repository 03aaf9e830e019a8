"""Shuffled files that are not in memory would each wait for the disk in turn. Asked for together, they wait once."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..output.plan import Item, ManyAtOnce, Output

_RUN = 128
_BYTES_A_FILE = 1 << 18


def runs_of(items: Sequence[Item], folder: str) -> Iterator[Sequence[Item]]:
    """For items that are files in `folder`. A run is asked for ahead when the one before had to come from the disk."""
    before = _blocks_read()
    for at in range(0, len(items), _RUN):
        run, now = items[at : at + _RUN], _blocks_read()
        for item in run if now != before else ():
            _ask_for(folder + item.name)
        before = now
        yield run


@dataclass(frozen=True)
class ReadingAhead(ManyAtOnce):
    produce: Callable[[Item], Iterable[Output]]
    folder: str

    def each(self, items: Sequence[Item]) -> Iterator[Iterable[Output]]:
        return (self.produce(item) for run in runs_of(items, self.folder) for item in run)


def _blocks_read() -> int:
    """Always 0 where the system takes no advice."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_inblock


def _ask_for(path: str) -> None:
    if sys.platform == "linux":
        # Whoever reads the file meets the same error, and reports it.
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            try:
                os.posix_fadvise(descriptor, 0, _BYTES_A_FILE, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(descriptor)
