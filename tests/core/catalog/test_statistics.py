import gzip
import shutil

import numpy as np
import pytest

from support.catalog import catalog_of, classified, detected
from support.cli import studio, studio_json
from support.data import example, write_records
from tfrecord_studio.core.audit.matching import matching_in
from tfrecord_studio.core.catalog import meanings, rows, scan
from tfrecord_studio.core.catalog.catalog import JOINED, CacheEmptiedError
from tfrecord_studio.core.catalog.charts import feature_charts, overview_charts
from tfrecord_studio.core.catalog.query import Query, select, tags_table
from tfrecord_studio.core.catalog.statistics import statistics_of
from tfrecord_studio.core.catalog.typed_filter import read_filter
from tfrecord_studio.core.errors import Cancelled, StudioError
from tfrecord_studio.core.review.tags import Tags
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.storage.home import cache_folder


@pytest.fixture
def table(tmp_path):
    records = [
        {"label": n % 3, "Label": -n, "a/x": n / 10, "it's": f"o'{n}%", "list": [n, 2**62 + n], "long": [n] * 600}
        for n in range(10)
    ]
    write_records(tmp_path / "set" / "train.tfrecord", records[:7])
    packed = write_records(tmp_path / "set" / "test.tfrecord", records[7:])
    packed.write_bytes(gzip.compress(packed.read_bytes()))
    return tmp_path / "set"


def test_figures_worked_by_hand(table):
    document = studio_json("stats", table, "--where", "label = 1")
    x, features = document["features"]["a/x"], document["features"]
    assert (document["records"], document["splits"]) == (3, {"train": 2, "test": 1})
    assert (x["min"], x["max"], x["mean"]) == pytest.approx((0.1, 0.7, 0.4))
    assert features["list"]["max"] == 2**62 + 7
    assert features["long"]["length"] == {"min": 600, "max": 600, "total": 1800}
    assert "a/x" in studio("stats", table).out
    assert studio_json("stats", table, "--where", "false")["records"] == 0


@pytest.mark.parametrize(
    "name", ["tab-taxi/*/*", "mnist-floats/*", "od-masks/*.record", "text-squad/*", "seq-audioset/*/*"]
)
def test_figures_agree_with_tensorflow(corpus, tf, name):
    paths = sorted(map(str, (corpus / "records").glob(name)))
    values = {}
    for payload in tf.data.TFRecordDataset(paths, "GZIP" if paths[0].endswith(".gz") else "").as_numpy_iterator():
        record = tf.train.SequenceExample.FromString(payload)
        lists = {key: each.feature for key, each in record.feature_lists.feature_list.items()}
        for key, steps in ({key: [each] for key, each in record.context.feature.items()} | lists).items():
            own = [each for step in steps if (kind := step.WhichOneof("kind")) for each in getattr(step, kind).value]
            values.setdefault(key, []).append([len(each) if isinstance(each, bytes) else each for each in own])
    features = studio_json("stats", *paths)["features"]
    assert set(features) == set(values)
    for key, lists in values.items():
        found, flat, lengths = features[key], np.concatenate(lists), list(map(len, lists))
        assert found["records"] == len(lists)
        assert found["length"] == {"min": min(lengths), "max": max(lengths), "total": len(flat)}
        if len(flat):
            spread = [found.get("size", found)[each] for each in ("min", "max", "mean")]
            assert spread == pytest.approx([flat.min(), flat.max(), flat.mean()]), key


def test_conditions_and_order(table):
    catalog = catalog_of(table)
    cases = {
        'label = 1 AND "a/x" > 0.2': [4, 7],
        '"a/x" = 0.3': [3],
        '"Label#2" < -7': [8, 9],
        "split = 'test' AND shard LIKE 'test.%' -- a comment": [7, 8, 9],
        f"list_contains(list, {2**62 + 5})": [5],
        '"long#mean" = 2 AND "long#length" = 600': [2],
        "marked": [1, 6],
        read_filter(catalog, "it's: 'O''3%'").condition: [3],
        read_filter(catalog, "list < 2").condition: [0, 1],
    }
    for condition, expected in cases.items():
        assert (
            select(catalog, Query(condition), Job(), [tags_table(Tags({"marked": np.array([1, 6])}))]).tolist()
            == expected
        ), condition
    assert select(catalog, Query("record < 6", "label", descending=True), Job()).tolist() == [2, 5, 1, 4, 0, 3]


def test_mistakes_are_explained_and_a_condition_can_touch_nothing(table, tmp_path):
    catalog, note = catalog_of(table), tmp_path / "note.txt"
    note.write_text("x")
    cases = {
        "lable = 1": "Did you mean label",
        "a/x > 1": 'double quotes: "a/x"',
        'split = "test"': "single quotes: 'test'",
        "list > 1": "is a list",
        "long[1] = 1": '"long#mean"',
        "label =": "syntax error",
        f"true; COPY (SELECT 1) TO '{tmp_path / 'out.csv'}'": "cannot be used",
        f"EXISTS (SELECT * FROM read_text('{note}'))": "disabled",
    }
    for condition, advice in cases.items():
        with pytest.raises(StudioError, match=advice):
            matching_in(catalog, condition, Job())
    assert not (tmp_path / "out.csv").exists()


def test_derived_columns_of_detection_records(tmp_path):
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", [detected(0), detected(1), detected(0)]))
    condition = "boxes = 2 AND classes = ['petal', 'leaf'] AND width = 40 AND round(box_sizes[1]) = 15"
    assert matching_in(catalog, condition, Job()).numbers.tolist() == [0, 1, 2]
    assert matching_in(catalog, "finding = 'duplicate'", Job()).numbers.tolist() == [2]


@pytest.mark.parametrize("kept", [5, 1000])
def test_every_bar_leads_to_as_many_records_as_it_counts(tmp_path, monkeypatch, kept):
    monkeypatch.setattr("tfrecord_studio.core.catalog.charts._BATCH_VALUES", kept)
    extra = [{"f": n * 0.1 - 1, "big": 2**63 - 1 - n * 7, "tiny": 1e-30 * n, "same": 0.1} for n in range(21)]
    records = [classified(n, n % 3, 30 + n % 2) | each for n, each in enumerate(extra)]
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", records))
    with catalog.connect(Job()) as database:
        features = statistics_of(catalog, database).features.values()
        charts = [*overview_charts(catalog, database), *feature_charts(catalog, database, features).values()]
        named = ", ".join(f'{sql} AS "{name}"' for name, sql in catalog.columns.items() if sql not in JOINED)
        for chart in charts:
            counts = ", ".join(f"count(*) FILTER ({bar.condition})" for bar in chart.bars)
            found = database.execute(f"SELECT {counts} FROM (SELECT {named} FROM rows)").fetchone()
            assert list(found) == [bar.count for bar in chart.bars] and sum(found) == 21, chart.topic


def test_short_cuts_and_small_chunks_change_nothing(tmp_path, monkeypatch):
    records = [classified(n, n % 3, 30 + n) for n in range(6)] + [b"\xff", example({"late": 1.5}, {"s": [[1], [2]]})]
    path = write_records(tmp_path / "a.tfrecord", records)
    monkeypatch.setattr(scan, "_CHUNK_RECORDS", 3)
    monkeypatch.setattr(rows, "_BLOCK_BYTES", 2000)
    quick = studio_json("stats", path)
    monkeypatch.undo()
    monkeypatch.setenv("TFRECORD_STUDIO_HOME", str(tmp_path / "other"))
    for name in ("_encoded_pictures", "_single_labels"):
        monkeypatch.setattr(meanings, name, lambda *_: {})
    assert studio_json("stats", path) == quick
    assert quick["features"]["late"]["missing"] == 7


def test_the_cache_is_used_and_may_be_emptied(table, monkeypatch):
    catalog = catalog_of(table)
    with monkeypatch.context() as patch:
        patch.setattr(scan, "scan_chunk", None)
        assert catalog_of(table).records == 10
    shutil.rmtree(cache_folder())
    with pytest.raises(CacheEmptiedError):
        matching_in(catalog, "label = 1", Job())
    cache_folder().write_text("a file where the folder should be")
    assert len(matching_in(catalog_of(table), "label = 1", Job()).numbers) == 3


def test_a_scan_shows_its_first_rows_and_can_be_cancelled(table, monkeypatch):
    monkeypatch.setattr(scan, "_CHUNK_RECORDS", 2)
    seen = []
    job = Job()
    monkeypatch.setattr(job, "emit", lambda partial: (seen.append(partial), job.cancel()))
    with pytest.raises(Cancelled):
        catalog_of(table, job=job)
    assert [(each.records, each.complete) for each in seen] == [(2, False)]
