import numpy as np
import pytest
from scipy.io import savemat

from support.annotations import put
from support.cli import studio
from support.pose_sources import joints, mpii_person
from tfrecord_studio.core.formats.registry import recognise


def test_people_of_one_photo_share_a_record(build, root):
    put(root / "images/a.jpg")
    other = mpii_person(shift=9, joints_vis=[0, 0] + [1] * 14, scale=1.5, center=[4, 5])
    other["joints"][0] = [-1, -1]
    put(root / "annot/valid.json", [mpii_person(), other])
    assert recognise(root) == "mpii"
    built = build("mpii")
    first, second = built.samples["a.jpg"].poses
    assert built.splits == {"valid": 1} and first.points == pytest.approx(joints(16))
    assert (first.skeleton.joints[0], first.skeleton.joints[15]) == ("right ankle", "left wrist")
    assert second.visibility.tolist() == [0, 1] + [2] * 14
    assert built.boxes("a.jpg") == [("person", 10.5, 5, 70.5, 35), ("person", 23.5, 7, 79.5, 35)]
    assert "people in valid.json were not written: center, scale." in built.warnings


def test_the_list_with_joint_self_has_its_own_splits(build, root):
    rows = np.column_stack([joints(16), [0, 0] + [1] * 14])
    rows[0] = 0
    people = [
        {"img_paths": put(root / f"{name}.jpg").name, "joint_self": rows.tolist(), "isValidation": flag}
        for name, flag in (("a", 0.0), ("b", 1.0), ("c", 0.0))
    ]
    built = build("mpii", source=put(root / "mpii_annotations.json", people))
    assert built.splits == {"train": 2, "val": 1}
    assert built.samples["b.jpg"].poses[0].visibility.tolist() == [0, 1] + [2] * 14


def test_trainval_repeats_nobody(build, root):
    train, valid = (mpii_person(put(root / "images" / name).name) for name in ("a.jpg", "b.jpg"))
    lists = {"train": [train], "valid": [valid], "trainval": [train, valid], "test": [{"image": "c", "center": [1, 2]}]}
    for name, people in lists.items():
        put(root / f"annot/{name}.json", people)
    built = build("mpii")
    assert built.splits == {"train": 1, "valid": 1}
    assert "trainval.json who are in a shorter list too: 2" in built.warnings
    assert "test.json, which has no joints" in built.warnings


@pytest.mark.parametrize(("layout", "written", "left_out"), [("detection", 1, 3), ("hmr", 1, 5)])
def test_bad_entries_are_listed_and_counted(build, root, layout, written, left_out):
    for name in ("a.jpg", "b.jpg"):
        put(root / name)
    nobody = mpii_person("b.jpg", joints=[[-1, -1]] * 16)
    short = mpii_person(joints=[[1, 2], [3]])
    put(root / "all.json", [mpii_person(), short, nobody, 7, mpii_person("gone.jpg"), mpii_person("gone.jpg", 1)])
    built = build("mpii", "--layout", layout)
    assert (built.result["written"], built.result["rejected_frames"]) == (written, left_out)
    causes = ("entry 2: its joints are not 16 rows", "entry 3: no joint", "entry 4: it is not an object", "not found")
    assert all(cause in reason for cause, reason in zip(causes, built.reasons, strict=True))


@pytest.mark.parametrize("options", [("--layout", "hmr"), ("--for", "hmr")])
def test_a_crop_has_the_joints_in_lsp_order(build, root, options):
    put(root / "train.json", [mpii_person(put(root / "a.jpg").name)])
    built = build("mpii", *options)
    x = built.features["a.jpg"]["image/x"].numbers
    assert (x - x[0]) / (x[1] - x[0]) == pytest.approx([0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15, 8, 9], abs=1e-3)
    assert "no place for these joints: pelvis, thorax." in built.warnings


def structs(*rows):
    table = np.empty((1, len(rows)), [(name, object) for name in rows[0]])
    table[0] = [tuple(row.values()) for row in rows]
    return table


def test_the_release_in_matlab_form(build, root):
    nothing = np.zeros((0, 0))
    given = ((15, 30, 20, 1), (0, 12, 40, "0"), (9, 22, 4, nothing))
    points = structs(*(dict(zip(("id", "x", "y", "is_visible"), each, strict=True)) for each in given))
    people = structs({"annopoints": structs({"point": points}), "scale": 2}, {"annopoints": nothing, "scale": 1})
    images = [("a.jpg", people), ("b.jpg", structs({"scale": 1})), ("c.jpg", nothing)]
    listed = structs(*({"image": structs({"name": name}), "annorect": each} for name, each in images))
    put(root / "images/a.jpg")
    savemat(root / "mpii_human_pose_v1_u12_1.mat", {"RELEASE": structs({"annolist": listed, "act": 1})})
    assert recognise(root) == "mpii"
    built = build("mpii")
    (pose,) = built.samples["a.jpg"].poses
    assert {slot: state for slot, state in enumerate(pose.visibility) if state} == {0: 1, 9: 2, 15: 2}
    assert pose.points[15] == pytest.approx([30, 20])
    assert "test set: 2." in built.warnings and "not written: act, scale." in built.warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"image"', "not valid JSON"),
        ({"a": 1}, "is not a list"),
        ([{"image": "a.jpg"}], "entry 1: 'joints' is missing"),
        ([mpii_person("gone.jpg")], "gone.jpg was not found"),
    ],
)
def test_a_list_of_no_use_is_refused(root, tmp_path, content, cause):
    put(root / "a.jpg")
    outcome = studio("build", "mpii", put(root / "list.json", content), "-o", tmp_path / "out")
    assert outcome.status == 2 and "list.json" in outcome.err and cause in outcome.err
