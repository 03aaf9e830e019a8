"""3D joints as a skeleton that can be turned. It is drawn with QPainter, so it needs no OpenGL."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ...core.sample import Array, Pose3D
from ...core.schema.schema import Content
from ..overlays.colours import OUTLINE, bone_colour
from ..overlays.joints import side_legend
from ..widgets.basics import action, column, described, keeping_keys, row, tool_button
from .view import RecordView

_START = (-0.45, 0.22)
_RADIANS_A_PIXEL = 0.01
_KEY_TURNS = {Qt.Key.Key_A: (-1, 0), Qt.Key.Key_D: (1, 0), Qt.Key.Key_W: (0, -1), Qt.Key.Key_S: (0, 1)}
_KEY_STEP = np.pi / 12
_EYE_DISTANCE = 5.0
"""In units of the skeleton's own radius, so that metres and millimetres look alike."""
_REACH = 10


class SkeletonCanvas(QWidget):
    """The angle of view stays from one record to the next."""

    def __init__(self) -> None:
        super().__init__()
        self._poses: tuple[Pose3D, ...] = ()
        self._centre, self._radius, self._floor = np.zeros(3), 1.0, 1.0
        self._turn, self._tilt = _START
        self._zoom = 1.0
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(160, 160)
        tip = self.tr("Drag, or press W, A, S and D, to turn the skeleton. The wheel zooms.")
        keeping_keys(described(self, self.tr("3D skeleton"), tip), *_KEY_TURNS)

    def show_poses(self, poses: tuple[Pose3D, ...]) -> None:
        self._poses = poses
        points = np.concatenate([np.empty((0, 3)), *(pose.points for pose in poses)])
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            self._centre = (points.min(axis=0) + points.max(axis=0)) / 2
            self._radius = float(np.linalg.norm(points - self._centre, axis=1).max()) or 1.0
            self._floor = float(points[:, 1].max() - self._centre[1]) / self._radius + 0.06
        self.update()

    def look_from(self, turn: float, tilt: float) -> None:
        """Radians. Zero for both is the direction in which the camera looked."""
        self._turn, self._tilt, self._zoom = turn, tilt, 1.0
        self.update()

    def spots(self, pose: Pose3D) -> Array:
        """For each joint, its x and y on the widget and how large things are at its depth."""
        return self._on_screen((pose.points - self._centre) / self._radius)

    def _on_screen(self, points: Array) -> Array:
        x, y, z = points.T
        x, z = x * np.cos(self._turn) - z * np.sin(self._turn), x * np.sin(self._turn) + z * np.cos(self._turn)
        y, z = y * np.cos(self._tilt) - z * np.sin(self._tilt), y * np.sin(self._tilt) + z * np.cos(self._tilt)
        nearness = _EYE_DISTANCE / (_EYE_DISTANCE + z)
        scale = 0.33 * min(self.width(), self.height()) * self._zoom * nearness
        return np.stack([self.width() / 2 + x * scale, self.height() * 0.44 + y * scale, nearness], axis=1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), self.palette().base())
            self._paint_floor(painter)
            for pose in self._poses:
                self._paint_pose(painter, pose)
            self._paint_words(painter)

    def _paint_lines(self, painter: QPainter, ends: Array, opacity: float, width: float) -> None:
        colour = QColor(self.palette().text().color())
        colour.setAlphaF(opacity)
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
        spots = self._on_screen(ends.reshape(-1, 3))[:, :2].reshape(-1, 4)
        for x0, y0, x1, y1 in spots[np.isfinite(spots).all(axis=1)].tolist():
            painter.drawLine(QPointF(x0, y0), QPointF(x1, y1))

    def _paint_floor(self, painter: QPainter) -> None:
        lines = np.array([[(at, self._floor, -0.8), (at, self._floor, 0.8)] for at in np.linspace(-0.8, 0.8, 9)])
        self._paint_lines(painter, np.concatenate([lines, lines[:, :, ::-1]]), 0.16, 1)
        for pose in self._poses:
            shadow = (pose.points - self._centre) / self._radius
            shadow[:, 1] = self._floor
            self._paint_lines(painter, shadow[np.array(pose.skeleton.bones, int)], 0.13, 5)
        arrow = np.array([(0, -0.8), (0, -1), (-0.05, -0.92), (0, -1), (0.05, -0.92), (0, -1)])
        self._paint_lines(painter, np.insert(arrow, 1, self._floor, axis=1), 0.55, 1.5)
        x, y, _ = self._on_screen(np.array([[0, self._floor, -1]]))[0].tolist()
        painter.drawText(QPointF(x + 10, y + self.fontMetrics().ascent()), self.tr("to the camera"))

    def _paint_pose(self, painter: QPainter, pose: Pose3D) -> None:
        spots, sides = self.spots(pose), pose.skeleton.sides
        known = np.isfinite(spots.sum(axis=1))
        # A joint is drawn as a short, thick bone, just in front of the bones that meet in it.
        joints = [(joint, joint) for joint in range(len(spots))]
        strokes = [(a, b) for a, b in (*pose.skeleton.bones, *joints) if known[a] and known[b]]
        for a, b in sorted(strokes, key=lambda ends: min(spots[ends[0], 2], spots[ends[1], 2])):
            width = (12 if a == b else 6) * float(spots[a, 2] + spots[b, 2]) / 2
            for colour, rim in ((OUTLINE, 2), (bone_colour(sides[a], sides[b]), 0)):
                painter.setPen(QPen(colour, width + rim, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(*spots[a, :2]), QPointF(spots[b, 0] + 0.01, spots[b, 1]))

    def joint_under_pointer(self) -> str:
        if self._pointer is None:
            return ""
        near = []
        for pose in self._poses:
            gaps = np.hypot(*(self.spots(pose)[:, :2] - (self._pointer.x(), self._pointer.y())).T)
            near += [(gaps[at], pose.skeleton.joints[at], *pose.points[at]) for at in np.flatnonzero(gaps <= _REACH)]
        if not near:
            return ""
        _, name, x, y, z = min(near)
        return f"{name} ({x:.3f}, {y:.3f}, {z:.3f})"

    def _paint_words(self, painter: QPainter) -> None:
        line = self.fontMetrics().height() + 4
        for number, (colour, name) in enumerate(side_legend(self._poses), 1):
            painter.setPen(OUTLINE)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(16, number * line - 4), 5, 5)
            painter.setPen(self.palette().text().color())
            painter.drawText(QPointF(28, number * line), name)
        joint = self.joint_under_pointer()
        painter.setPen(self.palette().color(QPalette.ColorRole.Text if joint else QPalette.ColorRole.PlaceholderText))
        painter.drawText(QPointF(10, self.height() - 10), joint or self.tr("Drag to turn"))

    def _turn_by(self, turn: float, tilt: float) -> None:
        self._turn += turn
        self._tilt = float(np.clip(self._tilt + tilt, -np.pi / 2, np.pi / 2))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._pointer is not None:
            moved = (event.position() - self._pointer) * _RADIANS_A_PIXEL
            self._turn_by(moved.x(), moved.y())
        self._pointer = event.position()
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.look_from(*_START)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom = float(np.clip(self._zoom * 1.0015 ** event.angleDelta().y(), 0.3, 8))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        turn = next((turn for key, turn in _KEY_TURNS.items() if key == event.key()), None)
        if turn is None:
            super().keyPressEvent(event)
        else:
            self._turn_by(turn[0] * _KEY_STEP, turn[1] * _KEY_STEP)


class Pose3DView(RecordView):
    def __init__(self) -> None:
        super().__init__()
        self.canvas = SkeletonCanvas()
        angles = (
            (self.tr("Camera"), self.tr("Look as the camera did"), (0.0, 0.0)),
            (self.tr("Side"), self.tr("Look from the picture's right"), (-np.pi / 2, 0.0)),
            (self.tr("Top"), self.tr("Look from above"), (0.0, np.pi / 2)),
            (self.tr("Reset"), self.tr("Go back to the first angle and size"), _START),
        )
        self.buttons = [
            tool_button(action(self, text, tip, partial(self.canvas.look_from, *angle))) for text, tip, angle in angles
        ]
        column(self, self.canvas, row(*self.buttons, None)).setStretchFactor(self.canvas, 1)

    def show_content(self, content: Content) -> None:
        poses = content.sample.poses_3d
        self.canvas.show_poses(tuple(pose for pose in poses if pose.frame == poses[0].frame))
