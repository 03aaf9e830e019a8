"""The size against which boxes and joints are laid out when their picture is not there."""

from __future__ import annotations

from collections.abc import Iterable

from ...records.example import Example
from ..spec import FeatureSpec, Part
from .pictures import Size
from .values import stated

UNIT_GROUND = (100, 100)
"""For fractions of a size that the record does not state."""


def stated_size(example: Example, specs: Iterable[FeatureSpec]) -> Size | None:
    """By the first of the specs that has one. Writers that do not know the size put 0 or -1."""
    for spec in specs:
        width, height = stated(example, spec, Part.WIDTH), stated(example, spec, Part.HEIGHT)
        if width and height and min(width, height) > 0:
            return width, height
    return None
