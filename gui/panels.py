"""The panels of an open dataset. Each is a widget class that takes the Session, imported when it is first shown."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..core.run.jobs import going_first
from .runtime.libraries import Libraries
from .session import Session
from .widgets.basics import column


@dataclass(frozen=True)
class Panel:
    title: object
    """Marked with QT_TRANSLATE_NOOP("Panel", ...)."""
    module: str
    """Relative to the gui package, such as "insights.health"."""
    widget: str
    libraries: tuple[str, ...] = ()


class LazyPanel(QWidget):
    def __init__(self, panel: Panel, session: Session) -> None:
        super().__init__()
        self.title = QCoreApplication.translate("Panel", str(panel.title))
        self.widget: QWidget | None = None
        self._panel, self._session = panel, session
        self._waiting: Callable[[Any], object] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._libraries = Libraries(self)
        self._libraries.succeeded.connect(self._build)
        self._libraries.failed.connect(session.failed)

    def when_built(self, act: Callable[[Any], object]) -> None:
        """With its widget."""
        self._waiting = act
        self._build()

    def showEvent(self, event: QShowEvent) -> None:
        with going_first():
            self._build()

    def _build(self) -> None:
        if self.widget is None and self._libraries.have(self._panel.libraries):
            module = importlib.import_module(f".{self._panel.module}", __package__)
            self.widget = widget = getattr(module, self._panel.widget)(self._session)
            column(self, widget)
            widget.show()
        if self.widget is not None and self._waiting is not None:
            act, self._waiting = self._waiting, None
            act(self.widget)
