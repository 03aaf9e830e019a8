"""Tensors, .npy, class names and protobuf trees."""

import numpy as np
import pytest

from support.unknown_files import npy_bytes, sized_field
from tfrecord_studio.core.errors import MediaError, StudioError
from tfrecord_studio.core.media.arrays import from_npy, from_tensor, is_tensor
from tfrecord_studio.core.media.proto_tree import NodeKind, parse_tree
from tfrecord_studio.core.schema.class_names import read_class_file


@pytest.mark.parametrize(
    "dtype",
    ["float32", "float64", "float16", "bfloat16", "int8", "int32", "int64", "uint8", "uint16", "uint64", "bool"],
)
@pytest.mark.parametrize("values", [[[1, 0, 3], [4, 5, 6]], 1, []])
def test_tensors_as_tensorflow_writes_them(tf, dtype, values):
    tensor = tf.cast(tf.constant(values), dtype)
    for data in (tf.io.serialize_tensor(tensor).numpy(), tf.make_tensor_proto(tensor.numpy()).SerializeToString()):
        assert np.array_equal(from_tensor(data), tensor.numpy().astype(float))


def test_tensors_of_strings_and_of_one_repeated_value(tf):
    assert from_tensor(tf.io.serialize_tensor([b"a\0", b"b"]).numpy()).tolist() == [b"a\0", b"b"]
    assert from_tensor(tf.make_tensor_proto(-7, shape=[2]).SerializeToString()).tolist() == [-7, -7]


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        *((name, 1.5 - 2j) for name in ("complex64", "complex128")),
        *((name, np.iinfo(name).min) for name in ("int8", "int16", "int32", "int64")),
        *((name, np.iinfo(name).max) for name in ("uint8", "uint16", "uint32", "uint64")),
    ],
)
def test_tensors_keep_their_type_and_their_extremes(tf, dtype, value):
    values = np.full(3, value, dtype)
    for proto in (tf.make_tensor_proto(values), tf.make_tensor_proto(values[0], shape=[3])):
        found = from_tensor(proto.SerializeToString())
        assert found.dtype == dtype and np.array_equal(found, values)


def uint8_tensor(size, content):
    return b"\x08\x04" + sized_field(2, sized_field(2, b"\x08" + size)) + sized_field(4, content)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (uint8_tensor(b"\x03", b"abc")[:-1], "damaged"),
        (uint8_tensor(b"\x03", b"ab"), "damaged"),
        (uint8_tensor(b"\xff" * 9 + b"\x01", b"abc"), "damaged"),
        (uint8_tensor(b"\x03", b"abc") + b"\xf8\x01\x01", "not a serialized tensor"),
        (b"\x08\x15\x12\x00", "not a serialized tensor"),
        (uint8_tensor(b"\xff" * 5 + b"\x01", b"a"), "limit of 2 GiB"),
    ],
)
def test_bad_tensors(data, cause):
    assert is_tensor(uint8_tensor(b"\x03", b"abc")) and not is_tensor(data)
    with pytest.raises(MediaError, match=cause):
        from_tensor(data)


def test_npy():
    assert from_npy(npy_bytes(np.array([1, 2], ">u2"))).tolist() == [1, 2]
    for data in (npy_bytes(np.array([{}])), npy_bytes(np.zeros(9))[:-1], b"\x93NUMPY"):
        with pytest.raises(MediaError):
            from_npy(data)


@pytest.mark.parametrize(
    "text",
    [
        "item {\n id: 1\n name: 'x' display_name: \"chat\" keypoints { id: 9 label: 'n' }\n}\n"
        "# c\nitem{name:'\\347\\213\\227' id:2}",
        "1:chat\r\n2:狗\r\n",
        "1 chat\n2 狗",
        "chat 1\n狗 2",
        "{1: 'chat',\n 2: '狗'}",
        "Index;Mid;Display Name\n1;/m/a;chat\n2;/m/b;狗\n",
        "sep=,\nMy classes\n,\nid,name\n1,chat\n2,狗\n,\n",
        "chat,1\n狗,2",
        '{"1": ["n01", "chat"], "2": ["n02", "狗"]}',
        '{"categories": [{"id": 1, "name": "chat"}, {"id": 2, "name": "狗"}]}',
        '["chat", "狗"]',
        "chat\n狗\n\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_class_files(tmp_path, text, encoding):
    (tmp_path / "names").write_bytes(text.encode(encoding))
    assert read_class_file(tmp_path / "names").counted_from(1) == {1: "chat", 2: "狗"}


@pytest.mark.parametrize("names", [["class 1", "class 2"], ["tench, Tinca tinca", "goldfish, Carassius"], ["0", "1"]])
def test_names_that_look_like_more(tmp_path, names):
    (tmp_path / "names").write_text("\n".join(names))
    assert read_class_file(tmp_path / "names").names == dict(enumerate(names))


@pytest.mark.parametrize("text", ["", "id,name", "item { id: 1", "1:a\n1:b", '["a", 3]'])
def test_bad_class_files(tmp_path, text):
    (tmp_path / "names").write_text(text)
    with pytest.raises(StudioError, match="names"):
        read_class_file(tmp_path / "names")


def test_tree():
    nodes = parse_tree(b"\x08\x96\x01" + sized_field(2, b"hi there") + sized_field(3, b"\x0d\0\0\xc0\x3f"))
    assert [(node.number, node.summary) for node in nodes[:2]] == [(1, "150"), (2, '"hi there"')]
    assert [node.summary for node in nodes[2].children()] == ["1.5"]
    assert parse_tree(b"\x0a\x09short") is None


def test_tree_stops_at_64_levels():
    data = b"\x08\x01"
    for _ in range(100):
        data = sized_field(2, data)
    (node,), depth = parse_tree(data), 1
    while node.children():
        (node,), depth = node.children(), depth + 1
    assert depth == 64 and "limit of 64" in node.summary


def test_a_long_message_comes_in_pieces():
    nodes, count = parse_tree(b"\x08\x01" * 5000), 0
    while nodes[-1].kind is NodeKind.MORE:
        nodes, count = nodes[-1].children(), count + len(nodes) - 1
    assert 0 < count < count + len(nodes) == 5000
