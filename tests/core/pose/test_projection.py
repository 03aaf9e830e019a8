import numpy as np
import pytest

from support.bodies import CAMERA, as_lsp, in_picture, person
from tfrecord_studio.core.pose.projection import body_of, misfit, project, shared_joints
from tfrecord_studio.core.pose.skeletons import known_skeleton
from tfrecord_studio.core.sample import Origin, Pose, Pose3D, Sample

LSP = known_skeleton("lsp-14")
BODY = as_lsp(person(0, yaw=30)[0])


def pose_at(points, skeleton=LSP, **more):
    return Pose(skeleton, points, np.full(len(points), 2), **more)


def test_a_point_behind_the_camera_has_no_place():
    np.testing.assert_equal(project(np.array([[1, -2, 4.0], [1, 1, -1]]), (100, 50, 60)), [[75, 10], [np.nan] * 2])


def test_through_a_camera_a_shift_is_the_misfit():
    points = in_picture(BODY)
    shifted = pose_at(points + np.array((3, 4)))
    assert misfit(shifted, Pose3D(LSP, BODY, CAMERA)) == pytest.approx(5 / np.hypot(*np.ptp(points, axis=0)))


@pytest.mark.parametrize("camera", [None, CAMERA, (-1, -1, -1)])
def test_joints_from_the_root_fit_at_any_scale_and_place(camera):
    pose = pose_at(BODY[:, :2] * (70, 50) + 9)
    assert misfit(pose, Pose3D(LSP, (BODY - BODY[2]) * 1000, camera)) < 1e-6
    assert misfit(pose, Pose3D(LSP, (BODY - BODY[2]) * (1, -1, 1), camera)) > 0.1


def test_too_few_joints_tell_nothing():
    pose = pose_at(in_picture(BODY))
    pose.visibility[5:] = 0
    assert misfit(pose, Pose3D(LSP, BODY, CAMERA)) is None


def test_joints_are_matched_by_name():
    pairs = shared_joints(pose_at(np.zeros((25, 2)), known_skeleton("hmmr-25")), Pose3D(LSP, BODY))
    assert sorted(pairs) == [(1, 1), (2, 2), (3, 3), (4, 4), *((n, n) for n in range(6, 14)), (23, 5), (24, 0)]


def test_a_pose_gets_the_body_of_its_row_and_frame():
    bodies = tuple(Pose3D(LSP, BODY, frame=n // 2, origin=Origin("3d", n // 2, n % 2)) for n in range(4))
    sample = Sample(poses_3d=bodies)
    assert body_of(pose_at(BODY[:, :2], frame=1, origin=Origin("2d", 1, 0)), sample) is bodies[2]
    assert body_of(pose_at(BODY[:, :2], frame=2, origin=Origin("2d", 2, 0)), sample) is None
