"""DeepLabCut's CSV: header rows for the scorer, perhaps the individual, the body part and x or y; a row a frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import StudioError, naming
from ...output.plan import Reject
from ...sample import Array
from ...storage.cells import COMMA, POINT, filled, is_blank, number_in
from ...storage.text import read_text
from ..csv.delimited import Row, rows_in

_HEADS = ("scorer", "individuals", "bodyparts", "coords")
_LOOKED_AT = 20


class Frame(NamedTuple):
    line: int
    image: str
    points: Array
    """Columns x 2, with NaN for a joint that is not labelled."""


@dataclass(frozen=True)
class LabelTable:
    path: Path
    columns: Sequence[tuple[str, str]]
    """The individual, which is empty where there is one animal, and the body part."""
    frames: Sequence[Frame]
    rejects: Sequence[Reject]


def read_labels(path: Path) -> LabelTable:
    with naming(path):
        separator, found = rows_in(str(path), read_text(path))
        rows = list(found)
        heads = {row.cells[0].lower(): place for place, row in reversed(list(enumerate(rows[:_LOOKED_AT])))}
        if not {"bodyparts", "coords"} <= heads.keys():
            raise StudioError("has no rows that start with bodyparts and coords, as DeepLabCut's tables do")
        places = _columns({name: rows[heads[name]].cells for name in _HEADS if name in heads})
    body, first = rows[max(heads.get(name, 0) for name in _HEADS) + 1 :], min(map(min, places.values()))
    cells = filled(cell for row in body for cell in row.cells[first:])
    mark = (
        COMMA if separator != "," and sum("," in each for each in cells) > sum("." in each for each in cells) else POINT
    )
    frames, rejects = [], []
    for row in body:
        try:
            image = "/".join(filter(None, row.cells[:first]))
            frames.append(Frame(row.line, image, np.array([_point(row, each, mark) for each in places.values()])))
        except ValueError as error:
            rejects.append(row.reject(str(error)))
    return LabelTable(path, list(places), frames, rejects)


def _columns(heads: dict[str, Sequence[str]]) -> dict[tuple[str, str], tuple[int, int]]:
    """For each individual and body part, the columns of x and y. A spreadsheet may have merged equal headings."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    who = part = ""
    for column, axis in enumerate(each.lower() for each in heads["coords"]):
        if axis in ("x", "y"):
            own = ["".join(heads.get(name, ())[column : column + 1]) for name in ("individuals", "bodyparts")]
            who, part = own[0] or who, own[1] or part
            if found.setdefault((who, part), {}).setdefault(axis, column) != column:
                raise StudioError(f"has two columns of {axis} for {part!r}")
    for (_, part), axes in found.items():
        if len(axes) < 2:
            raise StudioError(f"has only the column {min(axes)} for {part!r}")
    if not found:
        raise StudioError("has no columns of x and y")
    return {key: (axes["x"], axes["y"]) for key, axes in found.items()}


def _point(row: Row, columns: tuple[int, int], mark: str) -> list[float]:
    cells = ["".join(row.cells[column : column + 1]) for column in columns]
    numbers = [number_in(cell, mark) for cell in cells]
    if not (all(map(is_blank, cells)) or np.isfinite(numbers).all()):
        raise ValueError(f"{cells[0]!r} and {cells[1]!r} in column {columns[0] + 1} are not an x and a y")
    return numbers
