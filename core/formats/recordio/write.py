"""MXNet RecordIO as im2rec writes it: a .rec and an .idx for each split."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...errors import MediaError
from ...output.companions import CLASS_NAMES, class_names_text
from ...records.example import MISSING
from ...run.jobs import Job
from ...sample import Label
from ...schema.spec import Role
from ..common.class_numbers import ClassNumbering
from ..common.export import Entry, Exporting, FileSink
from ..common.levels import Levels
from . import framing as recordio
from .read import LABEL_ARRAY


class _Row(NamedTuple):
    image: bytes
    size: tuple[int, int]
    classes: Sequence[Label]
    label: Label | float | list[Label | float]
    """A Label stands for its number, which for a class that is only a name depends on the other records."""


class RecordIOSink(FileSink[_Row]):
    kind = "recordio"
    title = "MXNet RecordIO"
    note = "A .rec and an .idx with each image and its label."
    pooled = (Role.LABEL, Role.BOXES)

    def __init__(self, exporting: Exporting, job: Job) -> None:
        super().__init__(exporting, job)
        self.encode = partial(_encode, Levels(exporting.records, exporting.schema, job))
        self._numbering = ClassNumbering(exporting.dataset, exporting.schema, job, self.pooled)
        self._numbers: Mapping[str, int] = {}
        self._array_first: list[str] = []
        self._classes: dict[int, str] = {}
        self._sizes: set[tuple[int, int]] = set()
        self._all_classified = True

    def write_split(self, split: str, rows: Iterator[_Row]) -> None:
        path, offsets = self.new_file("", split or "train", ".rec"), list[int]()
        with open(path, "wb") as file:
            for row in rows:
                self._all_classified &= len(list(map(self._number, row.classes))) == 1
                label = list(map(self._number, row.label)) if isinstance(row.label, list) else self._number(row.label)
                if isinstance(label, list) and not offsets:
                    self._array_first.append(path.name)
                offsets.append(file.tell())
                file.write(recordio.frame(recordio.pack(len(offsets) - 1, label, row.image)))
                if len(self._sizes) < 2:
                    self._sizes.add(row.size)
        lines = "".join(f"{key}\t{offset}\n" for key, offset in enumerate(offsets))
        self.new_file("", path.stem, ".idx").write_bytes(lines.encode())

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        if self._all_classified and len(self._sizes) == 1:
            [(height, width)] = self._sizes
            (self.folder / "property").write_bytes(f"{max(self._classes) + 1},{height},{width}\n".encode())
        if named := {number: name for number, name in sorted(self._classes.items()) if name}:
            (self.folder / CLASS_NAMES).write_bytes(class_names_text(named))
        return super().close()

    def notes(self) -> Sequence[str]:
        header = (
            f"The labels in {' and '.join(self._array_first)} are arrays. InsightFace takes a first record with an "
            "array label for a header, and would then miss images; MXNet reads them all."
        )
        return [*self._numbering.notes, *([header] if self._array_first else [])]

    def _number(self, value: Label | float) -> float:
        if not isinstance(value, Label):
            return value
        if value.id is None and value.name not in self._numbers:
            self._numbers = self._numbering.numbers([value.name], first=0)
        number = self._numbers[value.name] if value.id is None else value.id
        self._classes.setdefault(number, "" if value.name == str(number) else value.name)
        return number


def _encode(levels: Levels, entry: Entry) -> _Row:
    sample = entry.picture_sample()
    picture, classes = sample.images[0], sample.labels
    data, suffix = entry.image_file(picture, levels)
    if suffix == ".npy":
        raise MediaError(f"no image file can hold {picture.channels} channels of {picture.dtype}")
    values: list[Label | float] = entry.example.features.get(LABEL_ARRAY, MISSING).numbers.tolist()
    single = len(values) == 1 and not classes if values else len(classes) == 1
    if not values and sample.boxes and not classes:
        values, size = [2, 5], np.tile([picture.width, picture.height], 2)
        entry.tell_units(sample.boxes)
        for box in sample.boxes:
            values += [Label(box.class_id, box.label), *(box.xyxy / size).astype(np.float32).tolist()]
    values = values or list(classes)
    if not values:
        entry.count("records without a label were given 0")
        values, single = [0], True
    for each in (*classes, *values):
        if isinstance(each, Label) and each.id is not None and int(np.float32(each.id)) != each.id:
            raise MediaError(f"its label {each.id} would be rounded, since RecordIO's labels are float32")
    if len(recordio.pack(0, [0.0] * len(values), b"")) + len(data) >= recordio.LIMIT:
        raise MediaError("the image is past RecordIO's limit of 512 MiB")
    if len(sample.images) > 1:
        entry.lose_part(f"only the first of its {len(sample.images)} images was written")
    return _Row(data, (picture.height, picture.width), classes, values[0] if single else values)
