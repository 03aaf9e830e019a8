"""The options of `edit`, and the changes that their values stand for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...audit.findings import CODES, Code, unknown_code
from ...errors import StudioError
from ...formats.common.class_options import DROP_CLASS, RENAME_CLASS, names_in, renamings
from ...options import Form, Option
from ...output.options import COMPRESSION
from ...records.dataset import Dataset, short_name
from ...review.edit_file import EDITS_NAME, Action, EditFile
from ...review.stored import FileVersion
from ...run.jobs import Job
from ...sample import Array
from ...schema.edits.editor import Change, Editor
from ...schema.edits.kinds import Edit, Rule
from ...schema.schema import Schema
from ...storage.files import counted, folded
from .. import export_options as export
from .maker import Maker

EDITS = Option("edits", "Edits", f"Repeat the edits in an {EDITS_NAME}", Form.PATH, is_file=True, metavar="FILE")
FIX = Option("fix", "Fix", "Make the sure fixes for these findings: odd-pose", Form.WORDS, (), metavar="CODE,...")
SWAP_SIDES = Option("swap_sides", "Exchange sides", "Exchange left and right joints", Form.FLAG, False)
DROP_FEATURE = Option("drop_feature", "Drop a feature", "Take it out of the records", Form.TEXTS, (), metavar="KEY")
RENAME = Option("rename", "Rename a feature", "Give a feature another key", Form.TEXTS, (), metavar="OLD=NEW")
WHERE = replace(export.WHERE, help="Edit only the records that match, such as label = 3, and copy the others")
_EDITING = (EDITS, FIX, SWAP_SIDES, DROP_CLASS, RENAME_CLASS, DROP_FEATURE, RENAME)
EDIT_OPTIONS = (export.OUTPUT, *_EDITING, WHERE, COMPRESSION)


def check_request(values: Mapping[str, Any]) -> None:
    """What can be refused before any record is read."""
    if not any(values[each.name] for each in _EDITING):
        raise StudioError("no edit was given", advice=f"Give one of {', '.join(each.flag for each in _EDITING)}.")
    for code in values[FIX.name]:
        if code not in CODES:
            raise unknown_code(code)
        if code != Code.ODD_POSE:
            advice = f"Only {Code.ODD_POSE} has one. {Code(code).fix}"
            raise StudioError(f"there is no fix for {code} that can be made unseen", advice=advice)


class Request:
    """Its `actions` are in the order of the options."""

    def __init__(
        self, dataset: Dataset, schema: Schema, values: Mapping[str, Any], edits: EditFile | None, job: Job
    ) -> None:
        self.actions: list[Action] = []
        self.notes: list[str] = []
        self._dataset, self._schema, self._job = dataset, schema, job
        self._only = self._matching(values[WHERE.name]) if values[WHERE.name].strip() else None
        if edits is not None:
            self._repeat(edits, Path(values[EDITS.name]))
        if values[FIX.name]:
            self._fix()
        for rule in self._rules(self._maker(), values):
            self._add(Change(rule))

    def _so_far(self) -> tuple[Dataset, Schema]:
        editor = Editor(self._dataset, self._schema, [change for action in self.actions for change in action])
        return self._dataset.with_patch(editor if self.actions else None), editor.schema

    def _maker(self) -> Maker:
        return Maker(
            *self._so_far(), self._job, Maker(self._dataset, self._schema, self._job) if self.actions else None
        )

    def _add(self, *changes: Change) -> None:
        if (only := self._only) is not None:
            narrowed = (
                Change(c.edit, only if c.records is None else c.records[_among(c.records, only)]) for c in changes
            )
            changes = tuple(each for each in narrowed if each.records is not None and len(each.records))
        self.actions += [changes] if changes else []

    def _matching(self, condition: str) -> Array | None:
        from ...audit.matching import matching_in
        from ...catalog.scan import scan

        catalog = scan(self._dataset, self._schema, self._job, confirm=True)
        numbers, notes = matching_in(catalog, condition, self._job)
        self.notes += [*notes, *([] if len(numbers) else ["No record matches the condition, so none is edited."])]
        return None if len(numbers) == catalog.records else numbers

    def _repeat(self, edits: EditFile, path: Path) -> None:
        spans = self._spans_for(edits, path)
        try:
            actions = edits.placed(spans)
        except ValueError as error:
            raise StudioError(f"does not fit the dataset: {error}", path) from error
        for action in actions:
            # A rule goes by its names: it may have been typed, or come from data whose classes have other numbers.
            if len(spans) == len(edits.files) and any(isinstance(each.edit, Rule) for each in action):
                maker, whole = self._maker(), self._only is None
                self._add(*(Change(maker.again(c.edit, whole and c.records is None), c.records) for c in action))
            else:
                self._add(*action)

    def _spans_for(self, edits: EditFile, path: Path) -> dict[str, range]:
        """A file is known by its contents, so it may have been copied or renamed."""
        dataset, spans = self._dataset, dict[str, range]()
        self._job.begin("Reading", None)
        for name, version in edits.files.items():
            by_name = {
                shard: (
                    short_name(shard.file.path, dataset) == name,
                    folded(shard.file.path.name) == folded(Path(name).name),
                )
                for shard in dataset.shards
            }
            for shard, span in sorted(dataset.spans(), key=lambda each: by_name[each[0]], reverse=True):
                source = shard.file.source
                if (source.size == version.size and span not in spans.values()) and (
                    version.is_surely(FileVersion.of(source)) or version.looks_like(FileVersion.of(source, self._job))
                ):
                    spans[name] = span
                    break
                if by_name[shard][0]:
                    advice = "Edits of single records fit only the file that they were made on."
                    raise StudioError(
                        f"has changed since the edits in {path} were made", shard.file.path, advice=advice
                    )
        missing = [name for name in edits.files if name not in spans]
        if missing and not spans:
            raise StudioError(f"holds the edits of {missing[0]}, which is not among the files, or has changed", path)
        self.notes += [
            f"The edits of {name} are not made: it is not among the files, or has changed." for name in missing
        ]
        return spans

    def _fix(self) -> None:
        from ...audit.health import check_health

        health = check_health(*self._so_far(), self._job)
        odd = (health.findings[index] for index in health.findings.groups().get(Code.ODD_POSE, ()))
        suspected = [
            (each.number, each.suspicion)
            for each in odd
            if each.number is not None and each.suspicion and (self._only is None or _among(each.number, self._only))
        ]
        self._add(*(Change.of_one(suspicion.fix, number) for number, suspicion in suspected if suspicion.sure))
        self.notes += [each for each in health.notes if "pose" in each]
        if unsure := sum(not suspicion.sure for _, suspicion in suspected):
            self.notes.append(f"No fix is sure for {counted(unsure, 'odd pose')}. Review them in the window.")

    def _rules(self, maker: Maker, values: Mapping[str, Any]) -> Iterator[Edit]:
        everywhere = self._only is None
        if values[SWAP_SIDES.name]:
            yield maker.swap_sides()
        for name in names_in(values[DROP_CLASS.name], lambda name: maker.table.has(name)):
            yield maker.drop_class(name, everywhere)
        if pairs := renamings(RENAME_CLASS, values, lambda name: maker.table.has(name)):
            yield maker.table.rename(pairs, everywhere)
        for key in names_in(values[DROP_FEATURE.name], lambda key: key in maker.keys):
            yield maker.drop_feature(key, everywhere)
        renamed = dict(renamings(RENAME, values, lambda key: key in maker.keys))
        # A key that another is to take steps aside first, so that a=b with b=a exchanges the two.
        passing = {old: f"{old} (renamed)" for old, new in renamed.items() if old in renamed.values() and old != new}
        for old, new in (*passing.items(), *((passing.get(old, old), new) for old, new in renamed.items())):
            yield maker.rename_feature(old, new, everywhere)


def _among(numbers: Array | int, ascending: Array) -> Array:
    found: Array = ascending.searchsorted(numbers) < np.searchsorted(ascending, numbers, "right")
    return found
