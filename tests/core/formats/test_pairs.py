import csv
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from support.cli import studio, studio_json
from support.conversions import parse_all, write_pair_folder, write_pair_tree
from support.data import image_file, photo
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values, pixels_of
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

pytestmark = pytest.mark.usefixtures("no_worker_processes")


def samples_in(folder):
    dataset = Dataset.open([folder])
    dataset.index(Job())
    schema = Schema.of(dataset)
    samples = [schema.content(dataset.read(number).payload).sample for number in range(len(dataset))]
    return {sample.name: sample for sample in samples}


def rejected(folder):
    with open(folder / "rejected.csv") as file:
        return {row["item"]: row["reason"] for row in csv.DictReader(file)}


def test_the_tree_is_raw_bgr_and_split_by_original(tf, tmp_path):
    root = write_pair_tree(tmp_path / "data")
    (root / "anns/0/0_0/img.jpg").write_bytes(image_file(photo(32, 24, channels=1)))
    (root / "anns/0/0_1/img.jpg").write_bytes(image_file(photo(24, 32), exif=turned()))
    assert recognise(root) == "pairs"
    result = studio_json("build", "pairs", root, "-o", tmp_path / "out")
    assert result["splits"] == {"train": 18, "test": 2} and result["rejected"] == 0
    spec = {key: tf.io.FixedLenFeature([], tf.string) for key in ("img", "img_label", "diff", "diff_label", "filename")}
    spec |= {key: tf.io.FixedLenFeature([], tf.int64) for key in ("height", "width")}
    sides = []
    for file in result["files"]:
        records = parse_all(tf, [file], spec)
        sides.append({record["img"] for record in records})
        for record in records:
            name = record["filename"].decode()
            assert (record["height"], record["width"]) == (24, 32)
            for key, folder in (("img", root / "rec" / f"{name.split('_')[0]}_ori"), ("diff", root / "anns" / name)):
                assert record[key] == cv2.imread(str(folder / "img.jpg")).tobytes()
                assert record[f"{key}_label"] == np.load(folder / "label.npy").astype(np.uint8).tobytes()
    assert not sides[0] & sides[1]


def turned():
    exif = Image.Exif()
    exif[274] = 6
    return exif


@pytest.mark.parametrize("options", [(), ("--no-bgr",), ("--encoding", "png"), ("--rename", "img=a,height=h")])
def test_the_browser_gives_each_image_its_mask(tmp_path, options):
    root = write_pair_tree(tmp_path / "data", originals=2, copies=1)
    studio_json("build", "pairs", root, "-o", tmp_path / "out", *options)
    sample = samples_in(tmp_path / "out")["1/1_0"]
    assert len(sample.masks) == 2 and not sample.problems
    for picture, folder in zip(sample.images, (root / "rec/1/1_ori", root / "anns/1/1_0"), strict=True):
        assert np.array_equal(pixels_of(picture), cv2.imread(str(folder / "img.jpg"))[:, :, ::-1])
        [mask] = [each for each in sample.masks if each.image == picture.key]
        assert np.array_equal(mask_values(mask.picture), np.load(folder / "label.npy"))


def test_every_bad_pair_is_listed(tmp_path):
    root = write_pair_tree(tmp_path / "data", originals=9, copies=1)
    shutil.rmtree(root / "rec/0/0_ori")
    shutil.rmtree(root / "anns/1/1_0")
    (root / "anns/0/2_0/label.npy").unlink()
    write_pair_folder(root / "anns/1/3_0", 0, size=(16, 24))
    write_pair_folder(root / "anns/0/4_0", 0, mask=np.zeros((32, 24)))
    write_pair_folder(root / "anns/1/5_0", 0, mask=np.full((24, 32), 256))
    write_pair_folder(root / "anns/0/6_0", 0, mask=np.full((24, 32), 0.5))
    write_pair_folder(root / "anns/1/7_0", 0, mask=np.array([{"a": 1}]))
    write_pair_folder(root / "anns/0/8_0", 0, mask=np.ones((24, 32, 1), bool))
    assert studio_json("build", "pairs", root, "-o", tmp_path / "out")["written"] == 1
    words = {"0/0_0": "rec/0/0_ori/img.jpg", "1/1_ori": "partner", "0/2_0": "label.npy", "1/3_0": "16 x 24"}
    words |= {"0/4_0": "24 x 32", "1/5_0": "256", "0/6_0": "0.5", "1/7_0": "not numbers"}
    reasons = rejected(tmp_path / "out")
    assert reasons.keys() == words.keys() and all(words[item] in reason for item, reason in reasons.items())


def test_any_folders_pair_by_stem_under_chosen_keys(tmp_path):
    for folder, names in (("lr", ("a.jpg", "b.c.JPG", "alone.jpg")), ("hr", ("a.png", "b.c.png"))):
        for name in names:
            (tmp_path / "in" / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / folder / name).write_bytes(
                image_file(photo(*((16, 12) if folder == "lr" else (32, 24))))
            )
    assert recognise(tmp_path / "in") == "pairs"
    (tmp_path / "in/regions").mkdir()
    for name in ("a", "b.c"):
        (tmp_path / f"in/regions/{name}.png").write_bytes(image_file(np.full((24, 32), 7, np.uint8), "PNG"))
    keys = "--folders", "x=lr,y=hr", "--mask-folders", "y_mask=regions"
    studio_json("build", "pairs", tmp_path / "in", "-o", tmp_path / "out", *keys, "--size", "8x6")
    samples = samples_in(tmp_path / "out")
    assert samples.keys() == {"a", "b.c"} and rejected(tmp_path / "out").keys() == {"alone"}
    assert [(each.key, each.width) for each in samples["a"].images] == [("x", 8), ("y", 8)]
    assert [(each.image, mask_values(each.picture).tolist()) for each in samples["a"].masks] == [("y", [[7] * 8] * 6)]
    outcome = studio("build", "pairs", tmp_path / "in", "-o", tmp_path / "other", "--folders", "x=lr,y=nowhere")
    assert outcome.status == 2 and "nowhere: no such folder" in outcome.err


def test_a_tree_is_found_below_the_chosen_folder(tmp_path):
    write_pair_tree(tmp_path / "project/data", originals=2)
    (tmp_path / "project/models").mkdir()
    assert recognise(tmp_path / "project") == "pairs"
    outcome = studio("build", "pairs", tmp_path / "project", "-o", tmp_path / "out")
    assert "passed over: models" in outcome.err
    assert sorted(samples_in(tmp_path / "out")) == ["0/0_0", "0/0_1", "1/1_0", "1/1_1"]


@pytest.mark.parametrize("options", [(), ("--folders", "x=lr,y=hr")])
def test_folders_of_splits_are_kept_apart_and_not_paired_with_each_other(tmp_path, options):
    for name in ("train/lr/a", "train/hr/a", "train/lr/b", "train/hr/b", "val/lr/a", "val/hr/a"):
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / f"{name}.jpg").write_bytes(image_file(photo(16, 16)))
    assert recognise(tmp_path / "data") == "pairs"
    result = studio_json("build", "pairs", tmp_path / "data", "-o", tmp_path / "out", *options)
    assert result["splits"] == {"train": 2, "val": 1}
    assert sorted(samples_in(tmp_path / "out")) == ["train/a", "train/b", "val/a"]
