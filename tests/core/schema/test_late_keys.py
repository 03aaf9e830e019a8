"""Keys that the first records lack mean the same wherever they first appear, and whichever process asks."""

import json
from pathlib import Path

import pytest

from support.catalog import BOX, catalog_of, detected, health_of, picture
from support.cli import studio_json
from support.data import example, write_records
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.run import placement
from tfrecord_studio.core.schema.schema import Schema
from tfrecord_studio.core.schema.spec import Role

BACKGROUND = [picture(seed) for seed in range(100, 140)]
OBJECTS = [detected(seed) for seed in range(20)]
OBJECTS[7]["image/object/class/text"] = ["stem", "leaf"]
OBJECTS[9]["image/object/class/label"] = [0, 2]


@pytest.mark.parametrize("in_workers", [False, True])
def test_the_findings_do_not_depend_on_the_order(tmp_path, monkeypatch, in_workers):
    if in_workers:
        monkeypatch.setattr(placement, "_SMALL_RECORDS", 0)
    early = health_of(write_records(tmp_path / "early.tfrecord", OBJECTS + BACKGROUND)).findings
    late = health_of(write_records(tmp_path / "late.tfrecord", BACKGROUND + OBJECTS)).findings
    assert {(each.code, each.number) for each in early} == {("label-conflict", 7), ("label-conflict", 9)}
    assert [(each.text, each.number - 40) for each in late] == [(each.text, each.number) for each in early]


def test_the_scan_settles_them(tmp_path):
    catalog = catalog_of(write_records(tmp_path / "late.tfrecord", BACKGROUND + OBJECTS))
    assert Role.BOXES in {spec.role for spec in catalog.schema.specs}
    assert Role.BOXES not in {spec.role for spec in Schema.of(catalog.dataset).specs}


def test_an_export_does_not_depend_on_the_order(tmp_path):
    box = {BOX + "xmin": 0.25, BOX + "ymin": 0.25, BOX + "xmax": 0.5, BOX + "ymax": 0.5, "image/object/class/label": 1}
    source = write_records(tmp_path / "in/a.tfrecord", [*BACKGROUND, picture(0) | box])
    (tmp_path / "in/label_map.pbtxt").write_text('item { id: 1 name: "cat" }')
    studio_json("export", source, "-o", tmp_path / "copy")
    assert [each["label"] for each in studio_json("show", tmp_path / "copy", "--record", 40)["boxes"]] == ["cat"]
    [lines] = studio_json("export", source, "-o", tmp_path / "lines", "--to", "jsonl")["files"]
    assert json.loads(Path(lines).read_text().splitlines()[40])[BOX + "xmin"] == [0.25]


def test_reading_a_record_teaches_a_schema_nothing():
    schema = Schema([parse(example(BACKGROUND[0]))])
    before = schema.fingerprint
    assert len(schema.content(example(OBJECTS[0])).sample.boxes) == 2
    assert schema.fingerprint == before
