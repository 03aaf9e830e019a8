import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from support.annotations import coco, put
from support.cli import studio
from support.data import image_file, photo
from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.formats.common import pictures
from tfrecord_studio.core.formats.common.pictures import Target, conform
from tfrecord_studio.core.media.images import picture_from_array, picture_from_bytes, pixels_of
from tfrecord_studio.core.media.resize import Fit, Placement
from tfrecord_studio.core.pose.skeletons import bare_points
from tfrecord_studio.core.sample import Box, Mask, Pose, Pose3D, Sample

PEOPLE = [{"id": 1, "name": "left"}, {"id": 2, "name": "edge"}, {"id": 3, "name": "middle"}]
PEOPLE = [each | {"keypoints": ["nose", "tail"]} for each in PEOPLE]


def fitted(sample, size, fit, **options):
    return conform(sample, Target.of({"encoding": "keep", "size": size, "fit": fit} | options))


def blank(width=200, height=100):
    return (picture_from_array("image", np.full((height, width, 3), 9, np.uint8)),)


def stored(tf, built):
    for payload in tf.data.TFRecordDataset(sorted(map(str, built.folder.glob("*.tfrecord")))):
        features = tf.train.Example.FromString(payload.numpy()).features.feature
        yield {key: list(getattr(each, each.WhichOneof("kind")).value) for key, each in features.items()}


def extent(inside):
    ys, xs = np.nonzero(inside)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def thing(category, x, y, width, height, joints):
    outline = [x, y, x + width, y, x + width, y + height, x, y + height]
    box = {"bbox": [x, y, width, height], "area": width * height}
    return {"category_id": category, **box, "segmentation": [outline], "keypoints": joints}


@pytest.mark.parametrize(
    ("size", "wanted", "fit", "scaled", "written", "offset"),
    [
        ((200, 100), (50, 50), "stretch", (50, 50), (50, 50), (0, 0)),
        ((200, 100), (50, 50), "fill", (100, 50), (50, 50), (-25, 0)),
        ((200, 100), (50, 50), "pad", (50, 25), (50, 50), (0, 12)),
        ((200, 100), (50, 50), "shorter", (100, 50), (100, 50), (0, 0)),
        ((10, 30), (64, 48), "shorter", (48, 144), (48, 144), (0, 0)),
        ((10, 30), (64, 48), "fill", (64, 192), (64, 48), (0, -72)),
        ((5000, 2), (50, 50), "pad", (50, 1), (50, 50), (0, 24)),
    ],
)
def test_where_a_picture_comes_to_lie(size, wanted, fit, scaled, written, offset):
    placed = Placement.of(size, wanted, Fit(fit))
    assert (placed.scaled, placed.size, placed.offset) == (scaled, written, offset)


def test_a_strip_is_not_scaled_past_the_limit():
    with pytest.raises(MediaError, match="256 megapixels"):
        fitted(Sample(images=blank(9000, 1)), (224, 224), "fill")


@pytest.mark.parametrize("orientation", [1, 6, 7])
@pytest.mark.parametrize("fit", ["stretch", "fill", "pad", "shorter"])
def test_a_marker_stays_under_its_box_joint_and_mask(tf, build, root, fit, orientation):
    pixels = np.zeros((320, 640, 3), np.uint8)
    pixels[64:192, 208:336, 0], pixels[80:112, 224:256, 1] = 255, 255
    exif = Image.Exif()
    exif[274] = orientation
    back = {1: pixels, 6: np.rot90(pixels), 7: np.rot90(pixels, 2).swapaxes(0, 1)}[orientation]
    path = put(root / "a.jpg", np.ascontiguousarray(back), exif=exif, quality=98, subsampling=0)
    assert np.abs(np.asarray(ImageOps.exif_transpose(Image.open(path)), int) - pixels).mean() < 1
    put(root / "a.json", coco({"a.jpg": [thing(3, 208, 64, 128, 128, [240, 96, 2, 0, 0, 0])]}, PEOPLE, (640, 320)))

    built = build("coco", "--size", "80", "--fit", fit, "--encoding", "png")
    (record,) = stored(tf, built)
    seen = tf.io.decode_png(record["image/encoded"][0]).numpy()
    height, width, _ = seen.shape
    assert [width, height] == record["image/width"] + record["image/height"] == [160 if fit == "shorter" else 80, 80]
    box = np.ravel([record[f"image/object/bbox/{end}"] for end in ("xmin", "ymin", "xmax", "ymax")])
    np.testing.assert_allclose(box * (width, height, width, height), extent(seen[:, :, 0] > 127), atol=1e-3)
    mask = tf.io.decode_png(record["image/object/mask"][0]).numpy()[:, :, 0]
    np.testing.assert_array_equal(mask, seen[:, :, 0] > 127)
    assert record["image/object/area"] == [pytest.approx(mask.sum())]
    x, y = record["image/object/keypoint/x"], record["image/object/keypoint/y"]
    middle = np.reshape(extent(seen[:, :, 1] > 127), (2, 2)).mean(axis=0)
    np.testing.assert_allclose((x[0] * width, y[0] * height), middle, atol=1e-3)
    assert (x[1], y[1], record["image/object/keypoint/visibility"]) == (0, 0, [2, 0])
    assert not [reason for reason in built.reasons if "cut" in reason]


def test_fill_drops_whole_rows_and_says_what_it_cut(tf, build, root):
    put(root / "a.png", size=(200, 100))
    things = [
        thing(1, 10, 10, 41, 20, [20, 20, 2, 30, 20, 2]) | {"iscrowd": 1},
        thing(2, 130, 20, 40, 40, [140, 30, 2, 160, 50, 2]),
        thing(3, 50, 60, 20, 20, [50, 70, 2, 66, 70, 1]),
    ]
    put(root / "a.json", coco({"a.png": things}, PEOPLE, (200, 100)))
    built = build("coco", *(options := ("--size", "50", "--fit", "fill")))
    (record,) = stored(tf, built)
    expected = {
        "class/label": [2, 3],
        "is_crowd": [0, 0],
        "difficult": [0, 0],
        "truncated": [1, 0],
        "area": [200, 100],
        "bbox/xmin": [0.8, 0],
        "bbox/xmax": [1, 0.2],
        "keypoint/x": [0.9, 1.1, 0, 0.16],
        "keypoint/visibility": [2, 1, 2, 1],
    }
    for key, values in expected.items():
        assert record[f"image/object/{key}"] == pytest.approx(values), key
    masks = [extent(tf.io.decode_png(each).numpy()[:, :, 0]) for each in record["image/object/mask"]]
    assert masks == [(40, 10, 50, 30), (0, 30, 10, 40)]
    assert built.reasons == [
        "a.png: kept: objects were cut away, and dropped: left",
        "a.png: kept: boxes were clipped at the cut: edge",
        "a.png: kept: joints were cut away, and marked as hidden: tail",
    ]
    said = studio("build", "coco", root, "-o", root.with_name("b"), *options).out
    assert "1 written without objects that were cut away" in said


def test_a_picture_whose_objects_are_all_cut_away_keeps_its_keys(tf, build, root):
    put(root / "a.png", size=(200, 100)), put(root / "b.png", size=(200, 100))
    things = {"a.png": [thing(1, 0, 0, 20, 20, [5, 5, 2] * 2)], "b.png": [thing(1, 90, 0, 20, 20, [95, 5, 2] * 2)]}
    put(root / "a.json", coco(things, PEOPLE, (200, 100)))
    bare, other = stored(tf, build("coco", "--size", "50", "--fit", "fill", "--no-shuffle"))
    assert bare.keys() == other.keys()
    assert not any(values for key, values in bare.items() if key.startswith("image/object/"))


def test_the_area_that_is_left_goes_by_the_outline():
    outlines = np.zeros((2, 100, 200), np.uint8)
    outlines[0, :20, 20:60], outlines[0, :80, 50:60], outlines[1, :20, 20:40] = 1, 1, 1
    masks = tuple(Mask(picture_from_array("mask", each), instance=row) for row, each in enumerate(outlines))
    arrays = {"image/object/area": np.array([1400, 400]) / 20_000, "other": np.arange(2)}
    sample = Sample(images=blank(), masks=masks, boxes=(Box((20, 0, 60, 80)),) * 2, arrays=arrays)
    sample, changes = fitted(sample, (100, 100), "fill")
    assert sample.arrays["image/object/area"] * 10_000 == pytest.approx([800, 0])
    assert changes[-1].loss == "outlines were cut away, so their masks are empty: object 2"


def test_a_mask_of_classes_is_padded_with_the_ignored_id(tf, build, root):
    ids = np.zeros((100, 200), np.uint8)
    ids[:, :20], ids[40:80, 80:120] = 1, 2
    put(root / "images/a.png", np.full((100, 200, 3), 200, np.uint8)), put(root / "masks/a.png", ids)
    (record,) = stored(tf, build("masks", "--size", "50", "--fit", "pad"))
    mask = tf.io.decode_png(record["image/segmentation/class/encoded"][0]).numpy()[:, :, 0]
    np.testing.assert_array_equal(mask == 255, tf.io.decode_png(record["image/encoded"][0]).numpy()[:, :, 0] == 0)
    assert (extent(mask != 255), extent(mask == 2)) == ((0, 12, 50, 37), (20, 22, 30, 32))
    assert build("masks", "--size", "50", "--fit", "fill").reasons == ["a.png: kept: classes were cut from the mask: 1"]


@pytest.mark.parametrize("fit", ["fill", "pad", "shorter"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_camera_still_projects_the_body_onto_its_joints(fit, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    picture = picture_from_bytes("image", image_file(photo(200, 100), "PNG", exif=exif))
    body, joints = np.array([[0.1, -0.2, 3], [-0.2, 0.1, 2]]), np.array([[100.0, 35], [60, 70]])
    poses, bodies = (Pose(bare_points(2), joints, np.array([2, 2])),), (Pose3D(bare_points(2), body, (300, 90, 55)),)
    sample, _ = fitted(Sample(images=(picture,), poses=poses, poses_3d=bodies), (60, 60), fit)
    (focal, *centre), points = sample.poses_3d[0].camera, sample.poses_3d[0].points
    np.testing.assert_allclose(focal * points[:, :2] / points[:, 2:] + centre, sample.poses[0].points)


def test_no_camera_fits_a_squashed_picture():
    sample = Sample(images=blank(), poses_3d=(Pose3D(bare_points(1), np.ones((1, 3)), (300, 90, 55)),))
    assert fitted(sample, (100, 50), None)[0].poses_3d[0].camera == (150, 45, 27.5)
    squashed, (change,) = fitted(sample, (50, 50), None)
    assert squashed.poses_3d[0].camera is None
    assert "--fit pad" in change.loss


def test_the_flags_and_notes_of_a_crop_follow():
    pose = Pose(bare_points(3), np.array([[100.0, 40], [20, 40], [30, 40]]), np.array([2, 2, 1]), np.array([2, 2, 1]))
    notes = {"image/center": [60, 40], "meta/crop_pt": [30, 10], "meta/scale_factors": [2.0, 3.0]}
    sample = Sample(images=blank(), poses=(pose,), arrays={key: np.array(each) for key, each in notes.items()})
    sample, _ = fitted(sample, (50, 50), "fill")
    assert (sample.poses[0].flags.tolist(), sample.poses[0].visibility.tolist()) == ([2, 0, 0], [2, 1, 1])
    assert [each.tolist() for each in sample.arrays.values()] == [[5, 20], [40, 5], [1.0, 1.5]]


@pytest.mark.parametrize(("fit", "factor"), [("fill", 4), ("pad", 8), ("shorter", 4)])
def test_a_large_jpeg_is_shrunk_as_it_is_decoded_but_not_too_far(monkeypatch, fit, factor):
    data, factors, decode = image_file(photo(800, 400)), [], pictures.images.decode_jpeg
    monkeypatch.setattr(pictures.images, "decode_jpeg", lambda *given: factors.append(given[2]) or decode(*given))
    sample, _ = fitted(Sample(images=(picture_from_bytes("image", data),)), (100, 100), fit, encoding="raw")
    whole = Image.open(io.BytesIO(data))
    referee = {"fill": ImageOps.fit, "pad": ImageOps.pad, "shorter": ImageOps.cover}[fit]
    assert factors == [factor]
    assert cv2.PSNR(pixels_of(sample.images[0]), np.asarray(referee(whole, (100, 100), Image.Resampling.BOX))) > 32


def test_a_file_that_fits_already_is_kept_and_padding_is_opaque():
    picture = picture_from_bytes("image", image_file(photo(64, 48, channels=4), "PNG"))
    assert fitted(Sample(images=(picture,)), (48, 48), "shorter")[0].images[0] is picture
    padded = pixels_of(fitted(Sample(images=(picture,)), (64, 64), "pad")[0].images[0])
    np.testing.assert_array_equal(padded[8:56], pixels_of(picture))
    assert (padded[:8] == (0, 0, 0, 255)).all()


def test_pairs_share_one_size(tf, build, root):
    for name, sizes in {"a.png": ((133, 101), (33, 25)), "b.png": ((100, 50), (50, 50))}.items():
        put(root / "hr" / name, size=sizes[0]), put(root / "lr" / name, size=sizes[1])
    built = build("pairs", "--size", "200", "--fit", "shorter", "--split", "train=1")
    (record,) = stored(tf, built)
    assert (record["width"], record["height"]) == ([263], [200])
    assert len(record["hr"][0]) == len(record["lr"][0]) == 263 * 200 * 3
    assert built.reasons == ["b: the sizes differ: lr is 50 x 50, and hr is 100 x 50"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--fit", "pad"], "no size for --fit pad"),
        (["--fit", "shorter", "--size", "9", "--encoding", "raw", "--layout", "minimal"], "stores none with raw"),
    ],
)
def test_a_fit_that_cannot_work_is_refused(root, tmp_path, options, cause):
    put(root / "a.jpg")
    outcome = studio("build", "images", root, "-o", tmp_path / "out", *options)
    assert outcome.status == 2
    assert cause in outcome.err
