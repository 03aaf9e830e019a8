"""What the guessers of boxes and joints share: lists of numbers, and the pictures that they may point into."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from ...errors import MediaError
from ...records.example import MISSING, Example, Kind
from ...sample import Array
from ..decode.values import stated, values_of
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Units
from . import names
from .masks import pictures_in

_MAX_VALUES = 20_000
STEPS = 8
_UNKNOWN = 1 << 20
_SIDES = {Part.WIDTH: {"width", "w", "cols"}, Part.HEIGHT: {"height", "h", "rows"}}
_OF_THE_WHOLE = frozenset({"image", "img", "im", "frame", "video", "picture", "orig", "original", "source", "size"})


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
            for step in example.steps(spec.key)[:STEPS] or [MISSING]:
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
    """The pictures of the probed records. Where there is none, annotations belong to a ground whose key is empty."""

    def __init__(self, probe: Probe, pictures: Sequence[FeatureSpec]) -> None:
        self.probe = probe
        self._pictures = {each.key: each for each in pictures}
        self._measured: dict[str, Array] = {}

    @cached_property
    def ground(self) -> FeatureSpec:
        """Its parts are the features that state a width and a height, if there are both."""
        probe, parts = self.probe, dict[Part, str]()
        for key, kind in probe.kinds().items():
            rest = set(names.words(key)) - _OF_THE_WHOLE
            for part, hints in _SIDES.items():
                if len(rest) == 1 and rest <= hints and kind is not Kind.BYTES and max(probe.counts(key)) == 1:
                    parts.setdefault(part, key)
        return FeatureSpec("", Role.IMAGE, parts=parts if len(parts) == 2 else {})

    def owner(self, key: str) -> FeatureSpec:
        # A spectrogram may have boxes, but nobody stands in it.
        nearest = names.by_nearness(key, self._pictures)
        if names.says(key, names.JOINTS):
            nearest = [each for each in nearest if not names.says(each, names.SPECTRA | names.AUDIO)]
        if not nearest:
            return self.ground
        shared = [each for each in nearest if set(names.words(each)) & set(names.words(key))]
        main = [each for each in nearest if names.says(each, names.PICTURE - {"depth"})]
        return self._pictures[(shared or main or nearest)[0]]

    def sizes(self, owner: FeatureSpec, numbers: Numbers) -> Array:
        """The picture's width and height for each run. Unknown ones are so large that anything fits."""
        return self._measure(owner)[numbers.records, :2]

    def knows_size(self, owner: FeatureSpec) -> bool:
        return bool(np.any(self._measure(owner)[:, 0] != _UNKNOWN))

    def frames(self, owner: FeatureSpec, numbers: Numbers) -> Array:
        """How many frames the picture has, for each run."""
        return self._measure(owner)[numbers.records, 2]

    def spans(self, numbers: Numbers, units: Units) -> bool:
        """Whether the numbers reach well into the picture. Class ids and angles fit inside it too, but in a corner."""
        owner = self.owner(numbers.spec.key)
        if not (owner.key or self.knows_size(owner)):
            return False
        sizes = self.sizes(owner, numbers)
        largest = np.nanmax(np.concatenate(numbers.runs))
        return bool(largest > 0.25 * (1 if units is Units.FRACTIONS else max(np.median(sizes.min(axis=1)), 32)))

    def _measure(self, owner: FeatureSpec) -> Array:
        if owner.key not in self._measured:
            rows = [extent(example, owner) or (_UNKNOWN, _UNKNOWN, 1) for example in self.probe.examples]
            self._measured[owner.key] = np.array(rows)
        return self._measured[owner.key]


def extent(example: Example, owner: FeatureSpec) -> tuple[int, int, int] | None:
    """Width, height and frames."""
    if owner.key and (found := pictures_in(example, owner)):
        return found[0].width, found[0].height, len(found)
    width, height = (stated(example, owner, part) or 0 for part in _SIDES)
    return (width, height, 1) if min(width, height) > 1 else None


def nearly_all(fitting: Sequence[bool]) -> bool:
    """A faulty record among the probed ones must not hide the meaning under which the health check would find it."""
    return len(fitting) - sum(fitting) <= (len(fitting) + 3) // 8


def units_of(coordinates: Array) -> Units:
    known = coordinates[np.isfinite(coordinates)]
    return Units.FRACTIONS if len(known) and np.quantile(known, 0.98) <= 1.5 else Units.PIXELS
