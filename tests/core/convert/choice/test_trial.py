"""Trial sets."""

from collections import Counter

import pytest

from support.annotations import put, voc_xml
from support.conversions import face, packed, write_rec
from support.videos import write_video
from tfrecord_studio.core.convert.choice import chosen
from tfrecord_studio.core.formats.source import Inventory
from tfrecord_studio.core.output.plan import Item, Reject
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.sample import Sample
from tfrecord_studio.core.storage.stamp import Stamp


def trial(items, read=None, seed=0, **limits):
    return chosen(Inventory(items, read, Stamp()), {"seed": seed, **limits}, Job())


def items_of(counts):
    return [Item(f"{key} {n}", split=key[0], label=key[1]) for key, count in counts.items() for n in range(count)]


def shares(inventory):
    return Counter((item.split, item.label) for item in inventory.items)


def test_a_trial_is_in_proportion_and_has_what_is_rare():
    items = items_of({("train", 0): 6000, ("train", 1): 3000, ("train", 2): 1, ("test", 0): 1000, ("val", 1): 2})
    found = shares(trial(items, limit=105))
    assert found == {("train", 0): 61, ("train", 1): 31, ("train", 2): 1, ("test", 0): 11, ("val", 1): 1}
    assert shares(trial(items, limit=3)).keys() == {("train", 2), ("test", 0), ("val", 1)}
    assert trial(items, limit=9).items == trial(items, limit=9).items != trial(items, seed=1, limit=9).items
    assert trial(items, limit=20_000).items is items


def test_a_huge_source_gives_the_same_shares():
    items = items_of({("train", 0): 45_000, ("train", 1): 15_000, ("test", 2): 3})
    assert shares(trial(items, limit=103)) == {("train", 0): 76, ("train", 1): 26, ("test", 2): 1}
    assert set(shares(trial(items, limit_per_class=3)).values()) == {3}


def test_each_class_is_limited_over_all_splits():
    items = items_of({("train", 0): 60, ("test", 0): 20, ("train", 1): 2, ("test", None): 30})
    found = shares(trial(items, limit_per_class=6))
    assert found == {("train", 0): 4, ("test", 0): 2, ("train", 1): 2, ("test", None): 6}
    assert sorted(shares(trial(items, limit_per_class=6, limit=4)).values()) == [1, 1, 1, 1]


@pytest.mark.parametrize("good", [range(40), range(4), range(36, 40), range(1, 40, 9), range(20, 22), ()])
def test_good_frames_stand_in_for_bad_ones_and_the_totals_add_up(good):
    def read(item):
        for number in range(item.records):
            yield Sample(str(number)) if number in good else Reject("clip", str(number), "bad")
            yield Reject("clip", str(number), "a note", kept=True)

    part = trial([Item("clip", records=40)], read, limit=4)
    given = list(part.read(*part.items))
    frames = [each.name for each in given if isinstance(each, Sample)]
    assert len(set(frames)) == len(frames) == min(len(good), 4)
    assert sum(each.frames for each in given if isinstance(each, Reject) and not each.kept) == 4 - len(frames)
    assert [each.item for each in given if isinstance(each, Reject) and each.kept] == frames


def test_a_long_clip_is_not_read_to_its_end():
    frames = iter(range(10**6))
    part = trial([Item("clip", records=10**6)], lambda item: (Sample(str(n)) for n in frames), limit=5)
    assert len(list(part.read(*part.items))) == 5
    assert next(frames) <= 101


def test_what_lies_outside_the_trial_is_not_rejected(folders, build):
    folders({"train/cat": 6, "train/dog": 6, "test/cat": 2, "train": 1})
    built = build("images", "--limit", "4")
    assert (built.splits, built.result["rejected_frames"]) == ({"train": 3, "test": 1}, 0)
    assert "4 of 14 records. Outside it, a whole build would leave out at least 1 item" in built.warnings


def test_clips_give_the_exact_count(root, build, written):
    for name in ("run/a", "run/b", "walk/a"):
        write_video(root / f"{name}.mp4", 10)
    assert build("videos", "--limit", "7").result["written"] == 7
    built = build("videos", "--limit-per-class", "3", "--layout", "minimal")
    assert Counter(each["label"][0] for each in written(built)) == {0: 3, 1: 3}


def test_runs_of_recordio_are_taken_apart(root, build, written, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.formats.recordio.read._FEWEST_ITEMS", 2)
    write_rec(root / "train.rec", [packed(n, 9 if n == 17 else n % 3, face(1)) for n in range(60)])
    write_rec(root / "val.rec", [packed(n, n % 3, face(1)) for n in range(6)])
    built = build("recordio", "--limit", "5")
    assert built.splits.keys() == {"train", "val"}
    assert (built.result["written"], {each["label"][0] for each in written(built)}) == (5, {0, 1, 2, 9})
    built = build("recordio", "--limit-per-class", "4", "--rename-class", "2=1")
    assert Counter(each["label"][0] for each in written(built)) == {0: 4, 1: 4, 9: 1}


def test_an_image_counts_for_each_of_its_classes(root, build):
    for number, names in enumerate([["man"]] * 5 + [["man", "dog", "dog"]] * 3 + [["owl"]]):
        put(root / f"{number}.jpg")
        put(root / f"{number}.xml", voc_xml(f"{number}.jpg", [(name, 1, 1, 9, 9) for name in names]))
    samples = build("voc", "--limit-per-class", "2").samples.values()
    images = Counter(name for each in samples for name in {box.label for box in each.boxes})
    assert images == {"man": 2, "dog": 2, "owl": 1}
