"""Python's csv module is the referee for how text becomes cells."""

import csv
import io
import random
import re

import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.csv.splitting import in_lines, split


def by_python(text, separator, quote='"'):
    text = re.sub(rf'(?m)(?<=[^"\n{re.escape(separator)}])" +(?={re.escape(separator)}|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, quotechar=quote)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append({"line": line, "cells": cells})
            line = reader.line_num + 1
    except csv.Error:
        rows.append(f"line {line}")
    return rows


def by_us(text, separator, size):
    rows = []
    try:
        for batch in split(lambda: in_lines(text[n : n + size] for n in range(0, len(text), size)), separator):
            rows += batch.to_pylist()
    except StudioError as error:
        rows.append(re.match(r"line \d+", error.cause)[0])
    return rows


@pytest.mark.parametrize("separator", [",", " ", "，"])
def test_any_text_cut_anywhere_gives_the_same_rows_and_the_same_bad_line(separator):
    draw, ends = random.Random(0), set()
    pieces = {
        separator: 6,
        "\n": 4,
        '"': 1,
        '""': 1,
        " ": 2,
        "a": 4,
        "é\u3000": 1,
        f'{separator}"x\n""y"{separator}': 1,
    }
    for _ in range(250):
        text = "".join(draw.choices(list(pieces), list(pieces.values()), k=draw.randrange(30)))
        expected = by_python(text, separator)
        assert by_us(text, separator, draw.choice([1, 7, 1000])) == expected, repr(text)
        ends |= set(map(type, expected[-1:]))
    assert ends == {str, dict}


@pytest.mark.parametrize(
    ("last", "quote"), [('"c\n\nd"\t5\n', '"'), ('"c\n\nd" e\t5\n', None), ('"c\t5\n\nd\t6\n', None)]
)
def test_one_stray_quote_late_among_tabs_makes_every_quote_a_letter(last, quote):
    text = '"a"\t1\n' + "b\t2\n" * 9 + last
    assert by_us(text, "\t", 3) == by_python(text, "\t", quote)
