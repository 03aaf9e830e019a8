"""Each feature's spec with its reason, and the means to correct it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QScrollArea, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from ...core.errors import StudioError
from ...core.records.example import Kind, parse
from ...core.records.sampling import first_payloads
from ...core.run.jobs import Job
from ...core.schema.edits.meanings import meanings_of, reinterpreted
from ...core.schema.overrides import Overrides, read_overrides, remember, write_overrides
from ...core.schema.probe import Probe
from ...core.schema.schema import Content, Schema
from ...core.schema.spec import FeatureSpec, Role
from ..runtime.task import Failure, Task
from ..session import Session
from ..widgets.banner import Banner, Tone
from ..widgets.basics import button, column, described, label, plain_tip, row
from ..widgets.dialogs import ask_file, ask_save_path
from .candidates import Candidate, CandidateGrid, find_candidates, find_skeletons
from .editor import ReadingEditor
from .wording import Wording

_LISTED_ROWS = 7


class MeaningPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._words = Wording(self)
        self._specs: dict[str, FeatureSpec] = {}
        self._kinds: Mapping[str, Kind] = {}
        self._wanted: Overrides = session.stored_schema.overrides
        """Ahead of the schema's while a change is being applied, so that quick edits add up."""
        dataset = session.dataset
        self._first_records = cache(
            lambda files: [
                parse(each) for each in first_payloads([s for s in dataset.shards if s.file.path in files], Job())
            ]
        )
        self._applying, self._searching = Task(self), Task(self)
        self._build()
        self._applying.succeeded.connect(self._on_applied)
        self._applying.failed.connect(self._on_failed)
        self._searching.succeeded.connect(self._on_found)
        self._searching.failed.connect(self.banner.show_failure)
        session.schema_changed.connect(self._refresh)
        session.content_shown.connect(self._on_record)
        self._refresh()
        self._show_failures()

    def _build(self) -> None:
        self.banner = Banner(closable=False)
        self.list = described(QTreeWidget(), self.tr("Readings"), self.tr("How each feature is read"))
        self.list.setHeaderLabels([self.tr("Feature"), self.tr("Read as"), self.tr("By")])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideLeft)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._on_selected)
        self.reason = label(wrap=True)
        self.reason.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.grid, self.editor = CandidateGrid(), ReadingEditor()
        self.grid.chosen.connect(self._edit)
        self.editor.edited.connect(self._edit)
        self.editor.refused.connect(self._on_refused)
        details = QWidget()
        column(details, self.reason, self.grid, self.editor, None, margin=2, spacing=8)
        scroll = QScrollArea()
        scroll.setWidget(details)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reset_button = button(self.tr("Reset"), self.tr("Forget your changes to this feature"), self._reset)
        self.reset_all_button = button(
            self.tr("Reset all"), self.tr("Forget all your changes"), lambda: self._apply(dict)
        )
        self.save_button = button(self.tr("Save…"), self.tr("Save your changes as a file for --overrides"), self._save)
        self.load_button = button(self.tr("Load…"), self.tr("Use the changes in an overrides file"), self._load)
        buttons = (self.reset_button, self.reset_all_button, self.save_button, self.load_button)
        for each in buttons:
            each.setMinimumWidth(each.fontMetrics().horizontalAdvance(each.text()) + 24)
        column(self, self.list, self.banner, scroll, row(*buttons, spacing=4), margin=4, spacing=6)

    @property
    def key(self) -> str | None:
        index = self.list.currentIndex().row()
        return list(self._specs)[index] if index >= 0 else None

    @property
    def _content(self) -> Content | None:
        return shown.content if (shown := self._session.shown) else None

    @property
    def _member(self) -> Schema:
        """What says what the open record's file means."""
        session, shown = self._session, self._session.shown
        return (
            session.stored_schema.of_file(session.dataset.id_of(shown.number).path) if shown else session.stored_schema
        )

    def _present_specs(self) -> dict[str, FeatureSpec]:
        content = self._content
        specs = {each.key: each for each in self._member.specs}
        known = {*specs, *(each.key for each in self._session.schema.specs)}
        specs |= {each.key: each for each in (content.specs if content else ()) if each.key not in known}
        roles = list(Role)
        return dict(sorted(specs.items(), key=lambda each: roles.index(each[1].role)))

    def _refresh(self) -> None:
        key, self._specs = self.key, self._present_specs()
        roles = self._words.roles()
        self.list.blockSignals(True)
        self.list.clear()
        for spec in self._specs.values():
            item = QTreeWidgetItem(self.list, [spec.key, roles[spec.role], self._words.source(spec)])
            item.setToolTip(0, plain_tip(f"{spec.key}\n{self._words.reason(spec)}"))
            font = item.font(2)
            font.setItalic(spec.guessed)
            font.setBold(spec.overridden)
            item.setFont(2, font)
            if spec.key == key or self.list.currentItem() is None:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        rows = min(len(self._specs), _LISTED_ROWS) * max(self.list.sizeHintForRow(0), 0)
        self.list.setFixedHeight(rows + self.list.header().sizeHint().height() + 2 * self.list.frameWidth())
        self.list.setVisible(bool(self._specs))
        self._show_spec()

    def _on_selected(self) -> None:
        self.banner.hide()
        self.grid.offer([])
        self._show_spec()

    def _show_spec(self) -> None:
        overrides, key = self._session.stored_schema.overrides, self.key
        self.reset_button.setEnabled(key in overrides)
        self.reset_all_button.setEnabled(bool(overrides))
        self.save_button.setEnabled(bool(overrides))
        self.editor.setVisible(key is not None)
        if key is None:
            self.reason.setText(self.tr("These records have no named features, so there is nothing to set."))
            return
        spec = self._specs[key]
        self._kinds = {**self._kinds, **self._member.kinds}
        pictures = [each.key for each in self._specs.values() if each.role is Role.IMAGE]
        self.editor.show_spec(
            spec, self._kinds, pictures, self._member.probe([self._content.example] if self._content else [])
        )
        self._show_reason(spec)
        self._search(spec)

    def _show_reason(self, spec: FeatureSpec) -> None:
        problems = self._content.sample.problems if self._content else {}
        lines = [self._words.reason(spec)]
        if spec.key in problems:
            lines.append(self.tr("In this record, {cause}.").format(cause=problems[spec.key]))
        self.reason.setText("\n".join(lines))

    def _search(self, spec: FeatureSpec) -> None:
        content, member, first, bare = self._content, self._member, self._first_records, self.tr("Bare points")

        def probe() -> Probe:
            return member.probe(first(frozenset(member.files)))

        example = content.example if content else None
        if spec.role is Role.JOINTS:
            self._searching.start_next(lambda job: (spec, find_skeletons(content, spec, bare)))
        else:
            self._searching.start_next(lambda job: (spec, find_candidates(probe(), example, spec)))

    def _on_found(self, found: tuple[FeatureSpec, list[Candidate]]) -> None:
        if found[0] == self._specs.get(self.key or ""):
            self.grid.offer(found[1])

    def _on_record(self) -> None:
        shown = self._session.shown
        if not self.isVisible() or shown is None or shown.content is None:
            return
        self._kinds = shown.content.example.kinds()
        if self._present_specs() != self._specs:
            self._refresh()
        elif self.key is not None:
            self._show_reason(self._specs[self.key])
            self._search(self._specs[self.key])

    def showEvent(self, event: QShowEvent) -> None:
        self._on_record()

    def _edit(self, fields: Mapping[str, object]) -> None:
        if not fields or self.key is None:
            self._show_spec()
            return
        self._wanted = wanted = {**self._wanted, self.key: {**self._wanted.get(self.key, {}), **fields}}
        self._apply(lambda: wanted)

    def _reset(self) -> None:
        self._wanted = wanted = {key: fields for key, fields in self._wanted.items() if key != self.key}
        self._apply(lambda: wanted)

    def _apply(self, overrides: Callable[[], Overrides]) -> None:
        dataset = self._session.dataset
        known = set(map(str, self._session.stored_schema.failures))

        def work(job: Job) -> Schema:
            schema = Schema.of(dataset, job, overrides())
            for failure in schema.failures:
                if str(failure) not in known:
                    raise failure
            return schema

        self._applying.start(work)

    def _on_applied(self, schema: Schema) -> None:
        session = self._session
        edits = (each.edit for each in session.changes)
        if reinterpreted(meanings_of(session.stored_schema), meanings_of(schema), edits):
            cause = self.tr(
                "Your pending edits rest on the present meaning. Discard them to change it, after saving if you like."
            )
            self._on_failed(Failure.of(StudioError(cause)))
            return
        self._wanted = schema.overrides
        self._session.set_schema(schema)
        self._show_failures()
        try:
            remember(self._session.dataset, schema.overrides)
        except StudioError as error:
            self.banner.say(self.tr("The change cannot be remembered: {error}").format(error=error), Tone.WARNING)

    def _show_failures(self) -> None:
        schema = self._session.stored_schema
        notes = [str(each) for each in schema.failures]
        if unknown := sorted(set(schema.overrides) - {*self._specs, *(each.key for each in schema.specs)}):
            notes.append(
                self.tr("The first records do not have these features: {keys}").format(keys=", ".join(unknown))
            )
        self.banner.hide()
        if notes:
            self.banner.say("\n".join(notes), Tone.WARNING)

    def _on_failed(self, failure: Failure) -> None:
        self._wanted = self._session.stored_schema.overrides
        self._show_spec()
        self.banner.show_failure(failure)

    def _on_refused(self, message: str) -> None:
        self.banner.say(message, Tone.ERROR)

    def _save(self) -> None:
        path = ask_save_path(self, self.tr("Save overrides"), "overrides", "overrides.json", self.tr("JSON (*.json)"))
        if path is None:
            return
        try:
            write_overrides(path, self._session.stored_schema.overrides)
        except StudioError as error:
            self.banner.say(str(error), Tone.ERROR)
        else:
            self.banner.say(
                self.tr("Saved. Commands take it as --overrides {name}").format(name=path.name), Tone.SUCCESS
            )

    def _load(self) -> None:
        if path := ask_file(self, self.tr("Load overrides"), "overrides", self.tr("JSON (*.json)")):
            self._apply(lambda: read_overrides(path))
