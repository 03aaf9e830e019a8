"""A copy of a dataset with edits made, file for file and in the same order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ...output.plan import UNSUITED, Item, Output, Plan, Reject, Tally
from ...output.runner import Result
from ...records.dataset import Dataset, short_name
from ...records.record_file import Compression
from ...records.record_set import RecordSet
from ...review.edit_file import EDITS_NAME, Action, EditFile
from ...review.stored import FileVersion
from ...run.jobs import Job
from ...schema.edits.editor import Editor
from ...schema.schema import Schema
from ..copying import copy_plan
from ..export import write_copy
from ..resharding import file_for_file
from ..selection import Selection
from .label_maps import label_maps_for
from .maker import refuse_mixed

_CHANGED, _DROPPED = Tally("changed"), Tally("dropped")


@dataclass(frozen=True)
class Saved:
    result: Result
    changed: int
    """Records whose bytes differ."""
    dropped: int


def save_edited(
    dataset: Dataset,
    schema: Schema,
    actions: Sequence[Action],
    folder: Path,
    job: Job,
    compression: Compression = Compression.NONE,
) -> Saved:
    """`dataset` and `schema` are as stored."""
    refuse_mixed(schema)

    def plan(records: RecordSet, settled: Schema, spool: Path) -> Plan:
        editor = Editor(dataset, settled, [change for action in actions for change in action])
        shards = file_for_file(replace(records, patch=editor), dataset.root, job)
        made = copy_plan(shards, records, dataset, editor.schema, compression)
        job.begin("Reading", None)
        version = cache(lambda shard: FileVersion.of(shard.file.source, job))
        edits = EditFile.of(dataset, actions, lambda shard: short_name(shard.file.path, dataset), version)
        files = label_maps_for(settled, editor.schema)
        files[EDITS_NAME] = replace(edits, overrides=schema.overrides).to_bytes() + b"\n"
        return replace(made, produce=_edited, files={**made.files, **files})

    result = write_copy(dataset, schema, folder, Selection(), plan, job)
    return Saved(replace(result, tallies={}), result.tallies.get(_CHANGED, 0), result.tallies.get(_DROPPED, 0))


def _edited(items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
    for item in items:
        editor: Editor | None = item.data.patch
        for number, place, stored in replace(item.data, patch=None).records():
            payload, problems = editor.outcome(number, stored) if editor else (stored, ())
            for cause in problems:
                yield item, Reject.of_record(place.path, place.number, UNSUITED, f"an edit was not made: {cause}", True)
            if payload is not stored:
                yield item, _DROPPED if payload is None else _CHANGED
            if payload is not None:
                yield item, payload
