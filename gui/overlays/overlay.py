"""What an overlay is. It draws in the screen's own pixels, so marks keep their size at any zoom."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from ...core.pose.objects import Object
from ...core.sample import Box, Origin, Pose
from .colours import OUTLINE
from .scene import Scene

# Qt's rasteriser is slow, and then wrong, far outside the screen.
_FAR = 1e6
_FADED = 0.3


class Choice(NamedTuple):
    """An object that the user has picked, and perhaps one of its joints."""

    owner: Object
    joint: int | None = None

    def is_same(self, other: Choice) -> bool:
        """Two boxes of one record may be equal."""
        return self.joint == other.joint and self.owner.box is other.owner.box and self.owner.pose is other.owner.pose


class Suspect(NamedTuple):
    """A pose that looks wrong."""

    origin: Origin
    joints: tuple[int, ...]
    fixed: Pose | None
    """As the suggested fix would leave it."""


@dataclass(frozen=True)
class Style:
    hidden: frozenset[str] = frozenset()
    """The titles of the overlays that are switched off."""
    small: bool = False
    """For a thumbnail."""
    mask_opacity: float = 0.5
    highlighted_keys: frozenset[str] = frozenset()
    choice: Choice | None = None
    suspect: Suspect | None = None
    editing: bool = False

    def opacity_of(self, annotation: Box | Pose) -> float:
        """What is not chosen fades."""
        owner = self.choice and self.choice.owner
        return 1 if not owner or annotation is owner.box or annotation is owner.pose else _FADED


@dataclass(frozen=True)
class Overlay:
    title: str
    applies: Callable[[Scene], bool]
    paint: Callable[[QPainter, QTransform, Scene, Style], None]
    """The transform leads from the picture's pixels to the painter's."""
    describe: Callable[[Scene, QPointF, float], Sequence[str]]
    """What lies at a point of the picture, within a reach in its pixels."""
    legend: Callable[[Scene], Sequence[tuple[QColor, str]]] = lambda scene: ()
    on_by_default: bool = True


def place(transform: QTransform, x: float, y: float) -> QPointF:
    point = transform.map(QPointF(x, y))
    return QPointF(min(max(point.x(), -_FAR), _FAR), min(max(point.y(), -_FAR), _FAR))


def outlined(colour: QColor, width: float, dashed: bool = False) -> tuple[QPen, QPen]:
    """Drawing with both pens, in this order, shows on any photo."""
    line = QPen(colour, width, Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
    return QPen(OUTLINE, width + min(width * 0.75, 1.6), Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap), line


def paint_name(painter: QPainter, corner: QPointF, name: str, colour: QColor) -> None:
    """Above the corner and to its right, or below it where there is no room."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, 240)
    tag = QRectF(corner.x() - 1, corner.y() - metrics.height(), metrics.horizontalAdvance(text) + 8, metrics.height())
    if tag.top() < 0:
        tag.moveTop(corner.y())
    painter.fillRect(tag, colour)
    painter.setPen(Qt.GlobalColor.black)
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)
