"""Files that nobody has seen: random keys, sizes, types and encodings."""

import numpy as np

from support.unknown_files import array_trial, fallen_leaves, picture_trial, real_crops

TRIALS = 120


def wrong(trial, seed):
    trials = [trial(np.random.default_rng([seed, number])) for number in range(TRIALS)]
    return [each.description for each in trials if not each.right]


def test_at_least_95_percent_of_made_pictures_are_right_first_time():
    missed = wrong(lambda random: picture_trial(random, fallen_leaves), 11)
    assert len(missed) <= 0.05 * TRIALS, missed


def test_at_least_95_percent_of_real_photos_are_right_first_time(corpus):
    crop = real_crops(corpus / "records")
    missed = wrong(lambda random: picture_trial(random, crop), 12)
    assert len(missed) <= 0.05 * TRIALS, missed


def test_no_random_array_passes_for_a_picture():
    assert wrong(array_trial, 13) == []
