"""Edits of classes, wherever a record keeps them: as numbers, as names, one-hot, or among a box's numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...media.masks import IGNORED, mapped, with_new_ids
from ...sample import Box, Label
from ..class_files import wants_classes
from ..decode.annotations import Step, box_table
from ..spec import FeatureSpec, Part, Role, Storage
from .draft import Cells, Draft
from .kinds import DropClass, ObjectLists, RenameClass, SetClass
from .objects import delete_rows, rows_of

_RANKS = {Role.BOXES: 0, Role.LABEL: 1, Role.MASK: 2}


class Labels(NamedTuple):
    """The classes at one step."""

    step: Step
    total: int
    by_row: dict[int, Label]


def classed(specs: Sequence[FeatureSpec]) -> dict[str, FeatureSpec]:
    """By `class_key`. Boxes and their masks share one, and the boxes then speak for both."""
    found: dict[str, FeatureSpec] = {}
    for spec in sorted(specs, key=lambda each: _RANKS.get(each.role, len(_RANKS))):
        has_parts = bool(spec.parts.keys() & {Part.CLASS_ID, Part.CLASS_NAME})
        if spec.role in _RANKS and (has_parts or (wants_classes(spec) and not spec.instances)):
            found.setdefault(spec.class_key, spec)
    return found


def is_painted(spec: FeatureSpec) -> bool:
    """Its classes are the values of pixels."""
    return spec.role is Role.MASK and not spec.instances


def labels_of(draft: Draft, spec: FeatureSpec) -> Iterator[Labels]:
    if spec.role is Role.BOXES:
        for step, _, total, shown in rows_of(draft, spec):
            boxes = {row: each for row, each in shown.items() if isinstance(each, Box)}
            yield Labels(step, total, {row: Label(box.class_id, box.label, box.origin) for row, box in boxes.items()})
    elif not is_painted(spec):
        for step in draft.steps(spec)[0]:
            count = max(len(step.numbers(Part.CLASS_ID)), len(step.feature(Part.CLASS_NAME)))
            labels = step.own_labels() if spec.role is Role.LABEL else step.labels(count)
            yield Labels(step, len(labels), dict(enumerate(labels)))


def _concerned(draft: Draft, keys: Collection[str]) -> list[FeatureSpec]:
    return [spec for key, spec in classed(draft.present(*_RANKS)).items() if key in keys]


def _write(draft: Draft, labels: Labels, news: Mapping[int, Label]) -> None:
    """`news` is by row. A class without a number keeps the one that it has."""
    step, spec, cells = labels.step, labels.step.spec, Cells.of(labels.step)
    is_own = spec.role is Role.LABEL
    ids = cells.numbers(None if is_own else Part.CLASS_ID)
    if spec.role is Role.BOXES and "class" in (columns := (table := box_table(cells))[1]):
        ids = table[0][:, columns.index("class")]
    numbers = {row: new.id for row, new in news.items() if new.id is not None and row < len(ids)}
    if spec.one_hot and numbers:
        if not all(0 <= each < len(ids) for each in numbers.values()):
            raise MediaError(f"{spec.key!r} has room for {len(ids)} classes, and none for another")
        values, olds = draft.read(step, ids), [labels.by_row[row].id or 0 for row in numbers]
        moved, values[olds] = values[olds], 0
        np.maximum.at(values, list(numbers.values()), moved)
        draft.write(step, ids, values)
    elif numbers:
        draft.write(step, ids[list(numbers)], np.array(list(numbers.values())))
    part = None if is_own and not len(ids) else Part.CLASS_NAME
    texts, first = step.feature(part).blobs, step.step * labels.total if step.shares > 1 else 0
    # An empty name is one that this writer leaves to a class file.
    for row in (row for row in news if first + row < len(texts) and texts[first + row]):
        draft.write_text(step, part, first + row, news[row].name)
    if is_own and not spec.one_hot and news:
        _drop_repeats(draft, labels, news)


def _drop_repeats(draft: Draft, labels: Labels, news: Mapping[int, Label]) -> None:
    """A record's own classes are a set, unless they had repeats already or another list goes by them."""
    spec, names = labels.step.spec, [str(news.get(row, old)) for row, old in labels.by_row.items()]
    others = (each for key, each in draft.features.items() if key not in spec.all_keys)
    is_set = len(set(map(str, labels.by_row.values()))) == labels.total and spec.key in draft.features
    if is_set and not draft.present(Role.BOXES, Role.JOINTS) and all(len(each) != labels.total for each in others):
        rows = [row for row, name in enumerate(names) if name in names[:row]]
        delete_rows(draft, labels.step, labels.total, rows, ObjectLists(), labels.total)


def set_class(draft: Draft, edit: SetClass) -> None:
    found = False
    for spec in _concerned(draft, edit.numbers):
        for labels in list(labels_of(draft, spec)):
            rows = [row for row, each in labels.by_row.items() if edit.target in (None, each.origin)]
            _write(draft, labels, dict.fromkeys(rows, Label(edit.numbers[spec.class_key], edit.name)))
            found = found or bool(rows)
    if edit.target and not found:
        raise MediaError(f"{edit.target.key!r} has no class in row {edit.target.row}")


def rename_class(draft: Draft, edit: RenameClass) -> None:
    for spec in _concerned(draft, {key for each in edit.all for key in each.numbers}):
        key = spec.class_key
        news = {each.old: Label(each.numbers[key], each.new) for each in edit.all if key in each.numbers}
        if is_painted(spec):
            _repaint(draft, spec, {old: new.id for old, new in news.items() if new.id is not None})
        for labels in list(labels_of(draft, spec)):
            _write(draft, labels, {row: news[str(old)] for row, old in labels.by_row.items() if str(old) in news})


def drop_class(draft: Draft, edit: DropClass) -> None:
    for spec in _concerned(draft, edit.lists):
        if is_painted(spec):
            _repaint(draft, spec, {edit.name: IGNORED})
        steps = list(labels_of(draft, spec))
        names = {str(label) for each in steps for label in each.by_row.values()}
        if spec.role is Role.LABEL and names == {edit.name} and not _of_objects(draft, edit.lists[spec.class_key]):
            draft.dropped = True
            return
        for labels in steps:
            if rows := _rows_named(labels, edit.name):
                _drop_rows(draft, labels, rows, edit.lists[spec.class_key])


def _of_objects(draft: Draft, lists: ObjectLists) -> bool:
    return any(each.key in lists.keys for each in draft.present(Role.BOXES, Role.JOINTS))


def _drop_rows(draft: Draft, labels: Labels, rows: list[int], lists: ObjectLists) -> None:
    step = labels.step
    if step.spec.one_hot:
        draft.write(step, Cells.of(step).numbers()[[labels.by_row[row].id or 0 for row in rows]], 0)
    elif step.spec.role is Role.LABEL and len(rows) == labels.total and not _of_objects(draft, lists):
        raise MediaError(f"a step of {step.spec.key!r} would be left without a class")
    else:
        delete_rows(draft, step, labels.total, rows, lists, len(labels.by_row))


def _rows_named(labels: Labels, name: str) -> list[int]:
    return [row for row, each in labels.by_row.items() if str(each) == name]


def _repaint(draft: Draft, spec: FeatureSpec, numbers: Mapping[str, int]) -> None:
    def new(old: int) -> int:
        return numbers.get(str(Label(old, spec.class_names.get(old, ""))), old)

    for step, feature in enumerate(draft.example.steps(spec.key) if numbers else ()):
        if spec.storage is Storage.ENCODED:
            blobs = [with_new_ids(blob, new) if blob else blob for blob in feature.blobs]
            draft.put(spec.key, step, replace(feature, blobs=blobs))
        else:
            draft.put_arrays(spec.key, step, [mapped(each, new) for each in draft.arrays(spec.key, step)])
