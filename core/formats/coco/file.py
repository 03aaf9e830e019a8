"""Read one COCO JSON file."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...media.outlines import Outline, Runs, runs_mask
from ...output.plan import Reject
from ...run.jobs import Job
from ..annotation.json_files import read_json
from ..annotation.objects import Thing
from ..annotation.tidy import Corners
from .whole_body import join_whole_bodies

_USED = frozenset((
    "id", "image_id", "category_id", "bbox", "area", "iscrowd", "segmentation", "segments_info", "file_name",
    "keypoints", "num_keypoints", "caption",
))  # fmt: skip
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)


@dataclass(frozen=True)
class Category:
    id: int | None
    name: str
    joints: tuple[str, ...] = ()
    bones: tuple[tuple[str, str], ...] = ()


@dataclass
class CocoImage:
    id: str
    file: str
    size: tuple[int, int] | None
    things: list[Thing] = field(default_factory=list)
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


def only_captions(path: Path) -> StudioError:
    advice = "To write them, put each image's name and caption in a row of a CSV file."
    return StudioError("holds captions and no objects, and captions are not read from COCO", path, advice=advice)


def read_coco(path: Path, job: Job, whole_bodies: bool) -> CocoFile:
    """With `whole_bodies`, the five fields of COCO-WholeBody are one skeleton."""

    def packed(fields: dict[str, Any]) -> dict[str, Any]:
        # Arrays take a quarter of the memory of lists, and a call into Python lets other threads run.
        job.check()
        polygons = fields.get("segmentation")
        if polygons and isinstance(polygons, list):
            try:
                nested = polygons if isinstance(polygons[0], list) else [polygons]
                fields["segmentation"] = tuple(array("d", each) for each in nested if each)
            except (TypeError, OverflowError):
                pass  # It stays a list, which is reported with its annotation.
        return fields

    document = read_json(path, packed)
    if isinstance(document, list):
        raise StudioError("is a list, as a model's results are, and not a dataset with images and annotations", path)
    if not isinstance(document, dict) or not isinstance(document.get("images"), list):
        raise StudioError("is not a COCO dataset: it has no list of images", path)
    annotations = document.get("annotations") or []
    try:
        categories = {_key(each["id"]): each for each in document.get("categories") or ()}
        if whole_bodies:
            join_whole_bodies(annotations, categories)
        used = _joint_counts(annotations)
        classes = _categories(categories, used)
    except _MALFORMED as error:
        raise StudioError(f"its categories or annotations are not as COCO has them: {_cause(error)}", path) from None
    rejects: list[Reject] = []
    images = _images(document["images"], path, rejects)
    for position, fields in enumerate(annotations):
        job.check()
        if "caption" in fields and not any(map(fields.get, ("bbox", "segmentation", "keypoints", "segments_info"))):
            continue
        place = f"annotation {fields.get('id', f'at {position}')}"
        if (image := images.get(_key(fields.get("image_id")))) is None:
            rejects.append(Reject(str(path), place, f"no usable image has the id {fields.get('image_id')}"))
            continue
        try:
            for each in fields.get("segments_info", [fields]):
                image.things.append(_thing(each, classes[_key(each["category_id"])], place, image.notes))
        except (*_MALFORMED, StudioError) as error:
            image.notes.append(f"{place} cannot be read ({_cause(error)}): dropped")
    described = (each for each in chain(annotations, document["images"]) if isinstance(each, dict))
    captions = sum(bool(each.get("caption") or each.get("captions")) for each in described)
    if captions and not any(image.things for image in images.values()):
        raise only_captions(path)
    warnings = [
        *_with_ones_visible(path, [t for image in images.values() for t in image.things]),
        *_unused(path, annotations),
    ]
    return CocoFile(path, list(classes.values()), list(images.values()), rejects, captions, warnings)


def _with_ones_visible(path: Path, things: Sequence[Thing]) -> list[str]:
    """Many sets in COCO's form have only the flags 0 and 1, and mean by 1 what COCO means by 2."""
    flags = [np.frombuffer(each.joints)[2::3] for each in things if isinstance(each.joints, array)]
    if any(2 in each for each in flags) or not any(1 in each for each in flags):
        return []
    for each in flags:
        each *= 2
    return [f"No keypoint in {path.name} has a flag above 1, so 1 was taken as visible, and not as COCO's hidden."]


def _unused(path: Path, annotations: Sequence[Mapping[str, Any]]) -> list[str]:
    names = sorted({name for each in annotations for name in each.keys() - _USED if each[name]})
    listed = ", ".join(names[:12]) + (f" and {len(names) - 12:,} more" if names[12:] else "")
    return [f"These fields of the annotations in {path.name} were not written: {listed}."] if names else []


def _key(value: object) -> str:
    """Ids are numbers in one list and text in another."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _cause(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def _joint_counts(annotations: Sequence[Mapping[str, Any]]) -> dict[str, int]:
    """For each category in use."""
    counts: dict[str, int] = {}
    for fields in annotations:
        for each in fields.get("segments_info", [fields]):
            if "category_id" in each and not counts.get(key := _key(each["category_id"])):
                points = each.get("keypoints")
                counts[key] = np.size(points) // 3 if isinstance(points, list) else 0
    return counts


def _categories(listed: Mapping[str, Mapping[str, Any]], used: Mapping[str, int]) -> dict[str, Category]:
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
        bones = tuple((slots[a], slots[b]) for a, b in pairs if a in slots and b in slots)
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
        except _MALFORMED as error:
            rejects.append(Reject(str(path), f"image at {position}", f"it cannot be read: {_cause(error)}"))
            continue
        if (first := images.setdefault(image.id, image)).file != image.file:
            cause = f"it shares the id {image.id} with {first.file}, so the annotations could be for either"
            rejects.append(Reject(str(path), image.file, cause))
            disputed.add(image.id)
    for key in sorted(disputed):
        rejects.append(Reject(str(path), images.pop(key).file, f"it shares the id {key} with another image"))
    return images


def _thing(fields: Mapping[str, Any], category: Category, place: str, notes: list[str]) -> Thing:
    outline: Outline = ()
    given = fields.get("segmentation")
    if isinstance(given, dict) and given:
        (height, width), counts = given["size"], given["counts"]
        outline = Runs(int(width), int(height), counts if isinstance(counts, str) else array("d", counts))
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
    if fields.get("bbox"):
        x, y, width, height = map(float, fields["bbox"])
        corners = x, y, x + width, y + height
    else:
        corners = _corners_round(outline, joints)
    area = fields.get("area")
    return Thing(
        category.name,
        corners,
        place,
        crowd=fields.get("iscrowd") in (1, "1"),
        area=float(area) if isinstance(area, int | float) and 0 < area < math.inf else None,
        joints=joints,
        outline=outline,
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
