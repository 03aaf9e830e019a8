"""What each simple change would gain under one broad component, where a formula gives it for all joints at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..sample import Array
from .alignment import Poses, Template
from .mixture import FREEDOM, Mixture

_TINY = 1e-9
# Of the squared distance's curvature along a move of one joint, or of two against each other: xx, xy and yy.
_ENTRIES = (0, 0), (0, 1), (1, 1)


class Screened(NamedTuple):
    """Gains are logarithms of likelihood ratios."""

    unusual: Array
    """About 1 for a usual pose, however many of its joints are labelled."""
    exchanges: Array
    """Poses x pairs."""
    moves: Array
    """Poses x joints, each moved to its place."""
    places: Array
    transposed: Array


def screen(poses: Poses, template: Template, broad: Mixture, pairs: Array) -> Screened:
    aligned, other = template.align(poses), template.align(poses.transposed())
    (count, joints), (left, right) = poses.points.shape, pairs.T
    single = np.eye(joints)
    directions = np.hstack([single, single[:, left] - single[:, right]])
    pushes = np.hstack([broad.precisions[0][:, axis::2] @ directions for axis in (0, 1)])
    whole = [(directions * np.hsplit(pushes, 2)[b][a::2]).sum(axis=0) for a, b in _ENTRIES]
    unusual, transposed, places = np.empty(count), np.empty(count), aligned.shapes.copy()
    exchanges, moves = np.empty((count, len(pairs))), np.empty((count, joints))
    for group in broad.marginals(poses.labelled):
        rows, half, vectors = group.rows, (FREEDOM + group.size) / 2, aligned.vectors[group.rows]
        slopes = group.slopes(vectors)
        total = FREEDOM + np.einsum("nd,nd->n", slopes.reshape(vectors.shape), vectors - broad.means[0])[:, None]
        unusual[rows] = total[:, 0] / (2 * half)
        transposed[rows] = half * np.log(total[:, 0] / (FREEDOM + group.distances(other.vectors[rows])[0]))
        x, y, absorbed = slopes[..., 0], slopes[..., 1], np.split(group.whitened(pushes), 2, axis=2)
        curvatures = [
            own - np.einsum("nmd,nmd->nd", absorbed[a], absorbed[b])
            for own, (a, b) in zip(whole, _ENTRIES, strict=True)
        ]

        xx, xy, yy = (each[:, joints:] for each in curvatures)
        gaps = vectors.view(complex) @ -directions[:, joints:]
        rise = gaps.real * (2 * (x[:, left] - x[:, right]) + xx * gaps.real + 2 * xy * gaps.imag)
        rise += gaps.imag * (2 * (y[:, left] - y[:, right]) + yy * gaps.imag)
        exchanges[rows] = -half * np.log(np.maximum(1 + rise / total, _TINY))

        xx, xy, yy = (each[:, :joints] for each in curvatures)
        determinants = np.maximum(xx * yy - xy**2, _TINY)
        dx, dy = (yy * x - xy * y) / determinants, (xx * y - xy * x) / determinants
        moves[rows] = -half * np.log(np.maximum(1 - (dx * x + dy * y) / total, _TINY))
        places[rows] -= dx + 1j * dy
    transposed -= (2 * poses.labelled.sum(axis=1) - 2) * np.log(np.abs(other.factors / aligned.factors))
    return Screened(unusual, exchanges, moves, aligned.restored(places), transposed)
