"""What poses are usual in a dataset, and which simple change makes an odd one usual."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..sample import Array
from .alignment import FEWEST_JOINTS, Poses, Template
from .mixture import Mixture
from .screening import Screened, screen

# The logarithm of the density of a joint that could be anywhere within a few times the pose's size.
_ANYWHERE = -3.5
# As shares of the pose's diagonal: a change that is smaller is not worth a look.
_APART = 0.1
_FAR = 0.25


class Change(IntEnum):
    NONE = 0
    EXCHANGE = 1
    MOVE = 2
    TRANSPOSE = 3
    SHIFT = 4


VERDICT = np.dtype(
    [
        ("unusual", "f4"),
        # The best of the changes that were tried.
        ("change", "u1"),
        # The slots that are exchanged, the slot that is moved, or the row of `UsualPoses.shifts`.
        ("first", "i4"),
        ("second", "i4"),
        ("place", "c16"),
        # What the change gains beyond its threshold. Above 0, the pose is odd.
        ("evidence", "f4"),
        # How much better it is than the next best, or than no change.
        ("lead", "f4"),
    ]
)


class Trials(NamedTuple):
    """One kind of change to some poses. `first` and `second` are as in a VERDICT."""

    change: Change
    rows: Array
    first: Array
    second: Array


@dataclass(frozen=True, eq=False)
class UsualPoses:
    slots: Array
    """The joints that are labelled often enough to learn from. `pairs` and the distributions count among these."""
    pairs: Array
    """Those that may have been exchanged."""
    shifts: Array
    """Orders of all the slots."""
    template: Template
    broad: Mixture
    """One component, which picks the changes that are worth trying."""
    fine: Mixture
    rare: float
    """How unusual a pose must be for its order to be in doubt."""
    thresholds: Mapping[Change, float]
    """The logarithm of how many times likelier each change must make a pose."""

    def judge(self, poses: Poses) -> Array:
        """A VERDICT for each, which does not depend on the others."""
        verdicts = np.zeros(len(poses.points), VERDICT)
        if len(rows := poses.only(self.slots).with_shape()):
            verdicts[rows] = self._judge(poses.take(rows))
        return verdicts

    def log_density(self, poses: Poses, counts: Array) -> Array:
        """Of poses that have `counts` joints. Those of them that are left out or not learnt could be anywhere."""
        densities, known = np.full(len(counts), -np.inf), poses.only(self.slots)
        rows = known.with_shape(FEWEST_JOINTS - 1)
        aligned, counts = self.template.align(known.take(rows)), counts[rows]
        shapes = self.fine.log_density(aligned) + _ANYWHERE * (counts - aligned.labelled.sum(axis=1))
        densities[rows] = shapes - (2 * counts - 2) * np.log(np.abs(aligned.factors))
        return densities

    def changed(self, poses: Poses, trials: Trials) -> Poses:
        """A joint that is to be moved is left out."""
        change, rows, first, second = trials
        chosen, each = poses.take(rows), np.arange(len(rows))
        points, labelled, aspects = chosen
        if change is Change.TRANSPOSE:
            return chosen.transposed()
        if change is Change.SHIFT:
            orders = each[:, None], self.shifts[first]
            return Poses(points[orders], labelled[orders], aspects)
        if change is Change.EXCHANGE:
            points[each, first], points[each, second] = points[each, second], points[each, first]
        else:
            labelled[each, first] = False
        return chosen

    def _judge(self, poses: Poses) -> Array:
        known = poses.only(self.slots)
        screened = screen(known, self.template, self.broad, self.pairs)
        verdicts = np.zeros(len(known.points), VERDICT)
        verdicts["unusual"] = screened.unusual
        if not (all_trials := [each for each in self._trials(known, screened) if len(each.rows)]):
            return verdicts
        rows = np.concatenate([each.rows for each in all_trials])
        tried, counts, before = np.unique(rows), poses.labelled.sum(axis=1), np.zeros(len(verdicts))
        before[tried] = self.log_density(poses.take(tried), counts[tried])
        results = np.concatenate([self._results(poses, each, counts, before) for each in all_trials])
        ranked = np.lexsort((-results["evidence"], rows))
        rows, results = rows[ranked], results[ranked]
        rivals = np.append(np.where(rows[1:] == rows[:-1], results["evidence"][1:], 0), 0)
        results["lead"], results["unusual"] = results["evidence"] - np.maximum(rivals, 0), screened.unusual[rows]
        verdicts[tried] = results[np.searchsorted(rows, tried)]
        return verdicts

    def _results(self, poses: Poses, trials: Trials, counts: Array, before: Array) -> Array:
        change, rows, first, second = trials
        results, changed = np.zeros(len(rows), VERDICT), self.changed(poses, trials)
        results["change"], results["first"], results["second"] = change, first, second
        results["evidence"] = self.log_density(changed, counts[rows]) - before[rows] - self.thresholds[change]
        if change is Change.MOVE and len(odd := np.flatnonzero(results["evidence"] > 0)):
            filled = self.fine.completed(self.template.align(changed.take(odd).only(self.slots)))
            results["place"][odd] = places = filled[np.arange(len(odd)), self.slots.searchsorted(first[odd])]
            is_near = np.abs(places - changed.points[odd, first[odd]]) < _FAR * changed.take(odd).diagonals()
            results["evidence"][odd[is_near]] = 0
        return results

    def _trials(self, known: Poses, screened: Screened) -> Iterator[Trials]:
        (points, labelled, _), (left, right) = known, self.pairs.T
        # The broad component sees less than the mixture. It is kind to a move, which it places at the very best.
        gates = {change: threshold / 2 for change, threshold in self.thresholds.items()}
        least = _APART * known.diagonals()[:, None]
        apart = labelled[:, left] & labelled[:, right] & (np.abs(points[:, left] - points[:, right]) > least)
        rows, pairs = _two_best(np.where(apart, screened.exchanges, -np.inf), gates[Change.EXCHANGE] - 2)
        yield Trials(Change.EXCHANGE, rows, self.slots[left[pairs]], self.slots[right[pairs]])
        far = labelled & (np.abs(screened.places - points) > 2 * least)
        rows, joints = _two_best(np.where(far, screened.moves, -np.inf), gates[Change.MOVE] + 1)
        yield Trials(Change.MOVE, rows, self.slots[joints], self.slots[joints])
        rows = np.flatnonzero(screened.transposed > 0)
        yield Trials(Change.TRANSPOSE, rows, np.zeros_like(rows), np.zeros_like(rows))
        rows = np.flatnonzero(screened.unusual > self.rare)
        for number in range(len(self.shifts)):
            yield Trials(Change.SHIFT, rows, np.full_like(rows, number), np.zeros_like(rows))


def _two_best(gains: Array, least: float) -> tuple[Array, Array]:
    """The row and column of each row's largest above `least`, and of its second largest where that is a rival."""
    some = np.flatnonzero((gains > least).any(axis=1))
    columns = np.argsort(-gains[some], axis=1, kind="stable")[:, :2]
    top = gains[some[:, None], columns]
    rows, ranks = np.nonzero((top > least) & (top >= top[:, :1] / 2))
    return some[rows], columns[rows, ranks]
