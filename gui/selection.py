"""The records that the user has selected. Get it with `session.shared(Selection)`."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from ..core.review.tags import NO_RECORDS, holds, revised
from ..core.sample import Array
from .session import Session, as_array

_Modifier = Qt.KeyboardModifier


class Selection(QObject):
    """It holds only records that are on show, so nothing is done to one that a filter hides."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.numbers = NO_RECORDS
        self.wanted_for_export = False
        """The user has asked to export it, and Export has yet to take note."""
        self._session = session
        self._anchor: int | None = None
        """The position at which a range starts."""
        self._follows = False
        """It is the current record alone, and moves with it."""
        self._relisted = False
        """If the current record moves now, it is a filter's doing and not the user's."""
        session.items_changed.connect(self._narrow)
        session.current_changed.connect(self._follow)

    def __contains__(self, number: int) -> bool:
        return holds(self.numbers, number)

    def pick(self, position: int, modifiers: Qt.KeyboardModifier = _Modifier.NoModifier) -> None:
        """As a click does: alone, with Ctrl besides the others, and with Shift from the last one picked."""
        session, adding = self._session, bool(modifiers & _Modifier.ControlModifier)
        position = min(max(position, 0), len(session.items) - 1)
        start = (session.position or 0) if self._anchor is None else self._anchor
        self._follows = False
        session.go_to_row(position)
        if modifiers & _Modifier.ShiftModifier:
            run = as_array(session.items[min(start, position) : max(start, position) + 1])
            self._set(revised(self.numbers if adding else NO_RECORDS, run), start)
        elif adding:
            self.toggle()
        else:
            self._follows = True
            self._follow()

    def toggle(self) -> None:
        if (number := self._session.current) is not None and self._session.position is not None:
            self._follows = False
            self._set(np.setxor1d(self.numbers, [number], assume_unique=True), self._session.position)

    def select_all(self) -> None:
        self._follows = False
        self._set(revised(as_array(self._session.items)))

    def clear(self) -> None:
        self._follows = False
        self._set(NO_RECORDS)

    def _set(self, numbers: Array, anchor: int | None = None) -> None:
        self.numbers, self._anchor = numbers, anchor
        self.changed.emit()

    def _follow(self) -> None:
        session, relisted, self._relisted = self._session, self._relisted, False
        if self._follows and relisted and (session.current is None or session.current not in self):
            self.clear()
        elif self._follows:
            self._set(NO_RECORDS if session.position is None else np.array([session.current]), session.position)

    def _narrow(self) -> None:
        self._relisted = True
        if len(self.numbers):
            hidden = revised(self.numbers, removed=as_array(self._session.items))
            self._set(revised(self.numbers, removed=hidden))
