"""How far a build has come: written, left out and the time that is left, above a bar of the first two."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from ..look.tokens import GAP, MARGIN
from ..widgets.basics import column, inked, label, row
from .shares_bar import Share, SharesBar


class Figure(QWidget):
    def __init__(self, ink: str = "") -> None:
        super().__init__()
        self.number, self.caption = inked(label(scale=2), ink), label(muted=True)
        column(self, self.number, self.caption, spacing=0)

    def say(self, number: str, caption: str) -> None:
        self.number.setText(number)
        self.caption.setText(caption)
        self.setVisible(bool(number))


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.written, self.left_out, self.time = Figure(), Figure("caution"), Figure()
        self.bar = SharesBar(self.tr("Progress"), GAP)
        column(self, row(self.written, self.left_out, self.time, None, spacing=4 * MARGIN), self.bar, spacing=GAP)

    def show_counts(self, written: int, left_out: int, planned: int, of_clips: bool) -> None:
        self.written.say(f"{written:,}", self.tr("written"))
        self.left_out.say(
            f"{left_out:,}" if left_out else "", self.tr("frames left out") if of_clips else self.tr("left out")
        )
        self.bar.show_shares([Share(written, "accent"), Share(left_out, "warning")], planned)

    def show_time(self, seconds: float, rate: float) -> None:
        minutes, rest = divmod(round(seconds), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
        self.time.say(clock, self.tr("left, at {0:,.0f} a second").format(rate))
