"""The form for any list of Options, and the control for each form of option."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from itertools import compress
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QWidget,
)

from ...core.options import Form, Option, Section, parse_all
from ..preferences.language import translated
from .basics import button, column, described, label, plain_tip
from .dialogs import ask_file, ask_folder

_COLUMNS = (Section.SOURCE, Section.RECORDS), (Section.PICTURES,), (Section.FILES,)


class Field(QWidget):
    """Its value is as a person typed it. The Option checks it."""

    changed = Signal()

    def __init__(self, option: Option) -> None:
        super().__init__()
        self.option = option
        self.near = ""
        """Where the choice of a file or a folder starts, if not where the last one was made."""
        self._choices: list[str | None] = []
        """What each line of a list stands for."""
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
        if option.form in (Form.CHOICE, Form.NAME, Form.WORDS):
            self.offer(
                {each: translated(option.titles[each]) if each in option.titles else each for each in option.choices}
            )
        self.set_value(option.default)

    def _control(self) -> QCheckBox | QComboBox | QLineEdit | QListWidget:
        option = self.option
        if option.form is Form.FLAG:
            box = QCheckBox(translated(option.label))
            box.toggled.connect(self.changed)
            return box
        if option.form is Form.WORDS:
            ticks = QListWidget()
            ticks.setSpacing(2)
            ticks.itemChanged.connect(self.changed)
            return ticks
        if option.form in (Form.CHOICE, Form.NAME):
            combo = QComboBox()
            combo.currentIndexChanged.connect(self.changed)
            return combo
        line = QLineEdit()
        line.setPlaceholderText(translated(option.unset))
        line.textChanged.connect(self.changed)
        if not option.choices:
            return line
        combo = QComboBox()
        combo.addItems(option.choices if option.default else ("", *option.choices))
        combo.setLineEdit(line)
        combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        combo.setCompleter(None)  # type: ignore[arg-type]
        return combo

    def offer(self, titles: Mapping[str, str]) -> None:
        """Give a list these choices, each under its title. What was chosen stays, if it is among them."""
        option, control, chosen = self.option, self.control, self.value()
        with QSignalBlocker(self):
            if isinstance(control, QListWidget):
                # New titles alone must not move the list under the user's hands.
                if self._choices != list(titles):
                    self._choices = list(titles)
                    control.clear()
                    control.addItems(list(titles))
                for line, (name, title) in enumerate(titles.items()):
                    control.item(line).setText(title)
                    if name in option.notes:
                        control.item(line).setToolTip(plain_tip(translated(option.notes[name])))
            elif isinstance(control, QComboBox):
                lines: dict[str | None, str] = {} if option.default else {None: translated(option.unset)}
                lines.update(titles.items())
                control.clear()
                self._choices = list(lines)
                control.addItems(list(lines.values()))
            self.set_value(chosen)

    def value(self) -> bool | str | None:
        control = self.control
        if isinstance(control, QCheckBox):
            return control.isChecked()
        if isinstance(control, QListWidget):
            ticked = (control.item(line).checkState() is Qt.CheckState.Checked for line in range(control.count()))
            return self.option.text(list(compress(self._choices, ticked)))
        if isinstance(control, QLineEdit):
            return control.text().strip()
        if control.isEditable():
            return control.currentText().strip()
        return self._choices[control.currentIndex()] if control.count() else None

    def set_value(self, value: Any) -> None:
        control = self.control
        if isinstance(control, QCheckBox):
            control.setChecked(bool(value))
        elif isinstance(control, QListWidget):
            words = self.option.parse(value) or ()
            for line, name in enumerate(self._choices):
                control.item(line).setCheckState(Qt.CheckState.Checked if name in words else Qt.CheckState.Unchecked)
        elif isinstance(control, QLineEdit):
            control.setText(self.option.text(value))
        elif control.isEditable():
            control.setCurrentText(self.option.text(value))
        else:
            control.setCurrentIndex(self._choices.index(value) if value in self._choices else 0)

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


class OptionsForm(QWidget):
    """A row for each option, hidden while it has no effect. With `titles`, each section is a box of its own."""

    changed = Signal()

    def __init__(self, options: Iterable[Option] = (), titles: Mapping[Section, str] | None = None) -> None:
        super().__init__()
        self.fields = {option.name: Field(option) for option in options}
        self._rows: dict[str, QFormLayout] = {}
        self._notes: dict[str, QLabel] = {}
        self._holders: dict[QWidget, list[str]] = {}
        """Each box and column, with the options that are in it."""
        self._withheld: Collection[str] = ()
        if titles is None:
            self._add_rows(self, self.fields).setContentsMargins(0, 0, 0, 0)
        else:
            self._add_columns(titles)
        for field in self.fields.values():
            field.changed.connect(self._on_change)
        self._refresh()

    def values(self) -> dict[str, object]:
        """What every control holds, shown or not, unchecked."""
        return {name: field.value() for name, field in self.fields.items()}

    def chosen(self) -> dict[str, Any]:
        """Every option's checked value, with the default for one that is hidden. Raises StudioError."""
        shown = {name: self.fields[name].value() for name in self._shown()}
        return parse_all((field.option for field in self.fields.values()), shown)

    def withhold(self, names: Collection[str]) -> None:
        """Hide these options, for which the data has no use, in place of those that were withheld before."""
        self._withheld = names
        self._refresh()

    def set_note(self, name: str, text: str) -> None:
        """Say something under a CHOICE whose Option has no notes of its own."""
        self._notes[name].setText(text)
        self._refresh()

    def _add_rows(self, parent: QWidget, names: Iterable[str]) -> QFormLayout:
        rows = QFormLayout(parent)
        rows.setVerticalSpacing(10)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            field, self._rows[name] = self.fields[name], rows
            rows.addRow("" if field.option.form is Form.FLAG else translated(field.option.label), field)
            if field.option.form is Form.CHOICE:
                self._notes[name] = label(wrap=True, muted=True)
                rows.addRow(self._notes[name])
        return rows

    def _add_columns(self, titles: Mapping[Section, str]) -> None:
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 8, 0, 0)
        for sections in _COLUMNS:
            columns.addWidget(holder := QWidget(), 1)
            boxes, self._holders[holder] = column(holder, spacing=6), []
            for section in sections:
                names = [name for name, field in self.fields.items() if field.option.section is section]
                boxes.addWidget(box := QGroupBox(titles[section]))
                self._add_rows(box, names)
                self._holders[box] = names
                self._holders[holder] += names

    def _shown(self) -> set[str]:
        values = self.values()
        return {name for name, field in self.fields.items() if field.option.applies(values)} - set(self._withheld)

    def _on_change(self) -> None:
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        shown = self._shown()
        for name, field in self.fields.items():
            self._rows[name].setRowVisible(field, name in shown)
        for name, note in self._notes.items():
            if notes := self.fields[name].option.notes:
                note.setText(translated(notes.get(str(self.fields[name].value()), "")))
            self._rows[name].setRowVisible(note, name in shown and bool(note.text()))
        for holder, names in self._holders.items():
            holder.setVisible(not shown.isdisjoint(names))
