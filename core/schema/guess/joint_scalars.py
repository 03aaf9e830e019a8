"""Joints with a feature for each number, such as `nose_x` and `nose_y`, or `x0` and `y0`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import MediaError
from ...pose import scatter
from ...pose.naming import Naming
from ...pose.skeletons import SKELETON_NAMES, known_skeleton, plain_names, skeleton_with_joints
from ...records.example import Kind
from ..decode.annotations import Step
from ..spec import JOINT_COLUMNS, FeatureSpec, Flags, Order, Role
from . import names
from .coordinates import STEPS, Numbers, Scene
from .joint_readings import FEWEST_JOINTS, Reading, read_as
from .skeletons import with_skeleton

Stem = tuple[str, ...]
"""The words of a key, less the one that says which of a joint's numbers it holds."""

_COLUMNS = {
    **dict.fromkeys(names.VISIBILITY | names.OCCLUSION | {"c", "likelihood", "prob"}, "visible"),
    **dict.fromkeys(("w", "width"), "width"),
    "x": "x",
    "y": "y",
    "z": "depth",
}
_ANATOMY = re.compile(
    r"nose|eye|mouth|lip|chin|brow|head|neck|shoulder|elbow|wrist|hip|knee|ankle|heel|thumb|finger|pinky|pelvis|thorax"
    r"|spine|snout|tail|paw|hoof|beak|wing|nostril|whisker|withers|throat|abdomen|antenna"
    r"|(\b[lr]?|left|right|fore|front|hind|back)(ear|toe|foot|hand|fin|leg|arm)(s?\b|left|right|tip|base)"
)
_NO_JOINT = names.BOXES | names.OUTLINES | names.SHAPE | {"center", "centre", "min", "max", "offset", "scale", "crop"}
_MOTION = frozenset({"acc", "accel", "gyro", "mag", "vel", "velocity", "rot", "rotation", "angle", "force", "gaze"})
_OTHER_SIDE = {"left": "right", "right": "left"}
_FEWEST = 3


def guess_scalar_joints(scene: Scene, keys: Collection[str]) -> Iterator[FeatureSpec]:
    kinds = scene.probe.kinds()
    stems: dict[Stem, dict[str, str]] = {}
    for key in keys:
        words = names.words(key)
        place = next((n for n in reversed(range(len(words))) if words[n] in _COLUMNS), None)
        if place is not None and kinds[key] is not Kind.BYTES:
            stems.setdefault(words[:place] + words[place + 1 :], {})[_COLUMNS[words[place]]] = key
    points = {stem: own for stem, own in stems.items() if {"x", "y"} <= own.keys() and "width" not in own}
    single = [stem for stem, own in points.items() if _is_scalar(scene, own["x"])]
    yield from _clips(scene, {stem: own for stem, own in points.items() if stem not in single})
    for family in _families(single):
        # The same joints in space are in other units than those in the picture.
        flat = [stem for stem in family if "depth" not in points[stem] and not names.says_3d(points[stem]["x"])]
        if sum(map(_is_anatomy, flat)) >= _FEWEST:
            family = flat
        family = [stem for stem in family if not names.says_3d(points[stem]["x"])] or family
        # Other places, such as that of a gaze, may be in other units.
        for tried in dict.fromkeys((tuple(family), tuple(filter(_is_anatomy, family)))):
            if len(tried) >= _FEWEST and (spec := _joints(scene, {stem: points[stem] for stem in tried})):
                yield spec
                break


def _clips(scene: Scene, points: Mapping[Stem, Mapping[str, str]]) -> Iterator[FeatureSpec]:
    """A hand that is NaN throughout the probed records is read as the other one is."""
    for family in _families(points):
        if len(family) < FEWEST_JOINTS or not (spec := _joints(scene, {stem: points[stem] for stem in family}, "fjc")):
            continue
        yield spec
        twins = [tuple(_OTHER_SIDE.get(word, word) for word in stem) for stem in family]
        keys = tuple(points.get(stem, {}).get(column, "") for stem in twins for column in spec.columns)
        if all(keys) and all(np.isnan(each.numbers).all() for key in keys for each in scene.probe.features(key)):
            skeleton = skeleton_with_joints([" ".join(stem) for stem in twins])
            twin = replace(spec, key=keys[0], scalars=keys, reason=f"the other side of {spec.key}")
            yield with_skeleton(twin, Naming(skeleton, 1, "their keys name them", ()))


def _is_scalar(scene: Scene, key: str) -> bool:
    """It has one number for each person. More than a few, and always as many, are a list of joints."""
    lengths = [len(each) for each in scene.probe.features(key)]
    return bool(lengths) and min(lengths) < FEWEST_JOINTS


def _is_anatomy(stem: Stem) -> bool:
    return bool(_ANATOMY.search(" ".join(stem)))


def _families(stems: Collection[Stem]) -> list[list[Stem]]:
    """Those that differ only in a number, in its order, and all those that have names."""
    families: dict[Stem | None, list[Stem]] = {}
    for stem in sorted(stems, key=lambda each: [word.zfill(9) if word.isdigit() else word for word in each]):
        if stem and _MOTION.isdisjoint(stem) and (_is_anatomy(stem) or _NO_JOINT.isdisjoint(stem)):
            rest = tuple(word for word in stem if not word.isdigit())
            families.setdefault(rest if rest != stem else None, []).append(stem)
    # The four joints of a finger are not a body of their own.
    parts = [rest for rest, own in families.items() if rest and _is_anatomy(rest) and len(own) <= FEWEST_JOINTS]
    named = [*families.pop(None, []), *(stem for rest in parts for stem in families.pop(rest))]
    return [*families.values(), named]


def _joint_names(stems: Sequence[Stem]) -> dict[Stem, str]:
    """Less the words that all have, and in the order of a known skeleton that has them all. Empty for numbers."""
    shared = {word for word in stems[0] if all(word in stem for stem in stems)} - {"left", "right"}
    own = [" ".join(word for word in stem if word not in shared) for stem in stems]
    if all(each.replace(" ", "").isdigit() for each in own) or len(set(own) - {""}) < len(own):
        return {}
    plain = dict(zip(stems, plain_names(own), strict=True))
    orders = (plain_names(known_skeleton(name).joints) for name in SKELETON_NAMES)
    order = min((each for each in orders if set(plain.values()) <= set(each)), key=len, default=list(plain.values()))
    return dict(sorted(zip(stems, own, strict=True), key=lambda each: order.index(plain[each[0]])))


def _joints(scene: Scene, family: Mapping[Stem, Mapping[str, str]], axes: str = "") -> FeatureSpec | None:
    """With `axes`, the values of each feature are frames, and not people."""
    named = _joint_names(list(family))
    joints = [family[stem] for stem in named or family]
    shared = set.intersection(*map(set, joints))
    orders = (each for each in (Order.XYZV, Order.XYV, Order.XYZ, Order.XY) if shared.issuperset(JOINT_COLUMNS[each]))
    reading = next(filter(None, (_read(scene, joints, each, axes) for each in orders)), None)
    if reading is None:
        return None
    hints = names.SURE_JOINTS | ({"pose", "face", "body", "joint"} if axes else set())
    says = 2 * sum(_is_anatomy(stem) or not hints.isdisjoint(stem) for stem in family) > len(family)
    is_plain = not named or len(family) >= FEWEST_JOINTS
    if not (says or (reading.spec.image and reading.spans and is_plain) or reading.is_known):
        return None
    naming = Naming(skeleton_with_joints(list(named.values())), 1, "their keys name them", ()) if named else None
    return reading.as_spec(f"a feature for each joint's {', '.join(reading.spec.columns)}", naming)


def _read(scene: Scene, joints: Sequence[Mapping[str, str]], order: Order, axes: str) -> Reading | None:
    columns = JOINT_COLUMNS[order]
    keys = tuple(each[column] for each in joints for column in columns)
    flags = Flags.OCCLUDED if names.says(keys[len(columns) - 1], names.OCCLUSION) else Flags.BINARY
    spec = replace(FeatureSpec(keys[0], Role.JOINTS), order=order, scalars=keys, flags=flags)
    runs, records = [], []
    for index, example in enumerate(scene.probe.examples):
        for step in range(min(len(example.steps(spec.key)), STEPS) or 1):
            try:
                runs.append(Step(example, spec, None, step).numbers())
            except MediaError:
                continue
            records.append(index)
    if not any(map(len, runs)):
        return None
    if axes:
        clips = [run.reshape(-1, len(joints), len(columns)) for run in runs]
        if not scatter.are_clips([each[..., :2] for each in clips]):
            return None
        shown = [(each[np.isfinite(each).any(axis=(1, 2))], n) for each, n in zip(clips, records, strict=True)]
        runs = [each[len(each) // 2].ravel() for each, _ in shown if len(each)]
        records = [record for each, record in shown if len(each)]
        spec, scene = replace(spec, axes=axes), Scene(scene.probe, ())
    numbers, table = Numbers(spec, runs, records, None), np.concatenate(runs).reshape(-1, len(columns))
    return read_as(scene, numbers, spec, table, np.array(numbers.lengths) // len(columns))
