"""The health check on other keys than the Object Detection API's, with the fault among the first records."""

import numpy as np
import pytest

from support.catalog import BOX, detected, found_in, health_of, picture
from support.cli import studio_json
from support.data import bytes_feature, float_feature, image_file, int_feature, photo, write_records
from tfrecord_studio.core.records.framing import frame

MASK = "image/segmentation/class/"
NO_CLASSES = {"image/object/class/label": int_feature([]), "image/object/class/text": bytes_feature([])}


def mask(format="PNG"):
    return image_file(np.eye(30, 40, dtype=np.uint8), format)


def plain(n):
    return {"photo": image_file(photo(40, 30, n)), "height": 30, "width": 40, "format": "jpg", "original_width": 99}


def corners(n):
    return plain(n) | {"xmin": [2, 4], "ymin": [2, 4], "xmax": [20, 40], "ymax": [20, 30], "labels": [0, 1]}


def flat(n):
    return plain(n) | {"bboxes": [0.1, 0.1, 0.5, 0.5, 0.2, 0.2, 0.7, 0.9]}


def named(n):
    return plain(n) | {"label": n % 2, "label_name": ["cat", "dog"][n % 2]}


def person(n, count=14):
    joints = {"image/x": [5.0] * count, "image/y": [7.0] * count, "image/visibility": [1] * (count - 1) + [0]}
    return picture(n) | joints | {"mosh/gt3d": np.arange(42.0)}


def keypoints(n):
    return plain(n) | {"keypoints": np.c_[np.random.default_rng(n).uniform(2, 28, (17, 2)), [2] * 17].ravel()}


def apart(n):
    return plain(n) | dict(zip(("joints_x", "joints_y"), np.random.default_rng(n).uniform(2, 28, (2, 14)), strict=True))


def raw(n):
    return picture(n) | {"image/encoded": photo(40, 30, n).tobytes(), "image/format": "raw"}


def segmented(n):
    return picture(n) | {MASK + "encoded": mask(), MASK + "format": "png"}


def objects(n):
    return detected(n) | {"image/object/difficult": [0, 0], "image/object/mask": [mask(), mask()]}


@pytest.mark.parametrize(
    ("make", "change", "code"),
    [
        (plain, {"height": 40, "width": 30}, "size-mismatch"),
        (plain, {"width": 41}, "size-mismatch"),
        (plain, {"format": "png"}, "format-mismatch"),
        (corners, {"labels": [0]}, "length-mismatch"),
        (corners, {"ymax": [20]}, "length-mismatch"),
        (flat, {"bboxes": [0.1, 0.1, 0.5, 0.5, 0.2, 0.2, 0.7]}, "length-mismatch"),
        (named, {"label_name": "cat"}, "label-conflict"),
        (keypoints, {"keypoints": keypoints(5)["keypoints"][:-1]}, "length-mismatch"),
        (apart, {"joints_x": apart(5)["joints_x"][:-1]}, "length-mismatch"),
        (raw, {"image/format": "png"}, "format-mismatch"),
        (raw, {"image/encoded": "/data/photos/5.jpg"}, "bad-image"),
        (person, person(5, 13), "length-mismatch"),
        (person, {"image/y": [7.0] * 13 + [np.inf]}, "non-finite"),
        (person, {"mosh/gt3d": [np.nan] * 42}, "non-finite"),
        (segmented, {MASK + "encoded": b""}, "bad-image"),
        (segmented, {MASK + "encoded": mask("JPEG")}, "format-mismatch"),
        (objects, NO_CLASSES, "length-mismatch"),
        (objects, {"image/object/difficult": [0]}, "length-mismatch"),
        (objects, {"image/object/mask": bytes_feature([])}, "mask-mismatch"),
        (detected, {BOX + side: float_feature([]) for side in ("xmin", "ymin", "xmax", "ymax")}, "length-mismatch"),
    ],
)
def test_one_faulty_record_is_found_and_no_other(tmp_path, make, change, code):
    records = [make(n) | (change if n == 5 else {}) for n in range(10)]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == [(code, 5)]


def test_what_only_looks_like_a_fault(tmp_path):
    def imagenet(n):
        count = 2 if n == 5 else 1
        boxes = {BOX + side: [0.1 if "min" in side else 0.8] * count for side in ("xmin", "ymin", "xmax", "ymax")}
        return picture(n) | boxes | {"image/class/label": 1}

    padding = {BOX + side: [0.1 if "min" in side else 0.8, 0.0] for side in ("xmin", "ymin", "xmax", "ymax")}
    sound = {
        "padded lists": lambda n: picture(n) | padding | {"image/object/class/label": [1, 0]},
        "one class for the whole picture": imagenet,
        "classes that are never filled": lambda n: detected(n) | NO_CLASSES,
        "the size before resizing": lambda n: plain(n) | {"height": 300, "width": 400},
        "a person's height": lambda n: {"photo": plain(n)["photo"], "height": 30 + n // 11},
        "signs in names": lambda n: {
            "photo": plain(n)["photo"],
            "label": ["HER2", "HER2-", "age 1-10", "age 11-0"][n % 4],
        },
    }
    for name, make in sound.items():
        assert found_in(write_records(tmp_path / f"{name}.tfrecord", map(make, range(12)))) == [], name


def test_missing_values_in_a_table_are_a_note_and_infinity_is_an_error(tmp_path):
    records = [{"age": np.nan if n % 5 == 0 else 1.0 * n, "fare": np.nan if n == 3 else 2.0} for n in range(40)]
    records[7]["age"] = np.inf
    health = health_of(write_records(tmp_path / "a.tfrecord", records))
    assert [(each.key, each.number) for each in health.findings] == [("fare", 3), ("age", 7)]
    assert "'age' is NaN in 8 of 40" in health.notes[0]


def test_records_without_people_get_no_empty_chart_of_joints(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [person(0), picture(1)])
    charts = [studio_json("stats", path, "--where", f"record = {n}")["charts"] for n in range(2)]
    assert ["joints" in each for each in charts] == [True, False]


def test_a_record_that_runs_over_sound_ones_says_so(tmp_path):
    path, hidden = tmp_path / "a.tfrecord", frame(b"second") + frame(b"third")
    path.write_bytes(frame(b"first") + frame(b"x" * 200)[: -len(hidden)] + hidden + frame(b"last"))
    [finding] = studio_json("check", path, status=1)["findings"]
    assert finding["record"] == 1 and "hides 2 sound records" in finding["message"]
