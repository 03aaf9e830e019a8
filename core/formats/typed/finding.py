"""Find the files of the pictures that a table names and does not hold."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import StudioError
from ...media.text import as_text
from ...options import path_text
from ...output.items import Coded
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.walk import IMAGE_NAME
from ..annotation.finder import IMAGES_FOLDER, ImageFinder, images_root
from ..annotation.inventory import size_of
from .cells import FILES, as_list, holds_picture
from .flat import PATH
from .table import TypedTable

_LONGEST_PATH = 1000


class PictureFiles:
    def __init__(self, source: Path, table: TypedTable, options: Mapping[str, Any], job: Job) -> None:
        self._source, self._table, self._options, self._job = source, table, options, job
        self._finder: ImageFinder | None = None
        self.columns: dict[str, list[pa.Array]] = {}
        """Those that end in FILES, with a piece for each stretch of the table."""
        self.paths: dict[str, None] = {}
        self.sizes = np.zeros(table.count, np.uint32)
        """Of each row's files."""
        self.missing = np.zeros(table.count, bool)
        """For each row, whether it is on the bad list for that."""

    def find(self, name: str, splits: Coded[str]) -> None:
        table, column = self._table, self._table.columns[name]
        stated = table.columns.get(name + PATH)
        all_there = stated is None or (column.filled >= stated.filled and not column.is_list)
        if column.kind == pa.binary() and all_there and not any(map(_path_in, column.values)):
            return
        self._job.begin("Finding images", table.count, "rows")
        pieces, row, rejects, known = [], 0, list[Reject](), len(self.paths)
        for number, stretch in enumerate(table.stretches):
            cells = table.cells(number, [name, *([name + PATH] if stated else [])])
            found = []
            for line, cell, *path in zip(stretch.numbers, *(each.to_pylist() for each in cells.values()), strict=True):
                pairs = zip_longest(as_list(cell), as_list(path[0] if path else None))
                names = [_path_in(own if value is None else value) for value, own in pairs]
                try:
                    found.append([each and self._file(each, stretch.path, row, splits) for each in names])
                except StudioError as error:
                    found.append([])
                    if not self.missing[row]:
                        rejects.append(Reject.of_error(stretch.path, f"{table.noun} {line}", error))
                    self.missing[row] = True
                row += 1
            pieces.append(pa.array(found, pa.list_(pa.string())))
            self._job.advance(len(found))
        if self._finder and len(rejects) == table.count and len(self.paths) == known:
            advice = f"Give their folder with --images, or keep the names with --columns {name}=text."
            cause = f"none of its images is in {self._finder.root}; {rejects[0].item}: {rejects[0].reason}"
            raise StudioError(cause, rejects[0].source, advice=advice)
        table.rejects += rejects
        self.columns[name + FILES] = pieces

    def _file(self, stated: str, table: Path, row: int, splits: Coded[str]) -> str:
        if self._finder is None:
            self._finder = ImageFinder(images_root(self._source, self._options[IMAGES_FOLDER.name]), self._job)
            self._job.begin("Finding images", self._table.count, "rows")
        path = self._finder.find(stated, table, splits.values[splits.codes[row]]).path
        self.sizes[row] += min(size_of(path), 1 << 30)
        self.paths[path] = None
        return path_text(path)

    def warnings(self) -> list[str]:
        return self._finder.warnings() if self._finder else []


def _path_in(value: object) -> str:
    """Empty for a cell that is meant to be the picture itself."""
    if isinstance(value, bytes):
        text = as_text(value) if len(value) < _LONGEST_PATH else None
        return text if text and IMAGE_NAME.search(text) else ""
    is_path = isinstance(value, str) and len(value) < _LONGEST_PATH and not value.startswith("data:")
    return str(value) if is_path and not holds_picture(value) else ""
