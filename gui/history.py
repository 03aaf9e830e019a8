"""One list of what can be undone, for tags, edits and verdicts. Get it with `session.shared(History)`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from .session import Session

_MOST_STEPS = 1000


class Step(NamedTuple):
    undo: Callable[[], object]
    redo: Callable[[], object]
    source: object = None
    """Whose it is."""


class History(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def do(self, step: Step) -> None:
        self.note(step)
        step.redo()

    def note(self, step: Step) -> None:
        """One that has been done already."""
        self.done.append(step)
        del self.done[:-_MOST_STEPS]
        self.undone = []
        self.changed.emit()

    def undo(self) -> None:
        if self.done:
            self.undone.append(self.done.pop())
            self.undone[-1].undo()
            self.changed.emit()

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self.done[-1].redo()
            self.changed.emit()

    def forget(self, source: object) -> None:
        self.done, self.undone = ([s for s in each if s.source is not source] for each in (self.done, self.undone))
        self.changed.emit()
