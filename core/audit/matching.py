"""Findings and tags as columns that a condition can use."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from ..catalog.catalog import Catalog
from ..catalog.query import Query, SideTable, blind_spots, select, tags_table, tidied, uses
from ..catalog.sql import literal
from ..review.tag_store import TagStore
from ..review.tags import Tags
from ..run.jobs import Job
from ..sample import Array
from .findings import CODES, Findings, Health, unknown_code
from .health import check_catalog
from .right_poses import without_right

_COMPARED_CODE = re.compile(r"""("?#?\bfindings?"?)\s*(?:==?|!=|<>|,)\s*'([^']*)'""", re.IGNORECASE)
_COMPARED_TAG = re.compile(r"""("?#?\btags"?)\s*,\s*'((?:[^']|'')*)'""", re.IGNORECASE)
_CODES = f"[{', '.join(literal(str(code)) for code in CODES)}]"
_COLUMNS = {
    "finding": f"{_CODES}[list_min(listed) + 1]",
    "findings": f"list_transform(list_sort(list_distinct(coalesce(listed, []))), lambda rank: {_CODES}[rank + 1])",
}


class Matches(NamedTuple):
    numbers: Array
    notes: Sequence[str]
    """What the condition could not see."""


def matching_in(catalog: Catalog, condition: str, job: Job) -> Matches:
    """The sound records that match, in ascending order. Runs the health check if the condition needs it."""
    query = Query(tidied(condition))
    health = without_right(check_catalog(catalog, job)) if uses(catalog, query, *_COLUMNS, "unusual") else None
    if not uses(catalog, query, "tags", "marked"):
        return matching(catalog, query, job, health)
    found = TagStore(catalog.dataset).read()
    numbers, notes = matching(catalog, query, job, health, found.tags)
    unused = [
        f"No record has the tag {name!r}." + (f" The tags are {', '.join(found.tags)}." if found.tags else "")
        for column, text in _COMPARED_TAG.findall(query.condition)
        if (name := text.replace("''", "'")) not in found.tags and uses(catalog, Query(column), "tags")
    ]
    return Matches(numbers, [*filter(None, [found.note()]), *unused, *notes])


def matching(
    catalog: Catalog, query: Query, job: Job, health: Health | None = None, tags: Tags | None = None
) -> Matches:
    """In the query's order."""
    for name, code in _COMPARED_CODE.findall(query.condition):
        if code not in CODES and uses(catalog, Query(name), *_COLUMNS):
            raise unknown_code(code)
    findings, poses = (health.findings, health.poses) if health else (Findings(), None)
    scores = {"record": poses.records, "value": poses.unusual} if poses else {"record": [-1], "value": [0.0]}
    found = SideTable(pa.table({"record": findings.numbers, "value": findings.ranks}), _COLUMNS)
    numbers = select(
        catalog, query, job, [found, SideTable(pa.table(scores), {"unusual": "listed[1]"}), tags_table(tags or Tags())]
    )
    return Matches(numbers, blind_spots(catalog, query.condition, job))
