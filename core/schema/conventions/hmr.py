"""HMR's pose records: one person a picture, 14 LSP joints, and optionally 5 face points and 3D joints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import MediaError
from ...pose.skeletons import known_skeleton
from ...records.example import Feature, bytes_feature, float_feature, int_feature
from ...sample import Array, Pose, Sample, Visibility
from ..spec import FeatureSpec, Flags, Part, Role
from .classification import CLASSIFICATION, ENCODED, FORMAT, encode_picture_and_class
from .convention import Convention, Probe

X = "image/x"
Y = "image/y"
VISIBILITY = "image/visibility"
FACE = "image/face_pts"
JOINT_NAMES = "image/joint_names"
CAMERA = "image/cam"
CROP = "meta/crop_pt"
JOINTS_3D = "mosh/gt3d"
CENTRE = "image/center"
FACTORS = "meta/scale_factors"
POSE = "mosh/pose"
SHAPE = "mosh/shape"
TRANSLATION = "mosh/trans"
GENDER = "meta/gender"
HAS_3D = "meta/has_3d"
# A source hands these over in `Sample.arrays`, under the same names.
_INT_ARRAYS = (CENTRE, CROP, GENDER)
_FLOAT_ARRAYS = (FACTORS, POSE, SHAPE, TRANSLATION)
PERSON_KEYS = (*CLASSIFICATION.keys, X, Y, VISIBILITY, CENTRE, CROP, FACTORS)
_LSP_JOINTS = 14
_ALSO_CALLED = {"neck": "upper neck"}
_REASON = "a key of the HMR convention"


def stored_flags(pose: Pose) -> Array:
    flags: Array = pose.flags if pose.flags is not None else pose.visibility == Visibility.VISIBLE.value
    return flags


def encode_person(sample: Sample, points: Array, flags: Array) -> dict[str, Feature]:
    """The picture, its class if it has one, the joints, and what is known of the crop and the body."""
    features = encode_picture_and_class(sample)
    features |= {X: float_feature(points[:, 0]), Y: float_feature(points[:, 1]), VISIBILITY: int_feature(flags)}
    if CENTRE not in sample.arrays:
        seen = points[flags > 0]
        features[CENTRE] = int_feature(np.round((seen.min(axis=0) + seen.max(axis=0)) / 2) if len(seen) else (0, 0))
    features |= {key: int_feature(sample.arrays[key]) for key in _INT_ARRAYS if key in sample.arrays}
    return features | {key: float_feature(sample.arrays[key]) for key in _FLOAT_ARRAYS if key in sample.arrays}


def only_pose(sample: Sample) -> Pose:
    if len(sample.poses) != 1:
        raise MediaError(f"this layout holds one person's joints a record, and there are {len(sample.poses)}")
    return sample.poses[0]


def slots_of(joints: Sequence[str]) -> list[int | None]:
    """For each of the 19 joints, its place among these, by name. The first 14 are those that it has in 3D."""
    slots = {name: slot for slot, name in enumerate(joints)}
    return [slots.get(name, slots.get(_ALSO_CALLED.get(name, name))) for name in known_skeleton("cocoplus-19").joints]


def _cocoplus_rows(pose: Pose) -> Array:
    """The x, y and flag of the 19 joints, found by name. One that the pose lacks is all zeros."""
    given, names = np.column_stack([pose.points, stored_flags(pose)]), known_skeleton("cocoplus-19").joints
    if pose.skeleton.joints == names:
        return given
    slots = slots_of(pose.skeleton.joints)
    sides = [slots[names.index(f"{side} shoulder")] for side in ("left", "right")]
    if None in sides:
        raise MediaError(f"the joints of the skeleton {pose.skeleton.name!r} cannot be put in HMR's order")
    rows = np.array([np.zeros(3) if slot is None else given[slot] for slot in slots])
    shoulders, neck = given[np.array(sides)], names.index("neck")
    if slots[neck] is None and (flag := shoulders[:, 2].min()) > 0:
        rows[neck] = *shoulders[:, :2].mean(axis=0), flag
    return rows


def _encode(sample: Sample) -> dict[str, Feature]:
    rows = _cocoplus_rows(only_pose(sample))
    features = encode_person(sample, rows[:_LSP_JOINTS, :2], rows[:_LSP_JOINTS, 2])
    features[FORMAT] = bytes_feature(sample.images[0].format.upper())
    features[FACE] = float_feature(rows[_LSP_JOINTS:].T)
    for body in sample.poses_3d:
        features[JOINTS_3D] = float_feature(body.points)
        features[HAS_3D] = int_feature(POSE in features)
        if POSE not in features:  # HMR's reader of 3D sets needs these keys all the same.
            features |= {POSE: float_feature(np.full(72, -1)), SHAPE: float_feature(np.full(10, -1))}
        if body.camera is not None:
            features[CAMERA] = float_feature(body.camera)
    return features


def read_person(probe: Probe) -> list[FeatureSpec]:
    if not (probe.features(X) and probe.features(Y)):
        return []
    parts = probe.present({Part.Y: Y, Part.VISIBILITY: VISIBILITY, Part.FACE: FACE, Part.ORIGIN: CROP})
    parts |= probe.present({Part.JOINT_NAMES: JOINT_NAMES})
    # HMR keeps 14 joints under these keys. Any other number is in someone else's order.
    is_hmr = Part.JOINT_NAMES not in parts and any(len(each) == _LSP_JOINTS for each in probe.features(X))
    skeleton = "" if not is_hmr else "cocoplus-19" if Part.FACE in parts else "lsp-14"
    from_coco = any(2 in feature.numbers for feature in probe.features(VISIBILITY))
    specs = [replace(spec, reason=_REASON) for spec in CLASSIFICATION.read(probe)]
    specs.append(
        FeatureSpec(
            X,
            Role.JOINTS,
            skeleton=skeleton,
            flags=Flags.COCO if from_coco else Flags.BINARY,
            image=ENCODED,
            parts=parts,
            reason=_REASON,
        )
    )
    if probe.has(JOINTS_3D):
        camera = probe.present({Part.CAMERA: CAMERA})
        specs.append(
            FeatureSpec(JOINTS_3D, Role.JOINTS_3D, skeleton="lsp-14", image=ENCODED, parts=camera, reason=_REASON)
        )
    return specs


HMR = Convention(
    "hmr",
    "One person a record with LSP joints, as HMR reads them",
    (*PERSON_KEYS, FACE, CAMERA, JOINTS_3D, POSE, SHAPE, TRANSLATION, GENDER, HAS_3D),
    read_person,
    _encode,
)
