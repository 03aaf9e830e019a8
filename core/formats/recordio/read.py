"""MXNet RecordIO files of images, InsightFace's included."""

from __future__ import annotations

import math
import os
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import StudioError
from ...media.images import image_format, picture_from_bytes
from ...options import Form, Option
from ...output.causes import Cause, Unfit
from ...output.plan import Item, Reject
from ...records.example import Feature, float_feature
from ...records.split_names import own_split, split_in
from ...run.jobs import Job
from ...sample import Array, Label, Sample
from ...storage.files import natural_key, read_at
from ...storage.stamp import note_read, stamp_of
from ...storage.text import read_text
from ...storage.walk import files_in, glimpse
from ..common.classing import Classing
from ..common.nested import Nested, find_nested
from ..common.pictures import PICTURE_OPTIONS
from ..source import Inventory, Source, layout_option
from . import framing as recordio
from .runs import LABEL_ARRAY as LABEL_ARRAY
from .runs import ROW, InRuns, drawn_order, run_of

_FIRST_LABEL = struct.Struct("<f")
_PROPERTY = "property"
_PROBED_RECORDS = 64
_FEWEST_ITEMS = 2048
_LONGEST_RUN = 256
_VERIFY = Option(
    "verify", "Decode every image",
    "Slower; without it, a JPEG that is copied untouched is only checked for its start and its end", Form.FLAG, False,
)  # fmt: skip


@dataclass(frozen=True)
class _File:
    path: Path
    contents: recordio.Contents
    numbers: Array
    """Of the records that should be images."""


@dataclass(frozen=True)
class _Reader:
    paths: Sequence[Path]
    has_classes: bool

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        with ExitStack() as stack:
            files: dict[int, int] = {}
            names: dict[int, str] = {}
            for which, number, start, size in ROW.iter_unpack(item.data):
                if which not in files:
                    files[which] = stack.enter_context(open(self.paths[which], "rb", buffering=0)).fileno()
                    names[which] = self.paths[which].name
                try:
                    yield self._convert(read_at(files[which], size, start), f"{names[which]}#{number}")
                except StudioError as error:
                    yield Reject.of_error(self.paths[which], f"record {number}", error)

    def _convert(self, framed: bytes, name: str) -> Sample:
        packed = recordio.unpack(recordio.unframe(framed))
        (first,) = _FIRST_LABEL.unpack_from(packed.labels)
        if self.has_classes and not math.isfinite(first):
            raise Unfit("its label is not a number", why=Cause.NO_CLASS)
        kept_whole = packed.is_array or not self.has_classes
        return Sample(
            name,
            (picture_from_bytes("image", packed.data),),
            labels=(Label(int(first)),) if self.has_classes else (),
            arrays={LABEL_ARRAY: np.frombuffer(packed.labels, "<f4")} if kept_whole else {},
        )


def _encode_label_array(sample: Sample) -> dict[str, Feature]:
    return {LABEL_ARRAY: float_feature(sample.arrays[LABEL_ARRAY])} if LABEL_ARRAY in sample.arrays else {}


def _is_rec(name: str) -> bool:
    return name.lower().endswith(".rec")


def _rec_folders(root: Path) -> Nested:
    return find_nested(root, lambda folder: any(_is_rec(file.name) for file in glimpse(folder, depth=0)))


def _rec_files(path: Path) -> list[Path]:
    """An index or a `property` stands for the records beside it."""
    if path.is_dir() or path.name == _PROPERTY:
        folder = path if path.is_dir() else path.parent
        found = files_in(folder, _is_rec)
        found = found or [file for each in _rec_folders(folder).splits for file in files_in(each, _is_rec)]
        return sorted(found, key=lambda file: natural_key(file.as_posix()))
    beside = _beside(path, ".rec") if path.suffix.lower() == ".idx" else None
    return [beside or path]


def _splits(paths: Sequence[Path], options: Mapping[str, Any]) -> list[str]:
    """A file that stands among splits is never merged into another one."""
    root = os.path.commonpath([path.parent for path in paths])
    names = [split_in(path.relative_to(root).parts) for path in paths]
    if len(set(names)) == 1:
        return [own_split(names[0], True, options)] * len(paths)
    return [
        name or (re.sub(r"[^\w-]", "_", path.stem) if "train" in names else "train")
        for name, path in zip(names, paths, strict=True)
    ]


def _beside(path: Path, suffix: str) -> Path | None:
    return next((each for each in map(path.with_suffix, (suffix, suffix.upper())) if each.is_file()), None)


def _recognise(path: Path) -> bool:
    if path.is_dir():
        # Beside other folders, the records may be a mere copy of what those hold.
        folders = {} if (nested := _rec_folders(path)).passed else nested.splits
        files = [file for folder in folders for file in glimpse(folder, depth=0) if _is_rec(file.name)]
    else:
        files = _rec_files(path)
    return any(file.is_file() and recordio.is_recordio(file) for file in files)


def _scan(source: Path, options: Mapping[str, Any], job: Job) -> Inventory:
    paths = _rec_files(source)
    if not paths:
        raise StudioError("no .rec file was found here", source, advice=f"It must be {RECORDIO.looks_for}.")
    job.begin("Reading RecordIO", sum(path.stat().st_size for path in paths), "bytes")
    files = [_read_file(path, job) for path in paths]
    probes = [packed for file in files for packed in _probe(file)]
    if not any(image_format(packed.data) for packed in probes):
        cause = "holds no images" if any(file.contents.starts for file in files) else "holds no RecordIO record"
        raise StudioError(cause, source, advice="Only JPEG, PNG and the like, packed as im2rec does, can be converted.")

    first = np.concatenate(
        [np.asarray(file.contents.first_labels)[np.asarray(file.contents.data_sizes) > 0] for file in files]
    )
    first = first[np.isfinite(first)]
    whole = len(first) > 0 and bool(np.all((first == np.floor(first)) & (np.abs(first) < 2.0**62)))
    has_classes = whole and 2 * sum(map(_lists_objects, probes)) <= len(probes)
    has_arrays = any(np.asarray(file.contents.label_counts)[file.numbers].any() for file in files)
    warnings = [warning for file in files for warning in _warnings(file)]
    if source.is_dir() and paths[0].parent != source:
        warnings += _rec_folders(source).warnings(source, ".rec files")
    if has_classes:
        warnings += _against_property(paths[0].parent / _PROPERTY, int(first.max()), probes)
    else:
        warnings.append(f"The labels are not class numbers. They are kept whole in {LABEL_ARRAY}.")

    return Inventory(
        _items(files, has_classes, options, job),
        _Reader(paths, has_classes),
        stamp_of(paths),
        rejects=[
            Reject(str(file.path), f"byte {each.offset}", each.cause, cause=Cause.UNREADABLE)
            for file in files
            for each in file.contents.damage
        ],
        warnings=warnings,
        specs={LABEL_ARRAY: {"role": "value"}} if not has_classes or any(each.is_array for each in probes) else {},
        extra=_encode_label_array if has_arrays or not has_classes else None,
        shuffled=True,
        copies_jpegs=options["layout"] == "minimal"
        and not any(options[name] for name in ("verify", "quality", "size", "gray", "rgb")),
        classing=InRuns(paths=paths, labels=[_classes(file) for file in files]) if has_classes else Classing(),
    )


def _read_file(path: Path, job: Job) -> _File:
    if not path.is_file():
        raise StudioError("not a regular file", path)
    note_read(path)
    contents = recordio.scan(path, job)
    only_labels = (np.asarray(contents.data_sizes) == 0) & (np.asarray(contents.label_counts) > 0)
    return _File(path, contents, np.flatnonzero(~only_labels))


def _classes(file: _File) -> Array:
    return np.where(np.asarray(file.contents.data_sizes) > 0, np.asarray(file.contents.first_labels), np.nan)


def _probe(file: _File) -> Iterator[recordio.Packed]:
    contents = file.contents
    with open(file.path, "rb") as handle:
        for number in file.numbers[:: len(file.numbers) // _PROBED_RECORDS or 1].tolist():
            if contents.data_sizes[number] > 0:
                handle.seek(contents.starts[number])
                yield recordio.unpack(recordio.unframe(handle.read(contents.ends[number] - contents.starts[number])))


def _lists_objects(packed: recordio.Packed) -> bool:
    """MXNet's detection labels start with the widths of their own header and of one object."""
    values = np.frombuffer(packed.labels, "<f4").tolist()
    if len(values) < 7 or not all(value.is_integer() for value in values[:2]):
        return False
    header, each = values[:2]
    return bool(2 <= header < len(values) and each >= 5 and (len(values) - header) % each == 0)


def _warnings(file: _File) -> Iterator[str]:
    if passed := len(file.contents.starts) - len(file.numbers):
        yield f"{file.path.name}: passed over {passed:,} header and identity records, which hold labels and no image."
    if index := _beside(file.path, ".idx"):
        try:
            offsets = np.array(read_text(index).split()[1::2], np.int64)
        except (StudioError, ValueError, OverflowError):
            yield f"{index.name} cannot be read as an index, so the records were found without it."
            return
        if not np.array_equal(np.sort(offsets), file.contents.starts):
            yield (
                f"{index.name} does not match {file.path.name}: it lists {len(offsets):,} records, and the"
                f" {len(file.contents.starts):,} in the file were found without it."
            )


def _against_property(path: Path, highest: int, probes: Sequence[recordio.Packed]) -> list[str]:
    """InsightFace states the number of classes, the height and the width there."""
    if not path.is_file():
        return []
    try:
        stated = re.match(r"\s*(\d{1,18})[,;\s]+(\d{1,9})[,;\s]+(\d{1,9})", read_text(path))
        picture = picture_from_bytes("image", next(each.data for each in probes if image_format(each.data)))
    except StudioError as error:
        return [f"The images were not compared with {path.name}: {error.cause}."]
    if stated is None:
        return [f"{path.name} does not start with classes,height,width, and was passed over."]
    classes, height, width = map(int, stated.groups())
    warnings = [f"{path.name} states {classes:,} classes, but a label is {highest:,}."] * (highest >= classes)
    if (width, height) != (picture.width, picture.height):
        warnings.append(f"{path.name} states {width} x {height}, but an image is {picture.width} x {picture.height}.")
    return warnings


def _items(files: Sequence[_File], has_classes: bool, options: Mapping[str, Any], job: Job) -> list[Item]:
    """An item is a run of records, drawn from all over its split when shuffling: one each would cost too much time."""
    paths = [file.path for file in files]
    splits = _splits(paths, options)
    items = []
    for split in dict.fromkeys(splits):
        chosen = [(which, file) for which, file in enumerate(files) if splits[which] == split]
        rows = np.concatenate([_rows(which, file) for which, file in chosen])
        labels = np.concatenate([np.asarray(file.contents.first_labels)[file.numbers] for _, file in chosen])
        run = min(len(rows) // max(_FEWEST_ITEMS, 16 * (options["shards"] or 0)), _LONGEST_RUN) or 1
        if options["split"]:
            run = 1
        if run > 1 and options["shuffle"]:
            rows = rows[drawn_order(len(rows), options["seed"])]
        for start in range(0, len(rows), run):
            job.check()
            label = labels[start] if run == 1 and has_classes else math.nan
            items.append(run_of(rows[start : start + run], paths, split, label))
    return items


def _rows(which: int, file: _File) -> Array:
    """A ROW for each image."""
    starts, ends = np.asarray(file.contents.starts)[file.numbers], np.asarray(file.contents.ends)[file.numbers]
    return np.stack([np.full(len(starts), which), file.numbers, starts, ends - starts], axis=1).astype(np.int64)


RECORDIO = Source(
    "recordio",
    "MXNet RecordIO",
    "an MXNet .rec file of images, or a folder that holds such files",
    _recognise,
    _scan,
    (layout_option("minimal", "simple", "classification", "webface"), _VERIFY, *PICTURE_OPTIONS),
)
