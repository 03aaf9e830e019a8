"""A module on the training machine: another folder, augmenting, checksums and ranks."""

import gzip
import multiprocessing
import zlib

import numpy as np
import pytest

from support.cli import studio
from support.data import image_file, photo, write_records
from support.loaders import always_flipping, batches_by_rank, lint, module, numbered, numbers
from support.remote import pictures
from support.scenes import put_picture


def flat(batches):
    return [number for batch in batches for number in batch]


def by_rank(child, source, ranks, workers=0, **arguments):
    if workers and "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system cannot fork")
    return child.pool.submit(batches_by_rank, source, ranks, workers, arguments).result(120)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_another_folder(child, tmp_path, pack):
    for shard in range(10):
        numbered(tmp_path / "here" / "1.0" / "train" / f"{{a}}-{shard:02}.tfrecord", [shard], pack)
    numbered(tmp_path / "here" / "1.0" / "val" / "a.tfrecord", [10, 11], pack)
    source = module(child, tmp_path / "here")
    assert lint(source) == ""
    assert numbers(child.run(source, folder=(tmp_path / "here").rename(tmp_path / "there"))) == list(range(12))


def test_named_pictures_move_with_the_folder_or_on_their_own(child, tmp_path):
    put_picture(tmp_path / "here/images/0.png", seed=3)
    source = module(child, write_records(tmp_path / "here/a.tfrecord", [{"file": "images/0.png"}]))
    there = (tmp_path / "here").rename(tmp_path / "there")
    (together,) = child.run(source, folder=there)
    (apart,) = child.run(source, folder=there, pictures=(there / "images").rename(tmp_path / "photos"))
    for record in (together, apart):
        np.testing.assert_array_equal(child.channels_last(record["file/image"]), photo(32, 24, 3))


def test_only_training_splits_are_augmented(child, tmp_path):
    pixels = photo(8, 6)
    for split in ("train", "val"):
        write_records(tmp_path / f"{split}.tfrecord", [{"image": image_file(pixels, "PNG"), "n": n} for n in range(20)])
    source = always_flipping(module(child, tmp_path, "--augment"))

    def flipped_and_shuffled(source, **arguments):
        records = child.run(source, **arguments)
        (flipped,) = {np.array_equal(child.channels_last(each["image"]), pixels[:, ::-1]) for each in records}
        assert sorted(numbers(records)) == list(range(20))
        return flipped, numbers(records) != list(range(20))

    assert flipped_and_shuffled(source, split="train") == (True, True)
    assert flipped_and_shuffled(source, split="val") == (False, False)
    assert flipped_and_shuffled(source, split="val", flip=True) == (True, False)
    assert flipped_and_shuffled(source, split="train", augment=False) == (False, False)
    for split, expected in (("train", True), ("val", False)):
        alone = always_flipping(module(child, tmp_path / f"{split}.tfrecord", "--augment"))
        assert flipped_and_shuffled(alone, batch_size=None) == (expected, expected)
    assert "no split is for training" in alone


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zlib.compress], ids=["plain", "gzip", "zlib"])
@pytest.mark.parametrize("place", [38, 55, 57], ids=["length's checksum", "payload", "checksum"])
def test_checksums(torch_child, tmp_path, pack, place):
    path = numbered(tmp_path / "a.tfrecord", [1, 2, 3], pack)
    source = module(torch_child, path)
    assert numbers(torch_child.run(source, verify=True)) == [1, 2, 3]
    # Each record takes 30 bytes, and its value is the last before the checksum.
    numbered(path, [1, 2, 3], lambda data: pack(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]))
    assert numbers(torch_child.run(source)) == [1, 6 if place == 55 else 2, 3]
    with pytest.raises(RuntimeError, match=r"^ValueError: .*a\.tfrecord, record 1, is damaged: its checksum"):
        torch_child.run(source, verify=True)


def test_a_cut_gzip_file_is_named(torch_child, tmp_path):
    source = module(torch_child, numbered(tmp_path / "a.tfrecord", range(50), gzip.compress))
    numbered(tmp_path / "a.tfrecord", range(50), lambda data: gzip.compress(data)[:-40])
    with pytest.raises(RuntimeError, match=r"^ValueError: a\.tfrecord, record \d+, is cut short"):
        torch_child.run(source)


@pytest.mark.parametrize(
    ("counts", "ranks", "workers"), [((12,), 3, 0), ((1, 0, 14, 2), 2, 2), ((5, 6), 4, 0), ((2,), 3, 0)], ids=str
)
def test_ranks_share_compressed_files(torch_child, tmp_path, counts, ranks, workers):
    for shard, count in enumerate(counts):
        numbered(tmp_path / f"{shard}.tfrecord.gz", np.arange(count) + sum(counts[:shard]), gzip.compress)
    source, total = module(torch_child, tmp_path), sum(counts)
    batches, lengths, warned = by_rank(torch_child, source, ranks, workers, shuffle=True)
    assert sorted(flat(flat(batches))) == list(range(total))
    assert lengths == [len(flat(each)) for each in batches] and max(lengths) - min(lengths) <= 1
    assert warned == bool(total % ranks)
    batches, lengths, warned = by_rank(torch_child, source, ranks, workers, even=True)
    assert set(flat(flat(batches))) == set(range(total)) and lengths == [-(-total // ranks)] * ranks
    assert len({tuple(map(len, each)) for each in batches}) == 1 and not warned


def test_a_rank_can_be_stated_or_read_everything(torch_child, tmp_path):
    source = module(torch_child, numbered(tmp_path / "a.tfrecord", range(4), gzip.compress))
    assert by_rank(torch_child, source, 2, world_size=1)[0] == [[[0, 1], [2, 3]]] * 2
    assert numbers(torch_child.run(source, rank=1, world_size=2)) == [2, 3]
    with pytest.raises(RuntimeError, match=r"^ValueError: there is no rank 2"):
        torch_child.run(source, rank=2, world_size=2)


@pytest.mark.parametrize("count", [3, 9])
def test_no_record_is_lost_when_a_file_has_changed(torch_child, tmp_path, count):
    source = module(torch_child, numbered(tmp_path / "a.tfrecord", range(6), gzip.compress))
    numbered(tmp_path / "a.tfrecord", range(count), gzip.compress)
    assert flat(flat(by_rank(torch_child, source, 3)[0])) == list(range(count))


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_a_remote_dataset_is_sampled_and_needs_a_copy(torch_child, web, pack, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.loaders.survey._REMOTE_BYTES", 100_000)
    path = pictures(web.folder / "a.tfrecord", 120, 100_000)
    path.write_bytes(pack(path.read_bytes()) if pack is bytes else pack(path.read_bytes(), 0))
    outcome = studio("loader", f"{web.url}/a.tfrecord?signature=hush", "--for", "torch")
    assert "a copy or a mount" in outcome.err and " of about " in outcome.err and "hush" not in outcome.out
    assert web.sent < path.stat().st_size / 2 and lint(outcome.out) == ""
    with pytest.raises(RuntimeError, match=r"^ValueError: Give the folder of a copy or a mount"):
        torch_child.run(outcome.out)
    assert [each["label"] for each in torch_child.run(outcome.out, folder=web.folder)] == list(range(120))


@pytest.mark.parametrize("scheme", ["gs", "s3"])
def test_only_tensorflow_keeps_an_address_and_only_of_google(child, web, scheme):
    numbered(web.folder / "bucket/set/a.tfrecord", range(3))
    source = module(child, f"{scheme}://bucket/set/a.tfrecord")
    kept = (scheme, child.framework) == ("gs", "tensorflow")
    assert ('FOLDER = "gs://bucket/set"' if kept else "FOLDER = None") in source and "features are those" not in source
    assert numbers(child.run(source, folder=web.folder / "bucket/set")) == [0, 1, 2]


def test_a_compressed_module_states_its_lengths(tmp_path):
    for name, count in (("train-0", 3), ("train-1", 2), ("val-0", 4)):
        numbered(tmp_path / "set" / f"{name}.tfrecord", range(count), gzip.compress)
    assert 'LENGTHS={"train":5,"val":4,}' in "".join(studio("loader", tmp_path / "set", "--for", "torch").out.split())
    assert "\nLENGTH = 4\n" in studio("loader", tmp_path / "set" / "val-0.tfrecord", "--for", "torch").out
