"""A record as a page: each feature's name, and its text in full."""

from __future__ import annotations

from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from ...core.schema.schema import Content
from ...core.schema.summary import brief
from ..widgets.basics import column, described
from .view import RecordView

_MAX_CHARACTERS = 20_000
_MAX_LINES = 200
_MAX_FEATURES = 200


class TextView(RecordView):
    def __init__(self) -> None:
        super().__init__()
        self.page = described(QTextEdit(), self.tr("Text"), self.tr("The record's values as text"))
        self.page.setReadOnly(True)
        self.page.setUndoRedoEnabled(False)
        self.page.document().setDocumentMargin(12)
        column(self, self.page)

    def show_content(self, content: Content) -> None:
        heading, spaced = QTextCharFormat(), QTextBlockFormat()
        heading.setFontWeight(QFont.Weight.Bold)
        spaced.setTopMargin(10)
        self.page.clear()
        cursor = QTextCursor(self.page.document())
        cursor.beginEditBlock()
        keys, budget = sorted(content.example.kinds()) or list(content.sample.texts), 3 * _MAX_CHARACTERS
        for key in keys[:_MAX_FEATURES]:
            text = self._value(content, key, max(min(budget, _MAX_CHARACTERS), 200))
            budget -= len(text)
            cursor.insertText(key + ("\n" if len(text) > 60 or "\n" in text else "   "), heading)
            cursor.insertText(text.replace("\n", "\u2028"), QTextCharFormat())
            cursor.insertBlock(spaced)
        if len(keys) > _MAX_FEATURES:
            cursor.insertText(self.tr("… and {0} more features").format(len(keys) - _MAX_FEATURES))
        cursor.endEditBlock()
        self.page.moveCursor(QTextCursor.MoveOperation.Start)

    def _value(self, content: Content, key: str, limit: int) -> str:
        texts = content.sample.texts.get(key)
        if not texts:
            return brief(content.example.steps(key)) or self.tr("(no value)")
        text = "\n".join(each[: limit + 1] for each in texts[:_MAX_LINES])
        if len(text) > limit or len(texts) > _MAX_LINES:
            return text[:limit] + "\n" + self.tr("… (Copy, in the feature list, takes all of it)")
        return text
