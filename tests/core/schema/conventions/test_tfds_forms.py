import json
import zlib

import numpy as np
import pytest

from support.cli import studio_json
from support.data import image_file, photo, write_records
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

CLASSES = {"image": "Image", "classLabel": "ClassLabel", "boundingBox": "BBoxFeature", "text": "Text"}


def tensor(shape, dtype, encoding="none"):
    return "tensor", {"shape": shape, "dtype": dtype, "encoding": encoding}


def sequence(feature):
    return "sequence", {"feature": feature}


def described(feature, form):
    """`message` is today's form, `json` that of TFDS 4.0 to 4.4, and `text` and `dict` are those of 4.5."""
    key, content = ("featuresDict", feature) if isinstance(feature, dict) else feature
    name = f"tensorflow_datasets.core.features.module.{CLASSES.get(key, key[0].upper() + key[1:])}"
    inner = "json" if form == "json" else "message"
    if key == "featuresDict":
        content = {name: described(child, inner) for name, child in content.items()}
        content = content if form == "json" else {"features": content}
    elif key == "sequence":
        content = {"feature": described(content["feature"], inner), "length": None if form == "json" else "-1"}
    elif key == "tensor" and form != "json":
        content = content | {"shape": {"dimensions": [str(size or -1) for size in content["shape"]]}}
    if form == "message":
        return {"pythonClassName": name, key: content}
    proto = {} if form == "json" else {"proto_cls": "tensorflow_datasets.FeaturesDict"}
    return {"type": name, "content": json.dumps(content) if form == "text" else content, **proto}


def sample_of(folder, features, record, form):
    (folder / "features.json").write_text(json.dumps(described(features, form)))
    write_records(folder / "set-train.tfrecord-00000-of-00001", [record])
    (dataset := Dataset.open([folder])).shards[0].scan(Job())
    return Schema.of(dataset).content_of(dataset.read(0)).sample


FORMS = pytest.mark.parametrize("form", ["message", "json", "text", "dict"])


@FORMS
def test_tensors_have_the_declared_type_and_shape(tmp_path, form):
    grid = np.arange(6, dtype=np.int16).reshape(2, 3)
    cases = {
        "features": (tensor([2], "bool"), [1, 0], np.array([True, False])),
        "large": (tensor([2], "uint64"), [1, -1], np.array([1, 2**64 - 1], np.uint64)),
        "gaps": (tensor([2], "float64"), [0.5, np.nan], np.array([0.5, np.nan])),
        "count": (tensor([], "int32"), 7, np.int32(7)),
        "exact": (tensor([], "float64", "bytes"), np.float64(0.1).tobytes(), np.float64(0.1)),
        "rows": (tensor([None, 3], "int16", "zlib"), zlib.compress(grid.tobytes()), grid),
        "once": (sequence(tensor([2, 3], "int16", "bytes")), [grid.tobytes()], grid[None]),
        "column": (sequence(tensor([1], "int16", "bytes")), [b"\1\0", b"\2\0"], np.int16([[1], [2]])),
        "done": (sequence(tensor([], "bool")), [0, 1], np.array([False, True])),
        "free/value": (sequence(tensor([None, None], "int16", "bytes")), [grid.tobytes()] * 2, np.stack([grid] * 2)),
        "deep/ragged_flat_values": (sequence(sequence(tensor([3], "int16"))), grid.ravel(), grid),
    }
    features = {key.partition("/")[0]: feature for key, (feature, _, _) in cases.items()}
    record = {key: stored for key, (_, stored, _) in cases.items()} | {"free/shape": [2, 3, 2, 3]}
    sample = sample_of(tmp_path, features, record, form)
    assert not sample.problems
    for key, (_, _, expected) in cases.items():
        np.testing.assert_array_equal(sample.arrays[key], expected, key, strict=True)


@FORMS
def test_images_labels_boxes_and_text(tmp_path, form):
    objects = sequence({"bbox": ("boundingBox", {}), "label": ("classLabel", {})})
    features = {"image": ("image", {}), "scene": ("classLabel", {}), "objects": objects, "caption": ("text", {})}
    (tmp_path / "scene.labels.txt").write_text("park\nstreet\n")
    (tmp_path / "objects-label.labels.txt").write_text("cat\ndog\n")
    record = {"image": image_file(photo(200, 100)), "scene": 1, "caption": "a dog in a street"}
    sample = sample_of(tmp_path, features, record | {"objects/bbox": [0.2, 0.1, 1, 0.5], "objects/label": 1}, form)
    assert [(box.xyxy, box.label) for box in sample.boxes] == [(pytest.approx((20, 20, 100, 100)), "dog")]
    assert "street" in [label.name for label in sample.labels] and sample.texts["caption"] == ("a dog in a street",)


def test_the_tensors_of_a_stranger(corpus):
    shown = studio_json("show", corpus / "cases/strangers/tfds-4.5-tensors")
    assert {each["key"]: (each["dtype"], *each["shape"]) for each in shown["arrays"]} == {
        "bo": ("bool", 3),
        "by": ("int16", 2, 3),
        "dyn/value": ("float64", 3, 2, 2),
        "plain": ("float64", 2, 3),
        "s": ("float32",),
        "sc": ("float64",),
        "seqz": ("float32", 3, 2),
        "u64": ("uint64", 2),
        "z": ("float32", 4, 5),
    }
