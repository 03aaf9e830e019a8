"""Learning what is usual from poses of which some are wrong."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..sample import Array, Skeleton
from .alignment import Poses, Template
from .mixture import Mixture, fit_mixture
from .screening import screen
from .skeletons import mirrored_order
from .usual import Change, Trials, UsualPoses

FEWEST_POSES = 100
MOST_JOINTS = 500
"""The work grows with their cube."""
_SAMPLE_POSES = 2500
_SAMPLE_JOINTS = 80_000
_MOST_COMPONENTS = 14
_POSES_A_VALUE = 4
_PAIRS_A_JOINT = 4
_PLANTED = 1000
# The faults that are planted, as shares of the pose's diagonal.
_STRAY = 0.4
_APART = 0.15
_PASSES = 2
_ROUNDS = 5
# A pose that comes this near to a threshold is not learnt from.
_NEARLY = 1.0
# The mean logarithm of the ratio between a squared distance and its twin's, above which the twins are none.
_LOPSIDED = 0.25
# For each change, the lowest and the highest threshold, and the share of planted faults that may fall below it.
_THRESHOLDS = {
    Change.EXCHANGE: (3.5, 8.0, 0.05),
    Change.MOVE: (7.0, 16.0, 0.22),
    Change.TRANSPOSE: (7.0, 12.0, 0.02),
    Change.SHIFT: (8.0, 16.0, 0.01),
}


def sample_size(joints: int) -> int:
    """How many poses to learn from at most, which bounds the time and the memory."""
    return max(min(_SAMPLE_POSES, _SAMPLE_JOINTS // joints), 2 * FEWEST_POSES)


def learn(poses: Poses, skeleton: Skeleton, check: Callable[[], None]) -> UsualPoses | None:
    """None when there are too few different poses, or too many joints. It gives the same for the same poses."""
    if len(skeleton.joints) > MOST_JOINTS:
        return None
    poses = _different(poses.take(poses.with_shape()))
    slots = np.flatnonzero(poses.labelled.sum(axis=0) >= max(FEWEST_POSES / 4, len(poses.points) / 20))
    poses = poses.take(poses.only(slots).with_shape())
    if len(poses.points) < FEWEST_POSES:
        return None
    known, random = poses.only(slots), np.random.default_rng(0)
    template = Template.of(known)
    twins = _twins(skeleton, slots)
    is_symmetric = _is_symmetric(template, twins)
    pairs = _pairs(twins, None if is_symmetric else template)
    broad = _first_fit(known, template, random, check)
    rare = float(np.quantile(screen(known, template, broad, pairs).unusual, 0.8))
    thresholds = {change: (low + high) / 2 for change, (low, high, _) in _THRESHOLDS.items()}
    model = UsualPoses(slots, pairs, _shifts(slots, len(skeleton.joints)), template, broad, broad, rare, thresholds)
    for _ in range(_PASSES):
        # What is suspected is left out, or the faults of one kind would pass for a kind of pose.
        verdicts = model.judge(poses)
        sound = poses.take((verdicts["change"] == Change.NONE) | (verdicts["evidence"] < -_NEARLY))
        if len(sound.points) < len(poses.points) / 2:
            sound = poses
        model = _refitted(model, sound.only(slots), twins if is_symmetric else None, random, check)
    return replace(model, thresholds=_calibrated(model, sound.take(random.permutation(len(sound.points))[:_PLANTED])))


def _different(poses: Poses) -> Poses:
    """Repeats would make themselves usual, right or wrong. Poses are the same to a fiftieth of their diagonal."""
    if not len(poses.points):
        return poses
    first = np.take_along_axis(poses.points, poses.labelled.argmax(axis=1)[:, None], axis=1)
    steps = np.where(poses.labelled, np.round(50 * (poses.points - first) / poses.diagonals()[:, None]), 99)
    rows = {row.tobytes(): number for number, row in enumerate(np.stack([steps.real, steps.imag], 1).astype(np.int8))}
    return poses.take(np.array(sorted(rows.values())))


def _twins(skeleton: Skeleton, slots: Array) -> Array:
    places, order = {slot: place for place, slot in enumerate(slots.tolist())}, mirrored_order(skeleton)
    twins = np.array([places.get(order[slot], place) for slot, place in places.items()])
    # Where names repeat, a joint's twin may have another for its own.
    return np.where(twins[twins] == np.arange(len(twins)), twins, np.arange(len(twins)))


def _is_symmetric(template: Template, twins: Array) -> bool:
    """Whether the poses bear the pairs out. A skeleton that was guessed from its count of joints may be another."""
    if (twins == np.arange(len(twins))).all():
        return False
    return bool(np.abs(np.log(template.spans[twins][:, twins] / template.spans)).mean() < _LOPSIDED)


def _pairs(twins: Array, template: Template | None) -> Array:
    """The twins and, given a template, the pairs that could be twins: the two are as far from the other joints."""
    first, second = np.triu_indices(len(twins), 1)
    chosen = twins[first] == second
    if template is not None:
        profiles = np.sort(np.sqrt(template.spans))
        unlike = np.array([np.abs(profiles - own).sum(axis=1) for own in profiles])[first, second]
        chosen[np.argsort(unlike, kind="stable")[: _PAIRS_A_JOINT * len(twins)]] = True
    return np.stack([first[chosen], second[chosen]], axis=1)


def _shifts(slots: Array, count: int) -> Array:
    """By one either way, over all the slots and over those in use."""
    orders = np.tile(np.arange(count), (4, 1))
    for order, among, step in zip(orders, (slots, slots, orders[2].copy(), orders[2].copy()), (1, -1) * 2, strict=True):
        order[among] = np.roll(among, step)
    return np.unique(orders, axis=0)


def _whole(points: Array) -> Poses:
    return Poses(points, np.ones(points.shape, bool), np.ones(len(points)))


def _first_fit(poses: Poses, template: Template, random: np.random.Generator, check: Callable[[], None]) -> Mixture:
    """Unlabelled joints are drawn from each fit for the next. Their likeliest places would look too certain."""
    partial = template.align(poses)
    broad = fit_mixture(template.align(_whole(partial.restored(partial.shapes))), 1, 3, check)
    for _ in range(0 if poses.labelled.all() else 5):
        broad = fit_mixture(template.align(_whole(broad.completed(partial, random))), 1, 2, check)
    return broad


def _refitted(
    model: UsualPoses, poses: Poses, twins: Array | None, random: np.random.Generator, check: Callable[[], None]
) -> UsualPoses:
    points = model.fine.completed(model.template.align(poses), random)
    if twins is not None:
        points = np.concatenate([points, -points[:, twins].conj()])
    template = Template.of(_whole(points))
    aligned = template.align(_whole(points))
    count = min(max(len(points) // (_POSES_A_VALUE * aligned.vectors.shape[1]), 1), _MOST_COMPONENTS)
    broad, fine = fit_mixture(aligned, 1, 3, check), fit_mixture(aligned, count, _ROUNDS, check)
    rare = float(np.quantile(screen(poses.take(slice(1000)), template, broad, model.pairs).unusual, 0.95))
    return replace(model, template=template, broad=broad, fine=fine, rare=rare)


def _calibrated(model: UsualPoses, sound: Poses) -> dict[Change, float]:
    """Thresholds as high as still let most faults through, as measured by planting them in the sound poses."""
    random, known = np.random.default_rng(0), sound.only(model.slots)
    rows, (left, right), sizes = np.arange(len(sound.points)), model.pairs.T, known.diagonals()
    counts = sound.labelled.sum(axis=1)
    before = model.log_density(sound, counts)

    def gains(trials: Trials) -> Array:
        found: Array = before[trials.rows] - model.log_density(model.changed(sound, trials), counts[trials.rows])
        return found

    apart = np.abs(known.points[:, left] - known.points[:, right]) > _APART * sizes[:, None]
    some, pairs = _any_of(apart & known.labelled[:, left] & known.labelled[:, right], random)
    joints = model.slots[_any_of(known.labelled, random)[1]]
    strayed = sound.take(rows)
    strayed.points[rows, joints] += _STRAY * sizes * np.exp(2j * np.pi * random.random(len(rows)))
    left_out = model.changed(sound, Trials(Change.MOVE, rows, joints, joints))
    planted = {
        Change.EXCHANGE: gains(Trials(Change.EXCHANGE, some, model.slots[left[pairs]], model.slots[right[pairs]])),
        Change.MOVE: model.log_density(left_out, counts) - model.log_density(strayed, counts),
        Change.TRANSPOSE: gains(Trials(Change.TRANSPOSE, rows, rows, rows)),
        Change.SHIFT: gains(Trials(Change.SHIFT, rows, rows % len(model.shifts), rows)),
    }
    return {
        change: float(np.quantile(planted[change].clip(low, high), missed)) if len(planted[change]) else high
        for change, (low, high, missed) in _THRESHOLDS.items()
    }


def _any_of(allowed: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """The rows in which anything is allowed, and one such column in each."""
    rows = np.flatnonzero(allowed.any(axis=1))
    return rows, (allowed[rows] * (1 + random.random(allowed[rows].shape))).argmax(axis=1)
