"""Several labels to an image: parted within a cell, in a column each, or in a row each."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ...options import Form, Option
from ..source import Offer
from .lists import SEVERAL_NAME

ONE, LISTS, IN_COLUMNS, IN_ROWS = "no", "lists", "columns", "rows"
_MARKS = {"bars": r"\|", "semicolons": "[;；]", "commas": "[,，、]", "spaces": r"\s+"}
MULTI_LABEL = Option(
    "multi_label", "Several labels", "How an image's labels are told apart, or no if each row has one class",
    Form.CHOICE, None, (ONE, *reversed(_MARKS), LISTS, IN_COLUMNS, IN_ROWS), unset="Guessed",
    titles={
        ONE: "One class a row", "spaces": "Parted by spaces", "commas": "Parted by commas",
        "semicolons": "Parted by semicolons", "bars": "Parted by bars", LISTS: "A list in brackets",
        IN_COLUMNS: "A column of 0 and 1 for each class", IN_ROWS: "A row for each label",
    },
)  # fmt: skip
_LIST = re.compile(r"\[.*\]|\{.*\}|\(.*,.*\)", re.DOTALL)
_MEMBER = re.compile(r"""\s*(?:u?(['"])((?:\\.|(?!\1).)*)\1|([^,]+))""", re.DOTALL)
_WHOLE = re.compile(r"(-?[0-9]+)[.,]0+")
_FLAG = re.compile(r"(?P<yes>1([.,]0+)?|true|yes)|(0|-1)([.,]0+)?|false|no|", re.IGNORECASE)


def class_in(cell: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else unicodedata.normalize("NFC", cell)


def flag_in(cell: str) -> bool | None:
    """None for a cell that says neither yes nor no."""
    return bool(match["yes"]) if (match := _FLAG.fullmatch(cell)) else None


def members_of(cell: str) -> list[str]:
    """Of a list as Python, NumPy or JSON write it. Any other cell is its own only member."""
    if not _LIST.fullmatch(cell):
        return [cell] if cell else []
    inner = cell[1:-1] if re.search("[,'\"]", cell) else re.sub(r"(?<=\d)\s+(?=\d)", ",", cell[1:-1])
    members = (_unescaped(quoted) if quote else bare for quote, quoted, bare in _MEMBER.findall(inner))
    return [member for member in map(str.strip, members) if member]


def _unescaped(text: str) -> str:
    plain = re.sub(r"\\u([0-9a-fA-F]{4})|\\(.)", lambda m: chr(int(m[1], 16)) if m[1] else _letter(m[2]), text)
    # JSON writes a rare letter as two halves.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _letter(escaped: str) -> str:
    return {"n": "\n", "t": "\t"}.get(escaped, escaped)


def classes_in(cell: str, form: str) -> list[str]:
    parts = members_of(cell) if form == LISTS else re.split(_MARKS[form], cell) if form in _MARKS else [cell]
    return [class_in(part) for part in map(str.strip, parts) if part]


def parting(name: str, cells: Collection[str], chosen: str | None, warnings: list[str]) -> Callable[[str], list[str]]:
    """What gives the classes in a cell of this column."""
    if chosen:
        return partial(classes_in, form=chosen)
    distinct, doubted = sorted(set(cells) - {""}), None
    for form in (LISTS, *_MARKS) if not all(class_in(cell).lstrip("-").isdecimal() for cell in distinct) else ():
        parts = [classes_in(cell, form) for cell in distinct]
        if (verdict := _verdict(form, distinct, parts, bool(SEVERAL_NAME.fullmatch(name)))) is False:
            continue
        cell, example = max(zip(distinct, parts, strict=True), key=lambda pair: min(len(pair[1]), 2))
        if verdict:
            text = f"In {name}, {cell[:60]!r} was taken as the labels {' and '.join(example[:4])}."
            warnings.append(Offer(f"{text} If a cell is one class, give --multi-label {ONE}.", multi_label=ONE))
            return partial(classes_in, form=form)
        text = f"In {name}, {cell[:60]!r} was taken as one class. If it is several, give --multi-label {form}."
        doubted = doubted or Offer(text, multi_label=form)
    warnings += [doubted] if doubted else []
    return partial(classes_in, form=ONE)


def _verdict(form: str, cells: Sequence[str], parts: Sequence[list[str]], plural: bool) -> bool | None:
    """Whether these different cells hold several labels in that form. None where they may."""
    # A label comes once in a cell, unlike a digit of a house number or the 0 of a one-hot vector.
    repeating = 10 * sum(len(set(each)) < len(each) for each in parts) > len(parts)
    if form == LISTS:
        return bool(cells) and not repeating and all(map(_LIST.fullmatch, cells))
    several = [each for each in parts if len(each) > 1]
    if not several or repeating:
        return False
    cells_with = Counter(part for each in parts for part in set(each))
    joined, alone = {part for each in several for part in each}, {each[0] for each in parts if len(each) == 1}
    lengths = set(map(len, parts))
    recurring = sum(cells_with[part] > 1 for part in joined) / len(joined)
    composed = any(alone.issuperset(each) for each in several)
    reordered = len(set(map(frozenset, several))) < len(set(map(tuple, several)))
    if form == "spaces":
        return (
            (composed and 3 * len(joined & alone) >= 2 * len(joined))
            or (reordered and recurring >= 0.5)
            or (len(lengths) > 1 and all(map(str.isdecimal, cells_with)))
            or (len(lengths) > 3 and len(cells) > 2 * len(cells_with))
            or (None if composed or (plural and recurring) else False)
        )
    # ImageNet's "tench, Tinca tinca" is one class.
    like_prose = form == "commas" and any(", " in cell for cell in cells)
    return composed or reordered or ((plural or len(lengths) > 1) and (recurring >= 0.5 or not like_prose)) or None
