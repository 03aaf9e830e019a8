"""Import slow libraries off the window's thread. Each takes up to a second, for which it would stand still."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from itertools import islice

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer

from .task import Task

PLOTS = ("pyqtgraph",)
TABLES = ("duckdb", "pyarrow.dataset", "pyarrow.parquet")
_under_way: set[str] = set()
_qt_names = ((module, name) for module in (QtCore, QtGui, QtWidgets) for name in dir(module))


def _make_some_qt_classes() -> bool:
    """PySide makes a class when it is first named, with no lock, so pyqtgraph's import must not be what names it."""
    return bool([getattr(module, name) for module, name in islice(_qt_names, 40)])


def load(names: Sequence[str]) -> None:
    for name in names:
        if name in _under_way or name not in sys.modules:
            _under_way.add(name)
            try:
                importlib.import_module(name)
            finally:
                _under_way.discard(name)


class Libraries(Task):
    """`succeeded` follows a `have` that has answered no."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: Sequence[str] = ()
        # The pause lets the window paint what it has.
        self._soon = QTimer(self, singleShot=True, interval=20)
        self._soon.timeout.connect(self._begin)

    @property
    def running(self) -> bool:
        return super().running or self._soon.isActive()

    def _begin(self) -> None:
        names = self._wanted
        if _make_some_qt_classes():
            self._soon.start(0)
        else:
            self.start_next(lambda job: load(names))

    def have(self, names: Sequence[str]) -> bool:
        # A module is listed from the moment at which its import begins.
        if all(name in sys.modules and name not in _under_way for name in names):
            return True
        self._wanted = names
        if not self._soon.isActive():
            self._soon.start()
        return False
