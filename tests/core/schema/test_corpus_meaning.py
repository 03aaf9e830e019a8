"""What `show --json` must say about real files of other projects."""

import json

import pytest

from support.cli import studio_json
from support.unknown_files import samples_of
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.sampling import first_payloads
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema


def show(corpus, path, record=0, *more):
    return studio_json("show", corpus / path, "--record", record, *more)


def sizes(document):
    return [(each["width"], each["height"], each["channels"], each["dtype"]) for each in document["images"]]


@pytest.mark.parametrize(
    ("path", "images", "masks"),
    [
        ("records/cifar10-png", [(32, 32, 3, "uint8")], 0),
        ("records/jpeg-in-image-raw", [(320, 216, 3, "uint8")], 0),
        ("records/slim-inception", [(512, 512, 3, "uint8")], 0),
        ("records/mnist-floats", [(28, 28, 1, "float32")], 0),
        ("records/raw-base64-tfrecorder", [(800, 600, 3, "uint8")], 0),
        ("records/raw-float32-deepconsensus", [(100, 85, 1, "float32")], 0),
        ("records/tfds-rlds-bridge", [(64, 64, 3, "uint8")] * 40, 0),
        ("made/pairs-raw.tfrecords", [(256, 192, 3, "uint8")] * 2, 2),
        ("made/faces-jpeg.tfrecords", [(112, 112, 3, "uint8")], 0),
        ("made/faces-raw.tfrecords", [(112, 112, 3, "uint8")], 0),
        ("made/webface.tfrecord", [(112, 112, 3, "uint8")], 0),
        ("made/digits-uint8.tfrecords", [(28, 28, 1, "uint8")], 0),
        ("made/digits-float32.tfrecords", [(28, 28, 1, "float32")], 0),
        ("made/serialized-tensor.tfrecord", [(48, 32, 3, "float32")], 0),
        *((f"records/{name}", [], 0) for name in ("zlib-baskerville", "seq-audioset", "seq-tfx", "text-squad")),
        *((f"records/{name}", [], 0) for name in ("tab-penguin", "tab-taxi", "ranking-elwc", "nucleus", "tfevents")),
    ],
)
def test_pictures_and_nothing_else(corpus, path, images, masks):
    document = show(corpus, path)
    assert (sizes(document), len(document["masks"])) == (images, masks)
    assert document["boxes"] == document["skeletons"] == document["problems"] == []


def test_single_digits_with_no_size(corpus):
    dataset = Dataset.open([corpus / "made/digits-uint8.tfrecords"])
    digits = [sample.images[0].array for sample in samples_of(first_payloads(dataset.shards, Job()))]
    shapes = [[each.array.shape for each in samples_of([{"q": digit.tobytes()}])[0].images] for digit in digits]
    assert shapes.count([(28, 28, 1)]) >= 0.95 * len(digits), shapes


def test_detection_files(corpus):
    assert [box["label"] for box in show(corpus, "records/od-raccoon")["boxes"]] == ["raccoon"]
    assert sum(len(show(corpus, "records/od-masks", number)["masks"]) for number in range(32)) == 49
    assert show(corpus, "records/od-datumaro/test.tfrecord")["boxes"] == []
    empty = show(corpus, "records/od-roboflow")
    assert empty["boxes"] and "empty" in empty["problems"][0]["message"]


def test_poses(corpus):
    assert [each["name"] for each in show(corpus, "made/pose-hmr.tfrecord")["skeletons"]] == ["cocoplus-19"]
    people = show(corpus, "made/pose-detection.record")
    assert [each["name"] for each in people["skeletons"]] == ["coco-17"] * len(people["boxes"])


def test_the_box_moves_with_the_frames(corpus):
    document = show(corpus, "made/video-sequence.tfrecord")
    assert sizes(document) == [(160, 120, 3, "uint8")] * 12
    assert [(box["frame"], round(box["xyxy"][0])) for box in document["boxes"]] == [(n, 8 * n) for n in range(12)]


def test_class_names_beside_the_data(corpus):
    audioset = show(corpus, "records/seq-audioset")
    assert audioset["arrays"] == [{"key": "audio_embedding", "shape": [10, 128], "dtype": "uint8"}]
    row = (corpus / "records/seq-audioset/class_labels_indices.csv").read_text().splitlines()[400]
    assert row.startswith("399,") and row.endswith(f'"{audioset["labels"][0]["name"]}"')
    specs = Schema.of(Dataset.open([corpus / "records/slim-inception"])).specs
    assert [each.class_names for each in specs if each.class_names] == [{1: "steak", 2: "sushi"}]


def test_only_the_pairs_layout_is_bgr(corpus):
    def orders(name):
        return [each.bgr for each in Schema.of(Dataset.open([corpus / name])).specs if each.role == "image"]

    assert (orders("made/pairs-raw.tfrecords"), orders("made/faces-raw.tfrecords")) == ([True, True], [False])


def test_the_user_sets_the_shape_of_a_table(corpus, tmp_path):
    file = tmp_path / "overrides.json"
    file.write_text(json.dumps({"version": 1, "features": {"target": {"dtype": "float16", "shape": [2048, 74]}}}))
    arrays = show(corpus, "records/zlib-baskerville", 0, "--overrides", file)["arrays"]
    assert {"key": "target", "shape": [2048, 74], "dtype": "float16"} in arrays
