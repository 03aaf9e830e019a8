import numpy as np
import pytest

from support import made_poses
from support.data import example, image_file, photo
from tfrecord_studio.core.pose.skeletons import known_skeleton, stated_names
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.records.manifest import Manifest
from tfrecord_studio.core.schema.schema import Schema

PICTURE = image_file(photo(480, 400))
KEY = "image/object/keypoint/x"
COCO, LSP = (list(known_skeleton(name).joints) for name in ("coco-17", "lsp-14"))
SHUFFLED = list(np.random.default_rng(0).permutation(COCO))


def detection(points):
    box = {f"image/object/bbox/{side}": [0.1 + 0.8 * ("max" in side)] for side in ("xmin", "ymin", "xmax", "ymax")}
    return {"image/encoded": PICTURE, **box, KEY: points[:, 0] / 480, "image/object/keypoint/y": points[:, 1] / 400}


def hmr(points):
    return {"image/encoded": PICTURE, "image/x": points[:, 0], "image/y": points[:, 1]}


def read(records, **options):
    payloads = [example(each) for each in records]
    schema = Schema([parse(each) for each in payloads], **options)
    [pose] = schema.content(payloads[0]).sample.poses
    return pose.skeleton, next(each for each in schema.specs if each.key == pose.origin.key).reason


def test_a_convention_that_names_no_joints_goes_by_their_places():
    assert read(map(detection, made_poses.bodies(COCO, 8)))[0].name == "coco-17"
    skeleton, reason = read(map(detection, made_poses.bodies(SHUFFLED, 8)))
    assert (skeleton.name, stated_names(skeleton)) == ("points", [""] * 17)
    assert "no known order" in reason


def test_19_points_under_hmr_s_keys_need_not_be_cocoplus():
    skeleton, _ = read(map(hmr, made_poses.bodies([*COCO, "pelvis", "neck"], 8)))
    assert stated_names(skeleton) == [*COCO, "", ""]


def test_another_order_in_the_later_records_is_noticed():
    people = [*made_poses.bodies(LSP, 40), *made_poses.bodies(known_skeleton("ai-challenger-14").joints, 40)]
    skeleton, reason = read(map(hmr, people))
    assert skeleton.name == "points"
    assert "many in another order" in reason


def test_clear_misfit_overrules_a_convention_and_faulty_records_do_not():
    other = made_poses.bodies(known_skeleton("ai-challenger-14").joints, 8)
    skeleton, reason = read(map(hmr, other))
    assert skeleton.name == "ai-challenger-14"
    assert "do not lie as those of lsp-14" in reason
    assert read(map(hmr, other[:, np.random.default_rng(0).permutation(14)]))[0].name == "points"
    assert read(map(hmr, [*other[:3], *made_poses.bodies(LSP, 5)]))[0].name == "lsp-14"
    assert read(map(hmr, other), manifest=Manifest(True, {}, "hmr"))[0].name == "lsp-14"


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({}, "part of coco-17"),
        ({"role": "joints"}, "cocoplus-19"),
        ({"skeleton": ""}, "cocoplus-19"),
        ({"skeleton": "cocoplus-19"}, "cocoplus-19"),
        ({"skeleton": "points"}, "points"),
    ],
)
@pytest.mark.parametrize("key", [KEY, "keypoints"])
def test_an_override_wins_over_a_partly_named_skeleton(key, fields, name):
    people = made_poses.bodies([*COCO, "pelvis", "neck"], 8)
    records = [detection(each) if key == KEY else {"picture": PICTURE, key: each.ravel()} for each in people]
    assert read(records, overrides={key: fields})[0].name == name
