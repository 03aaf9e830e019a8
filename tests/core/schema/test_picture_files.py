"""Records that name their pictures by a path."""

import json
import os

import pytest

from support.catalog import found_in, health_of
from support.cli import studio, studio_json
from support.data import write_records
from support.scenes import put_mask, put_picture
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.guess.paths import names_pictures
from tfrecord_studio.core.schema.schema import Schema
from tfrecord_studio.core.storage import image_index

pytestmark = pytest.mark.usefixtures("no_worker_processes")
AS_PATHS = {"file": {"role": "image", "storage": "path"}}
BOX = {f"image/object/bbox/{name}": [at] for name, at in {"xmin": 0.25, "ymin": 0.5, "xmax": 0.5, "ymax": 1.0}.items()}


def opened(*paths, overrides=None):
    dataset = Dataset.open(paths)
    dataset.index(Job())
    schema = Schema.of(dataset, overrides=overrides or {})
    samples = [schema.content_of(dataset.read(number)).sample for number in range(len(dataset))]
    return {each.key: each for each in schema.specs}, samples


def widths(folder, *paths, overrides=None):
    file = write_records(folder / "a.tfrecord", [{"file": each} for each in paths])
    return [each.images[0].width if each.images else None for each in opened(file, overrides=overrides)[1]]


def link(path, target):
    try:
        path.symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("links cannot be made here")


@pytest.mark.parametrize(
    "path",
    [
        "/home/ann/set/imgs/My cat.jpg",
        "C:\\Users\\ann\\imgs\\My cat.jpg",
        "gs://bucket/imgs/My cat.jpg",
        "https://example.invalid/imgs/My%20cat.jpg?size=2",
        "../imgs/./My cat.jpg",
        "My cat.jpg",
        "IMGS/MY CAT.JPG\n",
        "imgs/My cat",
    ],
)
def test_a_path_is_matched_by_its_end(tmp_path, path):
    put_picture(tmp_path / "deep/imgs/My cat.jpg", 40)
    (sample,) = opened(write_records(tmp_path / "a.tfrecord", [{"file": path}]))[1]
    assert ([each.width for each in sample.images], sample.name) == ([40], path)


def test_the_longest_end_wins_and_none_is_borrowed(tmp_path):
    for width, name in enumerate(["1.png", "x/a/img/1.png", "x/b/img/1.png", "x/b/img/2.png"], 20):
        put_picture(tmp_path / name, width)
    paths = ["/far/a/img/1.png", "/far/b/img/1.png", "1.png", "/far/a/img/2.png"]
    assert widths(tmp_path, *paths) == [21, 22, 20, None]


def test_a_picture_of_another_split_is_not_borrowed(tmp_path):
    put_picture(tmp_path / "train/cat/0.png", 20)
    assert widths(tmp_path, "/far/pets/val/cat/0.png", "/far/pets/training/cat/0.png") == [None, 20]


def test_equally_good_files_are_no_match_unless_they_are_copies(tmp_path):
    for name, width in {"a/1.png": 20, "b/1.png": 21, "a/2.png": 22, "b/2.png": 22}.items():
        put_picture(tmp_path / name, width)
    assert widths(tmp_path, "/far/1.png", "/far/2.png") == [None, 22]
    assert "could be" in opened(tmp_path)[1][0].problems["file"]


def test_different_paths_do_not_share_a_file(tmp_path):
    put_picture(tmp_path / "1.png")
    assert widths(tmp_path, "cats/1.png", "dogs/1.png") == [None, None]


def test_no_file_outside_the_folders_is_opened(tmp_path):
    secret, data = put_picture(tmp_path / "data-private/secret.png"), tmp_path / "data"
    put_picture(data / "own.png", 20)
    link(data / "link.png", secret)
    link(data / "way", secret.parent)
    link(data / "alias.png", data / "own.png")
    paths = [str(secret), secret.as_uri(), "../data-private/secret.png", "..\\data-private\\secret.png", "link.png"]
    paths += ["way/secret.png", "way/../data-private/secret.png", "way/secret", "a\0b.png", "..", "x" * 900 + ".png"]
    paths += [f"/{secret.as_posix()}", "\\" + str(secret).replace("/", "\\"), f"\\\\?\\{secret}"]
    assert widths(data, "alias.png", *paths, overrides=AS_PATHS) == [20] + [None] * len(paths)


def test_a_manifest_cannot_choose_the_folder(tmp_path):
    secret = put_picture(tmp_path / "private/secret.png")
    studio(
        "export",
        write_records(tmp_path / "in/a.tfrecord", [{"file": "secret.png"}]),
        "--to",
        "tfrecord",
        "-o",
        tmp_path / "copy",
    )
    manifest = json.loads((tmp_path / "copy/manifest.json").read_text())
    manifest["readings"] = {"file": AS_PATHS["file"] | {"picture_folder": str(secret.parent)}}
    (tmp_path / "copy/manifest.json").write_text(json.dumps(manifest))
    assert "was not found" in opened(tmp_path / "copy")[1][0].problems["file"]


def test_what_lies_between_two_files_is_not_searched(tmp_path):
    put_picture(tmp_path / "c/1.png")
    files = [write_records(tmp_path / name / "a.tfrecord", [{"file": "c/1.png"}]) for name in "ab"]
    assert not opened(*files)[1][0].images
    assert opened(tmp_path)[1][0].images


def test_the_home_folder_is_not_walked(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    put_picture(tmp_path / "imgs/1.png", 20)
    put_picture(tmp_path / "holiday/2.png")
    assert widths(tmp_path, "/far/imgs/1.png", "2.png") == [20, None]


def test_files_beyond_the_listing_are_found_by_their_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(image_index, "MOST_ENTRIES", 4)
    for number in range(6):
        put_picture(tmp_path / f"set/train/cats/{number}.png", 20 + number)
    assert widths(tmp_path, *(f"/far/train/cats/{number}.png" for number in range(6))) == list(range(20, 26))


def test_pictures_that_are_not_found_are_said_to_be_and_a_folder_can_be_picked(tmp_path):
    put_picture(tmp_path / "photos/1.png")
    file = write_records(tmp_path / "data/a.tfrecord", [{"filename": "/far/1.png", "caption": "a cat"}])
    specs, (sample,) = opened(file)
    assert (specs["filename"].role, sample.images, sample.problems) == ("name", (), {})
    assert "names pictures" in specs["filename"].reason
    dataset = Dataset.open([file])
    dataset.index(Job())
    probe = Schema.of(dataset).probe([parse(dataset.read(0).payload)])
    assert [key for key in specs if names_pictures(probe, key)] == ["filename"]
    assert opened(file, overrides={"filename": {"picture_folder": str(tmp_path / "photos")}})[1][0].images


def test_a_picture_of_its_own_and_an_override_both_win(tmp_path):
    own = put_picture(tmp_path / "1.png").read_bytes()
    file = write_records(tmp_path / "a.tfrecord", [{"file": "1.png", "data": own}])
    assert [each.key for each in opened(file)[1][0].images] == ["data"]
    assert widths(tmp_path, "1.png", overrides={"file": {"role": "text"}}) == [None]


def test_masks_and_frames(tmp_path):
    put_mask(tmp_path / "masks/1.png")
    for name in ("images/1.png", "images/2.png"):
        put_picture(tmp_path / name)
    record = {"image_path": "/far/images/1.png", "label": "/far/masks/1.png", "image_name": "1.png"}
    (sample,) = opened(write_records(tmp_path / "a.tfrecord", [record]))[1]
    assert [each.key for each in (*sample.images, sample.masks[0].picture)] == ["image_path", "label"]
    (sample,) = opened(write_records(tmp_path / "b.tfrecord", [{"frames": ["images/1.png", "images/2.png"]}]))[1]
    assert [each.frame for each in sample.images] == [0, 1]


@pytest.mark.parametrize(
    "keys", [{"image/filename": "1.png"}, {"image/filename": "1.png", "image/encoded": b""}, {"image/encoded": "1.png"}]
)
def test_the_detection_keys_without_the_picture(tmp_path, keys):
    put_picture(tmp_path / "images/1.png")
    file = write_records(tmp_path / "a.tfrecord", [keys | BOX | {"image/width": 32, "image/height": 24}])
    (sample,) = opened(file)[1]
    assert (sample.boxes[0].xyxy, sample.boxes[0].image) == ((8, 12, 16, 24), sample.images[0].key)
    assert found_in(file) == []


def test_check_follows_the_files(tmp_path):
    file = write_records(
        tmp_path / "a.tfrecord", [{"file": f"/far/{n}.png", "width": 32, "height": 24} for n in range(3)]
    )
    put_picture(tmp_path / "0.png")
    assert found_in(file) == [("bad-image", 1), ("bad-image", 2)]
    assert "/far/1.png was not found" in next(iter(health_of(file).findings)).message
    put_picture(tmp_path / "more/1.png", seed=1)
    assert found_in(file) == [("bad-image", 2)]
    put_picture(tmp_path / "more/1.png", width=30, seed=1)
    assert sorted(found_in(file)) == [("bad-image", 2), ("size-mismatch", 1)]


def test_exports_take_the_files_and_copies_say_that_they_do_not(tmp_path):
    picture = put_picture(tmp_path / "data/images/1.png")
    file = write_records(tmp_path / "data/a.tfrecord", [{"image/filename": "C:\\far\\1.png"} | BOX])
    for kind in ("images", "coco"):
        assert studio("export", file, "--to", kind, "-o", tmp_path / kind).status == 0
        assert next((tmp_path / kind).rglob("1.png")).read_bytes() == picture.read_bytes()
    coco = json.loads(next((tmp_path / "coco").rglob("*.json")).read_text())
    assert coco["annotations"][0]["bbox"] == [8, 12, 8, 12]
    outcome = studio("export", file, "--to", "tfrecord", "-o", tmp_path / "copy")
    assert "were not copied" in outcome.out + outcome.err


def test_fpenet(corpus):
    images = studio_json("show", corpus / "cases/strangers/face-tao-fpenet")["images"]
    assert [(each["key"], each["width"], each["height"]) for each in images] == [("train/image_frame_name", 1280, 800)]
