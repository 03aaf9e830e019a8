"""Boxes and joints in records that have no picture."""

import json

import pytest

from support.catalog import BOX
from support.cli import studio, studio_json
from support.data import write_records
from support.poses import flat_png
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.edits.draft import Draft
from tfrecord_studio.core.schema.edits.kinds import MoveBox
from tfrecord_studio.core.schema.edits.objects import move_box
from tfrecord_studio.core.schema.schema import Schema

pytestmark = pytest.mark.usefixtures("no_worker_processes")
SIZE = {"image/width": 640, "image/height": 480}


def box(*corners):
    return {BOX + side: [each] for side, each in zip(("xmin", "ymin", "xmax", "ymax"), corners, strict=True)}


def findings(path):
    return [(each["code"], each["record"]) for each in json.loads(studio("check", path, "--json").out)["findings"]]


@pytest.mark.parametrize("more", [{}, SIZE, SIZE | {"image/filename": "a.jpg"}, dict.fromkeys(SIZE, 0)])
def test_fractions_are_listed_as_stored(tmp_path, more):
    joints = {"image/object/keypoint/x": [0.25, 0.5], "image/object/keypoint/y": [0.125, 0.75]}
    path = write_records(tmp_path / "a.tfrecord", [box(0.25, 0.125, 0.5, 0.75) | joints | more])
    shown = studio_json("show", path)
    assert (shown["images"], shown["problems"], shown["boxes"][0]["xyxy"]) == ([], [], [0.25, 0.125, 0.5, 0.75])
    assert [point[:2] for point in shown["skeletons"][0]["points"]] == [[0.25, 0.125], [0.5, 0.75]]
    assert "0.250, 0.125, 0.500, 0.750" in studio("show", path).out and not findings(path)


@pytest.mark.parametrize(("more", "faulty"), [({}, [3]), ({"width": 640, "height": 480}, [3, 5])])
def test_pixels_are_held_only_against_a_size_that_is_stated(tmp_path, more, faulty):
    rows = [[10 + 40 * n, 20, 110 + 40 * n, 220] for n in range(12)]
    rows[3], rows[5] = [110, 20, 10, 220], [10, 20, 900, 220]
    path = write_records(tmp_path / "a.tfrecord", [{"bbox": row, **more} for row in rows])
    assert studio_json("show", path)["boxes"][0]["xyxy"] == [10, 20, 110, 220]
    assert findings(path) == [("bad-box", number) for number in faulty]


def test_a_size_that_the_boxes_do_not_fit_is_not_theirs(tmp_path):
    rows = [{"face_box_x": 400 + n, "face_box_y": 300, "face_box_w": 90, "face_box_h": 80} for n in range(6)]
    for more in ({"width": 224, "height": 224}, {}):
        path = write_records(tmp_path / f"{len(more)}.tfrecord", [row | more for row in rows])
        assert not findings(path)
    assert studio_json("show", path)["boxes"][0]["xyxy"] == [400, 300, 490, 380]


def test_fractions_far_outside_are_found(tmp_path):
    records = [box(0.1, 0.1, 0.5 + n / 100, 0.5) | {"image/object/keypoint/x": [0.2, 1.1]} for n in range(4)]
    records[1] |= box(0.1, 0.1, 1.6, 0.5)
    records[2] |= {"image/object/keypoint/x": [0.2, 7.0]}
    path = write_records(tmp_path / "a.tfrecord", [each | {"image/object/keypoint/y": [0.3, 0.4]} for each in records])
    assert sorted(findings(path)) == [("bad-box", 1), ("bad-keypoint", 2)]


def test_an_edit_means_the_same_once_the_named_picture_is_found(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [box(0.25, 0.25, 0.5, 0.5) | SIZE | {"image/filename": "a.png"}])
    for is_there in (False, True):
        if is_there:
            (tmp_path / "a.png").write_bytes(flat_png(640, 480))
        (dataset := Dataset.open([path], Job())).index(Job())
        content = Schema.of(dataset).content_of(record := dataset.read(0))
        (shown,), draft = content.sample.boxes, Draft(parse(record.payload), content.specs)
        assert len(content.sample.images) == is_there and shown.xyxy == (160, 120, 320, 240)
        assert shown.scaling.told(*shown.xyxy) == (shown.xyxy if is_there else (0.25, 0.25, 0.5, 0.5))
        move_box(draft, MoveBox(shown.origin, (0.25, 0.25, 0.75, 0.5)))
        assert draft.features[BOX + "xmax"].numbers.tolist() == [0.75]
        assert shown.scaling.stored(480, 240) == (0.75, 0.5)


def test_exports_and_loaders_say_what_needs_a_picture(tmp_path, tf):
    lone = box(0.25, 0.25, 0.5, 0.5)
    path = write_records(tmp_path / "a.tfrecord", [lone | {"image/encoded": flat_png(8, 8)}, lone])
    assert studio("export", path, "--to", "coco", "-o", tmp_path / "coco").status == 0
    assert any(b"CSV and JSON Lines do not" in each.read_bytes() for each in (tmp_path / "coco").glob("*.*"))
    path = write_records(tmp_path / "b.tfrecord", [lone | SIZE])
    assert "no picture to resize or flip" in studio("loader", path, "--for", "tensorflow", "--flip").err
    exec(studio("loader", path, "--for", "tensorflow").out, loader := {"__name__": "loader"})
    assert [each[BOX + "xmax"].numpy().ravel().tolist() for each in loader["make_dataset"]()] == [[0.5]]
