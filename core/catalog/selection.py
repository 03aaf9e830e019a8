"""Which records match a condition in SQL, or have certain findings."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from ..errors import StudioError
from ..jobs import Job
from ..layouts.interpreter import Interpreter
from ..records.dataset import Dataset
from ..sample import Array
from .findings import CODES, Findings, unknown_code
from .health import check_health
from .scan import scan
from .spec import STRAIGHT_QUOTES
from .sql import Connection, literal, quoted, typed, words_of
from .table import Catalog

_EXAMPLE = """A condition looks like: label = 3 AND "image/width" > 500"""
_COMPARED_CODE = re.compile(r"""("?#?\bfindings?"?)\s*(?:==?|!=|<>|,)\s*'([^']*)'""", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    condition: str = ""
    sort: str = ""
    """The name of a column."""
    descending: bool = False


def matching_records(dataset: Dataset, interpreter: Interpreter, condition: str, job: Job) -> Array:
    """The ascending numbers of the sound records that match. Indexes, scans and checks as far as is needed."""
    return matching_in(scan(dataset, interpreter, job), condition, job)


def matching_in(catalog: Catalog, condition: str, job: Job) -> Array:
    findings, condition = None, tidied(condition)
    if uses(catalog, Query(condition), "finding", "findings"):
        findings = check_health(catalog.dataset, catalog.interpreter, job).findings
    return select(catalog, Query(condition), job, findings)


def tidied(condition: str) -> str:
    """As it is pasted from a query or a document: after WHERE, before a semicolon, or with curly quotes."""
    if not re.search("['\"]", condition):
        condition = condition.translate(STRAIGHT_QUOTES)
    return re.sub(r"(?i)\A\s*where\b", "", condition).strip().rstrip(";")


def uses(catalog: Catalog, query: Query, *derived: str) -> bool:
    words = words_of(query.condition) | {query.sort.lower()}
    return any(words & {f"#{name}", catalog.derived(name)} for name in derived)


def select(
    catalog: Catalog, query: Query, job: Job, findings: Findings | None = None, marked: Collection[int] = ()
) -> Array:
    """Record numbers in the query's order."""
    for name, code in _COMPARED_CODE.findall(query.condition):
        if code not in CODES and uses(catalog, Query(name), "finding", "findings"):
            raise unknown_code(code)
    with catalog.connect(job) as database:
        source = _joined(database, catalog, query, findings or Findings(), marked)
        words = words_of(query.condition) | {query.sort.lower(), "#record"}
        columns = [f"{sql} AS {quoted(name)}" for name, sql in catalog.columns.items() if name.lower() in words]
        rows = database.sql(f"SELECT {', '.join(columns)} FROM {source}")
        order = f"{quoted(query.sort)} {'DESC' if query.descending else 'ASC'} NULLS LAST, " if query.sort else ""
        try:
            if query.condition.strip():
                # Parsed on its own, so that it cannot be anything more than one expression.
                rows = rows.filter(duckdb.SQLExpression(query.condition))
            numbers = rows.order(f'{order}"#record"').project('"#record"').fetchnumpy()["#record"]
        except duckdb.Error as error:
            job.check()
            raise _explain(error, catalog, query) from error
    return np.asarray(numbers, np.int64)


def _joined(database: Connection, catalog: Catalog, query: Query, findings: Findings, marked: Collection[int]) -> str:
    source = "rows"
    if uses(catalog, query, "finding", "findings"):
        database.register("found", pa.table({"record": findings.numbers, "rank": findings.ranks}))
        codes = f"[{', '.join(literal(str(code)) for code in CODES)}]"
        source = f"""(
            SELECT rows.*, {codes}[gravest + 1] AS finding,
                list_transform(list_sort(coalesce(ranks, [])), lambda rank: {codes}[rank + 1]) AS findings
            FROM rows
            LEFT JOIN (SELECT record, min(rank) AS gravest, list(DISTINCT rank) AS ranks FROM found GROUP BY 1)
            USING (record))"""
    if uses(catalog, query, "marked"):
        database.register("marks", pa.table({"record": pa.array(marked, pa.int64())}))
        source = f"(SELECT *, record IN (SELECT record FROM marks) AS marked FROM {source})"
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
