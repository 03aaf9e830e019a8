"""Made-up SMPL model files, and the forward pass written out plainly as a referee."""

import contextlib
import io
import pickle
import sys
import types
from functools import cache
from unittest import mock

import numpy as np
import scipy.sparse
from scipy.spatial.transform import Rotation

from tfrecord_studio.core.pose.figure import REST

PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21]
FACE = {
    332: (0, 0, 0.125),
    2800: (0.046, 0.006, 0.116),
    6260: (-0.046, 0.006, 0.116),
    583: (0.125, 0, 0),
    4071: (-0.125, 0, 0),
}
PELVIS = np.array([0.0, -0.23, 0.03])


@cache
def model_arrays(seed=0, betas=10):
    """With all betas zero, the joints and the eyes lie where the sample figure has them."""
    random = np.random.default_rng(seed)
    template, regressor = random.normal(0, 0.3, (6890, 3)), np.zeros((24, 6890))
    for joint in range(24):
        first, second, offset = 1000 + joint, 5000 - joint, random.normal(0, 0.02, 3)
        template[[first, second]] = REST[joint] + 3 * offset, REST[joint] - offset
        regressor[joint, [first, second]] = 0.25, 0.75
    weights, posedirs = np.zeros((6890, 24)), np.zeros((6890, 3, 207), np.float32)
    weights[:, [15, 12, 9]] = 0.9, 0.07, 0.03
    for vertex, place in FACE.items():
        template[vertex] = REST[15] + np.array([0, 0.04, 0]) + place
        posedirs[vertex] = random.normal(0, 0.001, (3, 207))
    return {
        "v_template": template + PELVIS,
        "shapedirs": np.asfortranarray(random.normal(0, 0.01, (6890, 3, betas))),
        "posedirs": posedirs,
        "J_regressor": regressor,
        "weights": weights,
        "kintree_table": np.array([PARENTS, range(24)]).astype(np.uint32),
    }


def forward(model, pose, betas, trans):
    """The 24 joints and the 5 face vertices, by 4 x 4 matrices."""
    shaped = model["v_template"] + model["shapedirs"][:, :, :10] @ betas
    rest = model["J_regressor"] @ shaped
    rotations = Rotation.from_rotvec(np.reshape(pose, (24, 3)).astype(float)).as_matrix()
    placed = []
    for joint, parent in enumerate(PARENTS):
        local = np.eye(4)
        local[:3, :3], local[:3, 3] = rotations[joint], rest[joint] - (rest[parent] if joint else 0)
        placed.append(placed[parent] @ local if joint else local)
    face = []
    for vertex in FACE:
        point = shaped[vertex] + model["posedirs"][vertex] @ (rotations[1:] - np.eye(3)).ravel()
        face.append(sum(model["weights"][vertex, k] * placed[k] @ np.append(point - rest[k], 1) for k in range(24))[:3])
    return np.array(placed)[:, :3, 3] + trans, np.array(face) + trans


class Python2Pickler(pickle._Pickler):
    """Writes byte strings and module names as Python 2 did."""

    # Importing dill, as `datasets` does, puts its own functions into the table that every such pickler shares.
    dispatch = {kind: save for kind, save in pickle._Pickler.dispatch.items() if save.__module__ == "pickle"} | {
        dict: pickle._Pickler.save_dict,
        type: pickle._Pickler.save_type,
        type(forward): pickle._Pickler.save_global,
    }

    def save(self, value, save_persistent_id=True):
        if not isinstance(value, bytes):
            return super().save(value, save_persistent_id)
        return self.write(pickle.BINSTRING + len(value).to_bytes(4, "little") + value)


def python2_pickle(value, protocol=2):
    stream = io.BytesIO()
    Python2Pickler(stream, protocol).dump(value)
    return stream.getvalue().replace(b"numpy._core.", b"numpy.core.").replace(b"sparse._csc\n", b"sparse.csc\n")


class Ch:
    __module__ = "chumpy.ch"

    def __init__(self, x):
        self.x, self._dirty_vars, self._itr = x, {"x"}, None


class Select:
    __module__ = "chumpy.reordering"

    def __init__(self, array):
        self.a, self.preferred_shape = Ch(array.ravel()[::-1]), array.shape
        self.idxs = np.arange(array.size)[::-1]


@contextlib.contextmanager
def chumpy_installed():
    names = {"chumpy": {}, "chumpy.ch": {"Ch": Ch}, "chumpy.reordering": {"Select": Select}}
    with mock.patch.dict(sys.modules, {name: types.SimpleNamespace(**each) for name, each in names.items()}):
        yield


def write_pkl(path, model, dump=python2_pickle):
    values = model | {
        "J_regressor": scipy.sparse.csc_matrix(model["J_regressor"]),
        "shapedirs": Select(model["shapedirs"]),
        "weights": Ch(model["weights"]),
        "bs_style": b"lbs",
        "pose_training_info": {"scale": np.float64(2), "names": np.array([None, "a"], object)},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with chumpy_installed():
        path.write_bytes(dump(values))
    return path


def write_npz(path, model):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **model, extra=np.array({"needs": "a pickle"}))
    return path
