"""The mouse and the keys that select and open records, the same in the grid and in the table."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from ..selection import Selection
from ..session import Session

_Key = Qt.Key


def on_press(session: Session, position: int | None, event: QMouseEvent) -> None:
    selection = session.shared(Selection)
    if event.button() == Qt.MouseButton.LeftButton:
        if position is not None:
            selection.pick(position, event.modifiers())
        elif not event.modifiers():
            selection.clear()


def on_double_click(session: Session, position: int | None, event: QMouseEvent) -> None:
    if event.modifiers() or position != session.position:
        on_press(session, position, event)
    elif position is not None and event.button() == Qt.MouseButton.LeftButton:
        session.revealed.emit(True)


def on_key(session: Session, event: QKeyEvent, columns: int, rows: int) -> None:
    """`rows` is how many fit on the screen. With Shift, a move selects what it passes."""
    count, selection = len(session.items), session.shared(Selection)
    steps: dict[int, int] = {_Key.Key_Up: -columns, _Key.Key_Down: columns, _Key.Key_Home: -count, _Key.Key_End: count}
    steps |= {_Key.Key_PageUp: -columns * max(rows, 1), _Key.Key_PageDown: columns * max(rows, 1)}
    if event.key() in (_Key.Key_Return, _Key.Key_Enter) and session.current is not None:
        session.revealed.emit(True)
    elif event.key() == _Key.Key_Space:
        selection.toggle()
    elif event.key() not in steps or not count:
        event.ignore()
    elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        selection.pick((session.position or 0) + steps[event.key()], event.modifiers())
    else:
        session.step(steps[event.key()])
