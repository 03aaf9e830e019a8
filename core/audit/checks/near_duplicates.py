"""Pictures that are the same but for their size or their compression.

The records are sorted by each key of their fingerprints, and each is compared with a few neighbours in those orders.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
from fastcrc.crc64 import xz as crc64

from ...catalog.catalog import Catalog
from ...catalog.sql import Connection, each_row, one_row
from ...media.fingerprint import KEYS, Fingerprint, are_copies, fingerprints_of
from ...records.example import Kind
from ...sample import Array, Picture
from ...schema.guess import names
from ..findings import Code, Finding, name_in_file
from .pictures import image_key, is_one_person_a_record, leaks_between
from .subject import Subject

_KEYS = [f"key_{number}" for number in range(KEYS)]
COLUMNS: dict[str, pa.DataType] = {
    "cells": pa.binary(),
    **dict.fromkeys(_KEYS, pa.uint64()),
    "picture_width": pa.int32(),
    "picture_height": pa.int32(),
    "storage": pa.uint64(),
    "clip": pa.uint64(),
    "series": pa.uint64(),
    "in_series": pa.int64(),
    "person_x": pa.float32(),
    "person_y": pa.float32(),
}
_NEIGHBOURS = 3
_MOST_DIFFERING_BITS = 24
_NUMBERED = re.compile(r"(.*?)(\d{1,15})(\.[A-Za-z][A-Za-z0-9]{1,3})?", re.DOTALL)
_NEAR_IN_SERIES = 30
_NEXT_FRAMES = 5
_CLIP_WORDS = {"video", "clip", "sequence", "seq", "episode"}
_NAMING_WORDS = {"id", "name", "path", "file", "filename", "image", "meta"}
_COUNTING_WORDS = {"id", "idx", "index", "number", "num", "no", "image", "meta"} | _CLIP_WORDS
# Crops that follow something through a clip differ a little in size.
_LIKE_SIZE = 0.05
_LONGEST_NAME = 500
_BATCH = 4096


def columns_of(batch: Sequence[Subject]) -> list[dict[str, object]]:
    """For each record. Only one with a single image has any."""
    alone = ((each, each.pixels[each.sample.images[0]]) for each in batch if len(each.sample.images) == 1)
    decoded = {subject: pixels for subject, pixels in alone if isinstance(pixels, np.ndarray)}
    found = dict(zip(decoded, fingerprints_of(decoded.values()), strict=True))
    return [_columns(each, fingerprint) if (fingerprint := found.get(each)) else {} for each in batch]


def _columns(subject: Subject, fingerprint: Fingerprint) -> dict[str, object]:
    (picture,) = subject.sample.images
    row: dict[str, object] = dict(zip(_KEYS, fingerprint.keys, strict=True), cells=fingerprint.cells)
    row |= {"picture_width": picture.width, "picture_height": picture.height, "storage": _storage(picture)}
    for pose in subject.sample.poses[:1]:
        if len(points := pose.points[pose.visibility > 0]):
            x, y = points.sum(axis=0).tolist()
            row |= {"person_x": x / len(points) / picture.width, "person_y": y / len(points) / picture.height}
    return row | _place_in_clip(subject)


def _storage(picture: Picture) -> int:
    """Stands for the format and a JPEG's quality, which all the frames of a clip share."""
    data = picture.encoded or b""
    start = bytes(data[:4096]).find(b"\xff\xdb") if picture.format == "jpeg" else -1
    table = bytes(data[start : start + 69]) if start >= 0 else b""
    return crc64(picture.format.encode() + table)


@lru_cache(64)
def _clip_keys(keys: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Those that name a clip, and those that number a frame."""
    words = {key: set(names.words(key)) for key in keys}
    clips = [key for key, own in words.items() if own & _CLIP_WORDS and own <= _CLIP_WORDS | _NAMING_WORDS]
    return clips, [key for key, own in words.items() if own - _COUNTING_WORDS == {"frame"}]


def _place_in_clip(subject: Subject) -> dict[str, object]:
    """`clip` is what the record states. A `series` of numbered names may be a clip, or a camera's photos."""
    features, sample = subject.example.features, subject.sample
    clips, frames = _clip_keys(tuple(features))
    row: dict[str, object] = {}
    stem = b""
    if numbered := _NUMBERED.fullmatch(sample.name[-_LONGEST_NAME:]):
        stem = numbered[1].encode(errors="replace")
        row = {"series": crc64(stem), "in_series": int(numbered[2])}
    counted = [
        int(each.numbers[0]) for each in map(features.__getitem__, frames) if each.kind is Kind.INT64 and len(each) == 1
    ]
    single = (each for each in map(features.__getitem__, clips) if len(each) == 1)
    # A whole video under such a key is what the record holds, and not what it belongs to.
    if stated := [
        (*map(bytes, each.blobs), *each.numbers.tolist())
        for each in single
        if sum(map(len, each.blobs)) < _LONGEST_NAME
    ]:
        row["clip"] = crc64(repr(stated).encode())
        if counted:
            row |= {"series": row["clip"], "in_series": counted[0] % 2**62}
    # The crops round a person in a clip differ in size, and are named after the clip and not after a file.
    elif counted or (numbered and sample.poses and not numbered[3]):
        row["clip"] = crc64(stem)
    return row


def copies(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """It runs after `pictures.repeats`, whose tables say which records are told of already."""
    if not _find_candidates(catalog, database):
        return
    _confirm(catalog, database)
    key, dataset = image_key(catalog), catalog.dataset
    query = """
        SELECT record, min(other), arg_min(other_split, other) FROM confirmed ANTI JOIN leaked USING (record)
        WHERE is_leak GROUP BY record"""
    for number, original, other in each_row(database, query):
        message = f"nearly the same image is in {other}, as {name_in_file(dataset, original)}"
        yield Finding(Code.SPLIT_LEAK, message, number, key, twin=original)
    # A camera that stands still gives many pictures that are stored alike, or gives them one after another.
    database.execute("""
        CREATE TEMP TABLE stills AS SELECT record AS still FROM (
            SELECT unnest([record, other]) AS record, in_a_row FROM confirmed WHERE stored_alike AND NOT is_leak
        ) GROUP BY record HAVING count(*) > 1 OR bool_or(in_a_row)""")
    query = """
        SELECT record, min(other), arg_min(sizes, other) FROM confirmed
        ANTI JOIN stills AS a ON if(stored_alike, record, -1) = a.still
        ANTI JOIN stills AS b ON if(stored_alike, other, -1) = b.still
        WHERE NOT is_leak GROUP BY record"""
    for number, original, sizes in each_row(database, query):
        how = "compressed differently" if sizes[:2] == sizes[2:] else "{} × {} and not {} × {}".format(*sizes)
        message = f"the image is {how}, but otherwise that of {name_in_file(dataset, original)}"
        yield Finding(Code.NEAR_DUPLICATE, message, number, key, twin=original)


def _find_candidates(catalog: Catalog, database: Connection) -> bool:
    """Fills `candidates` with the pairs whose keys are nearly the same, the later record first."""
    if one_row(database, "SELECT count(key_0) FROM pictures")[0] < 2:
        return False
    split = catalog.columns["#split"]
    # One of each set of identical pictures is enough, and more would crowd out their neighbours.
    database.execute(f"""
        CREATE TEMP TABLE keyed AS
        SELECT record, {", ".join(_KEYS)}, pixels, if(clip NOTNULL, hash(clip, {split}), hash(record)) AS clip,
            hash(storage, picture_width, picture_height, {split}) AS stored
        FROM pictures JOIN rows USING (record) ANTI JOIN (
            SELECT record FROM repeated EXCEPT SELECT min(record) FROM repeated GROUP BY pixels, split
        ) USING (record) WHERE key_0 NOTNULL""")
    database.execute("CREATE TEMP TABLE neighbours (record BIGINT, other BIGINT, same_storage BOOLEAN)")
    for key in _KEYS:
        # Under a camera that stands still, every neighbour would be a candidate.
        others = ", ".join(_neighbour(step, step == 1 and key in _KEYS[:2]) for step in range(1, _NEIGHBOURS + 1))
        # A window with an order of its own would hold all the rows in memory.
        database.execute(f"""
            INSERT INTO neighbours SELECT greatest(record, near.other), least(record, near.other), near.same FROM (
                SELECT record, unnest([{others}]) AS near FROM (FROM keyed ORDER BY {key}, hash(record))
            ) WHERE near NOTNULL""")
    # Of a copy there are one or two. Where more are stored alike, they are frames.
    database.execute("""
        CREATE TEMP TABLE crowded AS SELECT one FROM (
            SELECT unnest([record, other]) AS one, record + other AS pair FROM neighbours WHERE same_storage
        ) GROUP BY one HAVING min(pair) < max(pair)""")
    # Unlike NOT IN, these joins can spill to the disk.
    database.execute("""
        CREATE TEMP TABLE uncrowded AS
        SELECT record, other FROM neighbours ANTI JOIN crowded ON record = one WHERE same_storage""")
    database.execute("""
        CREATE TEMP TABLE candidates AS SELECT record, other FROM uncrowded ANTI JOIN crowded ON other = one
        UNION SELECT record, other FROM neighbours WHERE NOT same_storage""")
    return bool(one_row(database, "SELECT count(*) FROM candidates")[0])


def _neighbour(step: int, stored_alike_too: bool) -> str:
    """The record that many rows before, and whether it is stored in the same way, if it is a candidate."""

    def before(column: str) -> str:
        return f"lag({column}, {step}) OVER ()"

    bits = " + ".join(f"bit_count(xor({each}, {before(each)}))::INT" for each in _KEYS)
    differing = ("clip", "pixels") if stored_alike_too else ("clip", "pixels", "stored")
    apart = " AND ".join(f"{each} != {before(each)}" for each in differing)
    near = f"struct_pack(other := {before('record')}, same := stored = {before('stored')})"
    return f"CASE WHEN {bits} <= {_MOST_DIFFERING_BITS} AND {apart} THEN {near} END"


def _confirm(catalog: Catalog, database: Connection) -> None:
    """Fills `confirmed` with the candidates whose cells agree, and that would be a finding."""
    own = ", ".join(name for name in COLUMNS if name not in _KEYS)
    database.execute(f"""
        CREATE TEMP TABLE involved AS SELECT record, {catalog.columns["#split"]} AS split, {own}
        FROM pictures JOIN rows USING (record) WHERE record IN (SELECT unnest([record, other]) FROM candidates)""")
    # With one person a record, a picture of two people is rightly there twice.
    same_person = "coalesce(abs(a.person_x - b.person_x) + abs(a.person_y - b.person_y) < 0.02, true)"
    sides = (f"abs(a.{each} - b.{each}) <= {_LIKE_SIZE} * b.{each}" for each in ("picture_width", "picture_height"))
    query = f"""
        SELECT a.record, b.record AS other, b.split AS other_split, {leaks_between(catalog)} AS is_leak,
            a.storage = b.storage AND {" AND ".join(sides)} AS stored_alike,
            coalesce(a.series = b.series AND abs(a.in_series - b.in_series) <= {_NEAR_IN_SERIES},
                a.record - b.record <= {_NEIGHBOURS}) AS in_a_row,
            coalesce(is_leak AND a.series = b.series AND abs(a.in_series - b.in_series) BETWEEN 1 AND {_NEXT_FRAMES}
                AND a.clip = b.clip, false) AS is_next_frame,
            [a.picture_width, a.picture_height, b.picture_width, b.picture_height] AS sizes,
            a.cells, b.cells AS other_cells
        FROM candidates AS pair
        JOIN involved AS a ON a.record = pair.record JOIN involved AS b ON b.record = pair.other
        WHERE is_leak OR (a.split = b.split AND {same_person if is_one_person_a_record(catalog) else "true"})"""
    pairs = database.sql(query).to_arrow_reader(_BATCH)
    schema = pa.schema(list(pairs.schema)[:-2])
    kept = [batch.select(schema.names).filter(_agree(batch)) for batch in pairs if len(batch)]
    database.register("confirmed", pa.Table.from_batches(kept, schema))


def _agree(pairs: pa.RecordBatch) -> Array:
    first, second = (
        np.frombuffer(b"".join(pairs[name].to_pylist()), np.uint8).reshape(len(pairs), -1)
        for name in ("cells", "other_cells")
    )
    sizes = pairs["sizes"].flatten().to_numpy().reshape(-1, 2, 2)
    alike, is_next_frame = (pairs[name].to_numpy(zero_copy_only=False) for name in ("stored_alike", "is_next_frame"))
    # The keys have shown that such frames are much alike, and that is a leak even if something has moved.
    agree: Array = are_copies(first, second, sizes, alike) | is_next_frame
    return agree
