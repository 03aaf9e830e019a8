"""CSV files: image paths with labels or captions, one row a box, or a plain table."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import StudioError
from ...output.causes import Cause, Unfit, cause_of
from ...output.items import Coded
from ...output.trainers import AUTOMATIC_LAYOUT
from ...records.split_names import split_in
from ...run.jobs import Job
from ...sample import Array
from ...schema.conventions.registry import CONVENTIONS
from ...storage.arrow import numpy_of, texts
from ...storage.cells import DECIMAL, is_blank, number_in
from ...storage.stamp import stamp_of
from ...storage.walk import IMAGE_NAME, glimpse
from ..annotation.described import CAPTION_KEY, described_inventory
from ..annotation.finder import IMAGES_FOLDER, Found, ImageFinder, images_root
from ..annotation.inventory import ANNOTATION_OPTIONS, Annotations, inventory_of, lookalikes
from ..annotation.objects import Entry, Thing
from ..annotation.tidy import TIDY_OPTIONS
from ..common.columns import COLUMNS, IGNORE, IMAGE, LABEL, Column, Columns, check_free
from ..common.pictures import PICTURE_OPTIONS
from ..common.row_classes import LabelColumn
from ..common.row_values import values_inventory
from ..common.rows import RowStore, coded, with_own_splits
from ..source import Inventory, Source, layout_option
from .batch_values import converted
from .column import ColumnCells
from .delimited import HEADER_LINE, SEPARATOR, read_table
from .images import ImageRows
from .labels import MULTI_LABEL, ONE, class_in
from .lists import without_number
from .roles import CAPTION, CENTRE_AND_SIZE, CORNERS, HEIGHT, ROLES, SPLIT, VALUES, WIDTH, Roles, check_roles, roles_of
from .table import Row, Table
from .tables import TABLE_NAME, names_images, names_images_here, read_all, tables_in
from .tidying import AS_DATA, drop_apostrophes
from .values import RowReader, values_of

_LAYOUT = layout_option(AUTOMATIC_LAYOUT, "classification", "detection", "simple", "minimal", "webface")
_PREVIEWED_ROWS = 5000
_SHOWN_ROWS = 3


def _recognise(path: Path) -> bool:
    if path.is_file():
        return bool(TABLE_NAME.search(path.name)) or (path.suffix.lower() == ".txt" and names_images(path))
    tables = tables_in(path)[:10]
    if not tables:
        return False
    if any(map(names_images, tables)):
        return names_images_here(tables, path)
    if not any(IMAGE_NAME.search(file.name) for file in glimpse(path)):
        return True
    defaults = {name: option.default for name, option in CSV.options.items()}
    return IMAGE in roles_of(read_table(tables[-1], defaults, Job(), _PREVIEWED_ROWS), path, defaults, Job()).roles


def _columns(source: Path, options: Mapping[str, Any], job: Job) -> Columns:
    table = read_all(source, tables_in(source), options, job, _PREVIEWED_ROWS)
    found = roles_of(table, source, options, job)
    drop_apostrophes(table, options)
    rows = table.rows_at(range(_SHOWN_ROWS))
    shown = [Column(name, found.roles[n], [row.cells[n] for row in rows]) for n, name in enumerate(table.names)]
    for_images = () if IMAGE in found.roles else (IMAGES_FOLDER, _LAYOUT, *PICTURE_OPTIONS)
    for_labels = () if IMAGE in found.roles and not found.box_form else (MULTI_LABEL,)
    return Columns(shown, ROLES, (*for_images, *for_labels, *(() if found.box_form else TIDY_OPTIONS)))


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    return scan_tables(source, tables_in(source), options, job)


def scan_tables(
    source: Path, paths: Sequence[Path], options: Mapping[str, Any], job: Job, of_captions: bool = False
) -> Inventory:
    table = read_all(source, paths, options, job)
    if not table.count:
        first = table.rejects[0]
        raise StudioError(f"no row can be used; {first.item}: {first.reason}", first.source)
    roles = roles_of(table, source, options, job, of_captions)
    check_roles(table, roles)
    if of_captions and CAPTION not in roles.roles:
        advice = "If they are there, give --columns NAME=image,NAME=caption."
        raise StudioError(
            f"it has no columns of images and captions among {', '.join(table.names[:9])}", paths[0], advice=advice
        )
    if options.get(MULTI_LABEL.name) not in (None, ONE) and (roles.box_form or IMAGE not in roles.roles):
        raise StudioError(
            "only images without boxes can have several labels", source, advice="Leave out --multi-label."
        )
    table.warnings += roles.warnings
    # With its apostrophe, '-5 has been taken for the text that it is.
    for place in drop_apostrophes(table, options):
        roles.cells[place] = ColumnCells(table, place, job)
    layout = options.get(_LAYOUT.name, _LAYOUT.default)
    shape, usual = ("boxes", "detection") if roles.box_form else ("no boxes", "classification")
    if layout != _LAYOUT.default and (IMAGE not in roles.roles or (layout == "detection") != bool(roles.box_form)):
        cause = f"has {shape if IMAGE in roles.roles else 'no images'}, so the {layout} layout does not suit it"
        raise StudioError(cause, source, advice="Leave the layout out, or say what the columns are with --columns.")
    layout = usual if layout == _LAYOUT.default else layout
    scan = _Scan(source, table, roles, options, job)
    if roles.box_form:
        return replace(scan.boxes(), layout=layout)
    return scan.labelled_images(layout) if IMAGE in roles.roles else scan.plain_table()


class _Scan:
    def __init__(self, source: Path, table: Table, roles: Roles, options: Mapping[str, Any], job: Job) -> None:
        self._source, self._table, self._roles, self._options, self._job = source, table, roles, options, job
        self._places = {role: place for place, role in enumerate(roles.roles)}
        self._files = {file: Path(file) for file in table.files}
        several = len(self._files) > 1
        self._file_splits = {
            file: split_in([path.parent.name, path.stem] if several and path.parent != source else [path.stem])
            for file, path in self._files.items()
        }

    def plain_table(self) -> Inventory:
        table, store = self._table, RowStore(self._table, "line", _contents)
        for number, part in enumerate(table.parts):
            self._job.check()
            sizes = sum(numpy_of(pc.utf8_length(cells), np.int64) + 20 for cells in table[number].columns)
            store.note(part.file, self._prefix(part.file), part.lines, np.asarray(sizes))
        rows = with_own_splits(store.rows(), *self._splits(), self._options, table.warnings)
        place = self._places.get(LABEL)
        label = None if place is None else LabelColumn(table.names[place], partial(_coded, table, place, class_in))
        convert, stamp = partial(converted, values_of(table, self._roles, LABEL)), stamp_of(self._files)
        return values_inventory(rows, convert, stamp, table.rejects, table.warnings, self._options, label)

    def _splits(self) -> tuple[list[str], Array]:
        if SPLIT in self._places:
            return _coded(self._table, self._places[SPLIT], str.lower)
        splits = Coded.of(self._file_splits[part.file] for part in self._table.parts)
        if len(splits.values) == 1:
            return list(splits.values), Coded.all("", self._table.count).codes
        codes = splits.codes.astype(np.min_scalar_type(len(splits.values)))
        return list(splits.values), codes.repeat([len(part.span) for part in self._table.parts])

    def labelled_images(self, layout: str) -> Inventory:
        table, finder = self._table, self._finder()
        named = [(row, image, self._split(row)) for row, image in self._with_images(finder)]
        rows = ImageRows(table, self._roles, named, self._options.get(MULTI_LABEL.name))
        table.warnings += lookalikes(rows.numbers)
        images = rows.described(self._name, self._job)
        for name, cell in zip(table.names, table.rows[0].cells, strict=True):
            if "box" in name.lower() and len(re.findall(r"\d[\d.]*", cell)) >= 4:
                table.warnings.append(
                    f"The boxes in {name} were written as text. Give each number a column of its own."
                )
        values = values_of(table, self._roles)
        check_free(
            [each.name for each in values], (*CONVENTIONS[layout].keys, *[CAPTION_KEY] * (CAPTION in self._places))
        )
        found = Annotations(finder, [], table.rejects, table.warnings, list(self._files.values()), rows.numbers)
        inventory = described_inventory(images, found, self._options, self._job)
        return replace(inventory, read=RowReader(values, rows.varying), layout=layout)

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
        lost = set[tuple[str, str, str]]()
        self._job.begin("Finding images", len(self._table.rows), "rows")
        for row in self._table.rows:
            self._job.advance()
            key = stated, _, split = without_number(row.cells[place]), row.file, self._split(row)
            try:
                if not stated:
                    raise Unfit("it names no image", why=Cause.BAD_ANNOTATION)
                if key not in known:
                    known[key] = finder.find(stated, self._files[row.file], split)
            except StudioError as error:
                # The rows of one image would have made one record, but for plain labels.
                again = bool(stated) and key in lost and (CAPTION in self._places or bool(self._roles.box_form))
                missing.append(row.reject(error.cause, cause=cause_of(error), frames=int(not again)))
                lost.add(key)
            else:
                yield row, known[key]
        if not known:
            advice = f"Give their folder with --images, or keep the names with --columns #{place + 1}=text."
            cause = f"none of its images is in {finder.root}; {missing[0].item}: {missing[0].reason}"
            raise StudioError(cause, missing[0].source, advice=advice)
        self._table.rejects += missing

    def _number(self, row: Row, role: str) -> float:
        place = self._places.get(role)
        return math.nan if place is None else number_in(row.cells[place], self._roles.marks[place])

    def _label(self, row: Row) -> str:
        return class_in(row.cells[self._places[LABEL]]) if LABEL in self._places else ""

    def _split(self, row: Row) -> str:
        return row.cells[self._places[SPLIT]].lower() if SPLIT in self._places else self._file_splits[row.file]

    def _name(self, row: Row) -> str:
        return f"{self._prefix(row.file)}line {row.line}"

    def _prefix(self, file: str) -> str:
        return f"{self._files[file].relative_to(self._source).as_posix()}, " if len(self._files) > 1 else ""


def _coded(table: Table, place: int, meaning: Callable[[str], str]) -> tuple[list[str], Array]:
    cells, codes = coded(table.arrays(place))
    return list(map(meaning, cells)), codes


def _contents(batch: pa.RecordBatch) -> list[bytes]:
    joined: list[bytes] = pc.binary_join_element_wise(*batch.columns, texts(["\0"])[0]).view(pa.binary()).to_pylist()
    return joined


CSV = Source(
    "csv",
    "CSV table",
    "image paths with labels, one row a box, or a plain table",
    _recognise,
    _scan,
    (COLUMNS, MULTI_LABEL, SEPARATOR, DECIMAL, HEADER_LINE, AS_DATA, *ANNOTATION_OPTIONS, _LAYOUT, *PICTURE_OPTIONS),
    columns=_columns,
    light_workers=True,
)
