"""What an overlay is. It draws in the screen's own pixels, so marks keep their size at any zoom."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from .colours import OUTLINE
from .scene import Scene

# Qt's rasteriser is slow, and then wrong, far outside the screen.
_FAR = 1e6


@dataclass(frozen=True)
class Style:
    hidden: frozenset[str] = frozenset()
    """The titles of the overlays that are switched off."""
    small: bool = False
    """For a thumbnail."""
    mask_opacity: float = 0.5
    highlighted_keys: frozenset[str] = frozenset()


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
    return QPen(OUTLINE, width + 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap), line
