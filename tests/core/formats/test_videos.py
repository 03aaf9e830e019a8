import csv

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.surreal import clip
from support.videos import erase_frame, number_in, write_video
from tfrecord_studio.core.formats.registry import recognise


@pytest.fixture
def source(tmp_path):
    return tmp_path / "clips"


@pytest.fixture
def build(tf, source, tmp_path):
    def run(*options, source=source):
        out = tmp_path / "out"
        result = studio_json("build", "videos", source, "-o", out, "--workers", 1, "--no-shuffle", *options)
        records = []
        for payload in tf.data.TFRecordDataset(result["files"]):
            features = tf.train.Example.FromString(payload.numpy()).features.feature
            record = {key: list(getattr(each, each.WhichOneof("kind")).value) for key, each in features.items()}
            records.append(record | {"pixels": tf.io.decode_image(record["image/encoded"][0]).numpy()})
        with (out / "rejected.csv").open(encoding="utf-8", newline="") as stream:
            return records, {row["item"]: row["reason"] for row in csv.DictReader(stream)}

    return run


def dotted_clip(path, count=17, frames=3):
    """Joint 5 is a red dot, and joint 6 a blue one."""
    joints = np.random.default_rng(0).uniform(30, 100, (frames, count, 2)).round()
    joints[:, 5:7] = [(40, 50), (90, 70)]
    joints[:, 5, 0] += 4 * np.arange(frames)
    pictures = np.full((frames, 160, 208, 3), 128, np.uint8)
    for picture, points in zip(pictures, joints.astype(int), strict=True):
        for (x, y), colour in zip(points[5:7], ((0, 0, 255), (255, 0, 0)), strict=True):
            picture[y - 4 : y + 4, x - 4 : x + 4] = colour
    write_video(path, list(pictures))
    np.save(path.with_suffix(".npy"), joints)
    return joints


def dot(record, channel):
    pixels = record["pixels"].astype(int)
    rows, columns = np.nonzero(pixels[:, :, channel] - pixels[:, :, 1] > 120)
    return columns.mean() + 0.5, rows.mean() + 0.5


def joint(record, slot):
    return record["image/x"][slot], record["image/y"][slot]


def test_class_folders_and_every_nth_frame(build, source):
    write_video(source / "walk/a.mp4", 7)
    erase_frame(write_video(source / "jump/b.AVI", 5, "MJPG"), 3)
    (source / "jump/c.mp4").write_bytes(b"broken")
    assert recognise(source) == "videos"
    records, rejected = build("--every", 3)
    found = [(r["image/filename"], r["image/class/label"], r["image/class/text"], r["image/frame"]) for r in records]
    assert found == [
        ([b"jump/b.AVI_0"], [0], [b"jump"], [0]),
        *(([b"walk/a.mp4_%d" % number], [1], [b"walk"], [number]) for number in (0, 3, 6)),
    ]
    assert [number_in(record["pixels"]) for record in records] == [0, 0, 3, 6]
    assert list(rejected) == ["frame 3", "jump/c.mp4"]


def test_a_list_keeps_its_numbers_and_reports_its_slips(build, source):
    write_video(source / "a.mp4", 2), write_video(source / "b.mp4", 1)
    (source / "list.csv").write_text("video,label\na.mp4,7\nb.mp4,\ngone.mp4,2\n")
    assert recognise(source / "list.csv") == "videos"
    records, rejected = build(source=source / "list.csv")
    assert [record["image/class/label"] for record in records] == [[7], [7]]
    assert rejected == {"line 3": "b.mp4 has no class", "gone.mp4": "the video is missing"}


@pytest.mark.parametrize("options", [[], ["--no-crop"], ["--size", "100x150"]])
def test_joints_stay_on_their_pixels(build, source, tmp_path, options):
    dotted_clip(source / "a.mp4")
    records, _ = build("--skeleton", "h36m-17", *options)
    assert len(records) == 3
    for record in records:
        np.testing.assert_allclose([joint(record, 5), joint(record, 6)], [dot(record, 0), dot(record, 2)], atol=1)
    span = np.hypot(np.ptp(records[0]["image/x"]), np.ptp(records[0]["image/y"]))
    assert (abs(span - 150) < 1) == (not options)
    (shown,) = studio_json("show", tmp_path / "out", "--record", 0)["skeletons"]
    assert (shown["name"], len(shown["points"])) == ("h36m-17", 17)


def test_coco_joints_are_put_in_hmrs_order(build, source):
    dotted_clip(source / "a.mp4")
    record = build("--layout", "hmr")[0][0]
    left, right = dot(record, 0), dot(record, 2)
    expected = [right, left, np.mean([left, right], axis=0)]
    np.testing.assert_allclose([joint(record, slot) for slot in (8, 9, 12)], expected, atol=1)
    assert (record["image/visibility"], record["image/face_pts"][10:]) == ([1] * 13 + [0], [1] * 5)


def test_bad_joints_are_listed_by_frame_or_by_clip(build, source):
    joints = np.dstack([dotted_clip(source / "a.mp4", frames=6), np.full((6, 17), 0.8)])
    joints[1, 0, 0], joints[2, :8, 2], joints[3, :8, 0], joints[4, 0] = np.nan, 0, -5, (np.nan, np.nan, 0)
    np.save(source / "a.npy", joints[:5])
    write_video(source / "b.mp4", 1), write_video(source / "c.mp4", 1), write_video(source / "d.mp4", 1)
    np.save(source / "b.npy", np.zeros((1, 14, 2)))
    (source / "c.npy").write_text("broken")
    records, rejected = build("--skeleton", "coco-17")
    assert [(record["image/frame"], sum(record["image/visibility"])) for record in records] == [
        ([0], 17),
        ([4], 16),
        ([0], 0),
    ]
    causes = {"frame 1": "non-finite", "frame 2": "joints: 9", "frame 3": "joints: 9", "frame 5": "only 5"}
    causes |= {"b.mp4": "14 joints", "c.mp4": "not a readable .npy"}
    assert {item: causes[item] in reason for item, reason in rejected.items()} == dict.fromkeys(causes, True)


def test_joints_past_the_end_of_the_video_are_listed(build, source):
    np.save(source / "a.npy", np.tile(dotted_clip(source / "a.mp4"), (2, 1, 1)))
    records, rejected = build("--every", 2)
    assert ([record["image/frame"] for record in records], list(rejected)) == ([[0], [2]], ["frame 4"])


def test_a_skeleton_of_another_size_is_refused(source, tmp_path):
    dotted_clip(source / "a.mp4")
    outcome = studio("build", "videos", source, "-o", tmp_path / "out", "--skeleton", "mpii-16")
    assert (outcome.status, "17 joints a frame, and mpii-16 has 16" in outcome.err) == (2, True)


def test_surreal_is_told_from_plain_videos(source):
    video = clip(source, frames=1)
    assert [recognise(path) for path in (source, video.parent, video)] == ["surreal"] * 3
    (source / "train.txt").write_text(f"{video} {video.with_name('x_info.mat')}\n")
    assert [recognise(path) for path in (source, source / "train.txt")] == ["surreal"] * 2


def test_a_wrapping_folder_is_not_taken_for_the_only_class(build, source):
    for name in ("jump", "walk"):
        write_video(source / "archive" / name / "a.mp4", 1)
    assert [record["image/class/text"] for record in build()[0]] == [[b"jump"], [b"walk"]]


def test_a_list_that_lies_apart_from_its_clips_asks_for_their_folder(build, source, tmp_path):
    write_video(source / "walk/a.mp4", 1)
    (listing := tmp_path / "trainlist01.txt").write_text("walk/a.mp4 7\n")
    assert "--clips" in studio("build", "videos", listing, "-o", tmp_path / "none").err
    (record,), _ = build("--clips", source, source=listing)
    assert (record["image/filename"], record["image/class/label"]) == ([b"walk/a.mp4_0"], [7])


def test_joints_as_fractions_are_scaled_and_those_round_zero_are_refused(build, source):
    fractions = dotted_clip(source / "a.mp4") / (208, 160)
    np.save(source / "a.npy", fractions)
    dotted_clip(source / "b.mp4")
    np.save(source / "b.npy", 2 * fractions - 1)
    records, rejected = build()
    assert len(records) == 3 and "neither pixels nor fractions" in rejected["b.mp4"]
    for record in records:
        assert joint(record, 5) == pytest.approx(dot(record, 0), abs=2)
