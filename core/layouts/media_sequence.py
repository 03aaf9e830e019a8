"""MediaPipe's MediaSequence: a clip in a SequenceExample. Any key may have a prefix, such as `PREDICTED/`."""

from __future__ import annotations

from .classification import ENCODED
from .layout import Layout, Probe
from .reading import Order, Part, Reading, Role, Storage, Units

FRAME_TIMES = "image/timestamp"
XMIN = "region/bbox/xmin"
POINT_X = "region/point/x"
CLIP_LABEL = "clip/label/index"
CLIP_LABEL_NAME = "clip/label/string"
_BOX_PARTS = {Part.YMIN: "region/bbox/ymin", Part.XMAX: "region/bbox/xmax", Part.YMAX: "region/bbox/ymax"}
_CLASSES = {Part.CLASS_ID: "region/label/index", Part.CLASS_NAME: "region/label/string"}
_MASK_PREFIXES = ("CLASS_SEGMENTATION/", "INSTANCE_SEGMENTATION/")
_REASON = "a key of the MediaSequence convention"


def _read(probe: Probe) -> list[Reading]:
    lists = sorted({key for example in probe.examples for key in example.lists})
    if not any(key.endswith((ENCODED, XMIN, POINT_X)) for key in lists) and not probe.has(CLIP_LABEL):
        return []
    readings = [reading for key in lists if (reading := _read_list(probe, key))]
    if probe.has(CLIP_LABEL):
        parts = probe.present({Part.CLASS_NAME: CLIP_LABEL_NAME})
        readings.append(Reading(CLIP_LABEL, Role.LABEL, parts=parts, reason=_REASON))
    return readings


def _read_list(probe: Probe, key: str) -> Reading | None:
    suffix = next((each for each in (ENCODED, XMIN, POINT_X) if key.endswith(each)), None)
    if suffix is None:
        return None
    prefix = key.removesuffix(suffix)

    def beside(parts: dict[Part, str]) -> dict[Part, str]:
        return probe.present({part: prefix + name for part, name in parts.items()})

    times = beside({Part.TIMES: FRAME_TIMES if suffix == ENCODED else "region/timestamp"})
    times = times | {Part.FRAME_TIMES: FRAME_TIMES} if times and probe.has(FRAME_TIMES) else {}
    if suffix == ENCODED:
        if not probe.has_images(key):
            return None
        if prefix in _MASK_PREFIXES and probe.has(ENCODED):
            return Reading(key, Role.MASK, Storage.ENCODED, image=ENCODED, parts=times, reason=_REASON)
        sizes = beside({Part.FORMAT: "image/format", Part.HEIGHT: "image/height", Part.WIDTH: "image/width"})
        return Reading(key, Role.IMAGE, Storage.ENCODED, parts=sizes, reason=_REASON)
    if not probe.has(ENCODED):
        return None
    if suffix == XMIN and len(sides := beside(_BOX_PARTS)) == len(_BOX_PARTS):
        parts = sides | beside(_CLASSES) | times
        return Reading(key, Role.BOXES, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON)
    if suffix == POINT_X and (y := beside({Part.Y: "region/point/y"})):
        parts = y | beside({Part.JOINT_NAMES: _CLASSES[Part.CLASS_NAME]}) | times
        return Reading(
            key, Role.JOINTS, order=Order.XY, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON
        )
    return None


MEDIA_SEQUENCE = Layout("media-sequence", "One clip a record, as MediaPipe stores it", (ENCODED, FRAME_TIMES), _read)
