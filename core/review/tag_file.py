"""The form in which tags are stored: for each file of records, what it held, and the numbers of its tagged records."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .stored import FileVersion, document_in, numbers_in, runs_of, write_document
from .tags import Tags, tag_name

TAGS_VERSION = 1


@dataclass(frozen=True, eq=False)
class FileTags:
    file: str
    version: FileVersion
    tags: Tags
    """By the records' numbers in the file."""
    answered: str = ""
    """The digest of a later version of the file, for which the user has said what to do with them."""


def read_tag_file(path: Path) -> list[FileTags]:
    advice = 'It should look like {"version": 1, "files": [...]}, as "Save tags" writes it.'
    with document_in(path, TAGS_VERSION, "tags", advice) as document:
        return [_entry(each) for each in document["files"]]


def write_tag_file(path: Path, entries: Iterable[FileTags]) -> None:
    files = [
        {"file": each.file, **asdict(each.version), "tags": {name: runs_of(each.tags[name]) for name in each.tags}}
        | ({"answered": each.answered} if each.answered else {})
        for each in entries
        if each.tags
    ]
    write_document(path, json.dumps({"version": TAGS_VERSION, "files": files}, indent=2).encode())


def _entry(fields: Mapping[str, Any]) -> FileTags:
    version, tags = FileVersion.from_json(fields), Tags()
    for name, runs in fields["tags"].items():
        tags |= Tags({tag_name(name): numbers_in(runs)})
    return FileTags(str(fields["file"]), version, tags, str(fields.get("answered", "")))
