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
from .findings import CODES, Findings
from .health import check_health
from .scan import scan
from .sql import Connection, literal, quoted, typed, words_of
from .table import Catalog

_EXAMPLE = """A condition looks like: label = 3 AND "image/width" > 500"""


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
    findings = None
    if uses(catalog, Query(condition), "finding", "findings"):
        findings = check_health(catalog.dataset, catalog.interpreter, job).findings
    return select(catalog, Query(condition), job, findings)


def records_with_findings(dataset: Dataset, interpreter: Interpreter, codes: Collection[str], job: Job) -> Array:
    """The ascending numbers of the records that have any of these codes. Runs the health check."""
    if unknown := sorted(set(codes) - set(CODES)):
        raise StudioError(f"there is no finding called {unknown[0]!r}", advice=f"The codes are {', '.join(CODES)}.")
    return check_health(dataset, interpreter, job).findings.records(codes)


def uses(catalog: Catalog, query: Query, *derived: str) -> bool:
    words = words_of(query.condition) | {query.sort.lower()}
    return any(words & {f"#{name}", catalog.derived(name)} for name in derived)


def select(
    catalog: Catalog, query: Query, job: Job, findings: Findings | None = None, marked: Collection[int] = ()
) -> Array:
    """Record numbers in the query's order."""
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
    if "[]" in cause:
        advice = "That column is a list: use list_contains(name, 3), len(name), list_max(name) or name[1]."
    elif isinstance(error, duckdb.ConversionException) or "VARCHAR" in cause:
        advice = "Compare text with text in 'single quotes', and numbers with numbers. Names take \"double quotes\"."
    return StudioError(f"the condition cannot be used: {cause}", advice=advice)


def _unknown_name(name: str, catalog: Catalog, condition: str) -> StudioError:
    bare = re.sub(r"""'[^']*'|"[^"]*\"""", "", condition)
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
        names = [typed(each) for each in catalog.plain_names() if "#" not in each[1:]]
        advice = advice or f"The columns are {', '.join(names[:20])}{', …' * (len(names) > 20)}."
    return StudioError(f"there is no column called {typed(name)}", advice=advice)
