"""From a typed table and the roles of its columns to an Inventory."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import StudioError
from ...options import Option
from ...output.companions import LABEL_MAP_NAME, label_map
from ...output.items import Coded, Rows, picked
from ...output.trainers import trainer_of
from ...records.example_batches import examples
from ...records.split_names import split_in, split_named, split_of_file
from ...run.jobs import Job
from ...sample import Label
from ...schema.conventions import classification, detection
from ...schema.conventions.registry import CONVENTIONS
from ...schema.spec import Role
from ...storage.arrow import arrow_of, numpy_of
from ...storage.cells import FLOAT, INT64, TEXT
from ...storage.files import first_few
from ...storage.stamp import stamp_of
from ...storage.walk import relative_name
from ..annotation.described import CAPTION_KEY
from ..annotation.finder import IMAGES_FOLDER
from ..annotation.inventory import EXACT_IDS, lookalikes
from ..annotation.tidy import TIDY_OPTIONS, Rules
from ..common.columns import IGNORE, IMAGE, LABEL, check_free
from ..common.pictures import ENCODING, PICTURE_OPTIONS
from ..common.row_classes import LabelColumn, RowClassing
from ..common.row_values import values_inventory
from ..common.rows import RowStore, coded, with_own_splits
from ..csv.roles import CAPTION, SPLIT
from ..source import Inventory, Offer
from .cells import FILES, ROW_ID, Converting, kind_of_type
from .classes import CellClassing, Classes, FixedClassing, ObjectClassing, cell_text
from .finding import PictureFiles
from .flat import LENGTHS, PATH
from .pictured import OBJECT, Boxes, PictureRows, guess_boxes, name_columns
from .roles import AS_COLUMNS, BOX_ROLES, BOXES, DETECTION, MASK, VALUES, Roles, check_roles, kind_of, roles_of
from .table import Chosen, TypedTable

_SHARD_NAME = re.compile(r"(\w+)-\d{5}-of-\d{5}")
_CROWD = re.compile(r"(.*/)?(is_?)?crowd", re.IGNORECASE)
_SAMPLED_ROWS = 500
_NAMED = 8
_ID = "image_id"
_PLACES = re.compile(r"box|keypoint|kpts|joint|landmark|polygon|(^|[/_])[xy](_?m(in|ax))?$", re.IGNORECASE)


def idle_options(roles: Roles) -> list[Option]:
    idle = [
        *(() if roles.layout == DETECTION else TIDY_OPTIONS),
        *(PICTURE_OPTIONS if roles.layout == AS_COLUMNS else ()),
    ]
    return idle if roles.all(IMAGE, MASK) else [*idle, IMAGES_FOLDER]


def inventory_of(source: Path, table: TypedTable, options: Mapping[str, Any], job: Job) -> Inventory:
    if not table.stretches:
        if not table.rejects:
            raise StudioError("it has no row with a value", source)
        first = table.rejects[0]
        raise StudioError(f"no {table.noun} can be used; {first.item}: {first.reason}", first.source)
    roles = roles_of(table, options)
    check_roles(table, roles)
    scan = _Scan(source, table, roles, options, job)
    inventory = scan.as_columns() if roles.layout == AS_COLUMNS else scan.in_layout()
    return replace(inventory, idle=[each.name for each in idle_options(roles)])


class _Scan:
    def __init__(self, source: Path, table: TypedTable, roles: Roles, options: Mapping[str, Any], job: Job) -> None:
        self._source, self._table, self._roles, self._options = source, table, roles, options
        self._paths = list(dict.fromkeys(each.path for each in table.stretches))
        self._splits, self._files = self._own_splits(), PictureFiles(source, table, options, job)
        for name in roles.all(IMAGE, MASK):
            self._files.find(name, self._splits)
        self._stamp = stamp_of([*self._paths, *self._files.paths])
        self._label = roles.first(LABEL)
        self._added = dict(self._files.columns)
        if (trainer := trainer_of(options)) and trainer.whole_ids:
            self._added[ROW_ID] = _whole_ids(table)
        table.warnings += self._files.warnings()
        if len(folders := dict.fromkeys(path.parent for path in self._paths)) > len(self._splits.values):
            names = [relative_name(each, source) for each in folders]
            table.warnings.append(f"The files in these folders were read as one table: {first_few(names, _NAMED)}.")

    def _own_splits(self) -> Coded[str]:
        table, of_files = self._table, _file_splits(self._paths, self._source, self._table.is_export)
        own = Coded.of(of_files[each.path] for each in table.stretches)
        codes = np.repeat(own.codes.astype(np.uint16), [len(each.numbers) for each in table.stretches])
        if (name := self._roles.first(SPLIT)) is None:
            return Coded(own.values, codes)
        cells, in_column = coded(table.column(name))
        both = Coded.of([*(cell_text(each).lower() for each in cells), *own.values])
        blank = np.array([not cell_text(each) for each in cells])[in_column]
        return Coded(both.values, both.codes[np.where(blank, codes.astype(np.uint32) + len(cells), in_column)])

    def _rows(self, names: Sequence[str]) -> tuple[Chosen, Rows]:
        table, batches = self._table, Chosen(self._table, list(dict.fromkeys(names)), self._added)
        store, start = RowStore(batches, table.noun, _contents), 0
        for each in table.stretches:
            prefix = f"{relative_name(each.path, self._source)}, " if len(self._paths) > 1 else ""
            sizes = each.sizes + self._files.sizes[start : (start := start + len(each.numbers))]
            store.note(str(each.path), prefix, np.asarray(each.numbers, np.int64), sizes)
        splits = self._splits
        return batches, with_own_splits(store.rows(), splits.values, splits.codes, self._options, table.warnings)

    def _kinds(self, *also: str) -> dict[str, str]:
        """Of the columns that are written under their own names."""
        table, roles = self._table, self._roles
        kinds = {
            n: r if r in VALUES else kind_of(table.columns[n])
            for n, r in roles.by_name.items()
            if r in (*VALUES, *also)
        }
        table.warnings += _remarks(table, kinds)
        return kinds

    def _class_specs(self, names: Sequence[str]) -> dict[str, dict[str, Any]]:
        listed = ((name, self._table.columns[name].class_names) for name in names)
        return {
            name: {"role": "label", "class_names": {str(number): text for number, text in enumerate(names)}}
            for name, names in listed
            if names
        }

    def as_columns(self) -> Inventory:
        table, options, label, pictures = self._table, self._options, self._label, self._roles.all(IMAGE, MASK)
        if pictures and (given := [each for each in PICTURE_OPTIONS if options[each.name] != each.default]):
            cause = f"each column is written as it is, so {given[0].flag} cannot change its pictures"
            raise StudioError(cause, self._source, advice="Give --layout classification, or leave the option out.")
        kinds = self._kinds(LABEL, CAPTION)
        rows = self._rows([*kinds, *pictures])[1]
        label = None if label is None or table.columns[label].is_list else label
        column = label and LabelColumn(label, partial(_label_cells, table, label))
        convert = Converting(kinds, pictures)
        inventory = values_inventory(rows, convert, self._stamp, table.rejects, table.warnings, options, column or None)
        others = [name for name in kinds if kinds[name] == INT64 and name != label and not table.is_export]
        inventory = replace(inventory, specs=self._class_specs(others) | table.specs)
        if label is not None and table.columns[label].class_names:
            classes = Classes.of(table, label, False, self._names_of(label))
            own = {key: value for key, value in table.specs.get(label, {}).items() if key != "class_names"}
            specs = {**inventory.specs, label: own or {"role": "label"}}
            classing = RowClassing(classes.settled)
            inventory = replace(
                inventory, items=classes.on(rows), classes=classes.names, specs=specs, classing=classing
            )
        if label is not None and self._names_of(label):
            inventory = replace(inventory, classing=FixedClassing(**vars(inventory.classing)))
        return replace(inventory, items=picked(inventory.items, ~self._files.missing))

    def _names_of(self, label: str) -> str | None:
        """The column that has the names of these numbers, as in records that were exported."""
        name = self._table.specs.get(label, {}).get("parts", {}).get("class_name") or re.sub("label$", "text", label)
        column, is_numbers = self._table.columns.get(name), kind_of(self._table.columns[label]) == INT64
        return name if "/" in name and is_numbers and column and kind_of(column) == TEXT else None

    def in_layout(self) -> Inventory:
        table, roles, label, layout = self._table, self._roles, self._label, self._roles.layout
        images, masks, caption = roles.all(IMAGE), roles.all(MASK), roles.first(CAPTION)
        if images[1:] and self._options[ENCODING.name] == "raw":
            cause = f"raw pixels of {images[1]} would be stored without their size"
            raise StudioError(cause, advice=f"Choose another encoding, or give --columns {images[1]}=ignore.")
        keys = [*CONVENTIONS[layout].keys, *[CAPTION_KEY] * bool(caption)]
        # What records that were exported say of their picture and class is written anew.
        renewed = (*classification.CLASSIFICATION.keys, classification.CHANNELS)
        kinds = {name: kind for name, kind in self._kinds().items() if name not in renewed}
        check_free([*kinds, *images[1:], *masks], keys)
        if self._options["size"]:
            self._mind_places(kinds)
        names, box_column = name_columns(images[0], table.columns), roles.first(BOXES, *BOX_ROLES)
        beside = [n for n in roles.all(IGNORE) if box_column and (n == box_column + LENGTHS or _CROWD.fullmatch(n))]
        batches, rows = self._rows(
            [*images, *masks, *kinds, *names, *filter(None, (label, caption, box_column)), *beside]
        )
        read = PictureRows(images, masks, Converting(kinds), names, label, caption=caption)
        read = replace(read, stores_name=classification.FILENAME in keys)
        classes = Classes({}, {}, Coded.all((), len(rows)))
        if label is not None:
            classes = Classes.of(table, label, bool(box_column), self._names_of(label))
            table.warnings += lookalikes(sorted(classes.names.values()))
            if not box_column and any(len(set(row)) < len(row) for row in classes.rows.values):
                advice = f"To keep its lists as they are, give --columns {label}={kind_of(table.columns[label])}."
                table.warnings.append(f"A class that a row repeats in {label} was written once. {advice}")
        if box_column is not None:
            read = replace(read, boxes=self._boxes(batches, box_column, beside))
            if label is None:
                table.warnings.append("No column gives the class, so every box is an object.")
                classes = Classes({OBJECT: Label(1, OBJECT)}, {1: OBJECT}, Coded.all((OBJECT,), len(rows)))
        rows = classes.on(rows)
        if label is not None and box_column is None and (bare := rows.labels.counts()[None]):
            table.warnings.append(f"Rows without a label were written without one: {bare:,}.")
        read = replace(read, labels=classes.labels, known=frozenset(classes.labels))
        specs = self._class_specs([name for name in kinds if kinds[name] == INT64])
        specs |= {name: {"role": "image", "storage": "encoded"} for name in images[1:]}
        specs |= {name: {"role": "mask", "storage": "encoded", "class_names": {}} for name in masks if classes.names}
        specs |= {name: {"role": "mask", "storage": "encoded"} for name in masks if not classes.names}
        classing = (ObjectClassing if box_column else CellClassing)(
            classes.settled, classes=classes, numbers=classes.numbers()
        )
        return Inventory(
            picked(rows, ~self._files.missing), read, self._stamp, classes.names, table.rejects, table.warnings,
            {LABEL_MAP_NAME: label_map(classes.names)} if box_column else {}, specs, extra=read.further_features,
            layout=layout, classing=classing,
        )  # fmt: skip

    def _mind_places(self, kinds: Mapping[str, str]) -> None:
        """Boxes and joints that are written as plain values do not follow a resized picture."""
        table = self._table
        placed = [name for name in kinds if table.specs.get(name, {}).get("role") in (Role.BOXES, Role.JOINTS)]
        if placed:
            cause = f"the boxes or joints in {first_few(placed, _NAMED)} would no longer fit their resized pictures"
            raise StudioError(cause, self._source, advice="Leave out --size, and resize in the loader.")
        if named := [name for name, kind in kinds.items() if kind in (INT64, FLOAT) and _PLACES.search(name)]:
            text = f"The numbers in {first_few(named, _NAMED)} were written as they are, though the pictures were"
            table.warnings.append(f"{text} resized. If they are places in the pictures, leave out --size.")

    def _boxes(self, batches: Chosen, name: str, beside: Sequence[str]) -> Boxes:
        table, roles = self._table, self._roles
        some = islice(
            ((batch, row) for batch in map(batches.__getitem__, range(len(batches))) for row in range(len(batch))),
            _SAMPLED_ROWS,
        )
        order, fractions = guess_boxes(some, roles.all(IMAGE)[0], name)
        if (role := roles.by_name[name]) == BOXES:
            others = " or ".join(each for each in BOX_ROLES if each != f"{BOXES}_{order}")
            text = f"The boxes in {name} were taken as {order}. If that is wrong, give --columns {name}={others}."
            table.warnings.append(text)
        table.warnings += ["The boxes were taken as fractions of their images."] if fractions else []
        spoken_of = (PATH, LENGTHS)
        if unused := [n for n in roles.all(IGNORE) if n not in beside and not n.endswith(spoken_of)]:
            text = f"Columns that the detection layout has no place for: {first_few(unused, _NAMED)}."
            table.warnings.append(Offer(f"{text} To keep them, give --layout {AS_COLUMNS}.", layout=AS_COLUMNS))
        order, crowd = role.partition("_")[2] or order, next(filter(_CROWD.fullmatch, beside), None)
        return Boxes(name, order, fractions, Rules.of(self._options), crowd)


def _file_splits(paths: Sequence[Path], source: Path, is_export: bool) -> dict[Path, str]:
    """`datasets` names its files after their splits, which may be called anything."""
    found = {path: split_of_file(path, source) or split_named(path.parent.name) for path in paths}
    given = {path: match[1] for path in paths if (match := _SHARD_NAME.match(path.name))}
    # The Hub's own conversions are SPLIT/0000.parquet.
    numbered = (path for path in paths if path.stem.isdecimal() and source in path.parent.parents)
    given |= {path: path.parent.name for path in numbered if split_in([path.parent.name]) or not found[path]}
    return found | given if is_export or any(split_in([name]) for name in given.values()) else found


def _whole_ids(table: TypedTable) -> list[pa.Array]:
    """The table's own are kept if they will do, as an evaluation against its annotations goes by them."""
    ids = np.arange(1, table.count + 1)
    if (column := table.columns.get(_ID)) and column.type == pa.int64() and column.filled == table.count:
        own = np.concatenate([numpy_of(each, np.int64) for each in table.column(_ID)])
        if len(np.unique(own)) == len(own) and 0 <= own.min() <= own.max() < EXACT_IDS:
            return list(table.column(_ID))
    if column:
        table.warnings.append(
            f"The images were numbered from 1 in {detection.SOURCE_ID}, as {_ID} does not hold different whole numbers"
            f" below {EXACT_IDS:,}."
        )
    return list(map(arrow_of, np.split(ids, np.cumsum([len(each.numbers) for each in table.stretches])[:-1])))


def _label_cells(table: TypedTable, name: str) -> tuple[list[str], Any]:
    cells, codes = coded(table.column(name))
    return list(map(cell_text, cells)), codes


def _contents(batch: pa.RecordBatch) -> list[bytes]:
    """Without what the build added, which changes when the source is moved or grows."""
    kinds = {name: kind_of_type(batch[name].type) for name in batch.schema.names if not name.endswith((FILES, ROW_ID))}
    return examples(Converting(kinds)(batch)[0], len(batch))


def _remarks(table: TypedTable, kinds: Mapping[str, str]) -> Iterator[str]:
    columns = table.columns
    if rounded := [name for name in kinds if kinds[name] == FLOAT and columns[name].rounded is not None]:
        yield (
            f"Floats are written as float32, which rounds those of {first_few(rounded, _NAMED)}, such as"
            f" {columns[rounded[0]].rounded}. To keep every digit, give --columns {rounded[0]}=text."
        )
    nested = [
        f"{name} (their lengths are in {name}{LENGTHS})"
        if name + LENGTHS in kinds
        else f"{name} (of {columns[name].run} each)"
        for name in table.nested
        if name in kinds
    ]
    if nested:
        yield f"Lists within lists were run together in {first_few(nested, _NAMED)}."
