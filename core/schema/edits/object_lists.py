"""Which features go by a record's objects. One record cannot tell: with three boxes, a shape has a value for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...errors import MediaError
from ...records.example import Kind
from ..guess import names
from ..spec import FeatureSpec, Part, Role
from .draft import Draft
from .kinds import ObjectLists
from .objects import Rows, grouped_with, length_of, own_lists, rows_of

_AGREEING = 0.9
_LONGEST_SHAPE = 4
_OF_ONE = frozenset(("occluded", "occlusion", "truncation", "crowd", "iscrowd", "track", "score", "scores"))
_COUNT = frozenset(("num", "n", "count", "number", "nb"))


class _Seen(NamedTuple):
    rows: int
    objects: int
    length: int
    first: float | None
    """The first of a few whole numbers."""


def object_lists(drafts: Iterable[Draft], spec: FeatureSpec) -> ObjectLists:
    """From a sample of records."""
    seen: dict[str, list[_Seen]] = {}
    totals, padding, specs = set[int](), dict[str, float](), dict[str, FeatureSpec]()
    for draft in drafts:
        specs |= {each.key: each for each in draft.specs}
        with suppress(MediaError):
            for rows in rows_of(draft, spec) if draft.example.steps(spec.key) else ():
                totals.add(rows.total)
                for key in draft.lists if spec.key in draft.lists else draft.features:
                    with suppress(MediaError):
                        seen.setdefault(key, []).append(_look(draft, key, rows, padding))
    apart = {key for each in specs.values() if _is_of_record(each) for key in each.all_keys}
    if (
        totals <= {1} and spec.role is not Role.LABEL
    ):  # With one object in each record, a class is more likely the record's.
        apart |= {key for each in specs.values() if each.role is Role.LABEL for key in each.all_keys}
    others = {key: each for key, each in seen.items() if key not in apart and key not in own_lists(spec)}
    grouped = grouped_with(spec, others)
    counts = [key for key, each in others.items() if _is_count(key, each)]
    per_person = {key for each in specs.values() if each.role is not Role.LABEL for key in _known_lists(each, seen)}
    verdicts = {
        key: _has_rows(key, each, key in grouped or key in per_person, len(totals) > 1, bool(padding))
        for key, each in others.items()
        if key not in counts and any(one.length for one in each)
    }
    keys = [key for key, verdict in verdicts.items() if verdict]
    ragged = [key for key, verdict in verdicts.items() if verdict is None or (key in grouped and not verdict)]
    filling = (
        {key: padding.get(key, 0.0) for key in (*own_lists(spec), *keys)} if padding and len(totals) == 1 else None
    )
    named = sorted(set(grouped_with(spec, seen)) & apart - set(own_lists(spec)))
    return ObjectLists(tuple(sorted(keys)), tuple(sorted(counts)), filling, tuple(sorted(ragged)), tuple(named))


def _look(draft: Draft, key: str, rows: Rows, padding: dict[str, float]) -> _Seen:
    step, feature = rows.step.step, draft.get(key, rows.step.step)
    length = length_of(draft, key, step, rows.total)
    is_padded = rows.total and rows.total - 1 not in rows.shown
    if is_padded and len(values := draft.flat(key, step)) and values.dtype.kind in "biuf" and values[-1] in (0, -1):
        padding.setdefault(key, float(values[-1]))
    is_few = feature.kind is Kind.INT64 and 0 < length <= 3
    return _Seen(rows.total, len(rows.shown), length, feature.numbers[0] if is_few else None)


def _is_of_record(spec: FeatureSpec) -> bool:
    return spec.role in (Role.IMAGE, Role.NAME, Role.AUDIO) or (spec.role is Role.MASK and not spec.instances)


def _known_lists(spec: FeatureSpec, seen: dict[str, list[_Seen]]) -> list[str]:
    """Joints have a run for each person, and so may their names."""
    if spec.role not in (Role.JOINTS, Role.JOINTS_3D, Role.MASK):
        return []
    lengths = {
        key: [each.length for each in seen.get(key, ())] for key in (spec.key, spec.parts.get(Part.JOINT_NAMES, ""))
    }
    return [*own_lists(spec), *(key for key, each in lengths.items() if key and each == lengths[spec.key])]


def _is_count(key: str, seen: Sequence[_Seen]) -> bool:
    counting = sum(each.first == each.objects for each in seen) >= _AGREEING * len(seen)
    varies = len({each.objects for each in seen}) > 1
    is_named = names.says(key, _COUNT) and all(each.length <= 1 for each in seen)
    has_one_length = len({each.length for each in seen}) == 1
    return counting and has_one_length and (varies or is_named)


def _has_rows(key: str, seen: Sequence[_Seen], is_likely: bool, rows_vary: bool, is_padded: bool) -> bool | None:
    """None when it may or may not."""
    filled = [each for each in seen if each.length]
    widths = Counter(each.length / each.rows if each.rows else 0.5 for each in filled)
    if is_likely and sum(count for width, count in widths.items() if width % 1 == 0) >= _AGREEING * len(filled):
        # The masks of pictures that differ in size have rows of any width.
        return len({each.length for each in filled}) > 1 or not rows_vary or len(filled) < len(seen)
    width, count = widths.most_common(1)[0]
    if width % 1 or count < _AGREEING * len(filled):
        return False
    is_proven = len({each.rows for each in seen if each.length == each.rows * width}) > 1
    if is_proven or width != 1:
        return is_proven
    if names.says(key, names.OF_OBJECTS | _OF_ONE):
        return True
    if filled[0].rows == 1 or names.says(key, names.OF_PICTURE):
        return False
    return True if is_padded or filled[0].rows > _LONGEST_SHAPE else None
