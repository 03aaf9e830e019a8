"""What a whole column holds, told from a cell of each shape. Only some answers need another look at its cells."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...run.jobs import Job
from ...storage.arrow import arrow_of, numpy_of
from ...storage.cell_arrays import Shaped
from ...storage.cells import (
    COMMA,
    FLOAT,
    FRACTION,
    POINT,
    TEXT,
    filled,
    first_rounded,
    kind_of,
    lone_pluses,
    marks_of,
    number_in,
    vanishes,
)
from .table import Table

# A shape stands for numbers up to nine times as large.
_SURELY_SMALL = 1e7
_FLOAT_DIGITS = 6
_SOUGHT_AT_ONCE = 200_000
_TRUE_FRACTION = {POINT: "[.．][0０]*[1-9１-９]", COMMA: ",[0０]*[1-9１-９]"}


@dataclass
class Alike:
    """The cells of one shape."""

    row: int
    first: str
    count: int = 0


class ColumnCells:
    def __init__(self, table: Table, place: int, job: Job) -> None:
        self._table, self._place, self._job = table, place, job
        self._alike: dict[str, Alike] = {}
        self._kinds: dict[str, str] = {}
        start = 0
        for shaped in self.shaped():
            for code, count in enumerate(np.bincount(shaped.codes).tolist()):
                if count and (shape := shaped.shapes[code]) not in self._alike:
                    row = int((shaped.codes == code).argmax())
                    self._alike[shape] = Alike(start + row, shaped.cells[row].as_py())
                if count:
                    self._alike[shape].count += count
            start += len(shaped.cells)
        self.filled = filled(each.first for each in self._alike.values())
        """One of each shape, but for the blanks."""

    def shaped(self) -> Iterator[Shaped]:
        for cells in self._table.arrays(self._place):
            self._job.check()
            yield Shaped(cells)

    def alike(self, test: Callable[[str], object]) -> Alike | None:
        """All the cells whose shape passes."""
        found = sorted((each for shape, each in self._alike.items() if test(shape)), key=lambda each: each.row)
        return Alike(found[0].row, found[0].first, sum(each.count for each in found)) if found else None

    def least(self, examples: Sequence[str] | set[str]) -> str:
        """The first in the alphabet among the cells that are shaped like these of `filled`, if any are given."""
        shapes = {shape for shape, each in self._alike.items() if each.first in examples}
        found = (pc.min(each.those(shapes.__contains__)).as_py() for each in self._with(shapes.__contains__))
        return min(filter(None, found), default="")

    def _with(self, test: Callable[[str], object]) -> Iterator[Shaped]:
        return self.shaped() if self.alike(test) else iter(())

    def likeliest_marks(self) -> set[str]:
        """Those under which the most different cells are numbers."""
        only = {mark: self.alike(_only_under(mark)) for mark in (POINT, COMMA)}
        votes = {mark: each.count for mark, each in only.items() if each}
        if not votes:
            return set(only) if self.alike(lambda shape: marks_of({shape})) else set()
        if len(votes) > 1:
            enough, seen = min(votes.values()), {mark: set[str]() for mark in votes}
            for shaped in self.shaped():
                for mark in (mark for mark, cells in seen.items() if len(cells) <= enough):
                    seen[mark].update(shaped.those(_only_under(mark)).to_pylist())
            votes = {mark: len(cells) for mark, cells in seen.items()}
        return {mark for mark, count in votes.items() if count == max(votes.values())}

    def kind(self, mark: str) -> str:
        if mark not in self._kinds:
            kind = kind_of(self.filled, mark)
            if kind != TEXT and self.alike(lambda s: "e" in s.lower() or abs(number_in(s, mark)) >= _SURELY_SMALL):
                kind = kind_of(self.filled | self.extremes(mark), mark)
            self._kinds[mark] = kind
        return self._kinds[mark]

    def extremes(self, mark: str) -> set[str]:
        """Cells among which are the largest, any at the very end of int64, and one with a fraction that is not 0."""
        found = set[str]()
        for shaped in self.shaped():
            sizes = np.where(shaped.where(lambda shape: shape[-1:].isalpha()), np.nan, np.abs(shaped.numbers(mark)))
            fractions = numpy_of(pc.match_substring_regex(shaped.cells, _TRUE_FRACTION[mark]), np.bool_)
            places = [np.nan_to_num(sizes).argmax(), fractions.argmax(), *np.flatnonzero(sizes == 2**63)]
            found.update(shaped.cells.take(arrow_of(np.array(places))).to_pylist())
        return filled(found)

    def losses(self, kind: str, mark: str) -> Iterator[str]:
        """An example of each way in which the cells lose something as numbers of this kind."""
        if kind == FLOAT:
            if tiny := self._vanishing(mark):
                yield f"{tiny} becomes 0"
            elif rounded := self._rounded(mark):
                yield "{} becomes {}".format(*rounded)
            # As versions or codes, 1.1 and 1.10 are two.
            if padded := self._padded():
                yield f"{padded.rstrip('0')} and {padded} become one number"
        if plus := self.least(lone_pluses(self.filled)):
            yield f"{plus} loses its plus"

    def _vanishing(self, mark: str) -> str:
        for shaped in self._with(_may_be_tiny):
            small = shaped.where(_may_be_tiny) & (np.abs(shaped.numbers(mark)) < 1e-44)
            for cell in shaped.cells.filter(arrow_of(small)).unique().to_pylist():
                if vanishes(cell, mark):
                    return str(cell)
        return ""

    def _rounded(self, mark: str) -> tuple[str, str] | None:
        def is_long(shape: str) -> bool:
            return "e" in shape.lower() or sum(map(str.isdigit, shape.lstrip("+-0.,"))) > _FLOAT_DIGITS

        for shaped in (Shaped(each.those(is_long)) for each in self._with(is_long)):
            numbers = shaped.numbers(mark)
            shown = arrow_of(numbers).cast(pa.float32(), safe=False).cast(pa.string())
            changed = numpy_of(shown, np.float64) != numbers
            if found := first_rounded(shaped.cells.filter(arrow_of(changed)).to_pylist(), mark):
                return found
        return None

    def _padded(self) -> str:
        """The first cell that is another with zeros after it."""
        # Where all have as many decimals, as most columns do, none can be.
        if len({len(re.split("[.,]", shape)[1]) for shape in self._alike if FRACTION.fullmatch(shape)}) < 2:
            return ""
        waiting = []
        for number, cells in enumerate(self._table.arrays(self._place), 1):
            cells = cells.filter(pc.ends_with(cells, "0"))
            waiting.append(cells.filter(pc.match_substring_regex(cells, "^[0-9]+[.,][0-9]*[1-9]0+$")).unique())
            if number == len(self._table) or sum(map(len, waiting)) > _SOUGHT_AT_ONCE:
                padded, waiting = pa.concat_arrays(waiting), []
                if len(padded) and len(met := padded.filter(self._holds(pc.ascii_rtrim(padded, "0")))):
                    return str(met[0].as_py())
        return ""

    def _holds(self, sought: pa.Array) -> pa.Array:
        """Whether each of these is among the cells."""
        found = []
        for start in range(0, len(parts := self._table.parts), 16):
            self._job.check()
            cells = pa.chunked_array([part.cells(self._place) for part in parts[start : start + 16]])
            found.append(cells.filter(pc.is_in(cells, sought)).unique())
        return pc.is_in(sought, pa.concat_arrays(found))


def _only_under(mark: str) -> Callable[[str], bool]:
    return lambda shape: marks_of({shape}) == {mark}


def _may_be_tiny(shape: str) -> bool:
    return "e-" in shape.lower() or len(shape) > 37
