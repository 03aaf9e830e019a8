import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from support.data import image_file, photo
from tfrecord_studio.core.convert.planner import plan_build, run_build
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.common.pictures import Target, conform
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import picture_from_bytes, pixels_of
from tfrecord_studio.core.output.runner import Existing
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess
from tfrecord_studio.core.sample import Box, Sample
from tfrecord_studio.core.schema.schema import Schema

JPEG = image_file(photo())


def tree(root, files):
    for name, data in (files if isinstance(files, dict) else dict.fromkeys(files, JPEG)).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def build(source, out, existing=Existing.REFUSE, **options):
    return run_build(plan_build(make_recipe("images", source, options), Job()), out, InProcess(), Job(), existing)


def records(tf, result):
    for payload in tf.data.TFRecordDataset(list(map(str, result.files))):
        features = tf.train.Example.FromString(payload.numpy()).features.feature
        yield {key: getattr(each, each.WhichOneof("kind")).value[0] for key, each in features.items()}


def turned(orientation, pixels, format="PNG"):
    exif = Image.Exif()
    exif[274] = orientation
    return image_file(pixels, format, exif=exif)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["猫/一.jpg", "dog/a.JPG"], [("train", 0), ("train", 1)]),
        (["10/a.jpg", "2/a.jpg"], [("train", 2), ("train", 10)]),
        (["train/a/1.jpg", "train/b/1.jpg", "val/b/1.jpg"], [("train", 0), ("train", 1), ("val", 1)]),
        (["car/1.jpg", "train/1.jpg"], [("train", 0), ("train", 1)]),
        (["train/a/1.jpg", "test/1.jpg"], [("train", 0), ("test", None)]),
        (["a.jpg", "no-extension", "._a.jpg"], [("train", None)] * 2),
        (["pets/pets/cat/1.jpg", "pets/pets/dog/1.jpg"], [("train", 0), ("train", 1)]),
        (["data/train/a/1.jpg", "data/train/b/1.jpg", "data/val/b/1.jpg"], [("train", 0), ("train", 1), ("val", 1)]),
        (["train/images/a/1.jpg", "val/images/b/1.jpg"], [("train", 0), ("val", 1)]),
        (["x_train/x_train/a/1.jpg", "x_train/x_train/b/1.jpg"], [("x_train", 0), ("x_train", 1)]),
        (["train/train/1.jpg", "val/val/1.jpg"], [("train", None), ("val", None)]),
        (["train/car/1.jpg", "train/train/1.jpg"], [("train", 0), ("train", 1)]),
        (["car/images/1.jpg", "train/images/1.jpg"], [("train", 0), ("train", 1)]),
        (["cat/1.jpg", "cat/old/1.jpg", "cat/new/1.jpg"], [("train", 0)] * 3),
        (["7/2020/1.jpg"], [("train", 7)]),
    ],
)
def test_folders_give_splits_and_labels(tmp_path, names, expected):
    assert recognise(tree(tmp_path, names)) == "images"
    shards = plan_build(make_recipe("images", tmp_path, {"shuffle": False}), Job()).plan.shards
    assert [(shard.split, item.label) for shard in shards for item in shard.items] == expected


def test_wrapping_folders_and_empty_classes_are_told_of(tmp_path):
    tree(tmp_path, ["zip/ant/1.jpg", "zip/cow/1.jpg"])
    (tmp_path / "zip" / "bee").mkdir()
    planned = plan_build(make_recipe("images", tmp_path), Job())
    assert planned.inventory.classes == {0: "ant", 1: "cow"}
    wrapping, empty = planned.warnings
    assert "zip/ant is read as ant" in wrapping and empty.endswith(": bee.")


def test_a_split_without_labels_is_told_of(tmp_path):
    tree(tmp_path, ["train/ant/1.jpg", "test/1.jpg"])
    (warning,) = plan_build(make_recipe("images", tmp_path), Job()).warnings
    assert "no class folders in test" in warning


def test_sound_bytes_are_kept_and_bad_files_are_listed(tmp_path, tf):
    png, cmyk = image_file(photo(), "PNG"), io.BytesIO()
    Image.fromarray(photo()).convert("CMYK").save(cmyk, "JPEG")
    good = {"猫/ok.jpg": JPEG, "a/png.jpg": png, "a/c.jpg": cmyk.getvalue(), "a/b.bmp": image_file(photo(), "BMP")}
    bad = {
        "a/half.jpg": JPEG[:-200],
        "a/half.png": png[:-200],
        "a/end.png": png[:-12],
        "a/0.jpg": b"",
        "loose.jpg": JPEG,
    }
    result = build(tree(tmp_path / "in", good | bad), tmp_path / "out")
    written = {each["image/filename"].decode(): each for each in records(tf, result)}
    assert written.keys() == good.keys()
    assert {reject.item for reject in result.rejects} == bad.keys()
    assert (written["猫/ok.jpg"]["image/encoded"], written["猫/ok.jpg"]["image/class/text"]) == (JPEG, "猫".encode())
    assert (written["a/png.jpg"]["image/encoded"], written["a/png.jpg"]["image/format"]) == (png, b"png")
    assert result.tallies == {"re-encoded (CMYK)": 1, "re-encoded (neither JPEG nor PNG)": 1}
    for each in written.values():
        assert np.abs(tf.io.decode_image(each["image/encoded"]).numpy().astype(int) - photo()).mean() < 4


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_turn_upright_as_in_pillow(orientation, format):
    data = turned(orientation, photo(), format)
    sample, _ = conform(Sample(images=(picture_from_bytes("image", data),)), Target())
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert np.array_equal(pixels_of(sample.images[0]), expected)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_box_follows_its_pixels(orientation):
    pixels = np.zeros((20, 40, 3), np.uint8)
    pixels[2:6, 4:14] = 255
    sample = Sample(images=(picture_from_bytes("image", turned(orientation, pixels)),), boxes=(Box((4, 2, 14, 6)),))
    sample, _ = conform(sample, Target(size=(80, 120), interpolation="nearest"))
    rows, columns = np.nonzero(pixels_of(sample.images[0])[:, :, 0])
    assert sample.boxes[0].xyxy == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)


def test_grey_cubic_raw_is_exactly_opencvs(tmp_path, tf):
    files = {"0/a.jpg": JPEG, "1/a.png": image_file(photo(), "PNG"), "2/a.jpg": turned(6, photo(), "JPEG")}
    source = tree(tmp_path / "in", files)
    options = {"layout": "simple", "encoding": "raw", "gray": True, "size": "28x28", "interpolation": "cubic"}
    written = sorted(records(tf, build(source, tmp_path / "out", **options)), key=lambda each: each["label"])
    for label, (name, each) in enumerate(zip(files, written, strict=True)):
        pixels = cv2.resize(cv2.imread(str(source / name), 0), (28, 28), interpolation=cv2.INTER_CUBIC)
        assert each == {"height": 28, "width": 28, "depth": 1, "label": label, "image_raw": pixels.tobytes()}


def test_the_browser_reads_renamed_raw_bgr_without_a_size(tmp_path):
    source = tree(tmp_path / "in", {"cat/a.png": image_file(photo(), "PNG")})
    build(source, tmp_path / "out", layout="minimal", encoding="raw", bgr=True, rename="image_raw=x,label=y")
    dataset = Dataset.open([tmp_path / "out"])
    dataset.index(Job())
    content = Schema.of(dataset).content(dataset.read(0).payload)
    assert content.example.features["x"].blobs[0] == photo()[:, :, ::-1].tobytes()
    assert np.array_equal(pixels_of(content.sample.images[0]), photo())
    assert str(content.sample.labels[0]) == "cat"


def test_a_changed_source_is_not_resumed(tmp_path):
    source = tree(tmp_path / "in", ["a/1.jpg"])
    build(source, tmp_path / "out")
    (source / "a/1.jpg").write_bytes(image_file(photo(32, 32)))
    with pytest.raises(StudioError, match="has changed"):
        build(source, tmp_path / "out", Existing.RESUME)


def test_nothing_but_bad_files_is_an_error_that_leaves_nothing(tmp_path):
    with pytest.raises(StudioError, match="no record could be written"):
        build(tree(tmp_path / "in", {"a/1.jpg": b"text"}), tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("options", [{}, {"layout": "webface"}, {"encoding": "png", "gray": True, "size": "50x40"}])
def test_tensorflow_decodes_every_odd_image(tmp_path, tf, corpus, options):
    result = build(corpus / "sources" / "odd-images", tmp_path, **options)
    assert result.written == 27
    for each in records(tf, result):
        height, width, channels = tf.io.decode_image(each["image/encoded"]).shape
        if options.get("layout"):
            assert (each["image/encoded"][:2], channels) == (b"\xff\xd8", 3)
        else:
            assert (height, width) == (each["image/height"], each["image/width"])


@pytest.mark.skipif(cv2.__version__.startswith("4.11."), reason="this OpenCV refuses the PNG too, so it is listed")
def test_damage_that_only_tensorflow_minds_is_mended_or_listed(tmp_path, tf):
    files = {"end.png": image_file(photo(), "PNG")[:-1] + b"x", "marker.jpg": JPEG[:-10] + b"\xff\x55" + JPEG[-8:]}
    for data in files.values():
        with pytest.raises(tf.errors.InvalidArgumentError):
            tf.io.decode_image(data)
    result = build(tree(tmp_path / "in", files), tmp_path / "out")
    assert [reject.item for reject in result.rejects] == ["marker.jpg"]
    (written,) = records(tf, result)
    assert np.array_equal(tf.io.decode_image(written["image/encoded"]), photo())


def test_files_that_trip_a_decoder_are_listed_and_stop_nothing(tmp_path):
    animated = bytearray(image_file(photo(), "PNG", save_all=True, append_images=[Image.fromarray(photo(seed=1))]))
    sound = bytes(animated)
    animated[animated.index(b"IDAT") + 200] ^= 1
    bad = {"animated.png": animated, "item.avif": image_file(photo(), "AVIF").replace(b"av01", b"xv01")}
    result = build(tree(tmp_path / "in", bad | {"sound.png": sound}), tmp_path / "out")
    assert (result.written, result.tallies) == (1, {})
    assert {reject.item for reject in result.rejects} == bad.keys()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"quality": 50}, "keep their quality"),
        ({"quality": 50, "encoding": "png"}, "does nothing"),
        ({"one_file": "a.tfrecord.gz"}, "will not be compressed"),
        ({"quality": 50, "encoding": "jpeg", "one_file": "a.tfrecord.gz", "compression": "gzip"}, None),
    ],
)
def test_an_option_without_effect_is_told_of(tmp_path, options, words):
    warnings = plan_build(make_recipe("images", tree(tmp_path, ["a/1.jpg"]), options), Job()).warnings
    assert [words in each for each in warnings] == ([True] if words else [])
