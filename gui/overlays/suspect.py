"""An odd pose: rings round the joints in doubt, and dotted, how the suggested fix would lie."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from ...core.sample import Pose
from .colours import OUTLINE, SIDE_COLOURS, WRONG, bone_colour
from .overlay import Suspect, outlined, place

_RING, _DOT = 17, 5


def paint_suspect(painter: QPainter, transform: QTransform, pose: Pose, suspect: Suspect) -> None:
    fixed, sides = suspect.fixed, pose.skeleton.sides
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if fixed is not None:
        spots, labelled = [place(transform, x, y) for x, y in fixed.points.tolist()], fixed.visibility > 0
        moved = labelled & (fixed.points != pose.points).any(axis=1)
        for a, b in pose.skeleton.bones:
            if labelled[a] and labelled[b] and (moved[a] or moved[b]):
                # Round dots of one pitch, so that each has its own outline.
                for ink, width in ((OUTLINE, 4.4), (bone_colour(sides[a], sides[b]), 2.8)):
                    pen = QPen(ink, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
                    pen.setDashPattern([0.01, 8 / width - 0.01])
                    painter.setPen(pen)
                    painter.drawLine(spots[a], spots[b])
        for slot in np.flatnonzero(moved).tolist():
            for pen in outlined(SIDE_COLOURS[sides[slot]], 1.6, dashed=True):
                painter.setPen(pen)
                painter.drawEllipse(spots[slot], _DOT + 3, _DOT + 3)
    for slot in (each for each in suspect.joints if pose.visibility[each]):
        for pen in outlined(WRONG, 2):
            painter.setPen(pen)
            painter.drawEllipse(place(transform, *pose.points[slot]), _RING, _RING)
