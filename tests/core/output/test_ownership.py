"""--overwrite replaces only what we wrote."""

import json

import pytest

from support.annotations import coco, put
from support.cli import studio, studio_json
from support.data import write_records

pytestmark = pytest.mark.usefixtures("no_worker_processes")


@pytest.fixture
def photos(tmp_path):
    for name in ("cat", "dog"):
        put(tmp_path / "photos" / name / "a.jpg")
    return tmp_path / "photos"


@pytest.fixture
def boxes(tmp_path):
    put(tmp_path / "boxes" / "a.jpg")
    annotations = coco({"a.jpg": [{"category_id": 1, "bbox": [1, 2, 30, 20]}]}, [{"id": 1, "name": "ant"}])
    put(tmp_path / "boxes" / "a.json", annotations)
    return tmp_path / "boxes"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_list_of_classes_that_is_not_ours_stays(tmp_path, photos):
    put(tmp_path / "out" / "labels.txt", "my own\nclasses\n")
    before = contents(tmp_path / "out")
    outcome = studio("build", "images", photos, "-o", tmp_path / "out", "--overwrite")
    assert outcome.status == 2 and "labels.txt" in outcome.err and contents(tmp_path / "out") == before


def test_one_of_ours_that_was_edited_stays_too(tmp_path, photos):
    studio_json("build", "images", photos, "-o", tmp_path / "out")
    put(tmp_path / "out" / "labels.txt", "Cat\nDog\n")
    before = contents(tmp_path / "out")
    assert studio("build", "images", photos, "-o", tmp_path / "out", "--overwrite").status == 2
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("as_released", [False, True])
def test_the_last_build_s_label_map_goes_and_other_files_stay(tmp_path, photos, boxes, as_released):
    out = tmp_path / "out"
    studio_json("build", "coco", boxes, "-o", out)
    if as_released:
        manifest = json.loads((out / "manifest.json").read_text())
        put(out / "manifest.json", {key: value for key, value in manifest.items() if key != "files"})
    put(out / "notes.txt", "mine")
    assert (out / "label_map.pbtxt").exists()
    studio_json("build", "images", photos, "-o", out, "--overwrite")
    assert not (out / "label_map.pbtxt").exists() and (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("manifest", [None, '{"format": "tfrecord-studio", '])
def test_old_shards_that_no_manifest_lists_are_named_and_refused(tmp_path, photos, manifest):
    write_records(tmp_path / "out" / "train-00003-of-00004.tfrecord", [{"n": 1}])
    if manifest:
        put(tmp_path / "out" / "manifest.json", manifest)
    before = contents(tmp_path / "out")
    outcome = studio("build", "images", photos, "-o", tmp_path / "out", "--overwrite")
    assert outcome.status == 2 and "train-00003-of-00004.tfrecord" in outcome.err
    assert contents(tmp_path / "out") == before
