"""The sources parquet and jsonl. Arrow is imported only once such a file is read."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import StudioError
from ...output.plan import Reject
from ...output.trainers import AUTOMATIC_LAYOUT
from ...records.manifest import REJECTED_NAME
from ...records.split_names import split_of_file
from ...run.jobs import Job
from ...storage.files import format_bytes, natural_key
from ...storage.walk import IMAGE_NAME, files_named, glimpse, relative_name, spot
from ..annotation.inventory import ANNOTATION_OPTIONS
from ..annotation.json_files import ends_of
from ..common.columns import COLUMNS, IMAGE, Column, Columns
from ..common.pictures import PICTURE_OPTIONS
from ..csv.tables import TABLE_NAME
from ..source import Inventory, Source, layout_option, list_unreadable

if TYPE_CHECKING:
    from .table import TypedTable

_LAYOUT = layout_option(AUTOMATIC_LAYOUT, "columns", "classification", "detection", "simple", "minimal", "webface")
_LAYOUT = replace(_LAYOUT, titles={**_LAYOUT.titles, "columns": "Each column under its own name"})
_PREVIEWED_ROWS = 200
_SHOWN_ROWS = 3
# A dataset's page has a figure or two.
_FEW_OTHERS = 3


def _read_parquet(
    source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job, most_rows: int | None
) -> TypedTable:
    from .parquet import read_parquet

    return read_parquet(source, paths, job, most_rows)


def _read_json_lines(
    source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job, most_rows: int | None
) -> TypedTable:
    from .json_lines import read_json_lines

    return read_json_lines(source, paths, options, job, most_rows)


def _is_parquet(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


def _has_lines(path: Path) -> bool:
    """Many files of lines are called .json."""
    return bool(re.match(r"\{.*\}[ \t,]*\r?\n\s*\{", ends_of(path)))


@dataclass(frozen=True)
class _Format:
    title: str
    name: re.Pattern[str]
    other_name: re.Pattern[str]
    """Files that count where there are no others, if their content shows it."""
    has_content: Callable[[Path], bool]
    read: Callable[[Path, Sequence[Path], Mapping[str, Any], Job, int | None], TypedTable]

    def recognise(self, path: Path) -> bool:
        if path.is_file():
            return bool(self.name.search(path.name)) or self.has_content(path)
        if not (first := self._spotted(path)):
            return False
        names = [file.name for file in glimpse(path) if file.name != REJECTED_NAME]
        others = sum(bool(IMAGE_NAME.search(name) or TABLE_NAME.search(name)) for name in names)
        if others <= _FEW_OTHERS * bool(split_of_file(first[0], path)):
            return True
        from .roles import roles_of

        return bool(roles_of(self.read(path, first, {}, Job(), _PREVIEWED_ROWS), {}).first(IMAGE))

    def _spotted(self, folder: Path) -> list[Path]:
        found = list(spot(folder, self.name)) or list(
            filter(self.has_content, islice(spot(folder, self.other_name), 30))
        )
        return _in_order(found, folder)

    def columns(self, source: Path, options: Mapping[str, Any], job: Job) -> Columns:
        from .inventory import idle_options
        from .roles import ROLES, roles_of

        paths = [source] if source.is_file() else self._spotted(source)
        # A test set may lack columns, such as the label.
        paths.sort(key=lambda path: not split_of_file(path, source).startswith("train"))
        table = self.read(source, self._checked(paths, source), options, job, _PREVIEWED_ROWS)
        if not table.stretches:
            raise StudioError("no row at its start can be read", paths[0])
        roles, cells = roles_of(table, options), table.cells(0, list(table.columns))
        shown = {name: list(map(_shown, column[:_SHOWN_ROWS].to_pylist())) for name, column in cells.items()}
        return Columns([Column(name, roles.by_name[name], shown[name]) for name in cells], ROLES, idle_options(roles))

    def scan(self, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
        from .inventory import inventory_of

        paths, rejects = [source], list[Reject]()
        if source.is_dir():
            paths = files_named(source, self.name, job, list_unreadable(source, rejects))
            paths = paths or list(filter(self.has_content, files_named(source, self.other_name, job, lambda *_: None)))
        table = self.read(source, self._checked(_in_order(paths, source), source), options, job, None)
        table.rejects[:0] = rejects
        return inventory_of(source, table, options, job)

    def _checked(self, paths: Sequence[Path], source: Path) -> Sequence[Path]:
        if not paths:
            raise StudioError(f"no {self.title} file was found here", source)
        return paths

    def source(self, kind: str, looks_for: str) -> Source:
        options = (COLUMNS, *ANNOTATION_OPTIONS, _LAYOUT, *PICTURE_OPTIONS)
        return Source(kind, self.title, looks_for, self.recognise, self.scan, options, self.columns, light_workers=True)


def _in_order(paths: Sequence[Path], source: Path) -> list[Path]:
    """Without an archive that lies unpacked beside itself."""
    known = set(paths)
    own = (path for path in paths if path.with_suffix("") not in known)
    return sorted(own, key=lambda path: natural_key(relative_name(path, source)))


def _shown(cell: Any) -> str:
    if isinstance(cell, list):
        return f"[{', '.join(map(_shown, cell[:20]))}{', …' if cell[20:] else ''}]"
    if isinstance(cell, bytes):
        return f"({format_bytes(len(cell))})"
    return "" if cell is None else f"{cell:.7g}" if isinstance(cell, float) else str(cell)[:2000]


def _named(suffixes: str) -> re.Pattern[str]:
    return re.compile(rf"\.({suffixes})$", re.IGNORECASE)


PARQUET = _Format("Parquet", _named("parquet"), _named("parq|pq"), _is_parquet, _read_parquet).source(
    "parquet", ".parquet files, as on the Hugging Face Hub, with pictures inside, by path or none"
)
_LINES = _named(r"(jsonl|ndjson)(\.(gz|bz2|xz|zst))?")
JSON_LINES = _Format("JSON Lines", _LINES, _named("json"), _has_lines, _read_json_lines).source(
    "jsonl", "a JSON object a line, as in metadata.jsonl, with pictures in base64, by path or none"
)
