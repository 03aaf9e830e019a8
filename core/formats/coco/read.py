"""COCO JSON: one file, or a tree with one or more for each split."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ...pose.skeletons import make_skeleton, skeleton_with_joints, usual_skeleton
from ...records.split_names import split_named, split_of_file, usual_name
from ...run.jobs import Job
from ...sample import Skeleton
from ...storage.blob_file import BlobFile
from ...storage.walk import files_named
from ..annotation.finder import ImageFinder, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, MASKS, Annotations
from ..annotation.joints import with_shared_joints
from ..annotation.json_files import JSON_NAME, ends_of, ends_under, is_coco, is_results
from ..annotation.objects import Entry, Thing
from ..annotation.packed import PackedThings, skimmed
from ..annotation.people import CROP_OPTIONS, FOR_TRAINERS, LAYOUT, crops_people, in_layout, records_of
from ..captions.read import captions_in_json
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, list_unreadable
from .file import Category, CocoFile, OnlyCaptionsError, read_coco
from .whole_body import adds_to_body

_FILE_NAME = re.compile(r'"file_name"\s*:\s*"([^"\\]+)"')
_WORTH_SKIPPING = 20_000_000


def _recognise(path: Path) -> bool:
    return any(map(is_coco, ends_under(path)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    crops = crops_people(options)
    found = Annotations(ImageFinder(images_root(source, options["images"]), job))
    categories: list[Category] = []
    by_split: dict[str, dict[str, Entry]] = {}
    blobs = BlobFile()
    paths, captions = _datasets(source, found, job) if source.is_dir() else ([source], [])
    job.begin("Reading annotations", len(paths), unit="files")
    for path in paths:
        job.advance()
        split = split_of_file(path, source) or split_named(path.parent.name)
        found.files.append(path)
        try:
            _check_for_images(path, split, found.finder)
            file = read_coco(path, blobs, job, whole_bodies=not crops)
            entries = _entries(file, split, found, crops, job)
        except StudioError as error:
            if isinstance(error, OnlyCaptionsError):
                captions.append(path)
            elif len(paths) == 1 and not captions:
                raise
            found.rejects.append(Reject.of_error(path, path.name, error, Cause.BAD_ANNOTATION))
            continue
        found.warnings += file.warnings
        if file.captions:
            found.warnings.append(f"The captions in {path.name} were not written: {file.captions:,}.")
        if _merge(by_split.setdefault(usual_name(split), {}), entries, path, found.warnings, blobs):
            categories += file.categories
        else:
            categories += [each for each in file.categories if each.joints]
    found.entries = [entry for entries in by_split.values() for entry in entries.values()]
    if captions and not found.entries and not crops:
        described = captions_in_json(source, captions, options, job)
        others = [each for each in found.rejects if Path(each.source) not in captions]
        return replace(
            described, rejects=[*others, *described.rejects], warnings=[*found.warnings, *described.warnings]
        )
    found.numbers = _numbers(categories, found.warnings)
    found.skeleton, found.entries = _with_one_skeleton(categories, found.entries)
    return in_layout(found, source, options, job)


def _datasets(folder: Path, found: Annotations, job: Job) -> tuple[list[Path], list[Path]]:
    """The files of objects and of captions. Those with all the objects come first, so that others only add to them."""
    datasets: list[Path] = []
    captions: list[Path] = []
    for path in files_named(folder, JSON_NAME, job, list_unreadable(folder, found.rejects)):
        ends = ends_of(path)
        if is_coco(ends):
            (captions if '"caption"' in ends and '"bbox"' not in ends else datasets).append(path)
        elif is_results(ends):
            found.warnings.append(f"Passed over {path.name}, which is a list of results and not a dataset.")
    if not datasets and not captions:
        raise StudioError("no COCO dataset was found here", folder, advice=f"It must hold {COCO.looks_for}.")
    datasets.sort(key=lambda path: ("instances" not in path.name.lower(), "keypoint" in path.name.lower()))
    return datasets, captions


def _check_for_images(path: Path, split: str, finder: ImageFinder) -> None:
    """People often fetch all the annotations but one split's images, and the others take long to parse."""
    if finder.splits and split and usual_name(split) not in finder.splits and path.stat().st_size > _WORTH_SKIPPING:
        names = _FILE_NAME.findall(ends_of(path))
        if names and not any(map(finder.has_stem, names)):
            cause = f"there is no folder with the images of {split}"
            raise Unfit(cause, path, advice="Give the images folder.", why=Cause.MISSING)


def _entries(file: CocoFile, split: str, found: Annotations, crops: bool, job: Job) -> list[Entry]:
    entries, missing = [], []
    for each in file.images:
        job.check()
        try:
            image = found.finder.find(each.file, file.path, split)
        except StudioError as error:
            missing.append(replace(Reject.of_error(file.path, each.file, error), frames=records_of(each.things, crops)))
            continue
        entries.append(Entry(image, str(file.path), each.things, each.size, split, False, each.id, each.notes))
    if missing and not entries:
        cause = f"none of its images can be used, {len(missing):,} in all: {missing[0].reason}"
        raise Unfit(cause, file.path, advice="Give the images folder.", why=Cause.MISSING)
    found.rejects += [*file.rejects, *missing]
    return entries


def _merge(known: dict[str, Entry], entries: Sequence[Entry], path: Path, warnings: list[str], blobs: BlobFile) -> bool:
    """An image that an earlier file of the split has gains only keypoints. False when all of them were such."""
    repeated = gained = 0
    for entry in entries:
        first = known.setdefault(entry.image.path, entry)
        if first is entry:
            continue
        if first.source == entry.source:
            note = f"it is listed under the ids {first.source_id} and {entry.source_id}, whose annotations were joined"
            olds = list(first.things)
            things = PackedThings([*olds, *(thing for thing in entry.things if thing not in olds)], blobs)
            known[entry.image.path] = first._replace(things=things, notes=[*first.notes, *entry.notes, note])
            continue
        repeated += 1
        jointed = {(thing.name, thing.corners): thing for thing in skimmed(entry.things) if thing.joints}
        olds = list(skimmed(first.things))
        news = [_with_joints_of(jointed.get((thing.name, thing.corners)), thing) for thing in olds]
        gained += sum(new is not old for new, old in zip(news, olds, strict=True))
        if not olds:
            known[entry.image.path] = entry
        elif jointed:
            known[entry.image.path] = first._replace(things=PackedThings(news, blobs))
    if repeated:
        taken = f"only keypoints were taken for them, for {gained:,} objects" if gained else "the earlier one was used"
        advice = "Choose it as the source to use it alone."
        warnings.append(f"{path.name} repeats {repeated:,} images of an earlier file; {taken}. {advice}")
    return repeated < len(entries) or not entries


def _with_joints_of(other: Thing | None, thing: Thing) -> Thing:
    """If it has none, or only the body of a whole body."""
    if other is None or len(other.joints) <= len(thing.joints):
        return thing
    return thing._replace(joints=other.joints, joints_3d=other.joints_3d)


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
    for each in (each for each in categories if each.joints):
        most, fewer = sorted((jointed.get(each.name, each), each), key=lambda category: -len(category.joints))
        if most.joints != fewer.joints and not adds_to_body(most.joints, fewer.joints):
            raise StudioError(f"the files give {each.name} different keypoints", advice="Convert them one by one.")
        jointed[each.name] = most
    names, entries = with_shared_joints({name: each.joints for name, each in jointed.items()}, entries)
    if not names:
        return None, entries
    bones = dict.fromkeys((names.index(a), names.index(b)) for each in jointed.values() for a, b in each.bones)
    known = skeleton_with_joints(names)
    if names[0] == "point 0" and len(names) == 17:
        return usual_skeleton(17), entries
    if names[0] == "point 0" and len(names) == 68:
        known = usual_skeleton(68)
    name = next(iter(jointed)) if known.name == "named" else known.name
    return make_skeleton(name, names, bones or known.bones), entries


COCO = Source(
    "coco",
    "COCO",
    "JSON files that list images and annotations: boxes, keypoints, masks",
    _recognise,
    _scan,
    (
        LAYOUT,
        *ANNOTATION_OPTIONS,
        MASKS,
        *PICTURE_OPTIONS,
        *CROP_OPTIONS,
    ),
    for_trainers=FOR_TRAINERS,
)
