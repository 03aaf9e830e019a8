"""Guess what each column of a typed table is for, and so which layout its records get."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from ...errors import StudioError
from ...output.trainers import AUTOMATIC_LAYOUT
from ...schema.conventions import classification
from ...storage.cells import FLOAT, INT64, TEXT
from ...storage.walk import IMAGE_NAME
from ..annotation.finder import IMAGES_FOLDER
from ..common.columns import COLUMNS, IGNORE, IMAGE, LABEL, chosen_roles
from ..csv.roles import CAPTION, SPLIT, are_splits, named
from .cells import BYTES, holds_picture, kind_of_type
from .flat import LENGTHS, PATH
from .table import TypedColumn, TypedTable

MASK, BOXES = "mask", "boxes"
BOX_ROLES = ("boxes_xywh", "boxes_xyxy", "boxes_yxyx", "boxes_cxcywh")
VALUES = (INT64, FLOAT, TEXT, BYTES)
ROLES = (*VALUES, IGNORE, IMAGE, MASK, LABEL, CAPTION, SPLIT, BOXES, *BOX_ROLES)
"""With BOXES, the order of a box's numbers is guessed."""
AS_COLUMNS, DETECTION = "columns", "detection"
_MASK_NAME = re.compile(r"mask|seg|annotation|label|trimap|(?<![a-z])gt(?![a-z])", re.IGNORECASE)
_BOX_NAME = re.compile(r"(.*[/_])?(b?box(es)?|bounding_?box(es)?)(_?(xywh|xyxy|yxyx|cxcywh))?", re.IGNORECASE)
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


@dataclass(frozen=True)
class Roles:
    by_name: Mapping[str, str]
    layout: str

    def all(self, *roles: str) -> list[str]:
        return [name for name, role in self.by_name.items() if role in roles]

    def first(self, *roles: str) -> str | None:
        return next(iter(self.all(*roles)), None)


def kind_of(column: TypedColumn) -> str:
    return kind_of_type(column.type)


def roles_of(table: TypedTable, options: Mapping[str, Any]) -> Roles:
    columns, names, layout = table.columns, list(table.columns), options.get("layout") or AUTOMATIC_LAYOUT
    roles = {names[place]: role for place, role in chosen_roles(names, options.get(COLUMNS.name), ROLES).items()}
    are_features = table.is_export or any(key in columns for key in classification.IMAGE_KEYS)

    def free(wanted: Callable[[TypedColumn], object], role: str = "") -> list[str]:
        """With a `role`, only those that are named for it, the likeliest first."""
        found = [name for name in names if name not in roles and wanted(columns[name])]
        if not role:
            return found
        places = [*named(role, found), *named(role, [name.rpartition("/")[2] for name in found])]
        return list(dict.fromkeys(found[place] for place in places))

    def take(role: str, found: Sequence[str]) -> None:
        if found and role not in roles.values():
            roles[found[0]] = role

    inside = free(lambda column: _mostly(column, holds_picture))
    if not are_features:
        take(SPLIT, free(lambda c: c.type == pa.string() and are_splits(set(c.values)), SPLIT))
        is_path = _is_path if not options.get(IMAGES_FOLDER.name) else _is_image_name
        paths = [*free(lambda c: _mostly(c, is_path), IMAGE), *free(lambda c: _mostly(c, is_path))]
        # The bytes of a file that `datasets` has not embedded are null.
        bare = [name.removesuffix(PATH) for name in paths if name.endswith(PATH)]
        inside += [name for name in bare if name in columns and name not in roles and not columns[name].values]
        paths = [name for name in paths if name.removesuffix(PATH) not in inside]
        if not inside and IMAGE not in roles.values():
            inside = sorted(paths, key=lambda name: bool(_MASK_NAME.search(name)))[:1]
            inside += [name for name in paths if name.endswith("file_name") or _MASK_NAME.search(name)]
    for name in sorted(dict.fromkeys(inside), key=lambda name: bool(_MASK_NAME.search(name))):
        roles[name] = MASK if _MASK_NAME.search(name) and IMAGE in roles.values() else IMAGE
    images = [name for name, role in roles.items() if role == IMAGE and not columns[name].is_list]
    if layout == AUTOMATIC_LAYOUT and not (images and (not are_features or _chose_layout(roles))):
        layout = AS_COLUMNS
    if layout in (AUTOMATIC_LAYOUT, DETECTION) and not {BOXES, *BOX_ROLES} & set(roles.values()):
        take(BOXES, [name for name in free(_could_be_boxes) if _BOX_NAME.fullmatch(name)])
    boxes = next((name for name, role in roles.items() if role.startswith(BOXES)), None)
    if layout == AUTOMATIC_LAYOUT:
        layout = DETECTION if boxes else classification.CLASSIFICATION.name
    classes = [*free(lambda c: c.class_names, LABEL), *free(lambda c: c.class_names), *free(_could_be_classes, LABEL)]
    if boxes:
        is_list = columns[boxes].is_list and boxes in table.nested
        classes = [n for n in classes if _parent(n) == _parent(boxes) and (columns[n].is_list or not is_list)]
    else:
        lists = [name for name in classes if columns[name].is_list and layout != AS_COLUMNS and "/" not in name]
        sets = [name for name in lists if _holds_sets(columns[name])]
        classes = [name for name in classes if not columns[name].is_list or name in sets]
    take(LABEL, classes)
    for name in free(lambda column: True):
        of_picture = name.endswith(PATH) and roles.get(name.removesuffix(PATH)) in (IMAGE, MASK)
        of_boxes = boxes and layout == DETECTION and (name == boxes + LENGTHS or _parent(name) == _parent(boxes) != "")
        is_unused = of_boxes or (of_picture and (table.is_export or layout != AS_COLUMNS or not columns[name].values))
        roles[name] = IGNORE if is_unused or _PANDAS_INDEX.fullmatch(name) else kind_of(columns[name])
    return Roles({name: roles[name] for name in dict.fromkeys([*images, *names])}, layout)


def check_roles(table: TypedTable, roles: Roles) -> None:
    for role, count in Counter(BOXES if each in BOX_ROLES else each for each in roles.by_name.values()).items():
        if count > 1 and role in (LABEL, SPLIT, CAPTION, BOXES):
            names = [name for name, each in roles.by_name.items() if each.startswith(role)]
            raise StudioError(f"only one column can be {role}, and not {' and '.join(names)}")
    if not set(roles.by_name.values()) - {IGNORE, SPLIT}:
        raise StudioError("no column is left to write")
    image, boxes, layout = roles.first(IMAGE), roles.first(BOXES, *BOX_ROLES), roles.layout
    if layout != AS_COLUMNS and (image is None or table.columns[image].is_list):
        cause = f"no column has one image a row, which the {layout} layout needs"
        raise StudioError(cause, advice="Leave the layout out, or give --columns NAME=image.")
    if bool(boxes) != (layout == DETECTION):
        cause = f"has {'boxes' if boxes else 'no boxes'}, so the {layout} layout does not suit it"
        raise StudioError(f"the table {cause}", advice="Choose another layout, or other roles with --columns.")
    for name, role in roles.by_name.items():
        column, is_number = table.columns[name], kind_of(table.columns[name]) in (INT64, FLOAT)
        unfit = {IMAGE: is_number, MASK: is_number, SPLIT: column.is_list, LABEL: kind_of(column) == BYTES}
        if unfit.get(role) or (role.startswith(BOXES) and not (is_number and column.is_list)):
            holds = f"{'lists of ' if column.is_list else ''}{kind_of(column)}"
            raise StudioError(f"the column {name} holds {holds}, so it cannot be {role}")


def _parent(name: str) -> str:
    return name.rpartition("/")[0]


def _chose_layout(roles: Mapping[str, str]) -> bool:
    return any(role.startswith(BOXES) for role in roles.values())


def _mostly(column: TypedColumn, test: Callable[[Any], bool]) -> bool:
    values = [each for each in column.values if each not in ("", b"")]
    return bool(values) and 2 * sum(map(test, values)) >= len(values)


def _is_image_name(value: object) -> bool:
    return isinstance(value, str) and len(value) < 1000 and bool(IMAGE_NAME.search(value.partition("?")[0]))


def _is_path(value: object) -> bool:
    """A web address is never opened."""
    return _is_image_name(value) and not re.match("https?://", str(value))


def _could_be_boxes(column: TypedColumn) -> bool:
    is_numbers = column.is_list and kind_of(column) in (INT64, FLOAT) and column.run in (0, 4)
    return is_numbers and 2 * sum(len(each) % 4 == 0 for each in column.examples) >= len(column.examples)


def _could_be_classes(column: TypedColumn) -> bool:
    if kind_of(column) == FLOAT:
        return bool(column.values) and all(each != each or float(each).is_integer() for each in column.values)
    return kind_of(column) != BYTES and bool(column.values)


def _holds_sets(column: TypedColumn) -> bool:
    """A tag for each token, or a flag for each class, would be spoilt as a set of classes."""
    lists = column.examples
    are_flags = {len(each) for each in lists} == {2} and set(column.values) == {0, 1}
    return not are_flags and all(len(set(each)) == len(each) for each in lists)
