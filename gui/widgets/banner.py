"""A message above the content, in place of a modal dialog."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QSizePolicy, QWidget

from ..look.tokens import colour
from ..runtime.task import Failure
from .basics import button, described, label


class Tone(Enum):
    NOTE = "note"
    SUCCESS = "success"
    WARNING = "warning"
    ERROR = "error"


def paint_tone(widget: QWidget, tone: Tone) -> None:
    with QPainter(widget) as painter:
        painter.fillRect(0, 0, 3, widget.height(), colour(tone.value))
        painter.fillRect(widget.rect(), colour(tone.value, 36))


class Banner(QWidget):
    def __init__(self, closable: bool = True) -> None:
        super().__init__()
        self.tone = Tone.NOTE
        self._action: Callable[[], object] | None = None
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.action_button = button("", self.tr("Do what the message offers"), self._act)
        self._details = described(QPlainTextEdit(), self.tr("Details"), self.tr("The details of the message"))
        self._details.setReadOnly(True)
        self._details.setMaximumHeight(140)
        self._details_button = button(
            self.tr("Details"),
            self.tr("Show or hide the details"),
            lambda: self._details.setVisible(self._details.isHidden()),
        )
        self.other_button = button("", self.tr("Do what the message offers"), self._act_otherwise)
        self._other: Callable[[], object] | None = None
        close = button(self.tr("Dismiss"), self.tr("Hide this message"), self.hide)
        layout = QGridLayout(self)
        layout.setContentsMargins(14, 6, 8, 6)
        for column, widget in enumerate(
            (self.message, self.action_button, self.other_button, self._details_button, close)
        ):
            layout.addWidget(widget, 0, column)
        layout.addWidget(self._details, 1, 0, 1, 5)
        layout.setColumnStretch(0, 1)
        close.setVisible(closable)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(
        self,
        text: str,
        tone: Tone = Tone.NOTE,
        action: tuple[str, Callable[[], object]] | None = None,
        details: str = "",
        other_action: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        self.tone = tone
        self.message.setText(text)
        self._action, self._other = (each[1] if each else None for each in (action, other_action))
        for offer, each in ((action, self.action_button), (other_action, self.other_button)):
            each.setText(offer[0] if offer else "")
            each.setAccessibleName(each.text())
            each.setVisible(offer is not None)
        self._details.setPlainText(details)
        self._details.hide()
        self._details_button.setVisible(bool(details))
        self.show()
        self.update()

    def show_failure(self, failure: Failure) -> None:
        text = self.tr("An unexpected error, noted in the log: {0}") if failure.details else "{0}"
        self.say(text.format(failure.message), Tone.ERROR, details=failure.details)

    def _act(self) -> None:
        if self._action is not None:
            self._action()

    def _act_otherwise(self) -> None:
        if self._other is not None:
            self._other()

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_tone(self, self.tone)
