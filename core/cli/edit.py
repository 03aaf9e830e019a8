"""edit: a copy with classes, features or joints changed."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..convert.edit.caveats import caveats_of
from ..convert.edit.maker import refuse_mixed
from ..convert.edit.request import EDIT_OPTIONS, EDITS, Request, check_request
from ..convert.edit.save import save_edited
from ..convert.export_options import COMPRESSION, OUTPUT
from ..options import parse_all
from ..output.staging import check_empty
from ..records.dataset import Dataset
from ..records.record_file import Compression
from ..review.edit_file import read_edit_file
from ..storage.files import counted
from .console import add_dataset, console_job, read_in_full, schema_for, warn
from .flags import add_flags, given
from .repair import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    add_flags(parser, EDIT_OPTIONS)


def run(arguments: argparse.Namespace) -> int:
    values = parse_all(EDIT_OPTIONS, given(arguments, EDIT_OPTIONS))
    check_request(values)
    check_empty(folder := Path(values[OUTPUT.name]))
    edits = read_edit_file(Path(values[EDITS.name])) if values[EDITS.name] else None
    with console_job() as job:
        dataset = read_in_full(Dataset.open(arguments.paths, job))
        schema = schema_for(arguments, dataset, job, merges=True, otherwise=(edits and edits.overrides) or None)
        dataset.index(job)
        refuse_mixed(schema := schema.regrouped(dataset, job))
        request = Request(dataset, schema, values, edits, job)
        changes = [change for action in request.actions for change in action]
        for note in (*request.notes, *caveats_of(dataset, schema, changes)):
            warn(note)
        saved = save_edited(dataset, schema, request.actions, folder, job, Compression(values[COMPRESSION.name]))
    report(saved.result, arguments.json, changed=saved.changed, dropped=saved.dropped)
    if not arguments.json:
        print(f"Changed {counted(saved.changed, 'record')}, and dropped {saved.dropped:,}.")
    return 0
