"""Look at a build's records before it runs."""

from __future__ import annotations

import random
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, TypeVar

from ..output.items import are_named, at_hand, picked, records_in, size_of
from ..output.plan import Item, Output, Payloads, Reject
from ..records.example import parse
from ..records.framing import OVERHEAD
from ..records.record_file import Compression
from ..run.jobs import Job
from ..sample import COLOUR_MODES, Picture
from ..schema.schema import Content, Schema
from .planner import Build

T = TypeVar("T")
_SHOWN = 40
QUICK_SECONDS, THOROUGH_SECONDS = 0.5, 5.0
_ITEMS = range(8, 1000)
# However slow they are, this many records are tried, so that a small source is always seen whole.
_LEAST_RECORDS = 48
_MOST_RECORDS = 20_000
_CLIPS = 12
# Their trainers resize and crop for themselves.
_ANY_SIZE = ("detection", "deeplab", "hmr")


@dataclass(frozen=True)
class Mixture:
    """A way in which the pictures differ, and the options that would make them alike."""

    what: str
    counts: Sequence[tuple[str, int]]
    cure: Mapping[str, Any]


@dataclass(frozen=True)
class Preview:
    """The figures are estimates, from the items that were tried."""

    build: Build
    contents: Sequence[Content]
    """Records that were encoded and decoded again."""
    rejects: Sequence[Reject]
    """Some that will be left out, with their samples."""
    splits: Mapping[str, int]
    """The records that each will get."""
    left_out: int
    is_exact: bool
    """Every record was tried."""
    size: int
    mixtures: Sequence[Mixture]

    @property
    def records(self) -> int:
        return sum(self.splits.values())


class _Spread(list[T]):
    """Keeps from `room` to twice as many of what it is offered, evenly spaced."""

    def __init__(self, room: int) -> None:
        super().__init__()
        self._room, self._offered, self._step = room, 0, 1

    def offer(self, value: T) -> None:
        if self._room and self._offered % self._step == 0:
            self.append(value)
            if len(self) == 2 * self._room:
                del self[1::2]
                self._step *= 2
        self._offered += 1

    def evenly(self) -> list[T]:
        count = min(len(self), self._room)
        return [self[place * len(self) // count] for place in range(count)]


@dataclass
class _Trial:
    """Of the start of one item, or all of it."""

    item: Item
    payloads: _Spread[bytes]
    rejects: _Spread[Reject]
    written: int = 0
    left_out: int = 0
    stored: int = 0
    is_whole: bool = True

    @property
    def weight(self) -> float:
        """How many records each that was tried stands for."""
        return 1 if self.is_whole else max(self.item.records / max(self.written + self.left_out, 1), 1)


@dataclass
class _Trials:
    build: Build
    items: Sequence[Item]
    job: Job
    trials: list[_Trial] = field(default_factory=list)
    looks: Counter[tuple[str, int, tuple[int, int]]] = field(default_factory=Counter)
    _schema: Schema | None = None

    def run(self, seconds: float) -> None:
        items, deadline = self.items, time.monotonic() + seconds
        # Neighbouring frames look alike, so one clip does not fill the grid.
        room, tried, shown, shown_bad = -(-_SHOWN // min(len(items), _CLIPS)), 0, 0, 0
        for item in at_hand(items, random.Random(0).sample(range(len(items)), min(len(items), _ITEMS.stop)), self.job):
            if len(self.trials) >= _ITEMS.start and tried >= _LEAST_RECORDS and time.monotonic() > deadline:
                break
            trial = _Trial(item, _Spread(room if shown < _SHOWN else 0), _Spread(room if shown_bad < _SHOWN else 0))
            self._try(trial, _LEAST_RECORDS // min(len(items), _ITEMS.start), seconds / min(len(items), _CLIPS))
            self.trials.append(trial)
            tried += trial.written + trial.left_out
            shown, shown_bad = shown + len(trial.payloads.evenly()), shown_bad + len(trial.rejects.evenly())
            self.job.advance()

    def _try(self, trial: _Trial, least: int, seconds: float) -> None:
        compressed, due = self.build.recipe.options["compression"] != Compression.NONE, time.monotonic() + seconds
        for output in _one_by_one(self.build.converter([trial.item])):
            self.job.check()
            done = trial.written + trial.left_out
            if least <= done < trial.item.records and (done >= _MOST_RECORDS or time.monotonic() > due):
                trial.is_whole = False
                return
            if isinstance(output, Reject) and not output.kept:
                trial.left_out += output.frames
                trial.rejects.offer(replace(output, origin=trial.item.name))
            elif isinstance(output, bytes):
                trial.stored += OVERHEAD + len(zlib.compress(output, 1) if compressed else output)
                trial.payloads.offer(output)
                trial.written += 1
                if trial.written <= _ITEMS.start:
                    self._schema = self._schema or Schema([parse(output)], self.build.manifest)
                    self.looks.update(map(_look, self._schema.content(output).sample.images[:1]))


def preview(build: Build, job: Job, seconds: float = QUICK_SECONDS) -> Preview:
    """A clip can only be read from its start, so more `seconds` reach further into each."""
    job.begin("Trying some items")
    # A build that adds to a dataset takes only some of the source.
    items = build.addition.items if build.addition else build.inventory.items
    found = _Trials(build, items, job)
    if items:
        found.run(seconds)
    trials = found.trials
    written = sum(each.written * each.weight for each in trials)
    lost = sum(each.left_out * each.weight for each in trials)
    is_exact = len(trials) == len(items) and all(each.is_whole for each in trials)
    scale = 1 if len(trials) == len(items) else build.plan.records / max(written + lost, 1)
    # Where records keep their files' size, the listing tells more than the few that were tried.
    read = 0 if build.recipe.options.get("size") else sum(each.item.size for each in trials)
    size = sum(each.stored * each.weight for each in trials)
    size *= size_of(items) / read if read else scale
    payloads = _in_turn([each.payloads.evenly() for each in trials])
    schema = Schema([parse(payload) for payload in payloads], build.manifest)
    listed = [each for each in build.plan.rejects if not each.kept]
    rejects = _in_turn([*(each.rejects.evenly() for each in trials), listed[:_SHOWN]])
    left_out = round(lost * scale) + sum(each.frames for each in listed)
    usable = build.recipe.options.keys() - set(build.inventory.idle)
    mixtures = [each for each in _mixtures(found.looks) if each.cure.keys() <= usable]
    contents = [schema.content(payload) for payload in payloads]
    is_cropped = build.recipe.options.get("crop") and any(each.sample.poses for each in contents)
    if build.manifest.layout in _ANY_SIZE or is_cropped or build.recipe.options.get("size"):
        mixtures = [each for each in mixtures if "size" not in each.cure]
    splits = _by_split(build, trials, written / max(written + lost, 1))
    return Preview(build, contents, rejects, splits, left_out, is_exact, round(size), mixtures)


def _one_by_one(outputs: Iterable[tuple[Item, Output]]) -> Iterator[Output]:
    for _, output in outputs:
        yield from output if isinstance(output, Payloads) else (output,)


def _by_split(build: Build, trials: Sequence[_Trial], share: float) -> dict[str, int]:
    """Of an item that was not tried, this `share` is expected to be written."""
    tried, splits = {each.item.name: each.written * each.weight for each in trials}, dict[str, float]()
    for shard in build.plan.shards:
        own = picked(shard.items, are_named(shard.items, tried))
        expected = sum(tried[item.name] for item in own) + (shard.records - records_in(own)) * share
        splits[shard.split] = splits.get(shard.split, 0) + expected
    return {name: round(count) for name, count in splits.items()}


def _in_turn(lists: Sequence[Sequence[T]]) -> list[T]:
    return [each for turn in zip_longest(*lists) for each in turn if each is not None][:_SHOWN]


def _look(picture: Picture) -> tuple[str, int, tuple[int, int]]:
    return picture.format, picture.channels, (picture.width, picture.height)


def _mixtures(looks: Counter[tuple[str, int, tuple[int, int]]]) -> list[Mixture]:
    formats = Counter(look[0].upper() for look in looks.elements())
    channels = Counter(COLOUR_MODES.get(look[1], str(look[1])) for look in looks.elements())
    sizes = Counter("{}x{}".format(*look[2]) for look in looks.elements())
    found = []
    if len(formats) > 1:
        found.append(Mixture("formats", formats.most_common(), {"encoding": formats.most_common(1)[0][0].lower()}))
    if len(channels) > 1:
        found.append(Mixture("channels", channels.most_common(), {"rgb": True}))
    if len(sizes) > 1:
        usual, count = sizes.most_common(1)[0]
        found.append(Mixture("sizes", sizes.most_common(), {"size": usual if 2 * count > sizes.total() else "224x224"}))
    return found
