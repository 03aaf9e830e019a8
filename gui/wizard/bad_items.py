"""The list of bad items, which can grow long while a build runs."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QSplitter, QTableView

from ...core.convert.planner import Build
from ...core.convert.preview import rejected_sample
from ...core.output.plan import Reject
from ...core.sample import Sample
from ..runtime.task import Failure, Task
from ..views.record_pane import RecordPane
from ..widgets.basics import described, plain_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rejects(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rejects: list[Reject] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rejects)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return (self.tr("Item"), self.tr("Reason"))[section] if shown else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        reject = self.rejects[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            name = reject.item if reject.origin in ("", reject.item) else f"{reject.origin}, {reject.item}"
            reason = self.tr("Kept: {0}").format(reject.reason) if reject.kept else reject.reason
            return (name or reject.source, reason)[index.column()]
        return plain_tip(f"{reject.source}\n{reject.reason}") if role == Qt.ItemDataRole.ToolTipRole else None


class BadItems(QSplitter):
    """The list, and beside it the item that is chosen."""

    def __init__(self) -> None:
        super().__init__()
        self._build: Build | None = None
        self._model = _Rejects(self)
        self._task = Task(self)
        self._task.succeeded.connect(self._show)
        self._task.failed.connect(self._show_failure)
        self.table = described(QTableView(), self.tr("Bad items"), self.tr("Click an item to see it"))
        self.table.setModel(self._model)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setShowGrid(False)
        self.table.setColumnWidth(0, 290)
        # A name's end, such as a frame's number, tells as much as its start.
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.selectionModel().currentRowChanged.connect(self._read)
        self.pane = RecordPane()
        self.pane.aside.hide()
        self.addWidget(self.table)
        self.addWidget(self.pane)
        self.setChildrenCollapsible(False)
        self.setSizes([1000, 1000])

    @property
    def rejects(self) -> Sequence[Reject]:
        return self._model.rejects

    def reset(self, build: Build, rejects: Sequence[Reject] = ()) -> None:
        self._task.abandon()
        self._build = build
        self._model.beginResetModel()
        self._model.rejects = []
        self._model.endResetModel()
        self.pane.show_message(self.tr("No bad item so far."))
        self.add(rejects)

    def add(self, rejects: Sequence[Reject]) -> None:
        if not rejects:
            return
        if not self.rejects:
            self.pane.show_message(self.tr("Click an item to see it."))
        self._model.beginInsertRows(_ROOT, len(self.rejects), len(self.rejects) + len(rejects) - 1)
        self._model.rejects += rejects
        self._model.endInsertRows()

    def _read(self, index: QModelIndex) -> None:
        if index.isValid() and (build := self._build):
            reject = self.rejects[index.row()]
            self._task.start(lambda job: (reject, rejected_sample(build, reject, job)))

    def _show(self, found: tuple[Reject, Sample | None]) -> None:
        reject, sample = found
        if sample is not None:
            self.pane.show_sample(sample)
        else:
            text = self.tr("{0}\n\nThere is no picture to show: {1}.")
            self.pane.show_message(text.format(reject.source, reject.reason.rstrip(".")))

    def _show_failure(self, failure: Failure) -> None:
        self.pane.show_message(failure.message)
