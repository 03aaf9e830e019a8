"""Readings for the keys that no convention explains."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..errors import MediaError
from ..media.images import image_format
from ..media.text import as_text
from ..records.example import Kind
from .decode_pixels import pictures_of
from .layout import Probe
from .reading import Part, Reading, Role, Storage

_SIZE_NAMES = {
    Part.HEIGHT: re.compile(r"(^|[/_])(height|rows|h)$", re.IGNORECASE),
    Part.WIDTH: re.compile(r"(^|[/_])(width|cols|w)$", re.IGNORECASE),
    Part.CHANNELS: re.compile(r"(^|[/_])(depth|channels?|c)$", re.IGNORECASE),
}
_LABEL_NAME = re.compile(r"(^|[/_])(labels?|class|target|category)(_id)?$", re.IGNORECASE)


def guess_readings(probe: Probe, taken: Collection[str]) -> list[Reading]:
    kinds = probe.kinds()
    integers = [key for key, kind in kinds.items() if kind is Kind.INT64]
    sizes = {part: key for part, name in _SIZE_NAMES.items() for key in reversed(integers) if name.search(key)}
    return [_guess(probe, key, kind, sizes) for key, kind in kinds.items() if key not in taken]


def _guess(probe: Probe, key: str, kind: Kind, sizes: dict[Part, str]) -> Reading:
    if kind is Kind.INT64 and _LABEL_NAME.search(key):
        return Reading(key, Role.LABEL, guessed=True, reason="integers under a name that says class")
    blobs = [blob for blob in probe.blobs(key) if blob]
    if any(image_format(blob) for blob in blobs):
        return Reading(key, Role.IMAGE, Storage.ENCODED, reason="the bytes are image files")
    if blobs and all(as_text(blob) is not None for blob in blobs):
        return Reading(key, Role.TEXT, reason="the bytes are UTF-8 text")
    if blobs and Part.HEIGHT in sizes and Part.WIDTH in sizes:
        raw = Reading(key, Role.IMAGE, Storage.RAW, parts=sizes, guessed=True, reason="its length fits the stated size")
        try:
            pictures_of(next(example for example in probe.examples if example.steps(key)), raw)
        except MediaError:
            pass
        else:
            return raw
    return Reading(key, Role.VALUE)
