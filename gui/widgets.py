"""Small pieces that every panel uses."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

W = TypeVar("W", bound=QWidget)


def plain_tip(text: str) -> str:
    """Tooltips guess whether their text is HTML. This shows any text as it is."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def label(text: str = "", *, wrap: bool = False, muted: bool = False, scale: float = 1.0) -> QLabel:
    """A label that never takes its text for HTML. A `scale` above 1 makes a heading."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if scale != 1.0:
        font = widget.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(scale > 1)
        widget.setFont(font)
    return widget


def button(text: str, tip: str, on_click: Callable[[], object]) -> QPushButton:
    widget = described(QPushButton(text), text.replace("&", ""), tip)
    widget.clicked.connect(lambda: on_click())
    return widget
