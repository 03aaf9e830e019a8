"""What a competent user would write without us. Each function does its imports, and returns the work to be timed.

The work returns how many records it dealt with, which must agree with our count.
"""

import os
import struct
from pathlib import Path


def first_picture(source, out):
    def work():
        import tensorflow as tf

        record = next(iter(tf.data.TFRecordDataset(str(source))))
        features = tf.io.parse_single_example(record, {"image_raw": tf.io.FixedLenFeature([], tf.string)})
        return int(tf.io.decode_jpeg(features["image_raw"]).numpy().shape[0])

    return work


def tfr_reader(source, out):
    from tfr_reader.cython.indexer import TFRecordFileReader

    return lambda: len(TFRecordFileReader(str(source), save_index=False))


def tfrecord2idx(source, out):
    from tfrecord.tools.tfrecord2idx import create_index

    def work():
        create_index(str(source), str(out / "index"))
        return (out / "index").read_bytes().count(b"\n")

    return work


def _started_tensorflow():
    import tensorflow as tf

    list(tf.data.Dataset.range(2).batch(1))
    return tf


def verify(source, out):
    tf = _started_tensorflow()
    return lambda: sum(len(batch) for batch in tf.data.TFRecordDataset(str(source)).batch(1024))


def check(source, out):
    """Decode every image, on all cores."""
    tf = _started_tensorflow()
    key = "image_raw" if source.name == "faces" else "image/encoded"

    def shape_of(record):
        image = tf.io.parse_single_example(record, {key: tf.io.FixedLenFeature([], tf.string)})[key]
        return tf.shape(tf.io.decode_image(image, expand_animations=False))

    def work():
        shapes = tf.data.TFRecordDataset(str(source)).map(shape_of, num_parallel_calls=tf.data.AUTOTUNE)
        return sum(len(batch) for batch in shapes.batch(1024))

    return work


def scan(source, out):
    """Parse batches with a spec taken from the first record, and keep each number's range."""
    tf = _started_tensorflow()
    types = {"bytes_list": tf.string, "int64_list": tf.int64, "float_list": tf.float32}

    def work():
        records = tf.data.TFRecordDataset(str(source))
        first = tf.train.Example.FromString(next(iter(records)).numpy()).features.feature
        spec = {key: tf.io.FixedLenFeature([], types[value.WhichOneof("kind")]) for key, value in first.items()}
        count, ranges = 0, []
        for batch in records.batch(1024).map(lambda each: tf.io.parse_example(each, spec)).prefetch(1):
            numbers = [values.numpy() for values in batch.values() if values.dtype != tf.string]
            ranges.append([(values.min(), values.max()) for values in numbers])
            count += len(numbers[0])
        return count

    return work


def _serialize(tf, **values):
    def feature(value):
        if isinstance(value, bytes):
            return tf.train.Feature(bytes_list=tf.train.BytesList(value=[value]))
        if isinstance(value, int):
            return tf.train.Feature(int64_list=tf.train.Int64List(value=[value]))
        if value.dtype.kind == "f":
            return tf.train.Feature(float_list=tf.train.FloatList(value=value.ravel().tolist()))
        return tf.train.Feature(int64_list=tf.train.Int64List(value=value.ravel().tolist()))

    features = tf.train.Features(feature={key: feature(value) for key, value in values.items()})
    return tf.train.Example(features=features).SerializeToString()


def _write(tf, path, payloads):
    count = 0
    with tf.io.TFRecordWriter(str(path)) as writer:
        for payload in payloads:
            writer.write(payload)
            count += 1
    return count


def recordio(source, out):
    """Plain reads stand in for MXNet, which no longer installs and whose own reader is slower."""
    tf = _started_tensorflow()

    def payloads():
        with open(source / "train.rec", "rb") as file:
            for line in (source / "train.idx").read_text().splitlines():
                file.seek(int(line.split()[1]))
                data = file.read(struct.unpack("<II", file.read(8))[1] & 0x1FFFFFFF)
                yield _serialize(tf, image_raw=data[24:], label=int(struct.unpack_from("<f", data, 4)[0]))

    return lambda: _write(tf, out / "train.tfrecord", payloads())


def _image_folders(source, out, side, gray):
    import cv2

    tf = _started_tensorflow()

    def payloads():
        for label in os.listdir(source):
            for name in os.listdir(source / label):
                pixels = cv2.imread(f"{source}/{label}/{name}", cv2.IMREAD_GRAYSCALE if gray else cv2.IMREAD_COLOR)
                raw = cv2.resize(pixels, (side, side), interpolation=cv2.INTER_CUBIC).tobytes()
                yield _serialize(tf, height=side, width=side, depth=1 if gray else 3, label=int(label), image_raw=raw)

    return lambda: _write(tf, out / "train.tfrecord", payloads())


def resize(source, out):
    return _image_folders(source, out, 224, gray=False)


def digits(source, out):
    return _image_folders(source, out, 28, gray=True)


def surreal(source, out):
    import cv2
    import numpy as np
    from scipy.io import loadmat
    from scipy.spatial.transform import Rotation

    tf = _started_tensorflow()
    order = [8, 5, 2, 1, 4, 7, 21, 19, 17, 16, 18, 20, 12, 15]
    to_camera = np.array([[0, 0, -1], [0, 1, 0], [-1, 0, 0]])

    def seen(points, picture):
        return (points >= 0).all(axis=1) & (points < picture.shape[1::-1]).all(axis=1) & (np.arange(14) != 13)

    def payloads(video):
        info, capture = loadmat(video.with_name(f"{video.stem}_info.mat")), cv2.VideoCapture(str(video))
        frames = [cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB) for _ in info["zrot"]]
        for number, picture in enumerate(frames):
            points, pose = info["joints2D"][:, order, number].T, info["pose"][:, number].copy()
            turn = Rotation.from_euler("zx", [info["zrot"][number, 0], np.pi / 2])
            pose[:3] = (turn * Rotation.from_rotvec(pose[:3])).as_rotvec()
            visible = seen(points, picture)
            if visible.sum() < 10:
                continue
            low, high = points[visible].min(axis=0), points[visible].max(axis=0)
            size = np.floor(np.array(picture.shape[1::-1]) * 150 / np.linalg.norm(high - low)).astype(int)
            factors = size / picture.shape[1::-1]
            centre = np.round((low + high) / 2 * factors).astype(int)
            start, end = np.maximum(centre - 150, 0), np.minimum(centre + 150, size)
            crop = cv2.resize(picture, size.tolist())[start[1] : end[1], start[0] : end[0]]
            points = points * factors - start
            if seen(points, crop).sum() >= 10:
                yield _serialize(
                    tf,
                    encoded=tf.io.encode_jpeg(crop).numpy(),
                    filename=f"{video}_{number}".encode(),
                    height=crop.shape[0],
                    width=crop.shape[1],
                    center=centre - start,
                    x=points[:, 0],
                    y=points[:, 1],
                    visibility=visible.astype(int),
                    pose=pose,
                    shape=info["shape"][:, number],
                    gt3d=info["joints3D"][:, order, number].T @ to_camera.T,
                    trans=info["joints3D"][:, 0, number],
                    gender=int(info["gender"][number, 0]),
                    cam=np.array([600 * factors[0], *((160, 120) * factors - start)]),
                )

    return lambda: sum(_write(tf, out / f"{v.stem}.tfrecord", payloads(v)) for v in sorted(Path(source).rglob("*.mp4")))
