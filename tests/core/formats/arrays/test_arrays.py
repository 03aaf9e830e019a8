import gzip
import pickle
import struct

import numpy as np
import pytest

from support.cli import studio_json
from support.tables import Built
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.registry import recognise

GREY = np.random.default_rng(0).integers(0, 256, (5, 28, 28), np.uint8)
COLOUR = np.random.default_rng(1).integers(0, 256, (5, 32, 32, 3), np.uint8)
PLANES = COLOUR.transpose(0, 3, 1, 2).reshape(5, -1)
LABELS = np.array([2, 0, 1, 1, 2], np.uint8)


@pytest.fixture
def build(tf, tmp_path_factory):
    def build(source, **options):
        assert recognise(source) == "arrays"
        built = Built(tf, "arrays", source, tmp_path_factory.mktemp("out"), **options)
        built.pixels = np.squeeze([tf.io.decode_png(each[0]) for each in built.column("image/encoded") if each])
        built.labels = [each and each[0] for each in built.column("image/class/label")]
        return built

    return build


def idx(array):
    return struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape) + array.tobytes()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_npz_in_the_manner_of_keras(build, tmp_path, save):
    save(
        tmp_path / "a.npz",
        x_train=GREY[:3],
        y_train=LABELS[:3],
        x_test=np.asfortranarray(GREY[3:]),
        y_test=LABELS[3:, None],
    )
    built = build(tmp_path / "a.npz")
    assert built.result.splits == {"train": 3, "test": 2}
    assert np.array_equal(built.pixels, GREY) and built.labels == LABELS.tolist()


@pytest.mark.parametrize(("images", "pixels"), [(COLOUR.transpose(0, 3, 1, 2), COLOUR), (GREY.reshape(5, 784), GREY)])
def test_an_npy_brings_its_labels_along(build, tmp_path, images, pixels):
    np.save(tmp_path / "X_val.npy", images)
    np.save(tmp_path / "y_val.npy", np.array(["dog", "cat", "猫", "cat", "dog"]))
    for source in (tmp_path, tmp_path / "X_val.npy"):
        built = build(source)
        assert np.array_equal(built.pixels, pixels) and built.labels == [1, 0, 2, 0, 1]
        assert built.result.splits == {"val": 5}


@pytest.mark.parametrize("forms", [[""], [".gz"], ["", ".gz"]])
def test_mnist_files(build, tmp_path, forms):
    for split, rows in (("train", slice(3)), ("t10k", slice(3, 5))):
        for name, array in (("images-idx3", GREY), ("labels-idx1", LABELS)):
            for form in forms:
                data = idx(array[rows])
                (tmp_path / f"{split}-{name}-ubyte{form}").write_bytes(gzip.compress(data) if form else data)
    built = build(tmp_path)
    assert built.result.splits == {"train": 3, "test": 2}
    assert np.array_equal(built.pixels, GREY) and built.labels == LABELS.tolist()
    assert build(tmp_path / f"t10k-images-idx3-ubyte{forms[0]}").labels == [1, 2]


def test_cifar_10_in_both_forms(build, tmp_path):
    names = ["plane", "car", "bird"]
    for form in ("py", "bin"):
        (tmp_path / form).mkdir()
    for name, rows in (("data_batch_1", slice(2)), ("data_batch_2", slice(2, 4)), ("test_batch", slice(4, 5))):
        batch = {b"data": PLANES[rows], b"labels": LABELS[rows].tolist(), b"filenames": [b"x.png"] * len(PLANES[rows])}
        (tmp_path / "py" / name).write_bytes(pickle.dumps(batch, 2))
        (tmp_path / "bin" / f"{name}.bin").write_bytes(np.column_stack([LABELS[rows], PLANES[rows]]).tobytes())
    (tmp_path / "py/batches.meta").write_bytes(pickle.dumps({"label_names": names}, 2))
    (tmp_path / "bin/batches.meta.txt").write_text("\n".join(names) + "\n\n")
    for form, first in (("py", b"x.png"), ("bin", b"data_batch_1.bin/train/0")):
        built = build(tmp_path / form)
        assert built.result.splits == {"train": 4, "test": 1} and np.array_equal(built.pixels, COLOUR)
        assert built.column("image/class/text") == [[names[label].encode()] for label in LABELS]
        assert built.column("image/filename")[0] == [first]


@pytest.mark.parametrize("form", ["train", "train.bin"])
def test_cifar_100_has_fine_and_coarse_labels(build, tmp_path, form):
    batch = {"data": PLANES, "fine_labels": (LABELS + 50).tolist(), "coarse_labels": LABELS.tolist()}
    binary = np.column_stack([LABELS, LABELS + 50, PLANES]).tobytes()
    (tmp_path / form).write_bytes(binary if "." in form else pickle.dumps(batch, 2))
    built = build(tmp_path)
    assert np.array_equal(built.pixels, COLOUR) and built.labels == [52, 50, 51, 51, 52]
    assert built.column("coarse_label") == LABELS[:, None].tolist()
    assert build(tmp_path, columns="coarse_label=label").labels == LABELS.tolist()


def test_other_arrays_keep_their_values_and_shape(build, tmp_path):
    ids, pictures = np.array([2**63 - 1, 2**63, 1, 2, 3], np.uint64), GREY.astype(">f8") / 256
    np.savez(tmp_path / "a.npz", x=pictures, ids=ids, mean=np.zeros(2), notes=np.array([{}] * 5))
    built = build(tmp_path / "a.npz")
    assert built.column("ids") == [[2**63 - 1], [1], [2], [3]]
    assert built.column("x") == pictures[[0, 2, 3, 4]].reshape(4, -1).tolist()
    assert built.rejects == [("a.npz/1", "ids holds a number too large for int64")]
    assert all(text in built.warnings for text in ("mean (2 float64)", "notes (5 objects)", "Rounded to float32"))
    shown = studio_json("show", built.result.folder, "--record", 0)["images"]
    assert [(each["key"], each["width"], each["height"]) for each in shown] == [("x", 28, 28)]


def test_fractions_are_not_made_into_classes(build, tmp_path):
    np.savez(tmp_path / "a.npz", images=GREY, y=LABELS / 2)
    built = build(tmp_path / "a.npz")
    assert built.labels == [None] * 5 and built.column("y") == [[1], [0], [0.5], [0.5], [1]]


def test_workers_unpack_for_themselves_and_write_the_same_bytes(tf, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", images=GREY, labels=LABELS)
    here = Built(tf, "arrays", tmp_path / "a.npz", tmp_path / "here", shuffle=True).result.files
    there = studio_json("build", "arrays", tmp_path / "a.npz", "-o", tmp_path / "there", "--workers", 1)
    assert (tmp_path / "there" / here[0].name).read_bytes() == here[0].read_bytes() and there["written"] == 5


class NotData:
    def __reduce__(self):
        return print, ("ran",)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a-images-idx3-ubyte": idx(GREY)[:-1]}, "cut short"),
        ({"a-images-idx3-ubyte.gz": gzip.compress(idx(GREY))[:-20]}, "damaged"),
        ({"a-images-idx3-ubyte.gz": gzip.compress(idx(GREY))[:-8] + bytes(8)}, "damaged"),
        ({"images-idx3-ubyte": idx(GREY), "labels-idx1-ubyte": idx(LABELS[:2])}, "labels has 2 rows, and images has 5"),
        ({"data_batch_1.bin": bytes(3000)}, "cut short"),
        ({"data_batch_1": pickle.dumps({"data": NotData()})}, "is not run"),
        ({"a.npz": b"PK\x03\x04 and no more"}, "damaged"),
        ({"a.npy": b""}, "is not a .npy"),
    ],
)
def test_bad_files_are_refused_with_the_cause(build, tmp_path, files, message):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(StudioError, match=message):
        build(tmp_path)
