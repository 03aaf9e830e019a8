"""Let each step of a build deal with several small pictures in a row.

A decoder or an encoder sweeps the processor's caches, and the Python that follows it then runs at half its speed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_MOST = 16
_PIXELS = 1 << 20


def bursts(things: Iterable[T], pixels: Callable[[T], int]) -> Iterator[list[T]]:
    burst, held = [], 0
    for thing in things:
        burst.append(thing)
        held += pixels(thing)
        if held >= _PIXELS or len(burst) == _MOST:
            yield burst
            burst, held = [], 0
    if burst:
        yield burst
