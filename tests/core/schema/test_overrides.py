import json
import pickle
import random

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.data import example, image_file, photo, write_records
from support.unknown_files import npy_bytes, samples_of, tensor_bytes
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.schema.overrides import read_overrides, remember, remembered, write_overrides
from tfrecord_studio.core.schema.schema import Schema
from tfrecord_studio.core.schema.spec import DTYPES, Order, Part, Role, Storage, Units, Wrapping

RECORD = {"pic": photo(64, 48).tobytes(), "q": [4.0, 8, 10, 20], "label": 1}


@pytest.fixture
def path(tmp_path):
    return write_records(tmp_path / "data" / "train-00000-of-00002", [RECORD])


def saved(folder, features):
    (folder / "o.json").write_text(json.dumps({"version": 1, "features": features}))
    return folder / "o.json"


def test_overrides_drive_show(path, tmp_path):
    (tmp_path / "names.txt").write_text("cat\ndog\n")
    features = {
        "pic": {"shape": [96, 96, 1]},
        "q": {"role": "boxes", "order": "xywh"},
        "label": {"class_file": "names.txt", "first_class": 1},
    }
    document = studio_json("show", path, "--overrides", saved(tmp_path, features))
    assert [(each["width"], each["channels"]) for each in document["images"]] == [(96, 1)]
    assert (document["boxes"][0]["xyxy"], document["labels"][0]["name"]) == ([4, 8, 14, 28], "cat")


@pytest.mark.parametrize(
    "table",
    [
        {"joints": ["head", "tail"], "bones": [[0, 1]]},
        {"categories": [{"keypoints": ["a", "b"], "skeleton": [[1, 2]]}]},
    ],
)
def test_own_skeleton(tmp_path, table):
    (tmp_path / "fish.json").write_text(json.dumps(table))
    fields = {"role": "joints", "order": "yx", "skeleton_file": str(tmp_path / "fish.json")}
    (pose,) = samples_of([RECORD], overrides={"q": fields})[0].poses
    assert (pose.skeleton.name, pose.skeleton.bones, pose.points.tolist()) == ("fish", ((0, 1),), [[8, 4], [20, 10]])


def test_saying_image_is_enough_for_noise():
    noise = np.random.default_rng(0).bytes(32 * 32)
    (picture,) = samples_of([{"q": noise}], overrides={"q": {"role": "image"}})[0].images
    assert picture.array.tobytes() == noise


@pytest.mark.parametrize(
    ("features", "named"),
    [
        ({"pic": {"dtype": "object"}}, "dtype"),
        ({"pic": {"shape": "48x64"}}, "shape"),
        ({"pic": {"bgr": "false"}}, "true or false"),
        ({"pic": {"colour": 1}}, "colour"),
        ({"q": {"skeleton": "coco"}}, "coco-17"),
        ({"label": {"class_file": "gone.txt"}}, "gone.txt"),
        ([], "not an overrides file"),
    ],
)
def test_a_bad_file_is_refused_by_name(path, tmp_path, features, named):
    outcome = studio("show", path, "--overrides", saved(tmp_path, features))
    assert outcome.status == 2 and named in outcome.err


def test_an_unknown_key_is_warned_of(path, tmp_path):
    assert "'pik'" in studio("show", path, "--overrides", saved(tmp_path, {"pik": {"bgr": True}})).err


def test_remembered_for_the_dataset_and_its_shards_only(path):
    sibling = write_records(path.with_name("train-00001-of-00002"), [RECORD])
    other = write_records(path.with_name("other.tfrecord"), [RECORD])
    before = Schema.of(Dataset.open([path])).fingerprint
    remember(Dataset.open([path]), {"pic": {"shape": [96, 96]}, "label": {"class_file": str(path.with_name("gone"))}})
    assert studio_json("show", sibling)["images"][0]["width"] == 96
    assert "gone" in studio("show", sibling).err
    assert remembered(Dataset.open([other])) == {}
    changed = Schema.of(Dataset.open([path]))
    assert before != changed.fingerprint == pickle.loads(pickle.dumps(changed)).fingerprint
    assert Schema.of(Dataset.open([path]), overrides={}).fingerprint == before


def test_a_saved_file_moves_with_its_folder(tmp_path):
    (tmp_path / "a").mkdir()
    write_overrides(tmp_path / "a" / "o.json", {"label": {"class_file": str(tmp_path / "a" / "names.txt")}})
    (tmp_path / "a").rename(tmp_path / "b")
    assert read_overrides(tmp_path / "b" / "o.json") == {"label": {"class_file": str(tmp_path / "b" / "names.txt")}}


def test_any_override_of_any_feature_gives_a_sample():
    values = [photo(16, 16).tobytes(), image_file(photo(16, 16)), "text", b"", 3, [np.nan, 1.5, np.inf, -2], [0] * 68]
    values += [tensor_bytes(np.ones((2, 3), "f4")), npy_bytes(np.array(2j)), [b"abcd", b"abcdefgh"], -4]
    choices = {
        "storage": list(Storage),
        "wrapping": list(Wrapping),
        "dtype": DTYPES,
        "shape": [[], [-1], [2, 2], [16, -1, 3], [1, 1, 1, 1, -1]],
        "order": list(Order),
        "units": list(Units),
        "skeleton": ["coco-17", "points"],
        "image": ["a", "b", "gone"],
        "parts": [{part: "b"} for part in Part],
        **{name: [True] for name in ("channels_first", "planar", "per_frame", "instances", "one_hot", "bgr")},
    }
    chance = random.Random(0)
    outcomes = set()
    for _ in range(500):
        record = {"a": chance.choice(values), "b": chance.choice(values)}
        payload = example(record) if chance.random() < 0.7 else example({}, {k: [v, v] for k, v in record.items()})
        fields = {name: chance.choice(choices[name]) for name in chance.sample(list(choices), 3)}
        (sample,) = samples_of([payload], overrides={"a": fields | {"role": chance.choice(list(Role))}})
        outcomes.add(bool(sample.problems))
    assert outcomes == {False, True}
