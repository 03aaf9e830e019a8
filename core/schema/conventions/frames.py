"""One frame of a video a record: the classification keys, the frame's number, and joints of any skeleton."""

from __future__ import annotations

from ...records.example import Feature, bytes_feature, int_feature
from ...sample import Sample
from ..spec import FeatureSpec, Role
from .classification import CLASSIFICATION, encode_picture_and_class
from .convention import Convention, Probe
from .hmr import JOINT_NAMES, PERSON_KEYS, encode_person, only_pose, read_person, stored_flags

FRAME = "image/frame"
"""A source hands the number over in `Sample.arrays`, under the same name."""


def _encode(sample: Sample) -> dict[str, Feature]:
    if sample.poses:
        pose = only_pose(sample)
        features = encode_person(sample, pose.points, stored_flags(pose))
        features[JOINT_NAMES] = bytes_feature(pose.skeleton.joints)
    else:
        features = encode_picture_and_class(sample)
    return features | {FRAME: int_feature(sample.arrays[FRAME])}


def _read(probe: Probe) -> list[FeatureSpec]:
    specs = (read_person(probe) or CLASSIFICATION.read(probe)) if probe.has(FRAME) else []
    return [*specs, FeatureSpec(FRAME, Role.VALUE, reason="the frame's number in its video")] if specs else []


FRAMES = Convention(
    "frames", "A video's frame with its number, class and joints", (*PERSON_KEYS, JOINT_NAMES, FRAME), _read, _encode
)
