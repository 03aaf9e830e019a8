"""The `loader` command: files, options, index files and what it refuses."""

import ast
import gzip
import json
import sys
import zlib

import pytest

from support.cli import studio
from support.data import image_file, photo, write_records
from support.loaders import epochs_of, module, numbered, numbers
from tfrecord_studio.core.loaders import survey as survey
from tfrecord_studio.core.records.example import MISSING


def test_mixed_compression_splits_and_shuffle(child, tmp_path):
    numbered(tmp_path / "test.tfrecord", range(10), zlib.compress)
    for shard in range(6):
        path = tmp_path / f"train-{shard:05}-of-00006.tfrecord"
        numbered(path, range(10 + shard * 5, 15 + shard * 5), gzip.compress if shard % 2 else bytes)
    source = module(child, tmp_path)
    assert sorted(numbers(child.run(source))) == list(range(40))
    assert numbers(child.run(module(child, tmp_path, "--split", "train"))) == list(range(10, 40))
    shuffled = numbers(child.run(source, split="train", shuffle=True))
    assert shuffled != sorted(shuffled) == list(range(10, 40))


def test_keys_and_paths_stay_data(child, tmp_path):
    keys = ['a"]; import os #', "new\nline", "{braces} %s \\", "图 像", "'''\"\"\"", "A", "a"]
    record = dict.fromkeys(keys, 7) | {keys[1]: image_file(photo()), keys[2]: [1, 2]}
    path = write_records(tmp_path / "it's {a} [数据]" / "x y.tfrecord", [record, record | {keys[2]: 1}])
    given = child.run(module(child, path, "--size", "8x8", "--flip"))
    assert set(given[0]) == set(keys) and given[1][keys[0]] == 7
    assert child.channels_last(given[0][keys[1]]).shape == (8, 8, 3)


def test_batching_mixed_sizes_asks_for_a_resize(child, tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"image": image_file(photo(width))} for width in (32, 40)])
    outcome = studio("loader", path, "--for", child.framework, "--batch", 2)
    assert outcome.status == 2 and "--size" in outcome.err
    with pytest.raises(RuntimeError, match=r"^ValueError: Pictures differ in size"):
        child.run(module(child, path), batch_size=2)


@pytest.mark.parametrize(
    ("pack", "files", "context"), [(bytes, 2, "fork"), (gzip.compress, 3, "fork"), (zlib.compress, 1, "spawn")]
)
def test_workers_give_each_record_once(torch_child, tmp_path, pack, files, context):
    import multiprocessing

    if context not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {context}")
    for shard in range(files):
        numbered(tmp_path / "data" / f"{shard}.tfrecord", range(shard * 7, shard * 7 + 7), pack)
    path = tmp_path / f"loader_of_{files}.py"
    path.write_text(module(torch_child, tmp_path / "data"), "utf-8")
    arguments = {} if pack is bytes else {"shuffle": True}
    length, epochs, tensorflow = torch_child.pool.submit(epochs_of, path, "n", 2, context, arguments).result(120)
    assert length == files * 7 and not tensorflow
    assert [sorted(epoch) for epoch in epochs] == [list(range(length))] * 2
    assert (epochs[0] != epochs[1]) == bool(arguments)


def test_only_what_is_needed_is_imported(tmp_path):
    path = numbered(tmp_path / "a.tfrecord", range(3))
    for framework, expected in (("torch", {"numpy", "torch"}), ("tensorflow", {"tensorflow"})):
        source = studio("loader", path, "--for", framework).out
        imports = [node for node in ast.parse(source).body if isinstance(node, ast.Import | ast.ImportFrom)]
        assert {node.names[0].name for node in imports} - sys.stdlib_module_names == expected
        assert "resize" not in source


def test_index_files(torch_child, tmp_path):
    names = ["a.tfrecord", "b.tfrecord-00000-of-00002", "b.tfrecord-00001-of-00002"]
    for name in names:
        numbered(tmp_path / "data" / name, [1, 300])
    numbered(tmp_path / "data" / "c.tfrecord", [5], gzip.compress)
    module(torch_child, tmp_path / "data", "--index", tmp_path / "out")
    assert len(list((tmp_path / "data").iterdir())) == 4
    written = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    # {"n": 1} takes 14 bytes, and its frame 16 more.
    assert written == dict.fromkeys(["a.tfindex", f"{names[1]}.tfindex", f"{names[2]}.tfindex"], "0 30\n30 31\n")
    source = module(torch_child, tmp_path / "data" / names[0], "--index", tmp_path / "data")
    assert numbers(torch_child.run(source)) == [1, 300]
    numbered(tmp_path / "data" / names[0], [1, 2, 3])
    assert numbers(torch_child.run(source)) == [1, 2, 3]


def test_an_index_in_the_folder_of_indexes_is_used(torch_child, tmp_path):
    source = module(torch_child, numbered(tmp_path / "data" / "a.tfrecord", [1, 2]))
    # It passes over the first record, which shows that it was read.
    (tmp_path / "data" / "indexes").mkdir()
    (tmp_path / "data" / "indexes" / "a.tfindex").write_text("30 30\n")
    assert numbers(torch_child.run(source)) == [2]


def test_damage_is_named(torch_child, tmp_path):
    path = numbered(tmp_path / "a.tfrecord", range(3), lambda data: data[:-5])
    outcome = studio("loader", path, "--for", "torch")
    assert "damaged at record 2" in outcome.err
    with pytest.raises(RuntimeError, match=r"^ValueError: .*cut short"):
        torch_child.run(outcome.out)
    assert studio("loader", path, "--for", "torch", "--index", tmp_path / "out").status == 2
    assert not (tmp_path / "out").exists()


def test_description(tmp_path):
    records = [{"image/encoded": b"x", "image/label": 1, "score": score} for score in (0.5, MISSING)]
    text = studio("loader", write_records(tmp_path / "a.tfrecord", records), "--for", "torch", "--description").out
    assert ast.literal_eval(text.removeprefix("description = ")) == {"image/encoded": "byte", "image/label": "int"}
    assert '# "score": "float"' in text


def test_overrides_drive_the_module(child, tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"x": bytes(range(12))}])
    fields = {"role": "array", "storage": "raw", "dtype": "uint16", "shape": [2, 3]}
    (tmp_path / "o.json").write_text(json.dumps({"version": 1, "features": {"x": fields}}))
    (given,) = child.run(module(child, path, "--overrides", tmp_path / "o.json"))
    assert given["x"].tolist() == [[256, 770, 1284], [1798, 2312, 2826]]


def test_a_key_of_two_kinds_is_left_out_aloud(tmp_path):
    outcome = studio(
        "loader", write_records(tmp_path / "a.tfrecord", [{"n": 1, "x": 1}, {"n": 2, "x": 0.5}]), "--for", "torch"
    )
    assert '"x" is left out' in outcome.err and '"x" is left out' in outcome.out


def test_a_large_dataset_says_how_much_was_read(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "MAX_RECORDS", 64)
    path = write_records(tmp_path / "a.tfrecord", [{"n": [1] * (2 if number == 333 else 1)} for number in range(640)])
    assert "64 of the 640 records" in studio("loader", path, "--for", "tensorflow").err
    outcome = studio("loader", path, "--for", "tensorflow", "--read-all")
    assert not outcome.err and '"n": tf.io.RaggedFeature' in outcome.out


@pytest.mark.parametrize("option", [("--flip",), ("--size", "0x3"), ("--split", "dev"), ("--normalize", "unit")])
def test_options_that_cannot_be_met(tmp_path, option):
    outcome = studio("loader", numbered(tmp_path / "a.tfrecord", [1]), "--for", "torch", *option)
    assert (outcome.status, outcome.out) == (2, "")
