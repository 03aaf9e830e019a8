"""Rows of a table that hold no data: units below the header, and totals at the end."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import TypeAlias

from .cells import filled, is_blank, is_number, marks_of, number_in

Cells: TypeAlias = Sequence[str]

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
_NO_UNIT = re.compile(r"[\[(]?[-–—]+[\])]?")
_LONGEST_UNIT = 12


def is_units(first: Cells, below: Sequence[Cells]) -> bool:
    """Short words above columns of numbers, and nothing or a dash above the others."""
    columns = [(cell, filled(under)) for cell, *under in zip_longest(first, *below, fillvalue="")]
    units = [(cell, under) for cell, under in columns if not is_blank(cell) and not _NO_UNIT.fullmatch(cell)]
    if not units:
        return len(first) > 1 and any(first) and all(map(_NO_UNIT.fullmatch, filter(None, first)))
    return all(not is_number(cell) and len(cell) <= _LONGEST_UNIT and _are_numbers(under) for cell, under in units)


def total_word(last: Cells) -> str:
    """The word, such as Total, that a row starts with."""
    word = next(filter(None, last), "")
    return word if _TOTAL.fullmatch(word) else ""


def is_totals(last: Cells, above: Sequence[Cells]) -> bool:
    """The word alone is no proof, since it may be data. It must stand among numbers, or the row must add up."""
    if not (word := total_word(last)):
        return False
    sums = []
    for cell, *over in zip_longest(last, *above, fillvalue=""):
        # A row of units may be among them.
        if cell == word and _are_numbers(filled(over[1:])):
            return True
        if is_number(cell) and cell != "0" and not _counts_rows([*over, cell]):
            sums.append(_adds_up(cell, over))
    # Spreadsheets put a mean or a count beside the sums.
    return 2 * sum(sums) >= max(len(sums), 1)


def _are_numbers(cells: set[str]) -> bool:
    return bool(cells) and all(map(is_number, cells))


def _counts_rows(cells: Cells) -> bool:
    """0, 1, 2, 3 adds up by chance."""
    return any(all(cell == str(number) for number, cell in enumerate(cells, first)) for first in (0, 1))


def _adds_up(total: str, cells: Cells) -> bool:
    numbers = [cell for cell in cells if is_number(cell)]
    for mark in marks_of({total, *numbers}) if numbers else ():
        values, stated = [number_in(cell, mark) for cell in numbers], number_in(total, mark)
        # Fractions are shown rounded, and added up unrounded.
        slack = 0 if all(each.is_integer() for each in values) else len(values) * _last_place(numbers) / 2
        if math.isclose(sum(values), stated, abs_tol=slack):
            return True
    return False


def _last_place(numbers: Cells) -> float:
    return 0.1 ** max(len(match[1]) if (match := re.search(r"[.,](\d+)$", each)) else 0 for each in numbers)
