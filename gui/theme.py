"""Light and dark."""

from __future__ import annotations

import sys
from enum import StrEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from .settings import recall, remember

_Role = QPalette.ColorRole
# Each is (light, dark). Qt has no dark palette of its own on a Linux desktop without a theme plug-in.
_COLOURS = {
    (_Role.Window,): ("#f3f4f6", "#23262b"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#191b1f"),
    (_Role.AlternateBase,): ("#eceef1", "#2a2e34"),
    (_Role.Button,): ("#f8f9fa", "#343941"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1c1f24", "#e6e8eb"),
    (_Role.PlaceholderText,): ("#626a75", "#9ba3ae"),
    (_Role.Highlight, _Role.Accent): ("#1f6fd0", "#2f7fe0"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Link,): ("#1a62ba", "#74b3ff"),
    (_Role.Mid,): ("#c5cad1", "#484e57"),
}
_DISABLED_TEXT = ("#a0a6ae", "#6b727c")


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def chosen_theme() -> Theme:
    name = recall("theme", "")
    return Theme(name) if name in list(Theme) else Theme.SYSTEM


def choose_theme(theme: Theme) -> None:
    remember("theme", theme)
    apply_theme()


def _style_sheet(palette: QPalette) -> str:
    """Fusion draws its outlines darker than the window, so in the dark its tabs and empty check boxes vanish."""
    text, muted = palette.text().color().name(), palette.placeholderText().color().name()
    return f"""
        QTabBar::tab {{ padding: 5px 10px; color: {muted}; border: none; border-bottom: 2px solid transparent; }}
        QTabBar::tab:hover {{ color: {text}; }}
        QTabBar::tab:selected {{ color: {text}; border-bottom-color: {palette.highlight().color().name()}; }}
        QTabBar::tab:focus {{ background: {palette.alternateBase().color().name()}; }}
        QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {muted}; background: {palette.base().color().name()};
        }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
    """


def apply_theme() -> None:
    theme = chosen_theme()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = int(theme is Theme.DARK or (theme is Theme.SYSTEM and system_is_dark))
    palette = QPalette(QColor(_COLOURS[(_Role.Button,)][dark]), QColor(_COLOURS[(_Role.Window,)][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED_TEXT[dark]))
    QApplication.setPalette(palette)
    if isinstance(app := QApplication.instance(), QApplication):
        app.setStyleSheet(_style_sheet(palette))
    # Importing pyqtgraph only to tell it about colours would slow every start.
    if "pyqtgraph" in sys.modules:
        from .plotting import follow_palette

        follow_palette()
