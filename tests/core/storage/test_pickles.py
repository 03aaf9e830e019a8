import os
import pickle

import numpy as np
import pytest

from support.smpl import python2_pickle
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.storage.pickles import load_pickle

ARRAYS = [
    np.arange(6, dtype=np.uint8).reshape(2, 3) + 200,
    np.asfortranarray(np.arange(24.0).reshape(2, 3, 4)),
    np.array([1, -2], ">i4"),
    np.array([True, False]),
    np.array(["cat", "猫"]),
    np.zeros((0, 3)),
]


def saved(tmp_path, data):
    (tmp_path / "a.pkl").write_bytes(data)
    return tmp_path / "a.pkl"


@pytest.mark.parametrize("protocol", range(6))
def test_plain_data_comes_back(tmp_path, protocol):
    value = {"arrays": ARRAYS, "pair": (np.float32(1.5), {3}), "bytes": [b"\xff\x00", b""]}
    loaded = load_pickle(saved(tmp_path, pickle.dumps(value, protocol)))
    assert (loaded["pair"], loaded["bytes"]) == ((1.5, {3}), [b"\xff\x00", b""])
    for found, array in zip(loaded["arrays"], ARRAYS, strict=True):
        assert (found.shape, found.tolist()) == (array.shape, array.tolist())


@pytest.mark.parametrize(("encoding", "key"), [("latin1", "data"), ("bytes", b"data")])
def test_python_2_strings(tmp_path, encoding, key):
    loaded = load_pickle(saved(tmp_path, python2_pickle({b"data": ARRAYS[0]})), encoding)
    assert loaded[key].tolist() == ARRAYS[0].tolist()


def test_a_function_is_refused_by_name_and_not_called(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(StudioError, match=r"a\.pkl: the pickle asks for \w+\.mkdir"):
        load_pickle(saved(tmp_path, pickle.dumps(MakesFolder())))
    assert not (tmp_path / "made").exists()


def test_damage_and_deep_nesting_are_explained(tmp_path):
    whole, deep = pickle.dumps(ARRAYS, 2), []
    for length in range(0, len(whole), 37):
        with pytest.raises(StudioError, match="not a readable pickle"):
            load_pickle(saved(tmp_path, whole[:length]))
    for _ in range(80):
        deep = [deep]
    with pytest.raises(StudioError, match="64 levels"):
        load_pickle(saved(tmp_path, pickle.dumps(deep)))
