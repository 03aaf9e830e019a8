"""What only shows when each record's decoded pictures are compared with all the others."""

from __future__ import annotations

from collections.abc import Iterator

from ...catalog.catalog import Catalog
from ...catalog.sql import Connection, each_row, literal
from ...media.masks import IGNORED, about_sparse, are_sparse
from ...records.split_names import is_test
from ...schema.spec import Role
from ..findings import Code, Finding, name_in_file

_USUAL_SHARE = 0.9


def image_key(catalog: Catalog) -> str:
    return next((spec.key for spec in catalog.schema.specs if spec.role is Role.IMAGE), "")


def is_one_person_a_record(catalog: Catalog) -> bool:
    roles = {spec.role for spec in catalog.schema.specs}
    return Role.JOINTS in roles and Role.BOXES not in roles


def leaks_between(catalog: Catalog) -> str:
    """The condition under which `a.split` and `b.split` must share no picture."""
    # trainval is made of train and val.
    tests = ", ".join(map(literal, ["test", *filter(is_test, catalog.dataset.splits)]))
    overlap = f"'trainval' IN (a.split, b.split) AND a.split NOT IN ({tests}) AND b.split NOT IN ({tests})"
    return f"(a.split != b.split AND a.split != '' AND b.split != '' AND NOT ({overlap}))"


def repeats(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    split, key = catalog.columns["#split"], image_key(catalog)
    database.execute(f"""
        CREATE TEMP TABLE repeated AS
        SELECT record, pixels, payload, {split} AS split FROM pictures JOIN rows USING (record)
        WHERE NOT is_blank AND pixels IN (SELECT pixels FROM pictures GROUP BY pixels HAVING count(*) > 1)""")
    # Pose sets hold one person a record, so a picture of two people is rightly there twice.
    same = "payload" if is_one_person_a_record(catalog) else "pixels"
    query = f"""
        SELECT record, first(record) OVER earlier AS original, payload = first(payload) OVER earlier FROM repeated
        WINDOW earlier AS (PARTITION BY {same}, split ORDER BY record) QUALIFY record != original"""
    for number, original, identical in each_row(database, query):
        what = "the record is the same as" if identical else "other features differ, but the image is that of"
        yield Finding(Code.DUPLICATE, f"{what} {name_in_file(catalog.dataset, original)}", number, key, twin=original)
    database.execute(f"""
        CREATE TEMP TABLE leaked AS SELECT a.record, min(b.record), arg_min(b.split, b.record) FROM repeated AS a
        JOIN (SELECT pixels, split, min(record) AS record FROM repeated GROUP BY ALL) AS b
        ON a.pixels = b.pixels AND b.record < a.record WHERE {leaks_between(catalog)} GROUP BY a.record""")
    for number, original, other in each_row(database, "FROM leaked"):
        message = f"the image is also in {other}, as {name_in_file(catalog.dataset, original)}"
        yield Finding(Code.SPLIT_LEAK, message, number, key, twin=original)


def rare_colour_modes(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    if len(groups := catalog.by_group()) == 1:
        yield from _rare_modes(database, "pictures", image_key(catalog))
        return
    for group in groups:
        own = set(group.schema.files)
        files = ", ".join(str(n) for n, shard in enumerate(catalog.dataset.shards) if shard.file.path in own)
        pictures = f"(FROM pictures JOIN rows USING (record) WHERE file IN ({files}))"
        yield from _rare_modes(database, pictures, image_key(group))


def _rare_modes(database: Connection, pictures: str, key: str) -> Iterator[Finding]:
    counts = dict(database.execute(f"SELECT mode, count(*) FROM {pictures} GROUP BY mode ORDER BY 2 DESC").fetchall())
    usual = next(iter(counts), "")
    total = sum(counts.values())
    if len(counts) > 1 and (counts[usual] >= _USUAL_SHARE * total or counts[usual] == total - 1 >= 4):
        for number, mode in each_row(database, f"SELECT record, mode FROM {pictures} WHERE mode != {literal(usual)}"):
            yield Finding(Code.ODD_COLOUR_MODE, f"the image is {mode}, and nearly all are {usual}", number, key)


def sparse_ids(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    masks = "SELECT record, unnest(mask_ids, recursive := true) FROM inspected"
    query = f"SELECT key, list(DISTINCT id), min(record) FROM (SELECT record, key, unnest(ids) AS id FROM ({masks}))"
    named = {spec.key: spec.class_names for spec in catalog.schema.specs}
    for key, ids, first in database.execute(f"{query} GROUP BY key ORDER BY key").fetchall():
        if are_sparse(set(ids)) and not set(ids) - {0, IGNORED} <= named.get(key, {}).keys():
            message = f"the masks hold only the ids {about_sparse(set(ids))}"
            yield Finding(Code.SPARSE_IDS, message, key=key, file=catalog.dataset.id_of(first).path)
