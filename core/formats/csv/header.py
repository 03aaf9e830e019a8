"""Where a table starts below its titles, and whether it does so with a header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ...errors import StudioError
from ...storage.cells import is_blank, is_number
from ...storage.walk import IMAGE_NAME
from .lists import without_number
from .table import Row

LOOKED_AT = 200
_TITLE = re.compile(
    r"(\w+[ _/-])?(id|name|text|title|label|class|category|type|word|sentence|question|answer|caption|description"
    r"|review|comment|source|target|input|output|file|filename|path|url|image|split|key|value|date)s?|名称|文本|标签|类别",
    re.IGNORECASE,
)


def usual(counts: Iterable[int] | Counter[int]) -> int:
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 0))[1]


def extent_of(cells: Sequence[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def table_start(rows: Sequence[Row], line: int | None) -> tuple[int, bool]:
    """Where the table starts below any titles, and whether it does so with a header."""
    if line is not None:
        start = next((position for position, row in enumerate(rows) if row.line == line), None) if line else 0
        if start is None:
            raise StudioError(f"line {line} cannot be the header: it is empty, or past row {LOOKED_AT}")
        return start, line > 0
    lower = rows[len(rows) // 2 :]
    typical, extent = usual(sum(map(bool, r.cells)) for r in lower), usual(extent_of(r.cells) for r in lower)

    def is_full(cells: Sequence[str]) -> bool:
        count = sum(map(bool, cells))
        if cells[0].startswith("#") and count == 1 and len(cells[0]) > 1:
            return False
        wide = extent_of(cells) >= extent and 2 * count >= typical
        return count >= typical or wide or (count >= 3 and 3 * count >= 2 * typical) or has_image(cells)

    start = next((position for position, row in enumerate(rows) if is_full(row.cells)), 0)
    return start, _is_header(rows[start].cells, rows[start + 1 :])


def has_image(cells: Sequence[str]) -> bool:
    return bool(IMAGE_NAME.search(without_number(cells[0])))


def _is_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    if any(IMAGE_NAME.search(without_number(cell)) for cell in cells):
        return False
    numbers = [cell for cell in cells if is_number(cell)]
    for position, cell in enumerate(cells):
        under = [
            row.cells[position] for row in below if position < len(row.cells) and not is_blank(row.cells[position])
        ]
        if not is_blank(cell) and not is_number(cell) and under and all(map(is_number, under)):
            return True
    # Years and pandas' 0, 1, 2 are names too.
    counting = len(numbers) > 1 and all(each.isdecimal() and len(each) <= 4 for each in numbers)
    if counting and (first := int(numbers[0])) in (0, *range(1900, 2100)):
        return list(map(int, numbers)) == list(range(first, first + len(numbers))) and (first or len(numbers) > 2) > 0
    # A name does not come again among its column's values, as a class does.
    rest = [row.cells for row in below if row.cells[1:] != tuple(cells[1:]) or not row.cells[0].endswith(cells[0])]
    again = any(cell and cell == other for row in rest for cell, other in zip(cells, row, strict=False))
    return not numbers and (len(cells) == 1 or not again or shows_as_header(cells, below))


def shows_as_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """By a usual name for a column, or by a word above cells that are mostly numbers, dates or images."""
    for position, cell in enumerate(cells):
        under = [each for row in below for each in row.cells[position : position + 1] if not is_blank(each)]
        if _TITLE.fullmatch(cell) and cell not in under:
            return True
        if not is_blank(cell) and not is_number(cell):
            dated = [] if re.search(r"\d", cell) else [each for each in under if re.fullmatch(r"[\d\WTZ]{6,}", each)]
            unlike = sum(is_number(each) or bool(IMAGE_NAME.search(each)) for each in under)
            if 2 * max(unlike, len(dated)) > len(under):
                return True
    return False
