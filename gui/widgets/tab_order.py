"""Make the Tab key follow the layout. Qt goes by the order in which widgets were made, and panels are made late."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _stops(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [each for each in children if each.isVisible() and each.isEnabled() and not each.isWindow()]

    def place(widget: QWidget) -> tuple[int, int, int]:
        """Widgets of one row differ in height, so a row starts at the top of all that reach this one's middle."""
        middle = widget.geometry().center().y()
        return min(each.y() for each in shown if each.y() + each.height() >= middle), widget.x(), widget.y()

    for widget in sorted(shown, key=place):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            yield widget
        yield from _stops(widget)


def next_tab_stop(window: QWidget, forwards: bool) -> QWidget | None:
    """None where the focus is on no stop."""
    stops, focus = list(_stops(window)), window.focusWidget()
    if focus in stops:
        return stops[(stops.index(focus) + (1 if forwards else -1)) % len(stops)]
    return None
