from xml.sax.saxutils import escape

import pytest

from support.annotations import put
from support.cli import studio
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values


def xml(shapes, labels=""):
    image = f'<image name="a.jpg" width="100" height="50">{shapes}</image>'
    return f"<annotations><version>1.1</version><meta><job><labels>{labels}</labels></job></meta>{image}</annotations>"


@pytest.fixture(autouse=True)
def image(root):
    put(root / "images/a.jpg")


def test_areas(build, root):
    shapes = """
        <box label="cat" xtl="10" ytl="5" xbr="60" ybr="45" occluded="1"><attribute name="fur">red</attribute></box>
        <BOX Label="cat" XTL="30" YTL="20" XBR="70" YBR="30" Rotation="45"/>
        <ellipse label="ball" cx="50" cy="25" rx="20" ry="10" rotation="90"/>
        <mask label="spot" rle="1, 2, 2, 1" left="40" top="10" width="3" height="2" group_id="2"/>
        <polygon label="spot" points="0,0;4,0;4,4;0,4" group_id="2"/>
        <mask label="spot" rle="1, 2" left="40" top="10" width="3" height="2"/>
        <polyline label="lane" points="1,1;2,2"/><tag label="indoor"/>"""
    labels = "".join(f"<label><name>{name}</name></label>" for name in ("spot", "indoor", "unseen", "cat"))
    put(root / "annotations.xml", xml(shapes, labels))
    assert recognise(root) == "cvat"
    built = build("cvat")
    assert built.boxes("a.jpg") == [
        ("cat", 10, 5, 60, 45), ("cat", 32.32, 7.32, 67.68, 42.68), ("ball", 40, 5, 60, 45), ("spot", 0, 0, 43, 12),
    ]  # fmt: skip
    assert built.classes() == {"spot": 1, "cat": 3, "ball": 4}
    sample = built.samples["a.jpg"]
    _, turned, _, spot = (mask_values(mask.picture) for mask in sample.masks)
    assert turned[35, 60] and not turned[15, 60], "it turns clockwise"
    assert spot[10:12, 40:43].tolist() == [[0, 1, 1], [0, 0, 1]] and spot.sum() == 3 + 16
    assert sample.texts["image/tags"] == ("indoor",)
    assert all(word in built.warnings for word in ("attribute fur", "occluded", "polyline"))
    assert "mask 6 (spot): its runs do not add up" in built.reasons[0]


def test_skeletons_keep_their_order_bones_and_hidden_joints(build, root):
    names = ("tail", "neck", "beak")
    nodes = "".join(f'<circle data-node-id="{n}" data-label-name="{name}"/>' for n, name in enumerate(names, 1))
    svg = escape(f'<line data-node-from="3" data-node-to="2"/>{nodes}')
    labels = f"<label><name>bird</name><svg>{svg}</svg></label>"
    labels += "".join(f"<label><name>{name}</name><parent>bird</parent></label>" for name in names)
    shapes = """<skeleton label="bird"><points label="beak" points="10,10"/>
        <points label="neck" occluded="1" points="20,30"/>
        <points label="tail" outside="1" points="90,40"/></skeleton>"""
    put(root / "annotations.xml", xml(shapes, labels))
    built = build("cvat")
    (pose,) = built.samples["a.jpg"].poses
    assert (pose.skeleton.joints, pose.skeleton.bones, pose.visibility.tolist()) == (names, ((2, 1),), [0, 1, 2])
    assert built.boxes("a.jpg") == [("bird", 10, 10, 20, 30)] and built.classes() == {"bird": 1}


def test_a_shape_of_several_points(build, root):
    put(root / "annotations.xml", xml('<points label="face" points="10,10;20,30"/>'))
    (pose,) = build("cvat").samples["a.jpg"].poses
    assert pose.skeleton.joints == ("face 1", "face 2") and pose.points.round().tolist() == [[10, 10], [20, 30]]
    put(root / "annotations.xml", xml('<points label="head" points="10,10;20,30"/><points label="head" points="5,5"/>'))
    assert len(build("cvat").boxes("a.jpg")) == 3


def test_a_project_of_tags_has_classes_and_splits(build, root):
    subsets = {"Train": "cat", "Test": "dog"}
    images = "".join(f'<image name="b.jpg" subset="{a}"><tag label="{b}"/></image>' for a, b in subsets.items())
    for subset in subsets:
        put(root / f"images/{subset}/b.jpg")
    put(root / "annotations.xml", f"<annotations>{images}</annotations>")
    built = build("cvat")
    assert built.splits == {"train": 1, "test": 1} and built.samples["b.jpg"].labels[0].name in subsets.values()


@pytest.mark.parametrize(
    ("text", "said"),
    [('<annotations><track label="a"/></annotations>', "Export it as CVAT for images"), (xml("<box"), "not valid XML")],
)
def test_what_cannot_be_read_is_refused(root, tmp_path, text, said):
    put(root / "annotations.xml", text)
    outcome = studio("build", "cvat", root, "-o", tmp_path / "out")
    assert outcome.status == 2 and said in outcome.err and "annotations.xml" in outcome.err


def test_the_case(build, corpus):
    source = corpus / "cases/build/cvat"
    assert recognise(source) == "cvat"
    built = build("cvat", source=source)
    sample = built.samples["0.jpg"]
    assert built.boxes("0.jpg")[:2] == [("raccoon", 20, 20, 200, 150), ("tail", 10, 10, 100, 90)]
    assert mask_values(sample.masks[1].picture).sum() == pytest.approx(3600, rel=0.02)
    assert sample.poses[2].points.round().tolist() == [[50, 50]] and len(built.samples) == 6
