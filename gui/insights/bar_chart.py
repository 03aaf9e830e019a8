"""One chart, whose bars answer the mouse and the keyboard."""

from __future__ import annotations

import html
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLabel, QWidget

from ...core.catalog.charts import Bar, Chart, Topic
from ..look.tokens import MARGIN, SERIES_COLOURS, VISIBILITY_COLOURS
from ..runtime.plotting import pg
from ..widgets.basics import ShrinkingLabel, column, described, keeping_arrows, label, row, surface

_PLOT_HEIGHT = 170
_LABEL_WIDTH = 150
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


def _colours_of(chart: Chart) -> list[str]:
    colours = VISIBILITY_COLOURS if chart.topic is Topic.JOINTS else SERIES_COLOURS
    return list(islice(cycle(colours), len(chart.series)))


class BarPlot(pg.PlotWidget):  # type: ignore[misc]
    """Bars of numbers stand on an axis; bars of names lie, so that the names can be read."""

    pointed = Signal(object)
    """The `Bar` under the mouse or the keyboard's cursor, or None."""
    chosen = Signal(object, int)
    """The `Bar`, and the place of the series whose part of it was meant."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.bars: tuple[Bar, ...] = ()
        self._spans = np.empty((0, 2))
        self._ends = np.empty((0, 1))
        self._lying, self._top = False, 1.0
        self._current: int | None = None
        self._shade = pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0], pen=(0, 0, 0, 0), brush=(128, 128, 128, 60))
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(maxTickLevel=0, tickLength=3)
            self.getAxis(side).enableAutoSIPrefix(False)

    def show_chart(self, chart: Chart) -> None:
        self.clear()
        self.bars, self._current = chart.bars, None
        self._lying = lying = all(bar.span is None for bar in chart.bars)
        spans = [bar.span or (place - 0.5, place + 0.5) for place, bar in enumerate(chart.bars)]
        # So far from zero, a float cannot tell the bars of an int64 apart, and they are simply put side by side.
        shifted = bool(spans) and abs(spans[0][0]) > 1e12
        self._spans = np.array([(n, n + 1) for n in range(len(spans))] if shifted else spans, float).reshape(-1, 2)
        counts = np.array([bar.counts for bar in chart.bars], float).reshape(-1, len(chart.series))
        totals = counts.sum(axis=1)
        self._top = max(totals.max(initial=0), 1) * 1.05
        # A count of one among millions is often the one that is wanted, so it stays in sight.
        counts *= np.maximum(1, self._top / 80 / np.maximum(totals, 1))[:, None]
        gap = np.diff(self._spans).ravel() * (0.14 if lying else 0.06)
        self.addItem(self._shade)
        self._ends = counts.cumsum(1)
        for colour, base, top in zip(_colours_of(chart), (self._ends - counts).T, self._ends.T, strict=True):
            corners = self._corners(self._spans[:, 0] + gap, self._spans[:, 1] - gap, base, top)
            if len(counts):
                self.addItem(pg.BarGraphItem(**corners, pen=(0, 0, 0, 0), brush=colour))
        self._point_at(None)
        self._lay_out_axes(chart, shifted)

    def _corners(self, low: object, high: object, base: object, top: object) -> dict[str, object]:
        names = ("y0", "y1", "x0", "x1") if self._lying else ("x0", "x1", "y0", "y1")
        return dict(zip(names, (low, high, base, top), strict=True))

    def _lay_out_axes(self, chart: Chart, shifted: bool) -> None:
        metrics, middles = self.fontMetrics(), self._spans.mean(axis=1).tolist()
        places, counts = (self.getAxis(side) for side in (("left", "bottom") if self._lying else ("bottom", "left")))
        step = next(n * 10**power for power in range(19) for n in (1, 2, 5) if n * 10**power * 5 >= self._top)
        counts.setTicks([[(value, f"{value:,}") for value in range(0, int(self._top) + 1, step)]])
        names = [" ".join(bar.label.split()) or '""' for bar in chart.bars]
        low, high = (self._spans[0, 0], self._spans[-1, 1]) if chart.bars else (0, 1)
        if self._lying:
            names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _LABEL_WIDTH) for name in names]
            places.setTicks([list(zip(middles, names, strict=True))])
            self.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 14)
            self.setFixedHeight(len(names) * (metrics.height() + 2) + 34)
            self.setRange(xRange=(0, self._top), yRange=(low, high), padding=0.005)
        else:
            single = all(" … " not in name for name in names)
            marks = list(zip(middles if single else self._spans[:, 0], (n.split(" … ")[0] for n in names), strict=True))
            room = 340 // (max(metrics.horizontalAdvance(text) for _, text in marks) + 12) or 1
            places.setTicks([marks[:: -(-len(marks) // room)]] if single or shifted else None)
            self.getAxis("left").setWidth(metrics.horizontalAdvance(f"{int(self._top):,}") + 14)
            self.setFixedHeight(_PLOT_HEIGHT)
            spare = (high - low) * 2 * (len(names) == 1)
            self.setRange(xRange=(low - spare, high + spare), yRange=(0, self._top), padding=0.01)
        self.getViewBox().invertY(self._lying)

    def _place_and_count(self, event: QMouseEvent) -> tuple[float, float]:
        point = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        return (point.y(), point.x()) if self._lying else (point.x(), point.y())

    def _choose(self, index: int, count: float = 0) -> None:
        """Beyond either end of a bar, the nearest part is meant."""
        ends = self._ends[index]
        part = min(ends.searchsorted(max(count, 0), "right"), ends.searchsorted(ends[-1]))
        self.chosen.emit(self.bars[index], int(part))

    def _index_at(self, event: QMouseEvent) -> int | None:
        place, _ = self._place_and_count(event)
        inside = np.flatnonzero((self._spans[:, 0] <= place) & (place < self._spans[:, 1]))
        return int(inside[0]) if len(inside) else None

    def centre_of(self, index: int, share: float = 0.5) -> QPointF:
        """At this share of the way along the axis of counts."""
        place, height = self._spans[index].mean(), self._top * share
        point = QPointF(height, place) if self._lying else QPointF(place, height)
        return QPointF(self.mapFromScene(self.getViewBox().mapViewToScene(point)))

    def _point_at(self, index: int | None) -> None:
        self._current = index
        self._shade.setVisible(index is not None)
        if index is not None:
            self._shade.setOpts(**self._corners(self._spans[[index], 0], self._spans[[index], 1], [0], [self._top]))
        self.setCursor(Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor)
        self.pointed.emit(None if index is None else self.bars[index])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event)) != self._current:
            self._point_at(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._index_at(event)) is not None:
            self._choose(index, self._place_and_count(event)[1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._point_at(0 if self.bars else None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.bars and event.key() in _STEPS:
            self._point_at(((self._current or 0) + _STEPS[Qt.Key(event.key())]) % len(self.bars))
        elif self._current is not None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self._current)
        else:
            event.ignore()


class ChartCard(QWidget):
    chosen = Signal(object)
    """The `Bar`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        surface(self, "card")
        self._series: tuple[str, ...] = ()
        self._note = ""
        self.title, self.caption, self._legend = label(scale=1.02), ShrinkingLabel(muted=True), QLabel()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setWordWrap(True)
        self.plot = keeping_arrows(BarPlot())
        self.plot.pointed.connect(self._describe)
        self.plot.chosen.connect(self._choose)
        column(self, row(self.title, None, self.caption), self.plot, self._legend, margin=MARGIN)

    def show_chart(self, chart: Chart, title: str, series: tuple[str, ...]) -> None:
        self._series, shown = series, len(chart.bars)
        self._note = self.tr("the {0:,} commonest of {1:,}").format(shown, shown + chart.left_out) * bool(
            chart.left_out
        )
        self.title.setText(title)
        described(self.plot, title, self.tr("Click a bar, or use the arrow keys and Enter, to see its records"))
        self.plot.show_chart(chart)
        swatches = (
            f"<nobr><span style='color:{colour}'>■</span> {html.escape(name[:40])}</nobr>"
            for name, colour in zip(series, _colours_of(chart), strict=True)
        )
        self._legend.setText(" &nbsp; ".join(swatches))
        self._legend.setVisible(len(series) > 1)

    def _choose(self, bar: Bar, part: int) -> None:
        if bar.parts:
            bar = replace(bar, label=f"{bar.label}, {self._series[part]}", condition=bar.parts[part])
        self.chosen.emit(bar)

    def _describe(self, bar: Bar | None) -> None:
        if bar is None:
            self.caption.setText(self._note)
            return
        parts = [f"{name} {count:,}" for name, count in zip(self._series, bar.counts, strict=True) if count]
        self.caption.setText(f"{bar.label[:80]}:  {', '.join(parts) if len(self._series) > 1 else f'{bar.count:,}'}")
