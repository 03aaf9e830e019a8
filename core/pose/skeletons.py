"""The joint orders that we know by name."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from ... import resources
from ..errors import StudioError
from ..sample import Skeleton
from ..storage.text import read_text
from .sides import read_names

# Where two have the same number of joints, the more common one comes first.
SKELETON_NAMES = (
    "coco-17",
    "mpii-16",
    "lsp-14",
    "cocoplus-19",
    "smpl-24",
    "h36m-17",
    "openpose-25",
    "hmmr-25",
    "hand-21",
    "face-68",
)
# Too many other things have 18 or 33 points, so these are taken only by their name or by their joints' names.
ALL_SKELETONS = (*SKELETON_NAMES, "openpose-18", "mediapipe-33")
POINTS = "points"
# A face's points are numbered across it, so their names do not pair them. Each run counts down.
_FACE_TWINS = (
    *((16, 0), (26, 17), (27, 27), (28, 28), (29, 29), (30, 30), (35, 31)),
    *((45, 42), (47, 46), (39, 36), (41, 40), (54, 48), (59, 55), (64, 60), (67, 65)),
)


def part_of(joint: str, among: Sequence[str] = ()) -> str:
    """The name without its side: "knee". `among` are the skeleton's joints, where a twin may show that it has one."""
    joints = tuple(among) if joint in among else (joint,)
    return read_names(joints)[joints.index(joint)].part or joint


def plain_names(joints: Sequence[str]) -> list[str]:
    """As the known skeletons spell them: "left knee" for `kneeL`."""
    return [name.plain for name in read_names(tuple(joints))]


def make_skeleton(name: str, joints: Iterable[str], bones: Iterable[Sequence[int]] = ()) -> Skeleton:
    names = tuple(joints)
    return Skeleton(name, names, tuple((a, b) for a, b in bones), tuple(each.side for each in read_names(names)))


@cache
def known_skeleton(name: str) -> Skeleton:
    table = json.loads((files(resources) / "skeletons" / f"{name}.json").read_bytes())
    return make_skeleton(name, table["joints"], table["bones"])


def read_skeleton(path: Path) -> Skeleton:
    """JSON with `joints` and `bones`, or COCO's `keypoints` and `skeleton`, whose joints count from 1."""
    try:
        table = json.loads(read_text(path))
        table = next((each for each in table.get("categories", ()) if each.get("keypoints")), table)
        coco = "joints" not in table
        joints, bones = table["keypoints" if coco else "joints"], table.get("skeleton" if coco else "bones", [])
        if not (joints and isinstance(joints, list) and all(isinstance(joint, str) for joint in joints)):
            raise ValueError("its joints are not a list of names")
        if odd := [end for bone in bones for end in bone if type(end) is not int and end not in joints]:
            raise ValueError(f"a bone ends at {odd[0]!r}, which is neither a joint's number nor its name")
        first = int(coco and not any(0 in bone for bone in bones))
        pairs = [[joints.index(end) if isinstance(end, str) else end - first for end in bone] for bone in bones]
        if wrong := [pair for pair in pairs if not all(0 <= end < len(joints) for end in pair)]:
            raise ValueError(f"the bone {wrong[0]} does not join two of its {len(joints)} joints")
        return make_skeleton(path.stem, joints, pairs)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = "it names no joints" if isinstance(error, KeyError | AttributeError) else error
        advice = 'It should look like {"joints": ["head", "tail"], "bones": [[0, 1]]}.'
        raise StudioError(f"is not a skeleton: {cause}", path, advice=advice) from error


@lru_cache(256)
def bare_points(count: int) -> Skeleton:
    return make_skeleton(POINTS, (f"point {index}" for index in range(count)))


def usual_skeleton(count: int) -> Skeleton:
    """The most common skeleton with that many joints."""
    known = (known_skeleton(name) for name in SKELETON_NAMES)
    return next((each for each in known if len(each.joints) == count), None) or bare_points(count)


def skeleton_with_joints(joints: Sequence[str]) -> Skeleton:
    """Joints in a file's own order, joined as in the known skeleton that shares the most names with them."""
    return _joined(tuple(joints))


@lru_cache(256)
def _joined(joints: tuple[str, ...]) -> Skeleton:
    slots = {joint: slot for slot, joint in enumerate(plain_names(joints))}
    best: list[tuple[int, int]] = []
    for known in map(known_skeleton, ALL_SKELETONS):
        places = [slots.get(joint, -1) for joint in plain_names(known.joints)]
        if places == list(range(len(joints))):
            return known
        if known.name in SKELETON_NAMES:
            bones = [(places[a], places[b]) for a, b in known.bones if min(places[a], places[b]) >= 0]
            best = max(best, bones, key=len)
    return make_skeleton("named", joints, best)


def mirrored_order(skeleton: Skeleton) -> list[int]:
    """For each joint, the slot of its twin on the other side."""
    if skeleton.name == "face-68":
        return [slot for first, last in _FACE_TWINS for slot in range(first, last - 1, -1)]
    return [name.twin for name in read_names(skeleton.joints)]
