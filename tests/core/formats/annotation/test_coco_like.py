import numpy as np
import pytest

from support.annotations import coco, put
from support.cli import studio, studio_json
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.output.plan import Reject
from tfrecord_studio.core.pose.skeletons import known_skeleton, mirrored_order
from tfrecord_studio.core.run.jobs import Job

BODY = [joint.replace(" ", "_") for joint in known_skeleton("coco-17").joints]
H36M = ["root (pelvis)", "left_hip", "left_knee", "left_foot", "right_hip", "right_knee", "right_foot", "spine"]
H36M += [
    "thorax",
    "neck_base",
    "head",
    *(f"{a}_{b}" for a in ("left", "right") for b in ("shoulder", "elbow", "wrist")),
]
# Metres in the camera's axes, of someone who faces it. The right leg comes first.
STANDING = np.array([
    (0, 0, 0), (-1, 0, 0), (-1.2, 4, -1), (-1.3, 8, 0), (1, 0, 0), (1.4, 4, -1), (1.1, 8, 1), (0, -2, 0), (0, -4.5, 0),
    (0, -5.5, -0.5), (0, -7, 0), (2, -4, 0), (3, -2, 0), (4, -1, -2), (-2, -4, 0), (-4, -3, -1), (-5, -5, -2),
]) / 10 + (0, 0, 5)  # fmt: skip


def flat(count, flag, x=10):
    return [value for slot in range(count) for value in (x + slot / 2, 5 + slot / 2, flag)]


def write(root, things, name="a.json", **category):
    things = [{"category_id": 1, "bbox": [1, 1, 90, 45], **each} for each in things]
    return put(root / name, coco({put(root / "a.jpg").name: things}, [{"id": 1, "name": "person", **category}]))


def standing(points=STANDING):
    seen = np.column_stack([STANDING[:, :2] * 25 + (50, 22), np.ones(17)])
    return {"keypoints": seen.ravel().tolist(), "keypoints_3d": np.column_stack([points, np.ones(17)]).ravel().tolist()}


@pytest.mark.parametrize(("flags", "states"), [((1, 0, 1), [2, 0, 2]), ((1, 0, 2), [1, 0, 2]), ((0, 0, 0), [0, 0, 0])])
def test_one_is_visible_where_no_flag_is_higher(build, root, flags, states):
    write(root, [{"keypoints": [value for flag in flags for value in (5, 6, flag)]}])
    built = build("coco")
    assert built.samples["a.jpg"].poses[0].visibility.tolist() == states
    assert ("1 was taken as visible" in built.warnings) == (flags == (1, 0, 1))


def whole_body(flag=2):
    parts = {"foot_kpts": flat(6, 2, 20), "face_kpts": flat(68, 0.8, 30), "face_valid": True, "face_box": [1, 2, 3, 4]}
    return {"keypoints": flat(17, flag), "lefthand_kpts": flat(21, 1, 40), "righthand_kpts": [0] * 63, **parts}


@pytest.mark.parametrize(("flag", "names"), [(2, BODY), (1, [])])
def test_five_fields_are_one_skeleton(build, root, flag, names):
    write(root, [whole_body(flag), {"keypoints": flat(17, flag)}], keypoints=names)
    built = build("coco")
    whole, plain = built.samples["a.jpg"].poses
    assert whole.visibility.tolist() == [2] * 112 + [0] * 21 and plain.visibility.tolist() == [2] * 17 + [0] * 116
    assert whole.points[[0, 17, 23, 91], 0] == pytest.approx([10, 20, 30, 40])
    twins, sides = mirrored_order(whole.skeleton), [side.value for side in whole.skeleton.sides]
    assert [twins[slot] for slot in (17, 23, 31, 59, 78, 91)] == [20, 39, 31, 68, 82, 112]
    assert [sides[slot] for slot in (17, 23, 59, 78, 91, 112)] == ["left", "right", "right", "left", "left", "right"]
    assert "were not written: face_box." in built.warnings


def test_whole_bodies_beside_cocos_own_files(build, root):
    write(root, [{}], "instances_val.json")
    write(root, [{"keypoints": flat(17, 2)}], "person_keypoints_val.json", keypoints=BODY)
    write(root, [whole_body()], "coco_wholebody_val.json", keypoints=BODY)
    write(root, [{"keypoints": flat(17, 2)}], "person_keypoints_train.json", keypoints=BODY)
    built = build("coco")
    assert built.splits == {"train": 1, "val": 1}
    assert np.count_nonzero(built.samples["a.jpg"].poses[0].visibility) == 112


def test_fields_that_are_not_written_are_named(build, root):
    document = coco({put(root / "a.jpg").name: [{"bbox": [1, 2, 3, 4], "track_id": 0, "scores": []}]}, [])
    document["images"][0]["crowdIndex"] = 0.3
    put(root / "a.json", document | {"videos": [1]})
    built = build("coco")
    assert built.boxes("a.jpg") == [("object", 1, 2, 4, 6)]
    for whose, names in (("the annotations in ", "track_id"), ("the images in ", "crowdIndex"), ("", "videos")):
        assert f"fields of {whose}a.json were not written: {names}." in built.warnings


def test_rows_of_x_and_y_with_flags_apart(build, root):
    write(root, [{"keypoints": [[5, 6], [7, 8], [9, 10]], "keypoints_valid": [[1], [0], [1]]}])
    (pose,) = build("coco").samples["a.jpg"].poses
    assert pose.visibility.tolist() == [2, 0, 2] and pose.points[2] == pytest.approx([9, 10])


def test_bones_of_another_skeleton_are_not_used(build, root):
    names = ["left_shoulder", "left_elbow", "right_knee"]
    write(root, [{"keypoints": flat(3, 2)}], keypoints=names, skeleton=[[1, 3], [16, 14]])
    built = build("coco")
    assert built.samples["a.jpg"].poses[0].skeleton.bones == ((0, 1),) and "keypoint 16" in built.warnings


def test_68_points_without_names_are_a_face(build, root):
    write(root, [{"keypoints": flat(68, 1)}], keypoints=[], skeleton=[])
    skeleton = build("coco").samples["a.jpg"].poses[0].skeleton
    assert (0, 1) in skeleton.bones and mirrored_order(skeleton)[36] == 45


@pytest.mark.parametrize("crossed", [True, False])
def test_the_legs_of_converted_h36m_get_their_own_sides(build, root, crossed):
    person = standing()
    if not crossed:
        person = {"keypoints": [*(each := person["keypoints"])[:3], *each[12:21], *each[3:12], *each[21:]]}
    write(root, [person], keypoints=H36M)
    built = build("coco")
    (pose,) = built.samples["a.jpg"].poses
    assert pose.points[pose.skeleton.joints.index("left_hip"), 0] == pytest.approx(52.5)
    assert ("legs were exchanged" in built.warnings) == crossed


def test_3d_joints_are_kept_with_their_person(build, root):
    nested = {"keypoints": standing()["keypoints"], "joint_cam": (STANDING * 2).tolist()}
    document = coco({put(root / "a.jpg").name: [standing(), nested], put(root / "b.jpg").name: []}, [])
    put(root / "a.json", document | {"categories": [{"id": 1, "name": "person", "keypoints": H36M}]})
    built = build("coco", "--size", "200x100")
    sample, empty = built.samples["a.jpg"], built.features["b.jpg"]
    assert [body.points for body in sample.poses_3d] == [pytest.approx(STANDING), pytest.approx(STANDING * 2)]
    assert sample.poses_3d[0].skeleton == sample.poses[0].skeleton and empty.keys() == built.features["a.jpg"].keys()
    assert "not written" not in built.warnings
    assert not [each for each in studio_json("check", built.folder)["findings"] if each["severity"] != "note"]


def test_unknown_3d_joints_keep_their_slots(build, root):
    partly, short = standing(), standing() | {"keypoints_3d": [1, 2]}
    partly["keypoints_3d"][3] = 0
    write(root, [short, partly], keypoints=H36M)
    built = build("coco")
    assert [np.isnan(body.points[:, 0]).sum() for body in built.samples["a.jpg"].poses_3d] == [17, 1]
    assert "its keypoints_3d are not an x, a y and a z for each of 17" in built.reasons[0]
    assert "non-finite" not in {each["code"] for each in studio_json("check", built.folder)["findings"]}
    exported = studio("export", built.folder, "--to", "coco", "-o", root.parent / "exported")
    assert "without their 3D joints" in exported.out + exported.err


@pytest.mark.parametrize(
    ("points", "doubt"),
    [(STANDING, ""), (STANDING * 1000, "in metres"), (STANDING[:, [0, 2, 1]], "in the camera's axes")],
)
def test_3d_joints_in_the_hmr_layout(build, root, points, doubt):
    write(root, [standing(points)], keypoints=H36M)
    built = build("coco", "--for", "hmr")
    features, order = built.features["a.jpg"], [3, 2, 1, 4, 5, 6, 16, 15, 14, 11, 12, 13, 8, 10]
    assert features["mosh/gt3d"].numbers == pytest.approx(points[order].ravel())
    assert np.corrcoef(features["image/y"].numbers, STANDING[order, 1])[0, 1] == pytest.approx(1)
    assert features["mosh/pose"].numbers.tolist() == [-1] * 72 and features["meta/has_3d"].numbers.tolist() == [0]
    assert f"do not seem to be {doubt}," in built.warnings if doubt else "do not seem" not in built.warnings


def test_3d_joints_that_hmr_cannot_use_are_named(build, root):
    write(root, [standing()], keypoints=BODY)
    built = build("coco", "--layout", "hmr")
    assert "mosh/gt3d" not in built.features["a.jpg"] and "needs these too: neck, head top." in built.warnings


@pytest.mark.parametrize(("bad_boxes", "written"), [("fix", 2), ("drop", 1), ("skip", 0)])
def test_every_person_is_written_or_counted(build, root, bad_boxes, written):
    person = {"category_id": 1, "bbox": [1, 1, 90, 45], "keypoints": flat(17, 2)}
    people = [person, person | {"bbox": [1, 1, 200, 9]}, person | {"keypoints": flat(17, 0)}]
    images = {put(root / "a.jpg").name: people, put(root / "b.jpg").name: [person], "gone.jpg": [person] * 2}
    put(root / "a.json", coco(images | {put(root / "c.jpg", "").name: [person] * 3}, [{"id": 1, "keypoints": BODY}]))
    result = build("coco", "--layout", "hmr", "--bad-boxes", bad_boxes).result
    assert (result["written"], result["rejected_frames"]) == (1 + written, 8 - written)


@pytest.mark.parametrize(
    ("options", "cause", "remedy"),
    [
        ({"bad_boxes": "skip"}, "bad-boxes", {"bad_boxes": "fix"}),
        ({"wrong_size": "skip"}, "wrong-size", {"wrong_size": "auto"}),
        ({"wrong_size": "skip", "bad_boxes": "skip"}, "wrong-size", {"wrong_size": "auto", "bad_boxes": "fix"}),
        ({"layout": "hmr", "min_visible": 20}, "few-joints", {"min_visible": 17}),
    ],
)
def test_a_remedy_writes_what_was_left_out(root, options, cause, remedy):
    def left_out(options):
        found = scan_source(make_recipe("coco", root, options), Job())
        return [(r.cause, r.remedy) for r in found.read(found.items[0]) if isinstance(r, Reject) and not r.kept]

    write(root, [{"keypoints": flat(17, 2), "bbox": [1, 1, 200, 9]}], keypoints=BODY)
    put(root / "a.jpg", size=(200, 100))
    assert left_out(options) == [(cause, remedy)] and not left_out(options | remedy)


def test_tensorflow_reads_3d_joints_in_both_layouts(build, root, tf):
    def parsed(*options, **lengths):
        (file,) = build("coco", *options).folder.glob("*.tfrecord")
        spec = {key: tf.io.FixedLenFeature([length], tf.float32) for key, length in lengths.items()}
        return tf.io.parse_single_example(next(iter(tf.data.TFRecordDataset(str(file)))), spec)

    write(root, [standing()], keypoints=H36M)
    (points,) = parsed(**{"image/object/keypoint/xyz": 51}).values()
    assert points.numpy() == pytest.approx(STANDING.ravel())
    crop = parsed("--for", "hmr", **{"mosh/gt3d": 42, "mosh/pose": 72, "mosh/shape": 10})
    assert crop["mosh/gt3d"].numpy()[:3] == pytest.approx(STANDING[3])
