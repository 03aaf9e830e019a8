"""The bar that says what is open and what is amiss with its files, and holds the split and the filter."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from ..filters.box import FilterBox
from ..filters.wording import value_title
from ..insights.filter import Facet
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.icons import with_icon
from ..look.tokens import BAR_HEIGHT, GAP, MARGIN, TIGHT
from ..session import Session
from ..widgets.basics import (
    ShrinkingLabel,
    bold,
    described,
    literal_title,
    plain_tip,
    row,
    segments,
    surface,
    with_title,
)

_NAME_WIDTH = 200
# With more splits than fit in this, the facets choose one, and it shows as a chip.
_SPLITS_WIDTH = 190


class Header(QWidget):
    health_requested = Signal()

    def __init__(self, session: Session, tools: QWidget) -> None:
        super().__init__()
        self._session, self._filtering, self._splits = session, session.shared(Filtering), session.dataset.splits
        self.name, self.box, self.tools, self._gap = bold(ShrinkingLabel()), FilterBox(session), tools, QWidget()
        self.name.setText(session.dataset.name)
        self.name.setMaximumWidth(_NAME_WIDTH)
        self.warning = described(QToolButton(), self.tr("Faults in the files"), self.tr("See them under Health"))
        with_icon(self.warning, "triangle-alert", "error", room=TIGHT).clicked.connect(self.health_requested)
        with_title(self.warning)
        self.split = segments(self.tr("Split"), self.tr("Show one split, or all"))
        titles = [self.tr("All"), *(literal_title(value_title(Facet.SPLITS, each)) for each in self._splits)]
        self._offers_splits = (
            len(titles) > 2 and self.fontMetrics().horizontalAdvance("    ".join(titles)) < _SPLITS_WIDTH
        )
        for title in titles:
            self.split.addTab(title)
        self.split.currentChanged.connect(self._on_split)
        self.box.shows_split = not self._offers_splits
        layout = row(self.name, self.warning, self.split, self.box, self._gap, tools, spacing=GAP + 2)
        layout.setContentsMargins(MARGIN, GAP - 1, MARGIN, GAP - 1)
        for stretching in (self.box, self._gap):
            layout.setStretchFactor(stretching, 1)
        for index in range(layout.count()):
            if (item := layout.itemAt(index)) is not None and item.widget() is not self._gap:
                item.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        surface(self, "bar").setLayout(layout)
        self.setMinimumHeight(BAR_HEIGHT)
        self.warning.hide()
        self._filtering.changed.connect(self._show_split)
        for signal in (session.indexed, session.shared(Insights).health_changed):
            signal.connect(self._show_faults)

    def show_controls(self, filters: bool, tools: bool) -> None:
        self.split.setVisible(filters and self._offers_splits)
        self.box.setVisible(filters)
        self._gap.setVisible(not filters)
        self.tools.setVisible(tools)

    def _on_split(self, index: int) -> None:
        self._filtering.choose(Facet.SPLITS, *self._splits[index - 1 : index] if index else ())

    def _show_split(self) -> None:
        with QSignalBlocker(self.split):
            self.split.setCurrentIndex(
                0 if self._session.split is None else self._splits.index(self._session.split) + 1
            )

    def _show_faults(self) -> None:
        dataset = self._session.dataset
        missing, damaged = self._session.missing_shards, len(dataset) - dataset.sound_count
        words = [self.tr("Shards missing")] if missing else []
        words += [self.tr("{0:,} damaged").format(damaged)] if damaged else []
        self.warning.setText("  ·  ".join(words))
        self.warning.setToolTip(plain_tip("\n".join([*missing[:8], self.tr("See them under Health")])))
        self.warning.setVisible(bool(words))
