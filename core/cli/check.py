"""check: what is wrong with a dataset, in which file and record."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..audit.checks.files import not_records
from ..audit.findings import Findings, Health, Severity, listing, place_of, summary
from ..audit.verify import file_findings, verify
from ..errors import NotRecordsError, StudioError
from ..records.dataset import Dataset
from ..records.listing import list_files
from ..run.jobs import Job
from .console import add_dataset, console_job, print_json, schema_for, warn

FOUND_ERRORS = 1
_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    parser.add_argument("--quick", action="store_true", help="only the files, their framing and their checksums")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also save the findings as one HTML page")


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset, health = _check(arguments, job)
        if arguments.report:
            from ..audit.report import save_report

            schema = None if dataset is None else schema_for(arguments, dataset, job)
            save_report(arguments.report, health, dataset, schema, job)
    for note in (*health.notes, *(() if dataset is None else dataset.notes())):
        warn(note)
    if arguments.json:
        print_json({"records": health.records, "findings": _documents(health.findings, dataset)})
    else:
        for line in listing(health.findings, dataset, _SHOWN):
            print(line)
        print(summary(health))
    return FOUND_ERRORS if health.findings.count(Severity.ERROR) else 0


def _check(arguments: argparse.Namespace, job: Job) -> tuple[Dataset | None, Health]:
    refused: list[StudioError] = []
    try:
        dataset = Dataset(list_files(arguments.paths, job, refused))
    except NotRecordsError:
        if not refused:
            raise
        return None, Health(0, Findings(map(not_records, refused)))
    if arguments.quick:
        verify(dataset, job)
        return dataset, Health(dataset.sound_count, Findings(file_findings(dataset)))
    from ..audit.health import check_health

    return dataset, check_health(dataset, schema_for(arguments, dataset, job), job)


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
        for finding in findings
    ]
