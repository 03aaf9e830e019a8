"""The findings of one code as rows, made only as they are scrolled to."""

from __future__ import annotations

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from ...core.audit.findings import Finding, Findings
from ...core.records.dataset import Dataset, short_name
from ..widgets.basics import plain_tip
from .numbering import cause_of, place_in_file

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class FindingsModel(QAbstractTableModel):
    def __init__(self, dataset: Dataset, parent: QObject) -> None:
        super().__init__(parent)
        self._dataset = dataset
        self._findings, self._span = Findings(), range(0)

    def show(self, findings: Findings, span: range) -> None:
        self.beginResetModel()
        self._findings, self._span = findings, span
        self.endResetModel()

    def finding(self, row: int) -> Finding:
        return self._findings[self._span[row]]

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._span)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return (self.tr("Record"), self.tr("File"), self.tr("Cause"))[section]
        return None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        finding = self.finding(index.row())
        number, file = finding.number, short_name(finding.file, self._dataset)
        if number is not None:
            file = place_in_file(self._dataset, number) or self._dataset.shards[0].file.path.name
        text = ("" if number is None else f"{number:,}", file, cause_of(finding, self._dataset))[index.column()]
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text
