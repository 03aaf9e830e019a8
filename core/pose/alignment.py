"""Many poses as arrays, and their shapes with place and size taken out. A point is a complex number, x + iy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..sample import Array

FEWEST_JOINTS = 4
_TINY = 1e-30
# A set has an "up" if its mean shape keeps this share of a shape's square, or its long axes agree this well, of 1.
_MEAN_SHARE = 0.1
_AXES_AGREE = 0.5


class Poses(NamedTuple):
    points: Array
    """Poses x joints. An unlabelled joint is at any finite place."""
    labelled: Array
    aspects: Array
    """For each pose, the pixels in a stored unit of x over those in one of y."""

    @classmethod
    def of(cls, points: Array, aspects: Array | None = None) -> Poses:
        """From poses x joints x 2, with NaN for an unlabelled joint."""
        labelled = np.isfinite(points[..., 0]) & np.isfinite(points[..., 1])
        pairs = np.ascontiguousarray(points, np.float64).view(complex)[..., 0]
        return cls(np.where(labelled, pairs, 0), labelled, np.ones(len(points)) if aspects is None else aspects)

    def take(self, rows: Array | slice) -> Poses:
        return Poses(self.points[rows], self.labelled[rows], self.aspects[rows])

    def only(self, slots: Array) -> Poses:
        return Poses(self.points.take(slots, axis=1), self.labelled.take(slots, axis=1), self.aspects)

    def transposed(self) -> Poses:
        """With the stored x and y exchanged."""
        aspects = self.aspects[:, None]
        return self._replace(points=self.points.imag * aspects + 1j * (self.points.real / aspects))

    def diagonals(self) -> Array:
        """Of the box round each pose's labelled joints."""
        first = np.take_along_axis(self.points, self.labelled.argmax(axis=1)[:, None], axis=1)
        filled = np.where(self.labelled, self.points, first).T.copy()
        lengths: Array = np.hypot(np.ptp(filled.real, axis=0), np.ptp(filled.imag, axis=0))
        return lengths

    def with_shape(self, fewest: int = FEWEST_JOINTS) -> Array:
        """The rows of those that have that many joints, and not all in one place."""
        if self.points.shape[1] < fewest:
            return np.empty(0, int)
        return np.flatnonzero((self.labelled.sum(axis=1) >= fewest) & (self.diagonals() > 0))


class Aligned(NamedTuple):
    shapes: Array
    """Poses x joints, about 1 in size. An unlabelled joint is at the template's."""
    labelled: Array
    factors: Array
    """What turns and scales each shape back."""
    origins: Array
    """What then moves it back."""

    @property
    def vectors(self) -> Array:
        """x and y of each joint in turn."""
        return self.shapes.view(np.float64)

    def restored(self, shapes: Array) -> Array:
        points: Array = shapes * self.factors[:, None] + self.origins[:, None]
        return points


@dataclass(frozen=True, eq=False)
class Template:
    shape: Array
    spans: Array
    """The mean squared distance between each two joints, which gives the size of a pose that is seen in part."""
    turns: bool
    """The poses lie at any angle, as animals do from above, so that is taken out too."""

    @classmethod
    def of(cls, poses: Poses) -> Template:
        weights = poses.labelled.astype(float)
        centred = _centred(poses.points, weights)[0]
        shapes = centred / np.sqrt(_squares(centred) / weights.sum(axis=1) + _TINY)[:, None]
        counts = np.maximum(weights.T @ weights, 1)
        products, squares = shapes.T @ shapes.conj() / counts, (np.abs(shapes) ** 2).T @ weights / counts
        spans = np.maximum(squares + squares.T - 2 * products.real, 1e-6)
        common = np.linalg.eigh(products)[1][:, -1]
        # Doubled angles, since an animal that faces left is about one that faces right, turned by half.
        agreement = abs(np.exp(2j * np.angle(shapes @ common.conj())).mean())
        mean = shapes.sum(axis=0) / counts.diagonal()
        if agreement > _AXES_AGREE or mean.var() > _MEAN_SHARE:
            return cls(mean, spans, turns=False)
        # An eigenvector's phase is arbitrary, and may differ between machines.
        common = common * np.exp(-1j * np.angle(common[np.abs(common).argmax()])) * np.sqrt(len(common))
        return cls(common - common.mean(), spans, turns=True)

    def align(self, poses: Poses) -> Aligned:
        weights = poses.labelled.astype(float)
        (centred, centres), counts = _centred(poses.points, weights), weights.sum(axis=1)
        usual = np.einsum("nj,nj->n", weights @ self.spans, weights) / (2 * counts)
        factors = np.sqrt(_squares(centred) / usual + _TINY)
        if self.turns:
            factors = factors * np.exp(1j * np.angle(centred @ self.shape.conj()))
        offsets = weights @ self.shape / counts
        shapes = np.where(poses.labelled, centred * (1 / factors)[:, None] + offsets[:, None], self.shape)
        return Aligned(np.ascontiguousarray(shapes), poses.labelled, factors, centres - offsets * factors)


def _centred(points: Array, weights: Array) -> tuple[Array, Array]:
    centres = np.einsum("nj,nj->n", points, weights) / weights.sum(axis=1)
    return (points - centres[:, None]) * weights, centres


def _squares(points: Array) -> Array:
    parts = np.ascontiguousarray(points).view(np.float64)
    squares: Array = np.einsum("nd,nd->n", parts, parts)
    return squares
