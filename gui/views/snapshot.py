"""The pictures on show with their overlays, as one image to save or copy."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from ..overlays.overlay import Style
from ..overlays.registry import paint_overlays
from .canvas import Frame
from .thumbnail import BLANK

_LEAST_SIDE = 600


def _scale(frame: Frame) -> float:
    """A small picture is enlarged by a whole number. Without one, the annotations may lie at any distance."""
    side = max(frame.scene.picture.width, frame.scene.picture.height)
    return _LEAST_SIDE / side if frame.image is None else math.ceil(_LEAST_SIDE / side)


def snapshot(frames: Sequence[Frame], style: Style) -> QImage:
    """Side by side and whole, whatever the zoom."""
    sizes = [[math.ceil(side * _scale(f)) for side in (f.scene.picture.width, f.scene.picture.height)] for f in frames]
    widths, heights = zip(*sizes, strict=True)
    image = QImage(sum(widths), max(heights), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        for place, frame in enumerate(frames):
            painter.setTransform(QTransform.fromTranslate(sum(widths[:place]), 0))
            painter.setClipRect(area := QRectF(0, 0, *sizes[place]))
            if frame.image is None:
                painter.fillRect(area, BLANK)
            else:
                painter.drawImage(area, frame.image)
            thick = max(max(sizes[place]) / (1.5 * _LEAST_SIDE), 1)
            painter.scale(thick, thick)
            scale = _scale(frame) / thick
            corner = frame.scene.area.topLeft()
            paint_overlays(
                painter, QTransform.fromScale(scale, scale).translate(-corner.x(), -corner.y()), frame.scene, style
            )
    return image
