"""The rules of cells.py, for an Arrow array of cells at once. They are asked once for each shape of cell."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..sample import Array
from .arrow import arrow_of, blobs_at, lengths_of, numpy_of, offsets_of
from .cells import FLOAT, LARGEST, MINUSES, PLAIN, SPECIAL, TEXT, is_blank, marks_of, value_in

_ZERO, _ONE = np.uint8(ord("0")), np.uint8(ord("1"))
_WORDS = ("x", "-x")
_SMALL_WHOLE = re.compile(r"[-+]?[0-9]{1,18}(\.0?)?")


class Shaped:
    """A cell's shape has 1 for each digit, but for a 0 that follows no digit. Text is x, or -x after a minus.

    Whether a cell is blank, a number or a code, and with which decimal mark, is the same for its shape.
    """

    def __init__(self, cells: pa.Array) -> None:
        self.cells = cells
        coded = _with_ones(cells).dictionary_encode()
        found = coded.dictionary
        special = numpy_of(pc.match_substring_regex(found, f"^(?:{SPECIAL})$", ignore_case=True), np.bool_)
        places = np.sum([numpy_of(pc.starts_with(found, minus), np.bool_) for minus in MINUSES], axis=0)
        places[special] = np.arange(len(_WORDS), len(_WORDS) + special.sum())
        self.shapes: list[str] = [*_WORDS, *found.filter(arrow_of(special)).to_pylist()]
        self.codes: Array = places.take(numpy_of(coded.indices, np.int32))

    def where(self, test: Callable[[str], object]) -> Array:
        """Whether each cell's shape passes."""
        passed: Array = np.array([bool(test(shape)) for shape in self.shapes]).take(self.codes)
        return passed

    def those(self, test: Callable[[str], object]) -> pa.Array:
        return self.cells.filter(arrow_of(self.where(test)))

    def numbers(self, mark: str) -> Array:
        """`number_in` of each cell."""
        sound, numbers = self.where(lambda shape: mark in marks_of({shape})), np.full(len(self.cells), np.nan)
        numbers[sound] = numpy_of(self._plain(sound, mark), np.float64)
        return numbers

    def _plain(self, chosen: Array, mark: str) -> pa.Array:
        """Some numbers as a program would write them."""
        cells, used = self.cells if chosen.all() else self.cells.filter(arrow_of(chosen)), set("".join(self.shapes))
        # A point between thousands must go before a comma becomes one.
        for letter, plain in sorted(PLAIN[mark].items(), key=lambda pair: bool(pair[1])):
            if chr(letter) in used:
                cells = pc.replace_substring(cells, chr(letter), plain)
        return pc.ascii_ltrim(cells, "+") if "+" in used else cells

    def values(self, kind: str, mark: str) -> tuple[pa.Array, dict[int, str]]:
        """`value_in` of each cell, for a kind of number; and by their places, what is wrong with some."""
        if kind == FLOAT:
            values = self.numbers(mark)
            present = np.abs(values) <= LARGEST
        else:
            present = self.where(lambda s: mark in marks_of({s}) and _SMALL_WHOLE.fullmatch(s.translate(PLAIN[mark])))
            values, plain = np.zeros(len(present), np.int64), self._plain(present, mark)
            if any("." in shape.translate(PLAIN[mark]) for shape in self.shapes):
                plain = pc.replace_substring_regex(plain, r"\.0?$", "")
            values[present] = numpy_of(plain, np.int64)
        others, faults = np.flatnonzero(~present & ~self.where(is_blank)), {}
        for place, cell in zip(others.tolist(), self.cells.take(arrow_of(others)).to_pylist(), strict=True):
            try:
                values[place], present[place] = value_in(cell, kind, mark), True
            except ValueError as error:
                faults[place] = str(error)
        return arrow_of(values, present), faults


def values_in(cells: pa.Array, kind: str, mark: str) -> tuple[pa.Array, dict[int, str]]:
    """Null for a missing one. Also gives the end of a sentence for each cell that does not fit, by its place."""
    if kind != TEXT:
        return Shaped(cells).values(kind, mark)
    present = lengths_of(cells) > 0
    return cells if present.all() else cells.take(arrow_of(np.arange(len(cells)), present)), {}


def _with_ones(cells: pa.Array) -> pa.Array:
    offsets = offsets_of(cells)
    data, offsets = np.frombuffer(cells.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]
    digits = data - _ZERO < 10
    follows = np.append(False, digits)
    follows[offsets] = False
    changed = digits & (follows[:-1] | (data != _ZERO))
    return blobs_at(offsets, data + changed * (_ONE - data), pa.string())
