"""What differs between two records, as short text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...records.example import Feature, Kind, RecordKind, bytes_feature
from ...sample import Array
from ...schema.schema import WHOLE_RECORD, Content
from ...schema.spec import Part, Role
from ...schema.summary import brief
from .digests import comparable

_SHORT = 4
_MOST_VALUES = 40
NOTHING = "–"


class ValueRow(NamedTuple):
    key: str
    place: str
    """Within a list, such as `[3] left knee`. Empty for the whole feature."""
    before: str
    after: str
    more: int = 0
    """So many further values differ. Such a row says nothing else."""


def _steps(content: Content | None) -> dict[str, Sequence[Feature]]:
    if content is None:
        return {}
    if (example := content.example).kind is RecordKind.OTHER:
        return {WHOLE_RECORD: [bytes_feature(content.payload)]}
    plain = {key: [feature] for key, feature in example.features.items()}
    return {key: [*plain.get(key, ()), *example.lists.get(key, ())] for key in (*plain, *example.lists)}


def _text(steps: Sequence[Feature] | None) -> str:
    return NOTHING if steps is None else brief(steps) or "[]"


def all_values(before: Content | None, after: Content | None) -> list[ValueRow]:
    first, second = _steps(before), _steps(after)
    return [ValueRow(key, "", _text(first.get(key)), _text(second.get(key))) for key in sorted(first | second)]


def changed_values(before: Content, after: Content, keys: Sequence[str]) -> list[ValueRow]:
    """Of a long list, only the values that differ."""
    first, second, rows = _steps(before), _steps(after), list[ValueRow]()
    for key in keys:
        old, new = first.get(key), second.get(key)
        if old is not None and new is not None and len(old) == len(new) == 1:
            found = list(_of_lists(key, "", old[0], new[0], _joint_names(after, key, len(new[0]))))
        elif old is not None and new is not None:
            found = list(_of_steps(key, old, new))
        else:
            found = []
        rows += found or [ValueRow(key, "", _text(old), _text(new))]
    return rows


def _items(feature: Feature) -> Array:
    return np.array(feature.blobs, object) if feature.kind is Kind.BYTES else comparable(feature.numbers)


def _part(feature: Feature, start: int, stop: int) -> str:
    return brief([Feature(feature.kind, feature.blobs[start:stop], feature.numbers[start:stop])]) or NOTHING


def _are_equal(old: Feature, new: Feature) -> bool:
    return old.kind is new.kind and np.array_equal(_items(old), _items(new))


def _of_steps(key: str, old: Sequence[Feature], new: Sequence[Feature]) -> Iterator[ValueRow]:
    shared = min(len(old), len(new))
    differing = [step for step in range(shared) if not _are_equal(old[step], new[step])]
    for step in differing[:_MOST_VALUES]:
        yield from _of_lists(key, f"[{step}]", old[step], new[step], ())
    if differing[_MOST_VALUES:]:
        yield ValueRow(key, "", "", "", len(differing) - _MOST_VALUES)
    if len(old) != len(new):
        yield ValueRow(key, f"[{shared}…]", _text(old[shared:] or None), _text(new[shared:] or None))


def _of_lists(key: str, step: str, old: Feature, new: Feature, names: Sequence[str]) -> Iterator[ValueRow]:
    if old.kind is not new.kind:
        yield ValueRow(key, step, f"{old.kind}: {_text([old])}", f"{new.kind}: {_text([new])}")
        return
    if max(len(old), len(new)) <= (1 if old.kind is Kind.BYTES and len(old) == len(new) else _SHORT):
        yield ValueRow(key, step, _text([old]), _text([new]))
        return
    first, second, shared = _items(old), _items(new), min(len(old), len(new))
    differing = np.flatnonzero(first[:shared] != second[:shared])
    if len(old) == len(new):
        for at in differing[:_MOST_VALUES].tolist():
            place = f"{step}[{at}] {names[at] if names else ''}".strip()
            yield ValueRow(key, place, _part(old, at, at + 1), _part(new, at, at + 1))
        if len(differing) > _MOST_VALUES:
            yield ValueRow(key, step, "", "", len(differing) - _MOST_VALUES)
        return
    # What was taken out or put in lies between the start and the end that they have in common.
    start = int(differing[0]) if len(differing) else shared
    from_end = np.flatnonzero(first[::-1][: shared - start] != second[::-1][: shared - start])
    end = int(from_end[0]) if len(from_end) else shared - start
    last = max(len(old), len(new)) - end - 1
    place = f"{step}[{start}…{last}]" if last > start else f"{step}[{start}]"
    yield ValueRow(key, place, _part(old, start, len(old) - end), _part(new, start, len(new) - end))


def _joint_names(content: Content, key: str, count: int) -> list[str]:
    """For each of the feature's values, where it is plain which joint that belongs to."""
    for spec in (each for each in content.specs if each.role is Role.JOINTS and not (each.planar or each.scalars)):
        poses = [each for each in content.sample.poses if each.origin.key == spec.key]
        if (
            poses
            and spec.axes in ("", "pjc", "fjc", "fpjc")
            and key in (spec.key, spec.parts.get(Part.Y), spec.parts.get(Part.VISIBILITY))
        ):
            width = len(spec.columns) if key == spec.key and Part.Y not in spec.parts else 1
            names = [name for pose in poses for name in pose.skeleton.joints for _ in range(width)]
            if len(names) == count or (len(poses) == 1 and Part.FACE in spec.parts and len(names) > count):
                return names
    return []
