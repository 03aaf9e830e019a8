"""Small annotated datasets, and what a build makes of them."""

import csv
import json

import numpy as np
from PIL import Image

from support.cli import studio
from support.data import photo
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema


def put(path, content=None, size=(100, 50), **saving):
    """Text, JSON, pixels or, with no content, a photo."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str | dict | list):
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    else:
        pixels = photo(*size, seed=len(list(path.parent.iterdir()))) if content is None else content
        (Image.fromarray(pixels) if isinstance(pixels, np.ndarray) else pixels).save(path, **saving)
    return path


def voc_xml(filename, objects, size=(100, 50)):
    boxes = "".join(
        f"<object><name>{name}</name><difficult>{int(name == 'owl')}</difficult><bndbox><xmin>{x0}</xmin>"
        f"<ymin>{y0}</ymin><xmax>{x1}</xmax><ymax>{y1}</ymax></bndbox></object>"
        for name, x0, y0, x1, y1 in objects
    )
    sizes = "<size><width>{}</width><height>{}</height></size>".format(*size)
    return f"<annotation><filename>{filename}</filename>{sizes}{boxes}</annotation>"


def coco(images, categories, size=(100, 50)):
    """`images` has each file's annotations."""
    listed = [{"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(images, 7)]
    flat = [{"image_id": n, **each} for n, annotations in enumerate(images.values(), 7) for each in annotations]
    return {"images": listed, "annotations": [{"id": n, **a} for n, a in enumerate(flat, 1)], "categories": categories}


class Built:
    def __init__(self, kind, source, folder, *options):
        outcome = studio("build", kind, source, "-o", folder, "--overwrite", "--json", *options)
        assert outcome.status == 0, outcome.err
        self.folder, self.warnings, self.result = folder, outcome.err, json.loads(outcome.out)
        self.splits = self.result["splits"]
        with open(folder / "rejected.csv", encoding="utf-8") as file:
            self.reasons = [f"{row['item']}: {row['reason']}" for row in csv.DictReader(file)]
        contents = contents_of(folder)
        self.samples = {each.sample.name: each.sample for each in contents}
        self.features = {each.sample.name: each.example.features for each in contents}

    def boxes(self, name):
        return [(box.label, *(round(each, 2) for each in box.xyxy)) for box in self.samples[name].boxes]

    def classes(self):
        return {box.label: box.class_id for sample in self.samples.values() for box in sample.boxes}


def contents_of(path):
    dataset = Dataset.open([path])
    dataset.index(Job())
    schema = Schema.of(dataset)
    return [schema.content(dataset.read(number).payload) for number in range(len(dataset))]
