"""The header and rows of a CSV file, however a person or a spreadsheet saved it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import StudioError, naming
from ...options import Form, Option
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.text import decode_text
from ...storage.walk import IMAGE_NAME
from ..source import TEXT_ENCODING
from .cells import filled, is_blank, is_number

_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SEPARATOR = Option("separator", "Separator", "What stands between cells", Form.CHOICE, "auto", ("auto", *_SEPARATORS))
HEADER_LINE = Option(
    "header_line", "Header line", "The line that names the columns, or 0 for none", Form.INTEGER, unset="Guessed"
)  # fmt: skip
_LOOKED_AT = 200
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计):?", re.IGNORECASE)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


class Row(NamedTuple):
    file: str
    line: int
    cells: Sequence[str]
    """One for each column, without the spaces round it."""

    def reject(self, reason: str, kept: bool = False) -> Reject:
        return Reject(self.file, f"line {self.line}", reason, kept)


@dataclass
class Table:
    names: list[str]
    rows: list[Row]
    separator: str
    rejects: list[Reject]
    warnings: list[str]

    def column(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.rows]


def read_table(path: Path, options: Mapping[str, Any], job: Job, most_rows: int | None = None) -> Table:
    with naming(path):
        data = path.read_bytes()
        if data.startswith(_NOT_TEXT):
            raise StudioError("is a workbook or an archive, and not text", advice="Save or unpack it as CSV.")
        text, doubt = decode_text(data, options[TEXT_ENCODING.name])
        del data
        table = _parse(str(path), text.rstrip("\x1a\0"), options, job, most_rows)
    table.warnings += [f"{doubt} If that is wrong, give --text-encoding."] if doubt else []
    return table


def _parse(file: str, text: str, options: Mapping[str, Any], job: Job, most_rows: int | None) -> Table:
    if "\0" in text:
        raise StudioError("is not text", advice="If it is, give --text-encoding.")
    csv.field_size_limit(2**31 - 1)
    separator = _SEPARATORS.get(options[SEPARATOR.name])
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        separator, text = separator or hint[1], text[hint.end() :]
    separator = separator or _separator_of(text[: 1 << 20])
    job.begin("Reading the table", unit="rows")
    rows = []
    for row in islice(_rows(file, text, separator), most_rows):
        rows.append(row)
        job.advance()
    start, has_header = _start_of(rows[:_LOOKED_AT], options[HEADER_LINE.name]) if rows else (0, False)
    body = rows[start + has_header :]
    if not body:
        raise StudioError("has no rows of data")
    warnings = []
    if start:
        above = " ".join(filter(None, rows[0].cells))[:40]
        warnings.append(f"Passed over what stands above line {rows[start].line}, starting with {above!r}.")
    if not has_header and options[HEADER_LINE.name] is None:
        warnings.append(f"Line {body[0].line} was taken as data. If it names the columns, give --header-line.")
    header = list(rows[start].cells) if has_header else []
    width = max(_extent(header), min(len(header) or len(body[0].cells), _usual(len(row.cells) for row in body)))
    width = width if has_header else _usual(len(row.cells) for row in body)
    table = Table([*header, *[""] * width][:width], [], separator, [], warnings)
    _add_rows(table, body, header)
    _drop_units_and_totals(table)
    _name_columns(table)
    return table


def _rows(file: str, text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    """Those that are not empty."""
    # Spaces after a closing quote are harmless, and would hide the quotes that are really out of place.
    text = re.sub(rf'(?m)(?<=[^"\n{re.escape(separator)}])" +(?={re.escape(separator)}|$)', '"', text)
    # Programs that write tabs often never quote, so a quote mark there may be just that.
    quoted = separator != "\t" or not re.search(r'(?m)(?:^|\t)"(?!(?:[^"]|"")*+"(?:\t|$))', text)
    quote = '"' if quoted else None
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict, quotechar=quote)
    line = 1
    try:
        for cells in reader:
            if any(stripped := tuple(map(str.strip, cells))):
                yield Row(file, line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        advice = 'Put the whole cell in quotes, and double any " within it.'
        raise StudioError(
            f"line {line} has a quote mark that is not closed where its cell ends", advice=advice
        ) from None


def _separator_of(text: str) -> str:
    """The one that gives most rows one width. Commas come last on a tie, since they may be decimal."""
    lines = [line for line in text.split("\n", _LOOKED_AT)[:_LOOKED_AT] if line.strip()]
    best, most = ",", 0.0
    for separator in "\t;|,":
        with suppress(StudioError):
            widths = [len(row.cells) for row in islice(_rows("", text, separator, strict=False), _LOOKED_AT)]
            share = widths.count(usual := _usual(each for each in widths if each > 1)) / max(len(widths), 1)
            if usual > 1 and share > most and (share >= 0.5 or widths[0] == usual or set(widths[-2:]) == {usual}):
                best, most = separator, share
    listed = lines and all(
        len(words := line.split()) > 1 and IMAGE_NAME.search(words[0]) for line in lines[1:] or lines
    )
    return " " if listed and not most else best


def _usual(counts: Iterable[int]) -> int:
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 0))[1]


def _extent(cells: Sequence[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _start_of(rows: Sequence[Row], line: int | None) -> tuple[int, bool]:
    """Where the table starts below any titles, and whether it does so with a header."""
    if line is not None:
        start = next((position for position, row in enumerate(rows) if row.line == line), None) if line else 0
        if start is None:
            raise StudioError(f"line {line} cannot be the header: it is empty, or past row {_LOOKED_AT}")
        return start, line > 0
    lower = rows[len(rows) // 2 :]
    typical, extent = _usual(sum(map(bool, r.cells)) for r in lower), _usual(_extent(r.cells) for r in lower)

    def is_full(cells: Sequence[str]) -> bool:
        count = sum(map(bool, cells))
        if cells[0].startswith("#") and count == 1 and len(cells[0]) > 1:
            return False
        wide = _extent(cells) >= extent and 2 * count >= typical
        return count >= typical or wide or (count >= 3 and 3 * count >= 2 * typical) or _has_image(cells)

    start = next((position for position, row in enumerate(rows) if is_full(row.cells)), 0)
    return start, _is_header(rows[start].cells, rows[start + 1 :])


def _has_image(cells: Sequence[str]) -> bool:
    return bool(IMAGE_NAME.search(cells[0]))


def _is_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    if any(IMAGE_NAME.search(cell) for cell in cells):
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
    return not numbers


def _add_rows(table: Table, body: Sequence[Row], header: Sequence[str]) -> None:
    width, again = len(table.names), tuple(header)
    for row in body:
        cells = row.cells
        if cells == again or (again and cells[0].startswith("\ufeff") and cells[1:] == again[1:]):
            table.rejects.append(row.reject("it repeats the header"))
        elif len(cells) == width:
            table.rows.append(row)
        elif any(cells[width:]) or (len(cells) == 1 and not _has_image(cells)):
            count = f"{len(cells)} cells" if len(cells) > 1 else "one cell"
            table.rejects.append(row.reject(f"it has {count}, and the table has {width} columns"))
        else:
            table.rows.append(row._replace(cells=(*cells, *[""] * width)[:width]))
            if len(cells) < width:
                table.rejects.append(row.reject(f"it has {len(cells)} of {width} cells; the rest count as empty", True))


def _drop_units_and_totals(table: Table) -> None:
    """Either would be written as a record, and would turn columns of numbers into text."""
    rows = table.rows
    if len(rows) < 3:
        return
    if _TOTAL.fullmatch(next(filter(None, rows[-1].cells))) and any(map(is_number, rows[-1].cells)):
        table.rejects.append(rows.pop().reject("it is a row of totals"))
    first = [(place, cell) for place, cell in enumerate(rows[0].cells) if not is_blank(cell)]
    if first and not any(is_number(cell) or len(cell) > 12 for _, cell in first):
        below = [filled(row.cells[place] for row in rows[1:_LOOKED_AT]) for place, _ in first]
        if all(cells and all(map(is_number, cells)) for cells in below):
            table.rejects.append(rows.pop(0).reject("it is a row of units"))


def _name_columns(table: Table) -> None:
    """Spreadsheets leave empty columns behind, and people repeat names."""
    kept = [place for place, name in enumerate(table.names) if name or any(table.column(place))]
    if len(kept) < len(table.names):
        table.rows = [row._replace(cells=tuple(row.cells[place] for place in kept)) for row in table.rows]
    given, names = set(table.names), dict[str, None]()
    for number, place in enumerate(kept, 1):
        name = wanted = " ".join(table.names[place].split()) or f"column_{number}"
        copy = 1
        while name in names or (copy > 1 and name in given):
            name = f"{wanted}_{(copy := copy + 1)}"
        if copy > 1:
            table.warnings.append(f"Two columns are called {wanted}, so the later one became {name}.")
        names[name] = None
    table.names = list(names)
