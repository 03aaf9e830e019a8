"""A kind of record, the truth about one record, and the writing of a file with TensorFlow."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from .scene import Scene

RECORDS = 12


@dataclass(frozen=True)
class Pose:
    points: np.ndarray
    """In pixels, or as stored when there is no picture. Unlabelled joints are NaN."""
    names: tuple = ()
    """What each point is. Any name is false for a point that has none."""
    known: bool = False
    """The order is a well-known one, or the record spells it out."""
    hidden: tuple = ()
    """The slots that have a place and a flag of 0."""


@dataclass(frozen=True)
class Box:
    xyxy: tuple
    id: int | None = None
    name: str = ""


@dataclass(frozen=True)
class Truth:
    pictures: dict = field(default_factory=dict)
    """The pixels, by key."""
    masks: dict = field(default_factory=dict)
    """How many there are, by key."""
    poses: list = field(default_factory=list)
    boxes: list = field(default_factory=list)
    classes: dict = field(default_factory=dict)
    """A number, a name or a list of them, by key."""
    texts: list = field(default_factory=list)
    sounds: dict = field(default_factory=dict)
    """How many samples there are, by key."""
    optional: tuple = ()
    """Keys that may fairly be shown as a picture, a mask, a sound or a class, or not at all."""


@dataclass(frozen=True)
class Steps:
    """A feature list of a SequenceExample."""

    values: list


@dataclass(frozen=True)
class Kind:
    name: str
    source: str
    """The repository and path. A file that the search gave without them is known by a string that it holds."""
    record: Callable
    """Makes the features and the Truth of one record from a Scene."""
    compression: str = ""

    def write(self, folder, count=RECORDS):
        """Returns the truth about each record."""
        import tensorflow as tf

        folder.mkdir(parents=True, exist_ok=True)
        truths = []
        with tf.io.TFRecordWriter(str(folder / "data.tfrecord"), self.compression) as writer:
            for number in range(count):
                features, truth = self.record(Scene(zlib.crc32(self.name.encode()), number, folder))
                writer.write(_example(tf.train, features).SerializeToString(deterministic=True))
                truths.append(truth)
        return truths


def read_in(source, compression=""):
    return lambda record: Kind(record.__name__.replace("_", "-"), source, record, compression)


def tensor(values, dtype=np.float32):
    import tensorflow as tf

    return tf.io.serialize_tensor(np.asarray(values, dtype)).numpy()


def raw(values, dtype=np.uint8):
    return np.asarray(values, dtype).tobytes()


def _example(train, features):
    plain = {key: _feature(train, each) for key, each in features.items() if not isinstance(each, Steps)}
    lists = {
        key: train.FeatureList(feature=[_feature(train, step) for step in each.values])
        for key, each in features.items()
        if isinstance(each, Steps)
    }
    if lists:
        return train.SequenceExample(context={"feature": plain}, feature_lists={"feature_list": lists})
    return train.Example(features={"feature": plain})


def _feature(train, value):
    values = [value] if isinstance(value, bytes | str) else value
    if isinstance(values, list) and isinstance(values[0], bytes | str):
        blobs = [each.encode() if isinstance(each, str) else each for each in values]
        return train.Feature(bytes_list=train.BytesList(value=blobs))
    numbers = np.ravel(values)
    if numbers.dtype.kind == "f":
        return train.Feature(float_list=train.FloatList(value=numbers.tolist()))
    return train.Feature(int64_list=train.Int64List(value=numbers.astype(np.int64).tolist()))
