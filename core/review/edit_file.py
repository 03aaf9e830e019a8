"""The form in which edits are stored: the files that they were made on, and the changes in their order."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..records.dataset import Dataset
from ..records.shard import Shard
from ..sample import Array
from ..schema.edits.edit_json import edit_from_json, edit_to_json
from ..schema.edits.editor import Change
from ..schema.edits.kinds import Edit, Rule
from ..schema.overrides import Overrides, checked_overrides
from .stored import FileVersion, document_in, numbers_in, runs_of
from .tags import NO_RECORDS

EDITS_VERSION = 1
EDITS_NAME = "edits.json"
Action: TypeAlias = tuple[Change, ...]
"""The changes that one step of undo takes back."""


class StoredChange(NamedTuple):
    edit: Edit
    records: Mapping[str, Array] | None
    """By file, their numbers there."""


@dataclass(frozen=True)
class EditFile:
    files: Mapping[str, FileVersion]
    actions: Sequence[Sequence[StoredChange]]
    overrides: Overrides = field(default_factory=dict)
    """Those under which the edits were made."""
    saved: bool = False
    """A new dataset has been written with just these edits."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """Of pending edits, the `meanings_of` the features when they were made."""

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        actions: Sequence[Action],
        name: Callable[[Shard], str],
        version: Callable[[Shard], FileVersion],
    ) -> EditFile:
        """It lists the files whose records are named."""
        spans = list(dataset.spans())
        stops, files = np.array([span.stop for _, span in spans]), dict[str, FileVersion]()

        def by_file(numbers: Array) -> dict[str, Array]:
            found = {}
            for shard, span in map(spans.__getitem__, np.unique(stops.searchsorted(numbers, "right")).tolist()):
                found[name(shard)] = numbers[slice(*numbers.searchsorted([span.start, span.stop]))] - span.start
                files[name(shard)] = version(shard)
            return found

        stored = [
            [StoredChange(each.edit, None if each.records is None else by_file(each.records)) for each in action]
            for action in actions
        ]
        return cls(files, stored)

    def placed(self, spans: Mapping[str, range]) -> list[Action]:
        """With the records' numbers in a dataset. What concerns only files that are not in `spans` is left out."""

        def numbers(records: Mapping[str, Array]) -> Array:
            for name, own in records.items():
                if name in spans and own.max(initial=-1) >= len(spans[name]):
                    raise ValueError(f"{name} has no record {own.max()}")
            parts = (own + spans[name].start for name, own in records.items() if name in spans)
            return np.unique(np.concatenate([NO_RECORDS, *parts]))

        actions = [
            [Change(edit, None if records is None else numbers(records)) for edit, records in action]
            for action in self.actions
        ]
        kept = (tuple(each for each in action if each.records is None or len(each.records)) for action in actions)
        return list(filter(None, kept))

    def to_bytes(self) -> bytes:
        """An edit a line."""
        more = {"overrides": self.overrides, "saved": self.saved, "meanings": self.meanings}
        head = {
            "version": EDITS_VERSION,
            "files": [{"file": name, **asdict(version)} for name, version in self.files.items()],
            **{key: value for key, value in more.items() if value},
        }
        lines = (
            edit_to_json(edit)
            | ({} if records is None else {"records": {name: runs_of(own) for name, own in records.items()}})
            | ({"joined": True} if place else {})
            for action in self.actions
            for place, (edit, records) in enumerate(action)
        )
        body = ",\n".join(f"    {json.dumps(line)}" for line in lines)
        return f'{json.dumps(head, indent=2)[:-2]},\n  "edits": [\n{body}\n  ]\n}}'.encode()


def read_edit_file(path: Path) -> EditFile:
    advice = f'It should look like {{"version": 1, "edits": [...]}}, as the {EDITS_NAME} of an edited dataset does.'
    with document_in(path, EDITS_VERSION, "edits", advice) as document:
        files = {str(each["file"]): FileVersion.from_json(each) for each in document.get("files", ())}
        actions: list[list[StoredChange]] = []
        for place, fields in enumerate(document["edits"], 1):
            try:
                change = _change(fields, files)
            except (ValueError, TypeError) as error:
                raise ValueError(f"edit {place}: {str(error).rpartition('__init__() ')[2]}") from error
            if not (fields.get("joined") and actions):
                actions.append([])
            actions[-1].append(change)
        overrides = checked_overrides(document.get("overrides", {}), path)
        return EditFile(files, actions, overrides, bool(document.get("saved")), dict(document.get("meanings", {})))


def _change(fields: Mapping[str, Any], files: Mapping[str, FileVersion]) -> StoredChange:
    edit = edit_from_json({name: value for name, value in fields.items() if name not in ("records", "joined")})
    if "records" not in fields:
        if not isinstance(edit, Rule):
            raise ValueError('it needs "records"')
        return StoredChange(edit, None)
    if unknown := sorted(fields["records"].keys() - files.keys()):
        raise ValueError(f'{unknown[0]} is not among the "files"')
    return StoredChange(edit, {name: numbers_in(runs) for name, runs in fields["records"].items()})
