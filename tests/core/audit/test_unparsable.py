"""`unparsable` against TensorFlow's parsers, on wire data that is written by hand."""

import random
import struct

import numpy as np
import pytest

from support.catalog import health_of
from support.cli import studio, studio_json
from support.data import write_records
from tfrecord_studio.core.records.example import Kind, RecordKind, parse

TAGS = {"bytes": 1, "float": 2, "int64": 3}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, *parts):
    content = b"".join(parts)
    return varint(number << 3 | 2) + varint(len(content)) + content


def entry(key, *lists):
    return field(1, field(1, key), field(2, *lists))


SOUND = entry(b"b", field(3, field(1, b"\1")))


class Writer:
    """It departs from the usual form now and then."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def rarely(self, chance=0.06):
        return self.random.random() < chance

    def with_strays(self, parts):
        parts = list(parts)
        if self.rarely(0.04):
            stray = self.random.choice([b"\x38\x05", field(9, b"xy"), b"\x3d\0\0\0\0", b"\x39" + bytes(8)])
            parts.insert(self.random.randint(0, len(parts)), stray)
        return parts

    def run(self, kind):
        numbers = [self.random.randrange(300) for _ in range(self.random.randint(0, 3))]
        if kind == "bytes":
            return b"".join(field(1, b"v%d" % each) for each in numbers)
        encoded = [struct.pack("<f", each) if kind == "float" else varint(each) for each in numbers]
        if self.rarely(0.2):
            return b"".join((b"\x0d" if kind == "float" else b"\x08") + each for each in encoded)
        return field(1, *encoded)

    def feature(self, kind):
        kinds = [] if self.rarely() else [kind]
        kinds += [self.random.choice([kind, *TAGS])] if self.rarely() else []
        runs = (field(TAGS[k], *self.with_strays(self.run(k) for _ in range(1 + self.rarely(0.1)))) for k in kinds)
        return b"".join(self.with_strays(runs))

    def entries(self, keys, value):
        for key in self.random.sample(keys, 2) + (keys[:1] if self.rarely() else []):
            halves = [field(1, key), field(2, value(self.random.choice(list(TAGS))))]
            if self.rarely(0.08):
                halves = self.random.choice([halves[::-1], halves[:1], halves[1:], [*halves, halves[1]]])
            yield field(1, *self.with_strays(halves))

    def example(self):
        entries = [SOUND, *self.entries([b"x", b"y", b"z"], self.feature)]
        cut = self.random.randint(1, 3) if self.rarely() else 9
        groups = (field(1, *self.with_strays(part)) for part in (entries[:cut], entries[cut:]) if part)
        return b"".join(self.with_strays(groups))

    def sequence_example(self):
        def steps(kind):
            return b"".join(self.with_strays(field(1, self.feature(kind)) for _ in range(2)))

        return field(1, SOUND) + field(2, *self.with_strays(self.entries([b"x", b"y", b"z"], steps)))


def values_of(feature):
    return list(feature.blobs) or feature.numbers.tolist()


def tensorflow_agrees(tf, payload):
    ours = parse(payload)
    types = {Kind.BYTES: tf.string, Kind.FLOAT: tf.float32, Kind.INT64: tf.int64, Kind.NONE: tf.int64}
    spec = {key: tf.io.VarLenFeature(types[kind]) for key, kind in ours.kinds().items() if key}
    plain, lists = ({key: spec[key] for key in keys if key} for keys in (ours.features, ours.lists))
    try:
        if ours.kind is RecordKind.SEQUENCE_EXAMPLE:
            first, second, _ = tf.io.parse_sequence_example([payload], plain, lists)
            theirs = first | second
        else:
            theirs = tf.io.parse_example([payload], plain or {"b": tf.io.VarLenFeature(tf.int64)})
    except (tf.errors.InvalidArgumentError, UnicodeDecodeError):  # Its message may quote the bytes.
        return False
    expected = {key: [value for step in ours.steps(key) for value in values_of(step)] for key in spec}
    if any(theirs[key].dense_shape[1] != len(ours.lists[key]) for key in lists):
        return False
    return all(theirs[key].values.numpy().tolist() == expected[key] for key in spec)


@pytest.mark.parametrize("make", [Writer.example, Writer.sequence_example])
def test_it_is_found_exactly_where_tensorflow_raises_or_reads_something_else(tmp_path, tf, make):
    payloads = [make(Writer(seed)) for seed in range(1500)]
    path = write_records(tmp_path / "a.tfrecord", payloads)
    found = {each.number: each.message for each in health_of(path).findings if each.code == "unparsable"}
    refused = {number for number, payload in enumerate(payloads) if not tensorflow_agrees(tf, payload)}
    assert 150 < len(refused) < 1350
    assert [(n, payloads[n].hex(" "), found.get(n)) for n in sorted(refused ^ found.keys())[:6]] == []


def test_a_list_in_two_runs_is_an_error_that_names_the_key_and_stops_a_spec(tmp_path):
    pieces = field(1, SOUND, entry(b"a", field(3, field(1, b"\1\2"), field(1, b"\3"))))
    whole = field(1, SOUND, entry(b"a", field(3, field(1, b"\1\2\3"))))
    path = write_records(tmp_path / "a.tfrecord", [whole] * 20 + [pieces])
    [finding] = studio_json("check", path, status=1)["findings"]
    assert (finding["code"], finding["record"], finding["key"]) == ("unparsable", 20, "a")
    assert "2 of 3 values" in finding["message"]
    for key, failing in (("a", 1), ("b", 0)):
        (tmp_path / "spec.py").write_text(f"{{{key!r}: tf.io.VarLenFeature(tf.int64)}}")
        assert studio_json("check", path, "--spec", tmp_path / "spec.py", status=1)["spec"]["failing"] == failing
        outcome = studio("check", path, "--spec", tmp_path / "spec.py", "--report", tmp_path / "report.html")
        assert ("that no spec can parse" in outcome.out) == bool(failing)
        assert f"fails on {failing or 'none'} of 21 records" in (tmp_path / "report.html").read_text("utf-8")


def test_other_messages_are_not_held_to_it_unless_they_lie_among_examples(tmp_path):
    other = np.arange(7, 60, dtype=np.uint8).tobytes()
    assert studio("check", write_records(tmp_path / "a.tfrecord", [other] * 5)).status == 0
    mixed = write_records(tmp_path / "b.tfrecord", [field(1, SOUND)] * 5 + [other])
    assert [each["code"] for each in studio_json("check", mixed, status=1)["findings"]] == [
        "unparsable",
        "mixed-schema",
    ]
