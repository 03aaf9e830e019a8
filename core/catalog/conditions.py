"""Conditions in SQL for people who point and click, or type a few words."""

from __future__ import annotations

import math
import re

from ..errors import StudioError
from ..records.example import Kind
from .catalog import Catalog, FeatureColumn
from .sql import literal, typed, words_of

_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SIMPLE = re.compile(r"(.+?)\s*(<=|>=|!=|<>|==|[=<>≠≤≥:])\s*(.+)", re.DOTALL)
_SQL_WORDS = {"and", "or", "not", "in", "is", "like", "ilike", "between", "glob", "similar"}
JOINT_STATES = ("visible", "hidden", "unlabelled")
_TEXT_LISTS = ("classes", "object_classes", *JOINT_STATES, "findings", "tags")
_DERIVED_TEXT = ("shard", "split", "format", "class", "finding", "marked", *_TEXT_LISTS)
_DERIVED_LISTS = ("labels", "box_sizes", *_TEXT_LISTS)


def any_fits(column: str, is_list: bool, *tests: str) -> str:
    """`column` is SQL. Its value, or any one in its list, passes all the tests, each of which is like `> 3`."""
    passes = " AND ".join(f"{'x' if is_list else column} {test}" for test in tests)
    return f"len(list_filter({column}, lambda x: {passes})) > 0" if is_list else passes


def condition_for(catalog: Catalog, text: str) -> str:
    """What was typed, as SQL. It is a feature's name, a comparison such as `class = dog`, SQL or a value to find."""
    names = {name.lower(): name for name in catalog.columns}
    if feature := _features(catalog).get(text.strip('"').lower()):
        return f"{typed(feature.name + '#length')} > 0"
    if text.strip('"').lower() in ("marked", "#marked"):
        return typed(text.strip('"'))
    if (simple := _SIMPLE.fullmatch(text)) and (name := names.get(simple[1].strip('"').lower())):
        if (value := _plain(simple[3])) is not None and (value != simple[3] or _is_value(value, name, catalog)):
            return _comparison(catalog, name, _SIGNS.get(simple[2], simple[2]), value)
        if simple[2] in "≠≤≥":
            return f"{typed(name)} {_SIGNS[simple[2]]} {simple[3]}"
    if (value := _plain(text)) not in (None, text):
        return _search(catalog, str(value))
    words = words_of(text)
    if re.search(r"[=<>]|\w\(", text) or (words & names.keys() and (words & _SQL_WORDS or '"' in text)):
        return text
    return _search(catalog, text)


def _features(catalog: Catalog) -> dict[str, FeatureColumn]:
    return {each.name.lower(): each for each in catalog.features.values()}


def _plain(text: str) -> str | None:
    """One value without its quotes, or None for what is more than that."""
    if re.fullmatch(r"'(?:[^']|'')*'", text):
        return text[1:-1].replace("''", "'")
    return None if re.search(r"""['"=<>()\[\]]""", text) or words_of(text) & _SQL_WORDS else text


def _is_value(text: str, name: str, catalog: Catalog) -> bool:
    """Otherwise it is a sum, or another column."""
    columns = {each.lower() for each in catalog.columns}
    if _kind_of(catalog, name)[1]:
        return text.lower() not in columns and name.lstrip("#") != "marked"
    return not (words_of(text) & columns or re.search(r"[\w.]\s*[*/%+]|\s|(?<=\d)-|::", text))


def _kind_of(catalog: Catalog, name: str) -> tuple[bool, bool]:
    """Whether the column holds lists, and whether it holds text."""
    if feature := _features(catalog).get(name.lower()):
        return feature.is_list, feature.usual.kind is Kind.BYTES
    return name.lstrip("#") in _DERIVED_LISTS, name.lstrip("#") in _DERIVED_TEXT


def _contains(name: str, is_list: bool, value: str) -> str:
    pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", value) + "%"
    return any_fits(typed(name), is_list, f"ILIKE {literal(pattern)} ESCAPE '!'")


def _comparison(catalog: Catalog, name: str, sign: str, value: str) -> str:
    """A colon asks for text that contains the value. In a list, one value that fits is enough."""
    is_list, is_text = _kind_of(catalog, name)
    if sign == ":" and is_text:
        return _contains(name, is_list, value)
    operand = literal(value) if is_text else _number(value, name)
    if is_list and sign in "=:":
        return f"list_contains({typed(name)}, {operand})"
    return any_fits(typed(name), is_list, f"{sign.replace(':', '=')} {operand}")


def _search(catalog: Catalog, value: str) -> str:
    """Any text that contains it, or any single number that equals it."""
    features = [each for each in catalog.features.values() if each.has_values]
    tests = [_contains(each.name, each.is_list, value) for each in features if each.usual.kind is Kind.BYTES]
    if catalog.has("classes"):
        tests.append(_contains(catalog.derived("classes"), True, value))
    if re.fullmatch(r"-?[0-9]{1,19}(\.[0-9]{1,18})?", value):
        numbers = (each for each in features if each.usual.kind in (Kind.INT64, Kind.FLOAT) and not each.is_list)
        tests += [f"{typed(each.name)} = {value}" for each in numbers]
    if not tests:
        advice = "Name a column, as in: bytes > 1000."
        raise StudioError(f"no feature holds text in which to look for {value!r}", advice=advice)
    return " OR ".join(tests)


def _number(text: str, name: str) -> str:
    """Left as a decimal, so that 0.1 equals the float32 nearest to it."""
    try:
        number: float = int(text)
    except ValueError:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise StudioError(f"{name} holds numbers, and {text!r} is not one.") from None
    return repr(number)
