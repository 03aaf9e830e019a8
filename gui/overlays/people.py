"""Where a picture has several people, each gets a number and a glow of their own colour under the bones."""

from __future__ import annotations

from itertools import compress

from PySide6.QtCore import QT_TRANSLATE_NOOP, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from ...core.sample import Pose
from ..look.tokens import CENTRE
from .colours import person_colour
from .overlay import Overlay, Style, place
from .scene import Scene

_GLOW_WIDTH, _GLOW_OPACITY = 12, 0.55


def _paint(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    for pose in () if style.small else scene.poses:
        if pose.visibility.any():
            painter.setOpacity(style.opacity_of(pose) * _GLOW_OPACITY)
            _paint_glow(painter, transform, pose)
            painter.setOpacity(style.opacity_of(pose))
            _paint_number(painter, transform, pose)


def _paint_glow(painter: QPainter, transform: QTransform, pose: Pose) -> None:
    spots, states = [place(transform, *each) for each in pose.points.tolist()], pose.visibility.tolist()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(person_colour(pose.origin.row), _GLOW_WIDTH, c=Qt.PenCapStyle.RoundCap))
    for a, b in pose.skeleton.bones:
        if states[a] and states[b]:
            painter.drawLine(spots[a], spots[b])
    if not pose.skeleton.bones:
        painter.drawPoints(list(compress(spots, states)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_number(painter: QPainter, transform: QTransform, pose: Pose) -> None:
    metrics, text, points = painter.fontMetrics(), str(pose.origin.row), pose.points[pose.visibility > 0]
    badge = QRectF(0, 0, max(metrics.horizontalAdvance(text) + 8, metrics.height() + 2), metrics.height() + 2)
    badge.moveCenter(place(transform, *points[points[:, 1].argmin()]) - QPointF(0, metrics.height() + 2))
    painter.setPen(CENTRE)
    painter.setBrush(person_colour(pose.origin.row))
    painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2)
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


PEOPLE = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "Who is who")),
    lambda scene: any(pose.origin.row != scene.poses[0].origin.row for pose in scene.poses),
    _paint,
    lambda scene, point, reach: (),
)
