"""Records as rows and features as columns, read only as far as the screen needs."""

from __future__ import annotations

import re
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QTableView

from ...core.run.jobs import going_first
from ...core.schema.schema import Content
from ...core.schema.summary import briefs, outline
from ..insights.filtering import Filtering
from ..look.tokens import GAP, colour
from ..selection import Selection
from ..session import Session
from ..widgets.basics import described, plain_tip
from . import picking
from .badges import Badges
from .follow import Follower
from .loader import RowLoader

Index = QModelIndex | QPersistentModelIndex
Row = dict[str, str] | str
_MAX_COLUMNS = 500
_CACHED_ROWS = 1000
_WIDEST = 200
_LONGEST_TITLE = 22
_NOTES_WIDTH = 150
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
_Role = Qt.ItemDataRole
# Qt asks about each role of each cell whenever it paints, and looking one up by name is most of the cost.
_TEXT, _TIP, _COLOUR, _ALIGNMENT = (
    role.value for role in (_Role.DisplayRole, _Role.ToolTipRole, _Role.ForegroundRole, _Role.TextAlignmentRole)
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _make_row(content: Content | str, place: int | None) -> Row:
    if isinstance(content, str):
        return content
    return briefs(content, _MAX_COLUMNS) or {"": ", ".join(outline(content.payload, 12))}


def _wrapped(key: str, width: int) -> str:
    """In up to three lines of about `width` characters, broken between its words."""
    lines = [""]
    for word in re.findall(r"[^_/. ]+[_/. ]*|[_/. ]+", " ".join(key.split())[-90:]):
        if lines[-1] and len(lines[-1] + word) > width and len(lines) < 3:
            lines.append("")
        lines[-1] += word
    return "\n".join(lines)


class _Model(QAbstractTableModel):
    """Column 0 has a record's findings and tags, and the others its features."""

    def __init__(self, parent: QTableView, session: Session) -> None:
        super().__init__(parent)
        self._session, self._badges, self._filtering = session, session.shared(Badges), session.shared(Filtering)
        self._count = 0
        self.keys: list[str] = []
        self.titles: dict[str, str] = {}
        self.numeric: set[str] = set()
        self.loader: RowLoader[Row] = RowLoader(self, session, _make_row, _CACHED_ROWS)

    def resize(self) -> None:
        count = len(self._session.rows)
        if count > self._count:
            self.beginInsertRows(QModelIndex(), self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginResetModel()
            self._count = count
            self.endResetModel()

    def add_keys(self, keys: list[str]) -> None:
        self.beginInsertColumns(QModelIndex(), len(self.keys) + 1, len(self.keys) + len(keys))
        self.keys += keys
        self.endInsertColumns()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.keys) + 1

    def _number(self, position: int) -> int:
        return int(self._session.rows[position]) if position < len(self._session.rows) else -1

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_TEXT, _TIP, _COLOUR, _ALIGNMENT):
            return None
        key = self.keys[index.column() - 1] if index.column() else None
        if role == _ALIGNMENT:
            return _RIGHT if key in self.numeric else None
        found = self.loader.get(number := self._number(index.row())) or {}
        if role == _COLOUR:
            return (
                colour("error")
                if isinstance(found, str)
                else colour("faint")
                if self._badges.is_left_out(number)
                else None
            )
        if key is None:
            text = ", ".join(each.text for each in self._badges.of(number))
        else:
            text = found if isinstance(found, str) else found.get(key, "")
        return plain_tip(text) if text and role == _TIP else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self._number(section)) if role == _TEXT else None
        if not section:
            return self.tr("Findings and tags") if role == _TEXT else None
        key, now = self.keys[section - 1], self._filtering.filter
        if role == _TEXT:
            arrow = "" if not key or key != now.sort else " ↓" if now.descending else " ↑"
            return (self.titles.get(key) or self.tr("record")) + arrow
        return plain_tip(self.tr("{0}\nClick to sort by it").format(key)) if role == _TIP and key else None


class RecordTable(QTableView):
    """Qt's own selection would ask about every selected row, so the session's is painted over the table."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._selection, self._badges = session, session.shared(Selection), session.shared(Badges)
        self._filtering = session.shared(Filtering)
        self.rows, self.follow = _Model(self, session), Follower(self, session, self._scroll_to)
        self._unmeasured: set[str] = set()
        self.setModel(self.rows)
        described(self, self.tr("Table of records"), self.tr("Double-click a row to open its record"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTableView { border: none; outline: none; }")
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 10)
        rows.setDefaultAlignment(_RIGHT)
        rows.sectionPressed.connect(self._on_row_number)
        # To highlight a column, Qt would ask about every row.
        columns.setHighlightSections(False)
        columns.setSelectionModel(QItemSelectionModel(self.rows, self))
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        columns.setStretchLastSection(True)
        columns.sectionClicked.connect(self._sort_by)
        self.rows.loader.loaded.connect(self._on_loaded)
        for signal in (session.grown, session.items_changed, self._badges.changed, self._filtering.changed):
            signal.connect(self._refresh)
        for signal in (self._selection.changed, session.current_changed):
            signal.connect(self._repaint)

    def visible_positions(self) -> range:
        first = max(self.rowAt(0), 0)
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 1
        return range(first, min(first + count, len(self._session.rows)))

    def _visible_numbers(self) -> list[int]:
        return [int(self._session.rows[position]) for position in self.visible_positions()]

    def _repaint(self) -> None:
        self.viewport().update()

    def _refresh(self) -> None:
        if self.isVisible():
            widths, scrolled = (
                list(map(self.columnWidth, range(self.rows.columnCount()))),
                self.verticalScrollBar().value(),
            )
            self.rows.resize()
            for column, width in enumerate(widths[:-1]):
                self.setColumnWidth(column, width)
            self.verticalScrollBar().setValue(scrolled)
            self.setColumnHidden(0, not self._badges)
            self.setColumnWidth(0, widths[0] if widths[0] and widths[1:] else _NOTES_WIDTH)
            for each in (self, self.verticalHeader(), self.horizontalHeader()):
                each.viewport().update()

    def _scroll_to(self, position: int) -> None:
        self._refresh()
        self.executeDelayedItemsLayout()
        self.updateGeometries()
        bar, fitting = self.verticalScrollBar(), self.viewport().height() // self.verticalHeader().defaultSectionSize()
        far = position >= bar.value() + fitting * (2 if self._session.awaited is None else 1)
        bar.setValue(position if far else min(max(bar.value(), position - fitting + 1), position))

    def _sort_by(self, section: int) -> None:
        """Ascending, descending, and then in the files' order again."""
        if key := self.rows.keys[section - 1] if section else "#finding":
            now = self._filtering.filter
            again = now.sort == key
            self._filtering.set_order("" if again and now.descending else key, again and not now.descending)

    def _on_row_number(self, position: int) -> None:
        self._selection.pick(position, QApplication.keyboardModifiers())

    def _on_loaded(self) -> None:
        """New columns are measured once the whole screen has been read."""
        model, loaded = self.rows, [self.rows.loader.get(number) for number in self._visible_numbers()]
        found = [row for row in loaded if isinstance(row, dict)]
        new = sorted({key for row in found for key in row}.difference(model.keys))[: _MAX_COLUMNS - len(model.keys)]
        if new:
            model.add_keys(new)
            self._unmeasured.update(new)
        for column, key in enumerate(model.keys, 1):
            if key in self._unmeasured:
                self._measure(column, key, [row[key][:60] for row in found if row.get(key)])
            elif key in model.numeric:  # A number is never cut short.
                width = self._width_of([max((row.get(key, "")[:60] for row in found), key=len, default="")])
                self.setColumnWidth(column, max(width, self.columnWidth(column)))
        if None not in loaded:
            self._unmeasured.clear()
        self.viewport().update()

    def _measure(self, column: int, key: str, texts: list[str]) -> None:
        model = self.rows
        model.titles[key] = _wrapped(key, min(max(map(len, texts), default=0), _LONGEST_TITLE))
        (model.numeric.add if texts and all(map(_NUMBER.fullmatch, texts)) else model.numeric.discard)(key)
        model.headerDataChanged.emit(Qt.Orientation.Horizontal, column, column)
        self.setColumnWidth(column, self._width_of([*texts, *f"{model.titles[key]} ↑".splitlines()]))

    def _width_of(self, texts: list[str]) -> int:
        return min(max(map(self.fontMetrics().horizontalAdvance, texts)), _WIDEST) + 2 * GAP

    def updateGeometries(self) -> None:
        with going_first():  # To size the header, Qt asks about hundreds of rows whenever their number grows.
            super().updateGeometries()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _position_at(self, event: QMouseEvent) -> int | None:
        return row if 0 <= (row := self.rowAt(event.position().toPoint().y())) < len(self._session.items) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        before = self.verticalScrollBar().value()
        picking.on_press(self._session, self._position_at(event), event)
        self.verticalScrollBar().setValue(before)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        picking.on_double_click(self._session, self._position_at(event), event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        picking.on_key(self._session, event, 1, len(self.visible_positions()) - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        numbers = self._visible_numbers()
        self.rows.loader.want((number, None) for number in numbers)
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for position, number in zip(self.visible_positions(), numbers, strict=True):
                line = QRect(0, self.rowViewportPosition(position), self.viewport().width(), self.rowHeight(position))
                if number in self._selection:
                    painter.fillRect(line, colour("accent", 56))
                if position == self._session.position:
                    painter.setPen(colour("accent"))
                    painter.drawRect(line.adjusted(0, 0, -1, -1))
