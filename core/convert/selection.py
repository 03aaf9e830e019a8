"""Which records go out, and which cannot."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..audit.findings import CODES, Code, place_of, unknown_code
from ..audit.verify import verify
from ..output.plan import Reject
from ..records.dataset import Dataset
from ..records.record_set import FILE, START, RecordSet
from ..run.jobs import Job
from ..sample import Array
from ..schema.merging import conflicts_in
from ..schema.schema import Schema


@dataclass(frozen=True, eq=False)
class Selection:
    """Every sound record, narrowed by each field that is set."""

    where: str = ""
    only: Array | None = None
    without: Collection[int] = ()
    findings: Collection[str] = ()
    """Records that have any of these codes are left out, and listed."""


class Chosen(NamedTuple):
    records: RecordSet
    """The sound ones, in the dataset's order."""
    lost: list[Reject]
    notes: Sequence[str]


def select(dataset: Dataset, schema: Schema, selection: Selection, job: Job) -> Chosen:
    if unknown := sorted(set(selection.findings) - set(CODES)):
        raise unknown_code(unknown[0])
    if not dataset.indexed:
        dataset.index(job)
    wanted = np.full(len(dataset), selection.only is None)
    if selection.only is not None:
        wanted[selection.only] = True
    wanted[list(selection.without)] = False
    verify(dataset, job, None if selection.only is None else RecordSet.of(dataset, np.flatnonzero(wanted)))

    lost = [Reject.of_record(str(error.path), None, Code.NOT_TFRECORD, error.cause) for error in dataset.skipped]
    lost += [Reject.of_record(gap.path, None, gap.fault, gap.cause) for gap in dataset.gaps()]
    lost, rescued = lost if selection.only is None else [], []
    for position, (shard, span) in enumerate(dataset.spans()):
        for damage in shard.damage:
            job.check()
            if wanted[span[damage.record]]:
                wanted[span[damage.record]] = False
                lost.append(Reject.of_record(shard.file.path, damage.record, damage.fault, damage.cause))
                if selection.only is None and not selection.where.strip():
                    numbers = span[damage.record], damage.record
                    rescued += [[position, *bounds, *numbers] for bounds in shard.swallowed(damage)]
    notes: Sequence[str] = ()
    # Only the scan knows which records a pending rule drops.
    if selection.where.strip() or dataset.patch:
        from ..audit.matching import matching_in
        from ..catalog.scan import scan

        numbers_met, notes = matching_in(scan(dataset, schema, job, confirm=True), selection.where, job)
        if clash := next((each for each in conflicts_in(schema) if each.of_classes), None):
            notes = [*notes, f"The condition sees class numbers as stored, and {clash.cause}. Go by class names."]
        wanted &= np.isin(np.arange(len(dataset)), numbers_met)
    if selection.findings:
        lost += _leave_out(dataset, schema, selection.findings, wanted, job)
    records = RecordSet.of(dataset, np.flatnonzero(wanted))
    if rescued:
        rows = np.concatenate([records.rows, np.array(rescued, np.int64)])
        files = dict(enumerate(shard.file for shard in dataset.shards))
        records = RecordSet(files, rows[np.lexsort((rows[:, START], rows[:, FILE]))], dataset.patch)
    return Chosen(records, lost, notes)


def _leave_out(dataset: Dataset, schema: Schema, codes: Collection[str], wanted: Array, job: Job) -> Iterator[Reject]:
    from ..audit.health import check_health

    findings = check_health(dataset, schema, job).findings
    for code, span in findings.groups().items():
        for finding in map(findings.__getitem__, span if code in codes else ()):
            if finding.number is not None and wanted[finding.number]:
                wanted[finding.number] = False
                yield Reject.of_record(*place_of(finding, dataset), code, finding.text)
