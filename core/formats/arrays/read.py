"""Arrays with a record in each row: .npz and .npy, MNIST's IDX files, and CIFAR."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...media.images import picture_from_array
from ...output.causes import Cause
from ...output.plan import Item, Reject
from ...records.framing import MAX_RECORD_BYTES
from ...run.jobs import Job
from ...sample import Array, Label, Sample
from ...schema.conventions.registry import CONVENTIONS
from ...storage.stamp import stamp_of
from ...storage.text import decode_names
from ...storage.walk import IMAGE_NAME, glimpse, spot
from ..annotation.inventory import OWN_SPLITS, settled_splits
from ..common.class_column import InColumn
from ..common.classing import Classing
from ..common.columns import COLUMNS, IGNORE, IMAGE, LABEL, Column, Columns, check_free, encode_values
from ..common.pictures import PICTURE_OPTIONS
from ..images.read import number_classes
from ..source import TEXT_ENCODING, Inventory, Source, layout_option, list_unreadable
from . import cifar
from .files import RowReader, Stored, row_reader_for
from .sets import (
    CLASS_NAMES,
    FILE_NAME,
    ROLES,
    VALUES,
    ArraySet,
    array_sets,
    described,
    is_array_file,
    picture_shape,
    roles_of,
)

_FOR_IMAGES = (layout_option("classification", "simple", "minimal", "webface"), *PICTURE_OPTIONS)


def _recognise(path: Path) -> bool:
    """A few arrays beside image files, such as a mean, do not make a source of arrays."""
    found = any(map(is_array_file, islice(spot(path, FILE_NAME, depth=3), 20)))
    return found and sum(bool(IMAGE_NAME.search(file.name)) for file in glimpse(path)) < 3


def _columns(source: Path, options: Mapping[str, Any], job: Job) -> Columns:
    sets = array_sets(source, job, list_unreadable(source, []))
    shown = []
    for name, role in roles_of(sets, options[COLUMNS.name]).items():
        held = [f"{each.split or each.name}: {described(each.arrays[name])}" for each in sets if name in each.arrays]
        shown.append(Column(name, role, [text.removeprefix(": ") for text in held[:3]]))
    return Columns(shown, ROLES, () if any(each.role == IMAGE for each in shown) else _FOR_IMAGES)


@dataclass(frozen=True)
class _Rows:
    """What the records of one set are read from. All its items share it, so it is pickled once for a task."""

    image: Stored | None
    values: Mapping[str, Stored]
    turned: bool


@dataclass(frozen=True)
class _Reader:
    """Reads items whose `data` is their _Rows, their row's number and their class's name."""

    stamp: str
    encoding: str | None
    """Of text that is stored as bytes. Without one, such bytes are written as they are."""

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        rows: _Rows
        rows, number, name = item.data
        row_reader, arrays, texts = row_reader_for(self.stamp), {}, {}
        for key, stored in rows.values.items():
            row = row_reader.rows(stored, number, 1)
            if row.dtype.kind in "SU":
                texts[key] = tuple(self._text(each, stored, key) for each in row.ravel().tolist())
            elif fault := _misfit(row):
                yield Reject(
                    stored.path, item.name, f"{key} holds a number too large for {fault}", cause=Cause.UNREADABLE
                )
                return
            else:
                arrays[key] = row
        pictures = []
        if rows.image and (form := picture_shape(rows.image)):
            pixels = row_reader.rows(rows.image, number, 1).reshape(form[0])
            pixels = pixels.transpose(1, 2, 0) if form[1] else pixels.swapaxes(0, 1) if rows.turned else pixels
            pictures.append(picture_from_array(IMAGE, np.ascontiguousarray(pixels)))
        labels = () if item.label is None else (Label(item.label, name),)
        file = texts.pop("filename")[0] if pictures and "filename" in texts else item.name
        yield Sample(file, tuple(pictures), labels=labels, arrays=arrays, texts=texts)

    def _text(self, value: str | bytes, stored: Stored, key: str) -> str:
        if isinstance(value, str):
            return value
        try:
            return value.decode(self.encoding) if self.encoding else value.decode(errors="surrogateescape")
        except UnicodeError:
            raise StudioError(f"{key} is not {self.encoding} text", stored.path) from None


def _misfit(row: Array) -> str:
    if row.dtype == np.uint64 and row.max() >= 2**63:
        return "int64"
    wide = row.dtype.kind == "f" and row.dtype.itemsize > 4
    return "float32" if wide and (np.isfinite(row) & (np.abs(row) > np.finfo(np.float32).max)).any() else ""


def _names(array: Array, stored: Stored) -> list[str]:
    values = array.ravel().tolist()
    return decode_names(values, Path(stored.path)) if array.dtype.kind == "S" else values


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    rejects, warnings = list[Reject](), list[str]()
    sets = array_sets(source, job, list_unreadable(source, rejects))
    roles = roles_of(sets, options[COLUMNS.name])
    named = {role: name for name, role in roles.items()}
    has_pictures, label = IMAGE in named, named.get(LABEL, "")
    classes, list_file = cifar.class_names(Path(next(iter(sets[0].arrays.values())).path).parent, label, warnings)
    files = [stored.path for each in sets for stored in each.arrays.values()]
    stamp = stamp_of([*dict.fromkeys(files), *([list_file] if list_file else [])])
    row_reader = row_reader_for(stamp.digest)
    for each in sets:
        if stored := each.arrays.get(named.get(CLASS_NAMES, "")):
            classes = dict(enumerate(_names(row_reader.rows(stored, 0, stored.shape[0], job), stored)))
    sets = _used(sets, roles, options[COLUMNS.name] or {}, warnings)
    if not sets:
        raise StudioError(
            "holds no array of numbers or text with a row for each record", source, advice=" ".join(warnings)
        )
    job.begin("Reading the arrays", len(sets))
    labels = []
    for each in sets:
        for stored in each.arrays.values():
            # Unpacking now finds damage before anything is written.
            row_reader.rows(stored, 0, 1, job)
        labels.append(_labels(row_reader, each.arrays[label], label) if label in each.arrays else [])
        job.advance()
    if any(each is None for each in labels):
        # Fractions are a quantity to predict, and no class.
        roles[label], labels = VALUES, [[] for _ in sets]
    distinct = {each for some in labels for each in some or ()}
    numbers: Mapping[Any, int] = {each: each for each in distinct if isinstance(each, int)}
    classes = classes if numbers else {}
    if len(numbers) < len(distinct):
        by_name = number_classes(set(map(str, distinct)))
        numbers, classes = (
            {each: by_name[str(each)] for each in distinct},
            dict(sorted((n, s) for s, n in by_name.items())),
        )
    items = []
    for each, some, split in zip(sets, labels, settled_splits([s.split for s in sets], options, warnings), strict=True):
        image = each.arrays.get(named.get(IMAGE, ""))
        values = {n: s for n, s in each.arrays.items() if roles[n] == VALUES or (n == label and not has_pictures)}
        rows = _Rows(image, values, image is not None and _is_emnist(image))
        prefix = "".join(f"{part}/" for part in (each.name, each.split) if part)
        size = sum(stored.row_bytes for stored in each.arrays.values())
        for number in range(next(iter(each.arrays.values())).shape[0]):
            job.check()
            value = numbers[some[number]] if some else None
            name = "" if value is None else classes.get(value, "")
            items.append(Item(f"{prefix}{number}", size, split, label=value, data=(rows, number, name)))
    values = {n: s for each in sets for n, s in each.arrays.items() if roles[n] == VALUES}
    warnings += _remarks(sets, values, named.get(IMAGE), label)
    reader = _Reader(stamp.digest, options[TEXT_ENCODING.name])
    settled = classes.keys() | numbers.values() if all(isinstance(each, int) for each in distinct) else set()
    classing = Classing(settled) if has_pictures else InColumn(settled, key=label)
    found = Inventory(items, reader, stamp, classes, rejects, warnings, specs=_specs(values), classing=classing)
    if not has_pictures:
        return replace(found, encode=encode_values, layout="")
    check_free(list(values), CONVENTIONS[options["layout"]].keys)
    return replace(found, extra=encode_values)


def _used(
    sets: Sequence[ArraySet], roles: Mapping[str, str], chosen: Mapping[str, str], warnings: list[str]
) -> list[ArraySet]:
    """Each set with only the arrays that have a row for each of its records."""
    kept, passed = [], dict[str, Stored]()
    for each in sets:
        arrays = {
            n: s
            for n, s in each.arrays.items()
            if roles[n] not in (IGNORE, CLASS_NAMES) and s.shape[:1] > (0,) and s.dtype != "O"
        }
        passed |= {
            n: s for n, s in each.arrays.items() if n not in arrays and roles[n] != CLASS_NAMES and n not in chosen
        }
        # Beside x_train and x_test, what has no split is a mean or the like.
        apart = not each.split and any(other.split and other.name == each.name for other in sets) and len(arrays) == 1
        if not arrays or apart or (IMAGE in roles.values() and IMAGE not in map(roles.get, arrays)):
            passed |= arrays
            continue
        main = max(arrays, key=lambda name: (roles[name] == IMAGE, arrays[name].span))
        for name, stored in list(arrays.items()):
            count, wanted = stored.shape[0], arrays[main].shape[0]
            if count != wanted and (roles[name] == LABEL or name in chosen or 2 * count > wanted):
                cause = f"{name} has {count:,} rows, and {main} has {wanted:,}"
                raise StudioError(cause, stored.path, advice=f"To leave it out, give --columns {name}=ignore.")
            if count != wanted:
                passed[name] = arrays.pop(name)
            elif stored.row_bytes > MAX_RECORD_BYTES:
                raise StudioError(f"a row of {name} is past the limit of 2 GiB for a record", stored.path)
        kept.append(ArraySet(each.name, each.split, arrays))
    if passed:
        listed = ", ".join(f"{name} ({described(stored)})" for name, stored in passed.items())
        warnings.append(f"Passed over what has no plain row for each record: {listed}.")
    return kept


def _labels(row_reader: RowReader, stored: Stored, name: str) -> Sequence[int | str] | None:
    """None unless they are whole numbers or names."""
    values = row_reader.rows(stored, 0, stored.shape[0]).ravel()
    if len(values) != stored.shape[0]:
        raise StudioError(f"{name} is {described(stored)}, and a label is one value a row", stored.path)
    if values.dtype.kind in "SU":
        return _names(values, stored)
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int64)
    return list(whole.tolist()) if (whole == values).all() else None


def _is_emnist(stored: Stored) -> bool:
    name = Path(stored.path).name.lower()
    return name.startswith("emnist-") and "idx" in name


def _specs(values: Mapping[str, Stored]) -> dict[str, dict[str, Any]]:
    """A feature is a flat list, so the manifest keeps the shape."""
    specs: dict[str, dict[str, Any]] = {}
    for name, stored in values.items():
        if len(stored.shape) > 2 and np.dtype(stored.dtype).kind not in "SU":
            form = picture_shape(stored)
            picture = form is not None and sorted(form[0])[-2] >= 8 and math.prod(form[0]) >= 256
            specs[name] = {"role": "image" if picture else "array", "shape": list(stored.shape[1:])}
            specs[name] |= {"channels_first": True} if picture and form and form[1] else {}
    return specs


def _remarks(sets: Sequence[ArraySet], values: Mapping[str, Stored], image: str | None, label: str) -> Iterator[str]:
    if wide := [
        name for name, each in values.items() if np.dtype(each.dtype).kind == "f" and np.dtype(each.dtype).itemsize > 4
    ]:
        yield f"Rounded to float32, the only kind of fraction that a record has: {', '.join(wide)}."
    if image and any(_is_emnist(each.arrays[image]) for each in sets):
        yield "EMNIST stores its images with rows and columns exchanged; they were set upright."
    if image and (bare := [each.split or each.name or image for each in sets if label not in each.arrays]):
        yield f"No labels were found for {', '.join(bare[:5])}."


ARRAYS = Source(
    "arrays",
    "Arrays",
    ".npz and .npy files, MNIST's IDX files, or CIFAR-10 and CIFAR-100",
    _recognise,
    _scan,
    (COLUMNS, *_FOR_IMAGES, OWN_SPLITS),
    columns=_columns,
)
