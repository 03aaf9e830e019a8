"""The ways in which real projects bend the conventions, or keep to none."""

import json

import cv2
import numpy as np
import pytest

from support.cli import studio_json
from support.data import image_file, write_records
from support.unknown_files import fallen_leaves, samples_of, tensor_bytes
from tfrecord_studio.core.media.images import pixels_of
from tfrecord_studio.core.media.masks import mask_classes
from tfrecord_studio.core.schema.class_names import read_class_file

PIXELS = fallen_leaves(np.random.default_rng(0), 120, 80)
JPEG = image_file(PIXELS)
CLASSES = np.zeros((80, 120), np.uint8)
CLASSES[8:30, 10:50], CLASSES[41:70, 61:110] = 1, 2
COLOURS = np.array([[0, 0, 0], [0, 128, 0], [0, 128, 255]], np.uint8)
WHITE = np.where(CLASSES, 255, 0).astype(np.uint8)
SIZE = np.array([120, 80, 120, 80])


def corners(seed):
    random = np.random.default_rng(seed)
    centres, sizes = random.uniform(0.25, 0.75, (1 + seed % 3, 2)), random.uniform(0.1, 0.45, (1 + seed % 3, 2))
    return np.hstack([centres - sizes / 2, centres + sizes / 2])


def centred(boxes):
    return np.hstack([(boxes[:, 2:] + boxes[:, :2]) / 2, boxes[:, 2:] - boxes[:, :2]])


def sides(boxes, keys):
    return dict(zip(keys, boxes.T, strict=True))


def detection(boxes):
    return sides(boxes, [f"image/object/bbox/{side}" for side in ("xmin", "ymin", "xmax", "ymax")])


@pytest.mark.parametrize(
    "store",
    [
        lambda b: {"label": np.insert(centred(b), 0, 7, axis=1).ravel()},
        lambda b: {"bboxes": np.insert(centred(b), 4, 7, axis=1).ravel()},
        lambda b: {"bboxes": np.insert(b * SIZE, 0, 7, axis=1).ravel()},
        lambda b: {"bboxes": np.insert(np.hstack([b[:, :2], b[:, 2:] - b[:, :2]]) * SIZE, 4, 7, axis=1).ravel()},
        lambda b: {"gtboxes_and_label": np.insert(b * SIZE, 4, 7, axis=1).astype("f4").tobytes()},
        lambda b: sides(b, ["bb_l", "bb_t", "bb_r", "bb_b"]) | {"classes": [7] * len(b)},
        lambda b: sides(b, "acbd") | {"classes": [7] * len(b)},
        lambda b: detection(b) | {"image/object/class/label": [7] * len(b)},
    ],
)
def test_boxes_with_their_class(store):
    sample = samples_of([{"image_raw": JPEG, **store(corners(seed))} for seed in range(8)])[2]
    np.testing.assert_allclose([box.xyxy for box in sample.boxes], corners(2) * SIZE, atol=1e-3)
    assert {(box.class_id, box.image) for box in sample.boxes} == {(7, "image_raw")} and not sample.labels


def test_lists_that_change_length_together_are_not_boxes_for_that():
    random = np.random.default_rng(0)
    for make in (lambda n: random.random((n, 4)), lambda n: np.sort(random.random((n, 4)), axis=1)):
        assert not samples_of([{"pic": JPEG, **sides(make(1 + n % 4), "abcd")} for n in range(12)])[0].boxes


@pytest.mark.parametrize("filler", [0, -1])
def test_padding_is_not_boxes(filler):
    padded = np.pad(corners(1) * SIZE, ((0, 8), (0, 0)), constant_values=filler)
    assert len(samples_of([{"pic": JPEG, "boxes": padded.ravel()}])[0].boxes) == 2


def test_keys_from_coco_settle_the_order():
    (sample,) = samples_of([{"pic": JPEG, "bbox": [10.0, 5, 40, 30], "category_id": 3}])
    assert [box.xyxy for box in sample.boxes] == [(10, 5, 50, 35)]


def test_the_place_and_size_of_a_tile_are_no_box_and_no_class():
    (sample,) = samples_of([{"pic": JPEG, "x": 1, "y": 0, "width": 120, "height": 80}])
    assert (sample.boxes, sample.labels) == ((), ())


@pytest.mark.parametrize("store", [tensor_bytes, np.ndarray.tobytes, lambda each: each.astype("f4").tobytes()])
def test_a_stack_of_instance_masks(store):
    stacks = [np.stack([CLASSES == 1, CLASSES == 2, CLASSES > 0][:count]).astype(np.uint8) for count in (1, 2, 3, 2)]
    samples = samples_of([{"pic": JPEG, "height": 80, "width": 120, "masks": store(each)} for each in stacks])
    for sample, stack in zip(samples, stacks, strict=True):
        assert np.array_equal([mask_classes(each.picture) for each in sample.masks], stack)
        assert [each.instance for each in sample.masks] == list(range(len(stack)))


@pytest.mark.parametrize("more", [{}, {"channels": 3}])
def test_clips_of_a_stated_length_in_one_value(more):
    clips = [np.stack([np.roll(PIXELS, step, axis=1) for step in range(count)]) for count in (4, 2, 5)]
    records = [{"video": each.tobytes(), "height": 80, "width": 120, "num_frames": len(each)} | more for each in clips]
    for sample, clip in zip(samples_of(records), clips, strict=True):
        assert np.array_equal([pixels_of(each) for each in sample.images], clip)


def test_leads_of_a_heartbeat_are_no_picture():
    leads = np.sin(np.arange(1000)[:, None] * 0.07 + np.arange(12) * 0.2) ** 15 * np.arange(1, 13)
    noise = np.random.default_rng(0).normal(0, 0.02, (4, 12000))
    assert not samples_of([{"zq": leads.ravel() + each} for each in noise])[0].images


def test_ssd_class_names_and_masks_as_floats():
    record = detection(corners(1)) | {"image/encoded": JPEG, "image/object/bbox/label_text": ["cat", "dog"]}
    (sample,) = samples_of([record | {"image/object/mask": np.stack([CLASSES == 1, CLASSES == 2]).ravel() * 1.0}])
    assert [box.label for box in sample.boxes] == ["cat", "dog"] == [mask.label for mask in sample.masks]
    assert np.array_equal(mask_classes(sample.masks[1].picture), CLASSES == 2)


@pytest.mark.parametrize("keys", [("image_raw", "label"), ("image/encoded", "image/class/label")])
@pytest.mark.parametrize(
    ("label", "ids", "masks"),
    [
        (np.eye(10)[3], [3], 0),
        (np.eye(10, dtype=int)[3], [3], 0),
        (np.eye(10)[3].tobytes(), [3], 0),
        (0.37, [], 0),
        (CLASSES.tobytes(), [], 1),
        (image_file(CLASSES, "PNG"), [], 1),
    ],
    ids=["one-hot", "whole one-hot", "raw one-hot", "measurement", "raw mask", "png mask"],
)
def test_a_conventions_label_may_be_no_class_number(keys, label, ids, masks):
    (sample,) = samples_of([dict(zip(keys, (JPEG, label), strict=True))])
    assert ([each.id for each in sample.labels], len(sample.masks)) == (ids, masks)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (image_file(COLOURS[CLASSES], "PNG"), np.array([0, 0x008000, 0x0080FF])[CLASSES]),
        (image_file(np.dstack([CLASSES] * 3 + [WHITE]), "PNG"), CLASSES),
        (image_file(WHITE), WHITE),
        (image_file(np.dstack([WHITE] * 3)), WHITE),
        (tensor_bytes(np.eye(3, dtype="f4")[CLASSES]), CLASSES),
        (tensor_bytes(np.eye(4, dtype="f4")[CLASSES][:, :, 1:].copy()), CLASSES),
    ],
    ids=["colours", "alpha", "jpeg", "colour jpeg", "one-hot", "one-hot without background"],
)
def test_masks_however_they_are_drawn(stored, expected):
    (sample,) = samples_of([{"image": JPEG, "mask": stored}])
    assert np.array_equal(mask_classes(sample.masks[0].picture), expected) and len(sample.images) == 1


def test_a_resized_mask_is_still_black_and_white():
    disc = cv2.circle(np.zeros((333, 499), np.uint8), (250, 160), 120, 255, -1)
    soft = cv2.resize(disc, (120, 80), interpolation=cv2.INTER_AREA)
    (sample,) = samples_of([{"image": JPEG, "mask": image_file(soft, "PNG")}])
    assert np.array_equal(mask_classes(sample.masks[0].picture), (soft > 127) * 255)


def test_a_drawing_or_a_photo_beside_a_picture_is_no_mask():
    record = {"image": JPEG, "sketch": image_file(WHITE), "cartoon": image_file(COLOURS[CLASSES], "PNG")}
    assert samples_of([record | {"label": JPEG}])[0].masks == ()


@pytest.mark.parametrize("store", [tensor_bytes, np.ndarray.tobytes])
def test_a_volume_is_slices_with_their_masks(store):
    volume = np.stack([np.roll(PIXELS[:, :80, 0], depth // 2, axis=0) for depth in range(20)]).astype("f4")
    organ = np.zeros(volume.shape, np.uint8)
    organ[5:15] = CLASSES[:, :80]
    (sample,) = samples_of([{"ct": store(volume), "label": store(organ), "shape": list(volume.shape)}])
    assert np.array_equal([pixels_of(each)[:, :, 0] for each in sample.images], volume)
    assert np.array_equal([mask_classes(each.picture) for each in sample.masks], organ)


@pytest.mark.parametrize(
    "sizes",
    [
        lambda shape: {"shape": np.array(shape, "i4").tobytes()},
        lambda shape: {"shape": np.array(shape, "i8").tobytes()},
        lambda shape: {"img_size": tensor_bytes(np.array(shape[:2], "i4"))},
        lambda shape: {"shape": str(shape)},
        lambda shape: {"height": str(shape[0]), "width": str(shape[1])},
        lambda shape: {"height": shape[1], "width": shape[0]},
        lambda shape: {"height": shape[1], "width": shape[0], "depth": 3},
    ],
)
def test_sizes_that_are_packed_or_exchanged(sizes):
    pictures = [np.ascontiguousarray(PIXELS[cut:, : -1 - cut]) for cut in (0, 0, 3, 5, 8)]
    samples = samples_of([{"image_raw": each.tobytes(), **sizes(each.shape)} for each in pictures])
    assert all(np.array_equal(pixels_of(s.images[0]), each) for s, each in zip(samples, pictures, strict=True))


def test_a_frame_rate_is_not_the_rate_of_the_sound():
    (sample,) = samples_of([{"audio": np.sin(np.arange(2000.0)), "frame_rate": 25}])
    assert sample.sounds[0].rate is None


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Audi A5 2012\nBMW X5 2007\nFord GT 2007", ["Audi A5 2012", "BMW X5 2007", "Ford GT 2007"]),
        ("0 - cat\n1 - dog", ["cat", "dog"]),
        ("0. cat\n1. dog", ["cat", "dog"]),
        ("id,name\n1.0,dog\n0.0,cat", ["cat", "dog"]),
        ("id,,name\n1,,dog\n0,,cat", ["cat", "dog"]),
        ('id,name\n0,"big\ncat"', ["big cat"]),
        ('// saved today\n{"dog": "1", "cat": 0.0}', ["cat", "dog"]),
        ('{"0": "7", "1": "9"}', ["7", "9"]),
    ],
)
def test_class_files_as_people_write_them(tmp_path, text, names):
    (tmp_path / "labels.txt").write_text(text)
    assert read_class_file(tmp_path / "labels.txt").names == dict(enumerate(names))


def test_the_older_features_json(tmp_path):
    def node(kind, **content):
        return {"type": f"tensorflow_datasets.core.features.{kind}", "content": content}

    objects = node("f.FeaturesDict", bbox=node("b.BBoxFeature"), sign=node("c.ClassLabel", num_classes=2))
    image = node("i.Image", shape=[None, None, 3], dtype="uint8")
    features = node("f.FeaturesDict", image=image, objects=node("s.Sequence", feature=objects, length=None))
    (tmp_path / "features.json").write_text(json.dumps(features))
    (tmp_path / "objects-sign.labels.txt").write_text("20 km/h\n30 mph\n")
    write_records(tmp_path / "a.tfrecord", [{"image": JPEG, "objects/bbox": [0, 0.5, 1, 1], "objects/sign": 1}])
    assert studio_json("show", tmp_path)["boxes"] == [{"xyxy": [60, 0, 120, 80], "label": "30 mph", "frame": None}]
