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
    [
        ("[2, 3]", ".2 .4 1 .3 .6 2", [1, 2]),
        ("[4, 2]", ".2 .4 0 0 -.005 .5 .5 -1", [2, 2, 0, 0]),
        (None, ".2 .4 2 0 0 0", [2, 0]),
        (None, ".2 .4 1 0 0 0", [1, 0]),
    ],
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
    assert ("gives kpt_shape" in built.warnings) == (shape is None)


@pytest.mark.parametrize("source", ["", "data.yaml", "train"])
def test_a_yaml_without_names_still_says_what_the_rows_are(build, root, source):
    put(root / "train/images/a.jpg")
    put(root / "train/labels/a.txt", "0 .5 .5 .4 .2 .2 .4 .3 .6")
    put(root / "data.yaml", "train: train/images\nnc: 3\nkpt_shape: [2, 2]")
    put(root / "model.yaml", "nc: 80\nkpt_shape: [17, 3]")
    built = build("yolo", source=root / source)
    assert built.boxes("a.jpg") == [("0", 30, 20, 70, 30)]
    np.testing.assert_allclose(built.samples["a.jpg"].poses[0].points, [[20, 20], [30, 30]], atol=1e-4)
    assert source == "train" or (built.folder / "labels.txt").read_text() == "1:0\n2:1\n3:2\n"


@pytest.mark.parametrize("keys", [(0, 1), ("cat", "car")])
def test_each_class_has_its_own_names_of_keypoints(build, root, keys):
    def labelled():
        poses = build("yolo").samples["a.jpg"].poses
        return [
            {pose.skeleton.joints[n]: round(pose.points[n, 0]) for n in np.flatnonzero(pose.visibility)}
            for pose in poses
        ]

    put(root / "images/a.jpg")
    names = "kpt_names:\n  {}: [nose, tail]\n  {}: [wheel, door]".format(*keys)
    put(root / "data.yaml", f"train: images\nnames: [cat, car, bus]\nkpt_shape: [2, 3]\n{names}")
    rows = [f"{n} .5 .5 .9 .9 .{n}1 .5 2 .{n}2 .5 2\n" for n in range(3)]
    put(root / "labels/a.txt", rows[1])
    assert labelled() == [{"wheel": 11, "door": 12}]
    put(root / "labels/a.txt", "".join(rows))
    assert labelled() == [{"nose": 1, "tail": 2}, {"wheel": 11, "door": 12}, {"point 0": 21, "point 1": 22}]
    assert "does not give the class bus 2 different names" in build("yolo").warnings


def test_a_repeated_row_counts_once(build, root):
    put(root / "a.jpg")
    put(root / "a.txt", f"{ROW}0{ROW[1:]}1 .35 .50 .5 .8")
    built = build("yolo")
    assert built.boxes("a.jpg") == [("1", *BOX), ("0", *BOX)]
    assert built.reasons == ["a.jpg: kept: line 3 repeats line 1: dropped"]
