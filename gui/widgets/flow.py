"""Widgets in rows that wrap."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ..look.tokens import TIGHT


class Flow(QWidget):
    """It is as high as its rows need. A `last` widget stays, and takes the rest of its row."""

    def __init__(self, last: QWidget | None = None, least_width: int = 0) -> None:
        super().__init__()
        self.items: Sequence[QWidget] = ()
        self._last, self._least_width = last, least_width
        if last is not None:
            last.setParent(self)

    def set_items(self, items: Sequence[QWidget]) -> None:
        for old in self.items:
            old.hide()
            old.deleteLater()
        self.items = items
        for item in items:
            item.setParent(self)
            item.show()
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        widgets = [*(each for each in self.items if not each.isHidden()), *filter(None, [self._last])]
        height, x, y = max((max(each.sizeHint().height(), each.minimumHeight()) for each in widgets), default=0), 0, 0
        for each in widgets:
            width = min(self._least_width if each is self._last else each.sizeHint().width(), self.width())
            if x and x + width > self.width():
                x, y = 0, y + height + TIGHT
            each.setGeometry(x, y, self.width() - x if each is self._last else width, height)
            x += width + TIGHT
        self.setFixedHeight(y + height)
