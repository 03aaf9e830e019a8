"""3D joints against 2D ones."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support.bodies import CAMERA, LSP_TWINS, as_lsp, hmr_record, in_picture, person
from support.catalog import health_of
from support.cli import studio
from support.data import write_records
from support.surreal import FACING, LEAVING, TURNING, clip

pytestmark = pytest.mark.usefixtures("no_worker_processes")
COUNT = 12
either_way = pytest.mark.parametrize("camera", [CAMERA, None], ids=["camera", "no camera"])


def people(turning=True):
    """2D joints with a labeller's error, and their 3D ones."""
    random = np.random.default_rng(1)
    bodies = [as_lsp(person(n, yaw=n * 30 if turning else n * 4 - 20)[0]) for n in range(COUNT)]
    return [[in_picture(body) + random.normal(0, 0.8, (14, 2)), body] for body in bodies]


def of_poses(path):
    return [each for each in health_of(path).findings if each.code in ("odd-pose", "bad-projection")]


def findings(tmp_path, pairs, camera):
    records = [hmr_record(n, points, body, camera) for n, (points, body) in enumerate(pairs)]
    return of_poses(write_records(tmp_path / "a.tfrecord", records))


def places(found):
    return [(str(each.code), each.number) for each in found]


@either_way
@pytest.mark.parametrize("from_root", [False, True])
def test_sound_people_fit(tmp_path, camera, from_root):
    assert findings(tmp_path, [(points, body - from_root * body[2]) for points, body in people()], camera) == []


def test_crops_resizes_and_the_other_handedness_fit_without_a_camera(tmp_path):
    pairs = [(points * (0.6, 0.9) + n, body * (1000, 1000, -1000)) for n, (points, body) in enumerate(people())]
    assert findings(tmp_path, pairs, None) == []


@either_way
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda body: body * (1, -1, 1), "they fit when y is negated"),
        (lambda body: body * (-1, 1, 1), "they fit when x is negated"),
        (lambda body: body[:, [1, 0, 2]], "they fit when x and y are exchanged"),
        (lambda body: body[:, [0, 2, 1]], "they fit when y and z are exchanged"),
        (lambda body: body[LSP_TWINS], "they fit when left and right are exchanged"),
        (lambda body: body[[7, 2, 13, 9, 0, 12, 4, 11, 5, 1, 3, 8, 6, 10]], "no change of axes or sides"),
    ],
)
def test_a_fault_of_every_record_is_told_once(tmp_path, camera, change, words):
    [finding] = findings(tmp_path, [(points, change(body)) for points, body in people()], camera)
    assert (finding.code, finding.number, finding.key) == ("bad-projection", None, "mosh/gt3d")
    assert words in finding.message
    assert finding.file.endswith("a.tfrecord")


def test_a_camera_that_looks_along_minus_z(tmp_path):
    [finding] = findings(tmp_path, [(points, body * (1, -1, -1)) for points, body in people()], CAMERA)
    assert finding.message.endswith("they fit when y and z are negated")


def test_a_camera_that_did_not_follow_the_resize(tmp_path):
    [finding] = findings(tmp_path, [(points / 2, body) for points, body in people()], CAMERA)
    assert "their shape fits, but not through the stored camera" in finding.message


def test_joints_in_the_worlds_frame_are_a_fault_only_beside_a_camera(tmp_path):
    turns = Rotation.random(COUNT, random_state=0)
    pairs = [(points, turn.apply(body)) for turn, (points, body) in zip(turns, people(), strict=True)]
    assert findings(tmp_path / "without", pairs, None) == []
    [finding] = findings(tmp_path, pairs, CAMERA)
    assert "only when turned" in finding.message


@either_way
@pytest.mark.parametrize("wrong", [[3], [0, 1, 2, 4, 5, 7, 8, 9]])
def test_where_records_disagree_each_is_named(tmp_path, camera, wrong):
    pairs = [(points, body * (1, -1 if n in wrong else 1, 1)) for n, (points, body) in enumerate(people())]
    found = findings(tmp_path, pairs, camera)
    assert places(found) == [("bad-projection", n) for n in wrong]
    assert all(each.message.endswith("they fit when y is negated") for each in found)


@either_way
def test_one_wrong_pair_or_one_stray_joint_is_not_a_bad_projection(tmp_path, camera):
    pairs = people()
    for n, (points, _) in enumerate(pairs):
        if n % 2:
            points[[n, LSP_TWINS[n]]] = points[[LSP_TWINS[n], n]]
        else:
            points[n] += (30, -20)
    assert findings(tmp_path, pairs, camera) == []


@either_way
@pytest.mark.parametrize(
    ("parts", "code"), [((0,), "odd-pose"), ((0, 1), "odd-pose"), ((1,), "bad-projection")], ids=["2D", "both", "3D"]
)
def test_one_record_with_its_sides_exchanged(tmp_path, camera, parts, code):
    pairs = people()
    for part in parts:
        pairs[5][part] = pairs[5][part][LSP_TWINS]
    [finding] = findings(tmp_path, pairs, camera)
    assert (finding.code, finding.number) == (code, 5)
    assert "left and right are exchanged" in finding.message
    if suspicion := finding.suspicion:
        assert (list(suspicion.fix.order), suspicion.fix.keep_fit, suspicion.sure) == (LSP_TWINS, True, True)


def test_the_odd_one_out_in_a_set_of_the_other_handedness(tmp_path):
    pairs = [[points, body * (1, 1, -1)] for points, body in people()]
    pairs[4] = [each[LSP_TWINS] for each in pairs[4]]
    assert places(findings(tmp_path, pairs, None)) == [("odd-pose", 4)]


def test_depths_that_are_noise_say_nothing_of_sides(tmp_path):
    random, pairs = np.random.default_rng(0), []
    for points, _ in people(turning=False) * 3:
        depths = random.uniform(3.7, 4.3, (14, 1))
        pairs.append((points, np.hstack([(points - CAMERA[1:]) / CAMERA[0] * depths, depths])))
    assert findings(tmp_path, pairs, CAMERA) == []


@pytest.mark.parametrize(("mirror", "codes"), [("relabel", set()), ("flip", set()), ("none", {"odd-pose"})])
def test_surreal_is_sound_once_its_mirror_is_undone(tmp_path, mirror, codes):
    for number, scene in enumerate((FACING, LEAVING, TURNING)):
        clip(tmp_path / "in", f"train/run0/01_01/01_01_c000{number}", scene)
    assert studio("build", "surreal", tmp_path / "in", "-o", tmp_path / "out", "--mirror", mirror).status == 0
    assert {str(each.code) for each in health_of(tmp_path / "out").findings} == codes
