"""The columns that say what records mean: the first picture's size, the classes, the boxes and the joints."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np
import pyarrow as pa

from ..errors import MediaError
from ..media.header import ImageHeader
from ..media.images import read_header
from ..pose.objects import objects_of
from ..records.example import Kind, parse
from ..records.record_set import Block
from ..sample import Label, Sample, Visibility
from ..schema.decode.record import to_sample
from ..schema.spec import FeatureSpec, Part, Role, Storage, Wrapping
from .columns import Column, Columns
from .features import as_lists, spread, texts

_NAMES = pa.list_(pa.string())
_PICTURE = {"width": pa.int32(), "height": pa.int32(), "channels": pa.int32(), "format": pa.string()}
_CLASSES = {"labels": pa.list_(pa.int64()), "classes": _NAMES}
_BOXES = {"boxes": pa.int32(), "box_sizes": pa.list_(pa.float32())}
_JOINTS = {"people": pa.int32(), "visible": _NAMES, "hidden": _NAMES, "unlabelled": _NAMES}
_OBJECTS = {"object_classes": _NAMES}
_TYPES = _PICTURE | _CLASSES | _BOXES | _JOINTS | _OBJECTS
_Arrays = dict[str, pa.Array]


def has_short_cuts(specs: Sequence[FeatureSpec]) -> bool:
    """Whether `meaning_arrays` can be expected to do without a Sample of each record."""
    return not any(
        each.role in (Role.BOXES, Role.JOINTS) or (each.role is Role.IMAGE and not _is_file(each)) for each in specs
    )


def _is_file(spec: FeatureSpec) -> bool:
    return spec.storage is Storage.ENCODED and spec.wrapping is Wrapping.NONE and not spec.dtype


def meaning_arrays(
    block: Block, parsed: Columns, specs: Sequence[FeatureSpec], joints: dict[str, None], check: Callable[[], None]
) -> _Arrays:
    """The names of the joints that are met are added to `joints`, in their skeleton's order."""
    images, labels, boxes, poses = (
        [spec for spec in specs if spec.role is role] for role in (Role.IMAGE, Role.LABEL, Role.BOXES, Role.JOINTS)
    )
    arrays: _Arrays = {}
    if images:
        arrays |= _encoded_pictures(images[0], parsed, len(block))
    if labels and not boxes:
        arrays |= _single_labels(labels[0], parsed, len(block))
    groups = (
        (_PICTURE, images),
        (_CLASSES, labels or boxes),
        (_BOXES, boxes),
        (_JOINTS, poses),
        (_OBJECTS, boxes or poses),
    )
    wanted = [name for group, present in groups if present for name in group if name not in arrays]
    if wanted:
        measured = {spec.image for spec in (*boxes, *poses)}
        pictures = images[:1] if boxes or poses or "width" in wanted else []
        needed = [*pictures, *(each for each in images[1:] if each.key in measured), *labels[:1], *boxes, *poses]
        rows = []
        for payload in block.payloads():
            check()
            rows.append(_row(to_sample(parse(payload), needed), joints))
        arrays |= {name: pa.array([each.get(name) for each in rows], _TYPES[name]) for name in wanted}
    return arrays


def _row(sample: Sample, joints: dict[str, None]) -> dict[str, object]:
    classes = sample.labels or [Label(box.class_id, box.label) for box in sample.boxes]
    corners = [box.scaling.told(*box.xyxy) for box in sample.boxes]
    row: dict[str, object] = {
        "labels": [label.id for label in classes if label.id is not None and -(2**63) <= label.id < 2**63],
        "classes": [name for label in classes if (name := str(label))],
        "boxes": len(corners),
        "box_sizes": [math.sqrt(abs((x1 - x0) * (y1 - y0))) for x0, y0, x1, y1 in corners],
        "people": len(sample.poses),
        "object_classes": [each.name for each in objects_of(sample)],
    }
    states: dict[int, list[str]] = {state: [] for state in Visibility}
    for pose in sample.poses:
        joints.update(dict.fromkeys(pose.skeleton.joints))
        for name, state in zip(pose.skeleton.joints, pose.visibility.tolist(), strict=True):
            states[state].append(name)
    row |= {state.name.lower(): states[state] for state in Visibility}
    if sample.images:
        row |= {name: getattr(sample.images[0], name) for name in _PICTURE}
    return row


def _only_column(parsed: Columns, key: str) -> Column | None:
    found = [column for column in parsed.columns if column.key == key]
    return found[0] if len(found) == 1 else None


def _header(file: memoryview) -> ImageHeader | None:
    try:
        return read_header(file)
    except MediaError:
        return None


def _encoded_pictures(spec: FeatureSpec, parsed: Columns, count: int) -> _Arrays:
    """A short cut to what `_row` gives, for image files."""
    column = _only_column(parsed, spec.key)
    if not _is_file(spec) or column is None or column.kind is not Kind.BYTES:
        return {}
    filled = column.lengths > 0
    firsts = column.values[(np.cumsum(column.lengths) - column.lengths)[filled]]
    files = (parsed.data[start:end] for start, end in zip(*firsts.T.tolist(), strict=True))
    headers = list(map(_header, files))
    rows = column.rows[filled][[each is not None for each in headers]]
    found = [each for each in headers if each is not None]
    return {
        name: spread(pa.array(list(map(attrgetter(name), found)), kind), rows, count) for name, kind in _PICTURE.items()
    }


def _single_labels(spec: FeatureSpec, parsed: Columns, count: int) -> _Arrays:
    """A short cut to what `_row` gives, for one class number in each record."""
    column = _only_column(parsed, spec.key)
    if spec.storage is not Storage.PLAIN or column is None or not _one_each(column, Kind.INT64, count):
        return {}
    if Part.CLASS_NAME in spec.parts:
        named = _only_column(parsed, spec.parts[Part.CLASS_NAME])
        if named is None or not _one_each(named, Kind.BYTES, count):
            return {}
        names = texts(parsed.data, named.values)
        if names.null_count or (named.values[:, 0] == named.values[:, 1]).any():
            return {}
    elif spec.class_names:
        names = pa.array([spec.class_names.get(number) or str(number) for number in column.values.tolist()])
    else:
        names = pa.array(column.values).cast(pa.string())
    return {"labels": as_lists(pa.array(column.values), column.lengths), "classes": as_lists(names, column.lengths)}


def _one_each(column: Column, kind: Kind, count: int) -> bool:
    return column.kind is kind and len(column.rows) == count and bool((column.lengths == 1).all())
