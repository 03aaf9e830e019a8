"""What tells a source's items apart, and shows that one has changed, without reading its pictures."""

from __future__ import annotations

import hashlib
import marshal
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...formats.annotation.finder import Found
from ...formats.annotation.objects import Entry
from ...formats.arrays.files import row_reader_for
from ...formats.arrays.read import ARRAYS
from ...formats.csv.table import Row
from ...formats.images.read import IMAGES
from ...formats.recordio.read import RECORDIO
from ...formats.source import Inventory
from ...formats.videos.estimates import PoseFiles
from ...output.items import Item, Rows, names_of
from ...run.jobs import Job
from ...sample import Array, Label
from ...storage.walk import relative_name
from ..recipe import Recipe

_ODD = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_BYTES = 8 << 20
_WHEREABOUTS = {"place", "line", "source", "notes"}
"""Fields that say where something is written down, which changes when a file merely grows."""


@dataclass(frozen=True, eq=False)
class Signatures:
    """Each column has a value for each item. Stored datasets are compared with them, so they must stay as they are."""

    names: Sequence[str]
    files: Array
    """Of the sizes and times of the item's own files; 0 without any."""
    marks: Array
    """It also changes when one of those is replaced, or made readable."""
    contents: Array
    """Of what is said of it in files that it shares."""
    are_rows: bool = False
    """A name tells only where the item lies now, and its content tells which it is."""

    def state(self, place: int) -> str:
        return f"{self.marks[place]:x} {self.contents[place]:x} {'' if self.are_rows else self.names[place]}"


def signatures_of(recipe: Recipe, scanned: Inventory, items: Sequence[Item], job: Job) -> Signatures:
    """`items` are those that were chosen from `scanned`. Their classes' numbers play no part."""
    if isinstance(items, Rows):
        return row_signatures(items, job)
    signer = _Signer(recipe.source, scanned)
    if recipe.kind == IMAGES.kind:
        return signer.of_files([item.name for item in items])
    if recipe.kind == RECORDIO.kind:
        # Its items are runs of records that are drawn anew each time, so only whole files can be followed.
        paths = rec_files(scanned)
        root = recipe.source if recipe.source.is_dir() else recipe.source.parent
        return signer.of_files(list(map(str, paths)), [relative_name(path, root) for path in paths])
    if items is not scanned.items:
        as_scanned = {item.name: item for item in scanned.items}
        items = [as_scanned.get(item.name, item) for item in items]
    return signer.of_items(items, recipe.kind == ARRAYS.kind, job)


def row_signatures(rows: Rows, job: Job) -> Signatures:
    names, zeros = [name for run in names_of(rows) for name in run], np.zeros(len(rows), np.uint64)
    return Signatures(names, zeros, zeros, np.concatenate([zeros[:0], *row_digests(rows, job)]), True)


def row_digests(rows: Rows, job: Job) -> Iterator[Array]:
    """Some at a time."""
    for contents in rows.store.contents(rows):
        job.check()
        yield _digests(contents)


def _digests(contents: Iterable[bytes]) -> Array:
    """The first eight bytes of each SHA-1."""
    digests = b"".join([hashlib.sha1(each, usedforsecurity=False).digest() for each in contents])
    return np.frombuffer(digests, [("start", "<u8"), ("rest", "V12")])["start"].copy()


def rec_files(scanned: Inventory) -> Sequence[Path]:
    paths: Sequence[Path] = vars(scanned.read)["paths"]
    return paths


def traits_of(scanned: Inventory) -> dict[str, Any]:
    """What a source settles for all its records by looking at its data, where the manifest does not tell."""
    read = getattr(scanned.read, "posing", scanned.read)
    skeleton, rule = (getattr(read, name, None) for name in ("skeleton", "rule"))
    return {
        "their skeleton": list(skeleton.joints) if skeleton else None,
        "whether objects have masks": bool(getattr(read, "masks", False)),
        "whether masks are read as black and white": bool(getattr(rule, "binary", False)),
    }


class _Signer:
    def __init__(self, source: Path, scanned: Inventory) -> None:
        self._stamp, self._start = scanned.stamp, os.path.join(source, "")
        size, time, mark = np.array(self._stamp.facts, np.int64).view(np.uint64).reshape(-1, 3).T
        self._files = _mixed(_mixed(size) + time)
        self._marks = _mixed(self._files + mark)
        self._met: list[int] = []

    def of_files(self, files: list[str], names: list[str] | None = None) -> Signatures:
        in_order = files == self._stamp.names[: len(files)]
        places = slice(len(files)) if in_order else [self._places[file] for file in files]
        return Signatures(names or files, self._files[places], self._marks[places], np.zeros(len(files), np.uint64))

    def of_items(self, items: Sequence[Item], are_arrays: bool, job: Job) -> Signatures:
        names, owners = [], list[int]()
        contents = self._array_rows(items) if are_arrays else map(self._content, items)
        are_rows = are_arrays or any(_rows_of(item) for item in items[:1])

        def noted() -> Iterator[bytes]:
            for place, (item, content) in enumerate(zip(items, contents, strict=True)):
                job.check()
                image = getattr(item.data, "image", None) if are_rows else None
                names.append(image.relative if image else item.name)
                owners.extend([place] * (len(self._met) - len(owners)))
                yield content

        digests = _digests(noted())
        files, marks = np.zeros((2, len(items)), np.uint64)
        np.add.at(files, owners, self._files[self._met])
        np.add.at(marks, owners, self._marks[self._met])
        return Signatures(names, files, marks, digests, are_rows)

    def _content(self, item: Item) -> bytes:
        """Notes the item's files on the way."""
        data, said = item.data, list[object]()
        if rows := _rows_of(item):
            if image := getattr(data, "image", None):
                self._plain(image)
            return "\n".join(["\0".join(row.cells) for row in rows]).encode(errors="backslashreplace")
        if isinstance(data, Entry):
            # Going through millions of coordinates one by one would take as long as the build.
            self._plain(data.image)
            for thing in data.things:
                outline = tuple(thing.outline) if isinstance(thing.outline, tuple) else thing.outline
                flags = thing.crowd, thing.difficult, thing.truncated
                said.append((thing.name, thing.corners, flags, thing.area, thing.joints, thing.joints_3d, outline))
            try:
                return marshal.dumps((item.split, said), 2)
            except ValueError:
                data = said
        return marshal.dumps((item.split, self._plain(data)), 2)

    def _plain(self, value: Any) -> Any:
        """As `marshal` takes it, and without the paths of files."""
        match value:
            case Found():
                return self._plain(value.path)
            case Label():
                return value.name or value.id
            case str() | Path():
                if (place := self._places.get(str(value))) is None:
                    return str(value).removeprefix(self._start)
                self._met.append(place)
                return None
            case PoseFiles():
                return self._plain(value.paths)
            case np.ndarray() | np.generic():
                return value.tobytes()
            case Mapping():
                return self._plain(list(value.items()))
            case tuple() if hasattr(value, "_fields"):
                return self._fields(value, value._fields)
            case tuple() | list():
                return [self._plain(each) for each in value]
            case _ if is_dataclass(value):
                return self._fields(value, [each.name for each in fields(value)])
        return value if type(value) in (bool, int, float, bytes) else None

    def _fields(self, value: object, names: Sequence[str]) -> list[object]:
        plain = (self._plain(getattr(value, name)) for name in names if name not in _WHEREABOUTS)
        return [each for each in plain if each not in (None, [])]

    def _array_rows(self, items: Sequence[Item]) -> Iterator[bytes]:
        reader, current, span, blocks = row_reader_for(self._stamp.digest), None, range(0), list[tuple[bytes, int]]()
        for item in items:
            rows, number, name = item.data
            if rows is not current or number not in span:
                arrays = [*filter(None, [rows.image]), *(rows.values[key] for key in sorted(rows.values))]
                most = _BLOCK_BYTES // max(sum(each.row_bytes for each in arrays), 1) + 1
                current, span = rows, range(number, min([number + most, *(each.shape[0] for each in arrays)]))
                blocks = [_row_bytes(reader.rows(each, number, len(span))) for each in arrays]
            at = number - span.start
            label = ascii(name or item.label).encode()
            yield b"".join([label, *[data[at * size : (at + 1) * size] for data, size in blocks]])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self._stamp.names)}


def _rows_of(item: Item) -> Sequence[Row]:
    """Of a table."""
    rows: Sequence[Row] = getattr(item.data, "rows", ())
    return rows


def _row_bytes(rows: Array) -> tuple[bytes, int]:
    """And how many of them a row has. Text is padded to the longest of its array, which new rows may lengthen."""
    if rows.dtype.kind in "SU":
        return b"".join(hashlib.sha1(ascii(row).encode(), usedforsecurity=False).digest() for row in rows.tolist()), 20
    return rows.tobytes(), rows.nbytes // len(rows)


def _mixed(numbers: Array) -> Array:
    spread: Array = (numbers + np.uint64(1)) * _ODD
    spread ^= spread >> np.uint64(29)
    return spread
