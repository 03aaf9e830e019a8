"""What is guessed about a table, and what its cells lose, is said, with the option that settles it."""

import csv
import random

import pytest

from support.annotations import put
from support.cli import studio_json
from support.tables import Built
from tfrecord_studio.core.output.plan import Reject
from tfrecord_studio.core.output.receipts import read_rejected, write_rejected


@pytest.fixture
def build(tf, tmp_path, tmp_path_factory):
    def build(text, **options):
        return Built(tf, "csv", put(tmp_path / "data.csv", text), tmp_path_factory.mktemp("out"), **options)

    return build


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("word,count\nthe,10\nof,7\nand,6\nsum,2", 4),
        ("field,id\nshop,0\ndate,1\nstreet,2\ntotal,3", 4),
        ("word,count\nthe,10\nof,7\nand,6\nSum,23", 3),
        ("word;share;mean\nthe;0,33;2\nof;0,33;4\nand;0,33;6\nTotal:;1,00;4", 3),
        ("id,count\n1,10\n2,7\n3,6\nTotal,", 3),
    ],
)
def test_a_last_row_is_totals_only_on_evidence(build, text, records):
    built = build(text)
    assert len(built.records) == records
    assert "--as-data totals" in built.rejects[0][1] if records == 3 else "does not add up" in built.warnings
    assert len(build(text, as_data="totals").records) == 4


@pytest.mark.parametrize("units", ["-,-,-", "-,kg,-", "[-],[kg],[m]", ",–,–"])
def test_a_dash_is_no_unit(build, units):
    text = f"name,mass,height\n{units}\na,1,2\nb,3,4"
    built = build(text)
    assert built.column("mass") == [[1], [3]] and "--as-data units" in built.rejects[0][1]
    assert len(build(text, as_data="all").records) == 3


@pytest.mark.parametrize(
    ("cells", "values", "said"),
    [
        (["+4930123", "12"], [b"+4930123", b"12"], "+4930123 would lose something"),
        (["1e999", "1"], [b"1e999", b"1"], "1e999 would lose something"),
        (["007", "12"], [b"007", b"12"], "007 would lose something"),
        (["+49", "+1"], [49, 1], "+1 loses its plus"),
        (["0.123456789", "1e-50"], [pytest.approx(0.123456789), 0], "1e-50 becomes 0"),
        (["1e-400", "1"], [0, 1], "1e-400 becomes 0"),
        (["2e-45", "1"], [2**-149, 1], "2e-45 becomes 1e-45"),
        (["1.5", "1.50"], [1.5, 1.5], "1.5 and 1.50 become one number"),
        (["+4930123", "-1"], [4930123, -1], ""),
        (["0e-50", "2.50", "25e-2"], [0, 2.5, 0.25], ""),
    ],
)
def test_what_a_cell_loses_as_a_number_is_said(build, cells, values, said):
    text = "n,m\n" + "".join(f"{cell},1\n" for cell in cells)
    built = build(text)
    assert [each[0] for each in built.column("n")] == values
    assert said in built.warnings and "--columns n=" in built.warnings if said else not built.warnings
    built = build(text, columns="n=text")
    assert built.column("n") == [[cell.encode()] for cell in cells] and not built.warnings


@pytest.mark.parametrize(
    ("text", "records", "said"),
    [
        ("cat,meow\ndog,woof\nowl,hoot", 2, "Line 1 (cat, meow) was taken as the header"),
        ("cat\ndog\nowl", 2, "--header-line 0"),
        ("0,1,2\n5,3,1\n4,4,4", 2, "--header-line 0"),
        ("fine,good\nawful,bad\nlovely,good", 3, "Line 1 was taken as data"),
        ("animal,sound_name\ndog,woof\nowl,hoot", 2, ""),
        ("animal,born\ndog,2020-01-02\nowl,2021-03-04", 2, ""),
        ("animal,legs\ndog,4\nowl,2", 2, ""),
    ],
)
def test_a_header_without_evidence_is_pointed_out(build, text, records, said):
    built = build(text)
    assert len(built.records) == records
    assert said in built.warnings if said else not built.warnings
    assert not build(text, header_line=0).warnings.count("--header-line")


@pytest.mark.parametrize(
    ("header", "folder", "taken"),
    [
        ("id,age", "holiday", False),
        ("id,label", "holiday", False),
        ("id,age", "", False),
        ("id,label", "", True),
        ("id,age", "train", True),
        ("id,age", "images", True),
        ("image_id,age", "holiday", True),
    ],
)
def test_row_numbers_name_pictures_only_on_further_evidence(build, tmp_path, header, folder, taken):
    for number in (1, 2, 3):
        put(tmp_path / folder / f"{number}.jpg")
    text, name = f"{header}\n1,20\n2,30\n3,20", header.split(",")[0]
    built = build(text)
    assert ("image/encoded" in built.records[0]) == taken
    assert f"--columns id={'int64' if taken else 'image'}" in built.warnings or name == "image_id"
    assert ("image/encoded" in build(text, columns=f"{name}={'int64' if taken else 'image'}").records[0]) != taken


def test_our_export_is_read_back_as_it_was(tf, tmp_path):
    pick = random.Random(1)
    texts = ["".join(pick.choices("''=+-@a\",", k=pick.randint(1, 4))) for _ in range(200)]
    records = [{"=text": [text.encode()], "sign": [b"-%d" % n], "n": [-n]} for n, text in enumerate(texts)]
    with tf.io.TFRecordWriter(str(tmp_path / "a.tfrecord")) as writer:
        for record in records:
            example = tf.train.Example()
            for key, values in record.items():
                feature = example.features.feature[key]
                (feature.int64_list if key == "n" else feature.bytes_list).value.extend(values)
            writer.write(example.SerializeToString())
    (table,) = studio_json("export", tmp_path / "a.tfrecord", "-o", tmp_path / "csv", "--to", "csv")["files"]
    built = Built(tf, "csv", table, tmp_path / "again")
    assert built.records == records and "--as-data apostrophes" in built.warnings
    with open(table, newline="") as file:
        written = [[row["'=text"].encode()] for row in csv.DictReader(file)]
    assert Built(tf, "csv", table, tmp_path / "kept", as_data="apostrophes").column("'=text") == written


@pytest.mark.parametrize("cells", [["'@ann hi'", "'hello'"], ["'=a", "=b"]])
def test_apostrophes_that_no_export_wrote_stay(build, cells):
    assert build("\n".join(["text", *cells])).column("text") == [[cell.encode()] for cell in cells]


def test_the_bad_list_is_read_back_as_it_was(tmp_path):
    rejects = [Reject("-a.csv", "'=b", "@c"), Reject("'d", "+e", "-f", kept=True)]
    write_rejected(tmp_path, rejects)
    assert read_rejected(tmp_path) == rejects
