"""Save as new dataset: what will change, what cannot follow, and where to."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from ...core.convert.edit.caveats import caveats_of
from ...core.convert.edit.save import Saved, save_edited
from ...core.errors import StudioError
from ...core.output.options import COMPRESSION
from ...core.records.record_file import Compression
from ...core.review.tags import LEFT_OUT
from ...core.schema.edits.editor import Change
from ...core.schema.edits.kinds import DropRecord
from ..look.tokens import GAP, MARGIN
from ..output_folder import OutputFolder
from ..preferences.language import translated
from ..runtime.task import Failure, Task
from ..session import Session
from ..tags.tagging import Tagging
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, primary, row
from ..widgets.stage_bar import StageBar
from .editing import Editing
from .wording import lines_about

_LISTED = 10


class SaveDialog(QDialog):
    saved = Signal(object)
    """The `Saved`."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("Save as new dataset"))
        self.setMinimumWidth(600)
        self._session, self._editing = session, session.shared(Editing)
        self._actions = self._editing.actions
        lines = lines_about(session.changes)
        more = [self.tr("and {0:,} more").format(len(lines) - _LISTED)] if lines[_LISTED:] else []
        self.changes = label("\n".join(f"•  {each}" for each in (*lines[:_LISTED], *more)), wrap=True)
        self.caveats, self.problem, self._progress = Banner(closable=False), Banner(closable=False), StageBar()
        self._left_out = np.setdiff1d(session.shared(Tagging).tags[LEFT_OUT], session.dropped)
        text = self.tr("Skip the records that you left out ({0:,})").format(len(self._left_out))
        self.skip = described(QCheckBox(text), text, self.tr("Those with the tag left-out"))
        kinds = [each.file.compression for each in session.dataset.shards if each.file.compression != Compression.NONE]
        self._compression = kinds[0] if kinds else Compression.NONE
        text = self.tr("Compress it with {0}, as the original is").format(self._compression.value)
        self.compress = described(QCheckBox(text), text, translated(COMPRESSION.help))
        self.place = OutputFolder(session)
        self.place.suggest("edited")
        self.start = primary(button(self.tr("Save"), self.tr("Write the new dataset"), self._start))
        self.start.setDefault(True)
        self.cancel = button(self.tr("Cancel"), self.tr("Stop, and leave nothing behind"), self.reject)
        advice = self.tr("Your files stay as they are. The copy gets an edits.json, which repeats these changes.")
        parts = label(advice, wrap=True, muted=True), self.changes, self.caveats, self.skip, self.compress, self.place
        column(
            self,
            *parts,
            self._progress,
            self.problem,
            None,
            row(None, self.cancel, self.start),
            margin=MARGIN,
            spacing=GAP,
        )
        for each in (self.skip, self.compress):
            each.setChecked(True)
        self.compress.setVisible(bool(kinds))
        self.skip.setVisible(len(self._left_out) > 0)
        # They belong to `editing`, since this dialog may be gone before they end.
        self._looking, self._writing = Task(self._editing), Task(self._editing)
        self._looking.succeeded.connect(self._show_caveats)
        self._writing.updated.connect(self._progress.show_update)
        self._writing.succeeded.connect(self._finish)
        for task in (self._looking, self._writing):
            task.failed.connect(self._show_failure)
            self.finished.connect(task.abandon)
        stored = session.stored_dataset, session.stored_schema, session.changes
        self._looking.start(lambda job: caveats_of(*stored))
        self._set_running(False)
        self.start.setEnabled(False)

    def _set_running(self, running: bool) -> None:
        self._progress.setVisible(running)
        for each in (self.skip, self.compress, self.place, self.start):
            each.setEnabled(not running)

    def _show_caveats(self, caveats: list[str]) -> None:
        if caveats:
            self.caveats.say("\n".join(caveats), Tone.WARNING)
            self.adjustSize()
        self._set_running(False)
        self.start.setFocus()

    def _start(self) -> None:
        session, actions = self._session, list(self._actions)
        if len(self._left_out) and self.skip.isChecked():
            actions.append((Change(DropRecord(), self._left_out),))
        try:
            what = session.stored_dataset, session.stored_schema, actions, self.place.path()
        except StudioError as error:
            self._show_failure(Failure.of(error))
            return
        self.problem.hide()
        self._progress.start()
        self._set_running(True)
        compression = self._compression if self.compress.isChecked() else Compression.NONE
        self._writing.start(partial(save_edited, *what, compression=compression))

    def _show_failure(self, failure: Failure) -> None:
        self._set_running(False)
        self.problem.show_failure(failure)

    def _finish(self, saved: Saved) -> None:
        self._editing.note_saved(self._actions)
        self.saved.emit(saved)
        self.accept()
