"""The form for any list of Options, and the control for each form of option."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import compress
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QSizePolicy,
    QWidget,
)

from ...core.options import Form, Option, parse_all
from ..look.tokens import GAP
from ..preferences.language import translated
from .basics import FaultLabel, bold, button, column, described, label, plain_tip, row
from .dialogs import ask_file, ask_folder
from .pairs_edit import PairsEdit

_NUMBER_WIDTH = 84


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
        elif option.unit:
            layout.addWidget(label(translated(option.unit), muted=True))
        if option.form in (Form.CHOICE, Form.NAME, Form.WORDS):
            self.offer(
                {each: translated(option.titles[each]) if each in option.titles else each for each in option.choices}
            )
        self.set_value(option.default)

    def _control(self) -> QCheckBox | QComboBox | QLineEdit | QListWidget | PairsEdit:
        option = self.option
        if option.form is Form.FLAG:
            box = QCheckBox(translated(option.label))
            box.toggled.connect(self.changed)
            return box
        if option.form is Form.PAIRS:
            pairs = PairsEdit(self._choose_pair if option.of_folders else None)
            pairs.changed.connect(self.changed)
            return pairs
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

    def value(self) -> bool | str | list[tuple[str, str]] | None:
        control = self.control
        if isinstance(control, PairsEdit):
            return control.pairs() or None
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
        elif isinstance(control, PairsEdit):
            control.set_pairs(self.option.parse(value) or {})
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

    def _choose_pair(self, last: str) -> tuple[str, str] | None:
        start = os.path.dirname(last) if os.path.isabs(last) else self.near
        chosen = ask_folder(self, translated(self.option.label), self.option.name, start)
        return (chosen.name, str(chosen)) if chosen else None

    def _choose(self) -> None:
        start = str(self.value()) or self.near
        ask = ask_file if self.option.is_file else ask_folder
        if chosen := ask(self, translated(self.option.label), self.option.name, start=start):
            self.set_value(chosen)


class OptionsForm(QWidget):
    """A row for each option, hidden while it has no effect. What is wrong with a value shows under it.

    With `in_parts` it stays empty and hidden, and its owner places the rows where they belong, through `part`.
    """

    changed = Signal()

    def __init__(self, options: Iterable[Option] = (), in_parts: bool = False) -> None:
        super().__init__()
        self.fields = {option.name: Field(option) for option in options}
        self.faults = {name: FaultLabel() for name in self.fields}
        self._notes = {name: label(wrap=True, muted=True) for name in self.fields}
        self._shows: dict[str, Callable[[bool], None]] = {}
        """For each option that has a row, what shows or hides it."""
        self._parts: dict[QWidget, Collection[str]] = {}
        self._withheld: Collection[str] = ()
        for name, field in self.fields.items():
            field.changed.connect(self._on_change)
            for widget in (field, self.faults[name], self._notes[name]):
                widget.setParent(self)
        if not in_parts:
            self._add_rows()
        self._refresh()

    def values(self) -> dict[str, object]:
        """What every control holds, shown or not, unchecked."""
        return {name: field.value() for name, field in self.fields.items()}

    def chosen(self) -> dict[str, Any]:
        """Every option's checked value, with the default for one that is hidden. Raises StudioError."""
        shown = {name: self.fields[name].value() for name in self.shown()}
        return parse_all((field.option for field in self.fields.values()), shown)

    def shown(self) -> set[str]:
        values = self.values()
        return {name for name, field in self.fields.items() if field.option.applies(values)} - set(self._withheld)

    def withhold(self, names: Collection[str]) -> None:
        """Hide these options, for which the data has no use, in place of those that were withheld before."""
        self._withheld = names
        self._refresh()

    def set_note(self, name: str, text: str) -> None:
        """Say something under an option that has no notes of its own."""
        self._notes[name].setText(text)
        self._refresh()

    def part(self, names: Iterable[str], title: str = "", captions: bool = True) -> QWidget:
        """For a narrow panel, the rows of those of these options that it has, and has not placed yet."""
        own = [name for name in names if name in self.fields and name not in self._shows]
        made = QWidget(self)
        rows = column(made, *([bold(label(title))] if title else []), spacing=GAP)
        for name in own:
            field, line = self.fields[name], QWidget()
            has_caption = captions and field.option.form is not Form.FLAG
            caption = [label(translated(field.option.label), wrap=True)] if has_caption else []
            if isinstance(field.control, QComboBox):
                field.control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            if caption and field.option.form in (Form.INTEGER, Form.NUMBER):
                unset = self.fontMetrics().horizontalAdvance(translated(field.option.unset)) + 2 * GAP
                field.control.setFixedWidth(max(_NUMBER_WIDTH, unset))
                column(line, beside := row(*caption, field), self.faults[name], self._notes[name])
                beside.setStretch(0, 1)
            else:
                column(line, *caption, field, self.faults[name], self._notes[name])
            rows.addWidget(line)
            self._shows[name] = line.setVisible
        self._parts[made] = own
        return made

    def _add_rows(self) -> None:
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setVerticalSpacing(10)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, field in self.fields.items():
            column(line := QWidget(), field, self.faults[name], self._notes[name])
            rows.addRow("" if field.option.form is Form.FLAG else translated(field.option.label), line)
            self._shows[name] = partial(rows.setRowVisible, line)

    def _on_change(self) -> None:
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        shown = self.shown()
        for name, show in self._shows.items():
            field, note = self.fields[name], self._notes[name]
            show(name in shown)
            if notes := field.option.notes:
                note.setText(translated(notes.get(str(field.value()), "")))
            note.setVisible(bool(note.text()))
            self.faults[name].say(field.option.fault(field.value()))
        for part, names in self._parts.items():
            part.setVisible(not shown.isdisjoint(names))
