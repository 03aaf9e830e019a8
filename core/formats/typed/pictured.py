"""A row with a picture as a Sample: with its classes or boxes, its further pictures and its other cells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from ...errors import StudioError
from ...media.resize import upright_size
from ...options import typed_path
from ...output.causes import Cause
from ...output.plan import Item, Reject
from ...records.example import Feature, bytes_feature
from ...sample import Array, Label, Mask, Picture, Sample
from ...schema.conventions import classification, detection
from ...schema.conventions.convention import stored_bytes
from ..annotation.described import CAPTION_KEY
from ..annotation.finder import Found
from ..annotation.objects import Entry, ObjectReader, Thing
from ..annotation.tidy import Rules
from ..common.columns import encode_values
from ..common.row_batch import RowAt
from .cells import FILES, ROW_ID, Converting, as_list, pictures_in
from .classes import cell_text
from .flat import LENGTHS, PATH, values_in

OBJECT = "object"
"""The class of boxes that have none."""
_SAMPLED_BOXES = 200


@dataclass(frozen=True)
class Boxes:
    column: str
    order: str
    fractions: bool
    rules: Rules
    crowd: str | None = None


@dataclass(frozen=True)
class PictureRows:
    images: Sequence[str]
    """The first is the layout's."""
    masks: Sequence[str]
    values: Converting
    names: Sequence[str] = ()
    """Columns that may have the name of the first image's file."""
    label: str | None = None
    labels: Mapping[str, Label] = field(default_factory=dict)
    known: frozenset[str] = frozenset()
    """The cells that stand for a class, dropped or not."""
    caption: str | None = None
    boxes: Boxes | None = None
    stores_name: bool = True
    """The layout has a key for the name of the file."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        row: RowAt = item.data
        columns, reasons = self.values(row.batch.cells.slice(row.place, 1))
        try:
            pictures = {name: pictures_in(name, row.batch.cells, row.place) for name in (*self.images, *self.masks)}
        except StudioError as error:
            yield row.reject(error.cause, cause=Cause.UNREADABLE)
            return
        if reasons or not pictures[self.images[0]]:
            yield row.reject(reasons[0]) if reasons else row.reject("it has no image", cause=Cause.MISSING)
            return
        first, *others = (each for name in self.images for each in pictures[name])
        masks = tuple(Mask(each, first.key) for name in self.masks for each in pictures[name])
        arrays, texts = dict[str, Array](), dict[str, tuple[str, ...]]()
        for name, column in columns.items():
            if column[0].is_valid and (values := values_in(column)).type in ("string", "binary"):
                texts[name] = tuple(each.decode(errors="surrogateescape") for each in values.cast("binary").to_pylist())
            elif column[0].is_valid:
                arrays[name] = np.array(values.to_pylist(), np.int64 if values.type == "int64" else np.float64)
        if self.caption:
            texts[CAPTION_KEY] = tuple(str(each) for each in as_list(row[self.caption]) if each is not None)
        name = self._name(item)
        texts = dict.fromkeys((classification.FILENAME, detection.SOURCE_ID), (name,)) | texts
        if ROW_ID in row.batch.cells.schema.names:
            texts[detection.SOURCE_ID] = (str(row[ROW_ID]),)
        for each in self._annotated(item, name, first):
            if isinstance(each, Sample):
                arrays, texts = {**each.arrays, **arrays}, {**each.texts, **texts}
                # The bad list calls a Sample by its name, and a file's name does not tell where its row is.
                each = replace(
                    each, name=row.reject("").item, images=(first, *others), masks=masks, arrays=arrays, texts=texts
                )
            yield each

    def _name(self, item: Item) -> str:
        row: RowAt = item.data
        files = row[key] if (key := self.images[0] + FILES) in row.batch.cells.schema.names else []
        stated = [*(row[name] for name in self.names), *(str(typed_path(each)) for each in files if each)]
        return next((re.split(r"[\\/]", each)[-1] for each in stated if each and isinstance(each, str)), item.name)

    def _annotated(self, item: Item, name: str, picture: Picture) -> Iterator[Sample | Reject]:
        row: RowAt = item.data
        cells = list(map(cell_text, as_list(row[self.label]))) if self.label else []
        if self.boxes is None:
            yield Sample(name, labels=tuple(dict.fromkeys(self.labels[each] for each in cells if each in self.labels)))
            return
        try:
            things, notes = self._things(row, self.boxes, cells)
        except StudioError as error:
            yield row.reject(error.cause)
            return
        numbers, where = {label.name: label.id or 0 for label in self.labels.values()}, row.reject("")
        entry = Entry(Found(name, name, name), "", things, fractions=self.boxes.fractions, notes=notes)
        for each in ObjectReader(numbers, self.boxes.rules).on_picture(item._replace(data=entry), picture):
            yield replace(each, source=where.source, item=where.item) if isinstance(each, Reject) else each

    def _things(self, row: RowAt, boxes: Boxes, cells: Sequence[str]) -> tuple[list[Thing], list[str]]:
        numbers, lengths = row[boxes.column] or [], boxes.column + LENGTHS
        if len(numbers) % 4 or (lengths in row.batch.cells.schema.names and set(row[lengths] or [4]) != {4}):
            raise StudioError(f"a box in its {boxes.column} does not have 4 numbers")
        corners = corners_of(np.array(numbers, np.float64).reshape(-1, 4), boxes.order).tolist()
        cells = cells if self.label else [OBJECT] * len(corners)
        if len(cells) != len(corners):
            raise StudioError(f"its boxes and their classes in {self.label} differ: {len(corners)} and {len(cells)}")
        crowds, things, notes = as_list(row[boxes.crowd]) if boxes.crowd else [], [], []
        for place, (cell, box) in enumerate(zip(cells, corners, strict=True)):
            if cell in self.labels:
                crowd = any(crowds[place : place + 1])
                things.append(Thing(self.labels[cell].name, tuple(box), f"box {place + 1}", crowd))
            elif cell not in self.known:
                notes.append(f"box {place + 1} has no class: dropped")
        return things, notes

    def further_features(self, sample: Sample) -> dict[str, Feature]:
        """Beside the layout's."""
        own = {*self.values.kinds, CAPTION_KEY, *[classification.FILENAME] * self.stores_name}
        features = {key: each for key, each in encode_values(sample).items() if key in own}
        pictures = [*sample.images[1:], *(mask.picture for mask in sample.masks)]
        for key in dict.fromkeys(each.key for each in pictures):
            features[key] = bytes_feature(stored_bytes(each) for each in pictures if each.key == key)
        return features


def corners_of(boxes: Array, order: str) -> Array:
    first, second = boxes[:, :2], boxes[:, 2:]
    if order == "yxyx":
        return boxes[:, [1, 0, 3, 2]]
    first = first - second / 2 if order == "cxcywh" else first
    return boxes if order == "xyxy" else np.hstack([first, first + second])


def guess_boxes(rows: Iterator[tuple[pa.RecordBatch, int]], image: str, name: str) -> tuple[str, bool]:
    """The first order in which they fit their pictures best, and whether they are fractions."""
    found, sizes = [], []
    for batch, row in rows:
        with suppress(StudioError, ValueError):
            own = np.array(batch[name][row].as_py() or [], np.float64).reshape(-1, 4)
            for picture in pictures_in(image, batch, row)[:1] if len(own) else ():
                found += own.tolist()
                sizes += [upright_size((picture.width, picture.height), picture.orientation)] * len(own)
        if len(found) >= _SAMPLED_BOXES:
            break
    boxes = np.reshape(found, (-1, 4))
    finite = np.isfinite(boxes).all(axis=1)
    boxes, limits = boxes[finite], np.reshape(sizes, (-1, 2))[finite]
    fractions = bool(len(boxes) and np.median(np.abs(boxes).max(axis=1)) < 1.5 and (boxes % 1 > 0).any())
    limits = np.ones_like(limits) if fractions else limits

    def misfits(order: str) -> int:
        start, end = np.hsplit(corners_of(boxes, order), 2)
        return int(((start >= end) | (start < -0.02 * limits) | (end > 1.02 * limits)).any(axis=1).sum())

    orders = ("xywh", "xyxy", "cxcywh", "yxyx")
    counts = {order: misfits(order) for order in orders}
    fitting = (order for order in orders if counts[order] <= min(counts.values()) + len(boxes) // 20)
    return next((order for order in ("cxcywh", *orders) if name.lower().endswith(order)), next(fitting)), fractions


def name_columns(image: str, columns: Mapping[str, object]) -> list[str]:
    return [name for name in (image + PATH, "image/filename") if name in columns]
