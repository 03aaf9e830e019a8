"""The Compare screen: it runs the comparison that the user asks for, and shows how far that has come."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedWidget, QVBoxLayout, QWidget

from ...core.audit.diff.comparison import Comparison, Version, compare
from ...core.errors import without_secrets
from ...core.records.dataset import Dataset
from ...core.run.jobs import Job, Progress, Update
from ...core.schema.schema import Schema
from ...core.storage.address import path_of
from ...core.storage.files import format_bytes
from ..look.tokens import GAP, MARGIN, TIGHT
from ..preferences.language import translated
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets.banner import Banner
from ..widgets.basics import (
    MenuButton,
    ShrinkingLabel,
    action,
    bold,
    button,
    column,
    described,
    label,
    plain_tip,
    row,
    surface,
    tool_button,
)
from .chooser import Chooser
from .notes import Notes
from .results import Results

_Input = Version | tuple[str, ...]
"""A dataset that is open, or the paths of one."""
_BAR_WIDTH, _BAR_STEPS = 320, 1000


def _compare(inputs: Sequence[_Input], may_fetch: bool, job: Job) -> Comparison | int:
    """Unless it `may_fetch`, for a remote dataset it gives only the bytes that it would."""
    versions = []
    for given in inputs:
        if not isinstance(given, Version):
            if (dataset := Dataset.open(given, job)).remote_size and not may_fetch:
                return dataset.remote_size
            given = Version(dataset, Schema.of(dataset, job))
        versions.append(given)
    return compare(versions[0], versions[1], job)


class CompareScreen(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._paths: tuple[str, ...] = ()
        """Of the other dataset. Without any, it is the open one with its pending changes."""
        self._exchanged = self._keeps_place = self._may_fetch = False
        self._started: Sequence[_Input] = ()
        self.chooser, self.results, self.banner, self.notes = Chooser(session), Results(), Banner(), Notes()
        self._pages, self._waiting = QStackedWidget(), self._make_waiting()
        for page in (self.chooser, self._waiting, self.results):
            self._pages.addWidget(page)
        self._bar = self._make_bar()
        column(self, self._bar, self.banner, self.notes, self._pages, spacing=0).setStretchFactor(self._pages, 1)
        self._bar.hide()
        self._task = Task(self)
        self._task.updated.connect(self._on_update)
        self._task.succeeded.connect(self._on_done)
        self._task.failed.connect(self._on_failure)
        self.chooser.chosen.connect(self._on_chosen)
        for signal in (session.edited, session.schema_changed, session.grown):
            signal.connect(self._catch_up)

    def _make_bar(self) -> QWidget:
        self.names = bold(ShrinkingLabel()), bold(ShrinkingLabel())
        exchange = action(self, self.tr("Exchange"), self.tr("Exchange before and after"), self._exchange, "X")
        self.exchange, menu = tool_button(exchange, "arrow-left-right", flat=False), QMenu(self)
        menu.aboutToShow.connect(partial(self.chooser.fill, menu))
        tip = self.tr("Choose what to compare with")
        self.other = MenuButton(menu, "git-compare-arrows", self.tr("Compare with"), tip, titled=True)
        before, after = label(self.tr("Before"), muted=True), label(self.tr("After"), muted=True)
        sides = row(before, self.names[0]), self.exchange, row(after, self.names[1])
        (bar := surface(QWidget(), "bar")).setLayout(layout := row(*sides, None, self.other, spacing=MARGIN))
        layout.setContentsMargins(MARGIN, TIGHT + 2, MARGIN, TIGHT + 2)
        return bar

    def _make_waiting(self) -> QWidget:
        self.stage = label(muted=True)
        self.stage.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._progress = described(QProgressBar(textVisible=False), self.tr("Progress"), self.tr("Comparing…"))
        self._progress.setFixedSize(_BAR_WIDTH, GAP)
        self.stop = button(self.tr("Stop"), self.tr("Stop comparing"), self._stop)
        self.again = button(self.tr("Compare again"), self.tr("What was read so far is kept"), self._start_again)
        page, card = QWidget(), QWidget()
        column(card, self.stage, self._progress, row(None, self.stop, self.again, None), spacing=MARGIN)
        QVBoxLayout(page).addWidget(card, alignment=Qt.AlignmentFlag.AlignCenter)
        return page

    def compare_with(self, paths: Sequence[str | Path]) -> None:
        """The stored files are before, and these after."""
        self._paths, self._exchanged, self._keeps_place = tuple(map(str, paths)), False, False
        self._may_fetch = False
        self._start_again()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _on_chosen(self, paths: Sequence[str | Path] | None) -> None:
        self.compare_with(paths or ())

    def _exchange(self) -> None:
        self._exchanged, self._keeps_place = not self._exchanged, True
        self._catch_up()

    def _start_again(self) -> None:
        self._started = ()
        self._catch_up()

    def _inputs(self) -> list[_Input]:
        session = self._session
        if not self._paths and session.dataset.patch is None:
            return []
        stored = Version(session.stored_dataset, session.stored_schema)
        other = self._paths or Version(session.dataset, session.schema)
        return [other, stored] if self._exchanged else [stored, other]

    def _catch_up(self) -> None:
        """Start anew if what is to be compared has changed, but only while it can be seen."""
        if (inputs := self._inputs()) and inputs == self._started:
            return
        self._task.abandon()
        self._started = ()
        if not self.isVisible():
            return
        self.banner.hide()
        self.notes.hide()
        self._bar.setVisible(bool(inputs))
        self.exchange.defaultAction().setEnabled(bool(inputs))
        if not inputs:
            self._exchanged = False
            self._pages.setCurrentWidget(self.chooser)
            return
        self._name_sides()
        self._show_progress(self._session.progress or Progress())
        # One thread at a time may index a dataset.
        if self._session.progress is None:
            self._started = inputs
            self._task.start(partial(_compare, inputs, self._may_fetch))

    def _name_sides(self) -> None:
        session, paths = self._session, self._paths
        name = session.stored_dataset.name
        own = name if session.dataset.patch is None else self.tr("{0}, as stored").format(name)
        other = self.tr("Pending changes")
        if paths:
            first = path_of(paths[0])
            other = f"{first.parent.name}/{first.name}" if first.name == name else first.name or str(first)
            other += f" (+{len(paths) - 1})" if paths[1:] else ""
        sides = [(own, session.paths), (other, list(paths))]
        for widget, (text, places) in zip(self.names, sides[::-1] if self._exchanged else sides, strict=True):
            widget.setText(text)
            widget.setToolTip(plain_tip("\n".join(map(without_secrets, places[:20])) or text))

    def _show_progress(self, progress: Progress | None, text: str = "") -> None:
        """Without any, it has ended for the reason in `text`."""
        if progress is not None:
            text = translated(progress.stage) if progress.stage else self.tr("Comparing…")
            self._progress.setMaximum(_BAR_STEPS if progress.total else 0)
            self._progress.setValue(_BAR_STEPS * progress.done // (progress.total or 1) if progress.total else 0)
        self.stage.setText(text)
        for widget in (self._progress, self.stop):
            widget.setVisible(progress is not None)
        self.again.setVisible(progress is None)
        self._pages.setCurrentWidget(self._waiting)

    def _on_update(self, update: Update) -> None:
        self._show_progress(update.progress)

    def _on_done(self, found: Comparison | int) -> None:
        if isinstance(found, int):
            self._show_progress(None, self.tr("Comparing needs every record of the remote dataset."))
            offer = self.tr("Fetch all {0}").format(format_bytes(found)), self._fetch
            self.banner.say(self.tr("Your cloud may charge for the traffic"), action=offer)
            return
        self._pages.setCurrentWidget(self.results)
        self.results.show_comparison(found, self._keeps_place)
        self.notes.tell_of(found)
        if self.isVisible():
            self.results.list.setFocus()
        self._keeps_place = True

    def _fetch(self) -> None:
        self._may_fetch = True
        self._start_again()

    def _stop(self) -> None:
        self._task.abandon()
        self._started = self._inputs()
        self._show_progress(None, self.tr("Stopped before the comparison was finished."))

    def _on_failure(self, failure: Failure) -> None:
        self._show_progress(None, self.tr("The two could not be compared."))
        self.banner.show_failure(failure)
