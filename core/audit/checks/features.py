"""Records whose keys or types differ from those of most."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.sql import Connection, aggregates, each_row, matches, one_row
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
    uneven = [each for each in catalog.features.values() if each.records < examples]
    among = _among_objects(catalog, database, uneven)
    oddities = [
        oddity
        for key, feature in catalog.features.items()
        for oddity in _oddities(feature, *among.get(key, ("NOT is_foreign", feature.records, examples)))
    ]
    for number, found in matches(database, [condition for condition, _, _ in oddities]):
        causes = [oddities[place][2] for (place,) in found]
        yield Finding(Code.MIXED_SCHEMA, listed(causes), number, oddities[found[0][0]][1])


def listed(causes: Sequence[str]) -> str:
    more = [f"and {len(causes) - _KEYS_SHOWN} more"] if len(causes) > _KEYS_SHOWN else []
    return "; ".join([*causes[:_KEYS_SHOWN], *more])


def _oddities(feature: FeatureColumn, among: str, present: int, total: int) -> Iterator[tuple[str, str, str]]:
    """A condition, a key and a message for each way in which a record can be the odd one out."""
    key, length = feature.key, feature.any_kind("length")
    for stored in feature.variants[1:]:
        if stored.kind is not Kind.NONE:
            usual = feature.usual
            message = f"{key!r} is {stored.type_name} here, and {usual.type_name} in {usual.records:,} records"
            yield f"{stored.column('length')} IS NOT NULL", key, message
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


def _among_objects(
    catalog: Catalog, database: Connection, features: Sequence[FeatureColumn]
) -> dict[str, tuple[str, int, int]]:
    """An image with no objects need not have the keys that describe them.

    For each of those keys: SQL for the records with objects, how many of them have it, and how many there are.
    """
    if not (counts := [f"coalesce({column}, 0)" for column in ("boxes", "people") if catalog.has(column)]):
        return {}
    objects = f"({' + '.join(counts)} > 0)"
    whole = {key for each in catalog.schema.specs if each.role in (Role.IMAGE, Role.NAME) for key in each.all_keys}
    lengths = {each.key: each.any_kind("length") for each in features if each.key not in whole}
    both = [f"[count({n}) FILTER ({objects}), count(*) FILTER ({n} > 0 AND NOT {objects})]" for n in lengths.values()]
    total, *found = aggregates(database, [f"count(*) FILTER ({objects})", *both])
    return {key: (objects, present, total) for key, (present, strays) in zip(lengths, found, strict=True) if not strays}
