"""The line that says what is open, and how much of it is on show."""

from __future__ import annotations

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QProgressBar, QWidget

from ...core.records.example import RecordKind
from ...core.storage.files import format_bytes
from ..session import Session
from ..widgets.basics import ShrinkingLabel, button, described, keeping_arrows, row


class Header(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.split = keeping_arrows(described(QComboBox(), self.tr("Split"), self.tr("Show one split, or all")))
        self.split.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.split.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._splits = session.dataset.splits
        self.split.addItems([self.tr("All splits"), *self._splits])
        self.split.activated.connect(self._on_split)
        self.summary, self.filter = ShrinkingLabel(muted=True), ShrinkingLabel()
        self.clear = button(self.tr("Show all"), self.tr("Take the filter away"), lambda: session.set_filter(None))
        self.progress = described(QProgressBar(), self.tr("Indexing"), self.tr("You can browse while indexing goes on"))
        self.progress.setFixedWidth(130)
        self.progress.setFormat(self.tr("Indexing %p%"))
        self.setLayout(row(self.split, self.summary, None, self.filter, self.clear, self.progress, spacing=10))
        self.split.setVisible(len(self._splits) > 1)
        dataset = session.dataset
        compressions = sorted({shard.file.compression.value for shard in dataset.shards} - {"none"})
        kinds = {RecordKind.EXAMPLE: "Example", RecordKind.SEQUENCE_EXAMPLE: "SequenceExample"}
        files = self.tr("{0:,} files").format(len(dataset.shards)) if len(dataset.shards) > 1 else self.tr("1 file")
        kind = kinds.get(session.schema.kind, self.tr("not Examples"))
        self._facts = [files, format_bytes(dataset.size), *(compressions or [self.tr("uncompressed")]), kind]
        for changed in (session.grown, session.rows_changed, session.content_shown):
            changed.connect(self._update)
        self._update()

    def _on_split(self, index: int) -> None:
        self._session.set_split(self._splits[index - 1] if index else None)

    def _update(self) -> None:
        session, counts = self._session, Counter[str]()
        for shard, _ in session.dataset.spans():
            counts[shard.file.split] += shard.sound_count
        total = counts.total()
        records = self.tr("1 record") if total == 1 else self.tr("{0:,} records").format(total)
        self.summary.setText("  ·  ".join([records, *self._facts]))
        for index, split in enumerate(self._splits, 1):
            self.split.setItemText(index, f"{split or self.tr('no split')} ({counts[split]:,})")
        self.filter.setText(self.tr("{0:,} on show: {1}").format(len(session.rows), session.filter_description))
        self.filter.setVisible(session.filter is not None)
        self.clear.setVisible(session.filter is not None)
        self.progress.setVisible(session.progress is not None)
        if session.progress is not None:
            self.progress.setValue(100 * session.progress.done // (session.progress.total or 1))
