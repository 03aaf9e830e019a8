"""From images with shapes and tags to an Inventory: which shapes make one object, and whose a point is."""

from __future__ import annotations

import tempfile
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import MediaError, StudioError
from ...options import Form, Option
from ...output.plan import Item, Reject
from ...pose.skeletons import SKELETON_NAMES, known_skeleton, make_skeleton, plain_names, skeleton_with_joints
from ...records.example import Feature, bytes_feature
from ...run.jobs import Job
from ...sample import Sample, Skeleton
from ...storage.files import natural_key
from ..annotation.described import Described, described_inventory, labels_of
from ..annotation.inventory import Annotations, chosen_classes, inventory_of
from ..annotation.objects import Entry, ObjectReader, Thing
from ..images.read import number_classes
from ..source import Inventory, Offer
from .embedded import embedded_image
from .shapes import Shape, thing_from

TAGS_KEY = "image/tags"
_APART, _INSIDE, _TOGETHER = "apart", "inside", "together"
LOOSE_POINTS = Option(
    "loose_points", "Points in no group", "apart makes each an object; inside gives it to the smallest shape round it;"
    " together makes one object of an image's points", Form.CHOICE, None, (_APART, _INSIDE, _TOGETHER), unset="Guessed",
    titles={_APART: "Each is an object", _INSIDE: "Joints of the shape round them", _TOGETHER: "One object an image"},
)  # fmt: skip
_TAKEN_AS = {
    _APART: "each became an object of its own",
    _INSIDE: "each became a joint of the smallest shape round it",
    _TOGETHER: "those of an image became the joints of one object",
}
_NAMELESS = "object"
_NEARLY_ALL = 0.9


@dataclass
class Drawings:
    """What a source gathers while it scans."""

    found: Annotations
    images: list[tuple[Entry, list[Shape]]] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    """In the source's own order, where it has one."""
    joints: list[str] = field(default_factory=list)
    """Likewise."""
    bones: list[tuple[str, str]] = field(default_factory=list)
    unwritten: Counter[str] = field(default_factory=Counter)
    """What the records have no place for, such as "the attribute colour"."""


def add_entries(drawings: Drawings, options: Mapping[str, Any], job: Job) -> None:
    """Gives `drawings.found` its entries and its skeleton."""
    found = drawings.found
    names = {name for _, shapes in drawings.images for shape in shapes for name in shape.joints}
    found.skeleton = _skeleton(names, drawings) if names else None
    slots = {name: slot for slot, name in enumerate(found.skeleton.joints)} if found.skeleton else {}
    grouped = [_grouped(shapes) for _, shapes in drawings.images]
    way = _APART
    if count := sum(len(loose) for _, loose in grouped):
        way = options[LOOSE_POINTS.name] or _guess(grouped)
        if not options[LOOSE_POINTS.name]:
            other = _APART if way != _APART else _INSIDE if any(objects for objects, _ in grouped) else _TOGETHER
            text = f"Points are in no group, and {_TAKEN_AS[way]}: {count:,}. Else give --loose-points {other}."
            found.warnings.append(Offer(text, loose_points=other))
    for (entry, _), (objects, loose) in zip(drawings.images, grouped, strict=True):
        job.check()
        things, notes = [], list(entry.notes)
        for parts in _with_loose(objects, loose, way):
            try:
                things.append(_with_joints(thing_from(parts, entry.stated_size), parts, slots))
            except StudioError as error:
                notes.append(f"{parts[0].place} ({parts[0].label}): {error.cause}: dropped")
        found.entries.append(entry._replace(things=things, notes=notes))
    if drawings.unwritten:
        listed = ", ".join(f"{what} ({count:,})" for what, count in drawings.unwritten.most_common())
        found.warnings.append(f"Not written, as the records have no place for them: {listed}.")


def drawn_inventory(drawings: Drawings, options: Mapping[str, Any], job: Job) -> Inventory:
    """In the detection layout, or as classes where there are tags and no shapes."""
    found = drawings.found
    tags = {tag for entry in found.entries for tag in entry.image.tags}
    if tags and not any(entry.things or entry.notes or entry.image.embedded for entry in found.entries):
        return _of_tags(found, number_classes(tags), options, job)
    chosen = chosen_classes(options, found, 1) or dict(enumerate(drawings.classes, 1))
    found.numbers = {name: number for number, name in chosen.items()}
    if tags:
        found.warnings.append(f"The tags of whole images, such as {min(tags)}, were written as text in {TAGS_KEY}.")
    inventory = inventory_of(found, options, job)
    read = _Reader(*(getattr(inventory.read, each.name) for each in fields(ObjectReader)))
    idle = () if found.skeleton else (LOOSE_POINTS.name,)
    return replace(inventory, read=read, extra=_encode_tags if tags else None, layout="detection", idle=idle)


def _of_tags(found: Annotations, numbers: dict[str, int], options: Mapping[str, Any], job: Job) -> Inventory:
    taken, images = Counter[str](), []
    for entry in found.entries:
        taken[relative := entry.image.relative] += 1
        name = relative if taken[relative] == 1 else f"{relative} ({taken[relative]})"
        images.append(Described(name, entry.image, entry.split, labels_of(entry.image.tags, numbers)))
    found.numbers = numbers
    found.warnings.append("There are no shapes, so the tags of whole images were written as their classes.")
    return replace(described_inventory(images, found, options, job), layout="classification")


def _skeleton(names: set[str], drawings: Drawings) -> Skeleton:
    """In the source's order, or a known skeleton's, so that it does not depend on what was drawn first."""
    joints = list(dict.fromkeys([*drawings.joints, *sorted(names, key=natural_key)]))
    plain = dict(zip(plain_names(joints), joints, strict=True))
    for known in map(known_skeleton, () if drawings.joints else SKELETON_NAMES):
        if len(plain) == len(joints) and set(known.joints) == plain.keys():
            joints = [plain[name] for name in known.joints]
            break
    usual = skeleton_with_joints(joints)
    bones = dict.fromkeys((joints.index(a), joints.index(b)) for a, b in drawings.bones if {a, b} <= set(joints))
    return make_skeleton(usual.name, joints, bones or usual.bones)


def _grouped(shapes: Sequence[Shape]) -> tuple[list[list[Shape]], list[Shape]]:
    """The parts of each object, and the points that are in no group.

    The areas of a group are one object for each label. Its joints go to the first of them that lacks them.
    """
    objects: dict[object, list[Shape]] = {}
    for number, shape in enumerate(shapes):
        if shape.is_area:
            objects.setdefault((shape.group, shape.label) if shape.group else number, []).append(shape)
    loose = []
    for number, shape in sorted(enumerate(shapes), key=lambda pair: pair[1].is_point):
        if shape.is_area:
            continue
        mates = [parts for parts in objects.values() if parts[0].group == shape.group] if shape.group else []
        if owner := next((parts for parts in mates if _has_room(parts, shape)), None):
            owner.append(shape)
        elif shape.is_point and not shape.group:
            loose.append(shape)
        else:
            objects[number] = [shape]
    return list(map(_named, objects.values())), loose


def _named(parts: list[Shape]) -> list[Shape]:
    """An object of several points is not called after one of them."""
    if parts[0].is_point and len(parts) > 1:
        return [parts[0]._replace(label=_NAMELESS), *parts[1:]]
    return parts


def _has_room(parts: Sequence[Shape], shape: Shape) -> bool:
    return all(part.joints.keys().isdisjoint(shape.joints) for part in parts)


def _round(objects: Sequence[list[Shape]], point: Shape) -> list[list[Shape]]:
    """The objects with a box that holds it, the smallest first."""
    areas = {}
    for number, parts in enumerate(objects):
        for x0, y0, x1, y1 in (part.corners for part in parts if part.corners):
            if all(x0 <= x <= x1 and y0 <= y <= y1 for x, y, _ in point.joints.values()):
                areas[number] = (x1 - x0) * (y1 - y0)
    return [objects[number] for number in sorted(areas, key=areas.__getitem__)]


def _guess(grouped: Sequence[tuple[list[list[Shape]], list[Shape]]]) -> str:
    """Points are joints only where nearly each has one possible object, which has no other of its name."""
    bare = not any(objects for objects, _ in grouped)
    clear = 0
    for objects, loose in grouped:
        owners = [[objects] if bare else _round(objects, point) for point in loose]
        seats = Counter((id(own[0]), point.label) for own, point in zip(owners, loose, strict=True) if len(own) == 1)
        clear += sum(count == 1 for count in seats.values())
    counts = [len(loose) for _, loose in grouped if loose]
    if clear < _NEARLY_ALL * sum(counts):
        return _APART
    return _INSIDE if not bare else _TOGETHER if 2 * sum(count > 1 for count in counts) > len(counts) else _APART


def _with_loose(objects: list[list[Shape]], loose: Sequence[Shape], way: str) -> list[list[Shape]]:
    made: list[list[Shape]] = []
    for point in loose:
        owners = _round(objects, point) if way == _INSIDE else made[:1] if way == _TOGETHER else []
        if owner := next((parts for parts in owners if _has_room(parts, point)), None):
            owner.append(point)
        else:
            made.append([point])
    return [*objects, *map(_named, made)]


def _with_joints(thing: Thing, parts: Sequence[Shape], slots: Mapping[str, int]) -> Thing:
    if not (joints := {slots[name]: joint for part in parts for name, joint in part.joints.items()}):
        return thing
    rows = np.zeros((len(slots), 3))
    rows[list(joints)] = list(joints.values())
    return thing._replace(joints=array("d", rows.tobytes()))


def _encode_tags(sample: Sample) -> dict[str, Feature]:
    return {TAGS_KEY: bytes_feature(sample.texts.get(TAGS_KEY, ()))}


@dataclass(frozen=True)
class _Reader(ObjectReader):
    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        entry: Entry = item.data
        for each in self._unpacked(item) if entry.image.embedded else super().__call__(item):
            yield replace(each, texts={**each.texts, TAGS_KEY: entry.image.tags}) if isinstance(each, Sample) else each

    def _unpacked(self, item: Item) -> list[Sample | Reject]:
        entry: Entry = item.data
        with tempfile.TemporaryDirectory() as folder:
            unpacked = entry.image._replace(path=str(Path(folder, "image")))
            try:
                Path(unpacked.path).write_bytes(embedded_image(Path(entry.image.path)))
                return list(super().__call__(item._replace(data=entry._replace(image=unpacked))))
            except MediaError as error:
                raise MediaError(f"its imageData cannot be read: {error.cause}", entry.image.path) from None
