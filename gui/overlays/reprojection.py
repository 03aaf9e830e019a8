"""3D joints as the stored camera sees them. On sound data each cross lies on its 2D joint."""

from __future__ import annotations

import math
from collections.abc import Iterator

from PySide6.QtCore import QT_TRANSLATE_NOOP, QPointF
from PySide6.QtGui import QColor, QPainter, QTransform

from ...core.pose.projection import project
from ..look.tokens import REPROJECTED
from .overlay import Overlay, Style, outlined, place
from .scene import Scene

_COLOUR = QColor(REPROJECTED)


def _projected(scene: Scene) -> Iterator[tuple[str, float, float]]:
    for pose in scene.poses_3d:
        if pose.camera is not None:
            for name, (x, y) in zip(pose.skeleton.joints, project(pose.points, pose.camera).tolist(), strict=True):
                if math.isfinite(x + y):
                    yield name, x, y


def _paint(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    arm = 3 if style.small else 7
    for _, x, y in _projected(scene):
        spot = place(transform, x, y)
        for pen in outlined(_COLOUR, 1.4):
            painter.setPen(pen)
            for offset in (QPointF(arm, arm), QPointF(arm, -arm)):
                painter.drawLine(spot - offset, spot + offset)


def _describe(scene: Scene, point: QPointF, reach: float) -> list[str]:
    near = [each for each in _projected(scene) if (QPointF(*each[1:]) - point).manhattanLength() <= reach]
    return ["3D {} ({:.2f}, {:.2f})".format(*each) for each in near[:1]]


REPROJECTION = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "Reprojection")),
    lambda scene: bool(scene.poses_3d),
    _paint,
    _describe,
    on_by_default=False,
)
