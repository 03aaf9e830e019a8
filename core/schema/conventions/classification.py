"""One picture and its class, under the keys of ImageNet and slim. Other conventions share its picture's keys."""

from __future__ import annotations

from ...records.example import Feature, bytes_feature, int_feature
from ...sample import Sample
from ..spec import FeatureSpec, Part, Role
from .convention import Convention, Probe, image_spec, label_spec, stored_bytes

ENCODED = "image/encoded"
FORMAT = "image/format"
HEIGHT = "image/height"
WIDTH = "image/width"
CHANNELS = "image/channels"
FILENAME = "image/filename"
LABEL = "image/class/label"
TEXT = "image/class/text"
IMAGE_KEYS = (ENCODED, FORMAT, HEIGHT, WIDTH, FILENAME)
_REASON = "a key of the ImageNet and slim convention"


def encode_image_keys(sample: Sample) -> dict[str, Feature]:
    picture = sample.images[0]
    return {
        ENCODED: bytes_feature(stored_bytes(picture)),
        FORMAT: bytes_feature(picture.format),
        HEIGHT: int_feature(picture.height),
        WIDTH: int_feature(picture.width),
        FILENAME: bytes_feature(sample.name),
    }


def read_image_keys(probe: Probe, reason: str) -> list[FeatureSpec]:
    parts = {Part.FORMAT: FORMAT, Part.HEIGHT: HEIGHT, Part.WIDTH: WIDTH, Part.CHANNELS: CHANNELS}
    name = [FeatureSpec(FILENAME, Role.NAME, reason=reason)] if probe.has(FILENAME) else []
    return image_spec(probe, ENCODED, parts, reason) + name


def encode_picture_and_class(sample: Sample) -> dict[str, Feature]:
    features = encode_image_keys(sample)
    if sample.labels:
        features[LABEL] = int_feature([label.id for label in sample.labels if label.id is not None])
        features[TEXT] = bytes_feature(str(label) for label in sample.labels)
    return features


def _read(probe: Probe) -> list[FeatureSpec]:
    return read_image_keys(probe, _REASON) + label_spec(probe, LABEL, {Part.CLASS_NAME: TEXT}, _REASON)


CLASSIFICATION = Convention(
    "classification",
    "Image, size, file name and class, as in ImageNet",
    (*IMAGE_KEYS, LABEL, TEXT),
    _read,
    encode_picture_and_class,
)
