"""A small set of records from across a source."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ...errors import StudioError
from ...formats.common.class_options import LIMIT, LIMIT_PER_CLASS
from ...formats.common.classing import Trial
from ...formats.source import Inventory, Reader
from ...output.items import Coded, Rows, picked, records_in
from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Array, Sample
from ...storage.files import counted

# A clip is read from its start, so it is followed for only this many frames for each one that is wanted.
_REACH = 20
_POOL = 50_000
_Candidates: TypeAlias = Sequence[tuple[Item, Collection[int]]]


def trial_set(inventory: Inventory, trial: Trial, job: Job) -> Inventory:
    opened = inventory.classing.opened(inventory)
    rows = opened.items if isinstance(opened.items, Rows) else None
    candidates = _some_rows(rows, trial) if rows else _thinned(opened.classing.candidates(opened, trial, job), trial)
    if trial.each and not any(classes for _, classes in candidates):
        advice = opened.classing.cure or f"Give {LIMIT.flag}, not {LIMIT_PER_CLASS.flag}."
        raise StudioError("these records have no classes", advice=advice)
    job.begin("Planning")
    draw = _Draw(candidates, trial.seed, job)
    counts = {place: draw.items[place].records for place in draw.order}
    counts = draw.of_each_class(counts, trial.each) if trial.each else counts
    counts = draw.some(counts, trial.total) if trial.total else counts
    total = records_in(inventory.items)
    if sum(counts.values()) == total:
        return inventory
    items, whole = [], dict[str, int]()
    for place, count in sorted(counts.items()):
        item = draw.items[place]
        items.append(item._replace(records=count, size=item.size * count // item.records))
        whole |= {item.name: item.records} if count < item.records else {}
    warning = f"This is a trial set: {sum(counts.values()):,} of {counted(total, 'record')}."
    if bad := sum(not reject.kept for reject in inventory.rejects):
        warning += f" Outside it, a whole build would leave out at least {counted(bad, 'item')}."
    inventory = replace(inventory, rejects=(), warnings=[*inventory.warnings, warning])
    if rows:
        return replace(inventory, items=rows.among(items))
    return replace(inventory, items=items, read=_Part(inventory.read, whole, trial.seed))


def _thinned(candidates: _Candidates, trial: Trial) -> _Candidates:
    strata = Coded.of((item.split, tuple(own) if item.label is None else item.label) for item, own in candidates)
    return [candidates[place] for place in _pool(strata.codes, trial)]


def _some_rows(rows: Rows, trial: Trial) -> _Candidates:
    splits, labels = (Coded.of(each.values).codes[each.codes] for each in (rows.splits, rows.labels))
    splits *= len(rows.labels.values)
    splits += labels
    return [(item, () if item.label is None else (item.label,)) for item in picked(rows, _pool(splits, trial))]


def _pool(strata: Array, trial: Trial) -> Sequence[int]:
    """Drawing from a million items would take seconds. The same share of each class in each split does as well."""
    if (pool := max(_POOL, 2 * trial.total)) >= len(strata):
        return range(len(strata))
    order = strata.argsort(kind="stable")
    ranked, draw, places = strata[order], random.Random(f"pool {trial.seed}"), []
    for members in sorted(np.split(order, np.flatnonzero(ranked[1:] != ranked[:-1]) + 1), key=lambda own: own[0]):
        share = -(-pool * len(members) // len(strata))
        places += members[draw.sample(range(len(members)), min(max(share, trial.each), len(members)))].tolist()
    return sorted(places)


class _Draw:
    """Works on counts of records by an item's place, which are in an order that the seed gives."""

    def __init__(self, candidates: _Candidates, seed: int, job: Job) -> None:
        self.items = [item for item, _ in candidates]
        # Records without a class are a class of their own.
        self._classes: list[Collection[int | None]] = [classes or (None,) for _, classes in candidates]
        self._job = job
        self.order = [place for place, item in enumerate(self.items) if item.records]
        random.Random(f"trial {seed}").shuffle(self.order)

    def of_each_class(self, counts: Mapping[int, int], wanted: int) -> dict[int, int]:
        """The rarest class draws first, as its records bring others along."""
        members: dict[int | None, list[int]] = {}
        for place in counts:
            self._job.check()
            for each in dict.fromkeys(self._classes[place]):
                members.setdefault(each, []).append(place)
        taken, has = Counter[int](), Counter[int | None]()
        for each in sorted(members, key=lambda each: len(members[each])):
            self._job.check()
            while has[each] < wanted and (left := [place for place in members[each] if taken[place] < counts[place]]):
                fitting = [place for place in left if all(has[other] < wanted for other in self._classes[place])]
                pool = {place: counts[place] - taken[place] for place in fitting or left}
                for place, count in self.some(pool, wanted - has[each]).items():
                    taken[place] += count
                    has.update(dict.fromkeys(self._classes[place], count))
        return {place: taken[place] for place in counts if taken[place]}

    def some(self, counts: Mapping[int, int], wanted: int) -> dict[int, int]:
        """One record for each split and class, and the others in proportion."""
        if sum(counts.values()) <= wanted:
            return dict(counts)
        strata: dict[tuple[str, int | None], list[int]] = {}
        for place in counts:
            self._job.check()
            item = self.items[place]
            strata.setdefault((item.split, item.label), []).append(place)
        taken = Counter(self._covering(counts, wanted))
        places = [place for members in strata.values() for place in members]
        ends = np.cumsum([counts[place] - taken[place] for place in places])
        if rest := wanted - taken.total():
            steps = [(2 * step + 1) * int(ends[-1]) // (2 * rest) for step in range(rest)]
            taken.update(places[index] for index in ends.searchsorted(steps, "right").tolist())
        return dict(taken)

    def _covering(self, counts: Mapping[int, int], most: int) -> list[int]:
        """Items that show each split, then each class, then each class in each split."""
        firsts: dict[tuple[str, int | None], int] = {}
        for place in counts:
            for each in self._classes[place]:
                firsts.setdefault((self.items[place].split, each), place)
        # A class that few splits have goes first, as the others can still be had from another split.
        spread = Counter(each for _, each in firsts)
        firsts = dict(sorted(firsts.items(), key=lambda pair: spread[pair[0][1]]))
        picked: dict[int, None] = {}
        splits, classes, pairs = set[str](), set[int | None](), set[tuple[str, int | None]]()
        for new_split, new_class in ((True, True), (True, False), (False, True), (False, False)):
            for (split, each), place in firsts.items():
                is_known = (new_split and split in splits) or (new_class and each in classes) or (split, each) in pairs
                if not is_known and len(picked) < most:
                    picked[place] = None
                    splits.add(split)
                    classes.update(self._classes[place])
                    pairs.update((split, other) for other in self._classes[place])
        return list(picked)


@dataclass(frozen=True)
class _Part:
    """Gives as many records of an item as it says. A bad one counts only if no good one can take its place."""

    read: Reader
    whole: Mapping[str, int]
    """The records of the items that give only some of theirs."""
    seed: int

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        wanted, item = item.records, item._replace(records=self.whole.get(item.name, item.records))
        reach = min(item.records, _REACH * wanted)
        due = sorted(random.Random(ascii((self.seed, item.name))).sample(range(reach), wanted))
        given, bad = set[int](), list[Reject]()
        if (yield from self._pass(item, due, given, bad)):
            # The item ended before it had given enough, and good records were passed over on the way.
            yield from self._pass(item, [0] * wanted, given, None)
        missing = wanted - len(given)
        for reject in bad:
            if missing > 0:
                yield replace(reject, frames=min(reject.frames, missing))
                missing -= reject.frames

    def _pass(
        self, item: Item, due: Sequence[int], given: set[int], bad: list[Reject] | None
    ) -> Generator[Sample | Reject, None, bool]:
        """A record is taken from the position that is `due` for it on. True if another pass would give more."""
        position, passed, is_taken = 0, False, bad is not None
        for each in self.read(item):
            if isinstance(each, Reject) and (each.kept or not each.frames):
                if is_taken:
                    yield each
                continue
            if len(given) == len(due):
                break
            is_new = isinstance(each, Sample) and position not in given
            if is_taken := is_new and position >= due[len(given)]:
                given.add(position)
                yield each
            elif isinstance(each, Reject) and bad is not None and len(bad) < len(due):
                bad.append(each)
            passed |= is_new and not is_taken
            position += each.frames if isinstance(each, Reject) else 1
        return passed and len(given) < len(due)
