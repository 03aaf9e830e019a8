"""Boxes under keys that no convention explains."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...sample import Array
from ..decode.annotations import corners_of
from ..spec import BOX_COLUMNS, FeatureSpec, Order, Part, Role, Units
from . import names
from .coordinates import Numbers, Scene, nearly_all, units_of

_SPELLINGS = {
    Order.XYXY: (
        "xmin ymin xmax ymax",
        "xmins ymins xmaxs ymaxs",
        "xmins ymins xmaxes ymaxes",
        "minx miny maxx maxy",
        "x1 y1 x2 y2",
        "x0 y0 x1 y1",
        "left top right bottom",
        "l t r b",
        "xtl ytl xbr ybr",
        "xstart ystart xend yend",
    ),
    Order.CXCYWH: tuple(
        f"{centre} {size}"
        for centre in ("cx cy", "xc yc", "xcenter ycenter", "centerx centery", "xcentre ycentre")
        for size in ("w h", "width height")
    ),
    Order.XYWH: tuple(
        f"{corner} {size}" for corner in ("xmin ymin", "left top", "x y") for size in ("w h", "width height")
    ),
}
_WITH_CLASS = (Order.XYXY_CLASS, Order.CLASS_XYXY, Order.CLASS_CXCYWH, Order.XYWH_CLASS, Order.CXCYWH_CLASS)
_WITH_CLASS_YOLO = (Order.XYXY_CLASS, Order.CLASS_XYXY, Order.CLASS_CXCYWH, Order.CXCYWH_CLASS, Order.XYWH_CLASS)
_BY_UNITS = {
    Units.PIXELS: (Order.XYXY, Order.XYWH, Order.YXYX, Order.CXCYWH, Order.XXYY, *_WITH_CLASS),
    # TensorFlow's own functions take fractions with y first.
    Units.FRACTIONS: (Order.YXYX, Order.XYXY, Order.CXCYWH, Order.XYWH, Order.XXYY, *_WITH_CLASS_YOLO),
}
_NAMED_ORDERS = {
    "coco": Order.XYWH,
    "yolo": Order.CXCYWH,
    "voc": Order.XYXY,
    **{each.value: each for each in BOX_COLUMNS},
}
_COCO_KEYS = ("category_id", "iscrowd", "num_keypoints")
_FEWEST_UNNAMED = 6


def guess_boxes(scene: Scene, lists: Mapping[str, Numbers]) -> Iterator[FeatureSpec]:
    used: set[str] = set()
    coco = any(key.endswith(_COCO_KEYS) for key in lists)
    for order, keys in _quartets(lists):
        alike = [len(set(each)) == 1 for each in itertools.zip_longest(*(lists[key].lengths for key in keys))]
        if used.isdisjoint(keys) and nearly_all(alike):
            found = _apart(scene, [lists[key].only(alike) for key in keys], order)
            sizes = scene.sizes(scene.owner(keys[0]), lists[keys[0]])
            # Beside an x and a y, `width` and `height` are still the picture's own.
            own = all(np.all(run == side) for run, side in zip(lists[keys[2]].runs, sizes[:, 0], strict=False))
            if found and (order is Order.XYXY or (found[0] > 0.5 and not own)):
                used.update(keys)
                yield replace(found[1], reason=f"four lists named like the sides of boxes, in {found[1].units}")
    for key, numbers in lists.items():
        if key not in used and (flat := _flat(scene, numbers, coco)):
            used.add(key)
            yield flat
    yield from _unnamed_quartets(scene, [lists[key] for key in sorted(lists) if key not in used])


def _apart(scene: Scene, columns: Sequence[Numbers], order: Order) -> tuple[float, FeatureSpec] | None:
    rows = [np.stack(each, axis=1) for each in zip(*(column.runs for column in columns), strict=True)]
    parts = dict(zip((Part.YMIN, Part.XMAX, Part.YMAX), (each.spec.key for each in columns[1:]), strict=True))
    return _scored(scene, replace(columns[0].spec, role=Role.BOXES, order=order, parts=parts), columns[0], rows)


def _unnamed_quartets(scene: Scene, lists: Sequence[Numbers]) -> Iterator[FeatureSpec]:
    """Four lists whose length changes in step from record to record, two of them always below the other two."""
    groups: dict[tuple[int, ...], list[Numbers]] = {}
    for each in lists:
        if len(np.unique(np.concatenate(each.runs))) >= 2 * _FEWEST_UNNAMED and len(set(each.lengths) - {0}) > 1:
            groups.setdefault(tuple(each.lengths), []).append(each)
    for group in groups.values():
        for columns in itertools.permutations(group, 4) if len(group) <= 5 else ():
            table = np.stack([np.concatenate(each.runs) for each in columns], axis=1)
            if np.all(table[:, :2] < table[:, 2:]) and len(np.unique(table.argsort(axis=1), axis=0)) > 2:
                found = _apart(scene, columns, Order.XYXY)
                if found and found[0] > 0.97 and scene.spans(columns[2], found[1].units):
                    yield replace(found[1], reason=f"four lists that make boxes in the picture, in {found[1].units}")
                    break


def _quartets(lists: Mapping[str, Numbers]) -> Iterator[tuple[Order, list[str]]]:
    """Keys that are the same but for the name of a side."""
    squeezed = {re.sub(r"[\W_]", "", key.lower()): key for key in lists}
    for order, spellings in _SPELLINGS.items():
        for sides in map(str.split, spellings):
            for name in squeezed:
                before, found, after = name.rpartition(sides[0])
                if found and all(before + side + after in squeezed for side in sides):
                    yield order, [squeezed[before + side + after] for side in sides]


def _flat(scene: Scene, numbers: Numbers, coco: bool) -> FeatureSpec | None:
    """`coco` says that other keys come from a COCO file, whose boxes are a corner and a size in pixels."""
    key = numbers.spec.key
    compound = any(word.endswith(("bbox", "boxes")) or word in BOX_COLUMNS for word in names.words(key))
    named = compound or names.says(key, names.BOXES)
    # Whole numbers under such a name are classes, but YOLO calls its boxes labels.
    classes = names.says(key, names.LABEL - {"target", "targets"}) and not np.any(np.concatenate(numbers.runs) % 1)
    if not named and (classes or names.says(key, names.VECTOR | names.JOINTS | names.SHAPE)):
        return None
    stated = [_NAMED_ORDERS[word] for word in names.words(key) if word in _NAMED_ORDERS]
    ranked = []
    for order, columns in BOX_COLUMNS.items():
        whole = [length % len(columns) == 0 for length in numbers.lengths]
        if not (nearly_all if named else all)(whole) or numbers.last_axis not in (None, len(columns)):
            continue
        fitting = numbers.only(whole)
        rows = [run.reshape(-1, len(columns)) for run in fitting.runs]
        if found := _scored(scene, replace(numbers.spec, role=Role.BOXES, order=order), fitting, rows):
            share, spec = found
            place = -1 if order in stated else _BY_UNITS[spec.units].index(order)
            place -= 2 * (coco and not stated and (order, spec.units) == (Order.XYWH, Units.PIXELS))
            ranked.append((share - 0.01 * place - 0.1 * (not all(whole)), share, spec, np.concatenate(rows)))
    if not ranked:
        return None
    _, share, spec, table = max(ranked, key=lambda each: each[0])
    reason = f"as {spec.order} in {spec.units}, {share:.0%} of them are boxes inside the picture"
    if named:
        return replace(spec, reason=f"its name says boxes; {reason}") if share >= 0.5 else None
    # Any small numbers fit as a corner and a size, unless their count also changes in fours.
    ordered = spec.order in (Order.XYXY, Order.YXYX) or len(set(numbers.lengths) - {0}) > 2
    ordered = ordered or ("class" in spec.columns and spec.units is Units.FRACTIONS)
    # Rising numbers, such as times, are in order too.
    rising = np.all(np.diff(table, axis=1) >= 0)
    distinct = min(
        len(np.unique(column)) for name, column in zip(spec.columns, table.T, strict=True) if name != "class"
    )
    sure = share > 0.97 and ordered and not rising and distinct >= _FEWEST_UNNAMED - 2 and len(table) >= _FEWEST_UNNAMED
    return replace(spec, reason=reason) if sure and scene.spans(numbers, spec.units) else None


def _scored(scene: Scene, spec: FeatureSpec, numbers: Numbers, rows: list[Array]) -> tuple[float, FeatureSpec] | None:
    """The share of rows that are boxes inside their picture."""
    owner = scene.owner(spec.key)
    sizes = np.repeat(scene.sizes(owner, numbers), [len(each) for each in rows], axis=0)
    table = np.concatenate(rows)
    # Rows that are all 0 or all -1 pad the list to a fixed length.
    real = (table != table[:, :1]).any(axis=1) & np.isfinite(table).all(axis=1)
    if not real.any():
        return None
    table, sizes = table[real], sizes[real]
    if "class" in spec.columns:
        classes = table[:, spec.columns.index("class")]
        if np.any(classes != np.round(classes)):
            return None
    units = units_of(table[:, [name != "class" for name in spec.columns]])
    corners = corners_of(table, spec.columns) / (np.tile(sizes, 2) if units is Units.PIXELS else 1)
    sound = (corners[:, :2] < corners[:, 2:]).all(axis=1) & ((corners > -0.02) & (corners < 1.02)).all(axis=1)
    return float(sound.mean()), replace(spec, units=units, image=owner.key, guessed=True)
