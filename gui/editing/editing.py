"""The pending edits of an open dataset, stored as soon as they change. Get them with `session.shared(Editing)`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.errors import StudioError
from ...core.review.edit_file import Action
from ...core.review.edit_store import EditStore, Pending
from ...core.run.jobs import Job
from ...core.sample import Array
from ...core.schema.edits.editor import Change, Editor
from ...core.schema.edits.kinds import DropClass, DropRecord, Edit, Rule
from ...core.schema.merging import conflicts_in
from ...core.schema.schema import Content, Schema
from ..history import History, Step
from ..insights.state import Insights
from ..runtime.task import Failure, Task
from ..session import Session
from .wording import about

if TYPE_CHECKING:
    from ...core.convert.edit.maker import Maker


class Editing(QObject):
    changed = Signal()
    said = Signal(str)
    refused = Signal(str)
    held_back = Signal(object)
    """The `Pending` whose edits are not in use."""
    moved_aside = Signal(object)
    """The path to which stored edits were moved."""
    not_stored = Signal(object)
    """The `Failure`. `store` tries again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.actions: Sequence[Action] = ()
        self.ready = False
        """The stored edits have been read."""
        self._saved: Sequence[Action] | None = None
        self._session, self._history, self._store = session, session.shared(History), EditStore(session.dataset)
        self._due: list[tuple[Sequence[Action], bool, Schema]] = []
        self._lock = threading.Lock()
        self._reading, self._writing, self._making, self._counting = (Task(self) for _ in range(4))
        self._reading.succeeded.connect(self._on_read)
        self._reading.failed.connect(self._on_unreadable)
        self._writing.succeeded.connect(self._on_written)
        self._writing.failed.connect(self.not_stored)
        self._making.succeeded.connect(self._on_made)
        self._making.failed.connect(self._on_unmade)
        self._counting.succeeded.connect(session.note_dropped)
        session.indexed.connect(self.read)
        session.shared(Insights).catalog_changed.connect(self._find_dropped)

    @property
    def count(self) -> int:
        """A rule is one change, and so is each record that another edit is made to."""
        changes = self._session.changes
        return sum(1 if each.records is None or isinstance(each.edit, Rule) else len(each.records) for each in changes)

    @property
    def is_saved(self) -> bool:
        return self._saved is not None and list(self._saved) == list(self.actions)

    def note_saved(self, actions: Sequence[Action]) -> None:
        self._saved = actions
        self._set(self.actions)

    def may_edit(self) -> bool:
        """If not, the user is told why."""
        session, cause = self._session, ""
        if not session.has_all():
            return False
        if not self.ready:
            cause = self.tr("Edits can be made once the files are indexed.")
        elif session.stale:
            cause = self.tr("A file has changed since it was opened. Reload before you edit.")
        elif conflict := next(conflicts_in(session.stored_schema), None):
            cause = self.tr("Open each dataset on its own to edit it: {0}.").format(conflict.cause)
        if cause:
            self.refused.emit(cause)
        return not cause

    def outcome_of(self, *edits: Edit) -> Content | None:
        """The record on show with these edits made, or None if they drop it. Raises StudioError if one fails."""
        session, shown = self._session, self._session.shown
        if shown is None or shown.content is None:
            return None
        editor = Editor(session.dataset, session.schema, [Change(each) for each in edits])
        payload, problems = editor.outcome(shown.number, shown.content.payload)
        for cause in problems:
            raise StudioError(cause)
        path = session.dataset.id_of(shown.number).path
        return None if payload is None else editor.schema.of_file(path).content(payload)

    def edit_shown(self, *edits: Edit) -> None:
        shown = self._session.shown
        if shown is None or shown.content is None or self._session.is_loading or not self.may_edit():
            return
        try:
            after = self.outcome_of(*edits)
        except StudioError as error:
            self._on_unmade(Failure.of(error))
            return
        if after is None or after.payload != shown.content.payload:
            self.do([Change.of_one(each, shown.number) for each in edits])

    def do_unless_idle(self, changes: Sequence[Change]) -> None:
        """A single edit of the record on show is tried first, and is none if it changes nothing."""
        shown, records = self._session.shown, changes[0].records if len(changes) == 1 else None
        if records is not None and shown and records[:2].tolist() == [shown.number] and not self._session.is_loading:
            self.edit_shown(changes[0].edit)
        else:
            self.do(changes)

    def drop(self, numbers: Array) -> None:
        if len(numbers := np.setdiff1d(numbers, self._session.dropped, assume_unique=True)):
            self._session.pinned = None
            self.do([Change(DropRecord(), numbers)])

    def make(self, work: Callable[[Maker], Sequence[Change]]) -> None:
        """For changes that take a look at the dataset first. Those of one record are tried on it."""
        dataset, schema, maker, before = self._session.dataset, self._session.schema, self.maker(), self.actions

        def made(job: Job) -> tuple[Sequence[Action], Sequence[Change]]:
            changes = work(maker(job))
            for number in (int(each.records[0]) for each in changes if each.records is not None):
                for cause in Editor(dataset, schema, changes).outcome(number, dataset.read(number).payload).problems:
                    raise StudioError(cause)
            return before, changes

        if self.may_edit():
            self._making.start(made)

    def maker(self) -> Callable[[Job], Maker]:
        """To be called off the window's thread. It is for the dataset as it is now."""
        session = self._session
        dataset, schema, stored = session.dataset, session.schema, (session.stored_dataset, session.stored_schema)

        def made(job: Job) -> Maker:
            from ...core.convert.edit.maker import Maker

            return Maker(dataset, schema, job, Maker(*stored, job) if dataset.patch else None)

        return made

    def _on_made(self, outcome: tuple[Sequence[Action], Sequence[Change]]) -> None:
        # Rows may have moved since.
        if outcome[0] is self.actions:
            self.do(outcome[1])

    def _on_unmade(self, failure: Failure) -> None:
        self.refused.emit(self.tr("This edit cannot be made: {0}").format(failure.message))

    def do(self, changes: Sequence[Change]) -> None:
        if changes and self.may_edit():
            self._history.do(self._step(tuple(changes)))
            self.said.emit(about(changes))

    def replace_all(self, actions: Sequence[Action]) -> None:
        self._history.do(Step(partial(self._set, self.actions), partial(self._set, tuple(actions)), self))

    def _step(self, action: Action) -> Step:
        named = {int(number) for each in action if each.records is not None for number in each.records[:2]}
        number = named.pop() if len(named) == 1 else None

        def undo() -> None:
            self._set(self.actions[:-1])
            self.said.emit(self.tr("Undone: {0}").format(about(action)))
            if number is not None:
                self._session.go_to(number)

        return Step(undo, lambda: self._set((*self.actions, action)), self)

    def _set(self, actions: Sequence[Action]) -> None:
        self._show(actions)
        self._due.append((actions, self.is_saved, self._session.stored_schema))
        self.store()

    def _show(self, actions: Sequence[Action]) -> None:
        if actions is not self.actions:
            self.actions = actions
            self._counting.abandon()
            self._session.set_changes([change for action in actions for change in action])
        self.changed.emit()

    def store(self) -> None:
        # The work cannot be cancelled, so closing the window waits for it.
        self._writing.start_next(lambda job: self._flush())

    def _flush(self) -> Path | None:
        with self._lock:
            count = len(self._due)
            aside = self._store.write(*self._due[count - 1]) if count else None
            del self._due[:count]
        return aside

    def finish(self) -> bool:
        """Wait until all is stored. Whether it could be."""
        with suppress(StudioError):
            self._flush()
        return not self._due

    def _on_written(self, aside: Path | None) -> None:
        if aside is not None:
            self.moved_aside.emit(aside)

    def read(self) -> None:
        """Again whenever another window may have changed them."""

        def work(first: bool, before: Sequence[Action], job: Job) -> tuple[Sequence[Action], Pending] | None:
            with self._lock:
                return (
                    (before, self._store.read(self._session.stored_schema))
                    if first or self._store.is_outdated()
                    else None
                )

        session = self._session
        if session.dataset.indexed and not (session.sampled or self._reading.running or self._due):
            self._reading.start(partial(work, not self.ready, self.actions))

    def _on_read(self, outcome: tuple[Sequence[Action], Pending] | None) -> None:
        first, self.ready = not self.ready, True
        if outcome is None or outcome[0] is not self.actions:
            return
        pending = outcome[1]
        if pending.actions or self.actions:
            self._saved = pending.actions if pending.saved else None
            self._history.forget(self)
            self._show(tuple(pending.actions))
            for action in pending.actions:
                self._history.note(self._step(action))
        self.changed.emit()
        if first and (pending.changed or pending.reinterpreted or pending.elsewhere):
            self.held_back.emit(pending)

    def _on_unreadable(self, failure: Failure) -> None:
        if not self.ready:
            self.ready = True
            self._session.failed.emit(failure)

    def _find_dropped(self) -> None:
        """Only the scan knows which records a rule drops."""
        insights, session = self._session.shared(Insights), self._session
        catalog = insights.catalog
        if catalog is None or not insights.scanned or catalog.dataset is not session.dataset:
            return

        def work(job: Job) -> Array:
            from ...core.catalog.query import Query, select

            absent = np.ones(len(catalog.dataset), bool)
            absent[select(catalog, Query(), job)] = False
            absent[[span[each.record] for shard, span in catalog.dataset.spans() for each in shard.damage]] = False
            return np.flatnonzero(absent)

        if any(isinstance(each.edit, DropClass) for each in session.changes):
            self._counting.start(work)
