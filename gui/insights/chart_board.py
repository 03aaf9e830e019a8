"""Charts side by side."""

from __future__ import annotations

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
from .bar_chart import ChartCard
from .filtering import CLASSES, Rule


class ChartBoard(QScrollArea):
    """Cards in columns. Each is made once and used again, since plots are slow to make and risky to destroy."""

    chosen = Signal(object, object)
    """The rule's source, and the `Rule`."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__()
        self.cards: dict[Topic, ChartCard] = {}
        self.key = ""
        self._body = QWidget()
        across = QHBoxLayout(self._body)
        across.setContentsMargins(0, 0, 0, 0)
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
        self._drawn: dict[Topic, Chart] = {}
        self._drawing = QTimer(self, interval=10, singleShot=True)
        self._drawing.setObjectName("drawing")
        self._drawing.timeout.connect(self._draw_next)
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
        self.key, self._wanted = key, [chart for chart in charts if chart.bars]
        self._draw_next()

    def _draw_next(self) -> None:
        waiting = [chart for chart in self._wanted if self._drawn.get(chart.topic) != chart]
        with going_first():
            for chart in waiting[:1]:
                if chart.topic not in self.cards:
                    self.cards[chart.topic] = self._spare.pop() if self._spare else ChartCard(self._body)
                    self.cards[chart.topic].chosen.connect(partial(self._choose, chart.topic))
                self.cards[chart.topic].show_chart(chart, self._title(chart.topic), self._series(chart))
                self._drawn[chart.topic] = chart
            self._arrange()
        if waiting[1:]:
            self._drawing.start()

    def _arrange(self) -> None:
        shown, heights = [chart.topic for chart in self._wanted if chart.topic in self._drawn], [0] * len(self._columns)
        for topic, card in self.cards.items():
            if topic not in shown:
                card.hide()
            for each in self._columns:
                each.removeWidget(card)
        for card in (self.cards[topic] for topic in shown):
            shortest = heights.index(min(heights))
            heights[shortest] += card.plot.minimumHeight() + 50
            self._columns[shortest].insertWidget(self._columns[shortest].count() - 1, card)
            card.show()

    def _choose(self, topic: Topic, bar: Bar) -> None:
        source = CLASSES if topic is Topic.CLASSES else f"{topic} {self.key}"
        name = self.key if topic is Topic.VALUES else f"{self.key} {self._title(topic).lower()}".strip()
        self.chosen.emit(source, Rule(f"{name}: {bar.label[:80]}", bar.condition))

    def _series(self, chart: Chart) -> tuple[str, ...]:
        if chart.topic is Topic.JOINTS:
            return self.tr("visible"), self.tr("hidden"), self.tr("unlabelled")
        return tuple(name or self.tr("no split") for name in chart.series)

    def _title(self, topic: Topic) -> str:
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
        }[topic]
