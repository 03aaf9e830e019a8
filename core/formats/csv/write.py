"""JSON Lines and CSV: a row for each record, with its features as they are stored."""

from __future__ import annotations

import base64
import csv
import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...media.images import image_format
from ...media.text import as_text
from ...output.receipts import text_cell
from ...output.splits import UNSPLIT
from ...records.example import Feature, Kind, RecordKind
from ...run.jobs import Job
from ..common.export import Entry, Exporting, FileSink, image_suffix
from ..common.stored_keys import binary_keys, list_keys, stored_keys

_NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class _File(NamedTuple):
    """A binary value, which in a CSV file gives way to the name that it is saved under."""

    stem: str
    suffix: str
    data: bytes


class _Layout:
    """A key is a single value or a list alike in every row, which takes a first pass to tell."""

    def __init__(self, exporting: Exporting, job: Job) -> None:
        schema = exporting.schema
        found = stored_keys(exporting.records, schema, job)
        self._binary_keys, plain = binary_keys(schema), {each.key for each in found if not each.stepped}
        self._lists = list_keys(schema) | {each.key for each in found if found[each].several and not each.stepped}
        self._step_names = {key: f"{key} (steps)" if key in plain else key for key, stepped, _ in found if stepped}
        self.columns = sorted(plain | set(self._step_names.values()))

    def line(self, entry: Entry) -> str:
        row = self._row(entry, lambda key, blob: {"base64": base64.b64encode(blob).decode()})
        return _json(dict(sorted(row.items()))) + "\n"

    def cells(self, entry: Entry) -> list[object]:
        """A value that may hold a _File is left for the writer to finish, in a list of one."""

        def file(key: str, blob: bytes) -> _File:
            kind = image_format(blob)
            filed.update((key, self._step_names.get(key)))
            return _File(f"{entry.number:06d}-{key}", image_suffix(kind) if kind else ".bin", blob)

        filed: set[str | None] = set()
        row = self._row(entry, file)
        return [[row.get(column)] if column in filed else _cell(row.get(column)) for column in self.columns]

    def _row(self, entry: Entry, binary: Callable[[str, bytes], object]) -> dict[str, object]:
        if entry.example.kind is RecordKind.OTHER:
            raise MediaError("it is not an Example")
        row: dict[str, object] = {}
        for key, feature in entry.example.features.items():
            values = self._values(key, feature, binary)
            row[key] = values if key in self._lists else next(iter(values), None)
        for key, steps in entry.example.lists.items():
            row[self._step_names[key]] = [self._values(key, step, binary) for step in steps]
        return row

    def _values(self, key: str, feature: Feature, binary: Callable[[str, bytes], object]) -> list[object]:
        if feature.kind is Kind.BYTES:
            texts = [None if blob and key in self._binary_keys else as_text(blob) for blob in feature.blobs]
            pairs = zip(feature.blobs, texts, strict=True)
            return [binary(key, blob) if text is None else text for blob, text in pairs]
        if feature.kind is Kind.FLOAT:
            # The fewest digits that give the same float32 back. JSON has no NaN or infinity.
            return [_NON_FINITE.get(text) or float(text) for text in feature.numbers.astype(np.str_).tolist()]
        return list(feature.numbers.tolist())


class JsonLinesSink(FileSink[str]):
    kind = "jsonl"
    title = "JSON Lines"
    note = "A line for each record, with images and other bytes in base64."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self.encode = _Layout(exporting, job).line

    def write_split(self, split: str, rows: Iterator[str]) -> None:
        with open(self.new_file("", split or UNSPLIT, ".jsonl"), "w", encoding="utf-8", newline="\n") as file:
            file.writelines(rows)


class CsvSink(FileSink[list[object]]):
    kind = "csv"
    title = "CSV"
    note = "A row for each record, with images and other bytes in files beside it."

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self._layout, self._file_folder = _Layout(exporting, job), self.names.claim("", "files")
        self.encode, self._tables = self._layout.cells, 0

    def write_split(self, split: str, rows: Iterator[list[object]]) -> None:
        with open(self.new_file("", split or UNSPLIT, ".csv"), "w", encoding="utf-8", newline="") as file:
            # The tables are listed before the files that they name.
            self.files.insert(self._tables, self.files.pop())
            self._tables += 1
            writer = csv.writer(file)
            writer.writerow(map(text_cell, self._layout.columns))
            for row in rows:
                writer.writerow([_cell(self._saved(each[0])) if isinstance(each, list) else each for each in row])

    def _saved(self, value: object) -> object:
        if isinstance(value, _File):
            self.new_file(self._file_folder, value.stem, value.suffix).write_bytes(value.data)
            return self.files[-1]
        return list(map(self._saved, value)) if isinstance(value, list) else value


def _cell(value: object) -> object:
    if isinstance(value, list):
        return _json(value)
    return text_cell(value) if isinstance(value, str) and value != _NON_FINITE["-inf"] else value


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # Some readers take these for the end of a line.
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
