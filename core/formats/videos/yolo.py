"""What Ultralytics saves of a video: CLIP_N.txt, with N from 1, for each frame in which it found somebody.

A row is a class, a box, two or three numbers for each joint, and then perhaps a confidence, a track, or both.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...pose.skeletons import POINTS, known_skeleton, usual_skeleton
from ...sample import Array
from ...storage.text import read_text
from ..yolo.read import label_rows
from .estimates import Estimates, Person, PoseFiles, are_flags, found_joints, spread, unreadable

FILE_NAME = re.compile(r"(.+)_([0-9]{1,7})\.txt", re.IGNORECASE)
_COCO = "coco-17"
_BOX = 5
_MOST_EXTRAS = 2
_SNIFFED_FILES = 5


def row_lengths(files: PoseFiles) -> list[int]:
    """In a few of the files. Those that are not YOLO's have none."""
    rows = _rows_among(files, spread(files.numbers(), _SNIFFED_FILES)) or _rows_among(files, files.probes())
    return [len(row) for row in rows]


def have_joints(lengths: Sequence[int]) -> bool:
    """A box alone is shorter, and outlines differ in length."""
    usual = sorted(lengths)[len(lengths) // 2]
    return usual > _BOX + _MOST_EXTRAS and 2 * sum(abs(each - usual) <= 1 for each in lengths) > len(lengths)


def read(files: PoseFiles, count: int, briefly: bool) -> Estimates:
    probes = files.probes()
    seen = _rows_among(files, probes)
    count, width = _shape(seen, count, files.path)
    end = _BOX + count * width
    flags = width == 2 or are_flags(np.concatenate([row[_BOX + 2 : end : 3] for row in seen]))
    # Labels that people made have COCO's flags, where 1 is a joint that is hidden.
    hidden = 1 if width == 3 and flags and any(2 in row[_BOX + 2 : end : 3] for row in seen) else np.nan

    def person(row: Array, path: Path) -> Person:
        if not 0 <= len(row) - end <= _MOST_EXTRAS:
            raise unreadable(path, f"a row has {len(row)} numbers, where a box and {count} joints have {end}")
        rows = row[_BOX:end].reshape(count, width)
        # Ultralytics marks a missing joint by a negative place, or by 0, 0 where a confidence follows.
        scores = (rows >= 0).all(axis=1) if width == 2 else rows[:, 2] * rows[:, :2].any(axis=1)
        rows = found_joints(np.column_stack([rows[:, :2], scores]))
        rows[rows[:, 2] == hidden, 2] = 0
        return Person(rows, f"{row[-1]:.0f}" if len(row) > end and _is_track(row[-1]) else "")

    def people(number: int) -> list[Person]:
        if number not in files.by_frame:
            return []
        path = files.path / files.by_frame[number]
        return [person(row, path) for row in _rows_of(path)]

    skeleton = _COCO if count == len(known_skeleton(_COCO).joints) else ""
    return Estimates(people, files.numbers(), probes, count, "YOLO-pose", skeleton, fractions=True, confident=not flags)


def _is_track(value: float) -> bool:
    return value >= 1 and float(value).is_integer()


def _rows_of(path: Path) -> list[Array]:
    try:
        return [np.array(values) for _, values in label_rows(read_text(path).split("\n"))]
    except StudioError as error:
        raise unreadable(path, error.cause) from error


def _rows_among(files: PoseFiles, numbers: Sequence[int]) -> list[Array]:
    rows = []
    for number in numbers:
        with suppress(StudioError):
            rows += _rows_of(files.path / files.by_frame[number])
    return rows


def _shape(rows: Sequence[Array], wanted: int, folder: Path) -> tuple[int, int]:
    """The joints, and the numbers of each. Where the length allows both 2 and 3, joints lie in their box."""
    usual = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    if usual <= _BOX + _MOST_EXTRAS:
        raise Unfit("its labels have no rows with joints", folder, why=Cause.BAD_ANNOTATION)
    table = np.array([row for row in rows if len(row) == usual])
    numbers = usual - _BOX - all(map(_is_track, table[:, -1]))
    shapes = [((usual - _BOX) // 3, 3), (numbers // 2, 2)]
    inside = {shape: _share_inside(table, *shape) for shape in shapes}
    likely = [shape for shape in shapes if inside[shape] >= max(inside.values()) - 0.05]
    named = [shape for shape in likely if usual_skeleton(shape[0]).name != POINTS]
    return next((shape for shape in shapes if shape[0] == wanted), (named or likely)[0])


def _share_inside(table: Array, count: int, width: int) -> float:
    joints = table[:, _BOX : _BOX + count * width].reshape(len(table), count, width)
    within = (np.abs(joints[:, :, :2] - table[:, None, 1:3]) <= 0.55 * table[:, None, 3:5]).all(axis=2)
    placed = (joints > 0).all(axis=2)
    return float(within[placed].mean()) if placed.any() else 0.0
