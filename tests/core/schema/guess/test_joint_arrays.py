"""Runs of frames, and people along any axis: found, edited and refused."""

import numpy as np
import pytest

from support import made_poses
from support.cli import studio
from support.data import example, write_records
from support.edits import Opened, differences, read_with
from support.stored_joints import COCO_NAMES, PICTURE
from support.unknown_files import fallen_leaves, samples_of, tensor_bytes
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.schema.edits.editor import Change
from tfrecord_studio.core.schema.edits.kinds import MoveJoint
from tfrecord_studio.core.schema.schema import Schema

_ALL = made_poses.people(2000)[1]
BODIES = np.rint(_ALL[np.isfinite(_ALL).all(axis=(1, 2))][:12] * 0.55 + (25, 0)).astype("f4")
CROWDS = [BODIES[:2], BODIES[2:5], BODIES[5:6], BODIES[6:9]]


def clip(points, frames, step=0.5):
    moves = np.random.default_rng(frames).normal(0, step, (frames, *points.shape))
    return (points + moves.cumsum(axis=0)).astype("f4")


CLIPS = [clip(body, 8 + n) for n, body in enumerate(BODIES[:6])]
CLIP_FORMS = {
    "list": lambda each: {"keypoints": each.ravel()},
    "raw": lambda each: {"coordinates": each.tobytes()},
    "rows": lambda each: {"keypoints": tensor_bytes(each.reshape(-1, 34))},
    "tensor": lambda each: {"pose_data": tensor_bytes(each[:, None])},
    "axes first": lambda each: {"features": tensor_bytes(each.transpose(2, 0, 1)[..., None])},
    "columns": lambda each: {f"{a}_pose_{j}": each[:, j, n] for j in range(17) for n, a in enumerate("xy")},
}
CROWD_FORMS = {
    "joints first": lambda each: {"p": PICTURE, "kpts": tensor_bytes(each.swapaxes(0, 1))},
    "blocks": lambda each: {"p": PICTURE, "keypoints": each.swapaxes(1, 2).ravel()},
}
FORMS = [*((each, CLIPS) for each in CLIP_FORMS.values()), *((each, CROWDS) for each in CROWD_FORMS.values())]
each_form = pytest.mark.parametrize(("form", "truths"), FORMS, ids=[*CLIP_FORMS, *CROWD_FORMS])


@each_form
def test_frames_and_people_come_back(form, truths):
    for sample, truth in zip(samples_of([form(each) for each in truths]), truths, strict=True):
        np.testing.assert_allclose([each.points for each in sample.poses], truth)
        frames = list(range(len(truth))) if truths is CLIPS else [None] * len(truth)
        assert [each.frame for each in sample.poses] == frames
        assert len(sample.images) == (truths is CROWDS)


@each_form
def test_a_drag_changes_that_joint_alone(form, truths, tf, tmp_path, no_worker_processes):
    opened, moved = Opened(write_records(tmp_path / "in.tfrecord", [form(each) for each in truths])), truths[0].copy()
    moved[1, 7] = 80, 60
    opened.save(tmp_path / "out", Change.of_one(MoveJoint(opened.content(0).sample.poses[1].origin, 7, 80, 60), 0))
    wanted = write_records(tmp_path / "wanted.tfrecord", [form(moved)])
    assert differences(read_with(tf, wanted)[0], read_with(tf, tmp_path / "out")[0]) == {}


def test_blocks_of_equally_many_people():
    crowds = BODIES.reshape(6, 2, 17, 2)
    sample = samples_of([CROWD_FORMS["blocks"](each) for each in crowds])[0]
    np.testing.assert_allclose([each.points for each in sample.poses], crowds[0])


def test_joints_do_not_stand_in_a_spectrogram():
    mel = fallen_leaves(np.random.default_rng(0), 80, 86)[:, :, 0].astype("f4")
    for points in (CLIPS, BODIES):
        sample = samples_of([{"mel": tensor_bytes(mel), "keypoints": each.ravel() / 400} for each in points])[0]
        assert [each.key for each in sample.images] == ["mel"]
        assert {(each.image, each.scaling.on_ground) for each in sample.poses} == {("keypoints", True)}


def test_scalars_in_space_stay_out_of_the_flat_skeleton():
    def record(body):
        joints = list(zip(COCO_NAMES, body, strict=True))
        flat = {f"part/{name}/{axis}": [at[n] / 400] for name, at in joints for n, axis in enumerate("xy")}
        return flat | {f"part_3d/{name}/{a}": [at[n % 2] * 9] for name, at in joints for n, a in enumerate("xyz")}

    (pose,) = samples_of([record(each) for each in BODIES])[0].poses
    np.testing.assert_allclose(pose.points, BODIES[0] / 4, rtol=1e-5)


def _actions(key):
    """Axes x frames x joints x people, padded with zeros."""
    shape, records = np.random.default_rng(0).normal(0, 0.4, (25, 3)), []
    for frames in range(40, 46):
        array = np.zeros((3, 100, 25, 2), "f4")
        array[:, :frames, :, 0] = clip(shape, frames, 0.004).transpose(2, 0, 1)
        records.append({key: tensor_bytes(array)})
    return records, clip(shape, 40, 0.004)


def test_an_unknown_body_in_space_needs_its_key_or_an_override():
    records, truth = _actions("features")
    (spec,) = Schema([parse(example(each)) for each in records]).specs
    assert spec.role == "array" and "numbers x frames x joints x people" in spec.reason
    told = samples_of(records, overrides={"features": {"role": "joints_3d", "axes": "cfjp"}})
    for sample in (told[0], samples_of(_actions("skeleton")[0])[0]):
        np.testing.assert_allclose([each.points for each in sample.poses_3d], truth)


def test_axes_that_do_not_fit_are_reported():
    records = _actions("features")[0]
    sample = samples_of(records, overrides={"features": {"role": "joints", "axes": "fjc"}})[0]
    assert "3 x 100 x 25 x 2 does not have the axes" in sample.problems["features"]
    with pytest.raises(StudioError, match="must have j"):
        samples_of(records, overrides={"features": {"axes": "ffj"}})


def test_walks_and_tones_beside_a_picture_are_no_joints():
    random, taken = np.random.default_rng(0), []
    for trial in range(80):
        count, pace = random.choice([16, 28, 34, 42, 51, 64, 136, 256]), random.uniform(0.05, 3)
        walks = random.normal(0, 3, (random.integers(1, 9), count)).cumsum(axis=1) + 120
        tones = 120 + 80 * np.sin(pace * np.arange(count) + random.uniform(0, 6, (len(walks), 1)))
        if samples_of([{"p": PICTURE, "qq": each} for each in (tones if trial % 2 else walks)])[0].poses:
            taken.append(f"{trial}: {len(walks)} x {count}, {pace}")
    assert taken == []


@pytest.mark.parametrize(
    ("key", "values", "is_class"), [("sign", (3, 7), True), ("image/classid", (1, 1), True), ("sign", (1, -1), False)]
)
def test_signs_and_class_ids(key, values, is_class):
    assert bool(samples_of([{key: [each]} for each in values])[0].labels) == is_class


def test_a_wide_table_of_frames_can_be_checked(tmp_path, no_worker_processes):
    records = [{f"x_left_hand_{n}": np.full(frames, np.nan) for n in range(120)} for frames in range(20, 32)]
    assert "12 readable records" in studio("check", write_records(tmp_path / "a.tfrecord", records)).out


def test_a_hand_that_is_never_seen_is_joints_as_the_other_is():
    def record(frames):
        sides = {"right": frames, "left": frames * np.nan}
        slots = [(axis, n, j) for j in range(17) for n, axis in enumerate("xy")]
        return {f"{a}_{side}_hand_{j}": each[:, j, n] for side, each in sides.items() for a, n, j in slots}

    sample = samples_of([record(each) for each in CLIPS])[0]
    seen = {(each.origin.key, bool(each.visibility.any())) for each in sample.poses}
    assert seen == {("x_right_hand_0", True), ("x_left_hand_0", False)} and not sample.arrays
