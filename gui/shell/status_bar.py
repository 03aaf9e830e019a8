"""The line that says how much there is, how much of it is on show, and what is being worked out."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from ...core.records.counts import count_of
from ...core.records.example import RecordKind
from ...core.storage.files import format_bytes
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.tokens import GAP, MARGIN
from ..session import Session
from ..widgets.basics import ShrinkingLabel, action, described, label, row, surface, tool_button

_HEIGHT = 34
_NOTE_MS = 5000
_FETCHED_MS = 500


class StatusBar(QWidget):
    def __init__(self, session: Session, *controls: QWidget) -> None:
        super().__init__()
        self._session, self._insights, self._filtering = session, session.shared(Insights), session.shared(Filtering)
        self.summary, self.shown, self.doing = ShrinkingLabel(muted=True), label(), ShrinkingLabel(muted=True)
        self.note, self._note_ends = ShrinkingLabel(), QTimer(self, singleShot=True, interval=_NOTE_MS)
        self._note_ends.timeout.connect(lambda: self.say(""))
        self._bar = described(QProgressBar(textVisible=False), self.tr("Progress"), self.tr("You can browse meanwhile"))
        self._bar.setFixedSize(80, 6)
        stop = action(self, self.tr("Stop"), self.tr("Stop here, and keep the results so far"), self._stop)
        go_on = action(self, self.tr("Go on"), self.tr("Go on reading the records"), self._insights.resume)
        self.stop, self.go_on = tool_button(stop), tool_button(go_on)
        parts = self.summary, self.shown, self._bar, self.doing, self.stop, self.go_on, None, self.note, *controls
        surface(self, "status").setLayout(layout := row(*parts, spacing=MARGIN))
        layout.setContentsMargins(MARGIN, 0, GAP, 0)
        self.setFixedHeight(_HEIGHT)
        dataset = session.dataset
        files = self.tr("{0:,} files").format(len(dataset.shards)) if len(dataset.shards) > 1 else self.tr("1 file")
        compressions = sorted({shard.file.compression.value for shard in dataset.shards} - {"none"})
        kinds = {RecordKind.SEQUENCE_EXAMPLE: ["SequenceExample"], RecordKind.OTHER: [self.tr("not Examples")]}
        size = self.tr("{0} in all" if dataset.remote_size else "{0} on disk").format(format_bytes(dataset.size))
        self._facts = [files, size, *compressions, *kinds.get(session.schema.kind, [])]
        for signal in (session.grown, session.items_changed, session.content_shown, self._filtering.noted):
            signal.connect(self._show_counts)
        self._insights.health_changed.connect(self._show_counts)
        for signal in (session.grown, self._insights.progressed):
            signal.connect(self._show_progress)
        if dataset.remote_size:
            self._ticks = QTimer(self, interval=_FETCHED_MS)
            self._ticks.timeout.connect(self._show_counts)
            self._ticks.start()
        self._show_counts()
        self._show_progress()

    def _stop(self) -> None:
        (self._insights.stop if self._session.progress is None else self._session.indexer.stop)()

    def say(self, text: str) -> None:
        """For a few seconds, in the summary's place if there is no room for both."""
        self.note.setText(text)
        self.summary.show()
        if text:
            self.summary.setVisible(self.sizeHint().width() <= self.width())
            self._note_ends.start()

    def _show_counts(self) -> None:
        session, filtering = self._session, self._filtering
        total = max(session.dataset.sound_count - len(session.dropped), 0)
        records = self.tr("1 record") if total == 1 else self.tr("{0:,} records").format(total)
        facts = [records, *self._facts]
        if session.dataset.remote_size:
            facts = [self._remote_count() or records, *self._facts, self._fetched()]
        self.summary.setText("  ·  ".join(facts))
        words = [self.tr("{0:,} shown").format(len(session.rows))] if filtering.narrows else []
        if session.places is not None:
            words.append(self.tr("1 object" if len(session.items) == 1 else "{0:,} objects").format(len(session.items)))
        if words and filtering.is_partial:
            words.append(self.tr("so far"))
        self.shown.setText(self.tr("Filtering…") if filtering.pending else "  ·  ".join(words))
        self.shown.setHidden(not self.shown.text())

    def _remote_count(self) -> str:
        dataset = self._session.dataset
        if dataset.indexed:
            return ""
        total, estimated = count_of(dataset.shards)
        text = self.tr("{0:,} of about {1:,} records" if estimated else "{0:,} of {1:,} records")
        return text.format(len(dataset), max(round(total, 2 - len(str(total))), len(dataset)) if estimated else total)

    def _fetched(self) -> str:
        from ...core.storage.remote.blocks import fetched_since_opening
        from ...core.storage.remote.requests import is_waiting

        text = self.tr("{0} fetched, and waiting for more…" if is_waiting() else "{0} fetched")
        return text.format(format_bytes(fetched_since_opening()))

    def _show_progress(self) -> None:
        insights, indexing = self._insights, self._session.progress is not None
        progress, text = self._session.progress or insights.progress, ""
        if progress is not None:
            self._bar.setValue(100 * progress.done // (progress.total or 1))
            text = self.tr("Checking…" if insights.scanned else "Scanning…")
        elif insights.stopped or insights.failure:
            text = self.tr("Stopped. Counts, filters and findings cover only a part.")
        self.doing.setText(self.tr("Fetching…" if self._session.sampled else "Indexing…") if indexing else text)
        self._bar.setHidden(progress is None)
        # After an edit it is mostly over at once, and more than the bar would push the rest about.
        self.doing.setHidden(progress is not None and insights.catches_up)
        self.stop.setHidden(progress is None or (indexing and not self._session.sampled) or insights.catches_up)
        self.go_on.setHidden(progress is not None or not text)
