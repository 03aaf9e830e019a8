"""Records that a parser fails on or finds nothing in, and those whose keys, types or lengths differ from most."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.features import Stored
from ...catalog.sql import Connection, aggregates, each_row, matches, one_row
from ...records.example import Kind
from ...schema.guess import names
from ...schema.spec import Role
from ...storage.files import counted
from ..findings import Code, Finding

_MODES_AT_ONCE = 12
"""Each takes a few megabytes, however few the rows."""
_RARE_SHARE = 0.05
_FEWEST = 10
_KEYS_SHOWN = 4


def _examples(catalog: Catalog, database: Connection) -> int:
    """How many there are. Among other messages, one that happens to parse as an Example means nothing."""
    (foreign,) = one_row(database, "SELECT count(*) FROM rows WHERE is_foreign")
    return 0 if 2 * foreign > catalog.records else int(catalog.records - foreign)


def unparsable(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    if catalog.has("refusal") and _examples(catalog, database):
        for number, cause, key in each_row(
            database, "SELECT record, refusal, refused_key FROM rows WHERE refusal > ''"
        ):
            yield Finding(Code.UNPARSABLE, cause, number, key)


def empty_records(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    query = "SELECT file, count(*) FROM rows GROUP BY file HAVING NOT bool_or(has_values OR is_foreign)"
    for file, count in each_row(database, f"{query} ORDER BY file"):
        message = f"no record holds any value, and the file has {counted(count, 'record')}"
        yield Finding(Code.EMPTY_RECORDS, message, file=catalog.dataset.shards[file].file.path)


def odd_lengths(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """Lists that describe objects are left to other checks, and so are records with an unusual number of objects."""
    specs = (each for each in catalog.schema.specs if each.role in (Role.BOXES, Role.JOINTS) or each.instances)
    taken = {key for each in specs for key in each.all_keys}
    taken |= {key for key in catalog.features if catalog.has("boxes") and names.says(key, names.OF_OBJECTS)}
    columns = [each.usual for each in catalog.features.values() if each.key not in taken and each.usual.longest]
    among = "true"
    for objects in filter(catalog.has, ("boxes", "people")):
        (usual,) = one_row(database, f"SELECT mode(coalesce({objects}, 0)) FROM rows")
        among += f" AND coalesce({objects}, 0) = {usual or 0}"
    varies = aggregates(database, ["min({}) < max({})".format(*_shortest_and_longest(each)) for each in columns])
    columns = [each for each, differs in zip(columns, varies, strict=True) if differs]
    ends = list(map(_shortest_and_longest, columns))
    modes = aggregates(database, [f"mode({high})" for _, high in ends], _MODES_AT_ONCE)
    odd = [f"({low} != {mode} OR {high} != {mode})" for (low, high), mode in zip(ends, modes, strict=True)]
    counts = aggregates(database, [f"count(*) FILTER ({each})" for each in odd])
    rare = [
        place
        for place, (stored, count) in enumerate(zip(columns, counts, strict=True))
        if modes[place] and (count <= _RARE_SHARE * stored.records or (count == 1 and stored.records >= _FEWEST))
    ]
    lengths = [f"if({ends[place][0]} = {modes[place]}, {ends[place][1]}, {ends[place][0]})" for place in rare]
    for number, found in matches(database, [f"{among} AND {odd[place]}" for place in rare], lengths):
        causes = [
            f"{columns[place].key!r} has {counted(length, 'value')}{' in a step' if columns[place].sequence else ''}"
            f" here, and {modes[place]:,} in {columns[place].records - counts[place]:,} records"
            for place, length in ((rare[index], length) for index, length in found)
        ]
        yield Finding(Code.ODD_LENGTH, listed(causes), number, columns[rare[found[0][0]]].key)


def _shortest_and_longest(stored: Stored) -> tuple[str, str]:
    """The number of steps may vary, so in a feature list it is the steps that are measured."""
    if not stored.sequence:
        return stored.column("length"), stored.column("length")
    low, high = (f"if({stored.column('steps')} > 0, {stored.column(end)}, NULL)" for end in ("step_min", "step_max"))
    return low, high


def mixed_schema(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    if not (examples := _examples(catalog, database)):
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
