"""What tells the points of bodies from other numbers, whatever the order of their joints.

All take people x joints x columns, with NaN for unlabelled joints.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..sample import Array

FEWEST_FRAMES = 4
_GOLDEN = 0.6180339887
_MOST_JOINTS = 40


def contrast(people: Array) -> float:
    """How far a person's columns differ in their middle and spread, as the mean log of a likelihood ratio.

    A body lies somewhere and has a height and a width. Numbers that are all of one kind give about 1 for each column
    after the first, whatever their distribution, since only their ranks count.
    """
    count, joints, columns = people.shape
    known = np.isfinite(people).all(axis=2, keepdims=True)
    flat = np.where(known, people, np.inf).reshape(count, -1)
    # Equal numbers are ranked in no column's favour.
    mixed = np.argsort(np.arange(flat.shape[1]) ** 2 * _GOLDEN % 1)
    ranks = np.empty(flat.shape)
    ranks[:, mixed] = flat[:, mixed].argsort(axis=1, kind="stable").argsort(axis=1)
    labelled = known.sum(axis=1, keepdims=True)
    shares = np.where(known, (ranks.reshape(people.shape) + 0.5) / np.maximum(labelled * columns, 1), 0.5)
    normal = shares**0.14 - (1 - shares) ** 0.14
    enough = labelled.ravel() >= min(4, joints)
    if not enough.any():
        return 0.0
    normal, labelled = normal[enough], labelled[enough]
    squares = (normal**2).sum(axis=1, keepdims=True) / labelled
    spreads = squares - (normal.sum(axis=1, keepdims=True) / labelled) ** 2
    ratios = np.log(squares.mean(axis=2, keepdims=True) / (spreads + 1e-6)) * np.maximum(labelled - 1.5, 0) / 2
    return float(ratios.sum() / len(normal))


def changes(people: Array) -> Array:
    """Each number less its slot's mean. A body moves as a whole, so its x change together, and so do its y."""
    return np.asarray(people - _mean(people, 0))


def likeness(people: Array) -> float:
    """How well the distances between joints agree from person to person: 0 by chance, and 1 for one rigid shape."""
    some = people[:, :: people.shape[1] // _MOST_JOINTS + 1]
    first, second = np.triu_indices(some.shape[1], 1)
    apart = np.linalg.norm(some[:, first] - some[:, second], axis=2)
    apart = np.nan_to_num(apart - _mean(apart, 1))
    lengths = np.linalg.norm(apart, axis=1, keepdims=True)
    apart = (apart / np.maximum(lengths, 1e-12))[lengths[:, 0] > 0]
    pairs = len(apart) * (len(apart) - 1)
    return float(((apart @ apart.T).sum() - len(apart)) / pairs) if pairs else 0.0


def lies_on_its_side(people: Array) -> bool:
    """Whether the first axis is the long one, and the one along which joints keep their order, as heights do."""
    centred = people - _mean(people, 1)
    spreads = np.sqrt(_mean(centred**2, 1))
    longer = _mean(np.log(spreads[:, 0, 0] / spreads[:, 0, 1]), 0).item()
    steady = _mean(_mean(centred / spreads, 0) ** 2, 1).ravel()
    return bool(len(people) >= 3 and longer > 0.15 and steady[0] > steady[1] + 0.1)


def is_one_curve(people: Array) -> bool:
    """Whether the second column carries on where the first ends, as the halves of a signal or a sorted list do."""
    steps = np.diff(people, axis=1)
    if np.any(~(steps < 0).any(axis=(0, 1)) | ~(steps > 0).any(axis=(0, 1))):
        return True
    step, spread = np.nanmean(np.abs(steps)), np.nanmean(np.abs(people - _mean(people, 1)))
    seam = _mean(np.abs(people[:, 0, 1] - people[:, -1, 0]), 0).item()
    return bool(step < spread and seam < 3 * step)


def is_signal(runs: Sequence[Array]) -> bool:
    """Whether flat lists are curves or tones. Among joints, an x is no nearer to its y than to the next x."""
    curves = [run[:512] for run in runs[:8] if len(run) >= 8 and np.isfinite(run).all() and run.all()]
    if not curves or 2 * len(curves) < len(runs[:8]):
        return False
    near, *far = (sum(np.abs(run[lag:] - run[:-lag]).mean() for run in curves) for lag in (1, 2, 3, 4))
    # In a tone, the sum of a number's neighbours follows from that number.
    tones = (abs(np.corrcoef(run[1:-1], run[2:] + run[:-2])[0, 1]) > 0.999 for run in curves)
    return bool(near < 0.85 * min(far) or all(tones))


def are_clips(clips: Sequence[Array]) -> bool:
    """Whether in most of them each pose is nearly the one before. Each is frames x joints x 2, padded with 0 or NaN."""
    steady = []
    for clip in clips[:6]:
        points = clip[np.flatnonzero((np.abs(clip) > 0).any(axis=(1, 2)))[:32]]
        if len(points) >= FEWEST_FRAMES:
            points = np.where(points == 0, np.nan, points)
            # The rows of a picture are alike too, but no more than its columns.
            step, across = (usual_size(np.diff(points, axis=axis)) for axis in (0, 1))
            steady.append(step < 0.5 * across and step < 0.25 * usual_size(points - _mean(points, 1)))
    return 2 * sum(steady) > len(steady)


def usual_size(values: Array) -> float:
    """Infinite where none is finite."""
    known = np.abs(values[np.isfinite(values)])
    return float(known.mean()) if len(known) else np.inf


def middle(people: Array) -> Array:
    """Of each person's labelled joints."""
    return _mean(people, 1)[:, 0]


def _mean(values: Array, axis: int) -> Array:
    """Of the finite ones, with the axis kept."""
    known = np.isfinite(values)
    return np.asarray(np.where(known, values, 0).sum(axis, keepdims=True) / known.sum(axis, keepdims=True))
