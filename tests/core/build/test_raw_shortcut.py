import pytest
from PIL import Image

from support.data import image_file, photo
from tfrecord_studio.core.build.planner import plan_build
from tfrecord_studio.core.build.raw_shortcut import RawShortcut
from tfrecord_studio.core.build.recipe import make_recipe
from tfrecord_studio.core.jobs import Job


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
    for item in build.inventory.items:
        assert list(build.plan.produce(item)) == list(build.converter(item)), item.name
