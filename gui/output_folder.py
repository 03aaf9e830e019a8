"""The folder that a copy of the open dataset is written to."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from ..core.errors import StudioError
from ..core.output.options import OUTPUT
from ..core.storage.address import is_remote, path_of
from .preferences.language import translated
from .session import Session
from .widgets.basics import button, described, label, row
from .widgets.dialogs import ask_folder


class OutputFolder(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._suggested, self._ending = session, "", ""
        self.field = described(QLineEdit(), translated(OUTPUT.label), translated("A new or empty folder to write to"))
        caption = label(self.tr("To the folder"))
        caption.setBuddy(self.field)
        self.setLayout(
            row(caption, self.field, button(self.tr("Choose…"), self.tr("Choose where to write"), self._choose))
        )

    def path(self) -> Path:
        if not self.field.text().strip():
            raise StudioError(self.tr("Choose a folder to write to."))
        return Path(OUTPUT.parse(self.field.text().strip()))

    def suggest(self, ending: str) -> None:
        """A folder that the user typed or chose stays."""
        self._ending = ending
        if self.field.text() == self._suggested:
            # Inside the dataset's own folder, a copy would be read as a part of it.
            beside = self._opened_folder().parent
            usable = beside != beside.parent and not is_remote(beside) and os.access(beside, os.W_OK)
            self._suggested = str(self._free_folder(beside if usable else Path.home()))
            self.field.setText(self._suggested)

    def _opened_folder(self) -> Path:
        """The files may lie far below it."""
        root = self._session.dataset.root
        return min(
            [root, *filter(root.is_relative_to, map(path_of, self._session.paths))], key=lambda each: len(each.parts)
        )

    def _free_folder(self, parent: Path) -> Path:
        dataset = self._session.dataset
        stem = dataset.shards[0].file.path.name.partition(".")[0]
        if len(dataset.shards) > 1 or stem.endswith("-of-00001"):
            stem = self._opened_folder().name
        name = f"{stem or 'dataset'}-{self._ending}"
        paths = (parent / (f"{name}-{copy}" if copy > 1 else name) for copy in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def _choose(self) -> None:
        if folder := ask_folder(self, self.tr("Choose where to write"), "export"):
            with suppress(OSError):
                folder = self._free_folder(folder) if any(folder.iterdir()) else folder
            self.field.setText(str(folder))
