import json

import numpy as np
import pytest

from support.catalog import health_of
from support.cli import studio, studio_json
from support.data import image_file, photo, write_records
from tfrecord_studio.core.catalog.scan import scan
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

pytestmark = pytest.mark.usefixtures("no_worker_processes")
MEANING = "images", "masks", "boxes", "skeletons", "labels", "arrays", "problems"


def jpeg(seed):
    return image_file(photo(64, 48, seed))


def posed(seed):
    points = np.random.default_rng(seed).uniform((4, 4), (60, 44), (17, 2))
    return {"image": jpeg(seed), "keypoints": points.ravel()}


def classed(seed):
    return {"image": jpeg(100 + seed), "label": seed % 3}


def segmented(seed):
    mask = np.zeros((32, 40), np.uint8)
    mask[8 + seed % 9 :, 10:] = 2
    pixels = photo(40, 32, 200 + seed).tobytes()
    return {"image": pixels, "label": image_file(mask, "PNG"), "height": 32, "width": 40}


def table(seed):
    return {"age": 20 + seed, "town": f"town {seed}"}


def write(path, make, count=4, first=0):
    return write_records(path, [make(first + seed) for seed in range(count)])


def meaning(path, record=0):
    shown = studio_json("show", path, "--record", record)
    return {name: shown[name] for name in MEANING}


def files_by_member(folder):
    dataset = Dataset.open([folder])
    return [[path.name for path in each.files] for each in scan(dataset, Schema.of(dataset), Job()).schema.members]


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a"), ("part-0", "part-1")])
@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        (posed, table, "skeletons"),
        (posed, classed, "skeletons"),
        (posed, segmented, "skeletons"),
        (segmented, classed, "masks"),
        (posed, lambda seed: {"image": jpeg(50 + seed)}, "skeletons"),
        (classed, lambda seed: b"\x09" + bytes([seed] * 8), "labels"),
    ],
)
def test_a_file_is_shown_in_a_folder_as_it_is_alone(tmp_path, names, one, other, found):
    paths = [write(tmp_path / f"{name}.tfrecord", make) for name, make in zip(names, (one, other), strict=True)]
    assert meaning(paths[0])[found]
    for place, path in enumerate(sorted(paths)):
        assert meaning(tmp_path, 4 * place) == meaning(path)


@pytest.mark.parametrize("sizes", [{}, {"height": 32, "width": 32}])
def test_raw_pictures_of_two_sizes_under_one_key(tmp_path, sizes):
    write(tmp_path / "faces.tfrecord", lambda seed: {"image": photo(64, 64, seed).tobytes(), "label": seed})
    write(tmp_path / "signs.tfrecord", lambda seed: {"image": photo(32, 32, seed).tobytes(), **sizes})
    assert [meaning(tmp_path, record)["images"][0]["width"] for record in (0, 4)] == [64, 32]


@pytest.mark.parametrize("odd", ["data-000", "data-101", "data-199", "data-101-masks"])
def test_an_odd_file_among_hundreds_is_found_without_opening_each_first(tmp_path, odd):
    record = classed(0)
    for number in range(200):
        write_records(tmp_path / f"data-{number:03}.tfrecord", [record])
    path = write(tmp_path / f"{odd}.tfrecord", segmented)
    dataset = Dataset.open([tmp_path])
    schema = Schema.of(dataset)
    assert sum(len(shard) > 0 for shard in dataset.shards) < 20
    assert len(schema.members) == 2 or odd in ("data-101", "data-199")
    assert [path.name] in files_by_member(tmp_path) and len(files_by_member(tmp_path)) == 2
    assert meaning(tmp_path, sorted(tmp_path.iterdir()).index(path)) == meaning(path)


@pytest.mark.parametrize(
    ("name", "records"),
    [
        ("test", [{"image": jpeg(9)}] * 3),
        ("test", [{"image": jpeg(9), "id": "a"}] * 3),
        ("unlabelled", [{"image": jpeg(9)}] * 3),
        ("more", [classed(7) | {"weight": 0.5}, classed(8)]),
        ("more", [{"image": jpeg(9), "label": 1.0}] * 3),
        ("more", [{"image": b"not an image", "label": 1}] * 3),
        ("train-2", [{"image": jpeg(9)[20:], "label": 1}]),
        ("empty", []),
        ("blank", [{}, {}]),
    ],
)
def test_shards_of_one_dataset_stay_together(tmp_path, name, records):
    write(tmp_path / "train-1.tfrecord", classed)
    damaged = write(tmp_path / "damaged.tfrecord", table, 1)
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    write_records(tmp_path / f"{name}.tfrecord", records)
    assert len(files_by_member(tmp_path)) == 1


def test_check_compares_records_with_their_own_kind(tmp_path):
    write(tmp_path / "people.tfrecord", posed, 12)
    write(tmp_path / "scenes.tfrecord", segmented, 6)
    write_records(tmp_path / "towns.tfrecord", [*map(table, range(11)), {"age": 3}])
    health = health_of(tmp_path)
    assert [(each.number, each.key) for each in health.findings if each.code == "mixed-schema"] == [(29, "town")]
    assert not [each for each in health.findings if each.code in ("bad-image", "odd-length")]
    assert len([note for note in health.notes if "3 kinds" in note and "scenes.tfrecord" in note]) == 1


def test_the_scan_reads_each_file_in_its_own_way(tmp_path):
    write(tmp_path / "a.tfrecord", posed)
    write(tmp_path / "b.tfrecord", segmented)
    dataset = Dataset.open([tmp_path])
    with scan(dataset, Schema.of(dataset), Job()).connect(Job()) as database:
        rows = database.execute("SELECT DISTINCT file, width, people FROM rows ORDER BY file").fetchall()
    assert rows == [(0, 64, 1), (1, 40, None)]


def test_an_override_reaches_only_the_kind_that_has_its_key(tmp_path):
    write(tmp_path / "in" / "a.tfrecord", posed)
    write(tmp_path / "in" / "b.tfrecord", table)
    (told := tmp_path / "told.json").write_text(json.dumps({"version": 1, "features": {"age": {"role": "label"}}}))
    shown = [studio_json("show", tmp_path / "in", "--overrides", told, "--record", n) for n in (0, 4)]
    assert [[label["id"] for label in each["labels"]] for each in shown] == [[], [20]] and shown[0]["skeletons"]


def test_exports_and_loaders_say_what_they_do_with_several_kinds(tmp_path):
    write(tmp_path / "in" / "a.tfrecord", posed)
    write(tmp_path / "in" / "b.tfrecord", classed)
    exported, loader = (
        studio("export", tmp_path / "in", "-o", tmp_path / "out"),
        studio("loader", tmp_path / "in", "--for", "torch"),
    )
    assert exported.status == 0 and "They are exported together" in exported.out + exported.err
    assert loader.status == 0 and "2 kinds of records" in loader.err
    write(tmp_path / "in" / "c.tfrecord", segmented)
    for refused in (
        studio("export", tmp_path / "in", "-o", tmp_path / "no"),
        studio("loader", tmp_path / "in", "--for", "torch"),
    ):
        assert refused.status and "'image' is stored encoded in" in refused.err and "c.tfrecord" in refused.err
