"""Poses, and numbers that are no poses, stored in the many ways that people store them."""

from dataclasses import dataclass

import numpy as np

from support.made_poses import people as made_people
from support.poses import flat_png
from support.unknown_files import NOT_PICTURES, random_key, samples_of, tensor_bytes
from tfrecord_studio.core.pose.skeletons import known_skeleton

SIZES = ((320, 240), (240, 320), (256, 256), (640, 360))
PICTURES = {size: flat_png(*size) for size in SIZES}
KEYS = ("keypoints", "joints", "image/landmarks", "kps", "label", "pose_2d", "target", "y")
COLUMNS = ("xy", "xy", "yx", "xyv", "xyv", "yxv", "xyc", "xyz", "xyzv", "xyzc")
FORMS = ("list", "list", "raw", "raw", "tensor", "apart", "scalars")


@dataclass
class Trial:
    description: str
    right: bool
    misnamed: bool
    named: bool


def placed(random, people, size):
    """Each somewhere in the picture, or all of them in its middle, as in crops."""
    low, high = np.nanmin(people, axis=1, keepdims=True), np.nanmax(people, axis=1, keepdims=True)
    scale = (np.subtract(size, 8) / (high - low + 1e-6)).min(axis=2, keepdims=True)
    scale *= random.uniform(0.5, 1, scale.shape)
    share = 0.5 if random.random() < 0.3 else random.random(low.shape)
    return (people - low) * scale + 4 + share * (np.subtract(size, 8) - (high - low) * scale)


def encoded(array, form, dtype):
    array = np.ascontiguousarray(np.rint(array) if "int" in dtype else array).astype(dtype)
    return array.tobytes() if form == "raw" else tensor_bytes(array) if form == "tensor" else array.ravel()


def pose_trial(random, skeleton, poses):
    """Right means that just the labelled joints come back, each in its place. `poses` have NaN for the others."""
    size, records = SIZES[random.integers(len(SIZES))], random.integers(1, 9)
    shuffled, planar, fractions = random.random(3) < (0.3, 0.25, 0.4)
    order = random.permutation(poses.shape[1]) if shuffled else np.arange(poses.shape[1])
    poses = poses[np.isfinite(poses[..., 0]).sum(axis=1) >= 8]
    people = placed(random, poses[random.choice(len(poses), records, replace=False)][:, order], size)
    form, columns = random.choice(FORMS), random.choice(COLUMNS)
    whole = not fractions and "c" not in columns and random.random() < 0.4
    dtype = random.choice(["int16", "int32", "int64"] if whole else ["float32", "float32", "float64", "float16"])
    dtype = "int32" if (form, dtype) == ("tensor", "int16") else dtype
    key = random.choice(KEYS) if random.random() < 0.4 else random_key(random)
    padding, flag = random.choice([0, 0, -1] if whole else [0, 0, -1, np.nan]), random.integers(1, 3)
    stored = []
    for person in people:
        labelled = np.isfinite(person[:, 0])
        x, y = np.where(labelled, (person / (size if fractions else 1)).T, padding)
        depth = random.normal(0, 0.2 if fractions else 60, len(x)) * labelled
        own = {"x": x, "y": y, "z": depth, "v": labelled * flag, "c": labelled * random.uniform(0.3, 1, len(x))}
        names = {"x": "x", "y": "y", "z": "z", "v": "vis", "c": "score"}
        if form == "apart":
            features = {f"{key}_{names[each]}": encoded(own[each], form, dtype) for each in columns}
        elif form == "scalars":
            numbers = {each: encoded(own[each], form, dtype) for each in columns}
            features = {f"{key}_{n}_{names[c]}": numbers[c][n : n + 1] for c in columns for n in range(len(x))}
        else:
            features = {key: encoded(np.stack([own[each] for each in columns], axis=1 - planar), form, dtype)}
        stored.append({"picture": PICTURES[size], **features})
    found = [sample.poses for sample in samples_of(stored)]
    right = all(_is_same(own, person) for own, person in zip(found, people, strict=True))
    given = found[0][0].skeleton if found[0] else None
    names = {} if given is None else {slot: name for slot, name in enumerate(given.joints) if not _is_bare(name)}
    misnamed = any(slot >= len(order) or name != skeleton.joints[order[slot]] for slot, name in names.items())
    how = f"{records} {skeleton.name} {key} {form} {columns} {dtype} {size} {planar=:d} {fractions=:d} {shuffled=:d}"
    return Trial(f"{how}: {given and (given.name, len(given.joints))}", right, misnamed, bool(names))


def _is_bare(name):
    return not name or (name.split()[-1].isdigit() and name.split()[0] in ("point", "joint", name))


def _is_same(poses, person):
    if not poses:
        return False
    points = np.concatenate([np.where(each.visibility[:, None] > 0, each.points, np.nan) for each in poses])
    return points.shape == person.shape and np.allclose(points, person, atol=0.8, equal_nan=True)


NOT_JOINTS = {
    **NOT_PICTURES,
    "pixels": lambda random, count: random.uniform(0, 240, count).astype("f4"),
    "classes": lambda random, count: random.integers(0, 200, count),
    "softmax": lambda random, count: random.dirichlet(np.full(count, 0.3)).astype("f4"),
    "unit": lambda random, count: ((each := random.normal(size=count)) / np.linalg.norm(each)).astype("f4"),
    "sigmoid": lambda random, count: (
        1 / (1 + np.exp(-random.normal(size=4) @ np.random.default_rng(count).normal(0, 0.5, (4, count))))
    ).astype("f4"),
    "profile": lambda random, count: np.random.default_rng(count).random(count) * random.uniform(0.7, 1, count),
    "level": lambda random, count: (random.normal(0, 3, count).cumsum() + 120).astype("f4"),
}


def noise_trial(random):
    """Right means no joints, and no picture but the one that may lie beside the numbers."""
    kind = random.choice([each for each in NOT_JOINTS if each != "sensors"])
    count = random.choice([10, 12, 16, 20, 28, 32, 34, 42, 48, 51, 64, 66, 68, 100, 128, 136, 256, 512])
    form, beside = random.choice(["list", "list", "raw", "tensor"]), random.random() < 0.7
    keys = [random_key(random) for _ in range(random.integers(1, 3))]
    stored = []
    for _ in range(random.integers(1, 9)):
        arrays = {key: NOT_JOINTS[kind](random, count) for key in keys}
        features = {key: encoded(each, form, each.dtype.name) for key, each in arrays.items()}
        stored.append(features | ({"picture": PICTURES[SIZES[0]]} if beside else {}))
    sample = samples_of(stored)[0]
    right = not (sample.poses or sample.poses_3d) and len(sample.images) == beside
    how = f"{len(stored)} {kind} {count} x{len(keys)} {form} {beside=}"
    return Trial(f"{how}: {len(sample.poses)} poses, {len(sample.images)} pictures", right, False, False)


PICTURE = PICTURES[320, 240]
COCO_NAMES = [name.replace(" ", "_") for name in known_skeleton("coco-17").joints]
DEPTHS = np.arange(17) * 3.0 - 20


def _three_people():
    """At whole pixels of PICTURE. All their joints are labelled but the left ear."""
    people = made_people(600)[1]
    people = np.rint(people[np.isfinite(people).all(axis=(1, 2))][:3] * 0.55 + (25, 0))
    people[:, 3] = np.nan
    return people


PEOPLE = _three_people()


def _rows(*columns):
    return np.stack(columns, axis=1)


def _scalars(keys, columns):
    return {f"{key}{end}": [values[n]] for n, key in enumerate(keys) for end, values in columns.items()}


# Each takes a person's x, y and flags of 0 and 1.
LAYOUTS = {
    "depth": lambda x, y, v: {"qq": _rows(x / 320, y / 240, DEPTHS / 100).ravel()},
    "four raw": lambda x, y, v: {"qq": _rows(x, y, DEPTHS, v).astype("f2").tobytes()},
    "planar ints": lambda x, y, v: {"qq": np.stack([y + v - 1, x + v - 1]).astype("i2").tobytes()},
    "scores": lambda x, y, v: {"qq": tensor_bytes(_rows(x, y, v * 0.75))},
    "depth apart": lambda x, y, v: {"kp/x": x + v - 1, "kp/y": y + v - 1, "kp/z": DEPTHS},
    "occluded": lambda x, y, v: {"landmarks": _rows(x, y).ravel(), "landmarks_occ": (np.arange(17) == 9) * 1},
    "raw flags": lambda x, y, v: {"qq": _rows(x, y).astype("f4").tobytes(), "vis": (2 * v).astype("u1").tobytes()},
    "named scalars": lambda x, y, v: _scalars(COCO_NAMES, {"_x": x / 320, "_y": y / 240, "_z": DEPTHS, "_score": v}),
    "numbered scalars": lambda x, y, v: _scalars(map(str, range(17)), {"/x": x.astype(int), "/y": y.astype(int)}),
}


def records_of(layout, people=PEOPLE):
    return [{"p": PICTURE, **LAYOUTS[layout](*np.nan_to_num(each).T, 1.0 * (each[:, 0] > 0))} for each in people]
