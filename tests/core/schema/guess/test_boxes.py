"""The forms that boxes take, and what names them."""

import json

import numpy as np
import pytest

from support.catalog import BOX
from support.cli import studio
from support.data import write_records
from support.poses import flat_png
from support.unknown_files import samples_of, tensor_bytes

PNG = flat_png(200, 100)
PICTURE = {"image": PNG}
SIDES = ("xmin", "ymin", "xmax", "ymax")


def api(*boxes):
    columns = zip(*boxes, strict=True)
    return {"image/encoded": PNG} | {BOX + side: list(each) for side, each in zip(SIDES, columns, strict=True)}


def corners(*records):
    return [box.xyxy for box in samples_of(list(records))[0].boxes]


def names(*records):
    return [box.label for box in samples_of(list(records))[0].boxes]


@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize(
    "boxes",
    [[(0, 0, 2, 2)], [(1, 1, 2, 2)], [(10, 0, 150, 1)], [(0, 5, 1, 90)], [(0, 0, 1, 1), (20, 30, 60, 70)]],
)
def test_pixels_under_the_apis_keys_lie_where_they_belong(boxes, kind):
    (sample,) = samples_of([api(*([kind(each) for each in box] for box in boxes))])
    assert [(box.xyxy, box.wrong_units) for box in sample.boxes] == [(box, True) for box in boxes]


def test_each_box_has_its_own_units_and_check_calls_the_pixels_wrong(tmp_path, no_worker_processes):
    mixed = api((20.0, 30.0, 60.0, 70.0), (5.0, 5.0, 9.0, 9.0), (0.25, 0.25, 0.5, 1.0))
    assert corners(mixed) == [(20, 30, 60, 70), (5, 5, 9, 9), (50, 25, 100, 100)]
    whole = api((0.0, 0.0, 1.0, 1.0))
    assert corners(whole, mixed) == [(0, 0, 200, 100)]
    path = write_records(tmp_path / "a.tfrecord", [whole, mixed, api((0.0, 0.0, 2.0, 2.0))])
    found = [each for each in json.loads(studio("check", path, "--json").out)["findings"] if each["code"] == "bad-box"]
    assert {each["record"] for each in found} == {1, 2} and all("pixels" in each["message"] for each in found)


@pytest.mark.parametrize("picture", [PICTURE, {}])
@pytest.mark.parametrize(
    ("keys", "values"),
    [
        ("xmin ymin xmax ymax", (20, 30, 60, 80)),
        ("face/x1 face/y1 face/x2 face/y2", (20, 30, 60, 80)),
        ("boxLeft boxTop boxRight boxBottom", (20, 30, 60, 80)),
        ("train/facebbx_x train/facebbx_y train/facebbx_w train/facebbx_h", (20, 30, 40, 50)),
        ("x_bbox y_bbox width_bbox height_bbox", (20, 30, 40, 50)),
        ("roi_x1 roi_y1 roi_w roi_h", (20, 30, 40, 50)),
        ("obj_center_x obj_center_y obj_width obj_height", (40, 55, 40, 50)),
    ],
)
def test_four_numbers_are_a_box(picture, keys, values):
    assert corners(picture | dict(zip(keys.split(), values, strict=True))) == [(20, 30, 60, 80)]


def test_x_and_y_are_a_centre_where_only_that_fits():
    records = [PICTURE | {"x": 0.75, "y": 0.5, "w": 0.5 - n / 64, "h": 0.5} for n in range(4)]
    assert corners(*records) == [(100, 25, 200, 75)]


@pytest.mark.parametrize(
    "record",
    [
        PICTURE | {"x": 0, "y": 0, "width": 200, "height": 100},
        PICTURE | {"crop_x": 5, "crop_y": 5, "crop_w": 50, "crop_h": 50},
        PICTURE | {"pad_left": 1, "pad_top": 2, "pad_right": 3, "pad_bottom": 4},
        PICTURE | {"x1": 5, "y1": 5, "x2": 50, "y2": 50, "x3": 20, "y3": 70},
        {"x": 3, "y": 4, "width": 50, "height": 180},
        {"x1": 0.1, "y1": 0.2, "x2": 0.5, "y2": 0.7},
        {"scores": [0.1, 0.2, 0.5, 0.7]},
    ],
)
def test_other_numbers_are_no_box(record):
    assert not corners(record)


def test_a_tables_columns_are_no_boxes():
    random = np.random.default_rng(0)
    for keys in ("x1 y1 x2 y2", "left top right bottom", "x y w h", "cx cy w h"):
        assert not corners(*(dict(zip(keys.split(), random.random(4).tolist(), strict=True)) for _ in range(30)))


TWO = PICTURE | {"boxes": [10, 10, 50, 50, 60, 20, 90, 80]}
NO_NAMES = {
    "a": ["Unspecified", "Frontal"],
    "b": ["obj_17", "obj_18"],
    "c": ["2021-03-04 10:00:00", "2021-03-04 10:00:07"],
    "annotator": ["ann", "bob"],
    "d": ["true", "false"],
}


@pytest.mark.parametrize("boxes", [TWO, api((0.1, 0.1, 0.2, 0.2), (0.3, 0.3, 0.4, 0.4))])
def test_a_text_list_of_their_length_names_boxes(boxes):
    assert names(boxes | NO_NAMES) == ["", ""]
    assert names(boxes | NO_NAMES | {"zq": ["cat", "dog"]}) == ["cat", "dog"]
    assert names(boxes | {"colour": ["red", "tan"], "zq_type": ["cat", "dog"]}) == ["cat", "dog"]
    assert names(boxes | {"zq": ["cat", "dog", "owl"]}) == ["", ""]


def test_text_that_disagrees_with_the_class_numbers_is_no_name():
    assert names(TWO | {"labels": [3, 3], "colour": ["red", "tan"]}) == ["3", "3"]


def test_a_single_box_is_not_named_by_any_text_of_its_record():
    one = PICTURE | {"bbox": [10, 10, 50, 50], "weather": "rain", "file_type": "png", "name": "first"}
    assert names(one) == [""]
    assert names(one | {"species": "owl"}) == ["owl"]


@pytest.mark.parametrize("picture", [PICTURE, {}])
@pytest.mark.parametrize("padding", [0, -1])
@pytest.mark.parametrize("stored", [np.ndarray.tobytes, tensor_bytes])
def test_padded_bytes(picture, padding, stored):
    table = np.array([(10, 10, 50, 50), (60, 20, 90, 80), *[(padding,) * 4] * 3], np.float32)
    assert corners(picture | {"bboxes": stored(table)}) == [(10, 10, 50, 50), (60, 20, 90, 80)]


def test_the_face_box_of_tao(corpus):
    shown = json.loads(studio("show", corpus / "cases/strangers/face-tao-fpenet", "--json").out)
    assert [box["xyxy"] for box in shown["boxes"]] == [[444, 259, 740, 555]]


@pytest.mark.parametrize("stored", [(40, 10, 120, 70), (40, 10, 160, 80)])
def test_joints_tell_a_corner_and_a_size_from_two_corners(stored):
    points = [[42, 12, 2], [158, 78, 2], [150, 30, 2], [60, 75, 2], [100, 40, 2], [140, 60, 2], [131, 22, 2]]
    assert corners(PICTURE | {"bbox": np.array(stored, float), "keypoints": np.ravel(points) * 1.0}) == [
        (40, 10, 160, 80)
    ]


def test_a_box_s_width_is_not_also_the_picture_s(tmp_path):
    record = PICTURE | {"left": 20, "top": 10, "width": 90, "height": 50}
    assert corners(record) == [(20, 10, 110, 60)]
    assert "size-mismatch" not in studio("check", write_records(tmp_path / "a.tfrecord", [record])).out
