"""Step and jump from record to record."""

from __future__ import annotations

import random
import re
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ...core.records.counts import count_of
from ..insights.state import Insights
from ..session import Session
from ..tags.tagging import Tagging
from ..widgets.basics import action, described, row, tool_button


def _may_be_there(number: int, session: Session) -> bool:
    count = count_of(session.dataset.shards)
    return not session.dataset.indexed and number < count.records * (2 if count.estimated else 1)


class Navigator(QWidget):
    jumped = Signal()
    said = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        tip = self.tr("Type a record's number, counted from 0 (Ctrl+G)")
        self.field = described(QLineEdit(), self.tr("Record number"), tip)
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 11))
        self.field.setStyleSheet("padding: 1px")
        self.field.returnPressed.connect(self._jump)
        self.field.installEventFilter(self)
        back = action(self, "", self.tr("Previous record"), partial(session.step, -1), "Left")
        forward = action(self, "", self.tr("Next record"), partial(session.step, 1), "Right")
        for modifier, amount in (("Shift", 10), ("Ctrl", 100)):
            for text, key, sign in ((self.tr("{0} records back"), "Left", -1), (self.tr("{0} records on"), "Right", 1)):
                action(self, "", text.format(amount), partial(session.step, sign * amount), f"{modifier}+{key}")
        action(self, "", self.tr("First record"), partial(session.go_to_row, 0), "Home")
        action(self, "", self.tr("Last record"), lambda: session.go_to_row(len(session.items) - 1), "End")
        action(self, "", self.tr("Jump to a record"), self._ask, "Ctrl+G")
        action(self, "", self.tr("Next record with a finding"), partial(self._go_to_finding, 1), "J")
        action(self, "", self.tr("Previous record with a finding"), partial(self._go_to_finding, -1), "Shift+J")
        action(self, "", self.tr("Next record with a tag"), partial(self._go_to_tag, 1), "K")
        action(self, "", self.tr("Previous record with a tag"), partial(self._go_to_tag, -1), "Shift+K")
        anywhere = action(self, "", self.tr("Show a random record"), self._random, "R")
        buttons = tool_button(back, "chevron-left"), self.field, tool_button(forward, "chevron-right")
        self.setLayout(row(*buttons, tool_button(anywhere, "shuffle"), spacing=2))
        session.current_changed.connect(self._show_current)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Esc leaves the field, and nothing more."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.jumped.emit()
            return True
        if event.type() == QEvent.Type.FocusOut:
            self.field.setModified(False)
            self._show_current()
        return False

    def _ask(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _jump(self) -> None:
        session = self._session
        digits, count = re.sub(r"[\s,_#]", "", self.field.text()), len(session.dataset)
        if digits.isdecimal() and int(digits[:30]) < count:
            session.go_to(int(digits))
            self.jumped.emit()
            if session.position is None:  # It has no tile.
                session.revealed.emit(True)
        elif digits.isdecimal() and session.sampled and _may_be_there(int(digits[:30]), session):
            session.far_record_asked.emit(int(digits))
            self.jumped.emit()
        else:
            self.field.selectAll()
            text = self.tr(
                "Records are numbered 0 to {0:,}."
                if session.dataset.indexed
                else "Records 0 to {0:,} are indexed so far."
            )
            self.said.emit(text.format(max(count - 1, 0)))

    def _random(self) -> None:
        count, position = len(self._session.items), self._session.position or 0
        if count > 1:
            self._session.go_to_row((position + random.randrange(1, count)) % count)

    def _go_to_finding(self, direction: int) -> None:
        insights = self._session.shared(Insights)
        if not self._session.go_among(insights.findings.numbers, direction):
            insights.check_now()
            self.said.emit(self.tr("No record on show has a finding." if insights.checked else "No findings so far."))

    def _go_to_tag(self, direction: int) -> None:
        if not self._session.go_among(self._session.shared(Tagging).tags.tagged(), direction):
            self.said.emit(self.tr("No record on show has a tag."))

    def _show_current(self) -> None:
        if not (self.field.hasFocus() and self.field.isModified()):
            self.field.setText("" if self._session.current is None else str(self._session.current))
