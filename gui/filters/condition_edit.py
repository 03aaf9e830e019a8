"""A box for a condition in SQL, which completes the names of columns."""

from __future__ import annotations

import re
from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

_TOKEN = re.compile(r"""'[^']*'?|"[^"]*"?|[^\W\d][\w/#]*""")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_FOR_POPUP = (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Escape)
_KEYWORDS = ("and", "or", "not", "in", "is", "like", "null", "between", "true", "false")


class SqlEdit(QPlainTextEdit):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 12)
        self._names = QStringListModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.activated.connect(self._complete)

    def set_names(self, names: Sequence[str]) -> None:
        self._names.setStringList(list(names))

    def _begun(self) -> str:
        """The name that ends at the cursor, if it is unfinished."""
        before = self.textCursor()
        before.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        text = before.selectedText()
        word = next((match[0] for match in _TOKEN.finditer(text) if match.end() == len(text)), "")
        is_closed = len(word) > 1 and word.endswith('"')
        return "" if word.startswith("'") or is_closed else word

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        for _ in self._begun():
            cursor.deletePreviousChar()
        cursor.insertText(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        if popup is None:
            return
        if popup.isVisible() and event.key() in _FOR_POPUP:
            event.ignore()
            return
        if event.key() in _ENTER:
            self.submitted.emit()
            return
        asked = event.key() == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        if not asked:
            super().keyPressEvent(event)
        word = self._begun()
        self.completer.setCompletionPrefix(word.lstrip('"'))
        is_whole = word.lower() in _KEYWORDS or word in self._names.stringList()
        if asked or (event.text() and word and not is_whole and self.completer.completionCount()):
            place = self.cursorRect()
            place.setWidth(popup.sizeHintForColumn(0) + 24)
            self.completer.complete(place)
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        else:
            popup.hide()
