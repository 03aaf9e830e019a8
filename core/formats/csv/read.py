"""CSV files: image paths with labels, one row a box, or a plain table."""

from __future__ import annotations

import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...output.plan import Item, Reject
from ...output.trainers import AUTOMATIC_LAYOUT
from ...records.manifest import MANIFEST_NAME
from ...records.split_names import split_in
from ...run.jobs import Job
from ...sample import Label, Sample
from ...schema.conventions.registry import CONVENTIONS
from ...storage.cells import (
    COMMA,
    DECIMAL,
    FLOAT,
    TEXT,
    codes_in,
    filled,
    is_blank,
    is_number,
    kind_of,
    losses,
    number_in,
    value_in,
)
from ...storage.files import natural_key
from ...storage.stamp import stamp_of
from ...storage.walk import IMAGE_NAME, glimpse, spot
from ..annotation.finder import IMAGES_FOLDER, Found, ImageFinder, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, Annotations, inventory_of, lookalikes, settled_splits, size_of
from ..annotation.objects import Entry, Thing
from ..annotation.tidy import TIDY_OPTIONS
from ..common.columns import COLUMNS, IGNORE, IMAGE, LABEL, Column, Columns, check_free, encode_values
from ..common.pictures import PICTURE_OPTIONS, read_picture
from ..images.read import number_classes
from ..source import Inventory, Source, layout_option
from .delimited import AS_DATA, HEADER_LINE, SEPARATOR, Row, Table, drop_apostrophes, read_table
from .roles import CENTRE_AND_SIZE, CORNERS, HEIGHT, ROLES, SPLIT, VALUES, WIDTH, Roles, check_roles, roles_of

_TABLE_NAME = re.compile(r"\.(csv|tsv)$", re.IGNORECASE)
_NAMES_AN_IMAGE = re.compile(rb"\.(jpe?g|png|bmp|gif|webp|tiff?)\b", re.IGNORECASE)
_LAYOUT = layout_option(AUTOMATIC_LAYOUT, "classification", "detection", "simple", "minimal", "webface")
_PREVIEWED_ROWS = 5000
_SHOWN_ROWS = 3
_ALL_SPOTTED = 10_000


def _tables_in(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    found = [path for path in spot(source, _TABLE_NAME, depth=1) if not (path.parent / MANIFEST_NAME).exists()]
    found = [path for path in found if "submission" not in path.name.lower()]
    nearest = [path for path in found if path.parent == source] or found
    return sorted(nearest, key=lambda path: natural_key(path.as_posix()))


def _recognise(path: Path) -> bool:
    if path.is_file():
        return bool(_TABLE_NAME.search(path.name)) or (path.suffix.lower() == ".txt" and _names_images(path))
    tables = _tables_in(path)[:10]
    if not tables:
        return False
    if any(map(_names_images, tables)):
        # Class folders may have a note beside them on files that are elsewhere.
        present = list(spot(path, IMAGE_NAME))
        named = {stem for table in tables for stem in _stems_in(_start_of(table))}
        return not 0 < len(present) < _ALL_SPOTTED or any(named & _stems_in(os.fsencode(f.name)) for f in present)
    if not any(IMAGE_NAME.search(file.name) for file in glimpse(path)):
        return True
    defaults = {name: option.default for name, option in CSV.options.items()}
    return IMAGE in roles_of(read_table(tables[-1], defaults, Job(), _PREVIEWED_ROWS), path, defaults).roles


def _names_images(path: Path) -> bool:
    return bool(_NAMES_AN_IMAGE.search(_start_of(path)))


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(8192).replace(b"\0", b"")


def _stems_in(text: bytes) -> set[bytes]:
    """Only the last two letters or digits of each, which no encoding or way of writing a path changes."""
    return {re.sub(rb"^.*\W", b"", text[: match.start()][-2:]).lower() for match in _NAMES_AN_IMAGE.finditer(text)}


def _read_all(source: Path, options: Mapping[str, Any], job: Job, most_rows: int | None = None) -> Table:
    """A folder's tables as one. A test set may lack columns, such as the label."""
    paths = _tables_in(source)
    if not paths:
        raise StudioError("no CSV file was found here", source)
    tables = [read_table(path, options, job, most_rows) for path in paths]
    if len(tables) == 1:
        return tables[0]
    splits = [table for path, table in zip(paths, tables, strict=True) if split_in([path.stem])]
    widest = max(splits or tables, key=lambda table: len(table.names))
    whole, names = Table(widest.names, [], widest.separator, [], []), [name.casefold() for name in widest.names]
    used = []
    for path, table in zip(paths, tables, strict=True):
        own, file = [name.casefold() for name in table.names], path.relative_to(source).as_posix()
        if not set(own) <= set(names) or (own != names and not split_in([path.stem])):
            cause = f"its columns differ from those of {paths[tables.index(widest)].name}"
            if not splits or split_in([path.stem]):
                raise StudioError(cause, path, advice="Choose one file as the source.")
            whole.warnings.append(f"Passed over {file}: {cause}. Choose it as the source to use it alone.")
            continue
        used.append(file)
        if own != names:
            places = [own.index(name) if name in own else -1 for name in names]
            table.rows = [row._replace(cells=[row.cells[n] if n >= 0 else "" for n in places]) for row in table.rows]
        whole.rows += table.rows
        whole.rejects += table.rejects
        whole.warnings += [f"{file}: {warning}" for warning in table.warnings]
    if len(used) > 1:
        whole.warnings.append(f"Read {len(used):,} tables as one: {', '.join(used[:5])}.")
    return whole


def _columns(source: Path, options: Mapping[str, Any], job: Job) -> Columns:
    table = _read_all(source, options, job, _PREVIEWED_ROWS)
    found = roles_of(table, source, options)
    drop_apostrophes(table, options)
    rows = table.rows[:_SHOWN_ROWS]
    shown = [Column(name, found.roles[n], [row.cells[n] for row in rows]) for n, name in enumerate(table.names)]
    for_images = () if IMAGE in found.roles else (IMAGES_FOLDER, _LAYOUT, *PICTURE_OPTIONS)
    return Columns(shown, ROLES, (*for_images, *(() if found.box_form else TIDY_OPTIONS)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    table = _read_all(source, options, job)
    if not table.rows:
        first = table.rejects[0]
        raise StudioError(f"no row can be used; {first.item}: {first.reason}", first.source)
    roles = roles_of(table, source, options)
    check_roles(table, roles)
    table.warnings += roles.warnings
    # With its apostrophe, '-5 has been taken for the text that it is.
    drop_apostrophes(table, options)
    layout = options[_LAYOUT.name]
    shape, usual = ("boxes", "detection") if roles.box_form else ("no boxes", "classification")
    if layout != _LAYOUT.default and (IMAGE not in roles.roles or (layout == "detection") != bool(roles.box_form)):
        cause = f"has {shape if IMAGE in roles.roles else 'no images'}, so the {layout} layout does not suit it"
        raise StudioError(cause, source, advice="Leave the layout out, or say what the columns are with --columns.")
    layout = usual if layout == _LAYOUT.default else layout
    scan = _Scan(source, table, roles, options, job)
    if roles.box_form:
        return replace(scan.boxes(), layout=layout)
    return scan.labelled_images(layout) if IMAGE in roles.roles else scan.plain_table()


@dataclass(frozen=True)
class _RowReader:
    """Reads items whose `data` is a _Line."""

    values: Sequence[tuple[int, str, str, str]]
    """The place, name, kind and decimal mark of each column that becomes a feature."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        line: _Line = item.data
        arrays, texts = {}, {}
        for place, name, kind, mark in self.values:
            try:
                value = value_in(line.row.cells[place], kind, mark)
            except ValueError as error:
                yield line.row.reject(f"{line.row.cells[place]!r} in {name} {error}")
                return
            if isinstance(value, str):
                texts[name] = (value,)
            elif value is not None:
                arrays[name] = np.array(value)
        if line.image is None:
            yield Sample(item.name, arrays=arrays, texts=texts)
            return
        labels = () if item.label is None else (Label(item.label, line.label),)
        yield Sample(line.image.name, (read_picture(line.image.path),), labels=labels, arrays=arrays, texts=texts)


@dataclass(frozen=True, slots=True)
class _Line:
    row: Row
    image: Found | None = None
    label: str = ""


class _Scan:
    def __init__(self, source: Path, table: Table, roles: Roles, options: Mapping[str, Any], job: Job) -> None:
        self._source, self._table, self._roles, self._options, self._job = source, table, roles, options, job
        self._places = {role: place for place, role in enumerate(roles.roles)}
        self._files = {file: Path(file) for file in dict.fromkeys(row.file for row in table.rows)}
        several = len(self._files) > 1
        self._file_splits = {
            file: split_in([path.parent.name, path.stem] if several and path.parent != source else [path.stem])
            for file, path in self._files.items()
        }

    def plain_table(self) -> Inventory:
        table = self._table
        splits = settled_splits([self._split(row) for row in table.rows], self._options, table.warnings)
        strata: dict[str, int] = {}
        if self._options["stratify"]:
            if LABEL not in self._places:
                raise StudioError("no column is the class to stratify by", advice="Give --columns NAME=label.")
            strata = number_classes({self._label(row) for row in table.rows})
        items = []
        for row, split in zip(table.rows, splits, strict=True):
            self._job.check()
            size, stratum = sum(map(len, row.cells)) + 20 * len(row.cells), strata.get(self._label(row))
            items.append(Item(self._name(row), size, split, label=stratum, data=_Line(row)))
        reader, stamp = _RowReader(self._values(LABEL)), stamp_of(self._files)
        return Inventory(items, reader, stamp, {}, table.rejects, table.warnings, encode=encode_values, layout="")

    def labelled_images(self, layout: str) -> Inventory:
        table, finder = self._table, self._finder()
        lines = [_Line(row, image, self._label(row)) for row, image in self._with_images(finder)]
        numbers = number_classes({line.label for line in lines} - {""})
        table.warnings += lookalikes(numbers)
        splits = settled_splits([self._split(line.row) for line in lines], self._options, table.warnings)
        items, paths = [], []
        for line, split in zip(lines, splits, strict=True):
            assert line.image
            self._job.check()
            paths.append(line.image.path)
            name, label = self._name(line.row), numbers.get(line.label)
            items.append(Item(name, size_of(line.image.path), split, line.image.relative, label, data=line))
        for name, cell in zip(table.names, table.rows[0].cells, strict=True):
            if "box" in name.lower() and len(re.findall(r"\d[\d.]*", cell)) >= 4:
                table.warnings.append(
                    f"The boxes in {name} were written as text. Give each number a column of its own."
                )
        if numbers and (bare := [line.row.line for line in lines if not line.label]):
            table.warnings.append(
                f"Rows without a label were written without one: {len(bare):,}, such as line {bare[0]}."
            )
        if repeated := [name for name, count in Counter(item.group for item in items).items() if count > 1]:
            table.warnings.append(
                f"Images with several rows get a record for each: {len(repeated):,}, such as {repeated[0]}."
            )
        values = self._values()
        check_free([name for _, name, _, _ in values], CONVENTIONS[layout].keys)
        classes = dict(sorted((number, name) for name, number in numbers.items()))
        stamp, warnings = stamp_of([*self._files, *paths]), [*table.warnings, *finder.warnings()]
        reader = _RowReader(values)
        return Inventory(items, reader, stamp, classes, table.rejects, warnings, extra=encode_values, layout=layout)

    def boxes(self) -> Inventory:
        table, finder = self._table, self._finder()
        by_image: dict[tuple[str, str], list[tuple[Row, Found]]] = {}
        for row, image in self._with_images(finder):
            by_image.setdefault((image.path, self._split(row)), []).append((row, image))
        entries = [self._entry([row for row, _ in rows], rows[0][1], split) for (_, split), rows in by_image.items()]
        if unused := [
            name for name, role in zip(table.names, self._roles.roles, strict=True) if role in (*VALUES, IGNORE)
        ]:
            table.warnings.append(f"Columns that the detection layout has no place for: {', '.join(unused)}.")
        found = Annotations(finder, entries, table.rejects, table.warnings, list(self._files.values()))
        names = {thing.name for entry in entries for thing in entry.things}
        if LABEL not in self._places:
            found.warnings.append("No column gives the class, so every box is an object.")
        if all(re.fullmatch("[1-9][0-9]{0,8}", name) for name in names):
            found.numbers = {name: int(name) for name in names}
        return inventory_of(found, self._options, self._job)

    def _entry(self, rows: Sequence[Row], image: Found, split: str) -> Entry:
        form, things, notes = self._roles.box_form, [], []
        for row in rows:
            self._job.check()
            name = self._label(row) if LABEL in self._places else "object"
            if all(is_blank(row.cells[self._places[role]]) for role in form):
                notes += [f"line {row.line} ({name}) has no box"] if name and LABEL in self._places else []
            elif not name:
                notes.append(f"line {row.line}: the box has no class: dropped")
            else:
                x, y, a, b = (self._number(row, role) for role in form)
                x, y = (x - a / 2, y - b / 2) if form == CENTRE_AND_SIZE else (x, y)
                things.append(
                    Thing(name, (x, y, a, b) if form == CORNERS else (x, y, x + a, y + b), f"line {row.line}")
                )
        width, height = self._number(rows[0], WIDTH), self._number(rows[0], HEIGHT)
        size = (round(width), round(height)) if math.isfinite(width + height) else None
        return Entry(image, rows[0].file, things, size, split, notes=notes)

    def _finder(self) -> ImageFinder:
        return ImageFinder(images_root(self._source, self._options[IMAGES_FOLDER.name]), self._job)

    def _with_images(self, finder: ImageFinder) -> Iterator[tuple[Row, Found]]:
        place, known, missing = self._places[IMAGE], dict[tuple[str, str, str], Found](), []
        self._job.begin("Finding images", len(self._table.rows), "rows")
        for row in self._table.rows:
            self._job.advance()
            key = stated, _, split = row.cells[place], row.file, self._split(row)
            try:
                if not stated:
                    raise StudioError("it names no image")
                if key not in known:
                    known[key] = finder.find(stated, self._files[row.file], split)
            except StudioError as error:
                missing.append(row.reject(error.cause))
            else:
                yield row, known[key]
        if not known:
            advice = f"Give their folder with --images, or keep the names with --columns #{place + 1}=text."
            cause = f"none of its images is in {finder.root}; {missing[0].item}: {missing[0].reason}"
            raise StudioError(cause, missing[0].source, advice=advice)
        self._table.rejects += missing

    def _values(self, *also: str) -> list[tuple[int, str, str, str]]:
        values, table = [], self._table
        for place, (name, role, mark) in enumerate(zip(table.names, self._roles.roles, self._roles.marks, strict=True)):
            if role in (*VALUES, *also):
                self._job.check()
                cells, mark = table.column(place), mark or COMMA
                kind = role if role in VALUES else kind_of(filled(cells), mark)
                table.warnings += _remarks(name, kind, mark, cells, table.rows, place in self._roles.guessed)
                values.append((place, name, kind, mark))
        return values

    def _number(self, row: Row, role: str) -> float:
        place = self._places.get(role)
        return math.nan if place is None else number_in(row.cells[place], self._roles.marks[place])

    def _label(self, row: Row) -> str:
        cell = row.cells[self._places[LABEL]] if LABEL in self._places else ""
        return whole[1] if (whole := re.fullmatch(r"(-?[0-9]+)[.,]0+", cell)) else unicodedata.normalize("NFC", cell)

    def _split(self, row: Row) -> str:
        return row.cells[self._places[SPLIT]].lower() if SPLIT in self._places else self._file_splits[row.file]

    def _name(self, row: Row) -> str:
        file = f"{self._files[row.file].relative_to(self._source).as_posix()}, " if len(self._files) > 1 else ""
        return f"{file}line {row.line}"


def _remarks(
    name: str, kind: str, mark: str, cells: Sequence[str], rows: Sequence[Row], guessed: bool
) -> Iterator[str]:
    if kind == TEXT:
        odd = [place for place, cell in enumerate(cells) if not is_blank(cell) and not is_number(cell)]
        signed = odd and all(is_number(cells[place].strip("$€£¥%() ")) for place in odd)
        if signed or (odd and len(odd) <= sum(map(is_number, cells))):
            yield (
                f"The column {name} is text because of {cells[odd[0]][:30]!r} on line {rows[odd[0]].line};"
                " make it int64 or float to leave such rows out."
            )
        elif guessed and not odd and (present := filled(cells)) and kind_of(present, mark) == TEXT:
            example = min(codes_in(present), default="") or max(present, key=lambda each: abs(number_in(each, mark)))
            yield (
                f"The column {name} is text, as {example[:30]} would lose something as a number."
                f" To write numbers, give --columns {name}=int64 or {name}=float."
            )
        return
    if marked := [cell for cell in cells if cell and is_blank(cell)]:
        yield f"In {name}, cells such as {marked[0]!r} count as missing: {len(marked):,}."
    if lost := "; ".join(losses(cells, kind, mark)):
        stored = "float32" if kind == FLOAT else kind
        yield f"In {name}, which is written as {stored}, {lost}. To keep the cells, give --columns {name}=text."


CSV = Source(
    "csv",
    "CSV table",
    "image paths with labels, one row a box, or a plain table",
    _recognise,
    _scan,
    (COLUMNS, SEPARATOR, DECIMAL, HEADER_LINE, AS_DATA, *ANNOTATION_OPTIONS, _LAYOUT, *PICTURE_OPTIONS),
    columns=_columns,
)
