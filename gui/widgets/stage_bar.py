"""How far a job has come."""

from __future__ import annotations

from datetime import timedelta

from PySide6.QtWidgets import QProgressBar, QWidget

from ...core.run.jobs import Update
from ..look.tokens import GAP
from ..preferences.language import translated
from .basics import ShrinkingLabel, column, described

_STEPS = 1000


class StageBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = described(QProgressBar(), self.tr("Progress"), self.tr("How much of this stage is done"))
        self._stage = ShrinkingLabel()
        column(self, self.bar, self._stage, spacing=GAP)

    def start(self) -> None:
        self.bar.setRange(0, 0)
        self._stage.setText(self.tr("Starting…"))

    def show_update(self, update: Update) -> None:
        progress, total = update.progress, update.progress.total
        self.bar.setRange(0, _STEPS if total else 0)
        text = f"{translated(progress.stage)}…"
        if total:
            self.bar.setValue(_STEPS * min(progress.done, total) // total)
        if progress.seconds_left is not None:
            text = self.tr("{0}  ·  {1} left").format(
                translated(progress.stage), timedelta(seconds=round(progress.seconds_left))
            )
        self._stage.setText(text)
