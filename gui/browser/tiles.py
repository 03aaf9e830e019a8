"""One record in the grid."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPalette

from ...core.schema.schema import Content
from ...core.schema.summary import brief, outline
from ..overlays.overlay import Style
from ..views.thumbnail import render_scenes, thumbnail_scenes
from ..widgets.banner import Tone

_TEXT_LINES = 12


@dataclass(frozen=True)
class Tile:
    image: QImage | None = None
    caption: str = ""
    text: str = ""
    """In place of a picture."""
    problem: str = ""


def make_tile(content: Content | str, size: int, style: Style, ratio: float = 1.0) -> Tile:
    if isinstance(content, str):
        return Tile(text=content, problem=content)
    sample, example = content.sample, content.example
    boxes = Counter(box.label for box in sample.boxes if box.label)
    names = [str(label) for label in sample.labels[:8]] or [
        f"{name} ×{n}" if n > 1 else name for name, n in boxes.items()
    ]
    scenes = thumbnail_scenes(sample, size)
    problems = [*map(": ".join, sample.problems.items()), *(each for scene in scenes for each in scene.problems)]
    caption, problem = " ".join(", ".join(names).split()), "\n".join(problems[:3])
    if scenes:
        return Tile(render_scenes(scenes, size, style, ratio), caption, problem=problem)
    lines = [f"{key}: {brief(example.steps(key))[:60]}" for key in sorted(example.kinds())[:_TEXT_LINES]]
    return Tile(None, caption, problem or "\n".join(lines or outline(content.payload, _TEXT_LINES)), problem)


def paint_tile(painter: QPainter, cell: QRect, tile: Tile | None, title: str, current: bool, palette: QPalette) -> None:
    """The cell is a square with a line of text below it."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(palette.highlight() if current else palette.alternateBase())
    painter.drawRoundedRect(cell, 4, 4)
    square = QRect(cell.left() + 3, cell.top() + 3, cell.width() - 6, cell.width() - 6)
    painter.fillRect(square, palette.alternateBase())
    if tile is not None and tile.image is not None:
        painter.drawImage(square, tile.image)
    if tile is not None and tile.problem:
        colour = QColor(Tone.ERROR.value)
        painter.fillRect(square.left(), square.top(), square.width(), 4, colour)
        colour.setAlpha(50)
        painter.fillRect(square, colour)
    if tile is not None and tile.text:
        painter.setPen(palette.text().color())
        wrap = Qt.TextFlag.TextWordWrap.value if tile.problem else 0
        painter.drawText(square.adjusted(3, 5, -3, -3), wrap, tile.text)
    line = QRect(square.left() + 1, square.bottom() + 1, square.width() - 2, cell.bottom() - square.bottom())
    text = painter.fontMetrics().elidedText(
        f"{title}  {tile.caption if tile else ''}".rstrip(), Qt.TextElideMode.ElideRight, line.width()
    )
    painter.setPen((palette.highlightedText() if current else palette.text()).color())
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)
