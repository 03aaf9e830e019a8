"""Edits, the checks and an export reach joints in every layout. TensorFlow reads what was written."""

import json

import numpy as np
import pytest

from support import stored_joints
from support.cli import studio
from support.data import write_records
from support.edits import Opened, differences, read_with
from support.stored_joints import DEPTHS, LAYOUTS, PEOPLE, records_of
from tfrecord_studio.core.sample import Visibility
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import MoveJoint, SetVisibility, SwapSides

TWINS = [0, *(slot for left in range(1, 17, 2) for slot in (left + 1, left))]
pytestmark = pytest.mark.usefixtures("no_worker_processes")


@pytest.fixture
def edited(tf, tmp_path):
    """How the first record, edited, differs from the one that is expected."""

    def make(records, edits, expected):
        opened = Opened(write_records(tmp_path / "in.tfrecord", records))
        pose = opened.content(0).sample.poses[0].origin
        opened.save(tmp_path / "out", *(Change.of_one(edit, 0) for edit in edits(pose)))
        wanted = write_records(tmp_path / "wanted.tfrecord", [expected])
        return differences(read_with(tf, wanted)[0], read_with(tf, tmp_path / "out")[0])

    return make


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_drag_is_written_in_the_stored_order_units_and_type(edited, layout):
    moved = PEOPLE.copy()
    moved[0, 7] = 80, 60
    assert edited(records_of(layout), lambda pose: [MoveJoint(pose, 7, 80, 60)], records_of(layout, moved)[0]) == {}


@pytest.mark.parametrize("layout", [each for each in LAYOUTS if each != "occluded"])
def test_depth_and_flags_follow_an_exchange_of_sides(edited, layout, monkeypatch):
    records = records_of(layout)
    monkeypatch.setattr(stored_joints, "DEPTHS", DEPTHS[TWINS])
    assert edited(records, lambda pose: [SwapSides()], records_of(layout, PEOPLE[:, TWINS])[0]) == {}


def test_hiding_sets_an_occlusion_flag_and_showing_clears_it(edited):
    def edits(pose):
        return [SetVisibility(pose, 9, Visibility.VISIBLE), SetVisibility(pose, 5, Visibility.HIDDEN), SwapSides()]

    expected = records_of("occluded", PEOPLE[:, TWINS])[0] | {"landmarks_occ": (np.arange(17) == 6) * 1}
    assert edited(records_of("occluded"), edits, expected) == {}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_export_to_coco(tmp_path, layout):
    path = write_records(tmp_path / "a.tfrecord", records_of(layout))
    assert studio("export", path, "--to", "coco", "--out", tmp_path / "out").status == 0
    (file,) = (tmp_path / "out").rglob("*.json")
    rows = np.reshape(json.loads(file.read_text())["annotations"][0]["keypoints"], (17, 3))
    np.testing.assert_allclose(rows[:, :2], np.nan_to_num(PEOPLE[0]), atol=0.01)
    assert np.flatnonzero(rows[:, 2] == 0).tolist() == [3]
    assert np.flatnonzero(rows[:, 2] == 1).tolist() == [9] * (layout == "occluded")


@pytest.mark.parametrize("layout", ["four raw", "occluded", "named scalars"])
def test_the_check_finds_a_visible_joint_outside_the_picture(tmp_path, layout):
    people = PEOPLE.copy()
    people[1, 7, 0] = 400
    path = write_records(tmp_path / "a.tfrecord", records_of(layout, people))
    findings = json.loads(studio("check", path, "--json").out)
    assert [each["record"] for each in findings["findings"] if each["code"] == "bad-keypoint"] == [1]
