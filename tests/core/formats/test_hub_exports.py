"""Parquet and WebDataset, read back by the libraries that they are written for."""

import base64
import io
import json
import math
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

from support.cli import studio, studio_json
from support.data import example, image_file, photo, write_records
from support.hub import hub, load, samples
from tfrecord_studio.core.records.example import MISSING, int_feature

BOTH = pytest.mark.parametrize("to", ["parquet", "webdataset"])
JPEGS = [image_file(photo(16, 12, seed)) for seed in range(8)]


def exported(tmp_path, to, *options, **splits):
    (tmp_path / "in").mkdir(exist_ok=True)
    for name, records in splits.items():
        write_records(tmp_path / "in" / f"{name}.tfrecord", records)
    outcome = studio("export", tmp_path / "in", "-o", tmp_path / "out", "--to", to, *options)
    assert outcome.status == 0, outcome.err
    return tmp_path / "out", outcome.out + outcome.err


def values_of(rows, to):
    return [row["json"] for row in rows] if to == "webdataset" else list(rows)


def classified(seed, label, name):
    return example({"image/encoded": JPEGS[seed], "image/class/label": label, "image/class/text": name,
                   "image/filename": f"a.{seed}.jpg"})  # fmt: skip


@BOTH
def test_images_class_names_and_splits_are_loaded(tmp_path, to):
    train = [classified(0, 1, "cat"), classified(1, 3, "犬: no")]
    out, _ = exported(tmp_path, to, train=train, val=[classified(2, 3, "犬: no")], dev=[classified(3, 1, "cat")])
    image, label = ("jpg", "cls") if to == "webdataset" else ("image/encoded", "image/class/label")
    loaded = load(out)
    assert {name: len(rows) for name, rows in loaded.items()} == {"train": 2, "val": 1, "dev": 1}
    assert loaded["train"].features[label].names == ["0", "cat", "2", "犬: no"]
    assert list(loaded["train"][label]) == [1, 3]
    assert loaded["val"][0][image].size == (16, 12)
    stored = loaded["train"].cast_column(image, hub().Image(decode=False))
    assert [row[image]["bytes"] for row in stored] == JPEGS[:2]


@BOTH
def test_every_value_arrives_whatever_the_records_differ_in(tmp_path, to):
    plain = [example({"big": 2**63 - 1, "odd": 1, "some": int_feature([]), "note": "a"}) for _ in range(6)]
    last = example(
        {"big": -(2**63), "odd": "one", "some": [4, 5], "note": b"\xff\x00", "late": [math.nan, math.inf, 0.1],
         "both": 7, "nothing": MISSING, "": 5},
        {"both": [[1, 2], int_feature([]), [3]], "mixed": [1, "x"]},
    )  # fmt: skip
    out, said = exported(tmp_path, to, train=[*plain, last])
    rows = load(out)["train"]
    first, *_, last = values_of(rows, to)
    notes = [row["note.bin"] for row in rows] if to == "webdataset" else list(rows["note"])
    assert notes == [b"a"] * 6 + [b"\xff\x00"]
    assert (first["big"], first["odd"], first["some"], first["late"]) == (2**63 - 1, 1, [], None)
    assert (last["big"], last["odd"], last["odd (bytes)"], last["some"]) == (-(2**63), None, "one", [4, 5])
    assert math.isnan(last["late"][0]) and last["late"][1:] == [math.inf, float(np.float32(0.1))]
    assert (last["both"], last["both (steps)"], last["unnamed"]) == (7, [[1, 2], [], [3]], 5)
    assert last["mixed"] == [[1], None]
    assert "store 'odd' in 2 ways" in said and "the steps of 'mixed' that are not int64" in said


def boxed(seed, count):
    masks = [image_file(np.full((12, 16), n, np.uint8), "PNG") for n in range(count)]
    corners = {f"image/object/bbox/{side}": [at] * count for side, at in
               (("xmin", 0.25), ("ymin", 0.25), ("xmax", 0.5), ("ymax", 0.75)) if count}  # fmt: skip
    objects = {"image/object/class/label": [2] * count, "image/object/class/text": ["cup"] * count,
               "image/object/mask": masks} if count else {}  # fmt: skip
    return example({"image/encoded": JPEGS[seed], **corners, **objects}), masks


@BOTH
def test_boxes_and_masks_after_many_images_without_objects(tmp_path, to):
    full, masks = boxed(7, 2)
    out, _ = exported(tmp_path, to, train=[*(boxed(seed, 0)[0] for seed in range(6)), boxed(6, 1)[0], full])
    rows = load(out)["train"]
    last, features = values_of(rows, to)[-1], rows.features["json"] if to == "webdataset" else rows.features
    assert last["image/object/bbox/ymax"] == [0.75, 0.75]
    assert features["image/object/class/label"].feature.int2str(last["image/object/class/label"]) == ["cup", "cup"]
    if to == "parquet":
        assert [np.asarray(each).max() for each in last["image/object/mask"]] == [0, 1]
    else:
        assert list(map(base64.b64decode, last["image/object/mask"])) == masks
        assert {tuple(each) for each in samples(out)} == {("__key__", "jpg", "json")}
    meanings = json.loads((out / "README.md").read_text("utf-8").split("```json")[1].strip("`\n"))
    assert meanings["image/object/bbox/xmin"]["units"] == "fractions"


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_raw_pixels_load_as_images_and_keep_what_a_png_cannot(tmp_path, dtype):
    pixels = photo(16, 12) if dtype == "uint8" else photo(16, 12).astype(dtype) / 255
    one = example({"image_raw": pixels.tobytes(), "height": 12, "width": 16, "depth": 3})
    row = load(exported(tmp_path, "parquet", train=[one] * 2)[0])["train"][0]
    assert np.array_equal(np.asarray(row["image_raw"]), photo(16, 12))
    assert row.get("image_raw (stored)") == (None if dtype == "uint8" else pixels.tobytes())


def test_a_broken_picture_keeps_its_bytes_in_parquet_and_does_not_stop_a_reader(tmp_path):
    records = [example({"image/encoded": data}) for data in (*JPEGS[:3], b"not a picture")]
    out, _ = exported(tmp_path, "parquet", train=records)
    rows = list(load(out)["train"])
    assert [row["image/encoded"] is None for row in rows] == [False, False, False, True]
    assert [row["image/encoded (stored)"] for row in rows] == [None, None, None, b"not a picture"]
    assert "record 3" in (out / "rejected.csv").read_text("utf-8")


def test_every_sample_has_the_same_files(tmp_path):
    png, mask = image_file(photo(16, 12), "PNG"), image_file(np.ones((12, 16), np.uint8), "PNG")
    common = {"image/segmentation/class/encoded": mask, "caption": "a small picture of nothing"}
    records = [
        example({"image/encoded": JPEGS[0], "label": "dog", **common}),
        example({"image/encoded": JPEGS[1], "label": "cat", **common}),
        example({"image/encoded": png, **common}),
        example({"label": "cat", **common}),
    ]
    write_records(tmp_path / "train.tfrecord", records)
    out = tmp_path / "out"
    result = studio_json("export", tmp_path / "train.tfrecord", "-o", out, "--to", "webdataset")
    assert (result["written"], [each["record"] for each in result["lost"]]) == (3, [3])
    found = samples(out)
    assert {tuple(each) for each in found} == {
        ("__key__", "jpg", "image_segmentation_class_encoded.png", "cls", "txt", "json")
    }
    assert [(each["jpg"], each["cls"]) for each in found] == [(JPEGS[0], b"1"), (JPEGS[1], b"0"), (png, b"-1")]
    assert Image.open(io.BytesIO(found[2]["jpg"])).format == "PNG"
    assert load(out)["train"].features["cls"].names == ["cat", "dog"]
    bare = load(out, "webdataset", data_files=str(out / "data" / "*.tar"))["train"]
    assert bare[2]["txt"] == common["caption"]


@BOTH
def test_splits_that_datasets_would_refuse_or_merge_stay_apart(tmp_path, to):
    write_records(tmp_path / "a.tfrecord", [example({"n": n}) for n in range(8)])
    shares = "a-b=0.25,a_b=0.25,all=0.25,训练=0.25"
    studio_json("export", tmp_path / "a.tfrecord", "-o", tmp_path / "in", "--split", shares)
    out, said = exported(tmp_path, to)
    assert {name: len(rows) for name, rows in load(out).items()} == {"a_b": 2, "a_b_": 2, "all_": 2, "训练": 2}
    assert "'a-b' is called a_b_" in said


@pytest.mark.parametrize("number", [-5, 10**12])
def test_class_numbers_that_have_no_place_in_a_list_stay_numbers(tmp_path, number):
    out, said = exported(tmp_path, "parquet", train=[classified(0, 1, "cat"), classified(1, number, "dog")])
    assert list(load(out)["train"]["image/class/label"]) == [1, number]
    assert f"no place for a class {number}" in said


def test_large_splits_are_cut_into_row_groups_and_files(tmp_path, monkeypatch):
    for name, value in (("parquet.GROUP_BYTES", 2000), ("parquet._BATCH_BYTES", 1), ("webdataset.SHARD_BYTES", 30000)):
        monkeypatch.setattr(f"tfrecord_studio.core.formats.hub.{name}", value)
    out, _ = exported(tmp_path, "parquet", train=[example({"n": n, "text": "x" * 1000}) for n in range(23)])
    files = sorted(out.glob("data/*"))
    assert [each.name for each in files] == [f"train-0000{n}-of-00003.parquet" for n in range(3)]
    assert [pq.ParquetFile(each).num_row_groups for each in files] == [5, 5, 2]
    assert list(load(out)["train"]["n"]) == list(range(23))
    tars = studio_json("export", tmp_path / "in", "-o", tmp_path / "tars", "--to", "webdataset")["files"]
    assert len(tars) == 3
    assert [json.loads(each["json"])["n"] for each in samples(tmp_path / "tars")] == list(range(23))


@BOTH
def test_an_export_under_an_earlier_ones_name_is_not_taken_from_the_cache(tmp_path, to):
    for numbers in ([1, 2], [3, 4]):
        out, _ = exported(tmp_path, to, train=[{"n": number} for number in numbers])
        assert [row["n"] for row in values_of(load(out)["train"], to)] == numbers
        shutil.rmtree(out)
