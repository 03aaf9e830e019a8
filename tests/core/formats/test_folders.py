"""Every source lists folders by the same rule."""

import errno
import os
import shutil

import numpy as np
import pytest

from support.annotations import coco, put, voc_xml
from support.conversions import write_insightface
from support.data import write_records
from support.hub import write_parquet
from support.pose_sources import lsp_person, mpii_person, write_labels, write_lsp
from support.surreal import clip
from support.videos import write_video
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.errors import Cancelled
from tfrecord_studio.core.formats.registry import SOURCES, recognise
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job

# These two take files from one folder, and do not go through those below it.
WALKING = [kind for kind in SOURCES if kind not in ("csv", "recordio")]


def write_source(kind, root):
    """Gives a folder whose files are read."""
    match kind:
        case "images":
            put(root / "cat/a.jpg")
            return put(root / "dog/a.jpg").parent
        case "pairs":
            put(root / "input/a.jpg")
            return put(root / "target/a.jpg").parent
        case "masks":
            put(root / "images/a.jpg")
            return put(root / "masks/a.png", np.eye(50, 100, dtype=np.uint8)).parent
        case "coco":
            put(root / "images/a.jpg")
            boxes = {"a.jpg": [{"category_id": 1, "bbox": [1, 1, 9, 9]}]}
            return put(root / "annotations/all.json", coco(boxes, [{"id": 1, "name": "cat"}])).parent
        case "mpii":
            put(root / "images/a.jpg")
            return put(root / "annot/train.json", [mpii_person()]).parent
        case "lsp":
            put(root / "lsp/images/im0001.jpg")
            write_lsp(root / "lsp", [lsp_person(1)])
            return root / "lsp"
        case "deeplabcut":
            folder = put(root / "labeled-data/run/a.png").parent
            return write_labels(folder, [("labeled-data/run/a.png", 1, 2, 3, 4, 5, 6)]).parent
        case "voc":
            put(root / "images/a.jpg")
            return put(root / "annotations/a.xml", voc_xml("a.jpg", [("cat", 1, 1, 9, 9)])).parent
        case "captions":
            put(root / "images/a.jpg")
            return put(root / "texts/a.txt", "a cat on a mat").parent
        case "labelme":
            put(root / "images/a.jpg")
            return put(root / "annotations/a.json", {"shapes": [], "imagePath": "../images/a.jpg"}).parent
        case "cvat":
            put(root / "images/a.jpg")
            return put(root / "annotations/all.xml", '<annotations><image name="a.jpg"/></annotations>').parent
        case "yolo":
            put(root / "images/a.jpg")
            return put(root / "labels/a.txt", "0 .5 .5 .2 .2").parent
        case "videos":
            write_video(root / "run/a.mp4", 1)
            return write_video(root / "walk/a.mp4", 1).parent
        case "surreal":
            return clip(root, frames=1).parent
        case "arrays":
            (root / "train").mkdir(parents=True)
            np.save(root / "train/x.npy", np.zeros((2, 8, 8), np.uint8))
            return root / "train"
        case "csv":
            return put(root / "tables/train.csv", "a,b\n1,2\n").parent
        case "jsonl":
            return put(root / "tables/train.jsonl", '{"a": 1}\n').parent
        case "parquet":
            return write_parquet(root / "data/train.parquet", a=[1]).parent
    write_insightface(root / "faces")
    return root / "faces"


def seen(kind, root):
    found = scan_source(make_recipe(kind, root), Job())
    items = [(item.name, item.split, item.label, item.size) for item in found.items]
    return recognise(root), items, found.classes, found.specs, list(found.rejects), list(found.warnings)


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=True)
    except OSError:
        pytest.skip("this account cannot make links")


def lock(folder, monkeypatch):
    """Permissions do not hold root back, and Windows has others."""
    scandir = os.scandir

    def refusing(path):
        if str(path) == str(folder):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return scandir(path)

    folder.mkdir()
    monkeypatch.setattr(os, "scandir", refusing)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "source"


@pytest.mark.parametrize("kind", SOURCES)
def test_litter_changes_nothing(root, tmp_path, kind):
    inner = write_source(kind, root)
    clean, copy = seen(kind, root), shutil.copytree(inner, tmp_path / "copy")
    for folder in (root, inner):
        for name in ("@eaDir", "__MACOSX", ".ipynb_checkpoints"):
            shutil.copytree(copy, folder / name)
        for name in ("Thumbs.db", "desktop.ini", ".DS_Store", *(f"._{file.name}" for file in copy.iterdir())):
            put(folder / name, "litter")
    assert seen(kind, root) == clean and clean[0] == kind


@pytest.mark.parametrize("kind", SOURCES)
def test_links_are_followed_but_not_in_circles(root, tmp_path, kind):
    inner = write_source(kind, root)
    plain = seen(kind, root)
    link(inner, inner.rename(tmp_path / "elsewhere"))
    link(inner / "again", inner)
    link(root / "again", root)
    assert seen(kind, root) == plain


@pytest.mark.parametrize("kind", WALKING)
def test_a_folder_that_cannot_be_read_is_on_the_bad_list(root, monkeypatch, kind):
    locked = write_source(kind, root) / "locked"
    items = seen(kind, root)[1]
    lock(locked, monkeypatch)
    _, after, _, _, rejects, _ = seen(kind, root)
    assert after == items and [(each.source, each.reason) for each in rejects] == [(str(locked), "Permission denied")]


@pytest.mark.parametrize("kind", WALKING)
def test_listing_can_be_cancelled(root, kind):
    write_source(kind, root)
    stages = []
    job = Job(lambda update: (stages.append(update.progress.stage), job.cancel()))
    with pytest.raises(Cancelled):
        scan_source(make_recipe(kind, root), job)
    assert len(stages) == 1 and stages[0].startswith("Listing")


def test_record_files_are_listed_by_the_same_rule(root, monkeypatch):
    for name in ("a/10", "a/9", "@eaDir/9", "__MACOSX/9", "a/._9"):
        write_records(root / f"{name}.tfrecord", [b"a"])
    for path in (root / "*", root / "**" / "*.tfrecord"):
        assert [shard.file.path.stem for shard in Dataset.open([path]).shards] == ["9", "10"]
    assert len(Dataset.open([root / "@eaDir" / "*"]).shards) == 1
    link(root / "a/again", root)
    lock(root / "locked", monkeypatch)
    dataset = Dataset.open([root])
    assert [shard.file.path for shard in dataset.shards] == [root / "a/9.tfrecord", root / "a/10.tfrecord"]
    (warning,) = dataset.warnings()
    assert f"{root / 'locked'}: Permission denied" in warning
