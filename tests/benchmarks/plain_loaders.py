"""Loaders as a competent user would write them for one dataset. They give the batches that generated ones give.

Each takes the file, a size or None, the chance of a flip, and whether to shuffle.
"""

import io
import os
import struct

import numpy as np

from tfrecord_studio.core.records.messages import SequenceExampleMessage

BATCH, WORKERS = 64, 2
MEAN, DEVIATION = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
TWINS = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]
XMIN, XMAX, YMIN, YMAX = (f"image/object/bbox/{name}" for name in ("xmin", "xmax", "ymin", "ymax"))
X, Y, VISIBLE = (f"image/object/keypoint/{name}" for name in ("x", "y", "visibility"))
# The picture comes first.
FEATURES = {
    "faces": {"image_raw": (bytes, ()), "label": (int, ())},
    "photos": dict.fromkeys(["image/encoded", "image/format"], (bytes, ()))
    | dict.fromkeys(["image/height", "image/width", "image/class/label"], (int, ())),
    "people": {"image/encoded": (bytes, ())}
    | dict.fromkeys([XMIN, XMAX, YMIN, YMAX], (float, (2,)))
    | dict.fromkeys([X, Y], (float, (34,)))
    | {VISIBLE: (int, (34,)), "image/object/class/label": (int, (2,))},
}


def with_tensorflow(path, features, size, chance, shuffle):
    import tensorflow as tf

    types = {bytes: tf.string, int: tf.int64, float: tf.float32}
    spec = {key: tf.io.FixedLenFeature(shape, types[kind]) for key, (kind, shape) in features.items()}
    picture = next(iter(features))

    def swapped(values):
        return tf.reshape(tf.gather(tf.reshape(values, [-1, 17]), TWINS, axis=1), [-1])

    def flipped(record):
        record = record | {picture: tf.image.flip_left_right(record[picture])}
        if X in record:
            record |= {XMIN: 1 - record[XMAX], XMAX: 1 - record[XMIN]}
            record |= {X: swapped(1 - record[X]), Y: swapped(record[Y]), VISIBLE: swapped(record[VISIBLE])}
        return record

    def load(payload):
        record = tf.io.parse_single_example(payload, spec)
        record[picture] = tf.io.decode_jpeg(record[picture], 3, dct_method="INTEGER_ACCURATE")
        if size:
            record[picture] = tf.image.resize(record[picture], size, antialias=True)
        record = tf.cond(tf.random.uniform([]) < chance, lambda: flipped(record), lambda: record)
        return record | {picture: (tf.cast(record[picture], tf.float32) - MEAN) / DEVIATION}

    dataset = tf.data.TFRecordDataset(str(path))
    if shuffle:
        dataset = dataset.shuffle(5000)
    load = tf.autograph.experimental.do_not_convert(load)
    return dataset.map(load, num_parallel_calls=tf.data.AUTOTUNE).batch(BATCH).prefetch(tf.data.AUTOTUNE)


def with_torch(path, features, size, chance, shuffle):
    import torch

    return torch.utils.data.DataLoader(Records(path, features, size, chance), BATCH, shuffle, num_workers=WORKERS)


class Records:
    """It parses with protobuf's C library, as the `tfrecord` package does, and keeps its file open."""

    def __init__(self, path, features, size, chance):
        self.path, self.features, self.size, self.chance, self.file = path, features, size, chance, None
        self.places, at, end = [], 0, os.path.getsize(path)
        with open(path, "rb") as file:
            while at < end:
                file.seek(at)
                (length,) = struct.unpack("<Q", file.read(8))
                self.places.append((at + 12, length))
                at += length + 16

    def __len__(self):
        return len(self.places)

    def __getitem__(self, number):
        import torch
        from PIL import Image

        self.file = self.file or io.FileIO(self.path)
        start, length = self.places[number]
        self.file.seek(start)
        message = SequenceExampleMessage.FromString(self.file.read(length))
        stored = {each.key: each.value for each in message.context.feature}
        record, picture = {}, next(iter(self.features))
        for key, (kind, shape) in self.features.items():
            feature = stored[key.encode()]
            if kind is bytes:
                record[key] = feature.bytes_list.value[0]
            elif kind is float:
                record[key] = np.array(feature.float_list.value, np.float32)
            else:
                record[key] = np.array(feature.int64_list.value) if shape else feature.int64_list.value[0]
        image = Image.open(io.BytesIO(record[picture])).convert("RGB")
        if self.size:
            image = image.resize(self.size[::-1], Image.Resampling.BILINEAR)
        if torch.rand(()) < self.chance:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
            if X in record:
                record |= {XMIN: 1 - record[XMAX], XMAX: 1 - record[XMIN], X: 1 - record[X]}
                record |= {key: record[key].reshape(-1, 17)[:, TWINS].ravel() for key in (X, Y, VISIBLE)}
        pixels = torch.from_numpy(np.array(image)).permute(2, 0, 1).contiguous().float()
        record[picture] = pixels.sub_(torch.tensor(MEAN)[:, None, None]).div_(torch.tensor(DEVIATION)[:, None, None])
        return record
