"""What is to be written. Everything here follows from the items and the seed, never from the workers."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..errors import StudioError
from ..records.manifest import Manifest
from ..sample import Sample
from ..storage.stamp import Stamp
from .causes import Cause, Unfit, cause_of
from .items import Item as Item
from .items import Rows, records_in, size_of

if TYPE_CHECKING:
    from .sink import Sink

SHARD_BYTES = 200_000_000
UNSUITED = "unsuited"
_SUFFIX = re.compile(r"\.(tfrecords?|tfrec|records?)(\.(gz|zz))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Reject:
    """A row of rejected.csv."""

    source: str
    """The file."""
    item: str
    """What in it: a name, a frame number, a row."""
    reason: str
    kept: bool = False
    """The record was written all the same, and `reason` says what was done about it."""
    origin: str = ""
    """The name of the Item that gave it, which the runner fills in."""
    sample: Sample | None = field(default=None, compare=False)
    """What to show of it. It does not leave the worker: the item is read again when someone asks."""
    record: int | None = None
    """Its number in `source`, where that is a file of records."""
    code: str = ""
    """Of the finding that kept a record out of a copy, or UNSUITED when the format cannot hold it."""
    cause: Cause = Cause.OTHER
    frames: int = 1
    """How many of the planned records it stands for: all of a clip that cannot be read, or none for a repeat."""
    frame: int | None = None
    """Its number, where it is one frame of a clip."""
    remedy: Mapping[str, Any] | None = field(default=None, hash=False)
    """Options with which it is sure to be written. A number is the highest that would do."""

    @property
    def left_out(self) -> int:
        """How many records it costs."""
        return 0 if self.kept else self.frames

    def __str__(self) -> str:
        place = self.source if Path(self.source).as_posix().endswith(self.item) else f"{self.source}, {self.item}"
        return f"{'kept' if self.kept else 'left out'} {place}: {self.reason}"

    @classmethod
    def of_error(
        cls, source: str | PathLike[str], item: str, error: StudioError | OSError, otherwise: Cause = Cause.UNREADABLE
    ) -> Reject:
        """`otherwise` is the cause of an error that does not tell its own."""
        reason = error.cause if isinstance(error, StudioError) else error.strerror or str(error)
        remedy = error.remedy if isinstance(error, Unfit) else None
        return cls(str(source), item, reason, cause=cause_of(error, otherwise), remedy=remedy)

    @classmethod
    def of_record(cls, file: str | Path, record: int | None, code: str, reason: str, kept: bool = False) -> Reject:
        """Without `record`, of the whole file."""
        item = Path(file).name if record is None else f"record {record}"
        return cls(str(file), item, reason, kept, record=record, code=code)


class Tally(str):
    """Something that was done to a record, to be counted in the result."""


class Glimpse(NamedTuple):
    """A record that has just been written, for whoever watches."""

    payload: bytes


class Payloads(list[bytes]):
    """The records of the items from this one on, which give one each, but for those whose Reject came before."""


Output: TypeAlias = bytes | Payloads | Reject | Tally | Glimpse
Producer: TypeAlias = Callable[[Sequence[Item]], Iterable[tuple[Item, Output]]]
"""Gives the payloads and rejects of items, in order. It must be picklable, and give the same for the same item."""


@dataclass(frozen=True)
class ShardPlan:
    file: str
    """Empty where the sink names its files."""
    split: str
    items: Sequence[Item]
    mix_seed: str | None = None
    """When set, the records are shuffled within the shard: for items that give many."""
    keep_empty: bool = True
    """A numbered shard stays even without records, or the set would look incomplete."""

    @cached_property
    def records(self) -> int:
        return records_in(self.items)


@dataclass(frozen=True)
class Plan:
    shards: Sequence[ShardPlan]
    produce: Producer
    sink: Sink
    manifest: Manifest | None = None
    """For TFRecords. The runner fills in `splits` and `finished`."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Small files to put beside the shards, by name."""
    rejects: Sequence[Reject] = ()
    """Those found while listing."""
    inputs: Stamp = field(default_factory=Stamp)
    """Files that must not change while it runs, where reading them does not see to that."""

    @property
    def fingerprint(self) -> str:
        """Only a run with the same one is resumed."""
        return self.manifest.fingerprint if self.manifest else ""

    @property
    def records(self) -> int:
        return sum(shard.records for shard in self.shards)


def deal(
    splits: Mapping[str, Sequence[Item]],
    seed: int | None,
    count: int | None = None,
    one_file: str = "",
    mix: bool = False,
) -> list[ShardPlan]:
    """Shuffle each split, unless `seed` is None, and cut it into `count` shards or as many as its size asks for."""
    shards = []
    for split, members in splits.items():
        items = members if seed is None else _shuffled(members, random.Random(f"order {seed} {split}"))
        wanted = 1 if one_file else count or -(-size_of(members) // SHARD_BYTES)
        total = max(min(wanted, len(items)), 1)
        for number in range(total):
            file = f"{safe_name(split)}-{number:05d}-of-{total:05d}.tfrecord"
            if one_file:
                file = _single_name(one_file, safe_name(split) if len(splits) > 1 else "")
            part = items[len(items) * number // total : len(items) * (number + 1) // total]
            shards.append(ShardPlan(file, split, part, f"{seed} {file}" if mix and seed is not None else None))
    if len({shard.file.casefold() for shard in shards}) < len(shards):
        raise StudioError(f"the splits {', '.join(splits)} would share a file name", advice="Rename one of them.")
    return shards


def _shuffled(items: Sequence[Item], draw: random.Random) -> Sequence[Item]:
    if isinstance(items, Rows):
        numbers = items.array if isinstance(items.numbers, range) else items.array.copy()
        draw.shuffle(numbers.data)  # type: ignore[arg-type]
        return replace(items, numbers=numbers)
    draw.shuffle(listed := list(items))
    return listed


def deal_one_each(splits: Mapping[str, Sequence[Item]]) -> list[ShardPlan]:
    """A file for each item, named after it: train/run0/01/01_c1.mp4 goes to train-run0_01_c1.tfrecord."""
    shards, taken = [], set()
    for split, members in splits.items():
        for item in members:
            *folders, stem = PurePosixPath(item.name).with_suffix("").parts
            telling = [name for name in folders if name not in (split, "/") and not stem.startswith(name)]
            # The end tells most, and at four bytes a letter this much still fits a file name.
            name = wanted = f"{safe_name(split)}-{safe_name('_'.join([*telling, stem])[-50:])}"
            copy = 1
            while name.casefold() in taken:
                name = f"{wanted}-{(copy := copy + 1)}"
            taken.add(name.casefold())
            shards.append(ShardPlan(f"{name}.tfrecord", split, [item], keep_empty=False))
    return shards


def safe_name(text: str) -> str:
    """A file name that every system accepts, and that stays in its folder."""
    return re.sub(r"[^\w.-]", "_", text).strip(".") or "_"


def _single_name(name: str, split: str) -> str:
    suffix = match[0] if (match := _SUFFIX.search(name)) else ""
    return f"{name.removesuffix(suffix)}{'_' if split else ''}{split}{suffix or '.tfrecord'}"
