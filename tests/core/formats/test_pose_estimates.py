import json
from types import SimpleNamespace

import numpy as np
import pytest

from support.cli import studio_json
from support.estimates import SIZE, figure, write_deeplabcut, write_openpose, write_yolo
from support.videos import write_video
from tfrecord_studio.core.convert.planner import plan_build
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.formats.source import Offer
from tfrecord_studio.core.formats.videos.estimates import Person
from tfrecord_studio.core.formats.videos.following import Follower
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.output.plan import Reject
from tfrecord_studio.core.pose.skeletons import known_skeleton, mirrored_order, usual_skeleton
from tfrecord_studio.core.run.jobs import Job

PARTS = ("snout", "leftear", "rightear", "tail")


@pytest.fixture
def source(tmp_path):
    write_video(tmp_path / "clips/a.mp4", 4)
    return tmp_path / "clips"


@pytest.fixture
def build(tf, source):
    """Uncropped, so that joints keep their places. Every build must account for each frame that it planned."""

    def run(source=source, **options):
        planned = plan_build(make_recipe("videos", source, {"crop": False, **options}), Job())
        records, rejects = [], []
        for _, output in planned.converter(planned.inventory.items):
            if isinstance(output, Reject):
                rejects.append(output)
            elif isinstance(output, bytes):
                features = tf.train.Example.FromString(output).features.feature
                records.append(
                    {key: list(getattr(each, each.WhichOneof("kind")).value) for key, each in features.items()}
                )
        assert len(records) + sum(each.left_out for each in rejects) == planned.plan.records
        return SimpleNamespace(
            records=records,
            rejects=rejects,
            causes={each.frame: each.cause for each in rejects},
            inventory=planned.inventory,
            said=" ".join(planned.warnings),
            offers=[each.options for each in planned.warnings if isinstance(each, Offer)],
            lefts={
                each["image/filename"][0].decode(): round(each["image/x"][0]) for each in records if "image/x" in each
            },
        )

    return run


def points(record):
    return np.column_stack([record["image/x"], record["image/y"]])


def walking(count, frames=4):
    return [[figure(count, 10 + number)] for number in range(frames)]


WALKED = {f"a.mp4_{number}": 10 + number for number in range(4)}


@pytest.mark.parametrize(("folder", "count"), [("a", 25), (".", 18), ("json/a", 25), ("output", 18)])
def test_openposes_files_are_found_wherever_they_lie(build, source, folder, count):
    write_openpose(source / folder, "a", walking(count))
    for made in build(), build(source / "a.mp4"):
        assert (made.lefts, made.inventory.variety, made.said) == (WALKED, "OpenPose", "")
        assert made.records[0]["image/joint_names"][8] == (b"mid hip" if count == 25 else b"right hip")
        assert all(map(made.inventory.stamp.includes, source.rglob("*.json")))
    assert recognise(source) == "videos"


def test_clips_of_one_name_get_their_own_classes_files(build, tmp_path):
    root = tmp_path / "set"
    for name, left in (("run", 10), ("walk", 30), ("gone", 40)):
        write_openpose(root / "poses" / name / "a", "a", [[figure(18, left)]])
    write_video(root / "videos/run/a.mp4", 1), write_video(root / "videos/walk/a.mp4", 1)
    made = build(root)
    assert made.lefts == {"videos/run/a.mp4_0": 10, "videos/walk/a.mp4_0": 30}
    assert [list(each.files) for each in made.inventory.unused] == [["poses/gone/a/a_000000000000_keypoints.json"]]


def test_videos_are_recognised_among_thousands_of_files_and_labelled_pictures_are_not(source):
    for number in range(1, 1500):
        (source / f"a_{number}.txt").write_text("0 0.5 0.5 0.1 0.1\n")
    assert recognise(source) == "videos"
    for number in range(1, 1500):
        (source / f"a_{number}.jpg").touch()
    assert recognise(source) == "yolo"


def test_openposes_bad_frames_have_their_causes(build, source):
    write_video(source / "a.mp4", 7)
    write_openpose(source, "a", [[figure(25)], [], [figure(25)], [figure(25)], [figure(25, 100)], [figure(25)]])
    (source / "a_000000000002_keypoints.json").unlink()
    (source / "a_000000000003_keypoints.json").write_text('{"people": [{"pose_keypoints_2d": [1, 2]}]}')
    made = build()
    assert made.causes == {
        1: Cause.NO_PERSON,
        2: Cause.MISSING,
        3: Cause.BAD_ANNOTATION,
        4: Cause.OUTSIDE,
        6: Cause.COUNTS,
    }
    assert "a_000000000003_keypoints.json" in made.rejects[2].reason


@pytest.mark.parametrize("options", [{}, {"crop": True}, {"crop": True, "min_visible": 0, "layout": "hmr"}])
def test_the_remedy_keeps_frames_without_a_person_whole(build, source, options):
    write_openpose(source, "a", [[figure(25)], [], [figure(25, 100)], [figure(25)]])
    before = build(**options)
    assert all(each.remedy == {"no_person": "keep"} for each in before.rejects) and len(before.rejects) == 2
    after = build(**options, no_person="keep")
    assert len(after.records) == 4
    for record in after.records[1:3]:
        assert (record["image/width"], any(record["image/visibility"]), points(record).any()) == ([64], False, False)


@pytest.mark.parametrize("count", [17, 12, 5])
@pytest.mark.parametrize("extras", [(), (0.8,), (3,), (0.8, 3)])
@pytest.mark.parametrize("width", [2, 3])
def test_yolos_rows_in_each_form(build, source, count, width, extras):
    write_yolo(source / "labels", "a", walking(count), width, lambda _: extras)
    made = build()
    assert (made.lefts, "min_confidence" in made.inventory.idle) == (WALKED, width == 2)
    np.testing.assert_allclose(points(made.records[0]), figure(count)[:, :2], atol=1e-3)


@pytest.mark.parametrize("first", [0, 1])
def test_yolos_numbers_and_clips_whose_names_end_in_one(build, source, first):
    write_video(source / "a_1.mp4", 2)
    write_yolo(source / "labels", "a", [[figure(17, 10)], [], [figure(17, 12)]], first=first)
    write_yolo(source / "labels", "a_1", [[], [figure(17, 30)], [figure(17)]], first=first)
    made = build()
    assert made.lefts == {"a.mp4_0": 10, "a.mp4_2": 12, "a_1.mp4_1": 30}
    assert [each.cause for each in made.rejects] == [*[Cause.NO_PERSON] * 3, Cause.COUNTS]
    assert recognise(source) == "videos"


def test_the_copy_that_yolo_drew_on_is_passed_over(build, source):
    write_video(source / "runs/pose/predict2/a.avi", 4)
    write_yolo(source / "runs/pose/predict2/labels", "a", walking(17))
    made = build()
    assert made.lefts == WALKED and "predict2/a.avi" in " ".join(made.inventory.warnings) and not made.rejects


def test_labels_are_found_among_empty_files(build, source):
    write_video(source / "a.mp4", 10)
    for number in range(1, 11):
        (source / f"a_{number}.txt").touch()
    write_yolo(source, "a", [[], [figure(17)]])
    assert build().lefts == {"a.mp4_1": 10}


def test_labels_that_may_have_skipped_frames_are_warned_of(build, source):
    write_yolo(source / "labels", "a", walking(17, 2))
    assert "vid_stride" in build().said


def test_what_has_no_joints_or_no_video_is_unused_and_notes_are_not(build, source):
    (source / "a_1.txt").write_text("0 0.5 0.5 0.2 0.2 0.9\n")
    (source / "notes_1.txt").write_text("filmed in May")
    (source / "a.csv").write_text("time,speed\n0,1\n")
    (source / "aDLC_net.h5").touch()
    np.save(source / "b.npy", np.ones((2, 17, 2)))
    made = build()
    found = {each.form: list(each.files) for each in made.inventory.unused if each.form}
    assert found == {"YOLO": ["a_1.txt"], "DeepLabCut": ["aDLC_net.h5"], "NumPy": ["b.npy"]}
    assert len(made.records) == 4 and {"joints", "crop", "min_confidence"} <= made.inventory.idle


def test_of_two_tools_one_is_read_and_the_other_offered(build, source):
    np.save(source / "a.npy", np.tile(figure(18, 40), (4, 1, 1)))
    write_openpose(source / "a", "a", walking(18))
    made = build()
    assert set(made.lefts.values()) == {40} and {"joints_from": "openpose"} in made.offers
    assert build(joints_from="openpose").lefts == WALKED


def test_deeplabcuts_filtered_table_and_the_configs_bones(build, source, tmp_path, no_worker_processes):
    write_deeplabcut(source / "aDLC_net_100.csv", PARTS, [[figure(4, 40)]] * 4)
    write_deeplabcut(source / "aDLC_net_100_filtered.csv", PARTS, walking(4))
    write_video(source / "aDLC_net_100_labeled.mp4", 4)
    (tmp_path / "config.yaml").write_text("skeleton:\n- [snout, tail]\n")
    made = build()
    assert made.lefts == WALKED and "not aDLC_net_100.csv" in made.said and "drew on" in made.said
    assert made.inventory.stamp.includes(tmp_path / "config.yaml") and recognise(source) == "videos"
    studio_json("build", "videos", source, "-o", tmp_path / "out")
    stored = json.loads((tmp_path / "out/manifest.json").read_text())
    assert '"bones": [[0, 3]]' in json.dumps(stored)
    assert studio_json("show", tmp_path / "out", "--record", 0)["skeletons"][0]["name"] == "named"


def test_deeplabcuts_table_from_a_german_spreadsheet_and_in_another_order(build, source):
    path = write_deeplabcut(source / "aDLC_net.csv", PARTS, walking(4))
    path.write_text("Mäuse\n" + path.read_text().replace(",", ";").replace(".", ","), "utf-16")
    write_video(source / "b.mp4", 1)
    write_deeplabcut(source / "b.csv", PARTS[::-1], [[figure(4)[::-1]]])
    records = build().records
    np.testing.assert_allclose([points(records[0]), points(records[4])], [figure(4)[:, :2]] * 2)


def test_deeplabcuts_rows_go_by_their_numbers(build, source):
    path = write_deeplabcut(source / "aDLC_net.csv", PARTS, walking(4))
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines[:3], lines[5].replace("0.9", "high"), lines[3], lines[6], lines[6]]))
    made = build()
    assert made.lefts == {"a.mp4_0": 10, "a.mp4_3": 13}
    assert made.causes == {None: Cause.REPEATED, 1: Cause.MISSING, 2: Cause.BAD_ANNOTATION}


def test_an_individual_is_followed_or_chosen(build, source):
    big, small, none = figure(4), figure(4, 40, 10), np.full((4, 3), np.nan)
    write_deeplabcut(
        source / "aDLC_net_el.csv", PARTS, [[small, big], [small, none], [none, big], [small, big]], ("Tom", "Jo")
    )
    made = build()
    assert made.lefts == {"a.mp4_0": 10, "a.mp4_2": 10, "a.mp4_3": 10} and "in 2 of the 4 frames" in made.said
    assert build(individual="tom").lefts == {"a.mp4_0": 40, "a.mp4_1": 40, "a.mp4_3": 40}
    assert "There are Tom, Jo" in build(individual="Al").said


@pytest.mark.parametrize(("person", "left"), [(None, 10), ("left", 10), ("right", 45)])
def test_one_person_is_followed_whatever_the_order_and_the_sizes(build, source, person, left):
    tall, short, other = figure(18), figure(18, 10, 20), figure(18, 45, 21)
    write_openpose(source, "a", [[other, tall], [short, other], [other], [tall, other]])
    made = build(person=person)
    assert set(made.lefts.values()) == {left} and "Several people are in 3 of the 4" in made.said
    assert made.causes == ({} if person == "right" else {2: Cause.NO_PERSON})


def test_following_lasts_through_a_long_clip_and_a_cut():
    def people(number):
        main = [] if number in (599, 600) else [Person(figure(5, 10 if number < 900 else 300))]
        return [Person(figure(5, 100, 20 if number < 600 else 60))] * (number < 800) + main

    follower, lefts = Follower(people, None, None), {}
    for number in range(1000):
        try:
            lefts[number] = follower.person(number).rows[0, 0]
        except StudioError:
            lefts[number] = None
    assert lefts == {n: None if n in (599, 600) else 10 if n < 900 else 300 for n in range(1000)}


def test_a_person_who_is_found_twice_for_a_moment_is_not_lost():
    def people(number):
        return [Person(figure(5), track) for track, seen in (("1", number <= 50), ("2", number >= 50)) if seen]

    follower = Follower(people, None, None)
    assert [follower.person(number).name for number in (0, 49, 51, 99)] == ["1", "1", "2", "2"]


@pytest.mark.parametrize("shape", [(33, 3), (33, 4), (132,)])
def test_mediapipes_depth_is_not_visibility(build, source, shape):
    body = np.column_stack([figure(33)[:, :2] / SIZE, np.linspace(-0.4, 0.2, 33), np.full(33, 0.9)])
    body[23:, 1] = 4.5
    frames = np.stack([body, body * np.nan, body * 0, body])
    np.save(source / "a.npy", frames[:, :, : shape[-1]].reshape(4, *shape))
    made = build()
    assert made.causes == {1: Cause.NO_PERSON, 2: Cause.NO_PERSON}
    assert made.records[0]["image/visibility"] == [1] * 23 + [0] * 10
    assert (made.inventory.variety, "min_confidence" in made.inventory.idle) == ("MediaPipe", shape == (33, 3))


@pytest.mark.parametrize(("count", "name"), [(18, "openpose-18"), (33, "mediapipe-33")])
def test_a_count_alone_does_not_name_the_tools_skeletons(build, source, count, name):
    np.save(source / "a.npy", np.tile(figure(count), (4, 1, 1)))
    made = build()
    assert (made.records[0]["image/joint_names"][0], made.offers) == (b"point 0", [{"skeleton": name}])
    assert usual_skeleton(count).name == "points"
    twins, bones = mirrored_order(known_skeleton(name)), set(map(frozenset, known_skeleton(name).bones))
    assert {frozenset(twins[end] for end in bone) for bone in bones} == bones


@pytest.mark.parametrize(
    ("tool", "slots"),
    [
        (25, [11, 10, 9, 12, 13, 14, 4, 3, 2, 5, 6, 7]),
        (18, [10, 9, 8, 11, 12, 13, 4, 3, 2, 5, 6, 7]),
        (33, [28, 26, 24, 23, 25, 27, 16, 14, 12, 11, 13, 15]),
        (12, list(range(11, -1, -1))),
    ],
)
def test_each_tools_joints_go_to_hmrs_slots(build, source, tool, slots):
    if tool == 33:
        np.save(source / "a.npy", np.tile(figure(33, score=-0.2) / (*SIZE, 1), (4, 1, 1)))
    elif tool == 12:
        names = "LWrist LElbow LShoulder RShoulder RElbow RWrist LAnkle LKnee LHip RHip RKnee RAnkle"
        write_deeplabcut(source / "aDLC_net.csv", names.split(), walking(12))
    else:
        write_openpose(source, "a", walking(tool))
    record = build(layout="hmr").records[0]
    np.testing.assert_allclose(points(record)[:12], figure(tool)[slots, :2], atol=1e-4)


def test_unsure_joints_are_unlabelled_and_do_not_move_the_crop(build, source):
    sure = np.tile(figure(17), (4, 1, 1)).astype(np.float32)
    unsure, without = sure.copy(), sure.copy()
    unsure[:, 9:11], without[:, 9:11] = (60, 1, 0.3), 0
    np.save(source / "a.npy", without)
    expected = build(crop=True)
    np.save(source / "a.npy", unsure)
    plain = build(crop=True)
    assert (plain.offers, expected.offers) == ([{"min_confidence": 0.3}], [])
    assert plain.records != expected.records == build(crop=True, min_confidence=0.3).records


def test_flags_are_not_confidences(build, source):
    np.save(source / "a.npy", np.tile(figure(17, score=1), (4, 1, 1)))
    made = build(min_confidence=1)
    assert made.records[0]["image/visibility"] == [1] * 17 and "min_confidence" in made.inventory.idle


@pytest.mark.parametrize(("every", "frames"), [(1, 600), (7, 86)])
def test_a_dead_clip_stands_for_all_its_frames(build, source, every, frames):
    for name in "abc":
        np.save(source / f"{name}.npy", np.tile(figure(17), (9 if name == "a" else 600, 1, 1)))
    (source / "b.mp4").write_text("dead")
    (source / "list.txt").write_text("a.mp4\nb.mp4\nc.mp4\n")
    found = [(each.item, each.cause, each.frames) for each in build(source / "list.txt", every=every).rejects]
    assert found[-2:] == [("b.mp4", Cause.UNREADABLE, frames), ("c.mp4", Cause.MISSING, frames)]


@pytest.mark.parametrize(
    "name", ["openpose", "deeplabcut", "yolo-pose", "mediapipe-xyz", "mediapipe-xyzv", "low-confidence"]
)
def test_the_corpus_skier(build, corpus, name):
    folder = corpus / "cases/build" / f"clip-{name}"
    records = build(folder, min_confidence=0.3).records
    assert (recognise(folder), len(records)) == ("videos", 20)
    for number, record in enumerate(records[:2]):
        joints = dict(zip(record["image/joint_names"], points(record), strict=True))
        np.testing.assert_allclose(joints[b"left knee"], (429 + 3 * number, 294), atol=0.1)
        assert record["image/visibility"].count(0) == (4 if name == "low-confidence" else 0)
