"""Every overlay, from the bottom to the top."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QTransform

from .boxes import BOXES
from .joints import BONES, JOINTS
from .masks import MASKS
from .overlay import Overlay, Style
from .people import PEOPLE
from .reprojection import REPROJECTION
from .scene import Scene

OVERLAYS = (
    MASKS,
    BOXES,
    PEOPLE,
    BONES,
    JOINTS,
    REPROJECTION,
)
DEFAULT_STYLE = Style(hidden=frozenset(overlay.title for overlay in OVERLAYS if not overlay.on_by_default))


def titles_for(scenes: Sequence[Scene]) -> frozenset[str]:
    return frozenset(overlay.title for overlay in OVERLAYS if any(map(overlay.applies, scenes)))


def overlays_on(scene: Scene, style: Style) -> list[Overlay]:
    return [overlay for overlay in OVERLAYS if overlay.title not in style.hidden and overlay.applies(scene)]


def paint_overlays(painter: QPainter, transform: QTransform, scene: Scene, style: Style) -> None:
    for overlay in overlays_on(scene, style):
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        overlay.paint(painter, transform, scene, style)
        painter.restore()
