"""The tiles on either side of the open record."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from ..look.tokens import GAP, TIGHT
from ..overlays.overlay import Style
from ..overlays.registry import DEFAULT_STYLE
from ..session import Session
from ..views.tiles import Tile, make_tile, paint_badges, paint_frame, paint_tile, picture_side
from ..widgets.basics import described
from .badges import Badges
from .loader import RowLoader
from .wheel import Notches

_SIDE = 72
_PITCH = _SIDE + TIGHT + 2
_CACHED = 200


class Strip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._badges = session, session.shared(Badges)
        self._first, self._notches = 0, Notches()
        self.tiles: RowLoader[Tile] = RowLoader(self, session, partial(make_tile, size=1, style=DEFAULT_STYLE), _CACHED)
        described(self, self.tr("Neighbours"), self.tr("The records before and after this one"))
        self.setFixedHeight(_SIDE + 2 * GAP)
        self.set_look(DEFAULT_STYLE)
        for signal in (self.tiles.loaded, self._badges.changed, session.items_changed, session.current_changed):
            signal.connect(self._repaint)

    def set_look(self, style: Style) -> None:
        ratio = self.devicePixelRatioF()
        size = round(picture_side(_SIDE) * ratio)
        self.tiles.reconfigure(partial(make_tile, size=size, style=style, ratio=ratio), _CACHED)

    def visible_positions(self) -> range:
        """It moves only when the open record nears an end, so that most clicks leave the tiles where they are."""
        fitting, count, position = (
            max((self.width() - GAP) // _PITCH, 1),
            len(self._session.items),
            self._session.position,
        )
        if position is not None and not self._first < position < self._first + fitting - 1:
            self._first = position - fitting // 2
        self._first = max(min(self._first, count - fitting), 0)
        return range(self._first, min(self._first + fitting, count))

    def cell(self, position: int) -> QRect:
        return QRect(GAP + (position - self._first) * _PITCH, GAP, _SIDE, _SIDE)

    def _repaint(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        items = {position: self._session.item(position) for position in self.visible_positions()}
        self.tiles.want(items.values())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, (number, place) in items.items():
                cell = self.cell(position)
                paint_tile(painter, cell, self.tiles.get(number, place), number, self._badges.is_left_out(number))
                paint_badges(painter, cell, self._badges.of(number))
                paint_frame(painter, cell, position == self._session.position, False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for position in self.visible_positions():
            if self.cell(position).contains(event.position().toPoint()):
                self._session.go_to_row(position)
                return

    def wheelEvent(self, event: QWheelEvent) -> None:
        if steps := -self._notches.of(event):
            self._session.step(steps)
