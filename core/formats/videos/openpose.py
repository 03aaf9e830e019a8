"""OpenPose's JSON: a file for each frame, counted from 0, with any number of people."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ..annotation.json_files import read_json
from .estimates import Estimates, Person, PoseFiles, are_fractions, found_joints, unreadable

FILE_NAME = re.compile(r"(?:(.*)_)?([0-9]{1,12})_keypoints\.json", re.IGNORECASE)
_BODY = "pose_keypoints_2d", "pose_keypoints"
_SKELETONS = {25: "openpose-25", 18: "openpose-18"}


def read(files: PoseFiles, count: int, briefly: bool) -> Estimates:
    numbers, probes, others = files.numbers(), files.probes(), set[str]()

    def people(number: int) -> list[Person]:
        if number > numbers[-1]:
            raise Unfit(f"the frame counts disagree: OpenPose's files end with frame {numbers[-1]}", why=Cause.COUNTS)
        if number not in files.by_frame:
            raise Unfit("OpenPose's file for the frame is missing", why=Cause.MISSING)
        return _people(files.path / files.by_frame[number], others)

    seen = []
    for number in probes:
        with suppress(StudioError):
            seen += [person.rows for person in people(number)]
    count = int(np.bincount([len(rows) for rows in seen]).argmax()) if seen else 0
    return Estimates(
        people,
        numbers,
        probes,
        count,
        "OpenPose",
        _SKELETONS.get(count, ""),
        fractions=bool(seen) and are_fractions(np.concatenate(seen), files.path),
        warnings=[f"OpenPose's {key} is not stored." for key in sorted(others)],
    )


def _people(path: Path, others: set[str]) -> list[Person]:
    """The names of the keypoints that are not the body's are added to `others`."""
    try:
        listed = read_json(path, dict)["people"]
        found = [_person(fields) for fields in listed]
        others.update(key for each in listed for key in each if "keypoints" in key and key not in _BODY and each[key])
    except StudioError as error:
        raise unreadable(path, error.cause) from error
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError):
        raise unreadable(path, f"it has no people whose {_BODY[0]} are runs of x, y and confidence") from None
    return [person for person in found if person.rows.any()]


def _person(fields: dict[str, Any]) -> Person:
    rows = np.array(fields[_BODY[0] if _BODY[0] in fields else _BODY[1]], float).reshape(-1, 3)
    track = "".join(map(str, np.ravel(fields.get("person_id", ()))))
    return Person(found_joints(rows), track if track.isdecimal() else "")
