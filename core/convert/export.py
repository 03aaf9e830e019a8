"""Export and repair: the runner, with records as its items. The output appears all at once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import StudioError
from ..formats.common.export import Exporting, rows_of
from ..formats.images.write import ImagesSink
from ..formats.registry import SINKS
from ..formats.tfrecord import TFRECORD, TFRecordSink
from ..output.plan import Plan, ShardPlan
from ..output.runner import Result, write_plan
from ..output.staging import all_at_once
from ..records.dataset import Dataset
from ..records.example import RecordKind
from ..records.record_file import Compression
from ..records.record_set import RecordSet
from ..run.jobs import Job
from ..run.placement import Work, executor_for
from ..schema.merging import Conflict, about_groups, conflicts_in
from ..schema.picture_files import about_copying
from ..schema.schema import Schema
from ..schema.spec import Role
from .copying import copy_plan
from .renumbering import Renumbering
from .resharding import Sharding, by_split, file_for_file, items_of, payloads_of, resharded
from .selection import Selection, select

TARGETS = (TFRECORD, *SINKS)
_SPOOL = ".spool"
# The one writer takes the rows in order, so it should not have long to wait for the next.
_ROWS_AN_ITEM = 256


def export(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    target: str,
    job: Job,
    selection: Selection | None = None,
    sharding: Sharding | None = None,
    renumber: bool = False,
) -> Result:
    """With `renumber`, datasets whose class numbers clash are given one numbering, and without it they are refused."""
    if target != TFRECORD and schema.kind is RecordKind.OTHER:
        cause = f"its records are not Examples, so they have no features to write as {target}"
        raise StudioError(cause, dataset.name, advice="They can be exported as tfrecord.")
    how, notes = sharding or Sharding(), list[str]()

    def plan(records: RecordSet, schema: Schema, spool: Path) -> Plan:
        notes.extend(about_groups(schema, "They are exported together. To keep them apart, export each on its own."))
        if not (clashes := _to_renumber(schema, target, renumber)):
            return plan_as_stored(records, schema, spool)
        renumbering = Renumbering(schema, records, clashes)
        notes.extend(renumbering.notes)
        made = plan_as_stored(records, schema.with_classes(renumbering.names), spool)
        return replace(made, produce=renumbering.around(made.produce))

    def plan_as_stored(records: RecordSet, schema: Schema, spool: Path) -> Plan:
        if target == TFRECORD:
            shards = resharded(records, schema, how, spool, notes, job)
            return copy_plan(shards, records, dataset, schema, how.compression)
        sink = SINKS[target](Exporting(records, schema, dataset), job)
        splits = {name: records.take(positions) for name, positions in by_split(records).items()}
        shards = [ShardPlan("", name, items_of(each, job, _ROWS_AN_ITEM)) for name, each in splits.items()]
        return Plan(shards, partial(rows_of, sink.encode, schema), sink)

    result = write_copy(dataset, schema, folder, selection or Selection(), plan, job, target)
    return replace(result, notes=(*notes, *result.notes))


def _reaches_output(conflict: Conflict, target: str) -> bool:
    """Image folders go by class names, and all formats but TFRecord decode each record as its own dataset says."""
    if conflict.of_classes:
        return target != ImagesSink.kind or conflict.spec.role is Role.MASK
    return target == TFRECORD


def _to_renumber(schema: Schema, target: str, renumber: bool) -> list[Conflict]:
    """Raises for a conflict that would reach the output, and that renumbering does not settle."""
    clashes = []
    for conflict in conflicts_in(schema, SINKS[target].pooled if target in SINKS else ()):
        if not _reaches_output(conflict, target):
            continue
        if not (conflict.of_classes and renumber):
            raise conflict.error()
        clashes.append(conflict)
    return clashes


def repair(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    job: Job,
    selection: Selection | None = None,
    compression: Compression = Compression.NONE,
) -> Result:
    """A copy, file for file, of every record that can be saved."""

    def plan(records: RecordSet, schema: Schema, spool: Path) -> Plan:
        for conflict in conflicts_in(schema):
            raise StudioError(conflict.cause, advice="One folder cannot hold both. Repair each dataset on its own.")
        return copy_plan(file_for_file(records, dataset.root, job), records, dataset, schema, compression)

    return write_copy(dataset, schema, folder, selection or Selection(), plan, job)


def _settled(dataset: Dataset, schema: Schema, selection: Selection, target: str, job: Job) -> Schema:
    """With the keys that the first records lack, where their meaning could change what is written."""
    whole = selection.only is None
    if schema.overrides.keys() - schema.settled_keys or (whole and (schema.class_files or target != TFRECORD)):
        from ..catalog.scan import scan

        return scan(dataset, schema, job).schema
    if not dataset.indexed:
        dataset.index(job)
    return schema.regrouped(dataset, job)


def write_copy(
    dataset: Dataset,
    schema: Schema,
    folder: Path,
    selection: Selection,
    make_plan: Callable[[RecordSet, Schema, Path], Plan],
    job: Job,
    target: str = TFRECORD,
) -> Result:
    with all_at_once(folder) as stage:
        schema = _settled(dataset, schema, selection, target, job)
        records, rejects, notes = select(dataset, schema, selection, job)
        schema = schema.of_files(file.path for file in records.files.values())
        plan = make_plan(records, schema, stage / _SPOOL) if len(records) else Plan((), payloads_of, TFRecordSink())
        executor = executor_for(Work.RECORDS, len(records), int(records.sizes.sum()))
        result = write_plan(replace(plan, rejects=rejects), stage, executor, job)
        (stage / _SPOOL).unlink(missing_ok=True)
    if target == TFRECORD:
        notes = [*notes, *about_copying(schema.specs)]
    return replace(result.moved_to(folder), notes=(*notes, *result.notes))
