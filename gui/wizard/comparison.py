"""Options whose choices are told apart by eye, offered on the preview itself."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from ...core.convert.recipe import Recipe
from ...core.formats.registry import SOURCES
from ..preferences.language import translated
from ..widgets.basics import label
from ..widgets.form import Field


class Comparison(QWidget):
    chosen = Signal(object)
    """Options to change."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self._rows: dict[str, QWidget] = {}
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def show_recipe(self, recipe: Recipe) -> None:
        """The controls are kept, so that the keyboard stays in the one that was just changed."""
        options = {name: option for name, option in SOURCES[recipe.kind].options.items() if option.compared}
        for name, option in options.items():
            if name not in self.fields:
                self._add(Field(option))
            self.fields[name].blockSignals(True)
            self.fields[name].set_value(recipe.options[name])
            self.fields[name].blockSignals(False)
        for name, row in self._rows.items():
            row.setVisible(name in options)

    def _add(self, field: Field) -> None:
        name, row = field.option.name, QWidget()
        self.fields[name], self._rows[name] = field, row
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(translated(field.option.label)))
        layout.addWidget(field)
        self._layout.addWidget(row)
        field.changed.connect(self._on_change)

    def _on_change(self) -> None:
        if isinstance(field := self.sender(), Field):
            self.chosen.emit({field.option.name: field.value()})
