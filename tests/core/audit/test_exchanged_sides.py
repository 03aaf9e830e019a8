"""A whole body with left and right exchanged, as its face tells."""

import itertools

import numpy as np
import pytest

from support.bodies import COCO_TWINS, coco_record, in_picture, person
from support.catalog import health_of
from support.cli import studio_json
from support.data import write_records
from support.edits import write_poses
from support.made_poses import people
from tfrecord_studio.core.pose.facing import Face, read_face
from tfrecord_studio.core.pose.skeletons import known_skeleton
from tfrecord_studio.core.sample import Origin, Pose

BELOW_FACE = [*range(5), *COCO_TWINS[5:]]


def labelled(order=slice(None), seed=0, **view):
    joints, seen = person(seed, **view)
    return in_picture(joints)[order], seen[order]


def face_in(points, seen):
    return read_face(Pose(known_skeleton("coco-17"), points, 2 * seen))


def odd_poses(tmp_path, records):
    found = health_of(write_records(tmp_path / "a.tfrecord", records)).findings
    return [each for each in found if each.code == "odd-pose"]


def test_no_sound_view_is_suspected():
    views = itertools.product(range(0, 360, 15), (-100, -60, -30, 0, 30, 60, 100), (-70, -40, 0, 40), (0, 180))
    random = np.random.default_rng(0)
    for yaw, head_yaw, head_pitch, roll in views:
        points, seen = labelled(yaw=yaw, head_yaw=head_yaw, head_pitch=head_pitch, roll=roll)
        assert face_in(points + random.normal(0, 0.2, points.shape), seen) in (Face.SOUND, Face.UNTOLD)


@pytest.mark.parametrize("roll", [0, 70, 180])
@pytest.mark.parametrize("yaw", [-30, 0, 30])
def test_exchanged_sides_are_seen_at_any_tilt(yaw, roll):
    assert face_in(*labelled(COCO_TWINS, yaw=yaw, roll=roll)) is Face.ALL_EXCHANGED


def test_from_behind_it_cannot_be_told():
    assert face_in(*labelled(COCO_TWINS, yaw=180)) is Face.UNTOLD


@pytest.mark.parametrize("pair", [(1, 2), (3, 4), (5, 6), (11, 12)])
def test_one_wrong_pair_is_not_the_whole_body(pair):
    order = [sum(pair) - slot if slot in pair else slot for slot in range(17)]
    assert face_in(*labelled(order)) is Face.UNTOLD


@pytest.mark.parametrize(("order", "sure"), [(COCO_TWINS, True), (BELOW_FACE, False)])
def test_the_fix_puts_back_what_was_exchanged(tmp_path, order, sure):
    records = [coco_record(0, *labelled(yaw=180)), coco_record(1, *labelled(order))]
    [finding] = odd_poses(tmp_path, records)
    fix = finding.suspicion.fix
    assert (finding.number, finding.suspicion.kind, finding.suspicion.sure) == (1, "sides", sure)
    assert (fix.pose, list(fix.order)) == (Origin("image/object/keypoint/x"), order)


def test_a_face_that_is_placed_from_behind_too_tells_nothing(tmp_path):
    record = coco_record(0, labelled(yaw=180)[0], np.ones(17, bool))
    del record["image/object/keypoint/visibility"]
    assert odd_poses(tmp_path, [record]) == []


def test_back_views_are_no_finding_where_faces_are_marked_as_visible_through_the_head(tmp_path, monkeypatch):
    monkeypatch.setattr("support.made_poses._hide_faces_from_behind", lambda *_: None)
    report = studio_json("check", write_poses(tmp_path / "a.tfrecord", *people(300)))
    assert not [each for each in report["findings"] if "whole body" in each["message"]]
    assert "may be back views" in str(report["notes"])
