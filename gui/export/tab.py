"""The Export screen: choose, run, and see what was left out."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from ...core.convert.export import export, repair
from ...core.convert.export_options import LEAVE_OUT, OUTPUT, RENUMBER, REPAIR, TARGET, export_arguments
from ...core.errors import StudioError
from ...core.formats.tfrecord import TFRECORD
from ...core.output.runner import Result
from ...core.records.manifest import REJECTED_NAME
from ...core.run.jobs import UPDATE_INTERVAL, Job, Update
from ..insights.numbering import place_in_file
from ..look.tokens import GAP, MARGIN
from ..preferences.language import translated
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, button, column, described, label, plain_tip, primary, row
from ..widgets.dialogs import ask_folder
from .choices import OutputChoice, RecordChoice

_BAR_STEPS = 1000
_LISTED = 500


class ExportTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.result: Result | None = None
        self.records, self.output = RecordChoice(session), OutputChoice(session)
        self.folder = described(QLineEdit(), translated(OUTPUT.label), translated(OUTPUT.help))
        self._suggested = ""
        self._choose_button = button(self.tr("Choose…"), self.tr("Choose where to write"), self._choose)
        self.start_button = button(self.tr("Export"), self.tr("Write the chosen records to the folder"), self._start)
        primary(self.start_button)
        self._task = Task(self)
        self.cancel_button = button(self.tr("Cancel"), self.tr("Stop, and leave nothing behind"), self._task.cancel)
        self.bar = described(QProgressBar(), self.tr("Progress"), self.tr("How much of this stage is done"))
        self._stage = ShrinkingLabel()
        self.banner = Banner()
        self.lost = described(QTreeWidget(), self.tr("Left out"), self.tr("What is not in the output, and why"))
        self.lost.setHeaderLabels([self.tr("Record"), self.tr("File"), self.tr("Reason")])
        self.lost.setRootIsDecorated(False)
        self.lost.hide()

        choices = row(self.records, self.output, spacing=MARGIN)
        choices.setStretch(0, 1)
        choices.setStretch(1, 1)
        caption = label(self.tr("To the folder"))
        caption.setBuddy(self.folder)
        place = row(caption, self.folder, self._choose_button, self.start_button, self.cancel_button)
        layout = column(
            self, choices, place, self.bar, self._stage, self.banner, self.lost, None, margin=MARGIN, spacing=GAP
        )
        layout.insertSpacing(1, GAP)
        layout.setStretchFactor(self.lost, 100)

        self.folder.returnPressed.connect(self._start)
        self.output.form.fields[TARGET.name].changed.connect(self._suggest_folder)
        self._task.updated.connect(self._show_progress)
        self._task.succeeded.connect(self._show_result)
        self._task.failed.connect(self._show_failure)
        self._task.cancelled.connect(self._show_cancelled)
        self._suggest_folder()
        self._set_running(False)

    def _suggest_folder(self) -> None:
        """A folder that the user typed or chose stays."""
        self.start_button.setText(self.tr("Repair") if self.output.target == REPAIR else self.tr("Export"))
        self.start_button.setAccessibleName(self.start_button.text())
        if self.folder.text() == self._suggested:
            # Inside the dataset's own folder, a copy would be read as a part of it.
            beside = self._opened_folder().parent
            usable = beside != beside.parent and os.access(beside, os.W_OK)
            self._suggested = str(self._free_folder(beside if usable else Path.home()))
            self.folder.setText(self._suggested)

    def _opened_folder(self) -> Path:
        """The files may lie far below it."""
        root = self._session.dataset.root
        return min(
            [root, *filter(root.is_relative_to, map(Path, self._session.paths))], key=lambda each: len(each.parts)
        )

    def _free_folder(self, parent: Path) -> Path:
        dataset = self._session.dataset
        stem = dataset.shards[0].file.path.name.partition(".")[0]
        if len(dataset.shards) > 1 or stem.endswith("-of-00001"):
            stem = self._opened_folder().name
        name = f"{stem or 'dataset'}-{'repaired' if self.output.target == REPAIR else self.output.target}"
        paths = (parent / (f"{name}-{copy}" if copy > 1 else name) for copy in count(1))
        return next(path for path in paths if not os.path.lexists(path))

    def _choose(self) -> None:
        if folder := ask_folder(self, self.tr("Export to"), "export"):
            with suppress(OSError):
                folder = self._free_folder(folder) if any(folder.iterdir()) else folder
            self.folder.setText(str(folder))

    def _start(self) -> None:
        session = self._session
        self.result = None
        self.lost.hide()
        if not self.folder.text().strip():
            self.banner.say(self.tr("Choose a folder to write to."), Tone.ERROR)
            return
        if obstacle := self.records.obstacle:
            self.banner.say(obstacle, Tone.WARNING)
            return
        try:
            codes = LEAVE_OUT.parse(self.records.findings.value())
            values = self.output.form.chosen()
            target, selection, sharding = export_arguments(values | {LEAVE_OUT.name: codes})
        except StudioError as error:
            self.banner.show_failure(Failure.of(error))
            return
        folder = Path(OUTPUT.parse(self.folder.text().strip()))
        what, selection = (session.dataset, session.schema, folder), self.records.narrowed(selection)
        if target == REPAIR:
            work = partial(repair, *what, selection=selection, compression=sharding.compression)
        else:
            renumber = bool(values.get(RENUMBER.name))
            work = partial(export, *what, target, selection=selection, sharding=sharding, renumber=renumber)
        self.banner.hide()
        self.bar.setRange(0, 0)
        self._stage.setText(self.tr("Starting…"))
        self._set_running(True)
        self._task.start(partial(self._when_indexed, work))

    def _when_indexed(self, work: Callable[[Job], Result], job: Job) -> Result:
        """One thread at a time may index, and the session's is at it."""
        job.begin("Indexing")
        while self._session.progress is not None:
            job.check()
            time.sleep(UPDATE_INTERVAL)
        return work(job)

    def _set_running(self, running: bool) -> None:
        for control in (self.records, self.output, self.folder, self._choose_button):
            control.setEnabled(not running)
        for widget in (self.bar, self._stage, self.cancel_button):
            widget.setVisible(running)
        self.start_button.setVisible(not running)
        if running:
            self.cancel_button.setFocus()

    def _show_progress(self, update: Update) -> None:
        progress, total = update.progress, update.progress.total
        self.bar.setRange(0, _BAR_STEPS if total else 0)
        text = f"{translated(progress.stage)}…"
        if total:
            self.bar.setValue(_BAR_STEPS * min(progress.done, total) // total)
        if progress.seconds_left is not None:
            text = self.tr("{0}  ·  {1} left").format(
                translated(progress.stage), timedelta(seconds=round(progress.seconds_left))
            )
        self._stage.setText(text)

    def _show_failure(self, failure: Failure) -> None:
        self._set_running(False)
        self.banner.show_failure(failure)

    def _show_cancelled(self) -> None:
        self._set_running(False)
        self.banner.say(self.tr("Cancelled. Nothing was written."))

    def _show_result(self, result: Result) -> None:
        self._set_running(False)
        self.result = result
        lines = [self.tr("Records written: {0:,}, to {1}").format(result.written, result.folder)]
        lines += [f"{times:,} {change}" for change, times in result.tallies.items()]
        lines += result.notes
        if result.rejects:
            left_out = sum(not each.kept for each in result.rejects)
            lines.append(self.tr("Left out: {0:,}. The whole list is in {1}.").format(left_out, REJECTED_NAME))
        show: Callable[[], object]
        if self.output.target in (TFRECORD, REPAIR):
            show = partial(self._session.open_requested.emit, result.folder)
        else:
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(str(result.folder)))
        tone = Tone.SUCCESS if result.written and not (result.rejects or result.notes) else Tone.WARNING
        self.banner.say("\n".join(lines), tone, (self.tr("Open the result"), show) if result.written else None)
        self.lost.clear()
        dataset = self._session.dataset
        starts = {shard.file.path: span.start for shard, span in dataset.spans()}
        for reject in result.rejects[:_LISTED]:
            reason = self.tr("Written all the same: {0}").format(reject.reason) if reject.kept else reject.reason
            number, file = "", Path(reject.source).name
            if reject.record is not None and (start := starts.get(Path(reject.source))) is not None:
                number, file = f"{start + reject.record:,}", place_in_file(dataset, start + reject.record) or file
            item = QTreeWidgetItem(self.lost, [number, file, reason])
            item.setToolTip(1, plain_tip(reject.source))
            item.setToolTip(2, plain_tip(reason))
        self.lost.resizeColumnToContents(0)
        self.lost.resizeColumnToContents(1)
        self.lost.setVisible(bool(result.rejects))
        self._suggest_folder()
