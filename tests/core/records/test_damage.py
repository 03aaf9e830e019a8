"""Damaged, cut and changed files."""

import gzip
import os
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfrecord_studio.core.errors import DamagedRecordError, FileChangedError
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.framing import HEADER, frame, length_crc
from tfrecord_studio.core.records.record_set import RecordSet
from tfrecord_studio.core.run.jobs import Job

PAYLOADS = [np.random.default_rng(seed).bytes(100) for seed in range(10)]
SOUND = b"".join(map(frame, PAYLOADS))
EACH = 116


def opened(tmp_path, data):
    (tmp_path / "data.tfrecord").write_bytes(data)
    dataset = Dataset.open([tmp_path / "data.tfrecord"])
    dataset.index(Job())
    return dataset


def readable(dataset):
    payloads = list(RecordSet.of(dataset, range(len(dataset))).payloads(damaged := []))
    dataset.note_damage(damaged)
    return payloads


def flipped(data, offset):
    return data[:offset] + bytes([data[offset] ^ 0x10]) + data[offset + 1 :]


@given(offset=st.integers(0, len(SOUND) - 1))
def test_one_flipped_bit_costs_one_record_and_the_rest_keep_their_numbers(tmp_path, offset):
    dataset, hit = opened(tmp_path, flipped(SOUND, offset)), offset // EACH
    assert len(dataset) == 10
    with pytest.raises(DamagedRecordError, match=f"record {hit}: .* at byte {hit * EACH:,} fails its checksum"):
        dataset.read(hit)
    assert all(dataset.read(number).payload == PAYLOADS[number] for number in range(10) if number != hit)
    assert [(each.record, each.offset, each.fault) for each in dataset.shards[0].damage] == [
        (hit, hit * EACH, "bad-checksum")
    ]


@given(size=st.integers(12, len(SOUND) - 1).filter(lambda size: size % EACH))
def test_a_cut_is_marked_wherever_it_falls(tmp_path, size):
    dataset = opened(tmp_path, SOUND[:size])
    assert readable(dataset) == PAYLOADS[: size // EACH]
    assert [(each.offset, each.fault) for each in dataset.shards[0].damage] == [(size // EACH * EACH, "truncated")]


def test_records_after_a_cut_one_are_found(tmp_path):
    assert readable(opened(tmp_path, SOUND[: 3 * EACH + 30] + SOUND[4 * EACH :])) == PAYLOADS[:3] + PAYLOADS[4:]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_header_that_claims_a_terabyte_allocates_nothing(tmp_path, pack):
    dataset = opened(tmp_path, pack(SOUND[:EACH] + HEADER.pack(10**12, length_crc(10**12)) + SOUND[EACH:]))
    assert readable(dataset) == PAYLOADS
    assert "limit of 2 GiB" in dataset.shards[0].damage[0].cause


@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress])
@pytest.mark.parametrize("lost", [2, 300])
def test_a_cut_compressed_stream_is_said_to_be_cut(tmp_path, pack, lost):
    packed = pack(SOUND)[:-lost]
    dataset = opened(tmp_path, packed)
    assert readable(dataset) == PAYLOADS[: len(zlib.decompressobj(47).decompress(packed)) // EACH]
    [damage] = dataset.shards[0].damage
    assert damage.fault == "truncated" and "compressed stream ends too early" in damage.cause


def test_a_damaged_compressed_stream_keeps_all_before_the_damage(tmp_path):
    packer = zlib.compressobj(wbits=31)
    packed = packer.compress(SOUND[: 6 * EACH]) + packer.flush(zlib.Z_FULL_FLUSH) + b"\xff" * 50
    dataset = opened(tmp_path, packed)
    assert readable(dataset) == PAYLOADS[:6]
    assert "nothing after this point can be recovered" in dataset.shards[0].damage[0].cause


@pytest.mark.parametrize(
    "change", [lambda path: os.truncate(path, 200), os.remove, lambda path: os.utime(path, (1, 1))]
)
def test_a_file_changed_while_open_asks_for_a_reload(tmp_path, change):
    dataset = opened(tmp_path, SOUND)
    change(tmp_path / "data.tfrecord")
    with pytest.raises(FileChangedError, match="Reload"):
        dataset.read(9)


def test_the_faulty_files_of_the_corpus_give_their_readable_records(corpus):
    for line in (corpus / "faulty" / "EXPECTED.tsv").read_text().splitlines()[1:]:
        name, finding, _, count = line.split("\t")
        if finding != "not-tfrecord":
            dataset = Dataset.open([corpus / "faulty" / name])
            dataset.index(Job())
            assert len(readable(dataset)) == int(count), name


@pytest.mark.parametrize("zeros", [10, 400_000])
def test_data_behind_the_padding_of_a_gzip_file_is_not_lost_in_silence(tmp_path, zeros):
    padded = gzip.compress(SOUND) + bytes(zeros)
    assert not opened(tmp_path, padded).shards[0].damage
    (damage,) = opened(tmp_path, padded + gzip.compress(SOUND)).shards[0].damage
    assert "other data follows" in damage.cause


def test_a_file_that_is_still_being_written_can_be_read_as_it_was(tmp_path):
    dataset = opened(tmp_path, SOUND)
    (tmp_path / "data.tfrecord").write_bytes(SOUND * 2)
    assert readable(dataset) == PAYLOADS
    with pytest.raises(FileChangedError):
        dataset.check_unchanged()
    (tmp_path / "data.tfrecord").write_bytes(SOUND[EACH:] * 2)
    with pytest.raises(FileChangedError):
        dataset.read(0)
