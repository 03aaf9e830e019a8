import json
import os
import sys

import numpy as np
import pytest
from PIL import Image, ImageOps

from support.annotations import coco, put, voc_xml
from support.cli import studio, studio_json
from tfrecord_studio.core.convert.recipe import read_recipe
from tfrecord_studio.core.media.images import mask_values, pixels_of

GOOD, OUT, INVERTED = ("a", 1, 2, 3, 4), ("b", 90, -5, 120, 20), ("c", 30, 10, 20, 40)
EMPTY, AWAY = ("d", 5, 5, 5, 9), ("e", 200, 5, 300, 9)


@pytest.mark.parametrize(
    ("choice", "boxes", "done"),
    [
        ("fix", [GOOD, ("b", 90, 0, 100, 20), ("c", 20, 10, 30, 40)], ["clipped", "swapped", "dropped", "dropped"]),
        ("drop", [GOOD], ["dropped"] * 4),
        ("keep", [GOOD, OUT, INVERTED, EMPTY, AWAY], ["as it is"] * 4),
        ("skip", None, ["lies outside the 100 x 50 image"]),
    ],
)
def test_bad_boxes_are_listed_with_what_was_done(build, root, choice, boxes, done):
    for name, objects in (("odd", [GOOD, OUT, INVERTED, EMPTY, AWAY]), ("fine", [("a", 0, 0, 100.01, 50)])):
        put(root / f"{name}.jpg")
        put(root / f"{name}.xml", voc_xml(f"{name}.jpg", objects))
    built = build("voc", *(["--bad-boxes", choice] if choice != "fix" else []))
    assert (built.boxes("odd.jpg") if "odd.jpg" in built.samples else None) == boxes
    assert built.boxes("fine.jpg") == [("a", 0, 0, 100, 50)]
    assert all(reason.endswith(end) for reason, end in zip(built.reasons, done, strict=True))
    assert built.result["rejected"] == (choice == "skip")
    studio_json("check", built.folder, status=int(choice == "keep"))


@pytest.mark.parametrize(
    ("stated", "choice", "box"),
    [
        ((200, 100), "auto", (10, 5, 20, 15)),
        ((200, 100), "keep", (20, 10, 40, 30)),
        ((200, 50), "auto", (20, 10, 40, 30)),
        ((200, 50), "scale", (10, 10, 20, 30)),
        ((0, 0), "scale", (20, 10, 40, 30)),
        ((200, 100), "skip", None),
    ],
)
def test_a_wrong_stated_size(build, root, stated, choice, box):
    put(root / "a.xml", voc_xml(put(root / "a.jpg").name, [("cat", 20, 10, 40, 30)], stated))
    put(root / "b.xml", voc_xml(put(root / "b.jpg").name, []))
    built = build("voc", "--wrong-size", choice)
    assert (built.boxes("a.jpg") if "a.jpg" in built.samples else None) == (box and [("cat", *box)])
    assert "{} x {}, but the image is 100 x 50".format(*stated) in built.reasons[0]


def extent(pixels):
    rows, columns = np.nonzero(pixels)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("drawn_on", ["upright", "stored"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_everything_follows_turning_and_resizing(build, root, orientation, drawn_on):
    stored = np.zeros((40, 80), np.uint8)
    stored[4:16, 8:32], stored[4:8, 8:12] = 200, 255
    exif = Image.Exif()
    exif[274] = orientation
    with Image.open(put(root / "a.png", stored, exif=exif)) as image:
        drawn = np.asarray(ImageOps.exif_transpose(image)) if drawn_on == "upright" else stored
    x0, y0, x1, y1 = map(int, extent(drawn))
    joint = np.reshape(extent(drawn == 255), (2, 2)).mean(axis=0).tolist()
    thing = {"category_id": 1, "bbox": [x0, y0, x1 - x0, y1 - y0], "keypoints": [*joint, 2]}
    thing["segmentation"] = [[x0, y0, x1, y0, x1, y1, x0, y1]]
    put(root / "a.json", coco({"a.png": [thing]}, [{"id": 1, "name": "a", "keypoints": ["tip"]}], drawn.shape[::-1]))
    # Where the sides are exchanged, the stated size tells.
    told = ["--drawn-on", "stored"] if drawn_on == "stored" and orientation < 5 else []
    built = build("coco", "--size", "20x40", *told)
    sample = built.samples["a.png"]
    pixels = pixels_of(sample.images[0])[:, :, 0]
    assert sample.boxes[0].xyxy == pytest.approx(extent(pixels), abs=1e-3)
    assert np.array_equal(mask_values(sample.masks[0].picture), pixels > 0)
    assert sample.poses[0].points[0] == pytest.approx(np.reshape(extent(pixels == 255), (2, 2)).mean(axis=0), abs=1e-3)
    assert built.features["a.png"]["image/object/area"].numbers == pytest.approx([np.count_nonzero(pixels)])


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_reaches_both_splits(build, root, seed):
    for number in range(20):
        put(root / f"{number}.jpg")
        put(root / f"{number}.xml", voc_xml(f"{number}.jpg", [GOOD] + [("rare", 1, 1, 9, 9)] * (number < 4)))
    built = build("voc", "--split", "train=0.5,test=0.5", "--stratify", "--seed", seed)
    assert built.splits == {"train": 10, "test": 10}
    assert next(built.folder.glob("test-*.tfrecord")).read_bytes().count(b"\x04rare") == 2


def test_fractions_in_a_format_of_pixels_are_noticed(build, root):
    put(root / "a.jpg"), put(root / "a.xml", voc_xml("a.jpg", [("cat", 0.1, 0.2, 0.5, 0.6)]))
    box = {"category_id": 1, "bbox": [0.1, 0.2, 0.4, 0.4], "area": 0.16}
    put(root / "a.json", coco({"a.jpg": [box]}, [{"id": 1, "name": "cat"}]))
    for kind in ("voc", "coco"):
        built = build(kind)
        assert built.boxes("a.jpg") == [("cat", 10, 10, 50, 30)] and "fractions" in built.warnings


def test_a_bare_ampersand_is_read_and_classes_that_look_alike_are_named(build, root):
    put(root / "R&D.jpg"), put(root / "a.xml", voc_xml("R&D.jpg", [("a&amp;b", 1, 2, 3, 4), ("A&B", 1, 2, 3, 4)]))
    built = build("voc")
    assert built.classes().keys() == {"a&b", "A&B"} and "nearly the same" in built.warnings


@pytest.mark.parametrize(("images", "labels"), [("images/", "labels/"), ("", "")])
def test_a_frame_is_not_borrowed_from_another_sequence(build, root, images, labels):
    put(root / f"{images}a/1.jpg"), put(root / f"{images}b/2.jpg")
    for file, number in (("a/1", 0), ("a/2", 0), ("b/2", 1)):
        put(root / f"{labels}{file}.txt", f"{number} .5 .5 .2 .2")
    built = build("yolo")
    assert built.boxes("2.jpg") == [("1", 40, 20, 60, 30)]
    assert len(built.reasons) == 1 and built.reasons[0].startswith(f"{labels}a/2.txt")


def test_resuming_notices_class_names_that_changed_above_the_source(build, root):
    put(root / "train/a.jpg"), put(root / "train/a.txt", "0 .5 .5 .2 .2"), put(root / "classes.txt", "cat")
    again = "build", "yolo", root / "train", "-o", build("yolo", source=root / "train").folder, "--resume"
    assert studio(*again).status == 0
    put(root / "classes.txt", "dog")
    assert "has changed" in studio(*again).err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not Unicode")
def test_a_recipe_keeps_paths_that_are_not_utf_8(build, root):
    odd = root / os.fsdecode(b"caf\xe9 100%41")
    put(odd / "a.jpg"), put(odd / "a.xml", voc_xml("a.jpg", [GOOD]))
    recipe = read_recipe(build("voc", "--images", odd, source=odd).folder / "recipe.toml")[0]
    assert (recipe.source, recipe.options["images"]) == (odd, str(odd))


def test_an_export_keeps_the_spelling_of_a_suffix_that_is_true(build, root, tmp_path):
    names = ["a.jpeg", "b.JPG", "c.png"]
    put(root / "a.json", coco({put(root / name, format="JPEG").name: [] for name in names}, []))
    studio_json("export", build("coco").folder, "--to", "coco", "-o", tmp_path / "back")
    listed = json.loads(next((tmp_path / "back").rglob("*.json")).read_text())["images"]
    assert sorted(each["file_name"] for each in listed) == ["a.jpeg", "b.JPG", "c.jpg"]
