"""Line icons, from the Lucide family."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeVar

from lucide import lucide_icon
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabBar

from .tokens import ICON, colour

Wearer = TypeVar("Wearer", bound=QAction | QAbstractButton)
_PROPERTY = "glyph"


@lru_cache(256)
def _drawn(name: str, stroke: str, size: int, room: int) -> QIcon:
    made, renderer = QIcon(), QSvgRenderer(lucide_icon(name, stroke=stroke, stroke_width="1.75").encode())
    for scale in (1, 2, 3):
        picture = QPixmap((size + room) * scale, size * scale)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            renderer.render(painter, QRectF(0, 0, size * scale, size * scale))
        made.addPixmap(picture)
    return made


def icon(name: str, ink: str = "text", size: int = ICON, room: int = 0) -> QIcon:
    """In the present theme's colours, with `room` to its right. What stays on screen takes it through `with_icon`."""
    return _drawn(name, colour(ink).name(), size, room)


def swatch(fill: QColor, round_: bool = False) -> QIcon:
    return _swatch(fill.name(), round_)


@lru_cache(256)
def _swatch(fill: str, round_: bool) -> QIcon:
    picture = QPixmap(3 * ICON, 3 * ICON)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(3, 3)
        painter.setPen(QColor(fill).darker(125))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(QRectF(3.5, 3.5, 9, 9), 4.5 if round_ else 2, 4.5 if round_ else 2)
    made = QIcon(picture)
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made


def with_icon(wearer: Wearer, name: str, ink: str = "text", size: int = ICON, room: int = 0) -> Wearer:
    """Qt leaves no `room` between a button's icon and its text."""
    wearer.setProperty(_PROPERTY, [name, ink, size, room])
    wearer.setIcon(icon(name, ink, size, room))
    if isinstance(wearer, QAbstractButton):
        wearer.setIconSize(QSize(size + room, size))
    return wearer


def add_icon_tab(bar: QTabBar, name: str, title: str) -> None:
    bar.setTabData(bar.addTab(icon(name), title), name)


def recolour_icons() -> None:
    for widget in QApplication.allWidgets():
        for each in (widget, *widget.actions()):
            if isinstance(each, QAction | QAbstractButton) and (glyph := each.property(_PROPERTY)):
                each.setIcon(icon(*glyph))
        if isinstance(widget, QTabBar):
            for index in filter(widget.tabData, range(widget.count())):
                widget.setTabIcon(index, icon(widget.tabData(index)))
