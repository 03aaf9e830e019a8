"""Which tables a source has, and all of them as one."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...records.manifest import MANIFEST_NAME
from ...records.split_names import split_in
from ...run.jobs import Job
from ...storage.cells import DECIMAL
from ...storage.files import natural_key
from ...storage.spool import Spool
from ...storage.walk import IMAGE_NAME, spot
from ..annotation.finder import IMAGES_FOLDER
from ..common.columns import COLUMNS, LABEL
from .delimited import AS_DATA, HEADER_LINE, SEPARATOR, read_table, table_at_start
from .lists import CAPTION_NAME
from .roles import CAPTION, VALUES, roles_of
from .table import Table

TABLE_NAME = re.compile(r"\.(csv|tsv)$", re.IGNORECASE)
LIST_NAME = re.compile(r"\.(csv|tsv|txt|token)$", re.IGNORECASE)
_NAMES_AN_IMAGE = re.compile(rb"\.(jpe?g|png|bmp|gif|webp|tiff?)\b", re.IGNORECASE)
_ALL_SPOTTED = 10_000
_SNIFFED_FILES = 40
_READING = (COLUMNS, SEPARATOR, DECIMAL, HEADER_LINE, AS_DATA, IMAGES_FOLDER)
_BESIDE_CAPTIONS = re.compile(r".*(number|num|no|index|idx|ids?)|column.*|unnamed.*|n|width|height", re.IGNORECASE)


def tables_in(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    found = [path for path in spot(source, TABLE_NAME, depth=1) if not (path.parent / MANIFEST_NAME).exists()]
    found = [path for path in found if "submission" not in path.name.lower()]
    return _nearest(found, source) or caption_lists(source)


def caption_lists(source: Path) -> list[Path]:
    """Flickr8k's second list, of the same captions with their endings cut off, is not among them."""
    files = list(spot(source, LIST_NAME, depth=2))
    if not any(map(_lists_captions, files[:_SNIFFED_FILES])):
        return []
    found = _nearest(list(filter(_lists_captions, files)), source)
    return [path for path in found if "lemma" not in path.name.lower()] or found


def _nearest(found: Sequence[Path], source: Path) -> list[Path]:
    nearest = [path for path in found if path.parent == source] or found
    return sorted(nearest, key=lambda path: natural_key(path.as_posix()))


def _lists_captions(path: Path) -> bool:
    """A table of products has descriptions too, among other things."""
    if not names_images(path):
        return False
    defaults = {option.name: option.default for option in _READING}
    try:
        table = table_at_start(path, defaults)
        roles = roles_of(table, path, defaults, Job(), of_captions=True).roles
    except StudioError:
        return False
    named = list(zip(roles, (re.sub(r"[\W_]+", "", name) for name in table.names), strict=True))
    if CAPTION not in roles or LABEL in roles:
        return False
    others = [name for role, name in named if role in VALUES]
    return any(CAPTION_NAME.fullmatch(name) for _, name in named) or all(map(_BESIDE_CAPTIONS.fullmatch, others))


def names_images_here(tables: Sequence[Path], folder: Path) -> bool:
    """Class folders may have a note beside them on files that are elsewhere."""
    present = list(spot(folder, IMAGE_NAME))
    named = {stem for table in tables for stem in _stems_in(_start_of(table))}
    return not 0 < len(present) < _ALL_SPOTTED or any(named & _stems_in(os.fsencode(f.name)) for f in present)


def names_images(path: Path) -> bool:
    return bool(_NAMES_AN_IMAGE.search(_start_of(path)))


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(8192).replace(b"\0", b"")


def _stems_in(text: bytes) -> set[bytes]:
    """Only the last two letters or digits of each, which no encoding or way of writing a path changes."""
    return {re.sub(rb"^.*\W", b"", text[: match.start()][-2:]).lower() for match in _NAMES_AN_IMAGE.finditer(text)}


def read_all(
    source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job, most_rows: int | None = None
) -> Table:
    """A folder's tables as one. A test set may lack columns, such as the label."""
    if not paths:
        raise StudioError("no CSV file was found here", source)
    spool = Spool()
    tables = [read_table(path, options, job, most_rows, spool) for path in paths]
    if len(tables) == 1:
        return tables[0]
    splits = [table for path, table in zip(paths, tables, strict=True) if split_in([path.stem])]
    widest = max(splits or tables, key=lambda table: len(table.names))
    whole, names = Table(widest.names, widest.separator, spool), [name.casefold() for name in widest.names]
    used = []
    for path, table in zip(paths, tables, strict=True):
        own, file = [name.casefold() for name in table.names], path.relative_to(source).as_posix()
        if not set(own) <= set(names) or (own != names and not split_in([path.stem])):
            cause = f"its columns differ from those of {paths[tables.index(widest)].name}"
            if not splits or split_in([path.stem]):
                raise StudioError(cause, path, advice="Choose one file as the source.")
            whole.warnings.append(f"Passed over {file}: {cause}. Choose it as the source to use it alone.")
            continue
        used.append(file)
        if own != names:
            table.arrange([own.index(name) if name in own else None for name in names], whole.names)
        whole.parts += table.parts
        whole.rejects += table.rejects
        whole.warnings += [f"{file}: {warning}" for warning in table.warnings]
    if len(used) > 1:
        whole.warnings.append(f"Read {len(used):,} tables as one: {', '.join(used[:5])}.")
    return whole
