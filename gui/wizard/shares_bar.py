"""A bar that is divided among some amounts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..look.tokens import GAP, RADIUS, colour


class Share(NamedTuple):
    amount: int
    fill: str
    """A colour of the theme, by name, or any as #rrggbb."""
    text: str = ""


class SharesBar(QWidget):
    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.shares: Sequence[Share] = ()
        self._total = 1
        self.setAccessibleName(name)
        self.setFixedHeight(height)

    def show_shares(self, shares: Sequence[Share], total: int = 0) -> None:
        self.shares, self._total = shares, max(total, sum(each.amount for each in shares), 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        outline, left, radius = QPainterPath(), 0.0, min(RADIUS, self.height() / 2)
        outline.addRoundedRect(QRectF(self.rect()), radius, radius)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, colour("button"))
            painter.setPen(colour("on_accent"))
            for amount, fill, text in self.shares:
                part, area = QPainterPath(), QRectF(left, 0, self.width() * amount / self._total, self.height())
                part.addRect(area)
                painter.fillPath(outline.intersected(part), QColor(fill) if fill.startswith("#") else colour(fill))
                if painter.fontMetrics().horizontalAdvance(text) < area.width() - GAP:
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
                left = area.right()
