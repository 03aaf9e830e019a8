"""Long arrays and sound as curves, waveforms and heat maps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QCheckBox, QComboBox

from ...core.sample import Array
from ...core.schema.schema import Content
from ..overlays.colours import class_colour
from ..runtime.plotting import pg
from ..runtime.task import Task
from ..widgets.basics import ShrinkingLabel, column, described, row
from .view import RecordView

_MAX_CURVES = 8
_MAX_CURVE_POINTS = 8000
_MAX_MAP_SIDE = 4096


@dataclass(frozen=True, eq=False)
class _Series:
    values: Array
    rate: int | None = None

    @property
    def table(self) -> Array:
        """Steps x columns."""
        values = np.atleast_1d(np.squeeze(self.values))
        return values.reshape(len(values), -1)


@dataclass(frozen=True, eq=False)
class _Drawing:
    series: _Series
    low: float
    high: float
    heat: Array | None


def _prepare(series: _Series, as_map: bool) -> _Drawing:
    table = series.table
    finite = table[np.isfinite(table)] if table.dtype.kind == "f" else table
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    steps = [slice(None, None, -(-side // _MAX_MAP_SIDE)) for side in table.shape]
    return _Drawing(series, low, high, table[steps[0], steps[1]].astype(np.float32) if as_map else None)


def envelope(values: Array, start: int, stop: int) -> tuple[Array, Array]:
    """The points to draw for a stretch of a curve. Where there are too many, each run gives its lowest and highest."""
    part, run = values[start:stop], -(-(stop - start) * 2 // _MAX_CURVE_POINTS)
    if run <= 2:
        return np.arange(start, start + len(part)), part.astype(np.float64)
    starts = np.arange(0, len(part), run)
    peaks = np.stack([np.fmin.reduceat(part, starts), np.fmax.reduceat(part, starts)], axis=1)
    return np.repeat(starts + start, 2), peaks.ravel().astype(np.float64)


class PlotView(RecordView):
    def __init__(self) -> None:
        super().__init__()
        self.choice = described(QComboBox(), self.tr("Feature"), self.tr("The feature to plot"))
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.as_map = described(
            QCheckBox(self.tr("Heat map")), self.tr("Heat map"), self.tr("Colours in place of curves")
        )
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setAccessibleName(self.tr("Plot"))
        self.plot.setAccessibleDescription(self.tr("The wheel zooms, and dragging pans"))
        self.readout = ShrinkingLabel(muted=True)
        self.heat = pg.ImageItem(colorMap="viridis")
        self.curves = [pg.PlotCurveItem(connect="finite") for _ in range(_MAX_CURVES)]
        for item in (self.heat, *self.curves):
            self.plot.addItem(item)
        self._series: dict[str, _Series] = {}
        self._drawing: _Drawing | None = None
        self._preparing = Task(self)
        self._preparing.succeeded.connect(self._draw)
        self.choice.activated.connect(self._on_choice)
        self.as_map.clicked.connect(self._start)
        self.plot.getViewBox().sigXRangeChanged.connect(self._draw_curves)
        self.plot.scene().sigMouseMoved.connect(self._on_pointer)
        top = row(self.choice, self.as_map)
        top.setStretch(0, 1)
        column(self, top, self.plot, self.readout)

    def show_content(self, content: Content) -> None:
        sample, chosen = content.sample, self.choice.currentText()
        arrays = sorted(sample.arrays.items(), key=lambda pair: -pair[1].size)
        self._series = {sound.key: _Series(sound.samples, sound.rate) for sound in sample.sounds if sound.samples.size}
        self._series |= {key: _Series(array) for key, array in arrays if array.size and array.dtype.kind in "fiub"}
        self.choice.clear()
        self.choice.addItems(list(self._series))
        if chosen in self._series:
            self.choice.setCurrentText(chosen)
            self._start()
        else:
            self._on_choice()

    def point_out(self, keys: frozenset[str]) -> None:
        if key := next((key for key in self._series if key in keys), ""):
            self.choice.setCurrentText(key)
            self._on_choice()

    def _on_choice(self) -> None:
        self.as_map.setChecked(False)
        self._start()

    def _start(self) -> None:
        series = self._series.get(self.choice.currentText())
        self.plot.setVisible(series is not None)
        if series is not None:
            columns = series.table.shape[1]
            self.as_map.setEnabled(1 < columns <= _MAX_CURVES)
            self.as_map.setChecked(columns > _MAX_CURVES or (columns > 1 and self.as_map.isChecked()))
            as_map = self.as_map.isChecked()
            self._preparing.start_next(lambda job: _prepare(series, as_map))

    def _draw(self, drawing: _Drawing) -> None:
        self._drawing = drawing
        steps, columns = drawing.series.table.shape
        is_map, rate = drawing.heat is not None, drawing.series.rate
        self.heat.setVisible(is_map)
        self.plot.invertY(is_map)
        self.plot.getAxis("bottom").setScale(1 / rate if rate and not is_map else 1)
        self.plot.setLabel("bottom", self.tr("column") if is_map else self.tr("seconds") if rate else self.tr("index"))
        self.plot.setMouseEnabled(x=True, y=is_map)
        if is_map:
            self.heat.setImage(drawing.heat, levels=(drawing.low, max(drawing.high, np.nextafter(drawing.low, np.inf))))
            self.heat.setRect(QRectF(0, 0, columns, steps))
            self.plot.setRange(xRange=(0, columns), yRange=(0, steps), padding=0)
        else:
            self.plot.setRange(xRange=(0, max(steps - 1, 1)), yRange=(drawing.low, drawing.high))
        self._draw_curves()
        self.readout.setText(self._facts(drawing))

    def _facts(self, drawing: _Drawing) -> str:
        values = drawing.series.values
        shape = " × ".join(map(str, values.shape or (1,)))
        return self.tr("{0}, {1}, from {2:.5g} to {3:.5g}").format(shape, values.dtype, drawing.low, drawing.high)

    def _draw_curves(self) -> None:
        if self._drawing is None:
            return
        table, (left, right) = self._drawing.series.table, self.plot.viewRange()[0]
        start, stop = (min(max(int(edge), 0), len(table)) for edge in (left - 1, right + 2))
        count = table.shape[1] if self._drawing.heat is None else 0
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < count)
            if index < count:
                colour = self.palette().highlight().color() if count == 1 else class_colour(index).darker(115)
                curve.setData(*envelope(table[:, index], start, stop), pen=colour)

    def _on_pointer(self, place: QPointF) -> None:
        if self._drawing is None:
            return
        point, table, text = self.plot.getViewBox().mapSceneToView(place), self._drawing.series.table, ""
        if self._drawing.heat is None and 0 <= (step := round(point.x())) < len(table):
            text = f"[{step}] = {', '.join(map(str, table[step]))}"
        elif self._drawing.heat is not None and 0 <= point.y() < len(table) and 0 <= point.x() < table.shape[1]:
            text = f"[{int(point.y())}, {int(point.x())}] = {table[int(point.y()), int(point.x())]!s}"
        self.readout.setText(f"{self._facts(self._drawing)}   {text}")
