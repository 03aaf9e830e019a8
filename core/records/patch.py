"""What edits are to those who read records."""

from __future__ import annotations

from typing import Protocol

from ..sample import Array


class Patch(Protocol):
    """It never changes, and can be sent to a worker."""

    @property
    def dropped(self) -> Array:
        """The numbers of the records that are dropped by name, ascending. A rule may drop more."""

    @property
    def fingerprint(self) -> str: ...

    def within(self, numbers: range) -> Patch | None:
        """The part that can touch these records, if any."""

    def touches(self, numbers: Array) -> Array:
        """For each record, whether `apply` may change it."""

    def apply(self, number: int, payload: bytes) -> bytes | None:
        """None for a record that is dropped."""
