"""The controls around the picture: tones, frames and the legend."""

from __future__ import annotations

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from ...core.sample import Array
from ..look.icons import with_icon
from ..widgets.basics import action, described, label, row, slider, tool_button
from .display import Levels

_FRAME_MS = 100
_LEGEND_ENTRIES = 14


class ToneBar(QWidget):
    """Which channel to show, and which values are black and white. Neither changes what the data means."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.channel_box = described(QComboBox(), self.tr("Channel"), self.tr("Show all channels, or one alone"))
        self.channel_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.channel_box.activated.connect(self.changed)
        self.black = described(
            QLineEdit(), self.tr("Black level"), self.tr("The value shown as black. Empty is automatic.")
        )
        self.white = described(
            QLineEdit(), self.tr("White level"), self.tr("The value shown as white. Empty is automatic.")
        )
        for field in (self.black, self.white):
            field.setMaximumWidth(76)
            field.editingFinished.connect(self.changed)
        self._automatic: Levels = (0, 255)
        self.setLayout(row(self.channel_box, label(self.tr("Levels")), self.black, self.white, None))

    def offer(self, pixels: Array, automatic: Levels) -> None:
        count = pixels.shape[2]
        if self.channel_box.count() != count + 1:
            colours = [self.tr("Red"), self.tr("Green"), self.tr("Blue"), self.tr("Alpha")]
            numbers = [self.tr("Channel {0}").format(index) for index in range(count)]
            self.channel_box.clear()
            self.channel_box.addItems([self.tr("All channels"), *(colours[:count] if count in (3, 4) else numbers)])
        self.channel_box.setVisible(count > 1)
        self._automatic = automatic
        for field, value in zip((self.black, self.white), automatic, strict=True):
            field.setPlaceholderText(f"{value:.5g}")

    def channel(self) -> int | None:
        return self.channel_box.currentIndex() - 1 if self.channel_box.currentIndex() > 0 else None

    def levels(self) -> Levels | None:
        if not (self.black.text() or self.white.text()):
            return None
        return _number(self.black, self._automatic[0]), _number(self.white, self._automatic[1])


def _number(field: QLineEdit, automatic: float) -> float:
    try:
        return float(field.text().replace(",", "."))
    except ValueError:
        field.clear()
        return automatic


class FrameBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.slider = slider(self.tr("Frame"), self.tr("The frame on show"), 0, 0, 0)
        self._position = label()
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(lambda: self._step(1))
        self.play = action(self, self.tr("Play"), self.tr("Play or pause the frames"), self._on_play, "P")
        self.play.setCheckable(True)
        action(self, "", self.tr("Previous frame"), lambda: self._step(-1), ",")
        action(self, "", self.tr("Next frame"), lambda: self._step(1), ".")
        self.slider.valueChanged.connect(self._show_position)
        self.setLayout(row(tool_button(self.play, "play"), self.slider, self._position))

    def set_count(self, count: int) -> None:
        self.slider.setMaximum(max(count - 1, 0))
        self._show_position()
        self.setVisible(count > 1)

    def _show_position(self) -> None:
        self._position.setText(self.tr("frame {0} of 0–{1}").format(self.slider.value(), self.slider.maximum()))

    def _step(self, amount: int) -> None:
        self.slider.setValue((self.slider.value() + amount) % (self.slider.maximum() + 1))

    def _on_play(self) -> None:
        with_icon(self.play, "pause" if self.play.isChecked() else "play")
        if self.play.isChecked():
            self._timer.start()
        else:
            self._timer.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self.play.setChecked(False)
        self._on_play()


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(self.tr("Legend"))

    def show_entries(self, entries: Sequence[tuple[QColor, str]]) -> None:
        colours = {name: colour.name() for colour, name in entries}
        chips = [
            f"<nobr><span style='color:{colour}'>■</span>&nbsp;{html.escape(name[:40])}</nobr>"
            for name, colour in colours.items()
        ]
        more = [self.tr("and {0} more").format(len(chips) - _LEGEND_ENTRIES)] if len(chips) > _LEGEND_ENTRIES else []
        self.setText(" &nbsp; ".join(chips[:_LEGEND_ENTRIES] + more))
        self.setToolTip(f"<p>{' &nbsp; '.join(chips)}</p>" if more else "")
        self.setVisible(bool(chips))
