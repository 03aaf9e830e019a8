"""Read one COCO JSON file."""

from __future__ import annotations

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...media.outlines import Outline, Runs, runs_mask
from ...output.causes import Cause
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.blob_file import BlobFile
from ..annotation.json_files import MALFORMED, cause_in_fields, other_fields, unused_fields
from ..annotation.large_json import read_large_json
from ..annotation.objects import Thing
from ..annotation.packed import PackedList, PackedThings, pack_numbers, skimmed, unpacked_outline
from ..annotation.tidy import Corners
from .dialects import flag_pairs, has_only_ones, rename_crossed_legs, take_joints_3d, with_ones_visible
from .whole_body import join_whole_bodies

_OF_ANNOTATIONS = {
    "id", "image_id", "category_id", "bbox", "area", "iscrowd", "segmentation", "segments_info", "file_name",
    "keypoints", "num_keypoints", "caption", "captions",
}  # fmt: skip
_OF_IMAGES = {"id", "file_name", "filename", "width", "height", "caption", "captions"}
_OF_FILE = {"info", "licenses", "images", "annotations", "categories"}


@dataclass(frozen=True)
class Category:
    id: int | None
    name: str
    joints: tuple[str, ...] = ()
    bones: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class CocoImage:
    id: str
    file: str
    size: tuple[int, int] | None
    things: Sequence[Thing] = ()
    """Their joints are those of their own category."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CocoFile:
    path: Path
    categories: Sequence[Category]
    images: Sequence[CocoImage]
    rejects: Sequence[Reject]
    captions: int
    """How many it has, though none is read."""
    warnings: Sequence[str]


class OnlyCaptionsError(StudioError):
    """The file is one for the source `captions`."""


def read_coco(path: Path, blobs: BlobFile, job: Job, whole_bodies: bool) -> CocoFile:
    """The objects wait in `blobs`. With `whole_bodies`, the five fields of COCO-WholeBody are one skeleton."""
    has_joints = False

    def packed(fields: dict[str, Any]) -> dict[str, Any]:
        nonlocal has_joints
        job.check()
        has_joints = has_joints or "keypoints" in fields
        polygons = fields.get("segmentation")
        if polygons and isinstance(polygons, list):
            try:
                nested = polygons if isinstance(polygons[0], list) else [polygons]
                fields["segmentation"] = tuple([pack_numbers(each) for each in nested if each])
            except (TypeError, OverflowError):
                pass  # It stays a list, which is reported with its annotation.
        return fields

    document = read_large_json(path, packed, ("images", "annotations"))
    if isinstance(document, list):
        raise StudioError("is a list, as a model's results are, and not a dataset with images and annotations", path)
    if not isinstance(document, dict) or not isinstance(document.get("images"), list | PackedList):
        raise StudioError("is not a COCO dataset: it has no list of images", path)
    annotations = document.get("annotations") or PackedList()
    warnings: list[str] = []
    try:
        categories = {_key(each["id"]): each for each in document.get("categories") or ()}
        _assume_one_class(annotations, categories)
        if has_joints:
            flag_pairs(annotations)
        if has_joints and whole_bodies:
            join_whole_bodies(annotations, categories)
        if rename_crossed_legs(annotations, categories):
            warnings.append(
                f"In {path.name} the leg that is called left is on the side of the right shoulder, as in the usual"
                " conversion of Human3.6M. The names of the two legs were exchanged."
            )
        classes = _categories(categories, _joint_counts(annotations), path, warnings)
    except MALFORMED as error:
        cause = f"its categories or annotations are not as COCO has them: {cause_in_fields(error)}"
        raise StudioError(cause, path) from None
    rejects: list[Reject] = []
    images = _images(document["images"], path, rejects)
    captions, others = sum(map(_has_caption, document["images"])), dict[str, Any]()
    for image, positions in _by_image(annotations, images, path, rejects, job):
        things: list[Thing] = []
        for position in positions:
            job.check()
            fields = annotations[position]
            if image is not None:
                _add(things, fields, classes, _place(fields, position), image.notes)
            captions += _has_caption(fields)
            others |= other_fields(fields, _OF_ANNOTATIONS)
        if image is not None:
            image.things = PackedThings(things, blobs)
    if captions and not any(image.things for image in images.values()):
        raise OnlyCaptionsError("holds captions and no objects", path)
    if has_joints and has_only_ones(thing for image in images.values() for thing in skimmed(image.things)):
        for image in images.values():
            image.things = PackedThings(map(with_ones_visible, skimmed(image.things)), blobs)
        warnings.append(f"No keypoint in {path.name} has a flag above 1, so 1 was taken as visible, and not as hidden.")
    warnings += unused_fields([others], _OF_ANNOTATIONS, f"the annotations in {path.name}")
    warnings += unused_fields(document["images"], _OF_IMAGES, f"the images in {path.name}")
    warnings += unused_fields([document], _OF_FILE, path.name)
    return CocoFile(path, list(classes.values()), list(images.values()), rejects, captions, warnings)


def _by_image(
    annotations: PackedList, images: Mapping[str, CocoImage], path: Path, rejects: list[Reject], job: Job
) -> Iterator[tuple[CocoImage | None, Sequence[int]]]:
    """The positions of each image's annotations. Mere captions, and those whose image is unknown, have no image."""
    positions: dict[str | None, array[int]] = defaultdict(partial(array, "I"))
    for position, fields in enumerate(annotations):
        job.check()
        is_caption = "caption" in fields and not _is_object(fields)
        key = None if is_caption else _key(fields.get("image_id"))
        if not is_caption and key not in images:
            key, cause = None, f"no usable image has the id {fields.get('image_id')}"
            rejects.append(Reject(str(path), _place(fields, position), cause, cause=Cause.BAD_ANNOTATION, frames=0))
        positions[key].append(position)
    return ((None if key is None else images[key], own) for key, own in positions.items())


def _place(fields: Mapping[str, Any], position: int) -> str:
    return f"annotation {fields.get('id', f'at {position}')}"


def _add(
    things: list[Thing], fields: dict[str, Any], classes: Mapping[str, Category], place: str, notes: list[str]
) -> None:
    try:
        for each in fields.get("segments_info", [fields]):
            things.append(_thing(each, classes[_key(each["category_id"])], place, notes))
    except (*MALFORMED, StudioError) as error:
        notes.append(f"{place} cannot be read ({cause_in_fields(error)}): dropped")


def _has_caption(fields: object) -> bool:
    return isinstance(fields, dict) and bool(fields.get("caption") or fields.get("captions"))


def _key(value: object) -> str:
    """Ids are numbers in one list and text in another."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _assume_one_class(annotations: PackedList, categories: Mapping[str, Any]) -> None:
    """Where no annotation gives its class, and there is no choice."""
    if len(categories) < 2 and not any("category_id" in each or "segments_info" in each for each in annotations):
        for position, each in enumerate(annotations):
            if _is_object(each):
                annotations[position] = each | {"category_id": next(iter(categories), "object")}


def _is_object(fields: Mapping[str, Any]) -> bool:
    return any(map(fields.get, ("bbox", "segmentation", "keypoints", "segments_info")))


def _joint_counts(annotations: Sequence[Mapping[str, Any]]) -> dict[str, int]:
    """For each category in use."""
    counts: dict[str, int] = {}
    for fields in annotations:
        for each in fields.get("segments_info", [fields]):
            if "category_id" in each and not counts.get(key := _key(each["category_id"])):
                points = each.get("keypoints")
                counts[key] = np.size(points) // 3 if isinstance(points, list) else 0
    return counts


def _categories(
    listed: Mapping[str, Mapping[str, Any]], used: Mapping[str, int], path: Path, warnings: list[str]
) -> dict[str, Category]:
    parents = {each.get("supercategory") for key, each in listed.items() if key != "0"}
    found: dict[str, Category] = {}
    names = set()
    for key in dict.fromkeys([*listed, *used]):
        fields = listed.get(key, {})
        name = ("" if fields.get("name") is None else str(fields["name"]).strip()) or key
        # Roboflow puts the project's name at 0 as the parent of all classes, and others the background.
        if key == "0" and key not in used and (name in parents or "background" in name.lower()):
            continue
        names.add(name := f"{name} ({key})" if name in names else name)
        joints = tuple(map(str, fields.get("keypoints") or ())) if used.get(key) else ()
        if not joints or len(set(joints)) < len(joints):
            joints = tuple(f"point {slot}" for slot in range(used.get(key, 0)))
        pairs = [pair for pair in fields.get("skeleton") or () if len(pair) == 2]
        slots = dict(enumerate(joints, 0 if any(0 in pair for pair in pairs) else 1))
        # CrowdPose has COCO's bones beside joints of its own, so even those that fit are wrong.
        if joints and (stray := [end for pair in pairs for end in pair if end not in slots]):
            warnings.append(
                f"The skeleton of {name} in {path.name} was not used, as it has a bone to keypoint {stray[0]!r}"
                f" and there are {len(joints)}."
            )
            pairs = []
        bones = tuple((slots[a], slots[b]) for a, b in pairs if joints)
        found[key] = Category(int(key) if re.fullmatch(r"-?[0-9]{1,9}", key) else None, name, joints, bones)
    return found


def _images(listed: Sequence[Any], path: Path, rejects: list[Reject]) -> dict[str, CocoImage]:
    images: dict[str, CocoImage] = {}
    disputed = set()
    for position, fields in enumerate(listed):
        try:
            file = fields.get("file_name") or fields.get("filename") or fields.get("coco_url") or fields["file_name"]
            width, height = fields.get("width"), fields.get("height")
            size = None if width is None or height is None else (round(float(width)), round(float(height)))
            image = CocoImage(_key(fields["id"]), str(file), size)
        except MALFORMED as error:
            cause = f"it cannot be read: {cause_in_fields(error)}"
            rejects.append(Reject(str(path), f"image at {position}", cause, cause=Cause.BAD_ANNOTATION))
            continue
        if (first := images.setdefault(image.id, image)).file != image.file:
            cause = f"it shares the id {image.id} with {first.file}, so the annotations could be for either"
            rejects.append(Reject(str(path), image.file, cause, cause=Cause.BAD_ANNOTATION))
            disputed.add(image.id)
    for key in sorted(disputed):
        cause = f"it shares the id {key} with another image"
        rejects.append(Reject(str(path), images.pop(key).file, cause, cause=Cause.BAD_ANNOTATION))
    return images


def _thing(fields: dict[str, Any], category: Category, place: str, notes: list[str]) -> Thing:
    outline: Outline = ()
    given = fields.get("segmentation")
    if isinstance(given, dict) and given:
        (height, width), counts = given["size"], given["counts"]
        outline = Runs(int(width), int(height), counts if isinstance(counts, str) else pack_numbers(counts))
    elif isinstance(given, tuple):
        outline = given
    elif given:
        notes.append(f"{place}: its segmentation is neither polygons nor run lengths, and was left out")
    joints: Sequence[float] = ()
    if points := fields.get("keypoints"):
        values = np.array(points, np.float64).ravel()
        if len(values) == 3 * len(category.joints):
            rows = values.reshape(-1, 3)
            rows[~np.isfinite(rows).all(axis=1)] = 0
            rows[:, 2] = np.clip(np.ceil(rows[:, 2]), 0, 2)
            joints = array("d", values.tobytes())
        else:
            notes.append(f"{place}: {len(values)} numbers are not {len(category.joints)} keypoints, and were left out")
    try:
        joints_3d = take_joints_3d(fields, len(category.joints)) if joints else ()
    except ValueError as error:
        joints_3d = ()
        notes.append(f"{place}: {error}, and were left out")
    if fields.get("bbox"):
        x, y, width, height = map(float, fields["bbox"])
        corners = x, y, x + width, y + height
    else:
        corners = _corners_round(unpacked_outline(outline), joints)
    area = fields.get("area")
    return Thing(
        category.name,
        corners,
        place,
        crowd=fields.get("iscrowd") in (1, "1"),
        area=float(area) if isinstance(area, int | float) and 0 < area < math.inf else None,
        joints=joints,
        outline=outline,
        joints_3d=joints_3d,
    )


def _corners_round(outline: Outline, joints: Sequence[float]) -> Corners:
    if isinstance(outline, Runs):
        points = np.argwhere(runs_mask(outline))[:, ::-1]
        points = np.concatenate([points, points + 1])
    elif outline:
        points = np.concatenate(outline).reshape(-1, 2)
    else:
        rows = np.reshape(joints, (-1, 3))
        points = rows[rows[:, 2] > 0, :2]
    if not len(points):
        raise ValueError("it has no box, outline or keypoint")
    (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return x0, y0, x1, y1
