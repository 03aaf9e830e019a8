"""What a format is to the runner. Workers turn items into pieces, and a Sink turns each shard's pieces into files."""

from __future__ import annotations

import uuid
from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from ..records.framing import FOOTER, HEADER
from ..run.jobs import Job
from .plan import Reject, ShardPlan


@dataclass(frozen=True)
class Piece:
    """A plain TFRecord file with the payloads of some of a shard's items."""

    shard: int
    number: int
    path: Path
    keep: bool = False
    """A task that reads it may be run twice, so it must be left as it is."""
    lengths: array[int] = field(default_factory=lambda: array("I"))
    rejects: list[Reject] = field(default_factory=list)
    tallies: Counter[str] = field(default_factory=Counter)

    def fresh_path(self) -> Path:
        """A cluster may run a task twice, so each attempt writes to names of its own and reports them."""
        return self.path.with_name(f"{self.shard}-{uuid.uuid4().hex[:16]}.part")

    def payloads(self) -> Iterator[bytes]:
        """Uses the piece up."""
        with open(self.path, "rb") as file:
            for length in self.lengths:
                yield file.read(length)[HEADER.size : -FOOTER.size]
        self.path.unlink()


class Sink(ABC):
    in_order: ClassVar[bool] = False
    """It must see all records in order, to name or number things across them.

    Such a sink gets one writer, the runner's own thread, and each piece as soon as it is made. Any other is sent to a
    worker with each shard, once that shard's pieces are all there.
    """

    def open(self, folder: Path) -> None:  # noqa: B027
        """Called once, before any `write`."""

    @abstractmethod
    def write(self, shard: ShardPlan, pieces: Iterable[Piece], job: Job) -> Mapping[str, Path]:
        """Gives the finished files that the runner is to move into the folder, by their names there, in that order."""

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        """Gives the files of records that it has put in the folder itself, and tallies of what it had to change."""
        return (), {}

    def notes(self) -> Sequence[str]:
        """What users should know about the files. It is asked after `close`."""
        return ()
