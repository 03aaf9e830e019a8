"""A line that says how far the scan or the check has come, and lets the user stop it."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QWidget

from ..widgets.banner import Banner, Tone
from ..widgets.basics import ShrinkingLabel, button, column, described, row
from .state import Insights


class ProgressStrip(QWidget):
    def __init__(self, insights: Insights, for_health: bool = False) -> None:
        super().__init__()
        self._insights, self._for_health = insights, for_health
        self.text = ShrinkingLabel(muted=True)
        self._bar = described(QProgressBar(), self.tr("Progress"), self.tr("How much has been read"))
        self._bar.setFixedWidth(160)
        self.stop = button(self.tr("Stop"), self.tr("Stop here, and keep the results so far"), insights.stop)
        self._running, self.banner = QWidget(), Banner(closable=False)
        self._running.setLayout(row(self._bar, self.text, None, self.stop, spacing=10))
        column(self, self._running, self.banner)
        insights.progressed.connect(self._update)
        self._update()

    def _update(self) -> None:
        insights, progress = self._insights, self._insights.progress
        done = insights.checked if self._for_health else insights.scanned
        if done or self.parentWidget():  # With no parent yet, it would be shown as a window of its own.
            self.setHidden(done)
        self._running.setHidden(progress is None)
        if insights.failure:
            again = self.tr("Try again"), insights.resume
            self.banner.say(insights.failure.message, Tone.ERROR, again, insights.failure.details)
        elif insights.stopped:
            text = self.tr("Stopped. The results cover only a part of the records.")
            self.banner.say(text, Tone.WARNING, (self.tr("Go on"), insights.resume))
        else:
            self.banner.hide()
        if progress is not None:
            self._bar.setRange(0, 100 if progress.total else 0)
            self._bar.setValue(100 * progress.done // (progress.total or 1))
            stages = {
                "Indexing": self.tr("Indexing the files…"),
                "Scanning": self.tr("Reading features and image headers. The results are not complete yet."),
                "Decoding images": self.tr("Decoding every image. More findings may follow."),
                "Verifying checksums": self.tr("Verifying every checksum. More findings may follow."),
            }
            self.text.setText(stages.get(progress.stage, self.tr("Working…")))
