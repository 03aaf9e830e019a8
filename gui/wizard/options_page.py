"""Step 2: a form made from the source's declared options, and where the output goes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from ...core.errors import StudioError
from ...core.formats.common.columns import COLUMNS
from ...core.formats.registry import SOURCES
from ...core.formats.source import Source
from ...core.options import Section, typed_path
from ...core.output.options import OUTPUT, SCHEDULER, WORKERS
from ...core.output.trainers import TRAINER
from ...core.run.workers import usable_cores
from ...core.schema.conventions.registry import CONVENTIONS
from ..preferences.language import translated
from ..widgets.basics import label
from ..widgets.form import Field, OptionsForm
from .column_roles import ColumnRoles

_KEYS_IN_A_COLUMN = 8


class OptionsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.form = OptionsForm()
        self.kind = ""
        self._trainer: str | None = None
        self._path: Path | None = None
        self.columns = ColumnRoles()
        self.columns.chosen.connect(self._set_role)
        self.columns.idle_changed.connect(self._refresh)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.output_field = Field(OUTPUT)
        self.setFocusProxy(self.output_field)
        most = max(usable_cores(), 8)
        counts = tuple(str(count) for count in range(1, most + 1))
        self.workers = Field(replace(WORKERS, default=usable_cores(), choices=counts, limits=(1, most)))
        self.workers.setFixedWidth(70)
        self.scheduler = Field(SCHEDULER)
        self.scheduler.setFixedWidth(200)
        self.scheduler.changed.connect(self._on_scheduler)
        row = QHBoxLayout()
        for field in (self.output_field, self.workers, self.scheduler):
            if row.count():
                row.addSpacing(16)
            row.addWidget(label(translated(field.option.label)))
            row.addWidget(field, 1 if field is self.output_field else 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(self.tr("How should it be written?"), scale=1.3))
        layout.addLayout(row)
        layout.addWidget(self.columns)
        layout.addWidget(self._scroll, 1)

    @property
    def fields(self) -> dict[str, Field]:
        return self.form.fields

    @property
    def output(self) -> Path | None:
        text = str(self.output_field.value()).strip('"')
        return typed_path(text) if text else None

    def where_to_run(self) -> tuple[int | None, str | None]:
        """The number of workers, or else a cluster's scheduler. Raises StudioError."""
        if scheduler := SCHEDULER.parse(self.scheduler.value()):
            return None, scheduler
        return self.workers.option.parse(self.workers.value()), None

    def set_values(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.fields[name].set_value(value)

    def show_source(self, source: Source) -> None:
        """Start again from the source's defaults."""
        self.kind, self._path, self._trainer = source.kind, None, None
        titles = {
            Section.SOURCE: translated(source.title),
            Section.RECORDS: self.tr("Records"),
            Section.PICTURES: self.tr("Images"),
            Section.FILES: self.tr("Splits and files"),
        }
        self.form = OptionsForm(source.options.values(), titles)
        self.form.changed.connect(self._refresh)
        if TRAINER.name in self.fields:
            self.fields[TRAINER.name].changed.connect(self._follow_trainer)
        self._scroll.setWidget(self.form)
        self._refresh()

    def show_columns_of(self, path: Path) -> None:
        if self._path not in (None, path) and COLUMNS.name in self.fields:
            self.fields[COLUMNS.name].set_value(None)
        self._path = path
        for field in self.fields.values():
            field.near = str(path if path.is_dir() else path.parent)
        self._refresh()

    def _set_role(self, column: str, role: str) -> None:
        field = self.fields[COLUMNS.name]
        try:
            roles = COLUMNS.parse(field.value()) or {}
        except StudioError:
            roles = {}
        field.set_value(roles | {column: role})

    def _follow_trainer(self) -> None:
        """An option whose default differs for the new trainer takes that default."""
        source, trainer = SOURCES[self.kind], TRAINER.parse(self.fields[TRAINER.name].value())
        old, new, self._trainer = source.options_for(self._trainer), source.options_for(trainer), trainer
        self.set_values({name: each.default for name, each in new.items() if each.default != old[name].default})

    def _on_scheduler(self) -> None:
        self.workers.setEnabled(not self.scheduler.value())

    def _refresh(self) -> None:
        if self._path is not None:
            own = {name: f.value() for name, f in self.fields.items() if f.option.section is Section.SOURCE}
            self.columns.follow(self.kind, self._path, own)
        # One that has been set stays in sight, as the build may refuse it.
        unset = {name for name, f in self.fields.items() if f.value() in (f.option.default, "")}
        self.form.withhold(unset.intersection(self.columns.idle))
        if layout := CONVENTIONS.get(str(self.form.values().get("layout"))):
            keys = ("\n" if len(layout.keys) <= _KEYS_IN_A_COLUMN else ", ").join(layout.keys)
            self.form.set_note("layout", f"{translated(layout.summary)}\n\n{keys}")
        elif "layout" in self.fields:
            self.form.set_note("layout", self.tr("It follows from the columns"))
