"""Boxes and joints among the features that nothing else explains, and the classes of the boxes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...records.example import Kind
from ..decode.record import to_sample
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage, Units
from . import names
from .boxes import guess_boxes
from .boxes_round_joints import round_joints
from .coordinates import Numbers, Scene
from .joint_arrays import UNREAD
from .joint_scalars import guess_scalar_joints
from .joints import guess_joints, with_centred_reason
from .object_names import one_each, with_names

_MAX_LISTS = 48
_TRIED = 8
_NO_NUMBERS = Role.IMAGE, Role.MASK, Role.TEXT
_COORDINATE = re.compile(
    r"box|bbx|rect|roi|point|joint|landmark|pose|kp|pts|vis|min|max|left|top|right|bottom|width|height"
    r"|(?<![a-z])c?[xywh][sc]?(?![a-z])",
    re.IGNORECASE,
)


def find_annotations(probe: Probe, scene: Scene, found: dict[str, FeatureSpec], taken: set[str]) -> None:
    numeric = [
        spec
        for key, spec in found.items()
        if spec.role in (Role.ARRAY, Role.VALUE)
        and key not in taken
        and not spec.reason.endswith(UNREAD)
        and (probe.kinds()[key] is not Kind.BYTES or spec.storage is not Storage.PLAIN)
    ]
    with np.errstate(all="ignore"):
        scalars = list(guess_scalar_joints(scene, [each.key for each in numeric]))
    found |= {each.key: each for each in scalars}
    numeric = [spec for spec in numeric if not any(spec.key in each.scalars for each in scalars)]
    # A table may have thousands of columns, of which those named like coordinates go first.
    numeric.sort(key=lambda each: (not _COORDINATE.search(each.key), max(probe.counts(each.key)) == 1))
    numeric = numeric[:_MAX_LISTS]
    lists = {each.key: numbers for each in numeric if (numbers := Numbers.of(probe, each))}
    with np.errstate(all="ignore"):
        boxes = [_with_objects(probe, scene, each, lists[each.key], found) for each in guess_boxes(scene, lists)]
        used = {key for each in boxes for key in each.all_keys}
        joints = list(guess_joints(scene, {key: each for key, each in lists.items() if key not in used}))
        boxes = [round_joints(probe, scene, each, [*scalars, *joints]) for each in boxes]
        found |= {key: with_centred_reason(scene, found[key], each) for key, each in lists.items()}
    found |= {each.key: each for each in (*boxes, *joints)}


def _with_objects(
    probe: Probe, scene: Scene, boxes: FeatureSpec, numbers: Numbers, found: dict[str, FeatureSpec]
) -> FeatureSpec:
    """Give boxes the features that have a class for each of them, or else one box to each frame."""
    counts = [length // (1 if boxes.parts else len(boxes.columns)) for length in numbers.lengths]
    parts, ids = dict(boxes.parts), None
    varied = len(set(counts)) > 1
    others = {key: each for key, each in found.items() if key not in boxes.all_keys}
    for key in names.by_nearness(boxes.key, others):
        spec = found[key]
        is_named = names.says_label(key) or (varied and names.says(key, {"name", "names", "text", "type"}))
        if is_named and spec.role not in _NO_NUMBERS and spec.storage in (Storage.PLAIN, Storage.TENSOR):
            classes = Numbers.of(probe, spec)
            if classes and one_each(classes.lengths, counts) and not np.any(np.concatenate(classes.runs) % 1):
                parts[Part.CLASS_ID], ids = key, classes
                break
    texts = [key for key, each in others.items() if (each.role, each.storage) == (Role.TEXT, Storage.PLAIN)]
    boxes = with_names(probe, replace(boxes, parts=parts), counts, texts, ids)
    frames = scene.frames(scene.owner(boxes.key), numbers)
    per_frame = len(counts) == len(probe.examples) and frames.max() > 1 and not np.any(counts % frames)
    return replace(boxes, per_frame=bool(per_frame))


def with_grounds(probe: Probe, specs: Sequence[FeatureSpec], known: Sequence[FeatureSpec]) -> list[FeatureSpec]:
    """Give the boxes and joints of records that have no picture the features that state a size."""
    lone = [each for each in specs if each.role in (Role.BOXES, Role.JOINTS) and Part.WIDTH not in each.parts]
    if not lone or any(each.role is Role.IMAGE for each in (*specs, *known)):
        return list(specs)
    sides = Scene(probe, ()).ground.parts
    if not sides or any(key in each.all_keys for each in lone for key in sides.values()):
        return list(specs)
    sized = {each.key: replace(each, parts={**each.parts, **sides}) for each in lone}
    return [sized[each.key] if each.key in sized and _fits(probe, sized[each.key]) else each for each in specs]


def _fits(probe: Probe, spec: FeatureSpec) -> bool:
    """Whether most pixels lie within the stated size. Under free keys it may be a crop's, or a person's height."""
    if spec.conventional or spec.units is Units.FRACTIONS:
        return True
    inside: list[bool] = []
    for sample in (to_sample(example, [spec]) for example in probe.examples[:_TRIED]):
        points = [np.reshape(box.xyxy, (2, 2)) for box in sample.boxes]
        points += [pose.points[pose.visibility > 0] for pose in sample.poses]
        if points and sample.stated_size:
            inside += [bool(np.all(each <= np.add(sample.stated_size, 1))) for each in np.concatenate(points)]
    return sum(inside) > 0.75 * len(inside)
