import numpy as np
import pytest

from support import made_poses
from support.planted import KINDS, TARGETS, plant
from tfrecord_studio.core.pose.alignment import Aligned, Poses
from tfrecord_studio.core.pose.learning import learn
from tfrecord_studio.core.pose.mixture import Mixture
from tfrecord_studio.core.pose.skeletons import bare_points, known_skeleton
from tfrecord_studio.core.pose.usual import Change

CHANGES = dict(zip(KINDS, (Change.EXCHANGE, Change.MOVE, Change.TRANSPOSE, Change.SHIFT), strict=True))


def learnt(skeleton, points):
    return learn(Poses.of(points), skeleton, lambda: None)


def changes_in(skeleton, points):
    verdicts = learnt(skeleton, points).judge(Poses.of(points))
    return np.where(verdicts["evidence"] > 0, verdicts["change"], Change.NONE)


@pytest.mark.parametrize(
    ("maker", "taken_for"),
    [
        (made_poses.animals, None),
        (made_poses.flies, None),
        (made_poses.faces, None),
        (made_poses.animals, bare_points(19)),
        (made_poses.animals, known_skeleton("cocoplus-19")),
    ],
    ids=["animals", "flies", "faces", "bare points", "a wrong skeleton"],
)
def test_planted_faults_are_found_and_little_else(maker, taken_for):
    skeleton, points = maker(1000)
    wrong, kinds = plant(skeleton, points)
    changes = changes_in(taken_for or skeleton, wrong)
    for kind, target in TARGETS.items():
        assert np.mean(changes[kinds == kind] == CHANGES[kind]) >= target, kind
    assert np.mean(changes[kinds == ""] != Change.NONE) <= 0.02


def test_unlabelled_joints_cause_no_flag():
    skeleton, points = made_poses.animals(500)
    model = learnt(skeleton, points)
    points[np.random.default_rng(0).random(points.shape[:2]) < np.linspace(0, 1, 500)[:, None]] = np.nan
    assert np.mean(model.judge(Poses.of(points))["evidence"] > 0) <= 0.01


def test_slots_that_nobody_labels_are_left_out():
    _, points = made_poses.flies(300)
    points[7] = np.roll(points[7], 1, axis=0)
    padded = np.concatenate([points, np.full((300, 5, 2), np.nan)], axis=1)
    assert changes_in(bare_points(padded.shape[1]), padded)[7] == Change.SHIFT


def test_a_verdict_does_not_depend_on_place_size_or_company():
    skeleton, points = made_poses.people(400)
    wrong = plant(skeleton, points)[0]
    model = learnt(skeleton, wrong)
    together = model.judge(Poses.of(wrong))
    apart = np.concatenate([model.judge(Poses.of(each * 7 - 900)) for each in np.split(wrong, 20)])
    assert np.allclose(together["evidence"], apart["evidence"], atol=1e-3)


def test_repeats_teach_nothing():
    skeleton, points = made_poses.flies(300)
    assert learnt(skeleton, np.repeat(points[:20], 50, axis=0)) is None
    points[0] = np.roll(points[0], 1, axis=0)
    assert changes_in(skeleton, np.concatenate([points, np.repeat(points[:1], 300, axis=0)]))[0] == Change.SHIFT


def test_frames_that_are_nearly_alike_get_no_flags():
    skeleton, points = made_poses.flies(12)
    frames = np.repeat(points, 40, axis=0) + np.random.default_rng(0).normal(0, 1.5, (480, *points.shape[1:]))
    assert not changes_in(skeleton, frames).any()


@pytest.mark.parametrize("scale", [(1, 1), (1, 0), (1e35, 1e-35), (0, 0)])
def test_points_without_a_pattern_break_nothing(scale):
    points = np.random.default_rng(0).random((300, 6, 2)) * scale
    if model := learnt(bare_points(6), points):
        verdicts = model.judge(Poses.of(points))
        assert np.isfinite(verdicts["unusual"]).all()
        assert np.mean(verdicts["evidence"] > 0) <= 0.02


@pytest.mark.parametrize("alike", [False, True])
def test_unlabelled_joints_are_integrated_out_exactly(alike):
    random = np.random.default_rng(0)
    root, vectors = random.normal(size=(16, 16)), random.normal(size=(400, 16))
    mixture = Mixture(np.zeros(1), random.normal(size=(1, 16)), (root @ root.T + np.eye(16))[None])
    labelled = np.array([np.arange(8) > 2 if alike else random.permutation(8) > 2 for _ in vectors])
    distances = np.empty(400)
    for group in mixture.marginals(labelled):
        distances[group.rows] = group.distances(vectors[group.rows])[0]
    filled = mixture.completed(Aligned(vectors.view(complex), labelled, np.ones(400), np.zeros(400))).view(float)
    for row in range(5):
        seen = np.repeat(labelled[row], 2)
        residual = (vectors[row] - mixture.means[0])[seen]
        weights = np.linalg.solve(mixture.covariances[0][seen][:, seen], residual)
        assert distances[row] == pytest.approx(residual @ weights)
        assert filled[row] == pytest.approx(mixture.means[0] + mixture.covariances[0][:, seen] @ weights)
