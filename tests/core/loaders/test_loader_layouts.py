"""Every way of storing a picture, an array or an annotation, through both frameworks."""

import base64
import gzip
import io
import wave
import zlib

import numpy as np
import pytest
from PIL import Image

from support.cli import studio
from support.data import example, image_file, photo, write_records
from support.loaders import always_flipping, verify
from tfrecord_studio.core.pose.skeletons import known_skeleton, mirrored_order
from tfrecord_studio.core.records.example import MISSING, float_feature, int_feature

RGB, SMALL, GREY = photo(32, 20), photo(16, 12, 1), photo(32, 20, 2, channels=1)
JPEG, PNG = image_file(RGB), image_file(SMALL, "PNG")
CLASSES = (np.arange(20 * 32).reshape(20, 32) // 7 % 5).astype(np.uint8)
NO_FLOATS = float_feature([])


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def tensor(array):
    code = {"float32": 1, "uint8": 4, "int64": 9}[array.dtype.name]
    shape = b"".join(bytes([0x12, 2, 8, size]) for size in array.shape)
    size = array.nbytes
    length = bytes([size]) if size < 128 else bytes([size & 127 | 128, size >> 7])
    return bytes([8, code, 0x12, len(shape)]) + shape + b"\x22" + length + array.tobytes()


def palette_png(values):
    image, stream = Image.fromarray(values), io.BytesIO()
    image.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0, 0, 0, 128])
    image.save(stream, "PNG")
    return stream.getvalue()


def wav(samples):
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.asarray(samples, "<i2").tobytes())
    return stream.getvalue()


def sized(pixels, **more):
    return {"height": pixels.shape[0], "width": pixels.shape[1], "depth": pixels.shape[2], "label": 1} | more


def objects(count):
    corners = {"xmin": 0.1, "ymin": 0.2, "xmax": 0.5, "ymax": 0.9}
    record = {f"image/object/bbox/{name}": float_feature([value] * count) for name, value in corners.items()}
    joints = np.linspace(0.1, 0.9, 17 * count)
    return record | {
        "image/encoded": JPEG if count else PNG,
        "image/object/class/label": int_feature([3] * count),
        "image/object/keypoint/x": float_feature(joints),
        "image/object/keypoint/y": float_feature(joints[::-1]),
        "image/object/keypoint/visibility": int_feature(np.arange(17 * count) % 3),
        "image/object/mask": [image_file((n == CLASSES).astype(np.uint8), "PNG") for n in range(count)] or MISSING,
    }


def image(storage, **fields):
    return {"role": "image", "storage": storage, "wrapping": "none", "parts": {}, "shape": [], "dtype": ""} | fields


def annotation(role, order, **fields):
    return {"role": role, "order": order, "units": "pixels", "image": "p", "parts": {}, "shape": []} | fields


JOINTS = np.linspace(1, 19, 42)
CASES = {
    "mixed files": [
        {"image/encoded": each, "image/class/label": 1}
        for each in (JPEG, image_file(GREY), image_file(photo(channels=4), "PNG"), image_file(SMALL, "TIFF"), b"")
    ],
    "grey files": [{"image/encoded": image_file(GREY), "image/label": 2}],
    "deep files": [{"image": image_file(GREY.astype(np.uint16) * 200, "PNG")}],
    "raw of several sizes": [sized(each, image_raw=each.tobytes()) for each in (RGB, SMALL, GREY)],
    "detection": [objects(count) for count in (2, 0, 1)],
    "volumes": [
        {"a": tensor(each), "b": each.tobytes(), "b_shape": list(each.shape)}
        for each in (np.stack([GREY[:, :20, 0]] * depth) for depth in (18, 17))
    ],
    "stacks": [{"clip": RGB.tobytes() * count, "height": 20, "width": 32, "num_frames": count} for count in (2, 3)],
    "stacked masks": [
        {"pic": JPEG, "masks": each.tobytes(), "seg": tensor(each)}
        for each in (np.stack([CLASSES == 1] * count).astype(np.uint8) for count in (1, 2))
    ],
    "masks as floats": [objects(2) | {"image/object/mask": np.stack([CLASSES == 1, CLASSES == 2]).ravel() * 1.0}],
    "palette masks": [{"image/encoded": JPEG, "image/segmentation/class/encoded": palette_png(CLASSES)}],
    "hmr": [
        {
            "image/encoded": JPEG,
            "image/x": JOINTS[:14],
            "image/y": JOINTS[14:28],
            "image/visibility": [1] * 13 + [0],
            "image/face_pts": [*JOINTS[:10], 1, 1, 0, 1, 1],
        }
    ],
    "hmmr": [
        {
            "meta/N": count,
            "image/encoded": [JPEG] * count,
            "image/xys": np.linspace(1, 19, 28 * count),
            "image/visibilities": [1, 1, 0, 1, 1, 1, 1] * 2 * count,
            "image/face_pts": [*JOINTS[:10], 1, 1, 0, 1, 1] * count,
            "image/toe_pts": [*JOINTS[:12], 1, 1, 0, 1, 1, 1] * count,
        }
        for count in (2, 3)
    ],
    "video": [
        example(
            {"example/id": "clip"},
            {"image/encoded": [JPEG] * count}
            | {
                f"region/bbox/{name}": [float_feature([value] * frame) for frame in range(count)]
                for name, value in {"xmin": 0.1, "ymin": 0.2, "xmax": 0.4, "ymax": 0.6}.items()
            },
        )
        for count in (3, 2)
    ],
    "table": [
        {"age": -3, "big": [2**62, -(2**63)], "name": [b"a\0", b""], "never": MISSING},
        {"age": MISSING, "big": [1, 300], "score": 0.5},
        {"age": int_feature([]), "big": [0, 0], "name": "é"},
    ],
    "sequences": [example({}, {"a": [1, 2], "b": [[0.5, 1.5], MISSING]}), example({"id": 1}, {"b": []})],
    "not examples": [b"plain text", b"\xff\x00"],
}
OVERRIDDEN = {
    "storages": (
        [
            {
                "bgr": each.tobytes(),
                "planes": np.moveaxis(each, 2, 0).astype(np.float32).tobytes(),
                "b64": b"data:image/png;base64," + base64.b64encode(PNG),
                "zlib": zlib.compress(np.stack([each] * 2).tobytes()),
                "npy": gzip.compress(npy(each)),
                "tensor": tensor(each[..., 0].copy()),
                "numbers": each.ravel().astype(int),
                "matrix": tensor(np.arange(2 * count).reshape(count, 2)),
                "rows": [np.float16([1, 2, 3]).tobytes()] * count,
                "sound": wav(range(10 * count)),
            }
            for count, each in ((1, SMALL), (2, SMALL[::-1]))
        ],
        {
            "bgr": image("raw", dtype="uint8", shape=[12, 16, 3], bgr=True),
            "planes": image("raw", dtype="float32", shape=[3, 12, 16], channels_first=True),
            "b64": image("encoded", wrapping="base64"),
            "zlib": image("raw", wrapping="zlib", dtype="uint8", shape=[-1, 12, 16, 3]),
            "npy": image("npy", wrapping="gzip"),
            "tensor": image("tensor"),
            "numbers": image("plain", dtype="uint8", shape=[12, 16, 3]),
            "matrix": image("tensor", role="array"),
            "rows": image("raw", role="array", dtype="float16"),
            "sound": image("encoded", role="audio"),
        },
    ),
    "annotations in pixels": (
        [
            {
                "p": JPEG,
                "m": CLASSES.tobytes(),
                "a": int_feature([2, 3, 10, 8] * count),
                "b": float_feature([1, 9, 8, 4, 6] * count),
                "c": tensor(np.float32([[2, 3, 10, 18]] * count).reshape(-1, 4)),
                "j": JOINTS,
                "k": JOINTS[:34],
            }
            for count in (2, 0, 1)
        ],
        {
            "m": image("raw", role="mask", dtype="uint8", image="p"),
            "a": annotation("boxes", "xywh"),
            "b": annotation("boxes", "class_cxcywh"),
            "c": annotation("boxes", "yxyx", storage="tensor"),
            "j": annotation("joints", "xyv", skeleton="lsp-14", planar=False),
            "k": annotation("joints", "yx", skeleton="coco-17", planar=True),
        },
    ),
}


@pytest.mark.parametrize("name", [*CASES, *OVERRIDDEN])
def test_layout(child, tmp_path, name):
    records, overrides = OVERRIDDEN.get(name) or (CASES[name], {})
    plan = verify(child, write_records(tmp_path / "data.tfrecord", records), overrides)
    assert plan.notes == []
    assert bool(plan.pictures) == (name not in ("table", "sequences", "not examples"))


def test_flip_exchanges_left_and_right(child, tmp_path):
    pixels = np.zeros((20, 40, 3), np.uint8)
    pixels[4:6, 8:10] = 255, 0, 0
    x, y, visible, body, pose = np.zeros(14), np.zeros(14), np.zeros(14, int), np.zeros((14, 3)), np.zeros((24, 3))
    right_wrist, left_wrist, smpl_right, smpl_left = 6, 11, 21, 20
    x[right_wrist], y[right_wrist], visible[right_wrist] = 9, 5, 1
    body[right_wrist] = pose[smpl_right] = 1, 2, 3
    record = {"image/encoded": image_file(pixels, "PNG"), "image/x": x, "image/y": y, "image/visibility": visible}
    record["mosh/trans"] = [0.5, 1.0, 7.0]
    path = write_records(
        tmp_path / "a.tfrecord", [record | {"mosh/gt3d": body, "mosh/pose": pose, "image/cam": [50.0, 15, 10]}]
    )
    options = "--flip", "--size", "80x40", "--normalize", "signed", "--bgr"
    (given,) = child.run(always_flipping(studio("loader", path, "--for", child.framework, *options).out))
    assert (
        np.flatnonzero(given["image/visibility"]).tolist() == np.flatnonzero(given["image/x"]).tolist() == [left_wrist]
    )
    assert (given["image/x"][left_wrist], given["image/y"][left_wrist]) == (62, 10)
    assert child.channels_last(given["image/encoded"])[10, 62].tolist() == [-127.5 / 128, -127.5 / 128, 127.5 / 128]
    assert given["mosh/gt3d"][left_wrist].tolist() == [-1, 2, 3]
    assert given["mosh/trans"].tolist() == [-0.5, 1, 7]
    assert given["mosh/pose"].reshape(24, 3)[smpl_left].tolist() == [1, -2, -3]
    assert given["image/cam"].tolist() == [100, 50, 20]


def test_a_face_mirrors_across_its_middle():
    twins = mirrored_order(known_skeleton("face-68"))
    assert [twins[twin] for twin in twins] == list(range(68))
    # The ends of the jaw, the outer ends of the brows, the outer corners of the eyes and mouth, and the nose's tip.
    assert [twins[slot] for slot in (0, 17, 36, 48, 30)] == [16, 26, 45, 54, 30]


@pytest.mark.parametrize(
    "options",
    [
        ("simple", "--encoding", "raw", "--gray"),
        ("minimal", "--encoding", "raw", "--bgr", "--size", "16x12"),
        ("webface",),
    ],
    ids=lambda options: options[0],
)
def test_built_dataset(child, tmp_path, options):
    for name, data in (("cat/a.jpg", JPEG), ("dog/b.png", PNG)):
        (tmp_path / "in" / name).parent.mkdir(parents=True)
        (tmp_path / "in" / name).write_bytes(data)
    outcome = studio("build", "images", tmp_path / "in", "-o", tmp_path / "out", "--layout", *options)
    assert outcome.status == 0, outcome.err
    assert verify(child, tmp_path / "out").images
