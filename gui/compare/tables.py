"""A table whose rows are made only as they are scrolled to."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from ..look.tokens import GAP, MARGIN, colour
from ..widgets.basics import described, plain_tip

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MEASURED = 50


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.titles: Sequence[str] = ()
        self.numeric: Sequence[int] = ()
        self.count = 0
        self.muted_from: int | None = None
        self.row_at: Callable[[int], Sequence[str]] = lambda row: ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if column in self.numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.titles[section]
        return self._alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.row_at(index.row())[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole:
            return None if self.muted_from is None or index.row() < self.muted_from else colour("muted")
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(text) if (text := self.row_at(index.row())[index.column()]) else None
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None


class Table(QTableView):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self.rows = _Rows(self)
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        # The row would be filled in full colour under the items' own wash, and hide their text.
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + GAP)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)

    def show_rows(
        self,
        titles: Sequence[str],
        count: int,
        row_at: Callable[[int], Sequence[str]],
        wide: Sequence[int],
        numeric: Sequence[int] = (),
    ) -> None:
        """The `wide` columns share the room that the others leave."""
        rows, header = self.rows, self.horizontalHeader()
        rows.beginResetModel()
        rows.titles, rows.count, rows.row_at, rows.numeric = titles, count, row_at, numeric
        rows.endResetModel()
        some = [titles, *map(row_at, range(count)[:_MEASURED]), *map(row_at, range(count)[-1:])]
        longest = self.fontMetrics().averageCharWidth() * 60
        for column in range(len(titles)):
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(column, modes.Stretch if column in wide else modes.Interactive)
            if column not in wide:
                width = max(self.fontMetrics().horizontalAdvance(each[column]) for each in some)
                header.resizeSection(column, min(width, longest) + MARGIN + GAP)
