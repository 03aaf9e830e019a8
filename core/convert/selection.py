"""Which records go out, and which cannot."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ..audit.checks.files import swallowed
from ..audit.findings import CODES, Code, place_of, unknown_code
from ..audit.verify import verify
from ..output.plan import Loss
from ..records.compressed.streams import Streams
from ..records.dataset import Dataset
from ..records.framing import MAX_RECORD_BYTES, checked_payload
from ..records.index import Fault
from ..records.record_set import FILE, NUMBER_IN_FILE, START, Places
from ..run.jobs import Job
from ..sample import Array
from ..schema.schema import Schema


@dataclass(frozen=True, eq=False)
class Selection:
    """Every sound record, narrowed by each field that is set."""

    where: str = ""
    only: Array | None = None
    without: Collection[int] = ()
    findings: Collection[str] = ()
    """Records that have any of these codes are left out, and listed."""


def select(dataset: Dataset, schema: Schema, selection: Selection, job: Job) -> tuple[Places, list[Loss]]:
    """The sound records that are chosen, in the dataset's order."""
    if unknown := sorted(set(selection.findings) - set(CODES)):
        raise unknown_code(unknown[0])
    if not dataset.indexed:
        dataset.index(job)
    wanted = np.full(len(dataset), selection.only is None)
    if selection.only is not None:
        wanted[selection.only] = True
    wanted[list(selection.without)] = False
    if selection.only is None:
        verify(dataset, job)
    else:
        _verify_some(dataset, Places.of(dataset, np.flatnonzero(wanted)), job)

    lost = [Loss(str(error.path), None, Code.NOT_TFRECORD, error.cause) for error in dataset.skipped]
    lost, damaged = lost if selection.only is None else [], []
    for shard, span in dataset.spans():
        for damage in shard.damage:
            if wanted[span[damage.record]]:
                wanted[span[damage.record]] = False
                lost.append(Loss(str(shard.file.path), damage.record, damage.fault, damage.cause))
                damaged += [span[damage.record]] * (damage.fault is Fault.BAD_CHECKSUM)
    if selection.where.strip():
        from ..audit.matching import matching_in
        from ..catalog.scan import scan

        wanted &= np.isin(np.arange(len(dataset)), matching_in(scan(dataset, schema, job), selection.where, job))
    if selection.findings:
        lost += _leave_out(dataset, schema, selection.findings, wanted, job)
    places = Places.of(dataset, np.flatnonzero(wanted))
    if damaged and selection.only is None and not selection.where.strip():
        places = _with_swallowed(places, Places.of(dataset, np.array(damaged)), job)
    return places, lost


def _verify_some(dataset: Dataset, places: Places, job: Job) -> None:
    job.begin("Verifying checksums", len(places), "records")
    for row, framed in places.frames(Streams()):
        job.advance()
        if checked_payload(framed) is None:
            # Reading it makes the shard take note.
            next(dataset.shards[row[FILE]].payloads(row[NUMBER_IN_FILE], row[NUMBER_IN_FILE] + 1))


def _leave_out(dataset: Dataset, schema: Schema, codes: Collection[str], wanted: Array, job: Job) -> Iterator[Loss]:
    from ..audit.health import check_health

    findings = check_health(dataset, schema, job).findings
    for code, span in findings.groups().items():
        for finding in map(findings.__getitem__, span if code in codes else ()):
            if finding.number is not None and wanted[finding.number]:
                wanted[finding.number] = False
                yield Loss(*place_of(finding, dataset), code, finding.text)


def _with_swallowed(places: Places, damaged: Places, job: Job) -> Places:
    found = []
    for row, stretch in Places(damaged.files, damaged.rows[damaged.sizes <= MAX_RECORD_BYTES]).frames(Streams()):
        job.check()
        file, base, _, *numbers = row
        found += [[file, base + start, base + end, *numbers] for start, end in swallowed(stretch)]
    if not found:
        return places
    rows = np.concatenate([places.rows, np.array(found, np.int64)])
    return Places(places.files, rows[np.lexsort((rows[:, START], rows[:, FILE]))])
