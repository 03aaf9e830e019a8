"""DuckDB takes NaN for the greatest number, so `x > 5` would select it. Here it has no order, like a missing value."""

from __future__ import annotations

import json
from typing import Any

import duckdb

from .sql import Connection

_ORDERINGS = ("COMPARE_GREATERTHAN", "COMPARE_LESSTHAN", "COMPARE_BETWEEN", "COMPARE_NOT_BETWEEN")
_OPERANDS = {"COMPARISON": ("left", "right"), "BETWEEN": ("input", "upper")}
_IS_NAN = "(typeof({0}) IN ('FLOAT', 'DOUBLE') AND isnan(try_cast({0} AS DOUBLE)))"
_GUARD = f"CASE WHEN {_IS_NAN.format('a')} OR {_IS_NAN.format('b')} THEN NULL ELSE comparison END"


def without_nan_order(database: Connection, condition: duckdb.Expression) -> duckdb.Expression:
    """It works on the parsed condition, so it also reaches comparisons inside functions and lambdas."""
    parse = "SELECT json_serialize_sql('SELECT ' || $1::VARCHAR), json_serialize_sql('SELECT ' || $2::VARCHAR)"
    [(parsed, guard)] = database.execute(parse, [str(condition), _GUARD]).fetchall()
    if not any(name in parsed for name in _ORDERINGS):
        return condition

    def guarded(node: dict[str, Any]) -> Any:
        if node.get("class") not in _OPERANDS or not node["type"].startswith(_ORDERINGS):
            return node
        a, b = _OPERANDS[node["class"]]
        parts = {"a": node[a], "b": node[b], "comparison": node}
        filled = json.loads(guard, object_hook=lambda each: parts.get(each.get("column_names", [""])[0], each))
        return filled["statements"][0]["node"]["select_list"][0]

    tree = json.dumps(json.loads(parsed, object_hook=guarded))
    [(query,)] = database.execute("SELECT json_deserialize_sql(?::JSON)", [tree]).fetchall()
    return duckdb.SQLExpression(query.removeprefix("SELECT "))
