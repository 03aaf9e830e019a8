"""Every source and dataset that the promises are tested on, made without the app.

The recorded cases depend on these values. Add new inputs, and leave those that are here as they are.
"""

import base64
import gzip
import io
import json
import pickle
import struct
import wave

import numpy as np
import scipy.io
from PIL import Image, PngImagePlugin

from support.videos import write_video

ANIMALS = ("cat", "dog", "owl")
# A standing person in a square of side 1, in COCO's order.
PERSON = np.array(
    [
        (50, 53, 47, 57, 43, 64, 36, 72, 28, 76, 24, 59, 41, 60, 40, 61, 39),
        (10, 7, 7, 9, 9, 22, 22, 38, 38, 52, 52, 54, 54, 74, 74, 94, 94),
    ]
).T / 100  # fmt: skip
PARTS = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
LSP = [16, 14, 12, 11, 13, 15, 10, 8, 6, 5, 7, 9, 0, 1]


def numbers(seed, *shape):
    """From -1 to 1 in steps of 1/64. The stream of RandomState is the same in every NumPy."""
    return np.random.RandomState(seed).randint(-64, 65, shape) / 64


def photo(seed, width=32, height=24):
    """Smooth, with a little grain, and unlike itself when it is turned or its channels are exchanged."""
    y, x = np.mgrid[:height, :width][..., None]
    corners = (numbers(seed, 4, 3) * 100 + 128).astype(int)
    top, bottom = (left * (width - x) + right * x for left, right in (corners[:2], corners[2:]))
    smooth = (top * (height - y) + bottom * y) // (width * height)
    return (smooth + (numbers(seed, height, width, 1) * 2).astype(int)).astype(np.uint8)


def mask(seed, width=32, height=24):
    ids = np.zeros((height, width), np.uint8)
    ids[2:12, 2 + seed % 8 : 18], ids[14:22, 16 : 24 + seed % 8] = 1, 2
    return ids


def encoded(pixels, kind="JPEG", **options):
    """A comment pads it to a fixed size, so that sizes and offsets do not depend on the encoder's version."""

    def save(padding):
        stream, info = io.BytesIO(), PngImagePlugin.PngInfo()
        info.add_text("Comment", "." * padding)
        Image.fromarray(pixels).save(stream, kind, comment="." * padding, pnginfo=info, **options)
        return stream.getvalue()

    return save(1 + 1200 + pixels.size - len(save(1)))


def jpeg(seed, *size):
    return encoded(photo(seed, *size))


def png(pixels):
    return encoded(pixels, "PNG")


def saved(save, *values, **named):
    stream = io.BytesIO()
    save(stream, *values, **named)
    return stream.getvalue()


def images():
    for n in range(6):
        yield f"images/{ANIMALS[n % 2]}/{n}.jpg", jpeg(n)
    for n, name in enumerate(("train/cat", "train/dog", "train/dog", "val/dog")):
        yield f"images-split/{name}/{n}.jpg", jpeg(10 + n)
    turned = Image.Exif()
    turned[0x0112] = 6
    yield "images-untidy/3/alpha.png", png(np.dstack([photo(15), 255 - mask(0) * 100]))
    yield "images-untidy/3/grey.png", png(photo(16, 20, 30)[:, :, 0])
    yield "images-untidy/7/turned.jpg", encoded(photo(17), exif=turned)
    yield "images-untidy/7/猫.bmp", saved(Image.fromarray(photo(18)).save, "BMP")
    yield "images-untidy/7/broken.jpg", b"\xff\xd8\xff is all that is right"
    yield "images-untidy/7/notes.txt", "not an image"
    yield "images-untidy/stray.jpg", jpeg(19)


def coco():
    names = ["nose", *(f"{side}_{part}" for part in PARTS for side in ("left", "right"))]
    joints = np.column_stack([(PERSON * 40 + (10, 4)).round(), [2] * 15 + [1, 0]]).astype(int)
    joints[16] = 0
    person = {"category_id": 1, "bbox": [18, 5, 24, 38], "keypoints": joints.ravel().tolist(), "num_keypoints": 16}
    person |= {"segmentation": [[18, 5, 42, 5, 36, 43, 20, 40]], "area": 700.5}
    crowd = {"category_id": 5, "bbox": [2, 0, 1, 30], "iscrowd": 1}
    crowd["segmentation"] = {"size": [48, 64], "counts": [96, 30, 48 * 64 - 126]}
    outside = {"category_id": 5, "bbox": [50, 30, 30, 10]}
    splits = {"train": {"a": [person, crowd], "b": [outside], "c": [], "lost": [outside]}, "val": {"d": [person]}}
    for split, objects in splits.items():
        listed = [{"id": ord(name[0]), "file_name": f"{name}.jpg", "width": 64, "height": 48} for name in objects]
        flat = [{"image_id": ord(name[0]), **each} for name in objects for each in objects[name]]
        classes = [{"id": 1, "name": "person", "keypoints": names, "skeleton": [[6, 7]]}, {"id": 5, "name": "kite"}]
        annotations = [{"id": n, **each} for n, each in enumerate(flat, 1)]
        document = {"images": listed, "annotations": annotations, "categories": classes}
        yield f"coco/annotations/instances_{split}2017.json", json.dumps(document)
        yield from ((f"coco/{split}2017/{name}.jpg", jpeg(ord(name), 64, 48)) for name in objects if name != "lost")


def voc():
    boxes = {
        "a": [("cat", 2, 3, 20, 18), ("owl", 9, 1, 30, 9)],
        "b": [("dog", 25, 4, 6, 20)],
        "c": [("cat", 4, 4, 40, 20)],
    }
    for n, (name, objects) in enumerate(boxes.items()):
        text = "".join(
            f"<object><name>{label}</name><difficult>{int(label == 'owl')}</difficult><truncated>{n % 2}</truncated>"
            f"<bndbox><xmin>{x0}</xmin><ymin>{y0}</ymin><xmax>{x1}</xmax><ymax>{y1}</ymax></bndbox></object>"
            for label, x0, y0, x1, y1 in objects
        )
        size = "<size><width>{}</width><height>{}</height></size>".format(*((64, 48) if name == "c" else (32, 24)))
        yield f"voc/Annotations/{name}.xml", f"<annotation><filename>{name}.jpg</filename>{size}{text}</annotation>"
    yield from ((f"voc/JPEGImages/{name}.jpg", jpeg(20 + n)) for n, name in enumerate("abcde"))
    yield "voc/Annotations/e.xml", "<annotation><object>"
    yield "voc/ImageSets/Main/train.txt", "a\nb\ne\n"
    yield "voc/ImageSets/Main/val.txt", "c\n"
    yield "names.txt", "owl\ndog\ncat\n"


def yolo():
    rows = {"train/a": "0 .5 .5 .25 .5\n1 .3 .4 .2 .2 .9", "train/b": "1 .1 .1 .8 .2 .5 .9", "val/c": "0 .9 .5 .4 .2"}
    rows["train/bad"] = "zero one two"
    yield from ((f"yolo/labels/{name}.txt", text) for name, text in rows.items())
    yield from ((f"yolo/images/{name}.jpg", jpeg(30 + n)) for n, name in enumerate([*rows, "train/bare"]))
    yield "yolo/data.yaml", "train: images/train\nval: images/val\nnames: [helmet, head]\n"
    yield "yolo-pose/images/a.jpg", jpeg(36)
    yield "yolo-pose/labels/a.txt", "0 .5 .5 .5 .5 .4 .4 2 .6 .5 1 0 0 0"
    yield "yolo-pose/data.yaml", "train: images\nnames: [fish]\nkpt_shape: [3, 3]\n"


def masks():
    for n in range(4):
        yield f"masks/images/{n}.jpg", jpeg(40 + n)
        yield f"masks/masks/{n}.png", png(mask(n, width=32 if n < 3 else 40))
    for n in range(2):
        yield f"masks-odd/shots/{n}.jpg", jpeg(45 + n)
        yield f"masks-odd/drawn/{n}_bw.png", png((mask(n) == 1).astype(np.uint8) * 255)
        yield f"masks-colour/images/{n}.jpg", jpeg(47 + n)
        yield f"masks-colour/masks/{n}.png", png(np.array([(0, 0, 0), (200, 0, 0), (0, 90, 200)], np.uint8)[mask(n)])
    yield "masks-colour/class_dict.csv", "name,r,g,b\nvoid,0,0,0\nsky,0,90,200\nroof,200,0,0\n"


def pairs():
    for n in range(3):
        for seed, folder in ((50 + n, f"rec/0/{n}_ori"), (54 + n, f"anns/0/{n}_a")):
            yield f"pairs/{folder}/img.jpg", jpeg(seed)
            yield f"pairs/{folder}/label.npy", saved(np.save, mask(seed).astype(np.int64))
        yield f"pairs-folders/blur/{n}.png", png(photo(57 + n))
    for n in range(2):
        yield f"pairs-folders/sharp/{n}.jpg", jpeg(60 + n)
        yield f"pairs-folders/regions/{n}.png", png(mask(3 + n))


def recordio():
    def record(key, label, image):
        more = label if isinstance(label, list) else []
        payload = struct.pack(f"<IfQQ{len(more)}f", len(more), 0 if more else label, key, 0, *more) + image
        return struct.pack("<II", 0xCED7230A, len(payload)) + payload + bytes(-len(payload) % 4)

    faces = [jpeg(64 + n) for n in range(4)]
    yield from ((f"parts/face-{n}.jpg", face) for n, face in enumerate(faces))
    yield "recordio/faces.rec", b"".join(record(n, n // 2, face) for n, face in enumerate(faces))
    yield "recordio-split/train.rec", record(0, [1, 0.5], faces[0]) + record(1, [0, 2], b"no image")
    yield "recordio-split/val.rec", record(0, [2, 0.25], faces[1])


def tables():
    rows = "age,zip,weight,label,notes\n40,01011,70.5,a,none\n31,10115,,b,猫\n9007199254740993,20095,NA,a,\n"
    yield "csv/plain.csv", rows + "1,2,3,4,5,6,7\n28,80331,61.25,b,late\n"
    yield "csv/german.csv", "Messung\nOrt;Wert\nKöln;1,234\nJülich;2,500\n".encode("cp1252")
    yield (
        "csv/photos.csv",
        "image,label,split,age\n0.jpg,cat,train,3\n1.jpg,dog,train,5\n2,cat,test,1\nx.jpg,dog,test,2\n",
    )
    boxes = "0.jpg,cat,2,3,20,18\n0.jpg,dog,9,1,40,9\n1.jpg,dog,4,4,12,20\n2.jpg,,,,,\n"
    yield "csv/boxes.csv", "filename,class,xmin,ymin,xmax,ymax\n" + boxes


def arrays():
    digits = np.stack([photo(70 + n, 28, 28)[:, :, 0] for n in range(4)])
    splits = {"x_train": digits[:3], "y_train": [7, 2, 7], "x_test": digits[3:], "y_test": [2]}
    yield "arrays/digits.npz", saved(np.savez, **splits)
    yield "arrays/values.npz", saved(np.savez, grid=numbers(1, 3, 2, 3), count=[5, 6, 7], extra=[1, 0, 1])
    yield "mnist/t10k-images-idx3-ubyte.gz", gzip.compress(struct.pack(">4I", 0x803, 2, 28, 28) + digits[:2].tobytes())
    yield "mnist/t10k-labels-idx1-ubyte", struct.pack(">2I2B", 0x801, 2, 4, 9)
    planes = np.stack([photo(75 + n, 32, 32).transpose(2, 0, 1).ravel() for n in range(2)])
    yield "cifar/data_batch_1", pickle.dumps({"data": planes, "labels": [2, 0]}, 2)
    yield "cifar/batches.meta", pickle.dumps({"label_names": list(ANIMALS)}, 2)


def clips():
    """A list of pictures stands for a video."""
    for n, name in enumerate(("run/a", "walk/b")):
        yield f"videos/{name}.mp4", [photo(80 + n, 64, 48) + 6 * frame for frame in range(3)]
    yield "videos/walk/broken.mp4", b"no video"
    joints = np.stack([np.column_stack([PERSON * 40 + (8 + 2 * n, 4), np.full(17, n != 1)]) for n in range(3)])
    yield "videos-joints/wave/c.mp4", [photo(83, 64, 48) + 6 * frame for frame in range(3)]
    yield "videos-joints/wave/c.npy", saved(np.save, joints)
    yield "clips.txt", "run/a.mp4 4\nwalk/b.mp4 9\n"
    for n, (split, frames) in enumerate((("train", 3), ("val", 1))):
        name = f"surreal/cmu/{split}/run0/01_01/01_01_c000{n + 1}"
        yield f"{name}.mp4", [photo(85 + n, 320, 240) + 6 * frame for frame in range(frames)]
        world = numbers(n, 3, 24, frames) * np.array([0.25, 0.875, 0.5])[:, None, None]
        flat = np.round(-600 * world[[2, 1]] * [[[1]], [[-1]]] / (7 - world[0]) + [[[160]], [[120]]])
        info = {"joints2D": flat, "joints3D": world, "pose": numbers(2, 72, frames) / 2, "camLoc": [7.0, 0, 0]}
        info |= {"shape": numbers(3, 10, frames), "zrot": np.full(frames, 0.5), "gender": np.full(frames, n)}
        info["pose"][0, 1:2] = np.nan
        yield f"{name}_info.mat", saved(scipy.io.savemat, info)
    parents = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21]
    model = {"v_template": numbers(4, 6890, 3) / 4, "shapedirs": numbers(5, 6890, 3, 10) / 64}
    model |= {"posedirs": np.ones((6890, 3, 207), np.float16) / 1024, "J_regressor": np.eye(24, 6890)}
    model |= {"weights": np.eye(24)[[15] * 6890], "kintree_table": [parents, range(24)]}
    yield "smpl/SMPL_NEUTRAL.npz", saved(np.savez, **model)


def _classified(seed, label):
    image = {"encoded": jpeg(seed), "format": "jpeg", "height": 24, "width": 32, "filename": f"{seed}.jpg"}
    return _under("image/", image | {"class/label": label, "class/text": ANIMALS[label]})


def _detected(seed, count):
    x, y = np.tile(PERSON.T, count) * 0.75 + 0.125
    objects = {
        "bbox/xmin": [0.125, 0.5],
        "bbox/ymin": [0.0625, 0.5],
        "bbox/xmax": [0.875, 0.75],
        "bbox/ymax": [1, 0.875],
    }
    objects |= {"class/label": [1, 3], "class/text": ["person", "kite"], "is_crowd": [0, 1]}
    objects["mask"] = [png((mask(seed) == n).astype(np.uint8)) for n in (1, 2)]
    objects = {key: np.array(each)[:count] if key != "mask" else each[:count] for key, each in objects.items()}
    objects |= {"keypoint/x": x, "keypoint/y": y, "keypoint/visibility": np.tile([2] * 15 + [1, 0], count)}
    image = {"encoded": jpeg(seed), "format": "jpeg", "height": 24, "width": 32, "filename": f"{seed}.jpg"}
    return _under("image/", image | {"source_id": str(seed)} | _under("object/", objects))


def _posed(seed):
    x, y = (PERSON * 40 + (10 + seed % 2, 4)).T
    image = {"encoded": jpeg(seed, 64, 48), "format": "JPEG", "height": 48, "width": 64, "filename": f"clip_{seed}"}
    image |= {"x": x[LSP], "y": y[LSP], "visibility": [1] * 13 + [0], "center": [30, 24], "cam": [600.0, 32, 24]}
    image["face_pts"] = np.concatenate([x[:5], y[:5], np.ones(5)])
    mosh = {"pose": numbers(seed, 72) / 2, "shape": numbers(seed, 10), "gt3d": numbers(seed, 14, 3) / 4 + (0, 0, 7)}
    return _under("image/", image) | _under("mosh/", mosh) | {"meta/has_3d": 1}


def _unknown(seed):
    """Features that only overrides make sense of."""
    return {
        "pixels": photo(seed).transpose(2, 0, 1).tobytes(),
        "packed": base64.b64encode(np.arange(6, dtype="<f2").tobytes()),
        "rects": [4.0, 2, 10, 12],
        "dots": [0.25, 0.5, 0.75, 0.125, 0.25, 0.5],
        "seen": [2, 1, 0],
        "kind": [0, seed % 2, 1 - seed % 2],
        "wave": numbers(seed, 8),
        "blobs": np.stack([mask(seed) == 1, mask(seed) == 2]).astype(np.uint8).tobytes(),
    }


def _sound(stream):
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((np.arange(64) * 200).astype("<i2").tobytes())


def _under(prefix, values):
    return {prefix + key: value for key, value in values.items()}


def datasets():
    """The records of each file. A pair is a SequenceExample's context and lists, and bytes are a payload."""
    raw = [{"height": 24, "width": 32, "depth": 3, "label": n % 2, "image_raw": photo(n).tobytes()} for n in range(3)]
    table = [
        {"id": 2**53 + 1, "score": 0.1, "name": "=1+1", "tags": ["a", "b"], "label": 0},
        {"id": -2, "score": float("nan"), "name": "猫", "tags": ["c"], "label": 1},
        {"id": 3, "score": float("inf"), "name": 'a, "b"', "label": 1},
    ]
    steps = [{"frames": [jpeg(120 + n + step) for step in range(n)], "speed": numbers(n, n, 2)} for n in (2, 3)]
    segmented = [{"encoded": png(mask(n)), "format": "png"} for n in range(2)]
    faulty = [_detected(130 + n, 1) for n in range(9)]
    faulty[1]["image/encoded"] = b"\xff\xd8\xff is all that is right here"
    faulty[2]["image/object/bbox/xmax"] = 0.0625
    faulty[3]["image/width"] = 33
    faulty[4]["image/format"] = "png"
    faulty[5]["image/object/class/label"] = [1, 1]
    faulty[6]["image/object/mask"] = png(mask(0, width=40) // 2)
    faulty[7]["image/object/keypoint/x"][0] = 1.5
    del faulty[8]["image/source_id"]
    return {
        "classification/photos.tfrecord": [_classified(100 + n, n % 3) for n in range(5)],
        "detection/objects.tfrecord": [_detected(110, 2), _detected(111, 1)],
        "deeplab/scenes.tfrecord": [
            _classified(112 + n, 0) | _under("image/segmentation/class/", each) for n, each in enumerate(segmented)
        ],
        "hmr/people.tfrecord": [_posed(115), _posed(116)],
        "raw/pixels.tfrecord": raw,
        "sequence/clips.tfrecord": [({"label": n}, each) for n, each in enumerate(steps)],
        "table/rows.tfrecord": table,
        "arrays/mixed.tfrecord": [{"sound": saved(_sound), "grid": saved(np.save, numbers(0, 2, 3))}],
        "other/lines.tfrecord": [b"not an Example", b"nor is this"],
        "gzip/photos.tfrecord.gz": [_classified(105 + n, n) for n in range(3)],
        "damaged/changed.tfrecord": [_classified(140 + n, n) for n in range(3)],
        "damaged/cut.tfrecord": [_classified(143 + n, n) for n in range(3)],
        "faulty/objects.tfrecord": faulty,
        "splits/train-00000-of-00003.tfrecord": [_classified(150, 0), _classified(151, 1), _classified(150, 0)],
        "splits/train-00001-of-00003.tfrecord": [_classified(152, 2), _classified(153, 1)],
        "splits/test-00000-of-00001.tfrecord": [_classified(154, 0), _classified(151, 1)],
        "unknown/things.tfrecord": [_unknown(160), _unknown(161)],
    }


def _payload(tf, record, name, known):
    def feature(key, value):
        values = [value] if isinstance(value, bytes) else value if isinstance(value, list) else np.ravel(value).tolist()
        if not isinstance(values[0], bytes | str):
            return {"float_list" if np.array(values).dtype.kind == "f" else "int64_list": {"value": values}}
        for number, each in enumerate(values):
            if isinstance(each, bytes):
                known.setdefault(each, f"{name} {key} {number}")
        return {"bytes_list": {"value": [each.encode() if isinstance(each, str) else each for each in values]}}

    if isinstance(record, bytes):
        return record
    context, lists = record if isinstance(record, tuple) else (record, {})
    fields = {"context": {"feature": {key: feature(key, value) for key, value in context.items()}}}
    if lists:
        steps = {key: {"feature": [feature(f"{key} {n}", v) for n, v in enumerate(lists[key])]} for key in lists}
        fields["feature_lists"] = {"feature_list": steps}
    return tf.train.SequenceExample(**fields).SerializeToString(deterministic=True)


def write_inputs(folder, tf):
    """Returns a name for each file, payload and binary feature, by its bytes."""
    known = {}
    for source in (images, coco, voc, yolo, masks, pairs, recordio, tables, arrays, clips):
        for name, content in source():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, list):
                write_video(folder / name, content)
            else:
                (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
            if name.endswith((".jpg", ".png")):
                known.setdefault(content, name)
    for name, records in datasets().items():
        path = folder / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with tf.io.TFRecordWriter(str(path), "GZIP" if name.endswith(".gz") else "") as writer:
            for number, record in enumerate(records):
                place = f"{name.partition('.')[0]}#{number}"
                writer.write(payload := _payload(tf, record, place, known))
                known.setdefault(payload, place)
    changed, cut = sorted((folder / "data" / "damaged").iterdir())
    data = bytearray(changed.read_bytes())
    data[len(data) // 2] ^= 0xFF
    changed.write_bytes(data)
    cut.write_bytes(cut.read_bytes()[:-100])
    (folder / "data" / "damaged" / "empty.tfrecord").touch()
    return known
