"""JSON Lines and CSV: a row for each record, with its features as they are stored."""

from __future__ import annotations

import base64
import csv
import json
from collections.abc import Callable, Iterator

import numpy as np

from ...media.images import image_format
from ...media.text import as_text
from ...output.receipts import text_cell
from ...output.splits import UNSPLIT
from ...records.example import Feature, Kind, RecordKind
from ...schema.spec import Role
from ..common.output import Entry, Output, image_suffix

_BINARY_ROLES = (Role.IMAGE, Role.MASK, Role.AUDIO, Role.ARRAY)
_LIST_ROLES = (Role.BOXES, Role.JOINTS, Role.JOINTS_3D)
_NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


class _Rows:
    """A key is a single value or a list alike in every row, which takes a first pass to tell."""

    def __init__(self, output: Output, binary: Callable[[Entry, str, bytes], object]) -> None:
        self._output, self._binary = output, binary
        specs = output.schema.specs
        self._binary_keys = {each.key for each in specs if each.role in _BINARY_ROLES}
        self._lists = {key for each in specs if each.role in _LIST_ROLES for key in each.all_keys}
        plain: set[str] = set()
        stepped: set[str] = set()
        for split in output.splits:
            for entry in output.entries(split):
                plain.update(entry.example.features)
                stepped.update(entry.example.lists)
                self._lists.update(key for key, feature in entry.example.features.items() if len(feature) > 1)
        self._step_names = {key: f"{key} (steps)" if key in plain else key for key in stepped}
        self.columns = sorted(plain | set(self._step_names.values()))

    def of(self, split: str) -> Iterator[dict[str, object]]:
        for entry in self._output.entries(split):
            if entry.example.kind is RecordKind.OTHER:
                self._output.lose(entry, "it is not an Example")
                continue
            row: dict[str, object] = {}
            for key, feature in entry.example.features.items():
                values = self._values(entry, key, feature)
                row[key] = values if key in self._lists else next(iter(values), None)
            for key, steps in entry.example.lists.items():
                row[self._step_names[key]] = [self._values(entry, key, step) for step in steps]
            yield dict(sorted(row.items()))

    def _values(self, entry: Entry, key: str, feature: Feature) -> list[object]:
        if feature.kind is Kind.BYTES:
            texts = [None if blob and key in self._binary_keys else as_text(blob) for blob in feature.blobs]
            pairs = zip(feature.blobs, texts, strict=True)
            return [self._binary(entry, key, blob) if text is None else text for blob, text in pairs]
        if feature.kind is Kind.FLOAT:
            # The fewest digits that give the same float32 back. JSON has no NaN or infinity.
            return [_NON_FINITE.get(text) or float(text) for text in feature.numbers.astype(np.str_).tolist()]
        return list(feature.numbers.tolist())


def write_jsonl(output: Output) -> None:
    rows = _Rows(output, lambda entry, key, blob: {"base64": base64.b64encode(blob).decode()})
    for split in output.splits:
        with open(output.new_file("", split or UNSPLIT, ".jsonl"), "w", encoding="utf-8", newline="\n") as file:
            file.writelines(_json(row) + "\n" for row in rows.of(split))


def write_csv(output: Output) -> None:
    folder, saved = output.names.claim("", "files"), list[str]()

    def save(entry: Entry, key: str, blob: bytes) -> str:
        kind = image_format(blob)
        saved.append(output.names.claim(folder, f"{entry.number:06d}-{key}", image_suffix(kind) if kind else ".bin"))
        (output.folder / folder).mkdir(exist_ok=True)
        (output.folder / saved[-1]).write_bytes(blob)
        return saved[-1]

    rows = _Rows(output, save)
    for split in output.splits:
        with open(output.new_file("", split or UNSPLIT, ".csv"), "w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(text_cell, rows.columns))
            writer.writerows([_cell(row.get(column)) for column in rows.columns] for row in rows.of(split))
    output.files += saved


def _cell(value: object) -> object:
    if isinstance(value, list):
        return _json(value)
    return text_cell(value) if isinstance(value, str) and value != _NON_FINITE["-inf"] else value


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    # Some readers take these for the end of a line.
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
