"""The health check in one sentence, and that of a dataset which was just built."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QCoreApplication

from ...core.audit.findings import Health, Severity, listing
from ...core.records.dataset import Dataset
from ...core.run.jobs import Job, Update
from ...core.schema.schema import Schema
from ..preferences.language import translated
from ..runtime.task import Task
from .banner import Banner, Tone

_EXAMPLES = 5


def verdict_of(health: Health | None) -> tuple[str, Tone]:
    if health is None:
        return QCoreApplication.translate("Health", "Checking…"), Tone.NOTE
    errors, warnings = (health.findings.count(severity) for severity in (Severity.ERROR, Severity.WARNING))
    if not health.complete:
        text = QCoreApplication.translate("Health", "The check is not finished. Errors so far: {0:,}. Warnings: {1:,}.")
    elif errors or warnings:
        text = QCoreApplication.translate("Health", "Errors: {0:,}. Warnings: {1:,}. Readable records: {2:,}.")
    else:
        text = QCoreApplication.translate("Health", "The health check found no fault. Readable records: {2:,}.")
    calm = Tone.SUCCESS if health.complete else Tone.NOTE
    return text.format(errors, warnings, health.records), Tone.ERROR if errors else Tone.WARNING if warnings else calm


class BuildCheck(Banner):
    """What it reads is cached, so Health has it at once when the dataset is opened."""

    def __init__(self) -> None:
        super().__init__(closable=False)
        self._is_all_used = True
        self._task = Task(self)
        self._task.updated.connect(self._on_update)
        self._task.succeeded.connect(self._on_done)
        self._task.failed.connect(self.show_failure)
        self._task.cancelled.connect(self.hide)

    def start(self, folder: Path, is_all_used: bool = True) -> None:
        """Green says that everything was used, so a sound dataset gets it only then."""
        self._is_all_used = is_all_used

        def check(job: Job) -> tuple[Health, str]:
            from ...core.audit.health import check_health

            dataset = Dataset.open([folder], job)
            health = check_health(dataset, Schema.of(dataset, job), job)
            return health, "\n".join(listing(health.findings, dataset, _EXAMPLES))

        self.say(self.tr("Checking the new dataset…"), action=(self.tr("Stop"), self._task.cancel))
        self._task.start(check)

    def leave(self) -> None:
        self._task.abandon()
        self.hide()

    def _on_update(self, update: Update) -> None:
        if update.progress.total and update.progress.unit == "records":
            text = self.tr("Checking the new dataset: record {0:,} of {1:,}…")
            self.message.setText(text.format(update.progress.done, update.progress.total))

    def _on_done(self, result: tuple[Health, str]) -> None:
        health, details = result
        text, tone = verdict_of(health)
        if kinds := [f"{translated(code.heading)} ({len(span):,})" for code, span in health.findings.groups().items()]:
            text = self.tr("The health check found: {0}. Open the dataset and see Health.").format(", ".join(kinds))
        self.say(text, Tone.NOTE if tone is Tone.SUCCESS and not self._is_all_used else tone, details=details)
