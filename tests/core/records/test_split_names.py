import numpy as np
import pytest

from support.annotations import put, voc_xml
from support.catalog import classified, found_in
from support.data import write_records
from support.surreal import clip
from support.videos import write_video
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.formats.common.clips import split_of_list
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.split_names import is_training, split_in, split_named, split_order
from tfrecord_studio.core.run.jobs import Job

ENGLISH = ["train", "training", "trainval", "val", "valid", "validate", "validation", "test", "testing", "eval", "dev"]
NAMES = {word + end: word for word in [*ENGLISH, "minival"] for end in ("", "set", "_set", "Set")}
NAMES |= {word + end: word for word in ("训练", "验证", "测试") for end in ("", "集")}
NAMES |= {"test-dev": "test", "test_dev": "test", "TestDev": "test", "TRAIN": "train", "TrainVal": "trainval"}


def test_a_name_gives_one_split_whoever_asks(tmp_path):
    for number, (name, split) in enumerate(NAMES.items()):
        shard = write_records(tmp_path / str(number) / f"birds_{name}-0.tfrecord", [b"a"])
        in_folder = write_records(tmp_path / str(number) / name / "0.tfrecord", [b"a"])
        answers = {Dataset.open([each]).splits[0] for each in (shard, in_folder)}
        answers |= {
            split_in([f"instances_{name}2017.json"]),
            split_named(name),
            split_of_list(tmp_path / f"{name}.txt"),
        }
        assert answers == {split}, name


def test_splits_within_longer_names():
    names = ["instances_val2017.json", "myTestSet", "obj_train_data", "train_test", "contest", "valve", "settings"]
    assert [split_in([name]) for name in names] == ["val", "test", "train", "", "", "", ""]
    assert not any(map(split_named, names))
    assert split_in(["val", "train_test", "a.jpg"]) == "val"
    assert split_in(["test_run-train.tfrecord"], strict=True) == "train"


def test_a_word_within_the_name_of_a_dataset_or_a_class_is_no_split(tmp_path):
    names = {
        "BloodTest": "",
        "testdata": "",
        "模型训练": "",
        "口罩测试数据": "",
        "猫狗训练集": "训练",
        "猫狗_测试": "测试",
    }
    for name, split in names.items():
        assert Dataset.open([write_records(tmp_path / name / "a.tfrecord", [b"a"])]).splits == [split]
    for folder in ("FreightTrain/a", "FreightTrain/b", "PassengerTrain/a", "PassengerTrain/b"):
        put(tmp_path / "trains" / folder / "1.jpg")
    classes = scan_source(make_recipe("images", tmp_path / "trains"), Job()).classes
    assert list(classes.values()) == ["FreightTrain", "PassengerTrain"]


def test_what_splits_are_for():
    assert all(map(is_training, ["", "train", "Training", "trainval", "train2017", "train_aug", "训练集", "minitrain"]))
    assert not any(map(is_training, ["val", "test-dev", "验证", "unlisted", "trains"]))
    ordered = ["训练", "val", "验证集", "dev", "eval", "测试", "extra"]
    assert sorted(sorted(ordered), key=split_order) == ordered


@pytest.mark.parametrize(
    "names", [("trainset", "testset"), ("训练", "测试"), ("训练集", "验证集"), ("trainval", "测试")]
)
def test_a_picture_in_two_splits_is_a_leak(tmp_path, names):
    for name, seeds in zip(names, ([1, 2], [3, 2]), strict=True):
        write_records(tmp_path / f"{name}.tfrecord", [classified(seed, 0) for seed in seeds])
    assert found_in(tmp_path) == [("split-leak", 3)]


@pytest.mark.parametrize(("name", "minds"), [("trainset", True), ("训练集", True), ("测试集", False)])
def test_only_training_minds_sorted_classes(tmp_path, name, minds):
    write_records(tmp_path / f"{name}.tfrecord", [classified(number, number // 10) for number in range(30)])
    assert found_in(tmp_path) == ([("unshuffled", None)] if minds else [])


def write_split(kind, root, name):
    match kind:
        case "images":
            put(root / name / "cat/a.jpg")
        case "videos":
            put(root / f"{name}.txt", str(write_video(root / f"clips/{len(list(root.glob('*.txt')))}.mp4", 1)))
        case "surreal":
            clip(root, f"{name}/run0/01_01/01_01_c0001", frames=1)
        case "voc":
            put(root / f"JPEGImages/{name}.jpg")
            put(root / f"Annotations/{name}.xml", voc_xml(f"{name}.jpg", []))
            put(root / f"ImageSets/Main/{name}.txt", name)
            put(root / "ImageSets/Main/cat_val.txt", f"{name} 1")
        case "yolo":
            put(root / f"images/{name}/a.jpg")
            put(root / f"labels/{name}/a.txt", "0 .5 .5 .2 .2")
        case "arrays":
            np.savez(root / f"{name}.npz", **{f"x_{name}": np.zeros((1, 8, 8), np.uint8), f"y_{name}": [3]})


@pytest.mark.parametrize("names", [{"trainset": "train", "testset": "test"}, {"训练集": "训练", "验证集": "验证"}])
@pytest.mark.parametrize("kind", ["images", "videos", "surreal", "voc", "yolo", "arrays"])
def test_sources_know_the_same_names(tmp_path, kind, names):
    for name in names:
        write_split(kind, tmp_path, name)
    items = scan_source(make_recipe(kind, tmp_path), Job()).items
    # Image folders keep their own spelling.
    assert sorted(item.split for item in items) == sorted(names if kind == "images" else names.values())
    assert kind != "arrays" or [item.label for item in items] == [3, 3]
