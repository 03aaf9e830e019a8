"""pyqtgraph, set up for this app. Import `pg` from here, and late: the import takes over half a second."""

from __future__ import annotations

from PySide6.QtWidgets import QApplication  # isort: skip  # pyqtgraph binds to the Qt that is loaded first.

import pyqtgraph as pg

from ..look.tokens import colour

__all__ = ["follow_palette", "pg"]


def follow_palette() -> None:
    """A view's property `ground` names its background, where that is not a panel's."""
    background, foreground = colour("panel"), colour("muted")
    pg.setConfigOptions(background=background, foreground=foreground)
    for view in QApplication.allWidgets():
        if isinstance(view, pg.GraphicsView) and not view.closed:
            view.setBackground(colour(view.property("ground") or "panel"))
            for item in view.scene().items():
                if isinstance(item, pg.AxisItem):
                    item.setPen(foreground)
                    item.setTextPen(foreground)


pg.setConfigOptions(imageAxisOrder="row-major", exitCleanup=False)
follow_palette()
