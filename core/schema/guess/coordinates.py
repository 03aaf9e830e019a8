"""What the guessers of boxes and joints share: lists of numbers, and the pictures that they may point into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ...errors import MediaError
from ...records.example import MISSING
from ...sample import Array
from ..decode.values import values_of
from ..probe import Probe
from ..spec import FeatureSpec, Units
from . import names
from .masks import pictures_in

_MAX_VALUES = 20_000
_STEPS = 8


@dataclass(frozen=True)
class Numbers:
    """A feature's numbers in every probed record, or in the first steps of each."""

    spec: FeatureSpec
    runs: Sequence[Array]
    records: Sequence[int]
    """The record of each run."""
    last_axis: int | None
    """Its size, where the feature has a shape."""

    @property
    def lengths(self) -> list[int]:
        return [len(run) for run in self.runs]

    def only(self, kept: Sequence[bool]) -> Numbers:
        return replace(self, runs=list(compress(self.runs, kept)), records=list(compress(self.records, kept)))

    @classmethod
    def of(cls, probe: Probe, spec: FeatureSpec) -> Numbers | None:
        runs, records, shape = [], [], spec.shape
        for index, example in enumerate(probe.examples):
            for step in example.steps(spec.key)[:_STEPS] or [MISSING]:
                try:
                    arrays = values_of(step, spec)
                except MediaError:
                    return None
                if sum(each.size for each in arrays) > _MAX_VALUES or any(each.dtype.kind == "c" for each in arrays):
                    return None
                shape = shape or next((each.shape for each in arrays if each.ndim > 1), ())
                with np.errstate(invalid="ignore"):
                    runs.append(np.concatenate([np.empty(0), *(each.ravel() for each in arrays)]))
                records.append(index)
        if not any(map(len, runs)):
            return None
        return cls(replace(spec, shape=()), runs, records, shape[-1] if len(shape) > 1 else None)


class Scene:
    """The pictures of the probed records."""

    def __init__(self, probe: Probe, pictures: Sequence[FeatureSpec]) -> None:
        self._probe = probe
        self._pictures = {each.key: each for each in pictures}
        self._measured: dict[str, Array] = {}

    def owner(self, key: str) -> FeatureSpec:
        nearest = names.by_nearness(key, self._pictures)
        shared = [each for each in nearest if set(names.words(each)) & set(names.words(key))]
        main = [each for each in nearest if names.says(each, names.PICTURE - {"depth"})]
        return self._pictures[(shared or main or nearest)[0]]

    def sizes(self, owner: FeatureSpec, numbers: Numbers) -> Array:
        """The picture's width and height for each run."""
        return self._measure(owner)[numbers.records, :2]

    def frames(self, owner: FeatureSpec, numbers: Numbers) -> Array:
        """How many frames the picture has, for each run."""
        return self._measure(owner)[numbers.records, 2]

    def spans(self, numbers: Numbers, units: Units) -> bool:
        """Whether the numbers reach well into the picture. Class ids and angles fit inside it too, but in a corner."""
        sizes = self.sizes(self.owner(numbers.spec.key), numbers)
        largest = np.nanmax(np.concatenate(numbers.runs))
        return bool(largest > 0.25 * (1 if units is Units.FRACTIONS else max(np.median(sizes.min(axis=1)), 32)))

    def _measure(self, owner: FeatureSpec) -> Array:
        if owner.key not in self._measured:
            found = [pictures_in(example, owner) for example in self._probe.examples]
            rows = [(each[0].width, each[0].height, len(each)) if each else (1 << 20, 1 << 20, 1) for each in found]
            self._measured[owner.key] = np.array(rows)
        return self._measured[owner.key]


def nearly_all(fitting: Sequence[bool]) -> bool:
    """A faulty record among the probed ones must not hide the meaning under which the health check would find it."""
    return len(fitting) - sum(fitting) <= (len(fitting) + 3) // 8


def units_of(coordinates: Array) -> Units:
    known = coordinates[np.isfinite(coordinates)]
    return Units.FRACTIONS if len(known) and np.quantile(known, 0.98) <= 1.5 else Units.PIXELS
