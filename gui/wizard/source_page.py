"""Step 1: where the data is, what kind it is, and which of its files are used."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from ...core.convert.recipe import make_recipe
from ...core.convert.scan.rescanning import LastScan
from ...core.formats.registry import SOURCES, recognise
from ...core.options import path_text, typed_path
from ...core.run.jobs import Update
from ..look.tokens import GAP, MARGIN
from ..preferences.language import translated
from ..runtime.task import Failure, Task, pause
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, row
from ..widgets.dialogs import ask_file, ask_folder
from .source_card import Scanned, SourceCard
from .wording import stage_line

_TYPING_PAUSE_MS = 250
_WIDTH = 1040


class SourcePage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scan = LastScan()
        self.scanned: Scanned | None = None
        self._task, self._scanning = Task(self), Task(self)
        self._task.succeeded.connect(self._show_kind)
        self._scanning.updated.connect(self._show_progress)
        self._scanning.succeeded.connect(self._show_scanned)
        self._scanning.failed.connect(self._show_failure)
        self._pause = pause(self, _TYPING_PAUSE_MS, self._recognise)
        self.path_edit = described(QLineEdit(), self.tr("Source"), self.tr("The folder or file to convert"))
        self.path_edit.setPlaceholderText(self.tr("Drop a folder or a file on the window, or type its path"))
        self.path_edit.textChanged.connect(self._on_typed)
        self.setFocusProxy(self.path_edit)
        folder = button(self.tr("Choose f&older…"), self.tr("Choose a folder to convert"), self._choose_folder)
        file = button(self.tr("Choose f&ile…"), self.tr("Choose a file to convert"), self._choose_file)
        self.status, self.card = Banner(closable=False), SourceCard()
        self.card.kind_chosen.connect(self._select)
        self._task.failed.connect(self.status.show_failure)
        self.kinds = described(QTreeWidget(), self.tr("Kind of source"), self.tr("What the source holds"))
        self.kinds.setHeaderLabels([self.tr("Kind"), self.tr("What it looks for")])
        self.kinds.setRootIsDecorated(False)
        self.kinds.setColumnWidth(0, 200)
        self._order = sorted(SOURCES, key=lambda kind: (kind != "images", SOURCES[kind].title.casefold()))
        for source in map(SOURCES.__getitem__, self._order):
            item = QTreeWidgetItem(self.kinds, [translated(source.title), translated(source.looks_for)])
            item.setData(0, Qt.ItemDataRole.UserRole, source.kind)
        self.kinds.itemSelectionChanged.connect(self._on_kind)
        heading = (
            label(self.tr("Where is your data?"), scale=1.3),
            label(self.tr("It is only read, never changed."), muted=True),
        )
        middle = QWidget(maximumWidth=_WIDTH)
        column(
            middle,
            *heading,
            row(self.path_edit, folder, file),
            self.card,
            self.status,
            self.kinds,
            margin=MARGIN,
            spacing=GAP,
        )
        self.setLayout(centred := row(None, middle, None))
        centred.setStretchFactor(middle, 100)
        self.card.hide()

    @property
    def path(self) -> Path | None:
        # Windows puts quotes round a copied path.
        text = self.path_edit.text().strip().strip('"')
        return typed_path(text) if text else None

    @property
    def kind(self) -> str | None:
        chosen = self.kinds.selectedItems()
        return str(chosen[0].data(0, Qt.ItemDataRole.UserRole)) if chosen else None

    def set_source(self, path: Path | None, kind: str | None = None) -> None:
        self.path_edit.setText(path_text(path or ""))
        self._on_typed()
        self._pause.stop()
        if kind:
            self._select(kind)
        else:
            self._recognise()

    def _on_typed(self) -> None:
        self._task.abandon()
        self.status.hide()
        self._select(None)
        self._pause.start()

    def _recognise(self) -> None:
        if path := self.path:
            self._task.start(lambda job: (os.path.exists(path), recognise(path)))

    def _show_kind(self, found: tuple[bool, str | None]) -> None:
        exists, kind = found
        if not exists:
            self.status.say(self.tr("There is no such file or folder."), Tone.WARNING)
        elif not (kind or self.kind):
            text = self.tr("This looks like none of the kinds below. If it is one of them, choose it.")
            self.status.say(text, Tone.WARNING)
        elif not self.kind:
            self._select(kind)

    def _select(self, kind: str | None) -> None:
        if kind and (item := self.kinds.topLevelItem(self._order.index(kind))):
            self.kinds.setCurrentItem(item)
            item.setSelected(True)
        else:
            self.kinds.clearSelection()
        self.changed.emit()

    def _on_kind(self) -> None:
        self._scanning.abandon()
        self.scan, self.scanned, kind, path = LastScan(), None, self.kind, self.path
        self.status.hide()
        self.card.setVisible(bool(kind and path))
        if kind and path:
            self.card.show_kind(kind, self.tr("Looking at the source…"))
            recipe, scan = make_recipe(kind, path), self.scan
            self._scanning.start(lambda job: Scanned.of(recipe, scan(recipe, job)))
        self.changed.emit()

    def _show_progress(self, update: Update) -> None:
        self.card.used.setText(stage_line(update.progress))

    def _show_scanned(self, scanned: Scanned) -> None:
        self.scanned = scanned
        self.card.show_scanned(self.kind or "", scanned)

    def _show_failure(self, failure: Failure) -> None:
        """The next step stays open, as one of its options may be the cure."""
        self.card.show_kind(self.kind or "", "")
        self.status.show_failure(failure)

    def _choose_folder(self) -> None:
        if path := ask_folder(self, self.tr("Folder to convert"), "source"):
            self.set_source(path)

    def _choose_file(self) -> None:
        if path := ask_file(self, self.tr("File to convert"), "source"):
            self.set_source(path)
