"""The health check: the files, then the table, then every record decoded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain

from ..catalog.catalog import Catalog, read_parts
from ..catalog.parts import TablePart, plan_parts
from ..catalog.passes import Pace, run_chunks
from ..catalog.rows import MAX_FEATURES
from ..catalog.scan import scan
from ..catalog.sql import Connection, each_row
from ..pose.usual import UsualPoses
from ..records.dataset import Dataset
from ..records.record_set import RecordSet
from ..run.jobs import Job
from ..run.placement import Work, executor_for
from ..run.workers import Executor, Workers
from ..schema.merging import about_groups
from ..schema.picture_files import stamp_of_pictures
from ..schema.schema import Schema
from ..schema.spec import FeatureSpec, Role, Storage
from .checks.registry import PICTURE_CHECKS, TABLE_CHECKS
from .checks.sides import believed
from .findings import Code, Finding, Findings, Health
from .inspection import SCHEMA, inspect_chunk
from .pose_search import PoseSearch
from .right_poses import without_right
from .suspicion import Suspicion
from .verify import file_findings, verify

_CHUNK_BYTES = 8 << 20
_CHUNK_RECORDS = 4096
_MOST_CHUNKS = 1024
# A fault that a larger share of the records has under a guessed meaning is taken to be the guess's.
_BELIEVABLE_SHARE = 0.25
_INSPECTED = (Role.IMAGE, Role.MASK, Role.BOXES, Role.JOINTS, Role.JOINTS_3D)


def check_health(dataset: Dataset, schema: Schema, job: Job) -> Health:
    """Emits what `scan` does."""
    if not dataset.indexed:
        dataset.index(job)
    with closing(_executor(dataset)) as executor:
        if isinstance(executor, Workers) and any(map(_is_inspected, schema.specs)):
            executor.start_early(inspect_chunk.__module__)
        return without_right(_check(scan(dataset, schema, job, confirm=True), executor, job, at_once=True))


def check_catalog(catalog: Catalog, job: Job, models: Mapping[str, UsualPoses] | None = None) -> Health:
    """Now and then it emits the Health so far. `models` are an earlier `Health.poses.models`."""
    return _check(catalog, _executor(catalog.dataset), job, at_once=False, models=models)


def _executor(dataset: Dataset) -> Executor:
    return executor_for(Work.RECORDS, len(dataset), dataset.content_size)


def _check(
    catalog: Catalog, executor: Executor, job: Job, at_once: bool, models: Mapping[str, UsualPoses] | None = None
) -> Health:
    """`at_once` says that the scan has just read every record, and that nobody looks before the end."""
    dataset, schema = catalog.dataset, catalog.schema
    job.begin("Comparing records")
    from_table = _compare(catalog, job)
    parts: list[TablePart] = []

    def offer() -> None:
        if not at_once:
            job.emit(_health(catalog, from_table, parts, job, complete=False))

    pace = Pace()
    pace.offer(offer)
    if not _has_more_to_see(catalog):
        if not at_once:
            verify(dataset, job)
        return _health(catalog, from_table, parts, job, complete=True)
    job.begin("Decoding images", len(dataset), "records")
    meanings = schema.fingerprint + stamp_of_pictures(spec for each in schema.members for spec in each.specs)
    chunks = plan_parts("health", dataset, meanings, _CHUNK_BYTES, _CHUNK_RECORDS, _MOST_CHUNKS, schema.of_file)
    sets = ((RecordSet.of(dataset, chunk), path) for path, chunk in chunks.items())
    calls = ((each, schema.of_records(each), path) for each, path in sets)
    for part in run_chunks(executor, inspect_chunk, calls, job):
        parts.append(part)
        dataset.note_damage(part.facts["damaged"])
        if len(parts) < len(chunks):
            pace.offer(offer)
    job.begin("Comparing images")
    return _health(catalog, from_table, parts, job, complete=True, models=models)


def _compare(catalog: Catalog, job: Job) -> Health:
    notes = [f"Only the {MAX_FEATURES:,} commonest features were compared."] * catalog.crowded
    notes += about_groups(catalog.schema, "Records are compared with those of their own kind.")

    def found() -> Iterator[Finding]:
        for group in catalog.by_group():
            with group.connect(job) as database:
                for each in chain.from_iterable(check(group, database) for check in TABLE_CHECKS):
                    if isinstance(each, str):
                        notes.append(each)
                    else:
                        yield each

    return Health(catalog.records, Findings(found()), tuple(dict.fromkeys(notes)), complete=False)


def _has_more_to_see(catalog: Catalog) -> bool:
    return any(map(catalog.has, ("width", "boxes", "people"))) or any(map(_is_inspected, catalog.schema.specs))


def _is_inspected(spec: FeatureSpec) -> bool:
    return spec.role in _INSPECTED or (spec.role is Role.ARRAY and spec.storage is not Storage.PLAIN)


def _health(
    catalog: Catalog,
    from_table: Health,
    parts: Sequence[TablePart],
    job: Job,
    complete: bool,
    models: Mapping[str, UsualPoses] | None = None,
) -> Health:
    notes = list(from_table.notes)
    known = chain(file_findings(catalog.dataset), from_table.findings)
    if not parts:
        return Health(catalog.dataset.sound_count, Findings(known), tuple(notes), complete)
    with catalog.connect(job, also=parts) as database:
        database.register("inspected", read_parts(parts, SCHEMA))
        database.execute("CREATE VIEW pictures AS SELECT * EXCLUDE findings FROM inspected WHERE pixels IS NOT NULL")
        compared = (finding for check in PICTURE_CHECKS if complete for finding in check(catalog, database))
        search = PoseSearch(parts if complete else (), job, models or {})
        findings = Findings(
            search.added_to(chain(known, believed(_in_records(database, notes), database, notes), compared))
        )
    poses = search.scores() if complete else None
    return Health(catalog.dataset.sound_count, findings, (*notes, *search.notes()), complete, poses)


def _in_records(database: Connection, notes: list[str]) -> Iterator[Finding]:
    database.execute("CREATE VIEW in_records AS SELECT record, unnest(findings, recursive := true) FROM inspected")
    limit = f"greatest(1, {_BELIEVABLE_SHARE} * (SELECT count(*) FROM inspected))"
    query = (
        f"SELECT code, key, count(*) FROM in_records WHERE doubtful GROUP BY ALL HAVING count(*) > {limit} ORDER BY ALL"
    )
    doubted = {(code, key): count for code, key, count in each_row(database, query)}
    notes += [
        f"The meaning of {key!r} is a guess, under which {count:,} records would have {code}. The guess is the "
        "likelier fault, so they are not reported. Set the feature's meaning to have it checked."
        for (code, key), count in doubted.items()
    ]
    for number, code, key, message, doubtful, text in each_row(database, "SELECT * FROM in_records"):
        if not (doubtful and (code, key) in doubted):
            message += " (the feature's meaning is a guess)" if doubtful else ""
            yield Finding(Code(code), message, number, key, suspicion=Suspicion.from_text(text) if text else None)
