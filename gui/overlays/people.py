"""Each person's number, where a picture has several."""

from __future__ import annotations

from PySide6.QtCore import QT_TRANSLATE_NOOP, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from ..look.tokens import CENTRE
from .colours import person_colour
from .overlay import Overlay, Style, place
from .scene import Scene


def _paint(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    metrics = painter.fontMetrics()
    for pose in () if style.small else scene.poses:
        if len(points := pose.points[pose.visibility > 0]):
            text = str(pose.origin.row)
            badge = QRectF(0, 0, max(metrics.horizontalAdvance(text) + 8, metrics.height() + 2), metrics.height() + 2)
            badge.moveCenter(place(transform, *points[points[:, 1].argmin()]) - QPointF(0, metrics.height()))
            painter.setOpacity(style.opacity_of(pose))
            painter.setPen(CENTRE)
            painter.setBrush(person_colour(pose.origin.row))
            painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


PEOPLE = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "People's numbers")),
    lambda scene: scene.has_several_people,
    _paint,
    lambda scene, point, reach: (),
)
