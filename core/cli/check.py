"""check: what is wrong with a dataset, in which file and record."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..audit.checks.files import not_records
from ..audit.findings import Findings, Health, Severity, listing, place_of, summary
from ..audit.parser_spec import parse_spec
from ..audit.verify import file_findings, verify
from ..errors import NotRecordsError, StudioError, naming
from ..records.dataset import Dataset
from ..records.listing import list_files
from ..run.jobs import Job
from ..storage.text import read_text
from .console import add_dataset, console_job, print_json, read_in_full, schema_for, warn

FOUND_ERRORS = 1
_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    parser.add_argument("--quick", action="store_true", help="only the files, their framing and their checksums")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also save the findings as one HTML page")
    text = "also try the feature spec in this Python file, which is read and never run, on every record"
    parser.add_argument("--spec", type=Path, metavar="FILE", help=text)


def run(arguments: argparse.Namespace) -> int:
    with naming(arguments.spec or ""):
        spec = parse_spec(read_text(arguments.spec)) if arguments.spec else []
    with console_job() as job:
        dataset, refused = _open(arguments.paths, job)
        needs_schema = not arguments.quick or spec or arguments.report
        schema = schema_for(arguments, dataset, job) if dataset is not None and needs_schema else None
        if dataset is None:
            health = Health(0, Findings(map(not_records, refused)))
        elif schema is None or arguments.quick:
            verify(dataset, job)
            health = Health(dataset.sound_count, Findings(file_findings(dataset)))
        else:
            from ..audit.health import check_health

            health = check_health(dataset, schema, job)
        trial = None
        if spec and dataset is not None and schema is not None:
            from .spec_trial import try_spec

            trial = try_spec(dataset, schema, spec, job)
        if arguments.report:
            from ..audit.report import save_report

            save_report(arguments.report, health, dataset, schema, job, "\n".join(trial.lines()) if trial else "")
    notes = [*health.notes, *(() if dataset is None else dataset.notes())]
    for note in notes:
        warn(note)
    if arguments.json:
        more = {"notes": notes, "spec": trial and trial.document()}
        document = {"records": health.records, "findings": _documents(health.findings, dataset)}
        print_json(document | {key: value for key, value in more.items() if value})
    else:
        print(*listing(health.findings, dataset, _SHOWN), summary(health), *(trial.lines() if trial else ()), sep="\n")
    return FOUND_ERRORS if health.findings.count(Severity.ERROR) or (trial and trial.failing) else 0


def _open(paths: Sequence[str], job: Job) -> tuple[Dataset | None, list[StudioError]]:
    """Also gives the files that are not records, which is all there is without a dataset."""
    refused: list[StudioError] = []
    try:
        return read_in_full(Dataset(list_files(paths, job, refused))), refused
    except NotRecordsError:
        if not refused:
            raise
        return None, refused


def _documents(findings: Findings, dataset: Dataset | None) -> list[dict[str, object]]:
    return [
        {
            "code": finding.code,
            "severity": finding.code.severity,
            **dict(zip(("file", "record"), place_of(finding, dataset), strict=True)),
            "message": finding.text,
            "key": finding.key or None,
            "fix": finding.code.fix,
        }
        | ({"kind": finding.suspicion.kind, "sure": finding.suspicion.sure} if finding.suspicion else {})
        for finding in findings
    ]
