"""Python source, to read and to copy."""

from __future__ import annotations

import keyword
import re

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont, QFontDatabase, QPalette, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit

_TOKENS = re.compile(
    r"""(?P<note>#.*)|(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\b(?P<word>""" + "|".join(keyword.kwlist) + r")\b"
)


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor.document())
        self._editor = editor

    def highlightBlock(self, text: str) -> None:
        styles = {name: QTextCharFormat() for name in ("note", "text", "word")}
        styles["note"].setForeground(self._editor.palette().color(QPalette.ColorRole.PlaceholderText))
        styles["text"].setForeground(self._editor.palette().color(QPalette.ColorRole.Link))
        styles["word"].setFontWeight(QFont.Weight.Bold)
        inside, opens = self.previousBlockState() == 1, text.lstrip().startswith('"""')
        self.setCurrentBlockState(int(inside != (opens and text.count('"""') == 1)))
        if inside or opens:
            self.setFormat(0, len(text), styles["note"])
            return
        for token in _TOKENS.finditer(text):
            self.setFormat(token.start(), len(token[0]), styles[token.lastgroup or ""])


class CodeView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self._highlighter = _Highlighter(self)
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.document().setDocumentMargin(10)

    def show_code(self, code: str) -> None:
        """The view stays where it is, so that the effect of an option can be watched."""
        place = self.verticalScrollBar().value()
        self.setPlainText(code)
        self.verticalScrollBar().setValue(place)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.rehighlight()
