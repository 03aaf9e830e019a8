"""The controls that say what to export, and in what form."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGroupBox,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
)

from ...core.audit.findings import WITHOUT_ROWS, Code
from ...core.convert.resharding import Sharding
from ...core.convert.selection import Selection
from ...core.formats.tfrecord import TFRECORD
from ...core.output.options import COMPRESSION, SEED, SHARDS, SPLIT
from ...core.records.record_file import Compression
from ..insights.state import Insights
from ..preferences.language import translated
from ..session import Session
from ..widgets.basics import ShrinkingLabel, column, described, label, plain_tip
from ..widgets.form import Field

REPAIR = "repair"


class RecordChoice(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTitle(self.tr("Records"))
        self._session = session
        self.everything = described(QRadioButton(), self.tr("All records"), self.tr("Every record that can be read"))
        self.filtered = described(
            QRadioButton(), self.tr("Filtered records"), self.tr("The records that the filter and the split leave")
        )
        self.marked = described(QRadioButton(), self.tr("Marked records"), self.tr("Only the records that you marked"))
        self.unmarked = described(
            QCheckBox(), self.tr("Leave out the marked records"), self.tr("Skip the records that you marked")
        )
        self._filter_text = ShrinkingLabel(muted=True)
        self.findings = described(
            QListWidget(),
            self.tr("Findings to leave out"),
            self.tr("The health check runs first, and records with a ticked finding are listed and left out"),
        )
        self.findings.setSpacing(2)
        for code in (each for each in Code if each not in WITHOUT_ROWS):
            item = QListWidgetItem(self.findings)
            item.setData(Qt.ItemDataRole.UserRole, code.value)
            item.setToolTip(plain_tip(translated(code.fix)))
            item.setCheckState(Qt.CheckState.Unchecked)
        heading = label(self.tr("Leave out records with these findings:"))
        choices = self.everything, self.filtered, self._filter_text, self.marked, self.unmarked
        column(self, *choices, heading, self.findings, margin=10, spacing=6)
        self._was_filtered = False
        self.everything.setChecked(True)
        self.marked.toggled.connect(self._refresh)
        for signal in (session.grown, session.rows_changed, session.marks_changed):
            signal.connect(self._refresh)
        session.shared(Insights).health_changed.connect(self._count_findings)
        self._count_findings()
        self._refresh()

    def _count_findings(self) -> None:
        """The check is not started for this, but what it has found is told."""
        groups = self._session.shared(Insights).findings.groups()
        for item in map(self.findings.item, range(self.findings.count())):
            code = Code(item.data(Qt.ItemDataRole.UserRole))
            found = self.tr("found: {0:,}").format(len(groups[code])) if code in groups else ""
            item.setText("  ·  ".join(filter(None, (f"{translated(code.heading)}  ({code})", found))))

    def selection(self) -> Selection:
        session, only = self._session, None
        if self.filtered.isChecked():
            only = np.array(session.rows, np.int64)
        elif self.marked.isChecked():
            only = np.array(sorted(session.marked), np.int64)
        items = [self.findings.item(row) for row in range(self.findings.count())]
        codes = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() is Qt.CheckState.Checked]
        without = frozenset(session.marked if self.unmarked.isChecked() and self.unmarked.isEnabled() else ())
        return Selection(only=only, without=without, findings=codes)

    def _refresh(self) -> None:
        session, marks = self._session, len(self._session.marked)
        is_filtered = session.filter is not None or session.split is not None
        self.everything.setText(self.tr("All ({0:,})").format(session.dataset.sound_count))
        self.filtered.setText(
            self.tr("Filtered ({0:,})").format(len(session.rows))
            if is_filtered
            else self.tr("Filtered (no filter is set)")
        )
        self._filter_text.setText("  ·  ".join(filter(None, (session.split, session.filter_description))))
        self._filter_text.setVisible(bool(self._filter_text.text()))
        self.marked.setText(self.tr("Marked ({0:,})").format(marks))
        self.unmarked.setText(self.tr("Leave out the marked ({0:,})").format(marks))
        # A split that is still being indexed would go out incomplete.
        self.filtered.setEnabled(is_filtered and session.dataset.indexed)
        self.marked.setEnabled(marks > 0)
        self.unmarked.setEnabled(marks > 0 and not self.marked.isChecked())
        can_filter = is_filtered and session.dataset.indexed
        if can_filter != self._was_filtered:
            self._was_filtered = can_filter
            (self.filtered if can_filter else self.everything).setChecked(True)
        if self.marked.isChecked() and not marks:
            self.everything.setChecked(True)


class FormChoice(QGroupBox):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTitle(self.tr("Output"))
        targets = {
            TFRECORD: (self.tr("TFRecord"), self.tr("New shards. Each record stays byte for byte as it is.")),
            REPAIR: (
                self.tr("Repaired copy"),
                self.tr("Each file again under its own name, with every record that can be saved."),
            ),
            "images": (self.tr("Image folders"), self.tr("A folder for each class. Stored files are not re-encoded.")),
            "jsonl": (self.tr("JSON Lines"), self.tr("A line for each record, with images and other bytes in base64.")),
            "csv": (self.tr("CSV"), self.tr("A row for each record, with images and other bytes in files beside it.")),
            "coco": (self.tr("COCO"), self.tr("The images, and an annotations.json with boxes, keypoints and masks.")),
            "recordio": (self.tr("MXNet RecordIO"), self.tr("A .rec and an .idx with each image and its label.")),
        }
        self._hints = {name: hint for name, (_, hint) in targets.items()}
        self.format = described(QComboBox(), self.tr("Format"), self.tr("What to write"))
        for name, (title, _) in targets.items():
            self.format.addItem(title, name)
        self._hint = label(wrap=True, muted=True)
        self.merge = described(QCheckBox(self.tr("Merge the splits")), self.tr("Merge"), self.tr("Join all into one"))
        self.shuffle = described(
            QCheckBox(self.tr("Shuffle")), self.tr("Shuffle"), self.tr("Shuffle the records across each whole split")
        )
        self.split, self.shards, self.seed, self.compression = map(Field, (SPLIT, SHARDS, SEED, COMPRESSION))
        described(self.split.control, self.tr("New splits"), self.tr("Share all records out again, as NAME=SHARE"))
        if isinstance(self.split.control, QComboBox) and (line := self.split.control.lineEdit()):
            line.setPlaceholderText(self.tr("Keep as they are"))
        self._has_splits = len(session.dataset.splits) > 1
        self._form = form = QFormLayout(self)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(self.tr("&Format"), self.format)
        form.addRow(self._hint)
        form.addRow(self.tr("New splits"), self.split)
        form.addRow("", self.merge)
        form.addRow(translated(SHARDS.label), self.shards)
        form.addRow("", self.shuffle)
        form.addRow(translated(SEED.label), self.seed)
        form.addRow(translated(COMPRESSION.label), self.compression)
        if any(shard.damage for shard in session.dataset.shards):
            self.format.setCurrentIndex(self.format.findData(REPAIR))
        self.format.currentIndexChanged.connect(self._refresh)
        self.merge.toggled.connect(self.split.setDisabled)
        self._refresh()

    @property
    def target(self) -> str:
        return str(self.format.currentData())

    def sharding(self) -> Sharding:
        """Raises StudioError for a value that cannot be used. Controls that are hidden do not count."""
        compression = Compression(str(self.compression.value()))
        if self.target != TFRECORD:
            return Sharding(compression=compression)
        merge = self.merge.isChecked()
        split = {} if merge else SPLIT.parse(self.split.value()) or {}
        shards, seed = SHARDS.parse(self.shards.value()), SEED.parse(self.seed.value())
        return Sharding(shards, merge, split, self.shuffle.isChecked(), seed, compression)

    def _refresh(self) -> None:
        self._hint.setText(self._hints[self.target])
        for control in (self.split, self.shards, self.shuffle, self.seed):
            self._form.setRowVisible(control, self.target == TFRECORD)
        self._form.setRowVisible(self.merge, self.target == TFRECORD and self._has_splits)
        self._form.setRowVisible(self.compression, self.target in (TFRECORD, REPAIR))
        self.changed.emit()
