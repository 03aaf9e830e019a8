"""Pictures, and arrays that are not pictures, stored in the many ways that people store them."""

import base64
import io
import string
from dataclasses import dataclass

import cv2
import numpy as np

from support.data import example, image_file
from tfrecord_studio.core.media.images import pixels_of
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.records.sampling import first_payloads
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

ENCODINGS = ("png", "raw", "raw", "raw", "sized", "sized", "shaped", "list", "tensor", "npy", "base64")
DTYPES = ("uint8", "uint8", "uint8", "float32", "float32", "uint16", "float64", "float16", "int32", "int64")
_TENSOR_CODES = {"float32": 1, "float64": 2, "int32": 3, "uint8": 4, "int64": 9, "uint16": 17, "float16": 19}


def fallen_leaves(random, width, height):
    """Shaded discs that hide each other: the usual model of the statistics of photographs."""
    canvas = np.full((2 * height, 2 * width, 3), 128, np.uint8)
    for radius in np.sort(min(width, height) * 0.04 / np.sqrt(random.uniform(0.003, 1, 150)))[::-1]:
        colour = np.clip(random.uniform(20, 235) + random.normal(0, 25, 3), 0, 255)
        centre = int(random.integers(2 * width)), int(random.integers(2 * height))
        cv2.circle(canvas, centre, int(radius * 2), colour.tolist(), -1)
    light = cv2.resize(random.uniform(0.6, 1.1, (3, 3)), (width, height))[:, :, None]
    pixels = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA) * light
    return np.clip(pixels + random.normal(0, 2, pixels.shape), 0, 255).astype(np.uint8)


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def sized_field(number, content):
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def tensor_bytes(array):
    shape = b"".join(sized_field(2, b"\x08" + _varint(size)) for size in array.shape)
    return bytes([8, _TENSOR_CODES[array.dtype.name]]) + sized_field(2, shape) + sized_field(4, array.tobytes())


def npy_bytes(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def random_key(random):
    return "".join(random.choice(list(string.ascii_lowercase), random.integers(4, 10)))


def stored(array, encoding, key, size_keys):
    match encoding:
        case "png":
            return {key: image_file(array, "PNG")}
        case "sized":
            return {key: array.tobytes(), **dict(zip(size_keys, array.shape, strict=False))}
        case "shaped":
            return {key: array.tobytes(), f"{key}/shape": list(array.shape)}
        case "list":
            return {key: array.ravel()}
        case "tensor":
            return {key: tensor_bytes(array)}
        case "npy":
            return {key: npy_bytes(array)}
        case "base64":
            return {key: base64.b64encode(array.tobytes())}
    return {key: array.tobytes()}


def samples_of(records, **options):
    payloads = [each if isinstance(each, bytes) else example(each) for each in records]
    schema = Schema([parse(payload) for payload in payloads], **options)
    return [schema.content(payload).sample for payload in payloads]


@dataclass
class Trial:
    description: str
    right: bool


def picture_trial(random, make_picture):
    """`make_picture(random, width, height)` gives RGB. Right means that every pixel comes back, in its type."""
    width, height = (int(side) for side in random.integers(24, 130, 2))
    encoding, key = random.choice(ENCODINGS), random_key(random)
    dtype = "uint8" if encoding == "png" else random.choice(DTYPES[:5] if encoding == "list" else DTYPES)
    channels = random.choice([1, 3, 3, 3, 4] if dtype == "uint8" else [1, 3, 3])
    planar = channels == 3 and encoding not in ("png", "sized") and random.random() < 0.25
    scale, offset = [(1 / 255, 0), (1, 0), (2 / 255, -1)][random.integers(3)] if "float" in dtype else (1, 0)
    scale = random.choice([16, 257]) if dtype == "uint16" else scale
    size_keys = ("height", "width") if random.random() < 0.5 else (random_key(random), random_key(random))
    pictures, records = [], []
    for number in range(random.integers(1, 7)):
        rgb = make_picture(random, width, height)
        alpha = np.dstack([rgb, np.full((height, width), 255, np.uint8)])
        pixels = {1: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)[:, :, None], 3: rgb, 4: alpha}[channels]
        pictures.append((pixels.astype(float) * scale + offset).astype(dtype))
        array = np.ascontiguousarray(pictures[-1].transpose(2, 0, 1)) if planar else pictures[-1]
        records.append(stored(array, encoding, key, size_keys) | {"n": number})
    found = [sample.images for sample in samples_of(records)]
    right = all(
        len(images) == 1 and images[0].dtype == dtype and np.array_equal(pixels_of(images[0]), picture)
        for images, picture in zip(found, pictures, strict=True)
    )
    got = [(each.height, each.width, each.channels, each.dtype) for each in found[0]]
    return Trial(f"{len(records)} {encoding} {pictures[0].shape} {dtype} {scale=:.3g} {planar=}: {got}", right)


def _padded_tokens(random, count):
    return np.where(np.arange(count) < random.integers(count // 8, count), random.integers(1, 30000, count), 0)


def _tones(random, count):
    phases = np.arange(count)[:, None] * random.uniform(0.02, 0.6, 2)
    return (np.sin(phases) @ random.uniform(0.1, 0.4, 2) + random.normal(0, 0.01, count)).astype("f4")


NOT_PICTURES = {
    "bytes": lambda random, count: random.integers(0, 256, count, dtype=np.uint8),
    "normal": lambda random, count: random.normal(size=count).astype("f4"),
    "uniform": lambda random, count: random.random(count),
    "halves": lambda random, count: random.normal(size=count).astype("f2"),
    "rectified": lambda random, count: np.maximum(random.normal(-0.5, 1, count), 0).astype("f4"),
    "sparse": lambda random, count: (random.random(count) < 0.02).astype(np.uint8),
    "tokens": _padded_tokens,
    "attention": lambda random, count: (np.arange(count) < random.integers(1, count)).astype(np.int64),
    "walk": lambda random, count: random.normal(size=count).cumsum().astype("f4"),
    "sorted": lambda random, count: np.sort(random.random(count)).astype("f4"),
    "tones": _tones,
    "sensors": lambda random, count: (
        (random.normal(size=(count // 16, 16)).cumsum(axis=0) + random.normal(0, 30, 16)).astype("f4").ravel()
    ),
    "biased": lambda random, count: (np.random.default_rng(count).normal(size=count) + random.random(count)).astype(
        "f4"
    ),
}


def array_trial(random):
    """Right means that no picture is found."""
    kind, key = random.choice(list(NOT_PICTURES)), random_key(random)
    shape = [(28, 28), (32, 32, 3), (16, 16), (512,), (2048,), (48, 64), (64, 64, 3), (16000,)][random.integers(8)]
    encoding = random.choice(["raw", "raw", "list", "list", "tensor", "npy", "base64", "shaped"])
    # Only noise is sure to be no picture in whatever shape it is given.
    shape = shape if kind in ("bytes", "normal", "uniform", "halves", "rectified", "sparse") else (np.prod(shape),)
    arrays = [NOT_PICTURES[kind](random, int(np.prod(shape))).reshape(shape) for _ in range(random.integers(1, 7))]
    found = samples_of([stored(array, encoding, key, ()) for array in arrays])[0].images
    got = [(each.height, each.width, each.channels, each.dtype) for each in found]
    return Trial(f"{len(arrays)} {kind} {encoding} {shape}: {got}", not found)


def real_crops(folder):
    """A maker of pictures that cuts them out of the photos in three datasets of the corpus."""
    photos = []
    for name in ("slim-inception", "jpeg-in-image-raw", "od-raccoon"):
        samples = samples_of(first_payloads(Dataset.open([folder / name]).shards, Job()))
        photos += [pixels_of(sample.images[0]) for sample in samples]
    photos = [each for each in photos if each.shape[2] == 3 and min(each.shape[:2]) > 140]

    def crop(random, width, height):
        photo = photos[random.integers(len(photos))]
        scale = random.uniform(1, min(photo.shape[0] / height, photo.shape[1] / width)) if random.random() < 0.5 else 1
        wide, high = int(width * scale), int(height * scale)
        top, left = random.integers(photo.shape[0] - high + 1), random.integers(photo.shape[1] - wide + 1)
        return cv2.resize(photo[top : top + high, left : left + wide], (width, height), interpolation=cv2.INTER_AREA)

    return crop
