"""Parquet files, read a few megabytes at a time however large their row groups are."""

from __future__ import annotations

import json
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import StudioError, naming
from ...output.causes import Cause
from ...output.plan import Reject
from ...records.identify import other_file
from ...run.jobs import Job
from ...schema.spec import FeatureSpec, Role
from ...schema.spec_json import to_fields, with_fields
from ...storage.arrow import arrow_of, texts
from ...storage.stamp import note_read
from ...storage.walk import relative_name
from ..annotation.json_files import MALFORMED
from ..hub.parquet import OWN_METADATA, OWN_VERSION
from .flat import leaves
from .table import Cells, TypedTable

_BATCH_BYTES = 4 << 20
# A value that repeats is stored once, so a row group's size says too little.
_MOST_ROWS, _MOST_ROWS_WITH_BYTES = 1 << 14, 256
_DAMAGED = (pa.ArrowException, OSError)
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


class _File:
    def __init__(self, path: Path, source: Path) -> None:
        note_read(path)
        self.path = path
        with naming(path), open(path, "rb") as file:
            head = file.read(512)
            try:
                self.metadata = pq.read_metadata(file)
                self.schema = pq.ParquetFile(file, metadata=self.metadata).schema_arrow
            except _DAMAGED as error:
                raise _unreadable(head, error) from None
        folders = path.relative_to(source).parts[:-1] if source.is_dir() else ()
        pairs = (unquote(each).partition("=") for each in folders if "=" in each[1:])
        self._constants = {key: value for key, _, value in pairs if key not in self.schema.names}
        """Spark and Arrow take a column out of the files, and name their folders after it."""
        self._ranges = dict(_named_ranges(self.schema, self.metadata.num_rows))
        self.names = [*self.schema.names, *self._constants, *self._ranges]

    def batches(self, group: int, names: Collection[str] | None = None) -> Iterator[tuple[int, Cells]]:
        """Each with its number of rows, which does not depend on the columns that are named."""
        facts = self.metadata.row_group(group)
        most = _MOST_ROWS_WITH_BYTES if any("binary" in str(each) for each in self.schema.types) else _MOST_ROWS
        size = min(max(_BATCH_BYTES * facts.num_rows // max(facts.total_byte_size, 1), 1), most)
        tops = [top for top in self.schema.names if names is None or any(f"{n}/".startswith(f"{top}/") for n in names)]
        first = sum(self.metadata.row_group(each).num_rows for each in range(group)) if self._ranges else 0
        with open(self.path, "rb") as stream:
            file = pq.ParquetFile(
                stream, metadata=self.metadata, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
            )
            for batch in file.iter_batches(size, [group], tops or self.schema.names[:1], use_threads=False):
                rows = slice(first, first := first + len(batch))
                counted = {name: arrow_of(np.array(own[rows], np.int64)) for name, own in self._ranges.items()}
                yield len(batch), {**counted, **self._flat(batch)}

    def _flat(self, batch: pa.RecordBatch) -> Cells:
        cells = {key: _constant(value, len(batch)) for key, value in self._constants.items()}
        for name, array in zip(batch.schema.names, batch.columns, strict=True):
            for key, values in leaves(name, array):
                if key in cells:
                    raise StudioError(f"two of its columns would both be called {key!r}", self.path)
                cells[key] = values
        return cells


def _named_ranges(schema: pa.Schema, rows: int) -> Iterator[tuple[str, range]]:
    """pandas stores an index of evenly spaced numbers in the metadata alone."""
    with suppress(*MALFORMED):
        for index in (schema.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(index, dict) and index["name"] is not None:
                numbers = range(index["start"], index["stop"], index["step"])
                if len(numbers) == rows:
                    yield str(index["name"]), numbers


def _unreadable(head: bytes, error: Exception) -> StudioError:
    if head.startswith(b"PAR1"):
        return StudioError(f"its footer cannot be read: {_said(error)}", advice="Was its download finished?")
    name, advice = other_file(head)
    return StudioError(f"it is {name}, and not a Parquet file" if name else "it is not a Parquet file", advice=advice)


def _said(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _constant(text: str, count: int) -> pa.Array:
    if text == _HIVE_NULL:
        return pa.nulls(count)
    column = texts([text] * count)
    return column.cast(pa.int64()) if text.isdecimal() and len(text) < 19 and str(int(text)) == text else column


class _Cursor:
    """A row group can only be read from its start, so the place in the last one is kept."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._asked: object = None
        self._next, self._batches = 0, iter(list[tuple[int, Cells]]())

    def cells(self, file: _File, group: int, number: int, names: Collection[str]) -> Cells:
        with self._lock:
            if self._asked != (asked := (file, group, list(names))) or number < self._next:
                self._next, self._batches = 0, file.batches(group, names)
            try:
                self._asked = None
                for _ in range(self._next, number + 1):
                    cells = next(self._batches)[1]
            except (*_DAMAGED, StopIteration) as error:
                raise StudioError(f"has changed since it was first read: {_said(error)}", file.path) from None
            self._asked, self._next = asked, number + 1
            return cells


def read_parquet(source: Path, paths: Sequence[Path], job: Job, most_rows: int | None = None) -> TypedTable:
    """With `most_rows`, only the start of the first file."""
    table, files, cursor = TypedTable("row"), list[_File](), _Cursor()
    for path in paths[:1] if most_rows else paths:
        job.check()
        try:
            files.append(_File(path, source))
        except StudioError as error:
            if len(paths) == 1 or most_rows:
                raise
            table.rejects.append(Reject.of_error(path, relative_name(path, source), error))
    _check_alike(files, source)
    job.begin("Reading the table", sum(each.metadata.num_rows for each in files), "rows")
    for file in files:
        first = 1
        for group in range(file.metadata.num_row_groups):
            end = first + file.metadata.row_group(group).num_rows
            try:
                for number, (count, cells) in enumerate(file.batches(group) if first < end else ()):
                    table.add(file.path, range(first, first + count), cells, partial(cursor.cells, file, group, number))
                    first += count
                    job.advance(count)
                    if most_rows and first > most_rows:
                        return _described(table, files)
            except _DAMAGED as error:
                reason, place = f"their row group is damaged: {_said(error)}", f"rows {first} to {end - 1}"
                table.rejects.append(Reject(str(file.path), place, reason, cause=Cause.UNREADABLE, frames=end - first))
            first = end
    return _described(table, files)


def _check_alike(files: Sequence[_File], source: Path) -> None:
    """A test set may lack columns, such as the label."""
    widest = max(files, key=lambda each: len(each.names), default=None)
    for file in files:
        if widest and not set(file.names) <= set(widest.names):
            cause = f"its columns differ from those of {relative_name(widest.path, source)}"
            raise StudioError(cause, file.path, advice="Choose one folder or one file as the source.")


def _described(table: TypedTable, files: Sequence[_File]) -> TypedTable:
    table.settle()
    for file in files:
        metadata = file.schema.metadata or {}
        try:
            features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features") or {}
            classes = [pair for name, feature in features.items() for pair in _class_names(name, feature)]
            _read_own(table, json.loads(metadata.get(OWN_METADATA.encode(), "{}")))
        except (*MALFORMED, StudioError) as error:
            table.warnings.append(f"What {file.path.name} says about its columns cannot be read: {error}.")
            continue
        for name, names in classes:
            if (column := table.columns.get(name)) and column.kind == pa.int64():
                if column.class_names and column.class_names != names:
                    cause = f"its class names for {name} differ from those of {files[0].path.name}"
                    raise StudioError(cause, file.path, advice="Build from each on its own.")
                column.class_names = names
    return table


def _class_names(name: str, feature: Any) -> Iterator[tuple[str, list[str]]]:
    if isinstance(feature, list):
        yield from _class_names(name, feature[0])
    elif feature.get("_type") == "ClassLabel":
        yield name, list(map(str, feature.get("names") or ()))
    elif not isinstance(feature.get("_type"), str):
        for field, inner in feature.items():
            yield from _class_names(f"{name}/{field}", inner)
    elif "feature" in feature:
        yield from _class_names(name, feature["feature"])


def _read_own(table: TypedTable, own: Mapping[str, Any]) -> None:
    if not own:
        return
    if own["version"] > OWN_VERSION:
        raise StudioError("a later release of TFRecord Studio wrote it")
    table.is_export = True
    for key, fields in own["specs"].items():
        spec = with_fields(FeatureSpec(key, Role.VALUE), fields)
        # Steps that are run together no longer go with their frames.
        if key in table.columns and not spec.all_keys.intersection(table.nested):
            table.specs[key] = to_fields(spec)
