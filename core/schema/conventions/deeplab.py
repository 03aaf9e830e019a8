"""DeepLab: a picture and a PNG whose values are class ids."""

from __future__ import annotations

from ...records.example import Feature, bytes_feature, int_feature
from ...sample import Sample
from ..spec import FeatureSpec, Part, Role, Storage
from .classification import CHANNELS, ENCODED, IMAGE_KEYS, encode_image_keys, read_image_keys
from .convention import Convention, Probe, stored_bytes

MASK = "image/segmentation/class/encoded"
MASK_FORMAT = "image/segmentation/class/format"
"""The id of pixels that count for nothing."""
_REASON = "a key of the DeepLab convention"


def _encode(sample: Sample) -> dict[str, Feature]:
    mask = sample.masks[0].picture
    return encode_image_keys(sample) | {
        CHANNELS: int_feature(sample.images[0].channels),
        MASK: bytes_feature(stored_bytes(mask)),
        MASK_FORMAT: bytes_feature(mask.format),
    }


def _read(probe: Probe) -> list[FeatureSpec]:
    # DeepLab2 keeps raw int32 under the same key, which is left to the guesser.
    if not probe.has_images(MASK):
        return []
    parts = probe.present({Part.FORMAT: MASK_FORMAT})
    mask = FeatureSpec(MASK, Role.MASK, Storage.ENCODED, image=ENCODED, parts=parts, reason=_REASON)
    return [*read_image_keys(probe, _REASON), mask]


DEEPLAB = Convention(
    "deeplab", "Image and class mask, as DeepLab reads them", (*IMAGE_KEYS, CHANNELS, MASK, MASK_FORMAT), _read, _encode
)
