import cv2
import numpy as np
import pytest
from PIL import Image

from support.data import image_file, photo
from tfrecord_studio.core.convert.planner import plan_build
from tfrecord_studio.core.convert.raw_shortcut import RawShortcut
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.run.jobs import Job


@pytest.mark.parametrize(
    "options",
    [
        {"layout": "simple"},
        {"layout": "simple", "gray": True, "size": "28x28", "interpolation": "cubic"},
        {"layout": "simple", "bgr": True, "size": "16x12", "rename": "image_raw=z"},
        {"layout": "minimal", "size": "1x1"},
    ],
)
def test_the_shortcut_gives_what_the_long_way_gives(tmp_path, options):
    turned = Image.Exif()
    turned[274] = 6
    sound = [image_file(photo(64, 48, seed, channels)) for seed in range(3) for channels in (1, 3)]
    sound += [image_file(photo(32, 48, 7)), sound[0]]
    odd = [image_file(photo(), exif=turned), image_file(photo(), progressive=True), image_file(photo(), "PNG")]
    broken = [sound[1][:-200], sound[1][:-99] + b"\xff\xc0" + sound[1][-97:], sound[0][:300], b""]
    for name in ("cat", "dog"):
        (tmp_path / name).mkdir()
        for number, data in enumerate(sound + odd + broken):
            (tmp_path / name / f"{number}.jpg").write_bytes(data)
    build = plan_build(make_recipe("images", tmp_path, {"encoding": "raw", **options}), Job())
    assert isinstance(build.plan.produce, RawShortcut)
    items = build.inventory.items
    for item, outputs in zip(items, build.plan.produce.each(items), strict=True):
        assert list(outputs) == list(build.converter(item)), item.name


@pytest.mark.parametrize("size", [(28, 28), (1, 1), (9, 64), (64, 17)])
def test_tiny_grey_files_decoded_together_have_the_pixels_that_opencv_gives_each(tmp_path, size):
    random = np.random.default_rng(0)
    restarts = [cv2.IMWRITE_JPEG_RST_INTERVAL, 2]
    for number in range(300):
        pixels = random.integers(0, 256, size[::-1], np.uint8)
        data = bytearray(cv2.imencode(".jpg", pixels, restarts if 200 <= number < 210 else [])[1])
        # Damage that leaves the markers alone goes unnoticed by any decoder, and must not reach the next file.
        at = random.integers(data.index(b"\xff\xda") + 10, len(data) - 2)
        if number % 3 == 0 and 0xFF not in data[at - 1 : at + 1]:
            data[at:-2] = [b"\x01", b"\x7f" + data[at + 1 : -2], data[at:-2] + b"\x55" * 50][number // 3 % 3]
        (tmp_path / f"{number}.jpg").write_bytes(data)
    build = plan_build(make_recipe("images", tmp_path, {"encoding": "raw", "layout": "simple"}), Job())
    items = build.inventory.items
    for item, (payload, _) in zip(items, build.plan.produce.each(items), strict=True):
        expected = cv2.imdecode(np.fromfile(tmp_path / item.name, np.uint8), cv2.IMREAD_GRAYSCALE)
        assert parse(payload).features["image_raw"].blobs == [expected.tobytes()], item.name
