"""Bring the current record into sight, at once or when the view is next on screen."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from ..session import Session


class Follower(QObject):
    """A view that was hidden stays where the user had scrolled it, unless the current record has moved meanwhile."""

    def __init__(self, view: QWidget, session: Session, scroll: Callable[[int], None]) -> None:
        super().__init__(view)
        self.is_due = True
        self._view, self._session, self._scroll = view, session, scroll
        session.moved.connect(self.follow)
        view.installEventFilter(self)

    def follow(self) -> None:
        self.is_due = not self._view.isVisible()
        if not self.is_due and self._session.position is not None:
            self._scroll(self._session.position)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self.is_due:
            self.follow()
        return False
