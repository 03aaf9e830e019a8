"""Framing and the Example codec, against TensorFlow and hand-worked bytes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.data import example, write_records
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import (
    MISSING,
    Kind,
    RecordKind,
    bytes_feature,
    float_feature,
    int_feature,
    parse,
    serialize,
)
from tfrecord_studio.core.records.framing import find_header, frame, masked_crc
from tfrecord_studio.core.run.jobs import Job

features = st.one_of(
    st.lists(st.binary(max_size=40), max_size=4).map(bytes_feature),
    st.lists(st.floats(width=32, allow_nan=False), max_size=5).map(float_feature),
    st.lists(st.integers(-(2**63), 2**63 - 1), max_size=5).map(int_feature),
)
keys = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8)
records = st.dictionaries(keys, features, min_size=1, max_size=4)


def tf_feature(tf, feature):
    train = tf.train
    if feature.kind is Kind.BYTES:
        return train.Feature(bytes_list=train.BytesList(value=feature.blobs))
    if feature.kind is Kind.FLOAT:
        return train.Feature(float_list=train.FloatList(value=feature.numbers.tolist()))
    return train.Feature(int64_list=train.Int64List(value=feature.numbers.tolist()))


def sized(number, content):
    return bytes([number * 8 + 2, len(content)]) + content


def test_known_bytes():
    assert masked_crc(b"123456789") == 0xC78AB0E5
    assert frame(b"") == bytes(8) + bytes.fromhex("29039807D8EA82A2")
    assert serialize({"a": int_feature(1)}) == bytes.fromhex("0A0C0A0A0A016112051A030A0101")


def test_the_order_of_keys_does_not_change_the_bytes():
    assert example({"a": 1, "b": 2}) == example({"b": 2, "a": 1})


@given(record=records)
def test_tensorflow_reads_what_we_write(tf, tmp_path, record):
    path = write_records(tmp_path / "ours", [serialize(record)] * 2)
    types = {Kind.BYTES: tf.string, Kind.FLOAT: tf.float32, Kind.INT64: tf.int64}
    spec = {key: tf.io.VarLenFeature(types[feature.kind]) for key, feature in record.items()}
    parsed = tf.io.parse_example([each.numpy() for each in tf.data.TFRecordDataset(str(path))], spec)
    for key, feature in record.items():
        expected = list(feature.blobs) if feature.kind is Kind.BYTES else feature.numbers.tolist()
        assert parsed[key].values.numpy().tolist() == expected * 2


@given(written=st.lists(records, min_size=1, max_size=3), compression=st.sampled_from(["", "GZIP", "ZLIB"]))
def test_we_read_what_tensorflow_writes(tf, tmp_path, written, compression):
    with tf.io.TFRecordWriter(str(tmp_path / "theirs"), compression) as writer:
        for record in written:
            converted = {key: tf_feature(tf, feature) for key, feature in record.items()}
            writer.write(tf.train.Example(features=tf.train.Features(feature=converted)).SerializeToString())
    dataset = Dataset.open([tmp_path / "theirs"])
    dataset.index(Job())
    assert dataset.shards[0].file.compression == (compression.lower() or "none")
    assert [parse(dataset.read(number).payload).features for number in range(len(dataset))] == written


@given(context=records, lists=st.dictionaries(keys, st.lists(features, max_size=3), min_size=1, max_size=2))
def test_sequence_examples_go_both_ways(tf, context, lists):
    theirs = tf.train.SequenceExample.FromString(serialize(context, lists))
    for key, steps in lists.items():
        assert list(theirs.feature_lists.feature_list[key].feature) == [tf_feature(tf, step) for step in steps]
    back = parse(theirs.SerializeToString())
    assert (back.kind, back.features, back.lists) == (RecordKind.SEQUENCE_EXAMPLE, context, lists)


def test_unpacked_numbers_unknown_fields_and_repeated_keys():
    def entry(key, feature):
        return sized(1, sized(1, key) + sized(2, feature))

    mixed = sized(3, b"\x08\x05" + sized(1, b"\x06\x07") + b"\x08\x08")
    payload = (
        sized(1, entry(b"a", sized(3, b"\x08\x01")) + entry(b"n", b"")) + sized(1, entry(b"a", mixed)) + b"\x28\x01"
    )
    assert parse(payload).features == {"a": int_feature([5, 6, 7, 8]), "n": MISSING}


@pytest.mark.parametrize(
    "payload",
    [
        sized(1, example({"a": 1})) + sized(2, example({"b": 2})),
        sized(1, example({"a": 1})),
        sized(3, b"chr1") + b"\x20\x05",
        b"\x09" + bytes(8) + sized(3, b"brain.Event:2"),
        sized(1, sized(1, b"just a name")),
        b"plain text, no protobuf",
    ],
)
def test_foreign_messages_are_not_examples(payload):
    assert parse(payload).kind is RecordKind.OTHER


@pytest.mark.parametrize("payload", [b"", b"\x0a\x00", serialize({"gap": MISSING})])
def test_examples_with_no_values_are_examples(payload):
    assert parse(payload).kind is RecordKind.EXAMPLE


@given(junk=st.binary(max_size=60), length=st.integers(0, 70_000))
def test_a_header_is_found_at_any_offset(junk, length):
    assert find_header(junk + frame(bytes(length))[:12]) == len(junk)


def test_noise_and_zeros_hold_no_header():
    assert find_header(np.random.default_rng(0).bytes(100_000) + bytes(100_000)) is None


@pytest.mark.parametrize("values", [[0] * 70, [127, 128] * 40, [-1, 2**63 - 1, -(2**63), 300, 0] * 20, [], [5]])
def test_integers_have_the_bytes_that_tensorflow_gives_them(tf, values):
    theirs = tf.train.Example(features=tf.train.Features(feature={"a": tf_feature(tf, int_feature(values))}))
    assert serialize({"a": int_feature(values)}) == theirs.SerializeToString()
