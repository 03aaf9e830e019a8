"""Every file that a source reads is watched for changes, and its text is read in the chosen encoding."""

import os
import pickle

import numpy as np
import pytest

from support.annotations import contents_of, put, voc_xml
from support.cli import studio
from support.conversions import face, packed, write_rec
from support.data import photo
from support.videos import write_video
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.errors import FileChangedError
from tfrecord_studio.core.run.jobs import Job

NAME = "кошка"
ROW = "0 .5 .5 .2 .2"
MASK = np.eye(50, 100, dtype=np.uint8)
# The source, and its files. Each of them is needed.
TREES = {
    "images": ("", {"cat/a.jpg": None}),
    "coco": (
        "",
        {
            "a.jpg": None,
            "a.json": '{"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": [{"image_id": 1, "category_id": 1,'
            f' "bbox": [1, 2, 3, 4]}}], "categories": [{{"id": 1, "name": "{NAME}"}}]}}',
        },
    ),
    "voc": (
        "",
        {"JPEG/a.jpg": None, "Annotations/a.xml": voc_xml("a.jpg", [(NAME, 1, 2, 3, 4)]), "ImageSets/val.txt": "a"},
    ),
    "yolo": ("", {"a.jpg": None, "a.txt": ROW, "obj.names": NAME, "train.txt": "a.jpg"}),
    "yolo names above": ("train", {"train/a.jpg": None, "train/a.txt": ROW, "classes.txt": NAME}),
    "yolo yaml above": ("train", {"train/a.jpg": None, "train/a.txt": ROW, "data.yaml": f"names: [{NAME}]"}),
    "yolo list outside": (
        "data.yaml",
        {
            "set/a.jpg": None,
            "set/a.txt": ROW,
            "first.txt": "a.jpg",
            "data.yaml": f"path: set\ntrain: first.txt\nnames: [{NAME}]",
        },
    ),
    "masks": ("", {"images/a.jpg": None, "masks/a.png": MASK, "classes.txt": f"void\n{NAME}"}),
    "csv": ("", {"a.jpg": None, "train.csv": f"file,label\na.jpg,{NAME}", "other.csv": "x,y,z\n1,2,3"}),
    "csv boxes": ("", {"a.jpg": None, "a.csv": f"file,label,xmin,ymin,xmax,ymax\na.jpg,{NAME},1,2,3,4"}),
    "pairs": ("", {"input/a.jpg": None, "target/a.jpg": None, "masks/a.png": MASK}),
    "recordio": ("", {"a.rec": lambda path: write_rec(path, [packed(0, 0, face(1))]), "property": "1,16,16"}),
    "arrays": (
        "",
        {
            "x.npy": lambda path: np.save(path, np.zeros((1, 8, 8), np.uint8)),
            "y.npy": lambda path: np.save(path, [NAME.encode("cp1251")]),
        },
    ),
    "arrays cifar": ("", {"data_batch_1.bin": bytes(3073), "batches.meta.txt": NAME}),
    "arrays cifar pickled": (
        "",
        {"data_batch_1.bin": bytes(3073), "batches.meta": pickle.dumps({b"label_names": [NAME.encode("cp1251")]})},
    ),
    "videos": (
        "clips.txt",
        {
            "a.mp4": lambda path: write_video(path, [photo(64, 48)] * 2),
            "a.npy": lambda path: np.save(path, np.random.default_rng(0).uniform(5, 40, (2, 17, 2))),
            "clips.txt": f"a.mp4 {NAME}",
        },
    ),
}


def write_tree(root, case):
    source, files = TREES[case]
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(path)
        elif isinstance(content, str | bytes):
            path.write_bytes(content if isinstance(content, bytes) else content.encode("cp1251"))
        else:
            put(path, content)
    return make_recipe(case.split()[0], root / source, {"text_encoding": "cp1251"})


def touch(path):
    later = path.stat().st_mtime_ns + 10**10
    os.utime(path, ns=(later, later))


@pytest.mark.parametrize("case", TREES)
def test_a_change_to_any_file_is_noticed(root, case):
    recipe = write_tree(root, case)
    for path in filter(os.path.isfile, root.rglob("*")):
        stamp = scan_source(recipe, Job()).stamp
        stamp.check_unchanged(Job())
        touch(path)
        with pytest.raises(FileChangedError, match=path.name):
            stamp.check_unchanged(Job())


@pytest.mark.parametrize(("case", "name"), [("voc", "Annotations/a.xml"), ("coco", "a.json"), ("csv boxes", "a.csv")])
def test_so_is_one_between_reading_it_and_the_end_of_the_scan(root, monkeypatch, case, name):
    monkeypatch.setattr(Job, "begin", lambda _, stage, *rest, **named: stage == "Planning" and touch(root / name))
    stamp = scan_source(write_tree(root, case), Job()).stamp
    with pytest.raises(FileChangedError, match=os.path.basename(name)):
        stamp.check_unchanged(Job())


@pytest.mark.parametrize("case", [case for case in TREES if case not in ("images", "pairs", "recordio")])
def test_the_chosen_encoding_applies(root, case):
    inventory = scan_source(write_tree(root, case), Job())
    assert NAME in inventory.classes.values() and not any("was read as" in each for each in inventory.warnings)


def test_it_applies_in_workers(root, tmp_path):
    root.mkdir()
    np.savez(root / "a.npz", word=[NAME.encode("cp1251")])
    assert studio("build", "arrays", root, "-o", tmp_path / "out", "--text-encoding", "cp1251").status == 0
    assert list(map(bytes, contents_of(tmp_path / "out")[0].example.features["word"].blobs)) == [NAME.encode()]


def test_classes_in_an_array_are_not_merged_for_want_of_an_encoding(root):
    root.mkdir()
    names = ["고양이", "강아지"]
    np.savez(root / "a.npz", x=np.zeros((2, 8, 8), np.uint8), y=[name.encode("cp949") for name in names])
    inventory = scan_source(make_recipe("arrays", root), Job())
    assert set(inventory.classes.values()) == set(names) and "--text-encoding" in inventory.warnings[-1]


def test_an_encoding_that_does_not_exist_is_refused(root, tmp_path):
    put(root / "a.jpg")
    outcome = studio("build", "images", root, "-o", tmp_path / "out", "--text-encoding", "gkb")
    assert outcome.status == 2 and "no text encoding called 'gkb'" in outcome.err
