"""Build, add, and read a dataset as TensorFlow does."""

import json

from support.annotations import put
from support.cli import studio, studio_json
from support.data import photo
from tfrecord_studio.core.records.index import Fault

SPLIT = ("--split", "train=0.8,test=0.2")


def photos(root, name, numbers):
    for number in numbers:
        put(root / name / f"{number}.jpg", photo(12 + number % 50, 8, seed=number))


def build(kind, source, out, *options):
    return studio_json("build", kind, source, "-o", out, *options)


def append(out, *options):
    return studio_json("build", "-o", out, "--append", *options)


def refusal(out, *words):
    """The message, once it is sure that nothing was touched."""
    before = contents(out)
    outcome = studio("build", *words, "-o", out, "--append")
    assert outcome.status == 2 and contents(out) == before, outcome.out
    return outcome.err


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def payloads(tf, out, pattern="*.tfrecord", compression=""):
    files = sorted(tf.io.gfile.glob(str(out / pattern)))
    return [each for file in files for each in tf.compat.v1.io.tf_record_iterator(file, compression)]


def values(tf, out, *keys, pattern="*.tfrecord", compression=""):
    """For each record, the first value of each key."""

    def first(feature):
        value = getattr(feature, feature.WhichOneof("kind")).value[0]
        return value.decode() if isinstance(value, bytes) else value

    examples = map(tf.train.Example.FromString, payloads(tf, out, pattern, compression))
    rows = [tuple(first(each.features.feature[key]) for key in keys) for each in examples]
    return rows if keys[1:] else [row[0] for row in rows]


def names(tf, out, pattern="*.tfrecord", compression=""):
    return values(tf, out, "image/filename", pattern=pattern, compression=compression)


def file_faults(out):
    """The health check's findings about files, as opposed to those about the data."""
    findings = json.loads(studio("check", out, "--json").out)["findings"]
    return {finding["code"] for finding in findings} & set(Fault)
