import json

import numpy as np
import pytest

from support import made_poses
from tfrecord_studio.core.pose.naming import name_skeleton
from tfrecord_studio.core.pose.skeletons import SKELETON_NAMES, known_skeleton, mirrored_order, stated_names

COCO = np.array(known_skeleton("coco-17").joints)


def bodies(name, count, seed=0):
    return made_poses.bodies([each.replace("mid hip", "pelvis") for each in known_skeleton(name).joints], count, seed)


def is_wrong(points, truth):
    names = stated_names(name_skeleton(points).skeleton)
    return any(name and name != true for name, true in zip(names, truth, strict=False))


@pytest.mark.parametrize(
    "name",
    [
        *("coco-17", "lsp-14", "ai-challenger-14", "crowdpose-14", "cocoplus-19", "openpose-18", "posetrack-15"),
        *("cpm-14", "panoptic-19"),
    ],
)
def test_an_order_is_told_from_others_of_its_size(name):
    points = bodies(name, 12)
    naming = name_skeleton(points)
    assert (naming.skeleton.name, naming.likely[0]) == (name, name)
    assert naming.fit > 0.6
    assert name_skeleton(points[..., ::-1] * 1e-3 + 7).skeleton.name == name
    assert name_skeleton(points.reshape(4, -1, 2)).skeleton.name == name
    assert sum(name_skeleton(each[None]).skeleton.name == name for each in points) >= (
        5 if name == "panoptic-19" else 6
    )


def test_faces():
    face = made_poses.faces(6)[1]
    five = np.stack(
        [face[:, 36:42].mean(axis=1), face[:, 42:48].mean(axis=1), *face[:, [30, 48, 54]].swapaxes(0, 1)], 1
    )
    assert name_skeleton(face).skeleton.name == "face-68"
    assert name_skeleton(five).skeleton.name == "face-5"
    assert name_skeleton(five[:, [1, 0, 2, 4, 3]]).skeleton.name == "points"


def test_only_the_part_that_fits_is_named():
    lsp = list(known_skeleton("lsp-14").joints)
    for named, before, after in (
        (lsp, [], ["left eye", "left ear", "nose", "right ear", "right eye"]),
        (list(COCO), [], ["pelvis", "neck"]),
        (list(COCO[5:]), [], []),
        (list(COCO[5:]), ["pelvis", "nose"], ["neck"]),
        (list(COCO[5:]), ["left ear", "left eye", "nose", "right eye", "right ear"], []),
    ):
        skeleton = name_skeleton(made_poses.bodies(before + named + after, 12)).skeleton
        assert stated_names(skeleton) == [""] * len(before) + named + [""] * len(after)
        assert all(skeleton.joints[end] in named for bone in skeleton.bones for end in bone)


@pytest.mark.parametrize(
    "order",
    [
        [*range(5), *range(11, 17), *range(5, 11)],
        [*range(11), 12, 11, 14, 13, 16, 15],
        [*range(7), 9, 10, 7, 8, *range(11, 17)],
    ],
    ids=["arms for legs", "legs exchanged", "wrists for elbows"],
)
def test_orders_that_are_nearly_known_are_not_named(order):
    points = bodies("coco-17", 60)
    assert not is_wrong(points[points[:, 5, 0] > points[:, 6, 0]][:, order], COCO[order])


@pytest.mark.parametrize("expected", ["", "lsp-14"])
@pytest.mark.parametrize("order", [[8, 7, 6, 9, 10, 11, 2, 1, 0, 3, 4, 5, 13, 12], [*range(6, 12), *range(6), 12, 13]])
def test_records_in_two_orders_get_no_names_but_a_few_faulty_ones_do_no_harm(order, expected):
    points = bodies("lsp-14", 40)
    naming = name_skeleton(np.concatenate([points[:20], points[20:, order]]), expected=expected)
    assert naming.skeleton.name == "points"
    assert "many in another order" in naming.reason
    assert name_skeleton(np.concatenate([points[:4, order], points[4:]]), expected=expected).skeleton.name == "lsp-14"


def test_many_records_with_mistaken_sides_are_left_to_the_health_check():
    points = bodies("lsp-14", 16)
    points[::2, [0, 5]] = points[::2, [5, 0]]
    assert name_skeleton(points, expected="lsp-14").skeleton.name == "lsp-14"


def test_more_records_of_rough_limbs_name_no_less():
    points = made_poses.bodies(COCO[5:], 16)
    points += np.random.default_rng(0).normal(size=points.shape) * 0.22 * points.std(axis=1).max(axis=1)[:, None, None]
    assert any(name_skeleton(each[None]).skeleton.name == "part of coco-17" for each in points)
    assert name_skeleton(points).skeleton.name == "part of coco-17"


def test_a_reason_offers_only_a_skeleton_that_can_be_chosen():
    points = made_poses.bodies([*COCO, "pelvis", "neck", "head top"], 12)[:, [*range(7), 9, 10, 7, 8, *range(11, 20)]]
    naming = name_skeleton(points)
    assert (naming.skeleton.name, naming.reason) == ("points", "no known order of joints fits them")


def test_an_insect_s_legs_are_not_a_person_s_limbs():
    flies = made_poses.flies(16)[1]
    assert {name_skeleton(flies[:, :count]).skeleton.name for count in range(12, 24)} == {"points"}


def test_a_joint_far_from_the_body_is_not_named():
    points = bodies("coco-17", 4)
    points[:, 9] += 6 * np.ptp(points, axis=1)
    assert "left wrist" not in name_skeleton(points).skeleton.joints


def test_an_order_that_fits_only_from_behind_is_not_named():
    points = bodies("lsp-14", 30)
    naming = name_skeleton(points[points[:, 9, 0] > points[:, 8, 0]][:, mirrored_order(known_skeleton("lsp-14"))])
    assert naming.skeleton.name == "points"
    assert "left and right exchanged" in naming.reason


def test_shuffled_joints_animals_and_noise_are_not_named():
    random, points = np.random.default_rng(0), bodies("coco-17", 60)
    animals, flies = made_poses.animals(60)[1], made_poses.flies(60)[1]
    for trial in range(20):
        some, order = random.choice(60, 1 + trial % 2 * 7), random.permutation(17)
        noise = random.normal(size=(len(some), (14, 17, 21, 68)[trial % 4], 2))
        for each in (points[some][:, order], animals[some, :17], flies[some], noise, noise.cumsum(axis=1)):
            assert name_skeleton(each).skeleton.name == "points"
        assert name_skeleton(noise).fit < 0.5


@pytest.mark.parametrize("value", [np.nan, np.inf, 0, 1e300])
def test_points_without_a_shape(value):
    naming = name_skeleton(np.full((2, 17, 3), value))
    assert (naming.skeleton.name, naming.fit, naming.likely) == ("points", 0, ("coco-17", "h36m-17"))


@pytest.mark.parametrize(
    ("name", "twins"),
    [
        ("face-98", {0: 32, 16: 16, 33: 46, 38: 50, 55: 59, 60: 72, 65: 75, 76: 82, 83: 87, 88: 92, 93: 95, 96: 97}),
        ("coco-wholebody-133", {17: 20, 23: 39, 91: 112}),
        ("ai-challenger-14", {0: 3, 8: 11, 13: 13}),
        ("halpe-26", {19: 19, 20: 21, 24: 25}),
    ],
)
def test_twins_are_those_of_the_sets_themselves(name, twins):
    order = mirrored_order(known_skeleton(name))
    assert {slot: order[slot] for slot in twins} == twins


@pytest.mark.parametrize("name", SKELETON_NAMES)
def test_every_known_skeleton_can_be_judged(name):
    points = np.random.default_rng(0).normal(size=(3, int(name.rsplit("-", 1)[1]), 2))
    assert name_skeleton(points).skeleton.name == "points"
    assert name_skeleton(points, expected=name).skeleton.name == name


def test_real_poses(corpus):
    skeleton, points = made_poses.mpii(corpus / "cases/poses/mpii-1479.npz")
    random, joints, right, wrong = np.random.default_rng(0), np.array(skeleton.joints), 0, 0
    full = points[np.isfinite(points).all(axis=(1, 2))]
    for trial in range(60):
        some, order, moved = random.choice(full, (1, 3, 9)[trial % 3]), np.arange(16), random.permutation(16)[:3]
        order[moved] = np.roll(moved, 1)
        right += name_skeleton(some).skeleton == skeleton
        wrong += is_wrong(some[:, order], joints[order])
    assert right > 48 and wrong <= 1
    for file, name in (("h36m/h36m_coco.json", "h36m-17"), ("face-300w/test_300w.json", "face-68")):
        people = [each["keypoints"] for each in json.loads((corpus / "cases/poses" / file).read_bytes())["annotations"]]
        assert name_skeleton(np.reshape(people, (len(people), -1, 3))[..., :2]).skeleton.name == name
