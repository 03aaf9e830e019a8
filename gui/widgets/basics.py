"""Small pieces that every panel uses."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSlider,
    QTabBar,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..look.icons import with_icon
from ..look.tokens import GAP, ICON, TIGHT

W = TypeVar("W", bound=QWidget)
Tool = TypeVar("Tool", bound=QToolButton)
_MOVING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def plain_tip(text: str) -> str:
    """Tooltips guess whether their text is HTML. This shows any text as it is."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def tab_pages(name: str, tip: str) -> QTabWidget:
    """The tip is the bar's alone. On the whole widget it would pop up over every page."""
    pages = QTabWidget(documentMode=True)
    pages.setAccessibleName(name)
    keeping_arrows(described(pages.tabBar(), name, tip))
    return pages


def segments(name: str, tip: str) -> QTabBar:
    """A row of choices. A click leaves the keyboard's focus where it was."""
    bar = QTabBar(expanding=False, usesScrollButtons=False)
    bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return keeping_arrows(described(bar, name, tip))


def slider(name: str, tip: str, low: int, high: int, value: int) -> QSlider:
    widget = keeping_arrows(described(QSlider(Qt.Orientation.Horizontal), name, tip))
    widget.setRange(low, high)
    widget.setValue(value)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def surface(widget: W, name: str) -> W:
    """Give it one of the grounds that window.qss knows."""
    widget.setProperty("surface", name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def inked(widget: W, name: str) -> W:
    """Give its text one of the colours that window.qss knows."""
    widget.setProperty("ink", name)
    return widget


def bold(widget: W) -> W:
    font = widget.font()
    font.setBold(True)
    widget.setFont(font)
    return widget


def literal_title(text: str) -> str:
    """For a menu or a button, where & marks a key and a tab starts the shortcut."""
    return " ".join(text.split()).replace("&", "&&")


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
    widget = described(QPushButton(text), without_mnemonic(text), tip)
    widget.clicked.connect(lambda: on_click())
    return widget


def primary(widget: QPushButton) -> QPushButton:
    """The one button of a screen that does its job."""
    widget.setProperty("primary", True)
    return widget


def without_mnemonic(text: str) -> str:
    """Chinese names its Alt key in brackets, as in 文件(&F)."""
    return re.sub(r"\(&\w\)|&", "", text)


def action(
    parent: QWidget, text: str, tip: str, on_trigger: Callable[[], object], *keys: str | QKeySequence.StandardKey
) -> QAction:
    """An action whose keys work while `parent` is on screen."""
    made = QAction(text, parent)
    made.setShortcuts([QKeySequence(key) for key in keys])
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{tip} ({shortcut})" if shortcut else tip)
    made.setWhatsThis(tip)
    made.triggered.connect(lambda: on_trigger())
    parent.addAction(made)
    return made


def tool_button(default: QAction, icon: str = "", *, titled: bool = False, flat: bool = True) -> QToolButton:
    """With an icon, it shows its text only if it is `titled`."""
    widget = QToolButton(autoRaise=flat)
    widget.setDefaultAction(with_icon(default, icon, room=TIGHT if titled else 0) if icon else default)
    widget.setAccessibleName(default.whatsThis())
    return with_title(widget) if titled else widget


def with_title(widget: Tool) -> Tool:
    """Show its text beside its icon."""
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setIconSize(QSize(ICON + TIGHT, ICON))
    widget.setProperty("titled", True)
    return widget


class MenuButton(QToolButton):
    """It opens its menu without the nested event loop that Qt's own `setMenu` runs."""

    def __init__(self, menu: QMenu, icon: str, name: str, tip: str, *, titled: bool = False) -> None:
        super().__init__()
        self.setText(name)
        self.choices = menu
        with_icon(described(self, name, tip), icon, room=TIGHT if titled else 0)
        if titled:
            with_title(self)
        self.clicked.connect(self.open_menu)

    def open_menu(self) -> None:
        """Below the button, or above one in the window's lower half, and within the window's right edge."""
        window, corner = self.window(), self.mapTo(self.window(), QPoint())
        self.choices.aboutToShow.emit()  # What fills it decides its size.
        size = self.choices.sizeHint()
        top = (
            corner.y() - size.height() - TIGHT
            if 2 * corner.y() > window.height()
            else corner.y() + self.height() + TIGHT
        )
        self.choices.popup(window.mapToGlobal(QPoint(min(corner.x(), window.width() - size.width() - TIGHT), top)))


def row(*items: QWidget | QLayout | None, spacing: int = GAP) -> QHBoxLayout:
    """Widgets side by side. None is a gap that stretches."""
    layout = QHBoxLayout()
    _fill(layout, items, spacing)
    return layout


def column(parent: QWidget, *items: QWidget | QLayout | None, margin: int = 0, spacing: int = TIGHT) -> QVBoxLayout:
    layout = QVBoxLayout(parent)
    _fill(layout, items, spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def _fill(layout: QHBoxLayout | QVBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


class ShrinkingLabel(QLabel):
    """One line of plain text that gives way when space is short."""

    def __init__(self, muted: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(plain_tip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(24, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)


class FaultLabel(QLabel):
    """Under a field, what is wrong with it. It is hidden while nothing is."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        inked(self, "error").hide()

    def say(self, fault: str) -> None:
        self.setText(fault[:1].upper() + fault[1:] if fault.partition(" ")[0].isalpha() else fault)
        self.setVisible(bool(fault))


class _KeyKeeper(QObject):
    def __init__(self, widget: QWidget, keys: tuple[Qt.Key, ...]) -> None:
        super().__init__(widget)
        self._keys = keys

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in self._keys:
            event.accept()
        return False


def keeping_keys(widget: W, *keys: Qt.Key) -> W:
    """While it has the focus, these keys go to it and not to the window's shortcuts."""
    widget.installEventFilter(_KeyKeeper(widget, keys))
    return widget


def keeping_arrows(widget: W) -> W:
    """Left, Right, Home and End step through records, except in a control that has the focus and needs them itself."""
    return keeping_keys(widget, *_MOVING_KEYS)
