import math

import pytest

from support.catalog import catalog_of
from support.cli import studio, studio_json
from support.data import write_records
from tfrecord_studio.core.audit.matching import matching_in
from tfrecord_studio.core.run.jobs import Job

X = [1.0, 7.5, math.nan, math.inf, 0.1]


@pytest.fixture
def floats(tmp_path):
    return write_records(tmp_path / "a.tfrecord", [{"x": x, "pair": [0.0, x], "word": "nan"} for x in X])


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("x > 5", [1, 3]),
        ("5 <= x", [1, 3]),
        ("x < 5", [0, 4]),
        ("x * 2 >= 15 -- a comment", [1, 3]),
        ("x >= 0.1 AND x <= 0.1", [4]),
        ("pair[2] > 5", [1, 3]),
        ("len(list_filter(pair, lambda v: v > 5)) > 0", [1, 3]),
        ("x > 5 OR isnan(x)", [1, 2, 3]),
        ("x NOT BETWEEN -1000 AND 5", [1, 3]),
        ("x IS NULL", []),
        ("word > 'a' AND word != 'it''s >' AND record < 9223372036854775807", [0, 1, 2, 3, 4]),
    ],
)
def test_nan_is_neither_less_nor_greater_than_a_number(floats, condition, expected):
    assert matching_in(catalog_of(floats), condition, Job()).numbers.tolist() == expected


def test_an_export_leaves_nan_out_and_says_so(floats, tmp_path):
    outcome = studio("export", floats, "-o", tmp_path / "out", "--where", "x > 5")
    assert "cannot see x in 1 record, where it is NaN" in outcome.err
    assert studio_json("info", tmp_path / "out")["records"] == 2


def test_values_of_another_type_and_very_long_texts_are_counted(tmp_path):
    records = [{"id": n, "text": "a needle"} for n in range(5)] + [{"id": "3", "text": "needle " * 10_000}] * 2
    path = write_records(tmp_path / "a.tfrecord", records)
    assert (
        "cannot see id in 2 records, where it is bytes and not int64" in studio("stats", path, "--where", "id = 3").err
    )
    [note] = matching_in(catalog_of(path), "text LIKE '%needle%'", Job()).notes
    assert "text in 2 records, where it is longer than" in note
    assert not matching_in(catalog_of(path), """"id#length" = 1 AND "text#bytes" > 0""", Job()).notes
