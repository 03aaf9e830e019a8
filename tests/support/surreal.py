"""SURREAL clips for tests, and HMR's records as TensorFlow reads them."""

import numpy as np
import scipy.io

from tfrecord_studio.core.convert.sample_clips import Scene, write_clip
from tfrecord_studio.core.run.jobs import Job

FACING = Scene(start=-0.3, distance=7.5, heading=0.1, zrot=2.0)
LEAVING = Scene(start=1.5, heading=np.pi / 2)
TURNING = Scene(turn=6.0, waves=True, zrot=1.0, gender=1)


def clip(root, name="train/run0/01_01/01_01_c0001", scene=FACING, frames=4):
    write_clip(root / f"{name}.mp4", scene, frames, Job())
    return root / f"{name}.mp4"


def info_of(video):
    return video.with_name(f"{video.stem}_info.mat")


def fields_of(video):
    return {key: value for key, value in scipy.io.loadmat(info_of(video)).items() if not key.startswith("__")}


def edit_info(video, **changes):
    scipy.io.savemat(info_of(video), {k: v for k, v in (fields_of(video) | changes).items() if v is not None})


def read_as_hmr(tf, files):
    """By HMR's own feature spec, plus the keys that it leaves unread."""
    floats = {"image/x": 14, "image/y": 14, "image/face_pts": 15, "mosh/pose": 72, "mosh/shape": 10, "mosh/gt3d": 42}
    floats |= {"image/cam": 3, "meta/scale_factors": 2, "mosh/trans": 3}
    ints = {"image/height": 1, "image/width": 1, "image/center": 2, "image/visibility": 14, "meta/has_3d": 1}
    ints |= {"meta/crop_pt": 2, "meta/gender": 1}
    spec = {key: tf.io.FixedLenFeature([], tf.string) for key in ("image/encoded", "image/filename", "image/format")}
    spec |= {key: tf.io.FixedLenFeature([count], tf.float32) for key, count in floats.items()}
    spec |= {key: tf.io.FixedLenFeature([count], tf.int64) for key, count in ints.items()}
    records = []
    for payload in tf.data.TFRecordDataset([str(path) for path in files]):
        record = {key: value.numpy() for key, value in tf.io.parse_single_example(payload, spec).items()}
        record["pixels"] = tf.io.decode_jpeg(record["image/encoded"]).numpy()
        record["points"] = np.stack([record["image/x"], record["image/y"]], axis=1)
        record["name"] = record["image/filename"].decode()
        record["frame"] = int(record["name"].rpartition("_")[2])
        records.append(record)
    return records
