"""Step 2: a form made from the source's declared options, and where the output goes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ...core.errors import StudioError
from ...core.formats.common.columns import COLUMNS
from ...core.formats.source import Source
from ...core.options import Form, Option, Section, typed_path
from ...core.run.workers import usable_cores
from ...core.schema.conventions.registry import CONVENTIONS
from ..preferences.language import translated
from ..widgets.basics import described, label
from ..widgets.form import Field
from .column_roles import ColumnRoles

_KEYS_IN_A_COLUMN = 8
_OUTPUT = Option("output", "Output folder", "The folder that the dataset is written to", Form.PATH)


class OptionsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self.kind = ""
        self._path: Path | None = None
        self.columns = ColumnRoles()
        self.columns.chosen.connect(self._set_role)
        self.columns.idle_changed.connect(self._refresh)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.output_field = Field(_OUTPUT)
        self.setFocusProxy(self.output_field)
        self.workers = described(QSpinBox(), self.tr("Workers"), self.tr("How many processes convert at once"))
        self.workers.setRange(1, max(usable_cores(), 8))
        self.workers.setValue(usable_cores())
        tip = self.tr("A Dask scheduler, such as tcp://HOST:8786, whose workers see the source and the output folder")
        self.scheduler = described(QLineEdit(), self.tr("Cluster"), tip)
        self.scheduler.setPlaceholderText(self.tr("None: this machine"))
        self.scheduler.setFixedWidth(200)
        self.scheduler.textChanged.connect(self._on_scheduler)
        row = QHBoxLayout()
        row.addWidget(label(self.tr("Output folder")))
        row.addWidget(self.output_field, 1)
        row.addSpacing(16)
        row.addWidget(label(self.tr("Workers")))
        row.addWidget(self.workers)
        row.addSpacing(16)
        row.addWidget(label(self.tr("Cluster")))
        row.addWidget(self.scheduler)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label(self.tr("How should it be written?"), scale=1.3))
        layout.addLayout(row)
        layout.addWidget(self.columns)
        layout.addWidget(self._scroll, 1)

    @property
    def output(self) -> Path | None:
        text = str(self.output_field.value()).strip('"')
        return typed_path(text) if text else None

    def values(self) -> dict[str, object]:
        return {name: field.value() for name, field in self.fields.items()}

    def set_values(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.fields[name].set_value(value)

    def show_source(self, source: Source) -> None:
        """Start again from the source's defaults."""
        self.kind, self._path = source.kind, None
        self.fields = {name: Field(option) for name, option in source.options.items()}
        self._layout_note = label(wrap=True, muted=True)
        titles = {
            Section.SOURCE: translated(source.title),
            Section.RECORDS: self.tr("Records"),
            Section.PICTURES: self.tr("Images"),
            Section.FILES: self.tr("Splits and files"),
        }
        form = QWidget()
        row = QHBoxLayout(form)
        row.setContentsMargins(0, 8, 0, 0)
        for sections in ((Section.SOURCE, Section.RECORDS), (Section.PICTURES,), (Section.FILES,)):
            groups = {each: [f for f in self.fields.values() if f.option.section is each] for each in sections}
            if any(groups.values()):
                row.addWidget(holder := QWidget(), 1)
                column = QVBoxLayout(holder)
                column.setContentsMargins(0, 0, 0, 0)
                for section, fields in groups.items():
                    if fields:
                        column.addWidget(self._group(titles[section], fields))
        self._scroll.setWidget(form)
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

    def _group(self, title: str, fields: list[Field]) -> QGroupBox:
        group = QGroupBox(title)
        rows = QFormLayout(group)
        rows.setVerticalSpacing(10)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in fields:
            rows.addRow("" if field.option.form is Form.FLAG else translated(field.option.label), field)
            field.changed.connect(self._refresh)
            if field.option.name == "layout":
                rows.addRow(self._layout_note)
        return group

    def _on_scheduler(self, address: str) -> None:
        self.workers.setEnabled(not address.strip())

    def _applies(self, field: Field) -> bool:
        option = field.option
        if option.only_for:
            return self.fields[option.only_for[0]].value() == option.only_for[1]
        # One that has been set stays in sight, as the build may refuse it.
        return option.name not in self.columns.idle or field.value() not in (option.default, "")

    def _refresh(self) -> None:
        if self._path is not None:
            own = {name: f.value() for name, f in self.fields.items() if f.option.section is Section.SOURCE}
            self.columns.follow(self.kind, self._path, own)
        groups: dict[QWidget, bool] = {}
        for name, field in self.fields.items():
            if (group := field.parentWidget()) and isinstance(rows := group.layout(), QFormLayout):
                shown = self._applies(field)
                groups[group] = groups.get(group, False) or shown
                rows.setRowVisible(field, shown)
                if name == "layout":
                    rows.setRowVisible(self._layout_note, shown)
        for group, shown in groups.items():
            group.setVisible(shown)
            if holder := group.parentWidget():
                holder.setVisible(any(groups[each] for each in groups if each.parentWidget() is holder))
        if layout := CONVENTIONS.get(str(self.values().get("layout"))):
            keys = ("\n" if len(layout.keys) <= _KEYS_IN_A_COLUMN else ", ").join(layout.keys)
            self._layout_note.setText(f"{translated(layout.summary)}\n\n{keys}")
        elif "layout" in self.fields:
            self._layout_note.setText(self.tr("It follows from the columns"))
