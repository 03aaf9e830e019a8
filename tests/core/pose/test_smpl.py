import pickle
from functools import partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support.smpl import forward, model_arrays, python2_pickle, write_npz, write_pkl
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.pose.kinematics import to_axis_angles, to_matrices
from tfrecord_studio.core.pose.smpl import find_models, load_model

WRITERS = {
    "python2.pkl": write_pkl,
    "protocol1.pkl": partial(write_pkl, dump=partial(python2_pickle, protocol=1)),
    "resaved.pkl": partial(write_pkl, dump=partial(pickle.dumps, protocol=2)),
    "protocol5.pkl": partial(write_pkl, dump=partial(pickle.dumps, protocol=5)),
    "converted.npz": write_npz,
}


def test_rotations_agree_with_scipy_at_zero_and_half_a_turn():
    axes = Rotation.random(40, 0).apply([1, 0, 0])
    vectors = np.concatenate([axes * angle for angle in (0, 1e-9, 1, np.pi - 1e-4, np.pi, 5)])
    expected = Rotation.from_rotvec(vectors).as_matrix()
    np.testing.assert_allclose(to_matrices(vectors), expected, atol=1e-12)
    np.testing.assert_allclose(Rotation.from_rotvec(to_axis_angles(expected)).as_matrix(), expected, atol=1e-6)


@pytest.mark.parametrize("name", WRITERS)
def test_face_points_agree_with_the_whole_forward_pass(tmp_path, name):
    arrays, random = model_arrays(betas=12), np.random.default_rng(1)
    model = load_model(WRITERS[name](tmp_path / name, arrays))
    pose, betas = random.normal(0, 0.6, (3, 24, 3)), random.normal(0, 2, (3, 10))
    for frame, face in enumerate(model.face(to_matrices(pose), betas)):
        joints, expected = forward(arrays, pose[frame], betas[frame], 0)
        np.testing.assert_allclose(face, expected - joints[0], atol=1e-9)
        np.testing.assert_allclose(model.rest_joints(betas)[frame, 0], joints[0], atol=1e-9)


def test_other_files_are_refused_with_the_cause(tmp_path):
    np.savez(tmp_path / "hand.npz", v_template=np.zeros((778, 3)))
    np.savez(tmp_path / "other.npz", x=[1])
    (tmp_path / "text.npz").write_text("not a zip")
    for name, cause in (("hand", r"\(778, 3\)"), ("other", "no v_template"), ("text", "not a readable")):
        with pytest.raises(StudioError, match=rf"{name}\.npz: .*{cause}"):
            load_model(tmp_path / f"{name}.npz")


@pytest.mark.parametrize(
    "names",
    [
        ["smpl/models/basicModel_f_lbs_10_207_0_v1.0.0.pkl", "smpl/models/basicmodel_m_lbs_10_207_0_v1.0.0.pkl"],
        ["SMPL_FEMALE.npz", "SMPL_MALE.PKL", "neutral_smpl_with_cocoplus_reg.pkl"],
        ["female/model.npz", "male/model.npz"],
    ],
)
def test_models_are_found_by_their_usual_names(tmp_path, names):
    for name in [*names, "SMPLX_NEUTRAL.npz", "SMPLH_MALE.npz", "._SMPL_MALE.npz"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    expected = {gender: tmp_path / name for gender, name in zip(("female", "male", "neutral"), names, strict=False)}
    assert find_models(tmp_path) == expected


def test_a_folder_without_models_says_what_was_looked_for(tmp_path):
    with pytest.raises(StudioError, match="SMPL_MALE"):
        find_models(tmp_path)
