"""A finished build: where it is, what to know about it, how to repeat it, and the checks of it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from ...core.convert.planner import Build
from ...core.convert.recipe import command_line
from ...core.convert.tensorflow_check import Verdict, check_with_tensorflow
from ...core.output.runner import Result
from ...core.run.jobs import Update
from ..look.tokens import GAP
from ..runtime.task import Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, row
from ..widgets.verdict import BuildCheck
from .notes import Notes
from .wording import DOT, own_warnings, unused_line

_CONFIG_HEIGHT = 130


class Outcome(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self.detail = label(wrap=True)
        self.command = described(QLineEdit(), self.tr("Command line"), self.tr("This command builds the same dataset"))
        self.command.setReadOnly(True)
        copy = button(self.tr("Copy"), self.tr("Copy the command"), self._copy)
        self.check_button = button(
            self.tr("Check with &TensorFlow"), self.tr("Have TensorFlow read every record and image"), self._check
        )
        self.config = described(QPlainTextEdit(), self.tr("Trainer's config"), self.tr("The lines for your trainer"))
        self.config.setReadOnly(True)
        self.config.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.config.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.config.setFixedHeight(_CONFIG_HEIGHT)
        self.copy_config_button = button(self.tr("Copy"), self.tr("Copy the lines"), self._copy_config)
        self._config_row, caption = QWidget(), label(self.tr("Trainer's config"))
        self._config_row.setLayout(line := row(caption, self.config, self.copy_config_button))
        for each in (caption, self.copy_config_button):
            line.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.notes, self.health, self.verdict = Notes(), BuildCheck(), Banner(closable=False)
        self._checking = Task(self)
        self._checking.updated.connect(self._show_checking)
        self._checking.succeeded.connect(self._show_verdict)
        self._checking.failed.connect(self.verdict.show_failure)
        self._checking.cancelled.connect(self.verdict.hide)
        command = row(label(self.tr("Command line")), self.command, copy, self.check_button)
        column(self, self.detail, self.notes, self.health, self.verdict, command, self._config_row, spacing=GAP)

    def leave(self) -> None:
        self.result = None
        self._checking.abandon()
        self.health.leave()
        self.verdict.hide()
        self.hide()

    def show_result(self, build: Build, result: Result) -> None:
        self.result, whole = result, result.whole
        splits = [f"{split} {count:,}" for split, count in whole.splits.items()]
        place = self.tr("{0:,} files in {1}") if whole.files[1:] else self.tr("One file in {1}")
        changes = [f"{count:,} {change}" for change, count in result.tallies.items()]
        self.detail.setText(DOT.join([*splits, place.format(len(whole.files), result.folder), *changes]))
        self.command.setText(command_line(build.recipe, result.folder) + (" --append" if build.addition else ""))
        self.command.setCursorPosition(0)
        self.config.setPlainText("\n".join(result.config))
        self._config_row.setVisible(bool(result.config))
        self.notes.clear()
        self.notes.add_warnings([*map(unused_line, build.inventory.unused), *result.notes], {}, Tone.WARNING)
        self.notes.add_warnings(own_warnings(build), {})
        self.show()
        if whole.written:
            self.health.start(result.folder, is_all_used=not (build.inventory.unused or result.rejected))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.command.text())

    def _copy_config(self) -> None:
        QGuiApplication.clipboard().setText(self.config.toPlainText())

    def _check(self) -> None:
        if (result := self.result and self.result.whole) and not self._checking.running:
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
