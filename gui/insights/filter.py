"""What the user has asked to see, as a value that any thread can work with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.audit.findings import CODES, Health
from ...core.review.tags import Tags
from ...core.run.jobs import Job
from ...core.sample import Array

if TYPE_CHECKING:
    from ...core.audit.matching import Matches
    from ...core.catalog.catalog import Catalog
    from ...core.catalog.query import Query

TYPED = "typed "
"""With the text after it, the source of a rule that was typed."""
UNTAGGED = ""
"""Among the values of TAGS."""
UNUSUAL = "#unusual"
FROM_CHECK = ("finding", "findings", "unusual")
"""The columns that the health check fills."""


class Facet(StrEnum):
    """Each is named after its column."""

    CLASSES = "classes"
    OBJECT_CLASSES = "object_classes"
    FINDINGS = "findings"
    TAGS = "tags"
    SPLITS = "split"
    FILES = "shard"


@dataclass(frozen=True)
class Rule:
    label: str
    condition: str = ""
    records: Array | None = field(default=None, compare=False)
    """For what no condition can say."""


@dataclass(frozen=True)
class Filter:
    """A record is on show when it meets every rule, and has one of the chosen values of each facet."""

    chosen: Mapping[Facet, tuple[str, ...]] = field(default_factory=dict)
    rules: Mapping[str, Rule] = field(default_factory=dict)
    """By where they come from. A chart, for one, has one rule at a time."""
    sort: str = ""
    """A feature's key, or # and the name of a derived column."""
    descending: bool = False

    def __bool__(self) -> bool:
        return bool(self.chosen or self.rules or self.sort)

    def choosing(self, facet: Facet, values: tuple[str, ...]) -> Filter:
        return replace(self, chosen={each: own for each, own in {**self.chosen, facet: values}.items() if own})

    def with_rule(self, source: str, rule: Rule | None) -> Filter:
        return replace(self, rules={each: own for each, own in {**self.rules, source: rule}.items() if own})

    def condition(self, catalog: Catalog) -> str:
        # Imported here, as below, so that the window does not wait for DuckDB.
        from ...core.catalog.sql import literal, typed

        conditions = []
        for facet, values in self.chosen.items():
            name = typed(catalog.derived(facet))
            if facet in (Facet.SPLITS, Facet.FILES):
                conditions.append(f"{name} IN ({', '.join(map(literal, values))})")
            else:
                tests = (f"list_contains({name}, {literal(each)})" if each else f"len({name}) = 0" for each in values)
                conditions.append(" OR ".join(tests))
        conditions += [rule.condition for rule in self.rules.values() if rule.condition]
        # A typed condition may end in a comment.
        bracketed = (f"({each}\n)" if "--" in each else f"({each})" for each in conditions)
        return conditions[0] if len(conditions) == 1 else " AND ".join(bracketed)

    def query(self, catalog: Catalog) -> Query:
        from ...core.catalog.query import Query

        sort = self.sort
        if (feature := catalog.features.get(sort)) is not None:
            sort = next(filter(catalog.columns.__contains__, (feature.name + end for end in ("", "#mean", "#bytes"))))
        return Query(self.condition(catalog), sort if sort in catalog.columns else "", self.descending)

    def uses(self, catalog: Catalog, *derived: str) -> bool:
        from ...core.catalog.query import uses

        return uses(catalog, self.query(catalog), *derived)

    def matches(self, catalog: Catalog, health: Health | None, tags: Tags, job: Job) -> Matches:
        from ...core.audit.matching import matching

        matches = matching(catalog, self.query(catalog), job, health, tags)
        for rule in self.rules.values():
            if rule.records is not None:
                matches = matches._replace(numbers=matches.numbers[np.isin(matches.numbers, rule.records)])
        return matches

    def to_json(self) -> dict[str, object]:
        rules = {source: [rule.label, rule.condition] for source, rule in self.rules.items() if rule.condition}
        chosen = {str(facet): list(values) for facet, values in self.chosen.items()}
        return {"chosen": chosen, "rules": rules, "sort": self.sort, "descending": self.descending}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Filter:
        """Raises ValueError, TypeError, KeyError or AttributeError for anything else."""
        chosen = {Facet(facet): tuple(map(str, values)) for facet, values in saved["chosen"].items() if values}
        if not set(chosen.get(Facet.FINDINGS, ())) <= set(CODES):
            raise ValueError("there is no such finding")
        rules = {source: Rule(str(label), str(sql)) for source, (label, sql) in saved["rules"].items()}
        return cls(chosen, rules, str(saved["sort"]), bool(saved["descending"]))
