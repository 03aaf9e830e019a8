"""The tags of an open dataset, stored as soon as they change. Get them with `session.shared(Tagging)`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor

from ...core.errors import StudioError
from ...core.review.tag_store import Found, TagStore
from ...core.review.tags import LEFT_OUT, MARKED, Tags
from ...core.run.jobs import Job
from ...core.sample import Array
from ..history import History, Step
from ..look.tokens import TAG_COLOURS, colour
from ..preferences.settings import recall, remember
from ..runtime.task import Failure, Task
from ..session import Session

KEYS = 9


@dataclass(frozen=True)
class Change:
    added: Tags
    removed: Tags
    answers: bool | None = None
    """True when it is the user's answer about the tags that are aside, and False when it takes that back."""

    def reversed(self) -> Change:
        return Change(self.removed, self.added, None if self.answers is None else not self.answers)


class Tagging(QObject):
    changed = Signal()
    made = Signal(object)
    """The user's `Change`."""
    names_changed = Signal()
    set_aside = Signal(object)
    """The `Found` that has tags for another version of a file."""
    loaded = Signal(object, object)
    """From the user's file: the `Found`, and the names of the files that are not open."""
    saved = Signal(object)
    """The path."""
    failed = Signal(object)
    not_stored = Signal(object)
    """The `Failure`. `store` tries again."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tags = Tags()
        keyed: list[object] = recall("tag keys", ["checked", "relabel"])
        self.keyed = [each if isinstance(each, str) else "" for each in [*keyed, *[""] * KEYS][:KEYS]]
        """The tag of each number key, or nothing."""
        self._store = TagStore(session.dataset)
        self._records_read = 0
        self.ready = False
        """The stored tags are among `tags`."""
        self._unread: list[Change] = []
        """The changes that a reading under way may not see."""
        self._reading, self._writing, self._loading, self._saving = (Task(self) for _ in range(4))
        self._reading.succeeded.connect(self._on_read)
        self._loading.succeeded.connect(self._on_loaded)
        self._saving.succeeded.connect(self._on_saved)
        self._writing.failed.connect(self.not_stored)
        for task in (self._loading, self._saving):
            task.failed.connect(self.failed)
        self._reading.failed.connect(self._on_unreadable)
        self._session = session
        session.indexed.connect(self.read)

    @property
    def may_have_stored(self) -> bool:
        return self._store.exists()

    @property
    def names(self) -> list[str]:
        """Those with a key, then the others that are in use."""
        return [name for name in dict.fromkeys([*self.keyed, *self.tags]) if name]

    def key_of(self, name: str) -> str:
        return str(self.keyed.index(name) + 1) if name in self.keyed else {MARKED: "M", LEFT_OUT: "X"}.get(name, "")

    def colour_of(self, name: str) -> QColor:
        if name == LEFT_OUT:
            return colour("faint").lighter(130)
        place = self.keyed.index(name) if name in self.keyed else sum(map(ord, name))
        return QColor(TAG_COLOURS[place % len(TAG_COLOURS)])

    def set_keys(self, names: list[str]) -> None:
        self.keyed = names
        remember("tag keys", names)
        self.names_changed.emit()

    def give_key(self, name: str) -> None:
        """The first that is free, if the tag has none."""
        if not self.key_of(name) and "" in self.keyed:
            free = self.keyed.index("")
            self.set_keys([*self.keyed[:free], name, *self.keyed[free + 1 :]])

    def all_have(self, name: str, numbers: Array) -> bool:
        return len(numbers) > 0 and not Tags({name: numbers}) - self.tags

    def toggle(self, name: str, numbers: Array) -> None:
        """Give it to these records, or take it away if they all have it."""
        if self.all_have(name, numbers):
            self._do(Change(Tags(), Tags({name: numbers})))
        else:
            self.add(Tags({name: numbers}))

    def add(self, tags: Tags) -> None:
        if new := tags - self.tags:
            self._do(Change(new, Tags()))

    def store(self) -> None:
        # The work cannot be cancelled, so closing the window waits for it.
        self._writing.start(lambda job: self._store.flush())

    def finish(self) -> bool:
        """Wait until all is stored. Whether it could be."""
        with suppress(StudioError):
            self._store.flush()
        return not self._store.is_behind

    def answer(self, adopted: Tags) -> None:
        """Of the tags that are aside, use these on the records that now have their numbers."""
        self._do(Change(adopted - self.tags, Tags(), answers=True))

    def save_as(self, path: Path) -> None:
        def work(tags: Tags, job: Job) -> Path:
            self._store.save_as(path, tags)
            return path

        if self._session.dataset.indexed or self._session.has_all():
            self._saving.start(partial(work, self.tags))

    def load_from(self, path: Path) -> None:
        if self._session.dataset.indexed or self._session.has_all():
            self._loading.start(lambda job: self._store.load_from(path))

    def _do(self, change: Change) -> None:
        self._session.shared(History).do(Step(partial(self._apply, change.reversed()), partial(self._apply, change)))

    def _apply(self, change: Change) -> None:
        self.tags = self.tags.changed(change.added, change.removed)
        if self._reading.running or not self.ready:
            self._unread.append(change)
        self._store.note(change.added, change.removed)
        if change.answers is not None:
            self._store.note_answer(change.answers)
        self.store()
        self.changed.emit()
        self.made.emit(change)

    def read(self) -> None:
        """Again whenever another window may have changed them."""

        def work(first: bool, job: Job) -> Found:
            if not first:
                self._store.flush()
            return self._store.read()

        if (self._session.dataset.indexed or self._session.sampled) and not self._reading.running:
            self._records_read = len(self._session.dataset)
            self._reading.start(partial(work, not self.ready))

    def _on_unreadable(self, failure: Failure) -> None:
        if not self.ready:
            self._on_read(Found(Tags(), Tags()))
            self.failed.emit(failure)
        self._unread = []

    def _on_read(self, found: Found) -> None:
        tags, first, self.ready = found.tags, not self.ready, True
        for change in self._unread:
            tags = tags.changed(change.added, change.removed)
        self._unread = []
        if first or tags - self.tags or self.tags - tags:
            self.tags = tags
            self.changed.emit()
        if first and found.changed:
            self.set_aside.emit(found)
        if self._records_read != len(self._session.dataset):
            self.read()

    def _on_loaded(self, outcome: tuple[Found, list[str]]) -> None:
        self.add(outcome[0].tags)
        self.loaded.emit(*outcome)

    def _on_saved(self, path: Path | None) -> None:
        if path is not None:
            self.saved.emit(path)
