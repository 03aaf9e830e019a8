"""COCO-WholeBody keeps a person's 133 joints in five fields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from ...pose.skeletons import WHOLE_BODY, known_skeleton
from ..annotation.packed import PackedList

_BODY = 17
_FIELDS = {"foot_kpts": 6, "face_kpts": 68, "lefthand_kpts": 21, "righthand_kpts": 21}


def join_whole_bodies(annotations: PackedList, categories: Mapping[str, dict[str, Any]]) -> None:
    """Rewrite such annotations, and their categories, as if they had one list of keypoints.

    A field that is of another length stays where it is, and so is named as not written.
    """

    def people() -> Iterator[tuple[int, dict[str, Any]]]:
        return ((place, each) for place, each in enumerate(annotations) if _has_rows(each.get("keypoints"), _BODY))

    if not any(_has_rows(each.get(name), count) for _, each in people() for name, count in _FIELDS.items()):
        return
    # In the further fields any flag above 0 says that the joint is reliable. It becomes the body's flag for visible.
    visible = 2 if any(flag > 1 for _, each in people() for flag in each["keypoints"][2::3]) else 1
    used = set()
    for place, each in people():
        for name, count in _FIELDS.items():
            values = each.pop(name) if _has_rows(each.get(name), count) else [0] * (3 * count)
            values[2::3] = [visible if flag > 0 else 0 for flag in values[2::3]]
            each["keypoints"] += values
            each.pop(name.replace("kpts", "valid"), None)
        annotations[place] = each
        used.add(str(each.get("category_id")))
    whole = known_skeleton(WHOLE_BODY)
    names, bones = whole.joints[_BODY:], whole.bones
    for category in (each for each in categories.values() if str(each["id"]) in used):
        body = category.get("keypoints") or known_skeleton("coco-17").joints
        if len(body) == _BODY:
            category.update(keypoints=[*body, *names], skeleton=[[a + 1, b + 1] for a, b in bones])


def adds_to_body(whole: Sequence[str], body: Sequence[str]) -> bool:
    """Whether these are the joints of COCO-WholeBody and of COCO, whose files are often kept together."""
    return list(whole) == [*body, *known_skeleton(WHOLE_BODY).joints[_BODY:]]


def _has_rows(values: object, count: int) -> TypeGuard[list[float]]:
    return isinstance(values, list) and len(values) == 3 * count and set(map(type, values)) <= {int, float}
