"""What must hold for any bytes: a parser gives a consistent answer or one of our own errors."""

import contextlib
import gzip
import io
import struct
import zlib

import numpy as np

from tfrecord_studio.core.audit.parser_spec import parse_spec
from tfrecord_studio.core.catalog.columns import read_columns
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.recordio import framing as mxnet
from tfrecord_studio.core.media.arrays import from_npy, from_tensor
from tfrecord_studio.core.media.proto_tree import embedded_images, parse_tree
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
from tfrecord_studio.core.records.framing import HEADER, frame, length_crc
from tfrecord_studio.core.records.record_set import Block, RecordSet
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.class_names import read_class_file

_WRAPPINGS = (bytes, gzip.compress, zlib.compress)


def _framed(piece):
    """A fuzzer cannot find a checksum, so a piece's first byte asks for a record, a lone header or loose bytes."""
    if piece[:1] == b"r":
        return frame(piece[1:])
    if piece[:1] == b"h":
        length = int.from_bytes(piece[1:9], "little")
        return HEADER.pack(length, length_crc(length)) + piece[9:]
    return piece


def framing(data, folder):
    wrapping, cut = data[:2].ljust(2, b"\0")
    content = _WRAPPINGS[wrapping % 3](b"".join(map(_framed, data[2:].split(b"|"))))
    path = folder / "input.tfrecord"
    path.write_bytes(content[: max(len(content) - cut, 0)])
    with contextlib.suppress(StudioError):
        dataset = Dataset.open([path])
        dataset.index(Job())
        shard = dataset.shards[0]
        assert list(shard.index.bounds) == sorted(shard.index.bounds)
        found = list(RecordSet.of(dataset, range(len(dataset))).payloads(damaged := []))
        dataset.note_damage(damaged)
        assert len(found) == dataset.sound_count
        if not shard.damage and not wrapping % 3 and shard.file.compression == "none":
            assert b"".join(map(frame, found)) == path.read_bytes()


def recordio(data, folder):
    path = folder / "input.rec"
    path.write_bytes(data)
    found = mxnet.scan(path, Job())
    # Each record ends where a record or damage starts, and damage lasts until the next record.
    damaged = [each.offset for each in found.damage]
    assert all(end in {*found.starts, *damaged} or end >= len(data) for end in [0, *found.ends])
    assert all(end <= start for end, start in zip(found.ends, found.starts[1:], strict=False))
    assert set(damaged) <= {0, *found.ends} - set(found.starts)
    for start, end, size in zip(found.starts, found.ends, found.data_sizes, strict=True):
        payload = mxnet.unframe(data[start:end])
        with contextlib.suppress(StudioError):
            assert len(mxnet.unpack(payload).data) == size
    assert mxnet.unframe(mxnet.frame(data)) == data


def proto_tree(data, folder):
    pending = list(parse_tree(data) or ())
    while pending:
        node = pending.pop()
        assert node.summary.encode()
        pending += node.children()
    assert all(image in data for _, image in embedded_images(data))


def tensor(data, folder):
    with contextlib.suppress(StudioError):
        assert isinstance((from_npy if data.startswith(b"\x93") else from_tensor)(data), np.ndarray)


def label_map(data, folder):
    path = folder / "classes.txt"
    path.write_bytes(data)
    with contextlib.suppress(StudioError):
        names = read_class_file(path).names
        assert all(type(number) is int and name.encode() is not None for number, name in names.items())


def feature_spec(data, folder):
    with contextlib.suppress(StudioError):
        assert all(wanted.count is None or wanted.count >= -1 for wanted in parse_spec(data.decode(errors="replace")))


def _parsed_values(payload):
    example, kinds, found = parse(payload), {}, {}
    for sequence, group in ((False, {key: [each] for key, each in example.features.items()}), (True, example.lists)):
        for key, steps in group.items():
            kinds[key] = next((step.kind for step in steps if step.kind is not Kind.NONE), Kind.NONE)
            own = [step for step in steps if step.kind is kinds[key]]
            values = [value for step in own for value in (step.blobs or step.numbers.tolist())]
            found[key, sequence] = kinds[key], len(steps), repr(values)
    return example.kind is RecordKind.OTHER, found


def wire(data, folder):
    """The block parser against protobuf's. Many copies take its NumPy path, and one copy its plain loop."""
    distinct = data.split(b"||")[:3]
    expected = [_parsed_values(payload) for payload in distinct]
    for copies in (1, 16):
        payloads = distinct * copies
        bounds = np.cumsum([0, *map(len, payloads)])
        block = Block(memoryview(b"".join(payloads) + bytes(4)), np.arange(len(payloads)), bounds[:-1], bounds[1:])
        read, found = read_columns(block, 1000), [{} for _ in payloads]
        for column in read.columns:
            values = column.values.tolist()
            values = [bytes(read.data[start:end]) for start, end in values] if column.kind is Kind.BYTES else values
            ends = np.cumsum(column.lengths)
            for row, steps, length, end in zip(column.rows, column.steps[0], column.lengths, ends, strict=True):
                found[row][column.key, column.sequence] = column.kind, steps, repr(values[end - length : end])
        assert list(zip(read.foreign, found, strict=True)) == expected * copies


def _npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


_FEATURES = {"a": int_feature([1, -1, 300]), "b": float_feature([0.5]), "c": bytes_feature(["x", ""]), "d": MISSING}
_EXAMPLES = [serialize(_FEATURES), serialize({"n": int_feature(2)}, {"s": list(_FEATURES.values()), "t": []})]
_SHAPE = b"\x12\x08\x12\x02\x08\x02\x12\x02\x08\x01"
STARTING_INPUTS = {
    framing: [bytes([wrapping, 0]) + b"rone|rtwo|h\x03\0\0\0\0\0\0\0abc|junk|r|rlast" for wrapping in range(3)],
    recordio: [
        mxnet.frame(mxnet.pack(1, 2.0, b"abcd" + mxnet.MAGIC * 2)) + mxnet.frame(mxnet.pack(2, [1, 2], b"x")) * 2
    ],
    proto_tree: [*_EXAMPLES, b"\x0a\x0c\x12\x0a\x89PNG\r\n\x1a\n\0\0\x15abcd\x19abcdefgh\x20\x01"],
    tensor: [
        b"\x08\x01" + _SHAPE + b"\x22\x08" + struct.pack("<2f", 1, 2),
        b"\x08\x07" + _SHAPE + b"\x42\x01a\x42\x01b",
        b"\x08\x13" + _SHAPE + b"\x6a\x02\x01\x02",
        _npy(np.zeros((2, 1), ">i2")),
    ],
    label_map: [
        b"item {\n id: 1\n name: 'a\\303\\251'\n keypoints { id: 0 }\n}\nitem < id: 2 display_name: \"b\" > # c",
        b'{"id2label": {"0": "a", "1": ["n1", "b\\u00e9"]}}',
        b'{"categories": [{"id": 1, "name": "a"}]}',
        b'title\nid,name,colour\n1,"a",red\n2,b,blue',
        b"{0: 'a',\n1: 'b'}",
        "a = 1\nb = 2".encode("utf-16"),
    ],
    feature_spec: [
        b"N = 2 * 3 - 1\nk = 'a'\nspec = {k: tf.io.FixedLenFeature([N // 2, None, -1], tf.int64, default_value=0)}",
        b"s['b'] = RaggedFeature(tf.string, value_key='v')\ndict(c=FixedLenSequenceFeature((), 'float32', True))",
        b"'image': 'byte', 'label': 'int'",
    ],
    wire: [*_EXAMPLES, b"||".join(_EXAMPLES)],
}
