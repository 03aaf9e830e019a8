"""Take from a table what is not its data: rows of units and totals, empty columns and guarding apostrophes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...options import Form, Option
from ...output.receipts import FORMULA, plain_cell
from ...run.jobs import Job
from ...storage.arrow import lengths_of
from ...storage.cell_arrays import Shaped
from ...storage.cells import is_number
from ...storage.odd_rows import is_totals_of, is_units, total_word
from .header import LOOKED_AT
from .table import Table

AS_DATA = Option(
    "as_data", "Take as data", "What is data, though it looks like a row of units, a row of totals, or apostrophes"
    " that guard text from spreadsheets", Form.CHOICE, None, ("units", "totals", "apostrophes", "all"), unset="Guessed",
    titles={"units": "A row of units", "totals": "A row of totals", "apostrophes": "Apostrophes", "all": "All three"},
)  # fmt: skip
_GUARDED = f"^'{FORMULA.pattern}"


def tidy(table: Table, options: Mapping[str, Any], job: Job) -> None:
    _drop_units_and_totals(table, options, job)
    if not _is_data("apostrophes", options):
        table.names = list(map(plain_cell, table.names))
    _name_columns(table)


def _is_data(what: str, options: Mapping[str, Any]) -> bool:
    return options[AS_DATA.name] in (what, "all")


def _drop_units_and_totals(table: Table, options: Mapping[str, Any], job: Job) -> None:
    """Either would be written as a record, and would turn columns of numbers into text."""
    if table.count < 3:
        return

    def above(place: int) -> Iterator[list[str]]:
        for number, cells in enumerate(table.arrays(place), 1):
            job.check()
            yield (cells[:-1] if number == len(table) else cells).to_pylist()

    last = table.row(table.count - 1)
    if (word := total_word(last.cells)) and not _is_data("totals", options):
        if is_totals_of(last.cells, above):
            table.rejects.append(last.reject("it is a row of totals; if not, give --as-data totals", frames=0))
            table.drop_row(first=False)
        elif any(map(is_number, last.cells)):
            table.warnings.append(
                f"Line {last.line} starts with {word!r} but does not add up, so it was taken as data."
            )
    first, *below = table.rows_at(range(LOOKED_AT))
    if not _is_data("units", options) and is_units(first.cells, [row.cells for row in below]):
        table.rejects.append(first.reject("it is a row of units; if not, give --as-data units", frames=0))
        table.drop_row(first=True)


def drop_apostrophes(table: Table, options: Mapping[str, Any]) -> list[int]:
    """Those that our export puts before text that starts like a formula. Gives the columns that had some."""
    changed = []
    for place, name in enumerate(() if _is_data("apostrophes", options) else table.names):
        first, count = "", 0
        for cells in table.arrays(place):
            if len(guarded := _matching(cells.filter(pc.starts_with(cells, "'")), _GUARDED)):
                first, count = first or guarded[0].as_py(), count + len(guarded)
        if not count or not _are_guards(table, place, first):
            continue
        table.warnings.append(
            f"In {name}, cells such as {first[:30]} lost the ' that guards them from spreadsheets:"
            f" {count:,}. To keep it, give --as-data apostrophes."
        )
        table.change(
            place, lambda cells: pc.replace_substring_regex(cells, f"^'({FORMULA.pattern})", r"\1", max_replacements=1)
        )
        changed.append(place)
    return changed


def _are_guards(table: Table, place: int, first: str) -> bool:
    """An export guards every such cell. And where the others are in single quotes too, these only look guarded."""
    has_others, all_quoted = False, first.endswith("'")
    for cells in table.arrays(place):
        others = Shaped(cells).those(lambda shape: shape and not is_number(shape))
        others = others.filter(pc.invert(pc.match_substring_regex(others, _GUARDED)))
        if len(_matching(others, f"^{FORMULA.pattern}")):
            return False
        has_others |= len(others) > 0
        all_quoted &= len(_matching(others, "(?s)^'(.*')?$")) == len(others)
    return not (has_others and all_quoted)


def _matching(cells: pa.Array, pattern: str) -> pa.Array:
    return cells.filter(pc.match_substring_regex(cells, pattern))


def _name_columns(table: Table) -> None:
    """Spreadsheets leave empty columns behind, and people repeat names."""
    kept = [n for n, name in enumerate(table.names) if name or any(lengths_of(each).any() for each in table.arrays(n))]
    given, names = set(table.names), dict[str, None]()
    for number, place in enumerate(kept, 1):
        name = wanted = " ".join(table.names[place].split()) or f"column_{number}"
        copy = 1
        while name in names or (copy > 1 and name in given):
            name = f"{wanted}_{(copy := copy + 1)}"
        if copy > 1:
            table.warnings.append(f"Two columns are called {wanted}, so the later one became {name}.")
        names[name] = None
    table.arrange(kept, list(names))
