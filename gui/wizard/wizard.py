"""The three steps, and the buttons that lead through them."""

from __future__ import annotations

from dataclasses import replace
from enum import IntEnum
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QMessageBox, QStackedWidget, QWidget

from ...core.convert.executors import executor_for
from ...core.convert.planner import run_build
from ...core.convert.recipe import read_recipe, recipe_text
from ...core.convert.scan.rescanning import LastScan
from ...core.errors import FileChangedError, StudioError, naming
from ...core.output.companions import RECIPE_NAME
from ...core.output.glimpses import Glimpsed
from ...core.output.runner import Existing, Result
from ...core.output.staging import Holds, holds
from ...core.run.jobs import Job
from ...core.run.workers import Workers
from ...core.storage.files import replacing
from ..look.tokens import BAR_HEIGHT, GAP, MARGIN
from ..runtime.task import Failure, Task
from ..widgets.banner import Banner, Tone
from ..widgets.basics import MenuButton, bold, button, column, label, primary, row, segments, surface, without_mnemonic
from ..widgets.dialogs import ask_file, ask_save_path
from .looking import Look
from .run_page import RunPage
from .setup_page import SetupPage
from .source_page import SourcePage

_FOLDER_WIDTH = 440


def _gives_records(look: Look) -> bool:
    seen = look.preview
    return bool(seen.records if seen.is_exact else seen.build.plan.records)


class Step(IntEnum):
    SOURCE = 0
    SET_UP = 1
    BUILD = 2


class Wizard(QWidget):
    open_requested = Signal(object)
    """The Path of the dataset that was built."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.step = Step.SOURCE
        self._built: Look | None = None
        self._remedy: dict[str, object] | None = None
        """One that waits for the build to stop."""
        self.question: QMessageBox | None = None
        self.banner, self._building = Banner(), Task(self)
        self.source_page, self.setup_page, self.run_page = SourcePage(), SetupPage(), RunPage()
        self._pages = QStackedWidget()
        for page in (self.source_page, self.setup_page, self.run_page):
            self._pages.addWidget(page)
        column(self, self._header(), self.banner, self._pages, self._footer(), spacing=0).setStretch(2, 1)
        for signal in (self.source_page.changed, self.setup_page.changed):
            signal.connect(self._refresh)
        self.source_page.path_edit.returnPressed.connect(self.next_button.click)
        self.setup_page.source_wanted.connect(self._back)
        self.run_page.bad_frames.remedy_chosen.connect(self._take_remedy)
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
        self._go(Step.SOURCE)
        self.setup_page.forget()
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
        page = self.setup_page
        page.forget()
        page.scan = self.source_page.scan
        page.output_field.set_value(output or (path.parent if path.name == RECIPE_NAME else None))
        page.show_source(recipe.kind, recipe.source).set_recipe(recipe.options)
        self._go(Step.SET_UP)

    def save_recipe(self, path: Path) -> None:
        try:
            text = recipe_text(self.setup_page.recipe(), self.setup_page.output)
            with naming(path), replacing(path) as part:
                part.write_bytes(text)
        except StudioError as error:
            self.banner.show_failure(Failure.of(error))
        else:
            self.banner.say(self.tr("Saved the recipe as {0}").format(path), Tone.SUCCESS)

    def _header(self) -> QWidget:
        self.steps = segments(self.tr("Steps"), self.tr("Go back to an earlier step"))
        for number, name in enumerate((self.tr("Source"), self.tr("Set up"), self.tr("Build")), 1):
            self.steps.addTab(f"{number}  {name}")
        self.steps.currentChanged.connect(self._on_step)
        menu = QMenu(self)
        self._load_action = menu.addAction(self.tr("Load recipe…"), self._ask_to_load)
        self._save_action = menu.addAction(self.tr("Save recipe…"), self._ask_to_save)
        tip = self.tr("Save the source and options, or use saved ones")
        self.recipe_button = MenuButton(menu, "scroll-text", self.tr("Recipe"), tip, titled=True)
        self.close_button = button(self.tr("Close"), self.tr("Leave the wizard"), self._close)
        bar = surface(QWidget(minimumHeight=BAR_HEIGHT), "bar")
        layout = QGridLayout(bar)
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        layout.addWidget(bold(label(self.tr("New dataset"))), 0, 0)
        layout.addWidget(self.steps, 0, 1, Qt.AlignmentFlag.AlignCenter)
        layout.addLayout(row(None, self.recipe_button, self.close_button), 0, 2)
        for side in (0, 2):
            layout.setColumnStretch(side, 1)
        return bar

    def _footer(self) -> QWidget:
        page, self._saving = self.setup_page, QWidget()
        page.output_field.setFixedWidth(_FOLDER_WIDTH)
        self._saving.setLayout(
            saving := row(label(self.tr("Save to"), muted=True), page.output_field, page.summary, spacing=MARGIN)
        )
        saving.setStretchFactor(page.summary, 1)
        self._hint = label(self.tr("Finished shards are kept if you stop."), muted=True)
        self.back_button = button(self.tr("&Back"), self.tr("Go to the step before"), self._back)
        tip = self.tr("Build afresh, and replace what the folder holds once the new dataset is whole")
        self.replace_button = button(self.tr("&Replace…"), tip, self._ask_to_replace)
        self.stop_button = button(self.tr("&Stop"), self.tr("Stop the build"), self._building.cancel)
        self.next_button = primary(button("", self.tr("Go on to the next step"), self._next))
        self.next_button.setMinimumWidth(90)
        line = row(
            self._saving, self._hint, None, self.back_button, self.replace_button, self.stop_button, self.next_button
        )
        line.setStretchFactor(self._saving, 100)
        bar = surface(QWidget(), "footer")
        column(bar, line, page.output_fault).setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        return bar

    def _go(self, step: Step) -> None:
        if self.step is Step.BUILD:
            self.setup_page.scan = LastScan()  # The user may have mended the source meanwhile.
        self.step = step
        for each in (self.setup_page, self.run_page):
            each.leave()
        self.setup_page.output_fault.say("")
        self.banner.hide()
        self._pages.setCurrentIndex(step)
        if step is Step.SET_UP:
            self.setup_page.enter()
        self._refresh()
        self.setFocusProxy((self.source_page, self.setup_page.grid, self.stop_button)[step])
        self.setFocus()

    def _refresh(self) -> None:
        step, look, result = self.step, self.setup_page.look, self.run_page.result
        held = look.holds if look and look.folder and step is Step.SET_UP else None
        resume, opening = self.tr("Res&ume"), self.tr("&Open dataset")
        building = self.tr("&Add") if self.setup_page.appends else self.tr("B&uild")
        text = {
            Step.SOURCE: self.tr("&Next"),
            Step.SET_UP: resume if held is Holds.UNFINISHED else opening if held is Holds.FINISHED else building,
            Step.BUILD: opening if result else resume,
        }[step]
        self.next_button.setText(text)
        self.next_button.setAccessibleName(without_mnemonic(text))
        has_source = bool(self.source_page.path and self.source_page.kind)
        can_build = held in (Holds.NOTHING, Holds.UNFINISHED, Holds.FINISHED) and bool(look and _gives_records(look))
        self.next_button.setEnabled((has_source, can_build, True)[step])
        self.next_button.setVisible(not self.building and held not in (Holds.OTHER, Holds.CHANGED))
        self.replace_button.setVisible(held not in (None, Holds.NOTHING))
        for widget in (self.stop_button, self._hint):
            widget.setVisible(self.building)
        self._saving.setVisible(step is Step.SET_UP)
        self.back_button.setVisible(step is not Step.SOURCE and not self.building)
        self.close_button.setEnabled(not self.building)
        self._load_action.setEnabled(not self.building)
        self._save_action.setEnabled(step is not Step.SOURCE)
        with QSignalBlocker(self.steps):
            for each in Step:
                reachable = each < step or (each is Step.SET_UP and has_source)
                self.steps.setTabEnabled(each, each is step or (reachable and not self.building))
            self.steps.setCurrentIndex(step)

    def _on_step(self, step: int) -> None:
        if step > self.step:
            self._next()
        else:
            self._go(Step(step))

    def _next(self) -> None:
        source, look = self.source_page, self.setup_page.look
        if self.step is Step.SOURCE and source.kind and source.path:
            self.setup_page.scan = source.scan
            self.setup_page.show_source(source.kind, source.path, source.scanned)
            self._go(Step.SET_UP)
        elif self.step is Step.BUILD and (result := self.run_page.result):
            self.open_requested.emit(result.folder)
        elif self.step is Step.BUILD:
            self._run(self._built, Existing.RESUME)
        elif look and look.holds is Holds.FINISHED:
            self.open_requested.emit(look.folder)
        elif look:
            self._run(look, Existing.RESUME if look.holds is Holds.UNFINISHED else Existing.REFUSE)

    def _back(self) -> None:
        self._go(Step(self.step - 1))

    def _close(self) -> None:
        self._go(Step.SOURCE)
        self.source_page.set_source(None)
        self.closed.emit()

    def _ask_to_replace(self) -> None:
        text = self.tr("Replace the dataset in {0}?\n\nIt stays as it is until the new one is whole.")
        box = self.question = QMessageBox(self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle(self.tr("Replace the dataset"))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text.format(self.setup_page.output))
        box.addButton(self.tr("Replace"), QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self._replace)
        box.setDefaultButton(box.addButton(self.tr("Keep it"), QMessageBox.ButtonRole.RejectRole))
        box.open()

    def _replace(self) -> None:
        self._run(self.setup_page.look, Existing.OVERWRITE)

    def _run(self, look: Look | None, existing: Existing) -> None:
        if look is None or (folder := look.folder) is None or self.setup_page.choices is None:
            return
        build, (workers, scheduler) = look.preview.build, self.setup_page.choices.where_to_run()
        watched = replace(build, plan=replace(build.plan, produce=Glimpsed(build.plan.produce)))

        def work(job: Job) -> Result:
            # The preview may have stood for long.
            build.plan.inputs.check_unchanged(job)
            executor = executor_for(build, folder, Workers(workers), scheduler, job)
            return run_build(watched, folder, executor, job, Existing.APPEND if build.addition else existing)

        self._built, self._remedy = look, None
        self._building.start(work)
        self._go(Step.BUILD)
        self.run_page.begin(build)
        self._refresh()

    def _take_remedy(self, options: dict[str, object]) -> None:
        if self.building:
            self._remedy = options
            self._building.cancel()
        else:
            self._go(Step.SET_UP)
            self.setup_page.take(options)

    def _show_result(self, result: Result) -> None:
        self.run_page.show_result(result)
        self._after_build()

    def _show_stopped(self) -> None:
        self.run_page.show_stopped()
        self._after_build()

    def _after_build(self) -> None:
        remedy, self._remedy = self._remedy, None
        had_focus = self.stop_button.hasFocus()
        self._refresh()
        self.setFocusProxy(self.next_button)
        if remedy is not None:
            self._take_remedy(remedy)
        elif had_focus:
            self.next_button.setFocus()

    def _show_failure(self, failure: Failure) -> None:
        built, is_stale = self._built, isinstance(failure.error, FileChangedError)
        if (
            built
            and built.folder
            and not is_stale
            and holds(built.preview.build.plan, built.folder) is Holds.UNFINISHED
        ):
            self._show_stopped()
        else:
            self._go(Step.SET_UP)  # There is nothing to resume.
        self.banner.show_failure(failure)

    def _ask_to_load(self) -> None:
        if path := ask_file(self, self.tr("Load recipe"), "recipe", self.tr("Recipes (*.toml)")):
            self.load_recipe(path)

    def _ask_to_save(self) -> None:
        name = f"{Path(self.setup_page.output or 'dataset').name}.toml"
        if path := ask_save_path(self, self.tr("Save recipe"), "recipe", name, self.tr("Recipes (*.toml)")):
            self.save_recipe(path)
