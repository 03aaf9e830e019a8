"""Bytes as they are. Only the lines on screen are ever formatted."""

from __future__ import annotations

from PySide6.QtGui import QFontDatabase, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QComboBox

from ...core.schema.schema import Content
from ..widgets.basics import column, described
from .view import RecordView

_MARGIN = 8
_MAX_CHOICES = 200


class _Dump(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self._data = b""
        self._per_line = 16
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(font.StyleHint.Monospace)
        self.setFont(font)

    def set_data(self, data: bytes) -> None:
        self._data = data
        self.verticalScrollBar().setValue(0)
        self._measure()

    def line(self, number: int) -> str:
        start = number * self._per_line
        chunk = self._data[start : start + self._per_line]
        letters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in chunk)
        return f"{start:08x}  {chunk.hex(' '):<{self._per_line * 3}} {letters}" if chunk else ""

    def _measure(self) -> None:
        metrics = self.fontMetrics()
        characters = (self.viewport().width() - _MARGIN) // metrics.horizontalAdvance("0")
        self._per_line = next((count for count in (32, 16, 8) if 11 + 4 * count <= characters), 4)
        page = self.viewport().height() // metrics.height()
        self.verticalScrollBar().setRange(0, max(-(-len(self._data) // self._per_line) - page, 0))
        self.verticalScrollBar().setPageStep(page)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def paintEvent(self, event: QPaintEvent) -> None:
        height, first = self.fontMetrics().height(), self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            for index in range(self.viewport().height() // height + 1):
                painter.drawText(_MARGIN, index * height + self.fontMetrics().ascent(), self.line(first + index))


class HexView(RecordView):
    def __init__(self) -> None:
        super().__init__()
        self.choice = described(QComboBox(), self.tr("Bytes to show"), self.tr("The whole record, or one feature"))
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.activated.connect(self._show_choice)
        self.dump = described(_Dump(), self.tr("Bytes"), self.tr("Offset, bytes in hexadecimal, and the same as ASCII"))
        self._blobs: list[bytes] = []
        column(self, self.choice, self.dump)

    def show_content(self, content: Content) -> None:
        example, chosen = content.example, self.choice.currentText()
        keys = [key for key in sorted(example.kinds()) if example.steps(key) and example.steps(key)[0].blobs][
            :_MAX_CHOICES
        ]
        self._blobs = [content.payload, *(example.steps(key)[0].blobs[0] for key in keys)]
        self.choice.clear()
        self.choice.addItems([self.tr("Whole record"), *keys])
        self.choice.setCurrentText(chosen)
        self._show_choice()

    def _show_choice(self) -> None:
        self.dump.set_data(self._blobs[self.choice.currentIndex()])
