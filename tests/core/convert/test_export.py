import base64
import csv
import gzip
import json
import shutil
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest

from support.catalog import detected
from support.cli import studio, studio_json
from support.conversions import face, packed, write_insightface, write_rec
from support.data import example, image_file, photo, write_records
from tfrecord_studio.core.convert import export as exporter
from tfrecord_studio.core.errors import Cancelled
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run import placement
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import Workers
from tfrecord_studio.core.schema.schema import Schema

TRAIN = [example({"label": number % 3, "n": number}) for number in range(40)]
TEST = [example({"label": number % 3, "n": number}) for number in range(40, 50)]


pytestmark = pytest.mark.usefixtures("no_worker_processes")


@pytest.fixture
def numbers(tmp_path):
    write_records(tmp_path / "in/train-0.tfrecord", TRAIN[:25])
    path = write_records(tmp_path / "in/train-1.tfrecord", TRAIN[25:])
    path.write_bytes(gzip.compress(path.read_bytes()))
    write_records(tmp_path / "in/test.tfrecord", TEST)
    return tmp_path / "in"


def shards(tf, result, compression=""):
    return {
        Path(file).name: [each.numpy() for each in tf.data.TFRecordDataset(file, compression)]
        for file in result["files"]
    }


def export(source, target, *options):
    folder = source.parent / f"out-{len(list(source.parent.iterdir()))}"
    return studio_json("export", source, "-o", folder, "--to", target, *options) | {"folder": folder}


def test_resharding_keeps_splits_order_and_bytes(tf, numbers):
    found = shards(tf, export(numbers, "tfrecord", "--shards", "2", "--compression", "zlib"), "ZLIB")
    assert list(found) == [f"{split}-0000{n}-of-00002.tfrecord" for split in ("train", "test") for n in (0, 1)]
    assert list(found.values()) == [TRAIN[:20], TRAIN[20:], TEST[:5], TEST[5:]]


def test_merging_follows_a_condition(tf, numbers):
    found = shards(tf, export(numbers, "tfrecord", "--merge", "--where", "label = 1"))
    assert found == {"data-00000-of-00001.tfrecord": (TRAIN + TEST)[1::3]}
    assert export(numbers, "csv", "--where", "label = 9")["written"] == 0


def test_a_shuffled_split_loses_nothing_and_is_the_same_in_workers(tf, numbers, monkeypatch):
    options = "--shuffle", "--split", "a=0.8,b=0.2"
    result = export(numbers, "tfrecord", *options)
    first, second = shards(tf, result).values()
    assert (len(first), len(second)) == (40, 10) and sorted(first + second) == sorted(TRAIN + TEST)
    assert first != [each for each in TRAIN + TEST if each in first]
    assert not [path for path in result["folder"].iterdir() if path.name.startswith(".")]
    assert shards(tf, export(numbers, "tfrecord", *options, "--seed", "1")) != shards(tf, result)
    monkeypatch.setattr(placement, "_SMALL_RECORDS", 1)
    assert shards(tf, export(numbers, "tfrecord", *options)) == shards(tf, result)


@pytest.mark.parametrize("target", ["images", "jsonl", "csv", "coco", "recordio"])
def test_every_format_is_the_same_from_workers(tmp_path, monkeypatch, target):
    for split, seeds in (("train", range(9)), ("test", range(9, 13))):
        write_records(tmp_path / f"in/{split}.tfrecord", map(detected, seeds))

    def files():
        result = export(tmp_path / "in", target)
        assert result["written"] == 13
        found = (path for path in result["folder"].rglob("*") if path.is_file())
        return {path.relative_to(result["folder"]): path.read_bytes() for path in found}

    alone, started = files(), []
    monkeypatch.setattr(exporter, "_ROWS_AN_ITEM", 2)
    monkeypatch.setattr(exporter, "executor_for", lambda *_: started.append(Workers(2)) or started[-1])
    assert files() == alone and started


def test_a_copy_keeps_its_own_skeleton_and_each_feature_s_classes(tmp_path):
    records = [{"img": image_file(photo()), "kp": [4.0, 8, 10, 20, 30, 9], "a": n, "b": 1 - n} for n in (0, 1)]
    source = write_records(tmp_path / "in/a.tfrecord", records)
    told = tmp_path / "told"
    told.mkdir()
    (told / "paws.json").write_text('{"joints": ["nose", "left paw", "right paw"], "bones": [[0, 1], [0, 2]]}')
    (told / "a.txt").write_text("cat\ndog\n")
    (told / "b.txt").write_text("day\nnight\n")
    features = {key: {"role": "label", "class_file": f"{key}.txt"} for key in "ab"}
    features["kp"] = {"role": "joints", "order": "xy", "image": "img", "skeleton_file": "paws.json"}
    (told / "o.json").write_text(json.dumps({"version": 1, "features": features}))
    copy = export(source, "tfrecord", "--overrides", told / "o.json")["folder"]
    shutil.rmtree(told)
    dataset = Dataset.open([copy])
    sample = Schema.of(dataset).content(example(records[0])).sample
    assert {label.origin.key: label.name for label in sample.labels} == {"a": "cat", "b": "night"}
    [skeleton] = (pose.skeleton for pose in sample.poses)
    assert (skeleton.joints, skeleton.bones) == (("nose", "left paw", "right paw"), ((0, 1), (0, 2)))


def test_a_folder_that_holds_anything_is_refused(numbers, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.catalog.scan.scan", lambda *_: pytest.fail("it scanned first"))
    before = sorted(numbers.iterdir())
    outcome = studio("export", numbers, "-o", numbers, "--to", "csv")
    assert outcome.status == 2 and "not empty" in outcome.err and sorted(numbers.iterdir()) == before


@pytest.mark.parametrize("target", ["tfrecord", "jsonl"])
def test_cancelling_leaves_nothing(numbers, tmp_path, target):
    job = Job(lambda update: update.progress.stage == "Writing" and job.cancel())
    with pytest.raises(Cancelled):
        exporter.export(Dataset.open([numbers]), Schema([]), tmp_path / "out", target, job)
    assert not (tmp_path / "out").exists()


def test_names_from_the_data_stay_inside_and_apart(tmp_path):
    names = [("../../up", "../../../x.jpg"), ("a/b", "x.jpg"), ("a:b", "x.jpg"), ("cat", "x.jpg"), ("cat", "X.png")]
    names += [("Cat", "C:\\x.jpg"), ("cat", "NUL.jpg"), ("猫" * 200, "猫" * 200), ("..", "..")]
    pictures = [image_file(photo(seed=seed)) for seed in range(len(names))]
    records = [
        {"image/encoded": data, "image/class/label": 0, "image/class/text": text, "image/filename": name}
        for data, (text, name) in zip(pictures, names, strict=True)
    ]
    result = export(write_records(tmp_path / "a.tfrecord", [*records, {"image/encoded": b""}]), "images")
    files = [Path(file) for file in result["files"]]
    assert [file.read_bytes() for file in files] == pictures and [each["record"] for each in result["lost"]] == [9]
    assert {file.resolve().parent.parent for file in files} == {result["folder"]}
    assert len({str(file).casefold() for file in files}) == 9 and len({str(f.parent).casefold() for f in files}) == 7
    assert [file.name for file in files[3:7]] == ["x.jpg", "X-2.jpg", "x.jpg", "_NUL.jpg"]


def test_tables_keep_every_digit_and_formulas_stay_text(tmp_path):
    picture, text = image_file(photo()), '=1+1,"é"\n\u2028'
    records = [
        {"id": 2**63 - 1, "=x": [0.1, float("nan")], "text": text, "image/encoded": picture},
        {"id": -(2**53) - 1, "=x": [-2.5], "text": b"\xff"},
    ]
    path = write_records(tmp_path / "a.tfrecord", records)
    first, second = map(json.loads, Path(export(path, "jsonl")["files"][0]).read_text("utf-8").splitlines())
    assert base64.b64decode(first.pop("image/encoded")["base64"]) == picture
    assert first == {"id": 2**63 - 1, "=x": [0.1, "NaN"], "text": text}
    assert second == {"id": -(2**53) - 1, "=x": [-2.5], "text": {"base64": "/w=="}}
    result = export(path, "csv")
    with open(result["files"][0], encoding="utf-8", newline="") as file:
        first, second = csv.DictReader(file)
    assert (result["folder"] / first.pop("image/encoded")).read_bytes() == picture
    assert first == {"id": "9223372036854775807", "'=x": '[0.1, "NaN"]', "text": f"'{text}"}
    assert (second["id"], second["image/encoded"]) == ("-9007199254740993", "")


def test_a_sequence_keeps_its_steps(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [example({"v": 1}, {"v": [[1, 2], [3]]})])
    assert json.loads(Path(export(path, "jsonl")["files"][0]).read_text()) == {"v": 1, "v (steps)": [[1, 2], [3]]}


def test_coco_keeps_boxes_keypoints_crowds_and_masks(tmp_path):
    masks = np.zeros((2, 4, 8), np.uint8)
    masks[0, :2, :2], masks[1, 1:3, 6] = 1, 1
    objects = {
        "bbox/xmin": [0, 0.5],
        "bbox/ymin": [0, 0.25],
        "bbox/xmax": [0.25, 1],
        "bbox/ymax": [0.5, 0.75],
        "class/label": [1, 18],
        "class/text": ["person", "dog"],
        "is_crowd": [0, 1],
        "keypoint/x": [0.125, 0.25, 0, 0],
        "keypoint/y": [0.25, 0.5, 0, 0],
        "keypoint/visibility": [2, 1, 0, 0],
        "keypoint/text": ["nose", "tail"] * 2,
        "mask": [image_file(mask, "PNG") for mask in masks],
    }
    picture = {"image/encoded": image_file(photo(8, 4)), "image/filename": "a.jpg"}
    full = picture | {"image/source_id": "139"} | {f"image/object/{key}": value for key, value in objects.items()}
    result = export(write_records(tmp_path / "a.tfrecord", [full, picture]), "coco")
    coco = json.loads((result["folder"] / "annotations.json").read_text())
    assert [(each["id"], each["file_name"], each["width"]) for each in coco["images"]] == [
        (139, "a.jpg", 8),
        (1, "a-2.jpg", 8),
    ]
    assert (result["folder"] / "a.jpg").read_bytes() == picture["image/encoded"]
    categories = [(each["id"], each["name"], each.get("keypoints")) for each in coco["categories"]]
    assert categories == [(1, "person", ["nose", "tail"]), (18, "dog", None)]
    keys = "image_id", "category_id", "bbox", "iscrowd", "area", "keypoints", "segmentation"
    assert [[each[key] for key in keys] for each in coco["annotations"]] == [
        [139, 1, [0, 0, 2, 2], 0, 4, [1, 1, 2, 2, 2, 1], {"size": [4, 8], "counts": [0, 2, 2, 2, 26]}],
        [139, 18, [4, 1, 4, 2], 1, 2, [0] * 6, {"size": [4, 8], "counts": [25, 2, 5]}],
    ]


def test_coco_says_that_it_has_no_place_for_the_class_of_an_image(tmp_path):
    path = write_records(tmp_path / "in/a.tfrecord", [{"image": image_file(photo()), "label": 1}])
    assert "1 classes of whole images were left out" in studio("export", path, "-o", tmp_path / "o", "--to", "coco").err


@pytest.mark.parametrize("labels", [[3, 0, 1], [[3, 1], [0, 1], [1, 0]], [0.5, 1, 2], [[2, 5, 1, 0, 0, 0.5, 1]] * 3])
def test_recordio_comes_back_byte_for_byte(tmp_path, labels):
    path = write_rec(tmp_path / "in/train.rec", [packed(n, label, face(n)) for n, label in enumerate(labels)])
    studio_json("build", "recordio", path, "-o", tmp_path / "records", "--no-shuffle")
    rec, index = map(Path, export(tmp_path / "records", "recordio")["files"])
    assert rec.read_bytes() == path.read_bytes() and index.read_text() == path.with_suffix(".idx").read_text()


def test_raw_pixels_keep_their_meaning_through_a_copy(tmp_path):
    faces = write_insightface(tmp_path / "faces", identities=2, each=1)
    options = "--encoding", "raw", "--bgr", "--no-shuffle"
    studio_json("build", "recordio", tmp_path / "faces", "-o", tmp_path / "records", *options)
    copy = export(tmp_path / "records", "tfrecord")["folder"]
    for file, (data, label) in zip(export(copy, "images")["files"], faces, strict=True):
        assert np.array_equal(cv2.imread(file), cv2.imdecode(np.frombuffer(data, np.uint8), 1))
        assert Path(file).parent.name == str(label)
    assert (export(copy, "recordio")["folder"] / "property").read_text() == "2,16,16\n"


def test_a_copy_of_foreign_records_reads_as_the_original(tmp_path):
    pictures = [photo(32, 24, seed=seed) for seed in range(3)]
    path = write_records(tmp_path / "in/a.tfrecord", [{"blob": each.tobytes()} for each in pictures])
    dataset = Dataset.open([path])
    meaning = {"role": "image", "storage": "raw", "dtype": "uint8", "shape": [24, 32, 3], "bgr": True}
    exporter.repair(dataset, Schema.of(dataset, overrides={"blob": meaning}), tmp_path / "copy", Job())
    assert np.array_equal([cv2.imread(file) for file in export(tmp_path / "copy", "images")["files"]], pictures)


def test_a_label_that_float32_would_round_is_listed(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"image_raw": face(1), "label": n} for n in (2**24 + 1, 2**24)])
    result = export(path, "recordio")
    assert result["written"] == 1 and "rounded" in result["lost"][0]["reason"]
    assert struct.unpack_from("<f", Path(result["files"][0]).read_bytes(), 12) == (2**24,)
