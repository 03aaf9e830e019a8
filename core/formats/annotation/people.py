"""Annotated people in either layout: a record a picture, or as HMR has them, a crop a person."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...output.plan import Item, Reject
from ...output.trainers import HMR
from ...pose.skeletons import make_skeleton, plain_names, skeleton_with_joints
from ...run.jobs import Job
from ...sample import Sample
from ..common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules, crop_sample
from ..common.pictures import Target, conform
from ..source import Inventory, Reader, layout_option
from .inventory import MASKS, Annotations, inventory_of

LAYOUT = layout_option("detection", "hmr")
CROP_OPTIONS = tuple(
    replace(option, only_for=(LAYOUT.name, "hmr"))
    for option in (replace(MIN_VISIBLE, default=6), PERSON_HEIGHT, MARGIN)
)
FOR_TRAINERS = {HMR.name: {MARGIN.name: 200}}


def crops_people(options: Mapping[str, Any]) -> bool:
    if (crops := bool(options[LAYOUT.name] == "hmr")) and options["size"]:
        raise StudioError("the hmr layout sizes each crop by its person", advice="Set the height and margin instead.")
    return crops


def in_layout(found: Annotations, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    return _cropped(found, source, options, job) if crops_people(options) else inventory_of(found, options, job)


def _cropped(found: Annotations, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    if found.skeleton is None:
        raise StudioError("has no keypoints, which the hmr layout needs", source)
    joints = plain_names(found.skeleton.joints)
    known = skeleton_with_joints(found.skeleton.joints)
    found.skeleton = make_skeleton(known.name, joints) if known.name == "named" else known
    if not {"left shoulder", "right shoulder"} <= set(found.skeleton.joints):
        raise StudioError("its keypoints are not a person's, which the hmr layout needs", source)
    entries = [entry._replace(things=[thing for thing in entry.things if thing.joints]) for entry in found.entries]
    found.entries = [entry for entry in entries if entry.things]
    if passed := len(entries) - len(found.entries):
        found.warnings.append(f"Passed over the images with no person: {passed:,}.")
    inventory = inventory_of(found, {**options, MASKS.name: False}, job)
    encoding = "jpeg" if options["encoding"] == "keep" else ""
    read = _PersonReader(inventory.read, PersonRules.of(options), encoding, options["quality"])
    items = [item._replace(records=len(item.data.things), label=None) for item in inventory.items]
    return replace(inventory, items=items, read=read, classes={}, files={}, specs={})


@dataclass(frozen=True)
class _PersonReader:
    read: Reader
    rules: PersonRules
    encoding: str
    """Empty when the options name one."""
    quality: int | None

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        for each in self.read(item):
            if not isinstance(each, Sample):
                yield each
                continue
            whole, changes = conform(each, Target("raw", channels=3))
            for loss in filter(None, (change.loss.partition(";")[0] for change in changes)):
                yield Reject(item.data.image.path, item.name, loss, kept=True, sample=whole)
            for number, pose in enumerate(whole.poses, 1):
                # HMR learns from hidden joints too, and its own records of COCO keep the flags as they are.
                flags = pose.visibility if self.rules.by_parts else None
                person = Sample(whole.name, whole.images, poses=(replace(pose, flags=flags),))
                try:
                    crop = crop_sample(person, self.rules)
                    yield conform(crop, Target(self.encoding, self.quality))[0] if self.encoding else crop
                except StudioError as error:
                    shown = replace(person, boxes=whole.boxes[number - 1 : number])
                    yield Reject(item.data.source, f"{item.name}, person {number}", error.cause, sample=shown)
