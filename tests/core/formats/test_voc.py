import hashlib

import numpy as np
import pytest

from support.annotations import contents_of, put, voc_xml
from support.cli import studio_json
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.schema.class_names import read_class_file

CAT, OWL = ("cat", 10, 5, 60, 45), ("owl", 1, 2, 3, 4)


def test_a_devkit_tree_as_tensorflow_reads_it(build, root, tf):
    year = root / "VOCdevkit/VOC2007"
    for stem, objects in {"a": [OWL, CAT], "b": [OWL], "c": [], "d": [CAT]}.items():
        put(year / f"JPEGImages/{stem}.jpg")
        put(year / f"SegmentationClass/{stem}.png")
        put(year / f"Annotations/{stem}.xml", voc_xml(f"{stem}.JPEG", objects))
    for name, text in {"train": "a\n", "val": "b\r\nc\r\nlost", "trainval": "a\nb\nc", "cat_test": "d  1"}.items():
        put(year / f"ImageSets/Main/{name}.txt", text)
    assert recognise(root) == "voc"
    built = build("voc")
    assert built.splits == {"train": 1, "val": 2, "unlisted": 1}
    assert "wrong extension" in built.warnings and "such as lost" in built.warnings
    assert read_class_file(built.folder / "label_map.pbtxt").names == built_classes(built) == {1: "cat", 2: "owl"}
    assert built.features["c.jpg"].keys() == built.features["a.jpg"].keys()
    (record,) = tf.data.TFRecordDataset(str(built.folder / "train-00000-of-00001.tfrecord"))
    features = tf.train.Example.FromString(record.numpy()).features.feature
    data = (year / "JPEGImages/a.jpg").read_bytes()
    assert features["image/encoded"].bytes_list.value == [data]
    assert features["image/key/sha256"].bytes_list.value == [hashlib.sha256(data).hexdigest().encode()]
    assert features["image/object/bbox/ymax"].float_list.value == pytest.approx([0.08, 0.9])
    assert features["image/object/class/label"].int64_list.value == [2, 1]
    assert features["image/object/difficult"].int64_list.value == [1, 0]
    assert build("voc", "--no-own-splits", "--split", "a=0.5,b=0.5").splits == {"a": 2, "b": 2}
    assert build("voc", source=year / "Annotations").splits == built.splits


def built_classes(built):
    return {number: name for name, number in built.classes().items()}


def test_an_image_whose_xml_is_unusable_is_not_written_as_background(build, root):
    for stem in ("good", "renamed", "cut", "entity", "words", "bare", "x", "y"):
        put(root / f"{stem}.jpg")
    put(root / "good.xml", voc_xml("good.jpg", [CAT]))
    put(root / "renamed.xml", voc_xml("IMG_0001.jpg", [CAT]))
    put(root / "cut.xml", voc_xml("cut.jpg", [CAT])[:-20])
    put(root / "entity.xml", '<!DOCTYPE a [<!ENTITY e "cat">]>' + voc_xml("entity.jpg", [("&e;", 1, 1, 5, 5)]))
    put(root / "words.xml", voc_xml("words.jpg", [("cat", "left", 1, 5, 5)]))
    put(root / "x.xml", voc_xml("y.jpg", [CAT]))
    built = build("voc")
    assert {name: len(sample.boxes) for name, sample in built.samples.items()} == {
        "good.jpg": 1,
        "renamed.jpg": 1,
        "bare.jpg": 0,
    }
    causes = ("not valid XML", "entities", "xmin of object 1 is 'left'", "ambiguous")
    assert all(cause in reason for cause, reason in zip(causes, built.reasons, strict=True))
    assert set(build("voc", "--match-by", "stem", "--unannotated", "skip").samples) == {
        "good.jpg",
        "renamed.jpg",
        "x.jpg",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings_and_awkward_names(build, root, encoding):
    put(root / "a.jpg")
    text = voc_xml("a.jpg", [("安全帽", "10,5", 5, 60.0, 45), ('12" \\ pipe', 1, 2, 3, 4)])
    (root / "a.xml").write_bytes(f'<?xml version="1.0" encoding="{encoding}"?>\n{text}'.encode(encoding))
    assert recognise(root) == "voc"
    built = build("voc")
    assert built.boxes("a.jpg")[0] == ("安全帽", 10.5, 5, 60, 45)
    assert ("a.xml: The text was read as gb18030" in built.warnings) == (encoding == "gbk")
    assert read_class_file(built.folder / "label_map.pbtxt").names == {1: '12" \\ pipe', 2: "安全帽"}


def test_a_file_of_classes_settles_the_numbers(build, root, tmp_path):
    put(root / "a.xml", voc_xml(put(root / "a.jpg").name, [CAT, OWL]))
    for text, numbers in (("background\ndog\nowl", (3, 2)), ("item { id: 5 name: 'cat' }", (5, 6))):
        classes = build("voc", "--classes", put(tmp_path / "names.txt", text)).classes()
        assert (classes["cat"], classes["owl"]) == numbers


def test_the_upright_boxes_of_a_cvat_file(build, root):
    put(root / "images/a.jpg")
    shapes = '<box label="cat" xtl="10" ytl="5" xbr="60" ybr="45"/><polyline label="lane" points="1,1;2,2"/>'
    image = f'<image name="a.jpg" width="100" height="50">{shapes}</image>'
    put(root / "annotations.xml", f"<annotations>\n<version>1.1</version>{image}</annotations>")
    built = build("voc")
    assert built.boxes("a.jpg") == [CAT] and "polyline 2 (lane)" in built.reasons[0]


def test_the_raccoons_have_the_boxes_of_the_real_records(build, corpus):
    def boxes(path):
        samples = [each.sample for each in contents_of(path)]
        return sorted((each.name, box.class_id, box.label, box.xyxy) for each in samples for box in each.boxes)

    ours = boxes(build("voc", source=corpus / "sources/voc-raccoon").folder)
    real = boxes(corpus / "records/od-raccoon/test.record")
    assert len(ours) == 44 and [each[:3] for each in ours] == [each[:3] for each in real]
    assert np.array_equal([each[3] for each in ours], [each[3] for each in real])


@pytest.mark.parametrize("name", ["voc-raccoon", "voc-datumaro", "yolo-roboflow", "coco-keypoints", "coco-animalpose"])
def test_real_sources_are_recognised_and_pass_the_check(build, corpus, name):
    kind, source = name.partition("-")[0], corpus / "sources" / name
    assert recognise(source) == kind
    built = build(kind, source=source)
    assert built.result["rejected"] == 0
    assert studio_json("check", built.folder)["records"] == built.result["written"] > 0
