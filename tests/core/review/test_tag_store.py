import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.cli import studio, studio_json
from support.data import write_records
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.review import tag_file
from tfrecord_studio.core.review.tag_store import TagStore
from tfrecord_studio.core.review.tags import Tags, tag_name
from tfrecord_studio.core.run.jobs import Job


def tags(**numbers):
    return Tags({name: np.array(sorted(each), np.int64) for name, each in numbers.items()})


def listed(found):
    return {name: found[name].tolist() for name in found}


def store_of(*paths):
    dataset = Dataset.open(paths)
    dataset.index(Job())
    return TagStore(dataset)


def change(store, added=None, removed=None):
    store.note(added or Tags(), removed or Tags())
    store.flush()


def numbered(path, numbers):
    return write_records(path, [{"n": number} for number in numbers])


@pytest.fixture
def folder(tmp_path):
    numbered(tmp_path / "set/train.tfrecord", range(1, 7))
    numbered(tmp_path / "set/test.tfrecord", range(7, 11))
    change(store_of(tmp_path / "set"), tags(relabel=[1, 2, 3, 7], checked=[9]))
    return tmp_path / "set"


def test_tags_stay_with_their_records_whichever_files_are_open(folder, own_home):
    assert listed(store_of(folder / "test.tfrecord").read().tags) == {"checked": [3], "relabel": [1]}
    assert listed(store_of(folder / "test.tfrecord", folder / "train.tfrecord").read().tags)["relabel"] == [1, 5, 6, 7]
    assert sorted(os.listdir(folder)) == ["test.tfrecord", "train.tfrecord"]
    [stored] = (json.loads(path.read_bytes()) for path in (own_home / "data/tags").glob("*.json"))
    assert stored["version"] == 1 and stored["files"][0]["tags"] == {"relabel": "1-3"}


def test_two_windows_do_not_undo_each_other(folder):
    first, second = store_of(folder), store_of(folder)
    change(first, tags(relabel=[0]))
    change(second, tags(relabel=[4]), tags(relabel=[2]))
    assert listed(first.read().tags)["relabel"] == [0, 1, 3, 4, 7]


def test_the_tags_of_a_changed_file_are_kept_aside_until_it_is_back(folder):
    path = folder / "train.tfrecord"
    before, times = path.read_bytes(), path.stat()
    numbered(path, [2, 1, 3, 4, 5, 6])
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert path.stat().st_size == len(before)
    change(store := store_of(folder), tags(new=[0]))
    found = store.read()
    assert listed(found.tags) == {"checked": [9], "new": [0], "relabel": [7]}
    assert (listed(found.aside), found.changed) == ({"relabel": [1, 2, 3]}, ("train.tfrecord",))
    path.write_bytes(before)
    found = store_of(folder).read()
    assert (listed(found.tags)["relabel"], listed(found.aside)) == ([1, 2, 3, 7], {"new": [0]})


def test_tags_that_are_aside_are_told_of_until_the_user_answers_and_never_deleted(folder):
    before = (path := folder / "train.tfrecord").read_bytes()
    numbered(path, [1, 2])
    found = (store := store_of(folder)).read()
    assert (listed(found.aside), found.beyond) == ({"relabel": [1]}, 2)
    for answered in (True, False, True):
        store.note_answer(answered)
        store.flush()
        assert bool(store.read().changed) != answered
    path.write_bytes(before)
    assert listed(store_of(folder).read().tags)["relabel"] == [1, 2, 3, 7]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_has_the_tags_of_its_file(folder, tmp_path):
    (tmp_path / "link").symlink_to(folder / "test.tfrecord")
    assert listed(store_of(tmp_path / "link").read().tags) == {"checked": [3], "relabel": [1]}


def test_the_store_of_a_folder_that_has_moved_can_be_loaded(folder, own_home):
    found, _ = store_of(folder.rename(folder.with_name("moved"))).load_from(*own_home.glob("data/tags/set-*.json"))
    assert listed(found.tags) == {"checked": [9], "relabel": [1, 2, 3, 7]}


def test_a_file_too_large_to_read_whole_is_doubted_when_its_time_changes(tmp_path):
    path = write_records(tmp_path / "large", [{"x": bytes(1 << 20)}] * 9)
    change(store_of(path), tags(seen=[4]))
    path.chmod(0o444)
    assert listed(store_of(path).read().tags) == {"seen": [4]}
    os.utime(path, (1e9, 1e9))
    assert listed(store_of(path).read().aside) == {"seen": [4]}


def test_a_tag_given_after_the_file_has_changed_is_kept_aside(tmp_path):
    store = store_of(path := numbered(tmp_path / "a", range(3)))
    old = path.rename(tmp_path / "old")
    numbered(path, range(1, 3))
    change(store, tags(seen=[1]))
    assert listed(store_of(path).read().aside) == {"seen": [1]}
    assert listed(store_of(old.replace(path)).read().tags) == {"seen": [1]}


def test_saved_tags_load_onto_a_copy_under_any_name(folder, tmp_path):
    store = store_of(folder)
    store.save_as(saved := tmp_path / "tags.json", store.read().tags)
    found, strangers = store_of(shutil.copy(folder / "test.tfrecord", tmp_path / "other")).load_from(saved)
    assert (listed(found.tags), strangers) == ({"checked": [3], "relabel": [1]}, ["train.tfrecord"])
    found, _ = store_of(numbered(tmp_path / "new/test.tfrecord", range(5))).load_from(saved)
    assert not found.tags and listed(found.aside) == {"checked": [3], "relabel": [1]}
    with pytest.raises(StudioError, match=r"train\.tfrecord, which is not open"):
        store_of(numbered(tmp_path / "unrelated", range(2))).load_from(saved)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a file of tags"),
        ("[1]", "not a file of tags"),
        ('{"version": "1", "features": {}}', "'files' is missing"),
        ('{"version": 1, "files": [{"size": Infinity}]}', "infinity"),
        ('{"version": 2, "files": []}', "Upgrade"),
        *(
            (
                json.dumps(
                    {"version": 1, "files": [{"file": "a", "size": 1, "modified_ns": 1, "digest": "", "tags": own}]}
                ),
                why,
            )
            for own, why in (({"a": "9-3"}, "9-3"), ({"a": "0-99999999999"}, "no record"), ({" ": "1"}, "cannot name"))
        ),
    ],
)
def test_a_store_that_cannot_be_read_is_named_and_never_written_over(folder, own_home, text, cause):
    [path] = (own_home / "data/tags").glob("*.json")
    good, store = path.read_bytes(), store_of(folder)
    path.write_text(text)
    with pytest.raises(StudioError, match=cause) as raised:
        change(store, tags(late=[0]))
    assert path.name in str(raised.value) and path.read_text() == text
    path.write_bytes(good)
    store.flush()
    assert listed(store.read().tags)["late"] == [0]


@given(st.sets(st.integers(0, 40), min_size=1), st.sets(st.integers(0, 40)))
def test_tags_behave_as_sets_and_survive_their_file(tmp_path_factory, some, others):
    assert listed(tags(a=some) | tags(a=others)) == {"a": sorted(some | others)}
    assert (tags(a=some) - tags(a=others))["a"].tolist() == sorted(some - others)
    assert [number for number in range(42) if tags(a=some).of(number)] == sorted(some)
    path = tmp_path_factory.mktemp("tags") / "a.json"
    tag_file.write_tag_file(path, [tag_file.FileTags("a", tag_file.FileVersion(1, 2, "c"), tags(a=some))])
    assert listed(tag_file.read_tag_file(path)[0].tags) == {"a": sorted(some)}


def test_names_are_tidied_or_refused():
    assert tag_name("  it's \t 猫 ") == "it's 猫"
    with pytest.raises(StudioError, match="60"):
        tag_name("x" * 61)


def test_where_sees_the_tags(folder, tmp_path):
    change(store_of(folder), Tags({"it's": np.array([0]), "marked": np.array([0, 9])}))
    for condition, expected in {
        "list_contains(tags, 'relabel')": [2, 3, 4, 8],
        "len(tags) = 0": [5, 6, 7, 9],
        "tags = ['it''s', 'marked']": [1],
        "marked AND split = 'test'": [10],
    }.items():
        out = tmp_path / f"out{expected[0]}"
        assert studio("export", folder, "-o", out, "--to", "jsonl", "--where", condition).status == 0
        lines = [line for path in out.glob("*.jsonl") for line in path.read_text().splitlines()]
        assert sorted(json.loads(line)["n"] for line in lines) == expected


def test_where_tells_of_a_misspelt_tag_and_of_a_changed_file(folder):
    said = studio("stats", folder, "--where", "list_contains(tags, 'relable')").err
    assert "No record has the tag 'relable'. The tags are checked, relabel." in said
    numbered(folder / "train.tfrecord", range(9))
    assert studio_json("stats", folder, "--where", "list_contains(tags, 'relabel')")["records"] == 1
    assert "train.tfrecord are kept aside" in studio("stats", folder, "--where", "marked").err
