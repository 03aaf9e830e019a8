import csv
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support.cli import studio, studio_json
from support.smpl import forward, model_arrays, write_npz, write_pkl
from support.surreal import FACING, LEAVING, TURNING, clip, edit_info, fields_of, info_of, read_as_hmr
from support.videos import erase_frame, write_video
from tfrecord_studio.core.formats.registry import recognise

LSP = [8, 5, 2, 1, 4, 7, 21, 19, 17, 16, 18, 20, 12, 15]
RIGHT_WRIST, LEFT_WRIST = 6, 11
# The other tests keep a real worker, to which clips and models must be sent.
in_process = pytest.mark.usefixtures("no_worker_processes")


@pytest.fixture
def source(tmp_path):
    return tmp_path / "surreal"


@pytest.fixture
def build(tf, source, tmp_path):
    def run(*options, source=source):
        out = tmp_path / f"out{len(list(tmp_path.glob('out*')))}"
        result = studio_json("build", "surreal", source, "-o", out, "--workers", 1, *options)
        records = read_as_hmr(tf, result["files"])
        with (out / "rejected.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        assert (result["written"], result["rejected"]) == (len(records), len(rows))
        return records, rows, [Path(path) for path in result["files"]]

    return run


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("smpl")
    write_pkl(folder / "basicModel_f_lbs_10_207_0_v1.0.0.pkl", model_arrays(0))
    write_npz(folder / "SMPL_MALE.npz", model_arrays(1))
    return folder


def centre_of(mask):
    rows, columns = np.nonzero(mask)
    assert len(rows) > 8
    return np.array([np.median(columns), np.median(rows)]) + 0.5


def wrists_in(pixels):
    """The figure's own right and left wrist, from nothing but the picture.

    Someone who looks at us has their right hand on our left, whatever the colour of its wristband.
    """
    red, green, blue = np.moveaxis(pixels.astype(int), 2, 0)
    bands = [centre_of((red > 120) & (green < 55) & (blue < 75)), centre_of((green > 110) & (red < 55) & (blue < 100))]
    visor = pixels.max(axis=2) < 60
    visor[int(bands[0][1]) - 40 :] = False
    right, left = sorted(bands, key=lambda band: band[0])
    assert right[0] + 8 < centre_of(visor)[0] < left[0] - 8
    return right, left


def projected(points, camera):
    return camera[0] * points[:, :2] / points[:, 2:] + camera[1:]


@pytest.mark.parametrize("options", [[], ["--mirror", "flip"], ["--mirror", "none"]])
@in_process
def test_the_stored_right_wrist_lies_on_the_figures_right_wrist(build, source, options):
    clip(source, frames=8)
    records, _, _ = build(*options)
    assert len(records) == 8
    for record in records:
        right, left = wrists_in(record["pixels"])
        expected = (left, right) if "none" in options else (right, left)
        np.testing.assert_allclose(record["points"][[RIGHT_WRIST, LEFT_WRIST]], expected, atol=2.5)


def test_sample_clips_are_mirrored_and_posed_as_the_real_ones(source):
    fields = fields_of(clip(source, scene=TURNING, frames=6))
    for frame in range(6):
        world, pose = fields["joints3D"][:, :, frame].T, fields["pose"][:, frame].copy()
        x, y, z = (world - fields["camLoc"][:, 0]).T
        pixels = np.stack([600 * z / x + 160, 600 * y / -x + 120])
        np.testing.assert_allclose(fields["joints2D"][:, :, frame], pixels, atol=0.501)
        toes = world[10] + world[11] - world[7] - world[8]
        assert np.cross(world[1] - world[2], world[12] - world[0]) @ toes > 0
        pose[:3] = world_root(fields, frame)
        joints, _ = forward(model_arrays(), pose, np.zeros(10), 0)
        np.testing.assert_allclose(joints - joints[0], world - world[0], atol=1e-5)


def world_root(fields, frame):
    upright = Rotation.from_euler("XZ", [np.pi / 2, fields["zrot"].flat[frame]])
    return (upright * Rotation.from_rotvec(fields["pose"][:3, frame].astype(float))).as_rotvec()


@in_process
def test_the_crop_is_hmrs(build, source):
    video = clip(source, scene=replace(FACING, start=1.0, distance=9), frames=2)
    capture, fields = cv2.VideoCapture(str(video)), fields_of(video)
    records, _, _ = build("--mirror", "none", "--no-shuffle", "--person-height", 200, "--margin", 120)
    for frame, record in enumerate(records):
        joints = fields["joints2D"][:, LSP, frame].T.astype(float)
        low, high = joints[:13].min(axis=0), joints[:13].max(axis=0)
        scale = 200 / np.linalg.norm(high - low)
        size = np.floor(np.array([320, 240]) * scale).astype(int)
        factors = size / (320, 240)
        centre = np.round((low + high) / 2 * factors).astype(int)
        start, end = np.maximum(centre - 120, 0), np.minimum(centre + 120, size)
        expected = cv2.resize(capture.read()[1], size)[start[1] : end[1], start[0] : end[0], ::-1]
        assert record["pixels"].shape == expected.shape == (*record["image/height"], *record["image/width"], 3)
        assert cv2.PSNR(record["pixels"], np.ascontiguousarray(expected)) > 36
        np.testing.assert_allclose(record["points"], joints * factors - start, atol=1e-3)
        np.testing.assert_allclose(record["image/cam"], [600 * scale, *((160, 120) * factors - start)], atol=1e-3)
        np.testing.assert_allclose(record["meta/scale_factors"], factors[::-1], atol=1e-6)
        assert (record["meta/crop_pt"].tolist(), record["image/center"].tolist()) == ([*start], [*(centre - start)])
        assert record["image/visibility"].tolist() == [1] * 13 + [0]
        assert not record["image/face_pts"].any()
        assert (record["image/format"], record["meta/has_3d"], record["meta/gender"]) == (b"JPEG", 1, 0)
        assert (record["frame"], "run0" in record["name"]) == (frame, True)
    assert len(records) == 2


@pytest.mark.parametrize("mirror", ["relabel", "flip"])
def test_pose_3d_joints_camera_and_face_all_agree_with_the_picture(build, source, models, mirror):
    clip(source, scene=TURNING, frames=7)
    records, _, _ = build("--mirror", mirror, "--smpl", models)
    assert len(records) == 7
    for record in records:
        stored, camera = record["mosh/gt3d"].reshape(14, 3), record["image/cam"]
        np.testing.assert_allclose(projected(stored, camera), record["points"], atol=1.2)
        joints, face = forward(model_arrays(1), record["mosh/pose"], record["mosh/shape"], record["mosh/trans"])
        np.testing.assert_allclose(joints[LSP], stored, atol=1e-4)
        points = record["image/face_pts"].reshape(3, 5).T
        np.testing.assert_allclose(points[:, :2], projected(face, camera), atol=1.2)
        assert points[:, 2].all()
        assert record["meta/gender"] == 1


@pytest.mark.parametrize("gender", [0, 1])
@in_process
def test_face_points_follow_the_gender_and_the_shape(build, source, models, gender):
    video, betas = clip(source, scene=replace(FACING, gender=gender), frames=2), np.linspace(-3, 3, 10)
    edit_info(video, shape=np.tile(betas[:, None], 2))
    fields = fields_of(video)
    record = build("--smpl", models, "--no-shuffle")[0][1]
    pose = np.concatenate([world_root(fields, 1), fields["pose"][3:, 1]])
    joints, face = forward(model_arrays(gender), pose, betas, 0)
    x, y, z = (face - joints[0] + fields["joints3D"][:, 0, 1] - fields["camLoc"][:, 0])[[0, 2, 1, 4, 3]].T
    pixels = np.stack([600 * z / x + 160, 600 * y / -x + 120], axis=1)
    expected = pixels * record["meta/scale_factors"][::-1] - record["meta/crop_pt"]
    np.testing.assert_allclose(record["image/face_pts"].reshape(3, 5)[:2].T, expected, atol=1e-2)


def test_a_gender_without_a_model_is_listed_and_a_broken_model_stops_the_build(build, source, tmp_path):
    clip(source), clip(source, "train/run0/01_01/01_01_c0002", TURNING)
    model = write_npz(tmp_path / "smpl/SMPL_FEMALE.npz", model_arrays())
    records, rows, _ = build("--smpl", model.parent)
    assert (len(records), ["no male" in row["reason"] for row in rows]) == (4, [True])
    model.write_bytes(b"broken")
    outcome = studio("build", "surreal", source, "-o", tmp_path / "never", "--smpl", model.parent)
    assert (outcome.status, "SMPL_FEMALE.npz" in outcome.err, (tmp_path / "never").exists()) == (2, True, False)


def frames_of(rows):
    return {int(row["item"].split()[-1]): row["reason"] for row in rows}


@in_process
def test_each_frame_is_written_or_listed(build, source):
    video = clip(source, scene=LEAVING, frames=16)
    fields = fields_of(video)
    fields["pose"][5, 1], fields["joints2D"][0, 3, 2], fields["joints3D"][:, :, 3] = np.nan, np.inf, 0
    edit_info(video, **fields)
    few = {frame for frame in range(4, 16) if (fields["joints2D"][0, LSP[:13], frame] < 320).sum() < 10}
    records, rows, _ = build()
    listed = frames_of(rows)
    assert 0 < len(few) < 12
    assert set(listed) == {1, 2, 3} | few
    assert sorted(record["frame"] for record in records) == sorted(set(range(16)) - set(listed))
    assert ("pose" in listed[1], "joints2D" in listed[2], "zero" in listed[3]) == (True, True, True)
    assert all("visible" in listed[frame] for frame in few)
    assert all("01_01_c0001" in row["source"] for row in rows)


@in_process
def test_visibility_is_counted_and_stored_after_the_crop(build, source):
    clip(source, frames=2)
    outcome = studio("build", "surreal", source, "-o", source.with_name("never"), "--margin", 30)
    assert (outcome.status, "too few visible joints after the crop" in outcome.err) == (2, True)
    records, _, _ = build("--margin", 30, "--min-visible", 2)
    for record in records:
        within = ((record["points"] >= 0) & (record["points"] < 60)).all(axis=1)
        assert record["image/visibility"].tolist() == within.tolist() != [1] * 13 + [0]
    assert len(records) == 2


def test_unreadable_clips_take_one_row_each_and_the_build_goes_on(build, source):
    videos = [clip(source, f"train/run0/01_01/01_01_c000{number}", frames=2) for number in range(1, 9)]
    videos[0].write_bytes(videos[0].read_bytes()[:300])
    videos[1].unlink()
    info_of(videos[2]).unlink()
    info_of(videos[3]).write_bytes(info_of(videos[3]).read_bytes()[:300])
    edit_info(videos[4], pose=None)
    edit_info(videos[5], joints2D=np.zeros((24, 2, 2)))
    write_video(videos[6], 2)
    records, rows, _ = build("--no-shuffle")
    assert ["c0008" in record["name"] for record in records] == [True, True]
    causes = ["damaged", "missing", "missing", "not a readable .mat", "no pose", "(24, 2, 2)", "64 x 48"]
    for row, video, cause in zip(sorted(rows, key=lambda row: row["source"]), videos[:7], causes, strict=True):
        assert (video.stem in row["source"], cause in row["reason"]) == (True, True), row


@pytest.mark.parametrize(("filmed", "annotated"), [(3, 5), (5, 3)])
@in_process
def test_frame_counts_that_disagree(build, source, tmp_path, filmed, annotated):
    shutil.copy(info_of(clip(tmp_path / "other", frames=annotated)), info_of(clip(source, frames=filmed)))
    records, rows, _ = build()
    assert (sorted(record["frame"] for record in records), sorted(frames_of(rows))) == ([0, 1, 2], [3, 4])


@in_process
def test_an_undecodable_frame_leaves_the_later_ones_on_their_joints(build, source):
    erase_frame(clip(source, frames=15), 10)
    records, rows, _ = build("--no-shuffle")
    assert (sorted(frames_of(rows)), records[-1]["frame"]) == ([10, 11], 14)
    np.testing.assert_allclose(records[-1]["points"][RIGHT_WRIST], wrists_in(records[-1]["pixels"])[0], atol=2.5)


@pytest.mark.parametrize("frames", [1, 3])
@in_process
def test_dropped_axes_and_rows_read_the_same(build, source, frames):
    video = clip(source, frames=frames)
    records, _, files = build()
    edit_info(video, **{key: np.squeeze(value) for key, value in fields_of(video).items()})
    assert (len(records), build()[2][0].read_bytes()) == (frames, files[0].read_bytes())


@pytest.fixture
def tree(source):
    names = ["train/run0/01_01/01_01_c0001", "train/run1/01_01/01_01_c0001", "val/run0/02_01/02_01_c0001"]
    return [clip(source / "data/cmu", name, frames=6) for name in names]


def test_splits_come_from_folders_and_frames_are_shuffled(build, source, tree):
    records, _, files = build()
    assert [path.name for path in files] == ["train-00000-of-00001.tfrecord", "val-00000-of-00001.tfrecord"]
    names = [record["name"] for record in records[:12]]
    assert len(set(names)) == 12
    assert len({name.rpartition("_")[0] for name in names[:6]}) == 2
    assert [path.read_bytes() for path in build()[2]] == [path.read_bytes() for path in files]
    assert [record["name"] for record in build("--seed", 5)[0][:12]] != names
    inner, _, files = build(source=tree[2].parent)
    assert (files[0].name[:3], {each["name"] for each in inner}) == ("val", {each["name"] for each in records[12:]})


def test_per_clip_writes_a_file_a_clip_in_frame_order(build, tree):
    tree[0].with_name("broken.mp4").touch()
    records, rows, files = build("--per-clip")
    assert (len(rows), sorted(files[0].parent.glob("*.tfrecord"))) == (1, files)
    assert [path.name.removesuffix(".tfrecord") for path in files] == [
        "train-run0_01_01_c0001",
        "train-run1_01_01_c0001",
        "val-run0_02_01_c0001",
    ]
    assert [record["frame"] for record in records] == list(range(6)) * 3
    assert studio_json("info", files[0].parent)["records"] == 18


@pytest.mark.parametrize("line", ["{} {}", "{}"])
@in_process
def test_lists_give_the_clips_and_the_splits(build, source, tree, line):
    moved = Path("/another machine/data/cmu", *tree[1].parts[-4:])
    for split, videos in (("train", [tree[2]]), ("test", [tree[0].relative_to(source), moved])):
        lines = [line.format(video, info_of(video)) for video in videos]
        (source / f"{split}.txt").write_text("\r\n".join(["video, info", *lines, ""]), encoding="utf-8-sig")
    records, rows, files = build()
    by_split = {path.name.partition("-")[0]: studio_json("info", path)["records"] for path in files}
    assert (by_split, rows, len({record["name"] for record in records})) == ({"train": 6, "test": 12}, [], 18)
    assert len(build(source=source / "test.txt")[0]) == 12


@pytest.mark.parametrize(
    ("options", "words"),
    [([], "_info.mat"), (["--mirror", "both"], "relabel"), (["--margin", "0"], "margin")],
)
@in_process
def test_unusable_calls_are_explained(source, tmp_path, options, words):
    clip(source) if options else source.mkdir()
    outcome = studio("build", "surreal", source, "-o", tmp_path / "out", *options)
    assert (outcome.status, words in outcome.err) == (2, True)


@in_process
def test_an_info_file_stands_for_its_clip_and_a_lone_model_for_every_gender(build, source, tmp_path):
    video = clip(source)
    (tmp_path / "body").mkdir()
    write_npz(tmp_path / "body/smpl.npz", model_arrays(0))
    assert recognise(info_of(video)) == "surreal"
    records, rows, _ = build("--smpl", tmp_path / "body", source=info_of(video))
    assert records and not rows and all(np.any(record["image/face_pts"]) for record in records)
