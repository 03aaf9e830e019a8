"""DeepLabCut's predictions: a table named after the clip and the network, with a row for each frame."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ..annotation.json_files import ends_of
from ..poses.deeplabcut_table import SCENE, Frame, read_predictions
from .estimates import PROBED_FRAMES, Estimates, Person, PoseFiles, found_joints, past_the_end, spread

NETWORK = re.compile(r"DLC_|DeepCut_|_superanimal_", re.IGNORECASE)
"""What follows the clip's name in the name of each file that DeepLabCut makes of it."""
_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0*)?")
_ROW_START = re.compile(r'^"?([0-9]{1,9})\b', re.MULTILINE)
_HEAD = re.compile(r"^\W*bodyparts\b.*^\W*coords\b", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def is_table(path: Path) -> bool:
    with suppress(OSError):
        return bool(_HEAD.search(ends_of(path).replace("\r", "\n")))
    return False


def frame_numbers(files: PoseFiles) -> Sequence[int]:
    """By the last row alone."""
    with suppress(OSError, IndexError):
        return range(int(_ROW_START.findall(ends_of(files.path).replace("\r", "\n"))[-1]) + 1)
    return ()


def read(files: PoseFiles, count: int, briefly: bool) -> Estimates:
    path = files.path
    table = read_predictions(path, PROBED_FRAMES if briefly else None)
    columns = [(slot, who, part) for slot, (who, part) in enumerate(table.columns) if who != SCENE]
    scene = [part for who, part in table.columns if who == SCENE] if columns else []
    columns = columns or [(slot, "", part) for slot, (_, part) in enumerate(table.columns)]
    joints = tuple(dict.fromkeys(part for _, _, part in columns))
    owners: dict[str, tuple[list[int], list[int]]] = {}
    for slot, who, part in columns:
        given, placed = owners.setdefault(who, ([], []))
        given.append(slot)
        placed.append(joints.index(part))
    frames, broken, rejects = dict[int, Frame](), {}, []
    for image, reject in zip(table.rejected_images, table.rejects, strict=True):
        if match := _NUMBER.fullmatch(image):
            broken[int(match[1])] = f"{path.name}, {reject.item}: {reject.reason}"
        else:
            rejects.append(replace(reject, cause=Cause.BAD_ANNOTATION, frames=0))
    for frame in table.frames:
        if not (match := _NUMBER.fullmatch(frame.image)):
            reason, cause = f"it starts with {frame.image!r}, not with a frame's number", Cause.BAD_ANNOTATION
        elif (first := frames.setdefault(int(match[1]), frame)) is not frame:
            reason, cause = f"frame {match[1]} is on line {first.line} already", Cause.REPEATED
        else:
            continue
        rejects.append(Reject(str(path), f"line {frame.line}", reason, cause=cause, frames=0))
    if not frames:
        raise Unfit("it has no row that starts with a frame's number", path, why=Cause.BAD_ANNOTATION)
    numbers = sorted({*frames, *broken})

    def people(number: int) -> list[Person]:
        if number > numbers[-1]:
            raise past_the_end(numbers[-1] + 1)
        if number not in frames:
            why = Cause.BAD_ANNOTATION if number in broken else Cause.MISSING
            raise Unfit(broken.get(number, f"{path.name} has no row for the frame"), why=why)
        found, every = [], found_joints(frames[number].points)
        for who, (given, placed) in owners.items():
            rows = np.zeros((len(joints), 3))
            rows[placed] = every[given]
            found.append(Person(rows, who))
        return [person for person in found if person.rows.any()]

    return Estimates(
        people,
        numbers,
        spread(sorted(frames), PROBED_FRAMES),
        len(joints),
        "DeepLabCut",
        joints=joints,
        confident=any((frame.points[:, 2] != 1).any() for frame in frames.values()),
        alone=list(owners) == [""],
        rejects=rejects,
        warnings=[f"The points that belong to no individual are not stored: {', '.join(scene)}."] if scene else [],
    )
