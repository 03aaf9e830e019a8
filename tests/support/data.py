"""Small pictures and record files for tests."""

import io

import cv2
import numpy as np
from PIL import Image

from tfrecord_studio.core.records.example import Feature, bytes_feature, float_feature, int_feature, serialize
from tfrecord_studio.core.records.framing import frame


def photo(width=64, height=48, seed=0, channels=3):
    """Smooth shapes with a little grain, like a photograph."""
    random = np.random.default_rng(seed)
    coarse = random.uniform(0, 255, (4, 5, 1)) * 0.7 + random.uniform(0, 255, (4, 5, channels)) * 0.3
    smooth = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC).reshape(height, width, channels)
    return np.clip(smooth + random.normal(0, 2, smooth.shape), 0, 255).astype(np.uint8)


def image_file(pixels, format="JPEG", **options):
    """Encoded by Pillow, which our own encoder does not use."""
    stream = io.BytesIO()
    Image.fromarray(pixels[:, :, 0] if pixels.shape[2:] == (1,) else pixels).save(stream, format, **options)
    return stream.getvalue()


def feature(value):
    if isinstance(value, Feature):
        return value
    if isinstance(value, bytes | str) or (isinstance(value, list) and value and isinstance(value[0], bytes | str)):
        return bytes_feature(value)
    return float_feature(value) if np.asarray(value).dtype.kind == "f" else int_feature(value)


def example(values, lists=None):
    steps = None if lists is None else {key: [feature(step) for step in each] for key, each in lists.items()}
    return serialize({key: feature(value) for key, value in values.items()}, steps)


def write_records(path, records):
    """Each record is a payload, or a dict of plain values."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(frame(each if isinstance(each, bytes) else example(each)) for each in records))
    return path
