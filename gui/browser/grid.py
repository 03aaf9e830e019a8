"""Tiles. Qt's own list view lays out every item; this one only ever looks at those on screen."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from ..insights.numbering import cause_of, place_in_file, record_name
from ..insights.state import Insights
from ..look.tokens import colour
from ..overlays.overlay import Style
from ..overlays.registry import DEFAULT_STYLE
from ..selection import Selection
from ..session import Session
from ..views.tiles import Tile, make_tile, paint_badges, paint_frame, paint_tile, picture_side
from ..widgets.basics import plain_tip
from . import picking
from .badges import Badges
from .follow import Follower
from .loader import RowLoader
from .selection_bar import ROOM
from .wheel import Notches

_GAP = 6
_CACHE_BYTES = 64 << 20
_MAX_SCROLL = 2**30


class Grid(QAbstractScrollArea):
    zoomed = Signal(int)
    """By so many steps of the wheel."""
    overlays_met = Signal(object)
    """The titles of those that apply to the tiles on screen."""

    def __init__(self, session: Session, size: int) -> None:
        super().__init__()
        self._session, self._selection, self._badges = session, session.shared(Selection), session.shared(Badges)
        self._wanted_size = size
        self._look = DEFAULT_STYLE
        self._columns, self._cell = 1, QSize(size, size)
        # A scroll bar counts in 32 bits, so for a very long grid one of its steps is several pixels.
        self._step = 1
        self._notches = Notches()
        self._rendered: tuple[int, Style] | None = None
        self.tiles: RowLoader[Tile] = RowLoader(self, session, partial(make_tile, size=size, style=self._look), 1)
        self.follow = Follower(self, session, self._scroll_to)
        self.setAccessibleName(self.tr("Tiles"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.tiles.loaded.connect(self._on_loaded)
        for signal in (self._selection.changed, self._badges.changed, session.current_changed):
            signal.connect(self._repaint)
        session.grown.connect(self._measure)
        session.items_changed.connect(self._measure)

    def set_size(self, size: int) -> None:
        self._wanted_size = size
        self._lay_out_again()

    def size_after(self, steps: int) -> int:
        """The size that gives so many columns fewer."""
        return self.viewport().width() // max(self._columns - steps, 1)

    def set_look(self, style: Style) -> None:
        self._look = style
        self._measure()

    def cell(self, position: int) -> QRect:
        line, column = divmod(position, self._columns)
        top = line * self._cell.height() - self._top()
        return QRect(
            column * self._cell.width() + _GAP, top + _GAP, self._cell.width() - _GAP, self._cell.height() - _GAP
        )

    def visible_positions(self) -> range:
        height = self._cell.height()
        first, last = self._top() // height, (self._top() + self.viewport().height()) // height
        return range(first * self._columns, min((last + 1) * self._columns, len(self._session.items)))

    def _top(self) -> int:
        return self.verticalScrollBar().value() * self._step

    def _repaint(self) -> None:
        self.viewport().update()

    def _measure(self) -> None:
        room, bar = max(self.viewport().width() - 2, 40), self.verticalScrollBar()
        first, before = self.visible_positions().start, (self._columns, self._cell)
        self._columns = max(round(room / self._wanted_size), 1)
        width = room // self._columns
        self._cell = QSize(width, width + self.fontMetrics().height() + 3)
        total = -(-len(self._session.items) // self._columns) * self._cell.height() + _GAP + ROOM
        self._step = total // _MAX_SCROLL + 1
        bar.setRange(0, max(-(-(total - self.viewport().height()) // self._step), 0))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(self.viewport().height() // self._step)
        bar.setSingleStep(max(self._cell.height() // 4 // self._step, 1))
        if before != (self._columns, self._cell):
            bar.setValue(first // self._columns * self._cell.height() // self._step)
        size = round(picture_side(width - _GAP) * self.devicePixelRatioF())
        if self._rendered != (size, self._look):
            self._rendered = size, self._look
            self.tiles.reconfigure(
                partial(make_tile, size=size, style=self._look, ratio=self.devicePixelRatioF()),
                min(_CACHE_BYTES // (4 * size**2), 3000),
            )
        self._repaint()

    def _scroll_to(self, position: int) -> None:
        """As little as need be. From afar, or on reopening, its row comes to the top."""
        self._measure()
        bar, top = self.verticalScrollBar(), position // self._columns * self._cell.height()
        lowest = -(-(top + self._cell.height() + _GAP - self.viewport().height()) // self._step)
        far = lowest > bar.value() + (bar.pageStep() if self._session.awaited is None else 0)
        bar.setValue(top // self._step if far else min(max(bar.value(), lowest), top // self._step))

    def _lay_out_again(self) -> None:
        position, before = self._session.position, (self._columns, self._cell)
        in_sight = position in self.visible_positions()
        self._measure()
        if position is not None and in_sight and before != (self._columns, self._cell):
            self._scroll_to(position)

    def _position_at(self, point: QPoint) -> int | None:
        return next((position for position in self.visible_positions() if self.cell(position).contains(point)), None)

    def _on_loaded(self) -> None:
        tiles = (self.tiles.get(*self._session.item(position)) for position in self.visible_positions())
        self.overlays_met.emit({title for tile in tiles if tile for title in tile.overlays})
        self._repaint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_again()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, badges, positions = self._session, self._badges, self.visible_positions()
        items = list(map(session.item, range(positions.start, min(positions.stop + self._columns, len(session.items)))))
        self.tiles.want(items)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("window"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            for position, (number, place) in zip(positions, items, strict=False):
                cell = self.cell(position)
                paint_tile(painter, cell, self.tiles.get(number, place), number, badges.is_left_out(number))
                paint_frame(painter, cell, number in self._selection, position == session.position)
                paint_badges(painter, cell, badges.of(number))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, bar = self._position_at(event.position().toPoint()), self.verticalScrollBar()
        before = bar.value()
        picking.on_press(self._session, position, event)
        bar.setValue(before)  # The tile must stay under the pointer for a second click.

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        picking.on_double_click(self._session, self._position_at(event.position().toPoint()), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        picking.on_key(self._session, event, self._columns, self.viewport().height() // self._cell.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif steps := self._notches.of(event):
            self.zoomed.emit(steps)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (position := self._position_at(event.pos())) is not None:
            dataset, (number, place) = self._session.dataset, self._session.item(position)
            tile, found = self.tiles.get(number, place) or Tile(), self._session.shared(Insights).findings.of(number)
            lines = [record_name(number), place_in_file(dataset, number), tile.caption, tile.problem or tile.text]
            lines += [
                ", ".join(each.text for each in self._badges.of(number)),
                *(cause_of(each, dataset) for each in found[:3]),
            ]
            QToolTip.showText(event.globalPos(), plain_tip("\n".join(filter(None, lines))), self)
            return True
        return super().viewportEvent(event)
