"""The classes, to be ticked. A widget item for each would hold up the window whenever the counts grow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from ...core.catalog.charts import Bar
from ..widgets.basics import plain_tip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable


class ClassList(QAbstractListModel):
    toggled = Signal()
    """By the user."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._bars: Sequence[Bar] = ()
        self._conditions: set[str] = set()

    @property
    def ticked(self) -> list[Bar]:
        return [bar for bar in self._bars if bar.condition in self._conditions]

    def show_bars(self, bars: Sequence[Bar]) -> None:
        if [bar.label for bar in bars] == [bar.label for bar in self._bars]:
            self._bars = bars
            self._repaint()
        else:
            self.beginResetModel()
            self._bars = bars
            self.endResetModel()

    def tick_only(self, condition: str) -> None:
        self._conditions = {condition}
        self._repaint()

    def _repaint(self) -> None:
        if self._bars:
            self.dataChanged.emit(self.index(0), self.index(len(self._bars) - 1))

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._bars)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        bar = self._bars[index.row()]
        if role == _Role.DisplayRole:
            return f"{' '.join(bar.label.split())}  ({bar.count:,})"
        if role == _Role.CheckStateRole:
            return Qt.CheckState.Checked if bar.condition in self._conditions else Qt.CheckState.Unchecked
        return plain_tip(bar.label) if role == _Role.ToolTipRole else None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role != _Role.CheckStateRole:
            return False
        self._conditions ^= {self._bars[index.row()].condition}
        self.dataChanged.emit(index, index)
        self.toggled.emit()
        return True
