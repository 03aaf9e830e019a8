"""Boxes with their class names."""

from __future__ import annotations

import math

from PySide6.QtCore import QT_TRANSLATE_NOOP, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from ...core.sample import Box
from .colours import OUTLINE, WRONG, class_colour
from .overlay import Overlay, Style, outlined, paint_name, place
from .scene import Scene

_MAX_NAMED = 100
_HANDLE = 4


def _drawable(scene: Scene) -> list[Box]:
    return [box for box in scene.boxes if all(map(math.isfinite, box.xyxy))]


def _is_odd(box: Box, scene: Scene) -> bool:
    x0, y0, x1, y1 = box.xyxy
    return x0 >= x1 or y0 >= y1 or not (scene.area.contains(x0, y0) and scene.area.contains(x1, y1))


def _paint(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    boxes = _drawable(scene)
    for box in boxes:
        x0, y0, x1, y1 = box.xyxy
        rectangle = QRectF(place(transform, x0, y0), place(transform, x1, y1)).normalized()
        guilty = box.origin.key in style.highlighted_keys and _is_odd(box, scene)
        colour = WRONG if guilty else class_colour(box.class_id, box.label)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setOpacity(style.opacity_of(box))
        for pen in outlined(colour, 4 if guilty else 1.2 if style.small else 2, dashed=box.crowd):
            painter.setPen(pen)
            painter.drawRect(rectangle)
        if box.label and not style.small and len(boxes) <= _MAX_NAMED:
            paint_name(painter, rectangle.topLeft(), box.label, colour)
        if style.editing:
            painter.setPen(OUTLINE)
            painter.setBrush(colour)
            for corner in (rectangle.topLeft(), rectangle.topRight(), rectangle.bottomLeft(), rectangle.bottomRight()):
                painter.drawRect(QRectF(corner.x() - _HANDLE, corner.y() - _HANDLE, 2 * _HANDLE, 2 * _HANDLE))


def _describe(scene: Scene, point: QPointF, reach: float) -> list[str]:
    def on_edge(box: Box) -> bool:
        area = QRectF(QPointF(*box.xyxy[:2]), QPointF(*box.xyxy[2:])).normalized()
        inner = area.adjusted(reach, reach, -reach, -reach)
        return area.adjusted(-reach, -reach, reach, reach).contains(point) and not (
            inner.isValid() and inner.contains(point)
        )

    return [
        "{} ({}, {}) – ({}, {})".format(b.label, *b.scaling.written(*b.xyxy)) for b in _drawable(scene) if on_edge(b)
    ]


BOXES = Overlay(str(QT_TRANSLATE_NOOP("Overlay", "Boxes")), lambda scene: bool(scene.boxes), _paint, _describe)
