"""A finished comparison: the counts, the list that they filter, the chosen record, and the classes."""

from __future__ import annotations

from enum import IntEnum
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from ...core.audit.diff.comparison import Comparison
from ...core.records.dataset import short_name
from ...core.sample import Array
from ..look.tokens import GAP, MARGIN
from ..widgets.basics import action, column, keeping_keys, label, row, segments
from .record_pair import Numbers, RecordPair
from .tables import Table

_KEYS_LISTED = 12
_STEPS = {"Right": 1, "Down": 1, "Left": -1, "Up": -1}
_STRIDES = {"": 1, "Shift+": 10, "Ctrl+": 100}


class Status(IntEnum):
    CHANGED = 0
    ADDED = 1
    REMOVED = 2
    SAME = 3


def _listed(found: Comparison, status: Status) -> Array:
    return (found.changed, found.added, found.removed, found.same)[status]


def _pair_at(found: Comparison, status: Status, place: int) -> tuple[Numbers, tuple[str, ...]]:
    number = int(_listed(found, status)[place])
    if status is Status.ADDED:
        return (None, number), ()
    partner = None if status is Status.REMOVED else int(found.partners[number])
    return (number, partner), found.keys_at(place) if status is Status.CHANGED else ()


def _cells(found: Comparison, status: Status, place: int) -> list[str]:
    (before, after), keys = _pair_at(found, status, place)
    dataset, number = (found.before.dataset, before or 0) if after is None else (found.after.dataset, after)
    what = ", ".join(keys[:_KEYS_LISTED]) + (", …" if keys[_KEYS_LISTED:] else "")
    numbers = [f"{each:,}" for each in (before, after) if each is not None]
    return [*numbers, what or short_name(dataset.locate(number)[0].file.path, dataset)]


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.found: Comparison | None = None
        self.counts = segments(self.tr("Counts"), self.tr("Choose which records are listed"))
        for _ in Status:
            self.counts.addTab("")
        self.counts.currentChanged.connect(lambda: self._list(0))
        self.list = Table(self.tr("Records"), self.tr("Choose a record. The arrow keys step through the list"))
        self.list.selectionModel().currentRowChanged.connect(self._show_current)
        self.classes = Table(self.tr("Classes"), self.tr("The labels or boxes of each class, before and after"))
        keeping_keys(self.classes, Qt.Key.Key_Up, Qt.Key.Key_Down)
        self.pair, self.nothing, self._right = RecordPair(), label(wrap=True, muted=True), QStackedWidget()
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._right.addWidget(self.pair)
        self._right.addWidget(self.nothing)
        lists, body = QSplitter(Qt.Orientation.Vertical), QSplitter()
        for splitter, widgets, sizes in (
            (lists, (self.list, self.classes), [360, 160]),
            (body, (lists, self._right), [320, 860]),
        ):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(MARGIN)
            for each in widgets:
                splitter.addWidget(each)
            splitter.setSizes(sizes)
        body.setStretchFactor(1, 1)
        column(self, row(self.counts, None), body, margin=MARGIN, spacing=GAP).setStretchFactor(body, 1)
        for key, step in _STEPS.items():
            tip = self.tr("Next record" if step > 0 else "Previous record")
            for modifier, stride in _STRIDES.items():
                action(self, "", tip, partial(self._step, step * stride), modifier + key)

    @property
    def status(self) -> Status:
        return Status(self.counts.currentIndex())

    def show_comparison(self, found: Comparison, keep_place: bool) -> None:
        status, place = self.status, self.list.currentIndex().row()
        if not (keep_place and status is not Status.SAME and len(_listed(found, status))):
            status, place = next((each for each in Status if len(_listed(found, each))), Status.SAME), 0
        self.found = found
        titles = self.tr("{0:,} changed"), self.tr("{0:,} added"), self.tr("{0:,} removed"), self.tr("{0:,} same")
        with QSignalBlocker(self.counts):
            for each, title in zip(Status, titles, strict=True):
                self.counts.setTabText(each, title.format(len(_listed(found, each))))
            self.counts.setCurrentIndex(status)
        self.pair.clear()
        self._list(place)

        def of_class(place: int) -> list[str]:
            name, before, after = found.classes[place]
            return [name, f"{before:,}", f"{after:,}", f"{after - before:+,}" if after != before else ""]

        headings = self.tr("Class"), self.tr("Before"), self.tr("After"), "±"
        self.classes.show_rows(headings, len(found.classes), of_class, [0], [1, 2, 3])
        self.classes.setVisible(bool(found.classes))

    def _list(self, place: int) -> None:
        if (found := self.found) is None:
            return
        status, before, after, file = self.status, self.tr("Before"), self.tr("After"), self.tr("File")
        titles = ([before, after, self.tr("Features")], [after, file], [before, file], [before, after, file])[status]
        count, last = len(_listed(found, status)), len(titles) - 1
        self.list.show_rows(titles, count, partial(_cells, found, status), [last], range(last))
        texts = (
            self.tr("No record has changed."),
            self.tr("No record was added."),
            self.tr("No record was removed."),
            self.tr("No record is the same in both."),
        )
        self.nothing.setText(texts[status])
        self._right.setCurrentWidget(self.pair if count else self.nothing)
        self._go_to(place)

    def _go_to(self, place: int) -> None:
        # The view's own method would ask the keyboard, and with Ctrl held select nothing.
        index = self.list.rows.index(min(max(place, 0), self.list.rows.count - 1), 0)
        flags = QItemSelectionModel.SelectionFlag
        self.list.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def _step(self, amount: int) -> None:
        self._go_to(self.list.currentIndex().row() + amount)

    def _show_current(self) -> None:
        if self.found is not None and (place := self.list.currentIndex().row()) >= 0:
            self.pair.show_pair(self.found, *_pair_at(self.found, self.status, place))
