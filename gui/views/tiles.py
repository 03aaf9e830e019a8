"""One record, or one object, as a tile."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ...core.pose.objects import objects_of
from ...core.schema.schema import Content
from ...core.schema.summary import briefs, joined_texts, outline
from ..look.tokens import RADIUS, TIGHT, colour, ink_on
from ..overlays.overlay import Style
from ..overlays.registry import titles_for
from .thumbnail import object_scene, render_scenes, thumbnail_scenes

_TEXT_LINES = 12
_TEXT_WIDTH = 22
_INSET = 2
# The lines of overlays grow with the tile from this size on.
_SMALL = 120
_LEAST_WORDED = 90


@dataclass(frozen=True)
class Tile:
    image: QImage | None = None
    caption: str = ""
    text: str = ""
    """In place of a picture."""
    problem: str = ""
    overlays: frozenset[str] = frozenset()
    """The titles of those that apply."""


class Badge(NamedTuple):
    text: str
    fill: QColor


def picture_side(cell_width: int) -> int:
    return cell_width - 2 * _INSET


def line_ratio(size: int, ratio: float) -> float:
    """By how much the lines of overlays are widened."""
    return min(max(size / _SMALL, ratio), 1.7 * ratio)


def make_tile(content: Content | str, place: int | None, size: int, style: Style, ratio: float = 1.0) -> Tile:
    """`size` is in the screen's pixels, of which `ratio` make a point."""
    if isinstance(content, str):
        return Tile(text=content, problem=content)
    sample, area = content.sample, None
    if place is None:
        boxes = Counter(box.label for box in sample.boxes if box.label)
        names = [str(label) for label in sample.labels[:8]]
        names = names or [f"{name} ×{n}" if n > 1 else name for name, n in boxes.items()]
        scenes = thumbnail_scenes(sample, size)
    elif owners := objects_of(sample)[place : place + 1]:
        scene, area = object_scene(sample, owners[0], size)
        names, scenes = [owners[0].name], [scene]
    else:  # A meaning has changed, and the objects are being listed anew.
        return Tile()
    problems = [*map(": ".join, sample.problems.items()), *(each for scene in scenes for each in scene.problems)]
    caption, problem = " ".join(", ".join(names).split()), "\n".join(problems[:3])
    if scenes:
        image = render_scenes(scenes, size, style, line_ratio(size, ratio), area)
        return Tile(image, caption, problem=problem, overlays=titles_for(scenes))
    lines, worded = list[str](), joined_texts(content)
    for key, value in briefs(content, _TEXT_LINES).items():
        # A long line loses its middle, which would leave nothing of a sentence.
        lines += wrap(f"{key}: {value}", _TEXT_WIDTH)[:4] if key in worded else [f"{key}: {value[:60]}"]
    return Tile(None, caption, problem or "\n".join(lines or outline(content.payload, _TEXT_LINES)), problem)


def paint_tile(painter: QPainter, cell: QRect, tile: Tile | None, number: int | str, faded: bool = False) -> None:
    """The picture is a square at the cell's top. What is left below it is for the class and the number."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("tile"))
    painter.drawRoundedRect(cell, RADIUS, RADIUS)
    side = picture_side(cell.width())
    square = QRect(cell.left() + _INSET, cell.top() + _INSET, side, side)
    painter.setOpacity(0.3 if faded else 1)
    if tile is not None and tile.image is not None:
        painter.drawImage(square, tile.image)
    if tile is not None and tile.problem:
        painter.fillRect(square, colour("error", 60))
    if tile is not None and tile.text:
        painter.setPen(colour("text"))
        _paint_text(painter, square.adjusted(TIGHT, TIGHT, -TIGHT, -TIGHT), tile, number)
    painter.setOpacity(1)
    line, metrics = QRect(cell.left() + 7, square.bottom(), cell.width() - 14, 0), painter.fontMetrics()
    line.setBottom(cell.bottom() - 1)
    if line.height() >= metrics.height():
        painter.setPen(colour("muted"))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, str(number))
        room = line.width() - metrics.horizontalAdvance(f" {number}")
        caption = metrics.elidedText(tile.caption if tile else "", Qt.TextElideMode.ElideRight, room)
        painter.setPen(colour("text"))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, caption)


def _paint_text(painter: QPainter, area: QRect, tile: Tile, number: int | str) -> None:
    metrics = painter.fontMetrics()
    if area.width() < _LEAST_WORDED:
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(number))
    elif tile.problem:
        painter.drawText(area, Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignBottom.value, tile.text)
    else:
        lines = tile.text.split("\n")[: area.height() // metrics.lineSpacing()]
        elided = (metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, area.width()) for line in lines)
        painter.drawText(area, 0, "\n".join(elided))


def paint_badges(painter: QPainter, cell: QRect, badges: Sequence[Badge]) -> None:
    """In rows from the top left. On a tile too small for words, and past its upper half, they are dots."""
    metrics, left, right = painter.fontMetrics(), cell.left() + TIGHT + 1, cell.right() - TIGHT
    x, y, height = left, cell.top() + TIGHT + 1, metrics.height() + 2
    for text, fill in badges:
        width = min(metrics.horizontalAdvance(text) + 10, right - left)
        worded = cell.width() > _LEAST_WORDED and y + 2 * height + 2 < cell.center().y()
        width = width if worded or (x + width <= right and cell.width() > _LEAST_WORDED) else 10
        if x + width > right:
            x, y = left, y + height + 2
        pill = QRect(x, y, width, height if width > 10 else 10)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(pill, TIGHT, TIGHT)
        if width > 10:
            painter.setPen(ink_on(fill))
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width - 8)
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, shown)
        x += width + 3


def paint_frame(painter: QPainter, cell: QRect, selected: bool, current: bool) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if selected:
        painter.setPen(QPen(colour("accent"), 3))
        painter.drawRoundedRect(QRectF(cell).adjusted(1, 1, -1, -1), RADIUS, RADIUS)
    if current:
        painter.setPen(QPen(colour("link" if selected else "muted"), 1.5))
        painter.drawRoundedRect(QRectF(cell).adjusted(-1, -1, 1, 1), RADIUS + 1, RADIUS + 1)
