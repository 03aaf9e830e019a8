"""Every feature of a record, with its type, length and value."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from ...core.media.images import image_format
from ...core.records.example import Example, Kind
from ...core.schema.schema import Content
from ...core.schema.summary import brief, complete
from ...core.storage.files import replacing
from ..runtime.task import Task
from ..widgets.basics import action, column, described, label, plain_tip, row, tool_button
from ..widgets.dialogs import ask_save_path

Index = QModelIndex | QPersistentModelIndex
TYPE_ROLE = Qt.ItemDataRole.UserRole
VALUE_ROLE = Qt.ItemDataRole.UserRole + 1


class _Model(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.example = Example()
        self.keys: list[str] = []
        self.kinds: dict[str, Kind] = {}
        self._guesses: dict[str, str] = {}
        self._values: dict[str, str] = {}

    def load(self, content: Content | None, search: str) -> None:
        self.beginResetModel()
        self.example = content.example if content else Example()
        self.kinds, self._values = self.example.kinds(), {}
        self.keys = sorted(key for key in self.kinds if search.casefold() in key.casefold())
        self._guesses = {each.key: each.reason for each in content.specs if each.guessed} if content else {}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        key = self.keys[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return key
        if role == TYPE_ROLE:
            return self._type(key)
        if role == VALUE_ROLE:
            return self._value(key)
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleDescriptionRole):
            guess = self.tr("Its meaning is a guess: {0}").format(self._guesses[key]) if key in self._guesses else ""
            text = "\n".join(filter(None, (key, self._type(key), self._value(key), guess)))
            return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text
        return None

    def _type(self, key: str) -> str:
        kind, steps = self.kinds[key], self.example.steps(key)
        if key in self.example.lists:
            text = self.tr("{0}, {1:,} steps").format(kind, len(steps))
        else:
            text = self.tr("no kind") if kind is Kind.NONE else f"{kind} × {len(steps[0]):,}"
        return self.tr("guess · {0}").format(text) if key in self._guesses else text

    def _value(self, key: str) -> str:
        if key not in self._values:
            self._values[key] = brief(self.example.steps(key)) or self.tr("(no value)")
        return self._values[key]


class _TwoLines(QStyledItemDelegate):
    """Keys and values are both long, so each gets the panel's whole width."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() * 2 + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, chosen = option.palette, bool(option.state & QStyle.StateFlag.State_Selected)
        strong = (palette.highlightedText() if chosen else palette.text()).color()
        area, align = option.rect.adjusted(6, 4, -6, -4), Qt.AlignmentFlag
        painter.save()
        if chosen:
            painter.fillRect(option.rect, palette.highlight())
        painter.setPen(strong if chosen else palette.placeholderText().color())
        kind = index.data(TYPE_ROLE)
        painter.drawText(area, align.AlignRight | align.AlignBottom, kind)
        room = area.width() - option.fontMetrics.horizontalAdvance(kind) - 10
        painter.setPen(strong)
        value = option.fontMetrics.elidedText(index.data(VALUE_ROLE), Qt.TextElideMode.ElideRight, room)
        painter.drawText(area, align.AlignLeft | align.AlignBottom, value)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        key = painter.fontMetrics().elidedText(
            " ".join(index.data().split("\n")), Qt.TextElideMode.ElideMiddle, area.width()
        )
        painter.drawText(area, align.AlignLeft | align.AlignTop, key)
        painter.restore()


class FeatureList(QWidget):
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._content: Content | None = None
        self._chosen = ""
        self.model = _Model(self)
        self.search = described(
            QLineEdit(), self.tr("Find a feature"), self.tr("List only the keys that hold this text")
        )
        self.search.setPlaceholderText(self.tr("Find a feature"))
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda: self.show_content(self._content))
        self.list = described(QListView(), self.tr("Features"), self.tr("The features of this record"))
        self.list.setModel(self.model)
        self.list.setItemDelegate(_TwoLines(self))
        self.list.setUniformItemSizes(True)
        self.list.setAlternatingRowColors(True)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.selectionModel().selectionChanged.connect(self._on_choice)
        self._count = label(muted=True)
        self.copy = action(self.list, self.tr("Copy"), self.tr("Copy all of the feature's value"), self._copy, "Ctrl+C")
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._copy_key = action(self.list, self.tr("Copy key"), self.tr("Copy the feature's key"), self._copy_name)
        self.save = action(self.list, self.tr("Save…"), self.tr("Save the feature's bytes to a file"), self._save)
        self._work = Task(self)
        self._work.succeeded.connect(self._on_text)
        self._work.failed.connect(self.failed)
        column(
            self,
            self.search,
            self.list,
            row(self._count, None, tool_button(self.copy), tool_button(self.save), spacing=2),
        ).setContentsMargins(0, 4, 0, 0)
        self.show_content(None)

    def show_content(self, content: Content | None) -> None:
        self._content, scrolled = content, self.list.verticalScrollBar().value()
        self.model.load(content, self.search.text())
        self._count.setText(self.tr("Features: {0:,}").format(len(self.model.kinds)) if content else "")
        self.choose(self._chosen)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)

    def choose(self, key: str) -> None:
        if key in self.model.keys:
            self.list.setCurrentIndex(self.model.index(self.model.keys.index(key)))
        self._on_choice()

    def _on_choice(self) -> None:
        chosen = self.list.selectionModel().selectedIndexes()
        if chosen:
            self._chosen = self.model.keys[chosen[0].row()]
        self.copy.setEnabled(bool(chosen))
        self._copy_key.setEnabled(bool(chosen))
        steps = self.model.example.steps(self._chosen) if chosen else ()
        self.save.setEnabled(len(steps) == 1 and len(steps[0].blobs) == 1)

    def _copy(self) -> None:
        steps = self.model.example.steps(self._chosen)
        self._work.start(lambda job: complete(steps))

    def _copy_name(self) -> None:
        QApplication.clipboard().setText(self._chosen)

    def _on_text(self, text: object) -> None:
        if isinstance(text, str):
            QApplication.clipboard().setText(text)

    def _save(self) -> None:
        blob = self.model.example.steps(self._chosen)[0].blobs[0]
        path = ask_save_path(
            self, self.tr("Save the feature's bytes"), "view", f"feature.{image_format(blob) or 'bin'}"
        )

        def write(job: object) -> None:
            if path is not None:
                with replacing(path) as part:
                    part.write_bytes(blob)

        self._work.start(write)
