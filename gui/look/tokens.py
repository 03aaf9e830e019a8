"""Every colour and every distance of the window."""

from __future__ import annotations

from PySide6.QtGui import QColor, QGuiApplication

TIGHT, GAP, MARGIN = 4, 8, 12
RADIUS = 6
ICON = 16
BAR_HEIGHT = 48

# Each is (light, dark).
COLOURS = {
    "window": ("#f7f8fa", "#16181c"),
    "rail": ("#eceef2", "#101215"),
    "panel": ("#ffffff", "#1c1f24"),
    "base": ("#ffffff", "#121417"),
    "inset": ("#f0f2f6", "#24282f"),
    "stripe": ("#f2f4f7", "#1b1e23"),
    # Pictures lie on these two, and both a white and a black photo show against them.
    "ground": ("#d5d9df", "#26292f"),
    "tile": ("#e1e4e9", "#26292f"),
    "button": ("#e7eaef", "#2a2e36"),
    "raised": ("#ffffff", "#363b45"),
    "line": ("#d0d5dc", "#363b44"),
    "text": ("#1a1d22", "#e8eaed"),
    "muted": ("#5d6571", "#99a1ad"),
    "faint": ("#a0a6ae", "#626975"),
    "accent": ("#2467e0", "#3b7bf5"),
    "on_accent": ("#ffffff", "#ffffff"),
    "link": ("#1a5cc4", "#80b1ff"),
    "note": ("#3d8fe0", "#3d8fe0"),
    "success": ("#1fa672", "#1fa672"),
    "warning": ("#f2c230", "#f2c230"),
    "caution": ("#9a6700", "#f2c230"),
    "error": ("#d83a30", "#e5534b"),
    "on_bright": ("#14161a", "#14161a"),
}

# What is drawn on pictures is the same in light and dark. Light blue and orange, from Okabe and Ito's palette for
# colour-blind people, are a body's left and right, and so are in no other list.
LEFT, RIGHT, CENTRE = "#56b4e9", "#e69f00", "#f2f2f2"
WRONG, REPROJECTED = "#ff4d4d", "#ff8ad8"
CLASS_COLOURS = ("#e08ac0", "#00c48f", "#f0e442", "#b08cff", "#ff8080", "#b2df8a", "#4fe0d0", "#d9c3a5")
PERSON_COLOURS = ("#c2187a", "#087f3c", "#6a2fd6", "#7d6608", "#b3261e", "#00707a")
TAG_COLOURS = ("#4cc790", "#f08fb4", "#b79bff", "#5fd6cf", "#c3dc5a", "#e3b7f0", "#d9c3a5", "#9fb4c7", "#ffb3a7")
SERIES_COLOURS = ("#7d6bea", "#1fa98a", "#e06aa5", "#8e97a3", "#a9c23f", "#b5482f", "#c9b6f2", "#146b5a")
VISIBILITY_COLOURS = ("#1fa98a", "#8e44ad", "#b0b6be")


def colour(name: str, alpha: int = 255) -> QColor:
    """In the theme that is in use."""
    found = QColor(COLOURS[name][QGuiApplication.palette().window().color().lightness() < 128])
    found.setAlpha(alpha)
    return found


def ink_on(fill: QColor) -> QColor:
    """For the text of a badge."""
    return colour("on_accent" if fill == colour("error") else "on_bright")
