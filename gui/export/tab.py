"""The Export screen: choose, run, and see what was left out."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from ...core.convert.export import export, repair
from ...core.convert.export_options import LEAVE_OUT, RENUMBER, REPAIR, TARGET, export_arguments
from ...core.errors import StudioError
from ...core.formats.tfrecord import TFRECORD
from ...core.output.runner import Result
from ...core.records.manifest import REJECTED_NAME
from ...core.run.jobs import UPDATE_INTERVAL, Job
from ...core.storage.address import path_of
from ..insights.numbering import place_in_file
from ..look.tokens import GAP, MARGIN
from ..output_folder import OutputFolder
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, plain_tip, primary, row
from ..widgets.stage_bar import StageBar
from .choices import OutputChoice, RecordChoice

_LISTED = 500


class ExportTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.result: Result | None = None
        self.records, self.output = RecordChoice(session), OutputChoice(session)
        self._place, self._progress = OutputFolder(session), StageBar()
        self.folder = self._place.field
        self.start_button = button(self.tr("Export"), self.tr("Write the chosen records to the folder"), self._start)
        primary(self.start_button)
        self._task = Task(self)
        self.cancel_button = button(self.tr("Cancel"), self.tr("Stop, and leave nothing behind"), self._task.cancel)
        self.banner = Banner()
        self.lost = described(QTreeWidget(), self.tr("Left out"), self.tr("What is not in the output, and why"))
        self.lost.setHeaderLabels([self.tr("Record"), self.tr("File"), self.tr("Reason")])
        self.lost.setRootIsDecorated(False)
        self.lost.hide()

        choices = row(self.records, self.output, spacing=MARGIN)
        choices.setStretch(0, 1)
        choices.setStretch(1, 1)
        place = row(self._place, self.start_button, self.cancel_button)
        layout = column(self, choices, place, self._progress, self.banner, self.lost, None, margin=MARGIN, spacing=GAP)
        layout.insertSpacing(1, GAP)
        layout.setStretchFactor(self.lost, 100)

        self.folder.returnPressed.connect(self._start)
        self.output.form.fields[TARGET.name].changed.connect(self._suggest_folder)
        self._task.updated.connect(self._progress.show_update)
        self._task.succeeded.connect(self._show_result)
        self._task.failed.connect(self._show_failure)
        self._task.cancelled.connect(self._show_cancelled)
        self._suggest_folder()
        self._set_running(False)

    def _suggest_folder(self) -> None:
        self.start_button.setText(self.tr("Repair") if self.output.target == REPAIR else self.tr("Export"))
        self.start_button.setAccessibleName(self.start_button.text())
        self._place.suggest("repaired" if self.output.target == REPAIR else self.output.target)

    def _start(self) -> None:
        session = self._session
        self.result = None
        self.lost.hide()
        if obstacle := self.records.obstacle:
            self.banner.say(obstacle, Tone.WARNING)
            return
        try:
            folder = self._place.path()
            codes = LEAVE_OUT.parse(self.records.findings.value())
            values = self.output.form.chosen()
            target, selection, sharding = export_arguments(values | {LEAVE_OUT.name: codes})
        except StudioError as error:
            self.banner.show_failure(Failure.of(error))
            return
        what, selection = (session.dataset, session.schema, folder), self.records.narrowed(selection)
        if target == REPAIR:
            work = partial(repair, *what, selection=selection, compression=sharding.compression)
        else:
            renumber = bool(values.get(RENUMBER.name))
            work = partial(export, *what, target, selection=selection, sharding=sharding, renumber=renumber)
        self.banner.hide()
        self._progress.start()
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
        for control in (self.records, self.output, self._place):
            control.setEnabled(not running)
        for widget in (self._progress, self.cancel_button):
            widget.setVisible(running)
        self.start_button.setVisible(not running)
        if running:
            self.cancel_button.setFocus()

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
            if reject.record is not None and (start := starts.get(path_of(reject.source))) is not None:
                number, file = f"{start + reject.record:,}", place_in_file(dataset, start + reject.record) or file
            item = QTreeWidgetItem(self.lost, [number, file, reason])
            item.setToolTip(1, plain_tip(reject.source))
            item.setToolTip(2, plain_tip(reason))
        self.lost.resizeColumnToContents(0)
        self.lost.resizeColumnToContents(1)
        self.lost.setVisible(bool(result.rejects))
        self._suggest_folder()
