"""`build --append` on folders of photos."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.annotations import put
from support.appending import SPLIT, append, build, contents, file_faults, names, payloads, photos, refusal, values
from support.cli import studio, studio_json
from tfrecord_studio.core.convert.append.appending import plan_append, recipe_in
from tfrecord_studio.core.convert.planner import run_build
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.output.runner import Existing
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess

pytestmark = pytest.mark.usefixtures("no_worker_processes")
STORED = Path(__file__).parents[3] / "promises" / "stored"


@pytest.fixture
def source(tmp_path):
    photos(tmp_path / "photos", "cat", range(10))
    photos(tmp_path / "photos", "dog", range(10, 20))
    return tmp_path / "photos"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def rejected(out):
    with open(out / "rejected.csv", encoding="utf-8") as file:
        return [row["item"] for row in csv.DictReader(file)]


def test_old_records_keep_their_files_and_classes_their_numbers(tf, source, out):
    build("images", source, out, *SPLIT, "--shards", "2", "--size", "8x8")
    before = contents(out)
    photos(source, "ant", range(20, 27))
    photos(source, "dog", range(27, 30))
    result = studio_json("build", "images", source, "-o", out, "--append")
    assert (result["written"], result["total"], result["new"]) == (10, 30, 10)
    assert (result["splits"], result["total_splits"]) == ({"train": 8, "test": 2}, {"train": 24, "test": 6})
    assert [Path(file).name for file in result["files"]] == [
        "train-added1-00000-of-00001.tfrecord",
        "test-added1-00000-of-00001.tfrecord",
    ]
    assert all(contents(out)[name] == data for name, data in before.items() if "-of-" in name)
    rows = values(tf, out, "image/filename", "image/class/label", "image/width")
    assert len({name for name, *_ in rows}) == len(rows) == 30 and len(names(tf, out, "test-*.tfrecord")) == 6
    assert {(name[:3], *rest) for name, *rest in rows} == {("cat", 0, 8), ("dog", 1, 8), ("ant", 2, 8)}
    assert (out / "labels.txt").read_text() == "0:cat\n1:dog\n2:ant\n"
    assert not file_faults(out) and (out / "test-added1-00000-of-00001.tfindex").exists()


def test_nothing_new_changes_nothing(source, out):
    put(source / "cat/broken.jpg", "not a picture")
    put(source / "beside.jpg")
    build("images", source, out)
    before = contents(out)
    outcome = studio("build", "--recipe", out / "recipe.toml", "--append")
    assert (outcome.out, outcome.status) == (f"Nothing new to add to {out}, which holds 20 records\n", 0)
    assert contents(out) == before


def test_small_additions_approach_the_shares_in_each_class(tf, source, out):
    build("images", source, out, *SPLIT, "--stratify")
    for number in range(20, 30):
        photos(source, ("cat", "dog")[number % 2], [number])
        append(out)
    assert Counter(name[:3] for name in names(tf, out, "test-*.tfrecord")) == {"cat": 3, "dog": 3}
    photos(source, "cat", range(30, 40))
    assert append(out, "--split", "train=0.6,test=0.4")["splits"]["test"] >= 9
    assert len(set(names(tf, out))) == 40 and not file_faults(out)


def test_what_is_changed_moved_or_gone_is_told_and_stays(tf, source, out):
    build("images", source, out)
    old = payloads(tf, out)
    put(source / "cat/0.jpg", size=(40, 40))
    (source / "cat/1.jpg").unlink()
    (source / "cat/2.jpg").rename(source / "dog/two.jpg")
    photos(source, "dog", [20])
    for written in (1, 0):
        outcome = studio("build", "-o", out, "--append", "--json")
        result = json.loads(outcome.out)
        assert (result["changed"], result["gone"]) == (["cat/0.jpg", "dog/two.jpg"], ["cat/1.jpg"])
        assert result["written"] == written and "cat/0.jpg, dog/two.jpg" in outcome.err and "cat/1.jpg" in outcome.err
    assert payloads(tf, out)[:20] == old and names(tf, out)[20:] == ["dog/20.jpg"]


def test_rejects_are_tried_again_once_their_files_change(tf, source, out):
    for name in ("mended", "broken", "removed"):
        put(source / f"cat/{name}.jpg", "not a picture")
    build("images", source, out)
    put(source / "cat/mended.jpg")
    put(source / "dog/bad.jpg", "nor this")
    (source / "cat/removed.jpg").unlink()
    result = append(out)
    assert (result["written"], result["rejected"], result["changed"], result["gone"]) == (1, 1, [], [])
    assert rejected(out) == ["cat/broken.jpg", "dog/bad.jpg"] and names(tf, out)[20:] == ["cat/mended.jpg"]


def test_an_append_of_nothing_but_rejects_lists_them_and_adds_no_shard(source, out):
    build("images", source, out)
    before = contents(out).keys()
    put(source / "dog/bad.jpg", "not a picture")
    assert [append(out)[key] for key in ("rejected", "rejected")] == [1, 0]
    assert rejected(out) == ["dog/bad.jpg"] and contents(out).keys() == before and not file_faults(out)


def test_options_that_shape_records_are_refused_by_name(source, out):
    build("images", source, out, "--size", "8x8")
    told = refusal(out, "images", source, "--size", "9x9", "--gray", "--compression", "gzip")
    assert "--size was 8x8, and is 9x9" in told and "--gray was not given" in told and "--compression was none" in told
    assert "was built from images" in refusal(out, "videos", source)
    recipe = out / "recipe.toml"
    recipe.write_text(recipe.read_text().replace("8x8", "7x7"))
    assert "--size was 8x8, and is 7x7" in refusal(out, "--recipe", recipe)


def test_folders_that_cannot_be_added_to(source, out, tmp_path):
    assert "holds no build" in refusal(out, "images", source) and not out.exists()
    assert "unfinished" in refusal(shutil.copytree(STORED / "unfinished", tmp_path / "a"), "voc", source)
    assert "only what a build wrote" in refusal(shutil.copytree(STORED / "exported", tmp_path / "b"), "images", source)
    build("images", source, out, "--shards", "2")
    listed = (out / ".items.zip").read_bytes()
    (out / ".items.zip").write_bytes(listed[:50])
    assert "the list of what was built cannot be read" in refusal(out)
    (out / "train-00001-of-00002.tfrecord").unlink()
    assert "has lost its shard train-00001-of-00002.tfrecord" in refusal(out)


def test_a_file_that_the_user_changed_is_not_replaced(source, out):
    build("images", source, out)
    put(out / "labels.txt", "0:Katze\n1:Hund\n")
    photos(source, "cat", [20])
    assert append(out)["written"] == 1 and "Katze" in (out / "labels.txt").read_text()
    photos(source, "ant", [21])
    assert "would replace labels.txt" in refusal(out)


def test_a_list_of_classes_that_is_read_is_not_replaced(source, out):
    build("images", source, out)
    build("images", source, out, "--overwrite", "--classes", out / "labels.txt")
    photos(source, "ant", [21])
    assert "would replace labels.txt" in refusal(out)


def test_resume_and_overwrite_after_an_append(source, out, tmp_path):
    build("images", source, out, *SPLIT)
    photos(source, "ant", range(20, 25))
    append(out)
    before = contents(out)
    assert build("images", source, out, *SPLIT, "--resume")["splits"] == {"train": 20, "test": 5}
    assert contents(out) == before
    next(out.glob("test-added1*.tfrecord")).unlink()
    assert studio("build", "--recipe", out / "recipe.toml", "--resume").status == 2
    build("images", source, out, "--overwrite")
    build("images", source, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("compression", ["none", "gzip", "zlib"])
def test_one_file_stays_one_file(tf, source, out, compression):
    build("images", source, out, *SPLIT, "--one-file", "pets", "--compression", compression)
    mode = compression.upper().replace("NONE", "")
    old, files = names(tf, out, "pets_train.tfrecord", mode), contents(out).keys()
    photos(source, "cat", [20])
    assert append(out)["total_splits"] == {"train": 17, "test": 4}
    assert names(tf, out, "pets_train.tfrecord", mode) == [*old, "cat/20.jpg"]
    assert contents(out).keys() == files and not file_faults(out)
    if not mode:
        lengths = [int(line.split()[1]) - 16 for line in (out / "pets_train.tfindex").read_text().splitlines()]
        assert lengths == list(map(len, payloads(tf, out, "pets_train.tfrecord")))


def test_raw_pixels_keep_the_shape_of_the_old_records(source, out):
    shutil.rmtree(source)
    put(source / "cat/a.jpg", size=(8, 8))
    build("images", source, out, "--layout", "minimal", "--encoding", "raw")
    for name, size in zip("bcde", (9, 9, 9, 8), strict=True):
        put(source / f"cat/{name}.jpg", size=(size, size))
    result = append(out)
    assert (result["written"], result["rejected"]) == (1, 3)


def test_a_limit_is_one_on_the_whole_dataset(tf, source, out):
    build("images", source, out, "--limit", "5")
    assert [append(out, *more)["total"] for more in ((), ("--limit", "12"), ("--limit", "99"))] == [5, 12, 20]
    assert len(set(names(tf, out))) == 20
    assert "--limit-per-class" in refusal(out, "--limit-per-class", "3")


def test_renamed_and_dropped_classes_stay_so(tf, source, out):
    photos(source, "eel", [20])
    build("images", source, out, "--rename-class", "cat=zebra", "--drop-class", "eel")
    numbers = dict(values(tf, out, "image/class/text", "image/class/label"))
    for number, name in enumerate(("ant", "cat", "eel"), 21):
        photos(source, name, [number])
    result = append(out)
    assert (result["written"], result["changed"], result["gone"]) == (2, [], [])
    assert set(values(tf, out, "image/class/text", "image/class/label")) == {*numbers.items(), ("ant", 2)}


def test_a_build_without_a_list_goes_by_the_names_in_its_records(tf, source, out, tmp_path):
    put(source / "cat/mended.jpg", "not a picture")
    build("images", source, out, *SPLIT)
    (out / ".items.zip").unlink()
    put(source / "cat/mended.jpg")
    (source / "dog/10.jpg").unlink()
    photos(source, "ant", range(20, 24))
    result = append(out)
    assert (result["total_splits"], result["gone"]) == ({"train": 20, "test": 5}, ["dog/10.jpg"])
    assert len(set(names(tf, out))) == 25 and rejected(out) == [] and append(out)["written"] == 0
    released = shutil.copytree(STORED / "built-raw", tmp_path / "released")
    assert "its records hold no file names" in refusal(released, "images", source)


def test_the_wizard_plans_first_and_runs_later(source, out):
    build("images", source, out)
    photos(source, "ant", [20, 21])
    first, second = (plan_append(recipe_in(out), out, Job()) for _ in range(2))
    assert (first.addition.new, first.addition.before) == (["ant/20.jpg", "ant/21.jpg"], {"train": 20})
    result = run_build(first, out, InProcess(), Job(), Existing.APPEND)
    assert (first.plan.records, result.written, result.total, len(result.whole.files)) == (2, 2, 22, 2)
    assert str(result) == f"Added 2 records in 1 file to {out}, which now holds 22\n  train: 22 (2 new)"
    with pytest.raises(StudioError, match="has changed since this addition was planned"):
        run_build(second, out, InProcess(), Job(), Existing.APPEND)


def test_a_dropped_class_may_leave_the_source(source, out):
    build("images", source, out, "--drop-class", "cat")
    shutil.rmtree(source / "cat")
    photos(source, "dog", [30])
    assert append(out)["total"] == 11
