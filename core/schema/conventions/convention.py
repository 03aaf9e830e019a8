"""What a layout is, and the helpers that layouts share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ...records.example import Feature, Kind
from ...sample import Picture, Sample
from ..guess.pictures import SWAPPED, stated_picture
from ..guess.sequences import is_spelt
from ..guess.storage import guess_storage, some_blobs
from ..probe import Probe as Probe
from ..spec import FeatureSpec, Part, Role, Storage, Wrapping


@dataclass(frozen=True)
class Convention:
    """One convention of key names, in both directions."""

    name: str
    summary: str
    keys: tuple[str, ...]
    """Every key that `encode` can write."""
    read: Callable[[Probe], list[FeatureSpec]]
    """How its features make a Sample. Empty when the records are of another convention."""
    encode: Callable[[Sample], dict[str, Feature]] | None = None
    """None for a convention that is only read."""

    @property
    def stores_size(self) -> bool:
        """Without it, raw pixels can be read only if all pictures have one shape."""
        return any("height" in key for key in self.keys)


def stored_bytes(picture: Picture) -> bytes:
    """The file, or else the pixels in the order in which they are held."""
    return picture.array.tobytes() if picture.array is not None else picture.encoded or b""


def label_spec(probe: Probe, key: str, parts: Mapping[Part, str], reason: str) -> list[FeatureSpec]:
    """Empty unless `key` holds class numbers: people also keep masks, one-hot rows and words under it."""
    lists = [feature.numbers.tolist() for feature in probe.features(key)]
    if probe.kinds().get(key) not in (Kind.INT64, Kind.NONE) or any(len(set(each[:33])) < len(each) for each in lists):
        return []
    spelt = is_spelt(probe, key, lists)
    return [] if spelt else [FeatureSpec(key, Role.LABEL, parts=probe.present(parts), reason=reason)]


def image_spec(probe: Probe, key: str, parts: Mapping[Part, str], reason: str) -> list[FeatureSpec]:
    """The spec of a picture that a convention puts under `key`, unless it is raw and nothing gives its size."""
    if probe.kinds().get(key) is not Kind.BYTES:
        return []
    found = probe.present(parts)
    if not some_blobs(probe, key):
        return [FeatureSpec(key, Role.IMAGE, Storage.ENCODED, parts=found, reason=reason)]
    stored = guess_storage(probe, key)
    if stored.role is Role.IMAGE:
        return [replace(stored, parts=found, reason=reason)]
    picture = stated_picture(probe, stored, found)
    if picture is None:
        return []
    if picture.storage is not Storage.RAW:
        return [replace(picture, reason=f"{reason}; {stored.reason}")]
    if picture.parts != found:
        return [replace(picture, guessed=True, reason=f"{reason}; {SWAPPED}")]
    # The convention gives the size, but not the type.
    usual = picture.dtype in ("", "uint8") and not picture.channels_first and picture.wrapping is Wrapping.NONE
    found_as = f"{picture.dtype}{', channels first' * picture.channels_first}"
    return [
        replace(picture, guessed=not usual, reason=reason if usual else f"{reason}; its bytes look like {found_as}")
    ]
