"""Ending Qt objects on purpose, and on the window's own thread."""

from __future__ import annotations

import gc

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QGraphicsView, QWidget

from .task import is_work_running, stop_all

_FLOOD = 5000


def dispose(widget: QWidget) -> None:
    """Plots that are left to Python's collector, or to the interpreter's exit, can crash the process."""
    for timer in widget.findChildren(QTimer):
        timer.stop()
    stop_all(widget)
    widget.hide()
    for view in widget.findChildren(QGraphicsView):
        if not getattr(view, "closed", False):
            view.close()
    widget.deleteLater()


class Collector(QObject):
    """Python collects cycles on whichever thread happens to allocate, and Qt objects must not die on another."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        timer = QTimer(self)
        timer.timeout.connect(self._collect)
        # Often, so that little has piled up each time. A full collection comes every half minute at the most.
        gc.set_threshold(*gc.get_threshold()[:2], 60)
        timer.start(40)

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            # A full collection visits every item of a build's plan, so it waits for a quiet moment.
            full = due[1] and due[2] and not is_work_running()
            # While those items are made, they must not pile up in the middle generation either.
            gc.collect(2 if full else 1 if due[1] or gc.get_count()[0] > _FLOOD else 0)
