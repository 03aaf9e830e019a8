"""Meaning under keys that no convention explains."""

import base64
import gzip
import io
import wave

import numpy as np
import pytest
from PIL import Image

from support.data import example, image_file, photo
from support.unknown_files import fallen_leaves, npy_bytes, samples_of, sized_field, tensor_bytes
from tfrecord_studio.core.media.images import mask_values, pixels_of

JPEG = image_file(photo(200, 100))
# A standing person, in COCO's order and in that of Human3.6M.
COCO = np.array(
    [
        *[(50, 10), (53, 8), (47, 8), (56, 10), (44, 10), (62, 22), (38, 22), (66, 38), (34, 38), (68, 52), (32, 52)],
        *[(58, 54), (42, 54), (59, 74), (41, 74), (60, 94), (40, 94)],
    ],
    float,
)
H36M = np.array(
    [
        *[(50, 54), (42, 54), (41, 74), (40, 94), (58, 54), (59, 74), (60, 94), (50, 38), (50, 22), (50, 15), (50, 8)],
        *[(62, 22), (66, 38), (68, 52), (38, 22), (34, 38), (32, 52)],
    ],
    float,
)


def leaves(width=64, height=48, seed=0):
    return fallen_leaves(np.random.default_rng(seed), width, height)


def classes(width=64, height=48):
    values = np.zeros((height, width), np.uint8)
    values[5:20, 7:30], values[25:41, 20:51] = 1, 3
    return values


def one(values, **options):
    return samples_of([values], **options)[0]


@pytest.mark.parametrize(
    "store",
    [
        lambda pixels: base64.urlsafe_b64encode(image_file(pixels, "PNG")).rstrip(b"="),
        lambda pixels: b"data:image/png;base64," + base64.b64encode(image_file(pixels, "PNG")),
        lambda pixels: gzip.compress(pixels.tobytes()),
        lambda pixels: gzip.compress(npy_bytes(np.asfortranarray(pixels))),
        lambda pixels: tensor_bytes(pixels[None]),
        lambda pixels: b"\x08\x07\x12\x00" + sized_field(8, image_file(pixels, "PNG")),
        lambda pixels: pixels.astype(np.int64).ravel(),
    ],
)
@pytest.mark.parametrize("key", ["zq", "image_raw", "image/encoded"])
def test_a_picture_comes_back_however_it_is_stored(store, key):
    pixels = leaves()
    sample = one({key: store(pixels), "height": 48, "width": 64, "depth": 3})
    assert np.array_equal(pixels_of(sample.images[0]), pixels)


@pytest.mark.parametrize(
    "pixels",
    [
        leaves()[:, :, [0, 0, 0]],
        leaves()[:, :, :1] // 4 + 48,
        leaves()[:, :, :1].repeat(2, 0).repeat(2, 1),
        (leaves()[:, :, :1].astype(np.int16) - 100) * 8,
        np.where(classes()[:, :, None] == 1, np.nan, leaves()[:, :, :1] / 40).astype("f4"),
        np.dstack([leaves(seed=n) for n in range(2)]).astype(np.uint16) * 37,
    ],
    ids=["grey as colour", "printable", "doubled", "signed", "depth with holes", "six bands"],
)
def test_awkward_shapeless_pictures(pixels):
    found = pixels_of(one({"zq": pixels.tobytes()}).images[0])
    assert found.dtype == pixels.dtype and np.array_equal(found, pixels, equal_nan=True)


def test_frames_in_one_raw_value():
    clip = np.stack([np.roll(leaves(), shift, axis=1) for shift in (0, 0, 1, 1, 2)])
    assert np.array_equal([pixels_of(each) for each in one({"zq": clip.tobytes()}).images], clip)


def test_sizes_that_vary_are_found_under_any_name():
    pictures = [leaves(40 + 7 * n, 70 - 5 * n, n) for n in range(4)]
    samples = samples_of([{"p": each.tobytes(), "a": each.shape[1], "b": each.shape[0]} for each in pictures])
    assert all(np.array_equal(pixels_of(s.images[0]), each) for s, each in zip(samples, pictures, strict=True))


def test_a_stated_height_and_width_make_even_noise_a_picture():
    noise = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    assert np.array_equal(pixels_of(one({"zq": noise.tobytes(), "rows": 20, "cols": 30}).images[0]), noise)
    assert one({"image": noise.tobytes()}).images == ()


def palette_png(values):
    image, stream = Image.fromarray(values), io.BytesIO()
    image.putpalette([0, 0, 0, 200, 0, 0, 0, 200, 0, 0, 0, 200])
    image.save(stream, "PNG")
    return stream.getvalue()


@pytest.mark.parametrize(
    "store",
    [
        palette_png,
        lambda values: image_file(values, "PNG"),
        lambda values: values.tobytes(),
        lambda values: values.astype("f4").tobytes(),
        lambda values: values.astype("i8").tobytes(),
        lambda values: values.ravel(),
        lambda values: tensor_bytes(values),
    ],
)
def test_masks_beside_a_picture(store):
    sizes = [(64, 48), (80, 60)]
    records = [{"zq": image_file(leaves(*size)), "vv": store(classes(*size))} for size in sizes]
    for sample, size in zip(samples_of(records), sizes, strict=True):
        assert [each.key for each in sample.images] == ["zq"] == [each.image for each in sample.masks]
        assert np.array_equal(mask_values(sample.masks[0].picture), classes(*size))


def test_a_second_photo_is_no_mask():
    sample = one({"left": image_file(leaves()), "label": image_file(leaves(seed=1)[:, :, :1], "PNG")})
    assert (len(sample.images), sample.masks) == (2, ())


@pytest.mark.parametrize(
    "features",
    [
        {"bbox": [120.0, 10, 180, 60]},
        {"bbox": [120, 10, 60, 50]},
        {"boxes": [0.1, 0.6, 0.6, 0.9]},
        {"boxes_xyxy": [0.6, 0.1, 0.9, 0.6]},
        {"yolo_box": [0.75, 0.35, 0.3, 0.5]},
        {"bboxes": [120.0, 10, 180, 60, 3]},
        {"bbox": np.array([120, 10, 180, 60], "f4").tobytes()},
        {"bbox": tensor_bytes(np.array([[120, 10, 180, 60]], "f4"))},
        {"obj/x_min": 120, "obj/y_min": 10, "obj/x_max": 180, "obj/y_max": 60},
        {"x1": 0.6, "y1": 0.1, "x2": 0.9, "y2": 0.6},
        {"box_x": 120.0, "box_y": 10.0, "box_w": 60.0, "box_h": 50.0},
    ],
)
def test_boxes_in_any_order_and_units(features):
    assert [box.xyxy for box in one({"pic": JPEG, **features}).boxes] == [pytest.approx((120, 10, 180, 60), abs=1e-3)]


def test_unnamed_boxes_take_their_classes():
    random = np.random.default_rng(0)
    corners = [random.uniform(0, 1, (count, 4)) * [120, 40, 30, 20] + [0, 0, 150, 60] for count in (1, 3, 2, 4)]
    samples = samples_of([{"pic": JPEG, "qq": each.ravel(), "classes": [7] * len(each)} for each in corners])
    assert np.allclose([box.xyxy for box in samples[3].boxes], corners[3])
    assert {box.class_id for box in samples[3].boxes} == {7}


FLAGS = np.array([2] * 15 + [1, 2])


@pytest.mark.parametrize(
    "store",
    [
        lambda p: {"qq": p.ravel()},
        lambda p: {"qq": (p / [200, 100]).ravel()},
        lambda p: {"qq": p[:, ::-1].ravel()},
        lambda p: {"qq": p.T.ravel()},
        lambda p: {"qq": np.column_stack([p, FLAGS]).ravel()},
        lambda p: {"keypoints": np.column_stack([p, FLAGS]).astype(int).ravel()},
        lambda p: {"kp_x": p[:, 0], "kp_y": p[:, 1], "kp_vis": FLAGS},
        lambda p: {"b": p[:, 0], "a": p[:, 1]},
        lambda p: {"joints": tensor_bytes(p.astype("f4"))},
    ],
)
@pytest.mark.parametrize(("points", "name"), [(COCO, "coco-17"), (H36M, "h36m-17")])
def test_joints_and_their_skeleton(store, points, name):
    samples = samples_of([{"pic": JPEG, **store(points + np.array([shift, 0]))} for shift in (0, 13, 26)])
    (pose,) = samples[0].poses
    assert pose.skeleton.name == name and np.allclose(pose.points, points, atol=1e-3)
    assert samples[0].boxes == ()


def test_several_people_and_bare_points():
    crowd = one({"pic": JPEG, "keypoints": np.concatenate([COCO, COCO + np.array([90, 0])]).ravel()})
    assert [each.skeleton.name for each in crowd.poses] == ["coco-17"] * 2
    (face,) = one({"pic": JPEG, "landmarks": [60.0, 30, 90, 30, 75, 50, 62, 70, 88, 70]}).poses
    assert (face.skeleton.name, face.points[4].tolist()) == ("face-5", [88, 70])


@pytest.mark.parametrize("count", [4, 8, 14, 17, 28, 34, 42, 48, 51, 128, 136])
def test_other_numbers_beside_a_picture_are_no_annotation(count):
    random = np.random.default_rng(count)

    def record():
        return {
            "pic": JPEG,
            "a": random.random(count),
            "b": random.random(count),
            "c": random.integers(0, 100, count),
            "d": np.sort(random.random(count)),
            "e": random.integers(0, 2, count),
            "joint_positions": random.normal(size=count),
        }

    sample = samples_of([record() for _ in range(8)])[0]
    assert (sample.boxes, sample.poses, sample.poses_3d, sample.masks, len(sample.images)) == ((), (), (), (), 1)


def test_audio():
    tone = (np.sin(np.arange(9000) * 0.17) * 9000).astype("<i2")
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((2, 2, 22050, 0, "NONE", ""))
        file.writeframes(tone.tobytes())
    sample = one({"clip": stream.getvalue(), "qq": tone / 32768, "audio": tone.tobytes(), "sample_rate": 8000})
    found = {each.key: (each.samples.shape, each.rate) for each in sample.sounds}
    assert found == {"clip": ((4500, 2), 22050), "qq": ((9000, 1), 8000), "audio": ((9000, 1), 8000)}
    assert all(np.array_equal(each.samples.ravel(), tone) for each in sample.sounds if each.key != "qq")
    assert sample.images == ()


def test_text_stays_text():
    texts = {"a": "浣熊" * 400, "image": "/data/cat.jpg", "dna": "ACGT" * 256, "hash": "ab12" * 16, "p": "P1 23 45 x"}
    assert one(texts).texts == {key: (text,) for key, text in texts.items()}


def test_labels():
    def labels(*records):
        return [(each.id, each.name) for each in samples_of(records)[0].labels]

    assert labels({"label": 3, "label_name": "cat"}, {"label": 4, "label_name": "dog"}) == [(3, "cat")]
    assert labels({"one_hot_class": [0.0, 0, 1, 0]}) == [(2, "")]
    assert labels({"label": np.int64(7).tobytes()}) == [(7, "")]
    assert labels({"target": 0.37, "num_classes": 5, "labels": list(range(100))}) == []


def test_steps_of_a_sequence_are_stacked():
    steps = np.random.default_rng(0).normal(size=(5, 20)).astype("f4")
    sample = one(example({}, {"a": list(steps), "b": [each.tobytes() for each in steps]}))
    assert np.array_equal(sample.arrays["a"], steps) and np.array_equal(sample.arrays["b"], steps)


def test_records_that_are_not_examples():
    event = b"\x09" + bytes(8) + sized_field(5, sized_field(1, sized_field(4, sized_field(4, JPEG))))
    assert [each.key for each in one(event, others=[event]).images] == ["5.1.4.4"]
    for payload in (JPEG, tensor_bytes(photo(200, 100))):
        assert [(each.key, each.width) for each in one(payload, others=[payload]).images] == [("record", 200)]
