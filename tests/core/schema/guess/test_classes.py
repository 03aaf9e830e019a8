"""What is a class, of all that stands under a name that sounds like one."""

import string

import numpy as np
import pytest

from support.cli import studio_json
from support.data import image_file, photo
from support.unknown_files import samples_of

SQUARE, STRIP = image_file(photo(48, 48)), image_file(photo(100, 32))
WORDS = ["letter", "Window", "house", "street", "BANK", "coffee"]
PLAIN_WORDS = ["house", "bank", "cider", "night", "plum", "work"]


def labelled(records):
    return {label.origin.key for sample in samples_of(records) for label in sample.labels}


def numbered(word):
    return [string.ascii_letters.index(each) + 1 for each in word]


@pytest.mark.parametrize(
    "make",
    [
        lambda n: {"label/made": f"2016-12-1{n}T10:09:39.841Z"},
        lambda n: {"target": 1_600_000_000 + n},
        lambda n: {"target/approvedBy": ["ekutey", "rlissi"]},
        lambda n: {"label_annotator": "ekutey"},
        lambda n: {"target": f"584de6eefb29d4001746804{n}"},
        lambda n: {"target/id": [n, n + 1]},
        lambda n: {"target_x": 17 * n, "target_y": 5 * n},
        lambda n: {"x": [3.0, 22.0, 11.0], "y": [0.0, 19.0, n]},
        lambda n: {"label": f"0.{n}731"},
        lambda n: {"label": f"masks/{n}.png"},
        lambda n: {"target/front": [1, 0, n % 2], "labels/iscrowd": [0, 0, 1]},
        lambda n: {"image": SQUARE, "labels": numbered(WORDS[n])},
        lambda n: {"image": SQUARE, "labels": [*numbered(WORDS[n]), 0, 0][:6]},
        lambda n: {"image_raw": SQUARE, "label": list(PLAIN_WORDS[n].encode())},
        lambda n: {"image_raw": SQUARE, "label": numbered(PLAIN_WORDS[n]), "text": PLAIN_WORDS[n]},
        lambda n: {"image": STRIP, "labels": numbered(PLAIN_WORDS[n])},
        lambda n: {"image": STRIP, "label": WORDS[n]},
        lambda n: {"image": SQUARE, "label": list(PLAIN_WORDS[n])},
    ],
)
def test_these_are_no_classes(make):
    assert not labelled([make(n) for n in range(6)])


@pytest.mark.parametrize(
    ("key", "make"),
    [
        ("user_label", lambda n: {"user_label": n}),
        ("class_id", lambda n: {"class_id": n}),
        ("target/gender", lambda n: {"target/gender": "fm"[n % 2]}),
        ("y", lambda n: {"x": [0.5, 1.5, 2.5], "y": n}),
        ("label", lambda n: {"label": 10**12 + n % 2}),
        ("label", lambda n: {"image": SQUARE, "label": WORDS[n]}),
        ("label", lambda n: {"image": STRIP, "label": WORDS[n % 2]}),
        ("labels", lambda n: {"labels": [40 + n, 3, 17 + n, 0, 0]}),
        ("labels", lambda n: {"labels": [n] * 5 + [n + 9] * (n + 4)}),
        ("labels", lambda n: {"labels": ["A", "C", "D"][: 1 + n % 3]}),
        ("labels", lambda n: {"labels": numbered(WORDS[n]), "depths": np.linspace(0.1, 0.9, len(WORDS[n]))}),
    ],
)
def test_these_are_classes(key, make):
    assert labelled([make(n) for n in range(6)]) == {key}


@pytest.mark.parametrize(("name", "keys"), [("tao-polygons", {"target/classifier"}), ("seg-tetrominoes", set())])
def test_strangers_classes(corpus, name, keys):
    assert {each["key"] for each in studio_json("show", corpus / "cases/strangers" / name)["labels"]} == keys
