"""The classes and the objects of some records, for those who browse by them."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..run.jobs import Job
from ..sample import Array
from ..storage.files import natural_key
from .catalog import Catalog
from .sql import Connection, literal

CLASSES, OBJECT_CLASSES = "classes", "object_classes"


def class_counts(database: Connection, column: str, limit: int, of_records: bool) -> tuple[dict[str, int], int]:
    """The largest classes by name, counting records or each time that one occurs, and how many more there are."""
    names = f"list_distinct({column})" if of_records else column
    query = (
        f"SELECT x, count(*), count(*) OVER () FROM (SELECT unnest({names}) AS x FROM rows) WHERE x != '' GROUP BY x"
    )
    rows = database.execute(f"{query} ORDER BY 2 DESC, try_cast(x AS BIGINT), x LIMIT {limit}").fetchall()
    return {name: count for name, count, _ in rows}, rows[0][2] - len(rows) if rows else 0


def class_numbers(database: Connection, names: Collection[str]) -> dict[str, int]:
    pairs = "SELECT unnest(classes) AS name, unnest(labels) AS id FROM rows WHERE len(classes) = len(labels)"
    query = f"SELECT name, min(id) FROM ({pairs}) WHERE name IN (SELECT unnest(?::VARCHAR[])) GROUP BY name"
    return dict(database.execute(query, [list(names)]).fetchall())


class Objects(NamedTuple):
    numbers: Array
    """Each one's record."""
    places: Array
    """Each one's place in `objects_of` its record."""


def objects_in(catalog: Catalog, records: Array, classes: Collection[str], by_class: bool, job: Job) -> Objects:
    """In the records' order, within each class if `by_class`. With any `classes`, only the objects that have one."""
    if not catalog.has(OBJECT_CLASSES):
        return Objects(records[:0], records[:0])
    each = f"SELECT record, unnest(range(len({OBJECT_CLASSES}))) AS place, unnest({OBJECT_CLASSES}) AS x FROM rows"
    only = f"WHERE x IN ({', '.join(map(literal, classes))})" if classes else ""
    with catalog.connect(job, records) as database:
        table = database.sql(f"SELECT record, place, x FROM ({each}) {only}").to_arrow_table()
    numbers, places = table["record"].to_numpy(), table["place"].to_numpy()
    positions = np.zeros(len(catalog.dataset), np.int64)
    positions[records] = np.arange(len(records))
    keys = [places, positions[numbers]]
    if by_class and len(table):
        coded = table["x"].combine_chunks().dictionary_encode()
        names = coded.dictionary.to_pylist()
        ranks = np.argsort(sorted(range(len(names)), key=lambda place: natural_key(names[place])))
        keys.append(ranks[coded.indices.to_numpy()])
    order = np.lexsort(keys)
    return Objects(numbers[order], places[order])
