"""Thumbnails. Qt's own list view lays out every item; this one only ever looks at those on screen."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from ..overlays.overlay import Style
from ..overlays.registry import DEFAULT_STYLE
from ..session import Session
from ..widgets.basics import plain_tip
from .loader import RowLoader
from .tiles import Tile, make_tile, paint_tile

_GAP = 4
_CACHE_BYTES = 64 << 20
_MAX_SCROLL = 2**30


class Grid(QAbstractScrollArea):
    def __init__(self, session: Session, size: int) -> None:
        super().__init__()
        self._session = session
        self._wanted_size = size
        self._look = DEFAULT_STYLE
        self._columns, self._cell = 1, QSize(size, size)
        # A scroll bar counts in 32 bits, so for a very long grid one of its steps is several pixels.
        self._step = 1
        self._rendered: tuple[int, Style] | None = None
        self.tiles: RowLoader[Tile] = RowLoader(self, session, partial(make_tile, size=size, style=self._look), 1)
        self.setAccessibleName(self.tr("Thumbnails"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.tiles.loaded.connect(self._repaint)
        session.marks_changed.connect(self._repaint)
        session.grown.connect(self._measure)
        session.rows_changed.connect(self._measure)
        session.current_changed.connect(self._show_current)

    def set_size(self, size: int) -> None:
        self._wanted_size = size
        self._measure()
        self._show_current()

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
        return range(first * self._columns, min((last + 1) * self._columns, len(self._session.rows)))

    def _top(self) -> int:
        return self.verticalScrollBar().value() * self._step

    def _repaint(self) -> None:
        self.viewport().update()

    def _measure(self) -> None:
        room, bar = max(self.viewport().width() - _GAP, 40), self.verticalScrollBar()
        first, before = self.visible_positions().start, (self._columns, self._cell)
        self._columns = max(round(room / self._wanted_size), 1)
        width = room // self._columns
        self._cell = QSize(width, width + self.fontMetrics().height())
        total = -(-len(self._session.rows) // self._columns) * self._cell.height() + _GAP
        self._step = total // _MAX_SCROLL + 1
        bar.setRange(0, max(-(-(total - self.viewport().height()) // self._step), 0))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(self.viewport().height() // self._step)
        bar.setSingleStep(max(self._cell.height() // 4 // self._step, 1))
        if before != (self._columns, self._cell):
            bar.setValue(first // self._columns * self._cell.height() // self._step)
        size = round((width - _GAP - 6) * self.devicePixelRatioF())
        if self._rendered != (size, self._look):
            self._rendered = size, self._look
            self.tiles.reconfigure(
                partial(make_tile, size=size, style=self._look, ratio=self.devicePixelRatioF()),
                min(_CACHE_BYTES // (4 * size**2), 3000),
            )
        self._repaint()

    def _show_current(self) -> None:
        self._measure()
        if self._session.position is not None:
            top = self._session.position // self._columns * self._cell.height()
            lowest = -(-(top + self._cell.height() + _GAP - self.viewport().height()) // self._step)
            bar = self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), lowest), top // self._step))

    def _position_at(self, point: QPoint) -> int | None:
        return next((position for position in self.visible_positions() if self.cell(position).contains(point)), None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._session.position in self.visible_positions():
            self._show_current()
        else:
            self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, positions = self._session, self.visible_positions()
        self.tiles.want(session.rows[positions.start : positions.stop + self._columns])
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            for position in positions:
                number = int(session.rows[position])
                title = f"★ {number}" if number in session.marked else f"#{number}"
                current = number == session.current
                paint_tile(painter, self.cell(position), self.tiles.get(number), title, current, self.palette())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self._position_at(event.position().toPoint())
        if position is not None and event.button() == Qt.MouseButton.LeftButton:
            self._session.go_to_row(position)
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self._session.toggle_mark(int(self._session.rows[position]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self._columns * max(self.viewport().height() // self._cell.height(), 1)
        key = Qt.Key
        steps = {key.Key_Up: -self._columns, key.Key_Down: self._columns, key.Key_PageUp: -page, key.Key_PageDown: page}
        amount = next((amount for each, amount in steps.items() if each == event.key()), None)
        if amount is None:
            event.ignore()
        else:
            self._session.step(amount)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (position := self._position_at(event.pos())) is not None:
            number = int(self._session.rows[position])
            tile = self.tiles.get(number) or Tile()
            lines = self.tr("Record {0:,}").format(number), tile.caption, tile.problem or tile.text
            QToolTip.showText(event.globalPos(), plain_tip("\n".join(filter(None, lines))), self)
            return True
        return super().viewportEvent(event)
