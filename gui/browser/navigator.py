"""Step, jump and mark."""

from __future__ import annotations

import random
import re
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from ...core.storage.files import format_bytes
from ..session import Session
from ..widgets.basics import ShrinkingLabel, action, described, row, tool_button


class Navigator(QWidget):
    jumped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.field = described(
            QLineEdit(), self.tr("Record number"), self.tr("Type a record's number, counted from 0 (Ctrl+G)")
        )
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 10))
        self.field.returnPressed.connect(self._jump)
        self.place = ShrinkingLabel(muted=True)
        self.back = tool_button(action(self, "◀", self.tr("Previous record"), partial(session.step, -1), "Left"))
        self.forward = tool_button(action(self, "▶", self.tr("Next record"), partial(session.step, 1), "Right"))
        for modifier, amount in (("Shift", 10), ("Ctrl", 100)):
            action(
                self, "", self.tr("{0} records back").format(amount), partial(session.step, -amount), f"{modifier}+Left"
            )
            action(
                self, "", self.tr("{0} records on").format(amount), partial(session.step, amount), f"{modifier}+Right"
            )
        action(self, "", self.tr("First record"), partial(session.go_to_row, 0), "Home")
        action(self, "", self.tr("Last record"), lambda: session.go_to_row(len(session.rows) - 1), "End")
        action(self, "", self.tr("Jump to a record"), self._ask, "Ctrl+G")
        self.random = tool_button(action(self, self.tr("Random"), self.tr("Show a random record"), self._random, "R"))
        self.mark = action(
            self, self.tr("Mark"), self.tr("Mark this record, to export it or leave it out"), self._mark, "M"
        )
        self.mark.setCheckable(True)
        layout = row(self.back, self.field, self.forward, self.random, tool_button(self.mark), self.place, spacing=3)
        layout.setStretchFactor(self.place, 1)
        self.setLayout(layout)
        session.current_changed.connect(self._show_current)
        session.marks_changed.connect(self._show_current)

    def _ask(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _jump(self) -> None:
        digits, count = re.sub(r"[\s,_#]", "", self.field.text()), len(self._session.dataset)
        if digits.isdecimal() and int(digits[:30]) < count:
            self._session.go_to(int(digits))
            self.jumped.emit()
        else:
            self.field.selectAll()
            indexing = self._session.progress is not None
            text = (
                self.tr("Records 0 to {0:,} are indexed so far.")
                if indexing
                else self.tr("Records are numbered 0 to {0:,}.")
            )
            self.place.setText(text.format(max(count - 1, 0)))

    def _random(self) -> None:
        count, position = len(self._session.rows), self._session.position or 0
        if count > 1:
            self._session.go_to_row((position + random.randrange(1, count)) % count)

    def _mark(self) -> None:
        if self._session.current is not None:
            self._session.toggle_mark(self._session.current)
        self._show_current()

    def _show_current(self) -> None:
        session, number = self._session, self._session.current
        self.field.setText("" if number is None else str(number))
        self.mark.setChecked(number in session.marked)
        if number is None:
            self.place.setText("")
            return
        shard, local = session.dataset.locate(number)
        text = self.tr("{0}, record {1:,}, {2}").format(shard.file.path.name, local, format_bytes(shard.size_of(local)))
        self.place.setText(text if session.position is not None else self.tr("{0} (outside the filter)").format(text))
