"""The benchmarks' data, made on first use from photo-like pictures."""

import os
import shutil
from pathlib import Path

import cv2
import numpy as np

from tfrecord_studio.core.convert.sample_clips import SAMPLE_SCENES, write_clip
from tfrecord_studio.core.formats.recordio import framing as recordio
from tfrecord_studio.core.records.example import bytes_feature, float_feature, int_feature, serialize
from tfrecord_studio.core.records.framing import frame
from tfrecord_studio.core.run.jobs import Job


def photo(width, height, seed):
    """Noise whose strength falls with frequency as in natural scenes, with some hard edges."""
    random = np.random.default_rng(seed)
    pixels = np.zeros((height, width, 3), np.float32)
    for side in (3, 6, 12, 24, 48, 96, 192, 384):
        if side <= width:
            layer = random.normal(size=(side, side, 1)) + 0.4 * random.normal(size=(side, side, 3))
            pixels += cv2.resize(layer.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC) / side**0.6
    for _ in range(12):
        shape = np.zeros_like(pixels)
        corners = (random.uniform(size=2) + random.normal(0, 0.15, (4, 2))) * (width, height)
        cv2.fillConvexPoly(shape, corners.astype(np.int32), random.normal(0, 0.3, 3).tolist(), cv2.LINE_AA)
        pixels += shape
    return np.clip(128 + 55 * pixels, 0, 255).astype(np.uint8)


def jpeg(pixels, quality):
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def jpegs(count, width, height, size):
    """At the quality that comes closest to `size` bytes."""
    pictures = [photo(width, height, seed) for seed in range(count)]
    quality = min(range(50, 100), key=lambda each: abs(sum(len(jpeg(p, each)) for p in pictures[:4]) / 4 - size))
    return [jpeg(pixels, quality) for pixels in pictures]


def write(path, payloads):
    with open(path, "wb") as file:
        file.writelines(map(frame, payloads))


def face_payloads(count):
    pool = jpegs(500, 112, 112, 6000)
    return (serialize({"image_raw": bytes_feature(pool[n % 500]), "label": int_feature(n // 40)}) for n in range(count))


def small_payloads(count):
    values = np.random.default_rng(0).normal(size=(1000, 38))
    for n in range(count):
        text = f"row {n:08d} of a table"
        yield serialize(
            {
                "id": int_feature(n),
                "label": int_feature(n % 10),
                "note": bytes_feature(text),
                "x": float_feature(values[n % 1000]),
            }
        )


def photos(path, count=10_000):
    pool = jpegs(100, 640, 480, 95_000)
    fixed = {"image/format": bytes_feature("jpeg"), "image/height": int_feature(480), "image/width": int_feature(640)}
    varying = (
        {"image/encoded": bytes_feature(pool[n % 100]), "image/class/label": int_feature(n % 100)} for n in range(count)
    )
    write(path, (serialize(fixed | each) for each in varying))


def people_payloads(count):
    """Two people a picture, each with a box and 17 joints."""
    pool, random = jpegs(500, 160, 120, 5000), np.random.default_rng(0)
    boxes = {"xmin": [0.05, 0.4], "xmax": [0.6, 0.95], "ymin": [0.1, 0.2], "ymax": [0.9, 0.95]}
    fixed = {f"image/object/bbox/{name}": float_feature(each) for name, each in boxes.items()}
    fixed["image/object/keypoint/visibility"] = int_feature([2] * 34)
    for n in range(count):
        x, y = random.uniform(0.2, 0.55, 34) + np.repeat([0, 0.3], 17), random.uniform(0.25, 0.85, 34)
        joints = {"image/object/keypoint/x": float_feature(x), "image/object/keypoint/y": float_feature(y)}
        classes = {"image/object/class/label": int_feature([1 + n % 7, 1 + n % 5])}
        yield serialize({"image/encoded": bytes_feature(pool[n % 500])} | fixed | joints | classes)


def faces_recordio(path):
    path.mkdir()
    pool = jpegs(500, 112, 112, 6000)
    with open(path / "train.rec", "wb") as records, open(path / "train.idx", "w") as index:
        for n in range(200_000):
            index.write(f"{n}\t{records.tell()}\n")
            records.write(recordio.frame(recordio.pack(n, n // 40, pool[n % 500])))


def class_folders(path, pool, count):
    for n in range(count):
        folder = path / str(n % 10)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{n}.jpg").write_bytes(pool[n % len(pool)])


def digits(path, count):
    class_folders(path, [jpeg(photo(28, 28, seed)[:, :, 0], 90) for seed in range(500)], count)


def surreal(path):
    for number, scene in enumerate(SAMPLE_SCENES.values()):
        first = path / "cmu/train/run0" / f"{number:02d}_01" / f"{number:02d}_01_c0001.mp4"
        write_clip(first, scene, 100, Job())
        for copy in range(2, 21):
            for ending in (".mp4", "_info.mat"):
                shutil.copy(
                    first.with_name(first.stem + ending), first.with_name(f"{number:02d}_01_c{copy:04d}{ending}")
                )


def shards(path, count):
    path.mkdir()
    content = b"".join(map(frame, face_payloads(100)))
    for number in range(count):
        (path / f"train-{number:05d}-of-{count:05d}").write_bytes(content)


MAKERS = {
    "faces": lambda path: write(path, face_payloads(200_000)),
    "people": lambda path: write(path, people_payloads(200_000)),
    "photos": photos,
    "small": lambda path: write(path, small_payloads(500_000)),
    "recordio": faces_recordio,
    "large-jpegs": lambda path: class_folders(path, jpegs(40, 1280, 960, 350_000), 2000),
    "digits": lambda path: digits(path, 100_000),
    "surreal": surreal,
    "shards": lambda path: shards(path, 200),
    "faces-x10": lambda path: write(path, face_payloads(2_000_000)),
    "small-x10": lambda path: write(path, small_payloads(5_000_000)),
    "digits-x10": lambda path: digits(path, 1_000_000),
    "shards-x10": lambda path: shards(path, 2000),
}


def data_path(folder: Path, name):
    path, part = folder / name, folder / f"{name}.part"
    if not path.exists():
        print(f"Making {name}...", flush=True)
        shutil.rmtree(part, ignore_errors=True)
        MAKERS[name](part)
        os.replace(part, path)
    return path
