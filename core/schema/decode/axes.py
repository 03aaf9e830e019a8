"""Joints whose frames, people, joints and columns are stored along axes in any order."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...errors import MediaError
from ...sample import Array
from ..spec import AXES
from .values import reshaped, shape_text


def arranged(numbers: Array, shape: Sequence[int], axes: str) -> Array:
    """A view as frames x people x joints x columns."""
    if len(shape) != len(axes):
        raise MediaError(f"an array of {shape_text(shape)} does not have the axes {axes!r}")
    whole = axes + "".join(each for each in AXES if each not in axes)
    array = np.expand_dims(reshaped(numbers, shape), tuple(range(len(axes), len(AXES))))
    return array.transpose([whole.index(each) for each in AXES])
