"""Which records match a condition in SQL."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from ..errors import StudioError
from ..records.example import Kind
from ..review.tags import MARKED, NO_RECORDS, Tags
from ..run.jobs import Job
from ..sample import Array
from ..storage.files import counted, format_bytes
from ..storage.text import STRAIGHT_QUOTES
from .catalog import Catalog, FeatureColumn
from .features import MAX_TEXT_BYTES
from .nan_order import without_nan_order
from .sql import Connection, aggregates, literal, quoted, typed, words_of

_EXAMPLE = """A condition looks like: label = 3 AND "image/width" > 500"""


@dataclass(frozen=True)
class Query:
    condition: str = ""
    sort: str = ""
    """The name of a column."""
    descending: bool = False


@dataclass(frozen=True)
class SideTable:
    """Values about records that come from outside the scan, such as findings."""

    rows: pa.Table
    """`record` and `value`, in any number of rows for a record."""
    columns: Mapping[str, str]
    """SQL for each column that it adds. `listed` is a record's values, or NULL when it has none."""


def tags_table(tags: Tags) -> SideTable:
    records = np.concatenate([NO_RECORDS, *(tags[name] for name in tags)])
    places = np.repeat(np.arange(len(tags)), [len(tags[name]) for name in tags])
    names = f"[{', '.join(map(literal, tags))}]::VARCHAR[]"
    listed = f"list_transform(list_sort(coalesce(listed, [])), lambda place: ({names})[place + 1])"
    columns = {"tags": listed, "marked": f"list_contains({listed}, {literal(MARKED)})"}
    return SideTable(pa.table({"record": records, "value": places}), columns)


def tidied(condition: str) -> str:
    """As it is pasted from a query or a document: after WHERE, before a semicolon, or with curly quotes."""
    if not re.search("['\"]", condition):
        condition = condition.translate(STRAIGHT_QUOTES)
    return re.sub(r"(?i)\A\s*where\b", "", condition).strip().rstrip(";")


def uses(catalog: Catalog, query: Query, *derived: str) -> bool:
    words = words_of(query.condition) | {query.sort.lower()}
    return any(words & {f"#{name}", catalog.derived(name)} for name in derived)


def select(catalog: Catalog, query: Query, job: Job, tables: Sequence[SideTable] = ()) -> Array:
    """Record numbers in the query's order."""
    with catalog.connect(job) as database:
        source = _joined(database, catalog, query, tables)
        words = words_of(query.condition) | {query.sort.lower(), "#record"}
        columns = [f"{sql} AS {quoted(name)}" for name, sql in catalog.columns.items() if name.lower() in words]
        rows = database.sql(f"SELECT {', '.join(columns)} FROM {source}")
        order = f"{quoted(query.sort)} {'DESC' if query.descending else 'ASC'} NULLS LAST, " if query.sort else ""
        try:
            if query.condition.strip():
                # Parsed on its own, so that it cannot be anything more than one expression.
                rows = rows.filter(without_nan_order(database, duckdb.SQLExpression(query.condition)))
            numbers = rows.order(f'{order}"#record"').project('"#record"').fetchnumpy()["#record"]
        except duckdb.Error as error:
            job.check()
            raise _explain(error, catalog, query) from error
    return np.asarray(numbers, np.int64)


def blind_spots(catalog: Catalog, condition: str, job: Job) -> list[str]:
    """A sentence for each kind of value that the condition asks about and cannot see, with how many have it."""
    words = words_of(condition)
    by_order = "isnan" not in words and ("between" in words or bool({*"<>"} & {*condition}))
    spots = [
        (feature.name, *spot)
        for feature in catalog.features.values()
        if words & {feature.name.lower() + end for end in ("", "#min", "#max", "#mean")}
        for spot in _unseen(feature, feature.name.lower() in words, by_order)
    ]
    if not spots:
        return []
    with catalog.connect(job) as database:
        counts = aggregates(database, [f"count(*) FILTER ({test})" for _, test, _ in spots])
    return [
        f"The condition cannot see {typed(name)} in {counted(count, 'record')}, where it {why}."
        for (name, _, why), count in zip(spots, counts, strict=True)
        if count
    ]


def _unseen(feature: FeatureColumn, by_value: bool, by_order: bool) -> Iterator[tuple[str, str]]:
    usual = feature.usual
    for other in feature.variants[1:]:
        yield f"{other.column('length')} > 0", f"is {other.type_name} and not {usual.type_name}"
    if by_value and feature.has_values:
        values = usual.column("values")
        if usual.kind is Kind.BYTES:
            why = f"is longer than {format_bytes(MAX_TEXT_BYTES)} or is not text"
            yield f"coalesce(list_count({values}), 0) < {usual.column('length')}", why
        elif usual.kind is Kind.FLOAT and by_order:
            yield f"list_contains({values}, 'NaN'::FLOAT)", "is NaN, which is neither less nor greater than a number"


def _joined(database: Connection, catalog: Catalog, query: Query, tables: Sequence[SideTable]) -> str:
    source = "rows"
    for number, table in enumerate(each for each in tables if uses(catalog, query, *each.columns)):
        database.register(f"side{number}", table.rows)
        columns = ", ".join(f"{sql} AS {name}" for name, sql in table.columns.items())
        grouped = f"SELECT record, list(value) AS listed FROM side{number} GROUP BY record"
        source = f"(SELECT own.*, {columns} FROM {source} AS own LEFT JOIN ({grouped}) USING (record))"
    return source


def _explain(error: duckdb.Error, catalog: Catalog, query: Query) -> StudioError:
    cause = re.sub(r"^[\w ]+ Error: ", "", str(error).splitlines()[0]).rstrip("!.")
    if unknown := re.search(r'Referenced (?:column|table) "?(.+?)"? (?:was )?not found', cause):
        return _unknown_name(unknown[1], catalog, query.condition)
    advice = _EXAMPLE
    bare = _without_quoted(query.condition)
    unquoted = [
        each for each in catalog.columns if typed(each) != each and re.search(rf"\b{re.escape(each)}(?![\w/#])", bare)
    ]
    if isinstance(error, duckdb.ParserException) and unquoted:
        advice = f"Put the whole name in double quotes: {quoted(max(unquoted, key=len))}."
    elif "&&" in bare or "||" in bare:
        advice = "Join conditions with AND and OR."
    elif "expression" in cause and re.search(r"(?i),|\b(order|limit)\b", bare):
        cause, advice = "it is more than one condition", "Leave out ORDER BY and LIMIT, and write 0.5 for 0,5."
    elif "[]" in cause:
        advice = "That column is a list: use list_contains(name, 3), len(name), list_max(name) or name[1]."
    elif isinstance(error, duckdb.ConversionException) or "VARCHAR" in cause:
        advice = "Compare text with text in 'single quotes', and numbers with numbers. Names take \"double quotes\"."
    return StudioError(f"the condition cannot be used: {cause}", advice=advice)


def _without_quoted(condition: str) -> str:
    return re.sub(r"""'[^']*'|"[^"]*\"""", "", condition)


def _unknown_name(name: str, catalog: Catalog, condition: str) -> StudioError:
    bare = _without_quoted(condition)
    unquoted = [each for each in catalog.columns if name in each and each in bare and typed(each) != each]
    for feature in catalog.features.values():
        if feature.name.lower() == name.lower() and not unquoted:
            others = ", ".join(map(typed, feature.expressions()))
            return StudioError(f"the values of {typed(name)} are not kept for filtering", advice=f"Use {others}.")
    if unquoted:
        advice = f"Put the whole name in double quotes: {quoted(max(unquoted, key=len))}."
    else:
        known = [each for each in catalog.columns if "#" not in each or "#" in name]
        close = [each for each in known if name.lower() in each.lower()] or difflib.get_close_matches(name, known)
        advice = f"Did you mean {' or '.join(map(typed, close[:3]))}?" if close else ""
        if re.search(rf"""(=|<>|(?i:like))\s*"?{re.escape(name)}""", condition):
            advice = f"Text goes in single quotes: {literal(name)}."
        if name.lower() in ("nan", "none"):
            advice = "Use isnan(name) for NaN, and name IS NULL for a missing value."
        names = [typed(each) for each in catalog.plain_names() if "#" not in each[1:]]
        advice = advice or f"The columns are {', '.join(names[:20])}{', …' * (len(names) > 20)}."
    return StudioError(f"there is no column called {typed(name)}", advice=advice)
