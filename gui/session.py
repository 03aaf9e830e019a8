"""One open dataset, and the state that its panels share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ..core.errors import ExplainedError, FileChangedError, RemoteError
from ..core.records.dataset import Dataset
from ..core.review.tags import NO_RECORDS, revised
from ..core.run.jobs import Job, Progress
from ..core.sample import Array
from ..core.schema.edits.editor import Change, Editor
from ..core.schema.edits.kinds import DropClass
from ..core.schema.schema import Content, Schema
from ..core.storage.address import path_of
from .contents import Contents
from .indexing import Indexed, Indexer
from .runtime.task import Failure, Task

T = TypeVar("T")
_WATCH_INTERVAL_MS = 2000


@dataclass(frozen=True)
class Shown:
    number: int
    content: Content | None
    error: ExplainedError | None = None


class Move(IntEnum):
    """Where the user is taken when other records come to be on show. Of two that are due, the greater wins."""

    NOWHERE = 0
    """The user changed no filter. A record that has gone gives way to its successor."""
    ALONG = 1
    """To the current record's new place, or else to the top."""
    TO_TOP = 2


def as_array(numbers: range | Array) -> Array:
    return np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else numbers


class Session(QObject):
    grown = Signal()
    """Indexing has found more records."""
    indexed = Signal()
    """Of a remote dataset, each time that indexing has gone as far as it was asked to."""
    sample_changed = Signal()
    whole_needed = Signal()
    """The user has asked for something that a sample cannot give."""
    far_record_asked = Signal(object)
    """The number of one that indexing has not come to."""
    rows_changed = Signal()
    items_changed = Signal()
    current_changed = Signal()
    moved = Signal()
    """The current record should be brought into sight."""
    content_shown = Signal(object)
    """The current record's `Content`, or None when it cannot be read."""
    travelled = Signal()
    """The user has gone to a record, or changed the filter."""
    revealed = Signal(bool)
    """Browse should come to the front: the current record if true, and else the overview."""
    schema_changed = Signal()
    edited = Signal()
    """`dataset` and `schema` have other edits."""
    went_stale = Signal(object)
    """The `FileChangedError`."""
    failed = Signal(object)
    open_requested = Signal(object)

    def __init__(self, paths: Sequence[str], dataset: Dataset, schema: Schema) -> None:
        super().__init__()
        self.paths = list(paths)
        self.stored_dataset, self.stored_schema = dataset, schema
        """As the files are."""
        self.dataset, self.schema = dataset, schema
        """With the pending edits. The dataset then has a `patch`."""
        self.changes: Sequence[Change] = ()
        self.dropped = NO_RECORDS
        """By the changes. They have no tile."""
        self.contents = Contents(dataset, schema)
        self.rows: range | Array = range(0)
        """The records that the filter and the split leave, in the order in which they are shown."""
        self.items: range | Array = self.rows
        """The record of each tile. While objects are shown, a record may have several, or none."""
        self.places: Array | None = None
        """For each tile, its object's place in the record. None while tiles are records."""
        self.shows_objects = False
        self.split: str | None = None
        self.filter: Array | None = None
        self.current: int | None = None
        self.place: int | None = None
        self.position: int | None = None
        """The current record's tile among `items`, when it is among them."""
        self.pinned: int | None = None
        """The current record, if it stays so even when an edit takes it out of the filter."""
        self._gap = 0
        """The position that the current record had when it lost its tile."""
        self.highlighted_key = ""
        self.shown: Shown | None = None
        self.missing_shards: Sequence[str] = ()
        self.warnings: Sequence[str] = ()
        """The others about the files. Both are known once they are indexed."""
        self.stale = False
        self._count = 0
        self._move = Move.NOWHERE
        self._awaited_at: int | None = None
        self.awaited: tuple[int, int | None] | None = None
        self._shared: dict[object, Any] = {}
        self.indexer = Indexer(self, dataset, lambda: self.stored_schema)
        self.indexer.progressed.connect(self._on_progress)
        self.indexer.finished.connect(self._on_indexed)
        self._loading, self._watching = Task(self), Task(self)
        self._loading.succeeded.connect(self._on_loaded)
        for task in (self.indexer, self._loading, self._watching):
            task.failed.connect(self.note_failure)
        self._watch = QTimer(self)
        self._watch.timeout.connect(self._look_for_changes)

    def start(self) -> None:
        self._update_rows()
        self.indexer.start()
        self._watch.start(_WATCH_INTERVAL_MS)

    @property
    def progress(self) -> Progress | None:
        return self.indexer.progress

    @property
    def sampled(self) -> int | None:
        return self.indexer.sampled

    def try_again(self) -> None:
        self._load()
        self.indexer.start()
        self.grown.emit()

    def has_all(self) -> bool:
        """If not, the user is offered the rest."""
        if self.sampled is not None:
            self.whole_needed.emit()
        return self.sampled is None

    def as_given(self, paths: Sequence[str]) -> list[str]:
        """With the signatures that they were opened with."""
        given = {str(path_of(each)): each for each in self.paths}
        return [given.get(each, each) for each in paths]

    @property
    def is_loading(self) -> bool:
        """`shown` is about to be replaced."""
        return self._loading.running

    def shared(self, kind: Callable[[Session], T]) -> T:
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        made: T = self._shared[kind]
        return made

    def set_filter(self, numbers: Array | None, move: Move = Move.ALONG) -> None:
        self.filter = numbers
        self._change_rows(move)

    def drop(self, numbers: Array) -> None:
        """Take these records out of the filter, and their tiles away, without waiting for a query."""
        if self.filter is not None and (gone := np.isin(self.filter, numbers, kind="table")).any():
            self._take_tiles_of(numbers)
            self.set_filter(self.filter[~gone], Move.NOWHERE)

    def _take_tiles_of(self, numbers: Array) -> None:
        if self.places is not None:
            kept = ~np.isin(self.items, numbers, kind="table")
            self._change_items(as_array(self.items)[kept], self.places[kept])

    def set_split(self, split: str | None, move: Move = Move.ALONG) -> None:
        self.split = split
        self._change_rows(move)

    def show_objects(self, shown: bool) -> None:
        """While they are shown, `set_objects` must follow each change of the rows."""
        if shown != self.shows_objects:
            self.shows_objects, self._move = shown, max(self._move, Move.ALONG)
            if not shown:
                self._change_items(self.rows, None)

    def set_objects(self, numbers: Array, places: Array) -> None:
        self._change_items(numbers, places)

    def resume_at(self, number: int, place: int | None = None) -> None:
        """Go there whenever that tile turns up, as indexing and filters catch up, until the user goes elsewhere."""
        self.awaited = number, place
        self._go_to_awaited()

    def set_schema(self, schema: Schema) -> None:
        """Of the records as they are stored."""
        self.stored_schema = schema
        self._edit(self.changes)
        self.schema_changed.emit()

    def settle(self, schema: Schema) -> None:
        """The scan has settled keys that the first records lack."""
        self.stored_schema = self.stored_schema if self.changes else schema
        self.schema, self.contents = schema, Contents(self.dataset, schema)
        self.schema_changed.emit()
        self._load()

    def set_changes(self, changes: Sequence[Change]) -> None:
        # What a rule drops is known from the scan, and holds until that rule is taken back.
        rules = {each for each in self.changes if isinstance(each.edit, DropClass)}
        before, by_rule = self.schema, revised(self.dropped, removed=self._dropped_by_name())
        self._edit(changes)
        self.edited.emit()
        if self.schema.fingerprint != before.fingerprint:
            self.schema_changed.emit()
        self.note_dropped(revised(self._dropped_by_name(), by_rule if rules <= {*changes} else NO_RECORDS))

    def _dropped_by_name(self) -> Array:
        return self.dataset.patch.dropped if self.dataset.patch else NO_RECORDS

    def note_dropped(self, numbers: Array) -> None:
        if not np.array_equal(numbers, self.dropped):
            self.dropped = numbers
            self._take_tiles_of(numbers)
            self._change_rows(Move.NOWHERE)

    def _edit(self, changes: Sequence[Change]) -> None:
        editor = Editor(self.stored_dataset, self.stored_schema, changes) if changes else None
        self.changes, self.dataset = changes, self.stored_dataset.with_patch(editor)
        self.schema = editor.schema if editor else self.stored_schema
        self.contents = Contents(self.dataset, self.schema)
        self._load()

    def item(self, position: int) -> tuple[int, int | None]:
        return int(self.items[position]), None if self.places is None else int(self.places[position])

    def go_to_row(self, position: int) -> None:
        self.stop_waiting()
        self._go_to_row(position)
        self.indexer.note_seen(self.current or 0, moved=True)

    def step(self, amount: int) -> None:
        self.go_to_row(self._gap + amount - (amount > 0) if self.position is None else self.position + amount)

    def go_to(self, number: int, key: str = "") -> None:
        """Any record can be shown, also one that the filter leaves out."""
        self.stop_waiting()
        self._set_current(int(number), self._position_of(int(number)), key)
        self.indexer.note_seen(int(number), moved=True)
        self.moved.emit()

    def go_among(self, numbers: Array, direction: int) -> bool:
        """To the nearest tile of one of these records, round the end if need be. Whether there is any."""
        positions = np.flatnonzero(np.isin(as_array(self.items), numbers, kind="table"))
        if len(positions):
            here = self._gap - (direction > 0) if self.position is None else self.position
            place = positions.searchsorted(here, "right") if direction > 0 else positions.searchsorted(here) - 1
            self.go_to_row(int(positions[place % len(positions)]))
        return len(positions) > 0

    def reveal(self, number: int, key: str = "") -> None:
        self.go_to(number, key)
        self.revealed.emit(True)

    def stop_waiting(self) -> None:
        """The user is at work, and is no longer to be taken to where they were last time."""
        self.awaited = None
        self.travelled.emit()

    def _go_to_row(self, position: int) -> None:
        if len(self.items):
            position = min(max(position, 0), len(self.items) - 1)
            self._set_current(int(self.items[position]), position)
            self.moved.emit()

    def _go_to_awaited(self) -> bool:
        position = None if self.awaited is None else self._position_of(*self.awaited)
        if position is not None and position != self._awaited_at:
            self._go_to_row(position)
        elif position is not None:
            self._set_current(int(self.items[position]), position)
        self._awaited_at = position
        return position is not None

    def _position_of(self, number: int | None, place: int | None = None) -> int | None:
        """Of that object, or else of the record's first tile."""
        if number is None:
            return None
        if isinstance(self.items, range):
            return self.items.index(number) if number in self.items else None
        positions: list[int] = np.flatnonzero(self.items == number).tolist()
        return next((each for each in positions if self.item(each)[1] == place), positions[0] if positions else None)

    def _set_current(self, number: int | None, position: int | None, key: str = "") -> None:
        state = number, None if position is None else self.item(position)[1], key
        unchanged = state == (self.current, self.place, self.highlighted_key)
        if number != self.current:
            self.pinned, self._gap = None, 0
        (self.current, self.place, self.highlighted_key), self.position = state, position
        self.current_changed.emit()
        if not unchanged:
            self._load()

    def _rows(self) -> range | Array:
        rows = self._filtered()
        return as_array(rows)[~np.isin(as_array(rows), self.dropped, kind="table")] if len(self.dropped) else rows

    def _filtered(self) -> range | Array:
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
        if not self.shows_objects:
            self.items = self.rows
        awaited = self.awaited is not None and self.awaited[0] != self.current
        if not (awaited and self._go_to_awaited()) and self.current is None:
            self._go_to_row(0)

    def _change_rows(self, move: Move) -> None:
        self.rows, self._move = self._rows(), max(self._move, move)
        if move is not Move.NOWHERE:
            self.stop_waiting()
        if not self.shows_objects:
            self._change_items(self.rows, None)
        self.rows_changed.emit()

    def _change_items(self, items: range | Array, places: Array | None) -> None:
        before, move, self._move = self.position, self._move, Move.NOWHERE
        self.items, self.places = items, places
        self.position = position = self._position_of(self.current, self.place)
        self.items_changed.emit()
        if self._go_to_awaited():
            return
        stays = position is not None or before is None or self.current == self.pinned
        if move is Move.NOWHERE and self.current is not None and stays:
            self._gap = self._gap if before is None else before
            self._set_current(self.current, position, self.highlighted_key)
        elif move is Move.ALONG and position is not None:
            self._set_current(self.current, position, self.highlighted_key)
            self.moved.emit()
        elif not len(items):
            self._set_current(None, None)
        else:
            self._go_to_row((before or 0) if move is Move.NOWHERE else 0)

    def _on_progress(self) -> None:
        if self._count != len(self.dataset):
            self._update_rows()
        self.grown.emit()

    def _on_indexed(self, found: Indexed, other_sample: bool) -> None:
        self.missing_shards, self.warnings = found.missing_shards, found.warnings
        if found.schema is self.stored_schema and found.regrouped is not found.schema:
            self.set_schema(found.regrouped)
        self._update_rows()
        if other_sample:
            self.sample_changed.emit()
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
            except ExplainedError as error:
                return Shown(number, None, error)

        self._loading.start_next(load)

    def _on_loaded(self, shown: Shown) -> None:
        self.shown = shown
        self.content_shown.emit(shown.content)
        if isinstance(shown.error, FileChangedError | RemoteError):
            self.note_failure(Failure.of(shown.error))

    def note_failure(self, failure: Failure) -> None:
        """Of work on the dataset. A file that has changed is told of once, with the offer to reload."""
        if not isinstance(failure.error, FileChangedError):
            self.failed.emit(failure)
        elif not self.stale:
            self.stale = True
            self._watch.stop()
            self.went_stale.emit(failure.error)

    def _look_for_changes(self) -> None:
        dataset = self.dataset
        self._watching.start_next(lambda job: dataset.check_unchanged())
