"""Tiles in a grid or in one row. Only those on screen are ever asked for, so there may be any number."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QScrollBar, QToolTip

from ...core.output.plan import Reject
from ...core.sample import Sample
from ...core.schema.schema import Content
from ..look.tokens import colour
from ..overlays.registry import DEFAULT_STYLE
from ..views.thumbnail import render_scenes, thumbnail_scenes
from ..views.tiles import Badge, Tile, line_ratio, make_tile, paint_badges, paint_frame, paint_tile
from ..widgets.basics import described, plain_tip
from .wording import short_name

_GAP = 6
GRID_TILE, ROW_TILE = 176, 124


class Shown(NamedTuple):
    tile: Tile
    corner: str = ""
    tip: str = ""
    badge: str = ""


def record_tile(content: Content, size: int, ratio: float) -> Shown:
    """Can be made on any thread."""
    tile, name = make_tile(content, None, round(size * ratio), DEFAULT_STYLE, ratio), content.sample.name
    return Shown(replace(tile, caption=tile.caption or name.rpartition("/")[2]), tip=name)


def reject_tile(reject: Reject, sample: Sample | None, size: int, ratio: float) -> Tile:
    """Without anything to draw, it has the reason."""
    pixels = round(size * ratio)
    if scenes := thumbnail_scenes(sample, pixels) if sample else []:
        return Tile(render_scenes(scenes, pixels, DEFAULT_STYLE, line_ratio(pixels, ratio)), short_name(reject))
    return Tile(None, short_name(reject), reject.reason, reject.reason)


class TileView(QAbstractScrollArea):
    opened = Signal(int)

    def __init__(self, name: str, tip: str, one_row: bool = False) -> None:
        super().__init__()
        self.count, self.current = 0, 0
        self.at: Callable[[int], Shown] = lambda place: Shown(Tile())
        self.message = ""
        """In place of tiles."""
        self.is_stale = False
        self._one_row = one_row
        described(self, name, tip).setStyleSheet("TileView { border: none; background: transparent; }")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        if not one_row:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._measure()

    def show_tiles(self, count: int, at: Callable[[int], Shown], message: str = "") -> None:
        self.count, self.at, self.message, self.is_stale = count, at, message, False
        self.current = min(self.current, max(count - 1, 0))
        self._measure()

    def fade(self) -> None:
        """Until new tiles come."""
        self.is_stale = True
        self.viewport().update()

    def cell(self, place: int) -> QRect:
        width, height = self._cell_size()
        if self._one_row:
            return QRect((place - self._bar.value()) * width + 1, 2, width - _GAP, height - _GAP)
        line, column = divmod(place, self._columns())
        return QRect(column * width + 2, line * height - self._bar.value() + 2, width - _GAP, height - _GAP)

    def visible_places(self) -> range:
        columns, height, start = self._columns(), self._cell_size()[1], self._bar.value()
        if self._one_row:
            return range(start, min(start + columns, self.count))
        return range(start // height * columns, min(((start + self.height()) // height + 1) * columns, self.count))

    @property
    def _bar(self) -> QScrollBar:
        return self.horizontalScrollBar() if self._one_row else self.verticalScrollBar()

    def _columns(self) -> int:
        return max(round(self.viewport().width() / (ROW_TILE if self._one_row else GRID_TILE)), 1)

    def _cell_size(self) -> tuple[int, int]:
        width = max(self.viewport().width() // self._columns(), 2 * _GAP)
        return width, width + self.fontMetrics().height() + 3

    def _measure(self) -> None:
        columns, height, bar = self._columns(), self._cell_size()[1], self._bar
        if self._one_row:
            bar.setRange(0, max(self.count - columns, 0))
            bar.setPageStep(columns)
            self.setFixedHeight(height + (bar.sizeHint().height() if bar.maximum() else 0))
        else:
            bar.setRange(0, max(-(-self.count // columns) * height - self.viewport().height(), 0))
            bar.setEnabled(bar.maximum() > 0)
            bar.setPageStep(self.viewport().height())
            bar.setSingleStep(height // 4)
        self.viewport().update()

    def _place_at(self, point: QPoint) -> int | None:
        return next((place for place in self.visible_places() if self.cell(place).contains(point)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if not self.count:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.message)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            for place in self.visible_places():
                shown, cell = self.at(place), self.cell(place)
                paint_tile(painter, cell, shown.tile, shown.corner, self.is_stale)
                paint_frame(painter, cell, False, self.hasFocus() and place == self.current)
                paint_badges(painter, cell, [Badge(shown.badge, colour("warning"))] if shown.badge else [])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() is Qt.MouseButton.LeftButton
            and (place := self._place_at(event.position().toPoint())) is not None
        ):
            self.current = place
            self.opened.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        columns, key = self._columns(), Qt.Key
        steps = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Home: -self.count, key.Key_End: self.count}
        steps |= {} if self._one_row else {key.Key_Up: -columns, key.Key_Down: columns}
        if self.count and event.key() in (key.Key_Return, key.Key_Enter, key.Key_Space):
            self.opened.emit(self.current)
        elif self.count and event.key() in steps:
            self.current = min(max(self.current + steps[key(event.key())], 0), self.count - 1)
            height, line = self._cell_size()[1], self.current // columns
            low, high = (line + 1) * height - self.viewport().height(), line * height
            low, high = (self.current - columns + 1, self.current) if self._one_row else (low, high)
            self._bar.setValue(min(max(self._bar.value(), low), high))
            self.viewport().update()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (place := self._place_at(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), plain_tip(self.at(place).tip or self.at(place).tile.text), self)
            return True
        return super().viewportEvent(event)
