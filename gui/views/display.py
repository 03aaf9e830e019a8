"""From stored pixels to what a screen can show."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QImage

from ...core.sample import Array

Levels = tuple[float, float]
_FORMATS = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_RGB888, 4: QImage.Format.Format_RGBA8888}


def usual_levels(pixels: Array) -> Levels:
    """The values to show as black and white: a conventional range that the data fills, or else its own."""
    if pixels.dtype == np.uint8:
        return (0, 1) if pixels.max() == 1 else (0, 255)
    finite = pixels[np.isfinite(pixels)] if pixels.dtype.kind == "f" else pixels
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    for black, white in ((0, 1), (-0.5, 0.5), (-1, 1), (0, 255), (0, 65535)):
        if black <= low and high <= white and high - low >= (white - black) / 2:
            return black, white
    return (low, high) if high > low else (min(low, 0), max(high, 1))


def to_display(pixels: Array, levels: Levels | None = None, channel: int | None = None) -> Array:
    """uint8 with 1, 3 or 4 channels. Of any other number of channels, the first one or three are shown."""
    count = pixels.shape[2]
    if channel is not None and channel < count:
        pixels = pixels[:, :, channel : channel + 1]
    elif count not in _FORMATS or (count == 4 and (pixels.dtype.kind != "u" or not pixels[:, :, 3].any())):
        pixels = pixels[:, :, : 1 if count == 2 else 3]
    black, white = levels or usual_levels(pixels)
    if pixels.dtype != np.uint8 or (black, white) != (0, 255):
        with np.errstate(all="ignore"):
            scaled = (pixels.astype(np.float32) - black) * (255 / ((white - black) or 1))
            pixels = np.rint(np.clip(np.nan_to_num(scaled), 0, 255)).astype(np.uint8)
    return np.ascontiguousarray(pixels)


def to_qimage(display: Array) -> QImage:
    height, width, channels = display.shape
    view = QImage(display.data, width, height, width * channels, _FORMATS[channels])
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
