"""Name the order of joints from where they lie."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..sample import Array, Skeleton
from .skeletons import SKELETON_NAMES, bare_points, known_skeleton


class Naming(NamedTuple):
    skeleton: Skeleton
    """A known one, a partly named one, or bare points. Its length is that of one person."""
    fit: float
    """From 0, where the best known order fits no better than chance, to 1. Above 0.5 the points are a body."""
    reason: str
    likely: tuple[str, ...]
    """The known skeletons with that many joints, the best first."""


def name_skeleton(points: Array, hint: str = "") -> Naming:
    """`points` is records x joints x 2 or 3, NaN where unlabelled. `hint` is their key."""
    ranked = []
    for known in map(known_skeleton, SKELETON_NAMES):
        if points.shape[1] % len(known.joints) == 0:
            people = points.reshape(-1, len(known.joints), points.shape[2])[:64]
            apart = np.linalg.norm(people[:, :, None] - people[:, None], axis=3)
            bones = apart[:, *np.array(known.bones).T]
            if np.isfinite(bones).sum() >= 8 and np.nanmean(apart) > 0:
                ranked.append((float(np.clip(1.2 - np.nanmean(bones) / np.nanmean(apart), 0, 1)), known.name))
    fit, name = max(ranked, default=(0.0, ""))
    likely = tuple(name for _, name in sorted(ranked, reverse=True))
    if fit > 0.5:
        return Naming(known_skeleton(name), fit, f"the bones of {name} fit them", likely)
    return Naming(bare_points(points.shape[1]), fit, "no known order of joints fits them", likely)
