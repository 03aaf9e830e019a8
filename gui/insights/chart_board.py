"""Charts side by side."""

from __future__ import annotations

import html
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ...core.catalog.charts import Bar, Chart, Topic
from ...core.run.jobs import going_first
from ..look.tokens import GAP, MARGIN
from ..runtime.task import pause
from ..widgets.basics import column, label, surface
from .bar_chart import ChartCard
from .chart_facts import as_fact, without_tail
from .filter import Facet, Rule

_Slot = tuple[Topic, str]
_FACT = "<tr><td style='white-space:pre'><b>{}</b>   </td><td>{}</td></tr>"


def _slot(chart: Chart) -> _Slot:
    return chart.topic, chart.part


class ChartBoard(QScrollArea):
    """Cards in columns. Each is made once and used again, since plots are slow to make and risky to destroy."""

    chosen = Signal(object, object)
    """The rule's source, and the `Rule`."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__()
        self.cards: dict[_Slot, ChartCard] = {}
        self.key = ""
        self._body = QWidget()
        self.facts, self._facts_card = label(wrap=True), surface(QWidget(), "card")
        self.facts.setTextFormat(Qt.TextFormat.RichText)
        self.facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column(self._facts_card, self.facts, margin=MARGIN)
        across = QHBoxLayout()
        column(self._body, self._facts_card, across, spacing=GAP).setStretchFactor(across, 1)
        self._facts_card.hide()
        self._columns = [QVBoxLayout() for _ in range(columns)]
        for each in self._columns:
            each.addStretch(1)
            across.addLayout(each, 1)
        self.setAccessibleName(name)
        self.setWidget(self._body)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._wanted: list[Chart] = []
        self._drawn: dict[_Slot, Chart] = {}
        self._drawing = pause(self, 10, self._draw_next)
        self._spare: list[ChartCard] = []
        self._making = QTimer(self, interval=80)
        self._making.timeout.connect(self._make_spare)
        self._making.start()

    def _make_spare(self) -> None:
        """One at a time while the scan runs, or the window would stand still when the first charts arrive."""
        if self.cards or len(self._spare) >= 3 * len(self._columns) - 1:
            self._making.stop()
            return
        with going_first():
            self._spare.append(ChartCard(self._body))
            self._spare[-1].hide()

    def show_charts(self, charts: list[Chart], key: str = "") -> None:
        """One in each turn of the event loop: all at once would hold up the window."""
        if key != self.key:
            self._drawn.clear()
        facts = [as_fact(chart) for chart in charts]
        self.key, self._wanted = (
            key,
            [without_tail(chart) for chart, fact in zip(charts, facts, strict=True) if fact is None],
        )
        rows = [
            _FACT.format(html.escape(self._title(chart)), html.escape(fact))
            for chart, fact in zip(charts, facts, strict=True)
            if fact
        ]
        self.facts.setText(f"<table cellspacing='0' cellpadding='3'>{''.join(rows)}</table>")
        self._facts_card.setVisible(bool(rows))
        self._draw_next()

    def _draw_next(self) -> None:
        waiting = [chart for chart in self._wanted if self._drawn.get(_slot(chart)) != chart]
        with going_first():
            for chart in waiting[:1]:
                if (slot := _slot(chart)) not in self.cards:
                    self.cards[slot] = self._spare.pop() if self._spare else ChartCard(self._body)
                    self.cards[slot].chosen.connect(partial(self._choose, slot))
                self.cards[slot].show_chart(chart, self._title(chart), self._series(chart))
                self._drawn[slot] = chart
            self._arrange()
        if waiting[1:]:
            self._drawing.start()

    def _arrange(self) -> None:
        shown, heights = [slot for slot in map(_slot, self._wanted) if slot in self._drawn], [0] * len(self._columns)
        for slot, card in self.cards.items():
            if slot not in shown:
                card.hide()
            for each in self._columns:
                each.removeWidget(card)
        for card in (self.cards[slot] for slot in shown):
            shortest = heights.index(min(heights))
            heights[shortest] += card.plot.minimumHeight() + 50
            self._columns[shortest].insertWidget(self._columns[shortest].count() - 1, card)
            card.show()

    def _choose(self, slot: _Slot, bar: Bar) -> None:
        chart = self._drawn[slot]
        if chart.topic is Topic.CLASSES:
            self.chosen.emit(Facet.CLASSES, Rule(bar.label))
            return
        name = f"{self.key} {chart.part if chart.topic is Topic.VALUES else self._title(chart).lower()}".strip()
        self.chosen.emit(f"{chart.topic} {self.key} {chart.part}", Rule(f"{name}: {bar.label[:80]}", bar.condition))

    def _series(self, chart: Chart) -> tuple[str, ...]:
        if chart.topic is Topic.JOINTS:
            return self.tr("visible"), self.tr("hidden"), self.tr("unlabelled")
        return tuple(name or self.tr("no split") for name in chart.series)

    def _title(self, chart: Chart) -> str:
        if chart.part:
            return self.tr("Values of {0}").format(chart.part)
        return {
            Topic.CLASSES: self.tr("Class"),
            Topic.CLASS_BY_POSITION: self.tr("Class by position in the files"),
            Topic.IMAGE_SIZES: self.tr("Image size"),
            Topic.WIDTHS: self.tr("Image width"),
            Topic.HEIGHTS: self.tr("Image height"),
            Topic.FORMATS: self.tr("Image format"),
            Topic.BOXES: self.tr("Boxes in a record"),
            Topic.BOX_SIZES: self.tr("Box size (√area in pixels)"),
            Topic.JOINTS: self.tr("Joints"),
            Topic.RECORD_BYTES: self.tr("Bytes in a record"),
            Topic.VALUES: self.tr("Values"),
            Topic.MEANS: self.tr("Mean in each record"),
            Topic.LENGTHS: self.tr("Number of values"),
            Topic.BYTES: self.tr("Bytes"),
        }[chart.topic]
