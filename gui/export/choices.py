"""The controls that say what to export, and in what form."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QGroupBox, QRadioButton

from ...core.audit.findings import Code
from ...core.convert.export_options import LEAVE_OUT, MERGE, RENUMBER, REPAIR, SHARDING_OPTIONS, SPLIT, TARGET
from ...core.convert.selection import Selection
from ...core.formats.tfrecord import TFRECORD
from ...core.schema.merging import conflicts_in
from ..insights.state import Insights
from ..preferences.language import translated
from ..session import Session
from ..widgets.basics import ShrinkingLabel, column, described, label
from ..widgets.form import Field, OptionsForm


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
        self.findings = Field(LEAVE_OUT)
        heading = label(self.tr("Leave out records with these findings:"))
        choices = self.everything, self.filtered, self._filter_text, self.marked, self.unmarked
        column(self, *choices, heading, self.findings, margin=10, spacing=6)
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
        titles = {}
        for code in map(Code, LEAVE_OUT.choices):
            found = self.tr("found: {0:,}").format(len(groups[code])) if code in groups else ""
            titles[code.value] = "  ·  ".join(filter(None, (f"{translated(code.heading)}  ({code})", found)))
        self.findings.offer(titles)

    def narrowed(self, selection: Selection) -> Selection:
        """The selection, held to the filtered or marked records if they are chosen."""
        session, only = self._session, None
        if self.filtered.isChecked():
            only = np.array(session.rows, np.int64)
        elif self.marked.isChecked():
            only = np.array(sorted(session.marked), np.int64)
        without = frozenset(session.marked if self.unmarked.isChecked() and self.unmarked.isEnabled() else ())
        return replace(selection, only=only, without=without)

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
        if any(each.isChecked() and not each.isEnabled() for each in (self.filtered, self.marked)):
            self.everything.setChecked(True)


class OutputChoice(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTitle(self.tr("Output"))
        targets = tuple(dict.fromkeys((TFRECORD, REPAIR, *TARGET.choices)))
        self.form = OptionsForm((replace(TARGET, choices=targets), RENUMBER, *SHARDING_OPTIONS))
        column(self, self.form, None, margin=10)
        self._has_splits = len(session.dataset.splits) > 1
        self._classes_clash = any(each.of_classes for each in conflicts_in(session.schema))
        if any(shard.damage for shard in session.dataset.shards):
            self.form.fields[TARGET.name].set_value(REPAIR)
        self.form.changed.connect(self._refresh)
        self._refresh()

    @property
    def target(self) -> str:
        return str(self.form.fields[TARGET.name].value())

    def _refresh(self) -> None:
        needless = [] if self._classes_clash else [RENUMBER.name]
        if not self._has_splits:
            needless.append(MERGE.name)
        elif self.form.fields[MERGE.name].value():
            needless.append(SPLIT.name)
        self.form.withhold(needless)
