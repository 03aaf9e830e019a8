"""Seeded poses of several skeletons. Unlabelled joints are NaN."""

import numpy as np

from tfrecord_studio.core.pose.kinematics import to_matrices
from tfrecord_studio.core.pose.skeletons import known_skeleton, make_skeleton


def _both(*joints):
    """A limb on each side. x is the body's left, y down and z its back."""
    own = {name for name, *_ in joints}
    return [
        (f"{side}_{name}", f"{side}_{parent}" if parent in own else parent, (sign * x, y, z), bend)
        for side, sign in (("left", 1), ("right", -1))
        for name, parent, (x, y, z), bend in joints
    ]


def _posed(joints, count, random):
    """A joint has a name, a parent, its place from there, and how far its bone turns about x, y and z in radians."""
    places, turns = {None: np.zeros((count, 3))}, {None: np.eye(3)}
    for name, parent, offset, bend in joints:
        turns[name] = turns[parent] @ to_matrices(random.normal(size=(count, 3)) * bend)
        places[name] = places[parent] + turns[name] @ np.array(offset, float) * random.normal(1, 0.06, (count, 1))
    del places[None]
    return places


def _seen(places, names, random, yaw, pitch, roll, noise):
    points = np.stack([places[name] for name in names], axis=1)
    for axis, angles in ((1, yaw), (0, pitch), (2, roll)):
        points = points @ to_matrices(np.outer(angles, np.eye(3)[axis])).swapaxes(1, 2)
    flat = points[..., :2] + random.normal(0, noise, (*points.shape[:2], 2))
    flat -= flat.mean(axis=1, keepdims=True)
    size = random.uniform(60, 140, (len(flat), 1, 1)) / np.abs(flat).max(axis=(1, 2), keepdims=True)
    return flat * size + random.uniform(220, 260, (len(flat), 1, 2))


def animals(count, seed=0):
    """Four legs, seen from any side, with a tenth of the joints unlabelled."""
    random = np.random.default_rng(seed)
    joints = [
        ("tail_base", None, (0, 0, 0), 0),
        ("tail_tip", "tail_base", (0, 0.2, 0.3), 0.5),
        ("withers", "tail_base", (0, 0, -0.8), 0.1),
        ("head", "withers", (0, -0.2, -0.3), (0.5, 0.4, 0.1)),
        ("nose", "head", (0, 0.15, -0.2), 0.2),
        *_both(("ear", "head", (0.08, -0.08, 0), 0.2)),
    ]
    for end, parent in (("front", "withers"), ("back", "tail_base")):
        joints += _both(
            (f"{end}_elbow", parent, (0.12, 0.3, 0), (0.12, 0.05, 0.05)),
            (f"{end}_knee", f"{end}_elbow", (0, 0.25, 0), (0.35, 0.05, 0.06)),
            (f"{end}_paw", f"{end}_knee", (0, 0.22, 0), (0.35, 0.05, 0.05)),
        )
    names = [name for name, *_ in joints]
    view = random.uniform(-np.pi, np.pi, count), random.normal(0.2, 0.15, count), random.normal(0, 0.1, count)
    points = _seen(_posed(joints, count, random), names, random, *view, 0.012)
    points[random.random(points.shape[:2]) < 0.1] = np.nan
    return make_skeleton("animal", names), points


def flies(count, seed=0):
    """From above, at any rotation."""
    random, flat = np.random.default_rng(seed), np.array([0, 0, 1])
    joints = [
        ("thorax", None, (0, 0, 0), 0),
        ("head", "thorax", (0, -0.45, 0), 0.06 * flat),
        ("abdomen", "thorax", (0, 0.7, 0), 0.1 * flat),
        *_both(("eye", "head", (0.15, 0.05, 0), 0.1 * flat), ("wing", "thorax", (0.2, 1, 0), 0.3 * flat)),
    ]
    for leg, y in (("foreleg", -0.25), ("midleg", 0), ("hindleg", 0.25)):
        joints += _both(
            (f"{leg}_1", "thorax", (0.2, y, 0), 0.08 * flat),
            (f"{leg}_2", f"{leg}_1", (0.25, y, 0), 0.35 * flat),
            (f"{leg}_3", f"{leg}_2", (0.25, y, 0), 0.45 * flat),
        )
    names, level = [name for name, *_ in joints], np.zeros(count)
    points = _seen(_posed(joints, count, random), names, random, level, level, random.uniform(0, 7, count), 0.015)
    return make_skeleton("fly", names), points


def _people(count, random, more=()):
    joints = [
        ("pelvis", None, (0, 0, 0), 0),
        ("neck", "pelvis", (0, -0.5, 0), (0.25, 0.2, 0.1)),
        ("head", "neck", (0, -0.18, 0), (0.2, 0.45, 0.12)),
        ("nose", "head", (0, 0, -0.1), 0.03),
        *_both(("eye", "head", (0.033, -0.035, -0.08), 0.03), ("ear", "head", (0.075, -0.01, 0), 0.03)),
        *_both(
            ("shoulder", "neck", (0.18, 0.02, 0), 0.08),
            ("elbow", "shoulder", (0.06, 0.27, 0), (0.6, 0.3, 0.4)),
            ("wrist", "elbow", (0, 0.17, -0.17), (0.7, 0.4, 0.3)),
            ("hip", "pelvis", (0.11, 0, 0), 0.05),
            ("knee", "hip", (0.03, 0.41, -0.08), (0.5, 0.15, 0.14)),
            ("ankle", "knee", (0, 0.39, 0.12), (0.4, 0.1, 0.06)),
        ),
        *more,
    ]
    view = random.vonmises(0, 1, count), random.normal(0.1, 0.15, count), random.normal(0, 0.1, count)
    return _posed(joints, count, random), view


def _hide_faces_from_behind(points, slots=(0, 1, 2)):
    """The slots of the nose, the left eye and the right eye."""
    points[np.ix_(points[:, slots[1], 0] < points[:, slots[2], 0], slots)] = np.nan


def people(count, seed=0):
    """COCO's 17 joints, of which about a third are unlabelled: legs that are cut off, and others here and there."""
    random, skeleton = np.random.default_rng(seed), known_skeleton("coco-17")
    places, view = _people(count, random)
    points = _seen(places, [name.replace(" ", "_") for name in skeleton.joints], random, *view, 0.01)
    _hide_faces_from_behind(points)
    last = random.choice([11, 13, 15, 17], (count, 1), p=[0.1, 0.15, 0.15, 0.6])
    points[(np.arange(17) >= last) | (random.random((count, 17)) < 0.2)] = np.nan
    return skeleton, points


def bodies(joints, count, seed=0):
    """These joints of people, all labelled."""
    random = np.random.default_rng(seed)
    places, view = _people(count, random, [("head_top", "head", (0, -0.12, 0), 0.03)])
    return _seen(places, [name.replace(" ", "_") for name in joints], random, *view, 0.01)


def whole_bodies(count, seed=0):
    """133 joints, of which the face's and each hand's are labelled together or not at all."""
    random, shape = np.random.default_rng(seed), np.random.default_rng(0)
    feet = _both(*((f"foot_{n}", "ankle", (0.03 * n, 0.06, 0.1 * n - 0.15), 0.15) for n in range(3)))
    face = _both(*((f"face_{n}", "head", shape.uniform((0, -0.06, -0.1), (0.07, 0.1, 0)), 0.02) for n in range(34)))
    hands = _both(*((f"hand_{n}", "wrist", shape.uniform(-0.03, 0.12, 3), 0.2) for n in range(21)))
    more = [
        (name, parent if parent == "head" else f"{name.split('_')[0]}_{parent}", *rest)
        for name, parent, *rest in (*feet, *face, *hands)
    ]
    places, view = _people(count, random, more)
    names = [name for name in places if name not in ("pelvis", "neck", "head")]
    points = _seen(places, names, random, *view, 0.004)
    _hide_faces_from_behind(points, [names.index(name) for name in ("nose", "left_eye", "right_eye")])
    points[:, :17][random.random((count, 17)) < 0.05] = np.nan
    for part in (slice(23, 91), slice(91, 112), slice(112, 133)):
        points[random.random(count) < 0.3, part] = np.nan
    return make_skeleton("whole body", names), points


def faces(count, seed=0):
    """68 points on a rounded mask, which turns and changes its shape."""
    random, skeleton = np.random.default_rng(seed), known_skeleton("face-68")

    def arc(x, y, width, height, start, stop, steps):
        angles = np.pi * np.linspace(start, stop, steps)
        return np.stack([x - width * np.cos(angles), y - height * np.sin(angles)], axis=1)

    flat = np.concatenate(
        [
            arc(0, -0.2, 1, -1.2, 0, 1, 17),
            *(arc(x, -0.45, 0.35, 0.15, 0.15, 0.85, 5) for x in (-0.45, 0.45)),
            np.stack([np.zeros(4), np.linspace(-0.3, 0.1, 4)], axis=1),
            arc(0, 0.2, 0.2, -0.07, 0.1, 0.9, 5),
            *(arc(x, -0.27, 0.17, 0.07, 0, 5 / 3, 6) for x in (-0.42, 0.42)),
            arc(0, 0.55, 0.38, 0.16, 0, 11 / 6, 12),
            arc(0, 0.55, 0.3, 0.05, 0, 7 / 4, 8),
        ]
    )
    rest = np.column_stack([flat, 0.8 * flat[:, 0] ** 2])
    waves = np.sin(flat @ np.random.default_rng(0).normal(0, 2, (2, 12)) + np.arange(12))
    points = rest + waves @ random.normal(0, 0.015, (count, 12, 3))
    view = (random.normal(0, spread, count) for spread in (0.4, 0.2, 0.15))
    return skeleton, _seen(points.swapaxes(0, 1), range(68), random, *view, 0.012)


def mpii(path):
    with np.load(path) as real:
        return known_skeleton("mpii-16"), np.where(real["labelled"][..., None], real["points"], np.nan).astype(float)
