"""Conditions in SQL for people who point and click."""

from __future__ import annotations

import math
import re

from ..errors import StudioError
from ..records.example import Kind
from .catalog import Catalog
from .sql import literal, typed

_SIGNS = {"=": "=", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
OPERATORS = (*_SIGNS, "contains", "missing")
JOINT_STATES = ("visible", "hidden", "unlabelled")
_DERIVED_TEXT = ("shard", "split", "format", "class", "classes", *JOINT_STATES, "finding", "findings", "marked")
_DERIVED_LISTS = ("labels", "classes", "box_sizes", *JOINT_STATES, "findings")


def any_fits(name: str, is_list: bool, *tests: str) -> str:
    """The column's value, or any one in its list, passes all the tests, each of which is like `> 3`."""
    passes = " AND ".join(f"{'x' if is_list else typed(name)} {test}" for test in tests)
    return f"len(list_filter({typed(name)}, lambda x: {passes})) > 0" if is_list else passes


def comparison(catalog: Catalog, name: str, operator: str, value: str) -> str:
    """`value` is as it was typed, without quotes."""
    feature = next((each for each in catalog.features.values() if each.name == name), None)
    is_list = feature.is_list if feature else name.lstrip("#") in _DERIVED_LISTS
    is_text = feature.usual.kind is Kind.BYTES if feature else name.lstrip("#") in _DERIVED_TEXT
    if operator == "missing":
        return f"coalesce(len({typed(name)}), 0) = 0" if is_list else f"{typed(name)} IS NULL"
    if operator == "contains" and (is_text or not is_list):
        pattern = "%" + re.sub(r"[%_!]", r"!\g<0>", value) + "%"
        return any_fits(name, is_list, f"::VARCHAR ILIKE {literal(pattern)} ESCAPE '!'")
    operand = literal(value) if is_text else _number(value, name)
    return any_fits(name, is_list, f"{_SIGNS.get(operator, '=')} {operand}")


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
