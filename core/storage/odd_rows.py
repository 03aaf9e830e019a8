"""Rows of a table that hold no data: units below the header, and totals at the end."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, zip_longest
from operator import mul
from typing import TypeAlias

from .cells import filled, is_blank, is_number, marks_of, number_in

Cells: TypeAlias = Sequence[str]

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
_NO_UNIT = re.compile(r"[\[(]?[-–—]+[\])]?")
_DECIMALS = re.compile(r"[.,](\d+)$")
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
    columns = [over for _, *over in zip_longest(last, *above, fillvalue="")]
    return is_totals_of([*last, *[""] * (len(columns) - len(last))], lambda place: [columns[place]])


def is_totals_of(last: Cells, above: Callable[[int], Iterable[Cells]]) -> bool:
    """The word alone is no proof, since it may be data. It must stand among numbers, or the row must add up.

    `above` gives the other cells of a column, some at a time.
    """
    if not (word := total_word(last)):
        return False
    # A row of units may be among them.
    overs = (islice(chain.from_iterable(above(place)), 1, None) for place, cell in enumerate(last) if cell == word)
    if any(map(_are_numbers, overs)):
        return True
    sums = [
        _adds_up(cell, above(place))
        for place, cell in enumerate(last)
        if is_number(cell) and cell != "0" and not _counts_rows(chain(chain.from_iterable(above(place)), [cell]))
    ]
    # Spreadsheets put a mean or a count beside the sums.
    return 2 * sum(sums) >= max(len(sums), 1)


def _are_numbers(cells: Iterable[str]) -> bool:
    verdicts = map(is_number, filterfalse(is_blank, cells))
    return next(verdicts, False) and all(verdicts)


def _counts_rows(cells: Iterator[str]) -> bool:
    """0, 1, 2, 3 adds up by chance."""
    first = next(cells)
    return first in ("0", "1") and all(cell == str(number) for number, cell in enumerate(cells, int(first) + 1))


def _adds_up(total: str, above: Iterable[Cells]) -> bool:
    sums, fractional, count, decimals = dict.fromkeys(marks_of({total}), 0.0), set[str](), 0, 0
    for cells in above:
        numbers = {cell: times for cell, times in Counter(cells).items() if is_number(cell)}
        sums = {mark: sums[mark] for mark in marks_of(numbers.keys()) & sums.keys()}
        for mark in sums:
            values = [number_in(cell, mark) for cell in numbers]
            sums[mark] += sum(map(mul, values, numbers.values()))
            fractional |= set() if all(map(float.is_integer, values)) else {mark}
        count += sum(numbers.values())
        decimals = max([decimals, *(len(match[1]) for match in map(_DECIMALS.search, numbers) if match)])
    # Fractions are shown rounded, and added up unrounded.
    slack = count * 0.1**decimals / 2
    return count > 0 and any(
        math.isclose(found, number_in(total, mark), abs_tol=slack if mark in fractional else 0)
        for mark, found in sums.items()
    )
