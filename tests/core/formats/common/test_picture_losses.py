"""What a record holds less of than its picture's file is counted and listed."""

import cv2
import numpy as np
import pytest
from PIL import Image

from support.annotations import coco, put
from support.data import photo

DEEP = np.random.default_rng(0).integers(0, 2**16, (50, 100, 3), np.uint16)
PAGES = "has 3 pages or frames, and only the first was written"


def put_pages(path, pages=None):
    first, *later = map(Image.fromarray, pages or [photo(100, 50, seed=seed) for seed in range(3)])
    put(path, first, save_all=True, append_images=later)


@pytest.mark.parametrize("suffix", ["tif", "gif", "webp", "png"])
def test_later_pages_are_counted(build, root, suffix):
    put_pages(root / f"a.{suffix}"), put(root / f"b.{suffix}")
    built = build("images", "--size", "8x8")
    assert built.result["written"] == 2 and built.result["changes"]["cut to the first page or frame"] == 1
    assert built.reasons == [f"a.{suffix}: kept: its file {PAGES}"]
    assert bool(build("images").reasons) == (suffix != "png")


def test_a_preview_is_no_page(build, root):
    small = Image.fromarray(photo(10, 5))
    small.encoderinfo = {"tiffinfo": {254: 1}}
    put(root / "a.tif", save_all=True, append_images=[small])
    assert not build("images").reasons


@pytest.mark.parametrize("kind", ["masks", "pairs"])
def test_later_pages_of_a_mask_are_listed(build, root, kind):
    put(root / "images/a.jpg")
    put_pages(root / "masks/a.tif", [np.eye(50, 100, dtype=np.uint8) * n for n in (1, 2, 3)])
    (reason,) = build(kind).reasons
    assert PAGES in reason


def test_later_pages_are_listed_when_people_are_cropped(build, root):
    put_pages(root / "a.tif")
    names = [f"{side}_{part}" for part in ("shoulder", "hip", "ankle") for side in ("left", "right")]
    points = [value for n in range(6) for value in (40 + n % 2 * 10, 10 + n // 2 * 15, 2)]
    person = {"category_id": 1, "bbox": [30, 5, 30, 40], "keypoints": points}
    put(root / "a.json", coco({"a.tif": [person]}, [{"id": 1, "name": "person", "keypoints": names}]))
    assert PAGES in build("coco", "--layout", "hmr").reasons[0]


@pytest.mark.parametrize("suffix", ["png", "tif", "ppm"])
@pytest.mark.parametrize("options", ["--encoding jpeg", "--encoding raw", "--gray", "--rgb"])
def test_16_bits_cut_to_8_are_counted(build, root, suffix, options):
    put(root / "b.png")
    cv2.imwrite(str(root / f"a.{suffix}"), DEEP)
    built = build("images", *options.split())
    assert [count for change, count in built.result["changes"].items() if "16-bit" in change] == [1]
    (reason,) = built.reasons
    assert reason.startswith(f"a.{suffix}: kept: its 16-bit pixels were cut to 8 bits; --encoding png")


@pytest.mark.parametrize("suffix", ["png", "tif", "ppm"])
def test_png_keeps_all_16(build, root, tf, suffix):
    root.mkdir()
    cv2.imwrite(str(root / f"a.{suffix}"), DEEP)
    built = build("images", "--encoding", "png")
    stored = tf.io.decode_png(bytes(built.features[f"a.{suffix}"]["image/encoded"].blobs[0]), dtype=tf.uint16)
    assert np.array_equal(stored, DEEP[:, :, ::-1]) and not built.reasons
