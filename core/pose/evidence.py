"""How much more likely points are under an order of joints than by chance, in nats for each person.

The density is the complex angular Gaussian's, so neither the place, the size nor the rotation of the points counts,
and a joint that is not labelled is simply left out.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..sample import Array

# A variance that all points share, so large that their place says nothing.
_ANYWHERE = 1e3


class Evidence:
    def __init__(self, views: Array, people: Array) -> None:
        """`people` is people x joints, complex, and NaN where unlabelled. Each has two places at least."""
        self.labelled = labelled = np.isfinite(people)
        counts = labelled.sum(axis=1)
        self._centres = np.nanmean(people, axis=1, keepdims=True)
        self._sizes = np.sqrt(np.nansum(np.abs(people - self._centres) ** 2, axis=1, keepdims=True))
        self._points = self._placed(people)
        self.freedom = counts - 1
        """How many points each person has that could lie elsewhere."""
        patterns: dict[bytes, tuple[Array, Array]] = {}
        for kept in labelled:
            if kept.tobytes() not in patterns:
                spread = np.where(kept[:, None] & kept, views + _ANYWHERE, np.eye(len(kept)))
                volumes = np.linalg.slogdet(spread)[1] - np.log(_ANYWHERE * kept.sum())
                patterns[kept.tobytes()] = np.linalg.inv(spread), volumes
        self._precisions, self._volumes = map(np.array, zip(*(patterns[k.tobytes()] for k in labelled), strict=True))
        self._pulls = self._points @ self._precisions.swapaxes(2, 3)
        self._misfits = (self._points.conj() * self._pulls).real.sum(axis=3)
        self.nats = self._nats(self._misfits[..., None])[:, 0]

    def _placed(self, points: Array) -> Array:
        """People x 1 x mirrored or not x points."""
        points = np.where(np.isfinite(points), points - self._centres, 0) / self._sizes
        return np.stack([points, points.conj()], axis=1)[:, None]

    def _nats(self, misfits: Array) -> Array:
        """From people x views x mirrored or not x orders, to people x orders."""
        return _mean(-self._volumes[:, :, None, None] - self.freedom[:, None, None, None] * np.log(misfits))

    def gains_of_exchanges(self, first: Array, second: Array) -> Array:
        """People x pairs: what is won when the two joints of a pair change places."""
        step = self._points[..., second] - self._points[..., first]
        own = self._precisions.diagonal(axis1=2, axis2=3).real
        stiffness = own[..., first] + own[..., second] - 2 * self._precisions[..., first, second].real
        change = 2 * (step.conj() * (self._pulls[..., first] - self._pulls[..., second])).real
        change += np.abs(step) ** 2 * stiffness[:, :, None]
        known = self.labelled[:, first] & self.labelled[:, second]
        return self._nats(self._misfits[..., None] + change * known[:, None, None]) - self.nats[:, None]

    def gains_of_others(self, others: Array) -> Array:
        """People x joints x others: what is won when one of these further points is taken for the joint."""
        step = self._placed(others)[..., None, :] - self._points[..., None]
        own = self._precisions.diagonal(axis1=2, axis2=3).real[:, :, None, :, None]
        known = self.labelled[:, :, None] & np.isfinite(others)[:, None]
        change = (2 * (step.conj() * self._pulls[..., None]).real + np.abs(step) ** 2 * own) * known[:, None, None]
        nats = self._nats(self._misfits[..., None] + change.reshape(*change.shape[:3], -1))
        return np.asarray(nats - self.nats[:, None]).reshape(known.shape)

    def gains_of_omissions(self) -> Array:
        """People x joints: what is won when the joint is left out, as if it were some other point."""
        own = self._precisions.diagonal(axis1=2, axis2=3).real[:, :, None]
        freedom = self.freedom[:, None, None, None]
        sizes = np.maximum(1 - np.abs(self._points) ** 2 * (freedom + 1) / freedom, 1e-9)
        misfits = np.maximum((self._misfits[..., None] - np.abs(self._pulls) ** 2 / own) / sizes, 1e-9)
        volumes = self._volumes[:, :, None, None] + np.log(own * (freedom + 1) / freedom)
        return np.where(self.labelled, _mean(-volumes - (freedom - 1) * np.log(misfits)) - self.nats[:, None], 0)

    def gains_of_orders(self, orders: Array) -> Array:
        """People x orders. Nothing is won where an order needs a joint that is not labelled."""
        known = (self.labelled[:, orders] == self.labelled[:, None]).all(axis=2)
        points = self._points[..., orders]
        misfits = (points.conj() * (points @ self._precisions.swapaxes(2, 3)[:, :, None])).real.sum(axis=4)
        return np.where(known, self._nats(misfits) - self.nats[:, None], 0)


def _mean(logs: Array) -> Array:
    """Of likelihoods, over the views and their mirror images."""
    best = logs.max(axis=(1, 2))
    return np.asarray(best + np.log(np.exp(logs - best[:, None, None]).mean(axis=(1, 2))))


@lru_cache(64)
def lines(count: int) -> Array:
    """Views of points that follow one another, as those of an outline, a track or a sorted list do."""
    slots = np.arange(count)
    apart = np.abs(slots[:, None] - slots) / count
    smooth = [np.exp(-((apart / reach) ** 2)) + 1e-3 * np.eye(count) for reach in (0.2, 0.6)]
    return np.array([np.eye(count), np.exp(-3 * apart), *smooth])
