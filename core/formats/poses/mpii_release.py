"""MPII's own annotations: the MATLAB structure RELEASE."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...run.jobs import Job
from ...storage.matlab import read_mat
from ..annotation.json_files import MALFORMED, cause_in_fields

_READ = frozenset(("annolist", "image", "annorect", "annopoints"))


def read_release(path: Path, joints: int, job: Job, warnings: list[str]) -> list[dict[str, Any]]:
    """The people with joints, as the JSON lists have them. Fields that are not read are there too, with a stand-in."""
    release = read_mat(path, ["RELEASE"]).get("RELEASE")
    if release is None:
        raise StudioError("has no variable called RELEASE", path)
    people, bare = list[dict[str, Any]](), 0
    for number, image in enumerate(_structs(release, "annolist"), 1):
        job.check()
        try:
            name, before = str(np.ravel(next(_structs(image, "image"))["name"])[0]), len(people)
            for person in _structs(image, "annorect"):
                if points := [point for each in _structs(person, "annopoints") for point in _structs(each, "point")]:
                    others = {*release.dtype.names, *image.dtype.names, *person.dtype.names} - _READ
                    people.append(dict.fromkeys(others, True) | {"image": name, "joints": _rows(points, joints)})
        except (*MALFORMED, StopIteration) as error:
            cause = cause_in_fields(error) or "it has no name"
            raise StudioError(f"image {number} of its annolist is not as MPII has them: {cause}", path) from None
        bare += len(people) == before
    if bare:
        warnings.append(f"Passed over the images that {path.name} has no joints for, as in MPII's test set: {bare:,}.")
    return people


def _structs(owners: Any, field: str) -> Iterator[Any]:
    """MATLAB leaves a field out, or empty, where it has nothing."""
    for owner in np.ravel(owners):
        if field in (owner.dtype.names or ()):
            yield from (each for each in np.ravel(owner[field]) if isinstance(each, np.void))


def _rows(points: list[Any], joints: int) -> list[list[float]]:
    rows = [[0.0, 0.0, 0.0] for _ in range(joints)]
    for point in points:
        slot, x, y = (float(np.ravel(point[name])[0]) for name in ("id", "x", "y"))
        if not 0 <= slot < joints:
            raise ValueError(f"a joint has the id {slot:g}")
        # The flag is a number or a digit, and the head's joints have none.
        flags = np.ravel(point["is_visible"]) if "is_visible" in point.dtype.names else np.empty(0)
        rows[int(slot)] = [x, y, float(flags[0]) if len(flags) else 1.0]
    return rows
