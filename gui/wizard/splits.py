"""The splits that will be written, and their shares where those are the user's to choose."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from ..look.tokens import GAP, SERIES_COLOURS
from ..widgets.basics import FaultLabel, column, described, label, row
from ..widgets.flow import Flow
from .shares_bar import Share, SharesBar
from .wording import DOT

_USUAL = ("train", "val", "test")
_BAR_HEIGHT = 26


class _Percent(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 4)


class Splits(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shares: Mapping[str, float] | None = None
        self._default: Mapping[str, float] | None = None
        self._first = _USUAL[0]
        """It gets what the others leave."""
        self.boxes: dict[str, QDoubleSpinBox] = {}
        self.bar, self.counts = SharesBar(self.tr("Splits"), _BAR_HEIGHT), label(wrap=True, muted=True)
        self._boxes, self.fault = Flow(), FaultLabel()
        column(self, self.bar, self.counts, self._boxes, self.fault, spacing=GAP - 2)

    def value(self) -> Mapping[str, float] | None:
        return self._shares

    def set_value(self, shares: Mapping[str, float] | None, default: Mapping[str, float] | None) -> None:
        self._shares, self._default = shares, default
        own = list(shares or ())
        self._first, *others = _USUAL if set(own) <= set(_USUAL) and own[:1] in ([], [_USUAL[0]]) else own
        self.boxes, holders = {}, []
        for name in others:
            tip = self.tr("The share that goes to {0}. The rest goes to {1}").format(name, self._first)
            box = self.boxes[name] = described(_Percent(suffix=" %", maximum=100, singleStep=5), name, tip)
            with QSignalBlocker(box):
                box.setValue(100 * (shares or {}).get(name, 0))
            box.valueChanged.connect(self._on_typed)
            holders.append(holder := QWidget())
            holder.setLayout(line := row(label(name), box))
            line.setContentsMargins(0, 0, GAP, 0)
        self._boxes.set_items(holders)
        self.fault.say("")

    def show_planned(self, records: Mapping[str, int], are_own: bool, of_clips: bool) -> None:
        """`are_own` when the source has settled them. Of clips, a lone split can be split again."""
        total, colours = max(sum(records.values()), 1), cycle(SERIES_COLOURS)
        self.bar.show_shares([Share(n, next(colours), f"{name} {n / total:.0%}") for name, n in records.items()])
        lines = [DOT.join(f"{name} {count:,}" for name, count in records.items())]
        lines += [self.tr("These are the source's own splits.")] * are_own
        lines += [self.tr("A clip stays in one split.")] * (of_clips and not are_own and len(records) > 1)
        self.counts.setText("\n".join(lines))
        self._boxes.setVisible(
            not are_own or bool(self._shares and not self._default) or (of_clips and len(records) == 1)
        )

    def _on_typed(self) -> None:
        others = {name: round(box.value() / 100, 6) for name, box in self.boxes.items() if box.value()}
        rest = round(1 - sum(others.values()), 6)
        self.fault.say(self.tr("Together they are more than 100%.") if rest < 0 else "")
        plain = not others and self._default is None
        self._shares = None if plain else {self._first: max(rest, 0)} | others
        self.changed.emit()
