"""A line for a condition, which completes the names of columns and values."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from ..widgets.basics import keeping_keys

_TOKEN = re.compile(r"""'[^']*'?|"[^"]*"?|[^\W\d][\w/#]*""")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_KEYWORDS = ("and", "or", "not", "in", "is", "like", "null", "between", "true", "false")


class ConditionEdit(QLineEdit):
    """Enter takes the text as it stands, unless the arrow keys have picked a name. Tab takes the first name."""

    submitted = Signal()
    erased = Signal()
    """Backspace, with nothing left to erase."""
    escaped = Signal()

    def __init__(self, names: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._offer, self._names = names, QStringListModel(self)
        self.completions = QCompleter(self._names, self)
        keeping_keys(self, Qt.Key.Key_Escape)
        self.completions.setWidget(self)
        self.completions.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completions.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completions.activated.connect(self._complete)

    def _begun(self) -> str:
        """The name that ends at the cursor, if it is unfinished."""
        text = (
            self.text().encode("utf-16-le", "surrogatepass")[: 2 * self.cursorPosition()].decode("utf-16-le", "replace")
        )
        word = next((match[0] for match in _TOKEN.finditer(text) if match.end() == len(text)), "")
        is_closed = len(word) > 1 and word.endswith('"')
        return "" if word.startswith("'") or is_closed else word

    def _complete(self, name: str) -> None:
        for _ in self._begun():
            self.backspace()
        self.insert(name)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        popup = self.completions.popup()
        if popup is None or not popup.isVisible():
            return super().focusNextPrevChild(forwards)
        self._complete(popup.currentIndex().data() or self.completions.completionModel().index(0, 0).data())
        popup.hide()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, key = self.completions.popup(), event.key()
        if popup is None:
            return
        if popup.isVisible() and (key == Qt.Key.Key_Escape or (key in _ENTER and popup.currentIndex().isValid())):
            event.ignore()
        elif key in _ENTER:
            popup.hide()
            self.submitted.emit()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif key == Qt.Key.Key_Backspace and not self.text():
            if not event.isAutoRepeat():
                self.erased.emit()
        else:
            asked = key == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ControlModifier
            if not asked:
                super().keyPressEvent(event)
            self.suggest(asked, bool(event.text()))

    def suggest(self, asked: bool, typed: bool = False) -> None:
        popup, word = self.completions.popup(), self._begun()
        if popup is None:
            return
        if not popup.isVisible() and (asked or word):
            self._names.setStringList(list(self._offer()))
        self.completions.setCompletionPrefix(word.lstrip('"'))
        is_whole = word.lower() in _KEYWORDS or word in self._names.stringList()
        if asked or (typed and word and not is_whole and self.completions.completionCount()):
            left = max(self.cursorRect().left() - self.fontMetrics().horizontalAdvance(word), 0)
            self.completions.complete(QRect(left, 0, min(popup.sizeHintForColumn(0), 480) + 24, self.height() + 4))
            popup.setCurrentIndex(self.completions.completionModel().index(-1, 0))
        else:
            popup.hide()
