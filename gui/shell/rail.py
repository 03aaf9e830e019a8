"""The column of icons that leads to the screens."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QActionGroup, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ..look.icons import with_icon
from ..look.tokens import TIGHT, colour, ink_on
from ..widgets.basics import action, column, surface

_ICON = 20
_LEAST_WIDTH = 60


class RailButton(QToolButton):
    badge: tuple[str, str] | None = None
    """Its text, and the name of its colour."""

    def set_badge(self, count: int, ink: str) -> None:
        self.badge = (str(count) if count < 100 else "99+", ink) if count else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.badge is not None:
            text, ink = self.badge
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                metrics = painter.fontMetrics()
                pill = QRect(0, 2, max(metrics.horizontalAdvance(text) + 8, metrics.height()), metrics.height())
                pill.moveRight(min(self.width() // 2 + 5 + pill.width(), self.width() - 1))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(ink))
                painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
                painter.setPen(ink_on(colour(ink)))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


class Rail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[RailButton] = []
        self._group = QActionGroup(self)
        self._layout = column(surface(self, "rail"), None, margin=TIGHT + 1, spacing=TIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def add(self, title: str, icon: str, on_choice: Callable[[], object]) -> None:
        tip, made = self.tr("Go to {0}").format(title), RailButton(autoRaise=True)
        go = self._group.addAction(action(self, title, tip, on_choice, f"Ctrl+{len(self.buttons) + 1}"))
        go.setCheckable(True)
        made.setDefaultAction(with_icon(go, icon, size=_ICON))
        made.setAccessibleName(title)
        made.setIconSize(QSize(_ICON, _ICON))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        made.setMinimumWidth(_LEAST_WIDTH)
        font = made.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        made.setFont(font)
        self._layout.insertWidget(len(self.buttons), made)
        self.buttons.append(made)
