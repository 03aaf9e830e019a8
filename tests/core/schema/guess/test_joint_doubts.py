"""The plainest reading of joints holds until there is evidence, and the reason tells what is unusual."""

import numpy as np
import pytest

from support.data import example
from support.stored_joints import PEOPLE, PICTURE, records_of
from support.unknown_files import samples_of
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.sample import Visibility
from tfrecord_studio.core.schema.schema import Schema

WHOLE = np.nan_to_num(PEOPLE)
# Only as planar do these lie in the picture.
WIDE = np.random.default_rng(0).uniform((245, 20), (315, 200), (4, 10, 2)).round()


def records(people):
    return [{"p": PICTURE, "keypoints": np.ravel(each)} for each in people]


def spec_of(people):
    specs = Schema([parse(example(each)) for each in records(people)]).specs
    return next(each for each in specs if each.key == "keypoints")


def points_of(stored, **overrides):
    return np.concatenate([each.points for each in samples_of(stored, overrides=overrides)[0].poses])


@pytest.mark.parametrize("fields", [{"order": "xy"}, {"role": "joints", "order": "xy", "units": "pixels"}])
def test_a_stated_order_means_one_joint_after_another(fields):
    stored = records(WIDE.swapaxes(1, 2))
    np.testing.assert_array_equal(points_of(stored), WIDE[0])
    np.testing.assert_array_equal(points_of(stored, keypoints=fields), WIDE[0].T.reshape(-1, 2))
    np.testing.assert_array_equal(points_of(stored, keypoints=fields | {"planar": True}), WIDE[0])
    np.testing.assert_array_equal(points_of(stored, keypoints={"units": "pixels"}), WIDE[0])


def test_a_planar_layout_that_bones_bear_out_stays_under_a_stated_order():
    found = points_of(records(WHOLE.swapaxes(1, 2)), keypoints={"order": "yx"})
    np.testing.assert_array_equal(found, WHOLE[0, :, ::-1])


def test_a_narrower_order_leaves_out_the_scalars_that_it_has_no_use_for():
    found = points_of(records_of("named scalars"), nose_x={"order": "xy"})
    np.testing.assert_allclose(found, WHOLE[0], atol=1e-3)


def test_stated_flags_are_not_turned_round_by_a_guess():
    overrides = {"landmarks": {"parts": {"visibility": "landmarks_occ"}}}
    (pose,) = samples_of(records_of("occluded"), overrides=overrides)[0].poses
    assert np.flatnonzero(pose.visibility == Visibility.VISIBLE).tolist() == [9]


@pytest.mark.parametrize("repeats", [1, 10])
def test_one_person_who_lies_down_is_not_stood_up(repeats):
    lying = WHOLE[0, :, ::-1] * 0.7
    np.testing.assert_allclose(points_of(records([lying] * repeats)), lying, atol=1e-3)


def test_the_reason_tells_of_planar_of_y_first_and_of_a_corner():
    unusual = {"planar": WHOLE.swapaxes(1, 2), "y is taken": WHOLE[..., ::-1], "top left corner": WHOLE / 5}
    plain = spec_of(WHOLE).reason
    for words, people in unusual.items():
        assert words in spec_of(people).reason and words not in plain


@pytest.mark.parametrize("half", [0.5, 1])
def test_centred_units_are_not_drawn_and_the_reason_says_so(half):
    people = np.nan_to_num(PEOPLE / (320, 240) - 0.5) * 2 * half
    assert "centred units" in spec_of(people).reason
    assert samples_of(records(people))[0].poses == ()


def test_scalars_whose_words_run_together_are_joints():
    places = {"snout": (20, 150), "leftear": (33, 141), "rightear": (19, 131), "tailbase": (87, 52)}
    record = {f"{name}_{axis}": float(place[n]) for name, place in places.items() for n, axis in enumerate("xy")}
    (pose,) = samples_of([{"p": PICTURE, **record}])[0].poses
    assert dict(zip(pose.skeleton.joints, map(tuple, pose.points.tolist()), strict=True)) == places
