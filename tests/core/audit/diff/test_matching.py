"""Which records are taken for one another."""

import random

import numpy as np
import pytest

from support.cli import studio_json
from support.data import image_file, photo, write_records
from support.poses import flat_png


@pytest.fixture
def diff(tmp_path):
    """Gives the removed, the added, and for each changed record its number after and its keys."""

    def run(before, after):
        paths = [write_records(tmp_path / name / "data.tfrecord", each) for name, each in (("a", before), ("b", after))]
        found = studio_json("diff", *paths, status=1)
        assert found["same"] + len(found["changed"]) + len(found["removed"]) == len(before)
        assert found["same"] + len(found["changed"]) + len(found["added"]) == len(after)
        return found["removed"], found["added"], {each["a"]: (each["b"], each["keys"]) for each in found["changed"]}

    return run


def picture(seed):
    return image_file(photo(16, 12, seed), "PNG")


def photos(count=6):
    return [{"image": picture(n), "id": f"p{n}", "label": n % 2} for n in range(count)]


def table(count=60, seed=0):
    rng = np.random.default_rng(seed)
    return [
        {"age": int(rng.integers(90)), "fare": rng.random(), "km": rng.random(), "paid": n % 2} for n in range(count)
    ]


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


def renamed(record, **names):
    return {names.get(key, key): value for key, value in record.items()}


def test_a_picture_or_an_id_is_enough_in_any_order(diff):
    before, after = photos(), photos()
    after[0] |= {"image": picture(50), "label": 7}
    after[1] |= {"id": "other", "label": 7}
    after[2] |= {"image": picture(51), "id": "new"}
    assert diff(before, after[::-1]) == ([2], [3], {0: (5, ["image", "label"]), 1: (4, ["id", "label"])})


@pytest.mark.parametrize(
    ("edit", "keys"),
    [
        (lambda each: renamed(each, image="photo", id="zzz"), ["id", "image", "label", "photo", "zzz"]),
        (lambda each: renamed(without(each, "image"), id="zzz"), ["id", "image", "label", "zzz"]),
        (lambda each: renamed(without(each, "id"), image="x"), ["id", "image", "label", "x"]),
    ],
)
def test_renamed_and_dropped_pictures_and_ids(diff, edit, keys):
    after = [edit(each) | {"label": 9} for each in photos()][::-1]
    assert diff(photos(), after) == ([], [], {n: (5 - n, keys) for n in range(6)})


def test_repeats_count_and_the_one_in_its_place_is_the_same(diff):
    one, two, three = photos(3)
    assert diff([one, one, two, one], [one, two, one]) == ([1], [], {})
    assert diff([three, two, one, one], [two, one | {"label": 5}, one]) == ([0], [], {2: (1, ["label"])})


@pytest.mark.parametrize("count", [5, 700])
@pytest.mark.parametrize("shared", [{"image": picture(0)}, {"id": "clip"}])
def test_records_that_share_a_picture_or_an_id_pair_by_the_fewest_keys(diff, shared, count):
    before = [shared | {"x": n + 0.5, "y": n + 0.25, "w": n % 3, "kind": 1} for n in range(count)]
    order = random.Random(0).sample(range(1, count), count - 1)
    after = [before[n] | {"kind": 2} | ({"x": -1.0 - n} if n % 2 else {}) for n in order]
    assert diff(before, after) == ([0], [], {n: (b, ["kind", "x"][: 1 + n % 2]) for b, n in enumerate(order)})


def test_of_two_people_in_a_picture_the_one_with_mostly_the_same_joints_is_taken(diff):
    people = [{"image": picture(0), "joints": each} for each in np.random.default_rng(0).random((2, 28))]
    moved = people[1] | {"joints": np.append(people[1]["joints"][:-1], 0.5)}
    assert diff(people, [moved]) == ([0], [], {1: (0, ["joints"])})


@pytest.mark.parametrize("nothing", [{"image": flat_png(16, 12)}, {"image": b""}, {"id": ""}])
def test_a_blank_picture_or_an_empty_id_pairs_nothing(diff, nothing):
    rest = [without(each, *{"image", "id"} - set(nothing)) for each in photos(3)]
    assert diff([*rest, nothing | {"label": 5}], [*rest, nothing | {"label": 6}]) == ([3], [3], {})


def test_pictures_that_are_each_of_their_own_colour_do_pair(diff):
    before = [{"image": flat_png(16, 12, (n, 0, 0)), "label": 0} for n in range(3)]
    assert diff(before, [each | {"label": 1} for each in before[:0:-1]]) == (
        [0],
        [],
        {1: (1, ["label"]), 2: (0, ["label"])},
    )


def test_an_id_that_all_pictures_have_pairs_nothing(diff):
    records = [each | {"id": "0"} for each in photos()]
    assert diff(records[:5], records[1:]) == ([0], [4], {})


def test_an_id_may_be_a_number(diff):
    before = [{"image/id": n, "a": 1.0 + n, "b": 2.0 + n} for n in range(4)]
    after = [each | {"a": -each["a"], "b": 0.0} for each in before[::-1]]
    assert diff(before, after)[2] == {n: (3 - n, ["a", "b"]) for n in range(4)}


def test_a_table_with_a_few_edits_in_any_order(diff):
    after = table()
    after[3] |= {"fare": 9.0}
    after[4] |= {"km": 9.0, "age": 200}
    after[5] = table(1, seed=1)[0] | {"paid": 1}
    assert diff(table(), after[::-1]) == ([5], [54], {3: (56, ["fare"]), 4: (55, ["age", "km"])})


@pytest.mark.parametrize(
    ("edit", "keys"),
    [
        (lambda each: without(each, "fare"), ["fare"]),
        (lambda each: each | {"tip": 1}, ["tip"]),
        (lambda each: renamed(each, fare="price", km="way"), ["fare", "km", "price", "way"]),
        (lambda each: each | {"km": each["km"] + 1}, ["km"]),
        (lambda each: without(each, "km") | {"miles": each["km"] / 1.6}, ["km", "miles"]),
    ],
)
def test_a_rule_for_every_row_of_a_table(diff, edit, keys):
    assert diff(table(), [edit(each) for each in table()[:0:-1]]) == (
        [0],
        [],
        {n: (59 - n, keys) for n in range(1, 60)},
    )


def test_a_row_that_only_its_place_tells(diff):
    before = [{"x": n + 0.5, "label": n % 2} for n in range(10)]
    after = [*before[:4], before[4] | {"x": -1.0}, *before[5:]]
    assert diff(before, after) == ([], [], {4: (4, ["x"])})
    assert diff(before, after[::-1]) == ([4], [5], {})


def test_bare_poses_with_one_joint_moved(diff):
    poses = np.random.default_rng(0).random((20, 32))
    edited = poses.copy()
    edited[7, 10:12], edited[9] = 0.5, edited[9] / 2
    found = diff([{"joints": each} for each in poses], [{"joints": each} for each in edited[::-1]])
    assert found == ([9], [10], {7: (12, ["joints"])})


def test_strangers_are_not_paired_for_values_that_meet_by_chance(diff):
    rng = np.random.default_rng(0)
    rows = [dict(zip("abcde", each, strict=True)) for each in rng.integers(12, size=(600, 5)).tolist()]
    assert diff(rows[:300], rows[300:])[2] == {}


def test_datasets_that_only_share_a_label_are_not_paired(diff):
    before, after = ([{key: n + offset, "label": n % 3} for n in range(9)] for key, offset in (("x", 0.5), ("y", 0.25)))
    assert diff(before, after[::-1])[2] == {}
