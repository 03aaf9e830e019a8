"""The split that the name of a folder or a file speaks of."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .listing import SPLIT_WORDS

CHINESE_SPLITS = "训练|验证|测试"
_WORD = re.compile(rf"(?<![a-z])(?:mini)?(?:{SPLIT_WORDS})(?=set|data|[^a-z]|$)|{CHINESE_SPLITS}")
_USUAL = {"training": "train", "valid": "val", "validate": "val", "validation": "val", "testing": "test"}
_USUAL |= {"训练": "train", "验证": "val", "测试": "test"}


def split_in(names: Sequence[str]) -> str:
    """By the last name that speaks of exactly one: instances_val2017 gives val, and train_test_data nothing."""
    for name in reversed(names):
        words = set(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])(?<!rain)", " ", name).lower()))
        # COCO's test-dev is a part of test.
        if len(words := words - {"dev"} or words) == 1:
            return str(words.pop())
    return ""


def own_split(split: str, whole_source: bool, options: Mapping[str, Any]) -> str:
    """A source that is one split keeps its name, unless the user asks to divide it."""
    return "" if whole_source and options["split"] else split


def usual_name(split: str) -> str:
    """One spelling for valid, val and validation, so that they compare equal."""
    return _USUAL.get(split, split)
