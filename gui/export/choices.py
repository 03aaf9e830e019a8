"""The controls that say what to export, and in what form."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGroupBox, QRadioButton

from ...core.audit.findings import Code
from ...core.convert.export_options import LEAVE_OUT, MERGE, RENUMBER, REPAIR, SHARDING_OPTIONS, SPLIT, TARGET
from ...core.convert.selection import Selection
from ...core.formats.tfrecord import TFRECORD
from ...core.review.tags import LEFT_OUT
from ...core.schema.merging import conflicts_in
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.tokens import GAP, MARGIN
from ..preferences.language import translated
from ..selection import Selection as SelectedRecords
from ..session import Session, as_array
from ..tags.tagging import Tagging
from ..widgets.basics import button, column, described, label, row
from ..widgets.form import Field, OptionsForm


class RecordChoice(QGroupBox):
    """It changes its choice only when the user asks to export the selection."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTitle(self.tr("Records"))
        self._session, self._insights, self._filtering = session, session.shared(Insights), session.shared(Filtering)
        self._selected, self._tagging = session.shared(SelectedRecords), session.shared(Tagging)
        self.everything = described(QRadioButton(), self.tr("All records"), self.tr("Every record that can be read"))
        self.filtered = described(
            QRadioButton(), self.tr("Filtered records"), self.tr("The records that the filter and the split leave")
        )
        self.selected = described(QRadioButton(), self.tr("Selected records"), self.tr("Those selected under Browse"))
        self.left_out = described(
            QCheckBox(),
            self.tr("Skip the records that you left out"),
            self.tr("Those with the tag left-out"),
        )
        self.findings, self.findings_note = Field(LEAVE_OUT), label(wrap=True)
        self.check = button(self.tr("Run the check"), self.tr("Look for faults to leave out"), self._insights.check_now)
        self._edits_note = label(self.tr("They are written with your pending edits made."), wrap=True, muted=True)
        choices = self.everything, self.filtered, self.selected, self.left_out, self._edits_note
        layout = column(
            self, *choices, self.findings_note, self.findings, row(self.check, None), None, margin=MARGIN, spacing=GAP
        )
        layout.insertSpacing(len(choices), GAP)
        self.everything.setChecked(True)
        self.left_out.setChecked(True)
        for signal in (
            session.grown,
            session.edited,
            session.rows_changed,
            self._selected.changed,
            self._tagging.changed,
            self._filtering.noted,
        ):
            signal.connect(self._refresh)
        for signal in (self._insights.health_changed, self._insights.progressed):
            signal.connect(self._list_findings)
        self._list_findings()
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._selected.wanted_for_export:
            self._selected.wanted_for_export = False
            self.selected.setChecked(True)

    def _list_findings(self) -> None:
        insights, groups = self._insights, self._insights.findings.groups()
        found = {code: groups[code] for code in map(Code, LEAVE_OUT.choices) if code in groups}
        self.findings.offer(
            {code.value: f"{translated(code.heading)}  ({len(span):,})" for code, span in found.items()}
        )
        self.findings.setHidden(not found)
        checking = insights.progress is not None and insights.wants_health
        if found:
            text = self.tr("Leave out records with these findings:")
        elif insights.checked:
            text = self.tr("The health check found no record to leave out.")
        else:
            text = self.tr("Checking…" if checking else "The health check can find records to leave out.")
        self.findings_note.setText(text)
        self.findings_note.setForegroundRole(
            QPalette.ColorRole.WindowText if found else QPalette.ColorRole.PlaceholderText
        )
        self.check.setHidden(insights.checked or checking)

    @property
    def obstacle(self) -> str:
        """Why the chosen records are not known yet."""
        filtering = self._filtering
        if self.filtered.isChecked() and (
            filtering.pending or filtering.is_partial or not self._session.dataset.indexed
        ):
            return self.tr("The filter has not seen every record yet. Let the scan and the check finish.")
        if self.selected.isChecked() and not len(self._selected.numbers):
            return self.tr("No record is selected.")
        if not self._tagging.ready and self._tagging.may_have_stored:
            return self.tr("The tags have not been read yet, so the records that you left out are not known.")
        return ""

    def narrowed(self, selection: Selection) -> Selection:
        """The selection, held to the records that are chosen here."""
        only = None
        if self.filtered.isChecked():
            only = as_array(self._session.rows)
        elif self.selected.isChecked():
            only = self._selected.numbers
        without = self._tagging.tags[LEFT_OUT].tolist() if self.left_out.isChecked() else ()
        return replace(selection, only=only, without=without)

    def _refresh(self) -> None:
        session, narrows = self._session, self._filtering.narrows
        selected, left_out = len(self._selected.numbers), len(self._tagging.tags[LEFT_OUT])
        self.everything.setText(self.tr("All ({0:,})").format(session.dataset.sound_count - len(session.dropped)))
        self._edits_note.setVisible(bool(session.changes))
        self.filtered.setText(self.tr("Filtered ({0:,})").format(len(session.rows)))
        self.selected.setText(self.tr("Selected ({0:,})").format(selected))
        self.left_out.setText(self.tr("Skip the records that you left out ({0:,})").format(left_out))
        for each, applies in ((self.filtered, narrows), (self.selected, selected), (self.left_out, left_out)):
            each.setHidden(not (applies or (each.isChecked() and each is not self.left_out)))


class OutputChoice(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTitle(self.tr("Output"))
        targets = tuple(dict.fromkeys((TFRECORD, REPAIR, *TARGET.choices)))
        self.form = OptionsForm((replace(TARGET, choices=targets), RENUMBER, *SHARDING_OPTIONS))
        column(self, self.form, None, margin=MARGIN)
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
