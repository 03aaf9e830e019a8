import errno
import multiprocessing
import os
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from filelock import FileLock

from support.producers import produce
from support.waiting import PATIENCE_SECONDS, wait_for
from tfrecord_studio.core.errors import Cancelled, StudioError
from tfrecord_studio.core.formats.tfrecord import TFRecordSink
from tfrecord_studio.core.output.plan import Item, Plan, deal
from tfrecord_studio.core.output.runner import Existing, write_dataset
from tfrecord_studio.core.output.splits import split_items
from tfrecord_studio.core.records.manifest import Manifest, read_manifest
from tfrecord_studio.core.records.record_file import Compression
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess, Workers


def plan(trouble=None, compression="none", fingerprint="a", shards=3, seed=None):
    items = [Item(str(n), records=3, data=str(trouble) if trouble and n == 50 else None) for n in range(60)]
    dealt = deal({"train": items}, seed, shards, mix=True)
    return Plan(dealt, produce, TFRecordSink(Compression(compression)), Manifest(False, {}, fingerprint=fingerprint))


def write(plan, folder, existing=Existing.REFUSE):
    return write_dataset(plan, folder, InProcess(), Job(), existing)


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("compression", ["none", "gzip", "zlib"])
def test_tensorflow_reads_every_record_once_and_clips_are_mixed(tmp_path, tf, compression):
    result = write(plan(compression=compression, seed=1), tmp_path)
    kind = "" if compression == "none" else compression.upper()
    read = [each.numpy().decode() for each in tf.data.TFRecordDataset(list(map(str, result.files)), kind)]
    assert sorted(read) == sorted(f"{item}/{number}" for item in range(60) for number in range(3))
    assert [each[-1] for each in read[:12]] != list("012" * 4)
    assert (result.written, result.rejected) == (180, 6)


def test_the_index_gives_offsets_and_framed_lengths(tmp_path):
    write(plan(), tmp_path)
    assert (tmp_path / "train-00000-of-00003.tfindex").read_text().startswith("0 19\n19 19\n38 19\n")


def test_bytes_do_not_depend_on_the_workers_and_progress_adds_up(tmp_path):
    updates = []
    job = Job(updates.append)
    write(plan(compression="gzip", seed=4), tmp_path / "one")
    write_dataset(plan(compression="gzip", seed=4), tmp_path / "two", Workers(2), job)
    job.flush()
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert updates[-1].progress.done == updates[-1].progress.total == 180
    assert sum(len(update.results) for update in updates) == 6


def test_a_shard_that_does_not_reach_the_disk_gets_no_name(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(StudioError, match="disk is full"):
        write(plan(), tmp_path)
    assert not list(tmp_path.glob("train*")) and not read_manifest(tmp_path).finished


@pytest.mark.parametrize(("how", "message"), [("die", "worker process died"), ("full", "disk is full")])
def test_a_failure_is_clear_and_resuming_writes_only_the_rest(tmp_path, how, message):
    trouble, out = tmp_path / "trouble", tmp_path / "out"
    write(plan(), tmp_path / "whole")
    trouble.write_text(how)
    with pytest.raises(StudioError, match=message):
        write_dataset(plan(trouble), out, Workers(1), Job())
    assert not read_manifest(out).finished
    kept = {path: path.stat().st_mtime_ns for path in out.glob("*.tfrecord")}
    assert len(kept) == 2
    trouble.unlink()
    with pytest.raises(StudioError, match="unfinished"):
        write(plan(), out)
    with pytest.raises(StudioError, match="has changed"):
        write(plan(fingerprint="b"), out, Existing.RESUME)
    write(plan(), out, Existing.RESUME)
    assert contents(out) == contents(tmp_path / "whole")
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    again = write(plan(), out, Existing.RESUME)
    assert (again.written, again.rejected) == (180, 6)


def test_cancel_leaves_no_process_and_no_part(tmp_path):
    trouble, job, others = tmp_path / "trouble", Job(), set(multiprocessing.active_children())
    trouble.write_text("hang")
    watcher = threading.Thread(target=lambda: (wait_for(Path(f"{trouble}.reached").exists), job.cancel()))
    watcher.start()
    with pytest.raises(Cancelled):
        write_dataset(plan(trouble), tmp_path / "out", Workers(2), job)
    watcher.join()
    assert set(multiprocessing.active_children()) <= others
    assert not list(tmp_path.rglob("*.part")) and not Path(f"{trouble}.outlasted").exists()


def test_workers_end_with_a_killed_parent_and_the_build_resumes(tmp_path):
    trouble, out = tmp_path / "trouble", tmp_path / "out"
    trouble.write_text("hang")
    script = (
        f"import sys; sys.path[:] = {[str(Path(__file__).parent), *sys.path]!r}; from test_runner import *;"
        f"write_dataset(plan({str(trouble)!r}), Path({str(out)!r}), Workers(2), Job())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        wait_for(Path(f"{trouble}.reached").exists)
        parent.kill()
        # The workers hold the pipes too, so these close only when all have gone.
        parent.communicate(timeout=PATIENCE_SECONDS)
    write(plan(), out, Existing.RESUME)
    write(plan(), tmp_path / "whole")
    assert contents(out) == contents(tmp_path / "whole")


def test_the_old_dataset_stays_until_the_new_one_is_whole(tmp_path):
    trouble, out = tmp_path / "trouble", tmp_path / "out"
    write(plan(), out)
    (out / "notes.txt").write_text("mine")
    before = contents(out)
    trouble.write_text("full")
    with pytest.raises(StudioError, match="full"):
        write(plan(trouble, fingerprint="b", shards=2), out, Existing.OVERWRITE)
    assert before.items() <= contents(out).items()
    write(plan(fingerprint="b", shards=2), out, Existing.RESUME)
    write(plan(fingerprint="b", shards=2), tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh") | {"notes.txt": b"mine"}


def test_a_folder_takes_one_build_at_a_time(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(StudioError, match="another build"):
        write(plan(), tmp_path)


def test_splits_keep_shares_groups_classes_and_the_sources_own():
    items = [Item(str(n), group=str(n // 2), label=n // 40) for n in range(200)] + [Item("x", split="extra")]
    splits = split_items(items, {"train": 0.9, "test": 0.1}, 3, Job(), stratify=True)
    assert {name: len(each) for name, each in splits.items()} == {"train": 180, "test": 20, "extra": 1}
    assert not {item.group for item in splits["train"]} & {item.group for item in splits["test"]}
    assert Counter(item.label for item in splits["test"]) == dict.fromkeys(range(5), 4)
    assert len(split_items(items[:4], {"train": 0.99, "test": 0.01}, 0, Job())["test"]) == 2
