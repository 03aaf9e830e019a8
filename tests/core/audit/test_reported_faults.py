"""Faults that people meet hours into training."""

import numpy as np
import pytest

from support.catalog import BOX, classified, detected, found_in, health_of, picture
from support.cli import studio, studio_json
from support.data import example, float_feature, image_file, photo, write_records

MASK = "image/segmentation/class/encoded"
JOINT = "image/object/keypoint/"
BLACK = image_file(np.zeros((30, 40, 3), np.uint8), "PNG")


def findings(*paths):
    return [(str(each.code), each.number, each.key) for each in health_of(*paths).findings]


def test_black_frames_are_blank_for_each_camera_and_not_repeats(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"front": [BLACK] * 3, "wrist": [BLACK] * 3}] * 3)
    assert findings(path) == [("blank-image", number, key) for number in range(3) for key in ("front", "wrist")]


def test_one_colour_is_blank_and_one_pixel_of_another_is_not(tmp_path):
    green, dotted = np.full((30, 40, 3), (0, 135, 0), np.uint8), np.zeros((30, 40, 3), np.uint8)
    dotted[3, 39] = 1
    frames = [image_file(each, "PNG") for each in (photo(40, 30), green, dotted)]
    [finding] = health_of(write_records(tmp_path / "a.tfrecord", [{"image": each} for each in frames])).findings
    assert (finding.code, finding.number, finding.message) == ("blank-image", 1, "every pixel is (0, 135, 0)")


def test_a_list_of_a_rare_length_is_found_where_tensorflow_fails(tmp_path, tf):
    records = [{"ids": list(range(21 if n == 37 else 20)), "free": list(range(1 + n % 7))} for n in range(60)]
    [finding] = health_of(write_records(tmp_path / "a.tfrecord", records)).findings
    assert (finding.code, finding.number) == ("odd-length", 37)
    assert finding.message == "'ids' has 21 values here, and 20 in 59 records"
    with pytest.raises(tf.errors.InvalidArgumentError):
        tf.io.parse_single_example(example(records[37]), {"ids": tf.io.FixedLenFeature([20], tf.int64)})


def test_the_steps_of_a_feature_list_may_differ_in_number_but_not_in_length(tmp_path):
    steps = [[[1.0, 2.0]] * (2 + n % 3) + [[1.0]] * (n == 5) for n in range(30)]
    path = write_records(tmp_path / "a.tfrecord", [example({"n": 0}, {"xy": each}) for each in steps])
    assert findings(path) == [("odd-length", 5, "xy")]


def test_a_rare_number_of_objects_is_no_odd_length(tmp_path):
    one = {key: value[:1] for key, value in detected(0).items() if isinstance(value, list)} | {"score": [0.5]}
    records = [detected(n) | (one if n == 4 else {"score": [0.5, 0.5]}) for n in range(30)]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == []


@pytest.mark.parametrize(
    "keys",
    [{"image/source_id": "1"}, {BOX + end: float_feature([]) for end in ("xmin", "ymin", "xmax", "ymax")}],
    ids=["keys left out", "empty lists"],
)
def test_a_detection_set_without_a_box(tmp_path, keys):
    records = [picture(n) | keys for n in range(4)]
    assert found_in(write_records(tmp_path / "a" / "train.tfrecord", records)) == [("no-objects", None)]
    assert found_in(write_records(tmp_path / "b" / "test.tfrecord", records)) == []
    assert (
        found_in(write_records(tmp_path / "c" / "train.tfrecord", [*records, detected(9)])).count(("no-objects", None))
        == 0
    )


def test_a_split_without_a_box_is_named(tmp_path):
    write_records(tmp_path / "train.tfrecord", [detected(n) for n in range(4)])
    write_records(tmp_path / "val.tfrecord", [picture(n) for n in (7, 8)])
    [finding] = health_of(tmp_path).findings
    assert finding.code == "no-objects" and "2 records of val" in finding.message


@pytest.mark.parametrize(("ids", "sparse"), [((0, 128), True), ((38, 75), True), ((0, 15), False), ((1, 255), False)])
def test_masks_that_are_painted_in_grey_levels(tmp_path, ids, sparse):
    mask = image_file(np.where(np.eye(30, 40), *ids).astype(np.uint8), "PNG")
    found = list(
        health_of(write_records(tmp_path / "a.tfrecord", [picture(n) | {MASK: mask} for n in range(3)])).findings
    )
    assert [each.code for each in found] == ["sparse-ids"] * sparse
    assert all(f"{ids[0]} and {ids[1]}" in each.message for each in found)


@pytest.mark.parametrize("record", [b"", b"\n\0", example({"x": float_feature([])})])
def test_records_that_hold_nothing(tmp_path, record):
    assert found_in(write_records(tmp_path / "a.tfrecord", [record] * 5)) == [("empty-records", None)]
    assert ("empty-records", None) not in found_in(write_records(tmp_path / "b.tfrecord", [record, {"x": 0.0}]))


def test_a_size_of_0_is_wrong_only_among_stated_ones(tmp_path):
    unstated = {"image/width": 0, "image/height": 0}
    assert found_in(write_records(tmp_path / "a.tfrecord", [picture(n) | unstated for n in range(3)])) == []
    path = write_records(tmp_path / "b.tfrecord", [picture(0), picture(1) | unstated, picture(2) | {"image/height": 0}])
    assert findings(path) == [("size-mismatch", 1, "image/width"), ("size-mismatch", 2, "image/height")]
    own_keys = [{"img": picture(n)["image/encoded"], "width": 40 * (n != 2), "height": 30} for n in range(4)]
    assert findings(write_records(tmp_path / "c.tfrecord", own_keys)) == [("size-mismatch", 2, "width")]


def test_classes_that_start_at_1_get_a_note(tmp_path):
    from_one = write_records(tmp_path / "a.tfrecord", [classified(n, 1 + n % 2) for n in range(6)])
    [note] = studio_json("check", from_one)["notes"]
    assert "class 0" in note and "3 outputs" in note
    assert note in studio("check", from_one).err
    assert not health_of(write_records(tmp_path / "b.tfrecord", [classified(n, n % 3) for n in range(6)])).notes
    assert not health_of(write_records(tmp_path / "c.tfrecord", [detected(n) for n in range(6)])).notes


def test_joints_in_pixels_are_an_error(tmp_path):
    def posed(n, x, y):
        return detected(n) | {JOINT + "x": [x] * 34, JOINT + "y": [y] * 34, JOINT + "visibility": [2] * 34}

    path = write_records(tmp_path / "a.tfrecord", [posed(0, 0.5, 0.5), posed(1, 20.0, 15.0)])
    [finding] = studio_json("check", path, status=1)["findings"]
    assert finding["record"] == 1 and "look like pixels" in finding["message"]


def test_a_spec_is_tried_from_the_command_line(tmp_path):
    frames = [picture(n)["image/encoded"] for n in range(6)]
    path = write_records(tmp_path / "a.tfrecord", [example({"n": 0}, {"frames": [frames[n : n + 3]]}) for n in (0, 3)])
    spec = tmp_path / "spec.py"
    spec.write_text('sequence = {"frames": tf.io.FixedLenSequenceFeature([], tf.string)}', "utf-16")
    outcome = studio("check", path, "--spec", spec)
    assert outcome.status == 1 and "fails on 2 of 2 records" in outcome.out and "lie in one step" in outcome.out
    trial = studio_json("check", path, "--spec", spec, "--quick", status=1)["spec"]
    assert trial["causes"][0]["records"] == [0, 1]
    spec.write_text(trial["corrected"])
    assert studio_json("check", path, "--spec", spec)["spec"]["failing"] == 0
    spec.write_text("no spec here")
    outcome = studio("check", path, "--spec", spec)
    assert outcome.status == 2 and "spec.py" in outcome.err


CASES = {
    "black-frames.tfrecord": {"blank-image"},
    "keypoints-in-pixels.tfrecord": {"joints-in-pixels"},
    "labels-from-one": set(),
    "mask-painted-128.tfrecord": {"sparse-ids"},
    "no-objects.tfrecord": {"no-objects"},
    "one-list-too-long.tfrecord": {"odd-length"},
}


@pytest.mark.parametrize("name", CASES)
def test_the_corpus_cases(corpus, name):
    assert {code for code, _ in found_in(corpus / "cases" / "check" / name)} == CASES[name]


def test_the_corpus_files_that_tensorflow_reads_otherwise(corpus):
    paths = sorted((corpus / "cases" / "check" / "tensorflow-disagrees").iterdir())
    assert paths and all({code for code, _ in found_in(path)} == {"unparsable"} for path in paths)
