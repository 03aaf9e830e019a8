"""Records as rows and features as columns, read only as far as the screen needs."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from ...core.run.jobs import going_first
from ...core.schema.schema import Content
from ...core.schema.summary import brief, outline
from ..session import Session
from ..widgets.banner import Tone
from ..widgets.basics import described, plain_tip
from .loader import RowLoader

Index = QModelIndex | QPersistentModelIndex
Row = dict[str, str] | str
_MAX_COLUMNS = 500
_CACHED_ROWS = 1000
# Qt asks about each role of each cell whenever it paints, and looking one up by name is most of the cost.
_TEXT, _TIP, _COLOUR = (
    role.value for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.ForegroundRole)
)


def _make_row(content: Content | str) -> Row:
    if isinstance(content, str):
        return content
    example = content.example
    return {key: brief(example.steps(key)) for key in sorted(example.kinds())[:_MAX_COLUMNS]} or {
        "": ", ".join(outline(content.payload, 12))
    }


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._count = 0
        self.keys: list[str] = []
        self.loader: RowLoader[Row] = RowLoader(self, session, _make_row, _CACHED_ROWS)

    def reset(self) -> None:
        self.beginResetModel()
        self._count = len(self._session.rows)
        self.endResetModel()

    def grow(self) -> None:
        if len(self._session.rows) > self._count:
            self.beginInsertRows(QModelIndex(), self._count, len(self._session.rows) - 1)
            self._count = len(self._session.rows)
            self.endInsertRows()

    def add_keys(self, keys: list[str]) -> None:
        self.beginInsertColumns(QModelIndex(), len(self.keys), len(self.keys) + len(keys) - 1)
        self.keys += keys
        self.endInsertColumns()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.keys)

    def _number(self, position: int) -> int:
        return int(self._session.rows[position]) if position < len(self._session.rows) else -1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (_TEXT, _TIP, _COLOUR):
            return None
        found = self.loader.get(self._number(index.row())) or {}
        if role == _COLOUR:
            return QColor(Tone.ERROR.value) if isinstance(found, str) else None
        text = found if isinstance(found, str) else found.get(self.keys[index.column()], "")
        return plain_tip(text) if text and role == _TIP else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != _TEXT:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.keys[section] or self.tr("record")
        number = self._number(section)
        return f"★ {number}" if number in self._session.marked else str(number)


class RecordTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._following = False
        self.rows = _Model(self, session)
        self.setModel(self.rows)
        described(self, self.tr("Table of records"), self.tr("Click a row to see its record"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        # To highlight or select a column, Qt would ask about every row.
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.rows, self))
        self.horizontalHeader().setStretchLastSection(True)
        self.selectionModel().currentRowChanged.connect(self._on_row)
        self.rows.loader.loaded.connect(self._on_loaded)
        session.grown.connect(self._follow)
        session.rows_changed.connect(self._on_rows)
        session.current_changed.connect(self._show_current)
        session.marks_changed.connect(self.verticalHeader().viewport().update)

    def selectAll(self) -> None:
        """One row is the current record, so there is no such thing."""

    def _visible_numbers(self) -> list[int]:
        first = max(self.rowAt(0), 0)
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        return [int(number) for number in self._session.rows[first : first + count]]

    def _follow(self) -> None:
        if self.isVisible():
            self.rows.grow()

    def _on_rows(self) -> None:
        self.rows.reset()

    def _show_current(self) -> None:
        self._follow()
        position = self._session.position
        self._following = True
        if position is None:
            self.clearSelection()
        elif self.isVisible():
            across = self.horizontalScrollBar().value()
            self.setCurrentIndex(self.rows.index(position, max(self.currentIndex().column(), 0)))
            self.horizontalScrollBar().setValue(across)
        self._following = False

    def _on_row(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self._session.go_to_row(index.row())

    def _on_loaded(self) -> None:
        found = [row for number in self._visible_numbers() if isinstance(row := self.rows.loader.get(number), dict)]
        new = sorted({key for row in found for key in row}.difference(self.rows.keys))[
            : _MAX_COLUMNS - len(self.rows.keys)
        ]
        if new:
            first, metrics = len(self.rows.keys), self.fontMetrics()
            self.rows.add_keys(new)
            for index, key in enumerate(new, first):
                widest = max(metrics.horizontalAdvance(row.get(key, "")[:60]) for row in found)
                self.setColumnWidth(index, max(min(widest, 220), metrics.horizontalAdvance(key)) + 20)
            if not first:
                self._show_current()
        self.viewport().update()

    def updateGeometries(self) -> None:
        with going_first():  # To size the header, Qt asks about hundreds of rows whenever their number grows.
            super().updateGeometries()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.rows.loader.want(self._visible_numbers())
        super().paintEvent(event)
