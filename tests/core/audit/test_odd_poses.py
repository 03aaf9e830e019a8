import numpy as np
import pytest

from support import made_poses
from support.catalog import BOX, catalog_of, health_of
from support.cli import studio, studio_json
from support.data import example, write_records
from support.planted import KEYPOINT, TARGETS, odd_poses, record, shares, trial
from support.poses import flat_png
from tfrecord_studio.core.audit import health, inspection, pose_search
from tfrecord_studio.core.audit.checks.sides import exchanged
from tfrecord_studio.core.audit.findings import Code, Finding
from tfrecord_studio.core.audit.suspicion import digest_of
from tfrecord_studio.core.convert import sample_clips
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.sample import Origin
from tfrecord_studio.core.schema.edits.kinds import ExchangeAxes

FLY, SOUND = made_poses.flies(240)
LEFT, RIGHT = (FLY.joints.index(f"{side}_midleg_3") for side in ("left", "right"))
X = KEYPOINT + "x"


def with_exchange(*rows):
    points = SOUND.copy()
    for row in rows:
        points[row, [LEFT, RIGHT]] = points[row, [RIGHT, LEFT]]
    return points


def written(path, points):
    return write_records(path / "poses.tfrecord", (record(FLY, each) for each in points))


def test_each_kind_comes_with_the_fix_that_undoes_it(tmp_path):
    size, points = np.array([900, 500]), with_exchange(3)
    points[5, LEFT] += (110, -60)
    points[7] = (points[7] / size)[:, ::-1] * size
    points[9] = np.roll(points[9], 1, axis=0)
    picture = {"image/encoded": flat_png(*size)}
    path = write_records(tmp_path / "a.tfrecord", (record(FLY, each, tuple(size)) | picture for each in points))
    catalog = catalog_of(path)
    checked = health.check_catalog(catalog, Job())
    found = odd_poses(checked)
    sides, stray, axes, order = (found[number].suspicion for number in (3, 5, 7, 9))
    assert found[3].message == "left_midleg_3 and right_midleg_3 seem to be exchanged"
    assert (sides.kind, sides.joints, sides.sure, sides.fix.keep_fit) == ("sides", (LEFT, RIGHT), True, True)
    assert "midleg" in sides.part
    assert np.array_equal(points[3, list(sides.fix.order)], SOUND[3])
    assert (stray.kind, stray.joints, stray.sure) == ("stray", (LEFT,), False)
    assert np.hypot(*(SOUND[5, LEFT] - (stray.fix.x, stray.fix.y))) < 30
    assert (axes.kind, axes.fix) == ("axes", ExchangeAxes(Origin(X)))
    assert np.array_equal(points[9, list(order.fix.order)], SOUND[9])
    (pose,) = catalog.schema.content(example(record(FLY, points[3], tuple(size)) | picture)).sample.poses
    assert sides.digest == digest_of(pose.points, pose.visibility > 0)
    assert checked.poses.records.tolist() == list(range(240))
    assert set(np.argsort(-checked.poses.unusual)[: len(found)]) == set(found)


def test_each_of_several_poses_has_its_own_finding(tmp_path):
    boxes = {BOX + name: [value] * 3 for name, value in {"xmin": 0.0, "ymin": 0.0, "xmax": 1.0, "ymax": 1.0}.items()}
    records = (record(FLY, each) | boxes for each in np.split(with_exchange(3, 5), 80))
    found = [
        each for each in health_of(write_records(tmp_path / "a.tfrecord", records)).findings.of(1) if each.suspicion
    ]
    assert [(each.message[:7], each.suspicion.fix.pose.row) for each in found] == [("pose 0:", 0), ("pose 2:", 2)]


def test_a_frame_of_a_sequence_is_named(tmp_path):
    def clip(points):
        steps = {f"region/point/{axis}": points[..., column] / 500 for column, axis in enumerate("xy")}
        return example({"clip/id": "a"}, steps | {"image/encoded": [flat_png(8, 8)] * len(points)})

    path = write_records(tmp_path / "a.tfrecord", map(clip, np.split(with_exchange(34), 8)))
    (finding,) = [
        each for each in health_of(path).findings.of(1) if each.suspicion and each.suspicion.fix.pose.step == 4
    ]
    assert finding.message.startswith("frame 4: ")


def test_a_small_set_gets_a_note_and_no_guesses(tmp_path):
    checked = health_of(written(tmp_path, with_exchange(3)[:60]))
    assert not odd_poses(checked)
    assert "were not compared with one another" in checked.notes[-1]
    assert len(checked.poses.records) == 60


def test_joints_in_the_wrong_units_are_not_judged(tmp_path):
    points = with_exchange(203)
    points[203] *= 2048
    assert [str(each.code) for each in health_of(written(tmp_path, points)).findings.of(203)] == ["joints-in-pixels"]


def test_neither_the_order_of_records_nor_the_chunks_change_the_answer(tmp_path, monkeypatch):
    points = with_exchange(3, 100)
    first = health_of(written(tmp_path / "a", points))
    monkeypatch.setattr(health, "_CHUNK_RECORDS", 50)
    monkeypatch.setattr(pose_search, "_RECORDS_AT_ONCE", 70)
    second = health_of(written(tmp_path / "b", points[::-1]))
    assert {239 - number for number in odd_poses(second)} == set(odd_poses(first))
    assert np.allclose(first.poses.unusual, second.poses.unusual[::-1])


def test_an_earlier_model_keeps_its_verdicts_on_the_other_poses(tmp_path):
    before = health_of(written(tmp_path / "a", with_exchange(3, 100)))
    after = health.check_catalog(
        catalog_of(written(tmp_path / "b", with_exchange(100))), Job(), models=before.poses.models
    )
    assert after.poses.models == before.poses.models
    assert set(odd_poses(after)) == set(odd_poses(before)) - {3}
    assert np.allclose(np.delete(after.poses.unusual, 3), np.delete(before.poses.unusual, 3))


def test_a_record_check_has_the_last_word_on_a_pose(tmp_path, monkeypatch):
    def every_pose(subject):
        yield Finding(Code.ODD_POSE, "told", key=X, suspicion=exchanged(Origin(X), range(len(FLY.joints)), False, 0))

    monkeypatch.setattr(inspection, "RECORD_CHECKS", (every_pose,))
    checked = health_of(written(tmp_path, with_exchange(3)))
    assert [each.message for each in checked.findings.of(3)] == ["told"]
    assert (checked.poses.unusual >= 1).all()


def test_real_poses_meet_the_targets(tmp_path, corpus):
    real = made_poses.mpii(corpus / "cases/poses/mpii-1479.npz")
    found = shares([trial(tmp_path / f"{seed}.tfrecord", *real, seed) for seed in range(3)])
    assert all(found[kind] >= target for kind, target in TARGETS.items()), found
    assert found["untouched"] <= 0.02
    assert found["restored"] >= 0.7
    assert found["altered"] < 0.01


@pytest.mark.usefixtures("no_worker_processes")
def test_the_sample_holds_wrong_poses_even_where_an_earlier_one_lay(tmp_path):
    name, scene = next(iter(sample_clips.SAMPLE_SCENES.items()))
    sample_clips.write_clip(tmp_path / f"walking-figures/cmu/{name}.mp4", scene, 3, Job())
    root = sample_clips.make_sample(tmp_path, Job())
    assert studio("build", "surreal", root, "-o", tmp_path / "out").status == 0
    mistakes = [each for clip in sample_clips.SAMPLE_MISTAKES.values() for each in clip]
    found = [each.get("kind", each["code"]) for each in studio_json("check", tmp_path / "out")["findings"]]
    assert sorted(found) == sorted("stray" if each.move else "sides" for each in mistakes)
    times = [each.stat().st_mtime_ns for each in root.rglob("*.mp4")]
    assert [each.stat().st_mtime_ns for each in sample_clips.make_sample(tmp_path, Job()).rglob("*.mp4")] == times
