"""Names with a text each, a row a pair."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QToolButton, QWidget

from ..look.icons import with_icon
from ..look.tokens import TIGHT
from .basics import button, column, described, label, row


class _Pair(QWidget):
    def __init__(self, name: str, text: str, names: Sequence[str]) -> None:
        super().__init__()
        self.name = described(QComboBox(editable=True), self.tr("Name"), self.tr("Pick a name, or type one"))
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.name.addItems(list(names))
        self.name.setCurrentText(name)
        self.text = described(QLineEdit(text), self.tr("Value"), self.tr("What goes with the name"))
        self.remove = with_icon(described(QToolButton(), self.tr("Remove"), self.tr("Remove this row")), "x")
        self.setLayout(line := row(self.name, label("→"), self.text, self.remove, spacing=TIGHT))
        line.setStretchFactor(self.name, 3)
        line.setStretchFactor(self.text, 2)


class PairsEdit(QWidget):
    changed = Signal()

    def __init__(self, ask: Callable[[str], tuple[str, str] | None] | None = None) -> None:
        """`ask` gets the last row's text and gives a new row. Without it, a new row is typed."""
        super().__init__()
        self.names: Sequence[str] = ()
        """Those that a new row suggests."""
        self.rows: list[_Pair] = []
        self._ask = ask
        self.add_button = button(self.tr("Add…"), self.tr("Add a row"), self._add_new)
        self._layout = column(self, row(self.add_button, None))
        self.setFocusProxy(self.add_button)

    def pairs(self) -> list[tuple[str, str]]:
        """Of the rows that are filled in."""
        found = ((each.name.currentText().strip(), each.text.text().strip()) for each in self.rows)
        return [pair for pair in found if all(pair)]

    def set_pairs(self, pairs: Mapping[str, str]) -> None:
        if list(pairs.items()) != self.pairs():
            for each in list(self.rows):
                self._drop(each)
            for name, text in pairs.items():
                self._add(name, text)
            self.changed.emit()

    def _add(self, name: str, text: str) -> _Pair:
        self._layout.insertWidget(len(self.rows), pair := _Pair(name, text, self.names))
        self.rows.append(pair)
        pair.name.currentTextChanged.connect(self.changed)
        pair.text.textChanged.connect(self.changed)
        pair.remove.clicked.connect(self._on_remove)
        return pair

    def _add_new(self) -> None:
        taken = dict(self.pairs())
        fresh = next((name for name in self.names if name not in taken), ""), ""
        if new := self._ask(next(reversed(taken.values()), "")) if self._ask else fresh:
            self._add(*new).name.setFocus()
            self.changed.emit()

    def _drop(self, pair: _Pair) -> None:
        self.rows.remove(pair)
        pair.hide()
        pair.deleteLater()

    def _on_remove(self) -> None:
        self.add_button.setFocus()
        self._drop(next(each for each in self.rows if each.remove is self.sender()))
        self.changed.emit()
