"""The steps and the buttons that lead through them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from ...core.convert.executors import executor_for
from ...core.convert.planner import check_output, run_build
from ...core.convert.recipe import Recipe, make_recipe, read_recipe, recipe_text
from ...core.errors import FileChangedError, StudioError
from ...core.formats.registry import SOURCES
from ...core.output.companions import RECIPE_NAME
from ...core.output.runner import Existing, Result
from ...core.output.staging import Holds
from ...core.run.jobs import Job, Update
from ...core.run.workers import Workers
from ...core.storage.files import replacing
from ..preferences.language import translated
from ..runtime.task import Failure, Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, label, primary, without_mnemonic
from ..widgets.dialogs import ask_file, ask_save_path
from .options_page import OptionsPage
from .preview_page import PreviewPage, PreviewResult, look_ahead
from .run_page import RunPage
from .source_page import SourcePage


class Step(IntEnum):
    SOURCE = 0
    OPTIONS = 1
    PREVIEW = 2
    RUN = 3
    RESULT = 4


class Wizard(QWidget):
    open_requested = Signal(object)
    """The Path of the dataset that was built."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.step = Step.SOURCE
        self._suggested: Path | None = None
        self.banner = Banner()
        self.source_page, self.options_page = SourcePage(), OptionsPage()
        self.preview_page, self.run_page = PreviewPage(), RunPage()
        self._looking, self._building = Task(self), Task(self)
        self._make_buttons()
        self._lay_out()
        self.source_page.changed.connect(self._refresh)
        self.source_page.path_edit.returnPressed.connect(self.next_button.click)
        self.preview_page.cure_chosen.connect(self._cure)
        self._looking.updated.connect(self._show_looking)
        self._looking.succeeded.connect(self._show_preview)
        self._looking.failed.connect(self._show_refusal)
        self._building.updated.connect(self.run_page.show_update)
        self._building.succeeded.connect(self._show_result)
        self._building.failed.connect(self._show_failure)
        self._building.cancelled.connect(self._show_stopped)
        self._go(Step.SOURCE)

    @property
    def building(self) -> bool:
        return self._building.running

    def start(self, source: Path | None) -> None:
        """Begin again, with a source or a recipe file if one is given. A running build is left alone."""
        if self.building:
            return
        self.options_page.kind = ""
        self.options_page.output_field.set_value(None)
        self._go(Step.SOURCE)
        if source is not None and source.suffix.lower() == ".toml":
            self.load_recipe(source)
        else:
            self.source_page.set_source(source)

    def load_recipe(self, path: Path) -> None:
        try:
            recipe, output = read_recipe(path)
        except StudioError as error:
            self.banner.show_failure(Failure.of(error))
            return
        self.source_page.set_source(recipe.source, recipe.kind)
        self.options_page.show_source(SOURCES[recipe.kind])
        self.options_page.set_values(recipe.options)
        self.options_page.output_field.set_value(output or (path.parent if path.name == RECIPE_NAME else None))
        self._suggested = None
        self._show_options(recipe.kind, recipe.source)

    def save_recipe(self, path: Path) -> None:
        try:
            with replacing(path) as part:
                part.write_bytes(recipe_text(*self._choices()))
        except (StudioError, OSError) as error:
            cause = StudioError(error.strerror or str(error), path) if isinstance(error, OSError) else error
            self.banner.show_failure(Failure.of(cause))
        else:
            self.banner.say(self.tr("Saved the recipe as {0}").format(path), Tone.SUCCESS)

    def _make_buttons(self) -> None:
        self.close_button = button(self.tr("Close"), self.tr("Leave the wizard"), self._close)
        self.load_button = button(self.tr("&Load recipe…"), self.tr("Use a saved recipe"), self._ask_to_load)
        self.save_button = button(self.tr("&Save recipe…"), self.tr("Save the source and options"), self._ask_to_save)
        self.back_button = button(self.tr("&Back"), self.tr("Go to the step before"), self._back)
        self.replace_button = button(
            self.tr("&Replace"),
            self.tr("Build afresh, and replace what the folder holds once the new dataset is whole"),
            lambda: self._run(Existing.OVERWRITE),
        )
        self.cancel_button = button(self.tr("&Cancel"), self.tr("Stop the build"), self._building.cancel)
        self.next_button = primary(button("", self.tr("Go on to the next step"), self._next))
        self.next_button.setDefault(True)
        self.next_button.setMinimumWidth(130)

    def _lay_out(self) -> None:
        names = self.tr("Source"), self.tr("Options"), self.tr("Preview"), self.tr("Build"), self.tr("Result")
        self._step_labels = [label(f"{number}  {name}") for number, name in enumerate(names, 1)]
        steps = QHBoxLayout()
        steps.setSpacing(14)
        for number, each in enumerate(self._step_labels):
            if number:
                steps.addWidget(label("›", muted=True))
            steps.addWidget(each)
        steps.addStretch()
        self._pages = QStackedWidget()
        for page in (self.source_page, self.options_page, self.preview_page, self.run_page):
            self._pages.addWidget(page)
        buttons = QHBoxLayout()
        for left in (self.close_button, self.load_button, self.save_button):
            buttons.addWidget(left)
        buttons.addStretch()
        for right in (self.back_button, self.replace_button, self.cancel_button, self.next_button):
            buttons.addWidget(right)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 12, 20, 12)
        layout.setSpacing(10)
        layout.addLayout(steps)
        layout.addWidget(self.banner)
        layout.addWidget(self._pages, 1)
        layout.addLayout(buttons)

    def _go(self, step: Step) -> None:
        comparing = self.step is step and self.preview_page.comparison.isAncestorOf(self.focusWidget())
        self.step = step
        self._looking.abandon()
        self.run_page.leave()
        self.banner.hide()
        self._pages.setCurrentIndex(min(step, Step.RUN))
        for number, each in enumerate(self._step_labels):
            font = each.font()
            font.setBold(number == step)
            each.setFont(font)
            each.setForegroundRole(
                QPalette.ColorRole.WindowText if number <= step else QPalette.ColorRole.PlaceholderText
            )
        self._refresh()
        focus = {Step.SOURCE: self.source_page, Step.OPTIONS: self.options_page, Step.RUN: self.cancel_button}
        self.setFocusProxy(focus.get(step, self.next_button))
        if not comparing:
            self.setFocus()

    def _refresh(self) -> None:
        step, previewed = self.step, self.preview_page.previewed
        held = previewed.holds if previewed and step is Step.PREVIEW else None
        resume, opening = self.tr("Res&ume"), self.tr("&Open dataset")
        text = {
            Step.PREVIEW: resume
            if held is Holds.UNFINISHED
            else opening
            if held is Holds.FINISHED
            else self.tr("B&uild"),
            Step.RUN: resume,
            Step.RESULT: opening,
        }.get(step, self.tr("&Next"))
        self.next_button.setText(text)
        self.next_button.setAccessibleName(without_mnemonic(text))
        ready = {
            Step.SOURCE: bool(self.source_page.path and self.source_page.kind),
            Step.PREVIEW: held in (Holds.NOTHING, Holds.UNFINISHED, Holds.FINISHED),
        }
        self.next_button.setEnabled(ready.get(step, True))
        self.next_button.setVisible(not self.building)
        self.cancel_button.setVisible(self.building)
        self.replace_button.setVisible(held not in (None, Holds.NOTHING))
        self.back_button.setEnabled(step is not Step.SOURCE and not self.building)
        self.close_button.setEnabled(not self.building)
        self.load_button.setVisible(step <= Step.OPTIONS)
        self.save_button.setVisible(step is not Step.SOURCE)

    def _next(self) -> None:
        previewed = self.preview_page.previewed
        if self.step is Step.SOURCE:
            if self.source_page.kind and self.source_page.path:
                self._show_options(self.source_page.kind, self.source_page.path)
        elif self.step is Step.OPTIONS:
            self._look()
        elif previewed is None:
            return
        elif self.step is Step.RESULT or (self.step is Step.PREVIEW and previewed.holds is Holds.FINISHED):
            self.open_requested.emit(previewed.folder)
        else:
            self._run(
                Existing.RESUME if self.step is Step.RUN or previewed.holds is Holds.UNFINISHED else Existing.REFUSE
            )

    def _back(self) -> None:
        self._go(Step.SOURCE if self.step is Step.OPTIONS else Step.OPTIONS)

    def _close(self) -> None:
        self._go(Step.SOURCE)
        self.closed.emit()

    def _show_options(self, kind: str, source: Path) -> None:
        page = self.options_page
        if page.kind != kind:
            page.show_source(SOURCES[kind])
        page.show_columns_of(source)
        if page.output in (None, self._suggested):
            place = source.parent if os.access(source.parent, os.W_OK) else Path.home()
            self._suggested = place / f"{source.name if os.path.isdir(source) else source.stem}-tfrecords"
            page.output_field.set_value(self._suggested)
        self._go(Step.OPTIONS)

    def _choices(self) -> tuple[Recipe, Path]:
        page, source = self.options_page, self.source_page.path
        if source is None or page.output is None:
            raise StudioError(self.tr("Choose a source and an output folder."))
        recipe = make_recipe(page.kind, source, page.form.values())
        check_output(recipe, page.output)
        return recipe, page.output

    def _look(self) -> None:
        try:
            recipe, folder = self._choices()
            self.options_page.where_to_run()
        except StudioError as error:
            self._show_refusal(Failure.of(error))
            return
        self.preview_page.show_waiting(self.tr("Looking at the source…"))
        self.preview_page.comparison.show_recipe(recipe)
        self._go(Step.PREVIEW)
        ratio = self.devicePixelRatioF()
        self._looking.start(lambda job: look_ahead(recipe, folder, ratio, job))

    def _cure(self, options: Mapping[str, Any]) -> None:
        for name, value in options.items():
            option = self.options_page.fields[name].option
            self.options_page.set_values({name: option.parse(value)})
        self._look()

    def _show_looking(self, update: Update) -> None:
        stage, done = translated(update.progress.stage), update.progress.done
        self.preview_page.summary.setText(f"{stage}… {done:,}" if done else f"{stage}…")

    def _show_preview(self, previewed: PreviewResult) -> None:
        self.preview_page.show_preview(previewed)
        self._go(Step.PREVIEW)

    def _show_refusal(self, failure: Failure) -> None:
        self._go(Step.OPTIONS)
        self.banner.show_failure(failure)

    def _run(self, existing: Existing) -> None:
        if previewed := self.preview_page.previewed:
            build, folder = previewed.preview.build, previewed.folder
            workers, scheduler = self.options_page.where_to_run()

            def work(job: Job) -> Result:
                # The preview may have stood for long.
                build.plan.inputs.check_unchanged(job)
                executor = executor_for(build, folder, Workers(workers), scheduler, job)
                return run_build(build, folder, executor, job, existing)

            self.run_page.begin(build)
            self._building.start(work)
            self._go(Step.RUN)

    def _show_result(self, result: Result) -> None:
        self._go(Step.RESULT)
        if previewed := self.preview_page.previewed:
            self.run_page.show_result(previewed.preview.build, result)

    def _show_stopped(self) -> None:
        self.run_page.show_stopped()
        self._refresh()
        self.next_button.setFocus()

    def _show_failure(self, failure: Failure) -> None:
        if isinstance(failure.error, FileChangedError):
            self._show_refusal(failure)  # There is nothing to resume: the source must be looked at again.
            return
        self._show_stopped()
        self.banner.show_failure(failure)

    def _ask_to_load(self) -> None:
        if path := ask_file(self, self.tr("Load recipe"), "recipe", self.tr("Recipes (*.toml)")):
            self.load_recipe(path)

    def _ask_to_save(self) -> None:
        name = f"{Path(self.options_page.output or 'dataset').name}.toml"
        if path := ask_save_path(self, self.tr("Save recipe"), "recipe", name, self.tr("Recipes (*.toml)")):
            self.save_recipe(path)
