"""Step 1: where the data is, and what kind it is."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ...core.formats.registry import SOURCES, recognise
from ...core.options import path_text, typed_path
from ..preferences.language import translated
from ..runtime.task import Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, described, label
from ..widgets.dialogs import ask_file, ask_folder

_TYPING_PAUSE_MS = 250


class SourcePage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._task = Task(self)
        self._task.succeeded.connect(self._show_kind)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._recognise)
        self.path_edit = described(QLineEdit(), self.tr("Source"), self.tr("The folder or file to convert"))
        self.path_edit.setPlaceholderText(self.tr("Drop a folder or a file on the window, or type its path"))
        self.path_edit.textChanged.connect(self._on_typed)
        self.setFocusProxy(self.path_edit)
        row = QHBoxLayout()
        row.addWidget(self.path_edit, 1)
        row.addWidget(button(self.tr("Choose f&older…"), self.tr("Choose a folder to convert"), self._choose_folder))
        row.addWidget(button(self.tr("Choose f&ile…"), self.tr("Choose a file to convert"), self._choose_file))
        self.status = Banner(closable=False)
        self._task.failed.connect(self.status.show_failure)
        self.kinds = described(QTreeWidget(), self.tr("Kind of source"), self.tr("What the source holds"))
        self.kinds.setHeaderLabels([self.tr("Kind"), self.tr("What it looks for")])
        self.kinds.setRootIsDecorated(False)
        self.kinds.setColumnWidth(0, 220)
        # Image folders are recognised last, and wanted most.
        self._order = sorted(SOURCES, key=lambda kind: kind != "images")
        for source in map(SOURCES.__getitem__, self._order):
            item = QTreeWidgetItem(self.kinds, [translated(source.title), translated(source.looks_for)])
            item.setData(0, Qt.ItemDataRole.UserRole, source.kind)
        self.kinds.itemSelectionChanged.connect(self.changed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(self.tr("Where is your data?"), scale=1.3))
        layout.addWidget(label(self.tr("It is only read, never changed."), muted=True))
        layout.addLayout(row)
        layout.addWidget(self.status)
        layout.addWidget(self.kinds, 1)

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
        if kind:
            self.status.say(self.tr("Recognised: {0}").format(translated(SOURCES[kind].title)), Tone.SUCCESS)
        elif exists:
            text = self.tr("This looks like none of the kinds below. If it is one of them, choose it.")
            self.status.say(text, Tone.WARNING)
        else:
            self.status.say(self.tr("There is no such file or folder."), Tone.WARNING)
        self._select(self.kind or kind)

    def _select(self, kind: str | None) -> None:
        self.kinds.clearSelection()
        if kind and (item := self.kinds.topLevelItem(self._order.index(kind))):
            self.kinds.setCurrentItem(item)
            item.setSelected(True)
        self.changed.emit()

    def _choose_folder(self) -> None:
        if path := ask_folder(self, self.tr("Folder to convert"), "source"):
            self.set_source(path)

    def _choose_file(self) -> None:
        if path := ask_file(self, self.tr("File to convert"), "source"):
            self.set_source(path)
