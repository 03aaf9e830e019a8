"""The panel of a source's options: a few plain choices, and the rest under Advanced."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QToolButton, QWidget

from ...core.convert.preview import Preview
from ...core.errors import StudioError
from ...core.formats.common.class_options import DROP_CLASS, RENAME_CLASS, names_in, renamings
from ...core.formats.source import RENAME, Source
from ...core.options import Section
from ...core.output.options import SCHEDULER, SIZE, SPLIT, WORKERS
from ...core.output.trainers import TRAINER, TRAINERS
from ...core.run.workers import usable_cores
from ...core.schema.conventions.registry import CONVENTIONS
from ..look.icons import with_icon
from ..look.tokens import GAP, MARGIN, TIGHT
from ..preferences.language import translated
from ..widgets.basics import bold, column, described, label, row, with_title
from ..widgets.form import Field, OptionsForm
from ..widgets.pairs_edit import PairsEdit
from .class_list import ClassList
from .picture_choice import PictureChoice
from .source_card import Scanned
from .splits import Splits

_PLAIN = ("folders", "mask_folders", "mirror", "min_confidence", "min_visible", "mask_values")
_WITHOUT_FIELD = (SPLIT.name, RENAME_CLASS.name, DROP_CLASS.name)
_BETWEEN = MARGIN + TIGHT


class Choices(QScrollArea):
    changed = Signal()

    def __init__(self, source: Source, card: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.source = source
        self._trainer: str | None = None
        self._proposes = True
        self._idle: dict[str, Collection[str]] = {}
        self._rules: dict[str, Any] | None = None
        """A recipe's rules for classes, until the classes are known and the rules can be read."""
        most = max(usable_cores(), 8)
        counts = tuple(str(count) for count in range(1, most + 1))
        workers = replace(WORKERS, default=usable_cores(), choices=counts, limits=(1, most))
        own = [each for each in source.options.values() if each.name not in _WITHOUT_FIELD]
        self.form = OptionsForm([*own, workers, SCHEDULER], in_parts=True)
        self.form.setParent(self)
        self.form.hide()
        self.classes, self.splits = ClassList(), Splits()
        self.splits.set_value(*[source.options[SPLIT.name].default] * 2)
        self._lay_out(card)
        self.form.changed.connect(self._on_change)
        for signal in (self.classes.changed, self.splits.changed):
            signal.connect(self.changed)
        if TRAINER.name in self.fields:
            self.fields[TRAINER.name].changed.connect(self._follow_trainer)
        self._refresh()

    def _lay_out(self, card: QWidget) -> None:
        form, options = self.form, self.source.options
        trainer = form.part([TRAINER.name], self.tr("What will read it?"), captions=False)
        self.pictures = PictureChoice(form)
        plain, splits = form.part(_PLAIN), QWidget()
        column(splits, bold(label(self.tr("Splits"))), self.splits, form.part(["own_splits"]), spacing=GAP)
        trial = form.part(["limit"])
        titles = {
            Section.SOURCE: self.tr("Reading the source"),
            Section.RECORDS: self.tr("Records"),
            Section.PICTURES: self.tr("Pictures"),
            Section.FILES: self.tr("Files"),
        }
        parts = [form.part([n for n in options if options[n].section is each], titles[each]) for each in Section]
        self.advanced = QWidget()
        column(
            self.advanced, *parts, form.part([WORKERS.name, SCHEDULER.name], self.tr("Where it runs")), spacing=_BETWEEN
        )
        self.advanced_button = QToolButton()
        self.advanced_button.setCheckable(True)
        self.advanced_button.setText(self.tr("Advanced"))
        described(
            with_title(self.advanced_button),
            self.tr("Advanced"),
            self.tr("Keys, encoding, shards, compression and cluster"),
        )
        self.advanced_button.toggled.connect(self._show_advanced)
        body = QWidget()
        shown = card, trainer, self.pictures, plain, self.classes, splits, trial, row(self.advanced_button, None)
        column(body, *shown, self.advanced, None, margin=MARGIN, spacing=_BETWEEN)
        self.setWidget(body)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._show_advanced(False)

    @property
    def fields(self) -> dict[str, Field]:
        return self.form.fields

    @property
    def has_fault(self) -> bool:
        return any(each.text() for each in (*self.form.faults.values(), self.splits.fault))

    def values(self) -> dict[str, object]:
        """Of the source's options, unchecked."""
        rules = self._rules or {
            RENAME_CLASS.name: [f"{old}={new}" for old, new in self.classes.renamed.items()] or None,
            DROP_CLASS.name: self.classes.dropped or None,
        }
        values = self.form.values() | rules | {SPLIT.name: self.splits.value()}
        return {name: values[name] for name in self.source.options}

    def where_to_run(self) -> tuple[int | None, str | None]:
        """The number of workers, or else a cluster's scheduler."""
        workers, scheduler = (self.fields[each.name] for each in (WORKERS, SCHEDULER))
        return (None, str(scheduler.value())) if scheduler.value() else (workers.option.parse(workers.value()), None)

    def set_recipe(self, options: Mapping[str, Any]) -> None:
        """Nothing is proposed on top of it."""
        self._proposes = False
        for name in (each for each in options if each in self.fields):
            self.fields[name].set_value(options[name])
        self.splits.set_value(options[SPLIT.name], self.source.options[SPLIT.name].default)
        self._rules = {each.name: options.get(each.name) for each in (RENAME_CLASS, DROP_CLASS)}
        self.pictures.follow(exactly=True)
        self.changed.emit()

    def take(self, options: Mapping[str, Any]) -> None:
        """Set some options and bring them into sight. One whose value is None is only brought into sight."""
        for name, value in options.items():
            if name == SIZE.name:
                self.pictures.resize_to(value)
            elif name in self.fields and value is not None:
                self.fields[name].set_value(self.fields[name].option.parse(value))
            if field := self.fields.get(name):
                self.advanced_button.setChecked(self.advanced_button.isChecked() or self.advanced.isAncestorOf(field))
                field.setFocus()
                QTimer.singleShot(0, self, self._scroll_to_focus)

    def start_near(self, path: Path) -> None:
        for field in self.fields.values():
            field.near = str(path if path.is_dir() else path.parent)

    def set_idle(self, whose: str, names: Collection[str]) -> None:
        self._idle[whose] = names
        self._refresh()

    def show_scanned(self, scanned: Scanned) -> None:
        idle, is_known = scanned.inventory.idle, scanned.classes.__contains__
        if (rules := self._rules) is not None:
            try:
                self.classes.set_rules(
                    dict(renamings(RENAME_CLASS, rules, is_known)), names_in(rules[DROP_CLASS.name], is_known)
                )
            except StudioError:
                return  # The plan tells of it.
            self._rules = None
        self.classes.show_classes(scanned.classes if RENAME_CLASS.name in self.source.options else {})
        proposes, self._proposes = self._proposes, False
        for name, field in self.fields.items() if proposes else ():
            if field.option.proposed is not None and name not in (*idle, "fit"):
                field.set_value(field.option.proposed)
        self.set_idle("scan", idle)

    def show_preview(self, seen: Preview) -> None:
        build = seen.build
        self.classes.show_numbers(build.manifest.classes)
        self.splits.show_planned(
            seen.splits, all(each.split for each in build.scanned.items[:1000]), "per_clip" in self.fields
        )
        samples = [*(each.sample for each in seen.contents), *filter(None, (each.sample for each in seen.rejects))]
        if samples:
            self.pictures.show_people(any(each.poses for each in samples))
        if isinstance(renames := self.fields[RENAME.name].control, PairsEdit) and seen.contents:
            original = {new: old for old, new in build.manifest.renamed.items()}
            renames.names = sorted(original.get(key, key) for key in seen.contents[0].example.kinds())
        if TRAINER.name in self.fields:
            layout = CONVENTIONS.get(build.manifest.layout)
            self.form.set_note(TRAINER.name, translated(layout.summary) if layout else "")

    def _scroll_to_focus(self) -> None:
        if focused := self.focusWidget():
            self.ensureWidgetVisible(focused, 0, self.height() // 3)

    def _show_advanced(self, shown: bool) -> None:
        self.advanced.setVisible(shown)
        with_icon(self.advanced_button, "chevron-down" if shown else "chevron-right", room=TIGHT)

    def _follow_trainer(self) -> None:
        """An option whose default differs for the new trainer takes that default, and one that it fixes its value."""
        trainer = TRAINER.parse(self.fields[TRAINER.name].value())
        old, new, self._trainer = self.source.options_for(self._trainer), self.source.options_for(trainer), trainer
        for name in (each for each in new if new[each].default != old[each].default):
            self.fields[name].set_value(new[name].default)
        if known := TRAINERS.get(trainer):
            if self.fields["layout"].value() not in known.layouts:
                self.fields["layout"].set_value(new["layout"].default)
            for name in known.fixed.keys() & self.fields.keys():
                self.fields[name].set_value(known.fixed[name])
            self.pictures.follow(exactly=True)

    def _on_change(self) -> None:
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        # One that has been set stays in sight, as the build may refuse it.
        unset = {
            name for name, f in self.fields.items() if f.value() in (f.option.text(f.option.default), f.option.default)
        }
        self.form.withhold(unset.intersection(name for names in self._idle.values() for name in names))
        self.fields[WORKERS.name].setEnabled(not self.fields[SCHEDULER.name].value())
        if layout := CONVENTIONS.get(str(self.form.values().get("layout"))):
            self.form.set_note("layout", ", ".join(layout.keys))
        self.pictures.follow()
