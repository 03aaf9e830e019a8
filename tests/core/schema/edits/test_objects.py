import numpy as np
import pytest

from support.data import example, write_records
from support.edits import Opened, differences, read_with
from support.poses import detection_record, flat_png
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import DeleteObject, MoveBox

BOXES = np.array([[8.0, 4, 40, 20], [16, 8, 64, 32], [32, 16, 96, 48]])
PICTURE = flat_png(128, 64)


@pytest.fixture
def edited(tf, tmp_path):
    """What changes in the first record, when `make` gives an edit for one of its boxes."""

    def run(records, make, row=0, overrides=None):
        opened = Opened(path := write_records(tmp_path / "in.tfrecord", records), overrides)
        content = opened.content(0)
        run.edit = make(opened.maker, content.sample.boxes[row].origin, content.example)
        assert not opened.save(tmp_path / "out", Change.of_one(run.edit, 0)).result.rejects
        before, after = read_with(tf, path), read_with(tf, tmp_path / "out")
        assert before[1:] == after[1:]
        return differences(before[0], after[0])

    return run


def delete(maker, origin, record):
    return maker.delete_object(origin, record)


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        ({"order": "xyxy"}, lambda b: b),
        ({"order": "yxyx", "units": "fractions"}, lambda b: b[:, [1, 0, 3, 2]] / (64, 128, 64, 128)),
        ({"order": "xywh"}, lambda b: np.c_[b[:, :2], b[:, 2:] - b[:, :2]].astype(int)),
        ({"order": "class_cxcywh"}, lambda b: np.c_[[1, 2, 3], (b[:, :2] + b[:, 2:]) / 2, b[:, 2:] - b[:, :2]]),
    ],
)
def test_a_box_is_moved_in_its_own_order_and_units(edited, fields, stored):
    moved = BOXES.copy()
    moved[1] = 16, 8, 80, 40
    overrides = {"boxes": {"role": "boxes", "units": "pixels", **fields}}
    record = {"picture": PICTURE, "boxes": stored(BOXES).ravel().tolist()}
    found = edited([record], lambda _, origin, __: MoveBox(origin, tuple(moved[1])), 1, overrides)
    assert found == {"boxes": stored(moved).ravel().tolist()}


def test_the_corners_that_stay_keep_their_last_digit(edited):
    record = detection_record() | {"image/encoded": flat_png(211, 97), "image/object/bbox/xmin": [0.1234567, 0.5]}
    xyxy = float(np.float32(0.1234567)) * 211, 0.25 * 97, 105.5, 0.75 * 97
    assert edited([record], lambda _, origin, __: MoveBox(origin, xyxy)) == {"image/object/bbox/xmax": [0.5, 1.0]}


def test_an_object_leaves_every_list_of_the_detection_api(edited):
    more = {
        "image/object/mask": [flat_png(200, 100, (0, 0, 0)), flat_png(200, 100, (1, 1, 1))],
        "image/object/view": ["front", "side"],
        "image/object/keypoint/text": [f"p{slot}" for slot in range(17)] * 2,
        "image/center": [100, 50],
    }
    record = detection_record() | more
    lists = {key: values for key, values in record.items() if "/object/" in key}
    halves = {key: values[len(values) // 2 :] for key, values in lists.items()}
    assert edited([record], delete) == {
        key: [each.encode() if isinstance(each, str) else each for each in values] for key, values in halves.items()
    }


def home_made(count):
    return {
        "img": PICTURE,
        "img_shape": [64, 128, 3],
        "weather": "dry",
        "bboxes": BOXES[:count].ravel().tolist(),
        "labels": [4, 5, 6][:count],
        "quality": [0.5, 0.25, 0.75][:count],
        "velocity": [1.0, 2, 3, 4, 5, 6][: 2 * count],
        "total": count,
    }


@pytest.mark.parametrize("count", [1, 3])
def test_other_records_tell_which_lists_of_a_guessed_layout_go_by_the_objects(edited, count):
    found = edited([home_made(each) for each in (count, 2, 1, 3)], delete)
    lists = {"bboxes": BOXES[1:count].ravel().tolist(), "labels": [5, 6][: count - 1], "total": [count - 1]}
    assert found == lists | {"quality": [0.25, 0.75][: count - 1], "velocity": [3, 4, 5, 6][: 2 * count - 2]}


def test_with_one_box_in_every_record_the_records_own_values_stay(edited):
    assert edited([home_made(1) | {"height": 64, "area": [512.0]}] * 3, delete).keys() == {"bboxes", "labels", "area"}


def test_padded_lists_keep_their_length(edited):
    def padded(count):
        boxes = np.r_[BOXES[:count], np.full((3 - count, 4), -1)]
        return {"img": PICTURE, "bboxes": boxes.ravel().tolist(), "labels": [4, 5, 6][:count] + [0] * (3 - count)}

    assert edited([padded(3), padded(1), padded(2)], delete, 1) == {
        "bboxes": [*BOXES[0], *BOXES[2], -1, -1, -1, -1],
        "labels": [4, 6, 0],
    }


def test_tensors_lose_a_row(edited, tf):
    def tensors(rows):
        stored = {"bboxes": BOXES[rows].astype("float32"), "labels": np.array([4, 5, 6], "int32")[rows]}
        return {key: [tf.io.serialize_tensor(each).numpy()] for key, each in stored.items()}

    records = [{"img": PICTURE, **tensors(rows)} for rows in ([0, 1, 2], [0], [1, 2])]
    assert edited(records, delete, 1) == tensors([0, 2])


def test_an_object_leaves_one_step_of_a_sequence(edited):
    steps = {"frames": [PICTURE] * 2, "bboxes": [BOXES[:2].ravel().tolist(), BOXES.ravel().tolist()]}
    record = example({"clip": "a"}, steps | {"track": [[7, 8], [7, 8, 9]]})
    assert edited([record], delete, 3) == {
        "bboxes": [BOXES[:2].ravel().tolist(), BOXES[[0, 2]].ravel().tolist()],
        "track": [[7, 8], [7, 9]],
    }


@pytest.mark.parametrize(("name", "number"), [("<b>child</b>", 2), ("dog", 3)])
def test_an_object_takes_the_number_of_its_new_class(edited, name, number):
    found = edited([detection_record()], lambda maker, at, _: maker.set_class(name, "image/object/class/label", at))
    assert found == {
        "image/object/class/label": [number, 2],
        "image/object/class/text": [name.encode(), b"<b>child</b>"],
    }


def test_a_class_in_a_second_list_takes_its_objects_along(edited):
    records = [home_made(count) | {"super_labels": [8, 8, 9][:count]} for count in (3, 2, 1, 3)]
    found = edited(records, lambda maker, *_: maker.drop_class("8"))
    assert (found["bboxes"], found["labels"], found["super_labels"]) == (BOXES[2].tolist(), [6], [9])


def test_masks_that_are_stacked_on_their_last_axis_lose_a_layer(edited, tf):
    def record(rows):
        layers = np.broadcast_to(np.array(rows, "float32"), (6, 12, len(rows)))
        stack = [tf.io.serialize_tensor(layers).numpy()]
        return {"img": PICTURE, "bboxes": BOXES[rows].ravel().tolist(), "stack": stack}

    overrides = {"stack": {"role": "array", "storage": "tensor"}}
    found = edited([record(rows) for rows in ([0, 1, 2], [0], [1, 2])], delete, 1, overrides)
    assert found["stack"] == record([0, 2])["stack"]


def test_a_list_that_no_sampled_record_has_loses_its_row_too(edited):
    record = detection_record() | {"image/object/track": [7, 8]}
    found = edited([record], lambda _, origin, __: DeleteObject(origin))
    assert found["image/object/track"] == [8]


def test_a_list_that_may_be_a_shape_is_left_and_named(edited):
    assert "orig" not in edited([home_made(3) | {"orig": [48, 64, 3]}] * 3, delete)
    assert "orig" in edited.edit.lists.ragged
