"""DeepLabCut's CSV: header rows for the scorer, perhaps the individual, the body part and x or y; a row a frame."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from ...errors import StudioError, naming
from ...output.plan import Reject
from ...sample import Array
from ...storage.cells import COMMA, POINT, filled, is_blank, number_in
from ...storage.text import read_text
from ..csv.delimited import Row, rows_in

CONFIG = "config.yaml"
SCENE = "single"
"""The individual under which a project of several animals keeps the points that belong to none."""
_PLACE, _LIKELIHOOD = ("x", "y"), "likelihood"
_HEADS = ("scorer", "individuals", "bodyparts", "coords")
_LOOKED_AT = 20


class Frame(NamedTuple):
    line: int
    image: str
    """In predictions, the frame's number."""
    points: Array
    """Columns x 2, with NaN for a joint that is not labelled. Predictions add the likelihood."""


@dataclass(frozen=True)
class LabelTable:
    path: Path
    columns: Sequence[tuple[str, str]]
    """The individual, which is empty where there is one animal, and the body part."""
    frames: Sequence[Frame]
    rejects: Sequence[Reject]
    rejected_images: Sequence[str]
    """What `Frame.image` would have been for each of those."""


def read_labels(path: Path) -> LabelTable:
    return _read(path, read_text(path), _PLACE)


def read_predictions(path: Path, about: int | None = None) -> LabelTable:
    """With `about`, only the first rows and about so many from across the rest, whose lines are not the file's."""
    text = read_text(path)
    if about:
        lines = text.split("\n")
        text = "\n".join(lines[:_LOOKED_AT] + lines[_LOOKED_AT :: len(lines) // about + 1])
    return _read(path, text, (*_PLACE, _LIKELIHOOD))


def read_config(path: Path, warnings: list[str]) -> tuple[str, list[tuple[str, str]]]:
    """A project's scorer and bones."""
    try:
        fields = yaml.load(read_text(path), yaml.BaseLoader)
        return str(fields.get("scorer", "")), [(a.strip(), b.strip()) for a, b in fields.get("skeleton") or ()]
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError) as error:
        warnings.append(f"{CONFIG} cannot be read, so its bones are not used: {' '.join(str(error).split())}")
        return "", []


def _read(path: Path, text: str, axes: Sequence[str]) -> LabelTable:
    with naming(path):
        separator, found = rows_in(str(path), text)
        rows = list(found)
        heads = {row.cells[0].lower(): place for place, row in reversed(list(enumerate(rows[:_LOOKED_AT])))}
        if not {"bodyparts", "coords"} <= heads.keys():
            raise StudioError("has no rows that start with bodyparts and coords, as DeepLabCut's tables do")
        places = _columns({name: rows[heads[name]].cells for name in _HEADS if name in heads}, axes)
    body, first = rows[max(heads.get(name, 0) for name in _HEADS) + 1 :], min(map(min, places.values()))
    cells = "" if separator == "," else " ".join(filled(cell for row in body for cell in row.cells[first:]))
    mark = COMMA if cells.count(",") > cells.count(".") else POINT
    frames, rejects, rejected = [], [], []
    for row in body:
        image = "/".join(filter(None, row.cells[:first]))
        try:
            frames.append(Frame(row.line, image, _points(row, places.values(), len(axes), mark)))
        except ValueError as error:
            rejects.append(row.reject(str(error)))
            rejected.append(image)
    return LabelTable(path, list(places), frames, rejects, rejected)


def _columns(heads: dict[str, Sequence[str]], wanted: Sequence[str]) -> dict[tuple[str, str], list[int]]:
    """For each individual and body part, the columns that it has. A spreadsheet may have merged equal headings."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    who = part = ""
    for column, axis in enumerate(each.lower() for each in heads["coords"]):
        if axis in wanted:
            own = ["".join(heads.get(name, ())[column : column + 1]) for name in ("individuals", "bodyparts")]
            who, part = own[0] or who, own[1] or part
            if found.setdefault((who, part), {}).setdefault(axis, column) != column:
                raise StudioError(f"has two columns of {axis} for {part!r}")
    for (_, part), axes in found.items():
        if not axes.keys() >= set(_PLACE):
            raise StudioError(f"has only the column {' and '.join(axes)} for {part!r}")
    if not found:
        raise StudioError("has no columns of x and y")
    return {key: [axes[axis] for axis in wanted if axis in axes] for key, axes in found.items()}


def _points(row: Row, places: Collection[Sequence[int]], width: int, mark: str) -> Array:
    # Predictions run to millions of cells, nearly all of them plain numbers.
    if mark == POINT:
        with suppress(ValueError, IndexError):
            points = np.array([float(row.cells[column]) for each in places for column in each])
            if np.isfinite(points).all():
                return points.reshape(len(places), width)
    return np.array([[*_point(row, each, mark), 1.0][:width] for each in places])


def _point(row: Row, columns: Sequence[int], mark: str) -> list[float]:
    cells = ["".join(row.cells[column : column + 1]) for column in columns]
    numbers = [number_in(cell, mark) for cell in cells]
    if not (all(map(is_blank, cells[:2])) or all(map(math.isfinite, numbers[:2]))):
        raise ValueError(f"{cells[0]!r} and {cells[1]!r} in column {columns[0] + 1} are not an x and a y")
    if cells[2:] and not (is_blank(cells[2]) or math.isfinite(numbers[2])):
        raise ValueError(f"{cells[2]!r} in column {columns[2] + 1} is not a likelihood")
    return numbers
