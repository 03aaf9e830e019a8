"""From the few words that people type to a condition in SQL."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ..errors import StudioError
from ..records.example import Kind
from .catalog import Catalog, FeatureColumn
from .conditions import JOINT_STATES, any_fits
from .sql import literal, typed, words_of

_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SIMPLE = re.compile(r"(.+?)\s*(<=|>=|!=|<>|==|[=<>≠≤≥:])\s*(.+)", re.DOTALL)
_NUMBER = r"-?[0-9]{1,19}(?:\.[0-9]{1,18})?"
_SPAN = re.compile(rf"({_NUMBER})\s*(?:-|–|\.\.|…)\s*({_NUMBER})")
_SQL_WORDS = {"and", "or", "not", "in", "is", "like", "ilike", "between", "glob", "similar"}
_TEXT_LISTS = ("classes", "object_classes", *JOINT_STATES, "findings", "tags")
_DERIVED_TEXT = ("shard", "split", "format", "marked", *_TEXT_LISTS)
_DERIVED_LISTS = ("labels", "box_sizes", *_TEXT_LISTS)
# In SQL the singular is the first of a list, but one who types `class = dog` means any.
_MEANT = {
    "class": "classes",
    "label": "labels",
    "object": "object_classes",
    "finding": "findings",
    "tag": "tags",
    "file": "shard",
}


class Reading(NamedTuple):
    condition: str
    sought: str | None = None
    """The value, when the text was taken for one to look for in every feature."""


def read_filter(catalog: Catalog, text: str) -> Reading:
    """The text is a feature's name, a comparison such as `class = dog`, SQL, or a value to look for."""
    bare = text.strip('"')
    if feature := _feature(catalog, bare):
        return Reading(f"{typed(feature.name + '#length')} > 0")
    if bare.lower() in ("marked", "#marked"):
        return Reading(typed(bare))
    simple = _SIMPLE.fullmatch(text)
    if simple and (name := column_meant(catalog, simple[1])):
        sign = _SIGNS.get(simple[2], simple[2])
        if condition := _comparison(catalog, name, sign, simple[3]):
            return Reading(condition)
        if simple[2] in "≠≤≥:":
            return Reading(f"{typed(name)} {sign.replace(':', '=')} {simple[3]}")
    if (value := _unquoted(text)) is not None:
        return _search(catalog, value)
    words = words_of(text)
    names_a_column = not words.isdisjoint(name.lower() for name in catalog.columns)
    if re.search(r"[=<>]|\w\(", text) or (names_a_column and (words & _SQL_WORDS or '"' in text)):
        return Reading(text)
    return _search(catalog, text)


def column_meant(catalog: Catalog, text: str) -> str | None:
    """A feature comes before a derived column."""
    word = text.strip('"').lower()
    if feature := _feature(catalog, word):
        return feature.name if feature.has_values else None
    if word in _MEANT and f"#{_MEANT[word]}" in catalog.columns:
        return catalog.derived(_MEANT[word])
    return next((name for name in catalog.columns if name.lower() == word), None)


def _feature(catalog: Catalog, name: str) -> FeatureColumn | None:
    return next((each for each in catalog.features.values() if each.name.lower() == name.lower()), None)


def _unquoted(text: str) -> str | None:
    """None unless all of it is in quotes."""
    quoted = re.fullmatch(r"""'((?:[^']|'')*)'|"([^"]*)\"""", text)
    return None if quoted is None else quoted[2] if quoted[1] is None else quoted[1].replace("''", "'")


def _value_of(text: str, is_text: bool, catalog: Catalog) -> str | None:
    """None for what is more than one value: a sum, another column, a further condition."""
    columns = {each.lower() for each in catalog.columns}
    if text.strip('"').lower() in columns:
        return None
    if (value := _unquoted(text)) is not None:
        return value
    if re.search(r"""['"=<>()\[\]]""", text) or words_of(text) & _SQL_WORDS:
        return None
    is_sum = words_of(text) & columns or re.search(r"[\w.]\s*[*/%+]|\s|(?<=\d)-|::", text)
    return None if is_sum and not is_text else text


def _comparison(catalog: Catalog, name: str, sign: str, text: str) -> str | None:
    """A colon asks for text that contains the value, or a number in a span. In a list, one value is enough."""
    column, feature = typed(name), _feature(catalog, name)
    is_list = feature.is_list if feature else name.lstrip("#") in _DERIVED_LISTS
    is_text = feature.usual.kind is Kind.BYTES if feature else name.lstrip("#") in _DERIVED_TEXT
    if text.lower() == "null" and sign in ("=", ":", "!="):
        missing = f"coalesce(len({column}), 0) = 0" if is_list else f"{column} IS NULL"
        return f"NOT ({missing})" if sign == "!=" else missing
    if sign == ":" and not is_text and (span := _SPAN.fullmatch(text)):
        return any_fits(column, is_list, f">= {span[1]}", f"<= {span[2]}")
    if (value := _value_of(text, is_text, catalog)) is None or name.lstrip("#") == "marked":
        return None
    if sign == ":" and is_text:
        return _contains(name, is_list, value)
    operand = literal(value) if is_text else _number(value, name)
    if is_list and sign in ("=", ":", "!="):
        held = f"list_contains({column}, {operand})"
        return f"NOT coalesce({held}, false)" if sign == "!=" else held
    return any_fits(column, is_list, f"{sign.replace(':', '=')} {operand}")


def _contains(name: str, is_list: bool, value: str) -> str:
    """A star stands for any characters."""
    pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", value).replace("*", "%") + "%"
    return any_fits(typed(name), is_list, f"ILIKE {literal(pattern)} ESCAPE '!'")


def _search(catalog: Catalog, value: str) -> Reading:
    """Any text that contains it, or any single number that equals it."""
    features = [each for each in catalog.features.values() if each.has_values]
    tests = [_contains(each.name, each.is_list, value) for each in features if each.usual.kind is Kind.BYTES]
    if catalog.has("classes"):
        tests.append(_contains(catalog.derived("classes"), True, value))
    if re.fullmatch(_NUMBER, value):
        numbers = (each for each in features if each.usual.kind in (Kind.INT64, Kind.FLOAT) and not each.is_list)
        tests += [f"{typed(each.name)} = {value}" for each in numbers]
    if not tests:
        advice = "Name a column, as in: bytes > 1000."
        raise StudioError(f"no feature holds text in which to look for {value!r}", advice=advice)
    return Reading(" OR ".join(tests), value)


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
