"""MediaPipe's MediaSequence: a clip in a SequenceExample. Any key may have a prefix, such as `PREDICTED/`."""

from __future__ import annotations

from ..spec import FeatureSpec, Order, Part, Role, Storage, Units
from .classification import ENCODED
from .convention import Convention, Probe

FRAME_TIMES = "image/timestamp"
XMIN = "region/bbox/xmin"
POINT_X = "region/point/x"
CLIP_LABEL = "clip/label/index"
CLIP_LABEL_NAME = "clip/label/string"
_BOX_PARTS = {Part.YMIN: "region/bbox/ymin", Part.XMAX: "region/bbox/xmax", Part.YMAX: "region/bbox/ymax"}
_CLASSES = {Part.CLASS_ID: "region/label/index", Part.CLASS_NAME: "region/label/string"}
_MASK_PREFIXES = ("CLASS_SEGMENTATION/", "INSTANCE_SEGMENTATION/")
_REASON = "a key of the MediaSequence convention"


def _read(probe: Probe) -> list[FeatureSpec]:
    lists = sorted({key for example in probe.examples for key in example.lists})
    if not any(key.endswith((ENCODED, XMIN, POINT_X)) for key in lists) and not probe.has(CLIP_LABEL):
        return []
    specs = [spec for key in lists if (spec := _read_list(probe, key))]
    if probe.has(CLIP_LABEL):
        parts = probe.present({Part.CLASS_NAME: CLIP_LABEL_NAME})
        specs.append(FeatureSpec(CLIP_LABEL, Role.LABEL, parts=parts, reason=_REASON))
    return specs


def _read_list(probe: Probe, key: str) -> FeatureSpec | None:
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
            return FeatureSpec(key, Role.MASK, Storage.ENCODED, image=ENCODED, parts=times, reason=_REASON)
        sizes = beside({Part.FORMAT: "image/format", Part.HEIGHT: "image/height", Part.WIDTH: "image/width"})
        return FeatureSpec(key, Role.IMAGE, Storage.ENCODED, parts=sizes, reason=_REASON)
    if not probe.has(ENCODED):
        return None
    if suffix == XMIN and len(sides := beside(_BOX_PARTS)) == len(_BOX_PARTS):
        parts = sides | beside(_CLASSES) | times
        return FeatureSpec(key, Role.BOXES, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON)
    if suffix == POINT_X and (y := beside({Part.Y: "region/point/y"})):
        parts = y | beside({Part.JOINT_NAMES: _CLASSES[Part.CLASS_NAME]}) | times
        return FeatureSpec(
            key, Role.JOINTS, order=Order.XY, units=Units.FRACTIONS, image=ENCODED, parts=parts, reason=_REASON
        )
    return None


MEDIA_SEQUENCE = Convention(
    "media-sequence", "One clip a record, as MediaPipe stores it", (ENCODED, FRAME_TIMES), _read
)
