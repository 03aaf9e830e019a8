"""Masks, coloured by class."""

from __future__ import annotations

from PySide6.QtCore import QT_TRANSLATE_NOOP, QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from .mask_image import value_name
from .overlay import Overlay, Style
from .scene import Scene


def _paint(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    if scene.masks is not None:
        painter.setOpacity(style.mask_opacity if scene.pixels is not None else 1)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.setTransform(transform, combine=True)
        painter.drawImage(QRectF(0, 0, scene.picture.width, scene.picture.height), scene.masks.image)


def _describe(scene: Scene, point: QPointF, reach: float) -> list[str]:
    across, down = point.x() / scene.picture.width, point.y() / scene.picture.height
    if scene.masks is None or not (0 <= across < 1 and 0 <= down < 1):
        return []
    return [
        f"{mask.picture.key} = {value_name(mask, values, float(value))}"
        for mask, values in scene.masks.layers
        if (value := values[int(down * len(values)), int(across * values.shape[1])]) or mask.instance is None
    ]


MASKS = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "Masks")),
    lambda scene: scene.masks is not None,
    _paint,
    _describe,
    lambda scene: scene.masks.legend if scene.masks else (),
)
