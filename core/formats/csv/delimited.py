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
from ...output.causes import Cause
from ...output.plan import Reject
from ...output.receipts import plain_cell, text_cell
from ...run.jobs import Job
from ...storage.cells import is_blank, is_number
from ...storage.odd_rows import is_totals, is_units, total_word
from ...storage.stamp import note_read
from ...storage.text import decode_text
from ...storage.walk import IMAGE_NAME
from ..source import TEXT_ENCODING
from .lists import with_text_quoted, without_number

_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SEPARATOR = Option(
    "separator", "Separator", "What stands between cells", Form.CHOICE, "auto", ("auto", *_SEPARATORS),
    titles={"auto": "Guessed"} | {name: name.capitalize() for name in _SEPARATORS},
)  # fmt: skip
HEADER_LINE = Option(
    "header_line", "Header line", "The line that names the columns, or 0 for none", Form.INTEGER, unset="Guessed"
)  # fmt: skip
AS_DATA = Option(
    "as_data", "Take as data", "What is data, though it looks like a row of units, a row of totals, or apostrophes"
    " that guard text from spreadsheets", Form.CHOICE, None, ("units", "totals", "apostrophes", "all"), unset="Guessed",
    titles={"units": "A row of units", "totals": "A row of totals", "apostrophes": "Apostrophes", "all": "All three"},
)  # fmt: skip
_LOOKED_AT = 200
_SNIFFED = 1 << 18
_TITLE = re.compile(
    r"(\w+[ _/-])?(id|name|text|title|label|class|category|type|word|sentence|question|answer|caption|description"
    r"|review|comment|source|target|input|output|file|filename|path|url|image|split|key|value|date)s?|名称|文本|标签|类别",
    re.IGNORECASE,
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


class Row(NamedTuple):
    file: str
    line: int
    cells: Sequence[str]
    """One for each column, without the spaces round it."""

    def reject(self, reason: str, kept: bool = False, cause: Cause = Cause.BAD_ANNOTATION, frames: int = 1) -> Reject:
        return Reject(self.file, f"line {self.line}", reason, kept, cause=cause, frames=frames)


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
    note_read(path)
    with naming(path):
        data = path.read_bytes()
        if data.startswith(_NOT_TEXT):
            raise StudioError("is a workbook or an archive, and not text", advice="Save or unpack it as CSV.")
        text, doubt = decode_text(data, options[TEXT_ENCODING.name])
        del data
        table = _parse(str(path), text.rstrip("\x1a\0"), options, job, most_rows)
    table.warnings += [f"{doubt} If that is wrong, give --text-encoding."] if doubt else []
    return table


def table_at_start(path: Path, options: Mapping[str, Any]) -> Table:
    """The first rows, in a moment however long the file is."""
    return _parse(str(path), start_of(path), options, Job(), _LOOKED_AT)


def start_of(path: Path) -> str:
    """Some whole lines, to tell what a file is. Empty if it is not text."""
    with open(path, "rb") as file:
        data = file.read(_SNIFFED)
    if (is_cut := len(data) == _SNIFFED) and b"\0" not in data:
        data = data.rpartition(b"\n")[0]
    try:
        text = decode_text(data).text.rstrip("\x1a\0")
    except StudioError:
        return ""
    return text.rpartition("\n")[0] if is_cut else text


def _parse(file: str, text: str, options: Mapping[str, Any], job: Job, most_rows: int | None) -> Table:
    if "\0" in text:
        raise StudioError("is not text", advice="If it is, give --text-encoding.")
    csv.field_size_limit(2**31 - 1)
    separator, rows_read = rows_in(file, *with_text_quoted(text, _SEPARATORS.get(options[SEPARATOR.name])))
    job.begin("Reading the table", unit="rows")
    rows = []
    for row in islice(rows_read, most_rows):
        rows.append(row)
        job.advance()
    start, has_header = _start_of(rows[:_LOOKED_AT], options[HEADER_LINE.name]) if rows else (0, False)
    body = rows[start + has_header :]
    if not body:
        raise StudioError("has no rows of data", advice="If its one row is data, give --header-line 0." if rows else "")
    warnings = []
    if start:
        above = " ".join(filter(None, rows[0].cells))[:40]
        advice = "" if options[HEADER_LINE.name] else " If that is wrong, give --header-line."
        warnings.append(f"Passed over what stands above line {rows[start].line}, starting with {above!r}.{advice}")
    header = list(rows[start].cells) if has_header else []
    if options[HEADER_LINE.name] is None and not has_header:
        warnings.append(f"Line {body[0].line} was taken as data. If it names the columns, give --header-line.")
    elif options[HEADER_LINE.name] is None and not _shows_as_header(header, body[:_LOOKED_AT]):
        warnings.append(
            f"Line {rows[start].line} ({', '.join(header)[:40]}) was taken as the header, though it looks like the"
            " other rows. If it is data, give --header-line 0."
        )
    width = max(_extent(header), min(len(header) or len(body[0].cells), _usual(len(row.cells) for row in body)))
    width = width if has_header else _usual(len(row.cells) for row in body)
    table = Table([*header, *[""] * width][:width], [], separator, [], warnings)
    _add_rows(table, body, header)
    _drop_units_and_totals(table, options)
    if not _is_data("apostrophes", options):
        table.names = list(map(plain_cell, table.names))
    _name_columns(table)
    return table


def rows_in(file: str, text: str, separator: str | None = None) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not empty."""
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        separator, text = separator or hint[1], text[hint.end() :]
    separator = separator or _separator_of(text[: 1 << 20])
    return separator, _rows(file, text, separator)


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
    return not numbers and (len(cells) == 1 or not again or _shows_as_header(cells, below))


def _shows_as_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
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


def _add_rows(table: Table, body: Sequence[Row], header: Sequence[str]) -> None:
    width, again = len(table.names), tuple(header)
    for row in body:
        cells = row.cells
        if cells == again or (again and cells[0].startswith("\ufeff") and cells[1:] == again[1:]):
            table.rejects.append(row.reject("it repeats the header", cause=Cause.REPEATED, frames=0))
        elif len(cells) == width:
            table.rows.append(row)
        elif any(cells[width:]) or (len(cells) == 1 and not _has_image(cells)):
            count = f"{len(cells)} cells" if len(cells) > 1 else "one cell"
            table.rejects.append(row.reject(f"it has {count}, and the table has {width} columns"))
        else:
            table.rows.append(row._replace(cells=(*cells, *[""] * width)[:width]))
            if len(cells) < width:
                table.rejects.append(row.reject(f"it has {len(cells)} of {width} cells; the rest count as empty", True))


def _is_data(what: str, options: Mapping[str, Any]) -> bool:
    return options[AS_DATA.name] in (what, "all")


def _drop_units_and_totals(table: Table, options: Mapping[str, Any]) -> None:
    """Either would be written as a record, and would turn columns of numbers into text."""
    rows = table.rows
    if len(rows) < 3:
        return
    last = rows[-1]
    if (word := total_word(last.cells)) and not _is_data("totals", options):
        if is_totals(last.cells, [row.cells for row in rows[:-1]]):
            table.rejects.append(rows.pop().reject("it is a row of totals; if not, give --as-data totals", frames=0))
        elif any(map(is_number, last.cells)):
            table.warnings.append(
                f"Line {last.line} starts with {word!r} but does not add up, so it was taken as data."
            )
    if not _is_data("units", options) and is_units(rows[0].cells, [row.cells for row in rows[1:_LOOKED_AT]]):
        table.rejects.append(rows.pop(0).reject("it is a row of units; if not, give --as-data units", frames=0))


def drop_apostrophes(table: Table, options: Mapping[str, Any]) -> None:
    """Those that our export puts before text that starts like a formula."""
    for place, name in enumerate(() if _is_data("apostrophes", options) else table.names):
        cells = table.column(place)
        guarded = [number for number, cell in enumerate(cells) if cell[:1] == "'" and plain_cell(cell) != cell]
        if not guarded:
            continue
        # An export guards every such cell. And where the others are in single quotes too, these only look guarded.
        others = {cell for cell in cells if cell and plain_cell(cell) == cell and not is_number(cell)}
        quoted = others and all(cell[0] == cell[-1] == "'" for cell in (*others, cells[guarded[0]]))
        if quoted or any(text_cell(cell) != cell for cell in others):
            continue
        table.warnings.append(
            f"In {name}, cells such as {cells[guarded[0]][:30]} lost the ' that guards them from spreadsheets:"
            f" {len(guarded):,}. To keep it, give --as-data apostrophes."
        )
        for number in guarded:
            row = table.rows[number]
            plain = (*row.cells[:place], plain_cell(cells[number]), *row.cells[place + 1 :])
            table.rows[number] = row._replace(cells=plain)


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
