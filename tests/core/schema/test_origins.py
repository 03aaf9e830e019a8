"""Each box, pose, mask and label knows the feature, step and row that hold it."""

import numpy as np

from support.catalog import health_of, picture
from support.data import example, image_file, write_records
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.schema.schema import Schema

PAD, LEFT, RIGHT, OUTSIDE = [0.0] * 4, [2.0, 3, 12, 20], [15.0, 4, 30, 25], [8.0, 5, 400, 20]
BOXES = {"role": "boxes", "order": "xyxy", "units": "pixels"}
MASK = image_file(np.eye(30, 40, dtype=np.uint8), "PNG")


def sample_of(values, lists=None, **overrides):
    payload = example(picture(0) | values, lists)
    return Schema([parse(payload)], overrides=overrides).content(payload).sample


def origins(things):
    return [tuple(each.origin) for each in things]


def test_padding_keeps_its_rows():
    sample = sample_of({"b": PAD + LEFT + PAD + RIGHT}, b=BOXES)
    assert origins(sample.boxes) == [("b", None, 1), ("b", None, 3)]


def test_rows_of_a_feature_list_start_again_at_each_step():
    lists = {"b": [LEFT + RIGHT, PAD + LEFT], "m": [[MASK], [MASK, MASK]]}
    sample = sample_of({}, lists, b=BOXES, m={"role": "mask"})
    assert origins(sample.boxes) == [("b", 0, 0), ("b", 0, 1), ("b", 1, 1)]
    assert origins(sample.masks) == [("m", 0, 0), ("m", 1, 0), ("m", 1, 1)]


def test_frames_that_share_one_feature_count_its_rows_through():
    frames = {"image/encoded": [picture(n)["image/encoded"] for n in range(2)], "b": LEFT + RIGHT + PAD + LEFT}
    boxes = sample_of(frames, b=BOXES | {"per_frame": True, "image": "image/encoded"}).boxes
    assert [(box.frame, box.origin.step, box.origin.row) for box in boxes] == [(0, None, 0), (0, None, 1), (1, None, 3)]


def test_people_and_labels():
    values = {"j": np.linspace(1, 20, 2 * 17 * 2).tolist(), "ids": [4, 2], "hot": [0, 0, 1]}
    joints = {"role": "joints", "order": "xy", "skeleton": "coco-17"}
    sample = sample_of(values, j=joints, ids={"role": "label"}, hot={"role": "label", "one_hot": True})
    assert origins(sample.poses) == [("j", None, 0), ("j", None, 1)]
    assert sorted(origins(sample.labels)) == [("hot", None, 2), ("ids", None, 0), ("ids", None, 1)]


def test_a_finding_names_the_stored_row(tmp_path):
    records = [{"img": picture(n)["image/encoded"], "boxes": LEFT + RIGHT + PAD} for n in range(12)]
    records[9]["boxes"] = PAD + RIGHT + OUTSIDE
    [finding] = health_of(write_records(tmp_path / "a.tfrecord", records)).findings
    assert finding.number == 9 and finding.message.startswith("box 2 leaves the image")
