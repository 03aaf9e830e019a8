"""Finding files, indexing them and jumping about in them."""

import gzip
import io
import os
import zipfile
import zlib

import numpy as np
import pytest

from support.data import write_records
from tfrecord_studio.core.errors import NotRecordsError, StudioError
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.framing import frame
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.storage import cache
from tfrecord_studio.core.storage.source import LocalFile


def indexed(*paths):
    dataset = Dataset.open(paths)
    dataset.index(Job())
    return dataset


@pytest.fixture(scope="module")
def payloads():
    random = np.random.default_rng(1)
    return [random.bytes(int(size)) for size in random.choice([0, 30, 4000, 90_000], 500)]


@pytest.fixture
def bytes_read(monkeypatch):
    sizes, read = [], LocalFile.read

    def counted(self, offset, size):
        data = read(self, offset, size)
        sizes.append(len(data))
        return data

    monkeypatch.setattr(LocalFile, "read", counted)
    return sizes


def in_members(data):
    return b"".join(gzip.compress(data[start : start + 3_000_001], 1) for start in range(0, len(data), 3_000_001))


def in_small_members(data):
    """As bgzip writes, and as a program does that appends to its file."""
    return b"".join(gzip.compress(data[start : start + 9_001], 1) for start in range(0, len(data), 9_001))


@pytest.mark.parametrize("pack", [bytes, in_members, in_small_members, lambda data: zlib.compress(data, 1)])
def test_any_record_is_one_jump_away(tmp_path, payloads, bytes_read, pack):
    (tmp_path / "shard").write_bytes(pack(b"".join(map(frame, payloads))))
    dataset = indexed(tmp_path / "shard")
    assert len(dataset) == 500 and not dataset.shards[0].damage
    for number in (499, 0, 250, 498, 17, 333):
        bytes_read.clear()
        assert dataset.read(number).payload == payloads[number]
        assert sum(bytes_read) < dataset.size / 4


@pytest.mark.parametrize("pack", [bytes, in_members])
def test_a_dataset_is_not_read_again_when_reopened(tmp_path, payloads, bytes_read, pack):
    path = tmp_path / "数据 shard"
    path.write_bytes(pack(b"".join(map(frame, payloads))))
    indexed(path)
    bytes_read.clear()
    again = indexed(path)
    assert [again.read(number).payload for number in (499, 3)] == [payloads[499], payloads[3]]
    assert sum(bytes_read) < again.size / 3
    assert list(tmp_path.iterdir()) == [path]


def test_a_spoilt_cache_is_ignored(tmp_path, payloads, own_home):
    (tmp_path / "shard").write_bytes(in_members(b"".join(map(frame, payloads))))
    indexed(tmp_path / "shard")
    entries = list((own_home / "cache").iterdir())
    assert len(entries) == 2
    for entry in entries:
        entry.write_bytes(b"spoilt")
        assert indexed(tmp_path / "shard").read(499).payload == payloads[499]


def test_the_cache_drops_what_was_used_longest_ago():
    paths = [cache.cache_path(".bin", number) for number in range(3)]
    for age, path in enumerate(paths):
        cache.store(path, lambda part: part.write_bytes(bytes(100)))
        os.utime(path, (age, age))
    cache.find(paths[0])
    cache.prune(250)
    assert [path.exists() for path in paths] == [True, False, True]


def test_the_first_record_is_there_before_the_index(tmp_path, payloads):
    dataset = Dataset.open([write_records(tmp_path / "shard", payloads)])
    dataset.index(Job(), until=1)
    assert dataset.read(0).payload == payloads[0]
    assert len(dataset) < 500 and not dataset.indexed


@pytest.mark.parametrize("length", [0x8B1F, 0x9C78])
def test_a_plain_file_may_begin_like_a_compressed_one(tmp_path, length):
    dataset = indexed(write_records(tmp_path / "shard", [bytes(length)]))
    assert (dataset.shards[0].file.compression, len(dataset)) == ("none", 1)


def test_a_folder_is_one_dataset_with_splits(tmp_path):
    for name in ("test/part-0", "train-10-of-11", "train-9-of-11", "my_validation.tfrecord", ".hidden/train-0"):
        write_records(tmp_path / "set" / name, [name.encode()])
    (tmp_path / "set" / "README").write_text("Not records.")
    (tmp_path / "set" / "lost.tfrecord").write_text("version https://git-lfs.github.com/spec/v1\n")
    dataset = indexed(tmp_path / "set")
    found = [(dataset.read(number).payload, shard.file.split) for number, shard in enumerate(dataset.shards)]
    assert found == [
        (b"train-9-of-11", "train"),
        (b"train-10-of-11", "train"),
        (b"my_validation.tfrecord", "validation"),
        (b"test/part-0", "test"),
    ]
    missing, warning = dataset.warnings()
    assert "only 2 of 11 shards are there" in missing
    assert "lost.tfrecord" in warning and "Git LFS" in warning
    assert len(indexed(tmp_path / "set" / "train-*")) == 2


def test_a_name_with_brackets_is_not_taken_for_a_glob(tmp_path):
    assert len(indexed(write_records(tmp_path / "run [1].tfrecord", [b"a"]))) == 1


def zipped():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("train.tfrecord", frame(b"a"))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"),
        (zipped(), "zip archive"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "HTML page"),
        (bytes.fromhex("0A23D7CE0300000061626300"), "RecordIO"),
        (gzip.compress(b"a,b\n1,2\n" * 9), "text file inside gzip"),
        (bytes(5000), "zeros"),
        (np.random.default_rng(0).bytes(5000), "no record header"),
    ],
)
def test_other_files_are_named_for_what_they_are(tmp_path, content, name):
    (tmp_path / "train.tfrecord").write_bytes(content)
    with pytest.raises(NotRecordsError, match=f"train.tfrecord: .*{name}"):
        Dataset.open([tmp_path / "train.tfrecord"])


@pytest.mark.parametrize(("path", "advice"), [("az://bucket/train-*", "Mount it"), ("ftp://host/train", "Mount it")])
def test_other_kinds_of_address_get_advice(path, advice):
    with pytest.raises(StudioError, match=advice):
        Dataset.open([path])


def test_a_file_url_is_a_local_path(tmp_path):
    assert len(indexed(write_records(tmp_path / "猫 1", [b"a"]).as_uri())) == 1
