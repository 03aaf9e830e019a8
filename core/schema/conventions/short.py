"""The short layouts of tutorials and face datasets: a picture, a class number, and perhaps a size."""

from __future__ import annotations

from collections.abc import Mapping

from ...records.example import Feature, bytes_feature, int_feature
from ...sample import Sample
from ..spec import FeatureSpec, Part
from .classification import ENCODED
from .convention import Convention, Probe, image_spec, label_spec, stored_bytes

IMAGE_RAW = "image_raw"
LABEL = "label"


def _layout(name: str, summary: str, image: str, label: str, sizes: Mapping[Part, str]) -> Convention:
    attributes = [(key, part.value) for part, key in sizes.items()]

    def encode(sample: Sample) -> dict[str, Feature]:
        picture = sample.images[0]
        features = {image: bytes_feature(stored_bytes(picture))}
        for key, name in attributes:
            features[key] = int_feature(getattr(picture, name))
        if sample.labels:
            features[label] = int_feature([each.id for each in sample.labels if each.id is not None])
        return features

    def read(probe: Probe) -> list[FeatureSpec]:
        if not probe.has(image, *sizes.values()):
            return []
        reason = f"a key of the {name} layout"
        return image_spec(probe, image, sizes, reason) + label_spec(probe, label, {}, reason)

    return Convention(name, summary, (*sizes.values(), label, image), read, encode)


_SIZES = {Part.HEIGHT: "height", Part.WIDTH: "width", Part.CHANNELS: "depth"}
SIMPLE = _layout("simple", "Image, size and class number, as in TensorFlow's tutorial", IMAGE_RAW, LABEL, _SIZES)
MINIMAL = _layout("minimal", "Image and class number, as InsightFace reads them", IMAGE_RAW, LABEL, {})
WEBFACE = _layout("webface", "RGB JPEG and class number, for PyTorch face training", ENCODED, "image/label", {})
