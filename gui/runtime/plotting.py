"""pyqtgraph, set up for this app. Import `pg` from here, and late: the import takes over half a second."""

from __future__ import annotations

from PySide6.QtWidgets import QApplication  # isort: skip  # pyqtgraph binds to the Qt that is loaded first.

import pyqtgraph as pg

__all__ = ["follow_palette", "pg"]


def follow_palette() -> None:
    palette = QApplication.palette()
    background, foreground = palette.base().color(), palette.placeholderText().color()
    pg.setConfigOptions(background=background, foreground=foreground)
    for view in QApplication.allWidgets():
        if isinstance(view, pg.GraphicsView) and not view.closed:
            view.setBackground(background)
            for item in view.scene().items():
                if isinstance(item, pg.AxisItem):
                    item.setPen(foreground)
                    item.setTextPen(foreground)


pg.setConfigOptions(imageAxisOrder="row-major", exitCleanup=False)
follow_palette()
