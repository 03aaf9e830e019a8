"""Scan and check small datasets inside the test's process."""

from support.data import image_file, photo
from tfrecord_studio.core.audit.health import check_health
from tfrecord_studio.core.catalog.scan import scan
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

BOX = "image/object/bbox/"


def catalog_of(*paths, job=None):
    dataset = Dataset.open(paths)
    return scan(dataset, Schema.of(dataset), job or Job())


def health_of(*paths):
    dataset = Dataset.open(paths)
    return check_health(dataset, Schema.of(dataset), Job())


def found_in(*paths):
    return [(str(each.code), each.number) for each in health_of(*paths).findings]


def picture(seed, width=40, height=30):
    return {
        "image/encoded": image_file(photo(width, height, seed)),
        "image/format": "jpeg",
        "image/width": width,
        "image/height": height,
    }


def classified(seed, label, width=40):
    return picture(seed, width) | {"image/class/label": label, "image/class/text": ["cat", "dog", "emu"][label]}


def detected(seed):
    return picture(seed) | {
        BOX + "xmin": [0.1, 0.5],
        BOX + "ymin": [0.0, 0.4],
        BOX + "xmax": [0.4, 1.0],
        BOX + "ymax": [0.6, 0.9],
        "image/object/class/label": [1, 2],
        "image/object/class/text": ["petal", "leaf"],
    }
