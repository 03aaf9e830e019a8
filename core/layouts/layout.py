"""What a layout is, and the helpers that layouts share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..media.images import image_format
from ..records.example import Example, Feature, Kind
from ..sample import Picture, Sample
from .reading import Part, Reading, Role, Storage


@dataclass(frozen=True)
class Probe:
    """A few records from which a dataset's meaning is worked out."""

    examples: Sequence[Example]

    def kinds(self) -> dict[str, Kind]:
        found: dict[str, Kind] = {}
        for example in self.examples:
            for key, kind in example.kinds().items():
                if found.get(key, Kind.NONE) is Kind.NONE:
                    found[key] = kind
        return dict(sorted(found.items()))

    def has(self, *keys: str) -> bool:
        return all(any(example.steps(key) for example in self.examples) for key in keys)

    def features(self, key: str) -> list[Feature]:
        """Every step of every record that holds a value."""
        return [step for example in self.examples for step in example.steps(key) if len(step)]

    def blobs(self, key: str) -> list[bytes]:
        return [blob for feature in self.features(key) for blob in feature.blobs]

    def present(self, parts: Mapping[Part, str]) -> dict[Part, str]:
        return {part: key for part, key in parts.items() if self.has(key)}


@dataclass(frozen=True)
class Layout:
    """One convention of key names, in both directions."""

    name: str
    summary: str
    keys: tuple[str, ...]
    """Every key that `encode` can write."""
    read: Callable[[Probe], list[Reading]]
    """How its features make a Sample. Empty when the records are of another convention."""
    encode: Callable[[Sample], dict[str, Feature]] | None = None
    """None for a convention that is only read."""


def stored_bytes(picture: Picture) -> bytes:
    """The file, or else the pixels in the order in which they are held."""
    return picture.array.tobytes() if picture.array is not None else picture.encoded or b""


def image_reading(probe: Probe, key: str, parts: Mapping[Part, str], reason: str) -> list[Reading]:
    """The reading of a picture that a convention puts under `key`, unless it is raw and nothing gives its size."""
    found, blobs = probe.present(parts), [blob for blob in probe.blobs(key) if blob]
    if probe.kinds().get(key) is not Kind.BYTES:
        return []
    if not blobs or any(image_format(blob) for blob in blobs):
        return [Reading(key, Role.IMAGE, Storage.ENCODED, parts=found, reason=reason)]
    if Part.HEIGHT in found and Part.WIDTH in found:
        return [Reading(key, Role.IMAGE, Storage.RAW, parts=found, reason=reason)]
    return []
