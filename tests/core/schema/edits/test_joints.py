import base64
import io
import zlib

import numpy as np
import pytest

from support.data import example, write_records
from support.edits import Opened, differences, read_with
from support.poses import detection_record, flat_png, hmr_record
from tfrecord_studio.core.sample import Origin, Visibility
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import ExchangeAxes, MoveJoint, ReorderJoints, SetVisibility, SwapSides

HMR = Origin("image/x")
SECOND = Origin("image/object/keypoint/x", None, 1)
KNEES = (0, 4, 2, 3, 1, *range(5, 19))
POINTS = np.array([[10, 20], [30, 40], [50, 60]])


@pytest.fixture
def edited(tf, tmp_path):
    def make(record, *edits, overrides=None):
        opened = Opened(path := write_records(tmp_path / "in.tfrecord", [record]), overrides)
        make.saved = opened.save(tmp_path / "out", *(Change.of_one(edit, 0) for edit in edits))
        return differences(read_with(tf, path)[0], read_with(tf, tmp_path / "out")[0])

    return make


def changed(values, **slots):
    return [slots.get(f"at{slot}", value) for slot, value in enumerate(values)]


def test_a_moved_joint_changes_its_two_numbers(edited):
    record = hmr_record()
    assert edited(record, MoveJoint(HMR, 1, 22.5, 71)) == {
        "image/x": changed(record["image/x"], at1=22.5),
        "image/y": changed(record["image/y"], at1=71),
    }


def test_a_face_point_is_written_where_hmr_keeps_it_and_gets_its_flag(edited):
    record = hmr_record()
    assert edited(record, MoveJoint(HMR, 18, 42, 9)) == {
        "image/face_pts": changed(record["image/face_pts"], at4=42, at9=9, at14=1)
    }


def test_fractions_stay_fractions_in_the_second_persons_row(edited):
    record = detection_record()
    assert edited(record, MoveJoint(SECOND, 3, 50, 62.5)) == {
        "image/object/keypoint/x": changed(record["image/object/keypoint/x"], at20=0.25)
    }


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        ({"order": "xy"}, lambda points, tf: points.ravel().tolist()),
        ({"order": "yx"}, lambda points, tf: points[:, ::-1].ravel().astype(float).tolist()),
        ({"order": "xy", "planar": True}, lambda points, tf: points.T.ravel().astype(float).tolist()),
        ({"order": "xyv"}, lambda points, tf: np.c_[points, [1, 1, 1]].ravel().tolist()),
        ({"order": "xy", "units": "fractions"}, lambda points, tf: (points / (128, 64)).ravel().tolist()),
        ({"storage": "raw", "dtype": "int16"}, lambda points, tf: [points.astype("<i2").tobytes()]),
        ({"storage": "raw", "dtype": "float64"}, lambda points, tf: [row.astype("<f8").tobytes() for row in points]),
        ({"storage": "npy"}, lambda points, tf: [npy(points.astype("float32"))]),
        ({"storage": "tensor"}, lambda points, tf: [tf.io.serialize_tensor(points.astype("float16")).numpy()]),
        ({"storage": "tensor"}, lambda points, tf: [tf.io.serialize_tensor(tf.cast(points, tf.bfloat16)).numpy()]),
        (
            {"storage": "raw", "dtype": "float32", "wrapping": "zlib"},
            lambda points, tf: [zlib.compress(points.astype("<f4").tobytes())],
        ),
        (
            {"storage": "raw", "dtype": "float32", "wrapping": "base64"},
            lambda points, tf: [base64.urlsafe_b64encode(points.astype("<f4").tobytes())],
        ),
    ],
)
def test_the_stored_order_units_and_type_stay(edited, tf, fields, stored):
    record = {"picture": flat_png(128, 64), "points": stored(POINTS, tf)}
    overrides = {"points": {"role": "joints", "order": "xy", "units": "pixels", "planar": False, "parts": {}, **fields}}
    edits = MoveJoint(Origin("points"), 1, 32, 48), ReorderJoints(Origin("points"), (2, 1, 0))
    assert edited(record, *edits, overrides=overrides) == {
        "points": stored(np.array([[50, 60], [32, 48], [10, 20]]), tf)
    }


def test_a_place_that_the_type_cannot_hold_is_listed_and_not_wrapped_round(edited):
    record = {"picture": flat_png(128, 64), "points": POINTS.astype("uint8").tobytes()}
    overrides = {"points": {"role": "joints", "order": "xy", "storage": "raw", "dtype": "uint8"}}
    assert edited(record, MoveJoint(Origin("points"), 1, -4, 48), overrides=overrides) == {}
    (reject,) = edited.saved.result.rejects
    assert reject.kept and "uint8, which cannot hold -4" in reject.reason


def test_one_step_of_a_sequence(edited):
    record = example({}, {"frames": [flat_png(128, 64)] * 2, "points": [[1.0, 2, 3, 4], [5.0, 6, 7, 8]]})
    overrides = {"points": {"role": "joints", "order": "xy", "units": "pixels"}}
    assert edited(record, MoveJoint(Origin("points", 1), 0, 9, 6), overrides=overrides) == {
        "points": [[1, 2, 3, 4], [9, 6, 7, 8]]
    }


def test_one_frame_of_an_hmmr_clip(edited):
    xys = [float(each) for each in range(1, 57)]
    record = {"meta/N": 2, "image/encoded": [flat_png(64, 64)] * 2, "image/xys": xys, "image/visibilities": [1] * 28}
    assert edited(record, MoveJoint(Origin("image/xys", None, 1), 2, 7, 8)) == {
        "image/xys": changed(xys, at30=7, at44=8)
    }


def test_cocos_flags_and_their_count(edited):
    record = detection_record()
    edits = SetVisibility(SECOND, 0, Visibility.HIDDEN), SetVisibility(SECOND, 1, Visibility.UNLABELLED)
    assert edited(record, *edits) == {
        "image/object/keypoint/visibility": changed(record["image/object/keypoint/visibility"], at17=1, at18=0),
        "image/object/keypoint/num": [2, 16],
    }


def test_under_flags_of_0_and_1_only_its_place_makes_a_joint_unlabelled(edited):
    record = hmr_record()
    edits = SetVisibility(HMR, 0, Visibility.HIDDEN), SetVisibility(HMR, 1, Visibility.UNLABELLED)
    assert edited(record, *edits) == {
        "image/visibility": changed(record["image/visibility"], at0=0, at1=0),
        "image/x": changed(record["image/x"], at1=0),
        "image/y": changed(record["image/y"], at1=0),
    }


def test_without_flags_nothing_can_be_hidden(edited):
    record = {key: value for key, value in hmr_record().items() if key != "image/visibility"}
    assert edited(record, SetVisibility(HMR, 0, Visibility.HIDDEN)) == {}
    assert "no flags" in edited.saved.result.rejects[0].reason


def with_body(record):
    return record | {"mosh/gt3d": np.c_[record["image/x"], record["image/y"], np.arange(14) % 3].ravel().tolist()}


def test_exchanged_sides_take_flags_and_3d_joints_along(edited):
    record, twins = with_body(hmr_record()), [5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 6, 12, 13]
    assert edited(record, SwapSides()) == {
        **{key: [record[key][slot] for slot in twins] for key in ("image/x", "image/visibility")},
        "image/face_pts": [50, 46, 54, 0, 58, 12, 8, 8, 0, 10, 1, 1, 1, 0, 1],
        "mosh/gt3d": np.reshape(record["mosh/gt3d"], (14, 3))[twins].ravel().tolist(),
    }


@pytest.mark.parametrize("body_is_wrong_too", [False, True])
def test_a_suggested_fix_leaves_3d_joints_that_were_right(edited, body_is_wrong_too):
    right = with_body(hmr_record())
    wrong = right | {"image/x": changed(right["image/x"], at1=80.0, at4=20.0)}
    wrong = with_body(wrong) if body_is_wrong_too else wrong
    found = edited(wrong, ReorderJoints(HMR, KNEES, keep_fit=True))
    assert found["image/x"] == right["image/x"]
    assert found.get("mosh/gt3d") == (right["mosh/gt3d"] if body_is_wrong_too else None)


def test_exchanged_axes(edited):
    record = hmr_record()
    found = edited(record, ExchangeAxes(HMR))
    assert (found["image/x"], found["image/y"]) == (record["image/y"], record["image/x"])


def test_edits_that_cancel_out_leave_the_bytes(edited, tf, tmp_path):
    edited(hmr_record(), ReorderJoints(HMR, KNEES), ReorderJoints(HMR, KNEES))
    assert edited.saved.changed == 0
    assert (tmp_path / "out/in.tfrecord").read_bytes() == (tmp_path / "in.tfrecord").read_bytes()
