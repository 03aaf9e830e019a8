"""A mixture of Student's t distributions over aligned poses, from which unlabelled joints are integrated out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..sample import Array
from .alignment import Aligned

FREEDOM = 8.0
"""Tails this heavy keep a wrong pose from pulling at the fit."""
# No joint is taken to be placed better than this share of the pose's size, however alike the frames of a clip are.
_NOISE = 0.015
# A pose that is seen in part is aligned less well, so this much of a change of place, size or turn costs little.
_SLACK = 0.1
_VALUES_AT_ONCE = 1 << 19
# The values to factorise above which poses that lack the same joints are worth a group of their own.
_WORTH_SHARING = 10_000
_ROW_BY_ROW = 12
_FEW_TRIANGLES = 16


@dataclass(frozen=True, eq=False)
class Mixture:
    log_shares: Array
    means: Array
    """Components x values."""
    covariances: Array

    @cached_property
    def precisions(self) -> Array:
        return np.linalg.inv(self.covariances)

    @cached_property
    def log_heights(self) -> Array:
        heights: Array = self.log_shares - np.linalg.slogdet(self.covariances)[1] / 2
        return heights

    def marginals(self, labelled: Array) -> Iterator[Marginal]:
        """The poses in groups that lack equally many joints, and that are small enough to work on at once."""
        lacking, packed = 2 * (~labelled).sum(axis=1), np.ascontiguousarray(np.packbits(labelled, axis=1))
        _, patterns, counts = np.unique(packed.view(f"S{packed.shape[1]}")[:, 0], False, True, True)
        is_shared = (lacking == 0) | ((counts[patterns] - 1) * len(self.means) * lacking**2 > _WORTH_SHARING)
        groups = np.where(is_shared, patterns, -lacking)
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else ():
            shared, count = is_shared[rows[0]], lacking[rows[0]]
            each = self.means.size if shared else max(self.means.size, len(self.means) * count) * count
            step = max(_VALUES_AT_ONCE // each, 1)
            for some in (rows[start : start + step] for start in range(0, len(rows), step)):
                yield Marginal(self, some, labelled[some[:1] if shared else some])

    def log_density(self, poses: Aligned) -> Array:
        densities = np.empty(len(poses.shapes))
        for group in self.marginals(poses.labelled):
            each = group.log_densities(group.distances(poses.vectors[group.rows]))
            most = each.max(axis=0)
            densities[group.rows] = most + np.log(np.exp(each - most).sum(axis=0))
        return densities

    def completed(self, poses: Aligned, random: np.random.Generator | None = None) -> Array:
        """The points, with the unlabelled joints at their likeliest places or, given `random`, drawn by chance."""
        vectors, roots = poses.vectors.copy(), np.linalg.cholesky(self.covariances)
        for group in self.marginals(poses.labelled):
            if group.lacking.size:
                own, each = vectors[group.rows], np.arange(len(group.rows))
                distances = group.distances(own)
                best = group.log_densities(distances).argmax(axis=0)
                if random is not None:
                    spread = np.sqrt((FREEDOM + distances[best, each]) / (FREEDOM + group.size))
                    own -= (random.normal(size=own.shape) @ roots.swapaxes(1, 2))[best, each] * spread[:, None]
                vectors[group.rows[:, None], group.lacking] -= group.excess(own, best)
        return poses.restored(vectors.view(complex))


class Marginal:
    """A mixture as it is for the labelled joints of some poses. `labelled` has a row for each, or one for all."""

    def __init__(self, mixture: Mixture, rows: Array, labelled: Array) -> None:
        self._mixture, self.rows = mixture, rows
        self.lacking = np.nonzero(np.repeat(~labelled, 2, axis=1))[1].reshape(len(labelled), -1)
        """The places in the vectors."""
        count, width = mixture.means.shape
        self.size = width - self.lacking.shape[1] - 3
        """The values that are left when place and size are taken out."""
        places = self.lacking[:, :, None] * width + self.lacking[:, None, :]
        self._roots = np.linalg.cholesky(mixture.precisions.reshape(count, -1).take(places, axis=1))

    def distances(self, vectors: Array) -> Array:
        """Squared, as components x poses."""
        residuals = vectors - self._mixture.means[:, None]
        gradients = residuals @ self._mixture.precisions
        pulls = _solved(self._roots, self._at_lacking(gradients)[..., None])[..., 0]
        distances: Array = np.maximum(_dot(residuals, gradients) - _dot(pulls, pulls), 0)
        return distances

    def log_densities(self, distances: Array) -> Array:
        half = (FREEDOM + self.size) / 2
        constant = math.lgamma(half) - math.lgamma(FREEDOM / 2) - self.size / 2 * math.log(FREEDOM * math.pi)
        heights = self._mixture.log_heights[:, None] - np.log(self._roots.diagonal(0, 2, 3)).sum(axis=2)
        densities: Array = constant + heights - half * np.log1p(distances / FREEDOM)
        return densities

    def excess(self, vectors: Array, components: Array) -> Array:
        """How far the unlabelled values are from their likeliest, each pose's in its own component."""
        each, gradients = np.arange(len(vectors)), (vectors - self._mixture.means[:, None]) @ self._mixture.precisions
        roots, pulls = self._roots, self._at_lacking(gradients)[..., None]
        if len(self.lacking) == 1:
            return _solved(roots, _solved(roots, pulls), transposed=True)[components, each, :, 0]
        roots, pulls = roots[None, components, each], pulls[None, components, each]
        return _solved(roots, _solved(roots, pulls), transposed=True)[0, :, :, 0]

    def slopes(self, vectors: Array) -> Array:
        """Half the gradient of the squared distance from the first component, as poses x joints x 2."""
        residuals = vectors - self._mixture.means[0]
        residuals[np.arange(len(vectors))[:, None], self.lacking] -= self.excess(vectors, np.zeros(len(vectors), int))
        slopes: Array = (residuals @ self._mixture.precisions[0]).reshape(len(vectors), -1, 2)
        return slopes

    def whitened(self, pushes: Array) -> Array:
        """What the unlabelled values absorb of columns of the first precision, as patterns x unlabelled x columns."""
        absorbed: Array = _solved(self._roots[:1], pushes[self.lacking][None])[0]
        return absorbed

    def _at_lacking(self, values: Array) -> Array:
        return values[:, np.arange(values.shape[1])[:, None], self.lacking]


def _dot(first: Array, second: Array) -> Array:
    products: Array = np.einsum("...d,...d->...", first, second)
    return products


def _solved(roots: Array, values: Array, transposed: bool = False) -> Array:
    """For lower triangles, as components x patterns. NumPy's own solver is slow for many small ones, or large ones."""
    if transposed:
        return _solved(roots.swapaxes(2, 3)[..., ::-1, ::-1].copy(), values[..., ::-1, :])[..., ::-1, :]
    if roots.shape[1] < values.shape[1]:
        return _solved(roots, values.swapaxes(1, 3)).swapaxes(1, 3)
    solved = values.copy()
    if (half := roots.shape[2] // 2) > _ROW_BY_ROW:
        solved[..., :half, :] = upper = _solved(roots[..., :half, :half], values[..., :half, :])
        solved[..., half:, :] = _solved(
            roots[..., half:, half:], values[..., half:, :] - roots[..., half:, :half] @ upper
        )
        return solved
    if roots.shape[0] * roots.shape[1] <= _FEW_TRIANGLES:
        solved[:] = np.linalg.inv(roots) @ values
        return solved
    for row in range(roots.shape[2]):
        if row:
            solved[..., row, :] -= (roots[..., row, None, :row] @ solved[..., :row, :])[..., 0, :]
        solved[..., row, :] /= roots[..., row, row, None]
    return solved


def fit_mixture(poses: Aligned, count: int, rounds: int, check: Callable[[], None]) -> Mixture:
    """Of `count` components, by expectation and maximisation. No joint may be unlabelled."""
    vectors = poses.vectors
    shares = weights = _clusters(vectors, count)
    for _ in range(rounds):
        check()
        distances, densities = np.empty_like(shares), np.empty_like(shares)
        for group in _maximised(vectors, shares, weights).marginals(poses.labelled):
            distances[:, group.rows] = own = group.distances(vectors[group.rows])
            densities[:, group.rows] = group.log_densities(own)
        shares = np.exp(densities - densities.max(axis=0))
        shares /= shares.sum(axis=0)
        weights = shares * (FREEDOM + group.size) / (FREEDOM + distances)
    return _maximised(vectors, shares, weights)


def _clusters(vectors: Array, count: int) -> Array:
    """By k-means, as clusters x poses of 0 and 1."""
    centres = vectors[np.random.default_rng(0).choice(len(vectors), count, replace=False)]
    for _ in range(8):
        nearest = (centres @ vectors.T - _dot(centres, centres)[:, None] / 2).argmax(axis=0)
        shares: Array = (nearest == np.arange(count)[:, None]).astype(float)
        centres = shares @ vectors / np.maximum(shares.sum(axis=1, keepdims=True), 1)
    return shares


def _maximised(vectors: Array, shares: Array, weights: Array) -> Mixture:
    width, totals = vectors.shape[1], weights.sum(axis=1) + 1e-9
    means = weights @ vectors / totals[:, None]
    scatters = np.empty((len(means), width, width))
    for scatter, mean, own in zip(scatters, means, weights, strict=True):
        rows = np.flatnonzero(own > 1e-3)
        residuals = (vectors[rows] - mean) * np.sqrt(own[rows, None])
        scatter[:] = residuals.T @ residuals
    # A component with few poses borrows the spread of all, and a set with few poses is trusted less in any direction.
    pooled = scatters.sum(axis=0) / totals.sum()
    covariances = (scatters + width / 2 * pooled) / (totals + width / 2)[:, None, None]
    covariances += (_NOISE**2 + np.trace(pooled) / len(vectors)) * np.eye(width)
    shapes = means.view(complex)
    for direction in (np.ones_like(shapes), shapes):
        for free in (direction.view(float), (1j * direction).view(float)):
            covariances += _SLACK**2 * free[:, :, None] * free[:, None, :]
    return Mixture(np.log((shares.sum(axis=1) + 1e-9) / len(vectors)), means, covariances)
