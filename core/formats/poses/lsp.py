"""Leeds Sports Pose and its extended set: joints.mat beside numbered photos."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Reject
from ...pose.skeletons import known_skeleton
from ...run.jobs import Job
from ...sample import Array
from ...storage.matlab import read_mat
from ...storage.walk import IMAGE_NAME, files_named, spot
from ..annotation.finder import ImageFinder, images_root, stem_of
from ..annotation.inventory import Annotations
from ..annotation.objects import Entry
from ..annotation.people import CROP_OPTIONS, FOR_TRAINERS, LAYOUT, in_layout
from ..source import Inventory, Source, list_unreadable
from .things import NO_JOINTS, PERSON, POSE_OPTIONS, states_of, thing_of

_NAME = re.compile(r"^joints\.mat$", re.IGNORECASE)
_IMAGE = re.compile(r"im([0-9]{1,9})", re.IGNORECASE)
_IMAGE_FILE = re.compile(rf"^{_IMAGE.pattern}{IMAGE_NAME.pattern}", re.IGNORECASE)
_JOINTS = 14
_ORIGINAL_SIZE = 2000


def _recognise(path: Path) -> bool:
    """Others call their joints by that name too."""
    return any(any(spot(each.parent, _IMAGE_FILE, depth=1)) for each in spot(path, _NAME, depth=2))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    rejects: list[Reject] = []
    paths = files_named(source, _NAME, job, list_unreadable(source, rejects)) if source.is_dir() else [source]
    if len(paths) != 1:
        cause = f"it holds {len(paths)} sets, each with its joints.mat" if paths else "no joints.mat was found here"
        raise StudioError(cause, source, advice="Choose the folder of one." if paths else "")
    (path,) = paths
    finder = ImageFinder(images_root(path, options["images"]), job)
    found = Annotations(finder, rejects=rejects, files=[path], skeleton=known_skeleton("lsp-14"))
    people, is_original = _read(path)
    images = _images(found, len(people))
    is_whole = is_original and len(people) == _ORIGINAL_SIZE
    for number, rows in enumerate(people, 1):
        job.check()
        points, flags, place = rows[:, :2], rows[:, 2], f"person {number}"
        # The original flags the hidden joints, and the extended set the visible ones.
        thing = thing_of(PERSON, place, points, states_of(points, flags == 0 if is_original else flags > 0))
        if number not in images:
            found.rejects.append(
                Reject(str(path), place, f"there is no image with the number {number}", cause=Cause.MISSING)
            )
        elif thing is None:
            found.rejects.append(Reject(str(path), images[number], NO_JOINTS, cause=Cause.NO_PERSON))
        else:
            split = ("train" if 2 * number <= _ORIGINAL_SIZE else "test") if is_whole else ""
            found.entries.append(Entry(finder.listed(images[number]), str(path), [thing], split=split))
    if further := [name for number, name in images.items() if not 0 < number <= len(people)]:
        found.warnings.append(
            f"Passed over images that {path.name} has no joints for: {len(further):,}, such as {further[0]}."
        )
    return in_layout(found, source, options, job)


def _read(path: Path) -> tuple[Array, bool]:
    """People x joints x 3, and whether they are laid out as the original's."""
    joints = read_mat(path, ["joints"]).get("joints")
    if joints is None:
        raise StudioError("has no variable called joints", path)
    joints = np.atleast_3d(joints)
    if joints.ndim != 3 or joints.dtype.kind not in "iuf" or sorted(joints.shape[:2]) != [3, _JOINTS]:
        shape = " x ".join(map(str, joints.shape))
        raise StudioError(f"its joints are {shape}, and not 3 x {_JOINTS} x N or {_JOINTS} x 3 x N numbers", path)
    is_original = joints.shape[0] == 3
    return joints.transpose((2, 1, 0) if is_original else (2, 0, 1)).astype(np.float64), is_original


def _images(found: Annotations, count: int) -> dict[int, str]:
    """By the number of their person. The folder `visualized` has the same names, with the joints drawn in."""
    images: dict[int, str] = {}
    for file in found.finder.files:
        *folders, name = file.lower().split("/")
        match = "visualized" not in folders and _IMAGE.fullmatch(stem_of(name))
        if match and (first := images.setdefault(int(match[1]), file)) != file:
            cause = f"both {first} and {file} have the number {int(match[1])}"
            raise StudioError(cause, found.finder.root, advice="Give the images folder.")
    if not images:
        raise StudioError("no image such as im0001.jpg was found", found.finder.root, advice="Give the images folder.")
    # One photo that is lost and one that has strayed in must not shift all the others.
    if len(images) == count and sum(not 0 < number <= count for number in images) > max(count / 50, 1):
        found.warnings.append("The images' numbers have gaps, so they were matched with the joints in their order.")
        return {place: images[number] for place, number in enumerate(sorted(images), 1)}
    return images


LSP = Source(
    "lsp",
    "LSP",
    "joints.mat with images such as im0001.jpg, of the original or the extended set",
    _recognise,
    _scan,
    (LAYOUT, *POSE_OPTIONS, *CROP_OPTIONS),
    for_trainers=FOR_TRAINERS,
)
