"""The joint orders that we know by name."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

from ... import resources
from ..errors import StudioError
from ..sample import Skeleton
from ..storage.text import read_text
from .sides import read_names

# What a build, or a user who asks for it, gets by the number of joints alone.
_BY_COUNT = ("coco-17", "mpii-16", "lsp-14", "cocoplus-19", "smpl-24", "openpose-25", "hand-21", "face-68")
WHOLE_BODY = "coco-wholebody-133"
# Where two have the same number of joints, the more common one comes first.
SKELETON_NAMES = (
    *("coco-17", "mpii-16", "lsp-14", "cocoplus-19", "smpl-24", "h36m-17", "openpose-25", "hmmr-25", "openpose-18"),
    *("mediapipe-33", "ai-challenger-14", "crowdpose-14", "penn-action-13", "posetrack-15", "halpe-26", WHOLE_BODY),
    *("cpm-14", "panoptic-19", "hand-21", "face-5", "face-68", "face-98"),
)
# Their bones join joints that a file names in an order of its own.
_LEND_BONES = (*_BY_COUNT, "h36m-17", "hmmr-25")
POINTS = "points"
PART_OF = "part of "
"""How the name of a skeleton starts that has only some of a known one's joints."""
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


def partly_named(known: Skeleton, slots: Mapping[int, int], count: int) -> Skeleton:
    """`count` points, among which `slots` says where some of the known joints are."""
    joints = list(bare_points(count).joints)
    for joint, slot in slots.items():
        joints[slot] = known.joints[joint]
    bones = [(slots[a], slots[b]) for a, b in known.bones if a in slots and b in slots]
    return make_skeleton(PART_OF + known.name, joints, bones)


def stated_names(skeleton: Skeleton) -> list[str]:
    """In lower case, and empty for a point that has only its number."""
    numbered = bare_points(len(skeleton.joints)).joints
    return ["" if name == bare else name.lower() for name, bare in zip(skeleton.joints, numbered, strict=True)]


def usual_skeleton(count: int) -> Skeleton:
    """The most common skeleton with that many joints."""
    known = (known_skeleton(name) for name in _BY_COUNT)
    return next((each for each in known if len(each.joints) == count), None) or bare_points(count)


def skeleton_with_joints(joints: Sequence[str]) -> Skeleton:
    """Joints in a file's own order, joined as in the known skeleton that shares the most names with them."""
    return _joined(tuple(joints))


@lru_cache(256)
def _joined(joints: tuple[str, ...]) -> Skeleton:
    slots = {joint: slot for slot, joint in enumerate(plain_names(joints))}
    best: list[tuple[int, int]] = []
    for known in map(known_skeleton, SKELETON_NAMES):
        places = [slots.get(joint, -1) for joint in plain_names(known.joints)]
        if places == list(range(len(joints))):
            return known
        if known.name in _LEND_BONES:
            bones = [(places[a], places[b]) for a, b in known.bones if min(places[a], places[b]) >= 0]
            best = max(best, bones, key=len)
    return make_skeleton("named", joints, best)


def mirrored_order(skeleton: Skeleton) -> list[int]:
    """For each joint, the slot of its twin on the other side."""
    if skeleton.name == "face-68":
        return [slot for first, last in _FACE_TWINS for slot in range(first, last - 1, -1)]
    return [name.twin for name in read_names(skeleton.joints)]
