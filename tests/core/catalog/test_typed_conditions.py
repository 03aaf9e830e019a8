import numpy as np
import pytest

from support.catalog import catalog_of, classified, detected
from support.data import write_records
from support.poses import detection_record, hmr_record
from tfrecord_studio.core.audit.matching import matching_in
from tfrecord_studio.core.catalog.charts import part_charts
from tfrecord_studio.core.catalog.facets import class_counts, class_numbers, objects_in
from tfrecord_studio.core.catalog.statistics import statistics_of
from tfrecord_studio.core.catalog.typed_filter import read_filter
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.run.jobs import Job


def test_what_is_typed_finds_its_records(tmp_path):
    names = ["a (1).jpg", "what is this", "100%", "o'clock", "x = y"]
    records = [
        classified(n, n % 3, 30 + n) | {"note": name, "ids": [n, 10 * n], "n": n, "tip": n / 10, "day": f"2020-01-0{n}"}
        for n, name in enumerate(names)
    ]
    records[2]["rare"] = 1.5
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", records))
    cases = {
        "DOG": [1, 4],
        "a (1)": [0],
        "what is this": [1],
        "0%": [2],
        "o'clock": [3],
        "'x = y'": [4],
        "33": [3],
        "0.3": [3],
        "rare": [2],
        "marked": [],
        "NOT marked": [0, 1, 2, 3, 4],
        "class = dog": [1, 4],
        "class != 'dog'": [0, 2, 3],
        "note: CLOCK": [3],
        "day >= 2020-01-03": [3, 4],
        "image/width ≥ 33": [3, 4],
        "tip = 0.1": [1],
        "ids = 20": [2],
        "ids != 20": [0, 1, 3, 4],
        "tags != checked": [0, 1, 2, 3, 4],
        "rare = NULL": [0, 1, 3, 4],
        "rare != null": [2],
        "width: 31-33": [1, 2, 3],
        '"dog"': [1, 4],
        'class = "dog"': [1, 4],
        "a*.jpg": [0],
        "ids > 25": [3, 4],
        "n = label": [0, 1, 2],
        "n ≤ label": [0, 1, 2],
        "n > 1 + 2": [4],
        "n = 5-1": [4],
        "n > -1e-3": [0, 1, 2, 3, 4],
        "n > 0 and class = 'cat'": [3],
        "rare is null": [0, 1, 3, 4],
        "n in (1, 2)": [1, 2],
        "list_contains(ids, 40)": [4],
    }
    found = {text: matching_in(catalog, read_filter(catalog, text).condition, Job()).numbers.tolist() for text in cases}
    assert found == cases
    for text, advice in {"n = many": "holds numbers", "lable = 1": "Did you mean label"}.items():
        with pytest.raises(StudioError, match=advice):
            matching_in(catalog, read_filter(catalog, text).condition, Job())


def test_a_typed_class_is_that_of_any_box(tmp_path):
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", [detected(0)]))
    for text, count in {"class = leaf": 1, "label = 2": 1, "class != leaf": 0, "class != stem": 1}.items():
        assert len(matching_in(catalog, read_filter(catalog, text).condition, Job()).numbers) == count, text


def test_objects_are_listed_by_class_or_in_the_records_order(tmp_path):
    twins = detected(1) | {"image/object/class/label": [2, 2], "image/object/class/text": ["leaf", "leaf"]}
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", [detected(0), twins, detected(2)]))

    def listed(records, classes, by_class):
        return np.transpose(objects_in(catalog, np.array(records), classes, by_class, Job())).tolist()

    assert listed([2, 1], (), False) == [[2, 0], [2, 1], [1, 0], [1, 1]]
    assert listed([2, 1, 0], (), True) == [[2, 1], [1, 0], [1, 1], [0, 1], [2, 0], [0, 0]]
    assert listed([0, 1, 2], ["petal"], True) == [[0, 0], [2, 0]]
    assert listed([1], ["petal"], True) == []
    with catalog.connect(Job()) as database:
        assert class_counts(database, "classes", 9, of_records=True) == ({"leaf": 3, "petal": 2}, 0)
        assert class_counts(database, "object_classes", 1, of_records=False) == ({"leaf": 4}, 1)
        assert class_numbers(database, ["leaf", "petal"]) == {"leaf": 2, "petal": 1}


def test_a_box_and_its_joints_are_one_object_and_a_bare_person_another(tmp_path):
    for name, record, classes in (("a", detection_record(), "['adult', '<b>child</b>']"), ("b", hmr_record(), "['']")):
        catalog = catalog_of(write_records(tmp_path / name, [record]))
        assert len(matching_in(catalog, f"object_classes = {classes}", Job()).numbers) == 1


def test_each_kind_of_number_in_a_list_has_its_own_chart(tmp_path):
    record = hmr_record() | {"image/center": [50, 900], "mosh/gt3d": [0.5, -2.0, 7.0] * 14}
    catalog = catalog_of(write_records(tmp_path / "a", [record, record | {"image/center": [51, 900]}]))
    with catalog.connect(Job()) as database:
        features = statistics_of(catalog, database).features
        charts = {key: {c.part: c.bars for c in part_charts(catalog, database, features[key])} for key in features}
    counts = {
        key: {part: [(b.label, b.count) for b in bars] for part, bars in own.items()} for key, own in charts.items()
    }
    assert counts["mosh/gt3d"] == {"x": [("0.5", 28)], "y": [("-2", 28)], "z": [("7", 28)]}
    assert counts["image/center"] == {"[1]": [("50", 1), ("51", 1)], "[2]": [("900", 2)]}
    assert [charts["image/face_pts"][part][-1].span[0] for part in "xy"] == [58, 12]
    assert counts["image/x"] == {}
    for bar, records in ((charts["image/center"]["[1]"][1], [1]), (charts["image/face_pts"]["y"][-1], [0, 1])):
        assert matching_in(catalog, bar.condition, Job()).numbers.tolist() == records
