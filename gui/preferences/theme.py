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
from ..look.icons import recolour_icons
from ..look.tokens import COLOURS, GAP, MARGIN, RADIUS, TIGHT, colour
from .settings import recall_choice, remember

_Role = QPalette.ColorRole
# Qt has no dark palette of its own on a Linux desktop without a theme plug-in.
_ROLES = {
    "window": (_Role.Window,),
    "base": (_Role.Base, _Role.ToolTipBase),
    "stripe": (_Role.AlternateBase,),
    "button": (_Role.Button,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
    "link": (_Role.Link,),
    "line": (_Role.Mid,),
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


def _style_sheet() -> str:
    thin = {"rule": colour("line", 170), "wash": colour("accent", 56), "bar": colour("accent", 170)}
    distances = {"tight": TIGHT, "gap": GAP, "margin": MARGIN, "radius": RADIUS}
    return Template((files(resources) / "window.qss").read_text("utf-8")).substitute(
        {name: colour(name).name() for name in COLOURS}
        | {name: each.name(QColor.NameFormat.HexArgb) for name, each in thin.items()}
        | {name: f"{each}px" for name, each in distances.items()},
        icons=Path(str(files(resources)), "icons").as_posix(),
    )


def apply_theme() -> None:
    theme = chosen_theme()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = int(theme is Theme.DARK or (theme is Theme.SYSTEM and system_is_dark))
    palette = QPalette(QColor(COLOURS["button"][dark]), QColor(COLOURS["window"][dark]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(COLOURS[name][dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(COLOURS["faint"][dark]))
    QApplication.setPalette(palette)
    if isinstance(app := QApplication.instance(), QApplication):
        app.setStyleSheet(_style_sheet())
    recolour_icons()
    # Importing pyqtgraph only to tell it about colours would slow every start.
    if "pyqtgraph" in sys.modules:
        from ..runtime.plotting import follow_palette

        follow_palette()
