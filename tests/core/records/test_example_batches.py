import pyarrow as pa

from tfrecord_studio.core.records.example_batches import examples

COLUMNS = {
    "whole": pa.array([9, 0, -1, None, 2**63 - 1, 300]),
    "flag": pa.array([True, True, None, False, True, False]),
    "ratio": pa.array([9.0, 0.5, None, -2.25, float("inf"), 0.0]),
    "名": pa.array(["cut", "猫", "", None, "x" * 20_000, "y" * 127], pa.large_string()),
    "wholes": pa.array([[9], [1, -2, 300], [], None, [0], list(range(200))], pa.large_list(pa.int32())),
    "pair": pa.array([[9.0, 9.0], [1.0, 2.0], None, [3.0, 4.0], [5.0, 6.0], None], pa.list_(pa.float32(), 2)),
    "blobs": pa.array([[b"cut"], [b"\xff", b""], None, [], [b"z" * 200], [b""]]),
}
KINDS = {"ratio": "float_list", "pair": "float_list", "名": "bytes_list", "blobs": "bytes_list"}


def test_each_row_is_the_example_that_tensorflow_would_make(tf):
    columns = {key: column[1:] for key, column in COLUMNS.items()}
    for row, payload in zip(pa.table(columns).to_pylist(), examples(columns, 5), strict=True):
        expected = tf.train.Example()
        for key, cell in row.items():
            if cell is not None:
                values = getattr(expected.features.feature[key], KINDS.get(key, "int64_list"))
                values.SetInParent()
                for value in cell if isinstance(cell, list) else [cell]:
                    values.value.append(value.encode() if key == "名" else int(value) if key == "flag" else value)
        assert tf.train.Example.FromString(payload) == expected
        assert len(payload) == expected.ByteSize()


def test_a_row_without_values_is_an_empty_example():
    assert examples({"a": pa.nulls(2, pa.int64()), "b": pa.nulls(2, pa.string())}, 2) == [b"\x0a\x00"] * 2
