"""Asking for the names of tags."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ...core.errors import StudioError
from ...core.review.tags import tag_name
from ..look.tokens import GAP, MARGIN
from ..widgets.banner import Banner, Tone
from ..widgets.basics import column, described, label
from .tagging import Tagging

_Button = QDialogButtonBox.StandardButton


class _NamesDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, advice: str, rows: dict[str, str]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(340)
        self.fields = [described(QLineEdit(text), caption, advice) for caption, text in rows.items()]
        self.problem, form, buttons = (
            Banner(closable=False),
            QFormLayout(),
            QDialogButtonBox(_Button.Ok | _Button.Cancel),
        )
        for caption, field in zip(rows, self.fields, strict=True):
            form.addRow(caption, field)
        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)
        column(self, label(advice, wrap=True, muted=True), form, self.problem, buttons, margin=MARGIN, spacing=GAP)

    def _finish(self) -> None:
        try:
            self._take([tag_name(each.text()) if each.text().strip() else "" for each in self.fields])
        except StudioError as error:
            self.problem.say(str(error), Tone.ERROR)
        else:
            self.accept()

    def _take(self, names: list[str]) -> None:
        raise NotImplementedError


class NewTagDialog(_NamesDialog):
    named = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        advice = QCoreApplication.translate("Tags", "A short name, such as blurred or wrong class.")
        title, caption = QCoreApplication.translate("Tags", "New tag"), QCoreApplication.translate("Tags", "Name")
        super().__init__(parent, title, advice, {caption: ""})

    def _take(self, names: list[str]) -> None:
        self.named.emit(tag_name(names[0]))


class KeysDialog(_NamesDialog):
    def __init__(self, parent: QWidget, tagging: Tagging) -> None:
        advice = QCoreApplication.translate(
            "Tags", "The tag that each key gives. Records keep the tags that they have."
        )
        rows = {str(key): name for key, name in enumerate(tagging.keyed, 1)}
        super().__init__(parent, QCoreApplication.translate("Tags", "Number keys"), advice, rows)
        self._tagging = tagging

    def _take(self, names: list[str]) -> None:
        self._tagging.set_keys(names)
