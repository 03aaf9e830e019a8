"""COCO JSON: one file, or a tree with one or more for each split."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...output.plan import Item, Reject
from ...output.trainers import HMR
from ...pose.skeletons import make_skeleton, plain_names, skeleton_with_joints, usual_skeleton
from ...records.split_names import split_in, split_named, usual_name
from ...run.jobs import Job
from ...sample import Sample, Skeleton
from ...storage.walk import files_named, spot
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, MASKS, Annotations, inventory_of
from ..annotation.joints import with_shared_joints
from ..annotation.objects import Entry
from ..common.person import MARGIN, MIN_VISIBLE, PERSON_HEIGHT, PersonRules, crop_sample
from ..common.pictures import PICTURE_OPTIONS, Target, conform
from ..source import Inventory, Reader, Source, layout_option, list_unreadable
from .file import Category, CocoFile, ends_of, is_dataset, is_results, only_captions, read_coco

_JSON = re.compile(r"\.json$", re.IGNORECASE)
_FILE_NAME = re.compile(r'"file_name"\s*:\s*"([^"\\]+)"')
_SNIFFED_FILES = 30
_WORTH_SKIPPING = 20_000_000


def _recognise(path: Path) -> bool:
    return any(is_dataset(ends_of(file)) for file in islice(spot(path, _JSON), _SNIFFED_FILES))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    people = options["layout"] == "hmr"
    if people and options["size"]:
        raise StudioError("the hmr layout sizes each crop by its person", advice="Set the height and margin instead.")
    found = Annotations(ImageFinder(images_root(source, options["images"]), job))
    categories: list[Category] = []
    by_split: dict[str, dict[str, Entry]] = {}
    paths = _datasets(source, found, job) if source.is_dir() else [source]
    job.begin("Reading annotations", len(paths), unit="files")
    for path in paths:
        job.advance()
        split = split_in(path.relative_to(source).parts if source.is_dir() else [path.name])
        split = split or split_named(path.parent.name)
        found.files.append(path)
        try:
            _check_for_images(path, split, found.finder)
            file = read_coco(path, job)
            entries = _entries(file, split, found, job)
        except StudioError as error:
            if len(paths) == 1:
                raise
            found.rejects.append(Reject(str(path), path.name, error.cause))
            continue
        if file.captions:
            found.warnings.append(f"The captions in {path.name} were not written: {file.captions:,}.")
        if _merge(by_split.setdefault(usual_name(split), {}), entries, path, found.warnings):
            categories += file.categories
        else:
            categories += [each for each in file.categories if each.joints]
    found.entries = [entry for entries in by_split.values() for entry in entries.values()]
    found.numbers = _numbers(categories, found.warnings)
    found.skeleton, found.entries = _with_one_skeleton(categories, found.entries)
    return _people(found, source, options, job) if people else inventory_of(found, options, job)


def _datasets(folder: Path, found: Annotations, job: Job) -> list[Path]:
    """Those with all the objects come first, so that the others only add to them."""
    datasets: list[Path] = []
    captions: list[Path] = []
    for path in files_named(folder, _JSON, job, list_unreadable(folder, found.rejects)):
        ends = ends_of(path)
        if is_dataset(ends):
            (captions if '"caption"' in ends and '"bbox"' not in ends else datasets).append(path)
        elif is_results(ends):
            found.warnings.append(f"Passed over {path.name}, which is a list of results and not a dataset.")
    found.warnings += [f"Passed over {path.name}, which holds captions." for path in captions]
    if captions and not datasets:
        raise only_captions(captions[0])
    if not datasets:
        raise StudioError("no COCO dataset was found here", folder, advice=f"It must hold {COCO.looks_for}.")
    return sorted(datasets, key=lambda path: ("instances" not in path.name.lower(), "keypoint" in path.name.lower()))


def _check_for_images(path: Path, split: str, finder: ImageFinder) -> None:
    """People often fetch all the annotations but one split's images, and the others take long to parse."""
    if finder.splits and split and usual_name(split) not in finder.splits and path.stat().st_size > _WORTH_SKIPPING:
        names = _FILE_NAME.findall(ends_of(path))
        if names and not any(map(finder.has_stem, names)):
            raise StudioError(f"there is no folder with the images of {split}", path, advice="Give the images folder.")


def _entries(file: CocoFile, split: str, found: Annotations, job: Job) -> list[Entry]:
    entries, missing = [], []
    for each in file.images:
        job.check()
        try:
            image = found.finder.find(each.file, file.path, split)
        except StudioError as error:
            missing.append(Reject(str(file.path), each.file, error.cause))
            continue
        entries.append(Entry(image, str(file.path), each.things, each.size, split, False, each.id, each.notes))
    if missing and not entries:
        cause = f"none of its images can be used, {len(missing):,} in all: {missing[0].reason}"
        raise StudioError(cause, file.path, advice="Give the images folder.")
    found.rejects += [*file.rejects, *missing]
    return entries


def _merge(known: dict[str, Entry], entries: Sequence[Entry], path: Path, warnings: list[str]) -> bool:
    """An image that an earlier file of the split has gains only keypoints. False when all of them were such."""
    repeated = gained = 0
    for entry in entries:
        first = known.setdefault(entry.image.path, entry)
        if first is entry:
            continue
        if first.source == entry.source:
            note = f"it is listed under the ids {first.source_id} and {entry.source_id}, whose annotations were joined"
            things = [*first.things, *(thing for thing in entry.things if thing not in first.things)]
            known[entry.image.path] = first._replace(things=things, notes=[*first.notes, *entry.notes, note])
            continue
        repeated += 1
        joints = {(thing.name, thing.corners): thing.joints for thing in entry.things if thing.joints}
        gained += sum(not thing.joints and (thing.name, thing.corners) in joints for thing in first.things)
        things = [t._replace(joints=t.joints or joints.get((t.name, t.corners), ())) for t in first.things]
        known[entry.image.path] = first._replace(things=things) if things else entry
    if repeated:
        taken = f"only keypoints were taken for them, for {gained:,} objects" if gained else "the earlier one was used"
        advice = "Choose it as the source to use it alone."
        warnings.append(f"{path.name} repeats {repeated:,} images of an earlier file; {taken}. {advice}")
    return repeated < len(entries) or not entries


def _numbers(categories: Sequence[Category], warnings: list[str]) -> dict[str, int]:
    """The file's own ids where they suit a label map, since models trained on COCO count on its gaps."""
    pairs = list(dict.fromkeys((each.name, each.id) for each in categories))
    own = {name: number for name, number in pairs if number is not None}
    if len(set(own.values())) == len(pairs) and min(own.values(), default=1) == 1:
        return own
    warnings.append("The classes were numbered afresh from 1, as the category ids start elsewhere or disagree.")
    names = dict.fromkeys(name for name, _ in sorted(pairs, key=lambda pair: pair[1] or 0))
    return {name: number for number, name in enumerate(names, 1)}


def _with_one_skeleton(categories: Sequence[Category], entries: list[Entry]) -> tuple[Skeleton | None, list[Entry]]:
    jointed: dict[str, Category] = {}
    for each in categories:
        if each.joints and jointed.setdefault(each.name, each).joints != each.joints:
            raise StudioError(f"the files give {each.name} different keypoints", advice="Convert them one by one.")
    names, entries = with_shared_joints({name: each.joints for name, each in jointed.items()}, entries)
    if not names:
        return None, entries
    bones = dict.fromkeys((names.index(a), names.index(b)) for each in jointed.values() for a, b in each.bones)
    known = skeleton_with_joints(names)
    if len(names) == 17 and names[0] == "point 0":
        return usual_skeleton(17), entries
    return make_skeleton(
        next(iter(jointed)) if known.name == "named" else known.name, names, bones or known.bones
    ), entries


def _people(found: Annotations, source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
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


_FOR_HMR = (replace(MIN_VISIBLE, default=6), PERSON_HEIGHT, MARGIN)
COCO = Source(
    "coco",
    "COCO",
    "JSON files that list images and annotations: boxes, keypoints, masks",
    _recognise,
    _scan,
    (
        layout_option("detection", "hmr"),
        *ANNOTATION_OPTIONS,
        MASKS,
        *PICTURE_OPTIONS,
        *(replace(option, only_for=("layout", "hmr")) for option in _FOR_HMR),
    ),
    for_trainers={HMR.name: {MARGIN.name: 200}},
)
