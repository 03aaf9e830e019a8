"""Annotated people in either layout: a record a picture, or as HMR has them, a crop a person."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Item, Reject
from ...output.trainers import HMR
from ...pose.refit import FITS, fit_of
from ...pose.skeletons import known_skeleton, make_skeleton, plain_names, skeleton_with_joints
from ...run.jobs import Job
from ...sample import Pose, Pose3D, Sample, Skeleton
from ...schema.conventions import detection, hmr
from ...storage.blob_file import BlobFile
from ...storage.files import first_few
from ..common.classing import Classing
from ..common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules, crop_sample
from ..common.pictures import Target, conform
from ..source import Inventory, Reader, layout_option
from .inventory import MASKS, Annotations, inventory_of
from .objects import Thing
from .packed import kept_like, skimmed

LAYOUT = layout_option("detection", "hmr")
CROP_OPTIONS = tuple(
    replace(option, only_for=(LAYOUT.name, "hmr"))
    for option in (replace(MIN_VISIBLE, default=6), PERSON_HEIGHT, MARGIN)
)
FOR_TRAINERS = {HMR.name: {MARGIN.name: 200}}
_H36M = {"thorax": "neck", "head": "head top", "left foot": "left ankle", "right foot": "right ankle"}
"""What HMR takes Human3.6M's joints for."""
_IN_3D = "lsp-14"
_COMPARED = 50
_TALLEST = 10
_MOST_NAMED = 12


def crops_people(options: Mapping[str, Any]) -> bool:
    if (crops := bool(options[LAYOUT.name] == "hmr")) and options["size"]:
        raise StudioError("the hmr layout sizes each crop by its person", advice="Set the height and margin instead.")
    return crops


def records_of(things: Sequence[Thing], crops: bool) -> int:
    """How many a picture with these objects gives."""
    return sum(bool(thing.joints) for thing in skimmed(things)) if crops else 1


def in_layout(found: Annotations, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    things = (thing for entry in found.entries for thing in skimmed(entry.things))
    if has_3d := found.skeleton is not None and any(thing.joints_3d for thing in things):
        found.entries = [entry._replace(has_3d=True) for entry in found.entries]
    if crops_people(options):
        return _cropped(found, source, options, job)
    inventory = inventory_of(found, options, job)
    if not has_3d:
        return inventory
    return replace(inventory, specs={**inventory.specs, detection.KEYPOINT_3D: inventory.specs[detection.KEYPOINT_X]})


def _cropped(found: Annotations, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if found.skeleton is None:
        raise StudioError("has no keypoints, which the hmr layout needs", source)
    found.skeleton = skeleton = _in_hmr_names(found.skeleton)
    if not {"left shoulder", "right shoulder"} <= set(skeleton.joints):
        raise StudioError("its keypoints are not a person's, which the hmr layout needs", source)
    slots = hmr.slots_of(skeleton.joints)
    if lost := [joint for slot, joint in enumerate(skeleton.joints) if slot not in slots]:
        found.warnings.append(f"The hmr layout has no place for these joints: {first_few(lost, _MOST_NAMED)}.")
    blobs = BlobFile()
    entries = [
        entry._replace(
            things=kept_like(entry.things, (thing for thing in skimmed(entry.things) if thing.joints), blobs)
        )
        for entry in found.entries
    ]
    found.entries = [entry for entry in entries if entry.things]
    if bare := [entry for entry in entries if not entry.things]:
        found.warnings.append(f"Passed over the images with no person: {len(bare):,}.")
        found.rejects += [
            Reject(entry.source, entry.image.relative, note, cause=Cause.BAD_ANNOTATION, frames=0)
            for entry in bare
            for note in entry.notes
        ]
    slots_3d = _slots_3d(found, skeleton)
    inventory = inventory_of(found, {**options, MASKS.name: False}, job)
    encoding = "jpeg" if options["encoding"] == "keep" else ""
    read = _PersonReader(inventory.read, PersonRules.of(options), encoding, options["quality"], slots_3d)
    items = [item._replace(records=len(item.data.things), label=None) for item in inventory.items]
    return replace(inventory, items=items, read=read, classes={}, files={}, specs={}, classing=Classing())


def _in_hmr_names(skeleton: Skeleton) -> Skeleton:
    joints = plain_names(skeleton.joints)
    if {"thorax", "neck base", "head"} <= set(joints):
        return make_skeleton(
            "named", [h36m if (h36m := _H36M.get(each, each)) not in joints else each for each in joints]
        )
    known = skeleton_with_joints(skeleton.joints)
    return make_skeleton(known.name, joints) if known.name == "named" else known


def _slots_3d(found: Annotations, skeleton: Skeleton) -> tuple[int, ...]:
    """Where HMR's 3D joints are among the source's. Empty when none are written."""
    people = list(islice((t for entry in found.entries for t in skimmed(entry.things) if t.joints_3d), _COMPARED))
    if not people:
        return ()
    wanted = dict(zip(known_skeleton(_IN_3D).joints, hmr.slots_of(skeleton.joints), strict=False))
    if lacking := [name for name, slot in wanted.items() if slot is None]:
        found.warnings.append(f"The 3D joints were not written, as HMR needs these too: {', '.join(lacking)}.")
        return ()
    bodies = [Pose3D(skeleton, np.reshape(each.joints_3d, (-1, 3))) for each in people]
    rows = (np.reshape(each.joints, (-1, 3)) for each in people)
    fits = [fit_of(Pose(skeleton, own[:, :2], own[:, 2]), body) for own, body in zip(rows, bodies, strict=True)]
    doubts = []
    if 2 * sum(fit is not None and fit.cause != FITS for fit in fits) > len(fits):
        doubts.append("in the camera's axes")
    if np.median([np.nanmax(np.nanmax(each.points, 0) - np.nanmin(each.points, 0)) for each in bodies]) > _TALLEST:
        doubts.append("in metres")
    if doubts:
        found.warnings.append(
            f"The 3D joints were written as they are, and do not seem to be {' or '.join(doubts)}, as HMR needs them."
        )
    return tuple(slot for slot in wanted.values() if slot is not None)


@dataclass(frozen=True)
class _PersonReader:
    read: Reader
    rules: PersonRules
    encoding: str
    """Empty when the options name one."""
    quality: int | None
    slots_3d: tuple[int, ...]

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        for each in self.read(item):
            if isinstance(each, Sample):
                yield from self._people(item, each)
            elif each.kept:
                yield replace(each, kept=not each.frames)
            else:
                # With the picture's fault mended, a person may still have too few joints.
                yield replace(each, frames=item.records, remedy=None)

    def _people(self, item: Item, sample: Sample) -> Iterator[Sample | Reject]:
        whole, changes = conform(sample, Target("raw", channels=3))
        for loss in filter(None, (change.loss.partition(";")[0] for change in changes)):
            yield Reject(item.data.image.path, item.name, loss, kept=True, sample=whole)
        for place, pose in enumerate(whole.poses):
            # HMR learns from hidden joints too, and its own records of COCO keep the flags as they are.
            flags = pose.visibility if self.rules.by_parts else None
            bodies = self._bodies(whole.poses_3d[place : place + 1])
            person = Sample(whole.name, whole.images, poses=(replace(pose, flags=flags),), poses_3d=bodies)
            called, shown = f"{item.name}, person {place + 1}", replace(person, boxes=whole.boxes[place : place + 1])
            try:
                crop = crop_sample(person, self.rules)
                yield conform(crop, Target(self.encoding, self.quality))[0] if self.encoding else crop
            except StudioError as error:
                yield replace(Reject.of_error(item.data.source, called, error), sample=shown)
                continue
            if self.slots_3d and not bodies:
                note = "some of the 3D joints are unknown, so none was written"
                yield Reject(item.data.source, called, note, kept=True, sample=shown, cause=Cause.FEW_JOINTS)

    def _bodies(self, own: Sequence[Pose3D]) -> tuple[Pose3D, ...]:
        """Only whole ones, as HMR's loss has no mask."""
        chosen = (body.points[list(self.slots_3d)] for body in own if self.slots_3d)
        return tuple(Pose3D(known_skeleton(_IN_3D), points) for points in chosen if np.isfinite(points).all())
