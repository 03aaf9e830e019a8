"""The source's classes with their counts. Each can be left out, renamed, or merged into another."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from ..look.icons import swatch
from ..look.tokens import colour
from ..overlays.colours import class_colour
from ..widgets.basics import bold, column, described, label, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MOST_LINES = 7


class _Classes(QAbstractTableModel):
    edited = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.counts: list[tuple[str, int]] = []
        self.numbers: Mapping[str, int] = {}
        """Of the classes that will be written."""
        self.renamed: dict[str, str] = {}
        self.dropped: dict[str, None] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.counts)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        own = Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsSelectable
        return Qt.ItemFlag.NoItemFlags if index.column() else Qt.ItemFlag.ItemIsEnabled | own

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        name, count = self.counts[index.row()]
        new, is_kept = self.renamed.get(name, name), name not in self.dropped
        if role == Role.ForegroundRole:
            return colour("text" if is_kept and not index.column() else "muted")
        if index.column():
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            return {Role.DisplayRole: f"{count:,}" if count else "", Role.TextAlignmentRole: right}.get(Role(role))
        number, text = self.numbers.get(new) if is_kept else None, name if new == name else f"{name} → {new}"
        if role == Role.DecorationRole:
            return swatch(colour("faint") if number is None else class_colour(number, new))
        return {
            Role.DisplayRole: text,
            Role.EditRole: new,
            Role.CheckStateRole: Qt.CheckState.Checked if is_kept else Qt.CheckState.Unchecked,
            Role.ToolTipRole: plain_tip(text if number is None else self.tr("{0}: class {1}").format(text, number)),
        }.get(Role(role))

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        name = self.counts[index.row()][0]
        if role == Role.CheckStateRole and Qt.CheckState(value) is Qt.CheckState.Checked:
            self.dropped.pop(name, None)
        elif role == Role.CheckStateRole:
            self.dropped[name] = None
        elif (new := str(value).strip()) in ("", name):
            self.renamed.pop(name, None)
        else:
            self.renamed[name] = new
        self.dataChanged.emit(index, index)
        self.edited.emit()
        return True


class ClassList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _Classes(self)
        self._model.edited.connect(self.changed)
        hint = self.tr("Untick one to leave it out. Double-click to rename it; the same name merges two.")
        self.table = described(QTableView(showGrid=False, wordWrap=False), self.tr("Classes"), hint)
        self.table.setModel(self._model)
        self.table.setTabKeyNavigation(False)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(1, self.fontMetrics().horizontalAdvance("0,000,000") + 12)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.hide()
        column(self, bold(label(self.tr("Classes"))), self.table, label(hint, wrap=True, muted=True))
        self.hide()

    @property
    def renamed(self) -> dict[str, str]:
        return {old: new for old, new in self._model.renamed.items() if old not in self._model.dropped}

    @property
    def dropped(self) -> list[str]:
        return list(self._model.dropped)

    def set_rules(self, renamed: Mapping[str, str], dropped: Collection[str]) -> None:
        self._model.renamed, self._model.dropped = dict(renamed), dict.fromkeys(dropped)
        self.table.viewport().update()

    def show_classes(self, counts: Mapping[str, int]) -> None:
        """A class that a rule names stays in the list even if the source lacks it, so that the rule can be undone."""
        model = self._model
        lines = list((dict(counts) | {name: counts.get(name, 0) for name in (*model.renamed, *model.dropped)}).items())
        if lines != model.counts:
            model.beginResetModel()
            model.counts = lines
            model.endResetModel()
        self.table.setFixedHeight(min(len(lines), _MOST_LINES) * self.table.verticalHeader().defaultSectionSize() + 2)
        self.setVisible(bool(lines))

    def show_numbers(self, classes: Mapping[int, str]) -> None:
        self._model.numbers = {name: number for number, name in classes.items()}
        self.table.viewport().update()
