"""What a column of text cells holds: whole numbers, other numbers or text. No digit is lost unannounced."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Set
from decimal import Decimal

import numpy as np

from ..options import Form, Option

INT64, FLOAT, TEXT = "int64", "float", "text"
POINT, COMMA = "point", "comma"
DECIMAL = Option(
    "decimal", "Decimal mark", "Settles what numbers such as 1,234 mean", Form.CHOICE, "auto", ("auto", POINT, COMMA),
    titles={"auto": "Guessed", POINT: "Point", COMMA: "Comma"},
)  # fmt: skip
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "-nan", "<na>", "null", "none", "nil", "\\n", "?", "-", "–", "—", "."}
_BLANKS |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_SPACES = " '’\xa0\u202f\u2009"
# Chinese and Japanese keyboards type digits and signs at full width.
_WIDE = dict(zip("０１２３４５６７８９．－−", "0123456789.--", strict=True))
_FORMS = {
    mark: re.compile(
        rf"[-+−－]?(?:(?:[0-9０-９]+|[1-9][0-9]{{0,2}}(?:[{group}{_SPACES}][0-9]{{3}})+)(?:[{dot}][0-9０-９]*)?"
        rf"|[{dot}][0-9]+)"
        r"(?:e[-+]?[0-9]{1,3})?|[-+]?inf(?:inity)?",
        re.IGNORECASE,
    )
    for mark, dot, group in ((POINT, ".．", ","), (COMMA, ",", "."))
}
MINUSES = "-−－"
_LETTERS = "".join(sorted({*"0123456789+.,e", *_SPACES, *_WIDE})) + "-"
SPECIAL = "|".join([f"[{_LETTERS}]+", "[-+]?inf(inity)?", *map(re.escape, sorted(_BLANKS)), r"\+[^!-/:-~]*"])
"""For Arrow, in any letter case: the cells that may be more than text. The exact forms would take longer to compile."""
PLAIN = {
    POINT: str.maketrans({**_WIDE, **dict.fromkeys(f",{_SPACES}", "")}),
    COMMA: str.maketrans({**_WIDE, ",": ".", **dict.fromkeys(f".{_SPACES}", "")}),
}
# 007, a telephone number, or a hash that happens to look like 12e345.
_CODE = re.compile(r"[-+]?[0０][0-9０-９]|\+[0-9 ]{8,}$|[0-9]{2,}[eE][0-9]+$")
_TELEPHONE = re.compile(r"\+[0-9 ]{6,}")
_TINY = re.compile(r"[eE]-|0{37}")
FRACTION = re.compile(r"[0-9]+[.,][0-9]+")
_WHOLE = re.compile(r"[-+]?[0-9]+")
LARGEST = float(np.finfo(np.float32).max)
_EXACT = 2**24


def is_blank(cell: str) -> bool:
    """In a column of numbers. Among text, NA may be Namibia."""
    return cell.lower() in _BLANKS


def is_number(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in _FORMS.values())


def filled(cells: Iterable[str]) -> set[str]:
    return {cell for cell in set(cells) if not is_blank(cell)}


def marks_of(cells: Set[str]) -> set[str]:
    """The decimal marks under which all these are numbers."""
    return {mark for mark, form in _FORMS.items() if all(map(form.fullmatch, cells))}


def is_ambiguous(cell: str) -> bool:
    return ("," in cell or "." in cell) and len(marks_of({cell})) == 2


def codes_in(cells: Set[str]) -> set[str]:
    """Those that look like numbers, but are told apart by how they are written."""
    return {*filter(_CODE.match, cells), *filter(_TELEPHONE.fullmatch, lone_pluses(cells))}


def lone_pluses(cells: Set[str]) -> list[str]:
    """Whole numbers with a plus, unless a minus among the others shows that it is only a sign."""
    signed = [cell for cell in cells if cell[0] in f"+{MINUSES}"]
    if any(cell[0] != "+" for cell in signed):
        return []
    return [cell for cell in signed if cell[1:].replace(" ", "").isdecimal()]


def kind_of(cells: Set[str], mark: str) -> str:
    if not cells or not all(map(_FORMS[mark].fullmatch, cells)) or codes_in(cells):
        return TEXT
    plain = [cell.translate(PLAIN[mark]) for cell in cells]
    if all(map(_WHOLE.fullmatch, plain)):
        return INT64 if all(len(each) < 21 and -(2**63) <= int(each) < 2**63 for each in plain) else TEXT
    largest = max((abs(float(each)) for each in plain if not each[-1].isalpha()), default=0)
    # pandas writes whole numbers as 12345678901.0 once a column has a gap.
    if largest > _EXACT and all(re.fullmatch(r"[-+]?[0-9]{1,18}(\.0*)?", each) for each in plain):
        return INT64
    return FLOAT if largest <= LARGEST else TEXT


def number_in(cell: str, mark: str) -> float:
    """NaN when there is none."""
    return float(cell.translate(PLAIN[mark])) if _FORMS[mark].fullmatch(cell) else math.nan


def value_in(cell: str, kind: str, mark: str) -> str | int | float | None:
    """None for a missing one. Raises ValueError with the end of a sentence."""
    if kind == TEXT:
        return cell or None
    if cell.isascii() and cell.isdigit() and len(cell) < 19:
        return int(cell) if kind == INT64 else float(cell)
    if is_blank(cell):
        return None
    if not _FORMS[mark].fullmatch(cell):
        raise ValueError("is not a number")
    plain = cell.translate(PLAIN[mark])
    if kind == FLOAT:
        if abs(float(plain)) > LARGEST and "inf" not in plain.lower():
            raise ValueError("is too large for float32")
        return float(plain)
    exact = Decimal(plain)
    if not -(2**63) <= exact < 2**63 or exact != int(exact):
        raise ValueError("is not a whole number that fits int64")
    return int(exact)


def vanishes(cell: str, mark: str) -> bool:
    number = number_in(cell, mark)
    return abs(number) < 1 and np.float32(number) == 0 and Decimal(cell.translate(PLAIN[mark])) != 0


def first_rounded(cells: Iterable[str], mark: str) -> tuple[str, str] | None:
    """A cell whose digits float32 cannot hold, and what it becomes."""
    for cell in cells:
        if (len(cell) > 7 or _TINY.search(cell)) and abs(number := number_in(cell, mark)) <= LARGEST:
            stored = str(np.float32(number))
            if float(stored) != number:
                return cell, stored
    return None
