import csv
import io
import json
import os

import numpy as np
import pytest
from PIL import Image

from support.catalog import BOX, classified, detected, found_in, health_of, picture
from support.cli import studio, studio_json
from support.data import float_feature, image_file, photo, write_records
from tfrecord_studio.core.run import placement

MASK, JOINT = "image/object/mask", "image/object/keypoint/"


def mask(width=40, height=30):
    return image_file(np.eye(height, width, dtype=np.uint8), "PNG")


def with_everything(seed):
    joints = {JOINT + "x": [0.2] * 34, JOINT + "y": [0.3] * 34, JOINT + "visibility": [2] * 33 + [0]}
    return detected(seed) | joints | {MASK: [mask(), mask()]}


def saved(seed, mode="RGB", **options):
    stream = io.BytesIO()
    Image.fromarray(photo(40, 30, seed)).convert(mode).save(stream, "JPEG", **options)
    return stream.getvalue()


def test_each_fault_is_found_in_its_record_and_nothing_else_is(tmp_path):
    turned = Image.Exif()
    turned[274] = 6
    cases = [
        ("bad-image", {"image/encoded": saved(101)[:700]}),
        ("bad-image", {"image/encoded": b""}),
        ("size-mismatch", {"image/width": 30, "image/height": 40}),
        ("bad-box", {BOX + "xmax": [0.4, 1.05]}),
        ("bad-box", {BOX + "ymin": [0.7, 0.4]}),
        ("bad-box", {BOX + "xmax": [0.1, 1.0]}),
        ("length-mismatch", {BOX + "ymax": [0.6]}),
        ("length-mismatch", {"image/object/class/label": [1]}),
        ("length-mismatch", {JOINT + "y": [0.3] * 33}),
        ("mask-mismatch", {MASK: [mask(), mask(20, 15)]}),
        ("mask-mismatch", {MASK: [mask()]}),
        ("non-finite", {BOX + "xmin": [np.nan, 0.5]}),
        ("non-finite", {JOINT + "x": [np.nan] + [0.2] * 33}),
        ("mixed-schema", {"image/height": [30.0]}),
        ("mixed-schema", {"extra": 1}),
        ("format-mismatch", {"image/format": "PNG"}),
        ("exif-rotation", {"image/encoded": saved(102, exif=turned)}),
        ("odd-colour-mode", {"image/encoded": saved(103, "CMYK")}),
        ("odd-colour-mode", {"image/encoded": saved(104, "L")}),
        ("bad-keypoint", {JOINT + "x": [1.5] + [0.2] * 33}),
        ("label-conflict", {"image/object/class/text": ["flower", "leaf"]}),
        ("label-conflict", {"image/object/class/label": [1, 3], "image/object/class/text": ["petal", "Leaf "]}),
        ("label-conflict", {"image/object/class/label": [0, 2]}),
        ("duplicate", picture(0)),
        (None, {"image/format": ".JPG"}),
        (None, {BOX + "xmax": [0.4, 1.000001]}),
        (None, {"image/width": -1, "image/height": -1}),
        (None, {JOINT + "x": [0.2] * 33 + [np.nan]}),
        (None, {JOINT + "x": [0.2] * 33 + [7.0]}),
        (None, {BOX + corner: [value, 0.0] for corner, value in {"xmin": 0, "ymin": 0, "xmax": 1, "ymax": 1}.items()}),
    ]
    records = [with_everything(seed) for seed in range(24)]
    records += [with_everything(seed) | change for seed, (_, change) in enumerate(cases, 24)]
    records += [picture(98), picture(99) | {BOX + "xmin": float_feature([])}]
    expected = [(code, number) for number, (code, _) in enumerate(cases, 24) if code]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == expected


def test_the_faulty_corpus_gives_exactly_what_is_expected(corpus):
    with (corpus / "faulty" / "EXPECTED.tsv").open() as table:
        for name, code, record, readable in list(csv.reader(table, delimiter="\t"))[1:]:
            outcome = studio("check", corpus / "faulty" / name, "--json")
            document = json.loads(outcome.out)
            expected = [] if code == "-" else [(code, None if record == "-" else int(record))]
            assert [(each["code"], each["record"]) for each in document["findings"]] == expected, name
            assert document["records"] == int(readable)
            assert outcome.status == any(each["severity"] == "error" for each in document["findings"])


def test_sound_files_of_other_projects_give_no_error(corpus):
    for path in (*(corpus / "records").iterdir(), *(corpus / "made").glob("*.*record*")):
        errors = {each.code for each in health_of(path).findings if each.code.severity == "error"}
        assert errors == ({"bad-image"} if path.name == "od-roboflow" else set()), path


def test_leaks_order_and_missing_shards(tmp_path):
    write_records(tmp_path / "train-00000-of-00003.tfrecord", [classified(n, n // 10) for n in range(30)])
    write_records(tmp_path / "train-00002-of-00003.tfrecord", [])
    test = write_records(tmp_path / "test.tfrecord", [classified(n, (n - 50) // 10 % 3) for n in (*range(50, 80), 4)])
    findings = studio_json("check", tmp_path)["findings"]
    assert [(each["code"], os.path.basename(each["file"]), each["record"]) for each in findings] == [
        ("empty-file", "train-00002-of-00003.tfrecord", None),
        ("missing-shard", "train-00000-of-00003.tfrecord", None),
        ("split-leak", test.name, 30),
        ("unshuffled", "train-00000-of-00003.tfrecord", None),
    ]
    assert "00001" in findings[1]["message"] and "record 4 of train-00000" in findings[2]["message"]


def test_one_shard_of_a_whole_set_and_short_class_names_are_sound(tmp_path):
    records = [picture(n) | {"image/class/label": n % 2, "image/class/text": "aA"[n % 2]} for n in range(30)]
    first, _ = (write_records(tmp_path / f"train-0{n}-of-02.tfrecord", records) for n in (1, 2))
    assert found_in(first) == []


def test_a_guess_that_most_records_break_is_doubted(tmp_path):
    def raw(seed, height):
        return {"pixels": photo(8, 6, seed).tobytes(), "rows": height, "cols": 8}

    rare = write_records(tmp_path / "rare.tfrecord", [raw(n, 7 if n == 30 else 6) for n in range(40)])
    assert found_in(rare) == [("size-mismatch", 30)]
    common = health_of(write_records(tmp_path / "many.tfrecord", [raw(n, 7 if n > 23 else 6) for n in range(60)]))
    assert not len(common.findings) and "36 records" in common.notes[0]


@pytest.mark.parametrize("options", [(), ("--quick",)])
@pytest.mark.parametrize("offset", [9, 40])
def test_rot_that_leaves_the_date_alone_is_found_despite_the_cache(tmp_path, options, offset):
    path = write_records(tmp_path / "a.tfrecord", [picture(n) | {"pad": bytes(30_000)} for n in range(3)])
    assert studio_json("check", path, *options) == {"records": 3, "findings": []}
    status, data = path.stat(), bytearray(path.read_bytes())
    data[offset] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    document = studio_json("check", path, *options, status=1)
    assert (document["records"], [(f["code"], f["record"]) for f in document["findings"]]) == (2, [("bad-checksum", 0)])


def test_every_file_that_is_no_tfrecord_is_a_finding(tmp_path):
    assert studio("check", tmp_path).status == 2
    for name in "ab":
        (tmp_path / f"{name}.tfrecord").write_text("<html>Sign in</html>")
    document = studio_json("check", tmp_path, status=1)
    assert [each["code"] for each in document["findings"]] == ["not-tfrecord"] * 2
    assert studio("check", tmp_path / "absent").status == 2


def test_workers_find_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(placement, "_SMALL_RECORDS", 0)
    records = [detected(0), detected(1) | {BOX + "xmax": [0.4, 2.0]}, detected(0)]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == [("bad-box", 1), ("duplicate", 2)]


def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    bad = detected(1) | {BOX + "xmax": [0.4, 2.0], "image/object/class/text": ["petal", "<script>"]}
    path = write_records(tmp_path / "a.tfrecord", [detected(0), bad])
    outcome = studio("check", path, "--report", tmp_path / "report.html")
    assert outcome.status == 1 and "a.tfrecord, record 1: image/object/bbox/xmax: box 1" in outcome.out
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page and "data:image/jpeg;base64," in page
    before = path.read_bytes()
    assert studio("check", path, "--report", path).status == 2
    assert path.read_bytes() == before
