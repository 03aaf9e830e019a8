"""Joints are found however they are stored, and other numbers are not taken for them."""

import numpy as np
import pytest

from support import made_poses
from support.data import example
from support.stored_joints import COCO_NAMES, LAYOUTS, PEOPLE, PICTURE, noise_trial, pose_trial, records_of
from support.unknown_files import samples_of
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.sampling import first_payloads
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.sample import Visibility


def places(pose):
    return np.where(pose.visibility[:, None] > 0, pose.points, np.nan)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_points_and_their_names(layout):
    for sample, person in zip(samples_of(records_of(layout)), PEOPLE, strict=True):
        (pose,) = sample.poses
        assert pose.skeleton.name == "coco-17" and not sample.boxes and not sample.arrays
        np.testing.assert_allclose(places(pose), person, atol=0.1)


def _rates(trials):
    wrong = [each.description for each in trials if not each.right or each.misnamed]
    return np.mean([each.right for each in trials]), np.mean([each.misnamed for each in trials]), wrong


def test_made_poses_come_back():
    random, people = np.random.default_rng(0), made_poses.people(200)
    right, misnamed, wrong = _rates([pose_trial(random, *people) for _ in range(60)])
    assert right >= 0.95 and misnamed < 0.01, wrong


def test_real_poses_come_back(corpus):
    random, people = np.random.default_rng(0), made_poses.mpii(corpus / "cases/poses/mpii-1479.npz")
    right, misnamed, wrong = _rates([pose_trial(random, *people) for _ in range(100)])
    assert right >= 0.95 and misnamed < 0.01, wrong


def test_random_arrays_give_no_joints_and_no_picture():
    random = np.random.default_rng(0)
    assert _rates([noise_trial(random) for _ in range(80)])[2] == []


def test_an_unknown_count_in_any_order_is_found_by_its_shape():
    animals = made_poses.animals(6)[1][:, np.random.default_rng(0).permutation(19)] * 0.5
    samples = samples_of([{"p": PICTURE, "qq": np.nan_to_num(each).ravel()} for each in animals])
    assert samples[0].poses[0].skeleton.name == "points"
    np.testing.assert_allclose([places(each.poses[0]) for each in samples], animals, atol=1e-3)


def test_several_people_in_a_row_and_a_padded_one():
    rows = np.nan_to_num(np.concatenate([PEOPLE[:2], np.zeros((1, 17, 2))]))
    (sample,) = samples_of([{"p": PICTURE, "qq": rows.ravel()}])
    np.testing.assert_allclose([places(each) for each in sample.poses[:2]], PEOPLE[:2], atol=1e-3)
    assert not sample.poses[2].visibility.any()


@pytest.mark.parametrize("padding", [0, -1, np.nan])
def test_padding_is_unlabelled_whatever_its_flag(padding):
    rows = np.column_stack([np.nan_to_num(PEOPLE[0], nan=padding), np.full(17, 2)])
    (pose,) = samples_of([{"p": PICTURE, "keypoints": rows.ravel()}])[0].poses
    assert np.flatnonzero(pose.visibility == Visibility.UNLABELLED).tolist() == [3]


@pytest.mark.parametrize(("layout", "hidden"), [("depth", []), ("depth apart", []), ("occluded", [9])])
def test_a_depth_hides_nothing_and_an_occlusion_flag_does(layout, hidden):
    (pose,) = samples_of(records_of(layout))[0].poses
    assert np.flatnonzero(pose.visibility == Visibility.HIDDEN).tolist() == hidden


def test_scalars_are_named_by_their_keys_and_a_record_may_lack_some():
    whole = {"lefteye_x": 69, "lefteye_y": 109, "righteye_x": 106, "righteye_y": 113, "nose_x": 77, "nose_y": 142}
    whole |= {"mouth_x": 90, "mouth_y": 160, "bbox_x": 5, "bbox_y": 6, "bbox_w": 200, "bbox_h": 200}
    part = {key: value for key, value in whole.items() if "lefteye" not in key}
    first, second = (each.poses[0] for each in samples_of([{"p": PICTURE, **each} for each in (whole, part)]))
    shown = dict(zip(first.skeleton.joints, first.points.tolist(), strict=True))
    assert shown == {"lefteye": [69, 109], "righteye": [106, 113], "nose": [77, 142], "mouth": [90, 160]}
    assert [second.skeleton.joints[slot] for slot in np.flatnonzero(second.visibility == 0)] == ["lefteye"]


def test_scalars_in_feature_lists_give_a_pose_a_step():
    lists = {f"{axis}{n}": [[each[n, a]] for each in PEOPLE] for n in range(17) for a, axis in enumerate("xy")}
    (sample,) = samples_of([example({}, lists)])
    assert [each.frame for each in sample.poses] == [0, 1, 2]
    np.testing.assert_allclose([places(each) for each in sample.poses], PEOPLE, atol=1e-3)


def test_without_a_picture_the_key_or_the_skeleton_must_say_so():
    scattered = np.random.default_rng(0).uniform(10, 200, (3, 22))
    for key, values, found in (("landmarks", scattered, 1), ("qq", scattered, 0), ("qq", PEOPLE, 1)):
        assert len(samples_of([{key: each.ravel()} for each in values])[0].poses) == found
    names = {f"{name}_{axis}": 9.0 + n + 40 * a for n, name in enumerate(COCO_NAMES) for a, axis in enumerate("xy")}
    assert samples_of([names])[0].poses[0].skeleton.name == "coco-17"


@pytest.mark.parametrize(
    "keys",
    [
        {"x": 6, "y": 6, "shape": 6},
        {"polygon/x": 12, "polygon/y": 12},
        {f"{sensor}_{axis}": 1 for sensor in ("acc", "gyro", "mag", "vel", "rot") for axis in "xyz"},
    ],
)
def test_centres_outlines_and_sensors_are_no_body(keys):
    random = np.random.default_rng(0)
    records = [{"p": PICTURE} | {key: random.uniform(5, 200, n) for key, n in keys.items()} for _ in range(4)]
    assert samples_of(records)[0].poses == ()


def test_strangers(corpus):
    strangers = corpus / "cases/strangers"
    (face,) = samples_of(payloads_of(strangers / "face-tao-fpenet"))[0].poses
    assert len(face.points) == 104 and np.count_nonzero(face.visibility) == 80
    assert face.visibility[9:11].tolist() == [Visibility.VISIBLE, Visibility.HIDDEN]
    for name in ("seg-tetrominoes", "tao-polygons"):
        assert not any(each.poses for each in samples_of(payloads_of(strangers / name)))


def payloads_of(folder):
    return first_payloads(Dataset.open([folder]).shards, Job())


def test_an_overrides_file_makes_joints_of_scalars_and_turns_flags_round():
    record = {"p": PICTURE, "a": 10.0, "b": 20.0, "c": 1, "d": 30.0, "e": 40.0, "f": 0}
    fields = {"role": "joints", "order": "xyv", "scalars": list("abcdef"), "flags": "occluded"}
    (pose,) = samples_of([record], overrides={"a": fields})[0].poses
    assert pose.points.tolist() == [[10, 20], [30, 40]]
    assert pose.visibility.tolist() == [Visibility.HIDDEN, Visibility.VISIBLE]
