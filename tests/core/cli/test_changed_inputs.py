"""Files that change under us, and datasets that are not what their manifest says."""

import os

import cv2
import numpy as np
import pytest

from support.annotations import put
from support.cli import studio, studio_json
from support.data import photo, write_records
from tfrecord_studio.core.convert.converter import Converter
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.tfrecord import TFRecordSink

pytestmark = pytest.mark.usefixtures("no_worker_processes")


def replace_in_disguise(path, records):
    """The same file, size and time, with other contents."""
    before = path.stat()
    write_records(path, records)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


@pytest.fixture
def photos(tmp_path):
    for number in range(8):
        put(tmp_path / "photos" / ("cat", "dog")[number % 2] / f"{number}.jpg", photo(seed=number))
    return tmp_path / "photos"


def test_a_source_that_is_rewritten_in_mid_build_fails_it(tmp_path, photos, monkeypatch):
    payload, victim = Converter.payload, photos / "dog" / "7.jpg"

    def rewriting(self, sample):
        put(victim, photo(80, 60))
        return payload(self, sample)

    monkeypatch.setattr(Converter, "payload", rewriting)
    outcome = studio("build", "images", photos, "-o", tmp_path / "out")
    assert outcome.status == 2 and str(victim) in outcome.err and "was changed" in outcome.err
    assert not any('"finished": true' in each.read_text() for each in (tmp_path / "out").glob("manifest.json"))
    assert not list((tmp_path / "out").glob("*.tfrecord"))


def test_resuming_writes_again_what_came_from_a_replaced_source(tmp_path, monkeypatch):
    def fill(level):
        for number in range(8):
            made = put(tmp_path / "new.bmp", np.full((4, 4, 3), level, np.uint8))
            os.utime(made, (1e9, 1e9))
            made.replace(tmp_path / "in" / f"{number}.bmp")

    def stopping(self, shard, *rest, write=TFRecordSink.write):
        if "00003-of" in shard.file:
            raise StudioError("stopped")
        return write(self, shard, *rest)

    (tmp_path / "in").mkdir()
    fill(10)
    build = "build", "images", tmp_path / "in", "-o", tmp_path / "out", "--shards", 4
    with monkeypatch.context() as patch:
        patch.setattr(TFRecordSink, "write", stopping)
        assert studio(*build).status == 2 and list((tmp_path / "out").glob("*.tfrecord"))
    fill(200)
    studio_json(*build, "--resume")
    files = studio_json("export", tmp_path / "out", "--to", "images", "-o", tmp_path / "seen")["files"]
    assert [cv2.imread(each)[0, 0, 0] for each in files] == [200] * 8


def test_another_tool_s_manifest_and_list_are_not_replaced(tmp_path, photos):
    theirs = {"manifest.json": '{"name": "mine"}', "rejected.csv": "mine"}
    (tmp_path / "out").mkdir()
    for name, text in theirs.items():
        (tmp_path / "out" / name).write_text(text)
    assert studio("build", "images", photos, "-o", tmp_path / "out", "--overwrite").status == 2
    assert {each.name: each.read_text() for each in (tmp_path / "out").iterdir()} == theirs


def test_a_file_with_other_bounds_is_not_read_through_the_old_index(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"text": "x" * (30_000 + n % 2 * 20)} for n in range(100)])
    assert not studio_json("check", path)["findings"]
    replace_in_disguise(path, [{"text": "x" * (30_020 - n % 2 * 20)} for n in range(100)])
    assert not studio_json("check", path)["findings"]
    assert studio_json("repair", path, "-o", tmp_path / "out")["written"] == 100


def test_a_condition_is_not_met_through_the_old_table(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"label": 1 + n % 2} for n in range(100)])
    studio_json("stats", path, "--where", "label = 1")
    replace_in_disguise(path, [{"label": 2 - n % 2} for n in range(100)])
    [file] = studio_json("export", path, "--where", "label = 1", "--to", "jsonl", "-o", tmp_path / "out")["files"]
    assert (tmp_path / file).read_text().splitlines() == ['{"label": 1}'] * 50


def test_damage_that_has_passed_is_not_reported_from_the_cache(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", records := [{"n": n} for n in range(50)])
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    assert studio("check", path).status == 1
    replace_in_disguise(path, records)
    assert studio_json("check", path) == {"records": 50, "findings": []}


def lose_a_shard(folder):
    (folder / "train-00001-of-00002.tfrecord").unlink()


def lose_a_split(folder):
    for path in folder.glob("test-*"):
        path.unlink()


def add_a_record(folder):
    path = folder / "train-00000-of-00002.tfrecord"
    path.write_bytes(path.read_bytes() * 2)


def edit(old, new):
    def change(folder):
        path = folder / "manifest.json"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return change


GAPS = [
    (lose_a_shard, "missing-shard", "train-00001-of-00002"),
    (lose_a_split, "missing-shard", "whole split test"),
    (add_a_record, "bad-manifest", "3 were written"),
    (edit('"finished": true', '"finished": false'), "bad-manifest", "unfinished"),
    (edit('"splits"', "splits"), "bad-manifest", "cannot be read"),
]


@pytest.mark.parametrize(("change", "code", "words"), GAPS, ids=[words for *_, words in GAPS])
def test_every_command_tells_what_the_manifest_says_is_not_there(tmp_path, photos, change, code, words):
    folder = tmp_path / "built"
    studio_json("build", "images", photos, "-o", folder, "--split", "train=0.75,test=0.25", "--shards", "2")
    change(folder)
    for command in ("info", "show", "stats", "loader --for torch"):
        outcome = studio(*command.split(), folder)
        assert outcome.status == 0 and words in outcome.err, command
    for options in ([], ["--quick"]):
        assert any(each["code"] == code for each in studio_json("check", folder, *options)["findings"])
    for command in ("repair", "export"):
        result = studio_json(command, folder, "-o", tmp_path / command)
        assert result["written"] == studio_json("info", folder)["records"]
        assert any(each["code"] == code and words in each["file"] + each["reason"] for each in result["lost"])


def test_a_manifest_with_a_reading_that_means_nothing_is_named(tmp_path, photos):
    studio_json("build", "images", photos, "-o", tmp_path / "built")
    edit('"readings": {', '"readings": {"x": {"role": "spoon"}')(tmp_path / "built")
    outcome = studio("show", tmp_path / "built")
    assert "manifest.json" in outcome.err and "spoon" in outcome.err
