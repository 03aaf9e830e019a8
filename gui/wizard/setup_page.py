"""Step 2: the choices, beside real records that follow them."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from ...core.convert.append.alike import MAY_DIFFER
from ...core.convert.append.appending import recipe_in
from ...core.convert.recipe import Recipe, make_recipe
from ...core.convert.scan.rescanning import LastScan
from ...core.errors import StudioError
from ...core.formats.common.columns import COLUMNS
from ...core.formats.registry import SOURCES
from ...core.options import Section, typed_path
from ...core.output.options import OUTPUT
from ...core.output.staging import Holds
from ...core.run.jobs import Update
from ..look.tokens import GAP, MARGIN
from ..runtime.task import Failure, Task, pause
from ..widgets.banner import Tone
from ..widgets.basics import FaultLabel, ShrinkingLabel, button, column, inked, row, segments, surface
from ..widgets.form import Field
from .choices import Choices
from .column_roles import ColumnRoles
from .inspector import Inspector
from .looking import Look, Question, look_ahead, look_further
from .notes import Notes
from .source_card import Scanned, SourceCard
from .tile_view import TileView
from .wording import DOT, estimate, own_warnings, stage_line

_PANEL_WIDTH = 372
_TYPING_PAUSE_MS = 150


class SetupPage(QWidget):
    changed = Signal()
    """`look` has come or gone."""
    source_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choices: Choices | None = None
        self.path = Path()
        self.look: Look | None = None
        """Only while it is true of the choices."""
        self.appends = self._is_open = False
        self.scan = LastScan()
        self._shown: Look | None = None
        self._scanned: Scanned | None = None
        self._suggested: Path | None = None
        self._task, self._pause = Task(self), pause(self, _TYPING_PAUSE_MS, self._look)
        self._task.updated.connect(self._show_progress)
        self._task.succeeded.connect(self._show_look)
        self._task.failed.connect(self._show_failure)
        self._further = Task(self)
        self._further.succeeded.connect(self._show_further)
        change = inked(button(self.tr("Change"), self.tr("Choose another source"), self.source_wanted.emit), "link")
        self.card, self.notes, self.columns = SourceCard(change), Notes(), ColumnRoles()
        self.notes.offer_taken.connect(self.take)
        self.columns.chosen.connect(self._set_role)
        self.columns.idle_changed.connect(self._hide_idle)
        self.output_field, self.output_fault, self.summary = Field(OUTPUT), FaultLabel(), ShrinkingLabel(muted=True)
        self.output_field.changed.connect(self._on_output)
        self._lay_out()

    def _lay_out(self) -> None:
        self.sides = segments(self.tr("Preview"), self.tr("See what will be written, or what will be left out"))
        for title in (self.tr("Will be written"), ""):
            self.sides.addTab(title)
        self.sides.currentChanged.connect(self._show_tiles)
        self.status = ShrinkingLabel(muted=True)
        self.grid = TileView(self.tr("Sample records"), self.tr("Click one to see it"))
        self.grid.opened.connect(self._open)
        overview = QWidget()
        top = row(self.sides, self.status, spacing=MARGIN)
        top.setStretchFactor(self.status, 1)
        column(overview, top, self.notes, self.columns, self.grid, margin=MARGIN, spacing=GAP).setStretch(3, 1)
        self.inspector, self._panel = Inspector(overview), surface(QWidget(), "panel")
        self._panel.setFixedWidth(_PANEL_WIDTH)
        self._holder = column(self._panel, self.card)
        self.setLayout(row(self._panel, self.inspector, spacing=0))

    @property
    def output(self) -> Path | None:
        text = str(self.output_field.value()).strip('"')
        return typed_path(text) if text else None

    def recipe(self) -> Recipe:
        """Raises StudioError."""
        if self.choices is None:
            raise StudioError(self.tr("Choose a source first."))
        return make_recipe(self.choices.source.kind, self.path, self.choices.values())

    def forget(self) -> None:
        self.path, self._suggested = Path(), None
        self.output_field.set_value(None)

    def show_source(self, kind: str, path: Path, scanned: Scanned | None = None) -> Choices:
        """The choices stay if the source does."""
        if self.choices is None or (self.choices.source.kind, self.path) != (kind, path):
            old, self.choices, self.path = self.choices, Choices(SOURCES[kind], self.card), path
            self._holder.addWidget(self.choices)
            if old is not None:
                old.hide()
                old.deleteLater()
            self.choices.changed.connect(self.look_again)
            self.choices.start_near(path)
            self.card.show_kind(kind, "")
            self.appends, self._shown, self._scanned = False, None, None
            self.notes.clear()
            self._show_tiles()
        if self.output in (None, self._suggested):
            place = path.parent if os.access(path.parent, os.W_OK) else Path.home()
            self._suggested = place / f"{path.name if os.path.isdir(path) else path.stem}-tfrecords"
            self.output_field.set_value(self._suggested)
        if scanned is not None:
            self._show_scanned(scanned)
        return self.choices

    def take(self, options: dict[str, object]) -> None:
        if self.choices is not None:
            self.choices.take(options)

    def enter(self) -> None:
        self._is_open = True
        self.look_again()

    def leave(self) -> None:
        self._is_open = False
        self._task.abandon()
        self._further.abandon()
        self._pause.stop()
        self.inspector.leave()

    def look_again(self) -> None:
        self._task.abandon()
        self._further.abandon()
        self.look = None
        if self._is_open:
            self.grid.fade()
            self._pause.start()
        self.changed.emit()

    def _on_output(self) -> None:
        self.appends = False
        self.look_again()

    def _look(self) -> None:
        if (choices := self.choices) is None:
            return
        own = {name: each.value() for name, each in choices.fields.items() if name in choices.source.options}
        own = {name: each for name, each in own.items() if choices.fields[name].option.section is Section.SOURCE}
        if choices.has_fault:
            self.status.setText(self.tr("Mend the value that is marked."))
            choices.take(
                {name: None for name, each in choices.form.faults.items() if each.text() and not each.isVisible()}
            )
            return
        self.columns.follow(choices.source.kind, self.path, own)
        try:
            asked = Question(self.recipe(), self.output, self.appends, self.devicePixelRatioF())
        except StudioError as error:
            self._show_failure(Failure.of(error))
            return
        scan, before = self.scan, self._scanned
        self.status.setText(self.tr("Looking at the source…"))
        self._task.start(lambda job: look_ahead(asked, scan, before, job))

    def _show_progress(self, update: Update) -> None:
        if update.progress.seconds > 0.3:
            self.status.setText(stage_line(update.progress))
        for each in update.results:
            if isinstance(each, Scanned):
                self._show_scanned(each)

    def _show_scanned(self, scanned: Scanned) -> None:
        if self.choices is not None:
            if scanned is not self._scanned:
                self.card.show_scanned(self.choices.source.kind, scanned)
            self._scanned = scanned
            self.choices.show_scanned(scanned)

    def _show_look(self, look: Look) -> None:
        self.look = self._shown = look
        seen = look.preview
        if self.choices is not None:
            self.choices.show_preview(seen)
        self.status.setText(self.tr("Real records, from across the source"))
        self.summary.setText(estimate(seen, look.free))
        self.output_fault.say(look.folder_fault or ("" if self.output else self.tr("Choose a folder to write to.")))
        self._show_notes(look)
        if not seen.contents and seen.rejects:
            self.sides.setCurrentIndex(1)
        self._show_tiles()
        self.inspector.renew(seen.build, seen.rejects if self.sides.currentIndex() else seen.contents)
        if not seen.is_exact:
            self._further.start(partial(look_further, look, self.devicePixelRatioF()))
        self.changed.emit()

    def _show_further(self, look: Look) -> None:
        self.look = self._shown = look
        if self.choices is not None:
            self.choices.show_preview(look.preview)
        self.summary.setText(estimate(look.preview, look.free))
        self._show_tiles()

    def _show_notes(self, look: Look) -> None:
        build, notes = look.preview.build, self.notes
        notes.clear()
        states = {
            Holds.UNFINISHED: self.tr("The folder holds this build, unfinished. Resume writes only what is missing."),
            Holds.FINISHED: self.tr("The folder holds this very dataset already."),
            Holds.CHANGED: self.tr("The folder holds an unfinished build of another recipe or source."),
        }
        if self.appends:
            self._offer_to_stop_adding(self.tr("Only what is new in the source will be added to the folder's dataset."))
        elif look.holds is Holds.OTHER:
            text = self.tr("The folder holds a dataset already. Replace it, add to it, or choose another folder.")
            notes.new().say(text, Tone.WARNING, (self.tr("Add what is new"), self._append))
        elif look.holds in states:
            notes.new().say(states[look.holds], Tone.WARNING if look.holds is Holds.CHANGED else Tone.NOTE)
        if look.free is not None and look.preview.size > look.free:
            notes.new().say(self.tr("The dataset may not fit in the free space."), Tone.ERROR)
        for mixture in () if self.appends else look.preview.mixtures:
            notes.add_mixture(mixture)
        notes.add_warnings(own_warnings(build), {} if self.appends else SOURCES[build.recipe.kind].options)

    def _offer_to_stop_adding(self, text: str) -> None:
        self.notes.new().say(text, Tone.NOTE, (self.tr("Build afresh"), self._on_output))

    def _append(self) -> None:
        """New records must be like the old, so the options become the folder's, but for those that may differ."""
        earlier = recipe_in(self.output) if self.output else None
        if earlier and self.choices and earlier.kind == self.choices.source.kind:
            own, declared = self.recipe().options, self.choices.source.options
            changed = {name: own[name] for name in MAY_DIFFER & own.keys() if own[name] != declared[name].default}
            self.choices.set_recipe({**earlier.options, **changed})
        self.appends = True
        self.look_again()

    def _show_failure(self, failure: Failure) -> None:
        self._shown = None
        self.notes.clear()
        self.notes.new().show_failure(failure)
        if self.appends:
            self._offer_to_stop_adding(self.tr("With these choices nothing can be added to the folder's dataset."))
        for each in (self.status, self.summary):
            each.setText("")
        self._show_tiles()
        self.inspector.leave()

    def _show_tiles(self) -> None:
        look = self._shown
        left_out = look.preview.left_out if look else 0
        with QSignalBlocker(self.sides):
            self.sides.setTabVisible(1, bool(look and look.left_out))
            self.sides.setCurrentIndex(self.sides.currentIndex() if self.sides.isTabVisible(1) else 0)
        if look is None:
            self.grid.show_tiles(0, self.grid.at)
            return
        share = left_out / max(left_out + look.preview.records, 1)
        amount = self.tr("about {0:.0%}").format(share) if share >= 0.005 else self.tr("under 1%")
        self.sides.setTabText(
            1, self.tr("Will be left out") + DOT + (f"{left_out:,} ({share:.0%})" if look.preview.is_exact else amount)
        )
        tiles = look.left_out if self.sides.currentIndex() else look.written
        none = self.tr("None of the items that were tried gave a record.")
        self.grid.show_tiles(
            len(tiles), tiles.__getitem__, none if look.preview.build.plan.records else self.tr("Nothing is new.")
        )

    def _open(self, place: int) -> None:
        if look := self._shown:
            seen = look.preview
            self.inspector.open(
                seen.build, seen.rejects if self.sides.currentIndex() else seen.contents, place, self.grid
            )

    def _hide_idle(self) -> None:
        if self.choices is not None:
            self.choices.set_idle("columns", self.columns.idle)

    def _set_role(self, column: str, role: str) -> None:
        if self.choices is not None:
            field = self.choices.fields[COLUMNS.name]
            field.set_value((COLUMNS.parse(field.value()) or {}) | {column: role})
