"""MPII Human Pose: the JSON lists with one person an entry that trainers pass round, or its own .mat."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ...pose.skeletons import known_skeleton
from ...records.split_names import split_of_file
from ...run.jobs import Job
from ...storage.walk import files_named, spot
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import Annotations, size_of
from ..annotation.json_files import MALFORMED, cause_in_fields, ends_of, ends_under, is_mpii, read_json, unused_fields
from ..annotation.objects import Entry, Thing
from ..annotation.people import CROP_OPTIONS, FOR_TRAINERS, LAYOUT, crops_people, in_layout, records_of
from ..source import Inventory, Source, list_unreadable
from .mpii_release import read_release
from .things import NO_JOINTS, PERSON, POSE_OPTIONS, states_of, thing_of

_SKELETON = "mpii-16"
_JOINTS = 16
_RELEASE = re.compile(r"^mpii_human_pose.*\.mat$", re.IGNORECASE)
_NAME = re.compile(rf"\.json$|{_RELEASE.pattern}", re.IGNORECASE)
_USED = frozenset(("image", "joints", "joints_vis", "img_paths", "joint_self", "isValidation"))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    crops = crops_people(options)
    found = Annotations(ImageFinder(images_root(source, options["images"]), job), skeleton=known_skeleton(_SKELETON))
    paths = _lists(source, found, job) if source.is_dir() else [source]
    known: set[tuple[str, bytes]] = set()
    job.begin("Reading annotations", len(paths), unit="files")
    for path in paths:
        job.advance()
        split = split_of_file(path, source)
        try:
            _add(path, split, known, found, crops, job)
        except StudioError as error:
            if len(paths) == 1:
                raise
            found.files.append(path)
            found.rejects.append(Reject.of_error(path, path.name, error, Cause.BAD_ANNOTATION))
    return in_layout(found, source, options, job)


def _lists(folder: Path, found: Annotations, job: Job) -> list[Path]:
    """The shortest come first, so that trainval.json only adds what train.json and valid.json lack."""
    lists, releases = [], []
    for path in files_named(folder, _NAME, job, list_unreadable(folder, found.rejects)):
        if _RELEASE.search(path.name):
            releases.append(path)
        elif is_mpii(ends := ends_of(path)):
            lists.append(path)
        elif ends.startswith("[") and '"image"' in ends and '"center"' in ends:
            found.warnings.append(f"Passed over {path.name}, which has no joints.")
    if lists:
        found.warnings += [f"Used the JSON lists, which have the splits, and not {path.name}." for path in releases]
    elif not releases:
        raise StudioError("no list of MPII's joints was found here", folder, advice=f"It must hold {MPII.looks_for}.")
    return sorted(lists or releases, key=lambda path: size_of(str(path)))


def _add(path: Path, split: str, known: set[tuple[str, bytes]], found: Annotations, crops: bool, job: Job) -> None:
    """`known` are the people of earlier lists, and gains this one's."""
    people = _people(path, found, job)
    images: dict[tuple[str, str], list[Thing]] = {}
    rejects, entries, own, repeated = list[Reject](), list[Entry](), set[tuple[str, bytes]](), 0
    unread: list[tuple[str, Reject]] = []
    for number, fields in enumerate(people, 1):
        name, place = "", f"entry {number}"
        try:
            if not isinstance(fields, dict):
                raise TypeError("it is not an object with an image and joints")
            name = str(fields["img_paths" if "joint_self" in fields else "image"])
            belongs = ("train", "val")[float(fields["isValidation"]) > 0] if "isValidation" in fields else split
            thing = _person(fields, place)
        except Unfit as error:
            unread.append((name, Reject.of_error(path, place, error)))
        except MALFORMED as error:
            unread.append((name, Reject(str(path), place, cause_in_fields(error), cause=Cause.BAD_ANNOTATION)))
        else:
            if (key := (name, np.array(thing.joints).tobytes())) in known:
                repeated += 1
            else:
                own.add(key)
                images.setdefault((name, belongs), []).append(thing)
    counted = {name for name, _ in images}
    for name, reject in unread:
        rejects.append(replace(reject, frames=int(crops or not name or name not in counted)))
        counted.add(name)
    for (name, belongs), things in images.items():
        job.check()
        try:
            entries.append(Entry(found.finder.find(name, path, belongs), str(path), things, split=belongs))
        except StudioError as error:
            rejects.append(replace(Reject.of_error(path, name, error), frames=records_of(things, crops)))
    if repeated:
        found.warnings.append(f"Passed over the people in {path.name} who are in a shorter list too: {repeated:,}.")
        if not images:
            return
    if not entries:
        first = f": {rejects[-1 if images else 0].item}: {rejects[-1 if images else 0].reason}" if rejects else ""
        advice, why = ("Give the images folder.", Cause.MISSING) if images else ("", Cause.BAD_ANNOTATION)
        raise Unfit(f"none of its people can be used{first}", path, advice=advice, why=why)
    known |= own
    found.files.append(path)
    found.entries += entries
    found.rejects += rejects
    found.warnings += unused_fields(people, _USED, f"the people in {path.name}")


def _people(path: Path, found: Annotations, job: Job) -> list[Any]:
    def checked(fields: dict[str, Any]) -> dict[str, Any]:
        job.check()
        return fields

    if path.suffix.lower() == ".mat":
        return read_release(path, _JOINTS, job, found.warnings)
    if not isinstance(people := read_json(path, checked), list):
        raise StudioError("is not a list with an entry for each person", path)
    return people


def _person(fields: Mapping[str, Any], place: str) -> Thing:
    given = fields["joint_self" if "joint_self" in fields else "joints"]
    try:
        rows = np.array(given, np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.shape not in ((_JOINTS, 2), (_JOINTS, 3)):
        raise ValueError(f"its joints are not {_JOINTS} rows of x and y")
    points = rows[:, :2]
    flags = np.ravel(fields.get("joints_vis", rows[:, 2] if rows[0].size == 3 else np.ones(_JOINTS)))
    if len(flags) != _JOINTS:
        raise ValueError(f"joints_vis is not a list of {_JOINTS} flags")
    if (thing := thing_of(PERSON, place, points, states_of(points, flags.astype(np.float64) > 0))) is None:
        raise Unfit(NO_JOINTS, why=Cause.NO_PERSON)
    return thing


MPII = Source(
    "mpii",
    "MPII",
    "JSON lists of people, each with an image and 16 joints, or MPII's own .mat",
    lambda path: any(map(is_mpii, ends_under(path))) or any(spot(path, _RELEASE, depth=2)),
    _scan,
    (LAYOUT, *POSE_OPTIONS, *CROP_OPTIONS),
    for_trainers=FOR_TRAINERS,
)
