"""What workers make of a row's cells: values of the kind that was chosen, and image files."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import MediaError, StudioError
from ...options import typed_path
from ...storage.arrow import numpy_of, texts
from ...storage.cells import FLOAT, INT64, POINT, TEXT, value_in
from .flat import rows_at, value_type, values_in, with_values

if TYPE_CHECKING:
    from ...sample import Picture

BYTES = "bytes"
FILES = "\0files"
"""Ends the name of a column with the file that was found for each picture of another, or "" for one that is inside."""
ROW_ID = "\0id"
"""A column with a number for each image, where a trainer needs one."""
_TYPES = {INT64: pa.int64(), FLOAT: pa.float64(), TEXT: pa.string()}
_DATA_URI = re.compile(rb"data:[^,]{0,80},")


def kind_of_type(type: pa.DataType) -> str:
    kinds = {pa.int64(): INT64, pa.float32(): FLOAT, pa.float64(): FLOAT, pa.binary(): BYTES}
    return kinds.get(value_type(type), TEXT)


def as_list(cell: Any) -> list[Any]:
    return cell if isinstance(cell, list) else [] if cell is None else [cell]


def holds_picture(value: object) -> bool:
    """By its start: as an image file, in base64 or in a data URI."""
    from ...media.arrays import from_base64
    from ...media.images import image_format

    if not isinstance(value, str | bytes):
        return False
    start = value[:64].encode() if isinstance(value, str) else value[:64]
    if start.startswith(b"data:image/") or (isinstance(value, bytes) and image_format(value)):
        return True
    with suppress(MediaError):
        start = value[:200].encode() if isinstance(value, str) else value[:200]
        return bool(image_format(from_base64(re.sub(rb"\s", b"", _DATA_URI.sub(b"", start))[:44])))
    return False


def pictures_in(name: str, batch: pa.RecordBatch, row: int) -> list[Picture]:
    """Of one row. Raises a StudioError that names the column."""
    from ...media.arrays import from_base64
    from ...media.images import image_format, picture_from_bytes
    from ..common.pictures import read_picture

    values = as_list(batch[name][row].as_py())
    files = batch[name + FILES][row].as_py() if name + FILES in batch.schema.names else [""] * len(values)
    pictures = []
    for value, file in zip([*values, *[None] * (len(files) - len(values))], files, strict=True):
        data = value.encode() if isinstance(value, str) else value or b""
        try:
            is_coded = not image_format(data) and (isinstance(value, str) or holds_picture(data))
            if file:
                pictures.append(read_picture(str(typed_path(file)), name))
            else:
                pictures.append(picture_from_bytes(name, from_base64(data) if is_coded else data))
        except (StudioError, OSError) as error:
            cause = error.cause if isinstance(error, StudioError) else error.strerror
            raise MediaError(f"its {name}{f' ({file})' if file else ''} cannot be read: {cause}") from None
    return pictures


@dataclass(frozen=True)
class Converting:
    """A `Convert` for the columns that are written under their own names."""

    kinds: Mapping[str, str]
    pictures: Sequence[str] = ()
    """Their image files are written as they are."""

    def __call__(self, batch: pa.RecordBatch) -> tuple[dict[str, pa.Array], dict[int, str]]:
        reasons: dict[int, str] = {}
        columns = {name: _as_kind(name, batch[name], kind, reasons) for name, kind in self.kinds.items()}
        return columns | {name: _image_files(name, batch, reasons) for name in self.pictures}, reasons


def _as_kind(name: str, column: pa.Array, kind: str, reasons: dict[int, str]) -> pa.Array:
    own = values = values_in(column)
    wanted = _TYPES.get(kind, pa.binary())
    is_text, is_number = own.type in (pa.string(), pa.binary()), kind in (INT64, FLOAT)
    if is_number and (is_text or (kind == INT64 and pa.types.is_floating(own.type))):
        values = pa.array(_numbers(name, column, kind, reasons), wanted)
    elif is_number:
        values = own if pa.types.is_floating(own.type) else own.cast(wanted, safe=False)
    elif not is_text:
        values = own.cast(pa.string())
    if values.null_count and pa.types.is_list(column.type):
        if kind == INT64:
            for row in rows_at(column, np.flatnonzero(numpy_of(values.is_null(), np.bool_))).tolist():
                reasons.setdefault(row, f"its list {name} has a null, which int64 cannot hold; as float it is NaN")
        filler = texts(["nan" if kind == FLOAT else "0" if kind == INT64 else ""]).cast(values.type)
        values = pc.coalesce(values, filler[0])
    return column if values is own else with_values(column, values)


def _numbers(name: str, column: pa.Array, kind: str, reasons: dict[int, str]) -> list[Any]:
    numbers: list[Any] = []
    for place, value in enumerate(values_in(column).to_pylist()):
        text = value.decode(errors="replace") if isinstance(value, bytes) else value
        if isinstance(value, float):
            text = "" if math.isnan(value) else f"{value:.0f}" if value.is_integer() else repr(value)
        try:
            numbers.append(value_in(text, kind, POINT) if text else None)
        except ValueError as error:
            numbers.append(None)
            reasons.setdefault(int(rows_at(column, np.array([place]))[0]), f"{text[:60]!r} in {name} {error}")
    return numbers


def _image_files(name: str, batch: pa.RecordBatch, reasons: dict[int, str]) -> pa.Array:
    from ...media.images import pixels_of

    cells: list[list[bytes | None] | None] = []
    for row in range(len(batch)):
        try:
            pictures = pictures_in(name, batch, row)
            for picture in pictures:
                pixels_of(picture, longest_side=1)
        except StudioError as error:
            pictures = []
            reasons.setdefault(row, error.cause)
        cells.append([each.encoded for each in pictures] if pictures or batch[name][row].is_valid else None)
    return pa.array(cells, pa.list_(pa.binary()))
