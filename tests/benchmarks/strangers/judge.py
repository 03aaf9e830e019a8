"""Compare what `show --json` says of a record with the truth."""

import re
from collections import Counter
from enum import IntEnum

import numpy as np
from scipy.spatial import KDTree


class Verdict(IntEnum):
    RIGHT = 0
    UNNAMED = 1
    """Right, but for bare points where their order is a known one."""
    INCOMPLETE = 2
    WRONG = 3


_SIDES = {"left", "right"}
# Data sets draw the line between these parts differently.
_ALSO_CALLED = {
    "thorax": {"neck", "chest"},
    "neck": {"thorax"},
    "pelvis": {"hip"},
    "little": {"pinky"},
    "toe": {"foot"},
    "mouth": {"lip"},
    "jaw": {"chin"},
}


def misses(shown, truth):
    """A Verdict and a few words for each difference."""
    judges = (_pictures, _masks, _joints, _boxes, _classes, _texts, _sounds)
    problems = [(Verdict.INCOMPLETE, f"{each['key']}: {each['message']}") for each in shown["problems"]]
    return [miss for judge in judges for miss in judge(shown, truth)] + problems


def _pictures(shown, truth):
    for each in shown["images"]:
        key, size = each["key"], (each["height"], each["width"], each["channels"])
        if key in truth.pictures and size != np.atleast_3d(truth.pictures[key]).shape:
            yield Verdict.WRONG, f"`{key}` as {size[1]}x{size[0]}x{size[2]}"
        elif key not in (*truth.pictures, *truth.masks, *truth.optional):
            yield Verdict.WRONG, f"`{key}` as a picture"
    for key in truth.pictures.keys() - {each["key"] for each in shown["images"]}:
        yield Verdict.INCOMPLETE, f"no picture from `{key}`"


def _masks(shown, truth):
    counts = Counter(each["key"] for each in shown["masks"])
    for key in counts.keys() - {*truth.masks, *truth.optional}:
        yield Verdict.WRONG, f"`{key}` as a mask"
    for key, count in truth.masks.items():
        if counts[key] < count:
            yield Verdict.INCOMPLETE, f"no masks from `{key}`"


def _tolerance(truth):
    return 0.51 if truth.pictures else 1e-3


def _words(text):
    return re.findall(r"[^\W\d_]+|\d+", text.lower())


def _is_called(true_name, name):
    true, words = set(_words(true_name)), set(_words(name))
    if true & _SIDES and words & _SIDES and true & _SIDES != words & _SIDES:
        return False
    # A name such as "right hand 5" claims no part, and a head of one point is as good as its nose.
    if all(word.isdigit() or word in (*_SIDES, "hand", "pose") for word in words) and any(map(str.isdigit, words)):
        return True
    if (true_name, name) == ("nose", "head"):
        return True
    return bool(true) and all(words & {part, *_ALSO_CALLED.get(part, ())} for part in true - _SIDES)


def _joints(shown, truth):
    true = [(pose, slot) for pose in truth.poses for slot in np.flatnonzero(~np.isnan(pose.points[:, 0]))]
    tree = KDTree(np.reshape([pose.points[slot] for pose, slot in true], (-1, 2)))
    found, named = set(), set()
    for skeleton in shown["skeletons"]:
        for (x, y, flag), name in zip(skeleton["points"], skeleton["joints"], strict=True):
            near = [] if "NaN" in (x, y) else tree.query_ball_point((x, y), _tolerance(truth), p=np.inf)
            if not flag:
                near = [at for at in near if true[at][1] in true[at][0].hidden]
            elif not near:
                yield Verdict.WRONG, "misplaced points" if true else "points where there are none"
            found.update(near)
            if name and near:
                named.update(near)
                there = (true[at] for at in near)
                if not any(pose.names and _is_called(pose.names[slot], name) for pose, slot in there):
                    yield Verdict.WRONG, f"joints misnamed as {skeleton['name']}"
    if len(found) < len(true):
        yield Verdict.INCOMPLETE, "some joints missing" if found else "no joints"
    if any(true[at][0].known for at in found - named):
        yield Verdict.UNNAMED, "bare points"


def _boxes(shown, truth):
    missing = set(range(len(truth.boxes)))
    for each in shown["boxes"]:
        near = [at for at, box in enumerate(truth.boxes) if np.allclose(each["xyxy"], box.xyxy, 0, _tolerance(truth))]
        if not near:
            yield Verdict.WRONG, "misplaced boxes" if truth.boxes else "a box where there is none"
            continue
        missing -= set(near)
        box, words = truth.boxes[near[0]], set(_words(each["label"]))
        number = set() if box.id is None else {str(box.id)}
        if words - {*_words(box.name), *number, "class"}:
            yield Verdict.WRONG, "a false class on a box"
        elif not words >= (set(_words(box.name)) or number) and not _has_its_class(shown, truth):
            yield Verdict.INCOMPLETE, "boxes without their class names" if box.name else "boxes without their classes"
    if missing:
        yield Verdict.INCOMPLETE, "boxes missing"


def _has_its_class(shown, truth):
    """A record's only box needs no class of its own when the record has one."""
    return len(truth.boxes) == 1 and truth.classes and shown["labels"]


def _classes(shown, truth):
    true = {str(value) for each in truth.classes.values() for value in np.ravel(each)}
    found = {word for box in shown["boxes"] for word in _words(box["label"])}
    for each in shown["labels"]:
        values = {str(value) for value in (each["id"], each["name"]) if value not in (None, "")}
        if each["key"] in truth.classes and values & true:
            found |= values
        elif each["key"] not in truth.optional:
            yield Verdict.WRONG, f"`{each['key']}` as a class"
    for key, each in truth.classes.items():
        if not {str(value) for value in np.ravel(each)} <= found:
            yield Verdict.INCOMPLETE, f"no class from `{key}`"


def _texts(shown, truth):
    for text in truth.texts:
        if not any(text in each["text"] for each in shown["texts"]):
            yield Verdict.INCOMPLETE, "no text"


def _sounds(shown, truth):
    sounds = {each["key"]: each["samples"] for each in shown["sounds"]}
    for key, samples in sounds.items():
        if samples != truth.sounds.get(key) and key not in truth.optional:
            yield Verdict.WRONG, f"`{key}` as a sound of {samples} samples"
    for key in truth.sounds.keys() - sounds.keys():
        yield Verdict.INCOMPLETE, f"no sound from `{key}`"
