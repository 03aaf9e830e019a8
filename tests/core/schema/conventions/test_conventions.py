"""Conventions of key names, and the files that lie beside the data."""

import json
import pickle
import zlib

import numpy as np
import pytest

from support.cli import studio_json
from support.data import bytes_feature, example, float_feature, image_file, photo, write_records
from support.unknown_files import samples_of
from tfrecord_studio.core.media.images import pixels_of
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.sampling import first_payloads
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

JPEG = image_file(photo(200, 100))
BOX = {
    f"image/object/bbox/{side}": value for side, value in {"xmin": 0.1, "ymin": 0.2, "xmax": 0.5, "ymax": 1.0}.items()
}


def first_sample(path):
    dataset = Dataset.open([path])
    return pickle.loads(pickle.dumps(Schema.of(dataset))).content(first_payloads(dataset.shards, Job())[0]).sample


def test_deeplab():
    blank = image_file(np.zeros((100, 200), np.uint8), "PNG")
    (sample,) = samples_of([{"image/encoded": JPEG, "image/segmentation/class/encoded": blank}])
    assert (len(sample.images), [mask.image for mask in sample.masks]) == (1, ["image/encoded"])


def test_hmmr_gives_each_frame_its_joints():
    xys = np.arange(3 * 2 * 14, dtype=float).reshape(3, 2, 14) + 1
    record = {"meta/N": 3, "image/encoded": [JPEG] * 3, "image/xys": xys.ravel(), "image/visibilities": [1] * 42}
    (sample,) = samples_of([record | {"image/face_pts": np.ones(45), "mosh/gt3ds": np.arange(126.0)}])
    assert [(pose.frame, pose.skeleton.name) for pose in sample.poses] == [(n, "cocoplus-19") for n in range(3)]
    assert np.array_equal(sample.poses[2].points[:14], xys[2].T)
    assert sample.poses_3d[1].points[0].tolist() == [42, 43, 44]


def test_media_sequence_boxes_follow_their_own_times():
    sides = {
        f"region/bbox/{side}": [value, value]
        for side, value in {"xmin": 0.1, "ymin": 0.2, "xmax": 0.5, "ymax": 1.0}.items()
    }
    lists = {"image/encoded": [JPEG] * 4, "image/timestamp": [0, 40, 80, 120], "region/timestamp": [41, 119], **sides}
    (sample,) = samples_of([example({"clip/label/index": 4}, lists | {"region/label/string": ["a", "b"]})])
    assert [(box.frame, box.label) for box in sample.boxes] == [(1, "a"), (3, "b")]
    assert [label.id for label in sample.labels] == [4]


def test_pairs_are_bgr():
    pixels, mask = photo(256, 192), bytes(192 * 256)
    (sample,) = samples_of(
        [{"img": pixels.tobytes(), "diff": bytes(pixels.size), "img_label": mask, "diff_label": mask}]
    )
    assert np.array_equal(pixels_of(next(each for each in sample.images if each.key == "img")), pixels[:, :, ::-1])
    assert {(each.picture.key, each.image) for each in sample.masks} == {("img_label", "img"), ("diff_label", "diff")}


def test_keys_that_first_have_values_in_a_later_record(tmp_path):
    mask = image_file(np.ones((100, 200), np.uint8), "PNG")
    early = {"image/encoded": JPEG, "image/object/mask": bytes_feature([])} | dict.fromkeys(BOX, float_feature([]))
    path = write_records(tmp_path / "a.tfrecord", [early] * 30 + [early | BOX | {"image/object/mask": mask, "q": JPEG}])
    document = studio_json("show", path, "--record", 30)
    assert [len(document[name]) for name in ("images", "masks", "boxes")] == [2, 1, 1]


def node(kind, **content):
    return {"pythonClassName": f"tensorflow_datasets.core.features.{kind}", **content}


def test_a_tfds_folder(tmp_path):
    def group(**features):
        return node("features_dict.FeaturesDict", featuresDict={"features": features})

    objects = group(bbox=node("b.BBoxFeature", boundingBox={}), label=node("c.ClassLabel", classLabel={}))
    table = {"shape": {"dimensions": ["2", "3"]}, "dtype": "float64", "encoding": "zlib"}
    features = group(
        image=node("i.Image", image={"dtype": "uint8"}),
        depth=node("i.Image", image={"dtype": "float32"}),
        objects=node("s.Sequence", sequence={"feature": objects}),
        table=node("t.Tensor", tensor=table),
    )
    (tmp_path / "features.json").write_text(json.dumps(features))
    (tmp_path / "objects-label.labels.txt").write_text("cat\ndog\n")
    depth = photo(20, 10, channels=1).astype("f4") / 7
    record = {"image": JPEG, "depth": image_file(depth.view(np.uint8), "PNG"), "objects/bbox": [0.2, 0.1, 1, 0.5]}
    record |= {"objects/label": 1, "table": zlib.compress(np.arange(6.0).tobytes())}
    write_records(tmp_path / "set-train.tfrecord-00000-of-00001", [record])
    sample = first_sample(tmp_path)
    assert [(box.xyxy, box.label) for box in sample.boxes] == [(pytest.approx((20, 20, 100, 100)), "dog")]
    assert np.array_equal(pixels_of(sample.images[0]), depth)
    assert sample.arrays["table"].tolist() == [[0, 1, 2], [3, 4, 5]]

    told = tmp_path / "told.json"
    told.write_text(json.dumps({"version": 1, "features": {"objects/bbox": {"class_names": {"1": "fox"}}}}))
    studio_json("export", tmp_path, "-o", tmp_path / "copy", "--overrides", told)
    copy = first_sample(tmp_path / "copy")
    assert [box.label for box in copy.boxes] == ["fox"] and np.array_equal(pixels_of(copy.images[0]), depth)


@pytest.mark.parametrize(
    ("name", "text", "labels", "expected"),
    [
        ("labels.txt", "cat\ndog\nowl\n", [1, 0], "dog"),
        ("labels.txt", "cat\ndog\nowl\n", [1, 3], "cat"),
        ("labels.txt", "1:cat\n2:dog\n", [1], "cat"),
        ("classes.json", '{"cat": 0, "dog": 1}', [1], "dog"),
        ("train_labels.csv", "id,label\n0,cat\n1,cat\n2,dog\n3,cat\n", [1], ""),
        ("labels.txt", "cat\ndog\n", [700, 800], ""),
        ("schema.pbtxt", 'feature {\n name: "label"\n}\n', [1], ""),
    ],
)
def test_class_names_beside_the_data(tmp_path, name, text, labels, expected):
    (tmp_path / name).write_text(text)
    path = write_records(tmp_path / "a.tfrecord", [{"image": JPEG, "class": label} for label in labels])
    assert [label.name for label in first_sample(path).labels] == [expected]


def test_names_in_the_record_win_over_a_label_map(tmp_path):
    (tmp_path / "map.pbtxt").write_text("item { id: 1 name: 'cat' }")
    record = {"image/encoded": JPEG, "image/object/class/label": 1, **BOX}
    assert first_sample(write_records(tmp_path / "a.record", [record])).boxes[0].label == "cat"
    named = record | {"image/object/class/text": "kitten"}
    assert first_sample(write_records(tmp_path / "b.record", [named])).boxes[0].label == "kitten"
