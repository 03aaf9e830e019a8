"""Large records and values, with the thresholds lowered."""

import gzip

import pytest

from tfrecord_studio.core.errors import DamagedRecordError, MediaError
from tfrecord_studio.core.media import arrays
from tfrecord_studio.core.records import scanner, shard
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.framing import frame
from tfrecord_studio.core.run.jobs import Job

LARGE = bytes(range(256)) * 5


def read(tmp_path, data):
    (tmp_path / "data.tfrecord").write_bytes(data)
    dataset = Dataset.open([tmp_path / "data.tfrecord"])
    dataset.index(Job())
    found = []
    for number in range(len(dataset)):
        try:
            found.append(dataset.read(number).payload)
        except DamagedRecordError as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("wrap", [bytes, gzip.compress])
def test_a_record_that_is_read_in_blocks_is_whole_and_verified(tmp_path, monkeypatch, wrap):
    monkeypatch.setattr(shard, "_LARGE_BYTES", 100)
    monkeypatch.setattr(shard, "BLOCK_BYTES", 300)
    damaged = frame(LARGE).replace(b"abc", b"abd", 1)
    first, large, cause, last = read(tmp_path, wrap(frame(b"a") + frame(LARGE) + damaged + frame(b"z")))
    assert (first, large, last) == (b"a", LARGE, b"z")
    assert "fails its checksum" in cause


def test_a_record_past_the_limit_is_stepped_over_and_not_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "MAX_RECORD_BYTES", 1000)
    cause, after = read(tmp_path, frame(frame(b"inner") + LARGE) + frame(b"after"))
    assert "past the limit" in cause and after == b"after"


def test_a_compressed_value_past_the_limit_is_told_from_one_that_is_cut(monkeypatch):
    monkeypatch.setattr(arrays, "_SAFE_DEFLATED_BYTES", 0)
    monkeypatch.setattr(arrays, "_DEFLATED_STEP", 7)
    monkeypatch.setattr(arrays, "MAX_BYTES", len(LARGE))
    assert arrays.inflate(gzip.compress(LARGE)) == LARGE
    with pytest.raises(MediaError, match="past the limit"):
        arrays.inflate(gzip.compress(LARGE + b"x"))
    with pytest.raises(MediaError, match="cut short"):
        arrays.inflate(gzip.compress(LARGE)[:-5])
