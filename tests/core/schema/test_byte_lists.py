"""Pictures and masks that are stored one byte to a list entry."""

import numpy as np
import pytest
from PIL import Image

from support.catalog import catalog_of, found_in
from support.cli import studio, studio_json
from support.data import example, photo, write_records
from support.scenes import byte_list, scene, scene_record
from tfrecord_studio.core.catalog.columns import read_columns
from tfrecord_studio.core.catalog.sql import aggregates
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.records.record_set import RecordSet
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

pytestmark = pytest.mark.usefixtures("no_worker_processes")


def shown(records, overrides=None):
    payloads = [example(each) for each in records]
    schema = Schema([parse(each) for each in payloads], overrides=overrides)
    return [schema.content(each).sample for each in payloads]


@pytest.mark.parametrize(
    ("size", "last", "count"),
    [
        ((35, 35, 3, 4), False, 1),
        ((64, 64, 1, 4), True, 3),
        ((64, 64, 1, 3), True, 1),
        ((64, 64, 3, 6), True, 3),
        ((64, 64, 3, 7), False, 2),
        ((60, 80, 3, 11), False, 2),
        ((48, 30, 1, 5), False, 3),
    ],
)
def test_scenes_come_back_pixel_for_pixel(size, last, count):
    scenes = [scene(seed, *size) for seed in range(count)]
    for sample, (image, masks) in zip(shown(scene_record(*each, last) for each in scenes), scenes, strict=True):
        np.testing.assert_array_equal(sample.images[0].array, image)
        np.testing.assert_array_equal([each.picture.array[..., 0] for each in sample.masks], masks)
        assert [each.instance for each in sample.masks] == list(range(size[3]))


def test_a_stated_size_and_a_mask_of_classes():
    classes = scene(0, 20, 30, 3, 5)[1].argmax(0)
    record = {"image_raw": byte_list(photo(30, 20)), "height": 20, "width": 30, "depth": 3, "seg": byte_list(classes)}
    (sample,) = shown([record])
    np.testing.assert_array_equal(sample.images[0].array, photo(30, 20))
    np.testing.assert_array_equal(sample.masks[0].picture.array[..., 0], classes)


def test_characters_and_noise_are_no_picture():
    text = ("the quick brown fox jumps over é " * 32).encode()
    noise = np.random.default_rng(0).integers(0, 256, 1024)
    (sample,) = shown([{"image_text": byte_list(list(text + bytes(64))), "code": byte_list(noise)}])
    assert not sample.images
    assert list(sample.arrays) == ["code"]
    np.testing.assert_array_equal(sample.arrays["code"], noise)


def test_an_override_gives_the_shape():
    noise = np.random.default_rng(0).integers(0, 2, (8, 12, 2))
    fields = {"role": "mask", "shape": [8, 12, 2], "instances": True, "objects_last": True}
    (sample,) = shown([{"a": byte_list(noise)}], {"a": fields})
    np.testing.assert_array_equal(sample.masks[1].picture.array[..., 0], noise[..., 1])


def test_checks_statistics_and_exports(tmp_path):
    scenes = [scene(seed, 24, 32, 3, 5) for seed in range(6)]
    records = [scene_record(*each) for each in scenes]
    records[4]["image"] = records[4]["image"][:-3]
    path = write_records(tmp_path / "data" / "a.tfrecord", records)
    assert ("size-mismatch", 4) in found_in(path)
    assert {number for _, number in found_in(path)} == {4}
    catalog = catalog_of(path)
    with catalog.connect(Job()) as database:
        assert aggregates(database, ["max(width)", "count(height)"]) == [32, 5]
    studio("export", path, "--to", "images", "-o", tmp_path / "out")
    np.testing.assert_array_equal(Image.open(next((tmp_path / "out").rglob("000001.png"))), scenes[1][0])


def test_the_scan_counts_long_lists_beside_other_values(tmp_path):
    lists = [byte_list(np.arange(900) % 256), [b"abc", b""], [b"a"] * 899 + [b"four"], [b"\n"] * 600]
    dataset = Dataset.open([write_records(tmp_path / "a.tfrecord", [{"a": each} for each in lists])])
    dataset.index(Job())
    (block,) = RecordSet.of(dataset, range(4)).blocks([], lambda: None)
    (column,) = (parsed := read_columns(block, 9)).columns
    assert column.lengths.tolist() == [900, 2, 900, 600]
    assert [bytes(parsed.data[start:end]) for start, end in column.values] == [blob for each in lists for blob in each]


def test_tetrominoes(corpus):
    sample = studio_json("show", corpus / "cases/strangers/seg-tetrominoes")
    assert [(each["width"], each["height"], each["channels"]) for each in sample["images"]] == [(35, 35, 3)]
    assert len(sample["masks"]) == 4
