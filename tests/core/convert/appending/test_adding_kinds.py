"""`build --append` on the other kinds of source."""

import shutil

import numpy as np
import pytest

from support.annotations import coco, contents_of, put, voc_xml
from support.appending import SPLIT, append, build, file_faults, names, payloads, refusal, values
from support.cli import studio
from support.conversions import face, packed, write_pair_tree, write_rec
from support.videos import write_video
from tfrecord_studio.core.media.masks import mask_values

pytestmark = pytest.mark.usefixtures("no_worker_processes")
BOX = {"bbox": [1, 2, 30, 40]}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def found(result):
    return result["written"], result["changed"], result["gone"]


def test_a_coco_file_that_has_grown(tf, source, out):
    def write(images, classes):
        listed = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
        boxes = {name: [BOX | {"category_id": classes.index(each) + 1} for each in images[name]] for name in images}
        put(source / "all.json", coco(boxes, listed))

    for name in "abcn":
        put(source / f"{name}.jpg")
    images = {"a.jpg": ["cat"], "b.jpg": ["dog"], "c.jpg": ["dog"], "late.jpg": ["cat"]}
    write(images, ["cat", "dog"])
    assert build("coco", source, out, "--for", "object-detection")["rejected"] == 1
    # The tool that saved it has numbered the images and the classes anew.
    write({"n.jpg": ["ant"], **images, "c.jpg": ["dog", "cat"]}, ["ant", "cat", "dog"])
    put(source / "late.jpg")
    result = append(out)
    assert found(result) == (2, ["c.jpg"], [])
    rows = values(tf, out, "image/filename", "image/object/class/label", pattern="train-*")
    assert (ant := dict(rows)["n.jpg"]) > 2 and f"num_classes: {ant}" in result["config"]
    assert sorted(rows) == [("a.jpg", 1), ("b.jpg", 2), ("c.jpg", 2), ("late.jpg", 1), ("n.jpg", ant)]
    assert len(set(map(int, values(tf, out, "image/source_id")))) == 5
    assert f'id: {ant}\n  name: "ant"' in (out / "label_map.pbtxt").read_text()
    assert (out / "rejected.csv").read_text().split() == ["source,item,reason"]
    assert len(list((out / "indexes").iterdir())) == 2 and not file_faults(out)


def test_another_rule_lets_in_what_was_left_out(source, out):
    for name, right in (("a", 30), ("b", 300)):
        put(source / f"{name}.jpg")
        put(source / f"{name}.xml", voc_xml(f"{name}.jpg", [("cat", 1, 2, right, 40)]))
    assert build("voc", source, out, "--bad-boxes", "skip")["written"] == 1
    assert [append(out, *more)["written"] for more in ((), ("--bad-boxes", "fix"), ())] == [0, 1, 0]


def test_rows_are_known_by_what_they_hold(tf, source, out):
    table = put(source / "t.csv", "n,word\n1,a\n2,b\n2,b\n3,c\n")
    build("csv", table, out)
    put(table, "n,word\n0,z\n3,c\n2,b\n1,a\n2,b\n2,b\n4,d\n")
    assert found(append(out)) == (3, [], [])
    assert sorted(values(tf, out, "n")) == [0, 1, 2, 2, 2, 3, 4]
    put(table, table.read_text().replace("4,d", "4,D") + "5,e\n")
    assert found(append(out)) == (1, ["line 8"], [])
    put(table, table.read_text() + "5.5,f\n")
    assert "n holds int64 in the old records, and would hold float in the new" in refusal(out)
    put(table, "word,n\na,1\nb,2\nq,9\n")
    assert "none of its rows is as it was" in refusal(out)


def test_a_new_row_of_an_old_image_joins_its_split(tf, source, out):
    for number in range(10):
        put(source / f"{number}.jpg")
    rows = [f"{number}.jpg,cat,{number}\n" for number in range(10)]
    table = put(source / "t.csv", "image,label,age\n" + "".join(rows))
    build("csv", table, out, *SPLIT)
    tested = names(tf, out, "test-*.tfrecord")
    put(table, "image,label,age\n" + "".join(f"{name},ant,99\n" for name in tested) + "".join(rows))
    assert append(out)["splits"] == {"test": 2}
    assert values(tf, out, "image/class/label", pattern="test-added1-*.tfrecord") == [1, 1]


def test_arrays_with_more_rows(tf, source, out):
    def save(numbers):
        np.savez(source / "a.npz", x=np.array(numbers), word=["w" * number for number in numbers])

    save([1, 2, 3])
    build("arrays", source / "a.npz", out, "--columns", "x=values")
    save([7, 1, 2, 3, 9])
    assert found(append(out)) == (2, [], []) and sorted(values(tf, out, "x")) == [1, 2, 3, 7, 9]


def test_clips_and_the_count_of_records_left_out(tf, source, out):
    write_video(source / "walk/a.mp4", 4)
    write_video(source / "walk/b.mp4", 6)
    np.save(source / "walk/a.npy", np.random.default_rng(0).uniform(5, 40, (4, 17, 2)))
    put(source / "walk/b.npy", "not an array")
    options = ("--per-clip", "--no-crop")
    for more in ((), ("--resume",)):
        result = build("videos", source, out, *options, *more)
        assert (result["written"], result["rejected"], result["rejected_frames"]) == (4, 1, 6)
    assert "1 left out (6 records): see" in studio("build", "--recipe", out / "recipe.toml", "--resume").out
    write_video(source / "run/walk_a.mp4", 3)
    np.save(source / "run/walk_a.npy", np.random.default_rng(0).uniform(5, 40, (3, 17, 2)))
    assert append(out)["written"] == 3 and build("videos", source, out, *options, "--resume")["rejected_frames"] == 6
    np.save(source / "walk/b.npy", np.random.default_rng(0).uniform(5, 40, (6, 17, 2)))
    assert found(append(out)) == (6, [], []) and len(set(names(tf, out))) == 13 and not file_faults(out)
    (out / ".items.zip").unlink()
    assert found(append(out)) == (0, [], [])


def test_clips_with_joints_do_not_join_clips_without(source, out):
    write_video(source / "a.mp4", 2)
    build("videos", source, out)
    write_video(source / "b.mp4", 2)
    np.save(source / "b.npy", np.random.default_rng(0).uniform(5, 40, (2, 17, 2)))
    assert "differ from the old in their skeleton" in refusal(out)


@pytest.mark.parametrize("paint, options", [(np.uint8, ("--mask-values", "dense")), (lambda red: [red, 0, 9], ())])
def test_a_new_class_in_masks_follows_the_old(source, out, paint, options):
    def write(name, *shades):
        put(source / f"images/{name}.jpg", size=(len(shades), 4))
        put(source / f"masks/{name}.png", np.array([list(map(paint, shades))] * 4, np.uint8))

    write("a", 0, 200, 200)
    build("masks", source, out, *options)
    write("b", 0, 100, 200)
    assert found(append(out)) == (1, [], [])
    rows = [mask_values(each.sample.masks[0].picture)[0].tolist() for each in contents_of(out)]
    assert rows == [[0, 1, 1], [0, 2, 1]]


def test_masks_that_are_no_longer_black_and_white_are_refused(source, out):
    put(source / "images/a.jpg")
    put(source / "masks/a.png", np.eye(50, 100, dtype=np.uint8) * 255)
    build("masks", source, out)
    put(source / "images/b.jpg")
    put(source / "masks/b.png", np.eye(50, 100, dtype=np.uint8) * 3)
    assert "black and white" in refusal(out)


def test_copies_of_a_pair_join_their_original(source, out, tmp_path):
    write_pair_tree(source, originals=5, copies=1, size=(8, 8))
    first = build("pairs", source, out, *SPLIT)["splits"]
    write_pair_tree(tmp_path / "more", originals=5, copies=2, size=(8, 8))
    for folder in (tmp_path / "more").glob("*/*/*"):
        if not (place := source / folder.relative_to(tmp_path / "more")).exists():
            shutil.copytree(folder, place)
    result = append(out, "--split", "train=0.1,test=0.9")
    assert result["splits"] == first == {"train": 4, "test": 1} and not result["changed"]


def test_another_rec_file(tf, source, out):
    write_rec(source / "b.rec", [packed(number, 0, face(number)) for number in range(4)])
    build("recordio", source, out)
    write_rec(source / "a.rec", [packed(number, 1, face(number)) for number in range(4, 7)])
    assert found(append(out)) == (3, [], []) and len(set(payloads(tf, out))) == 7
    write_rec(source / "a.rec", [packed(number, 1, face(number)) for number in range(4, 9)])
    assert found(append(out)) == (0, ["a.rec"], [])
