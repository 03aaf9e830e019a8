"""What `diff` takes for equal, and what it prints."""

import struct

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.data import example, write_records
from support.patches import Replacing
from tfrecord_studio.core.audit.diff import side
from tfrecord_studio.core.audit.diff.comparison import Version, compare
from tfrecord_studio.core.errors import Cancelled
from tfrecord_studio.core.records import wire
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema


def rows(count=6):
    return [{"id": f"r{n}", "label": n % 2, "x": [n, 0.5]} for n in range(count)]


def lists_of(found):
    return found["same"], found["removed"], found["added"], found["changed"]


def test_what_tensorflow_writes_is_the_same_in_any_order_sharding_and_compression(tf, tmp_path):
    def message(record):
        made = tf.train.Example()
        made.features.feature["x"].float_list.value.extend(record["x"])
        made.features.feature["label"].int64_list.value.append(record["label"])
        made.features.feature["id"].bytes_list.value.append(record["id"].encode())
        return made.SerializeToString()

    (tmp_path / "b").mkdir()
    for shard in range(2):
        with tf.io.TFRecordWriter(str(tmp_path / f"b/data-0000{shard}-of-00002.tfrecord.gz"), "GZIP") as writer:
            for record in rows()[::-1][shard::2]:
                writer.write(message(record))
    found = studio_json("diff", write_records(tmp_path / "a/data.tfrecord", rows()), tmp_path / "b")
    assert lists_of(found) == (6, [], [], []) and not found["notes"]


def test_unpacked_numbers_other_key_orders_and_nans_are_equal(tf, tmp_path):
    floats = b"".join(b"\x0d" + struct.pack("<I", bits) for bits in (0xFFC00001, 0x80000000))
    entries = (
        wire.entry("z", wire.sized(wire.THIRD, b"\x08\x01\x08\x02")),
        wire.entry("a", wire.sized(wire.SECOND, floats)),
    )
    unpacked = wire.sized(wire.FIRST, b"".join(entries))
    assert tf.train.Example.FromString(unpacked).features.feature["z"].int64_list.value == [1, 2]
    a = write_records(tmp_path / "a", [{"a": [np.nan, 0.0], "z": [1, 2]}, {}])
    assert studio_json("diff", a, write_records(tmp_path / "b", [{}, unpacked]))["same"] == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (({"v": [1, 2]},), ({"v": [2, 1]},)),
        (({"v": [0]},), ({"v": [0.0]},)),
        (({"v": [0]},), ({"v": [0, 0]},)),
        (({"v": [b"ab", b"c"]},), ({"v": [b"a", b"bc"]},)),
        (({"v": [b"\0"]},), ({"v": [b"\0\0"]},)),
        (({"v": []},), ({},)),
        (({}, {"v": [[1], [2, 3], [4, 5]]}), ({}, {"v": [[1, 2], [3], [4, 5]]})),
        (({}, {"v": [[1]]}), ({"v": [1]},)),
        (({"v": 1}, {"v": [[1]]}), ({"v": 1}, {"v": [[2]]})),
    ],
)
def test_values_that_look_alike_differ(tmp_path, before, after):
    paths = [
        write_records(tmp_path / name, [example({"id": "one", **values}, *lists)])
        for name, (values, *lists) in (("a", before), ("b", after))
    ]
    assert studio_json("diff", *paths, status=1)["changed"] == [{"a": 0, "b": 0, "keys": ["v"]}]


def test_records_that_are_no_examples_go_by_their_bytes(tmp_path):
    a, b = write_records(tmp_path / "a", [b"one", b"two"]), write_records(tmp_path / "b", [b"six", b"one"])
    assert lists_of(studio_json("diff", a, b, status=1)) == (1, [1], [0], [])


def test_the_summary(tmp_path):
    after = [rows()[0] | {"label": 1}, *rows(7)[2:]]
    outcome = studio("diff", write_records(tmp_path / "a", rows()), write_records(tmp_path / "b", after))
    assert outcome.status == 1
    assert [" ".join(line.split()) for line in outcome.out.splitlines()[2:] if line] == [
        "4 same, 1 changed, 1 removed, 1 added",
        "changed (A -> B): 0 -> 0",
        "removed from A: 1",
        "added in B: 5",
        "changed feature records",
        "label 1",
        "class A B",
        "0 3 3",
        "1 3 3",
    ]


def test_a_class_that_only_its_file_renames(tmp_path):
    for folder, names in (("a", "cat\ndog\n"), ("b", "cat\nhound\n")):
        write_records(tmp_path / folder / "data.tfrecord", rows())
        (tmp_path / folder / "labels.txt").write_text(names)
    found = studio_json("diff", tmp_path / "a", tmp_path / "b")
    assert found["classes"] == {"a": {"cat": 3, "dog": 3}, "b": {"cat": 3, "hound": 3}}
    assert found["notes"] == ["the class files rename class 1 from 'dog' to 'hound'"]


def test_records_that_moved_between_splits(tmp_path):
    records = [rows()[5], *rows()]
    for folder, cut in (("a", 5), ("b", 3)):
        write_records(tmp_path / folder / "train.tfrecord", records[:cut])
        write_records(tmp_path / folder / "val.tfrecord", records[cut:])
    assert studio_json("diff", tmp_path / "a", tmp_path / "b")["moved"] == [
        {"from": "train", "to": "val", "records": 2}
    ]
    assert "2 records moved from train to val" in studio("diff", tmp_path / "a", tmp_path / "b").out


def test_damaged_records_are_named_also_from_the_cache(tmp_path):
    a, b = write_records(tmp_path / "a", rows()), write_records(tmp_path / "b", rows())
    b.write_bytes(b.read_bytes().replace(b"r2", b"R2"))
    found = studio_json("diff", a, b, status=1)
    assert (lists_of(found), found["damaged"]) == ((5, [2], [], []), {"a": [], "b": [2]})
    assert "B has 1 damaged record, not compared: 2" in studio("diff", a, b).err


def test_a_missing_dataset_is_no_difference(tmp_path):
    assert studio("diff", write_records(tmp_path / "a", rows()), tmp_path / "none").status == 2


def test_many_chunks_on_disk_give_the_same_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(side, "_CHUNK_RECORDS", 7)
    monkeypatch.setattr(side, "_PIECE_CELLS", 16)
    monkeypatch.setattr("tfrecord_studio.core.cli.diff._AT_ONCE", 4)
    after = [each | {"label": 5} if n % 3 else each for n, each in enumerate(rows(40))][::-1]
    found = studio_json("diff", write_records(tmp_path / "a", rows(40)), write_records(tmp_path / "b", after), status=1)
    assert found["changed"] == [{"a": n, "b": 39 - n, "keys": ["label"]} for n in range(40) if n % 3]


def version(path):
    dataset = Dataset.open([path])
    return Version(dataset, Schema.of(dataset))


def test_pending_edits_pair_by_number(tmp_path):
    stored = version(write_records(tmp_path / "a", [rows()[0]] * 4))
    edited = stored._replace(dataset=stored.dataset.with_patch(Replacing({0: None, 2: example({"other": 1})})))
    found = compare(stored, edited, Job())
    assert [each.tolist() for each in (found.same, found.changed, found.removed, found.added)] == [[1, 3], [2], [0], []]
    assert found.keys_at(0) == ("id", "label", "other", "x")
    assert compare(edited, stored, Job()).added.tolist() == [0]


def test_it_can_be_stopped_while_matching(tmp_path):
    job = Job(lambda update: update.progress.stage == "Matching the records" and job.cancel())
    with pytest.raises(Cancelled):
        compare(*(version(write_records(tmp_path / name, rows())) for name in "ab"), job)
