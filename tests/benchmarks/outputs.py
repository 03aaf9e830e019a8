"""What the contenders made, looked at outside their time: a quick wrong answer must not count."""

import statistics
import zlib
from itertools import islice

import cv2
import numpy as np

from tfrecord_studio.core.convert.planner import plan_build
from tfrecord_studio.core.convert.recipe import read_recipe
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.records.record_set import RecordSet
from tfrecord_studio.core.run.jobs import Job

from .measure import measure

_COMPARED = 200


def _records(out):
    dataset = Dataset.open(sorted(out.rglob("*.tfrecord")))
    dataset.index(Job())
    return (parse(payload).features for payload in RecordSet.of(dataset, range(len(dataset))).payloads())


def images_and_labels(out):
    """The same for the same records in any order."""
    return sum(zlib.crc32(each["image_raw"].blobs[0], int(each["label"].numbers[0])) for each in _records(out))


def count_masks(out):
    return sum(len(each["image/object/mask"]) for each in _records(out))


def median_psnr(out):
    """Of our first resized records, each against its own file, fully decoded and resized by area."""
    recipe = read_recipe(out / "built/recipe.toml")[0]
    decibels = []
    for item, features in islice(
        zip(plan_build(recipe, Job()).plan.shards[0].items, _records(out), strict=False), _COMPARED
    ):
        whole = cv2.imdecode(np.fromfile(recipe.source / item.name, np.uint8), cv2.IMREAD_COLOR_RGB)
        written = np.frombuffer(features["image_raw"].blobs[0], np.uint8).reshape(224, 224, 3)
        decibels.append(cv2.PSNR(written, cv2.resize(whole, (224, 224), interpolation=cv2.INTER_AREA)))
    return statistics.median(decibels)


def require_damage_is_found(source, folder):
    """Our side of `verify`, on the same file with one bit changed three quarters of the way in."""
    data, spoilt = bytearray(source.read_bytes()), folder / "spoilt"
    data[len(data) * 3 // 4] ^= 1
    try:
        spoilt.write_bytes(data)
        sound, found = (measure("ours.verify", each, folder).result for each in (source, spoilt))
    finally:
        spoilt.unlink()
    if found != sound - 1:
        raise RuntimeError(f"verify: {found} records are sound with a bit changed, and {sound} without")
