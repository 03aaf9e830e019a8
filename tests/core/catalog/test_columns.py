import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from support.data import example
from tfrecord_studio.core.catalog.columns import read_columns
from tfrecord_studio.core.records import example as codec
from tfrecord_studio.core.records.record_set import Block

features = st.one_of(
    st.lists(st.binary(max_size=200), max_size=3).map(codec.bytes_feature),
    st.lists(st.floats(width=32, allow_nan=False), max_size=4).map(codec.float_feature),
    st.lists(st.integers(-(2**63), 2**63 - 1), max_size=4).map(codec.int_feature),
    st.just(codec.MISSING),
)
keys = st.sampled_from(["a", "A", "", "名/字"])
lists = st.none() | st.dictionaries(keys, st.lists(features, max_size=3), max_size=2)
payloads = st.builds(codec.serialize, st.dictionaries(keys, features), lists)


def spans(blobs):
    bounds = np.cumsum([0, *map(len, blobs)])
    return b"".join(blobs), bounds[:-1], bounds[1:]


def columns_as_records(records):
    data, starts, ends = spans(records)
    parsed = read_columns(Block(memoryview(data), np.arange(len(records)), starts, ends), 100)
    found = [{} for _ in records]
    for column in parsed.columns:
        values = column.values.tolist()
        if column.kind == "bytes":
            values = [bytes(parsed.data[start:end]) for start, end in values]
        for row, end, length in zip(column.rows, np.cumsum(column.lengths), column.lengths, strict=True):
            found[row][column.key, column.sequence] = column.kind, repr(values[end - length : end])
    return [None if foreign else each for each, foreign in zip(found, parsed.foreign, strict=True)]


def by_protobuf(payload):
    parsed, found = codec.parse(payload), {}
    plain = [(key, False, [value]) for key, value in parsed.features.items()]
    for key, sequence, steps in plain + [(key, True, steps) for key, steps in parsed.lists.items()]:
        kind = next((step.kind for step in steps if step.kind != "none"), codec.Kind.NONE)
        values = [each for step in steps if step.kind is kind for each in step.blobs or step.numbers.tolist()]
        found[key, sequence] = kind, repr(values)
    return None if parsed.kind == "other" else found


@given(st.lists(payloads, min_size=1, max_size=4), st.sampled_from([1, 20]))
def test_columns_hold_what_protobuf_reads(records, copies):
    assert columns_as_records(records * copies) == [by_protobuf(each) for each in records] * copies


def test_mangled_records_read_as_protobuf_reads_them():
    random = np.random.default_rng(0)
    sound = example({"a": [1, 300], "b": [0.5], "c": [b"x", b"yy"]}, {"s": [[1], [2, 3]]})
    records = []
    for _ in range(1500):
        mangled = bytearray(sound)
        mangled[random.integers(len(sound))] = random.choice([0, 1, 8, 0x0A, 0x12, 0x1A, 0x61, 0x80, 0xFF])
        records.append(bytes(mangled[: random.choice([len(sound), random.integers(len(sound))])]))
    expected = [by_protobuf(each) for each in records]
    assert columns_as_records(records) == expected
    assert [columns_as_records([each])[0] for each in records[:100]] == expected[:100]


def test_unpacked_numbers_and_a_repeated_key():
    unpacked = bytes.fromhex("0a0d 0a0b 0a0161 1206 1a04 0805 0807")
    twice = example({"a": 1}) + example({"a": 2})
    assert columns_as_records([unpacked, twice]) == [{("a", False): ("int64", each)} for each in ("[5, 7]", "[2]")]


def test_a_number_of_more_than_ten_bytes_is_refused_as_protobuf_refuses_it():
    sound = example({"a": [-1, -1]})
    overlong = sound.replace(b"\xff\x01\xff", b"\xff\x81\x01")
    assert by_protobuf(overlong) is None
    assert columns_as_records([sound, overlong, sound]) == [by_protobuf(sound), None, by_protobuf(sound)]
