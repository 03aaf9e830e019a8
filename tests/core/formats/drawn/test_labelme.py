import base64
import json

import numpy as np
import pytest

from support.annotations import put
from support.tables import features_in
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values


def shape(label, kind, *points, group=None, **more):
    return {"label": label, "shape_type": kind, "points": points, "group_id": group, **more}


def document(*shapes, image="a.jpg", **more):
    return {"shapes": shapes, "imagePath": image, "imageWidth": 100, "imageHeight": 50, **more}


def joints(sample):
    return [
        {name: tuple(point.round(2)) for name, point, seen in zip(*columns, strict=True) if seen}
        for columns in ((pose.skeleton.joints, pose.points, pose.visibility) for pose in sample.poses)
    ]


@pytest.fixture(autouse=True)
def image(root):
    return put(root / "a.jpg")


def test_shapes_become_boxes_masks_and_joints(build, root, tmp_path, tf):
    patch = base64.b64encode(put(tmp_path / "m.png", np.uint8([[1, 1, 1], [0, 0, 1]])).read_bytes()).decode()
    shapes = (
        shape("cat", "rectangle", (60, 45), (10, 5), group=0, flags={"difficult": True, "wet": True}),
        shape("eye", "point", (20, 10), group=0),
        shape("sofa", "polygon", (0, 0), (10, 0), (10, 10), (0, 10), group=1),
        shape("sofa", "polygon", (20, 0), (30, 0), (30, 10), (20, 10), group=1),
        shape("ball", "circle", (80, 25), (86, 33), description="red"),
        shape("spot", "mask", (40, 48), (42, 49), mask=patch),
        shape("lane", "linestrip", (1, 1), (5, 5)),
        shape("odd", "polygon", (1, 1), ("x", 5)),
    )
    put(root / "a.json", document(*shapes, flags={"indoor": True, "night": False}))
    assert recognise(root) == "labelme"
    built = build("labelme")
    sample = built.samples["a.jpg"]
    assert built.boxes("a.jpg") == [
        ("cat", 10, 5, 60, 45), ("sofa", 0, 0, 30, 10), ("ball", 70, 15, 90, 35), ("spot", 40, 48, 43, 50),
    ]  # fmt: skip
    masks = [mask_values(mask.picture) for mask in sample.masks]
    assert [int(mask.sum()) for mask in masks] == [0, 200, pytest.approx(314, abs=8), 4]
    assert masks[3][48:, 40:43].tolist() == [[1, 1, 1], [0, 0, 1]]
    assert joints(sample) == [{"eye": (20, 10)}, {}, {}, {}]
    assert all(word in built.warnings for word in ("flag wet", "field description", "type linestrip"))
    assert "shape 7 (lane)" in built.reasons[0] and "shape 8 (odd): its points" in built.reasons[1]
    (record,) = features_in(tf, built.result["files"])
    assert record["image/tags"] == [b"indoor"] and record["image/object/difficult"] == [1, 0, 0, 0]
    assert build("labelme", "--drop-class", "ball", "--rename-class", "spot=cat").classes().keys() == {"cat", "sofa"}


def test_points_in_no_group(build, root):
    points = shape("nose", "point", (20, 10)), shape("tail", "point", (50, 40))
    put(root / "a.json", document(shape("cat", "rectangle", (10, 5), (60, 45)), *points))
    built = build("labelme")
    both = [{"nose": (20, 10), "tail": (50, 40)}]
    assert joints(built.samples["a.jpg"]) == both and "--loose-points apart" in built.warnings
    assert [box[0] for box in build("labelme", "--loose-points", "apart").boxes("a.jpg")] == ["cat", "nose", "tail"]
    put(root / "a.json", document(*points))
    assert joints(build("labelme").samples["a.jpg"]) == both
    put(root / "a.json", document(*points, shape("nose", "point", (5, 5))))
    assert len(build("labelme").boxes("a.jpg")) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_missing_image_is_taken_from_its_data(build, root, image, encoding):
    data = image.read_bytes()
    image.unlink()
    box = shape("安全帽", "Rectangle", (10, 5), (60, 45))
    content = document(box, image="..\\old\\a.jpg", imageData=base64.b64encode(data).decode())
    (root / "A.JSON").write_text(json.dumps(content, ensure_ascii=False), encoding)
    put(root / "b.json", document(image="b.jpg", imageData="bm90aGluZw=="))
    put(root / "c.json", document(image="c.jpg"))
    built = build("labelme")
    assert built.boxes("a.jpg") == [("安全帽", 10, 5, 60, 45)] and built.samples["a.jpg"].images[0].encoded == data
    assert "c.jpg was not found" in built.reasons[0] and "imageData cannot be read" in built.reasons[1]


def test_flags_alone_are_classes(build, root):
    put(root / "a.json", document(flags={"cat": True, "dog": False, "owl": True}))
    assert [label[:2] for label in build("labelme").samples["a.jpg"].labels] == [(0, "cat"), (1, "owl")]


def test_an_image_whose_file_is_cut_is_not_written_as_background(build, root, tmp_path):
    put(root / "a.json", document(shape("cat", "rectangle", (1, 1), (9, 9)), image="renamed.jpg"))
    put(put(root / "cut.jpg").with_suffix(".json"), '{"version": "5", "sha')
    put(root / "bare.jpg")
    built = build("labelme", "--classes", put(tmp_path / "labels.txt", "__ignore__\n_background_\ndog\ncat"))
    assert built.samples.keys() == {"a.jpg", "bare.jpg"} and built.classes() == {"cat": 2}
    assert "cut.json: is not valid JSON" in built.reasons[0]


def test_the_case(build, corpus):
    source = corpus / "cases/build/labelme"
    assert recognise(source) == "labelme"
    built = build("labelme", source=source)
    assert [box[0] for box in built.boxes("2011_000003.jpg")] == ["person", "person", "bottle"]
    assert all(mask_values(mask.picture).any() for each in built.samples.values() for mask in each.masks)
    assert sum(len(each.masks) for each in built.samples.values()) == 12 and "__ignore__ (2)" in built.warnings
