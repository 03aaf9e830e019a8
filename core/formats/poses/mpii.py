"""MPII Human Pose, in the JSON lists with one person an entry that trainers pass round."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.plan import Reject
from ...pose.skeletons import known_skeleton
from ...records.split_names import split_in
from ...run.jobs import Job
from ...storage.walk import files_named
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import Annotations
from ..annotation.json_files import JSON_NAME, ends_of, ends_under, is_coco, is_mpii, read_json
from ..annotation.objects import Entry, Thing
from ..annotation.people import CROP_OPTIONS, FOR_TRAINERS, LAYOUT, in_layout
from ..source import Inventory, Source, list_unreadable
from .things import NO_JOINTS, PERSON, POSE_OPTIONS, states_of, thing_of

_SKELETON = "mpii-16"
_USED = frozenset(("image", "joints", "joints_vis", "img_paths", "joint_self", "isValidation"))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    found = Annotations(ImageFinder(images_root(source, options["images"]), job), skeleton=known_skeleton(_SKELETON))
    found.files = _lists(source, found, job) if source.is_dir() else [source]
    for path in found.files:
        try:
            _read(path, split_in(path.relative_to(source).parts if source.is_dir() else [path.name]), found, job)
        except StudioError as error:
            if len(found.files) == 1:
                raise
            found.rejects.append(Reject(str(path), path.name, error.cause))
    return in_layout(found, source, options, job)


def _lists(folder: Path, found: Annotations, job: Job) -> list[Path]:
    lists = []
    for path in files_named(folder, JSON_NAME, job, list_unreadable(folder, found.rejects)):
        if is_mpii(ends := ends_of(path)):
            lists.append(path)
        elif is_coco(ends):
            found.warnings.append(
                f"Passed over {path.name}, which is in COCO's form. To use it, choose the source coco."
            )
        elif ends.startswith("[") and '"image"' in ends:
            found.warnings.append(f"Passed over {path.name}, which has no joints.")
    if not lists:
        raise StudioError("no list of MPII's joints was found here", folder, advice=f"It must hold {MPII.looks_for}.")
    return lists


def _read(path: Path, split: str, found: Annotations, job: Job) -> None:
    def checked(fields: dict[str, Any]) -> dict[str, Any]:
        job.check()
        return fields

    people = read_json(path, checked)
    if not isinstance(people, list):
        raise StudioError("is not a list with an entry for each person", path)
    images: dict[tuple[str, str], list[Thing]] = {}
    rejects, entries = list[Reject](), list[Entry]()
    for number, fields in enumerate(people, 1):
        try:
            name = fields["img_paths" if "joint_self" in fields else "image"]
            own = ("train", "val")[bool(fields["isValidation"])] if "isValidation" in fields else split
            thing = _person(fields, f"entry {number}")
            images.setdefault((str(name), own), []).append(thing)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            rejects.append(Reject(str(path), f"entry {number}", cause))
    for (name, own), things in images.items():
        job.check()
        try:
            entries.append(Entry(found.finder.find(name, path, own), str(path), things, split=own))
        except StudioError as error:
            rejects.append(Reject(str(path), name, error.cause))
    if not entries:
        first = f": {rejects[0].item}: {rejects[0].reason}" if rejects else ""
        raise StudioError(
            f"none of its people can be used{first}", path, advice="Give the images folder." if images else ""
        )
    found.entries += entries
    found.rejects += rejects
    if unused := sorted({name for each in people if isinstance(each, dict) for name in each} - _USED):
        found.warnings.append(f"These fields in {path.name} were not written: {', '.join(unused[:12])}.")


def _person(fields: Mapping[str, Any], place: str) -> Thing:
    count = len(known_skeleton(_SKELETON).joints)
    rows = np.array(fields["joint_self" if "joint_self" in fields else "joints"], np.float64)
    if rows.shape not in ((count, 2), (count, 3)):
        raise ValueError(f"its joints are not {count} rows of x and y")
    points = rows[:, :2]
    flags = rows[:, 2] if rows[0].size == 3 else fields.get("joints_vis", (points > 0).all(axis=1))
    if np.shape(flags) != (count,):
        raise ValueError(f"joints_vis is not a list of {count} flags")
    if (thing := thing_of(PERSON, place, points, states_of(points, np.array(flags, np.float64) > 0))) is None:
        raise ValueError(NO_JOINTS)
    return thing


MPII = Source(
    "mpii",
    "MPII",
    "JSON lists of people, each with an image and 16 joints",
    lambda path: any(map(is_mpii, ends_under(path))),
    _scan,
    (LAYOUT, *POSE_OPTIONS, *CROP_OPTIONS),
    for_trainers=FOR_TRAINERS,
)
