"""Parquet files as on the Hugging Face Hub: data/SPLIT-00000-of-00001.parquet, with a column for each feature."""

from __future__ import annotations

import json
import marshal
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...run.jobs import Job
from ...schema.spec_json import to_fields
from ..common.export import Entry, Exporting, FileSink
from .card import CARD_NAME, DATA, card, feature_json, split_names
from .fields import Field, Fields, Type

if TYPE_CHECKING:
    import pyarrow as pa

OWN_METADATA, OWN_VERSION = "tfrecord_studio", 1
"""The key under which a file says what its features mean, for a build from it."""
GROUP_BYTES = 100_000_000
GROUPS_A_FILE = 5
# Rows take several times their size while they are Python's objects.
_BATCH_BYTES = 2 << 20

_Row = list[Any]


def _encode(fields: Fields, entry: Entry) -> _Row:
    return fields.row(entry)[0]


class ParquetSink(FileSink[_Row]):
    kind = "parquet"
    title = "Parquet"
    note = "A column for each feature. Hugging Face datasets loads the folder with its images, classes and splits."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self._fields = Fields(exporting, job)
        self._notes = list(self._fields.notes)
        self._splits, self._written = split_names(exporting.splits, self._notes), list[str]()
        self.encode = partial(_encode, self._fields)

    def write_split(self, split: str, rows: Iterator[_Row]) -> None:
        import pyarrow.parquet as pq

        schema, folder = _schema(self._fields), self.folder / DATA
        folder.mkdir(exist_ok=True)
        # The size of a page is checked once a batch, and a reader holds a whole page.
        has_blobs = any(each.type in (Type.IMAGE, Type.BINARY) for each in self._fields.all)
        groups, parts = _groups(_batches(rows, schema)), list[Path]()
        for group in groups:
            parts.append(folder / f"{len(parts)}.part")
            with pq.ParquetWriter(parts[-1], schema, write_batch_size=8 if has_blobs else 1024) as writer:
                writer.write_table(group, len(group))
                del group
                for _, group in zip(range(GROUPS_A_FILE - 1), groups, strict=False):
                    writer.write_table(group, len(group))
                    del group
        self._written += [self._splits[split]] if parts else []
        for number, part in enumerate(parts):
            part.replace(self.new_file(DATA, f"{self._splits[split]}-{number:05d}-of-{len(parts):05d}", ".parquet"))

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        (self.folder / CARD_NAME).write_bytes(card(self.folder, self._written, self._notes, self._fields.meanings()))
        return super().close()

    def notes(self) -> Sequence[str]:
        return self._notes


def _schema(fields: Fields) -> pa.Schema:
    import pyarrow as pa

    features = {each.name: feature_json(each) for each in fields.all}
    specs = {each.key: to_fields(each) for each in fields.meanings() if each.class_names or not each.guessed}
    own = {"version": OWN_VERSION, "specs": specs}
    metadata = {"huggingface": json.dumps({"info": {"features": features}}), OWN_METADATA: json.dumps(own)}
    return pa.schema([(each.name, _arrow_type(each)) for each in fields.all], metadata)


def _arrow_type(field: Field) -> pa.DataType:
    import pyarrow as pa

    image = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
    type = image if field.type is Type.IMAGE else pa.type_for_alias(field.type)
    for _ in range(field.depth):
        type = pa.list_(type)
    return type


def _batches(rows: Iterator[_Row], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    for first in rows:
        batch, total = [], 0
        for row in chain([first], rows):
            batch.append(row)
            if (total := total + len(marshal.dumps(row))) >= _BATCH_BYTES:
                break
        columns = zip(zip(*batch, strict=True), schema.types, strict=True)
        yield pa.record_batch([pa.array(values, type) for values, type in columns], schema=schema)


def _groups(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    import pyarrow as pa

    group, size = [], 0
    for batch in batches:
        group.append(batch)
        if (size := size + batch.nbytes) >= GROUP_BYTES:
            yield pa.Table.from_batches(group)
            group, size = [], 0
    if group:
        yield pa.Table.from_batches(group)
