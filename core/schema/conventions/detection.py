"""The TensorFlow Object Detection API: one record a picture, with boxes, keypoints and instance masks."""

from __future__ import annotations

import hashlib

import numpy as np

from ...media.text import as_text
from ...records.example import Feature, Kind, bytes_feature, float_feature, int_feature
from ...sample import Sample
from ..guess.coordinates import Numbers
from ..guess.object_names import with_names
from ..spec import FeatureSpec, Flags, Part, Role, Storage, Units
from .classification import ENCODED, IMAGE_KEYS, encode_image_keys, read_image_keys
from .convention import Convention, Probe, stored_bytes

XMIN = "image/object/bbox/xmin"
YMIN = "image/object/bbox/ymin"
XMAX = "image/object/bbox/xmax"
YMAX = "image/object/bbox/ymax"
LABEL = "image/object/class/label"
TEXT = "image/object/class/text"
CROWD = "image/object/is_crowd"
MASK = "image/object/mask"
KEYPOINT_X = "image/object/keypoint/x"
KEYPOINT_Y = "image/object/keypoint/y"
KEYPOINT_VISIBILITY = "image/object/keypoint/visibility"
KEYPOINT_TEXT = "image/object/keypoint/text"
KEYPOINT_COUNT = "image/object/keypoint/num"
KEYPOINT_3D = "image/object/keypoint/xyz"
"""Our own: the API has no key for joints in space."""
SOURCE_ID = "image/source_id"
DIGEST = "image/key/sha256"
AREA = "image/object/area"
DIFFICULT = "image/object/difficult"
TRUNCATED = "image/object/truncated"
_OBJECT_KEYS = (XMIN, YMIN, XMAX, YMAX, LABEL, TEXT, CROWD, AREA, DIFFICULT, TRUNCATED, MASK)
_KEYPOINT_KEYS = (KEYPOINT_X, KEYPOINT_Y, KEYPOINT_VISIBILITY, KEYPOINT_TEXT, KEYPOINT_COUNT, KEYPOINT_3D)
_IMAGENET_CLASSES = {Part.CLASS_ID: "image/object/bbox/label", Part.CLASS_NAME: "image/object/bbox/label_text"}
_REASON = "a key of the Object Detection API"


def _encode(sample: Sample) -> dict[str, Feature]:
    """Masks, poses and 3D poses are one for each box, or none.

    `sample.arrays` may hold DIFFICULT, TRUNCATED and AREA, the last as a share of the picture so that it outlasts a
    resize. With MASK, KEYPOINT_COUNT or KEYPOINT_3D there, a picture without them has the same keys as the others.
    """
    picture, boxes, poses, arrays = sample.images[0], sample.boxes, sample.poses, sample.arrays
    size = picture.width, picture.height
    corners = np.reshape([box.xyxy for box in boxes], (-1, 4)) / (size * 2)
    features = encode_image_keys(sample) | {
        SOURCE_ID: bytes_feature(sample.texts.get(SOURCE_ID, sample.name)),
        DIGEST: bytes_feature(hashlib.sha256(stored_bytes(picture)).hexdigest()),
        LABEL: int_feature([box.class_id for box in boxes if box.class_id is not None]),
        TEXT: bytes_feature(box.label for box in boxes),
        CROWD: int_feature([box.crowd for box in boxes]),
    }
    features |= {key: float_feature(each) for key, each in zip((XMIN, YMIN, XMAX, YMAX), corners.T, strict=True)}
    features |= {key: int_feature(arrays[key]) for key in (DIFFICULT, TRUNCATED) if key in arrays}
    if AREA in arrays:
        features[AREA] = float_feature(arrays[AREA] * picture.width * picture.height)
    if sample.masks or MASK in arrays:
        features[MASK] = bytes_feature(stored_bytes(mask.picture) for mask in sample.masks)
    if poses or KEYPOINT_COUNT in arrays:
        points = np.reshape([pose.points for pose in poses], (-1, 2)) / size
        features |= {
            KEYPOINT_X: float_feature(points[:, 0]),
            KEYPOINT_Y: float_feature(points[:, 1]),
            KEYPOINT_VISIBILITY: int_feature([pose.visibility for pose in poses]),
            KEYPOINT_TEXT: bytes_feature(joint for pose in poses for joint in pose.skeleton.joints),
            KEYPOINT_COUNT: int_feature([np.count_nonzero(pose.visibility) for pose in poses]),
        }
    if sample.poses_3d or KEYPOINT_3D in arrays:
        features[KEYPOINT_3D] = float_feature(np.ravel([body.points for body in sample.poses_3d]))
    return features


def _with_names(probe: Probe, boxes: FeatureSpec) -> FeatureSpec:
    """People keep the API's keys for the corners, and give the names a key of their own."""
    texts = [key for key, kind in probe.kinds().items() if kind is Kind.BYTES and key not in DETECTION.keys]
    texts = [key for key in texts if all(as_text(blob) is not None for blob in probe.blobs(key)[:4])]
    ids = Numbers.of(probe, FeatureSpec(boxes.class_key, Role.LABEL)) if Part.CLASS_ID in boxes.parts else None
    return with_names(probe, boxes, probe.counts(XMIN), texts, ids)


def _read(probe: Probe) -> list[FeatureSpec]:
    specs = []
    classes = probe.present(_IMAGENET_CLASSES) | probe.present({Part.CLASS_ID: LABEL, Part.CLASS_NAME: TEXT})
    if probe.has(XMIN, YMIN, XMAX, YMAX):
        parts = {Part.YMIN: YMIN, Part.XMAX: XMAX, Part.YMAX: YMAX} | classes | probe.present({Part.CROWD: CROWD})
        boxes = FeatureSpec(XMIN, Role.BOXES, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON)
        specs.append(boxes if Part.CLASS_NAME in parts else _with_names(probe, boxes))
    if probe.has(KEYPOINT_X, KEYPOINT_Y):
        wanted = {Part.Y: KEYPOINT_Y, Part.VISIBILITY: KEYPOINT_VISIBILITY, Part.JOINT_NAMES: KEYPOINT_TEXT}
        parts = probe.present(wanted | {Part.OBJECTS: XMIN})
        specs.append(
            FeatureSpec(
                KEYPOINT_X,
                Role.JOINTS,
                units=Units.FRACTIONS,
                flags=Flags.COCO,
                image=ENCODED,
                parts=parts,
                reason=_REASON,
            )
        )
    if specs and probe.has(KEYPOINT_COUNT):  # Or the counts of two people would be guessed to be a point.
        specs.append(FeatureSpec(KEYPOINT_COUNT, Role.VALUE, reason=_REASON))
    if probe.has(KEYPOINT_3D):
        parts = probe.present({Part.JOINT_NAMES: KEYPOINT_TEXT, Part.OBJECTS: XMIN})
        specs.append(
            FeatureSpec(KEYPOINT_3D, Role.JOINTS_3D, image=ENCODED, parts=parts, reason="x, y and z of each keypoint")
        )
    if probe.features(MASK):
        # The API's older form is one list of floats for all the masks.
        storage = Storage.ENCODED if probe.blobs(MASK) else Storage.PLAIN
        specs.append(
            FeatureSpec(MASK, Role.MASK, storage, instances=True, image=ENCODED, parts=classes, reason=_REASON)
        )
    return read_image_keys(probe, _REASON) + specs if specs else []


DETECTION = Convention(
    "detection",
    "Boxes, keypoints and masks for the Object Detection API",
    (*IMAGE_KEYS, SOURCE_ID, DIGEST, *_OBJECT_KEYS, *_KEYPOINT_KEYS),
    _read,
    _encode,
)
