"""Look at a build's records while it runs. Workers import this, so it leaves the planner and the formats alone."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .plan import Glimpse, Item, Output, Payloads, Producer

_GLIMPSE_SECONDS = 0.4
_GLIMPSE_BYTES = 4 << 20


@dataclass
class Glimpsed:
    """A Producer that lets a record be seen now and then."""

    produce: Producer

    def __call__(self, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        due = 0.0
        for item, output in self.produce(items):
            yield item, output
            payload = output[0] if isinstance(output, Payloads) and output else output
            if isinstance(payload, bytes) and time.monotonic() >= due and len(payload) <= _GLIMPSE_BYTES:
                due = time.monotonic() + _GLIMPSE_SECONDS
                yield item, Glimpse(payload)
