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

_SIZES = ("w h", "width height", "ws hs", "widths heights")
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
        "startx starty endx endy",
        "x1s y1s x2s y2s",
        "xleft ytop xright ybottom",
        "leftx topy rightx bottomy",
        "tlx tly brx bry",
        "topleftx toplefty bottomrightx bottomrighty",
        "lefts tops rights bottoms",
    ),
    Order.CXCYWH: tuple(
        f"{centre} {size}"
        for centre in (
            *("cx cy", "xc yc", "xcenter ycenter", "centerx centery", "xcentre ycentre", "centrex centrey"),
            *("xmid ymid", "midx midy", "xctr yctr", "ctrx ctry"),
        )
        for size in _SIZES
    ),
    Order.XYWH: tuple(
        f"{corner} {size}"
        for corner in ("xmin ymin", "minx miny", "left top", "x0 y0", "x1 y1", "x y", "xs ys")
        for size in _SIZES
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
_NO_OBJECT = frozenset(("crop", "pad", "padding", "margin", "border", "offset", "tile", "patch", "window", "viewport"))
_THINGS = frozenset(("object", "objects", "obj", "face", "faces", "person", "hand", "head", "det", "detection"))
_BOX_WORD = re.compile(r"box(es)?$|bbx$")


def guess_boxes(scene: Scene, lists: Mapping[str, Numbers]) -> Iterator[FeatureSpec]:
    used: set[str] = set()
    coco = any(key.endswith(_COCO_KEYS) for key in lists)
    for order, keys, sides in _quartets(lists):
        alike = [len(set(each)) == 1 for each in itertools.zip_longest(*(lists[key].lengths for key in keys))]
        if used.isdisjoint(keys) and nearly_all(alike):
            columns = [lists[key].only(alike) for key in keys]
            if found := _named_sides(scene, columns, order, sides):
                used.update(keys)
                yield found
    for key, numbers in lists.items():
        if key not in used and (flat := _flat(scene, numbers, coco)):
            used.add(key)
            yield flat
    yield from _unnamed_quartets(scene, [lists[key] for key in sorted(lists) if key not in used])


def _named_sides(scene: Scene, columns: Sequence[Numbers], order: Order, sides: Sequence[str]) -> FeatureSpec | None:
    key = columns[0].spec.key
    owner, found = scene.owner(key), _apart(scene, columns, order)
    is_box = names.says(key, names.BOXES) or any(map(_BOX_WORD.search, names.words(key)))
    if found is None or (names.says(key, _NO_OBJECT) and not is_box):
        return None
    if sides[0] in ("x", "xs") and found[0] < 0.9 and sum(columns[0].lengths) >= 4:
        # YOLO calls a centre x and y.
        centred = _apart(scene, columns, Order.CXCYWH)
        found = centred if centred and centred[0] > 0.97 else found
    share, spec = found
    if order is not Order.XYXY:
        # Beside an x and a y, `width` and `height` are still the picture's own.
        sizes = scene.sizes(owner, columns[0])
        is_own = all(np.all(run == side) for run, side in zip(columns[2].runs, sizes[:, 0], strict=True))
        if share <= 0.5 or is_own:
            return None
    # A table's columns go by such names too, and there is no picture that they would have to fit.
    is_said = is_box or names.says(key, _THINGS) or (order is Order.XYXY and "min" in sides[0])
    is_proven = order is Order.XYXY and share > 0.97 and sum(columns[0].lengths) >= _FEWEST_UNNAMED
    is_list = max(columns[0].lengths) > 1
    if not owner.key and (share <= 0.5 or not (is_said or is_proven or (order is Order.CXCYWH and is_list))):
        return None
    what = "lists" if is_list else "numbers"
    return replace(spec, reason=f"four {what} named like the sides of a box, as {spec.order} in {spec.units}")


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
    for group in (each for each in groups.values() if scene.owner(each[0].spec.key).key):
        for columns in itertools.permutations(group, 4) if len(group) <= 5 else ():
            table = np.stack([np.concatenate(each.runs) for each in columns], axis=1)
            if np.all(table[:, :2] < table[:, 2:]) and len(np.unique(table.argsort(axis=1), axis=0)) > 2:
                found = _apart(scene, columns, Order.XYXY)
                if found and found[0] > 0.97 and scene.spans(columns[2], found[1].units):
                    yield replace(found[1], reason=f"four lists that make boxes in the picture, in {found[1].units}")
                    break


def _quartets(lists: Mapping[str, Numbers]) -> Iterator[tuple[Order, list[str], list[str]]]:
    """Keys that are the same but for the name of a side, and those names."""
    squeezed = {re.sub(r"[\W_]", "", key.lower()): key for key in lists}
    for order, spellings in _SPELLINGS.items() if len(lists) >= 4 else ():
        for sides in map(str.split, spellings):
            for name in (each for each in squeezed if sides[0] in each):
                for found in re.finditer(sides[0], name):
                    before, after = name[: found.start()], name[found.end() :]
                    # With a further point, they are landmarks or a polygon.
                    further = {"x0": "x2", "x1": "x3"}.get(sides[0])
                    if further and before + further + after in squeezed:
                        continue
                    if all(before + side + after in squeezed for side in sides):
                        yield order, [squeezed[before + side + after] for side in sides], sides


def _flat(scene: Scene, numbers: Numbers, coco: bool) -> FeatureSpec | None:
    """`coco` says that other keys come from a COCO file, whose boxes are a corner and a size in pixels."""
    key = numbers.spec.key
    compound = any(word.endswith(("bbox", "boxes", "bbx")) or word in BOX_COLUMNS for word in names.words(key))
    named, owner = compound or names.says(key, names.BOXES), scene.owner(key)
    if not (named or owner.key):
        return None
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
            # Where no size bounds them, any positive numbers are a corner and a size.
            unbounded = spec.units is Units.PIXELS and "width" in columns and not scene.knows_size(owner)
            place += 15 * (unbounded and place >= 0)
            ranked.append((share - 0.01 * place - 0.1 * (not all(whole)), share, spec, np.concatenate(rows)))
    if not ranked:
        return None
    _, share, spec, table = max(ranked, key=lambda each: each[0])
    reason = f"as {spec.order} in {spec.units}, {share:.0%} of them are boxes"
    reason += " inside the picture" if owner.key else ""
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
