"""The control for each form of option."""

from __future__ import annotations

import os
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLineEdit, QWidget

from ...core.options import Form, Option
from ..preferences.language import translated
from .basics import button, described
from .dialogs import ask_file, ask_folder

_SUGGESTIONS = {
    Form.SIZE: ("28x28", "112x112", "224x224", "256x256", "512x512"),
    Form.SHARES: ("train=0.9,test=0.1", "train=0.8,test=0.2", "train=0.8,val=0.1,test=0.1"),
    Form.FILE_NAME: ("dataset.tfrecord",),
}


class Field(QWidget):
    """Its value is as a person typed it. The recipe checks it."""

    changed = Signal()

    def __init__(self, option: Option) -> None:
        super().__init__()
        self.option = option
        self.near = ""
        """Where the choice of a file or a folder starts, if not where the last one was made."""
        self.control = described(self._control(), translated(option.label), translated(option.help))
        self.setFocusProxy(self.control)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.control, 1)
        if option.form is Form.PATH:
            tip = self.tr("Choose a file") if option.is_file else self.tr("Choose a folder")
            layout.addWidget(button(self.tr("Choose…"), tip, self._choose))
        elif option.of_folders:
            tip = self.tr("Add a folder, with its name as the key")
            layout.addWidget(button(self.tr("Add…"), tip, self._add_folder))
        self.set_value(option.default)

    def _control(self) -> QCheckBox | QComboBox | QLineEdit:
        option = self.option
        if option.form is Form.FLAG:
            box = QCheckBox(translated(option.label))
            box.toggled.connect(self.changed)
            return box
        line = QLineEdit()
        line.setPlaceholderText(translated(option.unset))
        if option.form is not Form.CHOICE and option.form not in _SUGGESTIONS:
            line.textChanged.connect(self.changed)
            return line
        combo = QComboBox()
        if option.form is Form.CHOICE:
            combo.addItems(option.choices if option.default else ("", *option.choices))
        else:
            combo.addItems(("", *_SUGGESTIONS[option.form]))
            combo.setLineEdit(line)
            combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            combo.setCompleter(None)  # type: ignore[arg-type]
        combo.currentTextChanged.connect(self.changed)
        return combo

    def value(self) -> bool | str:
        if isinstance(self.control, QCheckBox):
            return self.control.isChecked()
        return (self.control.currentText() if isinstance(self.control, QComboBox) else self.control.text()).strip()

    def set_value(self, value: Any) -> None:
        if isinstance(self.control, QCheckBox):
            self.control.setChecked(bool(value))
        elif isinstance(self.control, QComboBox):
            self.control.setCurrentText(self.option.text(value))
        else:
            self.control.setText(self.option.text(value))

    def _add_folder(self) -> None:
        last = str(self.value()).rpartition("=")[2]
        start = os.path.dirname(last) if os.path.isabs(last) else self.near
        if chosen := ask_folder(self, translated(self.option.label), self.option.name, start):
            self.set_value(", ".join(filter(None, (str(self.value()), f"{os.path.basename(chosen)}={chosen}"))))

    def _choose(self) -> None:
        start = str(self.value()) or self.near
        ask = ask_file if self.option.is_file else ask_folder
        if chosen := ask(self, translated(self.option.label), self.option.name, start=start):
            self.set_value(chosen)
