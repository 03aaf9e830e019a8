"""Colour a picture's masks by class, into one image."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QImage

from ...core.media.masks import is_colour_coded
from ...core.sample import Array, Mask
from .colours import class_colour

_MAX_LEGEND = 256


@dataclass(frozen=True, eq=False)
class MaskImage:
    image: QImage
    layers: Sequence[tuple[Mask, Array]]
    legend: Sequence[tuple[QColor, str]]


def value_name(mask: Mask, values: Array, value: float) -> str:
    if is_colour_coded(mask.picture, values):
        return f"#{int(value):06x}"
    name = mask.label if mask.instance is not None else mask.class_names.get(int(value), "") if value == value else ""
    return f"{value:g} {name}".rstrip()


def paint_masks(layers: Sequence[tuple[Mask, Array]], longest_side: int | None) -> MaskImage:
    """Zero is the background and stays clear. Masks of other sizes are stretched to the first one's."""
    height, width = layers[0][1].shape
    shrink = max(1, max(height, width) // longest_side) if longest_side else 1
    height, width = max(height // shrink, 1), max(width // shrink, 1)
    canvas = np.zeros((height, width), np.uint32)
    legend: dict[str, QColor] = {}
    for mask, stored in layers:
        values = stored
        if stored.shape != canvas.shape:
            rows, columns = (np.arange(new) * old // new for new, old in zip(canvas.shape, stored.shape, strict=True))
            values = stored[np.ix_(rows, columns)]
        if mask.instance is not None:
            colour = class_colour(mask.class_id, mask.label) if mask.label else class_colour(mask.instance)
            canvas[values > 0] = legend.setdefault(mask.label or f"#{mask.instance}", colour).rgba()
        else:
            _paint_classes(canvas, mask, values, legend)
    image = QImage(canvas.data, width, height, width * 4, QImage.Format.Format_ARGB32_Premultiplied).copy()
    return MaskImage(image, layers, [(colour, name) for name, colour in legend.items()])


def _paint_classes(canvas: Array, mask: Mask, values: Array, legend: dict[str, QColor]) -> None:
    if values.dtype == np.uint8:
        ids, places = np.arange(256), values
        present = np.flatnonzero(np.bincount(values.ravel()))
    else:
        ids, places = np.unique(np.rint(np.nan_to_num(values, posinf=0, neginf=0)), return_inverse=True)
        present = np.arange(len(ids))
    table = np.zeros(len(ids), np.uint32)
    for slot in present[ids[present] != 0].tolist():
        colour = QColor(int(ids[slot])) if is_colour_coded(mask.picture, values) else class_colour(int(ids[slot]))
        table[slot] = colour.rgba()
        if len(legend) < _MAX_LEGEND:
            legend[value_name(mask, values, float(ids[slot]))] = colour
    colours = table[places.reshape(values.shape)]
    np.copyto(canvas, colours, where=colours != 0)
