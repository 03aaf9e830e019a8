"""Records as TensorFlow reads them, and edits made as the window makes them."""

from pathlib import Path

import numpy as np

from support.data import image_file, photo, write_records
from tfrecord_studio.core.convert.edit.maker import Maker
from tfrecord_studio.core.convert.edit.save import save_edited
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema


def payloads_in(tf, place):
    files = [place] if Path(place).is_file() else sorted(Path(place).glob("*.tfrecord"))
    return [each.numpy() for each in tf.data.TFRecordDataset(list(map(str, files)))]


def _values(feature):
    kind = feature.WhichOneof("kind")
    return list(getattr(feature, kind).value) if kind else None


def read_with(tf, place):
    """For each record its values by key. A feature list is a list of steps."""
    messages = map(tf.train.SequenceExample.FromString, payloads_in(tf, place))
    return [
        {key: _values(each) for key, each in message.context.feature.items()}
        | {key: list(map(_values, each.feature)) for key, each in message.feature_lists.feature_list.items()}
        for message in messages
    ]


def differences(before, after):
    """The new values of the keys that differ, with None for one that is gone."""
    return {key: after.get(key) for key in {*before, *after} if before.get(key, ()) != after.get(key, ())}


class Opened:
    def __init__(self, path, overrides=None):
        self.dataset = Dataset.open([str(path)])
        self.dataset.index(Job())
        self.schema = Schema.of(self.dataset, overrides=overrides)
        self.maker = Maker(self.dataset, self.schema, Job())

    def content(self, number):
        return self.schema.content_of(self.dataset.read(number))

    def save(self, folder, *changes):
        return save_edited(self.dataset, self.schema, [(each,) for each in changes], folder, Job())


def write_poses(path, skeleton, points):
    """One person a record, each fitted into a picture of 200 x 200. NaN is unlabelled."""
    low, high = np.nanmin(points, axis=1, keepdims=True), np.nanmax(points, axis=1, keepdims=True)
    places = np.round((points - (low + high) / 2) * 160 / (high - low).max(axis=2, keepdims=True) + 100, 1)
    picture = image_file(photo(200, 200))
    records = [
        {
            "image/encoded": picture,
            "image/filename": f"{number}.jpg",
            "image/x": np.nan_to_num(pose[:, 0]),
            "image/y": np.nan_to_num(pose[:, 1]),
            "image/visibility": np.isfinite(pose[:, 0]).astype(int),
            "image/joint_names": list(skeleton.joints),
        }
        for number, pose in enumerate(places)
    ]
    return write_records(path, records)
