import pytest

from tfrecord_studio.core.pose.skeletons import (
    SKELETON_NAMES,
    known_skeleton,
    make_skeleton,
    mirrored_order,
    part_of,
    skeleton_with_joints,
)
from tfrecord_studio.core.sample import Side

ALONE = [
    ("left_eye", "right_eye", "eye"),
    ("eye_l", "eye_r", "eye"),
    ("eyeL", "eyeR", "eye"),
    ("forelegL4", "forelegR4", "foreleg 4"),
    ("leftear", "rightear", "ear"),
    ("earleft", "earright", "ear"),
    ("LShoulder", "RShoulder", "shoulder"),
    ("lwrist", "rwrist", "wrist"),
    ("L_F_Paw", "R_F_Paw", "f paw"),
    ("LFPaw", "RFPaw", "f paw"),
    ("LEFT_HIP", "RIGHT_HIP", "hip"),
    ("medial_left_bow", "medial_right_bow", "medial bow"),
    ("左膝", "右膝", "膝"),
]
BY_TWIN = [("lsho", "rsho", "sho"), ("lear", "rear", "ear"), ("paw_FL", "paw_FR", "paw f"), ("L1", "R1", "1")]
SIDELESS = [
    "leg",
    "lip",
    "ribs",
    "root",
    "bright",
    "tail",
    "ear",
    "rear",
    "heel",
    "collar",
    "L5",
    "spine_L1",
    "upright",
]


@pytest.mark.parametrize(("left", "right", "part"), ALONE)
def test_a_name_that_states_its_side(left, right, part):
    assert [make_skeleton("", [each]).sides[0] for each in (left, right)] == [Side.LEFT, Side.RIGHT]
    assert (part_of(left), part_of(right)) == (part, part)


@pytest.mark.parametrize(("left", "right", "part"), ALONE + BY_TWIN)
def test_twins_are_paired_and_coloured(left, right, part):
    skeleton = make_skeleton("own", [right, "nose", left])
    assert mirrored_order(skeleton) == [2, 1, 0]
    assert skeleton.sides == (Side.RIGHT, Side.CENTRE, Side.LEFT)
    assert part_of(left, skeleton.joints) == part


def test_words_that_only_start_or_end_like_a_side():
    skeleton = make_skeleton("own", SIDELESS)
    assert set(skeleton.sides) == {Side.CENTRE}
    assert mirrored_order(skeleton) == list(range(len(SIDELESS)))


@pytest.mark.parametrize("names", ["FL FR RL RR", "LF RF LR RR", "L_F_Paw R_F_Paw L_R_Paw R_R_Paw", "F_L F_R R_L R_R"])
def test_r_for_rear_is_not_r_for_right(names):
    skeleton = make_skeleton("own", names.split())
    assert (mirrored_order(skeleton), skeleton.sides) == ([1, 0, 3, 2], (Side.LEFT, Side.RIGHT) * 2)


def test_corners_of_eyes_mirror_twice():
    names = [f"{eye}_eye_{corner}_corner" for eye in ("left", "right") for corner in ("left", "right")]
    assert mirrored_order(make_skeleton("own", names)) == [3, 2, 1, 0]


def test_repeated_names_still_give_each_slot_once():
    assert mirrored_order(make_skeleton("own", ["paw_l", "paw_l", "paw_r", "paw_r", "paw_l"])) == [2, 3, 0, 1, 4]


@pytest.mark.parametrize("name", SKELETON_NAMES)
def test_mirroring_twice_changes_nothing(name):
    order = mirrored_order(known_skeleton(name))
    assert [order[slot] for slot in order] == list(range(len(order)))


def test_a_known_skeleton_is_recognised_in_another_spelling():
    limbs = "rankle rknee rhip lhip lknee lankle rwrist relbow rshoulder lshoulder lelbow lwrist neck headTop"
    assert skeleton_with_joints(limbs.split()).name == "lsp-14"
