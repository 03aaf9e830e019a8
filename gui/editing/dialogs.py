"""Asking for a class or a feature, and making the changes that the answer stands for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from ...core.schema.edits.editor import Change
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task
from ..widgets.banner import Banner
from ..widgets.basics import column, described, label
from .editing import Editing

if TYPE_CHECKING:
    from ...core.convert.edit.maker import Maker

_Button = QDialogButtonBox.StandardButton
_MOST_LISTED = 5000


class Question(NamedTuple):
    title: str
    advice: str
    captions: Sequence[str]
    """One for each name that is asked for. Each can be picked or typed."""
    names: Callable[[Maker], Sequence[str]]
    changes: Callable[[Maker, list[str]], Sequence[Change]]
    """Both run off the window's thread."""
    first: str = ""
    """The name that is offered at first."""


class NamesDialog(QDialog):
    def __init__(self, parent: QWidget, editing: Editing, question: Question) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(question.title)
        self.setMinimumWidth(420)
        self._editing, self._question, self._maker = editing, question, editing.maker()
        self.fields = [described(QComboBox(editable=True), each, question.advice) for each in question.captions]
        self.problem, form = Banner(closable=False), QFormLayout()
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        for caption, field in zip(question.captions, self.fields, strict=True):
            field.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            if completer := field.completer():
                # Completing in place would turn a new name, such as cat, into a longer one that is there.
                completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
                completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
            form.addRow(caption, field)
        self.buttons.accepted.connect(self._finish)
        self.buttons.rejected.connect(self.reject)
        parts = label(question.advice, wrap=True, muted=True), form, self.problem, self.buttons
        column(self, *parts, margin=MARGIN, spacing=GAP)
        # They belong to `editing`, since this dialog may be gone before they end.
        self._listing, self._making = Task(editing), Task(editing)
        self._listing.succeeded.connect(self._offer)
        self._making.succeeded.connect(self._take)
        for task in (self._listing, self._making):
            task.failed.connect(self._show_failure)
            self.finished.connect(task.abandon)
        maker = self._maker
        self._listing.start(lambda job: question.names(maker(job))[:_MOST_LISTED])

    def _offer(self, names: Sequence[str]) -> None:
        for field in self.fields:
            typed = field.currentText()
            field.addItems(list(names))
            field.setCurrentIndex(-1)
            field.setEditText(typed or (self._question.first if field is self.fields[0] else ""))
            if not typed and (line := field.lineEdit()):
                line.selectAll()

    def _finish(self) -> None:
        maker, question = self._maker, self._question
        texts = [each.currentText() for each in self.fields]
        texts = [
            text if each.findText(text) >= 0 else text.strip() for each, text in zip(self.fields, texts, strict=True)
        ]
        self.buttons.button(_Button.Ok).setEnabled(False)
        self._making.start(lambda job: question.changes(maker(job), texts))

    def _take(self, changes: Sequence[Change]) -> None:
        self._editing.do_unless_idle(changes)
        self.accept()

    def _show_failure(self, failure: Failure) -> None:
        self.buttons.button(_Button.Ok).setEnabled(True)
        self.problem.show_failure(failure)
