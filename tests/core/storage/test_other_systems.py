"""The ways round the system calls that Windows or macOS lacks."""

import pytest

from support.cli import studio_json
from support.conversions import parse_all, write_insightface
from support.data import example, write_records
from tfrecord_studio.core.formats.recordio import framing as recordio
from tfrecord_studio.core.formats.recordio import read
from tfrecord_studio.core.storage import files, source


@pytest.fixture(autouse=True)
def plain_system(monkeypatch, no_worker_processes):
    for module in (source, recordio, read):
        monkeypatch.setattr(module, "read_at", files._seek_and_read)
    monkeypatch.setattr(source, "_preadv", None)


def test_large_and_small_records_are_indexed_and_verified(tmp_path):
    write_records(path := tmp_path / "a.tfrecord", [example({"x": bytes(size)}) for size in [70_000, 9] * 20])
    data = bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)
    found = studio_json("check", path, "--quick", status=1)
    assert (found["records"], [each["record"] for each in found["findings"]]) == (39, [38])


def test_recordio_is_converted(tf, tmp_path):
    faces = write_insightface(tmp_path / "faces")
    shards = studio_json("build", "recordio", tmp_path / "faces", "-o", tmp_path / "out", "--no-shuffle")["files"]
    found = parse_all(tf, shards, {"image_raw": tf.io.FixedLenFeature([], tf.string)})
    assert [each["image_raw"] for each in found] == [data for data, _ in faces]
