"""Split text into rows of cells, a block at a time, as Python's `csv` does with `skipinitialspace`.

Arrow's reader takes neither rows of several widths nor spaces before a quote, and gives no line numbers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import StudioError
from ...sample import Array
from ...storage.arrow import arrow_of, blobs_at, offsets_of

Text: TypeAlias = Callable[[], Iterable[str]]
"""Gives it anew each time, in blocks of whole lines."""
_HEAD = 1 << 20
_NEWLINE, _QUOTE, _SPACE = b'\n" '
_WHITE = "".join(filter(str.isspace, map(chr, range(0x3001))))
_OPENED = r'(?m)"(?<![^\t\n]")'
_STRAY = re.compile(_OPENED + r'(?!(?:[^"]|"")*+(?:"(?:\t|$)|\Z))')
_UNCLOSED = re.compile(_OPENED + r'(?:[^"]|"")*+\Z')


class _Quotes(NamedTuple):
    """The runs of quote marks in a block."""

    starts: Array
    inside: Array
    """Whether the text before each run, and after the last, is within quotes."""
    opening: Array
    """Where each quoted cell's first mark is."""
    astray: Array
    """Where a cell goes on after its closing mark."""


def head_of(text: Text) -> str:
    """As much as guesses go by."""
    head = ""
    for block in text():
        if len(head := head + block) >= _HEAD:
            break
    return head[:_HEAD]


def in_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut only after newlines. The last block is what follows the last of them."""
    waiting: list[str] = []
    for piece in pieces:
        if end := piece.rfind("\n") + 1:
            yield "".join([*waiting, piece[:end]])
            waiting.clear()
        waiting.append(piece[end:])
    yield "".join(waiting)


def split(text: Text, separator: str, strict: bool = True) -> Iterator[pa.RecordBatch]:
    """The rows that are not empty, each with its `line` and its `cells`, which have no spaces round them."""
    # Spaces after a closing quote are harmless, and would hide the quotes that are really out of place.
    spaced = re.compile(rf'(?m)"(?<=[^"\n{re.escape(separator)}]") +(?={re.escape(separator)}|$)')

    def blocks() -> Iterator[str]:
        return (spaced.sub('"', block) if '" ' in block else block for block in text() if block)

    quoted = separator != "\t" or _uses_quotes(blocks())
    line, rest, waiting = 1, b"", list[bytes]()
    for block in blocks():
        waiting.append(block.encode() if block.endswith("\n") else f"{block}\n".encode())
        # A cell that is still open ends only at a quote mark.
        if not rest or _QUOTE in waiting[-1]:
            rows, line, rest, is_sound = _rows(b"".join([rest, *waiting]), separator.encode(), line, quoted, strict)
            waiting.clear()
            yield rows
            if not is_sound:
                break
    if rest and strict:
        advice = 'Put the whole cell in quotes, and double any " within it.'
        raise StudioError(f"line {line} has a quote mark that is not closed where its cell ends", advice=advice)
    if rest:
        yield _rows(b"".join([rest, *waiting, b'"\n']), separator.encode(), line, quoted, strict)[0]


def _uses_quotes(blocks: Iterable[str]) -> bool:
    """Programs that write tabs often never quote, so a quote mark there may be just that."""
    is_open = False
    for block in blocks:
        if _STRAY.search(block := '"\n' + block if is_open else block):
            return False
        is_open = bool(_UNCLOSED.search(block))
    return not is_open


def _rows(
    block: bytes, separator: bytes, line: int, quoted: bool, strict: bool
) -> tuple[pa.RecordBatch, int, bytes, bool]:
    """The whole rows, the line and the bytes that follow them, and whether more text could make a row of those."""
    data = np.frombuffer(block, np.uint8)
    newlines = data == _NEWLINE
    parting = _separators(data, separator) | newlines
    quotes = _quotes(data, np.flatnonzero(data == _QUOTE) if quoted else np.zeros(0, np.intp), parting, separator)
    ends = np.flatnonzero(parting)
    if quotes.inside.any():
        between = np.diff(ends.searchsorted(quotes.starts), prepend=0, append=len(ends))
        ends = ends[~quotes.inside.repeat(between)]
    is_sound = not (strict and len(quotes.astray))
    lasts = np.flatnonzero(newlines[ends if is_sound else ends[ends < quotes.astray[0]]])
    bounds = np.append(0, lasts + 1)
    ends = ends[: bounds[-1]]
    starts = np.append(0, ends + 1)
    starts[1:] += ~newlines[ends] * (len(separator) - 1)
    lines = line + np.flatnonzero(newlines).searchsorted(starts[bounds])
    rest = block[starts[-1] :]
    cells = _cells(block, starts[:-1], ends, quotes)
    rows = pa.record_batch([arrow_of(lines[:-1]), pa.ListArray.from_arrays(arrow_of(bounds), cells)], ["line", "cells"])
    filled = np.diff(offsets_of(cells)[bounds]) > 0
    return rows if filled.all() else rows.filter(arrow_of(filled)), int(lines[-1]), rest, is_sound


def _separators(data: Array, separator: bytes) -> Array:
    """Whether one starts at each byte."""
    found: Array = data == separator[0]
    for place, byte in enumerate(separator[1:], 1):
        found &= np.roll(data, -place) == byte
    if separator == b" ":
        before = np.roll(data, 1)
        found &= (before != _SPACE) & (before != _NEWLINE)
    return found


def _quotes(data: Array, marks: Array, parting: Array, separator: bytes) -> _Quotes:
    """The block ends with a newline, which is thus also what place -1 has."""
    firsts = np.flatnonzero(np.diff(marks, prepend=-2) != 1)
    starts, lengths = marks[firsts], np.diff(firsts, append=len(marks))
    before = starts - 1
    spaced = np.flatnonzero(data[before] == _SPACE)
    while len(spaced := spaced[(data[before[spaced]] == _SPACE) & ~parting[before[spaced]]]):
        before[spaced] -= 1
    first = np.maximum(before - (len(separator) - 1), -1)
    leading = (data[before] == _NEWLINE) | (parting[first] & (data[first] != _NEWLINE))
    # An even run changes nothing. An odd one opens or closes where a cell may start, and elsewhere can only close.
    odd = lengths % 2 == 1
    turns = np.cumsum(odd & leading)
    inside = np.append(False, (turns - np.maximum.accumulate(turns * (odd & ~leading))) % 2 == 1)
    opens = leading & ~inside[:-1]
    after = (starts + lengths)[(inside[:-1] | opens) & ~inside[1:]]
    return _Quotes(starts, inside, starts[opens], after[~parting[after]])


def _cells(block: bytes, starts: Array, ends: Array, quotes: _Quotes) -> pa.Array:
    edges = np.zeros(2 * len(ends) + 1, np.int32)
    edges[:-1:2], edges[1::2], edges[-1] = starts, ends, len(block)
    quoted = np.zeros(len(ends) + 1, bool)
    quoted[owners := ends.searchsorted(quotes.opening)] = True
    whole = owners < len(ends)
    edges[2 * owners[whole]] = quotes.opening[whole] + 1
    closed = quoted.copy()
    closed[ends.searchsorted(quotes.astray)] = False
    edges[1::2] -= closed[:-1]
    cells = blobs_at(edges, block, pa.string()).take(arrow_of(np.arange(0, len(edges) - 1, 2, dtype=np.int32)))
    if len(owners) and b'""' in block:
        cells = pc.if_else(arrow_of(quoted[:-1]), pc.replace_substring(cells, '""', '"'), cells)
    return pc.utf8_trim(cells, _WHITE)
