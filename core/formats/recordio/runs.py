"""Items that are runs of RecordIO records, each of which has a class of its own."""

from __future__ import annotations

import math
import random
import struct
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...output.plan import Item, Reject
from ...run.jobs import Job
from ...sample import Array, Label, Sample
from ..common.classing import Classing, Moves, Trial, about_dropped
from ..source import Inventory, Reader

LABEL_ARRAY = "label_array"
"""The key of labels that are more than one class number."""
ROW = struct.Struct("=4q")
"""An item's data has one for each record: its file, its number there, its offset and its size."""


def run_of(rows: Array, paths: Sequence[Path], split: str, label: float) -> Item:
    name, number = f"{paths[rows[0, 0]].name}#{rows[0, 1]}", int(label) if math.isfinite(label) else None
    return Item(name, int(rows[:, 3].sum()), split, label=number, records=len(rows), data=rows.tobytes())


def drawn_order(count: int, seed: int) -> Array:
    # Python promises to keep this generator's sequence, which NumPy does not for its own.
    return np.argsort(np.frombuffer(random.Random(seed).randbytes(4 * count), "<u4"), kind="stable")


@dataclass(frozen=True)
class InRuns(Classing):
    paths: Sequence[Path] = ()
    labels: Sequence[Array] = ()
    """For each file, the class of each record by its number, or NaN."""

    def _table(self, items: Sequence[Item]) -> tuple[Array, Array]:
        """The rows of all these items, and their classes."""
        rows = np.frombuffer(b"".join(item.data for item in items), np.int64).reshape(-1, 4)
        starts = np.cumsum([0, *map(len, self.labels)])
        return rows, np.concatenate(self.labels)[starts[rows[:, 0]] + rows[:, 1]]

    def counts(self, inventory: Inventory) -> Counter[int]:
        labels = self._table(inventory.items)[1]
        numbers, counts = np.unique(labels[np.isfinite(labels)].astype(np.int64), return_counts=True)
        return Counter(dict(zip(numbers.tolist(), counts.tolist(), strict=True)))

    def candidates(self, inventory: Inventory, trial: Trial, job: Job) -> list[tuple[Item, Collection[int]]]:
        """Single records, and no more than can be needed, as there may be millions."""
        found = []
        for split in dict.fromkeys(item.split for item in inventory.items):
            rows, labels = self._table([item for item in inventory.items if item.split == split])
            order = drawn_order(len(rows), trial.seed)
            by_class = np.argsort(labels[order], kind="stable")
            ranks, ascending = np.empty(len(rows), np.int64), labels[order][by_class]
            ranks[by_class] = np.arange(len(rows)) - ascending.searchsorted(ascending)
            if trial.each:
                places = order[ranks < trial.each]
            else:
                # A split's share of the candidates is its share of the trial set.
                share = -(-trial.total * len(rows) // sum(item.records for item in inventory.items))
                places = np.union1d(order[:share], order[ranks == 0][: trial.total])
            for place in np.sort(places).tolist():
                job.check()
                found.append(run_of(rows[place : place + 1], self.paths, split, labels[place]))
        return [(item, self.classes_of(item)) for item in found]

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        rows, olds = self._table(inventory.items)
        stays = ~np.isin(olds, [old for old, new in moves.numbers.items() if new is None])
        items, end = [], 0
        for item in inventory.items:
            job.check()
            start, end = end, end + item.records
            if len(kept := rows[start:end][stays[start:end]]):
                label = None if item.label is None else moves.new(item.label)
                items.append(run_of(kept, self.paths, item.split, math.nan if label is None else label))
        changed = {old: new for old, new in moves.numbers.items() if new not in (old, None)}
        moves = Moves(changed, moves.names)
        return replace(
            inventory,
            items=items,
            read=_Renumbered(inventory.read, moves),
            warnings=[*inventory.warnings, *about_dropped(int(np.count_nonzero(~stays)))],
            classing=replace(self, labels=[_moved(each, moves) for each in self.labels]),
        )


def _moved(labels: Array, moves: Moves) -> Array:
    olds, places = np.unique(labels, return_inverse=True)
    news: Array = np.array([moves.new(old) for old in olds.tolist()], np.float64)[places]
    return news


@dataclass(frozen=True)
class _Renumbered:
    read: Reader
    moves: Moves

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        for each in self.read(item):
            if isinstance(each, Sample) and (new := self.moves.new(each.labels[0].id or 0)) is not None:
                # The class is the first of an array of labels.
                arrays = {key: np.append(np.float32(new), array[1:]) for key, array in each.arrays.items()}
                each = replace(each, labels=(Label(new, self.moves.names.get(new, "")),), arrays=arrays)
            yield each
