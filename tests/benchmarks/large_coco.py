"""A COCO set of the size and form of train2017."""

import json
import os

import numpy as np

from .data import jpeg, photo

IMAGES, ANNOTATIONS, CLASSES = 118_000, 860_000, 80
_WIDTH, _HEIGHT = 64, 48
_LINKS = 1000


def _annotation(random, number, image):
    """The pictures are a tenth of COCO's size, so that their masks are quick to draw. The numbers are as long."""
    x, y = random.uniform((11, 11), (_WIDTH - 22, _HEIGHT - 22)).round(2).tolist()
    polygons = [
        (random.uniform(0, 20, (corners, 2)) + np.array([x, y])).round(2).ravel().tolist()
        for corners in random.integers(4, 51, 1 + (number % 8 == 0))
    ]
    crowd = {"counts": [7] * 400 + [_WIDTH * _HEIGHT - 2800], "size": [_HEIGHT, _WIDTH]}
    return {
        "segmentation": polygons if number % 90 else crowd,
        "area": random.uniform(10, 400),
        "iscrowd": int(not number % 90),
        "image_id": image,
        "bbox": [x, y, 20.0, 20.0],
        "category_id": 1 + number % CLASSES,
        "id": number,
    }


def make(path, images=IMAGES, annotations=ANNOTATIONS):
    """As in COCO, the annotations are in no order of images, and the categories come last."""
    random, folder = np.random.default_rng(0), path / "train2017"
    folder.mkdir(parents=True)
    names = [f"{number:012d}.jpg" for number in range(images)]
    for number, name in enumerate(names):
        if number % _LINKS:
            os.link(folder / names[number - number % _LINKS], folder / name)
        else:
            (folder / name).write_bytes(jpeg(photo(_WIDTH, _HEIGHT, number), 80))
    listed = [
        {"license": 1, "file_name": name, "coco_url": f"http://images.invalid/train2017/{name}", "height": _HEIGHT}
        | {"width": _WIDTH, "date_captured": "2013-11-14 11:18:45", "flickr_url": f"http://farm.invalid/{name * 2}"}
        | {"id": number}
        for number, name in enumerate(names)
    ]
    categories = [{"id": number, "name": f"class {number}"} for number in range(1, CLASSES + 1)]
    (path / "annotations").mkdir()
    with open(path / "annotations/instances_train2017.json", "w") as file:
        file.write(f'{{"images": {json.dumps(listed)}, "annotations": [')
        for number, image in enumerate(random.integers(images, size=annotations).tolist()):
            file.write(("," if number else "") + json.dumps(_annotation(random, number, image)))
        file.write(f'], "categories": {json.dumps(categories)}}}')
