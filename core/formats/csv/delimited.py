"""The header and rows of a CSV file, however a person or a spreadsheet saved it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import StudioError, naming
from ...options import Form, Option
from ...output.causes import Cause
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.arrow import arrow_of, lengths_of, numpy_of, offsets_of, texts
from ...storage.spool import Spool
from ...storage.stamp import note_read
from ...storage.text import decode_blocks, decode_text, encoding_of
from ...storage.walk import IMAGE_NAME
from ..source import TEXT_ENCODING
from .header import LOOKED_AT, extent_of, has_image, shows_as_header, table_start, usual
from .lists import with_text_quoted
from .splitting import Text, head_of, in_lines, split
from .table import Row as Row
from .table import Table
from .tidying import AS_DATA as AS_DATA
from .tidying import tidy

_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SEPARATOR = Option(
    "separator", "Separator", "What stands between cells", Form.CHOICE, "auto", ("auto", *_SEPARATORS),
    titles={"auto": "Guessed"} | {name: name.capitalize() for name in _SEPARATORS},
)  # fmt: skip
HEADER_LINE = Option(
    "header_line", "Header line", "The line that names the columns, or 0 for none", Form.INTEGER, unset="Guessed"
)  # fmt: skip
_SNIFFED = 1 << 18
_BLOCK = 1 << 20
_SMALL_BLOCK = 1 << 15
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


def read_table(
    path: Path, options: Mapping[str, Any], job: Job, most_rows: int | None = None, spool: Spool | None = None
) -> Table:
    note_read(path)
    with naming(path):
        with open(path, "rb") as file:
            if file.read(4).startswith(_NOT_TEXT):
                raise StudioError("is a workbook or an archive, and not text", advice="Save or unpack it as CSV.")
            file.seek(0)
            encoding, doubt = encoding_of(file, options[TEXT_ENCODING.name])
        table = _parse(str(path), partial(_text_in, path, encoding), options, job, most_rows, spool)
    table.warnings += [f"{doubt} If that is wrong, give --text-encoding."] if doubt else []
    return table


def _text_in(path: Path, encoding: str) -> Iterator[str]:
    with open(path, "rb") as file:
        yield from _checked(in_lines(decode_blocks(iter(partial(file.read, _BLOCK), b""), encoding)))


def _checked(blocks: Iterable[str]) -> Iterator[str]:
    """Old programs fill up the end of a file."""
    for block in blocks:
        if "\0" in (block := block.rstrip("\x1a\0")):
            raise StudioError("is not text", advice="If it is, give --text-encoding.")
        yield block


def _in_blocks(text: str, size: int) -> Text:
    return lambda: in_lines(text[start : start + size] for start in range(0, len(text), size))


def table_at_start(path: Path, options: Mapping[str, Any]) -> Table:
    """The first rows, in a moment however long the file is."""
    return _parse(str(path), partial(_checked, [start_of(path)]), options, Job(), LOOKED_AT)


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


def _parse(
    file: str, text: Text, options: Mapping[str, Any], job: Job, most_rows: int | None, spool: Spool | None = None
) -> Table:
    separator, batches = _batches_in(*with_text_quoted(text, _SEPARATORS.get(options[SEPARATOR.name])))
    job.begin("Reading the table", unit="rows")
    # How many columns the table has is known only at its end.
    waiting, widths = Spool(), Counter[int]()
    for batch in batches:
        waiting.add(batch := batch if most_rows is None else batch[: most_rows - widths.total()])
        widths.update(dict(zip(*(each.tolist() for each in np.unique_counts(lengths_of(batch["cells"]))), strict=True)))
        job.advance(len(batch))
        if widths.total() == most_rows:
            break
    rows = list(islice(_rows(file, map(waiting.__getitem__, range(len(waiting)))), 2 * LOOKED_AT + 1))
    start, has_header = table_start(rows[:LOOKED_AT], options[HEADER_LINE.name]) if rows else (0, False)
    if not (body := rows[start + has_header :]):
        raise StudioError("has no rows of data", advice="If its one row is data, give --header-line 0." if rows else "")
    header = list(rows[start].cells) if has_header else []
    width = usual(widths - Counter(len(row.cells) for row in rows[: start + has_header]))
    width = max(extent_of(header), min(len(header), width)) if has_header else width
    table = Table([*header, *[""] * width][:width], separator, spool)
    table.warnings += _about_start(rows, start, has_header, options[HEADER_LINE.name])
    for batch in map(waiting.__getitem__, range(len(waiting))):
        job.check()
        _add_rows(table, file, batch[numpy_of(batch["line"], np.int64).searchsorted(body[0].line) :], tuple(header))
    tidy(table, options, job)
    return table


def _about_start(rows: Sequence[Row], start: int, has_header: bool, chosen: int | None) -> Iterator[str]:
    first = rows[start]
    if start:
        above = " ".join(filter(None, rows[0].cells))[:40]
        advice = "" if chosen else " If that is wrong, give --header-line."
        yield f"Passed over what stands above line {first.line}, starting with {above!r}.{advice}"
    if chosen is None and not has_header:
        yield f"Line {first.line} was taken as data. If it names the columns, give --header-line."
    elif chosen is None and not shows_as_header(first.cells, rows[start + 1 :][:LOOKED_AT]):
        yield (
            f"Line {first.line} ({', '.join(first.cells)[:40]}) was taken as the header, though it looks like the"
            " other rows. If it is data, give --header-line 0."
        )


def rows_in(file: str, text: str) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not empty."""
    separator, batches = _batches_in(_in_blocks(text, _BLOCK), None)
    return separator, _rows(file, batches)


def _batches_in(whole: Text, separator: str | None) -> tuple[str, Iterator[pa.RecordBatch]]:
    hint = re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', head := head_of(whole), re.IGNORECASE)

    def text() -> Iterator[str]:
        blocks = iter(whole())
        return chain([next(blocks)[hint.end() :]], blocks) if hint else blocks

    separator = separator or (hint[1] if hint else _separator_of(head))
    return separator, split(text, separator)


def _rows(file: str, batches: Iterable[pa.RecordBatch]) -> Iterator[Row]:
    for batch in batches:
        for some in (batch[start : start + LOOKED_AT] for start in range(0, len(batch), LOOKED_AT)):
            yield from map(Row, repeat(file), some["line"].to_pylist(), map(tuple, some["cells"].to_pylist()))


def _separator_of(text: str) -> str:
    """The one that gives most rows one width. Commas come last on a tie, since they may be decimal."""
    lines = [line for line in text.split("\n", LOOKED_AT)[:LOOKED_AT] if line.strip()]
    best, most = ",", 0.0
    for separator in "\t;|,":
        batches = split(_in_blocks(text, _SMALL_BLOCK), separator, strict=False)
        widths = list(islice((width for batch in batches for width in lengths_of(batch["cells"]).tolist()), LOOKED_AT))
        share = widths.count(width := usual(each for each in widths if each > 1)) / max(len(widths), 1)
        if width > 1 and share > most and (share >= 0.5 or widths[0] == width or set(widths[-2:]) == {width}):
            best, most = separator, share
    listed = lines and all(
        len(words := line.split()) > 1 and IMAGE_NAME.search(words[0]) for line in lines[1:] or lines
    )
    return " " if listed and not most else best


def _add_rows(table: Table, file: str, batch: pa.RecordBatch, header: tuple[str, ...]) -> None:
    if not len(batch):
        return
    width, bounds = len(table.names), offsets_of(batch["cells"])
    cells, starts, counts = pa.concat_arrays([batch["cells"].values, texts([""])]), bounds[:-1], np.diff(bounds)
    offsets = offsets_of(cells)
    odd = (counts < width) | (offsets[bounds[1:]] > offsets[starts + np.minimum(counts, width)])
    if header:
        firsts = cells.take(arrow_of(starts))
        again = pc.or_(pc.equal(firsts, texts(header)[0]), pc.starts_with(firsts, "\ufeff"))
        odd |= (counts == len(header)) & numpy_of(again, np.bool_)
    kept, places = np.ones(len(batch), bool), np.flatnonzero(odd)
    for place, row in zip(places, _rows(file, [batch.take(arrow_of(places))]), strict=True):
        if reject := _fault_of(row, width, header):
            table.rejects.append(reject)
            kept[place] = reject.kept
    starts, counts = starts[kept], counts[kept]
    columns = [cells.take(arrow_of(np.where(n < counts, starts + n, len(cells) - 1))) for n in range(width)]
    table.add(file, numpy_of(batch["line"], np.int64)[kept], columns)


def _fault_of(row: Row, width: int, header: tuple[str, ...]) -> Reject | None:
    cells = row.cells
    if cells == header or (header and cells[0].startswith("\ufeff") and cells[1:] == header[1:]):
        return row.reject("it repeats the header", cause=Cause.REPEATED, frames=0)
    if any(cells[width:]) or (len(cells) == 1 < width and not has_image(cells)):
        count = f"{len(cells)} cells" if len(cells) > 1 else "one cell"
        return row.reject(f"it has {count}, and the table has {width} columns")
    if len(cells) < width:
        return row.reject(f"it has {len(cells)} of {width} cells; the rest count as empty", True)
    return None
