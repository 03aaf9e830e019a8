"""Moving a box, and taking objects out of every list."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...sample import Box, Label, Origin, Pose
from ..decode.annotations import Step, box_table, boxes_of
from ..decode.joints import poses_of
from ..decode.pictures import Size
from ..decode.values import stated_shape
from ..spec import PER_JOINT, FeatureSpec, Part, Role, Units
from .draft import Cells, Draft
from .kinds import DeleteObject, MoveBox, ObjectLists

_IN_ROWS = (Part.YMIN, Part.XMAX, Part.YMAX, *PER_JOINT, Part.CLASS_ID, Part.CLASS_NAME, Part.CROWD)
_GROUP = re.compile(r"(?i)^.*?(?:objects?|instances?|annotations?|faces)[/_.]")


class Rows(NamedTuple):
    """The boxes, the people or the labels of one step."""

    step: Step
    size: Size
    total: int
    """Padding included."""
    shown: dict[int, Box | Pose | Label]
    """By row."""


def rows_of(draft: Draft, spec: FeatureSpec) -> Iterator[Rows]:
    steps, size = draft.steps(spec)
    for step in steps:
        things: Sequence[Box | Pose | Label]
        if spec.role is Role.LABEL:
            things = step.own_labels()
        else:
            things = boxes_of(step, size) if spec.role is Role.BOXES else poses_of(step, size)
        total = len(box_table(step)[0] if spec.role is Role.BOXES else things)
        yield Rows(step, size, total, {each.origin.row - step.origin(0, total).row: each for each in things})


def _find(draft: Draft, origin: Origin, *roles: Role) -> tuple[Rows, int]:
    for rows in rows_of(draft, draft.spec_of(origin, *roles)):
        for row in (row for row, each in rows.shown.items() if each.origin == origin):
            return rows, row
    raise MediaError(f"{origin.key!r} has no object {origin.row}")


def move_box(draft: Draft, edit: MoveBox) -> None:
    """A number that has not changed is not written, as a round trip through pixels could alter its last digit."""
    rows, row = _find(draft, edit.box, Role.BOXES)
    box, (table, columns) = rows.shown[row], box_table(Cells.of(rows.step))
    if not isinstance(box, Box) or len(edit.xyxy) != len(box.xyxy):
        raise MediaError("a box needs its left, top, right and bottom")
    width, height = (1, 1) if rows.step.spec.units is Units.PIXELS or box.wrong_units else rows.size
    old, new = (_as_columns(*(np.array(each) / (width, height, width, height))) for each in (box.xyxy, edit.xyxy))
    changed = [place for place, name in enumerate(columns) if old.get(name) != new.get(name)]
    draft.write(rows.step, table[row, changed], np.array([new[columns[place]] for place in changed]))


def _as_columns(x0: float, y0: float, x1: float, y1: float) -> dict[str, float]:
    corners = {"xmin": x0, "ymin": y0, "xmax": x1, "ymax": y1}
    return corners | {"width": x1 - x0, "height": y1 - y0, "cx": (x0 + x1) / 2, "cy": (y0 + y1) / 2}


def delete_object(draft: Draft, edit: DeleteObject) -> None:
    rows, row = _find(draft, edit.target, Role.BOXES, Role.JOINTS)
    if rows.step.spec.role is Role.JOINTS and rows.total == 1:
        raise MediaError("this is the record's only person, so drop the record instead")
    delete_rows(draft, rows.step, rows.total, [row], edit.lists, len(rows.shown))


def own_lists(spec: FeatureSpec) -> list[str]:
    return [spec.key, *spec.scalars[1:], *(spec.parts[part] for part in _IN_ROWS if part in spec.parts)]


def grouped_with(spec: FeatureSpec, keys: Iterable[str]) -> list[str]:
    """Those that are named as lists of the same objects, as all under image/object/ are."""
    group = _GROUP.match(spec.key)
    return [key for key in keys if group and key.startswith(group[0])]


def length_of(draft: Draft, key: str, step: int, rows: int) -> int:
    """The feature's byte strings, or its numbers where those are what the rows are made of."""
    return len(draft.get(key, step)) if _by_strings(draft, key, step, rows) else len(draft.flat(key, step))


def _by_strings(draft: Draft, key: str, step: int, rows: int) -> bool:
    blobs, form = draft.get(key, step).blobs, draft.form_of(key, step)
    return bool(blobs) and (form is None or len(blobs) > 1 or (form.role is Role.MASK and rows == 1))


def delete_rows(draft: Draft, step: Step, total: int, rows: Collection[int], lists: ObjectLists, shown: int) -> None:
    """Of `total` rows, of which `shown` are no padding."""
    if step.shares > 1:
        raise MediaError(f"every frame has the same share of {step.spec.key!r}, so none can lose an object")
    if "p" in step.spec.axes[1:] or step.spec.axes[:1] in ("j", "c"):
        raise MediaError(f"the people of {step.spec.key!r} do not follow one another, so none can be taken out")
    kept, is_list = [row for row in range(total) if row not in rows], step.spec.key in draft.lists
    # A rare key may be in none of the records from which the lists were told.
    rare = [
        key
        for key in grouped_with(step.spec, draft.example.kinds())
        if key not in (*lists.counts, *lists.ragged, *lists.apart)
    ]
    for key in dict.fromkeys([*own_lists(step.spec), *lists.keys, *rare]):
        if (key in draft.lists) == is_list and (length := length_of(draft, key, step.step, total)):
            if length % total:
                raise MediaError(f"there are {total} objects, and the {length} values of {key!r} do not go by them")
            _keep(draft, key, step.step, total, kept, None if lists.padding is None else lists.padding.get(key, 0))
    for key in lists.counts:
        if len(counts := draft.flat(key, step.step)) and counts[0] == shown:
            counts[0] -= len(rows)
            draft.put_flat(key, step.step, counts)


def _keep(draft: Draft, key: str, step: int, total: int, kept: list[int], padding: float | None) -> None:
    feature = draft.get(key, step)
    if _by_strings(draft, key, step, total):
        each = len(feature) // total
        blobs = [blob for row in kept for blob in feature.blobs[row * each : (row + 1) * each]]
        filling = [] if padding is None else [b""] * (len(feature) - len(blobs))
        draft.put(key, step, replace(feature, blobs=blobs + filling))
        return
    old, spec = draft.arrays(key, step)[0], next((each for each in draft.specs if each.key == key), None)
    is_geometry = spec is not None and spec.role in (Role.BOXES, Role.JOINTS, Role.JOINTS_3D)
    planes = len(spec.columns) if spec and is_geometry and spec.planar and not spec.axes else 1
    axis = _axis_of(old.shape, total, planes, is_geometry)
    stated = stated_shape(draft.example, spec) if spec and not is_geometry and old.ndim == 1 else ()
    if axis is None or (len(stated) > 1 and stated[0] not in (total, -1)):
        raise MediaError(f"the first axis of {key!r} does not go by its {total} objects")
    outer = math.prod(old.shape[:axis]) if axis else planes
    new = old.reshape(outer, total, -1)[:, kept]
    if padding is not None:
        filler = np.full((outer, total - len(kept), new.shape[2]), b"" if old.dtype == object else padding, old.dtype)
        new = np.concatenate([new, filler], axis=1)
    shape = [size // total * new.shape[1] if each == axis else size for each, size in enumerate(old.shape)]
    draft.put_arrays(key, step, [new.reshape(shape)])


def _axis_of(shape: Sequence[int], total: int, planes: int, is_geometry: bool) -> int | None:
    """The one that goes by the objects. A batch of one may come before it, and masks may have it last."""
    if len(shape) == 1 or (is_geometry and planes == 1):
        return next((axis for axis, size in enumerate(shape) if size % total == 0), None)
    axes = [len(shape) - 1] if planes > 1 else [0, len(shape) - 1, *([1] if shape[:1] == (1,) else [])]
    return next(
        (axis for axis in axes if shape and (shape[axis] == total or (planes > 1 and shape[axis] % total == 0))), None
    )
