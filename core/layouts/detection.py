"""The TensorFlow Object Detection API: one record a picture, with boxes, keypoints and instance masks."""

from __future__ import annotations

from .classification import ENCODED, IMAGE_KEYS, read_image_keys
from .layout import Layout, Probe
from .reading import Flags, Part, Reading, Role, Storage, Units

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
_IMAGENET_LABEL = "image/object/bbox/label"
_REASON = "a key of the Object Detection API"


def _read(probe: Probe) -> list[Reading]:
    readings = []
    classes = probe.present({Part.CLASS_ID: _IMAGENET_LABEL}) | probe.present(
        {Part.CLASS_ID: LABEL, Part.CLASS_NAME: TEXT}
    )
    if probe.has(XMIN, YMIN, XMAX, YMAX):
        parts = {Part.YMIN: YMIN, Part.XMAX: XMAX, Part.YMAX: YMAX} | classes | probe.present({Part.CROWD: CROWD})
        readings.append(Reading(XMIN, Role.BOXES, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON))
    if probe.has(KEYPOINT_X, KEYPOINT_Y):
        wanted = {Part.Y: KEYPOINT_Y, Part.VISIBILITY: KEYPOINT_VISIBILITY, Part.JOINT_NAMES: KEYPOINT_TEXT}
        parts = probe.present(wanted | {Part.OBJECTS: XMIN})
        readings.append(
            Reading(
                KEYPOINT_X,
                Role.JOINTS,
                units=Units.FRACTIONS,
                flags=Flags.COCO,
                image=ENCODED,
                parts=parts,
                reason=_REASON,
            )
        )
    if probe.blobs(MASK):
        readings.append(
            Reading(MASK, Role.MASK, Storage.ENCODED, instances=True, image=ENCODED, parts=classes, reason=_REASON)
        )
    return read_image_keys(probe, _REASON) + readings if readings else []


DETECTION = Layout(
    "detection",
    "Boxes, keypoints and masks for the Object Detection API",
    (*IMAGE_KEYS, XMIN, YMIN, XMAX, YMAX, LABEL, TEXT),
    _read,
)
