import numpy as np
import pytest

from support.annotations import put
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values

ROW, BOX = "1 0.35 0.5 0.5 0.8\n", (10, 5, 60, 45)


@pytest.mark.parametrize("pattern", ["{kind}/{split}", "{split}/{kind}"])
def test_ultralytics_trees_whose_yaml_is_for_another_machine(build, root, pattern):
    for split, row in (("train", ROW), ("valid", "0 .5 .5 1 1")):
        put(root / pattern.format(kind="images", split=split) / "0.jpg", size=(100, 50 + (split == "valid")))
        put(root / pattern.format(kind="labels", split=split) / "0.txt", row)
    put(root / pattern.format(kind="images", split="train") / "bare.jpg")
    put(root / "README.roboflow.txt", "2 classes were annotated")
    put(root / "data.yaml", "path: /gone/set\ntrain: ../gone/train\nval: D:\\v\\images\nnames:\n  0: no\n  1: 010\n")
    for source in (root, root / "data.yaml"):
        assert recognise(source) == "yolo"
        built = build("yolo", source=source)
        assert built.splits == {"train": 2, "val": 1} and not built.reasons and not built.boxes("bare.jpg")
    assert (built.folder / "labels.txt").read_text() == "1:no\n2:010\n"


def test_darknet_lists_and_names(build, root):
    for stem, rows in {
        "a": ROW,
        "b": "",
        "c": "1\t0,35\t0,5\t0,5\t0,8\r\n",
        "px": "0 10 5 60 45",
        "odd": "cat 1",
    }.items():
        put(root / f"obj_train_data/{stem}.PNG")
        put(root / f"obj_train_data/{stem}.txt", rows)
    put(root / "obj.names", "1 euro\n2 euros\n\n")
    put(root / "obj.data", "classes = 2\ntrain = data/first.txt\nvalid = data/second.txt\nnames = data/obj.names\n")
    put(root / "first.txt", "data/obj_train_data/a.PNG\ndata/obj_train_data/b.PNG\n")
    put(root / "second.txt", "data\\obj_train_data\\c.png\n")
    assert recognise(root) == "yolo"
    built = build("yolo")
    assert built.splits == {"train": 2, "valid": 1} and built.classes() == {"2 euros": 2}
    assert built.boxes("a.PNG") == built.boxes("c.PNG") == [("2 euros", *BOX)]
    assert "line 1 is not a row" in built.reasons[0] and "looks like pixels" in built.reasons[1]


def test_labelimg_and_classes_without_names(build, root):
    put(root / "a.jpg")
    put(root / "a.txt", ROW)
    assert recognise(root) == "yolo"
    built = build("yolo")
    assert built.classes() == {"1": 2} and "No name was found" in built.warnings
    put(root / "classes.txt", "cat\ndog\n")
    assert build("yolo").boxes("a.jpg") == [("dog", *BOX)]
    (root / "data.yaml").write_bytes(b"# Only names\rnames: [hen, owl]\r")
    assert build("yolo").boxes("a.jpg") == [("owl", *BOX)]


def test_an_empty_line_among_the_names_is_pointed_out(build, root):
    put(root / "a.jpg")
    put(root / "a.txt", ROW)
    put(root / "classes.txt", "cat\n\ndog\n\nemu\n\n")
    assert "empty line" not in build("yolo").warnings
    for text, name, number in (("cat\ndog\n\nemu\n", "emu", 2), ("\ncat\ndog", "cat", 0), ("cat\n\ndog", "dog", 1)):
        put(root / "classes.txt", text)
        assert f"empty line before '{name}', which is taken as class {number}" in build("yolo").warnings


def test_segment_rows(build, root):
    put(root / "images/a.jpg")
    put(root / "labels/a.txt", "0 .1 .1 .6 .1 .6 .9 .1 .9\n")
    built = build("yolo")
    expected = np.zeros((50, 100))
    expected[5:45, 10:60] = 1
    assert built.boxes("a.jpg") == [("0", *BOX)]
    assert np.array_equal(mask_values(built.samples["a.jpg"].masks[0].picture), expected)


@pytest.mark.parametrize(
    ("shape", "points", "flags"),
    [("[2, 3]", ".2 .4 1 .3 .6 2", [1, 2]), ("[2, 2]", ".2 .4 0 0", [2, 0]), (None, ".2 .4 2 0 0 0", [2, 0])],
)
def test_pose_rows(build, root, shape, points, flags):
    put(root / "images/a.jpg")
    put(root / "labels/a.txt", f"{ROW.strip()} {points}")
    if shape:
        put(root / "pose.yaml", f"train: images\nval: images\nnames: [a, b]\nkpt_shape: {shape}")
    built = build("yolo")
    (pose,) = built.samples["a.jpg"].poses
    assert built.splits == {"train": 1} and built.boxes("a.jpg")[0][1:] == BOX
    assert pose.points[0] == pytest.approx([20, 20]) and pose.visibility.tolist() == flags
