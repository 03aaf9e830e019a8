"""Faults planted in poses, and how many of them `check` finds."""

from collections import defaultdict

import numpy as np

from support.catalog import health_of
from support.data import write_records
from tfrecord_studio.core.pose.skeletons import SKELETON_NAMES, mirrored_order

TARGETS = {"sides": 0.85, "stray": 0.6, "axes": 0.85, "order": 0.95}
KINDS = tuple(TARGETS)
KEYPOINT = "image/object/keypoint/"


def plant(skeleton, points, seed=0, share=0.08):
    """A copy in which that share of the poses has a fault, and each pose's kind of fault or else ""."""
    random, wrong, kinds = np.random.default_rng(seed), points.copy(), np.full(len(points), "", "U5")
    pairs = [(a, b) for a, b in enumerate(mirrored_order(skeleton)) if a < b]
    planted = 0
    for row in random.permutation(len(points)):
        if planted >= share * len(points):
            break
        pose, kind = wrong[row], KINDS[planted % len(KINDS)]
        labelled = np.flatnonzero(np.isfinite(pose[:, 0]))
        diagonal = np.hypot(*np.ptp(pose[labelled], axis=0))
        if kind == "sides":
            if not (apart := [(a, b) for a, b in pairs if np.hypot(*(pose[a] - pose[b])) > 0.15 * diagonal]):
                continue
            a, b = apart[random.integers(len(apart))]
            pose[[a, b]] = pose[[b, a]]
        elif kind == "stray":
            angle = random.uniform(0, 2 * np.pi)
            pose[random.choice(labelled)] += 0.4 * diagonal * np.array([np.cos(angle), np.sin(angle)])
        elif kind == "axes":
            pose[:] = pose[:, ::-1].copy()
        else:
            pose[:] = np.roll(pose, random.choice([-1, 1]), axis=0)
        kinds[row], planted = kind, planted + 1
    return wrong, kinds


def record(skeleton, points, size=None):
    """In the Object Detection API's keys, as fractions. The points may be those of several poses."""
    flat = points.reshape(-1, 2) / (size or 2048)
    x, y = np.nan_to_num(flat).T
    values = {KEYPOINT + "x": x, KEYPOINT + "y": y, KEYPOINT + "visibility": 2 * np.isfinite(flat[:, 0])}
    if skeleton.name not in (*SKELETON_NAMES, "points"):
        values[KEYPOINT + "text"] = list(skeleton.joints)
    return values


def odd_poses(health):
    return {each.number: each for each in health.findings if each.suspicion}


def trial(path, skeleton, points, seed=0):
    """For each thing that is counted, whether it holds of each pose that it could hold of."""
    wrong, kinds = plant(skeleton, points, seed)
    found = odd_poses(health_of(write_records(path, (record(skeleton, each) for each in wrong))))
    outcomes = defaultdict(list)
    for number, kind in enumerate(kinds.tolist()):
        suspicion = found[number].suspicion if number in found else None
        is_sure = suspicion is not None and suspicion.sure
        if kind:
            outcomes[kind].append(suspicion is not None and suspicion.kind == kind)
            outcomes[f"{kind} flagged"].append(suspicion is not None)
        else:
            outcomes["untouched"].append(suspicion is not None)
            outcomes["altered"].append(is_sure)
        if kind == "sides":
            order = list(suspicion.fix.order) if is_sure and suspicion.kind == kind else []
            outcomes["restored"].append(np.array_equal(wrong[number, order], points[number], equal_nan=True))
    return outcomes


def shares(trials):
    return {name: np.concatenate([each[name] for each in trials]).mean() for name in trials[0]}
