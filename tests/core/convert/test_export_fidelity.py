"""What an export could change without anyone noticing."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from support.catalog import BOX, detected, picture
from support.cli import studio, studio_json
from support.conversions import recordio_labels
from support.data import photo, write_records


def float_images(path, highs):
    pictures = [photo(16, 12, seed).astype(np.float32) / 255 * high for seed, high in enumerate(highs)]
    for each in pictures:
        each[0, 0] = 0.25
    return write_records(path, [{"image": each.tobytes(), "height": 12, "width": 16, "depth": 3} for each in pictures])


def first_levels(files):
    return {int(cv2.imread(file)[0, 0, 0]) for file in files}


def test_one_value_has_one_grey_level_in_all_pictures(tmp_path):
    path = float_images(tmp_path / "a.tfrecord", [0.4, 1, 3, 9])
    outcome = studio("export", path, "--to", "images", "-o", tmp_path / "out", "--json")
    assert len(first_levels(json.loads(outcome.out)["files"])) == 1 and '"levels"' in outcome.err
    (told := tmp_path / "o.json").write_text(json.dumps({"version": 1, "features": {"image": {"levels": [0, 0.5]}}}))
    files = studio_json("export", path, "--to", "images", "-o", tmp_path / "set", "--overrides", told)["files"]
    assert first_levels(files) == {128}
    studio_json("export", path, "-o", tmp_path / "copy", "--overrides", told)
    assert json.loads((tmp_path / "copy" / "manifest.json").read_text())["version"] == 2
    files = studio_json("export", tmp_path / "copy", "--to", "images", "-o", tmp_path / "again")["files"]
    assert first_levels(files) == {128}


def test_the_corpus_cases(corpus, tmp_path):
    cases = corpus / "cases" / "export"
    files = studio_json("export", cases / "float-images.tfrecord", "--to", "images", "-o", tmp_path / "out")["files"]
    assert len(first_levels(files)) == 1
    original = cases / "meanings" / "a.tfrecord", "--overrides", cases / "meanings" / "overrides.json"
    studio_json("export", *original, "-o", tmp_path / "copy")
    before, after = studio_json("show", *original), studio_json("show", tmp_path / "copy")
    assert before["skeletons"] and (after["skeletons"], after["labels"]) == (before["skeletons"], before["labels"])


def coco_of(tmp_path, records):
    path = write_records(tmp_path / "a.tfrecord", records)
    outcome = studio("export", path, "--to", "coco", "-o", tmp_path / "out", "--json")
    return json.loads(Path(json.loads(outcome.out)["files"][0]).read_text()), outcome.err


@pytest.mark.parametrize(
    ("stored", "expected"),
    [([139, 0, 2**40], [139, 0, 2**40]), (["a.jpg", "1", "b.jpg", "2"], [3, 1, 4, 2]), (["7", "007"], [7, 1])],
)
def test_coco_keeps_ids_that_are_numbers(tmp_path, stored, expected):
    document, said = coco_of(tmp_path, [detected(n) | {"image/source_id": each} for n, each in enumerate(stored)])
    assert [each["id"] for each in document["images"]] == expected
    assert [each["image_id"] for each in document["annotations"][::2]] == expected
    assert ("were given a new id" in said) == ("007" in stored)


IN_PIXELS = {BOX + "xmin": [4.0, 20], BOX + "ymin": [0.0, 12], BOX + "xmax": [16.0, 40], BOX + "ymax": [18.0, 27]}


def test_boxes_in_pixels_are_not_multiplied_by_the_size_again(tmp_path):
    document, said = coco_of(tmp_path, [detected(0) | IN_PIXELS, detected(1)])
    boxes = [each["bbox"] for each in document["annotations"]]
    assert np.allclose(boxes, [[4, 0, 12, 18], [20, 12, 20, 15]] * 2, atol=0.01) and "in pixels" in said
    assert studio_json("show", tmp_path / "a.tfrecord")["boxes"][0]["xyxy"] == [4, 0, 16, 18]


def test_a_loader_resizes_boxes_in_pixels_as_pixels(tmp_path, tf):
    path = write_records(tmp_path / "a.tfrecord", [detected(n) | IN_PIXELS for n in range(3)])
    outcome, module = studio("loader", path, "--for", "tensorflow", "--size", "80x60"), {}
    exec(outcome.out, module)
    record = next(iter(module["make_dataset"]()))
    assert "in pixels" in outcome.err
    assert np.allclose(np.ravel(record[BOX + "xmax"]), [32, 80])


def test_text_labels_get_the_same_numbers_in_every_split(tmp_path):
    splits = {"train": ["dog", "emu", "cat", "dog"], "val": ["emu", "dog"]}
    for split, names in splits.items():
        write_records(
            tmp_path / "in" / f"{split}.tfrecord", [picture(n) | {"label": name} for n, name in enumerate(names)]
        )
    for split, expected in (("train", [1, 2, 0, 1]), ("val", [2, 1])):
        result = studio_json(
            "export", tmp_path / "in" / f"{split}.tfrecord", "--to", "recordio", "-o", tmp_path / split
        )
        assert recordio_labels(result["files"]) == expected


def test_array_labels_get_a_word_about_insightface(tmp_path):
    for name, make, told in (("boxes", detected, True), ("classes", lambda n: picture(n) | {"label": n}, False)):
        path = write_records(tmp_path / name / "a.tfrecord", [make(n) for n in range(3)])
        assert ("InsightFace" in studio("export", path, "--to", "recordio", "-o", tmp_path / f"{name}-out").err) == told
