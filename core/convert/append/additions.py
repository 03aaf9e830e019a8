"""List what a build has written, and tell from that list what is new, changed and gone in its source."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np

from ...formats.annotation.objects import Entry
from ...formats.recordio.read import RECORDIO
from ...formats.source import Inventory
from ...output.item_list import ItemList, LeftOut
from ...output.plan import Item, Reject
from ...output.trainers import trainer_of
from ...records.manifest import Manifest
from ..recipe import Recipe
from .signatures import Signatures, traits_of

_EXAMPLES = 3


@dataclass(frozen=True)
class Addition:
    """What an append has found. The lists hold the names of items."""

    new: Sequence[str]
    changed: Sequence[str]
    gone: Sequence[str]
    manifest: Manifest
    """Of the dataset as it is."""
    listed: ItemList
    """Its items, but for the rejects that are tried again or are gone."""
    signatures: Signatures
    """Of the new items."""
    items: Sequence[Item]
    """The new ones, in the order of the source."""

    @property
    def before(self) -> dict[str, int]:
        return self.manifest.counts()

    def warnings(self) -> Iterator[str]:
        if self.changed:
            yield f"Changed or moved since the build, and kept as they were written: {_some(self.changed)}."
        if self.gone:
            yield f"Gone from the source since the build, and kept in the dataset: {_some(self.gone)}."


def _some(names: Sequence[str]) -> str:
    examples = ", ".join(names[:_EXAMPLES])
    return f"{len(names):,}, such as {examples}" if names[_EXAMPLES:] else examples


def as_stored(value: Mapping[str, Any]) -> dict[str, Any]:
    """As it is once JSON has held it."""
    stored: dict[str, Any] = json.loads(json.dumps(value))
    return stored


def empty_list(recipe: Recipe, scanned: Inventory) -> ItemList:
    options = {name: value for name, value in recipe.options.items() if value is not None}
    return ItemList(recipe.kind, str(recipe.source), as_stored(options), traits_of(scanned))


def extended(
    listed: ItemList,
    items: Sequence[Item],
    signatures: Signatures,
    splits: Iterable[tuple[str, Sequence[Item]]],
    barren: Collection[str] = (),
    rejects: Sequence[Reject] = (),
) -> ItemList:
    """With these items too. `barren` names those that gave no record, and `rejects` are of them all."""
    groups = {split: list(names) for split, names in listed.groups.items()}
    counts = Counter({(split, label): count for split, label, count in listed.counts})
    for split, members in splits:
        written = [item for item in members if item.name not in barren] if barren else members
        groups.setdefault(split, []).extend(dict.fromkeys(filter(None, map(attrgetter("group"), written))))
        counts.update({(split, label): n for label, n in Counter(map(attrgetter("label"), written)).items()})
    if listed.kind == RECORDIO.kind:
        barren = ()
    places = {item.name: place for place, item in enumerate(items) if item.name in barren} if barren else {}
    left_out = {name: LeftOut(signatures.state(place), []) for name, place in places.items()}
    others = list(listed.other_rejects)
    for reject in rejects:
        (left_out[reject.origin].rejects if reject.origin in left_out else others).append(reject)
    if (trainer := trainer_of(listed.options)) and trainer.whole_ids:
        entries = (item.data for item in items if isinstance(item.data, Entry) and item.name not in barren)
        listed = replace(listed, ids=[*listed.ids, *(entry.source_id for entry in entries)])
    if places:
        signatures = picked(signatures, np.delete(np.arange(len(items)), list(places.values())).tolist())
    return replace(
        listed,
        names=[*listed.names, *signatures.names],
        files=np.concatenate([listed.files, signatures.files]),
        contents=np.concatenate([listed.contents, signatures.contents]),
        groups=groups,
        counts=[(split, label, count) for (split, label), count in counts.items()],
        left_out=[*listed.left_out, *left_out.values()],
        other_rejects=others,
    )


def picked(signatures: Signatures, places: Sequence[int]) -> Signatures:
    names, columns = signatures.names, (signatures.files, signatures.marks, signatures.contents)
    files, marks, contents = (column[list(places)] for column in columns)
    return Signatures([names[place] for place in places], files, marks, contents, signatures.are_rows)


class Comparison:
    """Pairs the items that were written with those that the source holds now, the surest pairs first."""

    def __init__(self, listed: ItemList, now: Signatures, same_source: bool, retry: bool) -> None:
        """With `retry`, what was left out counts as new even if it has not changed."""
        self._old = list(zip(listed.names, listed.files.tolist(), listed.contents.tolist(), strict=True))
        self._now = list(zip(now.names, now.files.tolist(), now.contents.tolist(), strict=True))
        self._lost = list(range(len(self._old)))
        self.new = list(range(len(self._now)))
        """Places among the items of now."""
        self._pair(lambda name, files, content: (name, files, content))
        changed = []
        if now.are_rows:
            changed += [new for old, new in self._pair(lambda *each: each[2]) if self._old[old][1] != self._now[new][1]]
        self.recognised = len(self._now) - len(self.new)
        # Two tables both have a line 2.
        if same_source or not now.are_rows or now.files.any():
            changed += [new for _, new in self._pair(lambda name, *_: name)]
        self.left_out = [] if retry else self._unchanged(listed.left_out, now)
        """Those that would be left out again."""
        # A file keeps its size and time when it is moved. So may other files of one archive share theirs.
        uses = Counter(files for _, files, _ in self._old) if self._lost and self.new else Counter()
        moved = self._pair(lambda name, files, _: files and (files, uses[files] > 1 and name.rpartition("/")[2]))
        self.changed = [now.names[place] for place in sorted([*changed, *(new for _, new in moved)])]
        self.gone = [listed.names[place] for place in self._lost]

    def _pair(self, key_of: Callable[[str, int, int], Hashable]) -> list[tuple[int, int]]:
        waiting: dict[Hashable, list[int]] = {}
        for old in reversed(self._lost):
            if key := key_of(*self._old[old]):
                waiting.setdefault(key, []).append(old)
        pairs = [(olds.pop(), new) for new in self.new if (olds := waiting.get(key_of(*self._now[new])))]
        paired_old, paired_new = {old for old, _ in pairs}, {new for _, new in pairs}
        self._lost = [old for old in self._lost if old not in paired_old]
        self.new = [new for new in self.new if new not in paired_new]
        return pairs

    def _unchanged(self, left_out: Sequence[LeftOut], now: Signatures) -> list[LeftOut]:
        waiting: dict[str, list[LeftOut]] = {}
        for each in left_out:
            waiting.setdefault(each.state, []).append(each)
        same = {place: alike.pop(0) for place in self.new if waiting and (alike := waiting.get(now.state(place)))}
        self.new = [place for place in self.new if place not in same]
        return list(same.values())
