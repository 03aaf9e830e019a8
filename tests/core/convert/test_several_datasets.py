"""Builds that are opened together each keep their own manifest."""

import json
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest

from support.annotations import coco, put
from support.catalog import picture
from support.cli import studio, studio_json
from support.conversions import parse_all, recordio_labels
from support.data import write_records

pytestmark = pytest.mark.usefixtures("no_worker_processes")
RED = np.full((8, 8, 3), (200, 10, 30), np.uint8)
MASK = "image/segmentation/class/encoded"


def built(folder, kind, *options):
    studio_json("build", kind, folder, "-o", folder.with_name(f"{folder.name}-built"), *options)
    return folder.with_name(f"{folder.name}-built")


def classified(folder, classes, *options):
    for name in classes:
        for number in range(2):
            put(folder / name / f"{name}{number}.png", RED)
    return built(folder, "images", *options)


def shards(folder):
    return sorted(folder.glob("*.tfrecord"))


@pytest.fixture
def clashing(tmp_path):
    return classified(tmp_path / "a", ["cat", "dog"]), classified(tmp_path / "b", ["ant", "cat"])


def test_image_folders_go_by_each_dataset_s_own_names(tmp_path, clashing):
    studio_json("export", *clashing, "--to", "images", "-o", tmp_path / "out")
    files = list((tmp_path / "out").rglob("*.png"))
    assert len(files) == 8 and all(file.name.startswith(file.parent.name) for file in files)


def test_so_do_those_of_records_that_hold_only_numbers(tmp_path):
    minimal = "--layout", "minimal"
    both = classified(tmp_path / "a", ["cat", "dog"], *minimal), classified(tmp_path / "b", ["ant", "cat"], *minimal)
    files = studio_json("export", *both, "--to", "images", "-o", tmp_path / "out")["files"]
    assert Counter(Path(each).parent.name for each in files) == {"cat": 4, "dog": 2, "ant": 2}


@pytest.mark.parametrize(
    "command", ["export", "export --to recordio", "export --to csv", "repair", "loader --for torch"]
)
def test_class_numbers_that_clash_are_refused_with_the_cause(tmp_path, clashing, command):
    outcome = studio(*command.split(), *clashing, *(["-o", tmp_path / "out"] * ("loader" not in command)))
    assert outcome.status == 2 and "class 0 is 'cat'" in outcome.err and "'ant'" in outcome.err
    assert not (tmp_path / "out").exists()


def test_those_who_only_look_are_warned(clashing):
    outcome = studio("stats", *clashing)
    assert outcome.status == 0 and "class 0 is 'cat'" in outcome.err
    assert studio_json("show", *clashing, "--record", "4")["labels"][0]["name"] in ("ant", "cat")


@pytest.mark.parametrize("options", [[], ["--shuffle", "--merge"]])
def test_renumbering_keeps_the_first_numbers_and_joins_by_name(tmp_path, tf, options):
    packed = ["--compression", "gzip"]
    both = classified(tmp_path / "a", ["cat", "dog"], *packed), classified(tmp_path / "b", ["ant", "cat"], *packed)
    outcome = studio("export", *both, "--renumber-classes", "-o", tmp_path / "out", *options)
    assert "ant from 0 to 2, cat from 1 to 0" in outcome.err
    spec = {
        "image/class/label": tf.io.FixedLenFeature([], tf.int64),
        "image/filename": tf.io.FixedLenFeature([], tf.string),
    }
    records = parse_all(tf, shards(tmp_path / "out"), spec)
    assert len(records) == 8
    assert {(each["image/filename"][:3], each["image/class/label"]) for each in records} == {
        (b"cat", 0),
        (b"dog", 1),
        (b"ant", 2),
    }
    assert (tmp_path / "out" / "labels.txt").read_text().split() == ["0:cat", "1:dog", "2:ant"]
    assert "label-conflict" not in studio("check", tmp_path / "out").out


def test_records_of_one_dataset_need_no_renumbering(tmp_path, clashing):
    studio_json("export", *clashing, "--where", "record >= 4", "-o", tmp_path / "out")
    assert (tmp_path / "out" / "labels.txt").read_text().split() == ["0:ant", "1:cat"]


def test_boxes_are_renumbered_in_coco(tmp_path):
    both = []
    for name in ("cat", "ant"):
        put(tmp_path / name / f"{name}.jpg")
        boxes = {f"{name}.jpg": [{"category_id": 1, "bbox": [1, 2, 30, 20]}]}
        put(tmp_path / name / "a.json", coco(boxes, [{"id": 1, "name": name}]))
        both.append(built(tmp_path / name, "coco"))
    result = studio_json("export", *both, "--to", "coco", "--renumber-classes", "-o", tmp_path / "out")
    document = json.loads((tmp_path / "out" / result["files"][0]).read_text())
    names = {each["id"]: each["name"] for each in document["categories"]}
    files = {each["id"]: each["file_name"] for each in document["images"]}
    assert sorted(names) == [1, 2]
    studio_json("export", *both, "--renumber-classes", "-o", tmp_path / "copy")
    label_map = "".join((tmp_path / "copy" / "label_map.pbtxt").read_text().split())
    assert label_map == 'item{id:1name:"cat"}item{id:2name:"ant"}'
    assert [names[each["category_id"]] + ".jpg" == files[each["image_id"]] for each in document["annotations"]] == [
        True
    ] * 2


def test_the_pixels_of_masks_are_renumbered(tmp_path, tf):
    both = []
    for name in ("a", "b"):
        put(tmp_path / name / "images" / f"{name}.jpg", size=(3, 1))
        put(tmp_path / name / "masks" / f"{name}.png", np.array([[0, 1, 255]], np.uint8))
        put(tmp_path / name / "classes.txt", f"void\n{name}{name}")
        both.append(built(tmp_path / name, "masks", "--mask-values", "ids"))
    assert studio("export", *both, "--to", "images", "-o", tmp_path / "out").status == 2
    studio_json("export", *both, "--renumber-classes", "-o", tmp_path / "out")
    records = parse_all(tf, shards(tmp_path / "out"), {MASK: tf.io.FixedLenFeature([], tf.string)})
    assert [tf.io.decode_png(each[MASK]).numpy().ravel().tolist() for each in records] == [[0, 1, 255], [0, 2, 255]]


def test_raw_pictures_keep_their_own_channel_order(tmp_path):
    raw = ["--layout", "simple", "--encoding", "raw", "--size", "8x8"]
    bgr, other = (classified(tmp_path / name, ["cat"], *raw, "--bgr") for name in "ab")
    rgb = classified(tmp_path / "c", ["cat"], *raw)
    studio_json("export", bgr, other, "-o", tmp_path / "copy")
    for number, sources in enumerate([(bgr, rgb), (tmp_path / "copy",)]):
        files = studio_json("export", *sources, "--to", "images", "-o", tmp_path / f"out{number}")["files"]
        assert [cv2.imread(file)[0, 0].tolist() for file in files] == [[30, 10, 200]] * 4
    loader = ["loader", "--for", "torch"]
    assert studio(*loader, bgr, other).out.count("::-1") == studio(*loader, bgr).out.count("::-1") > 0
    for command in (loader, ["export", "-o", tmp_path / "mixed"]):
        outcome = studio(*command, bgr, rgb)
        assert outcome.status == 2 and "is BGR in" in outcome.err


def test_a_copy_of_two_layouts_reads_as_both_did(tmp_path):
    raw = classified(tmp_path / "a", ["cat"], "--layout", "simple", "--encoding", "raw", "--size", "8x8", "--bgr")
    studio_json("export", raw, classified(tmp_path / "b", ["cat"]), "-o", tmp_path / "copy")
    files = studio_json("export", tmp_path / "copy", "--to", "images", "-o", tmp_path / "out")["files"]
    assert [cv2.imread(file)[0, 0].tolist() for file in files] == [[30, 10, 200]] * 4
    assert len(list((tmp_path / "out" / "cat").iterdir())) == 4


def test_classes_under_different_keys_clash_where_a_format_has_one_numbering(tmp_path):
    both = classified(tmp_path / "a", ["cat", "dog"]), classified(tmp_path / "b", ["ant", "cat"], "--layout", "minimal")
    outcome = studio("export", *both, "--to", "recordio", "-o", tmp_path / "out")
    assert outcome.status == 2 and "class 0 is 'cat'" in outcome.err
    result = studio_json("export", *both, "--to", "recordio", "--renumber-classes", "-o", tmp_path / "out")
    assert sorted(recordio_labels(result["files"])) == [0, 0, 0, 0, 1, 1, 2, 2]
    assert (tmp_path / "out" / "labels.txt").read_text().split() == ["0:cat", "1:dog", "2:ant"]


@pytest.mark.parametrize("inner", ["", "train"])
def test_datasets_without_a_manifest_go_by_their_own_class_files(tmp_path, inner):
    for name, classes in (("a", "cat\ndog"), ("b", "ant\ncat")):
        records = [picture(n) | {"label": n % 2} for n in range(4)]
        write_records(tmp_path / "in" / name / inner / "x.tfrecord", records)
        put(tmp_path / "in" / name / "labels.txt", classes)
    files = studio_json("export", tmp_path / "in", "--to", "images", "-o", tmp_path / "images")["files"]
    assert Counter(Path(each).parent.name for each in files) == {"cat": 4, "dog": 2, "ant": 2}
    assert studio("export", tmp_path / "in", "-o", tmp_path / "out").status == 2


def test_a_condition_on_clashing_numbers_gets_a_warning(tmp_path, clashing):
    outcome = studio("export", *clashing, "--where", "label = 0", "--renumber-classes", "-o", tmp_path / "out")
    assert "sees class numbers as stored" in outcome.err
    studio_json("export", *clashing, "--where", "class = 'cat'", "--renumber-classes", "-o", tmp_path / "cats")
    assert {studio_json("show", tmp_path / "cats", "--record", n)["labels"][0]["id"] for n in range(4)} == {0}


def test_a_dataset_that_has_lost_every_shard_is_told(tmp_path):
    for name in "ab":
        put(tmp_path / name / "cat" / "a.png")
        studio_json("build", "images", tmp_path / name, "-o", tmp_path / "all" / name)
    shards(tmp_path / "all" / "a")[0].unlink()
    assert [each["code"] for each in studio_json("check", tmp_path / "all")["findings"]] == ["missing-shard"]
    assert "lists 1 shard, and none is there" in studio("info", tmp_path / "all" / "a").err
