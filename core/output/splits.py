"""Share items out among splits."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..run.jobs import Job
from ..sample import Array
from .items import Coded, Item, Rows, picked, splits_of

DEFAULT_SPLIT = "train"
Group = TypeVar("Group")
_RUN = 1 << 15


def split_items(
    items: Sequence[Item], shares: Mapping[str, float], seed: int, job: Job, stratify: bool = False
) -> dict[str, Sequence[Item]]:
    """Share out the items that have no split of their own. Each split keeps the order of `items`."""
    names, own = list(shares) or [DEFAULT_SPLIT], splits_of(items)
    names = list(dict.fromkeys([*names, *filter(None, own.counts())]))
    places = [names.index(name) if name in names else 0 for name in own.values]
    codes = np.array(places, np.min_scalar_type(len(names)))[own.codes]
    if len(shares) > 1 and (free := own.among({""})).any():
        codes[free] = _draw(picked(items, free), shares, seed, stratify, job)
    return {name: members for code, name in enumerate(names) if (members := picked(items, codes == code))}


def _draw(items: Sequence[Item], shares: Mapping[str, float], seed: int, stratify: bool, job: Job) -> Array:
    """Each item's place among the shares."""
    if isinstance(items, Rows):
        return _shared_out(np.broadcast_to(1, len(items)), shares, seed, job, items.labels if stratify else None)
    groups = Coded.of(item.group or item.name for item in items)
    labels = Coded.of({item.group or item.name: item.label for item in items}.values()) if stratify else None
    drawn: Array = _shared_out(np.bincount(groups.codes), shares, seed, job, labels)[groups.codes]
    return drawn


def split_additions(
    items: Sequence[Item],
    shares: Mapping[str, float],
    seed: int,
    job: Job,
    stratify: bool,
    groups: Mapping[str, Sequence[str]],
    counts: Iterable[tuple[str, int | None, int]],
) -> dict[str, list[Item]]:
    """Like `split_items`, for a dataset that has these `groups` by split, and these `counts` by split and class."""
    shares = shares or {DEFAULT_SPLIT: 1.0}
    drawn = {group: split for split, names in groups.items() for group in names}
    owed = dict.fromkeys(shares, 0.0)
    owed_of_class: defaultdict[int | None, dict[str, float]] = defaultdict(lambda: dict.fromkeys(shares, 0.0))

    def book(label: int | None, size: int, split: str = "") -> str:
        accounts = [owed, owed_of_class[label]] if stratify else [owed]
        for account in accounts:
            for name, share in shares.items():
                account[name] += share * size
        split = split or max(shares, key=lambda name: sum(account[name] for account in accounts))
        for account in accounts:
            account[split] -= size
        return split

    free = [item for item in items if not item.split]
    joining = [(drawn[item.group], item.label, 1) for item in free if item.group in drawn]
    for split, label, count in (*counts, *joining):
        if split in shares:
            book(label, count, split)
    labels = {item.group or item.name: item.label for item in free if item.group not in drawn}
    sizes, order = Counter(item.group or item.name for item in free), list(labels)
    random.Random(f"split {seed}").shuffle(order)
    for group in order:
        job.check()
        drawn[group] = book(labels[group], sizes[group])
    splits: dict[str, list[Item]] = {name: [] for name in shares}
    for item in items:
        splits.setdefault(item.split or drawn[item.group or item.name], []).append(item)
    return {name: members for name, members in splits.items() if members}


def share_out(sizes: Mapping[Group, int], shares: Mapping[str, float], seed: int, job: Job) -> dict[Group, str]:
    """Each group's split."""
    drawn = Coded(list(shares), _shared_out(np.array(list(sizes.values()), np.int64), shares, seed, job))
    return dict(zip(sizes, drawn.listed(), strict=True))


def _shared_out(
    sizes: Array, shares: Mapping[str, float], seed: int, job: Job, labels: Coded[int | None] | None = None
) -> Array:
    """Each group's place among the shares. With `labels`, each class is shared out in proportion too."""
    order = np.arange(len(sizes), dtype=np.uint32)
    random.Random(f"split {seed}").shuffle(order.data)  # type: ignore[arg-type]
    if labels is not None:
        order = _by_class(order, labels)
    # Each group goes to the split that is owed most, so any run of groups is shared out in proportion.
    owed, parts = [0.0] * len(shares), list(enumerate(shares.values()))
    drawn, used = np.zeros(len(sizes), np.min_scalar_type(len(shares))), Counter[int]()
    for start in range(0, len(order), _RUN):
        job.check()
        chosen = []
        for size in sizes[run := order[start : start + _RUN]].tolist():
            for place, share in parts:
                owed[place] += share * size
            chosen.append(most := owed.index(max(owed)))
            owed[most] -= size
        drawn[run] = chosen
        used.update(chosen)
    for place in range(len(shares)):
        if not used[place] and (spare := next((each for each in order if used[drawn[each]] > 1), None)) is not None:
            used.subtract([drawn[spare]])
            drawn[spare], used[place] = place, 1
    return drawn


def _by_class(order: Array, labels: Coded[int | None]) -> Array:
    """A stable sort, with no class last. NumPy's own would take sixteen bytes for each group."""
    ranked = sorted(set(labels.values), key=lambda label: (label is None, label or 0))
    rank_of = {label: rank for rank, label in enumerate(ranked)}
    ranks, counts = np.array([rank_of[label] for label in labels.values]), labels.counts()
    free, result = np.cumsum([0, *(counts[label] for label in ranked)]), np.empty_like(order)
    for start in range(0, len(order), _RUN):
        own = ranks[labels.codes[run := order[start : start + _RUN]]]
        own, run = own[within := own.argsort(kind="stable")], run[within]
        result[free[own] + np.arange(len(own)) - own.searchsorted(own)] = run
        np.add.at(free, own, 1)
    return result


UNSPLIT = "data"
