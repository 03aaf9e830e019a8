"""Renaming, merging, dropping and numbering classes in a build."""

import shlex
from collections import Counter

import numpy as np
import pytest

from support.annotations import coco, put, voc_xml
from support.cli import studio
from support.conversions import face, packed, write_rec
from support.videos import write_video
from tfrecord_studio.core.convert.choice import chosen, class_counts
from tfrecord_studio.core.convert.recipe import command_line, make_recipe, read_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.formats.registry import SOURCES
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.run.jobs import Job

PETS = {"ant": 1, "cat": 2, "dog": 3, "owl": 4}


def labels(records):
    return Counter((*each["image/class/label"], b",".join(each["image/class/text"]).decode()) for each in records)


def names(built):
    return (built.folder / "labels.txt").read_text("utf-8").splitlines()


def scanned(kind, root, **options):
    recipe = make_recipe(kind, root, options)
    return scan_source(recipe, Job()), recipe.options


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--drop-class", "cat"], {(0, "ant"): 1, (1, "dog"): 3, (2, "owl"): 4}),
        (["--drop-class", "cat, ant"], {(0, "dog"): 3, (1, "owl"): 4}),
        (["--rename-class", "ant=dog"], {(0, "cat"): 2, (1, "dog"): 4, (2, "owl"): 4}),
        (["--rename-class", "cat=pet", "--rename-class", "dog=pet"], {(0, "ant"): 1, (1, "pet"): 5, (2, "owl"): 4}),
        (["--rename-class", "ant=owl,owl=ant"], {(0, "owl"): 1, (1, "cat"): 2, (2, "dog"): 3, (3, "ant"): 4}),
        (["--rename-class", "ant=owl", "--drop-class", "owl,cat"], {(0, "owl"): 1, (1, "dog"): 3}),
    ],
)
def test_our_numbers_have_no_gaps(folders, build, written, options, expected):
    folders(PETS)
    built = build("images", *options)
    assert labels(written(built)) == expected
    assert names(built) == [f"{number}:{name}" for number, name in expected]
    assert built.result["rejected"] == 0
    lost = 10 - sum(expected.values())
    assert (f"dropped class: {lost} records" in built.warnings) == bool(lost)


def test_numbers_that_the_source_gives_stay(folders, build, written):
    folders({"1": 1, "2": 2, "5": 3, "6": 1})
    built = build("images", "--drop-class", "2", "--rename-class", "5=five,6=9")
    assert labels(written(built)) == {(1, "1"): 1, (5, "five"): 3, (9, "9"): 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop-class", "Dog"], "there is no class 'Dog'. The classes are 'dog', 'ant', 'cat', 'owl'"),
        (["--rename-class", "cat=a,dgo=b"], "there is no class 'dgo'"),
        (["--drop-class", "1"], "there is no class '1'"),
        (["--rename-class", "cat"], "write OLD=NEW"),
        (["--rename-class", "cat= "], "cannot name a class"),
        (["--rename-class", "cat=a", "--drop-class", "cat"], "'cat' is renamed, and also dropped"),
        (["--drop-class", "ant,cat,dog,owl"], "every class is dropped"),
    ],
)
def test_what_cannot_be_done_is_refused(folders, refusal, options, message):
    folders(dict.fromkeys(PETS, 1))
    assert message in refusal("images", *options)


def test_only_sources_with_classes_have_the_options(folders, refusal):
    folders({".": 2})
    assert "have no classes" in refusal("images", "--drop-class", "cat")
    assert "have no classes" in refusal("images", "--limit-per-class", "1")
    for kind in ("surreal", "pairs"):
        assert {"limit", "classes", "drop_class"} & SOURCES[kind].options.keys() == {"limit"}


def test_odd_names_pass_through_recipes_and_the_command(folders, build, written, root, tmp_path):
    folders({"a": 1, "a=b": 1, "x, y": 1, "-z": 1, "cafe\u0301": 1})
    options = {"rename_class": ["a=b=c, d", "caf\xe9=bar"], "drop_class": ["x, y", "-z"]}
    recipe = make_recipe("images", root, options)
    assert studio(*shlex.split(command_line(recipe, tmp_path / "typed"))[1:]).status == 0
    assert read_recipe(tmp_path / "typed" / "recipe.toml")[0] == recipe
    assert studio("build", "--recipe", tmp_path / "typed" / "recipe.toml", "-o", tmp_path / "again").status == 0
    assert (tmp_path / "again" / "labels.txt").read_text("utf-8") == "0:a\n1:c, d\n2:bar\n"
    assert make_recipe("images", root, {"drop_class": "a"}).options["drop_class"] == ("a",)
    assert make_recipe("images", root, {"drop_class": ()}) == make_recipe("images", root)


def test_a_class_file_settles_the_numbers(folders, build, written, tmp_path):
    folders(PETS)
    file = put(tmp_path / "names.txt", "OWL\nbee\ncat\n")
    built = build("images", "--classes", file, "--drop-class", "cat", "--rename-class", "ant=bee")
    assert labels(written(built)) == {(0, "owl"): 4, (1, "bee"): 1, (3, "dog"): 3}
    assert "names.txt lacks these classes, so they follow its own: 'dog'" in built.warnings
    assert "in another letter case: 'owl'" in built.warnings


@pytest.mark.parametrize("first", [0, 1])
def test_a_class_file_names_bare_numbers(folders, build, written, tmp_path, first):
    folders({str(first): 1, str(first + 1): 2})
    built = build("images", "--classes", put(tmp_path / "names.txt", "cat\ndog\n"), "--rename-class", f"{first}=lion")
    assert labels(written(built)) == {(first, "lion"): 1, (first + 1, "dog"): 2}


def test_an_earlier_build_keeps_its_numbers(folders, root):
    folders(PETS)
    inventory, options = scanned("images", root)
    assert chosen(inventory, options, Job()) is inventory
    assert class_counts(inventory) == PETS
    added = chosen(inventory, options, Job(), {0: "dog", 2: "gone", 3: "cat"})
    assert added.classes == {0: "dog", 2: "gone", 3: "cat", 4: "ant", 5: "owl"}
    read = {item.name[:3]: next(iter(added.read(item))).labels[0][:2] for item in added.items}
    assert read == {"dog": (0, "dog"), "cat": (3, "cat"), "ant": (4, "ant"), "owl": (5, "owl")}


def test_frames_follow_their_clips(build, written, root):
    for name, frames in (("jump", 2), ("run", 3), ("walk", 4)):
        write_video(root / name / "a.mp4", frames)
    assert class_counts(scanned("videos", root)[0]) == {"jump": 2, "run": 3, "walk": 4}
    built = build("videos", "--layout", "classification", "--drop-class", "jump", "--rename-class", "run=go")
    assert labels(written(built)) == {(0, "go"): 3, (1, "walk"): 4}
    assert "dropped class: 2 records" in built.warnings


def test_several_labels_are_thinned_and_merged(build, written, root):
    for name in "abc":
        put(root / f"{name}.jpg")
    put(root / "all.csv", "image,labels\na.jpg,sea|sky\nb.jpg,sun\nc.jpg,sun|sky|tree\n")
    built = build("csv", "--drop-class", "sun", "--rename-class", "sea=sky")
    assert labels(written(built)) == {(0, "sky"): 1, (0, 1, "sky,tree"): 1}
    assert "dropped class: 1 record" in built.warnings
    assert "without the dropped ones: 1 record" in built.warnings


def test_arrays_keep_their_numbers(build, written, root):
    root.mkdir()
    np.savez(root / "a.npz", x=np.zeros((6, 16, 16), np.uint8), y=[0, 1, 1, 2, 3, 3], class_names=list(PETS))
    built = build("arrays", "--drop-class", "cat", "--rename-class", "2=ant")
    assert labels(written(built)) == {(0, "ant"): 2, (3, "owl"): 2}


@pytest.mark.parametrize(("column", "new"), [([4, 5, 6], 6), (["4th", "5th", "6th"], b"6th")])
def test_a_column_of_classes_is_rewritten(build, refusal, written, root, column, new):
    root.mkdir()
    np.savez(root / "a.npz", x=np.arange(6).reshape(3, 2), label=column)
    options = "--drop-class", column[0], "--rename-class", f"{column[1]}={column[2]}", "--no-shuffle"
    assert "--columns NAME=label" in refusal("arrays", *options)
    built = build("arrays", *options, "--columns", "label=label")
    assert written(built) == [{"x": [2, 3], "label": [new]}, {"x": [4, 5], "label": [new]}]


@pytest.mark.parametrize("fewest", [2, 2048])
def test_recordio_in_runs_and_singly(build, written, root, monkeypatch, tmp_path, fewest):
    monkeypatch.setattr("tfrecord_studio.core.formats.recordio.read._FEWEST_ITEMS", fewest)
    write_rec(root / "all.rec", [packed(n, [n % 4, n], face(n)) for n in range(12)])
    assert class_counts(scanned("recordio", root)[0]) == dict.fromkeys("0123", 3)
    built = build("recordio", "--drop-class", "1", "--rename-class", "3=0")
    found = sorted((each["label_array"][1], each["label_array"][0], *each["label"]) for each in written(built))
    assert found == [(n, n % 4 % 3, n % 4 % 3) for n in range(12) if n % 4 != 1]
    assert "dropped class: 3 records" in built.warnings
    assert not (built.folder / "labels.txt").exists()
    built = build("recordio", "--layout", "classification", "--classes", put(tmp_path / "n.txt", "\n".join(PETS)))
    assert labels(written(built)) == dict.fromkeys(enumerate(PETS), 3)


def _coco(root):
    def thing(category, x, **more):
        outline = [[x, 0, x + 10, 0, x + 10, 10, x, 10]]
        return {"category_id": category, "bbox": [x, 0, 10, 10], "segmentation": outline, **more}

    images = {
        "a.jpg": [thing(3, 0, area=7), thing(1, 20, area=50, keypoints=[25, 5, 2]), thing(8, 40, area=25, iscrowd=1)],
        "b.jpg": [thing(3, 95)],
    }
    categories = [{"id": 1, "name": "man", "keypoints": ["nose"]}, {"id": 3, "name": "car"}, {"id": 8, "name": "bus"}]
    for name in images:
        put(root / name)
    put(root / "all.json", coco(images, categories))


def test_all_of_an_object_goes_with_it(build, written, root, tf):
    _coco(root)
    assert class_counts(scanned("coco", root)[0]) == {"man": 1, "car": 2, "bus": 1}
    built = build("coco", "--drop-class", "car", "--rename-class", "man=person", "--no-shuffle")
    a, b = ({key.removeprefix("image/object/"): value for key, value in each.items()} for each in written(built))
    assert (a["class/label"], a["class/text"], a["is_crowd"]) == ([1, 8], [b"person", b"bus"], [0, 1])
    assert a["bbox/xmin"] + a["keypoint/x"][:1] == pytest.approx([0.2, 0.4, 0.25])
    assert a["area"][0] == pytest.approx(2 * a["area"][1])
    assert [np.flatnonzero(tf.io.decode_png(each).numpy()[5])[0] for each in a["mask"]] == [20, 40]
    assert (b["class/label"], built.reasons) == ([], [])
    assert "dropped class: 2 objects" in built.warnings
    assert "all theirs were dropped: 1 image" in built.warnings
    text = " ".join((built.folder / "label_map.pbtxt").read_text().split())
    assert text == 'item { id: 1 name: "person" keypoints { id: 0 label: "nose" } } item { id: 8 name: "bus" }'


def test_a_class_file_renumbers_coco(build, root, tmp_path):
    _coco(root)
    built = build("coco", "--classes", put(tmp_path / "names.txt", "background\nbus\ncar\n"))
    assert built.classes() == {"bus": 1, "car": 2, "man": 3}


def test_voc_closes_its_gaps_and_yolo_keeps_them(build, refusal, root, tmp_path):
    put(root / "a.jpg")
    put(root / "a.xml", voc_xml("a.jpg", [(name, 1, 1, 9, 9) for name in PETS]))
    assert build("voc", "--drop-class", "cat").classes() == {"ant": 1, "dog": 2, "owl": 3}
    file = put(tmp_path / "names.txt", "owl\ncat\n")
    assert build("voc", "--drop-class", "cat", "--classes", file).classes() == {"owl": 1, "ant": 3, "dog": 4}
    put(root / "a.txt", "0 .5 .5 .1 .1\n1 .5 .5 .1 .1\n")
    assert build("yolo", "--drop-class", "owl", "--classes", file).classes() == {"cat": 2}
    assert "there is no class '1'" in refusal("yolo", "--drop-class", "1", "--classes", file)


def test_the_remedy_for_unannotated_images_keeps_them(root):
    put(root / "a.jpg")
    put(root / "b.jpg")
    put(root / "a.txt", "0 .5 .5 .1 .1\n")
    (reject,) = scanned("yolo", root, unannotated="skip")[0].rejects
    assert reject.cause is Cause.UNANNOTATED
    assert len(scanned("yolo", root, **reject.remedy)[0].items) == 2


def test_the_label_column_of_a_plain_table_has_classes(build, root, written):
    table = put(root / "pets.csv", "age,kind\n1,cat\n2,dog\n3,owl\n")
    built = build("csv", "--columns", "kind=label", "--drop-class", "dog", "--rename-class", "owl=cat", source=table)
    assert sorted((*each["age"], *each["kind"]) for each in written(built)) == [(1, b"cat"), (3, b"cat")]
