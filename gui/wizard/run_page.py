"""Steps 4 and 5: the build as it runs, and its result. They share the list of bad items."""

from __future__ import annotations

from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPlainTextEdit, QProgressBar, QVBoxLayout, QWidget

from ...core.convert.planner import Build
from ...core.convert.recipe import command_line
from ...core.convert.tensorflow_check import Verdict, check_with_tensorflow
from ...core.output.plan import Reject
from ...core.output.runner import Result
from ...core.run.jobs import Update
from ..runtime.task import Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, described, label
from ..widgets.verdict import BuildCheck
from .bad_items import BadItems

_BAR_STEPS = 1000


class RunPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self.heading = label(scale=1.3, wrap=True)
        self.bar = described(QProgressBar(), self.tr("Progress"), self.tr("How much has been written"))
        self.bar.setRange(0, _BAR_STEPS)
        self.detail = label(wrap=True)
        self.command = described(QLineEdit(), self.tr("Command line"), self.tr("This command builds the same dataset"))
        self.command.setReadOnly(True)
        self.check_button = button(
            self.tr("Check with &TensorFlow"), self.tr("Have TensorFlow read every record and image"), self._check
        )
        self._after = QWidget()
        row = QHBoxLayout(self._after)
        row.setContentsMargins(0, 8, 0, 0)
        row.addWidget(label(self.tr("Command line")))
        row.addWidget(self.command, 1)
        row.addWidget(button(self.tr("Copy"), self.tr("Copy the command"), self._copy))
        row.addWidget(self.check_button)
        self.config = described(QPlainTextEdit(), self.tr("Trainer's config"), self.tr("The lines for your trainer"))
        self.config.setReadOnly(True)
        self.config.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.config.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.copy_config_button = button(self.tr("Copy"), self.tr("Copy the lines"), self._copy_config)
        self._config_row = QWidget()
        row = QHBoxLayout(self._config_row)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(self.tr("Trainer's config")), 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self.config, 1)
        row.addWidget(self.copy_config_button, 0, Qt.AlignmentFlag.AlignTop)
        self.notes, self.health, self.verdict = Banner(closable=False), BuildCheck(), Banner(closable=False)
        self._checking = Task(self)
        self._checking.updated.connect(self._show_checking)
        self._checking.succeeded.connect(self._show_verdict)
        self._checking.failed.connect(self.verdict.show_failure)
        self._checking.cancelled.connect(self.verdict.hide)
        self._bad_heading = label(scale=1.05)
        self.bad_items = BadItems()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.heading, self.bar, self.detail, self._after):
            layout.addWidget(widget)
        layout.addWidget(self._config_row, 1)
        for widget in (self.notes, self.health, self.verdict):
            layout.addWidget(widget)
        layout.addSpacing(8)
        layout.addWidget(self._bad_heading)
        layout.addWidget(self.bad_items, 1)
        layout.addStretch()

    def begin(self, build: Build) -> None:
        self.leave()
        self.result = None
        self.heading.setText(self.tr("Building…"))
        self.detail.setText(self.tr("Starting the workers"))
        self.bar.setValue(0)
        self.bar.show()
        for widget in (self._after, self._config_row, self.notes):
            widget.hide()
        self.bad_items.reset(build)
        self.bad_items.show()
        self._count_bad_items()

    def leave(self) -> None:
        self._checking.abandon()
        self.health.leave()
        self.verdict.hide()

    def show_update(self, update: Update) -> None:
        progress = update.progress
        self.bad_items.add([each for each in update.results if isinstance(each, Reject)])
        self._count_bad_items()
        if progress.total and progress.done:
            self.bar.setValue(_BAR_STEPS * min(progress.done, progress.total) // progress.total)
            left = timedelta(seconds=round(progress.seconds_left or 0))
            text = self.tr("{0:,} of {1:,}  ·  {2:,.0f} a second  ·  {3} left")
            self.detail.setText(text.format(progress.done, progress.total, progress.rate, left))

    def show_stopped(self) -> None:
        self.heading.setText(self.tr("The build has stopped"))
        self.detail.setText(self.tr("Finished shards are kept, and Resume writes the rest."))

    def show_result(self, build: Build, result: Result) -> None:
        self.result = result
        self.heading.setText(self.tr("Done. Records written: {0:,}").format(result.written))
        lines = [
            "  ·  ".join(f"{split}: {count:,}" for split, count in result.splits.items()),
            self.tr("Files: {0:,}, in {1}").format(len(result.files), result.folder),
            ", ".join(f"{count:,} {change}" for change, count in result.tallies.items()),
        ]
        self.detail.setText("\n".join(filter(None, lines)))
        self.command.setText(command_line(build.recipe, result.folder))
        self.command.setCursorPosition(0)
        self.bar.hide()
        self._after.show()
        self.config.setPlainText("\n".join(result.config))
        self._config_row.setVisible(bool(result.config))
        if result.notes:
            self.notes.say("\n".join(result.notes), Tone.WARNING)
        if result.written:
            self.health.start(result.folder)
        if len(self.bad_items.rejects) != len(result.rejects):
            self.bad_items.reset(build, result.rejects)
        self.bad_items.setVisible(bool(result.rejects))
        kept = len(result.rejects) - result.rejected
        listed = self.tr("Left out: {0:,}").format(result.rejected)
        if kept:
            listed = self.tr("Left out: {0:,}. Kept with a note: {1:,}").format(result.rejected, kept)
        self._bad_heading.setText(listed if result.rejects else self.tr("No item was left out."))

    def _count_bad_items(self) -> None:
        self._bad_heading.setText(self.tr("Bad items: {0:,}").format(len(self.bad_items.rejects)))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.command.text())

    def _copy_config(self) -> None:
        QGuiApplication.clipboard().setText(self.config.toPlainText())

    def _check(self) -> None:
        if (result := self.result) and not self._checking.running:
            self.verdict.say(self.tr("Starting TensorFlow…"), action=(self.tr("Stop"), self._checking.cancel))
            self._checking.start(lambda job: check_with_tensorflow(result.files, result.written, job))

    def _show_checking(self, update: Update) -> None:
        if update.progress.total and update.progress.done:
            text = self.tr("TensorFlow has read {0:,} of {1:,} records…")
            self.verdict.message.setText(text.format(update.progress.done, update.progress.total))

    def _show_verdict(self, verdict: Verdict) -> None:
        if verdict.problems:
            text = self.tr("TensorFlow {0} found a fault: {1}").format(verdict.version, verdict.problems[0])
            self.verdict.say(text, Tone.ERROR, details="\n".join(verdict.problems))
        else:
            text = self.tr("TensorFlow {0} found no fault. Records read: {1:,}. Images decoded: {2:,}.")
            self.verdict.say(text.format(verdict.version, verdict.records, verdict.images), Tone.SUCCESS)
