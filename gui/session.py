"""One open dataset, and the state that its panels share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ..core.errors import FileChangedError, StudioError
from ..core.records.dataset import Dataset
from ..core.run.jobs import Job, Progress, Update
from ..core.sample import Array
from ..core.schema.schema import Content, Schema
from .contents import Contents
from .runtime.task import Failure, Task

T = TypeVar("T")
_WATCH_INTERVAL_MS = 2000


@dataclass(frozen=True)
class Shown:
    number: int
    content: Content | None
    error: StudioError | None = None


class Session(QObject):
    grown = Signal()
    """Indexing has found more records."""
    indexed = Signal()
    rows_changed = Signal()
    current_changed = Signal()
    content_shown = Signal(object)
    """The current record's `Content`, or None when it cannot be read."""
    revealed = Signal()
    schema_changed = Signal()
    marks_changed = Signal()
    went_stale = Signal(object)
    """The `FileChangedError`."""
    failed = Signal(object)
    open_requested = Signal(object)

    def __init__(self, paths: Sequence[str], dataset: Dataset, schema: Schema) -> None:
        super().__init__()
        self.paths = list(paths)
        self.dataset = dataset
        self.schema = schema
        self.contents = Contents(dataset, schema)
        self.rows: range | Array = range(0)
        self.split: str | None = None
        self.filter: Array | None = None
        self.filter_description = ""
        self.marked: set[int] = set()
        self.current: int | None = None
        self.position: int | None = None
        """The current record's place in `rows`, when it is among them."""
        self.highlighted_key = ""
        self.shown: Shown | None = None
        self.progress: Progress | None = Progress()
        """Of indexing; None once that has ended."""
        self.stale = False
        self._count = 0
        self._shared: dict[object, Any] = {}
        self._indexing, self._loading, self._watching = Task(self), Task(self), Task(self)
        self._indexing.updated.connect(self._on_progress)
        self._indexing.succeeded.connect(self._on_indexed)
        self._loading.succeeded.connect(self._on_loaded)
        for task in (self._indexing, self._loading, self._watching):
            task.failed.connect(self._on_failure)
        self._watch = QTimer(self)
        self._watch.timeout.connect(self._look_for_changes)

    def start(self) -> None:
        self._update_rows()
        self._indexing.start(self.dataset.index)
        self._watch.start(_WATCH_INTERVAL_MS)

    def shared(self, kind: Callable[[Session], T]) -> T:
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        made: T = self._shared[kind]
        return made

    def set_filter(self, numbers: Array | None, description: str = "") -> None:
        self.filter, self.filter_description = numbers, description
        self._change_rows()

    def set_split(self, split: str | None) -> None:
        self.split = split
        self._change_rows()

    def set_schema(self, schema: Schema) -> None:
        self.schema, self.contents = schema, Contents(self.dataset, schema)
        self.schema_changed.emit()
        self._load()

    def toggle_mark(self, number: int) -> None:
        self.marked ^= {number}
        self.marks_changed.emit()

    def go_to_row(self, position: int) -> None:
        if len(self.rows):
            position = min(max(position, 0), len(self.rows) - 1)
            self._set_current(int(self.rows[position]), position)

    def step(self, amount: int) -> None:
        self.go_to_row(0 if self.position is None else self.position + amount)

    def go_to(self, number: int, key: str = "") -> None:
        """Any record can be shown, also one that the filter leaves out."""
        self._set_current(int(number), self._position_of(int(number)), key)

    def reveal(self, number: int, key: str = "") -> None:
        self.go_to(number, key)
        self.revealed.emit()

    def _position_of(self, number: int | None) -> int | None:
        if number is None:
            return None
        if isinstance(self.rows, range):
            return self.rows.index(number) if number in self.rows else None
        places = np.flatnonzero(self.rows == number)
        return int(places[0]) if len(places) else None

    def _set_current(self, number: int | None, position: int | None, key: str = "") -> None:
        unchanged = (number, key) == (self.current, self.highlighted_key)
        self.current, self.position, self.highlighted_key = number, position, key
        self.current_changed.emit()
        if not unchanged:
            self._load()

    def _rows(self) -> range | Array:
        if self.split is None:
            return range(len(self.dataset)) if self.filter is None else self.filter
        spans = [span for shard, span in self.dataset.spans() if shard.file.split == self.split]
        if self.filter is None and (not spans or sum(map(len, spans)) == spans[-1].stop - spans[0].start):
            return range(spans[0].start, spans[-1].stop) if spans else range(0)
        inside = np.zeros(len(self.dataset), bool)
        for span in spans:
            inside[span.start : span.stop] = True
        return np.flatnonzero(inside) if self.filter is None else self.filter[inside[self.filter]]

    def _update_rows(self) -> None:
        self._count = len(self.dataset)
        self.rows = self._rows()
        if self.current is None:
            self.go_to_row(0)

    def _change_rows(self) -> None:
        self.rows = self._rows()
        self.position = self._position_of(self.current)
        self.rows_changed.emit()
        if len(self.rows):
            self.go_to_row(self.position or 0)
        else:
            self._set_current(None, None)

    def _on_progress(self, update: Update) -> None:
        self.progress = update.progress
        if self._count != len(self.dataset):
            self._update_rows()
        self.grown.emit()

    def _on_indexed(self) -> None:
        self.progress = None
        self._update_rows()
        self.grown.emit()
        self.indexed.emit()

    def _load(self) -> None:
        number, contents = self.current, self.contents
        if number is None:
            self._loading.abandon()
            self.shown = None
            self.content_shown.emit(None)
            return

        def load(job: Job) -> Shown:
            try:
                return Shown(number, contents.of(number))
            except StudioError as error:
                return Shown(number, None, error)

        self._loading.start_next(load)

    def _on_loaded(self, shown: Shown) -> None:
        self.shown = shown
        self.content_shown.emit(shown.content)
        if isinstance(shown.error, FileChangedError):
            self._on_failure(Failure.of(shown.error))

    def _look_for_changes(self) -> None:
        dataset = self.dataset
        self._watching.start_next(lambda job: dataset.check_unchanged())

    def _on_failure(self, failure: Failure) -> None:
        if self.sender() is self._indexing:
            self.progress = None
            self.grown.emit()
        if not isinstance(failure.error, FileChangedError):
            self.failed.emit(failure)
        elif not self.stale:
            self.stale = True
            self._watch.stop()
            self.went_stale.emit(failure.error)
