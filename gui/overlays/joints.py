"""Joints and the bones between them. Hidden joints are hollow, and unlabelled ones are left out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ...core.sample import Pose, Pose3D, Side, Visibility
from .colours import OUTLINE, SIDE_COLOURS, WRONG, bone_colour
from .overlay import Overlay, Style, outlined, paint_name, place
from .scene import Scene
from .suspect import paint_suspect

_RING = 11


def _paint_bones(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    for pose in scene.poses:
        spots = [place(transform, x, y) for x, y in pose.points.tolist()]
        states, sides = pose.visibility.tolist(), pose.skeleton.sides
        painter.setOpacity(style.opacity_of(pose))
        for a, b in pose.skeleton.bones:
            if states[a] and states[b]:
                dashed = Visibility.HIDDEN in (states[a], states[b])
                for pen in outlined(bone_colour(sides[a], sides[b]), 1.2 if style.small else 2.4, dashed):
                    painter.setPen(pen)
                    painter.drawLine(spots[a], spots[b])


def _paint_joints(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    radius = 1.7 if style.small else 5.5 if style.editing else 4.0
    for pose in scene.poses:
        painter.setOpacity(style.opacity_of(pose))
        for (x, y), state, side in zip(
            pose.points.tolist(), pose.visibility.tolist(), pose.skeleton.sides, strict=True
        ):
            if state == Visibility.UNLABELLED:
                continue
            spot, visible = place(transform, x, y), state == Visibility.VISIBLE
            painter.setBrush(SIDE_COLOURS[side] if visible else Qt.BrushStyle.NoBrush)
            for pen in [QPen(OUTLINE, radius / 4)] if visible else outlined(SIDE_COLOURS[side], radius / 3):
                painter.setPen(pen)
                painter.drawEllipse(spot, radius, radius)
            if pose.origin.key in style.highlighted_keys and visible and not scene.area.contains(x, y):
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(WRONG, 3))
                painter.drawEllipse(spot, radius * 3, radius * 3)
        if style.suspect and style.suspect.origin == pose.origin:
            paint_suspect(painter, transform, pose, style.suspect)
        if style.choice and style.choice.owner.pose is pose and style.choice.joint is not None:
            _ring(painter, transform, pose, style.choice.joint)


def _ring(painter: QPainter, transform: QTransform, pose: Pose, slot: int) -> None:
    if pose.visibility[slot] != Visibility.UNLABELLED:
        spot = place(transform, *pose.points[slot])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for pen in outlined(SIDE_COLOURS[Side.CENTRE], 2):
            painter.setPen(pen)
            painter.drawEllipse(spot, _RING, _RING)
        paint_name(
            painter,
            spot + QPointF(_RING + 4, -_RING),
            pose.skeleton.joints[slot],
            SIDE_COLOURS[pose.skeleton.sides[slot]],
        )


def _describe_joint(pose: Pose, slot: int) -> str:
    x, y = pose.scaling.written(*pose.points[slot], digits=2)
    text = f"{pose.skeleton.joints[slot]} ({x}, {y})"
    hidden = pose.visibility[slot] == Visibility.HIDDEN
    return QCoreApplication.translate("Overlay", "{0}, hidden").format(text) if hidden else text


def _describe(scene: Scene, point: QPointF, reach: float) -> list[str]:
    near = []
    for pose in scene.poses:
        distances = np.hypot(*(pose.points - (point.x(), point.y())).T)
        slots = np.flatnonzero((distances <= reach) & (pose.visibility != Visibility.UNLABELLED))
        near += [(distances[slot], _describe_joint(pose, int(slot))) for slot in slots]
    return [text for _, text in sorted(near)[:1]]


def side_legend(poses: Sequence[Pose | Pose3D]) -> list[tuple[QColor, str]]:
    names = {
        Side.LEFT: QCoreApplication.translate("Overlay", "left side"),
        Side.RIGHT: QCoreApplication.translate("Overlay", "right side"),
    }
    return [(SIDE_COLOURS[side], name) for side, name in names.items() if any(side in p.skeleton.sides for p in poses)]


def _legend(scene: Scene) -> list[tuple[QColor, str]]:
    return side_legend(scene.poses)


BONES = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "Bones")),
    lambda scene: any(pose.skeleton.bones for pose in scene.poses),
    _paint_bones,
    lambda scene, point, reach: (),
)
JOINTS = Overlay(
    str(QT_TRANSLATE_NOOP("Overlay", "Joints")), lambda scene: bool(scene.poses), _paint_joints, _describe, _legend
)
