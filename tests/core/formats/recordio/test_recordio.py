import csv

import cv2
import numpy as np
import pytest
from PIL import Image

from support.cli import studio, studio_json
from support.conversions import face, packed, parse_all, write_insightface, write_rec
from support.data import image_file, photo
from tfrecord_studio.core.formats.recordio import framing as recordio
from tfrecord_studio.core.formats.recordio import read as source
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.run.jobs import Job

pytestmark = pytest.mark.usefixtures("no_worker_processes")


def faces_in(tf, files):
    spec = {"image_raw": tf.io.FixedLenFeature([], tf.string), "label": tf.io.FixedLenFeature([], tf.int64)}
    return [(each["image_raw"], each["label"]) for each in parse_all(tf, files, spec)]


def features_in(folder):
    dataset = Dataset.open([folder])
    dataset.index(Job())
    return [parse(dataset.read(number).payload).features for number in range(len(dataset))]


@pytest.mark.parametrize("index", ["right", "missing", "1\t4\n2\t999999\n", "not an index"])
def test_insightface_gives_its_images_untouched_whatever_the_index(tf, tmp_path, index):
    faces = write_insightface(tmp_path / "faces")
    if index == "missing":
        (tmp_path / "faces/train.idx").unlink()
    elif index != "right":
        (tmp_path / "faces/train.idx").write_text(index)
    assert recognise(tmp_path / "faces") == recognise(tmp_path / "faces/train.rec") == "recordio"
    outcome = studio("build", "recordio", tmp_path / "faces", "-o", tmp_path / "out", "--no-shuffle")
    assert faces_in(tf, (tmp_path / "out").glob("*.tfrecord")) == faces
    assert "passed over 4 header" in outcome.err and "property" not in outcome.err
    assert ("train.idx" in outcome.err) == (index not in ("right", "missing"))


def test_raw_bgr_is_what_opencv_decodes(tf, tmp_path):
    faces = write_insightface(tmp_path / "faces")
    options = "--encoding", "raw", "--bgr", "--no-shuffle"
    files = studio_json("build", "recordio", tmp_path / "faces/train.rec", "-o", tmp_path / "out", *options)["files"]
    assert faces_in(tf, files) == [(cv2.imdecode(np.frombuffer(data, "u1"), 1).tobytes(), n) for data, n in faces]


@pytest.mark.parametrize("layout", ["minimal", "simple"])
@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([[7, 1], [-2, 0]], [7, -2]),
        ([[2, 5, 3, 0.125, 0.25, 0.5, 0.75], [2, 5, *[1, 0, 0, 1, 1] * 2]], None),
        ([3, 0.5], None),
    ],
    ids=["class first", "objects", "fractions"],
)
def test_labels_that_are_more_than_a_class_are_kept_whole(tmp_path, layout, labels, classes):
    path = write_rec(tmp_path / "a.rec", [packed(n, label, face(n)) for n, label in enumerate(labels)])
    studio_json("build", "recordio", path, "-o", tmp_path / "out", "--no-shuffle", "--layout", layout)
    found = features_in(tmp_path / "out")
    assert [each["label_array"].numbers.tolist() for each in found] == [np.ravel(each).tolist() for each in labels]
    assert [each["label"].numbers[0] for each in found if "label" in each] == (classes or [])


def test_bad_records_are_listed_and_the_rest_written(tf, tmp_path):
    payloads = [packed(0, 0, face(1)), packed(1, 1, face(2)[:-40]), packed(2, 2), b"short"]
    payloads += [packed(4, float("nan"), face(4)), packed(5, 5, face(5)), packed(6, 6, face(7))]
    path = write_rec(tmp_path / "a.rec", payloads)
    path.write_bytes(path.read_bytes()[:-30])
    result = studio_json("build", "recordio", path, "-o", tmp_path / "out", "--no-shuffle")
    assert faces_in(tf, result["files"]) == [(face(1), 0), (face(5), 5)]
    with open(tmp_path / "out/rejected.csv") as file:
        reasons = [row["reason"] for row in csv.DictReader(file)]
    for reason, words in zip(reasons, ("ends inside", "cut short", "empty", "header", "not a number"), strict=True):
        assert words in reason


def test_a_file_without_images_is_refused(tmp_path):
    path = write_rec(tmp_path / "text.rec", [b"abc", packed(1, 0, b"a sentence"), packed(2, [1, 2])])
    outcome = studio("build", "recordio", path, "-o", tmp_path / "out")
    assert outcome.status == 2 and "holds no images" in outcome.err and not (tmp_path / "out").exists()


def test_runs_of_records_are_shuffled_across_shards_and_files_give_splits(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_FEWEST_ITEMS", 4)
    for name, count in (("train", 200), ("val", 3)):
        write_rec(tmp_path / f"in/{name}.rec", [packed(n, n, face(1)) for n in range(count)])
    result = studio_json("build", "recordio", tmp_path / "in", "-o", tmp_path / "out", "--shards", "2")
    labels = [int(each["label"].numbers[0]) for each in features_in(tmp_path / "out")][:200]
    assert result["splits"] == {"train": 200, "val": 3} and sorted(labels) == list(range(200))
    assert np.mean(np.diff(labels) == 1) < 0.1


def test_runs_with_a_bad_record_lose_only_that_one(tf, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_FEWEST_ITEMS", 4)
    payloads = [packed(n, n, face(3 * n + 1)) for n in range(20)]
    payloads[7], payloads[19] = packed(7, float("inf"), face(7)), packed(19, 19, face(19)[:-99])
    path = write_rec(tmp_path / "a.rec", payloads)
    result = studio_json("build", "recordio", path, "-o", tmp_path / "out", "--no-shuffle")
    assert (
        faces_in(tf, result["files"]) == [(face(3 * n + 1), n) for n in range(19) if n != 7] and result["rejected"] == 2
    )


@pytest.mark.parametrize("block", [40, 41, 100, 5000])
def test_records_are_found_across_blocks_and_among_large_ones(tmp_path, monkeypatch, block):
    monkeypatch.setattr(recordio, "_BLOCK_BYTES", block)
    sizes = [0, 1, 7, 40_000, 2, 40_001, 40_002, 300, 3]
    framed = [recordio.frame(packed(n, [n, 1] if n % 2 else n, bytes(size))) for n, size in enumerate(sizes)]
    (tmp_path / "a.rec").write_bytes(b"".join(framed) + recordio.frame(b""))
    found = recordio.scan(tmp_path / "a.rec", Job())
    assert list(found.starts) == np.cumsum([0, *map(len, framed)]).tolist() and not found.damage
    assert (list(found.data_sizes), list(found.first_labels)) == ([*sizes, -24], [*range(9), 0])


def test_files_that_mxnet_wrote(tf, corpus, tmp_path):
    found = [
        faces_in(tf, studio_json("build", "recordio", corpus / "made" / name, "-o", tmp_path / name)["files"])
        for name in ("recordio-insightface", "recordio-array-labels")
    ]
    for faces in found:
        assert np.bincount([label for _, label in faces]).tolist() == [4] * 5
        assert {tuple(tf.io.decode_jpeg(data).shape) for data, _ in faces} == {(112, 112, 3)}


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["unpacked/faces/data.rec"], {"train": 1}),
        (["val.rec"], {"val": 1}),
        (["train/data.rec", "test/data.rec"], {"train": 1, "test": 1}),
        (["faces.rec", "faces_val.rec"], {"train": 1, "val": 1}),
        (["train.rec", "val.rec", "holdout.rec"], {"train": 1, "val": 1, "holdout": 1}),
        (["part-0.rec", "part-1.rec"], {"train": 2}),
    ],
)
def test_files_are_found_in_folders_and_no_split_is_merged_into_another(tmp_path, names, splits):
    for name in names:
        write_rec(tmp_path / "data" / name, [packed(0, 1, face(1))])
    assert recognise(tmp_path / "data") == "recordio"
    assert studio_json("build", "recordio", tmp_path / "data", "-o", tmp_path / "out")["splits"] == splits


def test_a_dropped_property_stands_for_its_records(tmp_path):
    write_insightface(tmp_path / "faces")
    assert recognise(tmp_path / "faces/property") == "recordio"
    assert studio_json("build", "recordio", tmp_path / "faces/property", "-o", tmp_path / "out")["written"] == 12


def test_a_jpeg_with_padding_is_untouched_too(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    data = image_file(photo(16, 8), exif=exif) + bytes(3)
    write_rec(tmp_path / "data/train.rec", [packed(0, 1, data)])
    studio_json("build", "recordio", tmp_path / "data", "-o", tmp_path / "out")
    assert [list(each["image_raw"].blobs) for each in features_in(tmp_path / "out")] == [[data]]
