"""Load what the rows on screen need, off the window's thread, and forget what has scrolled away."""

from __future__ import annotations

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from ...core.errors import Cancelled, FileChangedError, RemoteError, StudioError
from ...core.run.jobs import Job, Update
from ...core.schema.schema import Content
from ..runtime.task import Task
from ..session import Session

T = TypeVar("T")
Item = tuple[int, int | None]
"""A record's number, and the place of one of its objects or None."""
log = logging.getLogger(__name__)


class RowLoader(QObject, Generic[T]):
    """`make` turns a record, or the reason why it cannot be read, and an object's place into an entry.

    It runs on another thread.
    """

    loaded = Signal()

    def __init__(
        self, parent: QObject, session: Session, make: Callable[[Content | str, int | None], T], capacity: int
    ) -> None:
        super().__init__(parent)
        self._session = session
        self._make = make
        self._capacity = capacity
        self._entries: OrderedDict[Item, tuple[int, T]] = OrderedDict()
        self._edition = 0
        self._asked: set[Item] = set()
        self._task = Task(self)
        self._task.updated.connect(self._on_update)
        self._task.failed.connect(session.note_failure)
        for signal in (session.schema_changed, session.edited):
            signal.connect(self.refresh)

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, number: int, place: int | None = None) -> T | None:
        """An outdated entry is given until its successor arrives, so that nothing flickers."""
        return self._entries.get((number, place), (0, None))[1]

    def reconfigure(self, make: Callable[[Content | str, int | None], T], capacity: int) -> None:
        self._make, self._capacity = make, capacity
        self.refresh()

    def refresh(self) -> None:
        self._edition += 1
        self._asked = set()
        self.loaded.emit()

    def want(self, items: Iterable[Item]) -> None:
        wanted = list(items)
        if wanted:
            self._session.indexer.note_seen(max(number for number, _ in wanted), moved=wanted[0][0] > 0)
        for item in self._entries.keys() & wanted:
            self._entries.move_to_end(item)
        while len(self._entries) > max(self._capacity, len(wanted)):
            self._entries.popitem(last=False)
        missing = [item for item in wanted if self._entries.get(item, (None,))[0] != self._edition]
        if not missing or (self._task.running and self._asked.issuperset(missing)):
            return
        self._asked = set(missing)
        dataset, contents, make, edition = self._session.dataset, self._session.contents, self._make, self._edition

        def load(job: Job) -> None:
            for number, place in missing:
                try:
                    entry = make(contents.of(number), place)
                except (Cancelled, RemoteError):
                    raise  # Nothing is wrong with the record, and it is asked for again when it is next painted.
                except StudioError as error:
                    if dataset.remote_size and isinstance(error, FileChangedError):
                        raise
                    entry = make(error.cause, place)
                except Exception as error:
                    # One odd record must not leave all the others blank.
                    log.exception("Record %d of %s", number, dataset.name)
                    entry = make(f"{type(error).__name__}: {error}", place)
                job.emit(((number, place), (edition, entry)))

        self._task.cancel()
        self._task.start_next(load)

    def _on_update(self, update: Update) -> None:
        if update.results:
            self._entries.update(update.results)  # type: ignore[arg-type]
            self.loaded.emit()
