"""Share items out among splits."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from ..run.jobs import Job
from .plan import Item

DEFAULT_SPLIT = "train"
Group = TypeVar("Group")


def split_items(
    items: Sequence[Item], shares: Mapping[str, float], seed: int, job: Job, stratify: bool = False
) -> dict[str, list[Item]]:
    """Share out the items that have no split of their own. Each split keeps the order of `items`."""
    names = list(shares) or [DEFAULT_SPLIT]
    drawn = _draw([item for item in items if not item.split], shares, seed, stratify, job) if len(names) > 1 else {}
    splits: dict[str, list[Item]] = {name: [] for name in names}
    for item in items:
        splits.setdefault(item.split or drawn.get(item.group or item.name, names[0]), []).append(item)
    return {name: members for name, members in splits.items() if members}


def _draw(items: Sequence[Item], shares: Mapping[str, float], seed: int, stratify: bool, job: Job) -> dict[str, str]:
    sizes = Counter(item.group or item.name for item in items)
    labels = {item.group or item.name: item.label for item in items} if stratify else None
    return share_out(sizes, shares, seed, job, labels)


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


def share_out(
    sizes: Mapping[Group, int],
    shares: Mapping[str, float],
    seed: int,
    job: Job,
    labels: Mapping[Group, int | None] | None = None,
) -> dict[Group, str]:
    """Each group's split. With `labels`, each class is shared out in proportion too."""
    groups = list(sizes)
    random.Random(f"split {seed}").shuffle(groups)
    if labels is not None:
        groups.sort(key=lambda group: (labels[group] is None, labels[group] or 0))
    # Each group goes to the split that is owed most, so any run of groups is shared out in proportion.
    owed, drawn = dict.fromkeys(shares, 0.0), {}
    for group in groups:
        job.check()
        for name, share in shares.items():
            owed[name] += share * sizes[group]
        drawn[group] = chosen = max(owed, key=owed.__getitem__)
        owed[chosen] -= sizes[group]
    used = Counter(drawn.values())
    for name in shares:
        if not used[name] and (spare := next((each for each in groups if used[drawn[each]] > 1), None)) is not None:
            used.subtract([drawn[spare]])
            drawn[spare], used[name] = name, 1
    return drawn


UNSPLIT = "data"
