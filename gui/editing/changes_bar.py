"""How many changes are pending, with undo, redo and the way to save them. It lies in the status bar."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ..history import History
from ..look.tokens import TIGHT
from ..session import Session
from ..widgets.basics import ShrinkingLabel, action, button, plain_tip, primary, row, tool_button
from .editing import Editing
from .wording import lines_about

_LISTED = 12


class ChangesBar(QWidget):
    saved = Signal(object)
    """The `Saved`."""

    def __init__(self, screen: QWidget, session: Session) -> None:
        """Its keys work while `screen` is on show."""
        super().__init__()
        self._screen, self._session = screen, session
        self._editing, self._history = session.shared(Editing), session.shared(History)
        self._undo = action(screen, "", self.tr("Undo"), self._history.undo, "Ctrl+Z")
        self._redo = action(screen, "", self.tr("Redo"), self._history.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        tip = self.tr("Write a copy with the changes made. Your files stay as they are")
        self._save = action(screen, "", tip, self._ask, "Ctrl+Shift+S")
        self.count = ShrinkingLabel()
        self.save = primary(button(self.tr("Save as new dataset…"), self._save.toolTip(), self._ask))
        self.save.setStyleSheet("padding-top: 2px; padding-bottom: 2px")
        self.undo, self.redo = tool_button(self._undo, "undo-2"), tool_button(self._redo, "redo-2")
        self.setLayout(row(self.count, self.undo, self.redo, self.save, spacing=TIGHT))
        for signal in (self._editing.changed, self._history.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        count = self._editing.count
        if self._editing.is_saved:
            text = self.tr("1 change, saved" if count == 1 else "{0:,} changes, saved")
        else:
            text = self.tr("1 change, not saved" if count == 1 else "{0:,} changes, not saved")
        self.count.setText(text.format(count))
        self.count.setToolTip(plain_tip("\n".join(lines_about(self._session.changes)[:_LISTED])))
        self._undo.setEnabled(bool(self._history.done))
        self._redo.setEnabled(bool(self._history.undone))
        self._save.setEnabled(count > 0)
        for each in (self.count, self.save):
            each.setVisible(count > 0)
        self.setVisible(bool(count or self._history.done or self._history.undone))

    def _ask(self) -> None:
        from .save_dialog import SaveDialog

        if self._editing.may_edit():
            dialog = SaveDialog(self._screen, self._session)
            dialog.saved.connect(self.saved)
            dialog.open()
