"""The one way in which edits are made, for the window, the scan and the writer."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...records.dataset import Dataset
from ...records.example import RecordKind, parse
from ...sample import Array
from ..schema import Schema
from . import classes, joints, kinds, objects
from .draft import Draft
from .meanings import schema_after

_NONE: Array = np.empty(0, np.int64)
_LAST = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Change:
    edit: kinds.Edit
    records: Array | None = None
    """Ascending. None stands for all."""

    @classmethod
    def of_one(cls, edit: kinds.Edit, number: int) -> Change:
        return cls(edit, np.array([number], np.int64))


class Outcome(NamedTuple):
    payload: bytes | None
    """None when the record is dropped. One in which no value has changed keeps its bytes."""
    problems: Sequence[str] = ()
    """For each edit that could not be made, and so has changed nothing, the cause."""


class Editor:
    """A `Patch` that makes changes in their order, each to what the earlier ones have left."""

    def __init__(self, dataset: Dataset, schema: Schema, changes: Sequence[Change]) -> None:
        """The dataset must be indexed. `schema` is that of the records as they are stored."""
        self._changes = [each for each in changes if each.records is None or len(each.records)]
        self._schemas = []
        for change in self._changes:
            self._schemas.append(schema)
            schema = schema_after(schema, change.edit, change.records is None)
        self.schema = schema
        """That of the edited records."""
        self._starts = np.array([span.start for _, span in dataset.spans()])
        self._members = np.array([schema.members.index(schema.of_file(each.file.path)) for each in dataset.shards])
        ends = [(0, _LAST) if each.records is None else each.records[[0, -1]] for each in self._changes]
        self._ends = np.array(ends, np.int64).reshape(-1, 2)

    def _among(self, first: int, last: int) -> list[int]:
        places: list[int] = np.flatnonzero((self._ends[:, 0] <= last) & (first <= self._ends[:, 1])).tolist()
        return places

    def within(self, numbers: range) -> Editor | None:
        own = {}
        for place in self._among(numbers.start, numbers.stop - 1):
            edit, records = self._changes[place].edit, self._changes[place].records
            if records is None or len(records := records[slice(*records.searchsorted([numbers.start, numbers.stop]))]):
                own[place] = Change(edit, records)
        if not own:
            return None
        part = copy.copy(self)
        part._changes, part._schemas = list(own.values()), [self._schemas[place] for place in own]
        part._ends = self._ends[list(own)]
        part.__dict__.pop("dropped", None)
        return part

    @cached_property
    def dropped(self) -> Array:
        named = (each.records for each in self._changes if isinstance(each.edit, kinds.DropRecord))
        return np.unique(np.concatenate([_NONE, *(each for each in named if each is not None)]))

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr([each.fingerprint for each in dict.fromkeys(self._schemas)]).encode())
        for change in self._changes:
            digest.update(repr(change.edit).encode() + (b"all" if change.records is None else change.records.tobytes()))
        return digest.hexdigest()

    def touches(self, numbers: Array) -> Array:
        named = [each.records for each in self._changes if each.records is not None]
        if len(named) < len(self._changes):
            return np.ones(len(numbers), bool)
        return np.isin(numbers, np.concatenate([_NONE, *named]))

    def apply(self, number: int, payload: bytes) -> bytes | None:
        return self.outcome(number, payload).payload

    def outcome(self, number: int, payload: bytes) -> Outcome:
        places = [place for place in self._among(number, number) if _holds(self._changes[place].records, number)]
        if any(isinstance(self._changes[place].edit, kinds.DropRecord) for place in places):
            return Outcome(None)
        if not places:
            return Outcome(payload)
        if (example := parse(payload)).kind is RecordKind.OTHER:
            return Outcome(payload, ["it is not an Example, so it has no features to change"])
        member = self._members[self._starts.searchsorted(number, "right") - 1]
        draft, problems = (stored := Draft(example)), []
        for place in places:
            trial = draft.copy(self._schemas[place].members[member].specs_for(draft.example))
            try:
                _make(trial, self._changes[place].edit)
                draft = trial
            except MediaError as error:
                problems.append(error.cause)
            if draft.dropped:
                return Outcome(None)
        return Outcome(payload if draft.example == stored.example else draft.payload(), problems)


def _holds(records: Array | None, number: int) -> bool:
    return records is None or bool(records.searchsorted(number) < records.searchsorted(number, "right"))


def _make(draft: Draft, edit: kinds.Edit) -> None:
    match edit:
        case kinds.MoveJoint():
            joints.move_joint(draft, edit)
        case kinds.SetVisibility():
            joints.set_visibility(draft, edit)
        case kinds.ReorderJoints():
            joints.reorder_joints(draft, edit)
        case kinds.ExchangeAxes():
            joints.exchange_axes(draft, edit)
        case kinds.SwapSides():
            joints.swap_sides(draft)
        case kinds.MoveBox():
            objects.move_box(draft, edit)
        case kinds.DeleteObject():
            objects.delete_object(draft, edit)
        case kinds.SetClass():
            classes.set_class(draft, edit)
        case kinds.RenameClass():
            classes.rename_class(draft, edit)
        case kinds.DropClass():
            classes.drop_class(draft, edit)
        case kinds.RenameFeature():
            draft.rename(edit.old, edit.new)
        case kinds.DropFeature():
            draft.features.pop(edit.key, None)
            draft.lists.pop(edit.key, None)
