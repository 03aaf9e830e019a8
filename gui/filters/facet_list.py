"""Classes, findings, tags, splits and files with their counts. A click on one filters by it."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHideEvent, QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...core.audit.findings import Code
from ..insights.filter import Facet
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.icons import swatch
from ..look.tokens import GAP, ICON, RADIUS, TIGHT, colour
from ..overlays.colours import class_colour
from ..session import Session
from ..tags.tagging import Tagging
from ..widgets.basics import described, plain_tip
from .counts import FacetCounts
from .wording import facet_title, value_title

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_FOLDED = {Facet.FILES: 4, Facet.TAGS: 12}
_USUALLY_FOLDED = 7


class LineKind(Enum):
    HEADING = auto()
    VALUE = auto()
    NOTE = auto()
    MORE = auto()
    CHECK = auto()


class Line(NamedTuple):
    kind: LineKind
    facet: Facet
    text: str
    """Of a VALUE, the value."""
    records: int = 0
    chosen: bool = False
    shared: tuple[int, int] = (0, 0)

    @property
    def title(self) -> str:
        return value_title(self.facet, self.text) if self.kind is LineKind.VALUE else self.text


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.lines)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        passive = self.lines[index.row()].kind in (LineKind.HEADING, LineKind.NOTE)
        return Qt.ItemFlag.NoItemFlags if passive else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        if role == _Role.DisplayRole:
            return line.title
        return plain_tip(line.title) if role == _Role.ToolTipRole and line.kind is not LineKind.HEADING else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: FacetList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(60, option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        line, state, align = self._view.lines.lines[index.row()], option.state, Qt.AlignmentFlag
        area: QRect = option.rect.adjusted(GAP, 0, -GAP, 0)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if state & QStyle.StateFlag.State_Enabled:
            hovered, focused = state & QStyle.StateFlag.State_MouseOver, state & QStyle.StateFlag.State_HasFocus
            painter.setPen(colour("accent") if focused else Qt.PenStyle.NoPen)
            painter.setBrush(colour("accent", 64) if line.chosen else colour("button", 255 if hovered else 0))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), RADIUS, RADIUS)
        ink = {LineKind.NOTE: "muted", LineKind.MORE: "link", LineKind.CHECK: "link"}.get(line.kind, "text")
        if line.kind is LineKind.VALUE:
            painter.setPen(colour("muted"))
            painter.drawText(area, align.AlignRight | align.AlignVCenter, count := f"{line.records:,}")
            area.adjust(0, 0, -option.fontMetrics.horizontalAdvance(count) - GAP, 0)
            if (dot := self._view.colour_of(line)) is not None:
                swatch(dot).paint(painter, QRect(area.left() - 3, area.top(), ICON, area.height()))
                area.adjust(ICON + 1, 0, 0, 0)
            ink = "text" if line.records else "muted"
        elif line.kind is LineKind.HEADING:
            font = QFont(option.font)
            font.setBold(True)
            painter.setFont(font)
        painter.setPen(colour(ink))
        text, metrics, (start, end) = line.title, painter.fontMetrics(), line.shared
        if start and metrics.horizontalAdvance(text) > area.width():
            text = f"…{text[start:]}"
        telling_end = (
            line.facet is Facet.FILES and metrics.horizontalAdvance(f"{text[: len(text) - end]}…") > area.width()
        )
        mode = Qt.TextElideMode.ElideMiddle if telling_end else Qt.TextElideMode.ElideRight
        painter.drawText(area, align.AlignVCenter, metrics.elidedText(text, mode, area.width()))
        painter.restore()


class FacetList(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._counts, self._filtering = session.shared(FacetCounts), session.shared(Filtering)
        self._insights, self._tagging = session.shared(Insights), session.shared(Tagging)
        self._unfolded: set[Facet] = set()
        self.lines = _Model(self)
        self.setModel(self.lines)
        self.setItemDelegate(_Painter(self))
        described(self, self.tr("Facets"), self.tr("Click a value to filter by it, and again to stop"))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(0, TIGHT, 0, 0)
        self.clicked.connect(self._act)
        for signal in (self._counts.changed, self._filtering.changed, self._insights.progressed):
            signal.connect(self._list)
        self._tagging.names_changed.connect(self.viewport().update)
        self._list()

    def colour_of(self, line: Line) -> QColor | None:
        if line.facet is Facet.CLASSES:
            return class_colour(self._counts.counts[line.facet].numbers.get(line.text), line.text)
        if line.facet is Facet.FINDINGS:
            return colour(Code(line.text).severity)
        return self._tagging.colour_of(line.text) if line.facet is Facet.TAGS and line.text else None

    def _of(self, facet: Facet) -> Iterator[Line]:
        counts, chosen = self._counts.counts[facet], self._filtering.chosen(facet)
        if facet is Facet.FILES and len(counts.values) == len(self._counts.counts[Facet.SPLITS].values) and not chosen:
            return  # Each is a split.
        values, limit = counts.values, _FOLDED.get(facet, _USUALLY_FOLDED)
        foldable = len(values) > limit + 1
        folded = foldable and facet not in self._unfolded
        names = list(islice((each for each in values if values[each]), limit)) if folded else list(values)
        for name in dict.fromkeys([*names, *chosen]):
            yield Line(LineKind.VALUE, facet, name, values.get(name, 0), name in chosen, counts.shared)
        if counts.left_out and not folded:
            yield Line(LineKind.NOTE, facet, self.tr("and {0:,} smaller ones").format(counts.left_out))
        if foldable:
            more = self.tr("Show {0:,}" if counts.left_out else "Show all {0:,}").format(len(values))
            yield Line(LineKind.MORE, facet, more if folded else self.tr("Show fewer"))
        insights = self._insights
        if facet is Facet.FINDINGS and not insights.checked:
            busy = insights.progress is not None and insights.wants_health
            yield (
                Line(LineKind.NOTE, facet, self.tr("Checking…"))
                if busy
                else Line(LineKind.CHECK, facet, self.tr("Run the check"))
            )
        elif facet is Facet.FINDINGS and not values:
            yield Line(LineKind.NOTE, facet, self.tr("See Health" if insights.findings else "None"))
        elif facet is Facet.TAGS and not values:
            yield Line(LineKind.NOTE, facet, self.tr("Press 1 to 9 to tag"))

    def _list(self) -> None:
        lines: list[Line] = []
        for facet in Facet:
            if own := list(self._of(facet)):
                lines += [Line(LineKind.NOTE, facet, "")] if lines else []
                lines += [Line(LineKind.HEADING, facet, facet_title(facet)), *own]
        model = self.lines
        if len(lines) == len(model.lines):
            if lines != model.lines:
                model.lines = lines
                self.viewport().update()
            return
        scrolled, row = self.verticalScrollBar().value(), self.currentIndex().row()
        model.beginResetModel()
        current, model.lines = model.lines[row][:3] if row >= 0 else None, lines
        model.endResetModel()
        self.setCurrentIndex(model.index(next((n for n, line in enumerate(lines) if line[:3] == current), -1)))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _act(self, index: QModelIndex) -> None:
        line = self.lines.lines[index.row()]
        if line.kind is LineKind.VALUE:
            self._filtering.toggle(line.facet, line.text)
        elif line.kind is LineKind.MORE:
            self._unfolded ^= {line.facet}
            self._list()
        elif line.kind is LineKind.CHECK:
            self._insights.check_now()

    def showEvent(self, event: QShowEvent) -> None:
        self._counts.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._counts.watch(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._act(self.currentIndex())
        else:
            super().keyPressEvent(event)
