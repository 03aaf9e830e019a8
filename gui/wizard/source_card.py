"""What a source was taken for, which of its files are used, and which annotations are not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from ...core.convert.choice import class_counts
from ...core.convert.recipe import Recipe
from ...core.convert.scan.files_used import FileGroup, files_used
from ...core.formats.registry import SOURCES
from ...core.formats.source import Inventory
from ..look.tokens import MARGIN, TIGHT
from ..preferences.language import translated
from ..widgets.basics import bold, button, column, inked, label, plain_tip, row, surface
from .wording import DOT, files_line, unused_line

_LISTED = 20


@dataclass(frozen=True)
class Scanned:
    """An Inventory, with what takes too long to work out on the window's thread."""

    inventory: Inventory
    used: Sequence[FileGroup]
    classes: dict[str, int]

    @classmethod
    def of(cls, recipe: Recipe, inventory: Inventory, before: Scanned | None = None) -> Scanned:
        if before is not None and before.inventory is inventory:
            return before
        return cls(inventory, files_used(inventory, recipe.source), class_counts(inventory))


class SourceCard(QWidget):
    kind_chosen = Signal(str)

    def __init__(self, beside_title: QWidget | None = None) -> None:
        """One with something `beside_title` is the short form, which offers no other kind."""
        super().__init__()
        self.title, self.used = bold(label(wrap=True)), label(wrap=True, muted=True)
        self.unused: list[str] = []
        self.switches: list[QPushButton] = []
        self._is_short, self._lines = beside_title is not None, list[QWidget]()
        top = row(self.title, *([beside_title] if beside_title else []))
        top.setStretch(0, 1)
        self._layout = column(
            surface(self, "inset" if self._is_short else "card"), top, self.used, margin=MARGIN, spacing=TIGHT
        )

    def show_kind(self, kind: str, text: str) -> None:
        self.title.setText(translated(SOURCES[kind].title))
        self.used.setText(text)
        self.used.setVisible(bool(text))
        for line in self._lines:
            line.hide()
            line.deleteLater()
        self._lines, self.unused, self.switches = [], [], []

    def show_scanned(self, kind: str, scanned: Scanned) -> None:
        inventory = scanned.inventory
        self.show_kind(kind, files_line(scanned.used))
        self.title.setText(DOT.join(filter(None, (self.title.text(), inventory.variety))))
        for each in inventory.unused:
            self.unused.append(unused_line(each))
            text = inked(label(self.unused[-1], wrap=True), "caution")
            text.setToolTip(plain_tip("\n".join(each.files[:_LISTED]) + "\n…" * (len(each.files) > _LISTED)))
            self._lines.append(line := QWidget())
            line.setLayout(parts := row(text))
            parts.setStretch(0, 1)
            if each.kind in SOURCES and each.kind != kind and not self._is_short:
                title = self.tr("Read as {0}").format(translated(SOURCES[each.kind].title))
                tip = self.tr("Use these annotations in place of the others")
                self.switches.append(button(title, tip, partial(self.kind_chosen.emit, each.kind)))
                parts.addWidget(self.switches[-1])
            self._layout.addWidget(line)
