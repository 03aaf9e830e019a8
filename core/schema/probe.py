"""The few records from which a dataset's meaning is worked out."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import MediaError
from ..media.images import image_format
from ..records.example import Example, Feature, Kind
from ..sample import Array
from .decode.values import values_of
from .spec import FeatureSpec, Part, Storage


@dataclass(frozen=True)
class Probe:
    examples: Sequence[Example]
    folders: Sequence[Path] = ()
    """Where files that describe the records may lie, the nearest first."""
    roots: tuple[str, ...] = ()
    """The dataset's own folders, under which the pictures that its records name are looked for."""

    def kinds(self) -> Mapping[str, Kind]:
        return self._kinds

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        found: dict[str, Kind] = {}
        for example in self.examples:
            for key, kind in example.kinds().items():
                if found.get(key, Kind.NONE) is Kind.NONE:
                    found[key] = kind
        return dict(sorted(found.items()))

    @cached_property
    def integer_keys(self) -> list[str]:
        return [key for key, kind in self._kinds.items() if kind is Kind.INT64]

    def has(self, *keys: str) -> bool:
        return all(key in self._kinds for key in keys)

    def features(self, key: str) -> list[Feature]:
        """Every step of every record that holds a value."""
        return [step for example in self.examples for step in example.steps(key) if len(step)]

    def blobs(self, key: str) -> list[bytes]:
        return [blob for feature in self.features(key) for blob in feature.blobs]

    def has_images(self, key: str) -> bool:
        return any(map(image_format, self.blobs(key)))

    def counts(self, key: str) -> list[int]:
        """How many values each record has."""
        return [sum(map(len, example.steps(key))) for example in self.examples]

    def present(self, parts: Mapping[Part, str]) -> dict[Part, str]:
        return {part: key for part, key in parts.items() if self.has(key)}

    def values(self, spec: FeatureSpec, each: int = 2) -> list[tuple[Example, Array]]:
        """A few arrays from every record that has any, not yet given the spec's shape."""
        found = []
        for example in self.examples:
            steps = example.steps(spec.key)
            for step in steps[:: len(steps) // each or 1][:each]:
                some = Feature(step.kind, step.blobs[:: len(step.blobs) // each or 1][:each], step.numbers)
                some = step if spec.storage is Storage.BYTE_LIST else some
                with contextlib.suppress(MediaError):
                    found += [(example, array) for array in values_of(some, spec) if array.size]
        return found
