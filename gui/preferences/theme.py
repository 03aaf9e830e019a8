"""Light and dark."""

from __future__ import annotations

import sys
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from ... import resources
from .settings import recall_choice, remember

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
_SHEET_COLOURS = {
    "window": _Role.Window,
    "base": _Role.Base,
    "stripe": _Role.AlternateBase,
    "button": _Role.Button,
    "text": _Role.Text,
    "muted": _Role.PlaceholderText,
    "accent": _Role.Highlight,
    "line": _Role.Mid,
}


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def chosen_theme() -> Theme:
    return recall_choice("theme", Theme.SYSTEM)


def choose_theme(theme: Theme) -> None:
    remember("theme", theme)
    apply_theme()


def _style_sheet(palette: QPalette) -> str:
    def thin(colour: QColor, alpha: int) -> str:
        return f"rgba({colour.red()}, {colour.green()}, {colour.blue()}, {alpha})"

    return Template((files(resources) / "window.qss").read_text("utf-8")).substitute(
        {name: palette.color(role).name() for name, role in _SHEET_COLOURS.items()},
        faint=palette.color(QPalette.ColorGroup.Disabled, _Role.Text).name(),
        rule=thin(palette.mid().color(), 150),
        wash=thin(palette.highlight().color(), 50),
        bar=thin(palette.highlight().color(), 160),
        icons=Path(str(files(resources)), "icons").as_posix(),
    )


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
        from ..runtime.plotting import follow_palette

        follow_palette()
