"""Which split the name of a folder or a file speaks of, and what a split is for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_ENGLISH = "(?:mini)?(?:trainval|train(?:ing)?|val(?:id(?:ation|ate)?)?|test(?:ing)?|eval|dev)"
_CHINESE = "训练|验证|测试"
SPLIT_WORDS = f"{_ENGLISH}|{_CHINESE}"
_SET = "(?:[_ -]?set|集)?"
_WORD = re.compile(rf"(?<![a-z]){_ENGLISH}(?=set|data|[^a-z]|$)|{_CHINESE}")
_WHOLE_WORD = re.compile(rf"(?<![a-z]){_ENGLISH}(?=(?:set)?(?![a-z]))|(?:{_CHINESE})(?=集|(?<![一-鿿]..)(?![一-鿿]))")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])(?<!rain)")
# COCO's test-dev is a part of test.
_DEV_OF_TEST = re.compile(r"(?<=(?<![a-z])test)[_ -]?dev(?![a-z])")
_USUAL = {"training": "train", "valid": "val", "validate": "val", "validation": "val", "testing": "test"}
_USUAL |= {"训练": "train", "验证": "val", "测试": "test"}
_ORDER = ("tr", "va", "de", "ev", "te")


def _plain(name: str) -> str:
    return _DEV_OF_TEST.sub("", _CAMEL_CASE.sub(" ", name).lower())


def split_in(names: Sequence[str], strict: bool = False) -> str:
    """The split word of the last name that has exactly one: instances_val2017 gives val, and train_test_data nothing.

    `strict` is for names that may be a dataset's or a class's, such as BloodTest or testdata. Only a whole word counts
    then, and of several the last, as a shard is named after its dataset and then its split.
    """
    for name in reversed(names):
        words: list[str] = _WHOLE_WORD.findall(_plain(name.lower())) if strict else _WORD.findall(_plain(name))
        if len(chosen := set(words[-1:]) if strict else set(words) - {"dev"} or set(words)) == 1:
            return chosen.pop()
    return ""


def split_of_file(path: Path, source: Path) -> str:
    """By the names below `source`, which is a folder or the file itself."""
    return split_in(path.relative_to(source).parts if source.is_dir() else [path.name])


def split_named(name: str, before: str = "", after: str = "") -> str:
    """The split word of a name that says nothing else, but for what the patterns `before` and `after` allow."""
    match = re.fullmatch(rf"(?:{before})?(?P<word>{SPLIT_WORDS}){_SET}[_ -]?(?:{after})?", _plain(name))
    return match["word"] if match else ""


def without_split(name: str, split: str) -> str:
    """x_train without train is x."""
    return re.sub(rf"(?i)[-_. ]?{split}{_SET}", "", name, count=1).strip("-_. ")


def own_split(split: str, whole_source: bool, options: Mapping[str, Any]) -> str:
    """A source that is one split keeps its name, unless the user asks to divide it."""
    return "" if whole_source and options["split"] else split


def usual_name(split: str) -> str:
    """One spelling for valid, val and validation, so that they compare equal."""
    return _USUAL.get(split, split)


def purpose_of(split: str) -> str:
    """A build keeps the names of its source's folders, so a split can be called Training_Set or train2017."""
    return usual_name(split_in([split]).removeprefix("mini")) or split


def is_training(split: str) -> bool:
    """Records that have no split count as training data."""
    return purpose_of(split) in ("", "train", "trainval")


def is_test(split: str) -> bool:
    return purpose_of(split) == "test"


def split_order(split: str) -> tuple[int, str]:
    """A sort key: training, validation, test, and then the others."""
    start = purpose_of(split)[:2]
    return _ORDER.index(start) if start in _ORDER else len(_ORDER), split
