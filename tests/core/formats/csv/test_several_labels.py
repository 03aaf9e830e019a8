import itertools

import pytest

from support.annotations import put
from support.cli import studio
from support.tables import features_in
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.formats.csv.labels import parting
from tfrecord_studio.core.run.jobs import Job

WANTED = {"a.jpg": ["cat"], "b.jpg": ["cat", "dog"], "c.jpg": ["dog"], "d.jpg": ["cat", "owl"]}


def table(cell):
    return "image,labels\n" + "".join(f"{name},{cell(labels)}\n" for name, labels in WANTED.items())


def labels(built):
    return {name: [label.name for label in sample.labels] for name, sample in built.samples.items()}


@pytest.fixture(autouse=True)
def images(root):
    for name in WANTED:
        put(root / name)


@pytest.mark.parametrize(
    "text",
    [
        *(table(mark.join) for mark in (" ", ",", "; ", "|")),
        table(lambda labels: f'"{", ".join(labels)}"'),
        table(lambda labels: f'"{labels}"'),
        "image,label\n" + "".join(f"{name},{label}\n" for name, labels in WANTED.items() for label in labels),
        "image;cat;dog;owl\na.jpg;1;0;0\nb.jpg;1,0;1;0\nc.jpg;0;1;\nd.jpg;1;0;1\n",
    ],
)
def test_every_form_gives_the_same_labels_and_says_so(build, root, text):
    put(root / "table.csv", text)
    built = build("csv")
    assert labels(built) == WANTED and "--multi-label no" in built.warnings
    found = scan_source(make_recipe("csv", root), Job())
    assert [found.classes[item.label] for item in found.items] == ["cat", "dog", "dog", "owl"]
    assert all(len(each) <= 1 for each in labels(build("csv", "--multi-label", "no")).values())


@pytest.mark.parametrize(
    "cells",
    [
        ["golden retriever", "labrador retriever", "pug"],
        ["hot dog", "not hot dog", "dog"],
        ["apple", "apple juice", "orange", "orange juice"],
        ["tench, Tinca tinca", "goldfish, Carassius auratus", "crane"],
        [*map(" of ".join, itertools.product(["ace", "two", "ten", "king"], ["clubs", "hearts", "spades"])), "joker"],
        ["animal|cat", "animal|dog"],
        ["[0, 1, 0]", "[1, 0, 0]"],
        ["1,0", "2,0"],
    ],
)
def test_names_of_several_words_stay_whole(cells):
    assert list(map(parting("label", cells, None, []), cells)) in ([[each] for each in cells], [["1"], ["2"]])


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["16 0", "7 1 2 0", "5"], ["16", "0"]),
        (["golden retriever|pug", "cat"], ["golden retriever", "pug"]),
        (["['a, b', \"it's\"]", "[]"], ["a, b", "it's"]),
        (["[3 12]", "[1]"], ["3", "12"]),
    ],
)
def test_further_ways_to_part_labels(cells, first):
    assert parting("label", cells, None, [])(cells[0]) == first


def test_a_doubt_is_shown_with_the_option_that_settles_it(build, root):
    put(root / "table.csv", "image,tags\na.jpg,red hat\nb.jpg,red shoe\n")
    assert "--multi-label spaces" in build("csv").warnings
    built = build("csv", "--multi-label", "spaces")
    assert labels(built) == {"a.jpg": ["red", "hat"], "b.jpg": ["red", "shoe"]} and "multi" not in built.warnings


def test_rows_that_differ_in_more_than_the_label_are_joined_only_when_asked(build, root):
    put(root / "table.csv", "image,label,votes\na.jpg,cat,3\na.jpg,dog,1\n")
    built = build("csv")
    assert built.result["written"] == 2 and "--multi-label rows" in built.warnings
    built = build("csv", "--multi-label", "rows")
    assert labels(built) == {"a.jpg": ["cat", "dog"]} and built.features["a.jpg"]["votes"].numbers.tolist() == [3, 1]


def test_classes_can_be_merged_and_dropped(build, root):
    put(root / "table.csv", table(" ".join))
    built = build("csv", "--rename-class", "owl=cat", "--drop-class", "dog")
    assert labels(built) == {"a.jpg": ["cat"], "b.jpg": ["cat"], "d.jpg": ["cat"]}


@pytest.mark.parametrize(
    ("text", "form", "said"),
    [
        ("image,age,size\na.jpg,3,4", "columns", "no column has only 0 and 1"),
        ("image,age,size\na.jpg,3,4", "spaces", "--columns NAME=label"),
        ("age,size\n3,4", "rows", "only images without boxes"),
    ],
)
def test_a_form_that_the_table_lacks_is_refused(root, tmp_path, text, form, said):
    outcome = studio("build", "csv", put(root / "a.csv", text), "-o", tmp_path / "out", "--multi-label", form)
    assert outcome.status == 2 and said in outcome.err


def test_the_case_as_tensorflow_reads_it(build, corpus, tf):
    built = build("csv", "--no-shuffle", source=corpus / "cases/build/multi-label")
    records = features_in(tf, built.result["files"])
    assert [each["image/class/label"] for each in records] == [[3], [3, 2], [2], [1], [2, 3], [3, 0]]
    assert records[5]["image/class/text"] == [b"scab", b"frog_eye"]
