"""The Code tab: a loader module for the open dataset, to copy, save or try."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from ...core.errors import StudioError
from ...core.loaders.blueprint import Blueprint, NeedsResizeError
from ...core.loaders.dialects import Framework
from ...core.loaders.files import save_module, write_indexes
from ...core.loaders.for_torch import description
from ...core.loaders.generate import write_module
from ...core.loaders.options import (
    BGR,
    FLIP,
    FRAMEWORK,
    MODULE_OPTIONS,
    NORMALIZE,
    SIZE,
    SPLIT,
    Options,
    loader_arguments,
)
from ...core.loaders.survey import Survey, take_survey
from ...core.records.record_file import Compression
from ...core.run.jobs import Update
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets import dialogs
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, primary, row, tab_pages
from ..widgets.form import OptionsForm
from .batch import BatchView, Shown, run_and_draw
from .editor import CodeView

_MODULE, _DESCRIPTION, _BATCH = range(3)
_USUAL_SIZE = 224, 224


class CodeTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._survey: Survey | None = None
        self._plan: Blueprint | None = None
        self._source = ""
        self._read_all = False
        self._spec, self._running, self._indexing = Task(self), Task(self), Task(self)
        tr = self.tr

        self.form = OptionsForm(MODULE_OPTIONS)
        self._offer(None)
        self.run_button = button(
            tr("Run it"), tr("Run the module in a separate process and show its first batch"), self._run
        )
        primary(self.run_button)
        self.copy_button = button(tr("Copy"), tr("Copy the code on show to the clipboard"), self._copy)
        self.save_button = button(tr("Save…"), tr("Save the module as a Python file"), self._save)
        self.index_button = button(
            tr("Write index files…"),
            tr("Write an index of each plain file, for the tfrecord package and DALI, into a folder you choose"),
            self._write_indexes,
        )
        self.progress = described(QProgressBar(), tr("Progress"), tr("How far the work has come"))
        self.progress.setTextVisible(False)
        self.progress.setFixedHeight(6)
        self.progress.hide()
        side = QWidget()
        side.setFixedWidth(290)
        hint = label(tr("These choices become the defaults of the module's arguments."), wrap=True, muted=True)
        buttons = self.run_button, self.progress, row(self.copy_button, self.save_button), self.index_button
        column(side, self.form, hint, *buttons, None, spacing=GAP)

        self.module = described(CodeView(), tr("Module"), tr("A Python module that needs nothing of this app"))
        self.description = described(CodeView(), tr("Description"), tr("For the tfrecord package's TFRecordDataset"))
        self.batch = BatchView()
        self.pages = tab_pages(tr("Code"), tr("The code, or what it gives"))
        for page, title in (
            (self.module, tr("Module")),
            (self.description, tr("Description")),
            (self.batch, tr("Batch")),
        ):
            self.pages.addTab(page, title)
        self.pages.setTabVisible(_DESCRIPTION, False)
        self.banner = Banner()
        main = QWidget()
        column(main, self.banner, self.pages)
        column(self, row(side, main, spacing=2 * MARGIN), margin=MARGIN)

        self.form.changed.connect(self._write)
        self._spec.succeeded.connect(self._on_survey)
        self._running.succeeded.connect(self._on_batch)
        self._indexing.succeeded.connect(self._on_indexes)
        for task in (self._spec, self._running, self._indexing):
            task.updated.connect(self._on_progress)
            task.failed.connect(self._on_failure)
        session.indexed.connect(self._read)
        session.sample_changed.connect(self._on_sample)
        session.schema_changed.connect(self._forget)
        self._forget()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _forget(self) -> None:
        self._spec.abandon()
        self._survey = None
        self._set_source("", self.tr("Reading the dataset's features…"))
        self._read()

    def _read(self) -> None:
        session = self._session
        dataset = session.stored_dataset
        if (
            self._survey is None
            and self.isVisible()
            and (dataset.indexed or session.sampled)
            and not self._spec.running
        ):
            read_all = self._read_all and not session.sampled
            self._spec.start(partial(take_survey, dataset, session.stored_schema, read_all=read_all))

    def _read_every_record(self) -> None:
        self._read_all = True
        if self._session.has_all():
            self.banner.hide()
            self._forget()

    def _on_sample(self) -> None:
        if self._read_all and not self._session.sampled:
            self._read_every_record()

    def _on_survey(self, survey: Survey) -> None:
        self._survey = survey
        self._offer(Blueprint(self._session.stored_dataset, survey, Framework.TENSORFLOW, Options()))
        self._write()

    def _offer(self, plan: Blueprint | None) -> None:
        """Only the options that the dataset has a use for. Until it has been read, only those that always apply."""
        uses = {
            SPLIT: plan and plan.splits,
            SIZE: plan and plan.pictures,
            NORMALIZE: plan and plan.images,
            BGR: plan and plan.colour,
            FLIP: plan and plan.can_flip,
        }
        self.form.withhold([option.name for option, use in uses.items() if not use])
        if plan is not None:
            self.form.fields[SPLIT.name].offer({name: name or self.tr("(no split)") for name in plan.splits})

    def _write(self) -> None:
        if self._survey is None:
            return
        self.banner.hide()
        try:
            self._plan = plan = Blueprint(
                self._session.stored_dataset, self._survey, *loader_arguments(self.form.chosen())
            )
            self.description.show_code(description(plan))
            self.pages.setTabVisible(_DESCRIPTION, plan.framework is Framework.TORCH and plan.examples)
            self._set_source(write_module(plan))
        except NeedsResizeError:
            self._set_source("")
            text = self.tr("The pictures differ in size, so a batch needs a resize.")
            self.banner.say(
                text, Tone.WARNING, (self.tr("Resize"), partial(self.form.fields[SIZE.name].set_value, _USUAL_SIZE))
            )
        except StudioError as error:
            self._set_source("")
            self.banner.say(str(error), Tone.ERROR)
        else:
            if plan.notes:
                offer = None if self._survey.complete else (self.tr("Read all records"), self._read_every_record)
                self.banner.say(" ".join(plan.notes[:2]), Tone.WARNING, offer, "\n".join(plan.notes[2:]))

    def _set_source(self, source: str, placeholder: str = "") -> None:
        self._source = source
        self._running.abandon()
        self.module.setPlaceholderText(placeholder)
        self.module.show_code(source)
        self.batch.say(self.tr("Run it to see what the model would get."))
        self._refresh()

    def _refresh(self) -> None:
        running, dataset = self._running.running, self._session.stored_dataset
        self.run_button.setText(self.tr("Stop") if running else self.tr("Run it"))
        self.progress.setVisible(running or self._spec.running or self._indexing.running)
        for each in (self.run_button, self.copy_button, self.save_button):
            each.setEnabled(bool(self._source))
        if self._plan is not None and self._plan.needs_copy:
            self.run_button.setEnabled(False)
        plain = any(shard.file.compression is Compression.NONE for shard in dataset.shards)
        self.index_button.setEnabled(plain and dataset.indexed and not self._indexing.running)

    def _run(self) -> None:
        if self._running.running:
            self._set_source(self._source)
        elif self._plan is not None:
            self._running.start(partial(run_and_draw, self._source, self._plan, self.devicePixelRatioF()))
            self.batch.say(self.tr("Starting {0}…").format(FRAMEWORK.titles[self._plan.framework]))
            self.pages.setCurrentIndex(_BATCH)
            self._refresh()

    def _on_batch(self, shown: Shown) -> None:
        self.batch.show_batch(shown)
        self._refresh()

    def _on_progress(self, update: Update) -> None:
        total = update.progress.total
        self.progress.setRange(0, 1000 if total else 0)
        self.progress.setValue(min(1000 * update.progress.done // (total or 1), 1000))
        self._refresh()

    def _on_failure(self, failure: Failure) -> None:
        self.banner.show_failure(failure)
        self.module.setPlaceholderText("")
        if self.sender() is self._running:
            self.batch.say(self.tr("The module gave no batch."))
        self._refresh()

    def _copy(self) -> None:
        wants_description = self.pages.currentIndex() == _DESCRIPTION
        QGuiApplication.clipboard().setText(self.description.toPlainText() if wants_description else self._source)
        self.banner.say(self.tr("Copied."), Tone.SUCCESS)

    def _save(self) -> None:
        path = dialogs.ask_save_path(self, self.tr("Save the module"), "loader", "loader.py", self.tr("Python (*.py)"))
        if path is None:
            return
        try:
            save_module(self._source, path, self._session.stored_dataset)
        except StudioError as error:
            self.banner.say(str(error), Tone.ERROR)
        else:
            self.banner.say(self.tr("Saved as {0}").format(path), Tone.SUCCESS)

    def _write_indexes(self) -> None:
        if folder := dialogs.ask_folder(self, self.tr("Folder for the index files"), "indexes"):
            self._indexing.start(partial(write_indexes, self._session.stored_dataset, folder))
            self._refresh()

    def _on_indexes(self, written: list[Path]) -> None:
        self.banner.say(
            self.tr("Index files written to {0}: {1}").format(written[0].parent, len(written)), Tone.SUCCESS
        )
        self._refresh()
