"""Records whose keys or types differ from those of most."""

from __future__ import annotations

from collections.abc import Iterator

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.sql import Connection, each_row, one_row
from ...records.example import Kind
from ...schema.spec import Role
from ..findings import Code, Finding

_KEYS_SHOWN = 4


def mixed_schema(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    (foreign,) = one_row(database, "SELECT count(*) FROM rows WHERE is_foreign")
    examples = catalog.records - foreign
    if foreign > examples:  # Among other messages, one that happens to parse as an Example means nothing.
        return
    for (number,) in each_row(database, "SELECT record FROM rows WHERE is_foreign"):
        yield Finding(Code.MIXED_SCHEMA, "this record is not an Example, and most are", number)
    oddities = [
        each for feature in catalog.features.values() for each in _oddities(catalog, database, feature, examples)
    ]
    if not oddities:
        return
    cases = ", ".join(f"CASE WHEN {condition} THEN {index} END" for index, (condition, _, _) in enumerate(oddities))
    query = f"SELECT record, list_filter([{cases}], lambda x: x IS NOT NULL) AS found FROM rows WHERE NOT is_foreign"
    for number, found in each_row(database, f"SELECT * FROM ({query}) WHERE len(found) > 0"):
        causes = [oddities[index][2] for index in found[:_KEYS_SHOWN]]
        more = [f"and {len(found) - _KEYS_SHOWN} more"] * (len(found) > _KEYS_SHOWN)
        yield Finding(Code.MIXED_SCHEMA, "; ".join(causes + more), number, oddities[found[0]][1])


def _oddities(
    catalog: Catalog, database: Connection, feature: FeatureColumn, examples: int
) -> Iterator[tuple[str, str, str]]:
    """A condition, a key and a message for each way in which a record can be the odd one out."""
    key, length = feature.key, feature.any_kind("length")
    for stored in feature.variants[1:]:
        if stored.kind is not Kind.NONE:
            usual = feature.usual
            message = f"{key!r} is {stored.type_name} here, and {usual.type_name} in {usual.records:,} records"
            yield f"{stored.column('length')} IS NOT NULL", key, message
    if feature.records == examples:
        return
    among, present, total = "true", feature.records, examples
    if objects := _has_objects(catalog, key):
        counts = f"count({length}) FILTER ({objects}), count(*) FILTER ({objects})"
        with_key, with_objects, strays = one_row(
            database, f"SELECT {counts}, count(*) FILTER ({length} > 0 AND NOT {objects}) FROM rows"
        )
        if not strays:  # It describes objects, so an image that has none need not have it.
            among, present, total = objects, with_key, with_objects
    if present * 2 >= total > present:
        yield (
            f"{among} AND {length} IS NULL",
            key,
            f"{key!r} is missing here, and present in {present:,} of {total:,} records",
        )
    elif present < total:
        yield (
            f"{among} AND {length} IS NOT NULL",
            key,
            f"{key!r} is present here, and in only {present:,} of {total:,} records",
        )


def _has_objects(catalog: Catalog, key: str) -> str:
    """SQL for whether a record has boxes or people, unless the key is known to be about the whole picture."""
    specs = catalog.schema.specs
    if any(key in each.all_keys for each in specs if each.role in (Role.IMAGE, Role.NAME)):
        return ""
    counts = [f"coalesce({column}, 0)" for column in ("boxes", "people") if catalog.has(column)]
    return f"({' + '.join(counts)} > 0)" if counts else ""
