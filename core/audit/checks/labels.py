"""Class numbers and names that disagree, and records that are sorted by class."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa

from ...catalog.catalog import Catalog
from ...catalog.sql import Connection, each_row, one_row
from ...records.example import Kind
from ...records.split_names import is_training
from ...schema.spec import FeatureSpec, Part, Role, Units
from ..findings import Code, Finding

# Comparing every name with every other is for sets of classes that people type by hand.
_MAX_COMPARED = 300
_Class = tuple[int | None, str]


def label_conflicts(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    seen = set()
    for spec in catalog.schema.specs:
        if spec.role not in (Role.LABEL, Role.BOXES):
            continue
        is_label = spec.role is Role.LABEL
        id_key = spec.key if is_label else spec.parts.get(Part.CLASS_ID, "")
        name_key = spec.parts.get(Part.CLASS_NAME, id_key)
        ids, names = catalog.values(id_key, Kind.INT64), catalog.values(name_key, Kind.BYTES)
        if (ids, names) in seen:
            continue
        seen.add((ids, names))
        if names:
            yield from _names(database, ids, names, name_key)
        if ids and _reserves_zero(catalog, spec):
            message = "a box has class 0, which the Object Detection API keeps for the background"
            ends = catalog.values(spec.parts[Part.XMAX], Kind.FLOAT)
            # Lists that are padded to a fixed length have class 0 where there is no box.
            zeros = (
                f"list_filter({ids}, lambda id, i: id = 0 AND coalesce({f'{ends}[i] > 0' if ends else 'NULL'}, true))"
            )
            for (number,) in each_row(database, f"SELECT record FROM rows WHERE len({zeros}) > 0"):
                yield Finding(Code.LABEL_CONFLICT, message, number, id_key)


def classes_from_one(catalog: Catalog, database: Connection) -> Iterator[str]:
    """For boxes that is the rule. For whole pictures, people size the last layer by the number of classes."""
    for spec in catalog.schema.specs:
        if spec.role is Role.LABEL and 0 not in spec.class_names and (ids := catalog.values(spec.key, Kind.INT64)):
            query = f"SELECT min(id), max(id), count(DISTINCT id) FROM (SELECT unnest({ids}) AS id FROM rows)"
            low, high, count = one_row(database, query)
            if low == 1 and 1 < count == high:
                yield (
                    f"No record has class 0 in {spec.key!r}: its classes run from 1 to {high:,}, so a model needs "
                    f"{high + 1:,} outputs. With {high:,}, subtract 1 from each label."
                )


def _reserves_zero(catalog: Catalog, spec: FeatureSpec) -> bool:
    """Other ways of storing boxes count their classes from 0."""
    in_four_lists = spec.role is Role.BOXES and Part.YMIN in spec.parts and spec.units is Units.FRACTIONS
    feature = catalog.features.get(spec.key)
    return in_four_lists and not spec.guessed and feature is not None and not feature.usual.sequence


def _names(database: Connection, ids: str, names: str, key: str) -> Iterator[Finding]:
    numbers = f"unnest({ids})" if ids else "NULL::BIGINT"
    pairs = (
        f"SELECT record, {numbers} AS id, unnest({names}) AS name FROM rows WHERE len({ids or names}) = len({names})"
    )
    counted = each_row(
        database, f"SELECT id, name, count(*) FROM ({pairs}) WHERE name != '' GROUP BY ALL ORDER BY 3 DESC, min(record)"
    )
    wrong = _conflicts({(number, name): count for number, name, count in counted})
    if wrong:
        numbers_column = pa.array([number for number, _ in wrong], pa.int64())
        table = pa.table({"id": numbers_column, "name": [name for _, name in wrong], "message": list(wrong.values())})
        database.register("wrong", table)
        same = "pairs.id IS NOT DISTINCT FROM wrong.id AND pairs.name = wrong.name"
        query = f"SELECT record, min(message) FROM ({pairs}) AS pairs JOIN wrong ON {same} GROUP BY record"
        yield from (Finding(Code.LABEL_CONFLICT, message, number, key) for number, message in each_row(database, query))


def _conflicts(counts: dict[_Class, int]) -> dict[_Class, str]:
    """The commonest come first in `counts`, and are taken to be right."""
    wrong: dict[_Class, str] = {}
    name_of: dict[int, str] = {}
    spellings: dict[str, str] = {}
    totals = Counter[str]()
    for (_, name), count in counts.items():
        totals[name] += count
    for number, name in counts:
        if number is not None and (usual := name_of.setdefault(number, name)) != name:
            wrong[number, name] = (
                f"class {number} is called {name!r} here, and {usual!r} {counts[number, usual]:,} times"
            )
        elif (usual := spellings.setdefault(_plain(name), name)) != name or (usual := _misspelt(name, totals)):
            wrong[number, name] = f"the class name {name!r} is nearly the same as {usual!r}"
    return wrong


def _plain(name: str) -> str:
    """In a set of letters, a and A are two classes. So are HER2 and HER2-, and age 1-10 and age 11-0."""
    if sum(map(str.isalpha, name)) <= 2:
        return name.strip() or name
    return re.sub(r"(?<=[^\W\d_])[\s_-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d])", "", name.casefold().strip())


def _misspelt(name: str, totals: Counter[str]) -> str:
    """A long name that is rare, and a letter away from a common one. Names that differ in a number are meant to."""
    if len(totals) > _MAX_COMPARED or len(name) < 6 or re.search(r"\d", name):
        return ""
    common = [
        other for other, count in totals.items() if count >= 20 * totals[name] and abs(len(other) - len(name)) < 2
    ]
    return next(iter(difflib.get_close_matches(name, common, 1, 0.9)), "")


def unshuffled(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """Neighbours differ in class far less often than chance would have it. Only training minds."""
    labels = [spec for spec in catalog.schema.specs if spec.role is Role.LABEL]
    if not labels or not catalog.has("classes"):
        return
    shards, own = catalog.dataset.shards, set(catalog.schema.files)
    for split in filter(is_training, catalog.dataset.splits):
        files = [position for position, shard in enumerate(shards) if shard.file.split == split]
        if not (files := [position for position in files if shards[position].file.path in own]):
            continue
        source = (
            f"(SELECT record, classes[1] AS class FROM rows WHERE file IN ({str(files)[1:-1]}) AND len(classes) > 0)"
        )
        count, squares = one_row(
            database, f"SELECT sum(n), sum(n * n) FROM (SELECT count(*) AS n FROM {source} GROUP BY class)"
        )
        expected = count - squares / count if count else 0
        changes = f"SELECT hash(class) != lag(hash(class)) OVER (ORDER BY record) AS changed FROM {source}"
        if (
            expected >= 8
            and (found := one_row(database, f"SELECT count(*) FILTER (changed) FROM ({changes})")[0]) < expected / 3
        ):
            message = f"the class changes {found:,} times in {count:,} records, against {expected:,.0f} if shuffled"
            yield Finding(Code.UNSHUFFLED, message, key=labels[0].key, file=shards[files[0]].file.path)
