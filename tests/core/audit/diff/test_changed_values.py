"""The old and new values of a changed feature."""

import numpy as np
import pytest

from support.data import example
from tfrecord_studio.core.audit.diff.values import changed_values
from tfrecord_studio.core.schema.schema import Schema

LONG = list(range(100))


def rows(before, after):
    contents = (Schema([]).content(each) for each in (before, after))
    return [each[1:4] if not each.more else each.more for each in changed_values(*contents, ["v"])]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([1, 2], [1, 3], [("", "1, 2", "1, 3")]),
        (LONG, [*LONG[:50], -1, *LONG[51:]], [("[50]", "50", "-1")]),
        (LONG, LONG[:10] + LONG[12:], [("[10…11]", "10, 11", "–")]),
        (LONG, [*LONG, 7], [("[100]", "–", "7")]),
        ([np.nan] * 9 + [1.0], [np.nan] * 9 + [2.0], [("[9]", "1.0", "2.0")]),
        ([b"a", b"b"], [b"a", b"c"], [("[1]", "b", "c")]),
        (1, 1.0, [("", "int64: 1", "float: 1.0")]),
    ],
)
def test_of_a_list(before, after, expected):
    assert rows(example({"v": before}), example({"v": after})) == expected


def test_a_dropped_feature_steps_and_very_many_values():
    assert rows(example({"v": 1}), example({"w": 1})) == [("", "1", "–")]
    assert rows(example({}, {"v": [1, 2]}), example({}, {"v": [1, 5, 6]})) == [("[1]", "2", "5"), ("[2…]", "–", "6")]
    assert rows(example({"v": LONG}), example({"v": LONG[::-1]}))[40:] == [60]
