"""A record's objects by name, and the joints of the one that is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from ...core.pose.objects import Object
from ...core.sample import Pose, Visibility
from ..look.icons import icon, swatch
from ..look.tokens import MARGIN, colour
from ..overlays.colours import SIDE_COLOURS, class_colour, person_colour
from ..overlays.overlay import Choice, Suspect
from ..widgets.basics import described, plain_tip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_NAME, _X, _Y, _STATE = range(4)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_STATE_ICONS = {Visibility.VISIBLE: "eye", Visibility.HIDDEN: "eye-off", Visibility.UNLABELLED: "minus"}


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTreeView) -> None:
        super().__init__(parent)
        self.rows: list[Choice] = []
        self.suspect: Suspect | None = None
        self._several_people = False
        self._heading = parent.font()
        self._heading.setBold(True)

    def show(self, objects: Sequence[Object], opened: Object | None) -> None:
        self.beginResetModel()
        self.rows = []
        self._several_people = sum(each.pose is not None for each in objects) > 1
        for each in objects:
            if len(objects) > 1 or each.box is not None:
                self.rows.append(Choice(each))
            if each.pose is not None and (len(objects) == 1 or each is opened):
                self.rows += [Choice(each, slot) for slot in range(len(each.pose.points))]
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index | None = None) -> int:
        return 4

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return (self.tr("Name"), "x", "y", "")[section]
        return _RIGHT if role == _Role.TextAlignmentRole and section != _NAME else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        (owner, slot), column = self.rows[index.row()], index.column()
        if role == _Role.TextAlignmentRole and column != _NAME:
            return _RIGHT
        if role == _Role.FontRole and column == _NAME and slot is None and owner.pose is not None:
            return self._heading
        if role == _Role.BackgroundRole and self.suspect and owner.pose and owner.pose.origin == self.suspect.origin:
            return colour("warning", 60) if slot in self.suspect.joints else None
        if role == _Role.ForegroundRole and column != _NAME:
            return colour("muted")
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ToolTipRole, _Role.ForegroundRole):
            return None
        if owner.pose is None or slot is None:
            return self._of_object(owner, column, role)
        return self._of_joint(owner.pose, slot, column, role)

    def _of_object(self, owner: Object, column: int, role: int) -> Any:
        box, extent = owner.box, owner.extent()
        name = " ".join(owner.name.split()) or (self.tr("box") if box else self.tr("person"))
        if role == _Role.DisplayRole:
            ends = owner.scaling.written(*extent or (), digits=0)
            spans = ["–".join(ends[axis::2]) for axis in (0, 1)]
            return (f"#{owner.row}  {name}", *spans, "")[column]
        if role == _Role.DecorationRole and column == _NAME:
            by_class = box is not None and not (self._several_people and owner.pose)
            return swatch(class_colour(box.class_id, box.label) if box and by_class else person_colour(owner.row))
        if role == _Role.ToolTipRole:
            corners = "({}, {}) – ({}, {})".format(*box.scaling.written(*box.xyxy, digits=2)) if box else ""
            return plain_tip("\n".join(filter(None, (name, corners, owner.image))))
        return None

    def _of_joint(self, pose: Pose, slot: int, column: int, role: int) -> Any:
        state, name = Visibility(pose.visibility[slot]), pose.skeleton.joints[slot]
        if role == _Role.DisplayRole:
            return (name, *(each if state else "" for each in pose.scaling.written(*pose.points[slot])), "")[column]
        if role == _Role.ForegroundRole:
            return None if state else colour("muted")
        if role == _Role.ToolTipRole:
            return plain_tip(f"{name}: {(self.tr('unlabelled'), self.tr('hidden'), self.tr('visible'))[state]}")
        if column == _NAME:
            return swatch(SIDE_COLOURS[pose.skeleton.sides[slot]], round_=True)
        return icon(_STATE_ICONS[state], "muted") if column == _STATE else None


class ObjectTable(QTreeView):
    chosen = Signal(object)
    """By the user: the `Choice`, or None."""

    def __init__(self) -> None:
        super().__init__()
        self._objects: Sequence[Object] = ()
        self._choice: Choice | None = None
        self.rows = _Model(self)
        self.setModel(self.rows)
        described(self, self.tr("Objects and joints"), self.tr("Click one to point it out, and again to let it go"))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)

    def show_objects(self, objects: Sequence[Object], choice: Choice | None) -> None:
        scrolled, self._objects = self.verticalScrollBar().value(), objects
        self.rows.show(objects, choice and choice.owner)
        self._choice = choice
        texts = [
            self.rows.index(row, column).data() for row in range(min(len(self.rows.rows), 20)) for column in (_X, _Y)
        ]
        width = max(map(self.fontMetrics().horizontalAdvance, [*texts, "000.0"])) + MARGIN + 2
        for column in (_X, _Y):
            self.setColumnWidth(column, width)
        self.setColumnWidth(_STATE, 26 if any(each.pose for each in objects) else 0)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.point_at(choice)

    def show_suspect(self, suspect: Suspect | None) -> None:
        self.rows.suspect = suspect
        self.viewport().update()

    def point_at(self, choice: Choice | None) -> None:
        if (choice and choice.owner) is not (self._choice and self._choice.owner) and len(self._objects) > 1:
            scrolled = self.verticalScrollBar().value()
            self.rows.show(self._objects, choice and choice.owner)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        self._choice = choice
        rows = (row for row, each in enumerate(self.rows.rows) if choice and each.is_same(choice))
        self.setCurrentIndex(self.rows.index(next(rows, -1), _NAME))

    def _choose(self, row: int) -> None:
        choice = self.rows.rows[row] if row >= 0 else None
        self.chosen.emit(None if choice and self._choice and choice.is_same(self._choice) else choice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose(self.indexAt(event.position().toPoint()).row())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has chosen already."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before or (self._choice is None and event.key() == Qt.Key.Key_Down):
            self._choose(self.currentIndex().row())
