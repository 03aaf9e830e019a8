"""Boxes and joints among the features that nothing else explains, and the classes of the boxes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...records.example import MISSING, Kind
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .boxes import guess_boxes
from .coordinates import Numbers, Scene, nearly_all
from .joints import guess_joints

_MAX_LISTS = 48
_COORDINATE = re.compile(
    r"box|rect|roi|point|joint|landmark|pose|kp|pts|vis|min|max|left|top|right|bottom|width|height"
    r"|(?<![a-z])c?[xywh][sc]?(?![a-z])",
    re.IGNORECASE,
)


def find_annotations(probe: Probe, scene: Scene, found: dict[str, FeatureSpec], taken: set[str]) -> None:
    numeric = [
        spec
        for key, spec in found.items()
        if spec.role in (Role.ARRAY, Role.VALUE)
        and key not in taken
        and (probe.kinds()[key] is not Kind.BYTES or spec.storage is not Storage.PLAIN)
    ]
    # A table may have thousands of columns, of which those named like coordinates go first.
    numeric.sort(key=lambda each: (not _COORDINATE.search(each.key), max(probe.counts(each.key)) == 1))
    numeric = numeric[:_MAX_LISTS]
    lists = {each.key: numbers for each in numeric if (numbers := Numbers.of(probe, each))}
    with np.errstate(all="ignore"):
        boxes = [_with_objects(probe, scene, each, lists[each.key], found) for each in guess_boxes(scene, lists)]
        used = {key for each in boxes for key in each.all_keys}
        joints = list(guess_joints(scene, {key: each for key, each in lists.items() if key not in used}))
    found |= {each.key: each for each in (*boxes, *joints)}


def _with_objects(
    probe: Probe, scene: Scene, boxes: FeatureSpec, numbers: Numbers, found: dict[str, FeatureSpec]
) -> FeatureSpec:
    """Give boxes the features that have a class for each of them, or else one box to each frame."""
    counts = [length // (1 if boxes.parts else len(boxes.columns)) for length in numbers.lengths]
    parts = dict(boxes.parts)
    varied = len(set(counts)) > 1
    others = [key for key, each in found.items() if key not in boxes.all_keys and each.role is not Role.IMAGE]
    for key in names.by_nearness(boxes.key, others):
        spec = found[key]
        if not (names.says_label(key) or (varied and names.says(key, {"name", "names", "text", "type"}))):
            continue
        if spec.role is Role.TEXT and spec.storage is Storage.PLAIN:
            lengths = [len(step) for each in probe.examples for step in each.steps(key)[:8] or [MISSING]]
            if _one_each(lengths, counts):
                parts.setdefault(Part.CLASS_NAME, key)
        elif spec.role is not Role.MASK and spec.storage in (Storage.PLAIN, Storage.TENSOR):
            classes = Numbers.of(probe, spec)
            if classes and _one_each(classes.lengths, counts) and not np.any(np.concatenate(classes.runs) % 1):
                parts.setdefault(Part.CLASS_ID, key)
    frames = scene.frames(scene.owner(boxes.key), numbers)
    per_frame = len(counts) == len(probe.examples) and frames.max() > 1 and not np.any(counts % frames)
    return replace(boxes, parts=parts, per_frame=bool(per_frame))


def _one_each(lengths: Sequence[int], counts: Sequence[int]) -> bool:
    """The class of a whole picture fits wherever there is one box, so a single value must always fit."""
    if len(lengths) != len(counts) or max(lengths, default=0) < 2:
        return lengths == counts
    return nearly_all([length == count for length, count in zip(lengths, counts, strict=True) if length or count])
